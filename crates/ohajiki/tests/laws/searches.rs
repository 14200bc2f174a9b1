//! Results must not depend on the search, or on the instruction set.

use fearless_simd::Level;
use ohajiki::probe::{Plan, Random, bits_of_growth, bits_with_search};
use ohajiki::{
    Ball, Bond, Bounds, Decimal, Gas, Heat, Movement, Pair, Rack, Real, Scene, Shake, Shot, Simulation,
    Species, Step, Table, Wall,
};

/// Every instruction set that this machine has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::baseline(), best];
    #[cfg(target_arch = "x86_64")]
    levels.extend(best.as_avx2().map(Level::Avx2));
    levels
}

fn assert_same_bits<T: Real, const D: usize>(scene: &Scene<T, D>, collisions: u64) {
    let plan = |skin, list_length, vectors| Some(Plan { skin, list_length, lead: 0.5, vectors });
    let expected = bits_with_search(scene.clone(), plan(0.4, 0, false), Level::baseline(), collisions);
    let mut plans =
        vec![None, plan(0.05, 16, true), plan(0.3, 24, false), plan(1.1, 24, true), plan(3.0, 0, true)];
    if scene.bounds.as_ref().is_none_or(|bounds| !bounds.periodic.contains(&true)) {
        plans.extend([plan(f64::INFINITY, 0, false), plan(f64::INFINITY, 0, true)]);
    }
    for plan in plans {
        assert!(bits_with_search(scene.clone(), plan, Level::new(), collisions) == expected, "{plan:?}");
    }
    for level in levels() {
        assert!(
            bits_with_search(scene.clone(), plan(0.3, 16, true), level, collisions) == expected,
            "{level:?}"
        );
    }
}

fn filled<const D: usize>(mut scene: Scene<f64, D>, count: usize) -> Scene<f64, D> {
    Gas::new([Species::new(count)]).fill(&mut scene).unwrap();
    scene
}

#[test]
fn every_search_gives_the_same_bits_for_a_periodic_gas() {
    assert_same_bits(
        &filled(Scene::new().with_bounds(Bounds::periodic([0.0; 3], [7.0, 8.0, 7.0])), 250),
        4000,
    );
    assert_same_bits(&filled(Scene::new().with_bounds(Bounds::periodic([-9.0; 2], [30.0; 2])), 30), 2000);
    assert_same_bits(&filled(Scene::new().with_bounds(Bounds::periodic([0.0; 2], [2.2, 9.0])), 6), 8000);
}

#[test]
fn lists_that_are_lengthened_in_mid_run_lose_no_neighbour() {
    // Many of these spheres have more than sixteen neighbours.
    let scene = filled(Scene::new().with_bounds(Bounds::periodic([0.0; 3], [9.0; 3])), 500);
    let bits = |list_length| {
        let plan = Plan { skin: 0.37, list_length, lead: 0.3, vectors: true };
        bits_with_search(scene.clone(), Some(plan), Level::new(), 6000)
    };
    assert!(bits(16) == bits(0));
}

#[test]
fn every_search_gives_the_same_bits_for_a_big_ball_walls_and_collapse() {
    let scene = Scene::new()
        .with_bounds(Bounds::solid([0.0; 2], [20.0; 2]))
        .with_wall(Wall::segment([1.0, 1.0], [5.0, 3.0]));
    let scene = filled(scene.with_ball(Ball::at([12.0, 12.0]).with_radius(5.0).with_mass(9.0)), 120);
    assert_same_bits(&scene, 3000);
    assert_same_bits(&scene.clone().with_restitution(0.1), 6000);
    assert_same_bits(&scene.with_gravity([0.0, -5.0]).with_restitution(0.3), 3000);
}

#[test]
fn every_search_gives_the_same_bits_under_gravity_until_a_pile_sleeps() {
    let mut bounds = Bounds::periodic([0.0; 3], [8.0; 3]);
    bounds.periodic[2] = false;
    assert_same_bits(&filled(Scene::new().with_bounds(bounds).with_gravity([0.1, 0.0, -1.0]), 200), 4000);
    for width in [3.0, 3.4] {
        let scene =
            Scene::new().with_bounds(Bounds::solid([0.0; 2], [width, 6.0])).with_gravity([0.0, -10.0]);
        assert_same_bits(&filled(scene.with_restitution(0.4), 7), u64::MAX);
    }
}

#[test]
fn every_search_gives_the_same_bits_with_strings() {
    let mut scene = filled(Scene::new().with_bounds(Bounds::solid([0.0; 2], [14.0; 2])), 60);
    scene.bonds = (0..10).map(|k| Bond::between(k, k + 7)).collect();
    assert_same_bits(&scene.with_bond(Bond::to_anchor(3, [7.0, 20.0])), 3000);
}

#[test]
fn every_search_gives_the_same_bits_with_steps_and_rules_by_pair() {
    let stairs = |count: u8| {
        (1..=count).map(move |k| Step::new(1.0 + 0.6 / f64::from(k), [0.3, -0.8][usize::from(k % 2)]))
    };
    let mut flat = filled(Scene::new().with_bounds(Bounds::solid([0.0; 2], [16.0; 2])), 90);
    flat.balls.iter_mut().step_by(3).for_each(|ball| ball.name = Some("a".into()));
    let ghosts = [Pair::all().with_distance(0.7), Pair::between("a", "a").with_collide(false)];
    let mixed = [
        Pair::all().with_steps(stairs(2)),
        Pair::between("a", "a").with_steps(stairs(12)).with_collide(false),
    ];
    for pairs in [&ghosts, &mixed] {
        flat.pairs = pairs.to_vec();
        assert_same_bits(&flat, 3000);
        assert_same_bits(&flat.clone().with_gravity([0.0, -1.0]).with_restitution(0.5), 3000);
    }
    let solid = filled(Scene::new().with_bounds(Bounds::periodic([0.0; 3], [9.0; 3])), 250);
    assert_same_bits(&solid.with_pair(Pair::all().with_steps(stairs(3))), 12_000);
}

#[test]
fn every_search_gives_the_same_bits_for_rough_balls() {
    let gas = filled(Scene::new().with_bounds(Bounds::periodic([0.0; 3], [7.0; 3])), 200);
    assert_same_bits(&gas.with_friction(0.3).with_tangential_restitution(0.5), 3000);
    let scene = Scene::new().with_bounds(Bounds::solid([0.0; 2], [4.4, 7.0])).with_gravity([0.0, -10.0]);
    assert_same_bits(&filled(scene.with_restitution(0.4).with_friction(0.5), 12), 6000);
}

#[test]
fn every_search_gives_the_same_bits_among_moving_shaken_and_hot_shapes() {
    let shaken = |x, y| Movement::shaken(Shake::new([x, y], 3.0));
    let obstacles = [
        Wall::peg([3.0, 9.0], 0.6).with_movement(Movement::steady([0.3, 0.1])),
        Wall::peg([9.0, 9.0], 0.6).with_movement(shaken(0.3, 0.0)),
        Wall::segment([6.0, 3.0], [9.0, 4.0]).with_movement(shaken(0.02, 0.05)).with_heat(Heat::new(1.0, 0)),
        Wall::arc([3.0, 4.0], 1.5, 180.0, 300.0).with_movement(Movement::steady([0.0, 0.1]).during(0.0, 9e9)),
    ];
    let mut scene = Scene::new().with_bounds(Bounds::periodic([0.0; 2], [16.0; 2])).with_restitution(0.8);
    scene.walls = obstacles.into();
    assert_same_bits(&filled(scene.clone(), 30), 2000);
    scene.bounds = Some(Bounds::solid([0.0; 2], [16.0; 2]).with_movement(shaken(0.0, 0.1)));
    scene.walls.push(Wall::half_space([-1.0, 0.0], [16.0, 0.0]).with_movement(Movement::steady([-0.1, 0.0])));
    assert_same_bits(&filled(scene.with_gravity([0.0, -3.0]), 50), 3000);
}

#[test]
fn the_kernel_changes_no_bit_of_a_compression() {
    let scene = filled(Scene::new().with_bounds(Bounds::solid([0.0; 2], [20.0; 2])), 150);
    for growth in [0.001, 1.0] {
        let [ours, expected] = [true, false].map(|vectors| {
            bits_of_growth(scene.clone(), Plan { skin: 0.4, list_length: 24, lead: 0.5, vectors }, growth)
        });
        assert!(ours == expected, "{growth}");
    }
}

#[test]
fn every_search_gives_the_same_bits_on_cloth() {
    let mut scene = Table::Pool7Ft.scene();
    scene.balls = Table::Pool7Ft.rack(Rack::EightBall);
    let mut struck = Simulation::new(scene).unwrap();
    struck.strike(Shot::new(10.0, 0.3).with_tip(0.2, 0.1)).unwrap();
    assert_same_bits(&struck.scene(), u64::MAX);
}

#[test]
fn following_paths_on_a_table_gives_the_bits_of_shells() {
    let shells = Some(Plan { skin: 0.05, list_length: 0, lead: 0.5, vectors: false });
    let games =
        [(Table::Pool7Ft, Rack::EightBall), (Table::Snooker, Rack::Snooker), (Table::Carrom, Rack::Carrom)];
    for (k, (table, rack)) in (0..60).zip(games.into_iter().cycle()) {
        let (mut scene, mut random) = (table.scene(), Random::new(k, 0));
        scene.balls = table.rack(rack);
        let mut between = |size: f64| size * (2.0 * random.uniform() - 1.0);
        let tilt = if table == Table::Carrom { 0.0 } else { 100.0 };
        for ball in scene.balls.iter_mut().step_by(1 + k as usize % 7) {
            ball.velocity = [between(4.0), between(4.0)].into();
            ball.spin = [between(tilt), between(tilt), between(100.0)].into();
        }
        // One that never stops is near everything.
        if k % 10 == 0 {
            scene.balls.push(table.ball([0.1, 0.2]).with_mass(f64::INFINITY).with_velocity([1e-7, 0.0]));
        }
        let [paths, expected] =
            [None, shells].map(|plan| bits_with_search(scene.clone(), plan, Level::new(), 150));
        assert!(paths == expected, "seed {k}");
        if k < 3 {
            let rough: Scene<Decimal> = scene.convert(|&value| Decimal::from_f64(value, 8));
            let [paths, expected] =
                [None, shells].map(|plan| bits_with_search(rough.clone(), plan, Level::new(), 40));
            assert!(paths == expected, "seed {k} in decimal");
        }
    }
}

#[test]
fn every_search_gives_the_same_bits_in_decimal() {
    for digits in [6, 30] {
        let number = |value| Decimal::from_f64(value, digits);
        let mut scene = Scene::new().with_bounds(Bounds::solid([0.0; 2].map(number), [9.0; 2].map(number)));
        Gas::new([Species::new(30)]).fill(&mut scene).unwrap();
        assert_same_bits(&scene, 60);
    }
}

#[test]
fn every_search_gives_the_same_bits_in_the_middle_of_a_vast_box() {
    let mut scene = filled(Scene::new().with_bounds(Bounds::solid([0.0; 2], [25.0; 2])), 300);
    scene.bounds = Some(Bounds::solid([-1e16; 2], [1e16; 2]));
    assert_same_bits(&scene, 500);
}

#[test]
fn every_search_gives_the_same_bits_for_shapes_that_repeat() {
    let mut bounds = Bounds::periodic([0.0; 2], [9.0; 2]);
    bounds.periodic[1] = false;
    let scene = Scene::new().with_bounds(bounds).with_wall(Wall::peg([0.0, 3.0], 1.0));
    assert_same_bits(&filled(scene.with_wall(Wall::segment([7.0, 6.0], [11.0, 7.0])), 12), 4000);
}

#[test]
fn every_search_gives_the_same_bits_when_many_events_tie() {
    let mut scene = Scene::new().with_bounds(Bounds::solid([0.0; 2], [16.0; 2]));
    for (x, y) in (0..8).flat_map(|x| (0..8).map(move |y| (x, y))) {
        let velocity = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0]][(x + y * y) % 3];
        scene.balls.push(Ball::at([x, y].map(|k| 2.0 * k as f64 + 1.0)).with_velocity(velocity));
    }
    assert_same_bits(&scene, 3000);
}

#[test]
fn the_kernel_and_its_runner_up_times_change_no_bit_of_any_mixture() {
    for seed in 0..24u8 {
        let mut bounds = Bounds::solid([0.0; 2], [14.0 + f64::from(seed); 2]);
        bounds.periodic = [seed % 2 == 0, seed % 3 == 0];
        let mut scene =
            Scene::new().with_bounds(bounds).with_restitution([1.0, 0.8, 1.0, 0.3][usize::from(seed) / 6]);
        let species = [Species::new(4).with_radius(1.2).with_mass(30.0), Species::new(70).with_spread(0.2)];
        Gas::new(species).with_seed(seed.into()).fill(&mut scene).unwrap();
        let plain = Some(Plan { skin: 0.4, list_length: 0, lead: 0.0, vectors: false });
        let [ours, expected] =
            [None, plain].map(|plan| bits_with_search(scene.clone(), plan, Level::new(), 3000));
        assert!(ours == expected, "seed {seed}");
    }
}
