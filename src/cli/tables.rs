//! The `tables` commands.

use std::time::Instant;

use super::args::{PuzzleArgs, TablesCommand};
use super::console::Console;
use super::{ANSWERED, FAULTS, print};
use crate::error::size;
use crate::format::Columns;
use crate::{Cache, Error, Output, Result, Solver, StoredTable};

pub(super) fn run(command: TablesCommand, solver: &Solver, console: &Console) -> Result<u8> {
    let cache = Cache::standard().ok_or_else(Error::no_cache)?;
    let shape = |args: &PuzzleArgs| Ok::<_, Error>(args.named()?.map(|puzzle| puzzle.shape().to_string()));
    let total = |tables: &[StoredTable]| {
        format!("{} ({})", tables.len(), size(tables.iter().map(|table| table.bytes as f64).sum()))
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
            console.sum_up(&format!("tables in {}: {}", cache.folder().display(), total(&tables)));
        }
        TablesCommand::Check(args) => {
            let (mut tables, shape) = (cache.list()?, shape(&args)?);
            tables.retain(|table| shape.as_ref().is_none_or(|shape| *shape == table.puzzle));
            let damage: Vec<_> =
                tables.iter().map(|table| solver.check_table(table, console)).collect::<Result<_>>()?;
            print(&listing(&tables, Some(&damage)))?;
            let damaged = damage.iter().flatten().count();
            console.sum_up(&format!("tables checked: {}; damaged: {damaged}", total(&tables)));
            if damaged > 0 {
                console
                    .say("`slidemill tables remove` deletes tables, and they are rebuilt when next needed");
                return Ok(FAULTS);
            }
        }
        TablesCommand::Remove(args) => {
            console.sum_up(&format!("tables removed: {}", total(&cache.remove(shape(&args)?.as_deref())?)))
        }
    }
    Ok(ANSWERED)
}

fn listing(tables: &[StoredTable], damage: Option<&[Option<String>]>) -> Vec<u8> {
    let names = ["puzzle", "pattern", "bytes", "file", "status", "error"];
    let columns = Columns::new(Output::Csv, None, &names[..if damage.is_some() { 6 } else { 4 }]);
    let mut text = columns.header();
    for (at, table) in tables.iter().enumerate() {
        let mut row = columns.row(&mut text);
        row.text(&table.puzzle);
        row.text(table.pattern.as_deref().unwrap_or_default());
        row.number(Some(table.bytes));
        row.text(&table.path.display().to_string());
        if let Some(damage) = damage.map(|damage| &damage[at]) {
            row.text(if damage.is_some() { "damaged" } else { "sound" });
            row.text(damage.as_deref().unwrap_or_default());
        }
        row.end();
    }
    text
}
