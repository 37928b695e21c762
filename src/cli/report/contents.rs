//! Which facts and charts each kind of file gets.

use std::cmp::Reverse;
use std::path::Path;

use indicatif::HumanCount;

use super::bench::bench_page;
use super::bench_files::read_runs;
use super::chart::{self, Bar, Estimate, WIDTH};
use super::distribution::Distribution;
use super::failures::Failures;
use super::figure::{FAINT_TEXT_COLOUR, Figure, TEXT_COLOUR, shortened};
use super::numbers::{counted, percentage};
use super::page::{Page, Section};
use super::rows::{Rows, open_file};
use super::tally::{CensusColumns, Difficulty, HardBoard, KeptBoard, Tally};
use super::tiles::BoardDrawing;
use crate::base::{Observer, Result};
use crate::cli::bench::is_stored;
use crate::read::{Buffer, Input};

const BOARDS_IN_A_ROW: u32 = 6;
/// The width that one of the hardest boards takes, with the gap after it.
const BOARD_SPACING: u32 = WIDTH / BOARDS_IN_A_ROW;
const BOARD_GAP: u32 = 16;
/// The most pixels that the side of a cell may have.
const MAX_CELL_SIDE: u32 = 36;

/// The report on `input`: results, a census or a bench run.
pub(super) fn report(input: &Input, observer: &dyn Observer) -> Result<Page> {
    let mut buffer = open_first_file(input)?;
    let title = title_of(input, &buffer);
    if is_stored(&mut buffer, observer)? {
        return Ok(bench_page(title, &read_runs(buffer, input, observer)?));
    }
    let file = buffer.name().to_owned();
    let rows = Rows::open(buffer, input, observer)?;
    if let Some(census) = CensusColumns::find(&rows) {
        return Ok(census_page(title, &census.read(rows)?));
    }
    let mut tally = Tally::new(&rows);
    rows.for_each(|row| tally.add(row))?;
    if !tally.has_boards && !tally.steps.is_empty() {
        observer.warn(format!(
            "{file}: no board is drawn, as none could be read; if there are any, give --goal or \
             --board-column"
        ));
    }
    Ok(results_page(title, &tally))
}

pub(super) fn open_first_file(input: &Input) -> Result<Buffer> {
    open_file(&input.data_files()?[0], input)
}

/// The title of the report on an input: the names of its files and folders. `first` is the first
/// file. A report is for passing on, so it does not tell where they are.
pub(super) fn title_of(input: &Input, first: &Buffer) -> String {
    let mut names = Vec::new();
    for (place, path) in input.files.iter().enumerate() {
        // Only its buffer has a name for standard input.
        let path = if place == 0 && !path.is_dir() {
            Path::new(first.name())
        } else {
            path
        };
        names.push(path.file_name().unwrap_or_default().to_string_lossy());
    }
    names.join(", ")
}

/// The report on the rows of `solve`, `verify` and the like.
pub(super) fn results_page(title: String, tally: &Tally) -> Page {
    let mut page = Page::new(title);
    page.facts.push(counted(tally.rows, "case") + ".");
    if let Some(description) = tally.steps.describe() {
        page.facts.push(description);
    }
    if tally.without_steps > 0 {
        page.facts.push(describe_left_out(tally));
    }
    if !tally.statuses.is_empty() {
        page.sections.push(Section {
            heading: "Cases by status",
            figure: status_chart(tally),
            table: Vec::new(),
        });
    }
    if !tally.steps.is_empty() {
        page.sections.push(Section {
            heading: "Cases by steps",
            figure: chart::histogram(&tally.steps, "cases"),
            table: tally.steps.table("cases"),
        });
    }
    let (heading, boards) = match &tally.failures {
        Some(failures) => ("The boards that were failed most", failed_boards(failures)),
        None => (
            "The hardest boards",
            tally.hardest.iter().map(hard_board).collect(),
        ),
    };
    if !boards.is_empty() {
        page.sections.push(Section {
            heading,
            figure: Figure::grid(&boards, BOARDS_IN_A_ROW as usize, BOARD_SPACING),
            table: Vec::new(),
        });
    }
    page
}

/// A bar for each status, of which there must be at least one. The commonest comes first and has
/// the full length, and the others are in proportion to it.
fn status_chart(tally: &Tally) -> Figure {
    let mut statuses = tally.statuses.clone();
    statuses.sort_by_key(|status| Reverse(status.rows));
    let most_rows = statuses[0].rows as f64;
    let mut bars = Vec::new();
    for status in statuses {
        let of_all = percentage(status.rows as f64 / tally.rows as f64);
        bars.push(Bar {
            name: String::from_utf8_lossy(&status.name).into(),
            share: Estimate::exactly(status.rows as f64 / most_rows),
            caption: format!("{} ({of_all})", HumanCount(status.rows)),
        });
    }
    chart::shares(&bars)
}

/// Says which cases are in no chart.
fn describe_left_out(tally: &Tally) -> String {
    let cases = counted(tally.without_steps, "case");
    let why = match tally.unsolvable {
        0 => String::new(),
        1 => ", of which 1 is unsolvable".into(),
        count => format!(", of which {} are unsolvable", HumanCount(count)),
    };
    format!("The charts leave out {cases} with no steps{why}.")
}

/// A board, and below it how hard it was and which case it is.
fn hard_board(hard: &HardBoard) -> Figure {
    let difficulty = match hard.difficulty {
        Difficulty::Steps(steps) => counted(steps, "step"),
        Difficulty::GaveUp { lower_bound } => match lower_bound {
            Some(steps) => format!("gave up at {steps}"),
            None => "gave up".into(),
        },
    };
    board_with_caption(&hard.board, &difficulty, &hard.board.name)
}

/// Each board that was failed most, and below it how often, its steps and which case it is.
fn failed_boards(failures: &Failures) -> Vec<Figure> {
    let mut figures = Vec::new();
    for failed in &failures.most_failed {
        let count = failures.count_of(failed);
        let caption = format!(
            "failed {} of {}",
            HumanCount(count.failed),
            HumanCount(count.answers)
        );
        let name = match failed.steps {
            Some(steps) => format!("{}, {}", counted(steps, "step"), failed.board.name),
            None => failed.board.name.clone(),
        };
        figures.push(board_with_caption(&failed.board, &caption, &name));
    }
    figures
}

/// A board, with a `caption` below it and a fainter `note` below that.
fn board_with_caption(kept: &KeptBoard, caption: &str, note: &str) -> Figure {
    let drawing = BoardDrawing::within(&kept.puzzle, BOARD_SPACING - BOARD_GAP, MAX_CELL_SIDE);
    let no_motion = |_: usize| String::new();
    let board = drawing.draw(&kept.tiles, no_motion);
    let caption = Figure::line(caption, 14, TEXT_COLOUR);
    let note = Figure::line(&shortened(note, 20), 12, FAINT_TEXT_COLOUR);
    let mut figure = Figure {
        width: BOARD_SPACING,
        ..Figure::default()
    };
    figure.place(&board, 0, 8);
    figure.place(&caption, 2, figure.height);
    figure.place(&note, 2, figure.height - 4);
    figure
}

fn census_page(title: String, levels: &Distribution) -> Page {
    let mut page = Page::new(title);
    page.facts.push(counted(levels.total(), "board") + ".");
    if let Some(description) = levels.describe() {
        page.facts.push(description);
    }
    page.sections.push(Section {
        heading: "Boards at each distance from the goal",
        figure: chart::histogram(levels, "boards"),
        table: levels.table("boards"),
    });
    page.sections.push(Section {
        heading: "The same on a log scale",
        figure: chart::growth(levels, "boards"),
        table: Vec::new(),
    });
    page
}
