//! The `tables` commands.

use std::time::Instant;

use super::console::Console;
use super::{ANSWERED, FAULTS, print};
use crate::base::text::size;
use crate::base::{Error, Result};
use crate::columns::{RecordBatch, Values};
use crate::engine::solver::Solver;
use crate::engine::tables::{Cache, StoredTable};
use crate::read::PuzzleOptions;

#[derive(clap::Subcommand)]
pub(super) enum TablesCommand {
    /// Build a puzzle's largest tables now, so that a later run need not
    #[command(after_help = "Example:
  slidemill tables build -p 4x4")]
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
    let cache = Cache::standard().ok_or(crate::base::error::TablesError::NoCache)?;
    let shape = |args: &PuzzleOptions| {
        Ok::<_, Error>(args.named()?.map(|puzzle| puzzle.shape().to_string()))
    };
    let total = |tables: &[StoredTable]| {
        format!(
            "{} ({})",
            tables.len(),
            size(tables.iter().map(|table| table.bytes as f64).sum())
        )
    };
    match command {
        TablesCommand::Build(args) => {
            let (puzzle, start) = (args.required()?, Instant::now());
            solver.build_tables(&puzzle, console)?;
            console.sum_up(&format!(
                "the {} tables are stored, after {:.1} s",
                puzzle.shape(),
                start.elapsed().as_secs_f64()
            ));
        }
        TablesCommand::List => {
            let tables = cache.list()?;
            print(&listing(&tables, None))?;
            console.sum_up(&format!(
                "tables in {}: {}",
                cache.folder().display(),
                total(&tables)
            ));
        }
        TablesCommand::Check(args) => {
            let (mut tables, shape) = (cache.list()?, shape(&args)?);
            tables.retain(|table| shape.as_ref().is_none_or(|shape| *shape == table.puzzle));
            let damage: Vec<_> = tables
                .iter()
                .map(|table| solver.check_table(table, console))
                .collect::<Result<_>>()?;
            print(&listing(&tables, Some(&damage)))?;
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
        }
        TablesCommand::Remove(args) => console.sum_up(&format!(
            "tables removed: {}",
            total(&cache.remove(shape(&args)?.as_deref())?)
        )),
    }
    Ok(ANSWERED)
}

/// The tables as CSV, with what is wrong with each if they have been checked.
fn listing(tables: &[StoredTable], damage: Option<&[Option<String>]>) -> Vec<u8> {
    let mut batch = RecordBatch::from_iter([
        (
            "puzzle",
            Values::user_texts(tables.iter().map(|table| Some(&table.puzzle))),
        ),
        (
            "pattern",
            Values::user_texts(tables.iter().map(|table| table.pattern.as_ref())),
        ),
        (
            "bytes",
            Values::integers(tables.iter().map(|table| Some(table.bytes))),
        ),
        (
            "file",
            Values::user_texts(
                tables
                    .iter()
                    .map(|table| Some(table.path.to_string_lossy())),
            ),
        ),
    ]);
    if let Some(damage) = damage {
        batch.push(
            "status",
            Values::user_texts(
                damage
                    .iter()
                    .map(|damage| Some(if damage.is_some() { "damaged" } else { "sound" })),
            ),
        );
        batch.push(
            "error",
            Values::user_texts(damage.iter().map(Option::as_ref)),
        );
    }
    batch.to_csv()
}
