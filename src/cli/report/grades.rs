//! The report on grades that are grouped with `--by`.

use std::collections::BTreeMap;

use indicatif::HumanCount;

use super::accuracy::{Accuracy, Group, Label};
use super::chart;
use super::chart::{Axis, MAX_LINES, Series, WIDTH};
use super::contents::{counted, open, percentage, results_page};
use super::figure::Figure;
use super::page::{Page, Section};
use super::rows::Rows;
use super::tally::Tally;
use crate::base::{Observer, Result};
use crate::cli::bench::Spread;
use crate::columns::RecordBatch;
use crate::read::Input;

/// The column that a chart takes for the depth, unless the user has grouped by a column of numbers.
const DEPTH: &str = "optimal_steps";
/// More groups than this get no bars.
const MAX_BARS: usize = 40;

/// What to group grades by, and the values of k for pass@k.
pub(crate) struct Grouping<'a> {
    pub(crate) columns: &'a [String],
    pub(crate) draws: &'a [u64],
}

impl Grouping<'_> {
    /// The table of accuracy alone.
    pub(crate) fn table(&self, input: &Input, observer: &dyn Observer) -> Result<RecordBatch> {
        let rows = Rows::open(open(input)?.1, input, observer)?;
        let mut accuracy = Accuracy::new(&rows, self.columns)?;
        rows.for_each(|row| accuracy.add(row))?;
        for note in notes(&accuracy) {
            observer.warn(note);
        }
        Ok(accuracy.to_batch(self.draws))
    }

    /// The charts of accuracy, and after them the usual ones if the page `has_room`.
    pub(crate) fn page(
        &self,
        input: &Input,
        has_room: bool,
        observer: &dyn Observer,
    ) -> Result<Page> {
        let (title, buffer) = open(input)?;
        let rows = Rows::open(buffer, input, observer)?;
        let (mut asked, mut by_depth) =
            (Accuracy::new(&rows, self.columns)?, self.with_depth(&rows));
        let tally = Tally::of(rows, |row| {
            by_depth
                .iter_mut()
                .chain([&mut asked])
                .try_for_each(|it| it.add(row))
        })?;
        let mut page = results_page(title, &tally);
        let draws = if self.draws.is_empty() {
            asked.usual_draws()
        } else {
            self.draws.into()
        };
        let (table, mut sections) = (numbers(&asked, &draws), Vec::new());
        let mut add = |heading, figure, table| {
            sections.push(Section {
                heading,
                figure,
                table,
            })
        };
        let against = |accuracy: &Accuracy| Some(curves(accuracy, axis_of(accuracy)?));
        match against(&asked) {
            Some(figure) => add("Accuracy, with 95% intervals", figure, table),
            None => {
                add("Accuracy, with 95% intervals", bars(&asked), table);
                if let Some((figure, accuracy)) =
                    by_depth.as_ref().and_then(against).zip(by_depth.as_ref())
                {
                    add("Accuracy against depth", figure, numbers(accuracy, &draws));
                }
            }
        }
        page.sections
            .splice(..if has_room { 0 } else { page.sections.len() }, sections);
        page.facts.extend(notes(&asked));
        page.shows_first_table = true;
        Ok(page)
    }

    fn with_depth(&self, rows: &Rows) -> Option<Accuracy> {
        Accuracy::new(rows, &[self.columns, &[DEPTH.into()]].concat()).ok()
    }
}

/// How the rows that are neither right nor wrong were counted, if there are any.
fn notes(accuracy: &Accuracy) -> Vec<String> {
    let mut notes = Vec::new();
    if accuracy.invalid > 0 {
        notes.push(format!(
            "Accuracy leaves out {} whose verdict is invalid.",
            counted(accuracy.invalid, "row")
        ));
    }
    if accuracy.undecided() > 0 {
        notes.push(format!(
            "The answers include {} whose verdict is gave_up. Such a row is right for the high end of an \
             interval, and wrong for every other figure.",
            counted(accuracy.undecided(), "row")
        ));
    }
    notes
}

/// What some labels are called in a chart. `names` are those of their columns.
fn name_of<'a>(names: impl Iterator<Item = &'a String>, labels: &[Label]) -> String {
    let name = |(name, label): (&String, &Label)| match label {
        Label::Number(number) => format!("{name} {number}"),
        Label::Text(text) => text.clone(),
        Label::Empty => format!("no {name}"),
    };
    let name = Vec::from_iter(names.zip(labels).map(name)).join(", ");
    if name.is_empty() {
        "all answers".into()
    } else {
        name
    }
}

fn numbers(accuracy: &Accuracy, draws: &[u64]) -> Vec<Vec<String>> {
    let names = ["answers", "correct", "accuracy", "low", "high"].map(String::from);
    let header = [
        &accuracy.names[..],
        &names,
        &Vec::from_iter(draws.iter().map(|k| format!("pass@{k}"))),
    ]
    .concat();
    let row = |(labels, group): (&Vec<Label>, &Group)| {
        let counts =
            [group.all.answers, group.all.correct].map(|count| HumanCount(count).to_string());
        let shares = group
            .all
            .accuracy()
            .into_iter()
            .chain(draws.iter().map(|&k| group.pass_at(k)));
        labels
            .iter()
            .map(|label| label.text().unwrap_or_default())
            .chain(counts)
            .chain(shares.map(percentage))
            .collect()
    };
    std::iter::once(header)
        .chain(accuracy.groups.iter().map(row))
        .collect()
}

fn spread_of(group: &Group) -> Spread {
    let [median, min, max] = group.all.accuracy();
    Spread { median, min, max }
}

fn bars(accuracy: &Accuracy) -> Figure {
    let bar = |(labels, group): (&Vec<Label>, &Group)| {
        let caption = format!(
            "{} of {}",
            percentage(spread_of(group).median),
            HumanCount(group.all.answers)
        );
        (
            name_of(accuracy.names.iter(), labels),
            spread_of(group),
            caption,
        )
    };
    let mut figure = chart::shares(&Vec::from_iter(
        accuracy.groups.iter().take(MAX_BARS).map(bar),
    ));
    figure.note_omitted(accuracy.groups.len(), MAX_BARS);
    figure
}

/// The last column that has several numbers and no text.
fn axis_of(accuracy: &Accuracy) -> Option<usize> {
    (0..accuracy.names.len()).rev().find(|&column| {
        let labels = || {
            accuracy
                .groups
                .keys()
                .map(|labels| &labels[column])
                .filter(|label| **label != Label::Empty)
        };
        labels().all(|label| matches!(label, Label::Number(_))) && labels().min() != labels().max()
    })
}

/// Accuracy against the column `axis`, with a line for each value of the others.
fn curves(accuracy: &Accuracy, axis: usize) -> Figure {
    let mut lines = BTreeMap::<Vec<Label>, Vec<_>>::new();
    for (labels, group) in &accuracy.groups {
        let mut others = labels.clone();
        if let Label::Number(x) = others.remove(axis) {
            lines
                .entry(others)
                .or_default()
                .push((x as f64, spread_of(group)));
        }
    }
    let range = chart::range_around(lines.values().flatten().map(|point| point.0), 0.5);
    // The lines are set a little apart, so that their intervals do not hide each other.
    let (all, drawn, gap) = (
        lines.len(),
        lines.len().min(MAX_LINES),
        (range.end - range.start) / 250.0,
    );
    let line = |(place, (labels, points)): (usize, (Vec<Label>, Vec<_>))| {
        let names = accuracy
            .names
            .iter()
            .enumerate()
            .filter(|(column, _)| *column != axis);
        let shift = gap * (place as f64 - (drawn - 1) as f64 / 2.0);
        Series {
            name: name_of(names.map(|(_, name)| name), &labels),
            points: points
                .iter()
                .map(|&(x, spread): &(f64, _)| (Some(x + shift), spread))
                .collect(),
        }
    };
    let series = Vec::from_iter(lines.into_iter().take(drawn).enumerate().map(line));
    let axes = [
        Axis {
            name: &accuracy.names[axis],
            range,
            label: &chart::whole_number,
        },
        Axis {
            name: "accuracy",
            range: 0.0..1.0,
            label: &|share| format!("{:.0}%", 100.0 * share),
        },
    ];
    let mut figure = chart::lines("", WIDTH, axes, &series);
    figure.note_omitted(all, drawn);
    figure
}
