//! Friction in the impact of a cluster, by the [tangential law](super::material::Material::tangential_impulse).
//!
//! On cloth the balls touch at their equators, but for a raised [cushion](super::cushion). The table takes up the vertical part of an impulse, which only
//! spins them, as in Alciatore's analysis of throw.

use super::cluster::{Cluster, Contact, Context, List, Member, Wedge};
use super::material::Material;
use super::rotation::mobility;
use crate::number::{Real, sum};
use crate::vector::Vector;

impl<T: Real, const D: usize> Cluster<T, D> {
    /// The velocity of the first member's surface along the other's.
    pub(super) fn slip(&self, contact: &Contact<T, D>) -> Vector<T, 3> {
        let normal = contact.arm();
        let mut slip = self.relative_velocity(contact).resized().across(&normal);
        for (end, _) in contact.ends() {
            slip += self.members[end].rotation.surface_velocity(&normal, &self.members[end].radius);
        }
        slip
    }

    /// How much a unit tangential impulse changes the slip, if each member has one of so many `shares` of its mass.
    pub(super) fn slip_mobility(&self, contact: &Contact<T, D>, shares: impl Fn(usize) -> usize) -> T {
        mobility([Some(contact.first), contact.second].map(|end| {
            let Some(end) = end else { return (T::zero(), T::zero()) };
            let member = &self.members[end];
            (T::int(shares(end) as i64) * &member.inverse_mass, member.rotation.leverage(&member.radius))
        }))
    }

    /// The energy of the contacts' [recoils](Contact::recoil), which their friction may add.
    pub(super) fn recoil_energy(&self) -> T {
        let recoiling = self.contacts.iter().filter(|contact| !contact.recoil.is_zero());
        sum(recoiling.map(|contact| contact.recoil.squared().half() / self.slip_mobility(contact, |_| 1)))
    }

    /// Adds the friction that goes with the normal `impulses` on `contacts`. Unless they are `rebounds`, they
    /// stand for a lasting force, whose friction can only stop a slip.
    ///
    /// All contacts see the same velocities, which keeps a symmetric hit symmetric. A ball with friction
    /// at n contacts gives each 1/n of its inertia, so together they cannot overshoot and add energy.
    pub(super) fn apply_friction(&mut self, contacts: &[usize], impulses: &[T], rebounds: bool) {
        let mut sorted = List::from_slice(contacts);
        sorted.sort_unstable();
        let shares = |member| self.links(member).iter().filter(|k| sorted.binary_search(k).is_ok()).count();
        let friction = |(&k, impulse): (&usize, &T)| {
            let contact = &self.contacts[k];
            let material = match rebounds {
                _ if !contact.material.is_rough() => return None,
                true => contact.material.clone(),
                false if contact.is_elastic() => return None,
                false => Material { tangential_restitution: T::zero(), ..contact.material.clone() },
            };
            let (slip, load) = self.slip_and_load(contact, impulse, contacts.len() == 1);
            Some((
                k,
                material.tangential_impulse(
                    slip,
                    &contact.recoil,
                    &self.slip_mobility(contact, shares),
                    &load,
                )?,
            ))
        };
        let mut frictions: List<_> = contacts.iter().zip(impulses).filter_map(friction).collect();
        if contacts.len() > 1
            && frictions.iter().all(|&(k, _)| self.contacts[k].material.is_perfectly_rough())
            && rebounds
        {
            self.keep_energy(&mut frictions);
        }
        frictions.iter().for_each(|(k, friction)| self.push_along(*k, friction));
    }

    /// Scales the tangential impulses of perfectly rough contacts so that they keep the energy, as a lone one does.
    /// Their shares of the inertia alone would lose some.
    fn keep_energy(&self, frictions: &mut [(usize, Vector<T, 3>)]) {
        if frictions.is_empty() || self.is_driven() {
            return;
        }
        let mut gains = List::from_elem((Vector::<T, D>::zero(), Vector::zero()), self.members.len());
        for (contact, friction) in frictions.iter().map(|(k, friction)| (&self.contacts[*k], friction)) {
            for (end, sign) in contact.ends() {
                let member = &self.members[end];
                gains[end].0 += friction.resized() * (T::int(sign) * &member.inverse_mass);
                gains[end].1 +=
                    member.rotation.gain(friction, &contact.arm(), &member.radius, &member.inverse_mass);
            }
        }
        // Impulses that are x times as large change the energy by x × work + x² × cost / 2.
        let work = sum(frictions.iter().map(|(k, friction)| friction.dot(&self.slip(&self.contacts[*k]))));
        let movable = self.members.iter().zip(gains).filter(|(member, _)| member.is_movable());
        let cost = sum(movable.map(|(member, (velocity, spin))| {
            let turning = spin.squared() * member.radius.squared() * &member.rotation.inertia;
            (velocity.squared() + turning) / &member.inverse_mass
        }));
        let factor = -work / cost.half();
        if factor.is_finite() {
            frictions.iter_mut().for_each(|(_, friction)| *friction = &*friction * &factor);
        }
    }

    /// Applies a tangential `impulse` to the first member of contact `k`, and the opposite one to the second.
    pub(super) fn push_along(&mut self, k: usize, impulse: &Vector<T, 3>) {
        let contact = &self.contacts[k];
        let surface_velocity = |member: &Member<T, D>| {
            member.rotation.surface_velocity(&contact.arm(), &member.radius) + member.velocity.resized()
        };
        let before = (!self.exchanges.is_empty()).then(|| surface_velocity(&self.members[contact.first]));
        for (member, sign) in contact.ends() {
            let member = &mut self.members[member];
            member.velocity += impulse.resized() * &member.inverse_mass * T::int(sign);
            let gain = member.rotation.gain(impulse, &contact.arm(), &member.radius, &member.inverse_mass);
            member.rotation.spin += gain;
        }
        if let Some(before) = before {
            let work = impulse.dot(&(before + surface_velocity(&self.members[contact.first]))).half();
            self.count_impulse(k, impulse.resized(), work);
        }
    }

    /// Stops any of `contacts` that the friction of lasting forces has left closing, and says whether there was one.
    pub(super) fn undo_closing_by_friction(
        &mut self,
        contacts: &[usize],
        context: &mut Context<T, D>,
    ) -> Result<bool, Wedge> {
        let listed = || contacts.iter().map(|&k| &self.contacts[k]);
        let is_rough = context.setting.cloth.is_none() && listed().any(|contact| contact.material.is_rough());
        if !(is_rough && listed().any(|contact| self.closes(contact, context.rounding))) {
            return Ok(false);
        }
        let rates = listed().map(|contact| self.rate(contact)).collect();
        let impulses = self.impulses(contacts, rates, false, context.rounding)?;
        self.strike(contacts, &impulses, false, context);
        Ok(true)
    }

    /// The normal impulses that `solve` finds for `contacts`, where they stand for lasting forces. Their friction is
    /// applied first, so that it cannot leave a contact closing.
    pub(super) fn impulses_after_friction(
        &mut self,
        contacts: &[usize],
        solve: impl Fn(&Self) -> Result<List<T>, Wedge>,
        on_cloth: bool,
    ) -> Result<List<T>, Wedge> {
        let impulses = solve(self)?;
        if on_cloth || !contacts.iter().any(|&k| self.contacts[k].material.is_rough()) {
            return Ok(impulses);
        }
        self.apply_friction(contacts, &impulses, false);
        if contacts.len() == 1 { Ok(impulses) } else { solve(self) }
    }
}
