//! Shapes that shake.

use std::f64::consts::TAU;

use ohajiki::{Ball, Budget, Decimal, Error, Movement, Real, Scene, Shake, Simulation, Stop, Vector, Wall};

use crate::moving::{carried, fault_of, floor, shaken};
use crate::support::{Dice, assert_alike, distance, run};

#[test]
fn a_ball_rides_a_shaken_floor_until_that_falls_faster_than_gravity() {
    let heights = |strength: f64, least_rebound: f64| {
        let (amplitude, mut highest, mut widest) = (strength / TAU.powi(2), 0.0, 0.0);
        let scene = Scene::new().with_gravity([0.0, -1.0]).with_restitution(0.0);
        let mut scene = scene.with_wall(floor().with_movement(shaken([0.0, amplitude], 1.0, -90.0)));
        scene.least_rebound = least_rebound;
        let mut simulation = Simulation::new(scene.with_ball(Ball::at([0.0, 0.5 - amplitude]))).unwrap();
        for time in (1..1000).map(|step| f64::from(step) / 1000.0) {
            simulation.advance_to(time).unwrap();
            let height = (simulation.ball(0).unwrap().position[1] - 0.5) / amplitude;
            let gap = height + (TAU * time).cos();
            assert!(gap > -1e-12);
            (highest, widest) = (height.max(highest), gap.max(widest));
        }
        [highest, widest]
    };
    assert!(heights(0.9, 0.05)[1] < 0.01, "{:?}", heights(0.9, 0.05));
    // It leaves where the sine is 1/Γ, and so peaks at (Γ + 1/Γ) / 2 amplitudes. Its last hop may add up to
    // u = least_rebound × √(g × (g/ω² + amplitude)) to the speed v that it leaves with, and so uv/g to that height.
    for least_rebound in [0.05, 0.005, 0.0005] {
        let [peak, _] = heights(2.0, least_rebound);
        assert!((peak - 1.25).abs() < 1.5 * least_rebound, "{peak} at {least_rebound}");
    }
}

#[test]
fn balls_that_just_span_a_shaken_bowl_are_crushed() {
    let bowl = Wall::container([0.0, 0.0], 1.0).with_movement(shaken([0.0, 0.06], 1.0, 0.0));
    let mut scene = Scene::new().with_gravity([1.0, -10.0]).with_restitution(0.8).with_wall(bowl);
    scene.balls = [-0.5, 0.5].map(|y| Ball::at([0.0, y])).into();
    let outcome = Simulation::new(scene).unwrap().advance(1.0, Budget::default().with_events(2_000_000));
    assert!(
        matches!(&outcome, Err(Error::Wedged { message, .. }) if message.contains("crushed")),
        "{outcome:?}"
    );
}

#[test]
fn the_first_impact_with_a_shaken_shape_is_where_a_fine_scan_finds_it() {
    let mut hits = 0;
    for seed in 0..300 {
        let mut dice = Dice::new(seed);
        let shapes = [
            Wall::half_space([0.3, 1.0], [0.0, 0.0]),
            Wall::peg([0.0, 0.0], 0.7),
            Wall::container([0.0, 1.0], 2.0),
            Wall::segment([-0.6, 0.1], [0.5, -0.1]),
            Wall::arc([0.0, 0.6], 0.9, 200.0, 340.0),
            Wall::arc([0.0, -0.6], 0.9, 40.0, 140.0),
        ];
        let wall = &shapes[seed as usize % shapes.len()];
        let (amplitude, drift): (Vector, Vector) = (dice.vector(-0.2, 0.2), dice.vector(-0.1, 0.1));
        let (frequency, phase) = (dice.pick(&[0.3, 2.0, 11.0, 70.0]), dice.between(0.0, 360.0));
        let mut movement = shaken(amplitude, frequency, phase);
        movement.velocity = drift * dice.pick(&[0.0, 1.0]);
        let (start, velocity) =
            (Vector([dice.between(-1.0, 1.0), 1.5]), dice.vector(-0.4, 0.4) + Vector([0.0, -1.0]));
        let (gravity, radius) = (Vector([0.0, dice.pick(&[0.0, -1.0])]), dice.pick(&[0.05, 0.3]));
        let gap = |time: f64| {
            let moved =
                movement.velocity * time + amplitude * (TAU * frequency * time + phase.to_radians()).sin();
            distance(&wall.shape, start + (velocity + gravity * time / 2.0) * time - moved) - radius
        };
        let scene =
            Scene::new().with_gravity(gravity).with_wall(wall.clone().with_movement(movement.clone()));
        let ball = Ball::at(start).with_velocity(velocity).with_radius(radius);
        let mut simulation = Simulation::new(scene.with_ball(ball)).unwrap();
        let found = simulation.next_impact(3.0).unwrap().first().map(|collision| collision.time);
        let scanned = (0..30_000).map(|step| f64::from(step) * 1e-4).find(|&time| gap(time) < 0.0);
        // The scan may step over a brief touch, but the engine may not.
        assert!(found.is_none_or(|time| gap(time).abs() < 1e-11), "seed {seed}");
        assert!(scanned.is_none_or(|scanned| found.is_some_and(|time| time <= scanned)), "seed {seed}");
        hits += u32::from(found.is_some());
    }
    assert!(hits > 200);
}

#[test]
fn a_ball_that_falls_along_the_rim_of_a_shaken_bowl_does_not_sink_into_it() {
    let bowl = Wall::arc([0.0, 0.0], 3.0, 180.0, 360.0).with_movement(shaken([0.0, 0.125], 1.0, 0.0));
    for height in [0.5, 1.0, 2.0, 3.0, 4.0] {
        let scene = Scene::new().with_gravity([0.0, -10.0]).with_restitution(0.0).with_wall(bowl.clone());
        let mut simulation = run(scene.with_ball(Ball::at([-2.0, height]).with_radius(1.0)), 0.0);
        for step in 1..=200 {
            simulation.advance_to(f64::from(step) / 200.0).unwrap();
            assert_eq!(fault_of(&simulation), None);
        }
    }
}

#[test]
fn no_ball_leaves_a_shaken_cage_at_any_frequency() {
    let corners = [[-2.0, -2.0], [2.0, -2.0], [2.0, 2.0], [-2.0, 2.0], [-2.0, -2.0]];
    let square: Vec<Wall> = corners.windows(2).map(|ends| Wall::segment(ends[0], ends[1])).collect();
    let ring = [0.0, 180.0].map(|from| Wall::arc([0.0, 0.0], 2.0, from, from + 180.0)).into();
    for (cage, walls) in [square, ring, vec![Wall::container([0.0, 0.0], 2.0)]].into_iter().enumerate() {
        for frequency in [0.1f64, 3.0, 1e3, 1e6, 1e9] {
            let mut dice = Dice::new(frequency as u64);
            let mut scene = Scene::new().with_restitution(0.5).with_gravity([0.0, dice.pick(&[0.0, -3.0])]);
            for k in 0..6 {
                let ball = Ball::at([0.4 * f64::from(k) - 1.0, 0.1]).with_radius(f64::from(k % 2) * 0.1);
                scene.balls.push(ball.with_velocity(dice.vector(-2.0, 2.0)));
            }
            scene.walls = walls.clone();
            let movement = shaken(Vector([0.3, 0.4]) / frequency.max(1.0), frequency, 0.0);
            let mut simulation = Simulation::new(carried(scene, &movement)).unwrap();
            for time in (1..=20).map(f64::from) {
                simulation.advance_to(time).unwrap();
                for ball in simulation.balls() {
                    let [x, y] = (ball.position - movement.displacement(&time)).0;
                    let reach = if cage == 0 { x.abs().max(y.abs()) } else { x.hypot(y) };
                    assert!(reach + ball.radius < 2.0 + 1e-9, "cage {cage} at frequency {frequency}");
                }
            }
            assert!(simulation.totals().wall_collisions > 10);
        }
    }
}

#[test]
fn a_shaken_floor_is_met_to_every_digit() {
    // A ball at rest half an amplitude above the floor is struck when the sine is 1/2, at a twelfth of the cycle.
    let number = |value| Decimal::from_f64(value, 60);
    let shake = Shake::new([0.0, 1.0].map(number), number(1.0));
    let floor =
        Wall::half_space([0.0, 1.0].map(number), [0.0; 2].map(number)).with_movement(Movement::shaken(shake));
    let mut simulation =
        Simulation::new(Scene::new().with_wall(floor).with_ball(Ball::at([0.0, 1.0].map(number)))).unwrap();
    let hit = simulation.next_impact(number(1.0)).unwrap()[0].clone();
    assert!((hit.time * number(12.0) - number(1.0)).abs() < number(1e-55));
    let speed = Decimal::pi(60) * number(3.0).sqrt();
    assert!((hit.before[1][1].clone() - &speed).abs() < number(1e-55));
    assert!((hit.after[0][1].clone() - &speed - &speed).abs() < number(1e-55));
}

#[test]
fn a_shake_that_the_clock_cannot_follow_is_refused() {
    let scene = Scene::new().with_wall(floor().with_movement(shaken([0.0, 1e-9], 1e20, 0.0)));
    let error = Simulation::new(scene.with_ball(Ball::at([0.0, 1.0]))).unwrap().advance_to(1.0).unwrap_err();
    assert!(error.to_string().contains("lower its frequency"));
}

#[test]
fn the_search_ends_for_a_ball_whose_speed_is_lost_in_the_rounding_of_a_shapes() {
    for gravity in [0.0, -1e-3] {
        let mut belt = shaken([0.0, 1e-3], 0.1, 0.0);
        belt.velocity = [1e12, 0.0].into();
        let scene = Scene::new().with_gravity([0.0, gravity]).with_wall(floor().with_movement(belt));
        let ball = Ball::at([0.0, 0.51]).with_velocity([0.0, -0.005]);
        let mut simulation = Simulation::new(scene.with_ball(ball)).unwrap();
        assert_eq!(simulation.advance(60.0, Budget::default().with_events(100)), Ok(Stop::Until));
        // Gravity brings its speed clear of that rounding, and then it bounces.
        assert_eq!(simulation.collision_count() > 0, gravity != 0.0);
    }
}

#[test]
fn a_ball_in_a_bowl_that_shakes_ever_so_slowly_bounces_as_in_a_still_one() {
    let ball = Ball::at([0.3, 0.0]).with_velocity([1.0, 0.5]);
    let still = Scene::new().with_gravity([0.0, -10.0]).with_wall(Wall::container([0.0; 2], 3.0));
    let still = still.with_ball(ball);
    let mut slow = Simulation::new(carried(still.clone(), &shaken([0.0, 1e-3], 1e-12, 0.0))).unwrap();
    assert_eq!(slow.advance(5.0, Budget::default().with_events(100)), Ok(Stop::Until));
    assert_alike(slow.balls(), &run(still, 5.0).scene().balls, 1e-10);
}
