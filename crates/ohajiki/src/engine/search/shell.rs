//! The sphere that a ball stays in until its neighbours are found again.

use super::Search;
use crate::engine::world::World;
use crate::number::Real;
use crate::physics::flight::Motion;
use crate::vector::Vector;

/// A shell this wide is never left.
pub(super) const WIDEST: f64 = 1e100;

impl<const D: usize> Search<D> {
    /// How far a ball may go from the centre of its shell.
    #[inline(always)]
    pub fn skin(&self, ball: usize) -> f64 {
        self.tiers[usize::from(self.shells[ball].tier)].skin
    }

    /// Whether a ball at `position` is within its shell.
    #[inline]
    pub fn is_in_shell(&self, ball: usize, position: [f64; D]) -> bool {
        self.shells
            .get(ball)
            .is_none_or(|shell| (Vector(position) - Vector(shell.centre)).length() <= self.skin(ball))
    }

    /// A time for which a ball with this motion surely stays in its shell.
    #[inline(always)]
    pub fn time_to_exit<T: Real>(&self, ball: usize, motion: &Motion<T, D>) -> f64 {
        let Some(shell) = self.shells.get(ball) else { return f64::INFINITY };
        let skin = self.skin(ball);
        let (position, velocity) = (motion.position.to_f64(), motion.velocity.to_f64());
        let (mut a, mut b, mut c) = (0.0, 0.0, 0.0);
        for k in 0..D {
            let d = position[k] - shell.centre[k];
            (a, b, c) = (a + velocity[k] * velocity[k], b + d * velocity[k], c + d * d);
        }
        if skin >= WIDEST {
            return f64::INFINITY;
        }
        let mut longest = f64::INFINITY;
        if !motion.acceleration.is_zero() {
            // The squared distance is a quartic. Up to about the time of crossing the shell, its last two terms
            // are bounded by a quadratic one.
            let pull = Vector(motion.acceleration.to_f64());
            let offset = Vector(position) - Vector(shell.centre);
            longest = 2.0 * skin / (a + pull.length() * skin).sqrt();
            let bend =
                pull.dot(&Vector(velocity)).max(0.0) * longest + 0.25 * pull.squared() * longest * longest;
            a += pull.dot(&offset).max(0.0) + bend;
        }
        if a > 0.0 {
            (((b * b - a * (c - skin * skin)).max(0.0).sqrt() - b) / a).max(0.0).min(longest)
        } else {
            f64::INFINITY
        }
    }

    /// Follows a ball that has been wrapped back by `turns` widths.
    #[cold]
    pub fn follow<T: Real>(&mut self, world: &World<T, D>, ball: usize, turns: [i32; D]) {
        if let Some(shell) = self.shells.get_mut(ball) {
            (0..D).for_each(|k| shell.centre[k] -= f64::from(turns[k]) * world.period.approximate[k]);
        }
        for (_, image) in self.wall_lists.get_mut(ball).into_iter().flatten() {
            (0..D).for_each(|k| image[k] -= f64::from(turns[k]));
        }
    }
}
