//! Each feature of a scene, through all that a page does with it.

use serde_json::json;

use crate::Page;

const ROOM: &str = "box = {min = [0, 0], max = [8, 8]}
ball = [{position = [2, 2], velocity = [3, 1]}, {position = [4, 2.5]}, {position = [6, 6], velocity = [-2, 1]}]";
const POINTS: &str =
    "ball = [{position = [2, 2], velocity = [3, 1], radius = 0}, {position = [1, 2], radius = 0}]";
const SPACE: &str = "ball = [{position = [1, 0, 0], velocity = [3, 1, 1]}, {position = [-1, 0, 0]}]";
const CLOTH: &str = "box = {min = [0, 0], max = [8, 8]}
cloth = {sliding = 0.2, rolling = 0.1}
ball = [{position = [2, 2]}, {position = [4, 2.5]}, {position = [6, 6]}]";

/// What can be added to a flat box of three balls.
const FEATURES: [&str; 8] = [
    "wall = [{normal = [-1, 0], point = [7.5, 0], velocity = [-0.1, 0], during = [0, 4]}]",
    "circle = [{center = [4, 5], radius = 0.5, shake = {amplitude = [0.2, 0], frequency = 1}}]",
    "wall = [{normal = [-1, 0], point = [7.5, 0], temperature = 4}]",
    "sensor = [{normal = [1, 0], offset = -3}]",
    "friction = 0.5",
    "bond = [{balls = [0, 1], length = 3}]",
    "pair = [{restitution = 0.5}]",
    "pair = [{steps = [{within = 1.5, energy = -1}]}]",
];

#[test]
fn a_flick_is_the_same_after_going_back_and_in_a_fresh_session() {
    let others = [
        format!("{POINTS}\nellipse = [{{center = [2, 2], radii = [3, 2], inside = true}}]"),
        format!("{SPACE}\ncylinder = [{{point = [0, 0, 0], axis = [0, 0, 1], radius = 3, inside = true}}]"),
    ];
    for scene in FEATURES.iter().map(|feature| format!("{ROOM}\n{feature}")).chain(others) {
        let mut page = Page::open(&scene);
        let (early, unflicked) = (page.seek(1.0).moment(), page.seek(6.0).moment());
        page.seek(2.0).change_ball("set", 0, json!({ "velocity.x": -2, "velocity.y": 3 }));
        let flicked = page.seek(6.0).moment();
        assert_ne!(flicked, unflicked, "{scene}");
        assert!(page.step("previous") < 6.0, "{scene}");
        assert_eq!([page.seek(1.0).moment(), page.seek(6.0).moment()], [early, flicked.clone()], "{scene}");
        assert_eq!(Page::open(page.text()).seek(6.0).moment(), flicked, "{scene}");
    }
}

#[test]
fn a_shot_ends_where_it_was_predicted_to() {
    let plain = json!({ "speed": 4, "angle": 10 });
    let raised = json!({ "speed": 1, "angle": 10, "side": 0.3, "elevation": 40 });
    let tables = [
        ("table = {preset = 'carrom', rack = 'carrom'}", &plain),
        ("table = {preset = 'pool-7ft'}", &raised),
    ];
    let scenes = FEATURES.iter().map(|feature| (format!("{CLOTH}\n{feature}"), &plain));
    for (scene, shot) in scenes.chain(tables.map(|(table, shot)| (table.into(), shot))) {
        let mut page = Page::open(&scene);
        let request = json!({ "do": "predict", "shot": { "verb": "shoot", "values": shot } });
        if scene.contains("shake") {
            assert!(page.seek(5.0).ask(request)["cause"].as_str().unwrap().contains("shake"));
            continue;
        }
        let paths = page.seek(5.0).demand(request)["paths"].take();
        page.change_ball("shoot", 0, shot.clone());
        // That is as far as a prediction looks.
        let places = page.seek(65.0).vectors("position");
        let tracks = paths["tracks"].as_array().unwrap();
        assert!(!tracks.is_empty(), "{scene}");
        for track in tracks {
            let end = track["points"].as_array().unwrap().last().unwrap();
            let place = &places[track["ball"].as_u64().unwrap() as usize];
            assert!(
                (0..2).all(|k| (end[k].as_f64().unwrap() - place[k]).abs() < 1e-9),
                "{scene}: {end}, {place:?}"
            );
        }
    }
}
