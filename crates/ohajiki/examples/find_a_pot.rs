//! Breaks a rack, and then searches for a shot that pots a given ball: `find_a_pot [BALL]`.
//!
//! Each try is played on a copy of the position. The best shot is the middle of the widest fan of angles
//! that all succeed, since it forgives the most.

use ohajiki::{Error, Other, Rack, Shot, Simulation, Table};

const TRIES: usize = 1440;

/// The pocket that `target` drops into, if the cue ball hits it first and stays on the table.
fn play(position: &Simulation, shot: Shot, target: usize) -> Result<Option<usize>, Error> {
    let mut table = position.clone();
    table.strike(shot)?;
    let (mut has_hit, mut pocket) = (false, None);
    for collision in table.collisions_until(f64::INFINITY) {
        let collision = collision?;
        match (collision.ball, collision.other) {
            (0, Other::Ball(hit)) if hit == target => has_hit = true,
            (0, Other::Ball(_)) if !has_hit => return Ok(None),
            (0, Other::Pocket(_)) => return Ok(None),
            (ball, Other::Pocket(number)) if ball == target => pocket = Some(number),
            _ => {}
        }
    }
    Ok(pocket)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let target = std::env::args().nth(1).map_or(Ok(1), |text| text.parse())?;
    let mut scene = Table::Pool7Ft.scene();
    scene.balls = Table::Pool7Ft.rack(Rack::NineBall);
    scene.shots.push(Shot::new(8.0, 0.3));
    let mut position = Simulation::new(scene)?;
    position.advance_to(f64::INFINITY)?;
    if target == 0 || position.ball(target).is_none_or(|ball| ball.pocketed) {
        return Err(
            format!("ball {target} is not an object ball on the table: choose another, from 1 to 9").into()
        );
    }

    let step = 360.0 / TRIES as f64;
    let mut tries = Vec::new();
    for speed in [1.5, 3.0, 5.0] {
        for angle in (0..TRIES).map(|k| k as f64 * step) {
            tries.push((speed, angle, play(&position, Shot::new(speed, angle), target)?));
        }
    }
    let fans = tries.chunk_by(|a, b| (a.0, a.2) == (b.0, b.2)).filter(|fan| fan[0].2.is_some());
    match fans.max_by_key(|fan| fan.len()).map(|fan| (fan[fan.len() / 2], fan.len() as f64 * step)) {
        Some(((speed, angle, Some(pocket)), width)) => {
            println!("{speed} m/s at {angle}° pots ball {target} in pocket {pocket}, in a fan {width}° wide");
        }
        _ => println!("no plain shot pots ball {target}"),
    }
    Ok(())
}
