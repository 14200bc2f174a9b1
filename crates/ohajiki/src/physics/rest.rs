//! Lasting contact. Where a gap's second derivative is negative, a lossy contact would bounce
//! endlessly in a finite time. On a flat wall the ball becomes supported and slides exactly.
//! Elsewhere there is no closed form, and the contact keeps a least rebound.

use super::cluster::{Cluster, Contact, Context, Wedge, zero_if_below};
use super::flight::Course;
use crate::number::{Real, sum};
use crate::scene::{Ball, Scene};
use crate::vector::Vector;

/// An elastic contact loses nothing, so its rebound is only raised if it is this many times too small.
const ELASTIC_LENIENCY: i64 = 1024;

/// A contact is level if its normal rises by less than 1 in this.
const LEVEL: i64 = 100;

impl<T: Real, const D: usize> Scene<T, D> {
    /// The course of a ball that touches nothing.
    pub(crate) fn free_course(
        &self,
        velocity: &Vector<T, D>,
        spin: Vector<T, 3>,
        radius: &T,
        movable: bool,
        rounding: &T,
    ) -> Course<T, D> {
        match &self.cloth {
            _ if !movable => Course { spin, ..Course::steady(Vector::zero()) },
            Some(cloth) => cloth.course(velocity, spin, radius, rounding),
            None => Course::steady(self.gravity.clone()),
        }
    }
}

/// What is left of `vector` across all of `normals`.
fn across<T: Real, const D: usize>(
    vector: &Vector<T, D>,
    normals: &[Vector<T, D>],
    rounding: &T,
) -> Vector<T, D> {
    // Twice, because once leaves an error in proportion to the part that was removed.
    let reject = |vector: &Vector<T, D>, basis: &[Vector<T, D>]| {
        basis.iter().chain(basis).fold(vector.clone(), |rest, axis| &rest - axis * axis.dot(&rest))
    };
    let mut basis = Vec::new();
    for normal in normals {
        let fresh = reject(normal, &basis);
        if fresh.squared() > *rounding {
            basis.push(if basis.is_empty() { fresh } else { fresh.unit() });
        }
    }
    let mut rest = reject(vector, &basis);
    zero_if_below(&mut rest, &(vector.size() * rounding).half().half());
    rest
}

impl<T: Real, const D: usize> Cluster<T, D> {
    /// The members' kinetic energy, spin included.
    pub(super) fn energy(&self) -> T {
        sum(self.members.iter().filter(|member| !member.inverse_mass.is_zero()).map(|member| {
            Ball::squared_speeds(&member.velocity, &member.course.spin, &member.radius).half()
                / &member.inverse_mass
        }))
    }

    /// Gives every member its course, after an impact that began with the kinetic energy `budget`.
    pub(super) fn settle(&mut self, budget: T, context: &mut Context<T, D>) -> Result<(), Wedge> {
        self.set_courses(context)?;
        // A row that spans its box cannot open, and need not unless it is pressed.
        self.raise(&budget, true, context).or_else(|_| self.raise(&budget, false, context))
    }

    /// Opens the contacts that are slower than their least rebounds.
    fn raise(&mut self, budget: &T, in_piles: bool, context: &mut Context<T, D>) -> Result<(), Wedge> {
        let rebounds: Vec<T> =
            self.contacts.iter().map(|contact| self.least_rebound(contact, in_piles, context)).collect();
        let too_slow = |(contact, rebound): (&Contact<T, D>, &T)| {
            let leniency = T::int(if contact.is_elastic() { ELASTIC_LENIENCY } else { 1 });
            *rebound > T::zero() && self.rate(contact) * leniency < *rebound
        };
        if !self.contacts.iter().zip(&rebounds).any(too_slow) {
            return Ok(());
        }

        let conserves = context.setting.cloth.is_some() || self.contacts.iter().all(Contact::is_elastic);
        let budget = conserves.then(|| budget.clone().greater(self.energy()));
        let all = self.all_connected();
        let rates = all.iter().map(|&k| self.rate(&self.contacts[k]) - &rebounds[k]).collect();
        let mut impulses = self.impulses(&all, rates, true, context.rounding)?;
        context.totals.approximations += 1;
        self.limit_gains(&all, &mut impulses, &rebounds, context.setting);
        self.strike(&all, &impulses, false, context);
        if let Some(budget) = budget {
            self.restore_energy(budget, context.setting.cloth.is_some());
        }
        self.set_courses(context)
    }

    /// Scales down the `impulses` of a raise, so that no ball gains more than twice the greatest of the
    /// `rebounds`, or of the least rebound for gravity. In a narrow funnel it could gain any speed.
    fn limit_gains(&self, contacts: &[usize], impulses: &mut [T], rebounds: &[T], setting: &Scene<T, D>) {
        if contacts.len() == 1 {
            return;
        }
        let mut gains = vec![Vector::<T, D>::zero(); self.members.len()];
        for (contact, impulse) in contacts.iter().map(|&k| &self.contacts[k]).zip(&*impulses) {
            for (member, sign) in contact.ends() {
                gains[member] +=
                    &contact.bearing.normal * (T::int(sign) * impulse * &self.members[member].inverse_mass);
            }
        }
        let radius = self.members.iter().map(|member| member.radius.clone()).fold(T::zero(), T::greater);
        let usual = (setting.gravity.length() * radius).sqrt() * &setting.least_rebound;
        let allowed = rebounds.iter().cloned().fold(usual, T::greater) * T::int(2);
        let greatest = gains.iter().map(Vector::length).fold(T::zero(), T::greater);
        if greatest > allowed {
            impulses.iter_mut().for_each(|impulse| *impulse = impulse.clone() * &allowed / &greatest);
        }
    }

    /// Takes the energy that a raised rebound added out of the members' motion, if they have enough.
    /// On cloth, members that have too little come to rest, where nothing presses them together.
    fn restore_energy(&mut self, budget: T, on_cloth: bool) {
        let energy = self.energy();
        let has_enough = energy < budget.clone() * T::int(64);
        if energy > budget && (has_enough || on_cloth) && !self.is_driven() {
            let factor = if has_enough { (budget / energy).sqrt() } else { T::zero() };
            for member in self.members.iter_mut().filter(|member| !member.inverse_mass.is_zero()) {
                member.velocity = &member.velocity * &factor;
                member.course.spin = &member.course.spin * &factor;
            }
        }
    }

    /// Gives every member the course of a ball that touches nothing.
    pub(super) fn release(&mut self, context: &Context<T, D>) {
        for member in &mut self.members {
            let (spin, movable) = (member.course.spin.clone(), !member.inverse_mass.is_zero());
            member.course = context.setting.free_course(
                &member.velocity,
                spin,
                &member.radius,
                movable,
                context.rounding,
            );
        }
    }

    fn set_courses(&mut self, context: &Context<T, D>) -> Result<(), Wedge> {
        self.release(context);
        if !context.setting.gravity.is_zero() {
            (0..self.members.len()).try_for_each(|member| self.support(member, context))?;
        }
        Ok(())
    }

    /// Lets the flat walls carry `member`, if its next hop off them would be lost in rounding.
    fn support(&mut self, member: usize, context: &Context<T, D>) -> Result<(), Wedge> {
        let (gravity, rounding) = (&context.setting.gravity, context.rounding);
        let rests = |k: &usize| {
            let contact = &self.contacts[*k];
            contact.bearing.curvature.is_zero()
                && self.rate(contact).squared() <= gravity.size() * &contact.slack * T::int(8)
        };
        let flats: Vec<usize> = self.links(member).iter().copied().filter(rests).collect();
        if flats.is_empty() {
            return Ok(());
        }
        let contacts = &self.contacts;
        let normal = |k: usize| contacts[k].bearing.normal.clone();
        let forces =
            self.impulses(&flats, flats.iter().map(|&k| normal(k).dot(gravity)).collect(), false, rounding)?;
        let carrying = || flats.iter().copied().zip(&forces).filter(|(_, force)| !force.is_zero());
        let mut normals: Vec<_> = carrying().map(|(k, _)| normal(k)).collect();
        let load =
            sum(carrying().filter(|&(k, _)| self.contacts[k].bounds_room).map(|(_, force)| force.clone()));
        let acceleration = across(gravity, &normals, rounding);
        // Laid on the walls that carry it, the ball must not be left closing on one that does not.
        let sliding = across(&self.members[member].velocity, &normals, rounding);
        normals.extend(
            flats
                .iter()
                .map(|&k| normal(k))
                .filter(|normal| -normal.dot(&sliding) > (sliding.size() * rounding).half()),
        );
        let sliding = across(&sliding, &normals, rounding);
        let flying = std::mem::replace(&mut self.members[member].velocity, sliding);
        // Nor on a ball or a curve. That would only lift it again, so it takes its tiny hop.
        let lifts_off = |k: usize| {
            normal(k).dot(&flying) > (flying.size() * rounding + &self.contacts[k].least_speed) * T::int(2)
        };
        let hops = carrying().any(|(k, _)| lifts_off(k));
        if hops && self.links(member).iter().any(|&k| self.closes(&self.contacts[k], rounding)) {
            self.members[member].velocity = flying;
        } else {
            self.members[member].course = Course { load, ..Course::steady(acceleration) };
        }
        Ok(())
    }

    /// The speed at which `contact` must open: `least_rebound` × √(|gap″| × radius), or 0 if nothing presses it shut.
    fn least_rebound(&self, contact: &Contact<T, D>, in_piles: bool, context: &Context<T, D>) -> T {
        let (setting, bearing) = (context.setting, &contact.bearing);
        if bearing.curvature.is_zero() && setting.cloth.is_none() {
            return T::zero();
        }
        let radii = contact.ends().map(|(member, _)| self.members[member].radius.clone());
        // A curve that is tighter than the ball, as round a point, sets the scale instead.
        let radius =
            radii.filter(|radius| !radius.is_zero()).fold(T::int(1) / bearing.curvature.abs(), T::lesser);
        // Beside a nearly level contact there may be very little room: a ball that is higher than its
        // neighbours by θ of a radius, in a row that spans its box, has only θ² to hop in.
        let gravity = setting.gravity.length();
        let speed_for = |press: T| {
            setting.least_rebound.clone().lesser(press.half() / &gravity) * (press * &radius).sqrt()
        };

        let acceleration = self.relative(contact, |member| &member.course.acceleration);
        let pull = self.total(contact, |member| member.course.acceleration.size()) + setting.gravity.size();
        let press =
            -bearing.gap_acceleration(&self.relative(contact, |member| &member.velocity), &acceleration);
        // With half the margin of a prediction, as for closing.
        let is_pressed = press > T::zero()
            && !bearing.is_noise(&(press.clone() * T::int(2)), &acceleration, &(pull * context.rounding));
        let pressed = if is_pressed { speed_for(press) } else { T::zero() };

        // Within a pile balls are in free fall, so gap″ does not show the weight that their contact
        // carries. A slow arrival does.
        let falls = |(member, _): (usize, i64)| self.members[member].course.acceleration == setting.gravity;
        let weighed = speed_for(gravity.clone());
        let is_slow = in_piles && contact.arrival > T::zero() && contact.arrival < weighed;
        // A level contact carries none, and in a row that spans its box it has no room to hop in.
        let slopes = || {
            bearing.normal.dot(&setting.gravity).squared() * T::int(LEVEL * LEVEL) > setting.gravity.squared()
        };
        if is_slow
            && slopes()
            && contact.second.is_some()
            && !contact.is_elastic()
            && contact.ends().any(falls)
        {
            pressed.greater(weighed)
        } else {
            pressed
        }
    }
}
