//! The general event: gather the touching cluster, resolve it, and predict again.

use super::settling::Impact;
use super::{Engine, Fault};
use crate::number::Real;
use crate::physics::approach::Approach;
use crate::physics::cluster::{Cluster, Contact, Context, List, Member};
use crate::physics::flight::{Course, Motion};
use crate::physics::impact::Outcome;
use crate::physics::surface::Surface;
use crate::record::{Collision, Other};
use crate::sort::sort_by_key;
use crate::vector::Vector;

/// Which balls a cluster takes in.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// Those that touch, for an impact.
    Touching,
    /// Those too that touch a step that they cannot climb, for balls that rest or slide on one.
    Barriers,
    /// Those that nearly touch, unless they are asleep or have always been balanced.
    /// An infinite mass joins, but passes nothing on, like a wall.
    Pile,
    /// Those that nearly touch and are held. No contacts are listed.
    Held,
}

impl Reach {
    /// Whether it takes in nothing across a gap.
    fn is_exact(self) -> bool {
        matches!(self, Self::Touching | Self::Barriers)
    }
}

impl<T: Real, const D: usize> Engine<T, D> {
    /// Resolves the impact in which `seeds` take part.
    #[inline]
    pub(super) fn collide_cluster(&mut self, seeds: &[usize]) -> Result<(), Fault> {
        self.collide_within(seeds, Reach::Touching)
    }

    /// The same for all that is within `reach` of them.
    #[inline(never)]
    pub(super) fn collide_within(&mut self, seeds: &[usize], reach: Reach) -> Result<(), Fault> {
        self.gather(seeds, reach);
        while let Some(held) = self.cluster.members.iter().find(|member| member.course.held) {
            self.wake(held.ball);
            self.gather(seeds, reach);
        }
        self.find_recoils();
        let (approximations, collisions) = (self.world.totals.approximations, self.world.collisions());
        let outcome = self.with_cluster(Cluster::collide);
        self.work += self.cluster.contacts.len() as u64;
        let approximate = self.world.totals.approximations > approximations;
        match outcome {
            Ok(Outcome::Resolved) => {
                self.take_over_cluster();
                self.watch_for_stall(approximate)?;
                let may_hop = self.cluster.contacts.iter().any(Contact::is_remote);
                let is_idle = self.world.collisions() == collisions && !may_hop;
                self.note_cluster(approximate, is_idle || self.cluster.hops_in_vain && !approximate);
                Ok(())
            }
            Ok(Outcome::Unfinished) => {
                self.take_over_cluster();
                self.work += 256 * self.cluster.contacts.len() as u64;
                Ok(())
            }
            Err(wedge) => {
                // The engine stays whole, and meets the same wedge again.
                self.reschedule_cluster();
                Err(if self.cluster.touches_moving_wall() {
                    Fault::Crushed(wedge.0)
                } else {
                    Fault::Wedged(wedge.0)
                })
            }
        }
    }

    /// Calls `change` with the gathered cluster, and with what it needs of the world.
    pub(super) fn with_cluster<R>(
        &mut self,
        change: impl FnOnce(&mut Cluster<T, D>, &mut Context<T, D>) -> R,
    ) -> R {
        self.cluster.in_pile = self.cluster.members.iter().any(|member| self.is_in_pile(member.ball));
        let (time, world) = (self.time(), &mut self.world);
        let side_impulse = world.totals.side_impulse.clone();
        let mut context = Context {
            setting: &world.setting,
            rounding: &world.tolerance.rounding,
            hops: &world.hops,
            time,
            totals: &mut world.totals,
            log: self.recording.then_some(&mut self.log),
        };
        let rows = context.log.as_ref().map_or(0, |log| log.len());
        // A cloth slows a ball towards its own rest, so its laws hold in no other frame.
        if world.has_drives && world.setting.cloth.is_none() {
            self.cluster.enter_frame(context.rounding);
        }
        let outcome = change(&mut self.cluster, &mut context);
        if world.has_drives {
            self.cluster.leave_frame(context.log.map_or(&mut [], |log| &mut log[rows..]));
        }
        // Only the sum over a pile matters, so any member's record may take the impulse.
        let has_record = |ball: &usize| world.settling.get(*ball).is_some_and(Option::is_some);
        if let Some(ball) = self.cluster.members.iter().map(|member| member.ball).find(has_record)
            && let Some(record) = &mut world.settling[ball]
        {
            record.side_impulse += world.totals.side_impulse.clone() - side_impulse;
        }
        outcome
    }

    /// Gives the balls of the cluster their new velocities and courses, and predicts their next events.
    pub(super) fn take_over_cluster(&mut self) {
        if self.world.ledger.is_kept() {
            self.count_cluster();
        }
        for member in &self.cluster.members {
            self.world.flights[member.ball].velocity = member.velocity.clone();
            self.world.set_spin(member.ball, member.rotation.spin.clone());
            self.world.set_course(member.ball, member.course.clone());
        }
        self.reschedule_cluster();
    }

    fn reschedule_cluster(&mut self) {
        (0..self.cluster.members.len()).for_each(|member| self.reschedule(self.cluster.members[member].ball));
    }

    /// Notes the cluster's impact in its members' records, and reviews their pile if that is due.
    fn note_cluster(&mut self, approximate: bool, idle: bool) {
        if self.world.settling.is_empty() {
            return;
        }
        let (impact, mut due) = (
            Impact {
                approximate,
                idle,
                slow: self.cluster.was_slow(&self.world.hops, approximate),
                stuck: self.cluster.is_stuck,
            },
            None,
        );
        for member in 0..self.cluster.members.len() {
            let ball = self.cluster.members[member].ball;
            due = due.or(self.note_impact(ball, impact).then_some(ball));
        }
        due.into_iter().for_each(|ball| self.review(ball));
    }

    /// Anchors every ball that is within `reach` of `seeds`, directly or through others, and lists the contacts.
    pub(super) fn gather(&mut self, seeds: &[usize], reach: Reach) {
        self.places.resize(self.world.flights.len(), 0);
        self.cluster.members.clear();
        self.cluster.contacts.clear();
        seeds.iter().for_each(|&ball| _ = self.add_member(ball));
        let mut partners = std::mem::take(&mut self.partners);
        let mut member = 0;
        while let Some(ball) = self.cluster.members.get(member).map(|member| member.ball) {
            if reach != Reach::Pile || self.world.is_movable(ball) {
                self.find_partners(ball, reach, &mut partners);
                for &other in &partners {
                    let place = self.add_member(other);
                    let is_new = place > member || reach == Reach::Pile && !self.world.is_movable(other);
                    if is_new && reach != Reach::Held {
                        self.add_ball_contacts(
                            if ball < other { [member, place] } else { [place, member] },
                            reach,
                        );
                    }
                }
                if reach != Reach::Held {
                    self.add_wall_contacts(member, reach);
                    self.add_string_contacts(member, None, reach);
                }
            }
            member += 1;
        }
        self.partners = partners;
        self.cluster.link();
        if self.world.ledger.is_kept() {
            self.open_exchanges();
        }
    }

    /// The widest gap across which `ball` takes in anything. Between two balls the narrower of theirs holds.
    pub(super) fn margin(&self, ball: usize, reach: Reach) -> T {
        match reach {
            Reach::Touching | Reach::Barriers => T::zero(),
            Reach::Pile | Reach::Held => self.world.hops.play(&self.world.flights[ball].radius) * T::int(2),
        }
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
            inverse_mass: self.world.inverse_mass(ball).clone(),
            rotation: self.world.rotation(ball),
            course: self.world.course(ball),
        });
        self.cluster.members.len() - 1
    }

    /// The balls that are within `reach` of `ball` now, in order.
    pub(super) fn find_partners(&mut self, ball: usize, reach: Reach, partners: &mut Vec<usize>) {
        partners.clear();
        let candidates = if reach.is_exact() {
            self.search.find_neighbours(&self.world, ball, &self.now);
            self.search.neighbours(ball)
        } else {
            let margin = self.margin(ball, reach).to_f64();
            self.search.balls_near(&self.world, ball, margin)
        };
        partners.extend(candidates.iter().map(|&other| other as usize));
        let (world, motion) = (&self.world, self.world.motion(ball, &self.now));
        let may_join = |&other: &usize| match reach {
            Reach::Touching | Reach::Barriers => true,
            Reach::Pile => !world.is_held(other) || world.settling[other].is_some(),
            Reach::Held => world.is_held(other),
        };
        partners.retain(|&other| {
            let mut is_near = false;
            if other != ball && !world.is_pocketed(other) && may_join(&other) {
                self.images_within(ball, &motion, other, reach, |_| is_near = true);
                is_near |= world.pairs.has_steps && !self.barriers(ball, other, reach).is_empty();
            }
            is_near
        });
        partners.extend(self.tied_partners(ball, reach).filter(may_join));
        partners.sort_unstable();
        partners.dedup();
    }

    /// Calls `each` with the approach of `ball`, whose `motion` is given, to each image of `other` within `reach`.
    #[inline]
    pub(super) fn images_within(
        &self,
        ball: usize,
        motion: &Motion<T, D>,
        other: usize,
        reach: Reach,
        mut each: impl FnMut(&Approach<T, D>),
    ) {
        let (world, theirs) = (&self.world, self.world.motion(other, &self.now));
        let margin = self.margin(ball, reach).lesser(self.margin(other, reach));
        self.search.images(world, ball, other, margin.to_f64(), |image| {
            let approach = Approach::between(motion, &theirs, &world.period.shift(image), &world.tolerance);
            let Some(approach) = world.pairs.at_contact([ball, other], approach) else { return };
            let is_walled_off = || {
                (!reach.is_exact() || world.is_held(ball) || world.is_held(other))
                    && self.is_walled_off(ball, &motion.position, &approach.offset, margin.to_f64())
            };
            if approach.is_within(&margin) && !is_walled_off() {
                each(&approach);
            }
        });
    }

    fn add_ball_contacts(&mut self, [first, second]: [usize; 2], reach: Reach) {
        let [ball, other] = [first, second].map(|member| self.cluster.members[member].ball);
        let (mut contacts, world) = (std::mem::take(&mut self.cluster.contacts), &self.world);
        let material = world.material(ball, other);
        self.images_within(ball, &world.motion(ball, &self.now), other, reach, |approach| {
            contacts.push(Contact::new(
                first,
                Some(second),
                Other::Ball(other),
                approach,
                material.clone(),
                &world.tolerance,
            ));
        });
        self.cluster.contacts = contacts;
        self.add_string_contacts(first, Some(second), reach);
        self.add_step_contacts([first, second], reach);
    }

    fn add_wall_contacts(&mut self, member: usize, reach: Reach) {
        let (ball, first) = (self.cluster.members[member].ball, self.cluster.contacts.len());
        self.add_walls_within(member, self.margin(ball, reach));
        if !(reach.is_exact() && self.cluster.contacts[first..].iter().any(Contact::may_rattle)) {
            return;
        }
        // A rattle may be ever so fast, and yet never touch both walls at once. So an opposite wall that the ball all
        // but touches joins in. The bounces between the two are then rounds of one impact, which can collapse.
        let mut driving = self.cluster.contacts.split_off(first);
        driving.retain(Contact::may_rattle);
        self.add_walls_within(member, self.world.hops.rattle_gap(&self.world.flights[ball].radius));
        let opposes = |near: &Contact<T, D>| {
            driving.iter().any(|contact| contact.bearing.normal.dot(&near.bearing.normal) < T::zero())
        };
        let near = self.cluster.contacts.split_off(first);
        self.cluster.contacts.extend(near.into_iter().filter(|near| near.gap.is_zero() || opposes(near)));
    }

    /// Adds a contact for each wall that a member touches, or is within `margin` of.
    fn add_walls_within(&mut self, member: usize, margin: T) {
        let (world, ball) = (&self.world, self.cluster.members[member].ball);
        let (motion, mut touched) = (world.motion(ball, &self.now), List::new());
        let mut visit = |(index, image)| {
            let surface: &Surface<T, D> = &world.surfaces[index];
            let approach = surface.approach(&motion, &world.period.shift(image), &world.tolerance);
            if !surface.is_pocket() && surface.is_within(&approach, &motion.radius, &margin) {
                let material = world.wall_material(ball, surface);
                let contact =
                    Contact::new(member, None, surface.owner, &approach, material, &world.tolerance)
                        .at_nose(world.setting.cloth.as_ref(), &motion.radius);
                let activity = || surface.activity(&motion, contact.material.is_rough(), &world.hops.gravity);
                let active = surface.is_active().then(|| Box::new(activity()));
                let cylinder = surface.piece.stretch.clone().filter(|stretch| stretch.is_endless());
                touched
                    .push((index, Contact { bounds_room: surface.bounds_room, active, cylinder, ..contact }));
            }
        };
        if margin.is_zero() {
            self.search.walls(world, ball).for_each(&mut visit);
        } else {
            self.search.walls_near(world, ball, margin.to_f64()).into_iter().for_each(&mut visit);
        }
        sort_by_key(&mut touched, |(index, _)| *index);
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
        self.wake(ball);
        self.world.levels.release(ball);
        self.world.flights[ball].velocity = Vector::zero();
        self.world.set_spin(ball, Vector::zero());
        self.world.set_course(ball, Course { pocketed: true, ..Course::steady(Vector::zero()) });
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
                normal: Vector::zero(),
                curvature: T::zero(),
            });
        }
        true
    }
}
