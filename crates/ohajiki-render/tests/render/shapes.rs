//! Ellipses, cylinders and sensors.

use ohajiki::{Bounds, Movement, Scene, Sensor, Shape, Wall};
use ohajiki_render::{Format, Frame, Options};

use crate::{GREEN, Image, WHITE, ball, bytes, frames, marked_box};

fn still<const D: usize>(scene: &Scene<f64, D>) -> Image {
    Image::of_png(&bytes(Format::Png, &Options::default(), [Frame::new(0.0, scene)]))
}

#[test]
fn an_ellipse_is_solid_inside_or_outside_at_its_angle() {
    for inside in [false, true] {
        let image = still(&marked_box().with_wall(Wall::ellipse([2.0, 1.0], [1.5, 0.4], 45.0, inside)));
        let are_open =
            [[2.8, 1.8], [1.2, 0.2], [2.8, 0.2], [3.3, 2.3]].map(|point| image.color_at(point) == WHITE);
        assert_eq!(are_open, [inside, inside, !inside, !inside]);
    }
}

#[test]
fn a_rod_is_as_wide_as_a_ball_of_its_radius_and_the_same_from_any_of_its_images() {
    let ink = |x: f64| {
        let rod = Shape::Cylinder {
            point: [x, 0.0, 7.0].into(),
            axis: [0.0, 0.0, 3.0].into(),
            radius: 1.0,
            inside: false,
        };
        let scene = Scene::new().with_bounds(Bounds::periodic([-4.0; 3], [4.0; 3]));
        let scene = scene.with_ball(ball([0.0; 3], GREEN).with_radius(1.0));
        [still(&scene), still(&scene.with_wall(Wall::new(rod)))]
    };
    let [bare, with_rod] = ink(0.0);
    let breadth = |is_in: &dyn Fn(usize) -> bool| {
        let columns = Vec::from_iter((0..bare.pixels.len()).filter(|&k| is_in(k)).map(|k| k % bare.width));
        columns.iter().max().unwrap() - columns.iter().min().unwrap()
    };
    let rod = breadth(&|k| bare.pixels[k] != with_rod.pixels[k]);
    let ball = breadth(&|k| bare.pixels[k][1] > bare.pixels[k][2].saturating_add(30));
    assert!(rod.abs_diff(ball) <= 3, "{rod} pixels, and the ball has {ball}");
    assert!(ink(16.0)[1].pixels == with_rod.pixels);
}

#[test]
fn a_sensor_is_drawn_with_its_name_and_its_net_count() {
    let scene = marked_box().with_sensor(Sensor::plane("<gate>", [-1.0, 0.0], [2.5, 0.0]));
    let image = still(&scene);
    let teal = image.centroid([0x0d, 0x94, 0x88]);
    assert!((teal[0] - image.pixel_at([2.5, 0.0])[0]).abs() < 2.0);
    for (count, text) in [(2, "&lt;gate&gt;: 0"), (3, "&lt;gate&gt;: -1"), (6, "&lt;gate&gt;: 0")] {
        let svg = bytes(Format::Svg, &Options::default(), frames(scene.clone(), 1.0, count));
        assert!(String::from_utf8(svg).unwrap().contains(text), "{count}");
    }
}

#[test]
fn a_still_with_trails_shows_where_a_piston_started() {
    let piston = Wall::half_space([-1.0, 0.0], [5.25, 0.0]).with_movement(Movement::steady([-0.25, 0.0]));
    let scene = marked_box().with_wall(piston);
    let dashes = |trails| {
        let options = Options::default().with_trails(trails);
        let image = Image::of_png(&bytes(Format::Png, &options, frames(scene.clone(), 0.5, 5)));
        let [x, _] = image.pixel_at([5.25, 0.0]);
        let is_dark =
            |row: &&[[u8; 3]]| row[x as usize - 1..=x as usize + 1].iter().any(|pixel| pixel[0] < 150);
        image.pixels.chunks(image.width).skip(40).filter(is_dark).count()
    };
    let (with, without) = (dashes(true), dashes(false));
    assert!(with > 100 + without, "{with} rows are dark, and {without} without trails");
}
