//! The fixed parts of a scene as lines and circles, which pictures and the player both just paint.

use ohajiki::{Bounds, Scene, Vector};
use serde::Serialize;

use crate::figure::{Figure, across};
use crate::frame::Frame;
use crate::outline::{Outline, outlines, thin_walls};
use crate::paint::{self, Inks, Paint};
use crate::sensors::Mark;
use crate::shapes::hot_and_cold;
use crate::strings::Cord;
use crate::table::{Table, has_flat_pieces};
use crate::view::View;

/// How many views wide a half-space is drawn.
const FAR: f64 = 60.0;
/// How many lines run along a rod, and along a tube, which must be seen through.
const RULINGS: [usize; 2] = [36, 12];

/// Everything in a picture but the balls.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Stage {
    pub title: String,
    pub dimensions: usize,
    /// The axis that points up the picture.
    pub up: usize,
    pub view: View,
    /// The box, and which of its axes are periodic.
    pub bounds: Option<(View, [bool; 3])>,
    pub cloth: bool,
    #[serde(rename = "flatPieces")]
    pub flat_pieces: bool,
    /// Whether the balls have marks that turn.
    pub spins: bool,
    /// Whether shapes move, so that a figure may be drawn on its way to the next stage.
    pub moves: bool,
    pub inks: Inks,
    pub layers: Vec<Layer>,
    pub strings: Vec<Cord>,
}

/// Figures that share a paint.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Layer {
    pub paint: Paint,
    pub figures: Vec<Figure>,
}

impl Stage {
    pub fn new(frame: &Frame, view: View) -> Self {
        let (setting, flat) = (&frame.setting, frame.dimensions == 2);
        let mut stage = Self {
            title: setting.title.clone(),
            dimensions: frame.dimensions,
            up: if flat || setting.gravity[1].abs() > setting.gravity[2].abs() { 1 } else { 2 },
            view,
            bounds: setting
                .bounds
                .as_ref()
                .map(|sides| (View::new(sides.min.0, sides.max.0), sides.periodic)),
            cloth: setting.cloth.is_some(),
            flat_pieces: has_flat_pieces(setting),
            spins: frame.shows_spin(),
            moves: frame.moves,
            inks: if !flat {
                paint::SPACE
            } else if has_flat_pieces(setting) {
                paint::OPEN_FLOOR
            } else if setting.cloth.is_some() {
                paint::OPEN_CLOTH
            } else {
                paint::PLANE
            },
            layers: Vec::new(),
            strings: Cord::all(frame).collect(),
        };
        let solids = stage.solids(setting);
        if let Some(table) = Table::of(setting) {
            stage.inks = paint::ROOM;
            table.layers(setting, solids).into_iter().for_each(|(paint, figures)| stage.add(paint, figures));
            stage.draw_heat(frame);
        } else {
            stage.draw_heat(frame);
            stage.draw_walls(setting, solids);
        }
        stage.add(
            paint::PEG,
            outlines(setting).filter_map(|outline| match outline {
                Outline::Peg { center, radius } => Some(Figure::disk(center, radius)),
                _ => None,
            }),
        );
        stage.add(
            paint::PEG,
            outlines(setting).filter_map(|outline| match outline {
                Outline::Oval { points, inside: false } => Some(Figure::line(points)),
                _ => None,
            }),
        );
        stage.draw_cylinders(setting);
        stage.draw_sensors(frame);
        stage.add(
            paint::POCKET,
            setting.pockets.iter().map(|pocket| Figure::disk(pocket.center.0, pocket.radius)),
        );
        stage.add(paint::GUIDE, setting.guides.iter().map(|guide| Figure::line([guide.from.0, guide.to.0])));
        stage
    }

    /// Outlines the shapes that were somewhere else in the `first` frame. Without that, trails would seem to leak through them.
    pub fn add_starting_places(&mut self, first: &Frame) {
        let figures =
            |stage: &Self| Vec::from_iter(stage.layers.iter().flat_map(|layer| layer.figures.clone()));
        let (then, now) = (figures(&Self::new(first, self.view)), figures(self));
        // A shape that has stood still mostly keeps its place in the list, which saves the search.
        let has_gone = |&(k, figure): &(usize, &Figure)| now.get(k) != Some(figure) && !now.contains(figure);
        self.add(
            paint::STARTING_PLACE,
            then.iter().enumerate().filter(has_gone).map(|(_, figure)| figure.clone()),
        );
    }

    fn add(&mut self, paint: Paint, figures: impl IntoIterator<Item = Figure>) {
        let figures: Vec<_> = figures.into_iter().collect();
        if !figures.is_empty() {
            self.layers.push(Layer { paint, figures });
        }
    }

    /// Draws a band along the outline of each hot or cold shape. A solid shape then covers the inner half of it.
    fn draw_heat(&mut self, frame: &Frame) {
        for (setting, paint) in
            hot_and_cold(&frame.setting).into_iter().flatten().zip([paint::HOT, paint::COLD])
        {
            let mut part = Frame::new(frame.time, &setting);
            part.dimensions = frame.dimensions;
            let layers = Self::new(&part, self.view).layers.into_iter().filter(|layer| !layer.paint.over);
            let width = if self.dimensions == 2 { paint.width } else { paint.width / 2.0 };
            self.add(Paint { width, ..paint }, layers.flat_map(|layer| layer.figures));
        }
    }

    /// Draws the part of each cylinder that is in the box or the view: its two rims, and lines between them.
    fn draw_cylinders(&mut self, setting: &Scene<f64, 3>) {
        let (mut rims, mut rulings) = (Vec::new(), Vec::new());
        for outline in outlines(setting) {
            let Outline::Cylinder { point, axis, radius, inside } = outline else { continue };
            let (ends, [first, second]) = (self.room().chord(point, axis), across(axis));
            let spokes = (0..=72).map(|step| {
                let (sin, cos) = (5.0 * f64::from(step)).to_radians().sin_cos();
                (first * cos + second * sin) * radius
            });
            rims.extend(ends.map(|end| Figure::line(spokes.clone().map(|spoke| (end + spoke).0))));
            let chosen = spokes.skip(1).step_by(72 / RULINGS[usize::from(inside)]);
            rulings.extend(chosen.map(|spoke| Figure::line(ends.map(|end| (end + spoke).0))));
        }
        self.add(paint::RULING, rulings);
        self.add(paint::EDGE, rims);
    }

    fn draw_sensors(&mut self, frame: &Frame) {
        let marks = Vec::from_iter(Mark::all(frame, self.room()));
        let paint = if self.dimensions == 2 { paint::SENSOR } else { paint::SENSOR_PANE };
        self.add(paint, marks.iter().map(|mark| Figure::line(mark.outline.iter().map(|point| point.0))));
        let size = self.view.size();
        self.add(paint::SENSOR_ARROW, marks.iter().map(|mark| mark.arrow(size)));
    }

    /// The box, or else the view: what endless shapes are cut to.
    pub fn room(&self) -> View {
        self.bounds.map_or(self.view, |(corners, _)| corners)
    }

    fn draw_walls(&mut self, setting: &Scene<f64, 3>, mut solids: Vec<Figure>) {
        match &setting.bounds {
            Some(bounds) if self.dimensions == 2 => solids.extend(self.draw_sides(bounds)),
            Some(bounds) => self.draw_edges(bounds),
            None => {}
        }
        self.add(if self.dimensions == 2 { paint::SOLID } else { paint::PANE }, solids);
        self.add(paint::THIN_WALL, thin_walls(setting).map(Figure::line));
    }

    /// The half-spaces and the containers.
    fn solids(&self, setting: &Scene<f64, 3>) -> Vec<Figure> {
        let figure = |outline| match outline {
            Outline::Plane { normal, offset } => Some(self.half_space(normal, offset)),
            Outline::Container { center, radius } => {
                Some(Figure::Circle { center, radius, hole: self.dimensions == 2 })
            }
            Outline::Oval { points, inside: true } => Some(Figure::Line { points, hole: true }),
            _ => None,
        };
        outlines(setting).filter_map(figure).collect()
    }

    /// Draws the periodic sides of a flat box, and returns the solid ones.
    fn draw_sides(&mut self, bounds: &Bounds<f64, 3>) -> Vec<Figure> {
        let (mut solid, mut veils, mut lines) = (Vec::new(), Vec::new(), Vec::new());
        let corners = View::new(bounds.min.0, bounds.max.0);
        for (axis, upper) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let [from, to] = [0, 2 >> axis].map(|along| corners.corner(upper << axis | along));
            let normal = Vector::from_fn(|k| if k == axis { 1.0 - 2.0 * upper as f64 } else { 0.0 });
            let beyond = self.half_space(normal, -normal.dot(&from.into()));
            if bounds.periodic[axis] {
                veils.push(beyond);
                lines.push(Figure::line([from, to]));
            } else {
                solid.push(beyond);
            }
        }
        self.add(paint::VEIL, veils);
        self.add(paint::PERIODIC_SIDE, lines);
        solid
    }

    fn draw_edges(&mut self, bounds: &Bounds<f64, 3>) {
        let corners = View::new(bounds.min.0, bounds.max.0);
        let ends = (0..8)
            .flat_map(|index| [1, 2, 4].map(|bit| [index, index | bit]))
            .filter(|[from, to]| from != to);
        let edges = ends.map(|ends| Figure::line(ends.map(|index| corners.corner(index))));
        let dashed = bounds.periodic == [true; 3];
        self.add(Paint { dashed, ..paint::EDGE }, edges.clone());
        self.add(Paint { dashed, ..paint::EDGE_IN_FRONT }, edges);
    }

    /// In 2D, all that can be seen behind a line; in 3D, a square of the plane. `normal` has length 1.
    fn half_space(&self, normal: Vector<f64, 3>, offset: f64) -> Figure {
        let center = Vector(self.view.center());
        let foot = center - normal * (normal.dot(&center) + offset);
        let [along, sideways] = across(normal);
        let (reach, across, middle) = match self.view.size() {
            size if self.dimensions == 2 => (FAR * size, normal, foot - normal * (FAR * size)),
            size => (size / 2.0, sideways, foot),
        };
        let corners = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (1.0, 1.0)];
        Figure::line(corners.map(|(a, b)| (middle + (along * a + across * b) * reach).0))
    }
}
