//! Which facts and charts each kind of file gets.

use std::collections::BTreeMap;
use std::path::Path;

use indicatif::HumanCount;

use super::bench::bench_page;
use super::chart;
use super::chart::WIDTH;
use super::figure::{FAINT_TEXT_COLOUR, Figure, TEXT_COLOUR, shortened};
use super::page::{Page, Section};
use super::rows::{Rows, open_file};
use super::tally::{Difficulty, HardBoard, Tally, levels};
use super::tiles::BoardDrawing;
use crate::base::{Observer, Result};
use crate::cli::bench;
use crate::cli::bench::Spread;
use crate::read::{Buffer, Input};

const BOARDS_IN_A_ROW: u32 = 6;

/// The report on `input`: results, a census or a bench run.
pub(crate) fn report(input: &Input, observer: &dyn Observer) -> Result<Page> {
    let (title, mut buffer) = open(input)?;
    if bench::is_stored(&mut buffer, observer)? {
        return Ok(bench_page(
            title,
            &bench::read_stored(&mut buffer, observer)?,
        ));
    }
    let (name, rows) = (
        buffer.name().to_owned(),
        Rows::open(buffer, input, observer)?,
    );
    if let Some(columns) = rows.column("depth").zip(rows.column("states")) {
        return Ok(census_page(title, &levels(rows, columns.into())?));
    }
    let tally = Tally::of(rows, |_| Ok(()))?;
    if tally.hardest.is_empty() && !tally.steps.is_empty() {
        observer.warn(format!(
            "{name}: no board is drawn, as none could be read; if there are any, give --goal or --board-column"
        ));
    }
    Ok(results_page(title, &tally))
}

/// The first file of `input`, and the title of its report.
pub(super) fn open(input: &Input) -> Result<(String, Buffer)> {
    let buffer = open_file(&input.data_files()?[0], input)?;
    // A report is for passing on, so it does not tell where its file or folder is.
    let named = input
        .files
        .first()
        .filter(|path| path.is_dir())
        .map_or(Path::new(buffer.name()), Path::new);
    Ok((
        named
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        buffer,
    ))
}

pub(super) fn counted(count: u64, noun: &str) -> String {
    crate::base::text::counted(HumanCount(count), noun)
}

/// A share from 0 to 1, which is never rounded to none or to all.
pub(super) fn percentage(share: f64) -> String {
    match 100.0 * share {
        ..0.1 if share > 0.0 => "under 0.1%".into(),
        percent if percent > 99.9 && share < 1.0 => "over 99.9%".into(),
        percent => format!("{percent:.1}%"),
    }
}

fn total(counts: &BTreeMap<u64, u64>) -> u64 {
    counts
        .values()
        .fold(0, |sum, &count| sum.saturating_add(count))
}

/// The range, mean and median of a distribution, unless it is empty.
fn describe(counts: &BTreeMap<u64, u64>) -> Option<String> {
    let (all, mut seen) = (total(counts) as f64, 0.0);
    let (median, _) = counts
        .iter()
        .filter(|(_, count)| **count > 0)
        .find(|(_, count)| {
            seen += **count as f64;
            2.0 * seen >= all
        })?;
    let mean = counts
        .iter()
        .map(|(&steps, &count)| steps as f64 * count as f64)
        .sum::<f64>()
        / all;
    let (first, last) = (counts.keys().next()?, counts.keys().next_back()?);
    Some(format!(
        "Steps run from {first} to {last}, with a mean of {mean:.2} and a median of {median}."
    ))
}

fn table(names: [&str; 2], counts: &BTreeMap<u64, u64>) -> Vec<Vec<String>> {
    let (width, bins) = chart::binned(counts);
    let label = |first: u64| {
        if width == 1 {
            first.to_string()
        } else {
            format!("{first} to {}", first.saturating_add(width - 1))
        }
    };
    let rows = bins
        .into_iter()
        .map(|(first, count)| vec![label(first), HumanCount(count).to_string()]);
    std::iter::once(names.map(String::from).into())
        .chain(rows)
        .collect()
}

pub(super) fn results_page(title: String, tally: &Tally) -> Page {
    let mut sections = Vec::new();
    if !tally.statuses.is_empty() {
        let mut statuses = tally.statuses.clone();
        statuses.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        let bar = |(name, count): &(Vec<u8>, u64)| {
            let caption = format!(
                "{} ({})",
                HumanCount(*count),
                percentage(*count as f64 / tally.rows as f64)
            );
            let share = *count as f64 / statuses[0].1 as f64;
            (
                String::from_utf8_lossy(name).into(),
                Spread {
                    median: share,
                    min: share,
                    max: share,
                },
                caption,
            )
        };
        let bars = Vec::from_iter(statuses.iter().map(bar));
        sections.push(Section {
            heading: "Cases by status",
            figure: chart::shares(&bars),
            table: Vec::new(),
        });
    }
    if !tally.steps.is_empty() {
        let figure = chart::histogram(&tally.steps, "steps", "cases");
        sections.push(Section {
            heading: "Cases by steps",
            figure,
            table: table(["steps", "cases"], &tally.steps),
        });
    }
    if !tally.hardest.is_empty() {
        let boards: Vec<_> = tally.hardest.iter().map(captioned).collect();
        let figure = Figure::grid(&boards, BOARDS_IN_A_ROW as usize, WIDTH / BOARDS_IN_A_ROW);
        sections.push(Section {
            heading: "The hardest boards",
            figure,
            table: Vec::new(),
        });
    }
    let facts = [
        Some(counted(tally.rows, "case") + "."),
        describe(&tally.steps),
        left_out(tally),
    ];
    Page {
        title,
        facts: facts.into_iter().flatten().collect(),
        sections,
        shows_first_table: false,
    }
}

/// Says which cases are in no chart, if any are.
fn left_out(
    Tally {
        without_steps,
        unsolvable,
        ..
    }: &Tally,
) -> Option<String> {
    let why = match *unsolvable {
        0 => String::new(),
        count => format!(
            ", of which {} unsolvable",
            HumanCount(count).to_string() + if count == 1 { " is" } else { " are" }
        ),
    };
    (*without_steps > 0).then(|| {
        format!(
            "The charts leave out {} with no steps{why}.",
            counted(*without_steps, "case")
        )
    })
}

fn captioned(hard: &HardBoard) -> Figure {
    let difficulty = match hard.difficulty {
        Difficulty::Steps(steps) => counted(steps, "step"),
        Difficulty::GaveUp {
            lower_bound: Some(steps),
        } => format!("gave up at {steps}"),
        Difficulty::GaveUp { lower_bound: None } => "gave up".into(),
    };
    let width = WIDTH / BOARDS_IN_A_ROW;
    let mut figure = Figure {
        width,
        ..Figure::default()
    };
    figure.place(
        &BoardDrawing::within(&hard.puzzle, width - 16, 36).draw(&hard.tiles, |_| String::new()),
        0,
        8,
    );
    figure.place(
        &Figure::line(&difficulty, 14, TEXT_COLOUR),
        2,
        figure.height,
    );
    figure.place(
        &Figure::line(&shortened(&hard.name, 18), 12, FAINT_TEXT_COLOUR),
        2,
        figure.height - 4,
    );
    figure
}

fn census_page(title: String, levels: &BTreeMap<u64, u64>) -> Page {
    let facts = [
        Some(counted(total(levels), "board") + "."),
        describe(levels),
    ];
    let sections = vec![
        Section {
            heading: "Boards at each distance from the goal",
            figure: chart::histogram(levels, "steps", "boards"),
            table: table(["steps", "boards"], levels),
        },
        Section {
            heading: "The same on a log scale",
            figure: chart::growth(levels, "steps", "boards"),
            table: Vec::new(),
        },
    ];
    Page {
        title,
        facts: facts.into_iter().flatten().collect(),
        sections,
        shows_first_table: false,
    }
}
