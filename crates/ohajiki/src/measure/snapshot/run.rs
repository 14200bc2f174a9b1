//! The balls, collisions and totals of a snapshot.

use std::array;
use std::sync::Arc;

use super::{Vector3, padded};
use crate::measure::measurable::Measurable;
use crate::number::Real;
use crate::record::Collision;
use crate::vector::Vector;

/// A ball in play.
#[derive(Clone)]
pub(in crate::measure) struct Particle {
    pub number: usize,
    pub name: Option<Arc<str>>,
    /// From the lower corner of the scene's box, if it has one.
    pub position: [f64; 3],
    /// The widths of a periodic box that it has crossed.
    pub image: [f64; 3],
    pub velocity: Vector3,
    pub speed_squared: f64,
    pub radius: f64,
    pub mass: f64,
}

/// A run of any method, number type and dimension.
pub(in crate::measure) trait Run {
    /// Shows `each` the balls in play, of any mass.
    fn each_ball(&self, each: &mut dyn FnMut(&Particle));

    /// The count of all balls, in play or not.
    fn ball_count(&self) -> usize;

    /// Whether a ball in play has an infinite mass.
    fn has_immovable_balls(&self) -> bool;

    /// Shows `each` the collisions that the run's last advance recorded.
    fn each_collision(&self, each: &mut dyn FnMut(&Collision<f64, 3>));

    /// See [`Totals::approximations`](crate::Totals::approximations).
    fn approximations(&self) -> f64;

    /// The potential energy of the balls in each other's steps.
    fn step_energy(&self) -> f64;

    /// The integral of the kinetic energy, the virial, and the impulse on the room's boundary.
    fn integrals(&self) -> [f64; 3];
}

pub(super) struct TypedRun<'a, R, T, const D: usize> {
    pub run: &'a R,
    pub origin: &'a Vector<T, D>,
}

impl<R: Measurable<T, D>, T: Real, const D: usize> Run for TypedRun<'_, R, T, D> {
    fn each_ball(&self, each: &mut dyn FnMut(&Particle)) {
        for (number, (ball, image)) in self.run.balls_and_images().enumerate() {
            if !ball.pocketed {
                each(&Particle {
                    number,
                    position: padded(&(ball.position - self.origin)),
                    image: array::from_fn(|k| image.get(k).map_or(0.0, |&turns| turns.into())),
                    velocity: Vector(padded(&ball.velocity)),
                    speed_squared: ball.velocity.squared().to_f64(),
                    radius: ball.radius.to_f64(),
                    mass: ball.mass.to_f64(),
                    name: ball.name,
                });
            }
        }
    }

    fn ball_count(&self) -> usize {
        self.run.balls_and_images().count()
    }

    fn has_immovable_balls(&self) -> bool {
        self.run.balls_and_images().any(|(ball, _)| !ball.mass.is_finite() && !ball.pocketed)
    }

    fn each_collision(&self, each: &mut dyn FnMut(&Collision<f64, 3>)) {
        let vector = |vector: &Vector<T, D>| Vector(padded(vector));
        for collision in self.run.recorded().unwrap_or_default() {
            let ([before, other_before], [after, other_after]) = (&collision.before, &collision.after);
            each(&Collision {
                time: collision.time.to_f64(),
                ball: collision.ball,
                other: collision.other,
                point: vector(&collision.point),
                impulse: collision.impulse.to_f64(),
                before: [vector(before), vector(other_before)],
                after: [vector(after), vector(other_after)],
                normal: vector(&collision.normal),
                curvature: collision.curvature.to_f64(),
            });
        }
    }

    fn approximations(&self) -> f64 {
        self.run.totals().approximations as f64
    }

    fn step_energy(&self) -> f64 {
        self.run.step_energy().to_f64()
    }

    fn integrals(&self) -> [f64; 3] {
        let totals = self.run.totals();
        [totals.kinetic_integral, totals.virial, totals.side_impulse].map(|total| total.to_f64())
    }
}
