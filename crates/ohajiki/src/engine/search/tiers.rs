//! Gives balls their shells, each in the tier that suits its size and its surroundings.

use fearless_simd::{Fallback, Simd};

use super::Search;
use super::grid::Grid;
use super::plan::is_dense;
use super::shell::WIDEST;
use super::shells::{Shell, UNLISTED};
use super::tree::Extent;
use crate::engine::world::World;
use crate::number::Real;
use crate::physics::flight::Motion;

/// A ball that finds at most one neighbour, this many times in a row, takes a wider shell.
const LONELY: u8 = 16;

/// A ball with a widened shell goes back to a narrow one when it finds more than this.
pub(super) const CROWD: usize = 32;

/// The shells of one size.
#[derive(Clone, Debug)]
pub(super) struct Tier<const D: usize> {
    /// No ball in it is larger.
    pub radius: f64,
    pub skin: f64,
    /// The radius of its shells.
    pub reach: f64,
    pub population: usize,
    pub grid: Grid<D>,
}

impl<const D: usize> Search<D> {
    /// A shell reaches this part of its skin further than the ball can, to cover rounding.
    #[inline(always)]
    fn margin(&self) -> f64 {
        (4096.0 * self.rounding).clamp(1.0 / 256.0, 1.0)
    }

    /// Two balls whose shells overlap are within `reach`, 4 skins and 2 margins, and that must be under half a period.
    pub(super) fn is_narrow<T: Real>(&self, world: &World<T, D>, reach: f64, skin: f64) -> bool {
        reach + (4.09 + 2.0 * self.margin()) * skin >= world.period.least() / 2.0
    }

    pub(super) fn add_tier<T: Real>(
        &mut self,
        world: &World<T, D>,
        radius: f64,
        skin: f64,
        extent: Extent<D>,
        expected: usize,
    ) {
        let reach = radius + skin * (1.0 + self.margin());
        let extent =
            world.setting.bounds.as_ref().map_or(extent, |bounds| [bounds.min.to_f64(), bounds.max.to_f64()]);
        let grid =
            Grid::new(extent, world.period.approximate, 2.0001 * reach, expected, is_dense(skin, radius));
        self.tiers.push(Tier { radius, skin, reach, population: 0, grid });
    }

    #[inline]
    pub(super) fn class_of<T: Real>(&self, world: &World<T, D>, ball: usize) -> usize {
        let radius = world.search_radius(ball) * self.radius_factor;
        self.tiers.iter().position(|tier| radius <= tier.radius).unwrap_or(0)
    }

    /// The tier with the next wider skin, which is made if need be.
    #[cold]
    fn wider<T: Real>(&mut self, world: &World<T, D>, tier: usize) -> usize {
        let wider = (tier + 1).max(self.classes);
        if wider == self.tiers.len() {
            let Tier { radius, skin, .. } = self.tiers[wider - 1];
            let skin = 8.0 * skin.max(radius / 4.0);
            self.narrow |= self.is_narrow(world, 2.0 * radius, skin);
            self.add_tier(world, radius, skin, [[0.0; D]; 2], 0);
        }
        wider
    }

    /// Centres a shell a little ahead of the ball, in `tier` or in one whose margin covers the ball's rounding.
    #[inline(always)]
    pub(super) fn place<T: Real>(
        &mut self,
        world: &World<T, D>,
        ball: usize,
        motion: &Motion<T, D>,
        mut tier: usize,
    ) {
        let error = 8.0 * self.rounding * motion.magnitude.to_f64();
        while self.tiers[tier].skin * self.margin() < error
            && self.tiers[tier].skin < WIDEST.min(world.period.least())
        {
            tier = self.wider(world, tier);
        }
        let Tier { skin, reach, .. } = self.tiers[tier];
        let (position, velocity) = (motion.position.to_f64(), motion.velocity.to_f64());
        let speed = velocity.iter().map(|v| v * v).sum::<f64>().sqrt();
        let flies_on = speed * speed > motion.acceleration.size().to_f64() * skin;
        let lead = if flies_on { self.plan.lead * skin / speed } else { 0.0 };
        let centre = std::array::from_fn(|k| position[k] + lead * velocity[k]);
        let mut walls = self.list_walls(world, ball, centre, reach);
        if !self.expiries.is_empty() {
            walls = self.list_travellers(world, ball, (centre, reach), (motion.time.to_f64(), skin));
        }
        let walls = walls.min(255) as u8;

        let shell = &mut self.shells[ball];
        (shell.centre, shell.tier, shell.walls, shell.listed) = (centre, tier as u8, walls, UNLISTED);
    }

    /// Puts a shell that has been [placed](Self::place) into its tier's grid.
    #[inline(always)]
    pub(super) fn enter<S: Simd, T: Real>(&mut self, simd: S, world: &World<T, D>, ball: usize) {
        if !self.has_partners {
            return;
        }
        let shell = &mut self.shells[ball];
        let tier = usize::from(shell.tier);
        let home = &mut self.tiers[tier];
        home.population += 1;
        shell.cell = home.grid.insert(simd, ball as u32, shell.centre);
        if tier >= self.classes && home.population > 32 * home.grid.cells {
            self.regrid(world, tier);
        }
    }

    /// Gives a tier of lonely balls a table to fit their number.
    #[cold]
    fn regrid<T: Real>(&mut self, world: &World<T, D>, tier: usize) {
        let tier = &mut self.tiers[tier];
        let balls: Vec<u32> = tier.grid.balls().collect();
        tier.grid = Grid::new(
            [[0.0; D], [WIDEST; D]],
            world.period.approximate,
            2.0001 * tier.reach,
            balls.len(),
            false,
        );
        for ball in balls {
            let shell = &mut self.shells[ball as usize];
            shell.cell = tier.grid.insert(Fallback::new(), ball, shell.centre);
        }
        // A small periodic box may have no more cells to give.
        tier.population = tier.population.min(16 * tier.grid.cells);
    }

    /// Gives a ball a new shell. What it found is then its [`neighbours`](Self::neighbours).
    #[inline(always)]
    pub fn renew<S: Simd, T: Real>(&mut self, simd: S, world: &World<T, D>, ball: usize, now: &T) {
        let Some(&Shell { tier, cell, lonely, .. }) = self.shells.get(ball) else { return };
        let mut tier = usize::from(tier);
        let home = &mut self.tiers[tier];
        home.grid.remove(simd, ball as u32, cell);
        home.population = home.population.saturating_sub(1);
        if lonely >= LONELY {
            let Tier { radius, skin, .. } = self.tiers[tier.max(self.classes - 1)];
            self.shells[ball].lonely = 0;
            if skin < WIDEST && !self.is_narrow(world, 2.0 * radius, 8.0 * skin.max(radius / 4.0)) {
                tier = self.wider(world, tier);
            }
        } else if tier >= self.classes && lonely == 0 {
            tier = self.class_of(world, ball);
        }
        self.place(world, ball, &world.quick_motion(ball, now), tier);
        self.scan(simd, world, ball);
        self.enter(simd, world, ball);
        let count_found = self.count_found(ball);
        let shell = &mut self.shells[ball];
        shell.lonely = if count_found <= 1 { shell.lonely + 1 } else { u8::from(count_found <= CROWD) };
        if self.plan.list_length > 0 {
            self.found.buffer[..self.found.count]
                .iter()
                .for_each(|&other| self.shells.prefetch(other as usize));
        }
    }

    #[cold]
    pub(super) fn narrow_shell<T: Real>(&mut self, world: &World<T, D>, ball: usize, now: &T) {
        self.shells[ball].lonely = 0;
        self.renew(Fallback::new(), world, ball, now);
        self.join_lists(Fallback::new(), ball);
    }

    /// How many balls and bounded walls the last scan, which was for `ball`, found.
    #[inline]
    pub(super) fn count_found(&self, ball: usize) -> usize {
        self.found.count + usize::from(self.shells[ball].walls).saturating_sub(self.tree.endless.len())
    }
}
