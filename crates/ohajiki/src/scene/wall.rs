//! Fixed shapes.

use crate::number::Real;
use crate::vector::Vector;

/// A fixed shape that balls bounce off.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall<T = f64, const D: usize = 2> {
    /// Its form and place.
    pub shape: Shape<T, D>,
    /// Its restitution, if not the scene's.
    pub restitution: Option<T>,
    /// Its friction, if not the scene's.
    pub friction: Option<T>,
}

/// The form of a [`Wall`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape<T = f64, const D: usize = 2> {
    /// Everything behind the plane `normal`·x + `offset` = 0.
    HalfSpace {
        /// Of any length; it points to where the balls are.
        normal: Vector<T, D>,
        /// The plane's constant term.
        offset: T,
    },
    /// In 2D: a thin, two-sided line with ends.
    Segment {
        /// One end.
        from: Vector<T, D>,
        /// The other end.
        to: Vector<T, D>,
    },
    /// A circle, or a sphere in 3D.
    Circle {
        /// Its centre.
        center: Vector<T, D>,
        /// Its radius.
        radius: T,
        /// Whether it is a container. If not, it is a peg.
        inside: bool,
    },
    /// In 2D: a thin, two-sided part of a circle, with ends.
    Arc {
        /// The circle's centre.
        center: Vector<T, D>,
        /// The circle's radius.
        radius: T,
        /// Where it starts, in degrees anticlockwise from +x.
        from: T,
        /// Where it ends, going anticlockwise.
        to: T,
    },
}

impl<T, const D: usize> Shape<T, D> {
    /// The same shape with each number and each vector converted, as to another number type.
    pub fn map<U, const E: usize>(
        &self,
        number: impl Fn(&T) -> U,
        vector: impl Fn(&Vector<T, D>) -> Vector<U, E>,
    ) -> Shape<U, E> {
        match self {
            Self::HalfSpace { normal, offset } => {
                Shape::HalfSpace { normal: vector(normal), offset: number(offset) }
            }
            Self::Segment { from, to } => Shape::Segment { from: vector(from), to: vector(to) },
            Self::Circle { center, radius, inside } => {
                Shape::Circle { center: vector(center), radius: number(radius), inside: *inside }
            }
            Self::Arc { center, radius, from, to } => Shape::Arc {
                center: vector(center),
                radius: number(radius),
                from: number(from),
                to: number(to),
            },
        }
    }
}

impl<T: Real, const D: usize> Wall<T, D> {
    /// A wall of this shape, with the scene's restitution and friction.
    pub fn new(shape: Shape<T, D>) -> Self {
        Self { shape, restitution: None, friction: None }
    }

    /// The plane through `point`, whose `normal` points to where the balls are.
    pub fn half_space(normal: impl Into<Vector<T, D>>, point: impl Into<Vector<T, D>>) -> Self {
        let normal = normal.into();
        Self::new(Shape::HalfSpace { offset: -normal.dot(&point.into()), normal })
    }

    /// A thin line between two points, in 2D.
    pub fn segment(from: impl Into<Vector<T, D>>, to: impl Into<Vector<T, D>>) -> Self {
        Self::new(Shape::Segment { from: from.into(), to: to.into() })
    }

    /// A circle or sphere that balls stay outside.
    pub fn peg(center: impl Into<Vector<T, D>>, radius: T) -> Self {
        Self::new(Shape::Circle { center: center.into(), radius, inside: false })
    }

    /// A circle or sphere that balls stay inside.
    pub fn container(center: impl Into<Vector<T, D>>, radius: T) -> Self {
        Self::new(Shape::Circle { center: center.into(), radius, inside: true })
    }

    /// A thin arc in 2D, anticlockwise between two angles in degrees.
    pub fn arc(center: impl Into<Vector<T, D>>, radius: T, from: T, to: T) -> Self {
        Self::new(Shape::Arc { center: center.into(), radius, from, to })
    }

    /// Sets its own restitution.
    pub fn with_restitution(self, restitution: T) -> Self {
        Self { restitution: Some(restitution), ..self }
    }

    /// Sets its own friction.
    pub fn with_friction(self, friction: T) -> Self {
        Self { friction: Some(friction), ..self }
    }
}
