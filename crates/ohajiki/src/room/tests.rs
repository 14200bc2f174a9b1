use std::f64::consts::PI;

use super::*;
use crate::number::Decimal;
use crate::random::Random;
use crate::scene::Wall;

fn walled<const D: usize>(walls: impl IntoIterator<Item = Wall<f64, D>>) -> Scene<f64, D> {
    walls.into_iter().fold(Scene::new(), Scene::with_wall)
}

#[track_caller]
fn assert_measures<const D: usize>(scene: Scene<f64, D>, volume: f64, area: f64) {
    let room = Room::of(&scene).unwrap();
    assert!((room.volume / volume - 1.0).abs() < 1e-13 && (room.area / area - 1.0).abs() < 1e-13, "{room:?}");
}

#[test]
fn flat_rooms_have_the_areas_and_perimeters_of_their_figures() {
    let square = || Bounds::solid([0.0; 2], [4.0; 2]);
    let slope = || Wall::half_space([-3.0, -4.0], [4.0, 0.0]);
    assert_measures(walled([slope()]).with_bounds(square()), 6.0, 12.0);
    assert_measures(walled([slope(), slope(), Wall::peg([1.0, 1.0], 0.5)]).with_bounds(square()), 6.0, 12.0);
    let axes = [[1.0, 0.0], [0.0, 2.0]].map(|normal| Wall::half_space(normal, [0.0; 2]));
    assert_measures(walled(axes.clone()).with_wall(slope()), 6.0, 12.0);

    let disk = |x| Wall::container([x, 0.0], 2.0);
    assert_measures(walled([disk(0.0), disk(0.0)]), 4.0 * PI, 4.0 * PI);
    assert_measures(walled(axes).with_wall(disk(0.0)), PI, PI + 4.0);
    assert_measures(walled([Wall::container([2.0; 2], 2.0)]).with_bounds(square()), 4.0 * PI, 4.0 * PI);
    assert_measures(walled([Wall::container([2.0; 2], 8f64.sqrt())]).with_bounds(square()), 16.0, 16.0);
    let lens = 8.0 * PI / 3.0 - 12f64.sqrt();
    assert_measures(walled([disk(-1.0), disk(1.0)]), lens, 8.0 * PI / 3.0);
    let half = Wall::half_space([1.0, 0.0], [0.0; 2]);
    assert_measures(walled([disk(-1.0), disk(1.0), half]), lens / 2.0, 4.0 * PI / 3.0 + 12f64.sqrt());
}

#[test]
fn solid_rooms_have_the_volumes_and_areas_of_their_figures() {
    let cube = || Bounds::solid([0.0; 3], [1.0; 3]);
    let corner = Wall::half_space([-1.0; 3], [1.0, 0.0, 0.0]);
    assert_measures(walled([corner]).with_bounds(cube()), 1.0 / 6.0, 1.5 + 0.75f64.sqrt());
    // The ends of a periodic prism are no part of its boundary.
    let prism = walled([Wall::half_space([-1.0, -1.0, 0.0], [1.0, 0.0, 0.0])]);
    assert_measures(
        prism.with_bounds(Bounds { periodic: [false, false, true], ..cube() }),
        0.5,
        2.0 + 2f64.sqrt(),
    );

    let globe = || Wall::container([0.0; 3], 1.0);
    assert_measures(walled([globe()]), 4.0 * PI / 3.0, 4.0 * PI);
    assert_measures(walled([globe()]).with_bounds(cube()), PI / 6.0, 1.25 * PI);
    assert_measures(walled([Wall::container([0.5; 3], 0.75f64.sqrt())]).with_bounds(cube()), 1.0, 6.0);
    for height in [0.25, 1.0, 1.75] {
        let lid = Wall::half_space([2.0, 3.0, 6.0], Vector([2.0, 3.0, 6.0]) * ((1.0 - height) / 7.0));
        let (cap, base) = (PI * height * height * (3.0 - height) / 3.0, PI * height * (2.0 - height));
        assert_measures(walled([globe(), lid]), cap, 2.0 * PI * height + base);
    }
    assert_measures(walled([globe(), Wall::container([1.0, 0.0, 0.0], 1.0)]), 5.0 * PI / 12.0, 2.0 * PI);
}

#[test]
fn an_endless_or_empty_space_is_no_room() {
    let wall = |normal: [f64; 3]| Wall::half_space(normal, -Vector(normal));
    let tube = [[1.0, 1.0, 0.0], [-1.0, 1.0, 0.0], [0.0, -1.0, 0.0]].map(wall);
    assert!((0..=3).all(|count| Room::of(&walled(tube[..count].to_vec())).is_none()));
    assert!(Room::of(&walled(tube.clone()).with_wall(wall([0.0, 0.1, 1.0]))).is_none());
    assert!(
        Room::of(&walled(tube).with_wall(wall([0.0, 0.1, 1.0])).with_wall(wall([0.0, 0.0, -1.0]))).is_some()
    );
    assert!(Room::of(&walled([0.0, 3.0].map(|x| Wall::container([x, 0.0], 1.0)))).is_none());
}

/// Random walls and containers round the origin, each moved outwards by `margin`.
fn random_room<const D: usize>(seed: u64, margin: f64) -> Scene<f64, D> {
    let mut random = Random::new(seed, 0);
    let mut scene = Scene::new().with_bounds(Bounds::solid([-1.0 - margin; D], [1.0 + margin; D]));
    for _ in 0..1 + random.below(6) {
        let (way, distance) = (Vector::from_fn(|_| random.normal()).unit(), random.uniform());
        scene.walls.push(match random.below(3) {
            0 => Wall::container(way * distance, distance + 0.2 + random.uniform() + margin),
            _ => Wall::half_space(way, way * -(distance + margin)),
        });
    }
    scene
}

#[test]
fn a_random_room_has_the_volume_that_random_points_find_and_grows_by_its_area() {
    fn check<const D: usize>(seed: u64) {
        let [smaller, room, larger] =
            [-1e-6, 0.0, 1e-6].map(|by| Room::of(&random_room::<D>(seed, by)).unwrap());
        assert!(((larger.volume - smaller.volume) / 2e-6 / room.area - 1.0).abs() < 1e-6, "seed {seed}");

        let (walls, mut random) = (random_room::<D>(seed, 0.0).walls, Random::new(seed, 1));
        let points = (0..4000).map(|_| Vector::from_fn(|_| 2.0 * random.uniform() - 1.0));
        let inside: Vec<_> = points
            .filter(|&point| walls.iter().all(|wall| wall.shape.geometry().distance(point) > 0.0))
            .collect();
        let expected = 4000.0 * room.volume / f64::from(1 << D);
        assert!((inside.len() as f64 - expected).abs() < 4.0 * expected.sqrt() + 1.0, "seed {seed}");
        let Bounds { min, max, .. } = room.bounds;
        assert!(
            inside.iter().all(|point| (0..D).all(|k| (min[k]..max[k]).contains(&point[k]))),
            "seed {seed}"
        );
    }
    for seed in 0..100 {
        check::<2>(seed);
        check::<3>(seed);
    }
}

#[test]
fn a_room_in_decimal_has_all_of_its_digits() {
    let number = |value| Decimal::from_f64(value, 60);
    let point = |values: [f64; 3]| Vector(values.map(number));
    // A wedge of a globe, between two planes at 45 degrees.
    let walls =
        [[0.0, 1.0, 0.0], [1.0, -1.0, 0.0]].map(|normal| Wall::half_space(point(normal), point([0.0; 3])));
    let scene = walls.into_iter().fold(Scene::new(), Scene::with_wall);
    let room = Room::of(&scene.with_wall(Wall::container(point([0.0; 3]), number(1.0)))).unwrap();
    let pi = Decimal::pi(60);
    assert!((room.volume * number(6.0) - &pi).abs().to_f64() < 1e-57);
    assert!((room.area / number(1.5) - &pi).abs().to_f64() < 1e-57);
}
