//! The colours of everything but the balls, for pictures and the player alike.

use serde::Serialize;

/// A colour for the light theme, and one for the dark.
pub(crate) type Ink = [&'static str; 2];

/// How a layer is drawn: first all of its strokes, then all of its fills.
///
/// In that order, shapes that overlap show one outline round them all.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Paint {
    pub stroke: Option<Ink>,
    /// In pixels.
    pub width: f64,
    pub dashed: bool,
    pub fill: Option<Ink>,
    /// Whether it is drawn after the balls.
    pub over: bool,
}

/// The colours of the background and of what is written on it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Inks {
    pub paper: Ink,
    pub grid: Option<Ink>,
    pub text: Ink,
    pub faint: Ink,
}

const PAPER: Ink = ["#ffffff", "#171c24"];
const OUTSIDE: Ink = ["#edf0f4", "#242b36"];
const WALL: Ink = ["#475569", "#a3b1c4"];
const FAINT: Ink = ["#64748b", "#94a3b8"];
const GREEN: Ink = ["#1f8a5b", "#1a7a50"];
const CHALK: Ink = ["#bfe0cf"; 2];
const DARK_GREEN: Ink = ["#0f5637", "#0c482e"];

pub(crate) const SPACE: Inks = Inks { paper: PAPER, grid: None, text: ["#1e293b", "#e5eaf1"], faint: FAINT };
pub(crate) const PLANE: Inks = Inks { grid: Some(["#e6ebf1", "#262e3a"]), ..SPACE };
pub(crate) const ROOM: Inks = Inks { paper: ["#f4f1ea", "#171c24"], ..SPACE };
pub(crate) const OPEN_CLOTH: Inks =
    Inks { paper: GREEN, grid: Some(["#2e9467", "#27845b"]), text: ["#ffffff"; 2], faint: ["#d5efe2"; 2] };
pub(crate) const OPEN_FLOOR: Inks = Inks {
    paper: ["#2f4a73", "#27405f"],
    grid: Some(["#3b5680", "#324b6c"]),
    faint: ["#d5e0f2"; 2],
    ..OPEN_CLOTH
};

const fn stroke(ink: Ink, width: f64) -> Paint {
    Paint { stroke: Some(ink), width, dashed: false, fill: None, over: false }
}

const fn fill(ink: Ink) -> Paint {
    Paint { stroke: None, width: 0.0, dashed: false, fill: Some(ink), over: false }
}

pub(crate) const SOLID: Paint = Paint { fill: Some(OUTSIDE), ..stroke(WALL, 3.0) };
pub(crate) const PEG: Paint = fill(["#7b8aa0", "#7f8da1"]);
pub(crate) const THIN_WALL: Paint = stroke(WALL, 2.0);
/// The glow along a hot or a cold shape, which is drawn beneath it.
pub(crate) const HOT: Paint = stroke(["#ef4444", "#f05252"], 11.0);
pub(crate) const COLD: Paint = stroke(["#38a5f0", "#38a5f0"], 11.0);
const TEAL: Ink = ["#0d9488", "#2dd4bf"];
pub(crate) const SENSOR: Paint = Paint { dashed: true, ..stroke(TEAL, 1.5) };
pub(crate) const SENSOR_PANE: Paint = Paint { fill: Some(["#0d94881a", "#2dd4bf1a"]), ..SENSOR };
pub(crate) const SENSOR_ARROW: Paint = stroke(TEAL, 1.5);
/// The lines along a cylinder, which crowd at its sides and so shade it.
pub(crate) const RULING: Paint = stroke(["#64748b55", "#94a3b855"], 1.0);
pub(crate) const GUIDE: Paint = Paint { dashed: true, ..stroke(["#a0aec0", "#66758a"], 1.0) };
/// Where a shape was when a still's trails began.
pub(crate) const STARTING_PLACE: Paint = Paint { dashed: true, ..stroke(WALL, 1.5) };
/// Beyond a periodic side, where the balls that straddle it show faintly.
pub(crate) const VEIL: Paint = Paint { over: true, ..fill(["#edf0f4d9", "#242b36d9"]) };
pub(crate) const PERIODIC_SIDE: Paint = Paint { dashed: true, over: true, ..stroke(FAINT, 1.2) };
pub(crate) const EDGE: Paint = stroke(WALL, 1.2);
pub(crate) const EDGE_IN_FRONT: Paint = Paint { over: true, ..stroke(["#47556940", "#a3b1c440"], 1.2) };
pub(crate) const PANE: Paint = Paint { fill: Some(["#64748b22", "#94a3b822"]), ..stroke(FAINT, 1.0) };
pub(crate) const WOOD: Paint =
    Paint { fill: Some(["#70452a", "#5a3822"]), ..stroke(["#4a2c19", "#35200f"], 4.0) };
pub(crate) const BED: Paint = fill(GREEN);
pub(crate) const CUSHION: Paint = Paint { fill: Some(["#176f48", "#13613f"]), ..stroke(DARK_GREEN, 1.5) };
pub(crate) const RAIL: Paint = stroke(DARK_GREEN, 1.5);
pub(crate) const POCKET: Paint = Paint { fill: Some(["#0d0f12"; 2]), ..stroke(["#2b2019"; 2], 4.0) };
pub(crate) const BOARD: Paint = fill(["#cfa066", "#bd8f58"]);
pub(crate) const FRAME: Paint = stroke(["#4a2c19", "#35200f"], 1.5);
pub(crate) const BOARD_LINE: Paint = stroke(["#3a2414"; 2], 1.2);
pub(crate) const RED_SPOT: Paint = fill(["#b5482f"; 2]);
pub(crate) const CHALK_LINE: Paint = stroke(CHALK, 1.2);
pub(crate) const CHALK_SPOT: Paint = fill(CHALK);
pub(crate) const DIAMOND: Paint = fill(["#f1e6cf", "#d9cdb4"]);
