//! The `tables` commands.

use std::time::Instant;

use super::console::Console;
use super::{ANSWERED, FAULTS, print};
use crate::base::Result;
use crate::base::error::TablesError;
use crate::base::text::size;
use crate::columns::{RecordBatch, Values};
use crate::engine::puzzle::Metric;
use crate::engine::solver::Solver;
use crate::engine::tables::{Cache, StoredTable, puzzle_name};
use crate::read::PuzzleOptions;

#[derive(clap::Subcommand)]
pub(super) enum TablesCommand {
    /// Build a puzzle's largest tables now, so that a later run need not
    #[command(after_help = "Examples:
  slidemill tables build -p 4x4
  slidemill tables build -p 4x4 --metric multi")]
    Build(PuzzleOptions),
    /// List the stored tables
    #[command(after_help = "Example:
  slidemill tables list")]
    List,
    /// Check every entry of the stored tables, or only of those for --puzzle
    #[command(after_help = "Example:
  slidemill tables check -p 4x4")]
    Check(PuzzleOptions),
    /// Delete the stored tables, or only those for --puzzle
    #[command(after_help = "Example:
  slidemill tables remove -p eleven")]
    Remove(PuzzleOptions),
}

pub(super) fn run(command: TablesCommand, solver: &Solver, console: &Console) -> Result<u8> {
    let cache = Cache::standard().ok_or(TablesError::NoCache)?;
    match command {
        TablesCommand::Build(puzzle) => {
            let puzzle = puzzle.required()?;
            let start = Instant::now();
            solver.build_tables(&puzzle, console)?;
            let seconds = start.elapsed().as_secs_f64();
            console.sum_up(&format!(
                "the {} tables are stored, after {seconds:.1} s",
                puzzle_name(&puzzle)
            ));
        }
        TablesCommand::List => {
            let tables = cache.list()?;
            print(&listing(&tables).to_csv())?;
            console.sum_up(&format!(
                "tables in {}: {}",
                cache.folder().display(),
                total(&tables)
            ));
        }
        TablesCommand::Check(puzzle) => return check(&cache, &puzzle, solver, console),
        TablesCommand::Remove(puzzle) => {
            let removed = cache.remove(choice_of(&puzzle)?)?;
            console.sum_up(&format!("tables removed: {}", total(&removed)));
        }
    }
    Ok(ANSWERED)
}

/// Checks the tables of a puzzle, or all if none is named, and lists them with their damage.
fn check(cache: &Cache, puzzle: &PuzzleOptions, solver: &Solver, console: &Console) -> Result<u8> {
    let mut tables = cache.list()?;
    let is_chosen = choice_of(puzzle)?;
    tables.retain(|table| is_chosen(&table.puzzle));
    let mut damage = Vec::new();
    for table in &tables {
        damage.push(solver.check_table(table, console)?);
    }

    let statuses = damage.iter().map(|damage| match damage {
        Some(_) => Some("damaged"),
        None => Some("sound"),
    });
    let mut listing = listing(&tables);
    listing.push("status", Values::user_texts(statuses));
    listing.push(
        "error",
        Values::user_texts(damage.iter().map(Option::as_ref)),
    );
    print(&listing.to_csv())?;

    let damaged = damage.iter().flatten().count();
    console.sum_up(&format!(
        "tables checked: {}; damaged: {damaged}",
        total(&tables)
    ));
    if damaged > 0 {
        console
            .say("`slidemill tables remove` deletes tables, and they are rebuilt when next needed");
        return Ok(FAULTS);
    }
    Ok(ANSWERED)
}

/// Whether the options choose a stored table, given its `puzzle`. With no shape they choose all
/// tables, or all of the multi-tile metric if they name that.
fn choice_of(options: &PuzzleOptions) -> Result<impl Fn(&str) -> bool> {
    let named = options.named()?.as_ref().map(puzzle_name);
    let metric = options.metric;
    Ok(move |puzzle: &str| match &named {
        Some(name) => puzzle == name,
        None => metric == Metric::Single || puzzle.ends_with(metric.name()),
    })
}

/// How many tables there are, and their size.
fn total(tables: &[StoredTable]) -> String {
    let bytes: u64 = tables.iter().map(|table| table.bytes).sum();
    format!("{} ({})", tables.len(), size(bytes as f64))
}

/// A row for each table.
fn listing(tables: &[StoredTable]) -> RecordBatch {
    let puzzles = tables.iter().map(|table| Some(&table.puzzle));
    let patterns = tables.iter().map(|table| table.pattern.as_ref());
    let bytes = tables.iter().map(|table| Some(table.bytes));
    let files = tables
        .iter()
        .map(|table| Some(table.path.to_string_lossy()));
    RecordBatch::from_iter([
        ("puzzle", Values::user_texts(puzzles)),
        ("pattern", Values::user_texts(patterns)),
        ("bytes", Values::integers(bytes)),
        ("file", Values::user_texts(files)),
    ])
}
