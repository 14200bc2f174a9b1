//! Strings in the engine: when they snap taut, and their contacts in a cluster.
//!
//! A ball on a string never counts as [falling freely](World::falls_freely), so the kernel and the lone contact's
//! path pass over it. Each of its predictions looks at all of its strings, so the search need not know of them.

use super::Engine;
use super::event::Cause;
use super::gather::Reach;
use super::penetration::Penetration;
use super::predict::Prediction;
use super::world::{Ties, World};
use crate::number::Real;
use crate::physics::approach::Approach;
use crate::physics::cluster::Contact;
use crate::physics::flight::{Course, Flight};
use crate::physics::material::Material;
use crate::record::Other;
use crate::scene::BondEnd;
use crate::vector::Vector;

/// A ball that starts beyond its string's length by more than one part in this many is refused.
const MOST_STRETCH: i64 = 100;

impl<T: Real, const D: usize> World<T, D> {
    /// Lists each ball's strings, after a change to the strings or the balls.
    pub fn index_strings(&mut self) {
        self.ties.clear();
        if self.setting.bonds.is_empty() {
            return;
        }
        let count = self.flights.len();
        self.ties.resize(count, Ties::new());
        for (k, bond) in self.setting.bonds.iter().enumerate() {
            bond.balls().for_each(|ball| self.ties[ball].push(k as u32));
        }
        if !std::mem::replace(&mut self.has_courses, true) {
            (self.courses, self.falling) = (vec![Course::steady(Vector::zero()); count], vec![true; count]);
        }
        (0..count).for_each(|ball| self.set_course(ball, self.course(ball)));
    }

    pub fn is_tied(&self, ball: usize) -> bool {
        self.ties.get(ball).is_some_and(|ties| !ties.is_empty())
    }

    /// The number of each string that acts on `ball`, and the ball at its other end. A pocketed ball pulls on none.
    fn strings_of(&self, ball: usize) -> impl Iterator<Item = (usize, Option<usize>)> {
        let numbers = self.ties.get(ball).into_iter().flatten().map(|&k| k as usize);
        numbers
            .map(move |k| (k, self.setting.bonds[k].partner_of(ball)))
            .filter(|(_, other)| other.is_none_or(|other| !self.is_pocketed(other)))
    }

    /// The distance from which steps are out of two balls' reach, if a string joins them. It is a little under the
    /// string's length, since balls that crossed a step just there would have no room to hop between the two.
    #[inline(always)]
    pub(super) fn tether(&self, ball: usize, other: usize) -> Option<T> {
        if self.is_tied(ball) { self.shortest_tether(ball, other) } else { None }
    }

    #[inline(never)]
    fn shortest_tether(&self, ball: usize, other: usize) -> Option<T> {
        let joining = self.strings_of(ball).filter(|&(_, end)| end == Some(other));
        let length = joining.filter_map(|(k, _)| self.setting.bonds[k].length.clone()).reduce(T::lesser)?;
        Some(length.clone() - (length * self.tolerance.rounding.sqrt()).half())
    }

    /// The approach of `ball` to the end of string `k` at `time`. The string is shorter than half of a periodic
    /// box, so it leads to the nearest image.
    fn string_approach(&self, k: usize, ball: usize, time: &T) -> Approach<T, D> {
        let (bond, own) = (&self.setting.bonds[k], self.motion(ball, time));
        let (theirs, is_held) = match &bond.end {
            BondEnd::Anchor(anchor) => {
                let (position, radius, velocity) = (anchor.clone(), T::zero(), Vector::zero());
                (Flight { position, radius, velocity, time: time.clone() }.motion_at(time, None), true)
            }
            &BondEnd::Ball(end) => {
                let other = if end == ball { bond.ball } else { end };
                (self.motion(other, time), self.is_held(other))
            }
        };
        let shift = self.period.shift(self.period.nearest((&own.position - &theirs.position).to_f64()));
        let approach = Approach::between(&own, &theirs, &shift, &self.tolerance);
        Approach { is_held: is_held && self.is_held(ball), ..approach }
            .within(bond.length.clone().expect("a prepared scene's strings have lengths"))
    }
}

impl<T: Real, const D: usize> Engine<T, D> {
    /// Offers the times at which the strings of `ball` snap taut. Each comes from the later anchor of its balls.
    #[inline(never)]
    pub(super) fn meet_strings(&self, ball: usize, prediction: &mut Prediction<T>) {
        let world = &self.world;
        for (k, other) in world.strings_of(ball) {
            let ends = [ball, other.unwrap_or(ball)];
            let start = world.flights[ends[0]].time.clone().greater(world.flights[ends[1]].time.clone());
            let horizon = world.horizon(ends[0], &start).lesser(world.horizon(ends[1], &start));
            let approach = world.string_approach(k, ball, &start);
            if let Some(wait) = approach.wait_for_exit(&horizon, &self.limit(prediction, &start)) {
                prediction.offer(wait + start, other.map_or(Cause::Wall, Cause::Ball).pack());
            }
        }
    }

    /// The approach of `ball` to the end of string `k`, if that is within `reach` now.
    fn taut_string(&self, k: usize, ball: usize, reach: Reach) -> Option<Approach<T, D>> {
        let other = self.world.setting.bonds[k].partner_of(ball).unwrap_or(ball);
        let margin = self.margin(ball, reach).lesser(self.margin(other, reach));
        Some(self.world.string_approach(k, ball, &self.now)).filter(|approach| approach.is_within(&margin))
    }

    /// The balls that taut strings tie to `ball`.
    pub(super) fn tied_partners(&self, ball: usize, reach: Reach) -> impl Iterator<Item = usize> {
        let is_taut = move |k| self.taut_string(k, ball, reach).is_some();
        self.world.strings_of(ball).filter_map(move |(k, other)| other.filter(|_| is_taut(k)))
    }

    /// Adds a contact for each taut string from the member `first` to the member `second`, or else to an anchor.
    pub(super) fn add_string_contacts(&mut self, first: usize, second: Option<usize>, reach: Reach) {
        let (world, members) = (&self.world, &self.cluster.members);
        let (ball, partner) = (members[first].ball, second.map(|second| members[second].ball));
        for (k, _) in world.strings_of(ball).filter(|(_, other)| *other == partner) {
            if let Some(approach) = self.taut_string(k, ball, reach) {
                let restitution = world.setting.bonds[k].restitution.as_ref();
                let material = Material::smooth(restitution.unwrap_or(&world.setting.restitution).clone());
                let contact =
                    Contact::new(first, second, Other::Bond(k), &approach, material, &world.tolerance);
                self.cluster.contacts.push(contact);
            }
        }
    }

    /// Calls `each` for every string that is listed under `ball`, and is stretched by more than so many `slacks`.
    pub(super) fn find_stretched(&self, ball: usize, slacks: &T, each: &mut dyn FnMut(Penetration)) {
        let world = &self.world;
        for (k, _) in world.strings_of(ball).filter(|&(k, _)| world.setting.bonds[k].ball == ball) {
            let approach = world.string_approach(k, ball, &self.now);
            let stretch = -approach.gap();
            if stretch > approach.slack * slacks {
                let fatal = stretch.clone() * T::int(MOST_STRETCH) > approach.reach;
                each(Penetration { ball, other: Other::Bond(k), depth: stretch.to_f64(), fatal });
            }
        }
    }
}
