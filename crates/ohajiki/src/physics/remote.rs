//! Contact at a distance: a sphere round one centre that only one other centre feels.
//!
//! A taut string is the inside of such a sphere. A step of a potential is the same sphere, from either side,
//! with a price for crossing it. Both act along the line of centres, so they have no friction.

use super::approach::{Approach, Bearing};
use super::cluster::{Cluster, Contact};
use super::hop::Hops;
use crate::number::{Real, sum};
use crate::record::Other;
use crate::scene::shape::geometry::Form;
use crate::vector::Vector;

/// A remote contact's least rebound is this many times less than `least_rebound` × √(acceleration × distance).
/// A pendulum shows an error in its velocity far more plainly than a pile does.
const FINER: i64 = 200;

/// But its hops are at least half this many slacks high, so that an arithmetic of few digits can still see them.
const LEAST_HOP: i64 = 16;

/// One that closes no faster than this many least rebounds only hops.
const FASTEST_HOP: i64 = 8;

/// An elastic one is raised to its least rebound if it is this many times too slow.
pub(super) const REMOTE_LENIENCY: i64 = 2;

/// Twice the height of the least hop on a sphere with this bearing and slack.
#[inline(always)]
fn hop_length<T: Real, const D: usize>((bearing, slack): (&Bearing<T, D>, &T), hops: &Hops<T>) -> T {
    let usual = hops.least_rebound.squared() / bearing.curvature.abs() / T::int(FINER * FINER);
    usual.greater(slack.clone() * T::int(LEAST_HOP))
}

/// Whether a closing `speed` is that of a hop, for a centre that has this `velocity` and feels this `pull` at most.
#[inline(always)]
fn is_hop<T: Real, const D: usize>(
    speed: &T,
    velocity: &Vector<T, D>,
    pull: T,
    sphere: (&Bearing<T, D>, &T),
    hops: &Hops<T>,
) -> bool {
    let press = velocity.squared() * sphere.0.curvature.abs() + pull;
    *speed <= T::zero()
        || speed.squared() <= hop_length(sphere, hops) * press * T::int(FASTEST_HOP * FASTEST_HOP)
}

impl<T: Real, const D: usize> Approach<T, D> {
    /// The same relative motion, within a sphere of this `radius` round the other centre.
    #[inline(always)]
    pub fn within(self, radius: T) -> Self {
        Self { form: Form::Inside, reach: radius, ..self }
    }

    /// The same, outside such a sphere.
    #[inline(always)]
    pub fn outside(self, radius: T) -> Self {
        Self { form: Form::Outside, reach: radius, ..self }
    }

    /// Whether it closes at so low a `speed` that it may be hopping along the sphere.
    #[inline(always)]
    pub fn only_hops(&self, bearing: &Bearing<T, D>, speed: &T, hops: &Hops<T>) -> bool {
        let pull = self.acceleration.size() + &hops.gravity;
        is_hop(speed, &self.velocity, pull, (bearing, &self.slack), hops)
    }

    /// The wait until a centre reaches the sphere that it is [`within`](Self::within). See [`wait`](Self::wait).
    #[inline(always)]
    pub fn wait_for_exit(&self, horizon: &T, limit: &T) -> Option<T> {
        if !self.is_straight() {
            return self.wait(horizon, limit, |_| true);
        }
        // The greater root of |d + ut| = reach, in the form that does not cancel.
        let (a, b) = (self.velocity.squared(), self.offset.dot(&self.velocity));
        let room = self.reach.squared() - self.offset.squared();
        if room <= self.reach.clone() * &self.slack * T::int(4) && self.touches() {
            let rate = self.rate(&self.bearing());
            if rate.is_zero() {
                return self.wait(horizon, limit, |_| true);
            } else if rate < T::zero() {
                return Some(T::zero());
            }
        }
        let root = (b.squared() + a.clone() * &room).greater(T::zero()).sqrt();
        let (above, below) = if b > T::zero() { (room, root + b) } else { (root - b, a) };
        (below > T::zero()).then(|| above / below)
    }
}

impl<T: Real, const D: usize> Contact<T, D> {
    /// Whether it is of a string or a step, and not of two surfaces.
    pub fn is_remote(&self) -> bool {
        matches!(self.other, Other::Bond(_) | Other::Step(_))
    }

    /// The least rebound of a remote contact whose gap is pressed shut with the acceleration `press`.
    pub(super) fn remote_rebound(&self, press: T, hops: &Hops<T>) -> T {
        (hop_length((&self.bearing, &self.slack), hops) * press).sqrt()
    }
}

impl<T: Real, const D: usize> Cluster<T, D> {
    /// Whether a remote contact closes as slowly as it does in the hops of a swing, which are no collisions.
    pub(super) fn only_hops(&self, contact: &Contact<T, D>, hops: &Hops<T>) -> bool {
        contact.is_remote() && {
            let velocity = self.relative(contact, |member| &member.velocity);
            is_hop(
                &-self.rate(contact),
                &velocity,
                hops.gravity.clone(),
                (&contact.bearing, &contact.slack),
                hops,
            )
        }
    }

    /// Whether it has a string or a step, and no contact that loses energy.
    pub(super) fn is_elastic_and_remote(&self) -> bool {
        self.contacts.iter().any(Contact::is_remote) && self.contacts.iter().all(Contact::is_elastic)
    }

    /// The velocity and the kinetic energy of the centre of mass, if strings or steps join members that nothing
    /// else holds. A raised rebound must not be paid for out of that motion, or it would change their momentum.
    pub(super) fn free_drift(&self) -> Option<(Vector<T, D>, T)> {
        let is_free = self.contacts.iter().any(Contact::is_remote)
            && self.contacts.iter().all(|contact| contact.second.is_some())
            && self.members.iter().all(|member| member.is_movable());
        is_free.then(|| {
            let mass = sum(self.members.iter().map(|member| T::int(1) / &member.inverse_mass));
            let momenta = self.members.iter().map(|member| &member.velocity / member.inverse_mass.clone());
            let velocity = momenta.fold(Vector::zero(), |total, momentum| total + momentum) / mass.clone();
            let energy = velocity.squared() * mass.half();
            (velocity, energy)
        })
    }
}
