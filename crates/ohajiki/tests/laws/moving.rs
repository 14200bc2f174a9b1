//! Shapes that move steadily, and what all tests of moving shapes share.

use ohajiki::{
    Ball, Bounds, Budget, Cloth, Error, Gas, Heat, Movement, Scene, Shake, Shape, Simulation, Species, Stop,
    Vector, Wall, WallId,
};

use crate::support::{Dice, assert_alike, assert_ball, assert_near, distance, least_gap, random_box, run};

pub fn floor() -> Wall {
    Wall::half_space([0.0, 1.0], [0.0, 0.0])
}

pub fn shaken<const D: usize>(
    amplitude: impl Into<Vector<f64, D>>,
    frequency: f64,
    phase: f64,
) -> Movement<f64, D> {
    Movement::shaken(Shake::new(amplitude, frequency).with_phase(phase))
}

/// `scene` with all of its shapes moving as one.
pub fn carried<const D: usize>(mut scene: Scene<f64, D>, movement: &Movement<f64, D>) -> Scene<f64, D> {
    scene.walls.iter_mut().for_each(|wall| wall.movement = movement.clone());
    let sides = scene.bounds.iter_mut().filter(|bounds| bounds.periodic.contains(&false));
    sides.for_each(|bounds| bounds.movement = movement.clone());
    scene
}

/// `scene` with these walls, and without the balls that are in their way.
pub fn among<const D: usize>(
    mut scene: Scene<f64, D>,
    walls: impl IntoIterator<Item = Wall<f64, D>>,
) -> Scene<f64, D> {
    scene.walls.extend(walls);
    let walls = scene.frozen_at(&0.0).walls.clone();
    scene.balls.retain(|ball| walls.iter().all(|wall| distance(&wall.shape, ball.position) > ball.radius));
    scene
}

/// A tube and a rod, at any slant, for a box from 0 to 7.
pub fn cylinders(dice: &mut Dice) -> [Wall<f64, 3>; 2] {
    [(3.4, true), (0.7, false)].map(|(radius, inside)| {
        let slant = dice.vector(-1.0, 1.0) * dice.pick(&[0.0, 0.3, 3.0]);
        let axis = Vector(dice.pick(&[[0.0, 0.0, 1.0], [1.0, 0.0, 0.0]])) + slant;
        Wall::new(Shape::Cylinder { point: [3.5; 3].into(), axis, radius, inside })
    })
}

/// Asserts that `scene`, seen from a frame in which it all moves at `velocity`, runs as it does at rest.
#[track_caller]
fn assert_relative<const D: usize>(scene: Scene<f64, D>, velocity: Vector<f64, D>, until: f64) {
    let mut moving = carried(scene.clone(), &Movement::steady(velocity));
    moving.balls.iter_mut().for_each(|ball| ball.velocity += velocity);
    let (still, moving) = (run(scene, until), run(moving, until));
    let mut periods = still.setting().bounds.iter().filter(|bounds| bounds.periodic[0]).map(Bounds::widths);
    let periods = periods.next().unwrap_or(Vector::zero());
    let unwrapped = |simulation: &Simulation<f64, D>, frame: Vector<f64, D>| -> Vec<_> {
        let balls = simulation.balls().zip(simulation.images()).map(|(ball, image)| {
            let turns = Vector::from_fn(|k| periods[k] * f64::from(image[k]));
            Ball::at(ball.position + turns - frame * until).with_velocity(ball.velocity - frame)
        });
        balls.collect()
    };
    assert!(still.totals().wall_collisions > 0);
    assert_alike(unwrapped(&moving, velocity).into_iter(), &unwrapped(&still, Vector::zero()), 1e-7);
}

#[test]
fn a_scene_with_moving_walls_is_the_still_one_seen_from_a_moving_frame() {
    for seed in 0..12 {
        let mut dice = Dice::new(seed);
        let obstacles = [
            Wall::peg([3.0, 3.0], 0.8),
            Wall::segment([5.0, 1.0], [8.0, 4.0]),
            Wall::arc([5.0, 7.0], 2.0, 20.0, 200.0),
        ];
        let flat = among(random_box::<2>(seed, 40, 10.0), obstacles).with_restitution(dice.pick(&[1.0, 0.8]));
        let torus = flat.clone().with_bounds(Bounds::periodic([0.0; 2], [10.0; 2]));
        assert_relative(torus, dice.vector(-30.0, 30.0), 1.5);
        let flat =
            among(flat, [Wall::half_space([1.0, 2.0], [1.0, 1.0])]).with_friction(dice.pick(&[0.0, 0.3]));
        assert_relative(flat.with_gravity([0.0, dice.pick(&[0.0, -1.0])]), dice.vector(-3.0, 3.0), 1.5);
        let solid =
            among(random_box::<3>(seed, 60, 7.0), [Wall::container([3.5; 3], 4.0), Wall::peg([3.0; 3], 1.0)]);
        assert_relative(solid, dice.vector(-3.0, 3.0), 1.5);
        assert_relative(among(random_box(seed, 60, 7.0), cylinders(&mut dice)), dice.vector(-3.0, 3.0), 1.5);
    }
}

#[test]
fn so_is_a_ball_that_comes_to_slide_and_roll_and_falls_off_a_ledge() {
    for friction in [0.0, 0.2] {
        let ledge = Wall::segment([-1.0, 0.2], [4.0, -0.8]);
        let scene = Scene::new().with_wall(ledge).with_gravity([0.0, -10.0]).with_restitution(0.3);
        let scene = scene.with_friction(friction).with_ball(Ball::at([0.0, 1.0]).with_velocity([2.0, 0.0]));
        assert_relative(scene, [-1.5, 0.7].into(), 2.5);
    }
}

#[test]
fn a_stack_rides_a_lift_at_no_cost_and_is_thrown_when_it_stops() {
    let lift = floor().with_name("lift").with_movement(Movement::steady([0.0, 2.0]).during(0.0, 10.0));
    let mut scene = Scene::new().with_gravity([0.0, -1.0]).with_restitution(0.5).with_wall(lift);
    scene.bounds = Some(Bounds::solid([-0.5, -1.0], [0.5, 50.0]));
    scene.balls = [0.5, 1.5].map(|y| Ball::at([0.0, y]).with_velocity([0.0, 2.0])).into();
    let mut simulation = run(scene, 10.0);
    assert_eq!((simulation.collision_count(), simulation.totals().approximations), (0, 0));
    assert!((simulation.totals().walls[0].energy_given - 40.0).abs() < 1e-10, "it lifts 2 by 20");
    simulation.advance_to(12.0).unwrap();
    assert_ball(&simulation, 1, [0.0, 23.5], [0.0, 0.0]);
}

#[test]
fn a_moving_side_of_a_groove_lifts_its_ball() {
    let side = |x: f64| Wall::half_space([x, 1.0], [0.0, 0.0]);
    let scene = Scene::new().with_gravity([0.0, -1.0]).with_restitution(0.0).with_wall(side(-1.0));
    let scene = scene.with_wall(side(1.0).with_movement(Movement::steady([0.2, 0.0])));
    let simulation = run(scene.with_ball(Ball::at([0.0, 0.5f64.sqrt()])), 10.0);
    assert_ball(&simulation, 0, [1.0, 1.0 + 0.5f64.sqrt()], [0.1, 0.1]);
    assert!(simulation.collision_count() < 5);
}

#[test]
fn a_belt_takes_a_ball_up_to_the_speed_at_which_it_rolls() {
    let belt = floor().with_friction(0.5).with_movement(Movement::steady([3.0, 0.0]));
    let scene = Scene::new().with_gravity([0.0, -10.0]).with_restitution(0.5).with_wall(belt);
    // A disk has I = mr²/2, so it ends at a third of the belt's speed.
    let ball = run(scene.with_ball(Ball::at([0.0, 0.5])), 2.0).ball(0).unwrap();
    assert_near(ball.velocity, [1.0, 0.0], 1e-10);
}

#[test]
fn a_closing_wedge_squeezes_out_a_rough_elastic_ball_however_narrow_its_rattle() {
    let (sin, cos) = 30f64.to_radians().sin_cos();
    // Both bring the upper wall down by 0.05.
    for movement in [Movement::steady([0.0, -0.5]), shaken([0.0, 0.05], 2.5, 180.0)] {
        let upper = Wall::half_space([sin, -cos], [0.0; 2]).with_movement(movement);
        for (friction, gravity) in [(1.0, 0.0), (1.0, -10.0), (f64::INFINITY, -10.0)] {
            for gap in [0.0, 1e-10, 1e-7] {
                let ball = Ball::at([0.5 * (1.0 + cos) / sin + 4.0 * gap, 0.5 + gap]);
                let mut scene = Scene::new().with_gravity([0.0, gravity]).with_friction(friction);
                scene.walls = vec![floor(), upper.clone()];
                let mut simulation = Simulation::new(scene.with_ball(ball.clone())).unwrap();
                assert_eq!(simulation.advance(0.1, Budget::default().with_events(10_000)), Ok(Stop::Until));
                assert_eq!(fault_of(&simulation), None);
                // The wedge's apex has moved by that times the cotangent.
                let travel = simulation.ball(0).unwrap().position[0] - ball.position[0];
                assert!((0.999..3.0).contains(&(travel / (0.05 * cos / sin))), "{travel}");
            }
        }
    }
}

/// A pile of six that has gone to sleep by time 20 on `base`, beside these other walls.
fn sleeping_pile(base: Wall, others: impl IntoIterator<Item = Wall>) -> Simulation {
    let mut scene = Scene::new().with_gravity([0.0, -10.0]).with_restitution(0.3).with_wall(base);
    scene.bounds = Some(Bounds::solid([0.0, -9.0], [2.7, 9.0]));
    scene.balls = (0..6).map(|k| Ball::at([0.6 + 0.29 * f64::from(k), 0.6 + 1.1 * f64::from(k)])).collect();
    scene.walls.extend(others);
    let simulation = run(scene, 20.0);
    assert!(simulation.balls().all(|ball| ball.velocity.is_zero()) && simulation.totals().approximations > 0);
    simulation
}

fn highest(simulation: &Simulation) -> f64 {
    simulation.balls().map(|ball| ball.position[1]).fold(f64::MIN, f64::max)
}

#[test]
fn a_sleeping_pile_follows_a_floor_that_sinks_or_slides_away() {
    let later = |velocity: [f64; 2]| Movement::steady(velocity).during(25.0, 45.0);
    let mut sinking = sleeping_pile(floor().with_movement(later([0.0, -0.001])), []);
    let top = highest(&sinking);
    assert!(!sinking.is_at_rest());
    sinking.advance_to(60.0).unwrap();
    assert!(highest(&sinking) < top - 0.019 && sinking.is_at_rest());

    let mut dropped =
        sleeping_pile(Wall::segment([-1.0, 0.0], [4.0, 0.0]).with_movement(later([1.0, 0.0])), []);
    dropped.advance_to(45.0).unwrap();
    assert!(highest(&dropped) < -4.0);
}

#[test]
fn a_shape_that_comes_from_afar_wakes_a_pile() {
    let peg = Wall::peg([-20.0, 0.05], 0.02).with_movement(Movement::steady([0.9, 0.0]));
    let slow_floor = floor().with_movement(shaken([0.0, 2.0], 1.0 / 240.0, 0.0));
    for other in
        [peg, Wall::new(slow_floor.shape.shifted(&[0.0, -1.1].into())).with_movement(slow_floor.movement)]
    {
        let mut simulation = sleeping_pile(floor(), [other]);
        let asleep = simulation.collision_count();
        for step in 0..100 {
            simulation.advance_to(20.0 + 0.06 * f64::from(step)).unwrap();
            assert_eq!(fault_of(&simulation), None);
        }
        assert!(simulation.collision_count() > asleep);
    }
}

#[test]
fn a_point_cannot_pass_a_thin_wall_that_it_has_long_flown_with() {
    for seed in 0..50 {
        let speed = Dice::new(seed).between(1e5, 1e6);
        let wall = Wall::segment([1.0, -1.0], [1.0, 1.0]).with_movement(Movement::steady([speed, 0.0]));
        let point = Ball::at([0.0, 0.0]).with_radius(0.0).with_velocity([speed + 0.7, 0.0]);
        assert_eq!(
            run(Scene::new().with_wall(wall).with_ball(point), 3.0).collision_count(),
            1,
            "seed {seed}"
        );
    }
}

fn cylinder_with_piston(movement: Movement) -> Scene {
    let piston = Wall::half_space([-1.0, 0.0], [10.0, 0.0]).with_name("piston").with_movement(movement);
    Scene::new().with_bounds(Bounds::solid([0.0; 2], [10.0, 4.0])).with_wall(piston)
}

#[test]
fn a_crush_is_an_error_that_says_so() {
    let ball = Ball::at([3.0, 2.0]).with_velocity([1.0, 0.3]);
    let mut gas = cylinder_with_piston(Movement::steady([-1.0, 0.0]));
    let lone = gas.clone().with_ball(ball.clone());
    Gas::new([Species::new(12)]).fill(&mut gas).unwrap();
    let mut hot = lone.clone();
    hot.walls[0].heat = Some(Heat::new(1.0, 0));
    let mut hot_wedge = hot.clone();
    hot_wedge.walls[0].shape = Wall::half_space([-1.0, 0.01], [9.0, 0.0]).shape;
    hot_wedge.bounds.iter_mut().for_each(|bounds| bounds.heat = Some(Heat::new(1.0, 0)));
    let scenes = [
        hot_wedge,
        lone.clone().with_restitution(0.5),
        lone.clone().with_restitution(0.5).with_gravity([0.0, -1.0]),
        cylinder_with_piston(shaken([-12.0, 0.0], 0.02, 0.0)).with_ball(ball.with_radius(0.0)),
        gas.clone().with_restitution(0.5),
        lone,
        hot,
        gas,
    ];
    for (k, scene) in scenes.into_iter().enumerate() {
        let mut simulation = Simulation::new(scene).unwrap();
        let outcome = simulation.advance(20.0, Budget::default().with_events(200_000_000));
        assert!(
            matches!(&outcome, Err(Error::Wedged { message, .. }) if message.contains("crushed")),
            "{k}: {outcome:?}"
        );
        assert!((6.0..=9.0 + 1e-9).contains(&simulation.time()), "{k}: {}", simulation.time());
    }
}

#[test]
fn a_piston_that_stops_just_short_keeps_speed_times_length() {
    let scene = cylinder_with_piston(Movement::steady([-0.01, 0.0]).during(0.0, 999.0));
    let simulation =
        run(scene.with_ball(Ball::at([5.0, 2.0]).with_radius(0.0).with_velocity([1.0, 0.0])), 999.001);
    assert!((simulation.summary().volume.unwrap() - 0.04).abs() < 1e-12);
    assert!((simulation.ball(0).unwrap().velocity.length() / 1000.0 - 1.0).abs() < 0.02);
}

#[test]
fn a_program_steers_a_piston_which_a_saved_scene_and_a_state_go_on_with() {
    let scene = cylinder_with_piston(Movement::default()).with_ball(Ball::at([8.0, 2.0]));
    let mut simulation = run(scene, 1.0);
    simulation.set_wall_velocity("piston", [-1.0, 0.0]).unwrap();
    simulation.advance_to(3.0).unwrap();
    assert_ball(&simulation, 0, [7.0, 2.0], [-2.0, 0.0]);
    // It has taken the place of a side, so it may go beyond where that was.
    simulation.set_wall_velocity_for(0, [2.0, 0.0], 3.0).unwrap();
    simulation.advance_to(5.0).unwrap();
    let (mut restored, saved) =
        (Simulation::restore(simulation.state()).unwrap(), run(simulation.scene(), 15.0));
    simulation.advance_to(20.0).unwrap();
    restored.advance_to(20.0).unwrap();
    assert_eq!(restored.state(), simulation.state());
    assert_eq!([&simulation, &saved].map(|it| it.summary().volume), [Some(56.0); 2]);
    assert_alike(saved.balls(), &simulation.scene().balls, 1e-12);

    let before = simulation.state();
    for wall in [WallId::Number(1), "pison".into()] {
        assert!(simulation.set_wall_velocity(wall, [1.0, 0.0]).is_err());
    }
    assert!(simulation.set_wall_velocity("box", [f64::NAN, 0.0]).is_err());
    assert!(simulation.set_wall_velocity_for("box", [1.0, 0.0], -1.0).is_err());
    assert_eq!(simulation.state(), before);
}

#[test]
fn a_wall_that_is_added_counts_its_times_from_then() {
    let mut movement = shaken([0.0, 1.0], 0.25, 0.0);
    (movement.velocity, movement.during) = ([2.0, 0.0].into(), [0.5, 9.0]);
    let mut simulation = run(Scene::new(), 7.3);
    simulation.add_wall(Wall::peg([0.0, 0.0], 1.0).with_movement(movement)).unwrap();
    simulation.advance_to(8.3).unwrap();
    let peg = Scene::new().with_wall(simulation.remove_wall(0).unwrap());
    assert!((distance(&peg.frozen_at(&0.0).walls[0].shape, [1.0, 1.0].into()) + 1.0).abs() < 1e-12);
}

/// What is wrong with where the balls are now.
pub fn fault_of<const D: usize>(simulation: &Simulation<f64, D>) -> Option<String> {
    let (scene, time) = (simulation.scene(), simulation.time());
    let Scene { bounds, walls, balls, .. } = &*scene.frozen_at(&0.0);
    let is_out = |ball: &Ball<f64, D>| {
        let sides = bounds
            .iter()
            .flat_map(|it| (ball.position - it.min).0.into_iter().chain((it.max - ball.position).0));
        sides
            .chain(walls.iter().map(|wall| distance(&wall.shape, ball.position)))
            .any(|gap| gap < ball.radius - 1e-9)
    };
    let out = balls.iter().position(is_out).map(|ball| format!("ball {ball} is in a wall at {time}"));
    out.or_else(|| (least_gap(balls) < -1e-9).then(|| format!("balls overlap at {time}")))
}

/// A paddle at the speed 1 meets a ball at rest, at time 1, on a cloth that slows a sliding ball by 0.1.
fn paddle_on_cloth(rolls: bool, restitution: f64, stop: f64) -> Scene {
    let mut cloth = Cloth::default();
    (cloth.sliding, cloth.rolling, cloth.g, cloth.rolls) = (0.1, 0.0, 1.0, rolls);
    let paddle = Wall::half_space([1.0, 0.0], [-1.5, 0.0])
        .with_movement(Movement::steady([1.0, 0.0]).during(0.0, stop));
    Scene::new()
        .with_cloth(cloth)
        .with_restitution(restitution)
        .with_wall(paddle)
        .with_ball(Ball::at([0.0, 0.0]))
}

#[test]
fn a_ball_that_a_moving_shape_has_struck_is_slowed_towards_the_rest_of_the_cloth() {
    // It leaves at 2, and rolls at 5/7 of that. The paddle is still moving when it would have slowed to 1.
    assert_near(
        run(paddle_on_cloth(true, 1.0, 30.0), 29.0).ball(0).unwrap().velocity,
        [10.0 / 7.0, 0.0],
        1e-12,
    );
    assert_near(run(paddle_on_cloth(false, 1.0, 30.0), 16.0).ball(0).unwrap().velocity, [0.5, 0.0], 1e-12);
    // A piece that is pushed along for 2 then slides for v² / 2a = 5, give or take its last hop.
    let pushed = run(paddle_on_cloth(false, 0.0, 3.0), 20.0).ball(0).unwrap();
    assert_near(pushed.position, [7.0, 0.0], 0.15);
}
