//! What a run must tell to be measured.

use crate::number::Real;
use crate::record::{Collision, Totals};
use crate::scene::{Ball, Scene};
use crate::simulation::Simulation;
use crate::stepper::Stepper;

/// A run that [`Measurements`](super::Measurements) can look at.
pub trait Measurable<T: Real, const D: usize> {
    /// The scene, whose balls are not used.
    fn setting(&self) -> &Scene<T, D>;

    /// The present time.
    fn time(&self) -> T;

    /// The collisions so far, of all kinds.
    fn collision_count(&self) -> u64;

    /// The counts and integrals so far.
    fn totals(&self) -> Totals<T>;

    /// Each ball as it is now, with how many widths of a periodic box it has crossed.
    fn balls_and_images(&self) -> impl Iterator<Item = (Ball<T, D>, [i32; D])>;

    /// The collisions that its last advance recorded. There are none unless it finds every collision exactly.
    fn recorded(&self) -> Option<&[Collision<T, D>]> {
        None
    }

    /// The potential energy that its balls have in each other's [steps](crate::Step).
    #[doc(hidden)]
    fn step_energy(&self) -> T {
        T::zero()
    }
}

/// Implements [`Measurable`] by the methods of the same names.
macro_rules! measurable {
    ($run:ident $(, $more:item)*) => {
        impl<T: Real, const D: usize> Measurable<T, D> for $run<T, D> {
            fn setting(&self) -> &Scene<T, D> {
                self.setting()
            }

            fn time(&self) -> T {
                self.time()
            }

            fn collision_count(&self) -> u64 {
                self.collision_count()
            }

            fn totals(&self) -> Totals<T> {
                self.totals()
            }

            $($more)*
        }
    };
}

measurable!(
    Simulation,
    fn balls_and_images(&self) -> impl Iterator<Item = (Ball<T, D>, [i32; D])> {
        self.balls_and_images()
    },
    fn recorded(&self) -> Option<&[Collision<T, D>]> {
        Some(self.recorded())
    },
    fn step_energy(&self) -> T {
        self.step_energy()
    }
);
measurable!(
    Stepper,
    fn balls_and_images(&self) -> impl Iterator<Item = (Ball<T, D>, [i32; D])> {
        self.balls().zip(self.images())
    }
);

/// A scene is a run that has not started.
impl<T: Real, const D: usize> Measurable<T, D> for Scene<T, D> {
    fn setting(&self) -> &Self {
        self
    }

    fn time(&self) -> T {
        T::zero()
    }

    fn collision_count(&self) -> u64 {
        0
    }

    fn totals(&self) -> Totals<T> {
        Totals::default()
    }

    fn balls_and_images(&self) -> impl Iterator<Item = (Ball<T, D>, [i32; D])> {
        self.balls.iter().cloned().map(|mut ball| {
            let image = self.bounds.as_ref().map_or([0; D], |bounds| bounds.wrap(&mut ball.position));
            (ball, image)
        })
    }
}
