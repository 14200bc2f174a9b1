//! The balls' masses. While they are all equal only one is stored, which leaves more of a large gas in the cache.

use super::memory::{large_vec, prefetch};
use crate::number::Real;

#[derive(Clone, Debug, PartialEq)]
#[repr(align(16))]
pub(crate) struct Mass<T> {
    /// Both are 0 if the mass is infinite, since such balls stay out of all sums.
    pub value: T,
    pub inverse: T,
}

impl<T: Real> Mass<T> {
    pub fn new(mass: T) -> Self {
        if mass.is_finite() {
            Self { value: mass.clone(), inverse: T::int(1) / mass }
        } else {
            Self { value: T::zero(), inverse: T::zero() }
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Masses<T> {
    masses: Vec<Mass<T>>,
    /// The bits of a ball's number that give its place in `masses`: none, or all.
    place_bits: usize,
    count: usize,
    /// How many balls to make room for, once they differ.
    capacity: usize,
}

impl<T: Real> Masses<T> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { masses: Vec::new(), place_bits: 0, count: 0, capacity }
    }

    #[inline(always)]
    pub fn of(&self, ball: usize) -> &Mass<T> {
        &self.masses[ball & self.place_bits]
    }

    #[inline(always)]
    pub fn prefetch(&self, balls: [usize; 2]) {
        if self.place_bits != 0 {
            balls.into_iter().for_each(|ball| prefetch(self.masses.as_ptr().wrapping_add(ball)));
        }
    }

    pub fn insert(&mut self, ball: usize, mass: Mass<T>) {
        match self.masses.first() {
            _ if self.place_bits != 0 => self.masses.insert(ball, mass),
            None => self.masses.push(mass),
            Some(shared) if *shared == mass => {}
            Some(shared) => {
                let mut masses = large_vec(self.capacity);
                masses.resize(self.count, shared.clone());
                masses.insert(ball, mass);
                (self.masses, self.place_bits) = (masses, usize::MAX);
            }
        }
        self.count += 1;
    }

    pub fn remove(&mut self, ball: usize) {
        if self.place_bits != 0 {
            self.masses.remove(ball);
        }
        self.count -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_ball_keeps_its_mass_as_others_come_and_go() {
        let (mut masses, mut expected) = (Masses::with_capacity(0), Vec::new());
        let changes = [(0, Some(2.0)), (0, None), (0, Some(4.0)), (1, Some(4.0)), (1, Some(8.0)), (0, None)];
        for (ball, mass) in changes {
            if let Some(mass) = mass {
                masses.insert(ball, Mass::new(mass));
                expected.insert(ball, mass);
            } else {
                masses.remove(ball);
                expected.remove(ball);
            }
            for (ball, &value) in expected.iter().enumerate() {
                assert_eq!(*masses.of(ball), Mass { value, inverse: 1.0 / value });
            }
        }
    }
}
