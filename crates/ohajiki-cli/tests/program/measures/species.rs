//! Measurements by the names of the balls.

use serde_json::json;

use super::{list, number};
use crate::{Folder, assert_near};

const THREE: &str = r#"box = {min = [0, 0], max = [10, 10], periodic = true}
    ball = [{name = "a", position = [1, 1], velocity = [0, 0], mass = inf},
        {name = "b,c", position = [5, 4], velocity = [3, 0], mass = 2},
        {position = [1, 6], velocity = [-1, 0]},
        {name = "b,c", position = [9, 8], velocity = [1, 0], mass = 2}]"#;

#[test]
fn two_names_give_counts_and_temperatures() {
    let folder = Folder::new();
    let report = folder.write("a.toml", THREE).json("run a.toml --until 0");
    assert_eq!(report["species"], json!({ "a": { "count": 1 }, "b,c": { "count": 2, "temperature": 5.0 } }));
    assert!(folder.json("run brownian --until 0").get("species").is_none());
}

#[test]
fn a_trajectory_has_names_and_images_and_starts_a_run_again() {
    let folder = Folder::new();
    folder
        .write("a.toml", THREE.replace("b,c", "b"))
        .output("run a.toml --until 7 --every 7 --trajectory t.csv");
    assert_eq!(folder.column("t.csv", "name")[4..], ["a", "b", "", "b"]);
    assert_eq!(folder.column("t.csv", "image_x")[4..], ["0", "2", "-1", "1"]);
    let (again, warnings) = folder.exits(0, "run t.csv --until 0 --json");
    assert!(again.contains(r#""b":{"count":2"#) && warnings.is_empty(), "{again}{warnings}");
}

#[test]
fn the_partial_curves_add_up_to_the_whole() {
    let scene = r#"gas = {dimensions = 2, packing = 0.4, species = [{name = "a", count = 20, radius = 0.7}, {name = "b", count = 60}]}"#;
    let report = Folder::new()
        .write("a.toml", scene)
        .json("run a.toml --until 30 --measure rdf,speeds,scattering,diffusion,profile");
    let check = |curve: &serde_json::Value, whole: &str, weights: &[(&str, f64)]| {
        let parts: Vec<_> =
            weights.iter().map(|(name, weight)| (list(&curve[format!("{whole}.{name}")]), weight)).collect();
        let sums: Vec<_> = (0..parts[0].0.len())
            .map(|k| parts.iter().map(|(part, weight)| part[k] * *weight).sum())
            .collect();
        assert_near(&sums, &list(&curve[whole]), 1e-9);
    };
    for (curve, whole) in [("speeds", "density"), ("msd", "msd"), ("scattering", "f")] {
        check(&report[curve], whole, &[("a", 0.25), ("b", 0.75)]);
    }
    check(&report["profile"]["x"], "density", &[("a", 1.0), ("b", 1.0)]);
    check(
        &report["rdf"],
        "g",
        &[("a.a", 190.0 / 3160.0), ("a.b", 1200.0 / 3160.0), ("b.b", 1770.0 / 3160.0)],
    );
    check(&report["structure"], "s", &[("a.a", 0.25), ("a.b", 0.75f64.sqrt()), ("b.b", 0.75)]);
}

#[test]
fn each_species_in_a_heat_bath_diffuses_as_its_mass_says() {
    let scene = r#"box = {min = [0, 0], max = [20, 20], periodic = true}
        thermostat = {temperature = 1, rate = 0.25, seed = 3}
        gas = {radius = 0, species = [{name = "light", count = 200}, {name = "heavy", count = 200, mass = 4}]}"#;
    let report = Folder::new().write("a.toml", scene).json("run a.toml --until 4000 --measure diffusion");
    for (name, expected) in [("light", 4.0), ("heavy", 1.0)] {
        let found = &report["species"][name];
        assert_near(&[number(&found["diffusion"]) / expected], &[1.0], 0.1);
        assert!(number(&found["diffusion_error"]) < 0.05 * expected);
    }
}

#[test]
fn a_species_has_one_colour_in_pictures_and_in_plots() {
    let folder = Folder::new();
    let species =
        "[{count = 2, name = 'a'}, {count = 2, name = 'b', color = '#aa1177'}, {count = 2, name = 'c'}]";
    folder.write(
        "a.toml",
        format!("duration = 5\ngas = {{dimensions = 2, packing = 0.2, species = {species}}}"),
    );
    folder.output("run a.toml --measure profile --results out");
    folder.output("render a.toml -o own.svg");
    folder.output("render a.toml --color species -o species.svg");
    let plot = folder.read("out/profile.x.svg");
    for (name, color) in [("a", "#3b82f6"), ("b", "#aa1177"), ("c", "#1fb387")] {
        // In the legend, a name follows a piece of its line.
        let (before, _) = plot.split_once(&format!(">{name}</text>")).unwrap();
        assert!(before.rsplit_once("stroke=\"").unwrap().1.starts_with(color), "{name}");
        assert!(["own.svg", "species.svg"].iter().all(|file| folder.read(file).contains(color)), "{name}");
    }
}
