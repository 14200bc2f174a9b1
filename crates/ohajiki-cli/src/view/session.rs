//! One tab's scene, and the answers to its requests.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ohajiki::signal::Ticks;
use ohajiki_formats::{Error, Example, Run, Source, system_clock};
use ohajiki_render::View;
use ohajiki_render::live::{Feed, natural_speed};
use ohajiki_run::Tour;
use serde::Serialize;
use serde_json::{Value, json};

use super::Args;
use super::change::{Change, without_shots};
use super::chapter::{self, Chapter, Choice};
use super::request::{Reply, Request};
use super::timeline::{Goal, Timeline};
use crate::tour::{frame, survey};

/// How long looking ahead may take, to fit the view or to predict a shot.
const LOOK_AHEAD: Duration = Duration::from_millis(200);
/// The next collision is looked for this many seconds of play ahead.
const HORIZON: f64 = 2000.0;

pub struct Session {
    args: Arc<Args>,
    feed: Feed,
    showing: Option<Showing>,
}

/// The scene that is open.
struct Showing {
    source: Source,
    timeline: Timeline,
    view: View,
    speed: f64,
    /// What the page is still to be told of it.
    opened: Option<Value>,
}

/// Where a ball would go.
#[derive(Serialize)]
struct Track {
    ball: usize,
    points: Vec<[f64; 3]>,
    /// Where it is when it first sets another ball moving.
    hit: Option<[f64; 3]>,
}

impl Session {
    pub fn new(args: Arc<Args>) -> Self {
        Self { args, feed: Feed::default(), showing: None }
    }

    /// A request that is refused changes nothing.
    pub fn answer(&mut self, request: &str) -> Reply {
        let request = serde_json::from_str(request)
            .map_err(|error| Error::input(format!("a request is garbled: {error}")));
        request.and_then(|request| self.serve(request)).unwrap_or_else(|error| refusal(&error, None))
    }

    fn serve(&mut self, request: Request) -> Result<Reply, Error> {
        let source = match (request, &mut self.showing) {
            (Request::Open { example: None }, _) => self.args.source()?,
            (Request::Open { example: Some(name) }, _) => {
                Example::named(&name).map(|example| Source::from_text(example.name, example.text))?
            }
            (Request::Text { text }, Some(Showing { source, .. })) if text == source.text() => source.clone(),
            // Text from the page gets no folder, so it can import no file.
            (Request::Text { text }, showing) => {
                Source::from_text(showing.as_ref().map_or("scene", |old| old.source.name()), text)
            }
            (_, None) => return Err(Error::input("no scene is open: mend its text, or choose another")),
            (request, Some(showing)) => return showing.serve(request, &mut self.feed),
        };
        // The method and the arithmetic that the user chose last for as long as the scene is the same.
        let same = self.showing.as_ref().filter(|old| old.source.name() == source.name());
        match Showing::new(source.clone(), same.and_then(|old| old.timeline.chapter().choice)) {
            Ok(showing) => Ok(self.showing.insert(showing).reply(&mut self.feed)),
            Err(error) => Ok(refusal(&error, Some(source.text()))),
        }
    }
}

fn refusal(error: &Error, text: Option<&str>) -> Reply {
    Reply::Json(json!({ "error": error.to_string(), "line": error.line(), "text": text }))
}

/// An error without its place, which is in a text that the user has never seen.
fn unplaced(error: Error) -> Error {
    if let Error::Input(input) = error { Error::input(input.message) } else { error }
}

impl Showing {
    fn new(source: Source, choice: Option<Choice>) -> Result<Self, Error> {
        let timeline = Timeline::new(Chapter::new(source.clone(), choice, 0.0, 0)?);
        let run = &timeline.now.run;
        let first = frame(run, 0.0);
        let until =
            run.duration().unwrap_or_else(|| (10.0 * natural_speed(&first, View::around([&first]))).into());
        let started = Instant::now();
        let view = survey(run, until, |_| started.elapsed() < LOOK_AHEAD)?;
        let speed = natural_speed(&first, view);
        let opened = json!({
            "name": Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy(),
            "text": source.text(),
            "speed": speed,
            "duration": run.duration().map(|duration| duration.to_f64()),
        });
        Ok(Self { source, timeline, view, speed, opened: Some(opened) })
    }

    fn serve(&mut self, request: Request, feed: &mut Feed) -> Result<Reply, Error> {
        let (now, collisions, choice) =
            (self.timeline.now.time, self.timeline.collisions(), self.timeline.chapter().choice);
        match request {
            Request::Seek { time } => self.timeline.aim(Goal::Time(time)),
            Request::Next => {
                self.timeline.aim(Goal::Impact {
                    count: collisions + 1,
                    horizon: now + HORIZON * self.speed,
                    back: now,
                });
            }
            Request::Previous => self.timeline.aim(Goal::ImpactBefore(now)),
            Request::Undo => self.timeline.undo(),
            Request::Edit { change } => {
                self.timeline
                    .branch(Chapter::new(self.edited(&change)?, choice, now, collisions).map_err(unplaced)?);
            }
            Request::Choose { method, arithmetic, ghost } => {
                let choice = Choice { method: method.parse()?, arithmetic: arithmetic.parse()?, ghost };
                let old = self.timeline.chapter();
                let chapter = Chapter::new(old.source.clone(), Some(choice), old.origin(), old.counted)
                    .map_err(unplaced)?;
                let unhaunted = ghost && chapter.keys[0].ghost.is_none();
                self.timeline.branch(chapter);
                self.timeline.aim(Goal::Time(now));
                self.timeline.message =
                    unhaunted.then(|| "This scene is too heavy to make its true run too.".into());
            }
            Request::Rack => {
                let racked = self.source.clone().with_text(without_shots(self.source.text())?);
                self.timeline.branch(Chapter::new(racked, choice, now, collisions).map_err(unplaced)?);
            }
            Request::Predict { change } => {
                let run = chapter::start(&self.edited(&change)?).map_err(unplaced)?;
                return Ok(Reply::Json(json!({ "tracks": predict(run)? })));
            }
            Request::Save => return Ok(Reply::Json(json!({ "text": self.timeline.now.run.scene_text() }))),
            Request::Continue | Request::Open { .. } | Request::Text { .. } => {}
        }
        Ok(self.reply(feed))
    }

    fn edited(&self, change: &Change) -> Result<Source, Error> {
        Ok(Source::from_text(self.source.name(), change.applied_to(&self.timeline.now.run.scene_text())?))
    }

    /// Works for a turn toward the goal, and packs the frame that is reached.
    fn reply(&mut self, feed: &mut Feed) -> Reply {
        let outcome = self.timeline.work();
        let message = self.timeline.message.take();
        let (timeline, now) = (&self.timeline, &self.timeline.now);
        let note = json!({
            "arrived": !matches!(outcome, Ok(false)),
            "fault": outcome.err().map(|error| error.to_string()),
            "message": message,
            "opened": self.opened.take(),
            "start": timeline.start(),
            "undo": timeline.can_undo(),
            "rest": now.run.is_at_rest(),
            "restitution": now.run.setting::<3>().restitution,
            "method": now.run.method(),
            "arithmetic": now.run.arithmetic(),
            "haunted": now.ghost.is_some(),
            "ghost": timeline.ghost().map(|ghost| ghost.balls::<3>().map(|ball| ball.position.0).collect::<Vec<_>>()),
        });
        Reply::Frame(feed.pack(
            frame(&now.run, now.time).with_collisions(timeline.collisions()),
            self.view,
            note,
        ))
    }
}

/// The tracks of the balls that move, until they stop.
fn predict(run: Run) -> Result<Vec<Track>, Error> {
    let track = |(ball, state): (usize, ohajiki::Ball<f64, 3>)| Track {
        ball,
        points: vec![state.position.0],
        hit: None,
    };
    let mut tracks: Vec<_> = run.balls().enumerate().map(track).collect();
    let mut tour = Tour::new(run, Ticks::every(0.04)?, 60.0.into(), system_clock).with_impacts(1000);
    let started = Instant::now();
    while tour.advance(|run| !run.is_at_rest() && started.elapsed() < LOOK_AHEAD)? {
        let struck = tour.run.balls::<3>().filter(|ball| !ball.velocity.is_zero()).count() > 1;
        for (track, ball) in tracks.iter_mut().zip(tour.run.balls()) {
            if track.points.last() != Some(&ball.position.0) {
                track.points.push(ball.position.0);
                track.hit = track.hit.or(struck.then_some(ball.position.0));
            }
        }
    }
    tracks.retain(|track| track.points.len() > 1);
    Ok(tracks)
}
