//! Colours and measurements.

use serde_json::{Value, json};

use crate::{PAIR, Page};

const GAS: &str = "gas = {dimensions = 2, count = 30, packing = 0.3}";

fn findings(page: &mut Page) -> Value {
    page.demand(json!({ "do": "findings" }))["findings"].clone()
}

#[test]
fn a_measurement_is_that_from_the_start_however_the_time_was_reached() {
    let observe = json!({ "do": "observe", "color": null, "topic": "lyapunov" });
    let (mut early, mut late) = (Page::open(GAS), Page::open(GAS));
    early.demand(observe.clone());
    early.seek(40.0).seek(20.0);
    let unmeasured = late.seek(20.0).moment();
    late.demand(observe);
    assert_eq!((findings(&mut early), early.moment()), (findings(&mut late), unmeasured));
    assert_eq!(findings(&mut late)["numbers"][0]["name"], "lyapunov");
}

#[test]
fn every_topic_has_a_plot_or_says_why_not() {
    // One has a room, and the other has none.
    for scene in [GAS, "ball = [{position = [0, 0], velocity = [1, 0]}]"] {
        let mut page = Page::open(scene);
        for topic in page.scene["topics"].as_array().unwrap().clone() {
            page.demand(json!({ "do": "observe", "color": null, "topic": topic }));
            let found = findings(page.seek(20.0));
            assert!(found["plots"] != json!([]) || found["notes"] != json!([]), "{scene}, {topic}: {found}");
        }
    }
}

#[test]
fn the_pressure_comes_with_what_the_gas_law_needs() {
    let mut page = Page::open("box = {min = [0, 0], max = [8, 5]}\ngas = {count = 10, temperature = 3}");
    page.demand(json!({ "do": "observe", "color": null, "topic": "pressure" }));
    let found = findings(page.seek(20.0));
    let value = |name: &str| {
        let number = found["numbers"].as_array().unwrap().iter().find(|number| number["name"] == name);
        number.expect(name)["value"].as_f64().unwrap()
    };
    assert!((value("temperature") - 3.0).abs() < 1e-9 && value("volume") == 40.0);
    assert!((value("PV/NkT") - value("pressure") * 40.0 / 30.0).abs() < 1e-9);
}

#[test]
fn a_curve_with_errors_is_plotted_with_them() {
    let mut page = Page::open(GAS);
    page.demand(json!({ "do": "observe", "color": null, "topic": "transport" }));
    let found = findings(page.seek(100.0));
    let series = &found["plots"][0]["series"][0];
    let [points, errors] = ["points", "errors"].map(|key| series[key].as_array().unwrap());
    assert!(points.len() == errors.len() && errors[0].as_f64().unwrap() > 0.0, "{series}");
}

#[test]
fn the_profile_along_gravity_comes_first() {
    let mut page = Page::example("sediment");
    page.demand(json!({ "do": "observe", "color": null, "topic": "profile" }));
    assert_eq!(findings(&mut page)["plots"][0]["axes"]["x"], "y");
}

#[test]
fn the_colours_follow_the_speeds() {
    let mut page = Page::open(PAIR);
    page.demand(json!({ "do": "observe", "color": "speed", "topic": null }));
    // In base64, the shades 31 and 0, and then 0 and 31.
    assert_eq!(page.header["shades"], "HwA=");
    assert_eq!(page.seek(2.0).header["shades"], "AB8=");
    assert_eq!(page.header["colorBar"]["labels"][4], json!([1.0, "2.0"]));
}

#[test]
fn the_plots_are_told_each_species_colour() {
    let mut page = Page::open(
        "ball = [{position = [0, 0], name = 'a', color = 'teal'}, {position = [2, 0], name = 'b'}]",
    );
    page.demand(json!({ "do": "observe", "color": null, "topic": "species" }));
    assert_eq!(findings(&mut page)["species"], json!([["a", "#008080"], ["b", "#f0654a"]]));
    assert_eq!(page.colors(), [json!([0, 0x80, 0x80, 0xff]), json!([0xf0, 0x65, 0x4a, 0xff])]);
}
