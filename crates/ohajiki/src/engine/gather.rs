//! The general event: gather the touching cluster, resolve it, and predict again.

use super::{Engine, Fault};
use crate::number::Real;
use crate::physics::approach::Approach;
use crate::physics::cluster::{Contact, Context, Member};
use crate::physics::flight::{Course, Motion};
use crate::physics::impact::Outcome;
use crate::record::{Collision, Other};
use crate::vector::Vector;

impl<T: Real, const D: usize> Engine<T, D> {
    /// Resolves the impact in which `seeds` take part.
    #[inline(never)]
    pub(super) fn collide_cluster(&mut self, seeds: &[usize]) -> Result<(), Fault> {
        self.gather(seeds);
        let (time, approximations) = (self.time(), self.world.totals.approximations);
        let (world, cluster) = (&mut self.world, &mut self.cluster);
        let log = self.recording.then_some(&mut self.log);
        let mut context = Context {
            setting: &world.setting,
            rounding: &world.tolerance.rounding,
            time,
            totals: &mut world.totals,
            log,
        };
        let outcome = cluster.collide(&mut context);
        self.work += cluster.contacts.len() as u64;
        if outcome.is_ok() {
            for member in &cluster.members {
                world.flights[member.ball].velocity = member.velocity.clone();
                if let Some(course) = world.courses.get_mut(member.ball) {
                    *course = member.course.clone();
                }
            }
        }
        // Also after a wedge, so that the engine is whole and meets the same wedge again.
        (0..self.cluster.members.len()).for_each(|member| self.reschedule(self.cluster.members[member].ball));
        match outcome {
            Ok(Outcome::Resolved) => self.watch_for_stall(self.world.totals.approximations > approximations),
            Ok(Outcome::Unfinished) => {
                self.work += 256 * self.cluster.contacts.len() as u64;
                Ok(())
            }
            Err(wedge) => Err(Fault::Wedged(wedge.0)),
        }
    }

    /// Anchors every ball that touches `seeds`, directly or through others, and lists the contacts.
    fn gather(&mut self, seeds: &[usize]) {
        self.places.resize(self.world.flights.len(), 0);
        self.cluster.members.clear();
        self.cluster.contacts.clear();
        seeds.iter().for_each(|&ball| _ = self.add_member(ball));
        let mut partners = std::mem::take(&mut self.partners);
        let mut member = 0;
        while let Some(ball) = self.cluster.members.get(member).map(|member| member.ball) {
            self.find_partners(ball, &mut partners);
            for &other in &partners {
                let place = self.add_member(other);
                if place > member {
                    let ends = if ball < other { [member, place] } else { [place, member] };
                    self.add_ball_contacts(ends);
                }
            }
            self.add_wall_contacts(member);
            member += 1;
        }
        self.partners = partners;
        self.cluster.link();
    }

    /// The place of `ball` among the members, which it joins if it is new.
    fn add_member(&mut self, ball: usize) -> usize {
        let place = self.places[ball] as usize;
        if self.cluster.members.get(place).is_some_and(|member| member.ball == ball) {
            return place;
        }
        self.anchor(ball);
        let motion = self.world.motion(ball, &self.now);
        self.places[ball] = self.cluster.members.len() as u32;
        self.cluster.members.push(Member {
            ball,
            position: motion.position,
            velocity: motion.velocity,
            radius: motion.radius,
            inverse_mass: self.world.bodies[ball].inverse_mass.clone(),
            course: self.world.course(ball),
        });
        self.cluster.members.len() - 1
    }

    /// The balls that touch `ball` now, in order.
    pub(super) fn find_partners(&mut self, ball: usize, partners: &mut Vec<usize>) {
        partners.clear();
        self.search.find_neighbours(&self.world, ball, &self.now);
        let motion = self.world.motion(ball, &self.now);
        for other in self.search.neighbours(ball).iter().map(|&other| other as usize) {
            if other != ball && !self.world.is_pocketed(other) {
                self.touching_images(ball, &motion, other, |_| partners.push(other));
            }
        }
        partners.sort_unstable();
        partners.dedup();
    }

    /// Calls `each` with the approach of `ball`, whose `motion` is given, to each image of `other` that it touches.
    #[inline]
    pub(super) fn touching_images(
        &self,
        ball: usize,
        motion: &Motion<T, D>,
        other: usize,
        mut each: impl FnMut(&Approach<T, D>),
    ) {
        let (world, theirs) = (&self.world, self.world.motion(other, &self.now));
        self.search.images(world, ball, other, |image| {
            let approach = Approach::between(motion, &theirs, &world.period.shift(image), &world.tolerance);
            if approach.touches() {
                each(&approach);
            }
        });
    }

    fn add_ball_contacts(&mut self, [first, second]: [usize; 2]) {
        let [ball, other] = [first, second].map(|member| self.cluster.members[member].ball);
        let (mut contacts, setting) = (std::mem::take(&mut self.cluster.contacts), &self.world.setting);
        self.touching_images(ball, &self.world.motion(ball, &self.now), other, |approach| {
            contacts.push(Contact::new(
                first,
                Some(second),
                Other::Ball(other),
                approach,
                [&setting.restitution, &setting.friction],
                &self.world.tolerance,
            ));
        });
        self.cluster.contacts = contacts;
    }

    fn add_wall_contacts(&mut self, member: usize) {
        let (world, ball) = (&self.world, self.cluster.members[member].ball);
        let (motion, mut touched) = (world.motion(ball, &self.now), Vec::new());
        for (index, image) in self.search.walls(world, ball) {
            let surface = &world.surfaces[index];
            let approach = surface.approach(&motion, &world.period.shift(image), &world.tolerance);
            if !surface.is_pocket() && surface.touches(&approach, &motion.radius) {
                let material = [&surface.restitution, &surface.friction];
                let contact =
                    Contact::new(member, None, surface.owner, &approach, material, &world.tolerance);
                touched.push((index, Contact { bounds_room: surface.bounds_room, ..contact }));
            }
        }
        touched.sort_by_key(|(index, _)| *index);
        // Where one wall's pieces join, as a face and its end do, they make one contact.
        touched.dedup_by(|(_, later), (_, first)| later.repeats(first));
        self.cluster.contacts.extend(touched.into_iter().map(|(_, contact)| contact));
    }

    /// Drops a ball that is anchored now, if its centre is entering a pocket.
    pub(super) fn drop_into_pocket(&mut self, ball: usize) -> bool {
        let (world, mut pocket) = (&self.world, None);
        let motion = world.motion(ball, &self.now);
        for (surface, image) in self.search.walls(world, ball) {
            let surface = &world.surfaces[surface];
            if surface.is_pocket()
                && surface.approach(&motion, &world.period.shift(image), &world.tolerance).touches()
            {
                pocket = Some(pocket.map_or(surface.owner, |first: Other| first.min(surface.owner)));
            }
        }
        let Some(other) = pocket else { return false };
        self.world.flights[ball].velocity = Vector::zero();
        self.world.courses[ball] = Course { pocketed: true, ..Course::steady(Vector::zero()) };
        self.reschedule(ball);
        if self.recording {
            let (before, after) = ([motion.velocity, Vector::zero()], [Vector::zero(), Vector::zero()]);
            self.log.push(Collision {
                time: self.time(),
                ball,
                other,
                point: motion.position,
                impulse: T::zero(),
                before,
                after,
            });
        }
        true
    }
}
