//! Tells the [`Ledger`] what the shapes do to the balls: in impacts, in lasting contact and under sleeping piles.
//!
//! The laws say how much passes at each contact. Where only shapes act on a cluster, its own change of momentum,
//! and its weight, say how much passes in all. The difference, which the approximations of rest leave, is shared
//! out among the contacts. So the shapes together always bear exactly the weight of what rests on them.

use super::Engine;
use super::world::World;
use crate::ledger::Ledger;
use crate::number::{Real, sum};
use crate::physics::cluster::{Cluster, Contact, Member};
use crate::physics::reaction::{Exchange, Reaction, beyond_rounding, share_out};
use crate::physics::rotation::Rotation;
use crate::record::Other;
use crate::vector::Vector;

impl<T: Real, const D: usize> World<T, D> {
    /// Counts the lone collision with `shape` that has just changed a ball's velocity from `before`, and
    /// perhaps its spin from `spin_before`.
    #[inline(never)]
    pub(super) fn count_bounce(
        &mut self,
        ball: usize,
        (shape, bounds_room): (Other, bool),
        normal: &Vector<T, D>,
        before: &Vector<T, D>,
        spin_before: Option<Vector<T, 3>>,
    ) {
        let (mass, after) = (self.mass(ball), &self.flights[ball].velocity);
        let (mut now, mut then) = (after.squared(), before.squared());
        if let Some(spin) = spin_before {
            let (rotation, radius) = (&self.rotations[ball], &self.flights[ball].radius);
            now += rotation.squared_speed(radius);
            then += Rotation { spin, ..rotation.clone() }.squared_speed(radius);
        }
        let gain = beyond_rounding(now - &then, then, &self.tolerance.rounding);
        let (impulse, energy) = ((after - before) * mass, gain * mass.half());
        self.count_impulse(ball, Reaction::new(shape, impulse, normal, bounds_room), energy, 1);
    }

    fn count_impulse(&mut self, ball: usize, impulse: Reaction<T, D>, energy: T, collisions: u64) {
        self.ledger.count(&impulse, energy, collisions);
        if let Some(Some(record)) = self.settling.get_mut(ball) {
            impulse.add_to(&mut record.wall_impulses);
        }
    }

    /// The impulse and the energy that each shape that a ball rests on has given it, from its anchor to `time`.
    fn resting_impulses(&self, ball: usize, time: &T) -> Vec<(Reaction<T, D>, T)> {
        let (flight, course) = (&self.flights[ball], &self.courses[ball]);
        let lag = time.clone() - &flight.time;
        let way = (&course.acceleration * lag.half() + &flight.velocity) * &lag;
        let spin_energy = |time: &T| {
            let mut ball = self.ball(ball, time).0;
            ball.velocity = Vector::zero();
            ball.kinetic_energy()
        };
        let spun = [spin_energy(&flight.time), spin_energy(time)];
        let strength = sum(course.wall_forces.iter().map(|force| force.vector.size()));
        let impulses = course.wall_forces.iter().map(|force| {
            let share = if strength.is_zero() { T::zero() } else { force.vector.size() / &strength };
            let energy = force.vector.dot(&way) + (spun[1].clone() - &spun[0]) * share;
            let size = force.vector.size() * way.size() + &spun[0] + &spun[1];
            (force.times(&lag), beyond_rounding(energy, size, &self.tolerance.rounding))
        });
        impulses.collect()
    }

    /// Counts the forces on a ball whose anchor is about to move to `time`.
    #[inline(never)]
    pub(super) fn count_resting(&mut self, ball: usize, time: &T) {
        for (impulse, energy) in self.resting_impulses(ball, time) {
            self.count_impulse(ball, impulse, energy, 0);
        }
    }

    /// The ledger, with every resting ball counted up to `time`.
    pub(super) fn ledger_at(&self, time: &T) -> Ledger<T> {
        let mut ledger = self.ledger.clone();
        let resting = (0..self.courses.len()).filter(|&ball| !self.courses[ball].wall_forces.is_empty());
        for (impulse, energy) in resting.flat_map(|ball| self.resting_impulses(ball, time)) {
            ledger.count(&impulse, energy, 0);
        }
        ledger
    }
}

impl<T: Real, const D: usize> Cluster<T, D> {
    /// The contacts with sides and walls.
    fn wall_contacts(&self) -> Vec<usize> {
        (0..self.contacts.len()).filter(|&k| self.contacts[k].is_with_shape()).collect()
    }

    /// Whether nothing acts on the members but gravity, shapes, and each other.
    fn has_only_shapes_outside(&self) -> bool {
        self.members.iter().all(Member::is_movable)
            && self.contacts.iter().all(|contact| contact.second.is_some() || contact.is_with_shape())
    }

    /// The forces at `contacts` that add up to `total`, if nothing else tells them apart.
    fn even_shares(&self, total: &Vector<T, D>, contacts: &[usize]) -> Vec<Reaction<T, D>> {
        let contacts = contacts.iter().map(|&k| &self.contacts[k]);
        let normals: Vec<_> = contacts.clone().map(|it| (it.bearing.normal.clone(), T::int(1))).collect();
        contacts.zip(share_out(total, &normals)).map(|(contact, share)| contact.reaction(share)).collect()
    }
}

impl<T: Real, const D: usize> Engine<T, D> {
    /// Makes the cluster that has just been gathered keep an [`Exchange`] for each contact.
    #[inline(never)]
    pub(super) fn open_exchanges(&mut self) {
        self.cluster.exchanges.clear();
        if self.cluster.contacts.iter().any(Contact::is_with_shape) {
            self.cluster.exchanges.resize_with(self.cluster.contacts.len(), Exchange::default);
            self.cluster.first_energy = self.cluster.energy();
        }
    }

    /// Counts the event of a cluster that the world is about to take over, and completes its members' forces.
    #[inline(never)]
    pub(super) fn count_cluster(&mut self) {
        if self.cluster.exchanges.is_empty() {
            return;
        }
        let contacts = self.cluster.wall_contacts();
        if self.cluster.has_only_shapes_outside() {
            self.complete_exchanges(&contacts);
        }
        for &k in &contacts {
            let Exchange { collisions, impulse, energy } = std::mem::take(&mut self.cluster.exchanges[k]);
            let contact = &self.cluster.contacts[k];
            let ball = self.cluster.members[contact.first].ball;
            self.world.count_impulse(ball, contact.reaction(impulse), energy, collisions);
        }
        if !self.world.setting.gravity.is_zero() {
            self.find_forces_of_flats();
            self.complete_holding_forces(&contacts);
        }
    }

    /// Makes the exchanges at the wall `contacts` add up to the cluster's change of momentum. The same goes
    /// for its energy, unless its balls can lose some between them.
    fn complete_exchanges(&mut self, contacts: &[usize]) {
        let (cluster, world) = (&mut self.cluster, &self.world);
        let (mut momentum, mut size) = (Vector::zero(), T::zero());
        for member in &cluster.members {
            let (mass, before) = (world.mass(member.ball), &world.flights[member.ball].velocity);
            momentum += (&member.velocity - before) * mass;
            size += (member.velocity.size() + before.size()) * mass;
        }
        contacts.iter().for_each(|&k| momentum -= cluster.exchanges[k].impulse.clone());
        let rounding = &world.tolerance.rounding;
        let missing = Vector(momentum.0.map(|part| beyond_rounding(part, size.clone(), rounding)));

        let mut takers = contacts.to_vec();
        if takers.iter().any(|&k| !cluster.exchanges[k].impulse.is_zero()) {
            takers.retain(|&k| !cluster.exchanges[k].impulse.is_zero());
        }
        let weigh = |&k: &usize| {
            let size = cluster.exchanges[k].impulse.size();
            (cluster.contacts[k].bearing.normal.clone(), if size.is_zero() { T::int(1) } else { size })
        };
        let weights: Vec<_> = takers.iter().map(weigh).collect();
        if !missing.is_zero() {
            let shares = takers.iter().zip(share_out(&missing, &weights));
            shares.for_each(|(&k, share)| cluster.exchanges[k].impulse += share);
        }
        if cluster
            .contacts
            .iter()
            .all(|it| it.second.is_none() || it.is_elastic() && it.material.friction.is_zero())
        {
            let (before, after) = (cluster.first_energy.clone(), cluster.energy());
            let counted = sum(contacts.iter().map(|&k| cluster.exchanges[k].energy.clone()));
            let missing = beyond_rounding(after.clone() - &before - counted, before + after, rounding);
            let whole = sum(weights.iter().map(|(_, weight)| weight.clone()));
            for (&k, (_, weight)) in takers.iter().zip(weights) {
                cluster.exchanges[k].energy += missing.clone() * weight / &whole;
            }
        }
    }

    /// The force, besides gravity, that gives a member its acceleration.
    fn force_on(&self, member: &Member<T, D>) -> Vector<T, D> {
        (&member.course.acceleration - &self.world.setting.gravity) * self.world.mass(member.ball)
    }

    /// Gives their forces to the members that have just been laid on flat walls.
    fn find_forces_of_flats(&mut self) {
        for k in 0..self.cluster.members.len() {
            let (cluster, member) = (&self.cluster, &self.cluster.members[k]);
            let force = self.force_on(member);
            if !member.course.held && member.course.wall_forces.is_empty() && !force.is_zero() {
                let is_flat = |contact: &Contact<T, D>| contact.is_with_shape() && contact.is_flat();
                let mut flats = cluster.links(k).to_vec();
                flats.retain(|&link| is_flat(&cluster.contacts[link]));
                self.cluster.members[k].course.wall_forces = cluster.even_shares(&force, &flats);
            }
        }
    }

    /// Makes the forces of the shapes on the members that are held add up to what holds them.
    fn complete_holding_forces(&mut self, contacts: &[usize]) {
        let held = || self.cluster.members.iter().enumerate().filter(|(_, member)| member.course.held);
        let Some((first, _)) = held().next().filter(|_| self.cluster.has_only_shapes_outside()) else {
            return;
        };
        let known = held().flat_map(|(_, member)| &member.course.wall_forces);
        let known: Vec<_> = known.filter(|force| !force.vector.is_zero()).collect();
        let needed = held().fold(Vector::zero(), |needed, (_, member)| needed + self.force_on(member));
        let size = needed.size();
        let missing = known.iter().fold(needed, |missing, force| missing - &force.vector);
        if beyond_rounding(missing.size(), size, &self.world.tolerance.rounding).is_zero() {
            return;
        }
        let extra = if known.is_empty() {
            let mut carrying = contacts.to_vec();
            let is_held = |&k: &usize| self.cluster.members[self.cluster.contacts[k].first].course.held;
            if carrying.iter().any(is_held) {
                carrying.retain(is_held);
            }
            self.cluster.even_shares(&missing, &carrying)
        } else {
            let weights: Vec<_> = known.iter().map(|it| (it.vector.unit(), it.vector.length())).collect();
            let shares = known.iter().zip(&weights).zip(share_out(&missing, &weights));
            let reaction = |((force, (normal, _)), share): ((&&Reaction<T, D>, &(_, T)), _)| {
                Reaction::new(force.shape, share, normal, !force.normal_part.is_zero())
            };
            shares.map(reaction).collect()
        };
        let forces = &mut self.cluster.members[first].course.wall_forces;
        extra.into_iter().for_each(|force| force.add_to(forces));
    }
}
