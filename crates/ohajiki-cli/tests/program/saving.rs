//! A saved scene opens without a word, and goes on with fresh random numbers.

use crate::{Folder, assert_near, vectors};

#[test]
fn runs_chained_by_a_saved_scene_go_on_with_the_thermostats_random_numbers() {
    let folder = Folder::new();
    let scene = "box = {min = [0, 0], max = [9, 9], periodic = true}
        gas = {count = 64, radius = 0}
        thermostat = {rate = 2, seed = 5}";
    let whole = folder.write("a.toml", scene).json("run a.toml --until 6");
    folder.output("run a.toml --until 1 --checkpoint a.ck");
    folder.output("resume a.ck --until 2 --save b.toml");
    folder.output("run b.toml --until 2 --save c.toml");
    assert_eq!(vectors(&folder.json("run c.toml --until 2"), "velocity"), vectors(&whole, "velocity"));
    assert!(folder.read("c.toml").contains("kicks = 512"));
}

#[test]
fn whatever_is_saved_opens_without_a_word() {
    let falling = "gravity = [0, -9.81]\nrestitution = 0.5\n";
    let groove = "wall = [{normal = [1, 0.7], offset = 0}, {normal = [-0.6, 1], offset = 0}]\n";
    let ball = |position: &str, radius| format!("[[ball]]\nposition = {position}\nradius = {radius}\n");
    let head_on =
        "ball = [{position = [-1, 0], velocity = [10, 0]}, {position = [1, 0], velocity = [-10, 0]}]";
    let cases = [
        (format!("{falling}{groove}{}", ball("[0.3, 7]", 0.0)), "--until 99"),
        (format!("{falling}{groove}{}", ball("[0.3, 7]", 0.0)), "--until 99 --arithmetic decimal:8"),
        (format!("{falling}{groove}{}{}", ball("[0.3, 7]", 0.0), ball("[-1, 5]", 0.0)), "--until 99"),
        (
            format!("{falling}wall = [{{normal = [0, 1], offset = 0}}]\n{}", ball("[0, 7e5]", 0.1)),
            "--until 9999",
        ),
        (format!("{}{}", ball("[0, 0]", 0.5), ball("[0.3, 0]", 0.5)), "--until 1"),
        (head_on.into(), "--until 0.1 --method stepped"),
        (format!("box = {{min = [-2, -2], max = [2, 2]}}\n{head_on}"), "--until 2 --method stepped --dt 0.7"),
        ("gas = {dimensions = 2, count = 50, packing = 0.5}".into(), "--until 2 --method stepped"),
    ];
    for (scene, options) in cases {
        let folder = Folder::new();
        let saved = folder
            .write("a.toml", &scene)
            .json(&format!("run a.toml {options} --save b.toml --checkpoint a.ck"));
        let (report, words) = folder.exits(0, "run b.toml --until 0 --json");
        assert_eq!(words, "", "{scene}");
        assert_eq!(
            serde_json::from_str::<serde_json::Value>(&report).unwrap()["balls"],
            saved["balls"],
            "{scene}"
        );
        assert_eq!(folder.json("resume a.ck")["balls"], saved["balls"], "{scene}");
        let on = folder.json("run b.toml --until 1");
        if scene.starts_with(falling) {
            assert_near(&vectors(&on, "position").concat(), &vectors(&saved, "position").concat(), 1e-5);
        }
    }
}

#[test]
fn a_saved_scene_allows_only_the_overlap_that_it_has() {
    let folder = Folder::new();
    folder.output("run gas --set gas.count=50 --max-collisions 999 --save gas.toml");
    assert!(!folder.read("gas.toml").contains("allowed_overlap"));
    folder.write("a.toml", "ball = [{position = [0, 0]}, {position = [0.997, 0]}]");
    folder.output("run a.toml --until 0 --save b.toml");
    assert!(folder.read("b.toml").contains("allowed_overlap = 0.01\n"));
    assert!(
        folder
            .exits(0, "run b.toml --until 0 --set ball.1.position.x=0.9")
            .1
            .contains("overlaps ball 1 by 0.1")
    );
    folder
        .refuses("run b.toml --until 0 --set ball.1.position.x=0 --set allowed_overlap=9", &["same centre"]);
}
