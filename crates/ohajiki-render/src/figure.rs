//! The lines and circles that a stage is drawn with.

use ohajiki::Vector;
use serde::Serialize;

/// A place in space. In two dimensions z is 0.
pub(crate) type Point = [f64; 3];

/// The fill of one that is a `hole` lies outside it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Figure {
    Line {
        points: Vec<Point>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        hole: bool,
    },
    Circle {
        center: Point,
        radius: f64,
        hole: bool,
    },
}

impl Figure {
    pub fn line(points: impl IntoIterator<Item = Point>) -> Self {
        Self::Line { points: points.into_iter().collect(), hole: false }
    }

    pub fn disk(center: Point, radius: f64) -> Self {
        Self::Circle { center, radius, hole: false }
    }

    pub fn is_hole(&self) -> bool {
        matches!(self, Self::Line { hole: true, .. } | Self::Circle { hole: true, .. })
    }
}

/// Points two degrees apart, anticlockwise.
pub(crate) fn arc(
    [x, y, z]: Point,
    radius: f64,
    from: f64,
    sweep: f64,
) -> impl Iterator<Item = Point> + Clone {
    let steps = (sweep / 2.0).ceil();
    (0..=steps as u32).map(move |step| {
        let (sin, cos) = (from + sweep * f64::from(step) / steps).to_radians().sin_cos();
        [x + radius * cos, y + radius * sin, z]
    })
}

/// Two directions that are square to each other and to `normal`, which has length 1. In 2D the first is in the plane.
pub(crate) fn across(normal: Vector<f64, 3>) -> [Vector<f64, 3>; 2] {
    let first = cross(normal, if normal[2].abs() < 0.9 { [0.0, 0.0, 1.0] } else { [1.0, 0.0, 0.0] }.into());
    let first = first / first.length();
    [first, cross(normal, first)]
}

pub(crate) fn cross(a: Vector<f64, 3>, b: Vector<f64, 3>) -> Vector<f64, 3> {
    Vector::from_fn(|k| a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3])
}
