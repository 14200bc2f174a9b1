//! `ohajiki compress`: the balls grow as they move, to a packing or until they jam.

use ohajiki::{Compression, CompressionTarget, Scene};

use crate::choice::Method;
use crate::error::Error;
use crate::number::{Number, Scalar};
use crate::observer::{Observer, Progress};
use crate::plan;
use crate::report::{Report, Stopped};
use crate::run::Run;
use crate::run::core::{Core, Engine};
use crate::scene::Defaults;
use crate::slicer::Slicer;

/// The grown balls, and how they came to be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compressed {
    /// A run that starts from them.
    pub run: Run,
    /// Their state, with the growth's time and counts, and its last compressibility factor.
    pub report: Report,
}

pub(crate) struct Growth {
    /// The packing to stop at, if not at jamming.
    packing: Option<Number>,
    rate: Number,
}

impl Run {
    /// Grows the balls `to` a packing, or to `"jam"`. The largest diameter grows at `rate` thermal speeds,
    /// or at 0.01. If `observer` stops it, the result is as far as it came.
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
        let packing =
            (!to.trim().eq_ignore_ascii_case("jam")).then(|| plan::time(to, "--to", self)).transpose();
        let packing = packing.map_err(|_| {
            Error::input("give a packing such as 0.6, or the word jam").in_file(format_args!("--to {to}"))
        })?;
        let rate = plan::time(rate.unwrap_or("0.01"), "--rate", self)?.into();
        let growth = Growth { packing: packing.map(Number::from), rate };
        let mut compressed = self.core.compress(&growth, &self.defaults, observer)?;
        compressed.run.inputs.clone_from(&self.inputs);
        Ok(compressed)
    }
}

impl Growth {
    pub fn apply<T: Scalar, const D: usize>(
        &self,
        scene: Scene<T, D>,
        digits: u32,
        defaults: &Defaults,
        observer: &mut dyn Observer,
    ) -> Result<Compressed, Error> {
        let target = self
            .packing
            .as_ref()
            .map_or(CompressionTarget::Jam, |packing| CompressionTarget::Packing(T::of(packing, digits)));
        let mut compression = Compression::new(scene, target, T::of(&self.rate, digits))?;
        // Random packings jam near these values, which is enough to draw a bar by.
        let goal = self.packing.as_ref().map_or(if D == 2 { 0.86 } else { 0.65 }, Number::to_f64);
        let (first, mut slicer) = (compression.packing().to_f64(), Slicer::new());
        let stopped = loop {
            if compression.step()? {
                break if self.packing.is_some() { Stopped::Packing } else { Stopped::Jam };
            }
            if slicer.is_pause_due() {
                let packing = compression.packing().to_f64();
                let fraction = ((packing - first) / (goal - first)).clamp(0.0, 0.99);
                if observer.pause(&Progress { stage: &format!("packing {packing:.6}"), fraction }).is_break()
                {
                    break Stopped::Interrupt;
                }
            }
        };
        let engine = Engine::new(compression.scene(), Method::Event, T::of(&defaults.dt, digits))?;
        let (run, totals) = (Run::new(Box::new(Core::new(engine)), defaults.clone()), compression.totals());
        let report = Report {
            time: totals.time.into(),
            stopped_by: Some(stopped),
            ball_collisions: totals.ball_collisions,
            wall_collisions: totals.wall_collisions,
            approximations: totals.approximations,
            compressibility_factor: compression.compressibility_factor().map(T::into),
            ..run.report()
        };
        Ok(Compressed { run, report })
    }
}
