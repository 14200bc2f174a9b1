//! The times at which a run is sampled.

use ohajiki::signal::Ticks;
use ohajiki::{Decimal, Real};
use ohajiki_run::Run;
use ohajiki_scene::Number;

/// Times in order, each rounded once to a run's arithmetic.
pub(crate) enum Samples {
    Even(Ticks<Decimal>),
    /// 0, and then 10^(`next` / `per_decade`) and so on.
    Decades {
        per_decade: i64,
        next: i64,
    },
}

impl Samples {
    /// The first of the times that `run` has neither passed nor been sampled at.
    pub fn upcoming(&mut self, run: &Run) -> Number {
        let now = run.time();
        let is_past =
            |time: &Number| *time < now || run.written.last_sample.as_ref().is_some_and(|last| time <= last);
        match self {
            Self::Even(ticks) => {
                // A time just short of the clock can round to it, so the search starts a little early.
                let digits = run.arithmetic().digits().saturating_sub(2).max(1);
                ticks.skip_to(&(now.to_decimal() * (Decimal::int(1) - Decimal::epsilon(digits))));
                loop {
                    let time = run.round(&ticks.upcoming().into());
                    if !is_past(&time) {
                        return time;
                    }
                    ticks.next();
                }
            }
            Self::Decades { .. } if !is_past(&0.0.into()) => now,
            Self::Decades { per_decade, next } => loop {
                let (decade, step) = (next.div_euclid(*per_decade), next.rem_euclid(*per_decade));
                let time = format!("{}e{decade}", libm::exp10(step as f64 / *per_decade as f64));
                let time = run.round(&Decimal::parse(&time, 0).unwrap_or_else(Decimal::infinity).into());
                if !is_past(&time) {
                    return time;
                }
                *next += 1;
            },
        }
    }
}
