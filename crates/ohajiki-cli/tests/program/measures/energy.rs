//! The mean potential energy.

use std::f64::consts::{E, PI};

use super::{assert_left_out, number};
use crate::Folder;

const BATH: &str = "thermostat = {temperature = 1, rate = 1}\n";

/// Checks a mean against its `expected` value, to four error bars that are each under 2% of it.
#[track_caller]
fn assert_mean(scene: &str, until: u32, expected: f64) {
    let command = format!("run a.toml --warm-up 20 --until {until} --measure energy");
    let report = Folder::new().write("a.toml", format!("{BATH}{scene}")).json(&command);
    let [mean, error] = ["", "_error"].map(|end| number(&report[format!("mean_potential_energy{end}")]));
    assert!((mean - expected).abs() < 4.0 * error && error < 0.02 * expected.abs(), "{mean} ± {error}");
}

#[test]
fn points_over_a_floor_each_have_kt_above_it() {
    let scene = "gravity = [0, -2]
        box = {min = [0, 1], max = [5, 100]}
        ball = [{position = [1, 2], radius = 0}, {position = [2, 2], radius = 0, mass = 3}]";
    assert_mean(scene, 60_000, 2.0 + 2.0 * (1.0 + 3.0));
}

#[test]
fn two_disks_are_in_a_well_for_boltzmanns_share_of_the_time() {
    let scene = "box = {min = [0, 0], max = [4, 4], periodic = [true, true]}
        ball = [{position = [1, 1], velocity = [1, 0]}, {position = [3, 3]}]
        pair = [{steps = [{within = 1.5, energy = -1}]}]";
    let (inside, outside) = (E * PI * (1.5 * 1.5 - 1.0), 16.0 - PI * 1.5 * 1.5);
    assert_mean(scene, 100_000, -inside / (inside + outside));
}

#[test]
fn a_short_run_has_no_mean() {
    let report = Folder::new().json("run droplet --until 0.01 --measure energy");
    assert_left_out(&report, "mean_potential_energy", "too short");
}
