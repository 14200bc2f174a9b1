//! Friction in an impact on cloth: Coulomb's law for rigid solid spheres that touch at their equators.
//!
//! The impulse opposes the slip of the two surfaces. It is the coefficient times the normal impulse,
//! or what would stop the slip of free spheres if that is less, as in Alciatore's analysis of throw.
//! The table takes up its vertical part, which only spins the balls.

use super::cluster::{Cluster, Contact};
use crate::number::Real;
use crate::vector::Vector;

fn lift<T: Real, const D: usize>(vector: &Vector<T, D>) -> Vector<T, 3> {
    Vector::planar(vector[0].clone(), vector[1].clone())
}

fn cross<T: Real>(a: &Vector<T, 3>, b: &Vector<T, 3>) -> Vector<T, 3> {
    Vector::from_fn(|k| a[(k + 1) % 3].clone() * &b[(k + 2) % 3] - a[(k + 2) % 3].clone() * &b[(k + 1) % 3])
}

impl<T: Real, const D: usize> Cluster<T, D> {
    /// Adds the friction that goes with the normal `impulses` of one round.
    ///
    /// All contacts see the same velocities, which keeps a symmetric hit symmetric. A ball that rubs
    /// at n contacts gives each 1/n of its inertia, so together they cannot overshoot and add energy.
    pub(super) fn apply_friction(&mut self, group: &[usize], impulses: &[T]) {
        let shares =
            |member: usize| T::int(self.links(member).iter().filter(|k| group.contains(k)).count() as i64);
        let frictions: Vec<_> = (group.iter().zip(impulses))
            .map(|(&k, impulse)| self.friction(&self.contacts[k], impulse, shares))
            .collect();
        for (&k, friction) in group.iter().zip(frictions) {
            let Some(friction) = friction else { continue };
            let contact = &self.contacts[k];
            let torque = cross(&friction, &lift(&contact.bearing.normal)) * T::from_f64(2.5, 0);
            for (member, sign) in contact.ends() {
                let member = &mut self.members[member];
                let push = Vector::planar(friction[0].clone(), friction[1].clone()) * &member.inverse_mass;
                member.velocity += push * T::int(sign);
                member.course.spin += &torque * (member.inverse_mass.clone() / &member.radius);
            }
        }
    }

    /// The tangential impulse on the contact's first member.
    fn friction(
        &self,
        contact: &Contact<T, D>,
        impulse: &T,
        shares: impl Fn(usize) -> T,
    ) -> Option<Vector<T, 3>> {
        let normal = lift(&contact.bearing.normal);
        let mut slip = lift(&self.relative(contact, |member| &member.velocity));
        slip -= &normal * normal.dot(&slip);
        let mut mobility = T::zero();
        for (end, _) in contact.ends() {
            let member = &self.members[end];
            slip += cross(&normal, &member.course.spin) * &member.radius;
            mobility += shares(end) * &member.inverse_mass;
        }
        let speed = slip.length();
        if speed.is_zero() || contact.friction.is_zero() {
            return None;
        }
        // A unit impulse changes a sphere's slip by 7/2m.
        let direction = slip / &speed;
        let stops = speed / (T::from_f64(3.5, 0) * mobility);
        Some(-direction * stops.lesser(contact.friction.clone() * impulse))
    }
}
