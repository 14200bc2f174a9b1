//! `ohajiki compress`: the balls grow as they move, to a packing or until they jam.

use ohajiki::Measure;
use ohajiki_scene::{Error, Method, Number};

use crate::observer::{Observer, Progress};
use crate::report::{Report, Stopped};
use crate::run::Run;

/// The grown balls, and how they came to be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compressed {
    /// A run that starts from them.
    pub run: Run,
    /// Their state, with the growth's time and counts, and its last compressibility factor.
    pub report: Report,
}

impl Run {
    /// Grows the balls `to` a packing, or to `"jam"`. The largest diameter grows at `rate` thermal speeds,
    /// or at 0.01. If `observer` stops it, the result is as far as it came.
    ///
    /// What this run measures is measured of the grown balls. Jammed ones also get their contacts and rattlers.
    pub fn compress(
        &self,
        to: &str,
        rate: Option<&str>,
        observer: &mut dyn Observer,
    ) -> Result<Compressed, Error> {
        if self.method() != Method::Event {
            return Err(Error::input(format!(
                "the {} method cannot grow balls: use the event method",
                self.method()
            )));
        }
        let packing = (!to.trim().eq_ignore_ascii_case("jam"))
            .then(|| self.option(to, "--to").map(Number::from))
            .transpose();
        let packing = packing.map_err(|_| {
            Error::input("give a packing such as 0.6, or the word jam").in_option(format_args!("--to {to}"))
        })?;
        let rate = self.option(rate.unwrap_or("0.01"), "--rate")?.into();
        let mut growth = self.core.compression(packing.as_ref(), &rate)?;
        // Random packings jam near these values, which is enough to draw a bar by.
        let goal = packing.as_ref().map_or(if self.dimensions() == 2 { 0.86 } else { 0.65 }, Number::to_f64);
        let first = growth.packing();
        let stopped = loop {
            if growth.step()? {
                break if packing.is_some() { Stopped::Packing } else { Stopped::Jam };
            }
            let packing = growth.packing();
            let fraction = ((packing - first) / (goal - first)).clamp(0.0, 0.99);
            if observer.pause(&Progress::new(&format!("packing {packing:.6}"), fraction)).is_break() {
                break Stopped::Interrupt;
            }
        };
        let contacts = (stopped == Stopped::Jam).then_some(Measure::Contacts);
        let (core, report) =
            growth.finish(&self.defaults, &[self.measures(), contacts.as_slice()].concat())?;
        let run = Run { inputs: self.inputs.clone(), ..Run::new(core, self.defaults.clone()) };
        Ok(Compressed { run, report: Report { stopped_by: Some(stopped), ..report } })
    }
}
