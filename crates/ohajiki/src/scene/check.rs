//! The rules that a scene's values must keep.

use super::range::{Part, Range, Visitor, visit_surface, visit_vector};
use super::{Ball, Scene, Shake, Shot, Wall, check_names};
use crate::error::{Error, Place};
use crate::number::Real;
use crate::vector::Vector;

/// The most balls in one scene.
pub const MAX_BALLS: usize = 50_000_000;

/// How many widths of a periodic box a shape may span. Each ball is tested against every image that reaches into the box.
pub(super) const MOST_WIDTHS: i64 = 16;

/// The precision of a scene whose numbers are all exact constants.
const DEFAULT_DIGITS: u32 = 15;

impl<T: Real, const D: usize> Scene<T, D> {
    /// Shows `each` every part of the scene, with a ball's name if it has one.
    fn for_each_part(
        &mut self,
        mut each: impl FnMut(Place, Option<&str>, &mut dyn Part<T>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        each(Place::Scene, None, &mut |visit: &mut Visitor<T>| {
            visit_surface(
                Some(&mut self.restitution),
                Some(&mut self.friction),
                Some(&mut self.tangential_restitution),
                visit,
            );
            visit_vector("gravity", &mut self.gravity, visit);
            visit("least_rebound", Range::Positive, &mut self.least_rebound);
            visit("least_rebound", Range::Fraction, &mut self.least_rebound);
            visit("elastic_below", Range::NotNegative, &mut self.elastic_below);
            visit("allowed_overlap", Range::NotNegative, &mut self.allowed_overlap);
        })?;
        if let Some(bounds) = &mut self.bounds {
            each(Place::Bounds, None, &mut |visit: &mut Visitor<T>| {
                visit_vector("min", &mut bounds.min, visit);
                visit_vector("max", &mut bounds.max, visit);
                visit_surface(
                    bounds.restitution.as_mut(),
                    bounds.friction.as_mut(),
                    bounds.tangential_restitution.as_mut(),
                    visit,
                );
                bounds.movement.visit(visit);
                bounds.heat.iter_mut().for_each(|heat| heat.visit(visit));
            })?;
        }
        if let Some(bath) = &mut self.thermostat {
            each(Place::Thermostat, None, &mut |visit: &mut Visitor<T>| {
                visit("temperature", Range::NotNegative, &mut bath.temperature);
                visit("rate", Range::NotNegative, &mut bath.rate);
            })?;
        }
        if let Some(cloth) = &mut self.cloth {
            each(Place::Cloth, None, &mut |visit: &mut Visitor<T>| {
                visit("sliding", Range::NotNegative, &mut cloth.sliding);
                visit("rolling", Range::NotNegative, &mut cloth.rolling);
                visit("spin_decay", Range::NotNegative, &mut cloth.spin_decay);
                visit("g", Range::Positive, &mut cloth.g);
                visit("cushion_height", Range::UpperHalf, &mut cloth.cushion_height);
            })?;
        }
        for (k, sensor) in self.sensors.iter_mut().enumerate() {
            each(Place::Sensor(k), None, &mut |visit: &mut Visitor<T>| sensor.shape.visit(visit))?;
        }
        for (k, guide) in self.guides.iter_mut().enumerate() {
            each(Place::Guide(k), None, &mut |visit: &mut Visitor<T>| {
                visit_vector("from", &mut guide.from, visit);
                visit_vector("to", &mut guide.to, visit);
            })?;
        }
        for (k, pocket) in self.pockets.iter_mut().enumerate() {
            each(Place::Pocket(k), None, &mut |visit: &mut Visitor<T>| {
                visit_vector("center", &mut pocket.center, visit);
                visit("radius", Range::Positive, &mut pocket.radius);
            })?;
        }
        self.walls.iter_mut().enumerate().try_for_each(|(k, wall)| each(Place::Wall(k), None, wall))?;
        self.bonds.iter_mut().enumerate().try_for_each(|(k, bond)| each(Place::Bond(k), None, bond))?;
        self.pairs.iter_mut().enumerate().try_for_each(|(k, pair)| each(Place::Pair(k), None, pair))?;
        self.shots.iter_mut().enumerate().try_for_each(|(k, shot)| each(Place::Shot(k), None, shot))?;
        self.balls
            .iter_mut()
            .enumerate()
            .try_for_each(|(k, ball)| each(Place::Ball(k), ball.name.clone().as_deref(), ball))
    }

    /// Brings all numbers to the greatest precision among them, which it returns, and checks each
    /// part by itself. Whether the parts overlap is a matter for the engine's search.
    pub(crate) fn prepare(&mut self) -> Result<u32, Error> {
        let digits = self.prepare_without_shots(0)?;
        self.prepare_bonds()?;
        self.check_pairs_with_balls()?;
        self.shots.iter().enumerate().try_for_each(|(k, shot)| self.check_shot(k, shot, self.balls.len()))?;
        Ok(digits)
    }

    /// The same at `digits` or more, but without checking which balls the shots are for: a gas may still add them.
    pub(crate) fn prepare_without_shots(&mut self, mut digits: u32) -> Result<u32, Error> {
        const { assert!(D == 2 || D == 3, "a scene has two or three dimensions") };
        if self.balls.len() > MAX_BALLS {
            let message = format!("the count of balls is {}, but the limit is {MAX_BALLS}", self.balls.len());
            return Err(Error::invalid(Place::Scene, "count", message));
        }
        if !T::IS_F64 {
            self.for_each_part(|_, _, part| {
                part.visit(&mut |_, _, value| digits = digits.max(value.digits()));
                Ok(())
            })?;
        }
        let digits = if digits == 0 { DEFAULT_DIGITS } else { digits };
        self.for_each_part(|place, name, part| part.prepare(digits, place, &|| place.describe(name)))?;
        self.check_settings()?;
        self.check_pairs()?;
        check_names(&mut self.shape_names())?;
        self.check_sensors()?;
        Self::check_only_points(self.walls.iter().enumerate(), self.balls.iter().map(|ball| &ball.radius))?;
        self.walls.iter().enumerate().try_for_each(|(k, wall)| self.check_wall(k, wall))?;
        self.balls.iter().enumerate().try_for_each(|(k, ball)| self.check_ball(k, ball))?;
        Ok(digits)
    }

    fn check_settings(&self) -> Result<(), Error> {
        let refuse = |place, key, message: &str| Err(Error::invalid(place, key, message));
        if let Some(bounds) = &self.bounds {
            if (0..D).any(|k| bounds.min[k] >= bounds.max[k]) {
                return refuse(
                    Place::Bounds,
                    "max",
                    "the box has no width: make max larger than min on every axis",
                );
            }
            if let Some((key, fault)) = bounds.movement.fault().or_else(|| bounds.fault_without_sides()) {
                return refuse(Place::Bounds, key, fault);
            }
        }
        match self.cloth {
            Some(_) if D != 2 => {
                refuse(Place::Cloth, "cloth", "a cloth needs a 2D scene: drop the third components")
            }
            Some(_) if !self.gravity.is_zero() => refuse(
                Place::Scene,
                "gravity",
                "gravity cannot be used with a cloth, which is level: set cloth.g",
            ),
            Some(ref cloth) if !cloth.rolls && cloth.has_raised_cushions() => refuse(
                Place::Cloth,
                "cushion_height",
                "flat pieces meet a wall squarely: remove cushion_height",
            ),
            _ => Ok(()),
        }
    }

    pub(crate) fn check_wall(&self, k: usize, wall: &Wall<T, D>) -> Result<(), Error> {
        let refuse = |key, fault: &str| Err(Error::invalid(Place::Wall(k), key, fault));
        let periodic = self.bounds.as_ref().map_or([false; D], |bounds| bounds.periodic);
        wall.movement.fault().map_or(Ok(()), |(key, fault)| refuse(key, fault))?;
        let geometry = wall.shape.geometry();
        let widths = self.bounds.as_ref().map_or_else(Vector::zero, |bounds| bounds.widths());
        if let Some((size, key)) = geometry.size()
            && (0..D).any(|k| periodic[k] && size > T::int(MOST_WIDTHS) * &widths[k])
        {
            return refuse(
                key,
                &format!(
                    "the shape repeats with the periodic box, and may be at most {MOST_WIDTHS} times as wide: make it smaller"
                ),
            );
        }
        let swings_far = |shake: &Shake<T, D>| {
            (0..D).any(|k| periodic[k] && shake.amplitude[k].abs() > T::int(MOST_WIDTHS) * &widths[k])
        };
        if wall.movement.shake.as_ref().is_some_and(swings_far) {
            return refuse(
                "shake",
                &format!(
                    "the amplitude may be at most {MOST_WIDTHS} widths of the periodic box: make it smaller"
                ),
            );
        }
        geometry.check(periodic).or_else(|(key, fault)| refuse(key, fault))
    }

    /// Refuses balls of these `radii` among the numbered `walls`, if any of those can only be met by points.
    pub(crate) fn check_only_points<'a>(
        mut walls: impl Iterator<Item = (usize, &'a Wall<T, D>)>,
        mut radii: impl Iterator<Item = &'a T>,
    ) -> Result<(), Error> {
        let Some((k, wall)) = walls.find(|(_, wall)| wall.shape.geometry().takes_only_points()) else {
            return Ok(());
        };
        let Some(radius) = radii.find(|radius| !radius.is_zero()) else { return Ok(()) };
        let (noun, key) = wall.shape.geometry().noun();
        let message = format!(
            "{noun} is for points only, but a ball has the radius {}: set every radius to 0, or use arcs",
            radius.to_f64()
        );
        Err(Error::invalid(Place::Wall(k), key, message))
    }

    pub(crate) fn check_ball(&self, k: usize, ball: &Ball<T, D>) -> Result<(), Error> {
        let place = Place::Ball(k);
        let refuse = |key, fault: &str| {
            Err(Error::invalid(place, key, format!("{} {fault}", place.describe(ball.name.as_deref()))))
        };
        match &self.cloth {
            None if D == 2 && !(ball.spin[0].is_zero() && ball.spin[1].is_zero()) => {
                return refuse(
                    "spin",
                    "is a disk, so it can spin only about z: set x and y to 0, or add a [cloth]",
                );
            }
            Some(_) if ball.radius.is_zero() => {
                return refuse("radius", "cannot roll on the cloth: give it a radius");
            }
            Some(cloth) if !(cloth.rolls || ball.spin[0].is_zero() && ball.spin[1].is_zero()) => {
                return refuse("spin", "is flat, so it can spin only about z: set x and y to 0");
            }
            _ if ball.pocketed && !(ball.velocity.is_zero() && ball.spin.is_zero()) => {
                return refuse(
                    "pocketed",
                    "is pocketed, so it must be at rest: remove its velocity and spin",
                );
            }
            _ => {}
        }
        let Some(bounds) = self.bounds.as_ref().filter(|_| !ball.pocketed) else { return Ok(()) };
        let (diameter, widths) = (ball.radius.clone() + &ball.radius, bounds.widths());
        if (0..D).any(|k| diameter > widths[k]) {
            return refuse("radius", "is wider than the box: make it smaller, or the box larger");
        }
        Ok(())
    }

    pub(crate) fn check_shot(&self, k: usize, shot: &Shot<T>, balls: usize) -> Result<(), Error> {
        let refuse = |key, fault: &str| Err(Error::invalid(Place::Shot(k), key, fault));
        let is_flat = self.cloth.as_ref().is_some_and(|cloth| !cloth.rolls);
        if self.cloth.is_none() {
            refuse("speed", "a shot needs a [cloth] or a [table]: add one, or give the ball a velocity")
        } else if shot.ball >= balls {
            refuse(
                "ball",
                &format!("the shot is for ball {}, but there are {balls}, numbered from 0", shot.ball),
            )
        } else if shot.top.squared() + shot.side.squared() > T::int(1) {
            refuse(
                "top",
                "the tip misses the ball: top and side are in radii, so keep them within 1 of the centre",
            )
        } else if shot.elevation >= T::int(90) {
            refuse(
                "elevation",
                "an upright cue gives no speed along the cloth: keep elevation below 90 degrees",
            )
        } else if is_flat && !shot.top.is_zero() {
            refuse("top", "a flat piece cannot take top or back spin: remove top")
        } else if is_flat && !shot.elevation.is_zero() {
            refuse("elevation", "a flat piece is struck level: remove elevation")
        } else {
            Ok(())
        }
    }
}
