//! What the two surfaces of a contact are made of, and the tangential law.

use crate::number::Real;
use crate::scene::Scene;
use crate::vector::Vector;

/// The coefficients of one contact.
#[derive(Clone, Debug)]
pub(crate) struct Material<T> {
    pub restitution: T,
    /// Coulomb's coefficient. It may be infinite.
    pub friction: T,
    pub tangential_restitution: T,
}

impl<T: Real> Material<T> {
    /// The scene's own: between balls, and for every shape that names no other.
    #[inline]
    pub fn of<const D: usize>(scene: &Scene<T, D>) -> Self {
        Self {
            restitution: scene.restitution.clone(),
            friction: scene.friction.clone(),
            tangential_restitution: scene.tangential_restitution.clone(),
        }
    }

    /// One with no friction.
    pub fn smooth(restitution: T) -> Self {
        Self { restitution, friction: T::zero(), tangential_restitution: T::zero() }
    }

    /// This material with a shape's own restitution, friction and tangential restitution, where it has them.
    pub fn with(&self, [restitution, friction, tangential_restitution]: [&Option<T>; 3]) -> Self {
        let or = |own: &Option<T>, usual: &T| own.as_ref().unwrap_or(usual).clone();
        Self {
            restitution: or(restitution, &self.restitution),
            friction: or(friction, &self.friction),
            tangential_restitution: or(tangential_restitution, &self.tangential_restitution),
        }
    }

    #[inline]
    pub fn is_rough(&self) -> bool {
        !self.friction.is_zero()
    }

    /// The restitution of an impact that closes at `speed`, which rises to 1 as that falls from `elastic_below` to 0.
    /// The fifth root is that of viscoelastic spheres.
    #[inline(always)]
    pub fn restitution_at(&self, speed: impl FnOnce() -> T, elastic_below: &T) -> T {
        if elastic_below.is_zero() {
            self.restitution.clone()
        } else {
            self.slow_restitution(speed(), elastic_below)
        }
    }

    #[inline(never)]
    fn slow_restitution(&self, speed: T, elastic_below: &T) -> T {
        if speed >= *elastic_below {
            return self.restitution.clone();
        }
        let fifth = T::int(1).with_digits(elastic_below.digits()) / T::int(5);
        let loss = if speed > T::zero() { (speed / elastic_below).pow(&fifth) } else { T::zero() };
        T::int(1) - (T::int(1) - &self.restitution) * loss
    }

    /// Whether every impact reverses the slip, which loses no energy.
    pub fn is_perfectly_rough(&self) -> bool {
        !self.friction.is_finite() && self.tangential_restitution == T::int(1)
    }

    /// Whether friction takes energy from an impact that slips.
    #[inline]
    pub fn has_lossy_friction(&self) -> bool {
        self.is_rough() && self.tangential_restitution != T::int(-1) && !self.is_perfectly_rough()
    }

    /// Whether friction is all that takes energy from an impact.
    #[inline]
    pub fn loses_by_friction_alone(&self) -> bool {
        self.has_lossy_friction() && self.restitution == T::int(1)
    }

    /// Whether impacts take energy, so that balls under gravity end up in a pile.
    #[inline]
    pub fn is_lossy(&self) -> bool {
        self.restitution < T::int(1) || self.has_lossy_friction()
    }

    /// The largest tangential impulse or force that goes with this `normal` one.
    #[inline]
    pub fn limit(&self, normal: &T) -> T {
        if normal.is_zero() { T::zero() } else { self.friction.clone() * normal }
    }

    /// The tangential law (Walton, 1993). The impulse opposes the `slip` of the two surfaces. It is the friction
    /// times the `normal` impulse, or what turns the slip into −β times itself, whichever is less.
    ///
    /// A unit impulse changes the slip by `mobility`. There is none if the contact is smooth or does not slip.
    ///
    /// In a pile the impulse aims at a `recoil` in place of no slip, and does not overshoot it, which would add energy.
    #[inline(always)]
    pub fn tangential_impulse(
        &self,
        slip: Vector<T, 3>,
        recoil: &Vector<T, 3>,
        mobility: &T,
        normal: &T,
    ) -> Option<Vector<T, 3>> {
        let (slip, bounce) = match self.tangential_restitution.clone() {
            bounce if recoil.is_zero() => (slip, bounce),
            bounce => (slip - recoil, bounce.lesser(T::zero())),
        };
        let speed = slip.length();
        if speed.is_zero() || !self.is_rough() || mobility.is_zero() {
            return None;
        }
        let direction = slip / &speed;
        let grips = speed / mobility * (bounce + T::int(1));
        Some(-direction * grips.lesser(self.limit(normal)))
    }
}
