//! The `show` command.

use std::path::PathBuf;
use std::time::Duration;

use ::console::Term;

use super::console::{Console, HOW_TO_NOT_GIVE_UP};
use super::{ANSWERED, FAULTS, whole_output};
use crate::base::Result;
use crate::base::names::one_of;
use crate::cli::report::Solution;
use crate::columns::GradeColumn;
use crate::engine::grade::{Claim, Extraction, Requirement, Rubric, Verdict};
use crate::engine::puzzle::{Boards, Notation};
use crate::engine::solver::{Solver, Status, searchable, size_check};
use crate::read::PuzzleOptions;
use crate::read::parse_board;
use crate::run::destination::WholeOutput;
use crate::run::{EffortOption, Limit};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  slidemill show '1 2 3/4 0 6/7 5 8'
  slidemill show 867254301 -o solution.svg
  slidemill show 867254301 --moves 'up, left, down'
  slidemill show 867254301 --plain -o board.svg")]
pub(super) struct ShowArgs {
    /// The board, in any spelling that solve reads. Several arguments are joined into one board
    #[arg(required = true)]
    board: Vec<String>,
    #[command(flatten)]
    puzzle: PuzzleOptions,
    /// How the blank is written, if not in a way that solve reads by default. The tiles may then count from 0
    #[arg(long, value_name = "MARK", allow_hyphen_values = true)]
    blank: Option<String>,
    /// How moves are written: blank says where the blank goes (RD), tile where the tile goes (LU), numbered names the tile too (5L 8U), and number names only the tile (5 8) [default: blank, or numbered if there are several blanks]
    #[arg(long, value_parser = one_of::<Notation>(Notation::NAMES))]
    notation: Option<Notation>,
    /// Find a short solution that may not be the shortest, as solve --effort does
    #[arg(long, value_name = "1..9|optimal", default_value = "optimal")]
    effort: EffortOption,
    /// Replay these moves instead of a solution, and mark the first mistake among them
    #[arg(
        long,
        value_name = "TEXT",
        allow_hyphen_values = true,
        conflicts_with = "effort"
    )]
    moves: Option<String>,
    /// Find the moves within the text of --moves, as verify --extract does
    #[arg(long, value_name = "auto|REGEX", requires = "moves")]
    extract: Option<Extraction>,
    /// Draw the board alone, with no caption and no solution
    #[arg(long, conflicts_with_all = ["moves", "effort"])]
    plain: bool,
    /// If the search takes longer than this, the board is drawn without a solution [default: 60]
    #[arg(long, value_name = "SECONDS|none")]
    time_limit: Option<Limit<Duration>>,
    /// Draw each step as text, or make an SVG animation [default: from the extension of -o, or text]
    #[arg(long, value_name = "FORMAT", value_parser = PICTURES)]
    to: Option<String>,
    /// How long each step of the animation takes
    #[arg(long, value_name = "SECONDS", default_value = "0.5", value_parser = pace)]
    pace: f64,
    /// Write to FILE, which appears only when it is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

const PICTURES: [&str; 2] = ["text", "svg"];
/// The width of text that goes to no terminal.
const COLUMNS: usize = 80;

fn pace(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|pace| (0.01..=60.0).contains(pace))
        .ok_or("write a number from 0.01 to 60")
}

pub(super) fn run(args: ShowArgs, solver: &Solver, console: &Console) -> Result<u8> {
    let (destination, mut stdout) = (
        whole_output::destination(args.output),
        console.stdout_with_colours(),
    );
    let format = whole_output::format(&destination, args.to, &PICTURES)?;
    let (puzzle, tiles) = parse_board(
        &args.board.join(" "),
        &args.puzzle.catalog(args.blank.as_deref())?,
    )?;
    let query = args.effort.query(args.time_limit);
    if !args.plain && args.moves.is_none() {
        size_check(query.effort)(&puzzle)?;
    }
    let mut boards = Boards::new();
    boards.try_push(&puzzle, &tiles)?;
    let plain = Solution::plain(
        boards.case(0).expect("it was valid"),
        puzzle.notation(args.notation)?,
    );

    let (output, is_stdout) = (
        WholeOutput::open(&destination, &mut stdout, &[])?,
        destination.file.is_none(),
    );
    let (answers, grades);
    let (solution, has_failed) = if let Some(moves) = &args.moves {
        let rubric = Rubric {
            require: if searchable(&puzzle).is_ok() {
                Requirement::Optimal
            } else {
                Requirement::Valid
            },
            notation: args.notation,
            time_limit: query.time_limit,
            extract: args.extract,
            credit: GradeColumn::credit_for(&[GradeColumn::FirstMistake]),
            ..Rubric::default()
        };
        grades = rubric.grade(solver, &boards, &[Claim::new(moves, "")], console)?;
        (
            plain.with_grade(&grades[0]),
            grades[0].verdict != Verdict::Correct,
        )
    } else if args.plain {
        (plain, false)
    } else {
        answers = solver.solve(&boards, &query, console)?;
        let has_given_up = answers.get(0).status() == Status::GaveUp;
        if has_given_up {
            console.say(if query.effort.is_none() {
                HOW_TO_NOT_GIVE_UP
            } else {
                "no solution was found"
            });
        }
        (plain.with_answer(&answers.get(0)), has_given_up)
    };
    console.clear();
    if solution.is_too_long_to_draw() {
        console.note("the solution is too long to draw step by step, so only its start is drawn");
    }
    let columns = Term::stdout()
        .size_checked()
        .filter(|_| is_stdout)
        .map_or(COLUMNS, |(_, columns)| columns.into());
    output.write(if format == "svg" {
        solution.to_svg(args.pace)
    } else {
        solution.to_text(columns, is_stdout && wants_colour())
    })?;
    Ok(if has_failed { FAULTS } else { ANSWERED })
}

/// Whether standard output takes colour. `NO_COLOR` wins even over `CLICOLOR_FORCE`.
fn wants_colour() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) && ::console::colors_enabled()
}
