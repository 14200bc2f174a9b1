//! The colours that balls get, and that of each species, which pictures and plots share.

use std::borrow::Borrow;
use std::sync::Arc;

use ohajiki::{Ball, Color};

use crate::svg::hex;

/// Colours that stand out on the light paper and on the dark.
pub(crate) const PALETTE: [u32; 8] =
    [0x3b82f6, 0xf0654a, 0x1fb387, 0xf2b01e, 0xa16ae8, 0x1cb5d4, 0xec6aa8, 0x8fb324];

/// `0xrrggbb` as an opaque colour.
pub(crate) fn rgba(rgb: u32) -> [u8; 4] {
    (rgb << 8 | 0xff).to_be_bytes()
}

/// The first few names of some balls, in the order of their first balls, each with a colour of its own.
#[derive(Clone, Debug)]
pub struct SpeciesColors(pub(crate) Vec<(Arc<str>, [u8; 4])>);

impl SpeciesColors {
    /// A species has its first ball's colour, unless an earlier one has that or it would not show on the paper.
    pub fn of(balls: impl IntoIterator<Item = impl Borrow<Ball<f64, 3>>>) -> Self {
        let mut species = Self(Vec::new());
        for ball in balls {
            let Ball { name: Some(name), color, .. } = ball.borrow() else { continue };
            if species.0.len() < PALETTE.len() && species.place(name).is_none() {
                let own =
                    color.map(|Color([red, green, blue, _])| [red, green, blue, 0xff]).filter(stands_out);
                let mut choices =
                    own.into_iter().chain(PALETTE.map(rgba).into_iter().cycle().skip(species.0.len()));
                let free = choices.find(|color| species.0.iter().all(|(_, taken)| taken != color));
                species.0.extend(free.map(|color| (name.clone(), color)));
            }
        }
        species
    }

    pub(crate) fn place(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|(known, _)| **known == *name)
    }

    /// The colour of the species called `name`, if there is one.
    pub fn get(&self, name: &str) -> Option<[u8; 4]> {
        self.place(name).map(|place| self.0[place].1)
    }

    /// Each name, with its colour as `#rrggbb`.
    pub fn listed(&self) -> Vec<(&str, String)> {
        self.0.iter().map(|(name, color)| (&**name, hex(*color))).collect()
    }
}

/// Whether a colour is far enough from black and from white to be seen in both themes.
fn stands_out(color: &[u8; 4]) -> bool {
    (40..=215).contains(&(color[..3].iter().map(|&channel| u32::from(channel)).sum::<u32>() / 3))
}
