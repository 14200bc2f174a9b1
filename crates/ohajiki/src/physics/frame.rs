//! Clusters that touch moving, hot or cold walls.
//!
//! A cluster is worked on in a frame in which its walls stand still, if there is one. So every law for fixed walls
//! also holds on a rising floor or in front of a piston. What is left of a wall's velocity in that frame squeezes the cluster.

use super::cluster::{Cluster, Contact, Context, List, zero_if_below};
use super::drive::ActiveWall;
use crate::number::Real;
use crate::record::Collision;
use crate::scene::Heat;
use crate::vector::Vector;

/// A whole cluster takes no frame that is this many times faster than its walls, as that of a narrow wedge is.
const FASTEST_FRAME: i64 = 4;

impl<T: Real, const D: usize> Contact<T, D> {
    /// The velocity of its wall in the cluster's frame; 0 between two balls.
    pub fn wall_velocity(&self) -> Vector<T, D> {
        self.active.as_ref().map_or_else(Vector::zero, |wall| wall.velocity.clone())
    }

    /// See [`ActiveWall::shake`]. No polynomial flight can follow a sine, so a ball hops on such a wall.
    pub fn shake(&self) -> Option<&(Vector<T, D>, T)> {
        self.active.as_ref()?.shake.as_ref()
    }

    pub fn heat(&self) -> Option<&Heat<T>> {
        self.active.as_ref()?.heat.as_ref()
    }

    /// Whether its wall gives a ball a speed of its own.
    pub fn is_hot(&self) -> bool {
        self.heat().is_some_and(|heat| !heat.temperature.is_zero())
    }

    /// Whether its wall can keep a ball rattling in a wedge. Friction stops the ball from speeding up and escaping,
    /// the wall's motion makes up the loss, and with a restitution of 1 the gap neither shuts nor opens.
    pub fn may_rattle(&self) -> bool {
        self.active.as_ref().is_some_and(|wall| wall.is_felt) && self.material.loses_by_friction_alone()
    }

    /// Whether its wall moves towards the ball or away from it, in the cluster's frame.
    pub fn is_squeezed(&self) -> bool {
        self.active
            .as_ref()
            .is_some_and(|wall| self.bearing.normal.dot(&wall.velocity).abs() > self.least_speed)
    }
}

impl<T: Real, const D: usize> Cluster<T, D> {
    /// Whether a member feels a wall move.
    pub fn touches_moving_wall(&self) -> bool {
        self.contacts.iter().any(|contact| contact.active.as_ref().is_some_and(|wall| wall.is_felt))
    }

    /// Whether a wall may give it energy, by its motion or its heat. Such a cluster cannot sleep.
    pub fn is_stirred(&self) -> bool {
        self.touches_moving_wall() || self.contacts.iter().any(Contact::is_hot)
    }

    /// The velocity of the first moving wall of `contacts`, corrected so that it also keeps its distance from the
    /// others, as far as their normals are independent.
    pub(super) fn velocity_of_walls(&self, contacts: &[usize], rounding: &T) -> Vector<T, D> {
        let contacts = || contacts.iter().map(|&k| &self.contacts[k]);
        let moving = contacts().filter(|contact| contact.active.as_ref().is_some_and(|wall| wall.is_felt));
        let Some(mut velocity) = moving.map(Contact::wall_velocity).find(|velocity| !velocity.is_zero())
        else {
            return Vector::zero();
        };
        let (speed, mut basis) = (velocity.size(), List::<Vector<T, D>>::new());
        for contact in contacts() {
            let normal = &contact.bearing.normal;
            let fresh = basis.iter().fold(normal.clone(), |rest, axis| &rest - axis * axis.dot(&rest));
            if fresh.squared() > *rounding {
                let shortfall = normal.dot(&(contact.wall_velocity() - &velocity));
                velocity += &fresh * (shortfall / fresh.squared());
                basis.push(fresh.unit());
            }
        }
        zero_if_below(&mut velocity, &(speed * rounding));
        velocity
    }

    /// The velocity, in the frame of its walls, that keeps it ahead of a shaken one for `duration`. It is 0 unless such
    /// a wall gains on it, and none is in its way.
    pub fn lead_on_shake(&self, duration: &T) -> Vector<T, D> {
        let shakes = || self.contacts.iter().filter_map(|it| Some((&it.bearing.normal, &it.shake()?.0)));
        shakes()
            .find(|(normal, acceleration)| normal.dot(acceleration) > T::zero())
            .filter(|(_, acceleration)| shakes().all(|(normal, _)| normal.dot(acceleration) >= T::zero()))
            .map_or_else(Vector::zero, |(_, acceleration)| acceleration * duration.half())
    }

    /// Takes its velocities into the frame of its walls.
    #[inline(never)]
    pub fn enter_frame(&mut self, rounding: &T) {
        if !self.touches_moving_wall() {
            return;
        }
        let walls: List<usize> =
            (0..self.contacts.len()).filter(|&k| self.contacts[k].second.is_none()).collect();
        let frame = self.velocity_of_walls(&walls, rounding);
        let fastest =
            walls.iter().map(|&k| self.contacts[k].wall_velocity().size()).fold(T::zero(), T::greater);
        if frame.is_zero() || frame.size() > fastest * T::int(FASTEST_FRAME) {
            return;
        }
        for k in walls {
            self.contacts[k].active.get_or_insert_with(|| Box::new(ActiveWall::still()));
        }
        self.add_to_velocities(&-frame.clone());
        self.frame = frame;
    }

    /// Takes them back, together with those of the `collisions` that it had in that frame.
    #[inline(never)]
    pub fn leave_frame(&mut self, collisions: &mut [Collision<T, D>]) {
        let frame = std::mem::replace(&mut self.frame, Vector::zero());
        if frame.is_zero() {
            return;
        }
        self.add_to_velocities(&frame);
        for Collision { before, after, .. } in collisions {
            before.iter_mut().chain(after).for_each(|velocity| *velocity += frame.clone());
        }
    }

    fn add_to_velocities(&mut self, gain: &Vector<T, D>) {
        for member in &mut self.members {
            member.velocity += gain.clone();
        }
        for wall in self.contacts.iter_mut().filter_map(|contact| contact.active.as_mut()) {
            wall.velocity += gain.clone();
        }
    }

    /// Gives a new velocity to each ball that closes on a hot or cold wall among `contacts`, and lists those contacts.
    /// A ball that is only `laid` on a hot wall is sent off it too.
    pub(super) fn thermalize(
        &mut self,
        contacts: &[usize],
        laid: bool,
        context: &mut Context<T, D>,
    ) -> List<usize> {
        let mut struck = List::new();
        for &k in contacts {
            let contact = &self.contacts[k];
            let (normal, member) = (&contact.bearing.normal, &self.members[contact.first]);
            let Some(heat) = contact.heat().filter(|_| member.is_movable()) else { continue };
            let is_laid = laid
                && contact.is_hot()
                && normal.dot(&context.setting.gravity) < T::zero()
                && self.rate(contact) <= contact.least_speed;
            if is_laid || self.closes(contact, context.rounding) {
                let drawn = heat.draw(normal, &member.inverse_mass, context.totals.wall_collisions);
                self.send_off(k, drawn + contact.wall_velocity(), context);
                struck.push(k);
            }
        }
        struck
    }

    /// A collision with the wall of contact `k`, from which the ball takes this `velocity`.
    fn send_off(&mut self, k: usize, velocity: Vector<T, D>, context: &mut Context<T, D>) {
        self.contacts[k].arrival = -self.rate(&self.contacts[k]);
        let contact = &self.contacts[k];
        let (normal, member) = (&contact.bearing.normal, &mut self.members[contact.first]);
        let before = std::mem::replace(&mut member.velocity, velocity);
        let momentum = (&member.velocity - &before) / &member.inverse_mass;
        let (impulse, energy) = (normal.dot(&momentum), momentum.dot(&(&member.velocity + &before)).half());
        context.totals.wall_collisions += 1;
        if contact.bounds_room {
            context.totals.side_impulse += impulse.clone();
        }
        if let Some(log) = &mut context.log {
            log.push(Collision {
                time: context.time.clone(),
                ball: member.ball,
                other: contact.other,
                point: &member.position - normal * &member.radius,
                impulse,
                before: [before, contact.wall_velocity()],
                after: [member.velocity.clone(), contact.wall_velocity()],
                normal: normal.clone(),
                curvature: contact.bearing.curvature.clone(),
            });
        }
        self.count_impulse(k, momentum, energy);
        self.exchanges.get_mut(k).into_iter().for_each(|exchange| exchange.collisions += 1);
    }
}
