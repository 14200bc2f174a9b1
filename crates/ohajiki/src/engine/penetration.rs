//! Finds balls that are placed where they should not be.

use super::Engine;
use super::gather::Reach;
use super::search::squared_distance;
use super::world::World;
use crate::number::Real;
use crate::physics::approach::Approach;
use crate::record::Other;
use crate::scene::shape::geometry::Form;

/// A ball that reaches into something by more than rounding.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Penetration {
    pub ball: usize,
    pub other: Other,
    pub depth: f64,
    /// Whether it has no way out: it shares a centre, is behind a wall or far beyond its string, or has no play in its
    /// container or arc.
    pub fatal: bool,
}

impl Penetration {
    /// Whether it is of two balls with one centre, which have no direction to part in. Points need none.
    pub fn is_inseparable(&self) -> bool {
        self.fatal && self.depth > 0.0 && matches!(self.other, Other::Ball(_))
    }
}

/// A graze may go this many slacks deep, so a scene that was taken from a run may overlap by as much.
const GRAZE_SLACKS: i64 = 128;

/// The most balls, each at least as large, that one ball's centre may be inside.
pub(crate) const MOST_OVERLAPPING: usize = 100;
/// The most balls that a typical one may start within reach of, by the rules of their pairs.
pub(crate) const MOST_IN_REACH: usize = 1000;
/// How many balls are looked at for those two limits.
const SAMPLES: usize = 8;

impl<T: Real, const D: usize> Engine<T, D> {
    /// One of a few sampled balls that lies inside more than [`MOST_OVERLAPPING`] others. Searching such a
    /// scene would take time in the square of its size, so this is asked before the engine starts.
    pub fn find_overcrowded(&self) -> Option<usize> {
        let World { flights, pairs, .. } = &self.world;
        let inside = |ball: usize, other: usize| {
            let (own, radius) = (flights[ball].radius.to_f64(), flights[other].radius.to_f64());
            // Balls that pass through each other, or have a distance of their own, may gather in one place.
            let rule = pairs.has_ranges.then(|| pairs.rule(ball, other));
            let is_solid = rule.is_none_or(|rule| rule.collides && rule.distance.is_none());
            if is_solid && radius >= own { radius } else { 0.0 }
        };
        self.crowded_samples(MOST_OVERLAPPING, &inside).first().copied()
    }

    /// A ball that is within reach of more than [`MOST_IN_REACH`] others, if most of the sampled ones are.
    /// Each event of such a ball takes time in the square of their count.
    pub fn find_overreaching(&self) -> Option<usize> {
        let World { flights, pairs, .. } = &self.world;
        let reach = |ball: usize, other: usize| {
            let (rule, radii) =
                (pairs.rule(ball, other), flights[ball].radius.clone() + &flights[other].radius);
            let outermost = rule.stairs.map(|stairs| &pairs.stairs[stairs].steps[0].within);
            rule.distance.iter().chain(outermost).fold(radii.to_f64(), |reach, it| reach.max(it.to_f64()))
        };
        let crowded = pairs.has_ranges.then(|| self.crowded_samples(MOST_IN_REACH, &reach))?;
        (crowded.len() > SAMPLES / 2).then(|| crowded[0])
    }

    /// Those of a few balls that have more than `most` others within the distance that `reach` gives for the two.
    fn crowded_samples(&self, most: usize, reach: &dyn Fn(usize, usize) -> f64) -> Vec<usize> {
        let (flights, period) = (&self.world.flights, &self.world.period);
        let in_play = |ball: &usize| !self.world.is_pocketed(*ball);
        let centre = |ball: usize| flights[ball].position.to_f64();
        let is_crowded = |&ball: &usize| {
            let is_near = |&other: &usize| {
                other != ball
                    && squared_distance(period, centre(ball), centre(other)) < reach(ball, other).squared()
            };
            (0..flights.len()).filter(in_play).filter(is_near).count() > most
        };
        let samples =
            (0..flights.len()).step_by(flights.len() / SAMPLES + 1).filter(|_| flights.len() > most);
        samples.filter(in_play).filter(is_crowded).collect()
    }

    /// Calls `each` for every wall that `ball` reaches into, and for every such ball from number `first` on.
    pub fn find_penetrations(&mut self, ball: usize, first: usize, mut each: impl FnMut(Penetration)) {
        // The work is compiled once, and not for each caller.
        self.each_penetration(ball, first, &mut each);
    }

    fn each_penetration(&mut self, ball: usize, first: usize, each: &mut dyn FnMut(Penetration)) {
        if self.world.is_pocketed(ball) {
            return;
        }
        let mut partners = std::mem::take(&mut self.partners);
        self.find_partners(ball, Reach::Touching, &mut partners);
        let (world, motion) = (&self.world, self.world.motion(ball, &self.now));
        // With few digits, so many slacks would hide an overlap that anyone can see.
        let slacks = T::int(if world.tolerance.rounding.to_f64() < 1e-10 { GRAZE_SLACKS } else { 1 });
        let mut report = |other, approach: &Approach<T, D>, fatal| {
            if fatal || approach.gap() < -approach.slack.clone() * &slacks {
                each(Penetration { ball, other, depth: -approach.gap().to_f64(), fatal });
            }
        };
        for &other in partners.iter().filter(|&&other| other >= first) {
            self.images_within(ball, &motion, other, Reach::Touching, |approach| {
                report(Other::Ball(other), approach, approach.offset.size() <= approach.slack)
            });
        }
        for (surface, image) in self.search.walls(world, ball) {
            let (surface, shift) = (&world.surfaces[surface], world.period.shift(image));
            let is_hollow = matches!(surface.piece.form, Form::Inside);
            if !(is_hollow || surface.is_touched_by(&motion, &shift, &world.tolerance)) {
                continue;
            }
            let approach = surface.approach(&motion, &shift, &world.tolerance);
            let fills = is_hollow
                && (motion.radius.clone() - &surface.piece.radius).abs() + approach.offset.size()
                    <= approach.slack;
            if fills || !surface.is_pocket() && surface.touches(&approach, &motion.radius) {
                let behind =
                    !surface.is_thin() && approach.gap() + &motion.radius < -approach.slack.clone() * &slacks;
                let no_normal = match approach.form {
                    Form::Flat(_) => false,
                    Form::Outside => approach.offset.size() <= approach.slack,
                    Form::Inside => !surface.is_thin() && motion.radius >= surface.piece.radius,
                };
                report(surface.owner, &approach, behind || no_normal || fills);
            }
        }
        self.find_stretched(ball, &slacks, each);
        self.partners = partners;
    }
}
