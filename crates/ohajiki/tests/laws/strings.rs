//! Strings: snaps, pendulums, the hanging cradle, and changes to a run that has them.

use std::f64::consts::PI;

use ohajiki::{
    Ball, Bond, Bounds, Budget, Decimal, Error, Other, Pair, Real, Scene, Simulation, Step, Stop, Vector,
};

use crate::support::{assert_alike, assert_ball, assert_near, row, run};

const G: f64 = 9.81;

fn energy<const D: usize>(simulation: &Simulation<f64, D>) -> f64 {
    simulation.summary().kinetic_energy + simulation.summary().potential_energy
}

/// Hangs one more ball from `[x, 0]`, at rest at so many `degrees` from the vertical.
fn hang(scene: Scene, x: f64, length: f64, degrees: f64) -> Scene {
    let ((sin, cos), ball) = (degrees.to_radians().sin_cos(), scene.balls.len());
    scene
        .with_gravity([0.0, -G])
        .with_ball(Ball::at([x + length * sin, -length * cos]))
        .with_bond(Bond::to_anchor(ball, [x, 0.0]))
}

/// The exact period, by the arithmetic-geometric mean of 1 and cos(θ/2).
fn period(length: f64, degrees: f64) -> f64 {
    let start = (1.0, (degrees.to_radians() / 2.0).cos());
    let (mean, _) = (0..8).fold(start, |(a, b): (f64, f64), _| ((a + b) / 2.0, (a * b).sqrt()));
    2.0 * PI * (length / G).sqrt() / mean
}

#[test]
fn a_string_snaps_taut_as_a_collision_in_reverse() {
    for restitution in [1.0, 0.5, 0.0] {
        let mut scene = row(&[(0.0, 0.0), (2.0, 2.0)]);
        scene.balls[0].mass = 3.0;
        let bond = Bond::between(1, 0).with_length(4.0).with_restitution(restitution);
        let mut simulation = Simulation::new(scene.with_bond(bond)).unwrap();
        let snap = simulation.next_impact(2.0).unwrap()[0].clone();
        assert_eq!((snap.time, snap.ball, snap.other), (1.0, 0, Other::Bond(0)));
        simulation.advance_to(2.0).unwrap();
        let speeds = [0.5 + 0.5 * restitution, 0.5 - 1.5 * restitution];
        assert_ball(&simulation, 0, [speeds[0], 0.0], [speeds[0], 0.0]);
        assert_ball(&simulation, 1, [4.0 + speeds[1], 0.0], [speeds[1], 0.0]);
        assert_eq!((simulation.totals().bond_events, simulation.totals().ball_collisions), (1, 0));
    }
}

#[test]
fn a_run_stops_at_a_snap_that_is_wanted() {
    let scene = row(&[(0.0, 0.0), (2.0, -1.0)]).with_bond(Bond::between(1, 0).with_length(4.0));
    let mut simulation = Simulation::new(scene).unwrap();
    let is_snap = |_, other| other == Other::Bond(0);
    assert_eq!(simulation.advance_to_wanted(9.0, Budget::default(), &is_snap), Ok(Stop::Collisions));
    // They collide at time 1, and then part by 3 more at a speed of 1.
    assert_eq!(simulation.time(), 4.0);
}

#[test]
fn a_string_reaches_across_a_periodic_side() {
    let scene = row(&[(0.5, 1.0), (8.5, 0.0)]).with_bounds(Bounds::periodic([0.0, -5.0], [10.0, 5.0]));
    let simulation = run(scene.clone().with_bond(Bond::between(0, 1).with_length(3.0)), 2.0);
    assert_ball(&simulation, 1, [9.5, 0.0], [1.0, 0.0]);
    assert_eq!(simulation.totals().virial, -3.0);
    assert_eq!(run(scene.clone().with_bond(Bond::between(0, 1)), 0.0).setting().bonds[0].length, Some(2.0));
    let refusal = Simulation::new(scene.with_bond(Bond::between(0, 1).with_length(5.0))).unwrap_err();
    assert!(refusal.to_string().contains("under half"), "{refusal}");
}

/// The errors of a pendulum's period, and of its energy as a part of the swing's, after a thousand swings.
fn errors_of_a_pendulum(least_rebound: f64, degrees: f64) -> [f64; 2] {
    let mut scene = hang(Scene::new(), 0.0, 2.0, -degrees);
    scene.least_rebound = least_rebound;
    let (start, time) = (energy(&run(scene.clone(), 0.0)), 1000.25 * period(2.0, degrees));
    let simulation = run(scene, time);
    let Ball { position, velocity, .. } = simulation.ball(0).unwrap();
    assert!(velocity[0] > 0.0 && simulation.collision_count() == 0);
    [position[0] / velocity[0] / time, (energy(&simulation) - start) / (start + 2.0 * G)].map(f64::abs)
}

#[test]
fn a_pendulum_keeps_its_period_and_energy_over_a_thousand_swings_even_with_coarse_hops() {
    let errors = errors_of_a_pendulum(1.0, 60.0);
    assert!(errors.iter().all(|&error| error < 1e-4), "{errors:?}");
}

#[test]
#[ignore = "takes a minute; run it after a change to the physics"]
fn a_pendulum_keeps_its_period_and_energy_over_a_thousand_swings() {
    let errors = errors_of_a_pendulum(0.05, 60.0);
    println!("{errors:?}");
    assert!(errors.iter().all(|&error| error < 1e-6), "{errors:?}");
}

#[test]
fn a_lossy_string_does_not_damp_a_swing_and_few_digits_still_swing() {
    let (scene, time) = (hang(Scene::new(), 0.0, 2.0, -60.0), 1.25 * period(2.0, 60.0));
    let lossy = run(scene.clone().with_restitution(0.2), time);
    assert_near(lossy.ball(0).unwrap().velocity, [(2.0 * G).sqrt(), 0.0], 2e-3);

    let mut coarse = Simulation::<Decimal, 2>::new(scene.convert(|&x| Decimal::from_f64(x, 8))).unwrap();
    coarse.advance_to(Decimal::from_f64(time, 8)).unwrap();
    assert_near(Vector(coarse.ball(0).unwrap().position.0.map(|x| x.to_f64())), [0.0, -2.0], 0.02);
}

#[test]
fn a_conical_pendulum_keeps_its_circle() {
    // Its speed is r √(g / h), at the depth h below the anchor.
    let speed = 3.0 * (G / 4.0).sqrt();
    let ball = Ball::at([3.0, 0.0, -4.0]).with_velocity([0.0, speed, 0.0]);
    let scene =
        Scene::new().with_gravity([0.0, 0.0, -G]).with_ball(ball).with_bond(Bond::to_anchor(0, [0.0; 3]));
    assert_near(run(scene, 3.0 * PI / speed).ball(0).unwrap().position, [-3.0, 0.0, -4.0], 1e-5);
}

#[test]
fn what_hangs_at_rest_has_no_events() {
    let chain =
        hang(Scene::new(), 0.0, 2.0, 0.0).with_ball(Ball::at([0.0, -4.0])).with_bond(Bond::between(0, 1));
    let slung = hang(Scene::new(), 0.0, 2.0, 30.0).with_bond(Bond::to_anchor(0, [5.0, 0.0]));
    for scene in [chain.clone(), slung] {
        let simulation = run(scene.clone(), f64::INFINITY);
        assert!(simulation.is_at_rest() && simulation.totals().approximations == 0);
        assert_eq!((simulation.scene().balls, simulation.collision_count()), (scene.balls, 0));
    }
    let mut dropped = chain.with_restitution(0.5);
    dropped.bonds[0].length = Some(3.0);
    let simulation = run(dropped, 20.0);
    assert!(simulation.is_at_rest());
    assert_near(simulation.ball(1).unwrap().position, [0.0, -5.0], 1e-5);
}

/// An elastic ball half way between two anchors that are 4 apart, on strings that are each `spare` longer than 2.
fn between_strings(spare: f64, velocity: [f64; 2]) -> Simulation {
    let mut scene =
        Scene::new().with_gravity([0.0, -G]).with_ball(Ball::at([0.0; 2]).with_velocity(velocity));
    scene.bonds = [-2.0, 2.0].map(|x| Bond::to_anchor(0, [x, 0.0]).with_length(2.0 + spare)).into();
    Simulation::new(scene).unwrap()
}

#[test]
fn a_ball_between_strings_in_a_line_sags_no_more_than_they_allow_and_gains_no_energy() {
    for spare in [0.0, 1e-14, 1e-12, 1e-10, 1e-8] {
        let mut simulation = between_strings(spare, [0.0; 2]);
        assert_eq!(simulation.advance(3.0, Budget::default().with_events(10_000)), Ok(Stop::Until));
        assert_near(simulation.ball(0).unwrap().position, [0.0; 2], 2.0 * (spare + 1e-13).sqrt());
        assert!(energy(&simulation) < 1e-7, "{} with {spare} to spare", energy(&simulation));
    }
}

#[test]
fn a_blow_on_a_ball_between_taut_elastic_strings_is_refused_at_once() {
    for velocity in [[1.0, 0.0], [0.0, 1.0], [0.3, -1.0]] {
        let outcome = between_strings(0.0, velocity).advance(1.0, Budget::default().with_events(10));
        let Err(Error::Wedged { message, .. }) = &outcome else { panic!("{outcome:?}") };
        assert!(message.contains("ball 0 is wedged: taut strings"), "{message}");
    }
}

#[test]
fn a_step_at_the_end_of_a_string_is_never_crossed() {
    for (restitution, height) in [(1.0, 1.0), (0.5, 1.0), (0.0, 1.0), (0.5, -1.0), (0.5, -0.01)] {
        for length in [2.0, 2.0 + 1e-12] {
            let mut scene =
                row(&[(0.0, 0.0), (1.5, 1.0)]).with_pair(Pair::all().with_steps([Step::new(2.0, height)]));
            scene.balls[1].velocity[1] = 0.3;
            let scene =
                scene.with_bond(Bond::between(0, 1).with_length(length).with_restitution(restitution));
            let mut bare = scene.clone();
            bare.pairs.clear();
            let simulation = run(scene, 3.0);
            assert_eq!((simulation.totals().step_events, simulation.summary().potential_energy), (0, height));
            assert_alike(simulation.balls(), &run(bare, 3.0).scene().balls, 1e-9);
        }
    }
}

#[test]
fn a_hanging_cradle_passes_on_as_many_balls_as_swing_in() {
    for lifted in 1..=3 {
        let angles = |outer: &dyn Fn(u8) -> f64| {
            (0..5).fold(Scene::new(), |scene, k| hang(scene, k.into(), 5.0, outer(k)))
        };
        let start = angles(&|k| if k < lifted { -30.0 } else { 0.0 });
        let end = angles(&|k| if k >= 5 - lifted { 30.0 } else { 0.0 });
        let simulation = run(start, 0.5 * period(5.0, 30.0));
        for (found, expected) in simulation.balls().zip(end.balls) {
            assert_near(found.position, expected.position, 1e-4);
            assert_near(found.velocity, [0.0; 2], 5e-3);
        }
    }
}

#[test]
fn two_balls_that_whirl_on_a_taut_string_keep_energy_and_both_momenta() {
    let scene = Scene::new()
        .with_ball(Ball::at([0.0, 0.0]).with_velocity([1.0, 1.0]).with_mass(3.0))
        .with_ball(Ball::at([2.0, 0.0]).with_velocity([1.0, -2.0]))
        .with_bond(Bond::between(0, 1));
    let simulation = run(scene, 5.0);
    let turning =
        |ball: Ball| ball.mass * (ball.position[0] * ball.velocity[1] - ball.position[1] * ball.velocity[0]);
    assert!((energy(&simulation) - 5.5).abs() < 1e-12);
    assert_near(simulation.summary().momentum, [4.0, 1.0], 1e-12);
    assert!((simulation.balls().map(turning).sum::<f64>() + 4.0).abs() < 1e-6);
}

#[test]
fn strings_follow_their_balls_as_others_come_and_go() {
    let scene = hang(hang(Scene::new(), 0.0, 2.0, 0.0), 5.0, 2.0, 0.0);
    let mut simulation = run(scene, 1.0);
    let added = simulation.add_ball(Ball::at([5.0, -4.0])).unwrap();
    assert_eq!(simulation.add_bond(Bond::between(added, 1)), Ok(2));
    simulation.remove_ball(0).unwrap();
    let expected = [Bond::to_anchor(0, [5.0, 0.0]), Bond::between(1, 0)].map(|bond| bond.with_length(2.0));
    assert_eq!(simulation.setting().bonds, expected);
    let refusal = simulation.move_ball(0, [5.0, -1.0]).unwrap_err();
    assert!(refusal.to_string().contains("beyond the end of its string, bond 1"), "{refusal}");
    simulation.advance_to(2.0).unwrap();
    simulation.remove_bond(1).unwrap();
    simulation.advance_to(3.0).unwrap();
    assert_ball(&simulation, 0, [5.0, -2.0], [0.0; 2]);
    assert_ball(&simulation, 1, [5.0, -4.0 - G / 2.0], [0.0, -G]);

    let mut free = run(row(&[(0.0, 1.0)]), 1.0);
    free.add_bond(Bond::to_anchor(0, [0.0; 2]).with_length(2.0)).unwrap();
    free.advance_to(3.0).unwrap();
    assert_ball(&free, 0, [1.0, 0.0], [-1.0, 0.0]);
}
