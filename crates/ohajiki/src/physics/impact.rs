//! The impact law: Generalized Reflections (Smith, Kaufman, Vouga, Tamstorf and Grinspun, 2012).
//!
//! In each round, every connected group of closing contacts takes (1 + e) times the impulses that
//! would just stop them all closing. Rounds follow each other, at one instant, until nothing closes.

use std::collections::BTreeSet;

use super::cluster::{Cluster, Contact, Context, List, Wedge};
use super::impulses::Coupling;
use crate::number::Real;
use crate::record::Collision;
use crate::scene::ImpactRule;
use crate::vector::Vector;

/// An impact that is still going after `ROUNDS + ROUNDS_PER_CONTACT` × its contacts is taken to collapse.
const ROUNDS: usize = 64;
const ROUNDS_PER_CONTACT: usize = 32;

/// No impact adds energy. One that multiplies it by this has gone wrong, even in an arithmetic of few digits.
const RUNAWAY: i64 = 16;

/// How an impact ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// No contact closes.
    Resolved,
    /// It is elastic and not wedged, so it will end, but it needs more rounds: Galperin's balls take
    /// millions. They are left to further events at this instant, so that the caller can interrupt.
    Unfinished,
}

impl<T: Real, const D: usize> Cluster<T, D> {
    /// Changes the members' velocities by the impact law, and gives them their new courses.
    pub fn collide(&mut self, context: &mut Context<T, D>) -> Result<Outcome, Wedge> {
        let is_lone = self.contacts.len() == 1;
        let is_free = context.setting.cloth.is_none() && context.setting.gravity.is_zero();
        let energy = if !(is_free && is_lone) { self.energy() } else { T::zero() };
        let written =
            (!is_lone).then(|| (context.totals.clone(), context.log.as_ref().map_or(0, |log| log.len())));
        (self.noise, self.is_stuck, self.hops_in_vain) = (T::zero(), false, false);
        let most_energy = self.recoil_energy() + &energy;
        let outcome = self.resolve(&most_energy, context);
        let spans_gap = |contact: &Contact<T, D>| !(contact.gap.is_zero() || contact.arrival.is_zero());
        context.totals.approximations += u64::from(self.contacts.iter().any(spans_gap));
        let stuck = match &outcome {
            Ok(Outcome::Resolved) => None,
            Ok(Outcome::Unfinished) => Some(&self.wedge(0..self.contacts.len())),
            Err(wedge) => Some(wedge),
        };
        if let Some(wedge) = stuck.filter(|_| !context.setting.gravity.is_zero()) {
            self.release(context);
            if self.lock(wedge, context) {
                return Ok(Outcome::Resolved);
            }
        }
        let outcome = outcome?;
        if let Some((totals, rows)) = written.filter(|_| self.has_run_away(&most_energy)) {
            *context.totals = totals;
            context.log.iter_mut().for_each(|log| log.truncate(rows));
            return Err(self.wedge(0..self.contacts.len()));
        }
        match outcome {
            Outcome::Resolved => self.settle(energy, context)?,
            Outcome::Unfinished => self.release(context),
        }
        Ok(outcome)
    }

    /// Whether the rounds have made energy out of rounding, as they can for a ball that is deep in walls on all sides.
    fn has_run_away(&self, most_energy: &T) -> bool {
        let energy = self.energy();
        !energy.is_finite()
            || (energy > T::int(RUNAWAY) * most_energy && !self.is_driven() && !self.is_stirred())
    }

    fn resolve(&mut self, most_energy: &T, context: &mut Context<T, D>) -> Result<Outcome, Wedge> {
        let mut to_check: List<usize> = (0..self.contacts.len()).collect();
        let cap = ROUNDS + ROUNDS_PER_CONTACT * to_check.len();
        // The contacts that still closed in the later rounds.
        let mut still_closing = BTreeSet::<usize>::new();
        let has_heat = self.contacts.iter().any(|contact| contact.heat().is_some());
        for round in 0..cap {
            if self.in_pile && self.contacts.len() > 1 && !has_heat && self.only_creeps(&to_check, context) {
                return self.stop_closing(true, context);
            }
            let heated = if has_heat { self.thermalize(&to_check, round == 0, context) } else { List::new() };
            let closed = match context.setting.impact {
                _ if !heated.is_empty() => heated,
                ImpactRule::Simultaneous => self.simultaneous_round(to_check, context)?,
                ImpactRule::Sequential => self.sequential_round(to_check, context)?,
            };
            if closed.is_empty() {
                return Ok(Outcome::Resolved);
            }
            // Each round would give the same recoils again, so they end once they have added their energy.
            if self.contacts.iter().any(|contact| !contact.recoil.is_zero()) && self.energy() > *most_energy {
                self.contacts.iter_mut().for_each(|contact| contact.recoil = Vector::zero());
            }
            if round >= cap / 2 {
                still_closing.extend(&closed);
            }
            to_check = closed.iter().flat_map(|&k| self.neighbours(k)).collect();
            // A round of heat leaves the other contacts for the next one.
            to_check.extend(0..if has_heat { self.contacts.len() } else { 0 });
            to_check.sort_unstable();
            to_check.dedup();
        }
        if still_closing.iter().all(|&k| !self.contacts[k].material.is_lossy()) {
            self.refuse_wedge(&still_closing, context.rounding)?;
            // A hot wall takes away, in each round, the speed that a ball would need to escape from a closing wedge.
            if still_closing.iter().any(|&k| self.contacts[k].is_hot()) && self.touches_moving_wall() {
                return Err(self.wedge(still_closing));
            }
            return Ok(Outcome::Unfinished);
        }
        self.stop_closing(false, context)
    }

    /// Whether some of `contacts` close, but only lossy ones, and more slowly than the least rebound. In a pile
    /// their rounds would be lost in the hops that follow.
    fn only_creeps(&self, contacts: &[usize], context: &Context<T, D>) -> bool {
        let least = context.hops.speed(&self.least_radius());
        let contacts = contacts.iter().map(|&k| &self.contacts[k]);
        let mut closing = contacts.filter(|contact| self.closes(contact, context.rounding)).peekable();
        closing.peek().is_some()
            && closing.all(|contact| !contact.is_elastic() && -self.rate(contact) < least)
    }

    /// Cuts the rounds short, by impulses that just stop every contact closing. They may count as `collisions`.
    fn stop_closing(&mut self, collisions: bool, context: &mut Context<T, D>) -> Result<Outcome, Wedge> {
        context.totals.approximations += 1;
        let all = self.contacts_where(|_| true);
        let rates =
            |cluster: &Self| all.iter().map(|&k| cluster.rate(&cluster.contacts[k])).collect::<List<T>>();
        for (&k, rate) in all.iter().zip(&rates(self)) {
            if collisions && self.closes(&self.contacts[k], context.rounding) {
                self.contacts[k].arrival = -rate.clone();
            }
        }
        let solve = |cluster: &Self| cluster.impulses(&all, rates(cluster), false, context.rounding);
        let impulses = self.impulses_after_friction(&all, solve, context.setting.cloth.is_some())?;
        self.strike(&all, &impulses, collisions, context);
        Ok(Outcome::Resolved)
    }

    fn simultaneous_round(
        &mut self,
        mut closing: List<usize>,
        context: &mut Context<T, D>,
    ) -> Result<List<usize>, Wedge> {
        closing.retain(|&mut k| self.closes(&self.contacts[k], context.rounding));
        if closing.len() == 1 {
            self.reflect(&closing, context)?;
        } else {
            self.groups(&closing).iter().try_for_each(|group| self.reflect(group, context))?;
        }
        Ok(closing)
    }

    fn sequential_round(
        &mut self,
        to_check: List<usize>,
        context: &mut Context<T, D>,
    ) -> Result<List<usize>, Wedge> {
        let (mut left, mut closed) = (BTreeSet::from_iter(to_check), List::new());
        while let Some(k) = left.pop_first() {
            if self.closes(&self.contacts[k], context.rounding) {
                self.reflect(&[k], context)?;
                closed.push(k);
                left.extend(self.neighbours(k).filter(|&later| later > k));
            }
        }
        Ok(closed)
    }

    fn reflect(&mut self, group: &[usize], context: &mut Context<T, D>) -> Result<(), Wedge> {
        let contacts = || group.iter().map(|&k| &self.contacts[k]);
        let restitution = |contact: &Contact<T, D>| {
            let speed = || -self.rate(contact);
            contact.level_restitution(contact.material.restitution_at(speed, &context.setting.elastic_below))
        };
        let bounce = contacts().map(restitution).fold(T::int(1), T::lesser) + T::int(1);
        let rates: List<T> = contacts().map(|contact| self.rate(contact)).collect();
        group.iter().zip(&rates).for_each(|(&k, rate)| self.contacts[k].arrival = -rate.clone());
        let mut impulses = self.impulses(group, rates, false, context.rounding)?;
        impulses.iter_mut().for_each(|impulse| *impulse = bounce.clone() * &*impulse);
        self.apply_impulses(group, &impulses, true, true, context);
        Ok(())
    }

    /// Applies `impulses` and records them. They count as `collisions` unless they are only corrections.
    pub(super) fn strike(
        &mut self,
        group: &[usize],
        impulses: &[T],
        collisions: bool,
        context: &mut Context<T, D>,
    ) {
        self.apply_impulses(group, impulses, collisions, false, context);
    }

    /// The same, and `with_friction` if the impulses are rebounds.
    fn apply_impulses(
        &mut self,
        group: &[usize],
        impulses: &[T],
        collisions: bool,
        with_friction: bool,
        context: &mut Context<T, D>,
    ) {
        let first_row = context.log.as_ref().map_or(0, |log| log.len());
        let mut logged = List::new();
        for (&k, impulse) in group.iter().zip(impulses) {
            let contact = &self.contacts[k];
            match contact.other {
                _ if contact.second.is_some() => {
                    context.totals.virial += impulse.clone() / &contact.bearing.curvature
                }
                _ if contact.bounds_room => context.totals.side_impulse += impulse.clone(),
                _ => {}
            }
            // An impulse that only corrects the rounding error of an earlier round is not a collision.
            if !collisions || -self.rate(contact) <= self.noise.clone().greater(contact.least_speed.clone()) {
                continue;
            }
            if self.only_hops(contact, context.hops) {
                continue;
            }
            *context.totals.count_of(contact.other) += 1;
            self.exchanges.get_mut(k).into_iter().for_each(|exchange| exchange.collisions += 1);
            if let Some(log) = &mut context.log {
                let (first, before) = (&self.members[contact.first], self.velocities(k));
                let arm = if contact.is_remote() { T::zero() } else { first.radius.clone() };
                let point = &first.position - &contact.bearing.normal * arm;
                let (time, impulse) = (context.time.clone(), impulse.clone());
                log.push(Collision {
                    time,
                    ball: first.ball,
                    other: contact.other,
                    point,
                    impulse,
                    after: before.clone(),
                    before,
                    normal: contact.bearing.normal.clone(),
                    curvature: contact.bearing.curvature.clone(),
                });
                logged.push(k);
            }
        }
        self.push_and_count(group, impulses, context.rounding);
        if with_friction && group.iter().any(|&k| self.contacts[k].material.is_rough()) {
            self.apply_friction(group, impulses, true);
        }
        if let Some(log) = &mut context.log {
            log[first_row..]
                .iter_mut()
                .zip(logged)
                .for_each(|(collision, k)| collision.after = self.velocities(k));
        }
    }

    fn velocities(&self, k: usize) -> [Vector<T, D>; 2] {
        let contact = &self.contacts[k];
        [Some(contact.first), contact.second]
            .map(|end| end.map_or_else(|| contact.wall_velocity(), |end| self.members[end].velocity.clone()))
    }

    /// Refuses contacts on which some impulses p ≥ 0 move no ball. By Gordan's theorem that is so
    /// exactly when no velocities open them all. Masses do not matter, so all are taken as 1.
    fn refuse_wedge(&self, still_closing: &BTreeSet<usize>, rounding: &T) -> Result<(), Wedge> {
        for group in self.groups(&still_closing.iter().copied().collect::<List<_>>()) {
            let coupling = Coupling::new(self, &group, |_| T::int(1));
            let (_, shut) = coupling.solve(&List::from_elem(T::int(-1), group.len()), rounding);
            if !shut.is_empty() {
                return Err(self.wedge(shut.into_iter().map(|row| group[row])));
            }
        }
        Ok(())
    }
}
