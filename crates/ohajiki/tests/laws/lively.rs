//! Random scenes whose shapes move and are hot or cold, among strings and sensors.

use std::f64::consts::TAU;

use ohajiki::{
    Ball, Bond, BondEnd, Budget, Error, Heat, Movement, Other, Scene, Sensor, Shape, Simulation, Stop,
    Vector, Wall,
};

use crate::moving::{among, carried, cylinders, fault_of, floor, shaken};
use crate::obstacles::random_scene;
use crate::support::{Dice, distance, random_box, run};
use crate::typed::typed_scene;

/// Spheres in a tube and round a rod, with a sensor, and at times a string.
fn random_tube(seed: u64) -> Scene<f64, 3> {
    let mut dice = Dice::new(seed);
    let mut scene = among(random_box(seed, 14, 7.0), cylinders(&mut dice))
        .with_restitution(dice.pick(&[1.0, 0.9, 0.5]))
        .with_gravity(dice.pick(&[[0.0; 3], [0.0, 0.0, -3.0], [0.5, -3.0, 0.0]]))
        .with_sensor(Sensor::plane("sensor", dice.vector(-1.0, 1.0), [3.5; 3]));
    if seed.is_multiple_of(3) {
        // Coarse hops keep the test quick.
        scene.least_rebound = 0.2;
        let length = (scene.balls[0].position - scene.balls[1].position).length();
        scene.bonds.push(Bond::between(0, 1).with_length(length + 0.2));
    }
    scene
}

/// Gives about half of the shapes of a scene some motion or heat.
fn enliven<const D: usize>(mut scene: Scene<f64, D>, seed: u64) -> Scene<f64, D> {
    let mut dice = Dice::new(!seed);
    let sides =
        scene.bounds.iter_mut().map(|bounds| (&mut bounds.movement, &mut bounds.heat, &mut bounds.name));
    for (movement, heat, name) in
        sides.chain(scene.walls.iter_mut().map(|wall| (&mut wall.movement, &mut wall.heat, &mut wall.name)))
    {
        *name = Some("all".into());
        if dice.pick(&[true, false, false]) {
            *movement = shaken(dice.vector(-0.1, 0.1), dice.pick(&[0.3, 2.0, 9.0]), dice.pick(&[0.0, 180.0]));
        }
        if dice.pick(&[true, false, false]) {
            (movement.velocity, movement.during) = (dice.vector(-0.3, 0.3), [dice.pick(&[0.0, 1.0]), 2.5]);
        }
        *heat = dice.pick(&[None, None, None, Some(0.0), Some(2.0)]).map(|it| Heat::new(it, seed));
    }
    scene
}

/// What is wrong with the strings, or with what the sensors have counted since the `start`.
fn fault_of_strings_and_sensors<const D: usize>(
    simulation: &Simulation<f64, D>,
    start: &Scene<f64, D>,
) -> Option<String> {
    let (now, time) = (simulation.scene(), simulation.time());
    let is_stretched = |bond: &Bond<f64, D>| {
        let end: Vector<f64, D> = match bond.end {
            BondEnd::Ball(other) => now.balls[other].position,
            BondEnd::Anchor(anchor) => anchor,
            _ => unreachable!("a new kind of end needs its place here"),
        };
        (now.balls[bond.ball].position - end).length() > bond.length.unwrap() + 1e-9
    };
    let has_miscounted = start.sensors.iter().zip(simulation.totals().sensors).any(|(sensor, counted)| {
        let [before, after] = [start, &now].map(|scene| {
            scene.balls.iter().filter(|ball| distance(&sensor.shape, ball.position) >= 0.0).count() as u64
        });
        before + counted.forward != after + counted.backward
    });
    let stretched = now.bonds.iter().any(is_stretched).then(|| format!("a string is stretched at {time}"));
    stretched.or_else(|| has_miscounted.then(|| format!("a sensor has miscounted at {time}")))
}

/// Runs a scene in so many steps, and says whether it came to its end, or else was crushed.
fn keeps_the_laws<const D: usize>(scene: Scene<f64, D>, until: f64, steps: u32) -> Result<bool, String> {
    let mut simulation = Simulation::new(scene.clone()).map_err(|error| error.to_string())?;
    for step in 1..=steps {
        let budget = Budget::default().with_events(20_000_000);
        match simulation.advance(until * f64::from(step) / f64::from(steps), budget) {
            Ok(Stop::Until) => fault_of(&simulation)
                .or_else(|| fault_of_strings_and_sensors(&simulation, &scene))
                .map_or(Ok(()), Err)?,
            Err(Error::Wedged { message, .. }) if message.contains("crushed") => return Ok(false),
            outcome => return Err(format!("{outcome:?} at {}", simulation.time())),
        }
    }
    Ok(true)
}

fn assert_random_scenes_are_lawful<const D: usize>(
    scene: fn(u64) -> Scene<f64, D>,
    seeds: std::ops::Range<u64>,
) {
    let outcomes = seeds.clone().map(|seed| (seed, keeps_the_laws(enliven(scene(seed), seed), 4.0, 200)));
    let (crushed, faults): (Vec<_>, Vec<_>) =
        outcomes.filter(|it| it.1 != Ok(true)).partition(|it| it.1.is_ok());
    println!("crushed: {crushed:?}");
    assert_eq!(faults, []);
    assert!(crushed.len() <= seeds.count() / 5);
}

#[test]
fn random_scenes_with_moving_and_hot_shapes_keep_the_laws() {
    assert_random_scenes_are_lawful(random_scene, 0..150);
    // Here, as in 29, a point is all but stopped on a curve, while a shape moves elsewhere.
    assert_random_scenes_are_lawful(random_scene, 262..263);
    // Here other balls hammer a rough, elastic one into a wedge that is closing.
    assert_random_scenes_are_lawful(random_scene, 1470..1471);
}

#[test]
fn so_do_those_with_cylinders() {
    assert_random_scenes_are_lawful(random_tube, 0..60);
}

#[test]
fn a_sensor_changes_no_bit_among_them_whether_or_not_its_crossings_are_recorded() {
    for seed in 0..12 {
        let scene = enliven(random_tube(seed), seed);
        let mut bare = scene.clone();
        bare.sensors.clear();
        let (bare, recording) = (run(bare, 2.0).scene().balls, Budget::default().with_record(true));
        let [all, few] = [recording, recording.without_crossings()].map(|budget| {
            let mut simulation = Simulation::new(scene.clone()).unwrap();
            simulation.advance(2.0, budget).unwrap();
            assert_eq!(simulation.scene().balls, bare, "seed {seed}");
            simulation
        });
        let (crossings, others): (Vec<_>, Vec<_>) =
            all.recorded().iter().cloned().partition(|event| event.other == Other::Sensor(0));
        let counted = &few.totals().sensors[0];
        assert_eq!(
            (&others[..], crossings.len() as u64),
            (few.recorded(), counted.forward + counted.backward)
        );
    }
}

/// Whether balls touch both the top and the bottom of a round vessel, or both sides of a rough box.
fn spans_its_vessel(scene: &Scene) -> bool {
    let touches = |side: f64, ball: &Ball| match (scene.walls.first().map(|wall| &wall.shape), &scene.bounds)
    {
        (Some(shape @ Shape::Circle { center, inside: true, .. }), _) => {
            distance(shape, ball.position) < ball.radius + 1e-9
                && side * (ball.position[1] - center[1]) >= 0.0
        }
        (_, Some(bounds)) => {
            scene.friction > 0.0 && side * ball.position[0] + ball.radius > bounds.max[0] - 1e-9
        }
        _ => false,
    };
    [-1.0, 1.0].iter().all(|&side| scene.balls.iter().any(|ball| touches(side, ball)))
}

/// Whether a ball would exactly fill the gap between the floor and a peg, if it rolled there.
fn fits_under_its_peg(scene: &Scene) -> bool {
    let (Some(Shape::Circle { center, radius, inside: false }), Some(bounds)) =
        (scene.walls.first().map(|wall| &wall.shape), &scene.bounds)
    else {
        return false;
    };
    scene.balls.iter().any(|ball| (center[1] - radius - bounds.min[1] - 2.0 * ball.radius).abs() < 1e-9)
}

/// Lossy piles that fit their vessels exactly must run on in a lift, and when they are shaken up and down. Only
/// those that span their vessels are left out of the shaking, since they have no room to hop. For the same
/// reason a shake may crush a ball that just fits under a peg.
fn assert_typed_scenes_are_lawful(seeds: std::ops::Range<u64>) {
    let outcome = |seed: u64| {
        let scene = typed_scene::<2>(seed);
        let (radius, gravity) = (scene.balls.first()?.radius, scene.gravity.length());
        let fall = (radius / gravity).sqrt();
        let strength = [0.5, 2.0][seed as usize / 2 % 2];
        let movement = match seed % 2 {
            0 => Movement::steady([0.0, radius / fall / 4.0]),
            _ => shaken([0.0, strength * radius / 4.0], 2.0 / fall / TAU, 0.0),
        };
        let spans = seed % 2 == 1 && spans_its_vessel(&scene);
        let may_be_crushed = seed % 2 == 1 && fits_under_its_peg(&scene);
        (scene.restitution < 1.0 && !spans).then(|| {
            let outcome = keeps_the_laws(carried(scene, &movement), 20.0 * fall, 20);
            (seed, outcome.map(|has_ended| has_ended || may_be_crushed))
        })
    };
    assert_eq!(seeds.filter_map(outcome).filter(|it| it.1 != Ok(true)).collect::<Vec<_>>(), []);
}

#[test]
fn typed_scenes_keep_the_laws_in_a_lift_and_when_shaken() {
    assert_typed_scenes_are_lawful(0..50);
}

#[test]
fn a_shaken_pile_whose_chatter_nothing_else_ends_is_not_taken_for_crushed() {
    // A ball lies on two that span their box, and are a million times lighter.
    assert_typed_scenes_are_lawful(1091..1092);
}

#[test]
#[ignore = "takes minutes; run it after a change to the physics"]
fn thousands_of_scenes_with_moving_shapes_keep_the_laws() {
    assert_random_scenes_are_lawful(random_scene, 0..2000);
    assert_random_scenes_are_lawful(random_tube, 0..1000);
    assert_typed_scenes_are_lawful(0..2000);
}

#[test]
fn the_balls_gain_what_the_shapes_give_less_their_own_losses() {
    let mut exact = 0;
    for seed in 0..30 {
        let obstacles = [Wall::peg([3.0, 3.0], 0.8), Wall::segment([5.0, 5.0], [7.0, 6.0])];
        let scene = enliven(among(random_box(seed, 25, 10.0), obstacles), seed).with_restitution(0.8);
        let mut simulation = Simulation::new(scene.clone()).unwrap();
        let (start, mut lost, mut work) = (simulation.summary().kinetic_energy, 0.0, 0.0);
        for hit in simulation.collisions_until(6.0).map(Result::unwrap) {
            let gain = |k: usize, ball: usize| {
                scene.balls[ball].mass * (hit.after[k].squared() - hit.before[k].squared()) / 2.0
            };
            match hit.other {
                Other::Ball(other) => lost -= gain(0, hit.ball) + gain(1, other),
                _ => work += gain(0, hit.ball),
            }
        }
        let (gain, totals) = (simulation.summary().kinetic_energy - start, simulation.totals());
        let given = totals.walls[0].energy_given;
        // The log leaves out the raised rebounds of a ball that a shaken wall pushes along. The wall's own sum has them.
        let is_exact = totals.approximations == 0;
        assert!((gain - (given - lost)).abs() < if is_exact { 1e-9 } else { 1e-4 }, "seed {seed}");
        assert!((given - work).abs() < 1e-9 || !is_exact, "seed {seed}: {given} is not {work}");
        exact += u32::from(is_exact);
    }
    assert!(exact > 20);
}

#[test]
fn one_call_equals_many_across_checkpoints_among_moving_and_hot_shapes() {
    for seed in 0..6 {
        let scene = enliven(among(random_box(seed, 30, 10.0), [Wall::peg([5.0, 5.0], 0.8), floor()]), seed);
        let scene = scene.with_restitution(0.9).with_gravity([0.0, -f64::from(seed as u8 % 2)]);
        let mut simulation = Simulation::new(scene.clone()).unwrap();
        for step in 1..=40 {
            let budget = Budget::default().with_events(499);
            while simulation.advance(f64::from(step) * 0.5, budget).unwrap() == Stop::Events {
                simulation = Simulation::restore(simulation.state()).unwrap();
            }
            simulation = Simulation::restore(simulation.state()).unwrap();
        }
        assert_eq!(simulation.state(), run(scene, 20.0).state(), "seed {seed}");
    }
}
