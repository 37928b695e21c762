//! Charts, drawn by plotters.

use std::collections::BTreeMap;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::figure::{Figure, shortened};
use crate::cli::bench::{Spread, abbreviated};

/// The width of a chart that fills the page.
pub(super) const WIDTH: u32 = 840;

/// Okabe and Ito's colours, which the colour-blind can tell apart.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(213, 94, 0),
    RGBColor(86, 180, 233),
];
/// So many lines can be told apart: one of each colour, and then a dashed one of each.
pub(super) const MAX_LINES: usize = 2 * COLOURS.len();
const GRID: RGBColor = RGBColor(228, 231, 235);
const AXIS: RGBColor = RGBColor(154, 165, 177);
const TEXT: RGBColor = RGBColor(62, 76, 89);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

fn figure(width: u32, height: u32, draw: impl FnOnce(&Area) -> Drawn) -> Figure {
    let mut markup = String::new();
    let area = SVGBackend::with_string(&mut markup, (width, height)).into_drawing_area();
    draw(&area)
        .and_then(|()| area.present())
        .expect("drawing in memory cannot fail");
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

/// Draws the axes of a chart, with about `ticks` labels along it.
macro_rules! axes {
    ($chart:expr, $x_name:expr, $y_name:expr, $ticks:expr, $x_label:expr, $y_label:expr) => {
        $chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(AXIS)
            .label_style(font(15))
            .x_labels($ticks)
            .y_labels(6)
            .x_label_formatter(&$x_label)
            .y_label_formatter(&$y_label)
            .x_desc($x_name)
            .y_desc($y_name)
            .draw()
    };
}

/// The label of a whole number. Other numbers have none.
pub(super) fn whole_number(number: &f64) -> String {
    if number.fract() == 0.0 {
        format!("{}", number + 0.0)
    } else {
        String::new()
    }
}

/// The label of a logarithm to the base 10, if it is whole.
pub(super) fn power_of_ten(exponent: &f64) -> String {
    if exponent.fract() == 0.0 {
        abbreviated(10_f64.powf(*exponent))
    } else {
        String::new()
    }
}

fn framed<'a, 'b>(area: &'a Area<'b>) -> ChartBuilder<'a, 'b, SVGBackend<'b>> {
    let mut builder = ChartBuilder::on(area);
    builder
        .margin(10)
        .x_label_area_size(42)
        .y_label_area_size(66);
    builder
}

/// A bar for each name, as a share from 0 to 1, with a whisker for any spread and its caption at its end.
pub(super) fn shares(bars: &[(String, Spread, String)]) -> Figure {
    const SPACING: i32 = 28;
    let letters = bars
        .iter()
        .map(|bar| bar.0.chars().count())
        .max()
        .unwrap_or(0)
        .clamp(15, 36);
    let left = 10 + 8 * letters as i32;
    let place = |share: f64| left + (share * f64::from(WIDTH as i32 - left - 200)).ceil() as i32;
    figure(WIDTH, SPACING as u32 * bars.len() as u32 + 8, |area| {
        let anchored = |side| font(17).pos(Pos::new(side, VPos::Center));
        for ((name, Spread { median, min, max }, caption), row) in bars.iter().zip(0..) {
            let middle = row * SPACING + 18;
            area.draw_text(
                &shortened(name, letters + 1),
                &anchored(HPos::Right),
                (left - 10, middle),
            )?;
            let colour = COLOURS[if min < max { 5 } else { 0 }];
            area.draw(&Rectangle::new(
                [(left, middle - 10), (place(*median), middle + 10)],
                colour.filled(),
            ))?;
            if min < max {
                area.draw(&PathElement::new(
                    [(place(*min), middle), (place(*max), middle)],
                    TEXT.stroke_width(2),
                ))?;
            }
            area.draw_text(caption, &anchored(HPos::Left), (place(*max) + 10, middle))?;
        }
        Ok(())
    })
}

/// The least and the most steps that have a count.
fn extremes(counts: &BTreeMap<u64, u64>) -> (u64, u64) {
    counts
        .keys()
        .next()
        .copied()
        .zip(counts.keys().next_back().copied())
        .unwrap_or_default()
}

/// The range of an axis of steps, with room for bars of this width, and how many labels it takes.
fn span(counts: &BTreeMap<u64, u64>, width: u64) -> (Range<f64>, usize) {
    let ((first, last), room) = (extremes(counts), 0.9 * width as f64);
    let most_labels = if last < 1000 { 18 } else { 6 };
    (
        first as f64 - room..last as f64 + (width - 1) as f64 + room,
        (last - first).min(most_labels) as usize + 2,
    )
}

/// The width of a histogram's bins, and the count in each bin by its first number of steps. The width
/// is the least power of ten that leaves every bar room to be seen.
pub(super) fn binned(counts: &BTreeMap<u64, u64>) -> (u64, BTreeMap<u64, u64>) {
    const MAX_BARS: u64 = 400;
    let (first, last) = extremes(counts);
    let width = ((last - first) / MAX_BARS)
        .checked_ilog10()
        .map_or(1, |digits| 10_u64.pow(digits + 1));
    let mut bins = BTreeMap::<u64, u64>::new();
    for (steps, &count) in counts {
        let bin = bins.entry(steps - steps % width).or_default();
        *bin = bin.saturating_add(count);
    }
    (width, bins)
}

/// A bar for each number of steps, or for each range of them if there are very many.
pub(super) fn histogram(counts: &BTreeMap<u64, u64>, x_name: &str, y_name: &str) -> Figure {
    let (width, counts) = &binned(counts);
    let ((steps, ticks), most) = (
        span(counts, *width),
        counts.values().copied().max().unwrap_or(0).max(1),
    );
    figure(WIDTH, 300, |area| {
        let mut chart = framed(area).build_cartesian_2d(steps, 0.0..most as f64 * 1.05)?;
        let whole = |y: &f64| {
            if y.fract() == 0.0 {
                abbreviated(*y)
            } else {
                String::new()
            }
        };
        axes!(chart, x_name, y_name, ticks, whole_number, whole)?;
        let bar = |(&steps, &count): (&u64, &u64)| {
            let (x, half) = (
                steps as f64 + (width - 1) as f64 / 2.0,
                0.42 * *width as f64,
            );
            // The rarest steps are the most telling, so no bar is too low to see.
            let height = if count == 0 {
                0.0
            } else {
                (count as f64).max(most as f64 / 200.0)
            };
            Rectangle::new([(x - half, 0.0), (x + half, height)], COLOURS[0].filled())
        };
        chart.draw_series(counts.iter().map(bar)).map(drop)
    })
}

/// The same counts on a log scale, where the smallest are seen too.
pub(super) fn growth(counts: &BTreeMap<u64, u64>, x_name: &str, y_name: &str) -> Figure {
    let points = || {
        counts
            .iter()
            .filter(|(_, y)| **y > 0)
            .map(|(&x, &y)| (x as f64, (y as f64).log10()))
    };
    let ((steps, ticks), top) = (
        span(counts, 1),
        points().map(|point| point.1).fold(1.0, f64::max),
    );
    figure(WIDTH, 220, |area| {
        let mut chart = framed(area).build_cartesian_2d(steps, 0.0..top.ceil())?;
        axes!(chart, x_name, y_name, ticks, whole_number, power_of_ten)?;
        chart
            .draw_series(
                LineSeries::new(points(), COLOURS[0].filled().stroke_width(2)).point_size(2),
            )
            .map(drop)
    })
}

/// One line of a chart.
pub(super) struct Series {
    pub(super) name: String,
    /// Each has a whisker for its spread. One that has no `x` is drawn across the chart.
    pub(super) points: Vec<(Option<f64>, Spread)>,
}

pub(super) struct Axis<'a> {
    pub(super) name: &'a str,
    pub(super) range: Range<f64>,
    pub(super) label: &'a dyn Fn(&f64) -> String,
}

/// A chart of some lines, with their legend below it.
pub(super) fn lines(
    title: &str,
    width: u32,
    [x_axis, y_axis]: [Axis; 2],
    lines: &[Series],
) -> Figure {
    const PLOT_HEIGHT: i32 = 260;
    figure(
        width,
        (PLOT_HEIGHT + 16) as u32 + 18 * lines.len() as u32,
        |area| {
            let (plot, legend) = area.split_vertically(PLOT_HEIGHT);
            let Range {
                start: left,
                end: right,
            } = x_axis.range;
            let mut chart = framed(&plot)
                .caption(shortened(title, 44), font(18))
                .build_cartesian_2d(left..right, y_axis.range)?;
            let ticks = ((right - left) as usize).min(width as usize / 50) + 2;
            axes!(
                chart,
                x_axis.name,
                y_axis.name,
                ticks,
                x_axis.label,
                y_axis.label
            )?;
            for ((line, colour), row) in lines.iter().zip(COLOURS.iter().cycle()).zip(0..) {
                let mut points = Vec::new();
                for &(x, Spread { median, min, max }) in &line.points {
                    let Some(x) = x else {
                        let across = [(left, median), (right, median)];
                        chart.draw_series(DashedLineSeries::new(
                            across,
                            6,
                            4,
                            colour.stroke_width(2),
                        ))?;
                        continue;
                    };
                    chart.draw_series([PathElement::new([(x, min), (x, max)], colour)])?;
                    points.push((x, median));
                }
                let (y, stroke) = (6 + 18 * row, colour.filled().stroke_width(2));
                let dash = if row as usize % MAX_LINES < COLOURS.len() {
                    100 * WIDTH
                } else {
                    4
                };
                chart.draw_series(points.iter().map(|&point| Circle::new(point, 3, stroke)))?;
                chart.draw_series(DashedLineSeries::new(points, 2 * dash, 4, stroke))?;
                legend.draw(&DashedPathElement::new(
                    [(76, y), (96, y)],
                    2 * dash,
                    4,
                    colour.stroke_width(3),
                ))?;
                let style = font(15).pos(Pos::new(HPos::Left, VPos::Center));
                legend.draw_text(&shortened(&line.name, 46), &style, (104, y))?;
            }
            Ok(())
        },
    )
}

/// The range from the least of some numbers to the greatest, with `margin` more at each end.
pub(super) fn range_around(numbers: impl Iterator<Item = f64>, margin: f64) -> Range<f64> {
    let (low, high) = numbers.fold((f64::MAX, f64::MIN), |(low, high), number| {
        (low.min(number), high.max(number))
    });
    if low > high {
        0.0..1.0
    } else {
        low - margin..high + margin
    }
}
