//! A resumed run is the unbroken one.

use std::fs;
use std::path::Path;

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
    fs::create_dir(folder.path("job")).unwrap();
    folder.output("run cradle --until 1 --every 1 --series job/a.csv --checkpoint job/a.ck");
    fs::rename(folder.path("job"), folder.path("moved")).unwrap();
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

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

#[test]
fn a_copied_job_goes_on_in_its_own_files() {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("p/ck")).unwrap();
    folder.output("run cradle --until 1 --every 1 --series p/s.csv --save p/end.toml --results p/out --checkpoint p/ck/a.ck");
    copy_folder(&folder.path("p"), &folder.path("q"));
    folder.output("resume p/ck/a.ck --until 9");
    let files = |job: &str| {
        ["s.csv", "end.toml", "out/summary.csv"].map(|name| folder.read(&format!("{job}/{name}")))
    };
    let original = files("p");
    folder.output("resume q/ck/a.ck --until 2");
    assert_eq!(files("p"), original);
    assert_eq!(folder.column("q/s.csv", "time"), ["0.0", "1.0", "2.0"]);
    folder.output("resume q/ck/a.ck --until 9");
    assert_eq!(files("q"), original);
}

#[test]
fn a_log_outside_the_job_follows_a_move_but_not_a_copy() {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("far/away")).unwrap();
    fs::create_dir(folder.path("p")).unwrap();
    folder.output("run cradle --until 1 --every 1 --series s.csv --checkpoint p/a.ck");
    for copy in ["q", "far/q"] {
        copy_folder(&folder.path("p"), &folder.path(copy));
        folder.refuses(&format!("resume {copy}/a.ck --until 2"), &["s.csv", "copy", "--series"]);
    }
    fs::copy(folder.path("p/a.ck"), folder.path("p/early.ck")).unwrap();
    folder.output("resume p/a.ck --until 3");
    folder.refuses("resume p/early.ck --until 2", &["s.csv", "grown"]);
    fs::rename(folder.path("p"), folder.path("far/away/p")).unwrap();
    folder.output("resume far/away/p/a.ck --until 4");
    assert_eq!(folder.column("s.csv", "time"), ["0.0", "1.0", "2.0", "3.0", "4.0"]);
    folder.refuses("resume q/a.ck --until 2", &["s.csv", "grown"]);
    folder.output("resume q/a.ck --until 2 --series s.csv");
    assert_eq!(folder.column("s.csv", "time"), ["0.0", "1.0", "2.0"]);
}

#[test]
fn a_stored_path_is_written_only_if_it_is_free_or_the_runs_own() {
    for (option, file) in [("--save end.toml", "end.toml"), ("--results out", "out/summary.csv")] {
        let folder = Folder::new();
        folder.output(&format!("run cradle --until 1 {option} --checkpoint a.ck"));
        let edited = folder.read(file) + "# mine\n";
        folder.write(file, &edited).refuses("resume a.ck --until 2", &["did not write"]);
        assert_eq!(folder.read(file), edited);
        fs::remove_file(folder.path(file)).unwrap();
        folder.output("resume a.ck --until 2");
        folder.write(file, &edited).output(&format!("resume a.ck --until 3 {option}"));
        assert_ne!(folder.read(file), edited);
    }
}

#[test]
fn one_bit_changed_early_in_a_long_log_is_found() {
    for log in ["a.csv", "a.xyz", "a.gsd"] {
        let folder = Folder::new();
        folder.output(&format!("run table --until 50 --every 0.1 --trajectory {log} --checkpoint a.ck"));
        let sound = fs::read(folder.path(log)).unwrap();
        // In GSD this is past the first index, and among the first frames.
        let mut changed = sound.clone();
        changed[8000] ^= 1;
        folder.write(log, &changed).refuses("resume a.ck --until 51", &[log, "changed"]);
        assert!(fs::read(folder.path(log)).unwrap() == changed);
        folder.write(log, sound).output("resume a.ck --until 51");
    }
}

#[test]
fn a_checkpoint_from_before_the_first_row_knows_its_log_by_that_row() {
    for option in ["--events a.csv", "--events a.jsonl", "--trajectory a.xyz", "--trajectory a.gsd"] {
        let (folder, log) = (Folder::new(), option.split(' ').nth(1).unwrap());
        let bytes = || fs::read(folder.path(log)).unwrap();
        let run = format!("run cradle --every 1 {option}");
        let mut plan = ohajiki_formats::Plan::default();
        *if option.contains("events") { &mut plan.events } else { &mut plan.trajectory } =
            Some(folder.path(log));
        (plan.every, plan.checkpoint) = (Some("1".into()), Some(folder.path("a.ck")));
        let mut started = plan.start(&ohajiki_formats::Source::open("cradle").unwrap(), &mut ()).unwrap();
        assert!(plan.drive(&mut started, &mut Crash).is_err());
        let first = folder.read("a.ck");

        folder.output(&format!("run oblique --every 1 {option}"));
        let other = bytes();
        folder.refuses("resume a.ck", &[log, "changed"]);
        assert!(bytes() == other, "{option}");

        folder.output(&run);
        let own = bytes();
        folder.write("a.ck", first).output("resume a.ck");
        assert!(bytes() == own, "{option}");
    }
}

/// Ends a run at its first sample, with no last checkpoint.
struct Crash;

impl ohajiki_formats::Observer for Crash {
    fn sample(&mut self, _: &ohajiki_formats::Run) -> Result<(), ohajiki_formats::Error> {
        Err(ohajiki_formats::Error::Interrupted)
    }
}
