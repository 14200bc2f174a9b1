//! The balls' spins, and friction on the lone contact's path.

use super::Engine;
use super::world::World;
use crate::number::Real;
use crate::physics::material::Material;
use crate::physics::rotation::{Rotation, mobility};
use crate::record::Other;
use crate::scene::Ball;
use crate::vector::Vector;

impl<T: Real, const D: usize> World<T, D> {
    /// Gives every ball a rotation, if they have none yet.
    pub fn allow_spin(&mut self) {
        self.has_spin = true;
        self.rotations.resize(self.flights.len(), self.rotation_of(Vector::zero(), None));
    }

    pub(super) fn rotation_of(&self, spin: Vector<T, 3>, inertia: Option<T>) -> Rotation<T> {
        Rotation {
            spin,
            inertia: inertia.unwrap_or_else(|| self.setting.usual_inertia().with_digits(self.digits)),
        }
    }

    /// A ball's rotation at its anchor.
    #[inline]
    pub fn rotation(&self, ball: usize) -> Rotation<T> {
        self.rotations.get(ball).cloned().unwrap_or_else(|| self.rotation_of(Vector::zero(), None))
    }

    /// Sets a ball's spin at its anchor.
    #[inline]
    pub fn set_spin(&mut self, ball: usize, spin: Vector<T, 3>) {
        if !self.has_spin && !spin.is_zero() {
            self.allow_spin();
        }
        if let Some(rotation) = self.rotations.get_mut(ball) {
            rotation.spin = spin;
        }
    }

    pub(super) fn spin(&self, ball: usize, time: &T) -> Vector<T, 3> {
        let (Some(rotation), flight) = (self.rotations.get(ball), &self.flights[ball]) else {
            return Vector::zero();
        };
        let lag = time.clone() - &flight.time;
        match (self.courses.get(ball), &self.setting.cloth) {
            (Some(course), Some(cloth)) if self.is_movable(ball) => cloth.spin_after(
                course,
                &flight.velocity,
                rotation,
                &flight.radius,
                &lag,
                &self.tolerance.rounding,
            ),
            (Some(course), None) if !course.spin_rate.is_zero() => &course.spin_rate * lag + &rotation.spin,
            _ => rotation.spin.clone(),
        }
    }

    /// A ball's inertia, unless it goes without saying: both in this scene, and for the ball by itself.
    pub(super) fn stated_inertia(&self, ball: usize) -> Option<T> {
        let inertia = &self.rotations.get(ball)?.inertia;
        let is_usual = *inertia == Ball::<T, D>::sphere_inertia() && *inertia == self.setting.usual_inertia();
        (!is_usual).then(|| inertia.clone())
    }

    /// The slip at the contact of one ball or two that are anchored now, given their relative `velocity`.
    #[inline(always)]
    pub(super) fn slip(
        &self,
        balls: impl IntoIterator<Item = usize>,
        velocity: Vector<T, 3>,
        normal: &Vector<T, 3>,
    ) -> Vector<T, 3> {
        let mut slip = velocity.across(normal);
        for ball in balls {
            slip += self.rotations[ball].surface_velocity(normal, &self.flights[ball].radius);
        }
        slip
    }

    /// Adds friction to the bounce of one ball or two that are anchored now, given their relative `velocity` and any
    /// `recoil`, the unit `normal` and the normal `impulse`. Returns their spins before.
    #[inline(always)]
    pub(super) fn apply_friction<const N: usize>(
        &mut self,
        balls: [usize; N],
        material: &Material<T>,
        [velocity, recoil]: [Vector<T, 3>; 2],
        normal: &Vector<T, D>,
        impulse: &T,
    ) -> [Vector<T, 3>; N] {
        let (normal, before) = (normal.resized(), balls.map(|ball| self.rotations[ball].spin.clone()));
        let (slip, mut ends) =
            (self.slip(balls, velocity, &normal), [(); 2].map(|()| (T::zero(), T::zero())));
        for (&ball, end) in balls.iter().zip(&mut ends) {
            let leverage = self.rotations[ball].leverage(&self.flights[ball].radius);
            *end = (self.inverse_mass(ball).clone(), leverage);
        }
        let Some(friction) = material.tangential_impulse(slip, &recoil, &mobility(ends), impulse) else {
            return before;
        };
        for (ball, sign) in balls.into_iter().zip([1, -1]) {
            let (flight, inverse_mass) = (&mut self.flights[ball], &self.masses.of(ball).inverse);
            flight.velocity += friction.resized() * inverse_mass * T::int(sign);
            let gain = self.rotations[ball].gain(&friction, &normal, &flight.radius, inverse_mass);
            self.rotations[ball].spin += gain;
        }
        before
    }
}

impl<T: Real, const D: usize> Engine<T, D> {
    /// [Applies friction](World::apply_friction) to two balls, of which the first has just gained the momentum `push` × `normal`.
    #[inline(never)]
    pub(super) fn apply_pair_friction<const BENT: bool>(
        &mut self,
        [ball, other]: [usize; 2],
        normal: Vector<T, D>,
        push: T,
    ) -> [Vector<T, 3>; 2] {
        let (length, material) = (normal.length(), self.world.material(ball, other));
        let (normal, impulse, world @ World { flights, .. }) = (normal / &length, length * push, &self.world);
        let relative = &flights[ball].velocity - &flights[other].velocity;
        let mut recoil = Vector::zero();
        if BENT {
            let gained = (world.inverse_mass(ball).clone() + world.inverse_mass(other)) * &impulse;
            let closing = gained - normal.dot(&relative);
            recoil = self.recoil((ball, Other::Ball(other)), &material, &normal, &closing, &Vector::zero());
        }
        self.world.apply_friction([ball, other], &material, [relative.resized(), recoil], &normal, &impulse)
    }
}
