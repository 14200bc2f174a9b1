//! Plots of lines and points.

use crate::svg::{Svg, hex, put};
use crate::ticks::{label, multiples, round_step};

/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLORS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333"];
/// For the series that stand beside those with colours of their own, as in web/chart.js.
const GREYS: [&str; 3] = ["#64748b", "#a8b3c2", "#8c8273"];
const LEFT: f64 = 88.0;
const RIGHT: f64 = 628.0;
const TOP: f64 = 44.0;
const BOTTOM: f64 = 384.0;

/// Series of values against two labelled axes, with a legend.
///
/// ```
/// use ohajiki_render::{Axis, Plot, Series};
///
/// let svg = Plot::new("Cooling", Axis::linear("time"), Axis::log("temperature"))
///     .with(Series::points("measured", [[0.0, 1.0], [1.0, 0.26]]).with_errors([0.02, 0.01]))
///     .with(Series::line("Haff's law", [[0.0, 1.0], [1.0, 0.25]]).dashed())
///     .to_svg();
/// assert!(svg.contains("Haff's law"));
/// ```
#[derive(Clone, Debug)]
pub struct Plot {
    title: String,
    axes: [Axis; 2],
    series: Vec<Series>,
}

/// The label and the scale of one side of a [`Plot`].
#[derive(Clone, Debug)]
pub struct Axis {
    label: String,
    log: bool,
}

/// One line, or one set of points. Values that are not finite, or not positive on a log axis, are left out.
#[derive(Clone, Debug)]
pub struct Series {
    name: String,
    points: Vec<[f64; 2]>,
    errors: Vec<f64>,
    joined: bool,
    dashed: bool,
    color: Option<[u8; 4]>,
}

impl Axis {
    /// An axis with even steps.
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), log: false }
    }

    /// An axis with even ratios.
    pub fn log(label: impl Into<String>) -> Self {
        Self { label: label.into(), log: true }
    }

    /// Where `value` lies along the axis; not finite if it has no place there.
    fn measure(&self, value: f64) -> f64 {
        if self.log { value.log10() } else { value }
    }

    /// The marks between two measures, with their labels.
    fn ticks(&self, [low, high]: [f64; 2]) -> Vec<(f64, String)> {
        let span = high - low;
        if self.log && span > 2.5 {
            let power = |n: f64| {
                (
                    n,
                    if n.abs() < 4.0 {
                        label(10f64.powf(n), 10f64.powf(n))
                    } else {
                        format!("1e{n}").replace('-', "−")
                    },
                )
            };
            multiples(low, high, round_step(span / 8.0).max(1.0)).map(power).collect()
        } else if self.log && span > 0.8 {
            let decades = multiples(low.floor(), high, 1.0).map(|n| 10f64.powf(n));
            let ticks =
                decades.flat_map(|unit| [1.0, 2.0, 5.0].map(|k| ((k * unit).log10(), label(k * unit, unit))));
            ticks.filter(|(at, _)| (low..=high).contains(at)).collect()
        } else {
            let [low, high] = [low, high].map(|end| if self.log { 10f64.powf(end) } else { end });
            let step = round_step((high - low) / 8.0);
            multiples(low, high, step).map(|value| (self.measure(value), label(value, step))).collect()
        }
    }
}

impl Series {
    /// A line through `points`. With an empty name it stays out of the legend.
    pub fn line(name: impl Into<String>, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self { joined: true, ..Self::points(name, points) }
    }

    /// A dot at each of `points`.
    pub fn points(name: impl Into<String>, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        let points = points.into_iter().collect();
        Self { name: name.into(), points, errors: Vec::new(), joined: false, dashed: false, color: None }
    }

    /// Adds a bar that reaches this far above and below each point.
    pub fn with_errors(self, errors: impl IntoIterator<Item = f64>) -> Self {
        Self { errors: errors.into_iter().collect(), ..self }
    }

    /// Draws the line in dashes.
    pub fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }

    /// Gives it a colour of its own, if there is one. The plot's series that have none are then grey.
    #[doc(hidden)]
    pub fn with_color(self, color: Option<[u8; 4]>) -> Self {
        Self { color, ..self }
    }

    /// The lower and the upper end of each error bar.
    fn bars(&self) -> impl Iterator<Item = [[f64; 2]; 2]> {
        let bars = self.points.iter().zip(&self.errors).filter(|(_, error)| error.is_finite());
        bars.map(|(&[x, y], error)| [[x, y - error.abs()], [x, y + error.abs()]])
    }

    /// Draws `points`, which are on the sheet, as the `index`th series of its plot.
    fn draw(&self, svg: &mut Svg, index: usize, color: &str, points: &[[f64; 2]]) {
        if self.joined && points.len() > 1 {
            // Once the colours run out, dots keep the lines apart.
            let dashes = if self.dashed {
                "7 6"
            } else if index >= COLORS.len() && self.color.is_none() {
                "1 4"
            } else {
                "none"
            };
            let style =
                format!(r#"fill="none" stroke="{color}" stroke-width="2" stroke-dasharray="{dashes}""#);
            svg.line(points.iter().copied(), &style);
        } else {
            points.iter().for_each(|&point| svg.circle(point, 3.0, &format!(r#"fill="{color}""#)));
        }
    }
}

impl Plot {
    /// An empty plot.
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), axes: [x, y], series: Vec::new() }
    }

    /// Adds a series, in the next colour.
    pub fn with(mut self, series: Series) -> Self {
        self.series.push(series);
        self
    }

    /// The plot as an SVG document.
    pub fn to_svg(&self) -> String {
        let named = || self.series.iter().enumerate().filter(|(_, series)| !series.name.is_empty());
        let legend =
            named().map(|(_, series)| 52.0 + 7.5 * series.name.chars().count() as f64).fold(0.0, f64::max);
        let size = [RIGHT + 28.0 + legend, (TOP + 22.0 * (named().count() + 1) as f64).max(BOTTOM + 56.0)];
        let mut svg = Svg::new(size, 1.0, "#ffffff", &self.title);
        let ranges = [self.range(0), self.range(1)];
        self.draw_axes(&mut svg, ranges);
        let colors = self.colors();

        let place = |point: [f64; 2]| [0, 1].map(|k| on_sheet(k, self.axes[k].measure(point[k]), ranges[k]));
        let shown = |point: &[f64; 2]| point.iter().all(|value| value.is_finite());
        for (index, series) in self.series.iter().enumerate() {
            for [[x, low], [_, high]] in series.bars().map(|bar| bar.map(place)).filter(|bar| shown(&bar[1]))
            {
                let (color, low) = (&colors[index], low.min(BOTTOM));
                put!(
                    svg,
                    r#"<path d="M{x:.2} {low:.2}m-3 0h6m-3 0V{high:.2}m-3 0h6" fill="none" stroke="{color}"/>"#
                );
            }
            let points: Vec<_> = series.points.iter().map(|&point| place(point)).filter(shown).collect();
            series.draw(&mut svg, index, &colors[index], &points);
        }
        for (row, (index, series)) in named().enumerate() {
            let y = TOP + 10.0 + 22.0 * row as f64;
            let sample: &[_] =
                if series.joined { &[[RIGHT + 18.0, y], [RIGHT + 42.0, y]] } else { &[[RIGHT + 30.0, y]] };
            series.draw(&mut svg, index, &colors[index], sample);
            svg.text([RIGHT + 50.0, y + 4.5], r##"font-size="13" fill="#222""##, &series.name);
        }
        svg.finish()
    }

    /// The colour of each series.
    fn colors(&self) -> Vec<String> {
        let spare: &[_] =
            if self.series.iter().any(|series| series.color.is_some()) { &GREYS } else { &COLORS };
        let mut spare = spare.iter().cycle().map(|color| color.to_string());
        self.series.iter().filter_map(|series| series.color.map(hex).or_else(|| spare.next())).collect()
    }

    /// The measures that axis `k` spans.
    fn range(&self, k: usize) -> [f64; 2] {
        let points = self
            .series
            .iter()
            .flat_map(|series| series.points.iter().copied().chain(series.bars().flatten()));
        let measures = points.map(|point| [0, 1].map(|k| self.axes[k].measure(point[k])));
        let values =
            measures.filter(|point| point.iter().all(|value| value.is_finite())).map(|point| point[k]);
        let [low, high] = values
            .map(|value| [value; 2])
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            .unwrap_or([0.0, 1.0]);
        let margin = match high - low {
            span if span > 1e-12 * high.abs() => 0.04 * span,
            _ if self.axes[k].log || high == 0.0 => 1.0,
            _ => 0.1 * high.abs(),
        };
        [low - margin, high + margin]
    }

    fn draw_axes(&self, svg: &mut Svg, ranges: [[f64; 2]; 2]) {
        let (grid, small) = (r##"stroke="#e4e7eb""##, r##"font-size="12" fill="#444""##);
        for (at, text) in self.axes[0].ticks(ranges[0]) {
            let x = on_sheet(0, at, ranges[0]);
            svg.line([[x, TOP], [x, BOTTOM]], grid);
            svg.text([x, BOTTOM + 18.0], &format!(r#"{small} text-anchor="middle""#), &text);
        }
        for (at, text) in self.axes[1].ticks(ranges[1]) {
            let y = on_sheet(1, at, ranges[1]);
            svg.line([[LEFT, y], [RIGHT, y]], grid);
            svg.text([LEFT - 7.0, y + 4.0], &format!(r#"{small} text-anchor="end""#), &text);
        }
        put!(svg, r##"<path d="M{LEFT} {TOP}H{RIGHT}V{BOTTOM}H{LEFT}z" fill="none" stroke="#555"/>"##);
        let (x, y) = ((LEFT + RIGHT) / 2.0, (TOP + BOTTOM) / 2.0);
        let large = r##"font-size="14" fill="#222" text-anchor="middle""##;
        svg.text([x, BOTTOM + 42.0], large, &self.axes[0].label);
        svg.text([-y, 20.0], &format!(r#"{large} transform="rotate(-90)""#), &self.axes[1].label);
        svg.text([LEFT, 28.0], r##"font-size="16" font-weight="bold" fill="#222""##, &self.title);
    }
}

/// The coordinate on the sheet of a measure along axis `k`.
fn on_sheet(k: usize, measure: f64, [low, high]: [f64; 2]) -> f64 {
    let [from, to] = [[LEFT, RIGHT], [BOTTOM, TOP]][k];
    from + (to - from) * ((measure - low) / (high - low))
}
