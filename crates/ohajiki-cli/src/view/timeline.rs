//! A run that can be gone back through exactly, in bounded memory.
//!
//! Some moments are kept, and any other is made again from the last of those before it.

use std::time::{Duration, Instant};

use ohajiki::Budget;
use ohajiki_formats::{Error, Number, Run, Stopped, system_clock};
use ohajiki_run::Driver;

use super::chapter::{Chapter, Moment};

/// The memory that the kept moments may take, and the least and the most of them.
const KEY_BYTES: usize = 128 << 20;
const KEYS: [usize; 2] = [4, 400];
/// A moment is kept after this much work, so that a recent time is never long to go back to.
const KEY_WORK: Duration = Duration::from_millis(100);
/// After this long, the page is shown how far the work has come, and can ask for something else.
const TURN: Duration = Duration::from_millis(30);

#[derive(Clone, Copy, Debug)]
pub enum Goal {
    Time(f64),
    /// The impact that brings the collisions to `count`. If there is none by `horizon`, go `back`.
    Impact {
        count: u64,
        horizon: f64,
        back: f64,
    },
    /// The last impact before this time.
    ImpactBefore(f64),
}

pub struct Timeline {
    /// In order of their origins. Of those with one origin, the last is the one that is seen.
    chapters: Vec<Chapter>,
    /// The chapter of `now`.
    index: usize,
    pub now: Moment,
    goal: Option<Goal>,
    /// What the user should be told, once.
    pub message: Option<String>,
    /// The work since a moment was last kept.
    work: Duration,
    /// For the run and for its ghost.
    drivers: [Driver; 2],
}

impl Timeline {
    pub fn new(chapter: Chapter) -> Self {
        let now = chapter.keys[0].clone();
        let message = now.run.warning().map(String::from);
        let drivers = [Driver::new(system_clock), Driver::new(system_clock)];
        Self { chapters: vec![chapter], index: 0, now, goal: None, message, work: Duration::ZERO, drivers }
    }

    pub fn chapter(&self) -> &Chapter {
        &self.chapters[self.index]
    }

    /// The earliest time that can be gone back to.
    pub fn start(&self) -> f64 {
        self.chapters[0].origin()
    }

    pub fn collisions(&self) -> u64 {
        self.chapter().counted + self.now.run.collision_count()
    }

    pub fn can_undo(&self) -> bool {
        self.chapters.len() > 1
    }

    /// The true run, if it has got as far as now.
    pub fn ghost(&self) -> Option<&Run> {
        self.now.ghost.as_ref().filter(|ghost| ghost.time() >= self.now.run.time())
    }

    /// Goes on from the start of `chapter`, and forgets what was to follow that time.
    pub fn branch(&mut self, chapter: Chapter) {
        let mut past = std::mem::take(&mut self.chapters);
        past.truncate(self.index + 1);
        past[self.index].keys.retain(|key| key.time <= chapter.origin());
        *self = Self::new(chapter);
        self.index = past.len();
        self.chapters.splice(..0, past);
        self.thin();
    }

    /// Goes back to just before the last edit.
    pub fn undo(&mut self) {
        if let [.., _, last] = &self.chapters[..] {
            let time = last.origin();
            self.chapters.pop();
            self.restore(|key, _| key.time <= time);
            self.aim(Goal::Time(time));
        }
    }

    /// Sets what to [`work`](Self::work) toward.
    pub fn aim(&mut self, goal: Goal) {
        self.goal = Some(goal);
        match goal {
            Goal::Impact { count, .. } if count <= self.collisions() => {
                self.restore(|_, collisions| collisions < count)
            }
            Goal::Impact { .. } => {}
            Goal::Time(_) | Goal::ImpactBefore(_) => {
                let time = self.limit(goal);
                let (index, key) = self.last_key(|key, _| key.time <= time);
                if index != self.index || !(key.time..=time).contains(&self.now.time) {
                    self.restore(|key, _| key.time <= time);
                }
            }
        }
    }

    /// Works for one turn, and says whether the goal is reached.
    pub fn work(&mut self) -> Result<bool, Error> {
        let started = Instant::now();
        while let Some(goal) = self.goal.take() {
            // The ghost is given longer, since a frame without it would flicker.
            if !self.haunt(started + 4 * TURN) || started.elapsed() > TURN {
                self.goal = Some(goal);
                break;
            }
            self.pursue(goal, started + TURN)?;
        }
        let arrived = self.haunt(started + 4 * TURN) && self.goal.is_none();
        self.work += started.elapsed();
        let keys = &mut self.chapters[self.index].keys;
        let place = keys.partition_point(|key| key.time < self.now.time);
        if self.work > KEY_WORK && keys.get(place).is_none_or(|key| key.time > self.now.time) {
            keys.insert(place, self.now.clone());
            self.work = Duration::ZERO;
            self.thin();
        }
        Ok(arrived)
    }

    /// The time at which work toward `goal` ends at the latest.
    fn limit(&self, goal: Goal) -> f64 {
        match goal {
            Goal::Time(time) | Goal::Impact { horizon: time, .. } => time,
            // Short of the present by more than the clock's rounding, so as not to find an impact that is now.
            Goal::ImpactBefore(time) => time * (1.0 - self.chapter().rounding()),
        }
        .max(self.start())
    }

    /// Goes toward `goal` until the `deadline`, and sets the goal that is left.
    fn pursue(&mut self, goal: Goal, deadline: Instant) -> Result<(), Error> {
        let (origin, counted) = (self.chapter().origin(), self.chapter().counted);
        let edit =
            self.chapters.get(self.index + 1).map(Chapter::origin).filter(|&edit| edit <= self.limit(goal));
        let time = edit.unwrap_or(self.limit(goal));
        let count =
            if let Goal::Impact { count, .. } = goal { count.saturating_sub(counted) } else { u64::MAX };

        let run = &mut self.now.run;
        let until = Some(Number::from(time - origin))
            .filter(|until| *until > run.time())
            .unwrap_or_else(|| run.time());
        let stop = self.drivers[0]
            .reach(run, &until, Budget::default().with_collisions(count), |_| Instant::now() <= deadline);
        self.now.time =
            if let Ok(Stopped::Until) = stop { time } else { time.min(origin + run.time().to_f64()) };
        match (stop?, goal) {
            (Stopped::MaxCollisions, _) => {}
            (Stopped::Until, _) if edit.is_some() => {
                self.restore(|key, _| key.time <= time);
                self.goal = Some(goal);
            }
            (Stopped::Until, Goal::Time(_)) => {}
            (Stopped::Until, Goal::ImpactBefore(back)) if self.collisions() > self.chapters[0].counted => {
                self.aim(Goal::Impact { count: self.collisions(), horizon: back, back });
            }
            (Stopped::Until, Goal::ImpactBefore(back)) => {
                self.give_up(back, "There is no earlier collision.")
            }
            (Stopped::Until, Goal::Impact { back, .. }) => {
                self.give_up(back, "No further collision is in sight.")
            }
            _ => self.goal = Some(goal),
        }
        Ok(())
    }

    fn give_up(&mut self, back: f64, message: &str) {
        self.message = Some(message.into());
        self.aim(Goal::Time(back));
    }

    /// Brings the ghost up to now, and says whether that was done by the `deadline`.
    fn haunt(&mut self, deadline: Instant) -> bool {
        let until = self.now.run.time();
        if let Some(ghost) = self.now.ghost.as_mut().filter(|ghost| ghost.time() < until) {
            match self.drivers[1].reach(ghost, &until, Budget::default(), |_| Instant::now() <= deadline) {
                Ok(stopped) => return stopped == Stopped::Until,
                Err(error) => {
                    (self.now.ghost, self.message) = (None, Some(format!("The true run ends here: {error}")))
                }
            }
        }
        true
    }

    /// The last kept moment that `fits`, which is also given the collisions by then; or else the first of all.
    fn last_key(&self, fits: impl Fn(&Moment, u64) -> bool) -> (usize, &Moment) {
        let keys = self
            .chapters
            .iter()
            .enumerate()
            .flat_map(|(index, chapter)| chapter.keys.iter().map(move |key| (index, key)));
        let mut fitting =
            keys.filter(|&(index, key)| fits(key, self.chapters[index].counted + key.run.collision_count()));
        fitting.next_back().unwrap_or((0, &self.chapters[0].keys[0]))
    }

    fn restore(&mut self, fits: impl Fn(&Moment, u64) -> bool) {
        let (index, key) = self.last_key(fits);
        (self.index, self.now, self.work) = (index, key.clone(), Duration::ZERO);
        self.drivers = [Driver::new(system_clock), Driver::new(system_clock)];
    }

    /// Keeps within the memory: the oldest edits become final, and moments grow sparse with distance from now.
    fn thin(&mut self) {
        let most = (KEY_BYTES / self.chapter().weight()).clamp(KEYS[0], KEYS[1]);
        let excess = self.chapters.len().saturating_sub(most / 2).min(self.index);
        self.chapters.drain(..excess);
        self.index -= excess;
        while self.chapters.iter().map(|chapter| chapter.keys.len()).sum::<usize>() > most {
            let worths = self.chapters.iter().enumerate().flat_map(|(index, chapter)| {
                let worth =
                    |pair: &[Moment]| (pair[1].time - pair[0].time) / (pair[1].time - self.now.time).abs();
                chapter.keys.windows(2).map(worth).zip(1..).map(move |(worth, key)| (worth, index, key))
            });
            let Some((_, index, key)) = worths.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            self.chapters[index].keys.remove(key);
        }
    }
}

#[cfg(test)]
mod tests {
    use ohajiki_formats::Source;

    use super::*;

    fn chapter(time: f64) -> Chapter {
        Chapter::new(Source::open("table-unequal").unwrap(), None, time, 0).unwrap()
    }

    /// Goes to `time` as if that had been hard work, so that the moment is kept.
    fn reach(timeline: &mut Timeline, time: f64) -> String {
        timeline.aim(Goal::Time(time));
        timeline.work = 2 * KEY_WORK;
        while !timeline.work().unwrap() {}
        timeline.now.run.scene_text()
    }

    fn kept(timeline: &Timeline) -> usize {
        timeline.chapters.iter().map(|chapter| chapter.keys.len()).sum()
    }

    #[test]
    fn long_play_keeps_few_moments_and_still_rewinds_exactly() {
        let mut timeline = Timeline::new(chapter(0.0));
        let seen: Vec<_> = (0..2000).map(|time| reach(&mut timeline, f64::from(time))).collect();
        assert_eq!(kept(&timeline), KEYS[1]);
        for time in [1998, 3, 1234, 0, 777] {
            assert_eq!(reach(&mut timeline, f64::from(time)), seen[time as usize]);
        }
    }

    #[test]
    fn the_oldest_of_many_edits_become_final() {
        let mut timeline = Timeline::new(chapter(0.0));
        for time in (1..=1000).map(f64::from) {
            reach(&mut timeline, time);
            timeline.branch(chapter(time));
        }
        assert!(kept(&timeline) <= KEYS[1]);
        reach(&mut timeline, 0.0);
        assert_eq!(timeline.now.time, 801.0, "the last 200 are remembered");
    }
}
