//! The report on grades that are grouped with `--by`.
//!
//! A *group* is the answers that have the same values in the columns of `--by`, and its *labels*
//! are those values. *pass@k* is the chance that k of a case's answers, drawn at random, include a
//! correct one. `draws` are the values of k. A case's *depth* is its fewest steps.

use std::collections::BTreeMap;
use std::mem;

use indicatif::HumanCount;

use super::accuracy::{Accuracy, Label};
use super::chart::{self, Axis, Bar, Estimate, LineChart, MAX_LINES, Point, Series, WIDTH};
use super::contents::{open_first_file, results_page, title_of};
use super::figure::Figure;
use super::numbers::{counted, percentage};
use super::page::{Page, Section};
use super::rows::Rows;
use super::tally::Tally;
use crate::base::{Observer, Result};
use crate::columns::RecordBatch;
use crate::read::Input;

/// The column that a chart takes for the depth, unless the user has grouped by a column of numbers.
const DEPTH_COLUMN: &str = "optimal_steps";
/// More groups than this get no bars.
const MAX_BARS: usize = 40;

/// What to group grades by, and the values of k for pass@k.
pub(super) struct Grouping<'a> {
    pub(super) columns: &'a [String],
    pub(super) draws: &'a [u64],
}

impl Grouping<'_> {
    /// The table of accuracy alone.
    pub(super) fn table(&self, input: &Input, observer: &dyn Observer) -> Result<RecordBatch> {
        let rows = Rows::open(open_first_file(input)?, input, observer)?;
        let mut accuracy = Accuracy::new(&rows, self.columns)?;
        rows.for_each(|row| accuracy.add(row))?;
        for note in notes(&accuracy) {
            observer.warn(note);
        }
        Ok(accuracy.to_batch(self.draws))
    }

    /// The charts of accuracy, with the usual charts of results as an appendix.
    pub(super) fn page(&self, input: &Input, observer: &dyn Observer) -> Result<Page> {
        let buffer = open_first_file(input)?;
        let title = title_of(input, &buffer);
        let rows = Rows::open(buffer, input, observer)?;
        let mut accuracy = Accuracy::new(&rows, self.columns)?;
        let mut by_depth = self.also_by_depth(&rows);
        let mut tally = Tally::new(&rows);
        rows.for_each(|row| {
            tally.add(row)?;
            if let Some(by_depth) = &mut by_depth {
                by_depth.add(row)?;
            }
            accuracy.add(row)
        })?;

        let mut page = results_page(title, &tally);
        page.appendix = mem::take(&mut page.sections);
        page.sections = self.sections(&accuracy, by_depth.as_ref());
        page.facts.extend(notes(&accuracy));
        page.shows_first_table = true;
        Ok(page)
    }

    /// The groups that are asked for, each split by depth, if the rows have depths.
    fn also_by_depth(&self, rows: &Rows) -> Option<Accuracy> {
        let mut columns = self.columns.to_vec();
        columns.push(DEPTH_COLUMN.into());
        Accuracy::new(rows, &columns).ok()
    }

    /// The charts of accuracy. If a column that is grouped by has numbers, it is the x axis of some
    /// curves. Otherwise each group gets a bar, and curves against depth follow if the rows have
    /// several depths.
    fn sections(&self, accuracy: &Accuracy, by_depth: Option<&Accuracy>) -> Vec<Section> {
        let draws = if self.draws.is_empty() {
            accuracy.usual_draws()
        } else {
            self.draws.to_vec()
        };
        let axis = numeric_column(accuracy);
        let figure = match axis {
            Some(axis) => curves(accuracy, axis),
            None => bars(accuracy),
        };
        let mut sections = vec![Section {
            heading: "Accuracy, with 95% intervals",
            figure,
            table: table(accuracy, &draws),
        }];
        if axis.is_none()
            && let Some(by_depth) = by_depth
            && let Some(depth) = numeric_column(by_depth)
        {
            sections.push(Section {
                heading: "Accuracy against depth",
                figure: curves(by_depth, depth),
                table: table(by_depth, &draws),
            });
        }
        sections
    }
}

/// How the rows that are neither right nor wrong were counted, if there are any.
fn notes(accuracy: &Accuracy) -> Vec<String> {
    let mut notes = Vec::new();
    if accuracy.invalid > 0 {
        let rows = counted(accuracy.invalid, "row");
        notes.push(format!(
            "Accuracy leaves out {rows} whose verdict is invalid."
        ));
    }
    if accuracy.undecided() > 0 {
        let rows = counted(accuracy.undecided(), "row");
        notes.push(format!(
            "The answers include {rows} whose verdict is gave_up. Such a row is right for the \
             high end of an interval, and wrong for every other figure."
        ));
    }
    notes
}

/// What some labels are called in a chart. `columns` has the name of each one's column.
fn name_of(columns: &[String], labels: &[Label]) -> String {
    let mut parts = Vec::new();
    for (column, label) in columns.iter().zip(labels) {
        parts.push(match label {
            Label::Number(number) => format!("{column} {number}"),
            Label::Text(text) => text.clone(),
            Label::Empty => format!("no {column}"),
        });
    }
    if parts.is_empty() {
        return "all answers".into();
    }
    parts.join(", ")
}

/// A header, and a row for each group, with pass@k for each of the `draws`.
fn table(accuracy: &Accuracy, draws: &[u64]) -> Vec<Vec<String>> {
    let mut header = accuracy.names.clone();
    header.extend(["answers", "correct", "accuracy", "low", "high"].map(String::from));
    header.extend(draws.iter().map(|k| format!("pass@{k}")));
    let mut table = vec![header];
    for (labels, group) in &accuracy.groups {
        let mut row = Vec::new();
        for label in labels {
            row.push(label.text().unwrap_or_default());
        }
        row.push(HumanCount(group.all.answers).to_string());
        row.push(HumanCount(group.all.correct).to_string());
        let Estimate { value, low, high } = group.all.accuracy();
        row.extend([value, low, high].map(percentage));
        row.extend(draws.iter().map(|&k| percentage(group.pass_at(k))));
        table.push(row);
    }
    table
}

/// A bar for the accuracy of each group.
fn bars(accuracy: &Accuracy) -> Figure {
    let mut bars = Vec::new();
    for (labels, group) in accuracy.groups.iter().take(MAX_BARS) {
        let share = group.all.accuracy();
        let answers = HumanCount(group.all.answers);
        bars.push(Bar {
            name: name_of(&accuracy.names, labels),
            share,
            caption: format!("{} of {answers}", percentage(share.value)),
        });
    }
    let mut figure = chart::shares(&bars);
    figure.note_omitted(accuracy.groups.len(), MAX_BARS);
    figure
}

/// The column that can be an x axis: the last of those that are grouped by to have several numbers
/// and no text. It is given as its place among them.
fn numeric_column(accuracy: &Accuracy) -> Option<usize> {
    (0..accuracy.names.len()).rfind(|&column| has_several_numbers(accuracy.labels_in(column)))
}

/// Whether some labels have two different numbers among them, and no text.
fn has_several_numbers<'a>(labels: impl Iterator<Item = &'a Label>) -> bool {
    let mut numbers = Vec::new();
    for label in labels {
        match label {
            Label::Number(number) => numbers.push(number),
            Label::Text(_) => return false,
            Label::Empty => {}
        }
    }
    numbers.iter().min() != numbers.iter().max()
}

/// Accuracy against the column `axis`, with a line for each value of the others.
fn curves(accuracy: &Accuracy, axis: usize) -> Figure {
    let mut lines = lines_against(accuracy, axis);
    let points = lines.iter().flat_map(|line| &line.points);
    let range = chart::range_around(points.filter_map(|point| point.x), 0.5);
    let all_lines = lines.len();
    lines.truncate(MAX_LINES);
    set_apart(&mut lines, (range.end - range.start) / 250.0);
    let chart = LineChart {
        title: "",
        width: WIDTH,
        x_axis: Axis {
            name: &accuracy.names[axis],
            range,
            label: chart::whole_number,
        },
        y_axis: Axis {
            name: "accuracy",
            range: 0.0..1.0,
            label: |share| format!("{:.0}%", 100.0 * share),
        },
        lines,
    };
    let mut figure = chart.draw();
    figure.note_omitted(all_lines, MAX_LINES);
    figure
}

/// A line through each set of groups that differ only by their number in the column `axis`.
fn lines_against(accuracy: &Accuracy, axis: usize) -> Vec<Series> {
    let mut points_by_line: BTreeMap<Vec<Label>, Vec<Point>> = BTreeMap::new();
    for (labels, group) in &accuracy.groups {
        let mut other_labels = labels.clone();
        if let Label::Number(x) = other_labels.remove(axis) {
            points_by_line.entry(other_labels).or_default().push(Point {
                x: Some(x as f64),
                y: group.all.accuracy(),
                label: None,
            });
        }
    }
    let mut other_columns = accuracy.names.clone();
    other_columns.remove(axis);
    let mut lines = Vec::new();
    for (labels, points) in points_by_line {
        let name = name_of(&other_columns, &labels);
        lines.push(Series { name, points });
    }
    lines
}

/// Shifts each line by `gap` from the one before, so that their intervals do not hide each other.
fn set_apart(lines: &mut [Series], gap: f64) {
    let middle = (lines.len() as f64 - 1.0) / 2.0;
    for (place, line) in lines.iter_mut().enumerate() {
        let shift = gap * (place as f64 - middle);
        for point in &mut line.points {
            point.x = point.x.map(|x| x + shift);
        }
    }
}
