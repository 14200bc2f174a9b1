//! Where the balls would go after a shot: the shot itself, played on a copy.

use ohajiki::signal::Ticks;
use ohajiki_run::{Clock, Run, Tour};
use ohajiki_scene::Error;
use serde::Serialize;
use serde_json::{Value, json};

use crate::timeline::TURN;

/// The time between the points of a path, and the longest time that is looked ahead, in seconds.
const STEP: f64 = 0.04;
const HORIZON: f64 = 60.0;
/// The impacts that get a sharp corner.
const CORNERS: u32 = 1000;

#[derive(Serialize)]
struct Track {
    ball: usize,
    points: Vec<[f64; 3]>,
    /// Where it is when it first sets another ball moving.
    hit: Option<[f64; 3]>,
}

pub struct Prediction {
    tour: Tour,
    tracks: Vec<Track>,
    clock: Clock,
}

impl Prediction {
    /// For a `run` whose shot is about to be played.
    pub fn new(run: Run, clock: Clock) -> Result<Self, Error> {
        let track = |(ball, state): (usize, ohajiki::Ball<f64, 3>)| Track {
            ball,
            points: vec![state.position.0],
            hit: None,
        };
        let tracks = run.balls().enumerate().map(track).collect();
        Ok(Self {
            tour: Tour::new(run, Ticks::every(STEP)?, HORIZON.into(), clock).with_impacts(CORNERS),
            tracks,
            clock,
        })
    }

    /// Works for one turn. Gives the tracks so far, whether they are `finished`, and whether they end at `rest`.
    pub fn work(&mut self) -> Result<Value, Error> {
        let (clock, deadline) = (self.clock, (self.clock)() + 2 * TURN);
        let mut more = true;
        while more {
            more = self.tour.advance(|run| !run.is_at_rest() && clock() < deadline)?;
            self.extend_tracks();
        }
        let rest = self.tour.run.is_at_rest();
        let moved: Vec<_> = self.tracks.iter().filter(|track| track.points.len() > 1).collect();
        Ok(json!({ "tracks": moved, "rest": rest, "finished": rest || clock() < deadline }))
    }

    fn extend_tracks(&mut self) {
        let balls: Vec<_> = self.tour.run.balls::<3>().collect();
        let struck = balls.iter().filter(|ball| !ball.velocity.is_zero()).count() > 1;
        for (track, ball) in self.tracks.iter_mut().zip(balls) {
            if track.points.last() != Some(&ball.position.0) {
                track.points.push(ball.position.0);
                track.hit = track.hit.or(struck.then_some(ball.position.0));
            }
        }
    }
}
