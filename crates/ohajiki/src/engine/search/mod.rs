//! Finds what a ball might hit. It works in `f64` whatever the arithmetic. It may name too many
//! partners but never too few, so results do not depend on it.
//!
//! Each ball stays within a skin's width of a fixed centre until its shell is renewed. Two balls can
//! meet only if their shells overlap. Grids hold the centres, one grid for each size of shell, and
//! in a dense gas each ball keeps a list of what its last scan found. A billiard table has `path`s instead.

mod axis;
mod grid;
mod neighbours;
mod path;
mod plan;
mod shell;
mod shells;
mod tiers;
mod travellers;
mod tree;

use fearless_simd::{Fallback, Level};
pub use plan::Plan;

use self::grid::Found;
use self::path::{Path, is_table};
use self::shells::Shells;
use self::tiers::Tier;
use self::travellers::Travellers;
use self::tree::Tree;
use super::period::Period;
use super::vectors::best_level;
use super::world::World;
use crate::number::Real;

#[derive(Clone, Debug)]
pub(crate) struct Search<const D: usize> {
    pub plan: Plan,
    pub level: Level,
    /// A plan that a test holds the search to.
    pub fixed_plan: Option<Plan>,
    shells: Shells<D>,
    /// How often a short list has been too short since the search was built, and the collisions by then.
    overflows: u64,
    collisions_when_built: u64,
    /// On a table, in place of the shells.
    paths: Vec<Path<D>>,
    /// One for each class of balls, and then ever wider ones for lonely balls.
    tiers: Vec<Tier<D>>,
    classes: usize,
    /// Each radius is taken to be this many times larger, while balls grow.
    radius_factor: f64,
    tree: Tree<D>,
    rods: Vec<Tree<D>>,
    travellers: Travellers<D>,
    /// If there are any travellers: for each ball, the time at which its list of them runs out.
    expiries: Vec<f64>,
    /// The typical distance within which a wall has several others.
    wall_spacing: Option<f64>,
    /// If the tree holds anything: for each ball, the surfaces and their images that may reach into its shell.
    /// On a table, those near its path.
    wall_lists: Vec<Vec<(u32, [f64; D])>>,
    found: Found,
    /// Whether the periodic box is so narrow that the nearest image may not be the next one hit.
    pub narrow: bool,
    /// If the balls are all points, none is put in a grid.
    has_partners: bool,
    /// The relative error of positions.
    rounding: f64,
    /// A measure of the time spent scanning since the plan was last reviewed.
    work: usize,
    /// The collisions by then, and by how much all scanning has cost more than looking at all pairs would have.
    collisions: u64,
    waste: u64,
}

#[inline]
pub(super) fn squared_distance<T: Real, const D: usize>(
    period: &Period<T, D>,
    a: [f64; D],
    b: [f64; D],
) -> f64 {
    let offset = std::array::from_fn(|k| a[k] - b[k]);
    let image = period.nearest(offset);
    (0..D).map(|k| (offset[k] - image[k] * period.approximate[k]).powi(2)).sum()
}

impl<const D: usize> Search<D> {
    /// A search with no balls in it yet.
    pub fn new<T: Real>(world: &World<T, D>, radius_factor: f64) -> Self {
        let (tree, rods) = (Tree::new(world), Tree::of_rods(world));
        let spacings = std::iter::once(&tree).chain(&rods).filter_map(|tree| plan::wall_spacing(world, tree));
        Self {
            plan: Plan::all_pairs(0),
            level: best_level(),
            fixed_plan: None,
            shells: Shells::default(),
            overflows: 0,
            collisions_when_built: 0,
            paths: Vec::new(),
            tiers: Vec::new(),
            classes: 0,
            radius_factor,
            wall_spacing: if is_table(world) { None } else { spacings.reduce(f64::min) },
            tree,
            rods,
            travellers: Travellers::new(world),
            expiries: Vec::new(),
            wall_lists: Vec::new(),
            found: Found::default(),
            narrow: false,
            has_partners: true,
            rounding: world.tolerance.rounding.to_f64().max(8.0 * f64::EPSILON),
            work: 0,
            collisions: 0,
            waste: 0,
        }
    }

    pub fn index_walls<T: Real>(&mut self, world: &World<T, D>) {
        *self = Self::new(world, self.radius_factor);
    }

    pub fn choose_plan<T: Real>(&self, world: &World<T, D>, now: &T) -> Plan {
        self.fixed_plan.unwrap_or_else(|| Plan::choose(world, self.has_obstacles(), self.wall_spacing, now))
    }

    fn has_obstacles(&self) -> bool {
        self.tree.extent().is_some() || !self.rods.is_empty() || !self.travellers.is_empty()
    }

    /// A better plan, if enough work has been done to pay for looking and there is one.
    #[inline]
    pub fn review<T: Real>(&mut self, world: &World<T, D>, now: &T) -> Option<Plan> {
        if self.work <= 2048 * self.shells.len() {
            return None;
        }
        let work = std::mem::take(&mut self.work) as u64;
        Some(self.all_pairs_if_cheaper(world, work).unwrap_or_else(|| self.choose_plan(world, now)))
            .filter(|plan| plan.differs_from(&self.plan))
    }

    /// Balls that fly or fall together renew their shells for ever, and meet nothing. Once that has cost as
    /// much as a look at all pairs, the search takes that look instead.
    #[cold]
    fn all_pairs_if_cheaper<T: Real>(&mut self, world: &World<T, D>, work: u64) -> Option<Plan> {
        let (balls, total) = (world.flights.len(), world.collisions());
        let (one_ball, collisions) =
            ((balls + 4 * world.surfaces.len()) as u64, total - self.collisions.min(total));
        self.waste = (self.waste + work).saturating_sub(collisions.saturating_mul(2 * one_ball));
        self.collisions = total;
        let is_cheaper = self.waste > balls as u64 * one_ball && world.period.least().is_infinite();
        (is_cheaper && self.fixed_plan.is_none()).then(|| {
            self.waste = 0;
            Plan::all_pairs(balls)
        })
    }

    /// Gives every ball a new shell.
    pub fn build<T: Real>(&mut self, world: &World<T, D>, now: &T, plan: Plan) {
        let count = world.flights.len();
        (self.plan, self.narrow, self.found.count) = (plan, false, 0);
        self.has_partners = plan::has_partners(world);
        self.tiers.clear();
        self.expiries.clear();
        self.paths.clear();
        if plan.skin.is_infinite() {
            self.shells = Shells::default();
            if is_table(world) {
                self.paths.extend((0..count).map(|ball| Path::of(world, ball, now, self.rounding)));
            }
            self.wall_lists.resize(self.paths.len(), Vec::new());
            (0..count as u32).filter(|_| self.has_partners).for_each(|ball| self.found.push(ball));
            return;
        }
        let balls = (0..count).map(|ball| {
            (world.motion(ball, now).position.to_f64(), world.search_radius(ball) * self.radius_factor)
        });
        if !self.travellers.is_empty() {
            (self.travellers, self.expiries) = (Travellers::new(world), vec![0.0; count]);
        }
        self.wall_lists.resize(if self.has_obstacles() { count } else { 0 }, Vec::new());
        let classes = plan::classes(balls, plan.skin);
        self.classes = classes.len();
        let mut largest = Vec::new();
        for class in classes {
            largest.extend([class.radius; 2].into_iter().take(class.population));
            self.add_tier(world, class.radius, plan.skin, class.extent, class.population);
        }
        self.narrow = self.is_narrow(world, largest.iter().rev().take(2).sum(), plan.skin);

        self.shells.reset(count, plan.list_length);
        (self.overflows, self.collisions_when_built) = (0, world.collisions());
        for ball in 0..count {
            self.place(world, ball, &world.motion(ball, now), self.class_of(world, ball));
            self.enter(Fallback::new(), world, ball);
        }
    }
}
