//! Going back and forth in time.

use ohajiki_scene::Example;
use serde_json::json;

use crate::{PAIR, Page};

const ARITHMETICS: [&str; 4] = ["f64", "decimal:6", "decimal:15", "decimal:50"];

fn table(arithmetic: &str) -> Page {
    Page::open(&format!("arithmetic = \"{arithmetic}\"\n{}", Example::named("table").unwrap().text))
}

#[test]
fn previous_retraces_next_in_every_arithmetic_and_across_an_action() {
    for arithmetic in ARITHMETICS {
        let mut page = table(arithmetic);
        page.seek(7.3).change_ball("set", 0, json!({ "velocity": [0.31, 0.17] }));
        page.seek(0.0);
        let mut times: Vec<_> = (0..30).map(|_| page.step("next")).collect();
        assert!(times.is_sorted_by(|a, b| a < b), "{arithmetic}: {times:?}");
        times.pop();
        times.reverse();
        assert_eq!(times.iter().map(|_| page.step("previous")).collect::<Vec<_>>(), times, "{arithmetic}");
    }
}

#[test]
fn a_time_that_is_typed_as_it_was_shown_gives_the_state_after_its_collision() {
    for arithmetic in ARITHMETICS {
        let mut page = table(arithmetic);
        for _ in 0..12 {
            let shown: f64 = format!("{:.9e}", page.step("next")).parse().unwrap();
            let velocities = page.vectors("velocity");
            page.seek(0.0).demand(json!({ "do": "seek", "time": shown, "within": 5e-10 * shown }));
            assert_eq!(page.vectors("velocity"), velocities, "{arithmetic} at {shown}");
            page.seek(shown * 1.00001);
        }
    }
}

#[test]
fn an_action_at_a_collision_comes_after_it_and_replays_with_the_same_digits() {
    for arithmetic in ARITHMETICS {
        let mut page = table(arithmetic);
        for _ in 0..8 {
            page.step("next");
            let velocities = page.vectors("velocity");
            page.change_ball("set", 0, json!({ "spin": [0, 0, 0] }));
            assert_eq!(page.vectors("velocity"), velocities, "{arithmetic}");
        }
        let mut reopened = Page::open(page.text());
        assert_eq!(reopened.seek(50.0).moment(), page.seek(50.0).moment(), "{arithmetic}");
    }
}

#[test]
fn the_plots_history_is_whole_and_follows_the_actions() {
    let mut page = Page::open(PAIR);
    let added = |page: &Page| page.header["note"]["samples"]["added"].as_array().unwrap().clone();
    let samples = [added(&page), added(page.seek(20.0))].concat();
    assert!(samples.len() > 500 && samples.iter().all(|sample| sample["kinetic"] == 2.0));
    page.seek(1.0).change_ball("set", 0, json!({ "velocity": [4, 0] }));
    let kept = page.header["note"]["samples"]["kept"].as_u64().unwrap() as usize;
    assert_eq!(kept, samples.iter().filter(|sample| sample["time"].as_f64() < Some(1.0)).count());
    let later = added(page.seek(20.0));
    assert!(later.len() > 500 && later.iter().all(|sample| sample["kinetic"] == 8.0));
}

#[test]
fn the_last_collision_holds_every_ball_of_its_instant() {
    let mut page = Page::example("cradle");
    let impact = &page.seek(3.0).header["note"]["impact"];
    let speeds = |when: &str| {
        impact["balls"].as_array().unwrap().iter().map(|ball| ball[when][0].clone()).collect::<Vec<_>>()
    };
    assert_eq!(impact["time"], 2.0);
    assert_eq!(
        (speeds("before"), speeds("after")),
        ([2.0, 2.0, 2.0, 0.0, 0.0].map(Into::into).into(), [0.0, 0.0, 2.0, 2.0, 2.0].map(Into::into).into())
    );
}
