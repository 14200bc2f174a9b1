//! A resumed run is the unbroken one.

use crate::Folder;

pub const LOGS: [&str; 3] = ["events.csv", "trajectory.jsonl", "series.csv"];
pub const LOGGED: &str = "--events events.csv --trajectory trajectory.jsonl --series series.csv";

#[test]
fn a_resumed_run_equals_the_unbroken_one_bit_for_bit() {
    let cases = [
        ("gas --set gas.count=60 --warm-up 1 --every 0.5 --measure diffusion,rdf,speeds", "--until 3"),
        ("gas-3d --set gas.count=40 --warm-up 4 --per-decade 4", "--max-collisions 50"),
        ("obstacles.toml --every 0.7", "--until 2.2"),
        ("cloth.toml --every 0.1", "--until 0.05"),
        ("obstacles.toml --arithmetic decimal:25 --every 1/3", "--until 1"),
        ("table --method stepped --arithmetic decimal --warm-up 0.25 --every 0.25", "--until 1.85"),
        ("table-unequal --method lookahead --every 1", "--until 2.55"),
    ];
    for (run, first) in cases {
        let (whole, broken) = (Folder::new(), Folder::new());
        let expected = whole.output(&format!("run {run} {LOGGED} --until 6 --json"));
        broken.output(&format!("run {run} {LOGGED} {first} --checkpoint a.ck"));
        broken.output("resume a.ck --until 5");
        assert_eq!(broken.output("resume a.ck --until 6 --json"), expected, "{run}");
        assert!(LOGS.iter().all(|log| broken.read(log) == whole.read(log)), "{run}");
    }
}

#[test]
fn a_limit_that_was_reached_gives_way_unless_it_is_given_again() {
    let folder = Folder::new();
    let stop = |options: &str| {
        folder.output("run cradle --until 3 --checkpoint a.ck");
        folder.json(&format!("resume a.ck {options}"))["time"].as_f64().unwrap()
    };
    // The seventh collision is with the far side of the box.
    assert_eq!([stop("--max-collisions 7"), stop("--max-collisions 7 --until 3")], [6.75, 3.0]);
}

#[test]
fn rows_written_after_the_checkpoint_are_not_doubled() {
    let folder = Folder::new();
    folder.output("run table --until 10 --events a.csv --checkpoint a.ck");
    let early = folder.read("a.ck");
    folder.output("resume a.ck --until 20");
    let expected = folder.read("a.csv");
    folder.write("a.ck", early).write("a.csv", format!("{expected}20.1,wa")).output("resume a.ck --until 20");
    assert_eq!(folder.read("a.csv"), expected);
}

#[test]
fn a_job_can_be_moved_but_its_log_cannot_be_swapped() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("job")).unwrap();
    folder.output("run cradle --until 1 --every 1 --series job/a.csv --checkpoint job/a.ck");
    std::fs::rename(folder.path("job"), folder.path("moved")).unwrap();
    folder.output("resume moved/a.ck --until 2");
    assert_eq!(folder.column("moved/a.csv", "time"), ["0.0", "1.0", "2.0"]);
    let other = "someone else's notes\n".repeat(50);
    folder.write("moved/a.csv", &other).refuses("resume moved/a.ck --until 3", &["a.csv", "changed"]);
    assert_eq!(folder.read("moved/a.csv"), other);
}

#[test]
fn a_damaged_or_newer_checkpoint_is_refused() {
    let folder = Folder::new();
    folder.output("run cradle --checkpoint a.ck");
    let sound = folder.read("a.ck");
    for damaged in [
        &sound.replace("crc32", "\ncrc32"),
        &sound.replace("#dc143c", "#dc143d"),
        &sound[..sound.len() / 2],
        &sound[..19],
    ] {
        folder.write("b.ck", damaged).refuses("resume b.ck", &["b.ck", "damaged"]);
    }
    folder
        .write("b.ck", sound.replacen("checkpoint 1", "checkpoint 2", 1))
        .refuses("resume b.ck", &["newer", "update"]);
    folder.refuses("resume cloth.toml", &["not a checkpoint"]);
    folder.refuses("run a.ck", &["ohajiki resume"]);
    folder.refuses("resume a.ck --until 1", &["later --until"]);
    folder.refuses("resume a.ck --checkpoint c.ck --save a.ck", &["overwrite"]);
}
