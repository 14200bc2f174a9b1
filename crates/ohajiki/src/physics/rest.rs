//! Lasting contact. Where a gap's second derivative is negative, a lossy contact would bounce
//! endlessly in a finite time. A flat wall [supports](super::support) its ball, and balls that do not
//! slide on each other may [balance](super::balance). Elsewhere there is no closed form, and the
//! contact keeps a least rebound.

use super::cluster::{Cluster, Contact, Context, List, Wedge};
use super::flight::Course;
use super::hop::carries_weight;
use super::remote::REMOTE_LENIENCY;
use super::rotation::Rotation;
use crate::number::{Real, sum};
use crate::scene::Scene;
use crate::vector::Vector;

/// An elastic contact loses nothing, so its rebound is only raised if it is this many times too small.
const ELASTIC_LENIENCY: i64 = 1024;

/// Contacts all but oppose each other if a ball must move this many times faster than they open.
const OPPOSED: i64 = 1024;

impl<T: Real, const D: usize> Scene<T, D> {
    /// The course of a ball that touches nothing.
    pub(crate) fn free_course(
        &self,
        velocity: &Vector<T, D>,
        rotation: &Rotation<T>,
        radius: &T,
        movable: bool,
        rounding: &T,
    ) -> Course<T, D> {
        match &self.cloth {
            _ if !movable => Course::steady(Vector::zero()),
            Some(cloth) => cloth.course(velocity, rotation, radius, rounding),
            None => Course::steady(self.gravity.clone()),
        }
    }
}

impl<T: Real, const D: usize> Cluster<T, D> {
    /// The members' kinetic energy, spin included.
    pub fn energy(&self) -> T {
        sum(self.members.iter().filter(|member| member.is_movable()).map(|member| {
            (member.velocity.squared() + member.rotation.squared_speed(&member.radius)).half()
                / &member.inverse_mass
        }))
    }

    /// Gives every member its course, after an impact that began with the kinetic energy `budget`.
    pub(super) fn settle(&mut self, budget: T, context: &mut Context<T, D>) -> Result<(), Wedge> {
        self.set_courses(context)?;
        if self.rebounds_wanted(true, context).is_none() {
            return Ok(());
        }
        let has_gravity = !context.setting.gravity.is_zero();
        if has_gravity && self.balance(context) {
            if self.rebounds_wanted(true, context).is_none() {
                return Ok(());
            }
            self.set_courses(context)?;
        }
        // A row that spans its box cannot open, and need not unless it is pressed.
        match self.raise(&budget, true, context).or_else(|_| self.raise(&budget, false, context)) {
            Err(wedge) if has_gravity && !self.is_driven() => {
                self.is_stuck = true;
                if self.lock(&wedge, context) {
                    return Ok(());
                }
                if self.is_elastic_and_remote() {
                    return Err(wedge);
                }
                self.step(context);
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// Each contact's least rebound, if any opens more slowly than that.
    fn rebounds_wanted(&self, in_piles: bool, context: &Context<T, D>) -> Option<List<T>> {
        let rebounds = || self.contacts.iter().map(|contact| self.least_rebound(contact, in_piles, context));
        let too_slow = |(contact, rebound): (&Contact<T, D>, T)| {
            let leniency = if contact.is_remote() { REMOTE_LENIENCY } else { ELASTIC_LENIENCY };
            let leniency = T::int(if contact.is_elastic() { leniency } else { 1 });
            rebound > T::zero() && self.rate(contact) * leniency < rebound
        };
        self.contacts.iter().zip(rebounds()).any(too_slow).then(|| rebounds().collect())
    }

    /// Opens the contacts that are slower than their least rebounds.
    fn raise(&mut self, budget: &T, in_piles: bool, context: &mut Context<T, D>) -> Result<(), Wedge> {
        let Some(rebounds) = self.rebounds_wanted(in_piles, context) else { return Ok(()) };
        let all = self.contacts_where(|_| true);
        let solve = |cluster: &Self| {
            let rates = all.iter().map(|&k| cluster.rate(&cluster.contacts[k]) - &rebounds[k]).collect();
            cluster.impulses(&all, rates, true, context.rounding)
        };
        let mut impulses = self.impulses_after_friction(&all, solve, context.setting.cloth.is_some())?;
        context.totals.approximations += 1;
        let is_taut = self.is_elastic_and_remote()
            && self.greatest_gain(&all, &impulses) > sum(rebounds.iter().cloned()) * T::int(OPPOSED);
        let mut is_limited = self.limit_gains(&all, &mut impulses, &rebounds, context.setting);
        // A moving wall renews the slip for ever, so there the limit must not cut what makes up for the friction.
        if is_limited && self.touches_moving_wall() && self.undo_closing_by_friction(&all, context)? {
            impulses = solve(self)?;
            is_limited = self.limit_gains(&all, &mut impulses, &rebounds, context.setting);
        }
        // Strings in a straight line leave a ball no room to hop, and no loss would ever end its rattle.
        let has_no_room = is_taut && is_limited;
        let loaded = all.iter().zip(&impulses).filter(|(_, impulse)| !impulse.is_zero());
        if has_no_room && self.lock(&self.wedge(loaded.map(|(&k, _)| k)), context) {
            return Ok(());
        }
        // A limited raise will soon be repeated, so it must not add energy each time. Nor must one that is due to
        // a ball's own speed round a curve, or that speed would grow without end.
        let jitter = context.hops.jitter(&self.least_radius());
        let is_fast = !jitter.is_zero() && rebounds.iter().any(|rebound| *rebound > jitter);
        let conserves = is_limited
            || is_fast
            || context.setting.cloth.is_some()
            || self.contacts.iter().all(Contact::is_elastic);
        let budget = conserves.then(|| budget.clone().greater(self.energy()));
        self.strike(&all, &impulses, false, context);
        if let Some(budget) = budget {
            self.restore_energy(budget, has_no_room, context.setting.cloth.is_some());
        }
        self.set_courses(context)
    }

    /// Scales down the `impulses` of a raise, so that no ball gains more than twice the greatest of the
    /// `rebounds`, or of the least rebound for gravity. In a narrow funnel it could gain any speed.
    /// Says whether it had to.
    fn limit_gains(
        &self,
        contacts: &[usize],
        impulses: &mut [T],
        rebounds: &[T],
        setting: &Scene<T, D>,
    ) -> bool {
        if contacts.len() == 1 {
            return false;
        }
        let radius = self.members.iter().map(|member| member.radius.clone()).fold(T::zero(), T::greater);
        let usual = (setting.gravity.length() * radius).sqrt() * &setting.least_rebound;
        let allowed = rebounds.iter().cloned().fold(usual, T::greater) * T::int(2);
        let greatest = self.greatest_gain(contacts, impulses);
        if greatest > allowed {
            impulses.iter_mut().for_each(|impulse| *impulse = impulse.clone() * &allowed / &greatest);
        }
        greatest > allowed
    }

    /// The most that `impulses` on `contacts` would change a member's velocity.
    fn greatest_gain(&self, contacts: &[usize], impulses: &[T]) -> T {
        self.gains(contacts, impulses).iter().map(Vector::length).fold(T::zero(), T::greater)
    }

    /// Takes the energy that a raised rebound added out of the members' motion, if they have enough or `must` pay.
    /// On cloth, members that have too little come to rest, where nothing presses them together.
    fn restore_energy(&mut self, budget: T, must: bool, on_cloth: bool) {
        let drift = self.free_drift().filter(|_| !on_cloth);
        let fixed = drift.as_ref().map_or_else(T::zero, |(_, energy)| energy.clone());
        let (energy, budget) = (self.energy() - &fixed, budget - fixed);
        let has_enough = must && budget > T::zero() || energy < budget.clone() * T::int(64);
        if energy > budget && (has_enough || on_cloth) && !self.is_driven() {
            let factor = if has_enough { (budget / energy).sqrt() } else { T::zero() };
            for member in self.members.iter_mut().filter(|member| member.is_movable()) {
                member.rotation.spin = &member.rotation.spin * &factor;
                member.velocity = match &drift {
                    Some((drift, _)) => (&member.velocity - drift) * &factor + drift,
                    None => &member.velocity * &factor,
                };
            }
        }
    }

    /// Gives every member the course of a ball that touches nothing.
    pub fn release(&mut self, context: &Context<T, D>) {
        for member in &mut self.members {
            member.course = context.setting.free_course(
                &member.velocity,
                &member.rotation,
                &member.radius,
                member.is_movable(),
                context.rounding,
            );
        }
    }

    /// Gives every member the course of a ball that only flat walls may carry.
    pub(super) fn set_courses(&mut self, context: &mut Context<T, D>) -> Result<(), Wedge> {
        self.release(context);
        if !context.setting.gravity.is_zero() {
            (0..self.members.len()).try_for_each(|member| self.support(member, context))?;
        }
        Ok(())
    }

    /// The speed at which `contact` must open: `least_rebound` × √(|gap″| × radius), or 0 if nothing presses it shut.
    fn least_rebound(&self, contact: &Contact<T, D>, in_piles: bool, context: &Context<T, D>) -> T {
        let (setting, bearing) = (context.setting, &contact.bearing);
        if contact.is_flat() && setting.cloth.is_none() {
            return T::zero();
        }
        let radii = contact.ends().map(|(member, _)| self.members[member].radius.clone());
        // A curve that is tighter than the ball, as round a point, sets the scale instead.
        let mut radius =
            radii.filter(|radius| !radius.is_zero()).fold(T::int(1) / bearing.curvature.abs(), T::lesser);

        let mut acceleration = self.relative(contact, |member| &member.course.acceleration);
        if let Some((shaking, scale)) = contact.shake() {
            acceleration -= shaking.clone();
            radius = radius.lesser(scale.clone());
        }
        let pull = self.total(contact, |member| member.course.acceleration.size()) + setting.gravity.size();
        let press =
            -bearing.gap_acceleration(&contact.across_axis(self.relative_velocity(contact)), &acceleration);
        // With half the margin of a prediction, as for closing.
        let is_pressed = press > T::zero()
            && !bearing.is_noise(&(press.clone() * T::int(2)), &acceleration, &(pull * context.rounding));
        let rebound = |press| match contact.is_remote() {
            true => contact.remote_rebound(press, context.hops),
            false => context.hops.rebound(press, &radius),
        };
        let pressed = if is_pressed { rebound(press) } else { T::zero() };

        // Within a pile balls are in free fall, so gap″ does not show the weight that their contact
        // carries. A slow arrival does.
        let falls = |(member, _): (usize, i64)| self.members[member].course.acceleration == setting.gravity;
        if !(in_piles && contact.second.is_some() && !contact.is_elastic() && contact.ends().any(falls)) {
            return pressed;
        }
        let weighed = rebound(context.hops.gravity.clone());
        let is_slow = contact.arrival > T::zero() && contact.arrival < weighed;
        if is_slow && carries_weight(&bearing.normal, &setting.gravity) {
            pressed.greater(weighed)
        } else {
            pressed
        }
    }
}
