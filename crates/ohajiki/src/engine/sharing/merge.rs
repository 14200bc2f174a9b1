//! Takes a window that the slabs agree on into the whole engine.

use std::collections::binary_heap::{BinaryHeap, PeekMut};

use super::slab::{Entry, Slab};
use crate::engine::Engine;
use crate::engine::event::Cause;
use crate::engine::world::Body;
use crate::number::Real;
use crate::parallel::each_in_parallel;
use crate::physics::flight::Flight;
use crate::record::Totals;

/// So many balls are copied in one job.
const CHUNK: usize = 1 << 15;

/// A part of the whole engine that one thread can bring up to date.
enum Part<'a, T, const D: usize> {
    Totals(&'a mut Totals<T>),
    /// The balls from this number on.
    Balls(usize, &'a mut [Flight<T, D>], &'a mut [Body<D>]),
}

pub(super) fn merge<T: Real, const D: usize>(engine: &mut Engine<T, D>, slabs: &[Slab<T, D>]) {
    let world = &mut engine.world;
    let chunks = world.flights.chunks_mut(CHUNK).zip(world.bodies.chunks_mut(CHUNK)).enumerate();
    let balls = chunks.map(|(k, (flights, bodies))| Part::Balls(k * CHUNK, flights, bodies));
    let mut parts: Vec<_> = [Part::Totals(&mut world.totals)].into_iter().chain(balls).collect();
    each_in_parallel(&mut parts, |_, part| match part {
        Part::Totals(totals) => add_up(totals, slabs),
        Part::Balls(first, flights, bodies) => {
            slabs.iter().for_each(|slab| copy_own(slab, *first, flights, bodies));
        }
    });
    for Slab { entries, .. } in slabs {
        engine.serial += entries.len() as u32;
        engine.work += entries.len() as u64;
        engine.now = entries
            .last()
            .into_iter()
            .fold(engine.now.clone(), |now, last| now.greater(last.event.due.clone()));
    }
}

/// Adds the slabs' events to the totals in the order that one thread takes them, since a sum's last bits depend on that.
fn add_up<T: Real, const D: usize>(totals: &mut Totals<T>, slabs: &[Slab<T, D>]) {
    let head = |slab: usize, place: usize| Some((&slabs[slab].entries.get(place)?.event, slab, place));
    let mut heads: BinaryHeap<_> = (0..slabs.len()).filter_map(|slab| head(slab, 0)).collect();
    while let Some(mut first) = heads.peek_mut() {
        let (_, slab, place) = *first;
        let Entry { event, kinetic, push } = &slabs[slab].entries[place];
        totals.kinetic_integral += kinetic[0].clone();
        if event.cause.unpack() == Cause::Wall {
            totals.wall_collisions += 1;
            totals.side_impulse += push.clone();
        } else {
            totals.kinetic_integral += kinetic[1].clone();
            totals.ball_collisions += 1;
            totals.virial += push.clone();
        }
        match head(slab, place + 1) {
            Some(next) => *first = next,
            None => _ = PeekMut::pop(first),
        }
    }
}

/// Copies those of a slab's own balls that belong in `flights` and `bodies`, which begin at the number `first`.
fn copy_own<T: Real, const D: usize>(
    slab: &Slab<T, D>,
    first: usize,
    flights: &mut [Flight<T, D>],
    bodies: &mut [Body<D>],
) {
    let [from, to] =
        [first, first + flights.len()].map(|end| slab.numbers.partition_point(|&ball| (ball as usize) < end));
    for ball in (from..to).filter(|&ball| slab.roles[ball].is_own) {
        let (place, world) = (slab.numbers[ball] as usize - first, &slab.engine.world);
        (flights[place], bodies[place].image) = (world.flights[ball].clone(), world.bodies[ball].image);
    }
}
