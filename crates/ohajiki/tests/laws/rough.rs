//! Friction and spin without a cloth: impacts, rolling, and heaps.

use ohajiki::{
    Ball, Bounds, Budget, Compression, CompressionTarget, Decimal, Gas, Real, Scene, Simulation, Species,
    StepMethod, Stepper, Stop, Thermostat, Vector, Wall,
};

use crate::support::{
    assert_alike, assert_near, cross, least_gap, rack, random_box, roughen, run, usual_inertia,
};

const G: f64 = 10.0;

fn perfectly_rough<const D: usize>(scene: Scene<f64, D>) -> Scene<f64, D> {
    scene.with_friction(f64::INFINITY).with_tangential_restitution(1.0)
}

/// A ball on the floor, with gravity tilted towards +x by `degrees`.
fn on_slope<const D: usize>(
    degrees: f64,
    friction: f64,
    ball: impl Fn(Ball<f64, D>) -> Ball<f64, D>,
) -> Scene<f64, D> {
    let up = Vector::from_fn(|k| f64::from(k == D - 1));
    let (sin, cos) = degrees.to_radians().sin_cos();
    let mut ball = ball(Ball::at(Vector::zero()));
    ball.position = up * ball.radius;
    let scene =
        Scene::new().with_gravity(Vector::from_fn(|k| f64::from(k == 0)) * (G * sin) - up * (G * cos));
    scene
        .with_wall(Wall::half_space(up, Vector::zero()))
        .with_ball(ball)
        .with_friction(friction)
        .with_restitution(0.5)
}

fn energy<const D: usize>(simulation: &Simulation<f64, D>) -> f64 {
    simulation.summary().kinetic_energy + simulation.summary().potential_energy
}

#[track_caller]
fn assert_motion<const D: usize>(simulation: &Simulation<f64, D>, velocity: [f64; D], spin: [f64; 3]) {
    let ball = simulation.ball(0).unwrap();
    assert_near(ball.velocity, velocity, 1e-11);
    assert_near(ball.spin, spin, 1e-11);
}

/// Garwin (1969): a perfectly rough sphere keeps 3/7 of its speed along a floor, and comes back from under a table.
#[test]
fn a_superball_comes_back_from_under_a_table() {
    let ball = Ball::at([0.0, 1.5]).with_velocity([1.0, -1.0]).with_inertia(0.4);
    let scene =
        perfectly_rough(Scene::new().with_bounds(Bounds::solid([-20.0, 0.0], [20.0, 3.0])).with_ball(ball));
    for (time, along) in [(2.0, 3.0 / 7.0), (4.0, -31.0 / 49.0), (6.0, -333.0 / 343.0)] {
        let simulation = run(scene.clone(), time);
        assert!((simulation.ball(0).unwrap().velocity[0] - along).abs() < 1e-14, "at {time}");
        assert!((simulation.summary().kinetic_energy - 1.0).abs() < 1e-14);
    }
}

#[test]
fn a_shape_has_its_own_friction_and_tangential_restitution() {
    // A disk that meets a wall at (1, −1) has a normal impulse of 2, and grips with one of (1 + β)/3.
    for (friction, tangential_restitution, loss) in [(0.1, 0.5, 0.2), (1.0, 0.5, 0.5), (1.0, -1.0, 0.0)] {
        let floors = [
            Wall::half_space([0.0, 1.0], [0.0; 2]),
            Wall::segment([-5.0, 0.0], [5.0, 0.0]),
            Wall::peg([1.0, -2.0], 2.0),
            Wall::container([1.0, 9.0], 9.0),
        ];
        for floor in floors {
            let floor = floor.with_friction(friction).with_tangential_restitution(tangential_restitution);
            let scene =
                Scene::new().with_wall(floor).with_ball(Ball::at([0.0, 1.5]).with_velocity([1.0, -1.0]));
            assert_motion(&run(scene, 2.0), [1.0 - loss, 1.0], [0.0, 0.0, -4.0 * loss]);
        }
    }
}

fn angular_momentum<const D: usize>(simulation: &Simulation<f64, D>) -> Vector<f64, 3> {
    simulation.balls().fold(Vector::zero(), |total, ball| {
        let inertia = ball.inertia.unwrap_or(usual_inertia::<D>()) * ball.radius.powi(2);
        total + (cross(ball.position, ball.velocity) + ball.spin * inertia) * ball.mass
    })
}

/// Balls in open space that close in on each other, and a tight rack that is struck off centre.
fn crowds() -> (Vec<Scene<f64, 2>>, Vec<Scene<f64, 3>>) {
    fn imploding<const D: usize>(seed: u64) -> Scene<f64, D> {
        let mut scene = random_box(seed, 25, if D == 2 { 8.0 } else { 4.5 });
        scene.balls.iter_mut().for_each(|ball| ball.velocity -= ball.position * 0.3);
        scene.bounds = None;
        roughen(scene.with_restitution([1.0, 0.8, 0.3][seed as usize % 3]), seed)
    }
    let mut struck = rack(4);
    struck.balls[0].position[1] = 0.2;
    let racks = (0..12).map(|seed| roughen(struck.clone().with_restitution(0.9), seed));
    ((0..30).map(imploding).chain(racks).collect(), (0..30).map(imploding).collect())
}

#[test]
fn impacts_keep_momentum_and_angular_momentum_and_add_no_energy() {
    fn check<const D: usize>(scene: Scene<f64, D>) {
        let mut simulation = Simulation::new(scene).unwrap();
        let (momentum, turning) = (simulation.summary().momentum, angular_momentum(&simulation));
        let mut last = energy(&simulation);
        while !simulation.next_impact(10.0).unwrap().is_empty() {
            assert!(energy(&simulation) <= last * (1.0 + 1e-14));
            last = energy(&simulation);
        }
        assert!(simulation.collision_count() > 5);
        assert_near(simulation.summary().momentum, momentum, 1e-11);
        assert_near(angular_momentum(&simulation), turning, 1e-10);
    }
    let (flat, solid) = crowds();
    flat.into_iter().for_each(check);
    solid.into_iter().for_each(check);
}

#[test]
fn perfectly_rough_balls_keep_their_energy_in_pairs_and_in_clusters() {
    let mut spinning = rack(4);
    spinning.balls[0].spin[2] = 3.0;
    let falling = random_box(2, 20, 8.0).with_gravity([0.0, -1.0]);
    for scene in [random_box(1, 40, 9.0), falling, spinning] {
        let mut simulation = Simulation::new(perfectly_rough(scene)).unwrap();
        let start = energy(&simulation);
        simulation.advance_to(50.0).unwrap();
        assert!((energy(&simulation) / start - 1.0).abs() < 1e-12);
        assert!(simulation.summary().rotational_energy > start / 100.0);
    }
}

#[test]
fn a_mirrored_scene_runs_as_the_mirror_image() {
    let mirror = |mut scene: Scene<f64, 3>| {
        for ball in &mut scene.balls {
            (ball.position[0], ball.velocity[0]) = (-ball.position[0], -ball.velocity[0]);
            // Spin is an axial vector.
            (ball.spin[1], ball.spin[2]) = (-ball.spin[1], -ball.spin[2]);
        }
        scene
    };
    for scene in crowds().1 {
        assert_eq!(run(mirror(scene.clone()), 10.0).scene(), mirror(run(scene, 10.0).scene()));
    }
    // A square hit on a rack is its own mirror image.
    let balls = run(rack(4).with_friction(0.3).with_tangential_restitution(0.4), 5.0).scene().balls;
    for ball in &balls {
        let image = Vector([ball.position[0], -ball.position[1]]);
        let twin = balls.iter().find(|twin| (twin.position - image).length() < 1e-12).unwrap();
        assert_near(twin.spin, -ball.spin, 1e-12);
    }
    assert!(balls.iter().any(|ball| ball.spin[2] > 0.01));
}

#[test]
fn reversed_perfectly_rough_balls_retrace_their_run() {
    let scene = perfectly_rough(roughen(random_box::<3>(4, 30, 5.0), 4));
    let mut simulation = run(scene.clone(), 1.5);
    simulation.scale_velocities(-1.0).unwrap();
    simulation.advance_to(3.0).unwrap();
    simulation.scale_velocities(-1.0).unwrap();
    assert!(simulation.collision_count() > 30);
    assert_alike(simulation.balls(), &scene.balls, 1e-9);
}

#[test]
fn a_ball_skids_until_it_rolls_at_the_speed_that_its_inertia_sets() {
    for (inertia, friction) in [(0.4, 0.2), (1.0, 0.2), (0.5, 1e12), (0.5, f64::INFINITY)] {
        let scene = on_slope(0.0, friction, |ball| {
            ball.with_velocity([3.0, 4.0, 0.0]).with_spin([0.0, 0.0, 7.0]).with_inertia(inertia)
        });
        let (simulation, kept) = (run(scene, 3.0), 1.0 / (1.0 + inertia));
        assert_motion(&simulation, [3.0 * kept, 4.0 * kept, 0.0], [-8.0 * kept, 6.0 * kept, 7.0]);
        let way = 5.0 * kept * 3.0 + (5.0 * (1.0 - kept)).powi(2) / (2.0 * friction * G);
        assert_near(simulation.ball(0).unwrap().position, [0.6 * way, 0.8 * way, 0.5], 1e-11);
        assert_eq!(simulation.totals().approximations, 0);
    }
}

#[test]
fn it_skids_and_rolls_in_decimal_arithmetic_too() {
    let scene = on_slope(0.0, 0.2, |ball| ball.with_velocity([7.0, 0.0]).with_inertia(0.4));
    let mut simulation = Simulation::<Decimal, 2>::new(scene.convert(|&x| Decimal::from_f64(x, 50))).unwrap();
    simulation.advance_to(Decimal::int(2)).unwrap();
    let ball = simulation.ball(0).unwrap();
    for (found, expected) in [(&ball.position[0], 11), (&ball.velocity[0], 5), (&ball.spin[2], -10)] {
        assert!((found.clone() - Decimal::int(expected)).abs().to_f64() < 1e-45, "{found}");
    }
}

#[test]
fn a_disk_rolls_down_a_slope_unless_it_is_too_steep_for_its_friction() {
    let (sin, cos) = 30f64.to_radians().sin_cos();
    // It needs a friction of tan θ / 3.
    let rolls = 2.0 / 3.0 * G * sin;
    assert_motion(&run(on_slope(30.0, 0.2, |ball| ball), 1.0), [rolls, 0.0], [0.0, 0.0, -2.0 * rolls]);
    let drag = 0.19 * G * cos;
    assert_motion(
        &run(on_slope(30.0, 0.19, |ball| ball), 1.0),
        [G * sin - drag, 0.0],
        [0.0, 0.0, -4.0 * drag],
    );
    // Thrown uphill, it skids, rolls up and rolls back. Friction has no torque about the point of contact.
    let speed = (-6.0 + G * sin * 4.0) / 1.5;
    let thrown = run(on_slope(30.0, 0.5, |ball| ball.with_velocity([-6.0, 0.0])), 4.0);
    assert_motion(&thrown, [speed, 0.0], [0.0, 0.0, -2.0 * speed]);
    assert_eq!(thrown.totals().approximations, 0);
}

#[test]
fn a_point_slides_like_a_block_and_stays_where_it_stops() {
    let (sin, cos) = 20f64.to_radians().sin_cos();
    let simulation =
        run(on_slope(20.0, 0.5, |ball| ball.with_radius(0.0).with_velocity([2.0, 0.0])), f64::INFINITY);
    assert!(simulation.is_at_rest());
    assert_near(simulation.ball(0).unwrap().position, [2.0 / (G * (0.5 * cos - sin)), 0.0], 1e-12);
}

#[test]
fn a_skid_across_a_slope_follows_coulombs_law() {
    let (sin, cos) = 20f64.to_radians().sin_cos();
    // The equation of motion, in small steps.
    let (mut velocity, mut slip) = (Vector([0.0, 8.0]), Vector([0.0, 8.0]));
    for _ in 0..500_000 {
        let (pull, drag) = (Vector([G * sin, 0.0]), slip * (-0.3 * G * cos / slip.length()));
        (velocity, slip) = (velocity + (pull + drag) * 1e-6, slip + (pull + drag * 3.5) * 1e-6);
    }
    let mut simulation = run(on_slope(20.0, 0.3, |ball| ball.with_velocity([0.0, 8.0, 0.0])), 0.5);
    assert_near(simulation.ball(0).unwrap().velocity, [velocity[0], velocity[1], 0.0], 0.002);
    // However it got there, it then rolls with the angular momentum that it has about the point of contact.
    simulation.advance_to(3.0).unwrap();
    let [x, y] = [G * sin * 3.0, 8.0].map(|speed| speed / 1.4);
    assert_motion(&simulation, [x, y, 0.0], [-2.0 * y, 2.0 * x, 0.0]);
    let pieces = simulation.totals().approximations;
    simulation.advance_to(100.0).unwrap();
    assert!(pieces < 200 && simulation.totals().approximations == pieces, "{pieces}");
}

#[test]
fn a_disk_that_spins_into_a_corner_is_braked_by_both_walls() {
    let ball = Ball::at([0.5, 0.5]).with_spin([0.0, 0.0, 60.0]);
    let scene =
        Scene::new().with_bounds(Bounds::solid([0.0; 2], [5.0; 2])).with_gravity([0.0, -G]).with_ball(ball);
    let mut simulation = run(scene.with_friction(0.5).with_restitution(0.5), 1.0);
    // The textbook answer: 2μ(1 + μ)g / ((1 + μ²)r).
    assert_motion(&simulation, [0.0; 2], [0.0, 0.0, 60.0 - 24.0]);
    simulation.advance_to(5.0).unwrap();
    assert_motion(&simulation, [0.0; 2], [0.0; 3]);
    assert_eq!(simulation.totals().approximations, 0);
}

#[test]
fn a_sphere_rolls_down_a_groove_on_a_smaller_radius() {
    let sides = [-1.0, 1.0].map(|y| Wall::half_space([0.0, y, 1.0], [0.0; 3]));
    let mut scene = Scene::new().with_gravity([1.0, 0.0, -G]).with_friction(1.0).with_ball(Ball::at([
        0.0,
        0.0,
        0.5f64.sqrt(),
    ]));
    scene.walls.extend(sides);
    // It turns about an axis that is r / √2 below its centre.
    let (speed, simulation) = (2.0 / (1.0 + 2.0 * 0.4), run(scene, 2.0));
    assert_motion(&simulation, [speed, 0.0, 0.0], [0.0, speed * 8f64.sqrt(), 0.0]);
    assert_eq!(simulation.totals().approximations, 0);
}

#[test]
fn a_named_floor_takes_the_momentum_and_the_energy_of_bounces_and_skids() {
    let mut scene = on_slope(0.0, 0.05, |ball| ball.with_velocity([6.0, 0.0]));
    (scene.balls[0].position[1], scene.walls[0].name) = (1.5, Some("floor".into()));
    let start = energy(&run(scene.clone(), 0.0));
    let simulation = run(scene, 8.0);
    let floor = &simulation.totals().walls[0];
    assert_motion(&simulation, [4.0, 0.0], [0.0, 0.0, -8.0]);
    assert_near(Vector([floor.impulse[0], floor.impulse[1]]), [2.0, -8.0 * G], 1e-6);
    assert!((floor.energy_given - (energy(&simulation) - start)).abs() < 1e-9);
}

/// Three disks stand as a pyramid on a floor if their friction is tan 15° = 0.268 or more.
#[test]
fn a_pyramid_stands_only_with_enough_friction() {
    for (friction, restitution, stands) in [
        (0.25, 0.5, false),
        (0.29, 0.5, true),
        (0.5, 0.0, true),
        (0.5, 1.0, true),
        (f64::INFINITY, 0.5, true),
    ] {
        let top = 0.5 + 0.75f64.sqrt();
        let mut scene = on_slope(0.0, friction, |ball| ball).with_restitution(restitution);
        scene.balls.extend([[1.0, 0.5], [0.5, top]].map(Ball::at));
        let simulation = run(scene, 10.0);
        let height = simulation.ball(2).unwrap().position[1];
        assert_eq!(
            (top - height < 0.01, simulation.is_at_rest()),
            (stands, stands),
            "{friction}, {restitution}: {height}"
        );
    }
}

/// A column of grains against the left side, on a floor of small pegs.
fn column(friction: f64) -> Scene {
    let mut scene =
        Scene::new().with_bounds(Bounds::solid([0.0, -1.0], [16.0, 20.0])).with_gravity([0.0, -G]);
    scene.walls.extend((0..20).map(|k| Wall::peg([0.4 + 0.8 * f64::from(k), -0.2], 0.2)));
    Gas::new([Species::new(45).with_spread(0.1).within([0.0, 0.0], [6.0, 12.0])]).fill(&mut scene).unwrap();
    scene.least_rebound = 0.1;
    scene.with_restitution(0.3).with_friction(friction)
}

#[test]
fn a_rough_heap_sleeps_at_an_angle_and_alike_across_checkpoints() {
    let [smooth, rough] = [0.0, 0.6].map(|friction| run(column(friction), 40.0));
    let mean_x =
        |simulation: &Simulation| simulation.balls().map(|ball| ball.position[0]).sum::<f64>() / 45.0;
    assert!(
        rough.is_at_rest()
            && rough.summary().kinetic_energy == 0.0
            && least_gap(&rough.scene().balls) > -1e-12
    );
    // A level bed would have its middle at 8. One that slopes by 14° would have it at 6.1.
    assert!(mean_x(&rough) < 6.1 && mean_x(&smooth) > 6.1, "{} {}", mean_x(&rough), mean_x(&smooth));

    let mut broken = Simulation::new(column(0.6)).unwrap();
    while broken.advance(40.0, Budget::default().with_events(4999)).unwrap() == Stop::Events {
        broken = Simulation::restore(broken.state()).unwrap();
    }
    assert_eq!(broken.state(), rough.state());
}

#[test]
fn a_restart_equals_the_unbroken_run() {
    let mut heated = roughen(random_box::<3>(1, 30, 5.0).with_restitution(0.8), 1);
    heated.thermostat = Some(Thermostat::new(1.0, 0.5, 9));
    let skidding = on_slope(20.0, 0.3, |ball| ball.with_velocity([-5.0, 8.0, 0.0]));
    for scene in [
        heated,
        skidding,
        roughen(random_box(2, 8, 3.0).with_restitution(0.5).with_gravity([0.5, 0.0, -1.0]), 2),
    ] {
        let mut simulation = Simulation::new(scene.clone()).unwrap();
        for step in 1..=200 {
            simulation.advance_to(f64::from(step) * 0.125).unwrap();
            simulation = Simulation::restore(simulation.state()).unwrap();
        }
        assert_eq!(simulation.state(), run(scene, 25.0).state());
    }
}

/// The mean of the rotational temperature over the translational one, at 100 looks.
fn temperature_ratio<const D: usize>(
    mut simulation: Simulation<f64, D>,
    mut between: impl FnMut(&mut Simulation<f64, D>),
) -> f64 {
    let axes = if D == 2 { 1.0 } else { 3.0 };
    let ratios = (0..120).map(|_| {
        simulation.advance_to(simulation.time() + 1.0).unwrap();
        let summary = simulation.summary();
        between(&mut simulation);
        2.0 * summary.rotational_energy / (axes * summary.count as f64) / summary.temperature.unwrap()
    });
    ratios.collect::<Vec<_>>()[20..].iter().sum::<f64>() / 100.0
}

fn gas<const D: usize>(packing: f64) -> Scene<f64, D> {
    let mut scene = Scene::new();
    Gas::new([Species::new(300)]).with_packing(packing).fill(&mut scene).unwrap();
    scene
}

#[test]
fn a_cooling_rough_gas_has_the_temperature_ratio_of_kinetic_theory() {
    let scene =
        gas::<3>(0.05).with_restitution(0.9).with_friction(f64::INFINITY).with_tangential_restitution(0.5);
    let reheat = |simulation: &mut Simulation<f64, 3>| {
        simulation.scale_velocities(simulation.summary().temperature.unwrap().sqrt().recip()).unwrap();
    };
    // The formula of docs/research.md, for β = 1/2 and an inertia κ of 2/5. As in Huthmann and Zippelius's "Dynamics of
    // inelastically colliding rough spheres", velocities and spins each have a temperature, here 1 and θ.
    // With unit masses, friction's impulse is η = κ(1 + β) / (2(1 + κ)) times the slip. Over all collisions the squares
    // of the closing speed, of the velocities' part of the slip and of the spins' part have the means 4, 4 and 4θ/κ.
    // So a collision adds −(1 − e²) − 4η + 4η²(1 + θ/κ) to the energy of flight, and (4η²(1 + θ/κ) − 4ηθ) / κ to that
    // of spin. The two cool alike when the second is θ times the first, which is θ − 1/θ = 2h.
    let h: f64 = 1.4 * 1.4 / (0.8 * 2.25) * (1.0 - 0.81 - 0.75 * 0.6 / 1.4);
    let ratio = temperature_ratio(Simulation::new(scene).unwrap(), reheat);
    assert!((ratio / (h + h.hypot(1.0)) - 1.0).abs() < 0.04, "{ratio}");
}

#[test]
fn a_thermostat_heats_the_spins_too() {
    // This friction is far too small to do so.
    let mut scene = gas::<2>(0.05).with_friction(1e-9);
    scene.thermostat = Some(Thermostat::new(2.0, 1.0, 1));
    let ratio = temperature_ratio(Simulation::new(scene).unwrap(), |_| {});
    assert!((ratio - 1.0).abs() < 0.04, "{ratio}");
}

#[test]
fn spin_and_friction_can_come_into_a_smooth_run() {
    let mut simulation =
        Simulation::new(Scene::new().with_ball(Ball::at([0.0, 1.5]).with_velocity([0.0, -1.0]))).unwrap();
    let mut spun = simulation.clone();
    spun.set_spin(0, [0.0, 0.0, -6.0]).unwrap();
    assert_eq!(spun.summary().rotational_energy, 2.25);
    assert!(spun.set_spin(0, [1.0, 0.0, 0.0]).unwrap_err().to_string().contains("only about z"));
    simulation.set_velocity(0, [3.0, -1.0]).unwrap();
    for (mut simulation, speed) in [(simulation, 2.0), (spun, 1.0)] {
        simulation.add_wall(Wall::half_space([0.0, 1.0], [0.0; 2]).with_friction(1.0)).unwrap();
        simulation.add_ball(Ball::at([0.0, 9.0]).with_spin([0.0, 0.0, 5.0]).with_inertia(1.0)).unwrap();
        simulation.advance_to(2.0).unwrap();
        simulation.move_ball(0, [0.0, 5.0]).unwrap();
        assert_motion(&simulation, [speed, 1.0], [0.0, 0.0, -2.0 * speed]);
        simulation.remove_ball(0).unwrap();
        assert_eq!(simulation.summary().rotational_energy, 3.125);
    }
}

#[test]
fn compression_keeps_spins_and_the_fixed_steps_refuse_friction() {
    let scene = roughen(random_box::<2>(1, 10, 8.0), 1);
    let mut compression = Compression::new(scene.clone(), CompressionTarget::Packing(0.3), 0.1).unwrap();
    while !compression.step().unwrap() {}
    let spins = |scene: &Scene| scene.balls.iter().map(|ball| ball.spin).collect::<Vec<_>>();
    assert_eq!(spins(&compression.scene()), spins(&scene));
    let refusal = Stepper::new(scene, StepMethod::Lookahead, 0.1).unwrap_err().to_string();
    assert!(refusal.contains("cannot model friction"), "{refusal}");
}
