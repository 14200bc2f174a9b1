//! The names that users choose stay text, in every file and message.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::Folder;

const NAMES: [&str; 8] = ["a.b", "c", "a", "b.c", "=1,\"2\"\n3", "+", "__proto__", "../<script>\u{1b}[2J"];

/// A folder whose `a.toml` has a ball, a peg and a sensor of each name.
fn folder() -> Folder {
    let part = |(name, x): (&&str, u8)| {
        let name = json!(name);
        format!(
            "[[ball]]\nname = {name}\nposition = [{x}, 2]\nvelocity = [1, 3]\nradius = 0.3\n\
             [[circle]]\nname = {name}\ncenter = [{x}, 5]\nradius = 0.1\n\
             [[sensor]]\nname = {name}\nnormal = [0, 1]\noffset = -3\n"
        )
    };
    let folder = Folder::new();
    let parts = String::from_iter(NAMES.iter().zip(1..).map(part));
    folder.write("a.toml", format!("duration = 1\nbox = {{min = [0, 0], max = [9, 9]}}\n{parts}"));
    folder
}

fn ball_names(report: &Value) -> Vec<&str> {
    report["balls"].as_array().unwrap().iter().map(|ball| ball["name"].as_str().unwrap()).collect()
}

#[test]
fn names_come_back_from_every_file_and_each_has_its_own_columns() {
    let folder = folder();
    let report = folder.json(
        "run a.toml --measure rdf,profile --results r --every 1 --series s.csv --trajectory t.csv \
         --save b.toml --checkpoint c",
    );
    for family in ["walls", "sensors", "species"] {
        assert!(report[family].as_object().unwrap().keys().eq(NAMES), "{family}");
    }
    // Besides r and g, there is a column for each two of the eight balls.
    assert_eq!(report["rdf"].as_object().unwrap().len(), 2 + 28);
    for table in ["s.csv", "t.csv", "r/summary.csv", "r/rdf.csv", "r/profile.x.csv"] {
        let mut reader = csv::Reader::from_path(folder.path(table)).unwrap();
        let header = reader.headers().unwrap().clone();
        assert_eq!(HashSet::<&str>::from_iter(&header).len(), header.len(), "{table}");
        for row in reader.records().map(Result::unwrap).chain([header]) {
            assert!(!row.iter().any(|cell| cell.starts_with(['=', '+'])), "{table}");
        }
    }
    for again in ["run b.toml --until 0", "resume c --until 1", "run t.csv --until 0"] {
        assert_eq!(ball_names(&folder.json(again)), NAMES, "{again}");
    }
    folder.output("render a.toml --color species -o a.svg");
    for picture in ["a.svg", "r/rdf.svg"].map(|name| folder.read(name)) {
        assert!(
            picture.contains("&lt;script") && !picture.contains("<script") && !picture.contains('\u{1b}')
        );
    }
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    let folder = folder();
    for text in [folder.output("run a.toml"), folder.exits(2, "run a.toml --set species.d.mass=1").1] {
        assert!(text.contains("<script> [2J") && !text.contains('\u{1b}'), "{text}");
    }
}

#[test]
fn the_words_that_stand_for_no_name_can_be_names_too() {
    let folder = Folder::new();
    for names in [json!(["ball", "X", "XX"]), json!(["ball", null, "X"]), json!([null, "a"])] {
        let ball = |(name, x): (&Value, u8)| match name {
            Value::Null => format!("[[ball]]\nposition = [{x}, 0]\n"),
            name => format!("[[ball]]\nposition = [{x}, 0]\nname = {name}\n"),
        };
        folder.write("a.toml", String::from_iter(names.as_array().unwrap().iter().zip(0..).map(ball)));
        for file in ["a.gsd", "a.xyz"] {
            folder.output(&format!("run a.toml --until 0 --trajectory {file}"));
            let report = folder.json(&format!("run {file} --until 0"));
            let found = report["balls"].as_array().unwrap().iter().map(|ball| ball["name"].clone());
            assert_eq!(Value::from_iter(found), names, "{file}");
        }
    }
}
