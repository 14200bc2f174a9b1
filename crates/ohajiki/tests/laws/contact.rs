//! Obstacles, gravity and rest, where the outcome is known.

use ohajiki::{Ball, Bounds, Budget, Decimal, Gas, Real, Scene, Simulation, Species, Stop, Wall};

use crate::support::{assert_ball, assert_near, least_gap, random_box, run};

fn falling(walls: impl IntoIterator<Item = Wall>, ball: Ball, restitution: f64) -> Scene {
    walls
        .into_iter()
        .fold(Scene::new(), Scene::with_wall)
        .with_gravity([0.0, -10.0])
        .with_ball(ball)
        .with_restitution(restitution)
}

fn floor() -> Wall {
    Wall::half_space([0.0, 1.0], [0.0, 0.0])
}

#[test]
fn a_bouncing_ball_rests_after_a_finite_time_and_then_costs_nothing() {
    // It falls for 1, and its bounces last 2e/(1 − e) = 2 more.
    let mut simulation = run(falling([floor()], Ball::at([0.0, 5.5]).with_velocity([1.0, 0.0]), 0.5), 2.999);
    assert_ne!(simulation.ball(0).unwrap().velocity[1], 0.0);
    simulation.advance_to(3.0).unwrap();
    assert_eq!(simulation.advance(1000.0, Budget::default().with_events(0)), Ok(Stop::Until));
    assert_ball(&simulation, 0, [1000.0, 0.5], [1.0, 0.0]);
    assert_eq!(simulation.totals().approximations, 0);
}

#[test]
fn it_rests_in_decimal_arithmetic_too() {
    let number = |value| Decimal::from_f64(value, 40);
    let scene = Scene::new().with_wall(Wall::half_space([3.0, 4.0].map(number), [0.0; 2].map(number)));
    let scene = scene.with_ball(Ball::at([0.0, 5.0].map(number))).with_gravity([0.0, -10.0].map(number));
    let mut simulation = Simulation::new(scene.with_restitution(number(0.5))).unwrap();
    simulation.advance_to(number(10.0)).unwrap();
    let velocity = simulation.ball(0).unwrap().velocity;
    assert!((velocity - ohajiki::Vector([48.0, -36.0].map(number))).length() < number(1e-35));
}

#[test]
fn a_ball_slides_down_a_slope_and_off_its_end() {
    let slope = Wall::segment([-4.0, 3.0], [2.4, -1.8]);
    let scene = falling([slope], Ball::at([0.3, 0.4]), 0.5);
    assert_ball(&run(scene.clone(), 0.5), 0, [0.9, -0.05], [2.4, -1.8]);
    assert_ball(&run(scene, 2.0), 0, [7.5, -10.0], [4.8, -13.6]);
}

#[test]
fn a_ball_slides_over_joints_and_cracks_undisturbed() {
    for crack in [0.0, 1e-12, -0.1] {
        let planks = (0..5).map(f64::from).map(|k| Wall::segment([k + crack, 0.0], [k + 1.0, 0.0]));
        assert_ball(
            &run(falling(planks, Ball::at([0.5, 0.5]).with_velocity([1.0, 0.0]), 0.5), 4.0),
            0,
            [4.5, 0.5],
            [1.0, 0.0],
        );
    }
}

#[test]
fn a_ball_ends_at_the_bottom_of_a_groove() {
    for restitution in [0.0, 0.5, 0.9] {
        for (x, y) in [(3.0, 4.0), (4.0, 3.0)] {
            let planes = [Wall::half_space([x, y], [0.0; 2]), Wall::half_space([-x, y], [0.0; 2])];
            let segments =
                [Wall::segment([0.0; 2], [-3.0 * y, 3.0 * x]), Wall::segment([0.0; 2], [3.0 * y, 3.0 * x])];
            for walls in [planes, segments] {
                let simulation = run(falling(walls, Ball::at([1.0, 4.0]), restitution), 100.0);
                assert_ball(&simulation, 0, [0.0, 2.5 / y], [0.0, 0.0]);
                assert!(simulation.is_at_rest());
            }
        }
    }
}

#[test]
fn a_resting_ball_rises_again_when_it_is_hit() {
    let scene = falling([floor()], Ball::at([0.0, 0.5]), 1.0);
    let mut simulation = run(scene, 1.0);
    simulation.push(0, [0.0, -10.0]).unwrap();
    simulation.advance_to(2.0).unwrap();
    assert_ball(&simulation, 0, [0.0, 5.5], [0.0, 0.0]);
}

#[test]
fn a_resting_balls_weight_is_pressure() {
    let simulation =
        run(falling([], Ball::at([1.0, 0.5]), 0.5).with_bounds(Bounds::solid([0.0; 2], [2.0; 2])), 7.0);
    assert!((simulation.totals().side_impulse - 70.0).abs() < 1e-12);
}

#[test]
fn the_end_of_a_segment_is_round() {
    let ball = Ball::at([-3.0, 0.6]).with_velocity([1.0, 0.0]).with_radius(1.0);
    let scene = Scene::new().with_wall(Wall::segment([0.0, 0.0], [0.0, -4.0])).with_ball(ball);
    assert_ball(&run(scene, 3.2), 0, [-1.08, 1.56], [-0.28, 0.96]);
}

#[test]
fn an_arc_is_hit_from_both_sides_and_only_where_it_is() {
    let scene = |x: f64, v: f64| {
        Scene::new()
            .with_wall(Wall::arc([0.0; 2], 2.0, -60.0, 60.0))
            .with_ball(Ball::at([x, 0.0]).with_velocity([v, 0.0]))
    };
    assert_ball(&run(scene(5.0, -1.0), 5.0), 0, [5.0, 0.0], [1.0, 0.0]);
    assert_ball(&run(scene(-5.0, 1.0), 13.0), 0, [-5.0, 0.0], [-1.0, 0.0]);
}

#[test]
fn points_aimed_at_a_polygons_corners_stay_on_their_side() {
    let corner = |k: u32| (f64::from(k % 7) * std::f64::consts::TAU / 7.0 + 0.1).sin_cos().into();
    let corners: Vec<[f64; 2]> = (0..8).map(corner).collect();
    let mut scene = Scene::new();
    for ends in corners.windows(2) {
        let [x, y] = ends[0];
        scene.walls.push(Wall::segment(ends[0], ends[1]));
        scene.balls.extend([0.0, 2.0].map(|far| {
            Ball::at([far * x, far * y]).with_velocity([(1.0 - far) * x, (1.0 - far) * y]).with_radius(0.0)
        }));
    }
    let distances: Vec<f64> = run(scene, 50.0).balls().map(|ball| ball.position.length()).collect();
    assert!(distances.chunks(2).all(|pair| pair[0] <= 1.0 && pair[1] > 40.0), "{distances:?}");
}

#[test]
fn a_tight_beam_of_points_costs_no_more_than_its_collisions() {
    let point = |k| Ball::at([2.0, 0.3 + 1e-12 * f64::from(k)]).with_velocity([-1.0, 0.2]).with_radius(0.0);
    let mut scene =
        Scene::new().with_bounds(Bounds::solid([-3.0; 2], [3.0; 2])).with_wall(Wall::peg([0.0; 2], 1.0));
    scene.balls = (0..1000).map(point).collect();
    assert_eq!(
        Simulation::new(scene).unwrap().advance(10.0, Budget::default().with_events(10_000)),
        Ok(Stop::Until)
    );
}

#[test]
fn pegs_repeat_with_a_periodic_box() {
    let scene = Scene::new()
        .with_bounds(Bounds::periodic([0.0; 2], [4.0; 2]))
        .with_wall(Wall::peg([0.0, 0.0], 1.0))
        .with_wall(Wall::peg([4e6 + 2.0, -8e6 + 2.0], 0.1));
    assert_ball(
        &run(scene.with_ball(Ball::at([2.0, 0.0]).with_velocity([1.0, 0.0])), 0.75),
        0,
        [2.25, 0.0],
        [-1.0, 0.0],
    );
}

#[test]
fn a_ball_in_a_bowl_hops_no_higher_than_its_least_rebound_allows() {
    let simulation = run(falling([Wall::container([0.0; 2], 3.0)], Ball::at([0.0, 0.0]), 0.5), 20.0);
    let hop = simulation.setting().least_rebound.powi(2) * 0.5 / 2.0;
    assert_near(simulation.ball(0).unwrap().position, [0.0, -2.5 + hop / 2.0], hop / 2.0 + 1e-12);
    assert!(simulation.totals().approximations > 0);
}

#[test]
fn a_pyramid_stands_in_a_box_that_just_holds_its_bottom_row() {
    let spots = [(0.5, 0.0), (1.5, 0.0), (2.5, 0.0), (1.0, 1.0), (2.0, 1.0), (1.5, 2.0)];
    for restitution in [0.0, 0.3, 0.8] {
        let mut scene =
            Scene::new().with_bounds(Bounds::solid([0.0; 2], [3.0, 5.0])).with_gravity([0.0, -9.81]);
        scene.balls = spots.map(|(x, layer)| Ball::at([x, 0.5 + layer * 0.75f64.sqrt()])).into();
        let simulation = run(scene.clone().with_restitution(restitution), 1.0);
        simulation
            .balls()
            .zip(scene.balls)
            .for_each(|(ball, start)| assert_near(ball.position, start.position, 0.02));
    }
}

#[test]
fn a_pile_in_a_box_of_whole_diameters_keeps_its_clock_going() {
    for width in [2, 3, 5] {
        let mut scene = Scene::new()
            .with_bounds(Bounds::solid([0.0; 2], [f64::from(width), 12.0]))
            .with_gravity([0.0, -9.81]);
        Gas::new([Species::new(3 * width as usize)]).fill(&mut scene).unwrap();
        let mut simulation = Simulation::new(scene.with_restitution(0.5)).unwrap();
        assert_eq!(simulation.advance(4.0, Budget::default().with_events(1_000_000)), Ok(Stop::Until));
    }
}

#[test]
fn a_pile_settles_without_overlap() {
    for restitution in [0.0, 0.5] {
        let simulation =
            run(random_box::<2>(5, 30, 8.0).with_gravity([0.0, -10.0]).with_restitution(restitution), 8.0);
        let balls = simulation.scene().balls;
        assert!(least_gap(&balls) > -1e-11);
        assert!(balls.iter().all(|ball| ball.position[1] > ball.radius - 1e-11 && ball.position[1] < 4.0));
        assert!(simulation.summary().temperature.unwrap() < 0.2);
    }
}
