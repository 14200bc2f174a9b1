//! The forms of walls. This file lists them and their fields; all that a shape does is in its own file.

mod arc;
mod circle;
pub(crate) mod geometry;
mod half_space;
mod segment;

use self::geometry::Geometry;
use super::range::{Range, Visitor, visit_vector};
use crate::number::Real;
use crate::vector::Vector;

/// The form of a [`Wall`](crate::Wall).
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

impl<T: Real, const D: usize> Shape<T, D> {
    /// The same shape, moved by `shift`.
    pub fn shifted(&self, shift: &Vector<T, D>) -> Self {
        match self {
            Self::HalfSpace { normal, offset } => {
                Self::HalfSpace { normal: normal.clone(), offset: offset.clone() - normal.dot(shift) }
            }
            Self::Segment { .. } | Self::Circle { .. } | Self::Arc { .. } => {
                self.map(T::clone, |point| point + shift)
            }
        }
    }

    pub(crate) fn geometry(&self) -> Box<dyn Geometry<T, D> + '_> {
        match self {
            Self::HalfSpace { normal, offset } => Box::new(half_space::HalfSpace { normal, offset }),
            Self::Segment { from, to } => Box::new(segment::Segment { from, to }),
            Self::Circle { center, radius, inside } => {
                Box::new(circle::Circle { center, radius, inside: *inside })
            }
            Self::Arc { center, radius, from, to } => Box::new(arc::Arc { center, radius, from, to }),
        }
    }

    /// Whether it is a part of the [`Room`](crate::Room)'s boundary, and not an obstacle within the room.
    pub(crate) fn bounds_room(&self) -> bool {
        self.geometry().extent().is_none()
    }

    /// Shows `visit` each number, with its key and its range.
    pub(super) fn visit(&mut self, visit: &mut Visitor<T>) {
        match self {
            Self::HalfSpace { normal, offset } => {
                visit_vector("normal", normal, visit);
                visit("offset", Range::Any, offset);
            }
            Self::Segment { from, to } => {
                visit_vector("from", from, visit);
                visit_vector("to", to, visit);
            }
            Self::Circle { center, radius, inside } => {
                visit_vector("center", center, visit);
                visit("radius", if *inside { Range::Positive } else { Range::NotNegative }, radius);
            }
            Self::Arc { center, radius, from, to } => {
                visit_vector("center", center, visit);
                visit("radius", Range::Positive, radius);
                visit("arc", Range::Any, from);
                visit("arc", Range::Any, to);
            }
        }
    }
}
