//! The rule of each contact, by the names of its two sides.

use crate::number::Real;
use crate::physics::approach::Approach;
use crate::physics::material::Material;
use crate::physics::step::Stairs;
use crate::record::Other;
use crate::scene::rules::{Rule, Rules};
use crate::scene::{Pair, Scene};

/// In the kernel's table of contact distances: the sum of the radii. NaN stands for no contact.
pub(super) const SUM_OF_RADII: f64 = -1.0;

/// What holds between two kinds of ball.
#[derive(Clone, Debug)]
pub(crate) struct BallRule<T> {
    pub material: Material<T>,
    pub collides: bool,
    pub distance: Option<T>,
    /// A place in [`Pairs::stairs`].
    pub stairs: Option<usize>,
}

impl<T: Real> BallRule<T> {
    /// The distance at which two balls touch, if they do, given the sum of their radii.
    #[inline(always)]
    pub fn contact<'a>(&'a self, radii: &'a T) -> Option<&'a T> {
        self.collides.then(|| self.distance.as_ref().unwrap_or(radii))
    }
}

/// What two balls have ahead of them.
pub(super) struct Meeting<T> {
    pub touches: bool,
    /// The waits until they collide, and until they reach a step.
    pub contact: Option<T>,
    pub step: Option<T>,
}

/// A scene's pairs, as tables that the engine looks up.
#[derive(Clone, Debug)]
pub(crate) struct Pairs<T> {
    /// Each ball's kind. It is empty if the scene has no pairs.
    pub kinds: Vec<u8>,
    /// Whether any two balls meet elsewhere than at the sum of their radii, or not at all.
    pub has_ranges: bool,
    pub has_steps: bool,
    /// Whether any balls pass through a shape.
    pub has_sieves: bool,
    between_balls: Rules,
    ball_rules: Vec<BallRule<T>>,
    /// For each of the scene's pairs, its steps.
    pub stairs: Vec<Stairs<T>>,
    /// For the kernel: the contact distance of each kind with each other, or nothing if they are all sums.
    pub contacts: Vec<[f64; 256]>,
    /// For the search: the least radius that it takes a ball of each kind to have.
    least_radii: Vec<f64>,
    with_shapes: Rules,
    /// The kind of the box, and then of each wall.
    shape_kinds: Vec<u8>,
}

impl<T: Real> Pairs<T> {
    /// The tables of a scene, with no balls or shapes in them yet.
    pub fn new<const D: usize>(scene: &Scene<T, D>) -> Self {
        let (pairs, between_balls, with_shapes) =
            (&scene.pairs, Rules::between_balls(&scene.pairs), Rules::with_shapes(&scene.pairs));
        let ball_rule = |rule: &Rule| BallRule {
            material: overruled(&Material::of(scene), rule, pairs),
            collides: rule.collides,
            distance: rule.distance(pairs).cloned(),
            stairs: rule.steps,
        };
        let ball_rules: Vec<_> = between_balls.all.iter().map(ball_rule).collect();
        let has_contacts = ball_rules.iter().any(|rule| !rule.collides || rule.distance.is_some());
        let has_steps = ball_rules.iter().any(|rule| rule.stairs.is_some());
        let count = between_balls.kinds.count();
        let contact =
            |kind: usize, other: usize| match &ball_rules[between_balls.place(kind as u8, other as u8)] {
                BallRule { collides: false, .. } => f64::NAN,
                rule => rule.distance.as_ref().map_or(SUM_OF_RADII, T::to_f64),
            };
        let row = |kind| std::array::from_fn(|other| contact(kind, other.min(count - 1)));
        Self {
            kinds: Vec::new(),
            has_ranges: has_contacts || has_steps,
            has_steps,
            has_sieves: false,
            contacts: (0..count).filter(|_| has_contacts).map(row).collect(),
            stairs: pairs.iter().map(|pair| Stairs::new(pair.steps.clone().unwrap_or_default())).collect(),
            least_radii: Vec::new(),
            shape_kinds: Vec::new(),
            between_balls,
            ball_rules,
            with_shapes,
        }
    }

    pub fn kind_of(&self, name: Option<&str>) -> u8 {
        self.between_balls.kinds.number(name)
    }

    /// Takes in the shapes of `scene` and the balls' `radii`, after a change to either.
    pub fn index<const D: usize>(&mut self, scene: &Scene<T, D>, radii: &mut dyn Iterator<Item = f64>) {
        if scene.pairs.is_empty() {
            return;
        }
        let shapes = [Other::Side(0)].into_iter().chain((0..scene.walls.len()).map(Other::Wall));
        self.shape_kinds =
            shapes.map(|shape| self.kind_of(scene.name_of_shape(shape).map(|name| &**name))).collect();
        self.has_sieves = self.with_shapes.all.iter().any(|rule| !rule.collides)
            && self.shape_kinds.iter().any(|&kind| kind > 0);
        let reach = |place: usize| {
            let BallRule { distance, stairs, .. } = &self.ball_rules[place];
            let outermost = stairs.map(|stairs| &self.stairs[stairs].steps[0].within);
            distance.iter().chain(outermost).map(T::to_f64).fold(0.0, f64::max)
        };
        self.least_radii = self.between_balls.least_radii(&mut self.kinds.iter().copied().zip(radii), &reach);
    }

    /// The radius that the search must give a ball, whose own is `radius`, to find all that it can meet.
    #[inline]
    pub fn search_radius(&self, ball: usize, radius: f64) -> f64 {
        if self.has_ranges { radius.max(self.least_radii[usize::from(self.kinds[ball])]) } else { radius }
    }

    /// Whether every two balls have the same rule.
    #[inline(always)]
    pub fn is_uniform(&self) -> bool {
        self.ball_rules.len() == 1
    }

    /// The rule of two balls, in a scene that has pairs.
    #[inline(always)]
    pub fn rule(&self, ball: usize, other: usize) -> &BallRule<T> {
        &self.ball_rules[self.between_balls.place(self.kinds[ball], self.kinds[other])]
    }

    /// The rule of a ball and a shape, if the scene has pairs.
    #[inline]
    fn shape_rule(&self, ball: usize, shape: Other) -> Option<&Rule> {
        let place = match shape {
            Other::Side(_) => 0,
            Other::Wall(k) => k + 1,
            _ => return None,
        };
        Some(&self.with_shapes.all[self.with_shapes.place(*self.kinds.get(ball)?, self.shape_kinds[place])])
    }

    /// The material of a ball on a `shape`, whose `own` the scene's `pairs` may overrule.
    #[inline(never)]
    pub fn shape_material(
        &self,
        ball: usize,
        shape: Other,
        own: &Material<T>,
        pairs: &[Pair<T>],
    ) -> Material<T> {
        self.shape_rule(ball, shape).map_or_else(|| own.clone(), |rule| overruled(own, rule, pairs))
    }

    #[inline(always)]
    pub fn passes_through(&self, ball: usize, shape: impl FnOnce() -> Other) -> bool {
        self.has_sieves && self.shape_rule(ball, shape()).is_some_and(|rule| !rule.collides)
    }

    /// The `approach` of two balls, to the distance at which they touch by their rule, if they do.
    #[inline(always)]
    pub fn at_contact<const D: usize>(
        &self,
        [ball, other]: [usize; 2],
        approach: Approach<T, D>,
    ) -> Option<Approach<T, D>> {
        if !self.has_ranges {
            return Some(approach);
        }
        let distance = self.rule(ball, other).contact(&approach.reach)?.clone();
        Some(approach.outside(distance))
    }

    /// Whether any of `pairs` takes energy, with the `usual` material for what it leaves out.
    pub fn has_losses(&self, usual: &Material<T>, pairs: &[Pair<T>]) -> bool {
        self.ball_rules.iter().any(|rule| rule.material.is_lossy())
            || self.with_shapes.all.iter().any(|rule| overruled(usual, rule, pairs).is_lossy())
    }
}

fn overruled<T: Real>(material: &Material<T>, rule: &Rule, pairs: &[Pair<T>]) -> Material<T> {
    material.with([
        rule.restitution.map_or(&None, |k| &pairs[k].restitution),
        rule.friction.map_or(&None, |k| &pairs[k].friction),
        rule.tangential_restitution.map_or(&None, |k| &pairs[k].tangential_restitution),
    ])
}
