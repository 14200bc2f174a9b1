//! Finding balls that are off a billiard table.
//!
//! A table is only cushions and pockets on a cloth, whether it is a standard one, a saved one or the user's own.
//! They enclose its middle on every side, while a ball that is off it has a clear way out.

use super::shape::Shape;
use super::{Ball, Scene};
use crate::number::Real;
use crate::vector::Vector;

/// The directions that are tried. A ball with a clear way in this many is off the table, and not beside a gap.
const DIRECTIONS: u32 = 16;
const CLEAR_WAYS: usize = 3;

/// A scene with more shapes than this is no table.
const MOST_SHAPES: usize = 1000;

type Point = Vector<f64, 2>;

impl<T: Real, const D: usize> Scene<T, D> {
    /// The numbers of those `balls` that are in play, but off this scene's table.
    pub(crate) fn off_table(&self, balls: impl Iterator<Item = Ball<T, D>>) -> Vec<usize> {
        if self.cloth.is_none()
            || self.bounds.is_some()
            || self.walls.len() + self.pockets.len() > MOST_SHAPES
        {
            return Vec::new();
        }
        let flat = |point: &Vector<T, D>| Vector([point[0].to_f64(), point[1].to_f64()]);
        let holes = (self.pockets.iter()).map(|it| Shape::Circle {
            center: flat(&it.center),
            radius: it.radius.to_f64(),
            inside: false,
        });
        let Some(rim) = Rim::of(self.walls.iter().map(|wall| wall.shape.map(T::to_f64, flat)).chain(holes))
        else {
            return Vec::new();
        };
        let is_off = |ball: &Ball<T, D>| !ball.pocketed && rim.clear_ways(flat(&ball.position)) >= CLEAR_WAYS;
        balls.enumerate().filter(|(_, ball)| is_off(ball)).map(|(k, _)| k).collect()
    }
}

/// The cushions and pockets of a table, each with the centre and radius of a circle round it.
struct Rim {
    shapes: Vec<(Shape<f64, 2>, Point, f64)>,
    /// A way that comes this near to a shape is blocked.
    margin: f64,
}

impl Rim {
    /// `shapes` as a rim, if they enclose their middle.
    fn of(shapes: impl Iterator<Item = Shape<f64, 2>>) -> Option<Self> {
        let (mut low, mut high) = (Vector([f64::INFINITY; 2]), Vector([f64::NEG_INFINITY; 2]));
        let mut bounded = Vec::new();
        for shape in shapes {
            let Some([from, to]) = shape.geometry().extent() else { continue };
            (low, high) = (Vector::from_fn(|k| low[k].min(from[k])), Vector::from_fn(|k| high[k].max(to[k])));
            bounded.push((shape, (from + to) / 2.0, (to - from).length() / 2.0));
        }
        let (middle, margin) = ((low + high) / 2.0, (high - low).length() / 500.0);
        let mut rim = Self { shapes: bounded, margin };
        // A peg in the middle blocks every way, and encloses nothing.
        rim.shapes.retain(|(shape, ..)| shape.geometry().distance(middle) >= margin);
        (margin > 0.0 && rim.clear_ways(middle) == 0).then_some(rim)
    }

    /// In how many directions a straight line from `start` meets nothing.
    fn clear_ways(&self, start: Point) -> usize {
        let ways = (0..DIRECTIONS).map(|k| Vector::at_angle(&(360.0 * f64::from(k) / f64::from(DIRECTIONS))));
        ways.filter(|&way| !self.shapes.iter().any(|shape| self.blocks(shape, start, way))).count()
    }

    /// Walks along the line past a shape, in steps as long as the distance to it, which cannot jump over it.
    fn blocks(
        &self,
        (shape, center, radius): &(Shape<f64, 2>, Point, f64),
        start: Point,
        way: Point,
    ) -> bool {
        let (ahead, reach) = ((*center - start).dot(&way), radius + self.margin);
        let aside = (*center - start).dot(&way.turned());
        if aside.abs() > reach {
            return false;
        }
        let (geometry, nearest) = (shape.geometry(), *center - way.turned() * aside);
        let mut along = (-reach).max(-ahead);
        while along <= reach {
            let distance = geometry.distance(nearest + way * along);
            if distance < self.margin {
                return true;
            }
            along += distance;
        }
        false
    }
}
