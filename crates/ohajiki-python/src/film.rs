//! A run as the HTML player, for notebooks.

use std::time::{Duration, Instant};

use ohajiki::Budget;
use ohajiki_formats::{Error, Run, Stopped, system_clock};
use ohajiki_render::{Frame, Options};
use ohajiki_run::Driver;

use crate::watch::Watch;

/// The film lasts this many seconds, at up to 30 frames a second.
const SECONDS: f64 = 10.0;
/// Showing a result must not swell the notebook, nor take as long as a long run did.
const BALL_FRAMES: usize = 400_000;
const PATIENCE: Duration = Duration::from_secs(5);

fn frame(run: &Run) -> Frame {
    let time = run.time().to_f64();
    let frame = if run.dimensions() == 2 {
        Frame::new(time, &run.scene::<2>())
    } else {
        Frame::new(time, &run.scene::<3>())
    };
    frame.with_collisions(run.collision_count())
}

/// A page that plays `run` from its present to the time `until`, or as far as it gets in a few seconds.
pub fn player(mut run: Run, until: f64, watch: &mut Watch) -> Result<String, Error> {
    let (started, start) = (Instant::now(), run.time().to_f64());
    let span = until - start;
    let count =
        if span > 0.0 { (BALL_FRAMES / run.ball_count().max(1)).min(30 * SECONDS as usize) } else { 0 };
    let (mut frames, mut driver) = (vec![frame(&run)], Driver::new(system_clock));
    for k in 1..=count {
        let time = (until - span * (count - k) as f64 / count as f64).into();
        let goes_on = |_: &Run| started.elapsed() < PATIENCE && watch.goes_on("filming", 0.0);
        if run.time() < time && driver.reach(&mut run, &time, Budget::default(), goes_on)? != Stopped::Until {
            break;
        }
        frames.push(frame(&run));
    }
    let options = Options::default().with_speed(if span > 0.0 { span / SECONDS } else { 1.0 });
    ohajiki_render::html(&options, frames).map_err(|error| Error::Failed(error.to_string()))
}
