//! Charts, drawn by plotters.
//!
//! A `Figure` is a piece of SVG. A *whisker* is a line from the low end of an estimate to its high
//! end. Places are in pixels on an `Area`, and in the units of the axes on a `Plot`.

use std::io;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::distribution::{Bins, Distribution};
use super::figure::{Figure, shortened};
use crate::cli::bench::abbreviated;

/// The width of a chart that fills the page.
pub(super) const WIDTH: u32 = 840;

const BLUE: RGBColor = RGBColor(0, 114, 178);
const SKY_BLUE: RGBColor = RGBColor(86, 180, 233);
/// Okabe and Ito's colours, which the colour-blind can tell apart.
const COLOURS: [RGBColor; 6] = [
    BLUE,
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(213, 94, 0),
    SKY_BLUE,
];
/// So many lines can be told apart: one of each colour, and then a dashed one of each.
pub(super) const MAX_LINES: usize = 2 * COLOURS.len();
const GRID: RGBColor = RGBColor(228, 231, 235);
const AXIS: RGBColor = RGBColor(154, 165, 177);
const TEXT: RGBColor = RGBColor(62, 76, 89);

/// The pixels between two dashes.
const DASH_GAP: u32 = 4;
/// The height of a line of a legend.
const LEGEND_SPACING: u32 = 18;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Plot<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<io::Error>>;

/// A number, and the ends of the whisker that shows how uncertain it is.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub(super) value: f64,
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Estimate {
    /// A number with no whisker.
    pub(super) fn exactly(value: f64) -> Self {
        Self {
            value,
            low: value,
            high: value,
        }
    }
}

pub(super) struct Axis<'a> {
    pub(super) name: &'a str,
    pub(super) range: Range<f64>,
    /// The text for a place on the axis, which may be empty.
    pub(super) label: fn(&f64) -> String,
}

/// The label of a whole number. Other numbers have none.
pub(super) fn whole_number(number: &f64) -> String {
    if number.fract() != 0.0 {
        return String::new();
    }
    // Adding zero turns -0 into 0.
    (number + 0.0).to_string()
}

/// The label of a count, to three significant digits. Numbers that are not whole have none.
fn whole_count(count: &f64) -> String {
    if count.fract() != 0.0 {
        return String::new();
    }
    abbreviated(*count)
}

/// The label on a log scale, which is 10 to the power of `exponent`. An exponent that is not whole
/// has none.
pub(super) fn power_of_ten(exponent: &f64) -> String {
    if exponent.fract() != 0.0 {
        return String::new();
    }
    abbreviated(10_f64.powf(*exponent))
}

/// The range from the least of some numbers to the greatest, with `margin` more at each end.
pub(super) fn range_around(numbers: impl Iterator<Item = f64>, margin: f64) -> Range<f64> {
    let mut low = f64::MAX;
    let mut high = f64::MIN;
    for number in numbers {
        low = low.min(number);
        high = high.max(number);
    }
    let has_no_numbers = low > high;
    if has_no_numbers {
        return 0.0..1.0;
    }
    low - margin..high + margin
}

/// A figure with whatever `draw` puts on an area of this size.
fn figure(width: u32, height: u32, draw: impl FnOnce(&Area) -> Drawn) -> Figure {
    let mut markup = String::new();
    let area = SVGBackend::with_string(&mut markup, (width, height)).into_drawing_area();
    draw(&area).expect("drawing in memory cannot fail");
    area.present().expect("drawing in memory cannot fail");
    drop(area);
    Figure {
        width,
        height,
        markup,
    }
}

fn font(size: u32) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&TEXT)
}

/// The style of text that has this `side` at its place, and is centred on it from top to bottom.
fn anchored_font(size: u32, side: HPos) -> TextStyle<'static> {
    font(size).pos(Pos::new(side, VPos::Center))
}

/// Draws an empty plot with its title and its axes. There are about `x_labels` labels along it.
fn draw_axes<'a, 'b>(
    area: &'a Area<'b>,
    title: Option<&str>,
    x_axis: &Axis,
    y_axis: &Axis,
    x_labels: usize,
) -> Drawn<Plot<'a, 'b>> {
    let mut builder = ChartBuilder::on(area);
    builder
        .margin(10)
        .x_label_area_size(42)
        .y_label_area_size(66);
    if let Some(title) = title {
        builder.caption(shortened(title, 44), font(18));
    }
    let mut plot = builder.build_cartesian_2d(x_axis.range.clone(), y_axis.range.clone())?;
    plot.configure_mesh()
        .disable_x_mesh()
        .max_light_lines(0)
        .bold_line_style(GRID)
        .axis_style(AXIS)
        .label_style(font(15))
        .x_labels(x_labels)
        .y_labels(6)
        .x_label_formatter(&x_axis.label)
        .y_label_formatter(&y_axis.label)
        .x_desc(x_axis.name)
        .y_desc(y_axis.name)
        .draw()?;
    Ok(plot)
}

/// One bar of a chart of [`shares`].
pub(super) struct Bar {
    /// The text to its left.
    pub(super) name: String,
    /// Its length, from 0 to 1.
    pub(super) share: Estimate,
    /// The text to its right.
    pub(super) caption: String,
}

/// Bars that lie one below another, each with a whisker if its share is uncertain.
pub(super) fn shares(bars: &[Bar]) -> Figure {
    const SPACING: i32 = 28;
    const CAPTION_WIDTH: i32 = 200;
    let longest_name = bars.iter().map(|bar| bar.name.chars().count()).max();
    let name_letters = longest_name.unwrap_or(0).clamp(15, 36);
    // The bars start to the right of the names, at about 8 pixels a letter.
    let left = 10 + 8 * name_letters as i32;
    let full_length = f64::from(WIDTH as i32 - left - CAPTION_WIDTH);
    let x_of = |share: f64| left + (share * full_length).ceil() as i32;
    let height = SPACING as u32 * bars.len() as u32 + 8;
    figure(WIDTH, height, |area| {
        for (bar, row) in bars.iter().zip(0..) {
            let Estimate { value, low, high } = bar.share;
            let y = row * SPACING + 18;
            let name = shortened(&bar.name, name_letters + 1);
            area.draw_text(&name, &anchored_font(17, HPos::Right), (left - 10, y))?;

            let corners = [(left, y - 10), (x_of(value), y + 10)];
            if low < high {
                // A whisker is seen better on a paler bar.
                area.draw(&Rectangle::new(corners, SKY_BLUE.filled()))?;
                let whisker = [(x_of(low), y), (x_of(high), y)];
                area.draw(&PathElement::new(whisker, TEXT.stroke_width(2)))?;
            } else {
                area.draw(&Rectangle::new(corners, BLUE.filled()))?;
            }

            let caption_start = (x_of(high) + 10, y);
            area.draw_text(&bar.caption, &anchored_font(17, HPos::Left), caption_start)?;
        }
        Ok(())
    })
}

/// An axis for all the steps of a distribution, with room for bars of this width.
fn axis_of_steps(distribution: &Distribution, bar_width: u64) -> Axis<'static> {
    let margin = 0.9 * bar_width as f64;
    let first = distribution.least_steps() as f64;
    let last = distribution.most_steps() as f64 + (bar_width - 1) as f64;
    Axis {
        name: "steps",
        range: first - margin..last + margin,
        label: whole_number,
    }
}

/// About how many labels an axis of steps should have: one for each number, if there is room. Long
/// numbers leave room for fewer.
fn labels_of_steps(distribution: &Distribution) -> usize {
    let most_steps = distribution.most_steps();
    let most_labels = if most_steps < 1000 { 18 } else { 6 };
    (most_steps - distribution.least_steps()).min(most_labels) as usize + 2
}

/// A bar for each number of steps, or for each range of them if there are very many. `counted`
/// names the things counted.
pub(super) fn histogram(distribution: &Distribution, counted: &str) -> Figure {
    let Bins { width, by_start } = distribution.binned();
    let highest = by_start.counts.values().copied().fold(1, u64::max) as f64;
    let mut bars = Vec::new();
    for (&start, &count) in &by_start.counts {
        let middle = start as f64 + (width - 1) as f64 / 2.0;
        let half_width = 0.42 * width as f64;
        let mut height = count as f64;
        if count > 0 {
            // The rarest steps are the most telling, so no bar is too low to see.
            height = height.max(highest / 200.0);
        }
        let corners = [(middle - half_width, 0.0), (middle + half_width, height)];
        bars.push(Rectangle::new(corners, BLUE.filled()));
    }
    let x_axis = axis_of_steps(&by_start, width);
    let y_axis = Axis {
        name: counted,
        range: 0.0..highest * 1.05,
        label: whole_count,
    };
    figure(WIDTH, 300, |area| {
        let mut plot = draw_axes(area, None, &x_axis, &y_axis, labels_of_steps(&by_start))?;
        plot.draw_series(bars)?;
        Ok(())
    })
}

/// A line through the counts of a distribution on a log scale, where the smallest are seen too.
pub(super) fn growth(distribution: &Distribution, counted: &str) -> Figure {
    let mut points = Vec::new();
    let mut highest: f64 = 1.0;
    for (&steps, &count) in &distribution.counts {
        if count > 0 {
            let logarithm = (count as f64).log10();
            points.push((steps as f64, logarithm));
            highest = highest.max(logarithm);
        }
    }
    let x_axis = axis_of_steps(distribution, 1);
    let y_axis = Axis {
        name: counted,
        range: 0.0..highest.ceil(),
        label: power_of_ten,
    };
    figure(WIDTH, 220, |area| {
        let mut plot = draw_axes(area, None, &x_axis, &y_axis, labels_of_steps(distribution))?;
        let line = LineSeries::new(points, BLUE.filled().stroke_width(2));
        plot.draw_series(line.point_size(2))?;
        Ok(())
    })
}

/// A chart of some lines, with their legend below it.
pub(super) struct LineChart<'a> {
    pub(super) title: &'a str,
    pub(super) width: u32,
    pub(super) x_axis: Axis<'a>,
    pub(super) y_axis: Axis<'a>,
    pub(super) lines: Vec<Series>,
}

/// One line of a chart.
pub(super) struct Series {
    pub(super) name: String,
    pub(super) points: Vec<Point>,
}

pub(super) struct Point {
    /// A point that has no `x` is drawn as a dashed horizontal line across the chart.
    pub(super) x: Option<f64>,
    pub(super) y: Estimate,
    /// The text beside it, if any.
    pub(super) label: Option<String>,
}

/// What tells a line from the others of its chart.
#[derive(Clone, Copy)]
struct Pen {
    colour: RGBColor,
    dash_length: u32,
}

impl Pen {
    /// The pen of the line at this place among those of a chart.
    fn of_line(place: usize) -> Self {
        // Each colour is used for a solid line first, and then for a dashed one.
        let is_solid = place % MAX_LINES < COLOURS.len();
        Self {
            colour: COLOURS[place % COLOURS.len()],
            // A solid line is one dash that is longer than any line.
            dash_length: if is_solid { 200 * WIDTH } else { 8 },
        }
    }
}

impl LineChart<'_> {
    pub(super) fn draw(&self) -> Figure {
        const PLOT_HEIGHT: u32 = 260;
        let legend_height = 16 + LEGEND_SPACING * self.lines.len() as u32;
        let Range { start, end } = self.x_axis.range;
        let x_labels = ((end - start) as usize).min(self.width as usize / 50) + 2;
        figure(self.width, PLOT_HEIGHT + legend_height, |area| {
            let (above, legend) = area.split_vertically(PLOT_HEIGHT);
            let title = Some(self.title);
            let mut plot = draw_axes(&above, title, &self.x_axis, &self.y_axis, x_labels)?;
            for (place, line) in self.lines.iter().enumerate() {
                self.draw_line(&mut plot, line, Pen::of_line(place))?;
                draw_in_legend(&legend, &line.name, place)?;
            }
            Ok(())
        })
    }

    /// Draws a line through its points, with a dot and a whisker at each.
    fn draw_line(&self, plot: &mut Plot, line: &Series, pen: Pen) -> Drawn {
        let mut corners = Vec::new();
        for Point { x, y, label } in &line.points {
            if let &Some(x) = x {
                plot.draw_series([PathElement::new([(x, y.low), (x, y.high)], pen.colour)])?;
                corners.push((x, y.value));
                if let Some(label) = label {
                    let text = Text::new(label.clone(), (4, -10), anchored_font(15, HPos::Left));
                    plot.draw_series([EmptyElement::at((x, y.value)) + text])?;
                }
            } else {
                let Range { start, end } = self.x_axis.range;
                let level = [(start, y.value), (end, y.value)];
                let stroke = pen.colour.stroke_width(2);
                plot.draw_series(DashedLineSeries::new(level, 6, DASH_GAP, stroke))?;
            }
        }
        let stroke = pen.colour.filled().stroke_width(2);
        plot.draw_series(corners.iter().map(|&corner| Circle::new(corner, 3, stroke)))?;
        let path = DashedLineSeries::new(corners, pen.dash_length, DASH_GAP, stroke);
        plot.draw_series(path)?;
        Ok(())
    }
}

/// Draws a piece of the line that has this `place` in its chart, and then its name.
fn draw_in_legend(legend: &Area, name: &str, place: usize) -> Drawn {
    let pen = Pen::of_line(place);
    let y = 6 + LEGEND_SPACING as i32 * place as i32;
    let ends = [(76, y), (96, y)];
    let stroke = pen.colour.stroke_width(3);
    let piece = DashedPathElement::new(ends, pen.dash_length, DASH_GAP, stroke);
    legend.draw(&piece)?;
    let style = anchored_font(15, HPos::Left);
    // A name starts 104 pixels in, and takes about 7 a letter.
    let (width, _) = legend.dim_in_pixel();
    let letters = (width as usize - 104) / 7;
    legend.draw_text(&shortened(name, letters), &style, (104, y))
}
