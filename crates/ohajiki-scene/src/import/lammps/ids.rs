//! The order of atoms, which a file lists as they happen to lie in memory.

use crate::error::Error;
use crate::import::particles::{Field, Particles};

/// Puts `fields` in the order of their rows' `ids`, and returns those in order.
pub(super) fn sort(particles: &mut Particles, fields: &[Field], ids: &[u64]) -> Result<Vec<u64>, Error> {
    let mut order: Vec<_> = (0..ids.len()).collect();
    order.sort_by_key(|&row| ids[row]);
    let sorted: Vec<_> = order.iter().map(|&row| ids[row]).collect();
    // A system without IDs has 0 for all.
    if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1] && pair[0] != 0) {
        return Err(Error::input(format!("two rows of one section have the ID {}: renumber one", pair[0])));
    }
    if sorted != ids {
        particles.reorder(fields, &order);
    }
    Ok(sorted)
}
