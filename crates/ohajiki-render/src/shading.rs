//! Balls coloured by what they do or are, and the bar that explains the colours.

use ohajiki::Measure;
use serde::Serialize;

use crate::frame::Frame;
use crate::look::CROWD;
use crate::palette::{PALETTE, SpeciesColors, rgba};
use crate::ticks::{label, multiples, round_step};

/// From low to high the colours get lighter, so that they keep their order in grey and for colour-blind eyes.
const RAMP: [u32; 5] = [0x3f37a8, 0x8f3bb3, 0xd44f80, 0xf58a3c, 0xf5d032];
/// A GIF has few colours to spare.
const STEPS: usize = 32;
/// For a ball that has no value.
const GREY: [u8; 4] = [0x94, 0x9e, 0xad, 0xff];

/// What the balls' colours show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColorBy {
    /// Their speed. The scale grows when they get faster, and never shrinks.
    Speed,
    /// Their own [order](Measure::Order).
    Order,
    /// How many balls and walls they [touch](Measure::Contacts).
    Contacts,
    /// Their name.
    Species,
}

impl ColorBy {
    /// Every choice.
    #[doc(hidden)]
    pub const ALL: &[Self] = &[Self::Speed, Self::Order, Self::Contacts, Self::Species];

    /// The word for it in `--color`.
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::Speed => "speed",
            Self::Order => "order",
            Self::Contacts => "contacts",
            Self::Species => "species",
        }
    }

    /// The choice of this [`name`](Self::name), in any letter case.
    #[doc(hidden)]
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|choice| choice.name().eq_ignore_ascii_case(name))
    }
}

/// A row of equally wide colours, with labels along it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct ColorBar {
    pub title: &'static str,
    pub colors: Vec<[u8; 4]>,
    /// Each label, after its place from 0 to 1.
    pub labels: Vec<(f64, String)>,
}

/// The colours of one frame's balls.
#[derive(Clone, Debug)]
pub(crate) struct Shading {
    pub bar: ColorBar,
    /// For each ball, a place in the bar's colours. Past their end it is grey.
    pub shades: Vec<u8>,
    /// The speed at the end of the bar, if that is one of speeds.
    top_speed: f64,
}

/// So many colours, evenly along the [`RAMP`].
fn ramp(count: usize) -> Vec<[u8; 4]> {
    let color = |k: usize| {
        let place = (k * (RAMP.len() - 1)) as f64 / (count - 1) as f64;
        let (low, high) = (rgba(RAMP[place as usize]), rgba(RAMP[place.ceil() as usize]));
        std::array::from_fn(|c| {
            (f64::from(low[c]) + place.fract() * (f64::from(high[c]) - f64::from(low[c]))).round() as u8
        })
    };
    (0..count).map(color).collect()
}

impl Shading {
    pub fn new(frame: &Frame, by: ColorBy, previous: Option<&Self>) -> Self {
        let is_flat = frame.dimensions == 2;
        match by {
            ColorBy::Speed => {
                let speeds: Vec<_> = frame.balls.iter().map(|ball| Some(ball.velocity.length())).collect();
                let top_speed = top_speed(&speeds).max(previous.map_or(0.0, |last| last.top_speed));
                Self {
                    top_speed,
                    ..Self::graded("speed", &speeds, if top_speed > 0.0 { top_speed } else { 1.0 })
                }
            }
            ColorBy::Order => {
                let (title, top) = if is_flat { ("order |ψ6|", 1.0) } else { ("order q6", 0.6) };
                Self::graded(title, &of_each_ball(frame, Measure::Order), top)
            }
            ColorBy::Contacts => {
                let most = if is_flat { 6 } else { 12 };
                let counts = of_each_ball(frame, Measure::Contacts).into_iter();
                let shades = counts.map(|count| count.map_or(u8::MAX, |count| (count as u8).min(most)));
                let names = (0..most).map(|count| count.to_string()).chain([format!("{most}+")]);
                Self::sorted("contacts", ramp(usize::from(most) + 1), names.collect(), shades.collect())
            }
            ColorBy::Species => Self::of_species(frame),
        }
    }

    /// For `values` on a scale from 0 to `top`.
    fn graded(title: &'static str, values: &[Option<f64>], top: f64) -> Self {
        let step = round_step(top / 6.0);
        let labels = multiples(0.0, top, step).map(|value| (value / top, label(value, step))).collect();
        let shade = |value: f64| ((value / top * STEPS as f64) as u8).min(STEPS as u8 - 1);
        let shades = values.iter().map(|value| value.map_or(u8::MAX, shade)).collect();
        Self { bar: ColorBar { title, colors: ramp(STEPS), labels }, shades, top_speed: 0.0 }
    }

    /// For balls that are sorted into classes, each with a colour and a name.
    fn sorted(title: &'static str, colors: Vec<[u8; 4]>, names: Vec<String>, shades: Vec<u8>) -> Self {
        let labels =
            names.into_iter().enumerate().map(|(k, name)| ((k as f64 + 0.5) / colors.len() as f64, name));
        Self { bar: ColorBar { title, labels: labels.collect(), colors }, shades, top_speed: 0.0 }
    }

    /// The first names get a colour each.
    fn of_species(frame: &Frame) -> Self {
        let species = SpeciesColors::of(&frame.balls);
        let places = frame.balls.iter().map(|ball| species.place(ball.name.as_deref()?));
        let shades: Vec<_> = places.map(|place| place.map_or(u8::MAX, |place| place as u8)).collect();
        let mut classes: Vec<_> = species.0.iter().map(|(name, color)| (*color, name.to_string())).collect();
        if shades.contains(&u8::MAX) || classes.is_empty() {
            classes.push((GREY, if classes.len() < PALETTE.len() { "no name" } else { "others" }.into()));
        }
        let (colors, names) = classes.into_iter().unzip();
        Self::sorted("species", colors, names, shades)
    }

    pub fn color(&self, ball: usize) -> [u8; 4] {
        self.bar.colors.get(usize::from(self.shades[ball])).copied().unwrap_or(GREY)
    }
}

/// A round speed that few balls of a gas pass, and that no ball of a few does. It is 0 if none moves.
fn top_speed(speeds: &[Option<f64>]) -> f64 {
    let fastest = speeds.iter().flatten().copied().fold(0.0, f64::max);
    let squares: f64 = speeds.iter().flatten().map(|speed| speed * speed).sum();
    let top = if speeds.len() > CROWD {
        fastest.min(2.0 * (squares / speeds.len() as f64).sqrt())
    } else {
        fastest
    };
    let step = round_step(top / 6.0);
    if top.is_normal() { (top / step).ceil() * step } else { 0.0 }
}

fn of_each_ball(frame: &Frame, measure: Measure) -> Vec<Option<f64>> {
    let mut scene = frame.setting.clone();
    scene.balls.clone_from(&frame.balls);
    let values = if frame.dimensions == 2 {
        measure.of_each_ball(&scene.convert::<f64, 2>(f64::clone))
    } else {
        measure.of_each_ball(&scene)
    };
    values.unwrap_or_default()
}
