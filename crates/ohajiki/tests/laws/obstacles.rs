//! Random obstacles, gravity and restitution: nothing is crossed, and energy is accounted for.

use ohajiki::{
    Ball, Bond, BondEnd, Bounds, Budget, Error, Scene, Sensor, Shape, Simulation, Stop, Vector, Wall,
};

use crate::support::{Dice, angle_into_arc, distance, gap, least_gap, roughen};

const SIDE: f64 = 10.0;
const ROUNDING: f64 = 1e-9;

/// Half of the scenes lie on a coarse grid, so that things meet, touch and line up exactly.
pub fn random_scene(seed: u64) -> Scene {
    let mut dice = Dice::new(seed);
    let grid = dice.pick(&[0.5, 2f64.powi(-40)]);
    let spot =
        |dice: &mut Dice, low, high| Vector(dice.vector::<2>(low, high).0.map(|x| (x / grid).round() * grid));
    let mut scene = Scene::new()
        .with_bounds(Bounds::solid([0.0; 2], [SIDE; 2]))
        .with_restitution(dice.pick(&[1.0, 1.0, 0.9, 0.5, 0.1, 0.0]));
    scene.gravity = Vector(dice.pick(&[[0.0, 0.0], [0.0, -10.0], [0.0, -10.0], [1.0, -3.0]]));
    let mut last = spot(&mut dice, 0.0, SIDE);
    for _ in 0..dice.pick(&[1, 3, 8]) {
        let (point, size, angle) =
            (spot(&mut dice, 0.0, SIDE), dice.pick(&[0.5, 1.0, 2.5]), spot(&mut dice, 0.0, 8.0) * 45.0);
        let wall = match dice.pick(&[0, 0, 0, 1, 1, 2, 2, 3, 4]) {
            0 if point != last => Wall::segment(std::mem::replace(&mut last, point), point),
            1 => Wall::arc(point, size, angle[0], angle[0] + angle[1].max(10.0)),
            3 => Wall::container([5.0, 5.0], 4.0 + size / 2.0),
            4 => Wall::half_space([point[0] - 5.0, 5.0], [5.0, 1.0]),
            _ => Wall::peg(point, size / 2.0),
        };
        scene.walls.push(wall);
    }
    let has_ellipses = seed % 6 == 5;
    for wall in scene.walls.iter_mut().filter(|_| has_ellipses) {
        if let Shape::Circle { center, radius, inside } = wall.shape {
            let (width, angle) = (dice.pick(&[1.0, 0.8, 0.25]), spot(&mut dice, 0.0, 8.0)[0] * 45.0);
            wall.shape = Shape::Ellipse { center, radii: [radius, radius * width], angle, inside };
        }
    }
    let count = dice.pick(&[1, 3, 10]);
    for _ in 0..200 {
        let ball = Ball::at(spot(&mut dice, 0.75, SIDE - 0.75)).with_radius(dice.pick(&[0.5, 0.5, 0.2, 0.0]));
        let ball = if has_ellipses { ball.with_radius(0.0) } else { ball };
        let ball = ball
            .with_velocity(spot(&mut dice, -2.0, 2.0) * dice.pick(&[0.0, 1.0, 4.0]))
            .with_mass(dice.pick(&[1.0, 1.0, 0.2, 7.0]));

        let fills = |wall: &Wall| matches!(wall.shape, Shape::Arc { center, radius, .. } if (center, radius) == (ball.position, ball.radius));
        let clear = scene
            .walls
            .iter()
            .all(|wall| distance(&wall.shape, ball.position) >= ball.radius.max(0.01) && !fills(wall));
        if scene.balls.len() < count
            && clear
            && scene.balls.iter().all(|other| gap(&ball, other) >= 0.0 && ball.position != other.position)
        {
            scene.balls.push(ball);
        }
    }
    if seed % 5 == 4 {
        tie_strings(&mut scene, &mut dice, |dice| spot(dice, 0.0, SIDE));
    }
    if seed % 4 == 2 {
        scene = roughen(scene, seed);
    }
    let normal = Vector(dice.pick(&[[1.0, 0.0], [0.0, -1.0], [1.0, 2.0]]));
    scene.with_sensor(Sensor::plane("sensor", normal, spot(&mut dice, 0.0, SIDE)))
}

/// Ties some balls to points and to each other, with strings that start taut or slack.
fn tie_strings(scene: &mut Scene, dice: &mut Dice, spot: impl Fn(&mut Dice) -> Vector) {
    // Coarse hops keep the test quick.
    scene.least_rebound = 0.2;
    for ball in 0..scene.balls.len().min(3) {
        let is_chained = ball > 0 && dice.pick(&[false, true]);
        let end = if is_chained { scene.balls[ball - 1].position } else { spot(dice) };
        let bond = if is_chained { Bond::between(ball, ball - 1) } else { Bond::to_anchor(ball, end) };
        let length = (end - scene.balls[ball].position).length() + dice.pick(&[0.0, 0.0, 0.5]);
        scene.bonds.extend((length > 0.0).then(|| bond.with_length(length)));
    }
}

/// How far the ends of a string are beyond its length.
fn stretch(bond: &Bond, balls: &[Ball]) -> f64 {
    let end = match bond.end {
        BondEnd::Ball(other) => balls[other].position,
        BondEnd::Anchor(anchor) => anchor,
        _ => unreachable!("a new kind of end needs its place here"),
    };
    (balls[bond.ball].position - end).length() - bond.length.unwrap()
}

/// Whether the straight step of a point from `a` to `b` goes well through a thin wall.
fn crosses(shape: &Shape, a: Vector, b: Vector) -> bool {
    let side = |point: Vector| match *shape {
        Shape::Segment { from, to } => Vector([from[1] - to[1], to[0] - from[0]]).dot(&(point - from)),
        Shape::Arc { center, radius, .. } => (point - center).length() - radius,
        _ => 1.0,
    };
    let is_beside = |point: Vector| match *shape {
        Shape::Segment { from, to } => {
            (point - from).dot(&(to - from)) > 0.0 && (point - to).dot(&(from - to)) > 0.0
        }
        Shape::Arc { center, from, to, .. } => angle_into_arc(point - center, from) < to - from,
        _ => false,
    };
    let ends_are_far = [-3.0, 4.0].iter().all(|&part| is_beside(a + (b - a) * part));
    // An arc that is nearly a whole circle leaves a slit, which a point may pass between two looks.
    let crossing = a + (b - a) * (side(a) / (side(a) - side(b)));
    side(a) * side(b) < 0.0
        && [a, b, crossing].into_iter().all(is_beside)
        && ends_are_far
        && (b - a).length() > 1e-3
}

fn energy(simulation: &Simulation) -> f64 {
    let summary = simulation.summary();
    summary.kinetic_energy + summary.potential_energy
}

/// The most energy that one raised rebound may give a ball: that of twice the least rebound,
/// `least_rebound` × √(a × r). It is pressed by gravity, and by v²/r at most as it follows a curve.
fn hop_energy(scene: &Scene, ball: &Ball) -> f64 {
    let radii = scene.walls.iter().filter_map(|wall| match wall.shape {
        Shape::Circle { radius, .. } | Shape::Arc { radius, .. } => Some(radius),
        Shape::Ellipse { radii: [long, short], .. } => Some(long * long / short),
        _ => None,
    });
    // A point has no length of its own, and takes that of the ball or the curve that it rests on.
    let radius = if ball.radius > 0.0 { ball.radius } else { radii.fold(0.5, f64::max) };
    2.0 * ball.mass
        * scene.least_rebound.powi(2)
        * (scene.gravity.length() * radius + ball.velocity.squared())
}

/// Runs a scene in short steps, and says whether it ran to its end, or which law it broke.
fn fault(seed: u64) -> Result<bool, String> {
    let scene = random_scene(seed);
    let mut simulation = Simulation::new(scene.clone()).map_err(|error| error.to_string())?;
    let (start, mut before) = (energy(&simulation), scene.balls.clone());
    let (mut last_energy, mut last_count) = (start, 0);
    for step in 1..=600 {
        let (time, collisions_before) = (f64::from(step) * 0.01, simulation.collision_count());
        match simulation.advance(time, Budget::default().with_events(20_000_000)) {
            Ok(Stop::Until) => {}
            // On the grid a ball can fit a gap exactly. If it is elastic that may end the run, with an error that names it.
            Err(Error::Wedged { .. } | Error::Stalled { .. })
                if scene.restitution == 1.0 && scene.balls[0].position[0] % 0.5 == 0.0 =>
            {
                return Ok(false);
            }
            outcome => return Err(format!("{outcome:?} at {}", simulation.time())),
        }
        let balls = simulation.scene().balls;
        for (k, (ball, earlier)) in balls.iter().zip(&before).enumerate() {
            let in_box = ball.position.0.iter().all(|&x| x.min(SIDE - x) > ball.radius - ROUNDING);
            let hit = |wall: &Wall| {
                distance(&wall.shape, ball.position) < ball.radius - ROUNDING
                    || crosses(&wall.shape, earlier.position, ball.position)
            };
            if !in_box || scene.walls.iter().any(hit) {
                return Err(format!("ball {k} is in or through a wall at {time}"));
            }
        }
        if least_gap(&balls) < -ROUNDING {
            return Err(format!("balls overlap at {time}"));
        }
        if scene.bonds.iter().any(|bond| stretch(bond, &balls) > ROUNDING) {
            return Err(format!("a string is stretched at {time}"));
        }
        let in_front = |balls: &[Ball]| {
            balls.iter().filter(|ball| distance(&scene.sensors[0].shape, ball.position) >= 0.0).count() as u64
        };
        let counted = &simulation.totals().sensors[0];
        // A ball that is on the line to within rounding, as when it bounces just there, is on neither side.
        let is_on_line = |ball: &Ball| distance(&scene.sensors[0].shape, ball.position).abs() < 1e-14;
        let is_right = in_front(&scene.balls) + counted.forward == in_front(&balls) + counted.backward;
        if !is_right && !balls.iter().any(is_on_line) {
            return Err(format!("the sensor has miscounted at {time}"));
        }
        let (now, count) = (energy(&simulation), simulation.totals().approximations);
        let most = balls.iter().chain(&before).map(|ball| hop_energy(&scene, ball)).fold(0.0, f64::max);
        let allowed = (count - last_count) as f64 * most;
        // An elastic ball that hops on the spot at under 1/1024 of the least rebound is laid on its floor.
        let laid = allowed / 4.0 / 1024f64.powi(2);
        let lost =
            if scene.restitution == 1.0 && scene.friction == 0.0 { last_energy - now - laid } else { 0.0 };
        // A bounce off a slanted or curved wall rounds the energy with a bias, so the error grows with their count
        // and not with its root: see docs/method.md. A point in a cusp has millions in one step.
        let collisions = simulation.collision_count() - collisions_before;
        let rounding = ROUNDING.max(collisions as f64 * f64::EPSILON * simulation.summary().kinetic_energy);
        if now - last_energy > allowed + rounding || lost > rounding {
            return Err(format!("the energy went from {last_energy} to {now} at {time}"));
        }
        // The forces of a step that is under way do their work in the next stretch. So do those of a piece of a skid,
        // which stands in for an infinite friction that cannot grip at once.
        let is_stepping = simulation
            .state()
            .anchors
            .iter()
            .any(|anchor| anchor.duration.is_finite() && (anchor.held || scene.friction.is_infinite()));
        (before, last_energy, last_count) = (balls, now, count.saturating_sub(is_stepping.into()));
    }
    Ok(true)
}

fn assert_lawful(seeds: std::ops::Range<u64>) {
    let finishes = |&seed: &u64| fault(seed).unwrap_or_else(|fault| panic!("seed {seed}: {fault}"));
    let wedged: Vec<u64> = seeds.clone().filter(|seed| !finishes(seed)).collect();
    println!("wedged: {wedged:?}");
    assert!(wedged.len() <= seeds.count() / 200);
}

#[test]
fn random_scenes_keep_the_laws() {
    assert_lawful(0..200);
}

#[test]
fn rough_balls_in_piles_gain_no_energy_and_do_not_stall() {
    // A recoil with tangential restitution, skids among other balls, and an infinite friction in a corner.
    for seed in [1102, 1086, 1302, 1334, 1458, 382, 1674] {
        assert_eq!(fault(seed), Ok(true), "seed {seed}");
    }
}

#[test]
fn a_lossy_ball_with_no_room_to_hop_settles() {
    assert_eq!(fault(3883), Ok(true));
}

#[test]
fn a_point_may_leave_by_a_slit_and_a_ball_may_bounce_on_a_sensors_line() {
    assert_eq!([1181, 8811].map(fault), [Ok(true), Ok(true)]);
}

#[test]
#[ignore = "takes minutes; run it after a change to the physics"]
fn ten_thousand_random_scenes_keep_the_laws() {
    assert_lawful(0..10_000);
}

#[test]
fn a_random_scene_that_is_saved_starts_without_a_word_and_goes_on_alike() {
    for seed in 0..300 {
        let mut simulation = Simulation::new(random_scene(seed)).unwrap();
        let budget = Budget::default().with_collisions(500 + seed);
        if simulation.advance(9.0, budget).is_err() {
            continue;
        }
        let mut saved = simulation.setting_to_save();
        saved.balls = simulation.scene().balls;
        assert!(saved.allowed_overlap <= ROUNDING, "seed {seed}");
        let mut reopened = Simulation::new(saved).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert_eq!(reopened.overlap(), None, "seed {seed}");
        // A saved scene leaves out what a rough pile remembers, so the original must forget that too.
        let mut state = simulation.state();
        for anchor in state.anchors.iter_mut().filter(|anchor| !anchor.grips.is_empty()) {
            (anchor.grips, anchor.settling) = (Vec::new(), Vec::new());
        }
        let mut simulation = Simulation::restore(state).unwrap();
        if simulation.advance_to(simulation.time() + 0.1).is_ok() {
            reopened.advance_to(0.1).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            // Hops are chaotic, but a ball that fell through a wall would be further off than this.
            let apart =
                simulation.balls().zip(reopened.balls()).map(|(a, b)| (a.position - b.position).length());
            assert!(apart.fold(0.0, f64::max) < 0.02, "seed {seed}");
        }
    }
}
