//! Measurements, against closed forms, kinetic theory and twin runs.

mod chaos;
mod energy;
mod packings;
mod species;
mod transport;

use serde_json::Value;

use crate::{Folder, assert_near};

const ALL: &str =
    "diffusion,rdf,speeds,profile,order,structure,scattering,transport,contacts,lyapunov,energy";

/// A list of a report, in which null is NaN.
#[track_caller]
fn list(values: &Value) -> Vec<f64> {
    values.as_array().unwrap().iter().map(|value| value.as_f64().unwrap_or(f64::NAN)).collect()
}

#[track_caller]
fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[track_caller]
fn assert_left_out(report: &Value, key: &str, reason: &str) {
    let note = report[format!("{key}_note")].as_str().unwrap_or_default();
    assert!(
        report.get(key).is_none() && note.contains(reason),
        "{key} is {}, with the note {note:?}",
        report[key]
    );
}

#[test]
fn measuring_changes_no_bit_and_goes_on_from_a_checkpoint() {
    let folder = Folder::new();
    for scene in ["gas-3d --set gas.count=32", "mixture.toml", "sediment"] {
        let until = if scene == "sediment" { 30 } else { 150 };
        let whole = folder.json(&format!(
            "run {scene} --warm-up 1 --until {until} --measure {ALL} --trajectory a.csv --every 10"
        ));
        assert_eq!(whole["balls"], folder.json(&format!("run {scene} --until {until}"))["balls"], "{scene}");
        folder.output(&format!(
            "run {scene} --warm-up 1 --until 0.5 --measure {ALL} --checkpoint c --trajectory b.csv --every 10"
        ));
        folder.output("resume c --until 17.3 --events events.csv");
        assert_eq!(folder.json(&format!("resume c --until {until}")), whole, "{scene}");
        assert_eq!(folder.read("a.csv"), folder.read("b.csv"));
    }
}

#[test]
fn what_measurements_keep_grows_only_as_the_logarithm_of_the_runs_length() {
    let folder = Folder::new();
    let size = |until: u32| {
        folder.output(&format!("run gas --set gas.count=30 --until {until} --measure {ALL} --checkpoint c"));
        let state = ohajiki_formats::Checkpoint::open(folder.path("c")).unwrap().run.to_checkpoint();
        state.len()
    };
    assert!(size(8000) < 2 * size(500));
}

#[test]
fn each_measurement_has_a_table_and_a_labelled_plot() {
    let folder = Folder::new();
    folder.output(&format!("run gas --set gas.count=30 --until 100 --measure {ALL} --results r"));
    let labels = [
        ("profile.y", "balls per unit volume"),
        ("order", "ψ6"),
        ("structure", "S(k)"),
        ("scattering", "F(k, t)"),
    ];
    for (name, label) in labels.into_iter().chain([
        ("transport", "viscosity"),
        ("contacts", "rattler"),
        ("lyapunov", "digits"),
        ("energy", "potential energy"),
    ]) {
        assert!(folder.table(&format!("r/{name}.csv")).len() > 1, "{name}");
        let plot = folder.read(&format!("r/{name}.svg"));
        assert!(plot.contains(label) && !plot.contains("NaN"), "{name}");
    }
    assert!(folder.read("r/profile.x.temperature.svg").contains("Temperature"));
}

#[test]
fn a_short_run_says_what_it_is_too_short_for() {
    let report = Folder::new().json(&format!("run gas --set gas.count=30 --until 0 --measure {ALL}"));
    for key in ["viscosity", "conductivity", "scattering", "diffusion"] {
        assert_left_out(&report, key, "too short");
    }
    assert_left_out(&report, "lyapunov", "run for longer");
}

#[test]
fn any_scene_can_be_measured_or_says_why_not() {
    let folder = Folder::new();
    folder.write("empty.toml", "box = {min = [0, 0], max = [1, 1], periodic = true}");
    let scenes = [
        "empty.toml",
        "sinai",
        "break",
        "table --method stepped",
        "table --arithmetic decimal:6",
        "obstacles.toml",
    ];
    for scene in scenes {
        let text = folder.output(&format!(
            "run {scene} --until 3 --measure order,transport,contacts,lyapunov --checkpoint c"
        ));
        assert!(text.contains("viscosity is left out") && !text.contains("NaN"), "{scene}: {text}");
        folder.output("resume c --until 4");
    }
    folder.output(&format!("run empty.toml --until 1e50 --measure {ALL} --results r"));
    folder.write("open.toml", "ball = [{position = [0, 0]}]");
    for measure in ["profile", "structure", "scattering"] {
        folder
            .refuses(&format!("run open.toml --until 1 --measure {measure}"), &["--measure", "needs a box"]);
    }
}

#[test]
fn a_dilute_gas_follows_the_barometric_law() {
    let scene = r#"
        gravity = [0, -0.25]
        box = {min = [0, 0], max = [400, 50], periodic = [true, false]}
        thermostat = {temperature = 2, rate = 0.1, seed = 1}
        gas = {radius = 0.02, temperature = 2, max = [400, 10], species = [
            {name = "light", count = 200}, {name = "heavy", count = 200, mass = 2}]}"#;
    let report =
        Folder::new().write("a.toml", scene).json("run a.toml --warm-up 100 --until 12000 --measure profile");
    let profile = &report["profile"]["y"];
    let heights = list(&profile["position"]);
    for (name, scale) in [("light", 8.0), ("heavy", 4.0)] {
        let at_floor = 200.0 / 400.0 / scale / (1.0 - f64::exp(-50.0 / scale));
        let (densities, temperatures) =
            (list(&profile[format!("density.{name}")]), list(&profile[format!("temperature.{name}")]));
        // Each stretch is a quarter of the scale height of the light balls.
        for bins in (0..2 * scale as usize).step_by(2).map(|k| 2 * k..2 * k + 4) {
            let expected: Vec<_> =
                heights[bins.clone()].iter().map(|height| at_floor * (-height / scale).exp()).collect();
            assert_near(&[mean(&densities[bins.clone()]) / mean(&expected)], &[1.0], 0.1);
            assert_near(&[mean(&temperatures[bins])], &[2.0], 0.2);
        }
    }
}

#[test]
fn a_profile_has_the_flow_apart_from_the_heat_and_the_true_volume_of_each_slab() {
    let scene = "circle = [{center = [0, 0], radius = 50, inside = true}]
        ball = [{position = [0.5, -1], velocity = [3, 1]}, {position = [0.5, 1], velocity = [3, 5]}]";
    let profile =
        &Folder::new().write("a.toml", scene).json("run a.toml --until 0 --measure profile")["profile"]["x"];
    // The slab from x = 0 to 1 of a circle, and two samples whose unbiased variance along y is 8.
    let area = 2499f64.sqrt() + 2500.0 * 0.02f64.asin();
    let found =
        ["position", "density", "velocity", "velocity_y", "temperature"].map(|key| number(&profile[key][50]));
    assert_near(&found, &[0.5, 2.0 / area, 3.0, 3.0, 4.0], 1e-9);
    assert_eq!((number(&profile["density"][49]), &profile["temperature"][49]), (0.0, &Value::Null));
}

#[test]
fn a_nearly_empty_slab_is_in_the_table_and_does_not_set_the_scale_of_the_plot() {
    // Forty slow balls are in one slab, and two fast ones in another.
    let scene = "box = {min = [0, 0], max = [100, 100]}
        ball = [{position = [10.5, 1], velocity = [1, 0], repeat = [{count = 40, step = [0, 2]}]},
                {position = [80.5, 1], velocity = [700, 0], repeat = [{count = 2, step = [0, 2]}]}]";
    let folder = Folder::new();
    folder.write("a.toml", scene).output("run a.toml --until 0 --measure profile --results r");
    assert_eq!(folder.column("r/profile.x.csv", "velocity")[80], "700.0");
    let plot = folder.read("r/profile.x.velocity.svg");
    assert!(plot.contains(">1.0<") && !plot.contains(">700<"), "{plot}");
}

#[test]
fn a_profile_in_an_ellipse_or_a_tube_counts_each_ball_or_says_why_not() {
    let folder = Folder::new();
    let profile = |scene: &str| folder.write("a.toml", scene).json("run a.toml --until 0 --measure profile");
    // The slab from x = 0 to 1 of a circle of radius 50, which is squeezed to half or drawn out to a length of 3.
    let area = 2499f64.sqrt() + 2500.0 * 0.02f64.asin();
    let oval = "ellipse = [{center = [0, 0], radii = [25, 50], angle = 90, inside = true}]
        ball = [{position = [0.5, 0], radius = 0}]";
    let tube = "cylinder = [{point = [0, 0, 0], axis = [0, 0, 1], radius = 50, inside = true}]
        wall = [{normal = [0, 0, 1], point = [0, 0, -1]}, {normal = [0, 0, -1], point = [0, 0, 2]}]
        ball = [{position = [0.5, 0, 0]}]";
    for (scene, volume) in [(oval, area / 2.0), (tube, area * 3.0)] {
        let report = profile(scene);
        assert_near(&[number(&report["profile"]["x"]["density"][50]) * volume], &[1.0], 1e-9);
        assert!(report.get("profile_note").is_none());
    }
    let slanted = profile(&tube.replace("axis = [0, 0, 1]", "axis = [0, 0.01, 1]"));
    assert!(slanted["profile_note"].as_str().unwrap().contains("no closed form"));
}

#[test]
fn the_structure_factor_tends_to_the_compressibility_and_scattering_to_free_flight() {
    let report =
        Folder::new().json("run gas --set gas.count=400 --warm-up 5 --until 60 --measure scattering");
    let (ks, ss) = (list(&report["structure"]["k"]), list(&report["structure"]["s"]));
    // Henderson's equation of state gives S(0) = 0.26 at this packing.
    assert_near(&[mean(&ss[..4])], &[0.27], 0.08);
    assert_near(&[mean(&ss[ks.len() - 15..])], &[1.0], 0.05);
    let k = number(&report["scattering_k"]);
    assert_near(&[k], &[5.5], 0.7);
    let (lags, fs) = (list(&report["scattering"]["lag"]), list(&report["scattering"]["f"]));
    for (lag, f) in lags.iter().zip(&fs).take(4) {
        assert_near(&[*f], &[(-(k * lag).powi(2) / 2.0).exp()], 0.005);
    }
    assert!(fs[fs.len() - 1].abs() < 0.1);
}
