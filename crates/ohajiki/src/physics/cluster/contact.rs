//! One contact of a cluster.

use crate::number::Real;
use crate::physics::approach::{Approach, Bearing, Tolerance};
use crate::physics::drive::ActiveWall;
use crate::physics::material::Material;
use crate::physics::reaction::Reaction;
use crate::record::Other;
use crate::scene::shape::geometry::Stretch;
use crate::vector::Vector;

/// Where a member of a cluster touches another member or a wall.
#[derive(Clone, Debug)]
pub(crate) struct Contact<T, const D: usize> {
    /// The member that the normal points to.
    pub first: usize,
    /// The member that it points from, unless that is a wall.
    pub second: Option<usize>,
    pub other: Other,
    /// Whether that is a part of the room's boundary, whose impulses count towards the pressure.
    pub bounds_room: bool,
    pub bearing: Bearing<T, D>,
    pub material: Material<T>,
    /// The slip that friction is to leave. It is 0 except in a pile, where it takes back an earlier slip.
    pub recoil: Vector<T, 3>,
    /// See [`is_elastic`](Self::is_elastic).
    pub is_lossy: bool,
    /// The tangent of the angle by which a [cushion's nose](Self::at_nose) pushes down; 0 elsewhere.
    pub slant: T,
    /// The speed at which growth alone shuts the gap.
    pub growth: T,
    /// 0 if they touch. Only a pile that is under review, and a ball that [may rattle](Self::may_rattle), have wider contacts.
    pub gap: T,
    /// The gap that rounding could explain.
    pub slack: T,
    /// See [`Tolerance::least_speed`].
    pub least_speed: T,
    /// The speed at which it last closed in this impact; 0 if it has not.
    pub arrival: T,
    /// What its wall is doing, if that moves or has a temperature.
    pub active: Option<Box<ActiveWall<T, D>>>,
    /// The stretch of its wall, if that is a cylinder.
    pub cylinder: Option<Box<Stretch<T, D>>>,
}

impl<T: Real, const D: usize> Contact<T, D> {
    pub fn new(
        first: usize,
        second: Option<usize>,
        other: Other,
        approach: &Approach<T, D>,
        material: Material<T>,
        tolerance: &Tolerance<T>,
    ) -> Self {
        Self {
            first,
            second,
            other,
            bounds_room: false,
            bearing: approach.bearing(),
            is_lossy: material.restitution < T::int(1) || !tolerance.gravity.is_zero() && material.is_lossy(),
            material,
            slant: T::zero(),
            recoil: Vector::zero(),
            least_speed: tolerance.least_speed(&approach.slack),
            growth: approach.closing_growth(),
            gap: if approach.touches() { T::zero() } else { approach.gap() },
            slack: approach.slack.clone(),
            arrival: T::zero(),
            active: None,
            cylinder: None,
        }
    }

    /// Its members, each with the sign of the impulse that it takes.
    pub fn ends(&self) -> impl Iterator<Item = (usize, i64)> + use<T, D> {
        [(self.first, 1)].into_iter().chain(self.second.map(|second| (second, -1)))
    }

    /// Whether this is the same wall as `other` with the same normal, to rounding.
    pub fn repeats(&self, other: &Self) -> bool {
        let error = self.bearing.error.clone() + &other.bearing.error;
        self.other == other.other && (&self.bearing.normal - &other.bearing.normal).size() <= error
    }

    /// Whether it is with a side of the box or a wall.
    pub fn is_with_shape(&self) -> bool {
        matches!(self.other, Other::Side(_) | Other::Wall(_))
    }

    /// The force or impulse `vector` of its shape on its ball.
    pub fn reaction(&self, vector: Vector<T, D>) -> Reaction<T, D> {
        Reaction::new(self.other, vector, &self.bearing.normal, self.bounds_room)
    }

    /// Whether it is with a flat wall that can support a ball, which a shaken one cannot.
    pub fn is_flat(&self) -> bool {
        self.bearing.curvature.is_zero() && self.shake().is_none()
    }

    /// Whether its hops never die down. Under gravity friction alone can end them, and leave a pile.
    pub fn is_elastic(&self) -> bool {
        !self.is_lossy
    }
}
