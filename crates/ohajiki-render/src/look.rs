//! How each ball is dressed.

use std::collections::HashMap;
use std::sync::Arc;

use ohajiki::{Ball, Pocket, Vector};
use serde::Serialize;

use crate::figure::Point;
use crate::frame::Frame;
use crate::palette::{PALETTE, SpeciesColors, rgba};

const IMMOVABLE: u32 = 0x6b7a90;
const IVORY: u32 = 0xf8f5ec;
/// With more balls than this, only the rare kinds get trails and names.
pub(crate) const CROWD: usize = 30;
const RARE: usize = 5;

/// What stays the same about a ball as it moves.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Look {
    pub radius: f64,
    /// JSON has no infinity, so there an infinite mass is null.
    pub mass: f64,
    pub color: [u8; 4],
    /// Written beside the ball.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<Arc<str>>,
    /// On cloth, what it is called when it is potted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<Arc<str>>,
    /// Painted on a pool ball. From 9 up it is striped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<u8>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub traced: bool,
    /// Where it is drawn, if it has dropped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pocketed: Option<Point>,
}

impl Look {
    /// The looks of all balls. Those with no colour get one for each species, if each is of one of a few.
    /// Otherwise they get one each if they are few, or else one for each kind.
    pub fn all(frame: &Frame) -> Vec<Self> {
        let (balls, cloth) = (&frame.balls, frame.setting.cloth.is_some());
        let mut kinds = HashMap::new();
        let mut counts = Vec::new();
        let mut kind = |ball: &Ball<f64, 3>| {
            let kind = *kinds
                .entry((ball.radius.to_bits(), ball.mass.to_bits(), ball.color))
                .or_insert(counts.len());
            counts.resize(counts.len().max(kind + 1), 0);
            counts[kind] += 1;
            kind
        };
        let kind_of: Vec<usize> = balls.iter().map(&mut kind).collect();
        let sorted = counts.len() <= PALETTE.len();
        let any_rare = sorted && counts.iter().any(|&count| count <= RARE);
        let species = SpeciesColors::of(balls);
        let species_color = |ball: &Ball<f64, 3>| species.get(ball.name.as_deref()?);
        let is_mixture = species.0.len() > 1 && balls.iter().all(|ball| species_color(ball).is_some());

        let look = |(index, ball): (usize, &Ball<f64, 3>)| {
            let notable = balls.len() <= CROWD || (sorted && counts[kind_of[index]] <= RARE);
            let usual = match species_color(ball).filter(|_| is_mixture) {
                _ if cloth && index == 0 => rgba(IVORY),
                _ if ball.mass.is_infinite() => rgba(IMMOVABLE),
                Some(color) => color,
                None if balls.len() <= PALETTE.len() => rgba(PALETTE[index]),
                None => rgba(PALETTE[if sorted { kind_of[index] } else { 0 }]),
            };
            Self {
                radius: ball.radius,
                mass: ball.mass,
                color: ball
                    .color
                    .map_or_else(|| tinted(usual, if notable { 0 } else { index }), |color| color.0),
                label: ball.name.clone().filter(|_| notable && !cloth),
                name: ball.name.clone().filter(|_| cloth),
                number: ball.name.as_deref().filter(|_| cloth).and_then(|name| name.parse().ok()),
                traced: notable || (!any_rare && index % (balls.len() / RARE) == balls.len() / RARE / 2),
                pocketed: ball.pocketed.then(|| resting_place(frame, index)),
            }
        };
        balls.iter().enumerate().map(look).collect()
    }
}

/// A ball that drops is reported on its pocket's rim. It is drawn well inside, each in a direction of its own.
fn resting_place(frame: &Frame, index: usize) -> Point {
    let position = frame.balls[index].position;
    let distance = |pocket: &&Pocket<f64, 3>| (pocket.center - position).length() - pocket.radius;
    let nearest = frame.setting.pockets.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let (sin, cos) = (2.4 * index as f64).sin_cos();
    nearest.map_or(position, |pocket| pocket.center + Vector([cos, sin, 0.0]) * (0.45 * pocket.radius)).0
}

/// `color`, made paler by an amount that `index` scatters, so that the eye can follow one ball of a crowd.
fn tinted(color: [u8; 4], index: usize) -> [u8; 4] {
    paler(color, (index as u32).wrapping_mul(0x9e37_79b9) / (u32::MAX / 6))
}

/// `color`, taken so many sixteenths of the way to white.
pub(crate) fn paler(color: [u8; 4], sixteenths: u32) -> [u8; 4] {
    color.map(|channel| channel + (u32::from(0xff - channel) * sixteenths / 16) as u8)
}
