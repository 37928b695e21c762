//! The `show` command.

use std::path::PathBuf;
use std::time::Duration;

use ::console::Term;

use super::args::PuzzleArgs;
use super::console::Console;
use super::values::{Limit, named, seconds};
use super::whole::Whole;
use super::{ANSWERED, FAULTS};
use crate::picture::Solution;
use crate::solver::searchable;
use crate::{Boards, Notation, Query, Result, Solver, Status, parse_board};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  slidemill show '1 2 3/4 0 6/7 5 8'
  slidemill show 867254301 -o solution.svg")]
pub(super) struct ShowArgs {
    /// The board, in any spelling that solve reads; several words are joined
    #[arg(required = true)]
    board: Vec<String>,
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// How moves are written [default: blank, or numbered with several blanks]
    #[arg(long, value_parser = named::<Notation>(Notation::NAMES))]
    notation: Option<Notation>,
    /// After a longer search the board is drawn alone
    #[arg(long, value_name = "SECONDS|none", default_value = "60", value_parser = seconds)]
    time_limit: Limit<Duration>,
    /// Frames of text, or an animation [default: as the -o name says, or text]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = PICTURES)]
    to: Option<String>,
    /// How long each step of the animation takes
    #[arg(long, value_name = "SECONDS", default_value = "0.5", value_parser = pace)]
    pace: f64,
    /// Write to FILE, whole or not at all
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

const PICTURES: [&str; 2] = ["text", "svg"];
/// The width of text that goes to no terminal.
const COLUMNS: usize = 80;

fn pace(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|pace| (0.01..=60.0).contains(pace)).ok_or("write a number from 0.01 to 60")
}

pub(super) fn run(args: ShowArgs, solver: &Solver, console: &Console) -> Result<u8> {
    let whole = Whole::new(args.output);
    let format = whole.format(args.to, &PICTURES)?;
    let (puzzle, tiles) = parse_board(&args.board.join(" "), &args.puzzle.catalog()?)?;
    searchable(&puzzle)?;
    puzzle.notation(args.notation)?;
    let mut boards = Boards::new();
    boards.try_push(&puzzle, &tiles)?;

    let mut code = ANSWERED;
    whole.write(&[], console, || {
        let query = Query { time_limit: args.time_limit.0, ..Query::default() };
        let answers = solver.solve(&boards, &query, console)?;
        console.clear();
        if answers.get(0).status() == Status::GaveUp {
            console.say("no solution was found in time: raise --time-limit");
            code = FAULTS;
        }
        let solution = Solution::new(&answers.get(0), args.notation)?;
        if format == "svg" {
            return Ok(solution.to_svg(args.pace));
        }
        let size = Term::stdout().size_checked().filter(|_| !whole.is_file());
        let columns = size.map_or(COLUMNS, |(_, columns)| columns.into());
        Ok(solution.to_text(columns, !whole.is_file() && wants_colour()))
    })?;
    Ok(code)
}

/// Whether standard output takes colour. `NO_COLOR` wins even over `CLICOLOR_FORCE`.
fn wants_colour() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) && ::console::colors_enabled()
}
