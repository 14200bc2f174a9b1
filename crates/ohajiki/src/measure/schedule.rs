//! When to sample, so that sampling costs a fixed share of what the collisions cost.

use super::measurement::Field;
use super::snapshot::Snapshot;

/// Times that are about a set count of collisions apart.
///
/// Each is fixed in advance. A sample taken at a collision would always find two balls in contact.
#[derive(Clone, Debug, Default)]
pub(super) struct Schedule {
    /// The collisions wanted between samples.
    quota: f64,
    /// The time and the count of collisions at the last sample.
    time: f64,
    collisions: f64,
    interval: f64,
}

impl Schedule {
    /// A sample every so many mean `free_times`.
    pub fn new(snapshot: &Snapshot, free_times: f64) -> Self {
        let scales = snapshot.scales();
        Self {
            quota: free_times * scales.count.max(16.0) / 2.0,
            time: snapshot.time,
            collisions: snapshot.collisions,
            interval: free_times * scales.free_time,
        }
    }

    pub fn next_time(&self) -> f64 {
        (self.time + self.interval).max(self.time.next_up())
    }

    /// Plans the next sample, and returns the span of time that this one stands for.
    pub fn step(&mut self, snapshot: &Snapshot) -> f64 {
        let (span, collisions) = (self.interval, snapshot.collisions - self.collisions);
        (self.time, self.collisions) = (self.next_time(), snapshot.collisions);
        self.interval = (span * (self.quota / collisions).clamp(0.5, 2.0)).min(1e200);
        span
    }

    pub fn fields(&mut self) -> [(&'static str, Field<'_>); 4] {
        [
            ("quota", Field::Number(&mut self.quota)),
            ("time", Field::Number(&mut self.time)),
            ("collisions", Field::Number(&mut self.collisions)),
            ("interval", Field::Number(&mut self.interval)),
        ]
    }
}
