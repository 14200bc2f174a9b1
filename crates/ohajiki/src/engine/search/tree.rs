//! A tree of boxes over the surfaces of walls, so that thousands cost little more than ten.

use super::Search;
use crate::engine::period::Period;
use crate::engine::world::World;
use crate::number::Real;
use crate::physics::surface::Surface;
use crate::vector::Vector;

pub(super) type Extent<const D: usize> = [[f64; D]; 2];

type Leaf<const D: usize> = (Extent<D>, (u32, [f64; D]));

/// In depth-first order: a branch is followed by its two halves.
#[derive(Clone, Copy, Debug)]
struct Node<const D: usize> {
    extent: Extent<D>,
    /// The first node after this one's subtree.
    after: u32,
    /// A leaf's surface, and the image of it that `extent` holds.
    surface: Option<(u32, [f64; D])>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tree<const D: usize> {
    nodes: Vec<Node<D>>,
    /// The surfaces that no box holds.
    pub endless: Vec<u32>,
    /// If it holds rods: the axis that they run along. Its boxes are flat that way, and so is all that it is asked.
    along: Option<usize>,
}

pub(super) fn union<const D: usize>([low, high]: Extent<D>, other: Extent<D>) -> Extent<D> {
    [
        std::array::from_fn(|k| low[k].lesser(other[0][k])),
        std::array::from_fn(|k| high[k].greater(other[1][k])),
    ]
}

impl<const D: usize> Tree<D> {
    /// The tree of all surfaces but rods and the [travellers](super::travellers).
    pub fn new<T: Real>(World { surfaces, period, .. }: &World<T, D>) -> Self {
        let (mut endless, mut boxes) = (Vec::new(), Vec::new());
        for (surface, k) in surfaces.iter().zip(0..) {
            match surface.extent() {
                Some(_) if surface.steady_drive().is_some() || surface.endless_axis().is_some() => {}
                Some(extent) => boxes.push((k, extent)),
                None => endless.push(k),
            }
        }
        Self { endless, ..Self::of(boxes, None, period) }
    }

    /// A tree for each axis that rods run along, but for the travellers again.
    pub fn of_rods<T: Real>(World { surfaces, period, .. }: &World<T, D>) -> Vec<Self> {
        let tree = |axis| {
            let rods = surfaces
                .iter()
                .zip(0..)
                .filter(|(it, _)| it.endless_axis() == axis && it.steady_drive().is_none());
            Self::of(rods.filter_map(|(rod, k)| Some((k, rod.extent()?))).collect(), axis, period)
        };
        (0..D).map(Some).map(tree).filter(|tree| tree.extent().is_some()).collect()
    }

    /// `point`, as far as it matters to the surfaces of this tree.
    #[inline]
    pub fn flattened(&self, point: [f64; D]) -> [f64; D] {
        std::array::from_fn(|k| if self.along == Some(k) { 0.0 } else { point[k] })
    }

    /// The tree of the surfaces in these `boxes`. In a periodic box it holds each one's image nearest to the origin,
    /// however far off the scene puts it.
    pub fn of<T: Real>(boxes: Vec<(u32, Extent<D>)>, along: Option<usize>, period: &Period<T, D>) -> Self {
        let mut tree = Self { along, ..Self::default() };
        let leaf = |(surface, extent): (u32, Extent<D>)| {
            let extent = extent.map(|corner| tree.flattened(corner));
            let image = period.nearest(extent[0]).map(|turns| -turns);
            let moved =
                |corner: [f64; D]| std::array::from_fn(|k| corner[k] + image[k] * period.approximate[k]);
            (extent.map(moved), (surface, image))
        };
        let mut leaves: Vec<_> = boxes.into_iter().map(leaf).collect();
        tree.nodes.reserve(2 * leaves.len());
        tree.grow(&mut leaves);
        tree
    }

    fn grow(&mut self, leaves: &mut [Leaf<D>]) {
        let Some(extent) = leaves.iter().map(|leaf| leaf.0).reduce(union) else { return };
        let node = self.nodes.len();
        self.nodes.push(Node { extent, after: 0, surface: (leaves.len() == 1).then_some(leaves[0].1) });
        if leaves.len() > 1 {
            let width = |k: usize| extent[1][k] - extent[0][k];
            let axis = (1..D).fold(0, |widest, k| if width(k) > width(widest) { k } else { widest });
            let middle = |leaf: &Leaf<D>| leaf.0[0][axis] + leaf.0[1][axis];
            let half = leaves.len() / 2;
            leaves.select_nth_unstable_by(half, |a, b| middle(a).total_cmp(&middle(b)));
            let (first, second) = leaves.split_at_mut(half);
            self.grow(first);
            self.grow(second);
        }
        self.nodes[node].after = self.nodes.len() as u32;
    }

    /// The box round all the surfaces that have one.
    pub fn extent(&self) -> Option<Extent<D>> {
        self.nodes.first().map(|root| root.extent)
    }

    /// The box of each such surface.
    pub fn leaves(&self) -> impl Iterator<Item = Extent<D>> {
        self.nodes.iter().filter(|node| node.surface.is_some()).map(|node| node.extent)
    }

    /// Calls `each` with the surfaces whose boxes come within `reach` of `centre` on every axis.
    #[inline]
    pub fn near(&self, centre: [f64; D], reach: f64, each: impl FnMut((u32, [f64; D]))) {
        let is_near = |[low, high]: &Extent<D>| {
            (0..D)
                .fold(true, |meets, k| meets & (centre[k] + reach >= low[k]) & (centre[k] - reach <= high[k]))
        };
        self.matching(is_near, each);
    }

    /// Calls `each` with the surfaces whose boxes pass `test`. A box must pass it if any part of it would.
    #[inline(always)]
    pub fn matching(&self, test: impl Fn(&Extent<D>) -> bool, mut each: impl FnMut((u32, [f64; D]))) {
        let mut next = 0;
        while let Some(node) = self.nodes.get(next) {
            let meets = test(&node.extent);
            next = if meets { next + 1 } else { node.after as usize };
            node.surface.filter(|_| meets).into_iter().for_each(&mut each);
        }
    }

    /// The same for all images. `each` gets a surface, its image, and the centre as seen from that image.
    #[inline]
    pub fn near_images<T: Real>(
        &self,
        period: &Period<T, D>,
        centre: [f64; D],
        reach: f64,
        mut each: impl FnMut(usize, [f64; D], [f64; D]),
    ) {
        let Some([low, high]) = self.extent() else { return };
        let centre = self.flattened(centre);
        let [from, to] = [
            self.flattened(std::array::from_fn(|k| centre[k] - reach - high[k])),
            self.flattened(std::array::from_fn(|k| centre[k] + reach - low[k])),
        ];
        period.images(from, to, |image| {
            let centre = std::array::from_fn(|k| centre[k] - image[k] * period.approximate[k]);
            self.near(centre, reach, |(surface, held)| {
                let from_surface = std::array::from_fn(|k| centre[k] - held[k] * period.approximate[k]);
                each(surface as usize, std::array::from_fn(|k| held[k] + image[k]), from_surface);
            });
        });
    }
}

impl<const D: usize> Search<D> {
    /// Whether [`walls`](Self::walls) may find any.
    #[inline]
    pub fn is_near_walls<T: Real>(&self, world: &World<T, D>, ball: usize) -> bool {
        !world.surfaces.is_empty() && self.shells.get(ball).is_none_or(|shell| shell.walls > 0)
    }

    /// Every surface, and its image, that a ball may meet before it leaves its shell.
    #[inline(always)]
    pub fn walls<T: Real>(
        &self,
        world: &World<T, D>,
        ball: usize,
    ) -> impl Iterator<Item = (usize, [f64; D])> {
        let (shell, list) = (self.shells.get(ball), self.wall_lists.get(ball));
        let count = match (shell, list) {
            (_, Some(list)) => list.len(),
            (Some(shell), None) if shell.walls == 0 => 0,
            _ => world.surfaces.len(),
        };
        let mut places = 0..count;
        std::iter::from_fn(
            #[inline(always)]
            move || loop {
                let k = places.next()?;
                let (surface, image) = list.map_or((k, [0.0; D]), |list| (list[k].0 as usize, list[k].1));
                let is_near = match (shell, list) {
                    (Some(shell), None) => {
                        let reach = self.tiers[usize::from(shell.tier)].reach;
                        world.surfaces[k].may_be_within(shell.centre, reach, self.rounding)
                    }
                    _ => true,
                };
                if is_near && !world.pairs.passes_through(ball, || world.surfaces[surface].owner) {
                    return Some((surface, image));
                }
            },
        )
    }

    /// Calls `each` with the same surfaces, and the displacements of their images.
    #[inline(always)]
    pub fn each_wall<'a, T: Real>(
        &self,
        world: &'a World<T, D>,
        ball: usize,
        mut each: impl FnMut(&'a Surface<T, D>, Vector<T, D>),
    ) {
        if T::IS_F64 && self.shells.is_empty() && self.wall_lists.is_empty() && !world.pairs.has_sieves {
            // Among few balls and walls, this loop is most of the work.
            for surface in world.surfaces.iter() {
                each(surface, Vector::zero());
            }
            return;
        }
        for (surface, image) in self.walls(world, ball) {
            each(&world.surfaces[surface], world.period.shift(image));
        }
    }

    /// The same for those that may be within `margin` of a ball that is anchored now.
    pub fn walls_near<T: Real>(
        &self,
        world: &World<T, D>,
        ball: usize,
        margin: f64,
    ) -> Vec<(usize, [f64; D])> {
        let Some(shell) = self.shells.get(ball) else { return self.walls(world, ball).collect() };
        let (reach, mut walls) = (self.tiers[usize::from(shell.tier)].reach + margin, Vec::new());
        self.walls_within(world, shell.centre, reach, |surface, image| walls.push((surface, image)));
        let (now, mut add) =
            (world.flights[ball].time.to_f64(), |surface, image| walls.push((surface, image)));
        self.travellers.near(&world.period, (shell.centre, reach), (now, 0.0), self.rounding, &mut add);
        walls.retain(|&(surface, _)| !world.pairs.passes_through(ball, || world.surfaces[surface].owner));
        walls
    }

    /// The time at which a ball's shell must be renewed, because a traveller that it does not list may then reach it.
    #[inline(always)]
    pub fn expiry(&self, ball: usize) -> Option<f64> {
        self.expiries.get(ball).copied()
    }

    /// Adds the travellers to the list of a ball's new `shell`, as [`Travellers::near`](super::Travellers::near) finds them.
    /// It counts the list, and the expiry as one more.
    #[inline(never)]
    pub(super) fn list_travellers<T: Real>(
        &mut self,
        world: &World<T, D>,
        ball: usize,
        shell: ([f64; D], f64),
        span: (f64, f64),
    ) -> usize {
        let list = &mut self.wall_lists[ball];
        let mut add = |surface, image| list.push((surface as u32, image));
        self.expiries[ball] = self.travellers.near(&world.period, shell, span, self.rounding, &mut add);
        list.len() + 1
    }

    /// Finds the surfaces that may reach into a ball's new shell, and counts them.
    #[inline]
    pub(super) fn list_walls<T: Real>(
        &mut self,
        world: &World<T, D>,
        ball: usize,
        centre: [f64; D],
        reach: f64,
    ) -> usize {
        let Some(mut list) = self.wall_lists.get_mut(ball).map(std::mem::take) else {
            let mut count = 0;
            self.walls_within(world, centre, reach, |_, _| count += 1);
            return count;
        };
        list.clear();
        self.walls_within(world, centre, reach, |surface, image| list.push((surface as u32, image)));
        self.wall_lists[ball] = list;
        self.wall_lists[ball].len()
    }

    #[inline]
    fn walls_within<T: Real>(
        &self,
        world: &World<T, D>,
        centre: [f64; D],
        reach: f64,
        mut each: impl FnMut(usize, [f64; D]),
    ) {
        for surface in self.tree.endless.iter().map(|&surface| surface as usize) {
            if world.surfaces[surface].may_be_within(centre, reach, self.rounding) {
                each(surface, [0.0; D]);
            }
        }
        self.tree.near_images(&world.period, centre, reach, |surface, image, centre| {
            if world.surfaces[surface].may_be_beside(centre, reach, self.rounding) {
                each(surface, image);
            }
        });
        if !self.rods.is_empty() {
            self.rods_within(world, centre, reach, &mut each);
        }
    }

    #[inline(never)]
    fn rods_within<T: Real>(
        &self,
        world: &World<T, D>,
        centre: [f64; D],
        reach: f64,
        each: &mut dyn FnMut(usize, [f64; D]),
    ) {
        for tree in &self.rods {
            tree.near_images(&world.period, centre, reach, |surface, image, _| each(surface, image));
        }
    }
}
