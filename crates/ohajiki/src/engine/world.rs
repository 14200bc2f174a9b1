//! The physical state: everything that results depend on, and nothing of how they are found.

use smallvec::SmallVec;

use super::levels::Levels;
use super::masses::{Mass, Masses};
use super::memory::large_vec;
use super::pairs::Pairs;
use super::period::Period;
use super::sensors::Sensors;
use super::settling::Settling;
use super::slips::Grips;
use super::surfaces::Surfaces;
use crate::ledger::Ledger;
use crate::number::Real;
use crate::physics::approach::Tolerance;
use crate::physics::flight::{Course, Flight, Motion, rounding};
use crate::physics::hop::{Hops, smaller_radius};
use crate::physics::material::Material;
use crate::physics::reaction::Reaction;
use crate::physics::rotation::Rotation;
use crate::physics::surface::Surface;
use crate::record::Totals;
use crate::scene::{Ball, Scene};
use crate::state::Anchor;
use crate::vector::Vector;

/// The numbers of one ball's strings.
pub(super) type Ties = SmallVec<[u32; 4]>;

/// What each event changes of a ball, besides its flight.
#[derive(Clone, Debug)]
#[repr(align(16))]
pub(crate) struct Body<const D: usize> {
    /// How many box widths have been taken off its position.
    pub image: [i32; D],
    /// The number of the last event that changed its flight.
    pub changed: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct World<T, const D: usize> {
    /// The scene without its balls.
    pub setting: Scene<T, D>,
    pub surfaces: Surfaces<T, D>,
    /// Whether any of them moves, and the time on the scene's clock at which the present [leg](super::moving) ends.
    pub has_drives: bool,
    pub leg_end: T,
    /// That of the fastest shake; 0 if there is none.
    pub top_frequency: T,
    pub flights: Vec<Flight<T, D>>,
    pub bodies: Vec<Body<D>>,
    pub masses: Masses<T>,
    /// Empty unless a ball can spin, or has an inertia of its own.
    pub rotations: Vec<Rotation<T>>,
    pub has_spin: bool,
    /// Empty if every flight is straight. Change one only with [`set_course`](Self::set_course).
    pub courses: Vec<Course<T, D>>,
    pub has_courses: bool,
    /// For each course, whether it is free fall, and how many are not.
    pub falling: Vec<bool>,
    pub not_falling: usize,
    /// For each ball, its strings. It is empty if there are none.
    pub(super) ties: Vec<Ties>,
    pub(super) pairs: Pairs<T>,
    pub(super) levels: Levels,
    pub hops: Hops<T>,
    /// Empty unless there are gravity and losses. A ball has a record once it has been in a pile.
    pub settling: Vec<Option<Settling<T, D>>>,
    /// Empty unless there is friction too.
    pub grips: Vec<Grips<T, D>>,
    pub period: Period<T, D>,
    /// While a scene is compressed, a radius is the stored one × (1 + `growth` × time).
    pub growth: T,
    pub tolerance: Tolerance<T>,
    pub digits: u32,
    /// The time on the scene's clock at which the flights' clock reads 0.
    pub epoch: T,
    /// Its integrals run up to each ball's anchor. Those of named shapes and of sensors are kept apart.
    pub totals: Totals<T>,
    pub ledger: Ledger<T>,
    pub sensors: Option<Box<Sensors<T, D>>>,
}

impl<T: Real, const D: usize> World<T, D> {
    /// The world of a prepared scene, at time 0 or at the given anchors.
    pub fn new(mut setting: Scene<T, D>, digits: u32, anchors: Option<Vec<Anchor<T, D>>>) -> Self {
        let balls = std::mem::take(&mut setting.balls);
        let bends = !setting.gravity.is_zero() || setting.cloth.is_some() || !setting.pockets.is_empty();
        let zero = T::zero().with_digits(digits);
        let mut world = Self {
            surfaces: Surfaces::new(Vec::new()),
            has_drives: false,
            leg_end: T::infinity(),
            top_frequency: T::zero(),
            flights: large_vec(balls.len()),
            bodies: large_vec(balls.len()),
            masses: Masses::with_capacity(balls.len()),
            rotations: Vec::new(),
            has_spin: setting.can_spin(),
            courses: Vec::new(),
            falling: Vec::new(),
            not_falling: 0,
            ties: Vec::new(),
            pairs: Pairs::new(&setting),
            levels: Levels::default(),
            hops: Hops {
                gravity: setting.gravity.length(),
                least_rebound: setting.least_rebound.clone(),
                point_radius: T::zero(),
            },
            settling: Vec::new(),
            grips: Vec::new(),
            has_courses: bends || balls.iter().any(|ball| ball.pocketed),
            period: Period::of(&setting),
            growth: T::zero(),
            tolerance: Tolerance {
                rounding: rounding(digits),
                gravity: setting.gravity.size(),
                wall_speed_error: T::zero(),
            },
            digits,
            epoch: zero.clone(),
            totals: Totals::default(),
            ledger: Ledger::new(&setting, Vec::new()),
            sensors: Sensors::of(&setting, &rounding(digits)),
            setting,
        };
        world.build_surfaces();
        balls.into_iter().enumerate().for_each(|(index, ball)| world.insert(index, ball, zero.clone()));
        world.index_strings();
        world.index_pairs();
        world.levels.stated = std::mem::take(&mut world.setting.on_steps);
        world.forget_piles();
        anchors.into_iter().flatten().enumerate().for_each(|(ball, anchor)| world.set_anchor(ball, anchor));
        world
    }

    /// Brings the tables of the pairs up to date, after a change to the balls or the shapes.
    pub fn index_pairs(&mut self) {
        self.pairs.index(&self.setting, &mut self.flights.iter().map(|flight| flight.radius.to_f64()));
    }

    /// The radius within which the search must find a ball's partners.
    #[inline]
    pub fn search_radius(&self, ball: usize) -> f64 {
        self.pairs.search_radius(ball, self.flights[ball].radius.to_f64())
    }

    /// Starts all piles afresh, after a change to the balls or the surfaces.
    pub fn forget_piles(&mut self) {
        self.settling.clear();
        self.grips.clear();
        let mut materials = self.surfaces.iter().map(|surface| &surface.material);
        let has_losses = materials.any(Material::is_lossy)
            || self.pairs.has_losses(&Material::of(&self.setting), &self.setting.pairs)
            || self.setting.bonds.iter().flat_map(|bond| &bond.restitution).any(|e| *e < T::int(1));
        if !self.setting.gravity.is_zero() {
            let balls = self.flights.iter().map(|flight| &flight.radius);
            let radii = balls.chain(self.surfaces.iter().map(|surface| &surface.piece.radius));
            let radii = radii.chain(self.setting.pairs.iter().flat_map(|pair| &pair.distance));
            self.hops.point_radius = radii.fold(T::zero(), |least, radius| smaller_radius(&least, radius));
            self.settling.resize(if has_losses { self.flights.len() } else { 0 }, None);
            self.grips.resize(if self.setting.is_rough() { self.settling.len() } else { 0 }, Grips::new());
        }
    }

    /// Adds a ball that is as given at `time`.
    pub fn insert(&mut self, index: usize, ball: Ball<T, D>, time: T) {
        let Ball { mut position, velocity, radius, mass, spin, inertia, pocketed, name, .. } = ball;
        if !self.setting.pairs.is_empty() {
            let kind = self.pairs.kind_of(name.as_deref());
            self.pairs.kinds.insert(index, kind);
        }
        if self.pairs.has_steps {
            self.levels.insert(index);
        }
        let image = self.setting.bounds.as_ref().map_or([0; D], |bounds| bounds.wrap(&mut position));
        let movable = mass.is_finite();
        if !self.has_spin && (inertia.is_some() || !spin.is_zero()) {
            self.allow_spin();
        }
        let rotation = self.rotation_of(spin, inertia);
        if self.has_courses {
            let course = self.setting.free_course(
                &velocity,
                &rotation,
                &radius,
                movable && !pocketed,
                &self.tolerance.rounding,
            );
            self.courses.insert(index, course.clone());
            self.falling.insert(index, true);
            self.set_course(index, Course { pocketed, ..course });
        }
        if self.has_spin {
            self.rotations.insert(index, rotation);
        }
        self.masses.insert(index, Mass::new(mass));
        self.bodies.insert(index, Body { image, changed: 0 });
        self.flights.insert(index, Flight { position, radius, velocity, time });
    }

    pub fn remove(&mut self, ball: usize) {
        if !self.setting.pairs.is_empty() {
            self.pairs.kinds.remove(ball);
        }
        if self.pairs.has_steps {
            self.levels.remove(ball);
        }
        self.flights.remove(ball);
        self.bodies.remove(ball);
        self.masses.remove(ball);
        if self.has_spin {
            self.rotations.remove(ball);
        }
        if self.has_courses {
            self.courses.remove(ball);
            self.not_falling -= usize::from(!self.falling.remove(ball));
        }
    }

    /// Gives a ball a course, if the world has any.
    #[inline]
    pub fn set_course(&mut self, ball: usize, course: Course<T, D>) {
        if self.has_courses {
            let falls = course.acceleration == self.setting.gravity
                && self.setting.cloth.is_none()
                && !(course.pocketed || course.held || self.is_tied(ball));
            self.not_falling += usize::from(self.falling[ball]);
            self.not_falling -= usize::from(falls);
            (self.courses[ball], self.falling[ball]) = (course, falls);
        }
    }

    fn set_anchor(&mut self, ball: usize, anchor: Anchor<T, D>) {
        let Anchor {
            time,
            image,
            acceleration,
            spin_rate,
            duration,
            load,
            held,
            settling,
            wall_forces,
            wall_impulses,
            grips,
        } = anchor;
        let wall_forces = Reaction::from_numbers(&wall_forces);
        (self.flights[ball].time, self.bodies[ball].image) = (time, image);
        // Nothing could wake a ball that a damaged state holds where no run would.
        let held = held && !self.setting.gravity.is_zero() && !self.is_pocketed(ball);
        self.set_course(
            ball,
            Course { acceleration, spin_rate, duration, load, held, wall_forces, ..self.course(ball) },
        );
        if let Some(own) = self.grips.get_mut(ball) {
            *own = Grips::from_numbers(&grips);
        }
        if let Some(record) = self.settling.get_mut(ball) {
            *record = Settling::from_numbers(&settling);
            record
                .iter_mut()
                .for_each(|record| record.wall_impulses = Reaction::from_numbers(&wall_impulses));
        }
    }

    /// What a checkpoint needs of a ball, beside its state at that anchor.
    pub fn anchor_of(&self, ball: usize) -> Anchor<T, D> {
        let Course { acceleration, spin_rate, duration, load, held, wall_forces, .. } = self.course(ball);
        let (time, image) = (self.flights[ball].time.clone(), self.bodies[ball].image);
        let record = self.settling.get(ball).and_then(Option::as_ref);
        let settling = record.map_or_else(Vec::new, Settling::to_numbers);
        let wall_forces = Reaction::to_numbers(&wall_forces);
        let wall_impulses = Reaction::to_numbers(record.map_or(&[], |record| &record.wall_impulses));
        Anchor {
            time,
            image,
            acceleration,
            spin_rate,
            duration,
            load,
            held,
            settling,
            wall_forces,
            wall_impulses,
            grips: self.grips.get(ball).map_or_else(Vec::new, Grips::to_numbers),
        }
    }

    pub fn course(&self, ball: usize) -> Course<T, D> {
        self.courses.get(ball).cloned().unwrap_or_else(|| Course::steady(Vector::zero()))
    }

    /// The coefficients of a contact between two balls.
    #[inline(always)]
    pub fn material(&self, ball: usize, other: usize) -> Material<T> {
        if self.pairs.kinds.is_empty() {
            Material::of(&self.setting)
        } else {
            self.pairs.rule(ball, other).material.clone()
        }
    }

    /// The same for a ball and a surface.
    #[inline(always)]
    pub fn wall_material(&self, ball: usize, surface: &Surface<T, D>) -> Material<T> {
        if self.pairs.kinds.is_empty() {
            return surface.material.clone();
        }
        self.pairs.shape_material(ball, surface.owner, &surface.material, &self.setting.pairs)
    }

    /// Whether any ball accelerates or grows. The hot code is compiled twice, for each answer, as `BENT`.
    #[inline]
    pub fn is_bent(&self) -> bool {
        self.has_courses || !self.growth.is_zero()
    }

    /// Whether a ball has gravity's acceleration, if any, and no other, and is on no string. Two such balls move straight
    /// relative to each other, so the kernel and the lone contact's path apply to them.
    #[inline]
    pub fn falls_freely(&self, ball: usize) -> bool {
        self.not_falling == 0 || self.falling[ball]
    }

    /// A ball's mass, or 0 if that is infinite.
    #[inline(always)]
    pub fn mass(&self, ball: usize) -> &T {
        &self.masses.of(ball).value
    }

    #[inline(always)]
    pub fn inverse_mass(&self, ball: usize) -> &T {
        &self.masses.of(ball).inverse
    }

    #[inline]
    pub fn is_movable(&self, ball: usize) -> bool {
        !self.inverse_mass(ball).is_zero()
    }

    #[inline]
    pub fn is_held(&self, ball: usize) -> bool {
        self.courses.get(ball).is_some_and(|course| course.held)
    }

    /// The collisions so far, of all kinds.
    #[inline]
    pub fn collisions(&self) -> u64 {
        let Totals { ball_collisions, wall_collisions, bond_events, step_events, .. } = self.totals;
        // A plain sum becomes one wide load, which must wait for the count that was just stored.
        ball_collisions
            .saturating_add(wall_collisions)
            .saturating_add(bond_events)
            .saturating_add(step_events)
    }

    /// Counts an impulse that a ball, or the cluster that it is in, gave to the room's boundary.
    #[inline]
    pub fn press_sides(&mut self, ball: usize, impulse: T) {
        if let Some(Some(record)) = self.settling.get_mut(ball) {
            record.side_impulse += impulse.clone();
        }
        self.totals.side_impulse += impulse;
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
    pub(super) fn acceleration(&self, ball: usize) -> Option<&Vector<T, D>> {
        self.courses.get(ball).map(|course| &course.acceleration)
    }

    #[inline]
    pub fn motion(&self, ball: usize, time: &T) -> Motion<T, D> {
        self.grown(self.flights[ball].motion_at(time, self.acceleration(ball)), time)
    }

    /// The same where a ball's course is seldom in the cache. Free fall needs no look at it.
    #[inline(always)]
    pub fn quick_motion(&self, ball: usize, time: &T) -> Motion<T, D> {
        if self.falls_freely(ball) { self.free_motion::<true>(ball, time) } else { self.motion(ball, time) }
    }

    /// The same for a ball that is known to [fall freely](Self::falls_freely).
    #[inline(always)]
    pub fn free_motion<const BENT: bool>(&self, ball: usize, time: &T) -> Motion<T, D> {
        let motion =
            self.flights[ball].motion_at(time, (BENT && self.has_courses).then_some(&self.setting.gravity));
        if BENT { self.grown(motion, time) } else { motion }
    }

    /// The same at its anchor, which needs less arithmetic.
    #[inline(always)]
    pub fn free_motion_at_anchor<const BENT: bool>(&self, ball: usize) -> Motion<T, D> {
        let motion = self.flights[ball].motion_at_anchor();
        if !BENT {
            return motion;
        }
        self.grown(Motion { acceleration: self.setting.gravity.clone(), ..motion }, &self.flights[ball].time)
    }

    #[inline(always)]
    fn grown(&self, mut motion: Motion<T, D>, time: &T) -> Motion<T, D> {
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

    /// A ball at `time`, without its labels, and its image then.
    pub fn ball(&self, ball: usize, time: &T) -> (Ball<T, D>, [i32; D]) {
        let (Motion { mut position, velocity, radius, .. }, body) =
            (self.motion(ball, time), &self.bodies[ball]);
        let turns = self.setting.bounds.as_ref().map_or([0; D], |bounds| bounds.wrap(&mut position));
        let mass = if self.mass(ball).is_zero() { T::infinity() } else { self.mass(ball).clone() };
        let (spin, inertia, pocketed) =
            (self.spin(ball, time), self.stated_inertia(ball), self.is_pocketed(ball));
        let image = std::array::from_fn(|k| body.image[k].wrapping_add(turns[k]));
        (Ball { position, velocity, radius, mass, spin, inertia, pocketed, name: None, color: None }, image)
    }
}
