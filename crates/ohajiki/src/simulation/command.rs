//! Changing a simulation while it runs.

use super::{Simulation, WallId};
use crate::engine::Penetration;
use crate::engine::world::World;
use crate::error::Error;
use crate::number::Real;
use crate::record::Other;
use crate::scene::{Ball, Bond, MAX_BALLS, Part, Place, Range, Scene, Shot, Wall, check_names};
use crate::vector::Vector;

/// A change to a running simulation. Each is also a method of [`Simulation`], which says more.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command<T = f64, const D: usize = 2> {
    /// Adds momentum to a ball.
    Push {
        /// The ball's number.
        ball: usize,
        /// The momentum.
        impulse: Vector<T, D>,
    },
    /// Sets a ball's velocity.
    SetVelocity {
        /// The ball's number.
        ball: usize,
        /// Its new velocity.
        velocity: Vector<T, D>,
    },
    /// Sets a ball's spin.
    SetSpin {
        /// The ball's number.
        ball: usize,
        /// Its new spin.
        spin: Vector<T, 3>,
    },
    /// Puts a ball somewhere else.
    Move {
        /// The ball's number.
        ball: usize,
        /// Its new centre.
        position: Vector<T, D>,
    },
    /// Adds a ball.
    AddBall(Ball<T, D>),
    /// Removes the ball with this number.
    RemoveBall(usize),
    /// Adds a wall.
    AddWall(Wall<T, D>),
    /// Removes the wall with this number.
    RemoveWall(usize),
    /// Gives shapes a steady velocity.
    SetWallVelocity {
        /// Which shapes.
        wall: WallId,
        /// Their new velocity.
        velocity: Vector<T, D>,
        /// How long they keep it before they stop. It may be infinite.
        duration: T,
    },
    /// Multiplies the velocities.
    ScaleVelocities(T),
    /// Plays a shot.
    Strike(Shot<T>),
    /// Adds a string.
    AddBond(Bond<T, D>),
    /// Removes the string with this number.
    RemoveBond(usize),
}

/// Every command takes effect at the present time. One that would make an invalid scene, or a new
/// overlap, is an [`Error::Invalid`] and changes nothing. Those that change one ball's motion take
/// constant time, and the others time in proportion to the scene.
impl<T: Real, const D: usize> Simulation<T, D> {
    /// Carries out a command.
    #[inline(never)]
    pub fn apply(&mut self, command: Command<T, D>) -> Result<(), Error> {
        match command {
            Command::Push { ball, impulse } => self.push(ball, impulse),
            Command::SetVelocity { ball, velocity } => self.set_velocity(ball, velocity),
            Command::SetSpin { ball, spin } => self.set_spin(ball, spin),
            Command::Move { ball, position } => self.move_ball(ball, position),
            Command::AddBall(ball) => self.add_ball(ball).map(|_| ()),
            Command::RemoveBall(ball) => self.remove_ball(ball).map(|_| ()),
            Command::AddWall(wall) => self.add_wall(wall).map(|_| ()),
            Command::RemoveWall(wall) => self.remove_wall(wall).map(|_| ()),
            Command::SetWallVelocity { wall, velocity, duration } => {
                self.set_wall_velocity_for(wall, velocity, duration)
            }
            Command::ScaleVelocities(factor) => self.scale_velocities(factor),
            Command::Strike(shot) => self.strike(shot),
            Command::AddBond(bond) => self.add_bond(bond).map(|_| ()),
            Command::RemoveBond(bond) => self.remove_bond(bond).map(|_| ()),
        }
    }

    /// Adds the momentum `impulse` to a ball, through its centre.
    pub fn push(&mut self, ball: usize, impulse: impl Into<Vector<T, D>>) -> Result<(), Error> {
        let Ball { velocity, mass, .. } = self.existing(ball)?;
        self.set_velocity(ball, velocity + impulse.into() / mass)
    }

    /// Sets a ball's velocity. To stop a ball on cloth, [set its spin](Self::set_spin) to zero too.
    pub fn set_velocity(&mut self, ball: usize, velocity: impl Into<Vector<T, D>>) -> Result<(), Error> {
        let Ball { velocity, .. } = self.checked(ball, self.existing(ball)?.with_velocity(velocity))?;
        self.intervene(|engine| engine.disturb(ball, |world| world.flights[ball].velocity = velocity));
        Ok(())
    }

    /// Sets a ball's spin, and leaves its velocity.
    pub fn set_spin(&mut self, ball: usize, spin: impl Into<Vector<T, 3>>) -> Result<(), Error> {
        let Ball { spin, .. } = self.checked(ball, self.existing(ball)?.with_spin(spin))?;
        self.intervene(|engine| engine.disturb(ball, |world| world.set_spin(ball, spin)));
        Ok(())
    }

    /// Puts a ball at `position` with the velocity that it has. A pocketed ball comes back into play.
    pub fn move_ball(&mut self, ball: usize, position: impl Into<Vector<T, D>>) -> Result<(), Error> {
        let moved =
            self.checked(ball, Ball { position: position.into(), pocketed: false, ..self.existing(ball)? })?;
        let is_its_own: Vec<bool> =
            self.setting().bonds.iter().map(|bond| bond.balls().any(|end| end == ball)).collect();
        self.rearrange(
            |world, now| {
                world.remove(ball);
                world.insert(ball, moved, now);
            },
            |penetration| match penetration.other {
                Other::Bond(bond) => is_its_own[bond],
                other => penetration.ball == ball || other == Other::Ball(ball),
            },
        )
    }

    /// Adds a ball, and returns its number.
    pub fn add_ball(&mut self, ball: Ball<T, D>) -> Result<usize, Error> {
        let index = self.ball_count();
        if index >= MAX_BALLS || ball.pocketed {
            let message =
                format!("a ball that is added must be in play, and there may be {MAX_BALLS} in all");
            return Err(Error::invalid(Place::Ball(index), "pocketed", message));
        }
        let (ball, labels) = (self.checked(index, ball)?, self.labels.clone());
        Scene::check_only_points(self.setting().walls.iter().enumerate(), [&ball.radius].into_iter())?;
        self.labels.push(index, &ball);
        let outcome = self.rearrange(
            |world, now| world.insert(index, ball, now),
            |penetration| penetration.ball == index || penetration.other == Other::Ball(index),
        );
        outcome.map(|()| index).inspect_err(|_| self.labels = labels)
    }

    /// Removes a ball with its strings and its shots, and returns it. Later balls' numbers go down by one.
    pub fn remove_ball(&mut self, ball: usize) -> Result<Ball<T, D>, Error> {
        let removed = self.existing(ball)?;
        self.change_all(|world, _| {
            world.remove(ball);
            world.setting.untie(ball);
            world.setting.shots.retain(|shot| shot.ball != ball);
            world.setting.shots.iter_mut().filter(|shot| shot.ball > ball).for_each(|shot| shot.ball -= 1);
        });
        self.labels.remove(ball, self.ball_count());
        Ok(removed)
    }

    /// Adds a wall, and returns its number. The times of its movement count from now.
    pub fn add_wall(&mut self, mut wall: Wall<T, D>) -> Result<usize, Error> {
        let index = self.setting().walls.len();
        wall.prepare(self.digits(), Place::Wall(index), &|| "the new wall".into())?;
        self.setting().check_wall(index, &wall)?;
        let radii = self.engine.world.flights.iter().map(|flight| &flight.radius);
        Scene::check_only_points([(index, &wall)].into_iter(), radii)?;
        wall.movement = wall.movement.counted_from(&-self.time());
        let name = wall.name.iter().map(|name| (Place::Wall(index), name));
        check_names(&mut self.setting().shape_names().chain(name))?;
        self.rearrange(
            |world, _| world.setting.walls.push(wall),
            |penetration| penetration.other == Other::Wall(index),
        )?;
        Ok(index)
    }

    /// Removes a wall, and returns it as it is now. Later walls' numbers go down by one.
    pub fn remove_wall(&mut self, wall: usize) -> Result<Wall<T, D>, Error> {
        let walls = &self.setting().walls;
        let missing = || format!("there is no wall {wall}: there are {}, numbered from 0", walls.len());
        let removed =
            walls.get(wall).cloned().ok_or_else(|| Error::invalid(Place::Scene, "wall", missing()))?;
        self.change_all(|world, _| _ = world.setting.walls.remove(wall));
        Ok(Scene::new().with_wall(removed).continued_from(&self.time).walls.remove(0))
    }

    /// Adds a string, and returns its number. If it has no length, it is just taut now.
    pub fn add_bond(&mut self, mut bond: Bond<T, D>) -> Result<usize, Error> {
        let index = self.setting().bonds.len();
        bond.prepare(self.digits(), Place::Bond(index), &|| "the new string".into())?;
        let centre = |ball| self.ball(ball).map(|ball| ball.position);
        bond.length = Some(self.setting().checked_length(index, &bond, self.ball_count(), &centre)?);
        self.setting().check_new_ties(&bond)?;
        self.rearrange(
            |world, _| world.setting.bonds.push(bond),
            |penetration| penetration.other == Other::Bond(index),
        )?;
        Ok(index)
    }

    /// Cuts a string, and returns it. Later strings' numbers go down by one.
    pub fn remove_bond(&mut self, bond: usize) -> Result<Bond<T, D>, Error> {
        let bonds = &self.setting().bonds;
        let missing = || format!("there is no bond {bond}: there are {}, numbered from 0", bonds.len());
        let removed =
            bonds.get(bond).cloned().ok_or_else(|| Error::invalid(Place::Scene, "bond", missing()))?;
        self.change_all(|world, _| _ = world.setting.bonds.remove(bond));
        Ok(removed)
    }

    /// Multiplies the velocity and spin of every ball of finite mass by `factor`. At −1 they retrace their paths.
    pub fn scale_velocities(&mut self, factor: T) -> Result<(), Error> {
        let factor = factor.with_digits(self.digits());
        let fastest = self
            .balls()
            .fold(T::zero(), |fastest, ball| fastest.greater(ball.velocity.size()).greater(ball.spin.size()));
        Range::Any.check(&factor, Place::Scene, "factor", || "the scaling".into())?;
        Range::Any.check(&(fastest * &factor), Place::Scene, "velocity", || {
            "the fastest ball, once scaled,".into()
        })?;
        self.change_all(|world, _| {
            for ball in (0..world.flights.len()).filter(|&ball| !world.masses.of(ball).inverse.is_zero()) {
                world.flights[ball].velocity = &world.flights[ball].velocity * &factor;
                if let Some(rotation) = world.rotations.get_mut(ball) {
                    rotation.spin = &rotation.spin * &factor;
                }
            }
        });
        Ok(())
    }

    /// Plays a shot now, whether or not the balls are at rest.
    pub fn strike(&mut self, shot: Shot<T>) -> Result<(), Error> {
        self.checked_shot(0, shot).map(|shot| self.launch(&shot))
    }

    /// The shot of this number at the run's precision, if it can be played now.
    pub(super) fn checked_shot(&self, number: usize, mut shot: Shot<T>) -> Result<Shot<T>, Error> {
        shot.prepare(self.digits(), Place::Shot(number), &|| "the shot".into())?;
        self.setting().check_shot(number, &shot, self.ball_count())?;
        if self.engine.world.is_pocketed(shot.ball) {
            let message = format!(
                "{} is pocketed: move it back on to the table first",
                self.labels.describe(shot.ball)
            );
            return Err(Error::invalid(Place::Shot(number), "ball", message));
        }
        Ok(shot)
    }

    /// Plays a shot, unless its ball is pocketed.
    pub(super) fn launch(&mut self, shot: &Shot<T>) {
        let ball = shot.ball;
        if !self.engine.world.is_pocketed(ball) {
            self.intervene(|engine| {
                engine.disturb(ball, |world| {
                    (world.flights[ball].velocity, world.rotations[ball].spin) =
                        shot.launch(&world.flights[ball].radius, &world.rotations[ball].inertia)
                });
            });
        }
    }

    fn existing(&self, ball: usize) -> Result<Ball<T, D>, Error> {
        let missing = || format!("there is no ball {ball}: there are {}, numbered from 0", self.ball_count());
        self.ball(ball).ok_or_else(|| Error::invalid(Place::Scene, "ball", missing()))
    }

    fn checked(&self, index: usize, mut ball: Ball<T, D>) -> Result<Ball<T, D>, Error> {
        let (place, name) = (Place::Ball(index), ball.name.clone());
        ball.prepare(self.digits(), place, &|| place.describe(name.as_deref()))?;
        self.setting().check_ball(index, &ball)?;
        Ok(ball)
    }

    pub(super) fn change_all(&mut self, change: impl FnOnce(&mut World<T, D>, T)) {
        self.intervene(|engine| engine.disturb_all(change));
    }

    /// Makes a change, and takes it back if it leads to a penetration that `is_new`.
    fn rearrange(
        &mut self,
        change: impl FnOnce(&mut World<T, D>, T),
        is_new: impl Fn(&Penetration) -> bool,
    ) -> Result<(), Error> {
        self.take_one_thread();
        let before = (self.engine.clone(), self.clock.clone());
        self.change_all(change);
        let mut found = None;
        for ball in 0..self.ball_count() {
            self.engine.find_penetrations(ball, ball, |penetration| {
                found = found.or(Some(penetration).filter(&is_new))
            });
        }
        let Some(penetration) = found else { return Ok(()) };
        (self.engine, self.clock) = before;
        Err(self.labels.refuse(penetration, &self.setting().walls))
    }
}
