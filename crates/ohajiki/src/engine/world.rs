//! The physical state: everything that results depend on, and nothing of how they are found.

use super::memory::large_vec;
use super::period::Period;
use crate::number::Real;
use crate::physics::approach::Tolerance;
use crate::physics::flight::{Course, Flight, Motion, rounding};
use crate::physics::surface::Surface;
use crate::record::Totals;
use crate::scene::{Ball, Scene};
use crate::state::Anchor;
use crate::vector::Vector;

/// What an impact needs of a ball besides its flight.
#[derive(Clone, Debug)]
#[repr(align(32))]
pub(crate) struct Body<T, const D: usize> {
    /// The mass; 0 if it is infinite, since such balls stay out of all sums.
    pub mass: T,
    pub inverse_mass: T,
    /// How many box widths have been taken off its position.
    pub image: [i32; D],
    /// The number of the last event that changed its flight.
    pub changed: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct World<T, const D: usize> {
    /// The scene without its balls.
    pub setting: Scene<T, D>,
    pub surfaces: Vec<Surface<T, D>>,
    pub flights: Vec<Flight<T, D>>,
    pub bodies: Vec<Body<T, D>>,
    /// Empty if every flight is straight.
    pub courses: Vec<Course<T, D>>,
    has_courses: bool,
    pub period: Period<T, D>,
    /// While a scene is compressed, a radius is the stored one × (1 + `growth` × time).
    pub growth: T,
    pub tolerance: Tolerance<T>,
    pub digits: u32,
    /// The time on the scene's clock at which the flights' clock reads 0.
    pub epoch: T,
    /// Its integrals run up to each ball's anchor.
    pub totals: Totals<T>,
}

impl<T: Real, const D: usize> World<T, D> {
    /// The world of a prepared scene, at time 0 or at the given anchors.
    pub fn new(mut setting: Scene<T, D>, digits: u32, anchors: Option<Vec<Anchor<T, D>>>) -> Self {
        let balls = std::mem::take(&mut setting.balls);
        let bends = !setting.gravity.is_zero() || setting.cloth.is_some() || !setting.pockets.is_empty();
        let zero = T::zero().with_digits(digits);
        let mut world = Self {
            surfaces: Surface::all(&setting),
            flights: large_vec(balls.len()),
            bodies: large_vec(balls.len()),
            courses: Vec::new(),
            has_courses: bends || balls.iter().any(|ball| ball.pocketed),
            period: Period::of(&setting),
            growth: T::zero(),
            tolerance: Tolerance { rounding: rounding(digits), gravity: setting.gravity.size() },
            digits,
            epoch: zero.clone(),
            totals: Totals::default(),
            setting,
        };
        let mut anchors = anchors.into_iter().flatten();
        for ball in balls {
            world.insert(world.flights.len(), ball, zero.clone());
            if let Some(anchor) = anchors.next() {
                world.set_anchor(world.flights.len() - 1, anchor);
            }
        }
        world
    }

    /// Adds a ball that is as given at `time`.
    pub fn insert(&mut self, index: usize, ball: Ball<T, D>, time: T) {
        let Ball { mut position, velocity, radius, mass, spin, pocketed, .. } = ball;
        let image = self.setting.bounds.as_ref().map_or([0; D], |bounds| bounds.wrap(&mut position));
        let movable = mass.is_finite();
        if self.has_courses {
            let course = self.setting.free_course(
                &velocity,
                spin,
                &radius,
                movable && !pocketed,
                &self.tolerance.rounding,
            );
            self.courses.insert(index, Course { pocketed, ..course });
        }
        let (mass, inverse_mass) =
            if movable { (mass.clone(), T::int(1) / mass) } else { (T::zero(), T::zero()) };
        self.bodies.insert(index, Body { mass, inverse_mass, image, changed: 0 });
        self.flights.insert(index, Flight { position, radius, velocity, time });
    }

    pub fn remove(&mut self, ball: usize) {
        self.flights.remove(ball);
        self.bodies.remove(ball);
        if self.has_courses {
            self.courses.remove(ball);
        }
    }

    fn set_anchor(&mut self, ball: usize, anchor: Anchor<T, D>) {
        let Anchor { time, image, acceleration, duration, load } = anchor;
        (self.flights[ball].time, self.bodies[ball].image) = (time, image);
        if let Some(course) = self.courses.get_mut(ball) {
            (course.acceleration, course.duration, course.load) = (acceleration, duration, load);
        }
    }

    /// What a checkpoint needs of a ball, beside its state at that anchor.
    pub fn anchor_of(&self, ball: usize) -> Anchor<T, D> {
        let Course { acceleration, duration, load, .. } = self.course(ball);
        Anchor {
            time: self.flights[ball].time.clone(),
            image: self.bodies[ball].image,
            acceleration,
            duration,
            load,
        }
    }

    pub fn course(&self, ball: usize) -> Course<T, D> {
        self.courses.get(ball).cloned().unwrap_or_else(|| Course::steady(Vector::zero()))
    }

    /// Whether all flights are straight and all radii fixed.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.courses.is_empty() && self.growth.is_zero()
    }

    #[inline]
    pub fn is_pocketed(&self, ball: usize) -> bool {
        self.courses.get(ball).is_some_and(|course| course.pocketed)
    }

    /// Whether a ball neither moves, nor is about to, nor has a phase still to end.
    pub fn is_still(&self, ball: usize) -> bool {
        self.flights[ball].velocity.is_zero()
            && self
                .courses
                .get(ball)
                .is_none_or(|course| course.acceleration.is_zero() && !course.duration.is_finite())
    }

    #[inline]
    pub fn motion(&self, ball: usize, time: &T) -> Motion<T, D> {
        let mut motion = self.flights[ball].motion_at(time, self.courses.get(ball));
        if !self.growth.is_zero() {
            motion.growth = self.growth.clone() * &motion.radius;
            motion.radius += motion.growth.clone() * time;
        }
        motion
    }

    /// How long after `time` a ball's acceleration holds.
    #[inline]
    pub fn horizon(&self, ball: usize, time: &T) -> T {
        self.courses.get(ball).map_or_else(T::infinity, |course| {
            course.duration.clone() - (time.clone() - &self.flights[ball].time)
        })
    }

    fn spin(&self, ball: usize, time: &T) -> Vector<T, 3> {
        let flight = &self.flights[ball];
        match (self.courses.get(ball), &self.setting.cloth) {
            (Some(course), Some(cloth)) if !self.bodies[ball].inverse_mass.is_zero() => {
                let lag = time.clone() - &flight.time;
                cloth.spin_after(course, &flight.velocity, &flight.radius, &lag, &self.tolerance.rounding)
            }
            (course, _) => course.map_or_else(Vector::zero, |course| course.spin.clone()),
        }
    }

    /// A ball at `time`, without its labels, and its image then.
    pub fn ball(&self, ball: usize, time: &T) -> (Ball<T, D>, [i32; D]) {
        let (Motion { mut position, velocity, radius, .. }, body) =
            (self.motion(ball, time), &self.bodies[ball]);
        let turns = self.setting.bounds.as_ref().map_or([0; D], |bounds| bounds.wrap(&mut position));
        let mass = if body.mass.is_zero() { T::infinity() } else { body.mass.clone() };
        let (spin, pocketed) = (self.spin(ball, time), self.is_pocketed(ball));
        let image = std::array::from_fn(|k| body.image[k].wrapping_add(turns[k]));
        (Ball { position, velocity, radius, mass, spin, pocketed, name: None, color: None }, image)
    }

    /// What a ball's flight has added to the kinetic integral by `time`.
    #[inline]
    fn kinetic_integral(&self, ball: usize, time: &T, course: Option<&Course<T, D>>) -> T {
        let flight = &self.flights[ball];
        flight.speed_integral(&(time.clone() - &flight.time), course) * self.bodies[ball].mass.half()
    }

    /// The totals with every flight counted up to `time`.
    pub fn totals_at(&self, time: &T) -> Totals<T> {
        let mut totals = self.totals.clone();
        for (ball, flight) in self.flights.iter().enumerate() {
            totals.kinetic_integral += self.kinetic_integral(ball, time, self.courses.get(ball));
            if let Some(course) = self.courses.get(ball) {
                totals.side_impulse += (time.clone() - &flight.time) * &course.load;
            }
        }
        totals
    }

    /// Moves a ball's anchor to `time`, along its flight. If that wraps it, returns by how many widths.
    #[inline(always)]
    pub fn anchor(&mut self, ball: usize, time: &T) -> Option<[i32; D]> {
        if self.courses.is_empty() {
            let integral = self.kinetic_integral(ball, time, None);
            self.totals.kinetic_integral += integral;
            let flight = &mut self.flights[ball];
            (flight.position, flight.time) = (flight.position_at(time), time.clone());
        } else {
            self.anchor_on_course(ball, time);
        }
        let (bounds, position) = (self.setting.bounds.as_ref()?, &mut self.flights[ball].position);
        if (0..D)
            .fold(true, |inside, k| inside & (position[k] >= bounds.min[k]) & (position[k] < bounds.max[k]))
        {
            return None;
        }
        let turns = bounds.wrap(position);
        let image = &mut self.bodies[ball].image;
        *image = std::array::from_fn(|k| image[k].wrapping_add(turns[k]));
        Some(turns)
    }

    fn anchor_on_course(&mut self, ball: usize, time: &T) {
        let (integral, spin) =
            (self.kinetic_integral(ball, time, self.courses.get(ball)), self.spin(ball, time));
        let (flight, course) = (&mut self.flights[ball], &mut self.courses[ball]);
        let (Motion { position, velocity, .. }, lag) =
            (flight.motion_at(time, Some(course)), time.clone() - &flight.time);
        self.totals.kinetic_integral += integral;
        self.totals.side_impulse += course.load.clone() * &lag;
        let ends = *time >= flight.time.clone() + &course.duration;
        (flight.velocity, course.spin) = match &self.setting.cloth {
            Some(cloth) if ends => {
                cloth.finish(course, &flight.velocity, &flight.radius, &self.tolerance.rounding)
            }
            _ => (velocity, spin),
        };
        (flight.position, flight.time) = (position, time.clone());
        course.duration -= lag;
        if ends {
            self.release(ball);
        }
    }

    /// Gives a ball, at its anchor, the course of one that touches nothing.
    pub fn release(&mut self, ball: usize) {
        let (flight, movable) = (&self.flights[ball], !self.bodies[ball].inverse_mass.is_zero());
        if let Some(course) = self.courses.get_mut(ball).filter(|course| !course.pocketed) {
            *course = self.setting.free_course(
                &flight.velocity,
                course.spin.clone(),
                &flight.radius,
                movable,
                &self.tolerance.rounding,
            );
        }
    }
}
