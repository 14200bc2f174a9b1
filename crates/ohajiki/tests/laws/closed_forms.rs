//! Straight flights whose outcome is known.

use ohajiki::{Ball, Bounds, Budget, Decimal, Error, ImpactRule, Other, Real, Scene, Simulation, Stop, Wall};

use crate::support::{assert_ball, assert_near, rack, row, run};

fn left_wall() -> Wall {
    Wall::half_space([1.0, 0.0], [0.0, 0.0])
}

#[test]
fn a_head_on_hit_follows_the_textbook() {
    let mut scene = row(&[(0.0, 2.0), (3.0, 0.0)]).with_restitution(0.5);
    scene.balls[1].mass = 3.0;
    let mut simulation = Simulation::new(scene).unwrap();
    let hits: Vec<_> = simulation.collisions_until(2.0).map(Result::unwrap).collect();
    assert_eq!(hits.len(), 1);
    assert_eq!((hits[0].time, hits[0].ball, hits[0].other, hits[0].impulse), (1.0, 0, Other::Ball(1), 2.25));
    assert_eq!(hits[0].point, [2.5, 0.0]);
    assert_ball(&simulation, 0, [1.75, 0.0], [-0.25, 0.0]);
    assert_ball(&simulation, 1, [3.75, 0.0], [0.75, 0.0]);
}

#[test]
fn a_collision_at_exactly_the_end_has_happened() {
    assert_eq!(run(row(&[(0.1, 0.1), (1.4, 0.0)]), 3.0).collision_count(), 1);
}

#[test]
fn three_balls_into_two_send_three_on() {
    let simulation = run(row(&[(-4.0, 2.0), (-3.0, 2.0), (-2.0, 2.0), (3.0, 0.0), (4.0, 0.0)]), 4.0);
    for (ball, (x, v)) in [(0.0, 0.0), (1.0, 0.0), (6.0, 2.0), (7.0, 2.0), (8.0, 2.0)].into_iter().enumerate()
    {
        assert_ball(&simulation, ball, [x, 0.0], [v, 0.0]);
    }
    assert_eq!(simulation.collision_count(), 6);
}

#[test]
fn a_blow_passes_down_a_long_row() {
    let balls: Vec<_> = [(-2.0, 1.0)].into_iter().chain((0..5000).map(|k| (f64::from(k), 0.0))).collect();
    let simulation = run(row(&balls), 2.0);
    assert_ball(&simulation, 5000, [5000.0, 0.0], [1.0, 0.0]);
    assert_eq!(simulation.collision_count(), 5000);
}

#[test]
fn a_symmetric_split_stays_symmetric_unless_it_is_sequential() {
    let root = 3f64.sqrt();
    let mut scene =
        row(&[(-2.0, 1.0)]).with_ball(Ball::at([root / 2.0, 0.5])).with_ball(Ball::at([root / 2.0, -0.5]));
    let velocities =
        |scene: &Scene| run(scene.clone(), 3.0).balls().map(|ball| ball.velocity).collect::<Vec<_>>();
    let together = [[-0.2, 0.0], [0.6, root / 5.0], [0.6, -root / 5.0]];
    velocities(&scene)
        .into_iter()
        .zip(together)
        .for_each(|(found, expected)| assert_near(found, expected, 1e-14));
    scene.impact = ImpactRule::Sequential;
    let in_turn = [[-0.125, -root / 8.0], [0.75, root / 4.0], [0.375, -root / 8.0]];
    velocities(&scene)
        .into_iter()
        .zip(in_turn)
        .for_each(|(found, expected)| assert_near(found, expected, 1e-14));
}

#[test]
fn a_tight_rack_keeps_its_energy_and_its_mirror_line() {
    let simulation = run(rack(12), 4.0);
    let balls: Vec<_> = simulation.balls().collect();
    assert!((simulation.summary().kinetic_energy - 0.5).abs() < 1e-13);
    for ball in &balls {
        let is_twin = |other: &Ball| {
            (other.position[0] - ball.position[0]).hypot(other.position[1] + ball.position[1]) < 1e-11
        };
        assert!(balls.iter().any(is_twin), "{ball:?}");
    }
}

#[test]
fn a_turned_block_far_from_the_origin_passes_a_blow_along_one_row() {
    for (far, angle) in [(0.0, 0.0), (1e3, 0.3), (1e5, 1.1)] {
        let (sine, cosine) = f64::sin_cos(angle);
        let at = |x: f64, y: f64| Ball::at([far + x * cosine - y * sine, far + x * sine + y * cosine]);
        let mut scene = Scene::new().with_ball(at(-2.0, 1.0).with_velocity([cosine, sine]));
        scene.balls.extend((0..9).map(|k| at(f64::from(k % 3), f64::from(k / 3))));
        assert_eq!(run(scene, 6.0).collision_count(), 3);
    }
}

#[test]
fn galperins_balls_count_the_digits_of_pi() {
    for (mass, digits) in [(1.0, 3), (1e4, 314), (1e10, 314_159)] {
        let mut scene = row(&[(2.0, 0.0), (5.0, -1.0)]).with_wall(left_wall());
        scene.balls[1].mass = mass;
        assert_eq!(run(scene.clone(), f64::INFINITY).collision_count(), digits);
        // With no gaps they all fall on one instant, and that is no wedge.
        (scene.balls[0].position[0], scene.balls[1].position[0]) = (0.5, 1.5);
        assert_eq!(run(scene, 1.0).collision_count(), digits);
    }
}

#[test]
fn a_long_impact_can_be_interrupted() {
    let mut scene = row(&[(0.5, 0.0), (1.5, -1.0)]).with_wall(left_wall());
    scene.balls[1].mass = 1e24;
    let stop = Simulation::new(scene).unwrap().advance(1.0, Budget::default().with_events(10_000));
    assert_eq!(stop, Ok(Stop::Events));
}

#[test]
fn a_piston_adds_twice_its_speed() {
    let mut scene = row(&[(0.0, 1.0), (4.0, -0.5)]);
    scene.balls[1].mass = f64::INFINITY;
    assert_ball(&run(scene, 3.0), 0, [0.0, 0.0], [-2.0, 0.0]);
}

#[test]
fn in_a_narrow_periodic_box_the_far_image_is_hit_too() {
    let scene = row(&[(0.5, 1.0), (1.75, 0.0)]).with_bounds(Bounds::periodic([0.0, -1.0], [2.5, 1.5]));
    let simulation = run(scene, 2.0);
    assert_eq!(simulation.collision_count(), 4);
    assert_ball(&simulation, 1, [0.25, 0.0], [0.0, 0.0]);
    assert_eq!(simulation.images().collect::<Vec<_>>(), [[0, 0], [1, 0]]);
}

#[test]
fn what_cannot_part_is_wedged() {
    let spans_the_box = row(&[(0.5, 1.0), (1.5, 0.0)]).with_bounds(Bounds::solid([0.0, -2.0], [2.0, 2.0]));
    let ring = row(&[(0.5, 1.0), (1.5, 0.0)]).with_bounds(Bounds::periodic([0.0, -2.0], [2.0, 2.0]));
    let mut crushed = row(&[(0.5, 0.0), (3.0, -1.0)]).with_wall(left_wall());
    crushed.balls[1].mass = f64::INFINITY;
    let mut squeezed = crushed.clone();
    squeezed.balls[0].position[0] = 1.0;
    let mut immovable = row(&[(0.0, 1.0), (3.0, 0.0)]);
    immovable.balls.iter_mut().for_each(|ball| ball.mass = f64::INFINITY);
    for scene in
        [spans_the_box.clone(), ring, crushed.clone(), crushed.with_restitution(0.5), squeezed, immovable]
    {
        let outcome = Simulation::new(scene).unwrap().advance_to(5.0);
        assert!(matches!(&outcome, Err(Error::Wedged { balls, .. }) if *balls == [0, 1]), "{outcome:?}");
    }
    assert_ball(&run(spans_the_box.with_restitution(0.9), 5.0), 0, [0.5, 0.0], [0.0, 0.0]);
}

#[test]
fn a_collapsing_row_ends_with_one_velocity() {
    for (count, restitution) in [(3, 0.0), (5, 0.05), (50, 0.0), (50, 0.5)] {
        let balls: Vec<_> =
            (0..count).map(|k| if k == 0 { (-1.0, 1.0) } else { (f64::from(k), 0.0) }).collect();
        for ball in run(row(&balls).with_restitution(restitution), 3.0).balls() {
            assert_near(ball.velocity, [1.0 / f64::from(count), 0.0], 1e-12);
        }
    }
}

#[test]
fn one_ball_presses_on_its_box_as_an_ideal_gas_does() {
    let ball = Ball::at([0.5, 0.5]).with_velocity([1.0, 1.0]).with_radius(0.0);
    let simulation = run(Scene::new().with_bounds(Bounds::solid([0.0; 2], [1.0; 2])).with_ball(ball), 100.0);
    let averages = simulation
        .totals()
        .averages_since(&Default::default(), 1, simulation.setting().bounds.as_ref())
        .unwrap();
    assert_eq!((averages.temperature, averages.pressure), (1.0, Some(1.0)));
}

#[test]
fn a_gas_that_flies_apart_can_be_run_for_ever() {
    let mut scene = crate::support::random_box::<2>(1, 200, 20.0);
    scene.bounds = None;
    assert_eq!(run(scene.clone(), 1e15).collision_count(), run(scene, f64::INFINITY).collision_count());
}

#[test]
fn the_oblique_hit_is_right_to_sixty_digits() {
    let number = |text| Decimal::parse(text, 60).unwrap();
    let ball = |x, y| Ball::at([x, number(y)]).with_radius(number("1"));
    let striker = ball(number("-4"), "0").with_velocity(["2", "0"].map(number));
    let mut simulation =
        Simulation::new(Scene::new().with_ball(striker).with_ball(ball(number("3").sqrt(), "-1"))).unwrap();
    simulation.advance_to(number("4")).unwrap();
    let error = simulation.ball(0).unwrap().position - ohajiki::Vector([number("1"), number("3").sqrt()]);
    assert!(error.length() < number("1e-57"), "{error:?}");
}

#[test]
fn three_digits_are_enough_for_a_cradle() {
    let number = |value| Decimal::from_f64(value, 3);
    let ball = |(x, v)| Ball::at([x, 0.0].map(number)).with_velocity([v, 0.0].map(number));
    let scene =
        [(-2.0, 2.0), (3.0, 0.0), (4.0, 0.0)].map(ball).into_iter().fold(Scene::new(), Scene::with_ball);
    let mut simulation = Simulation::new(scene).unwrap();
    simulation.advance_to(number(4.0)).unwrap();
    assert_eq!(simulation.balls().map(|ball| ball.position[0].to_f64()).collect::<Vec<_>>(), [2.0, 3.0, 8.0]);
}

#[test]
fn bad_places_are_refused_and_overlaps_reported() {
    let refusal = |scene| Simulation::new(scene).unwrap_err().to_string();
    assert!(refusal(row(&[(1.0, 0.0), (1.0, 0.0)])).contains("same centre"));
    assert!(refusal(row(&[(-1.0, 0.0)]).with_wall(left_wall())).contains("outside"));
    assert!(refusal(row(&[(f64::NAN, 0.0)])).contains("position"));
    assert!(refusal(row(&[(0.0, 1.0)]).with_wall(Wall::arc([0.0; 2], 0.5, 0.0, 270.0))).contains("smaller"));
    let heap: Vec<_> = (0..200_000).map(|k| (1e-6 * f64::from(k), 0.0)).collect();
    assert!(refusal(row(&heap)).contains("radii smaller"));
    let overlap =
        |scene| Simulation::new(scene).unwrap().overlap().map(|overlap| (overlap.count, overlap.depth));
    assert_eq!(overlap(row(&[(0.25, 0.0), (0.75, 0.0)]).with_wall(left_wall())), Some((2, 0.5)));
    assert_eq!(overlap(rack(5)), None);
}
