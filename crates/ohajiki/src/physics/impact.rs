//! The impact law: Generalized Reflections (Smith, Kaufman, Vouga, Tamstorf and Grinspun, 2012).
//!
//! In each round, every connected group of closing contacts takes (1 + e) times the impulses that
//! would just stop them all closing. Rounds follow each other, at one instant, until nothing closes.

use std::collections::BTreeSet;

use super::cluster::{Cluster, Ledger, Wedge};
use super::impulses::Coupling;
use crate::number::Real;
use crate::record::{Collision, Other};
use crate::scene::ImpactRule;
use crate::vector::Vector;

/// An impact that is still going after `ROUNDS + ROUNDS_PER_CONTACT` × its contacts is taken to collapse.
const ROUNDS: usize = 64;
const ROUNDS_PER_CONTACT: usize = 32;

/// No impact adds energy. One that multiplies it by this is past what even a few digits explain.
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
    pub fn collide(&mut self, ledger: &mut Ledger<T, D>) -> Result<Outcome, Wedge> {
        let is_lone = self.contacts.len() == 1;
        let energy = if ledger.setting.cloth.is_some() || !is_lone { self.energy() } else { T::zero() };
        let written =
            (!is_lone).then(|| (ledger.totals.clone(), ledger.log.as_ref().map_or(0, |log| log.len())));
        self.noise = T::zero();
        let outcome = self.resolve(ledger)?;
        if let Some((totals, rows)) = written.filter(|_| self.has_run_away(&energy)) {
            *ledger.totals = totals;
            ledger.log.iter_mut().for_each(|log| log.truncate(rows));
            return Err(self.wedge(0..self.contacts.len()));
        }
        match outcome {
            Outcome::Resolved => self.settle(energy, ledger)?,
            Outcome::Unfinished => self.release(ledger),
        }
        Ok(outcome)
    }

    /// Whether the rounds have made energy out of rounding, as they can for a ball that is deep in walls on all sides.
    fn has_run_away(&self, energy_before: &T) -> bool {
        let energy = self.energy();
        !energy.is_finite() || (energy > energy_before.clone() * T::int(RUNAWAY) && !self.is_driven())
    }

    fn resolve(&mut self, ledger: &mut Ledger<T, D>) -> Result<Outcome, Wedge> {
        let mut suspects: Vec<usize> = (0..self.contacts.len()).collect();
        let cap = ROUNDS + ROUNDS_PER_CONTACT * suspects.len();
        // The contacts that still closed in the later rounds.
        let mut restless = BTreeSet::<usize>::new();
        for round in 0..cap {
            let closed = match ledger.setting.impact {
                ImpactRule::Simultaneous => self.simultaneous_round(suspects, ledger)?,
                ImpactRule::Sequential => self.sequential_round(suspects, ledger)?,
            };
            if closed.is_empty() {
                return Ok(Outcome::Resolved);
            }
            if round >= cap / 2 {
                restless.extend(&closed);
            }
            suspects = closed.iter().flat_map(|&k| self.neighbours(k)).collect();
            suspects.sort_unstable();
            suspects.dedup();
        }
        if restless.iter().all(|&k| self.contacts[k].is_elastic() && self.contacts[k].friction.is_zero()) {
            self.refuse_wedge(&restless, ledger.rounding)?;
            return Ok(Outcome::Unfinished);
        }
        ledger.totals.approximations += 1;
        let all = self.all_connected();
        let rates = all.iter().map(|&k| self.rate(&self.contacts[k])).collect();
        let impulses = self.impulses(&all, rates, false, ledger.rounding)?;
        self.strike(&all, &impulses, false, ledger);
        Ok(Outcome::Resolved)
    }

    /// The contacts that an impulse at contact `k` affects.
    fn neighbours(&self, k: usize) -> impl Iterator<Item = usize> {
        self.contacts[k].ends().flat_map(|(member, _)| self.links(member).iter().copied())
    }

    /// Takes the first connected group out of `left`, in an order that keeps neighbours close.
    fn take_group(&self, left: &mut BTreeSet<usize>) -> Option<Vec<usize>> {
        let mut group = vec![left.pop_first()?];
        let mut next = 0;
        while let Some(&k) = group.get(next) {
            group.extend(self.neighbours(k).filter(|k| left.remove(k)));
            next += 1;
        }
        Some(group)
    }

    /// All contacts, group by group.
    pub(super) fn all_connected(&self) -> Vec<usize> {
        if self.contacts.len() == 1 {
            return vec![0];
        }
        let mut left = (0..self.contacts.len()).collect();
        std::iter::from_fn(|| self.take_group(&mut left)).flatten().collect()
    }

    fn simultaneous_round(
        &mut self,
        mut closing: Vec<usize>,
        ledger: &mut Ledger<T, D>,
    ) -> Result<Vec<usize>, Wedge> {
        closing.retain(|&k| self.closes(&self.contacts[k], ledger.rounding));
        if closing.len() == 1 {
            self.reflect(&closing, ledger)?;
        } else {
            let mut left = closing.iter().copied().collect();
            while let Some(group) = self.take_group(&mut left) {
                self.reflect(&group, ledger)?;
            }
        }
        Ok(closing)
    }

    fn sequential_round(
        &mut self,
        suspects: Vec<usize>,
        ledger: &mut Ledger<T, D>,
    ) -> Result<Vec<usize>, Wedge> {
        let (mut left, mut closed) = (BTreeSet::from_iter(suspects), Vec::new());
        while let Some(k) = left.pop_first() {
            if self.closes(&self.contacts[k], ledger.rounding) {
                self.reflect(&[k], ledger)?;
                closed.push(k);
                left.extend(self.neighbours(k).filter(|&later| later > k));
            }
        }
        Ok(closed)
    }

    fn reflect(&mut self, group: &[usize], ledger: &mut Ledger<T, D>) -> Result<(), Wedge> {
        let contacts = || group.iter().map(|&k| &self.contacts[k]);
        let bounce =
            contacts().map(|contact| contact.restitution.clone()).fold(T::int(1), T::lesser) + T::int(1);
        let rates: Vec<T> = contacts().map(|contact| self.rate(contact)).collect();
        group.iter().zip(&rates).for_each(|(&k, rate)| self.contacts[k].arrival = -rate.clone());
        let mut impulses = self.impulses(group, rates, false, ledger.rounding)?;
        impulses.iter_mut().for_each(|impulse| *impulse = bounce.clone() * &*impulse);
        self.strike(group, &impulses, true, ledger);
        Ok(())
    }

    /// Applies `impulses` and writes them down. Those of a round are `collisions`; corrections are not.
    pub(super) fn strike(
        &mut self,
        group: &[usize],
        impulses: &[T],
        collisions: bool,
        ledger: &mut Ledger<T, D>,
    ) {
        let first_row = ledger.log.as_ref().map_or(0, |log| log.len());
        let mut logged = Vec::new();
        for (&k, impulse) in group.iter().zip(impulses) {
            let contact = &self.contacts[k];
            match contact.other {
                Other::Ball(_) => ledger.totals.virial += impulse.clone() / &contact.bearing.curvature,
                Other::Side(_) => ledger.totals.side_impulse += impulse.clone(),
                _ => {}
            }
            // Mopping up the rounding error of an earlier round is no collision.
            if !collisions || -self.rate(contact) <= self.noise {
                continue;
            }
            *(if contact.second.is_some() {
                &mut ledger.totals.ball_collisions
            } else {
                &mut ledger.totals.wall_collisions
            }) += 1;
            if let Some(log) = &mut ledger.log {
                let (first, before) = (&self.members[contact.first], self.velocities(k));
                let point = &first.position - &contact.bearing.normal * &first.radius;
                let (time, impulse) = (ledger.time.clone(), impulse.clone());
                log.push(Collision {
                    time,
                    ball: first.ball,
                    other: contact.other,
                    point,
                    impulse,
                    after: before.clone(),
                    before,
                });
                logged.push(k);
            }
        }
        self.push(group, impulses, ledger.rounding);
        if collisions && ledger.setting.cloth.is_some() {
            self.rub(group, impulses);
        }
        if let Some(log) = &mut ledger.log {
            log[first_row..]
                .iter_mut()
                .zip(logged)
                .for_each(|(collision, k)| collision.after = self.velocities(k));
        }
    }

    fn velocities(&self, k: usize) -> [Vector<T, D>; 2] {
        let contact = &self.contacts[k];
        [Some(contact.first), contact.second]
            .map(|end| end.map_or_else(Vector::zero, |end| self.members[end].velocity.clone()))
    }

    /// Refuses contacts on which some impulses p ≥ 0 move no ball. By Gordan's theorem that is so
    /// exactly when no velocities open them all. Masses do not matter, so all are taken as 1.
    fn refuse_wedge(&self, restless: &BTreeSet<usize>, rounding: &T) -> Result<(), Wedge> {
        let mut left = restless.clone();
        while let Some(group) = self.take_group(&mut left) {
            let coupling = Coupling::new(self, &group, |_| T::int(1));
            let (_, shut) = coupling.solve(&vec![T::int(-1); group.len()], rounding);
            if !shut.is_empty() {
                return Err(self.wedge(shut.into_iter().map(|row| group[row])));
            }
        }
        Ok(())
    }
}
