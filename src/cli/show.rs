//! The `show` command.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use ::console::Term;

use super::console::{Console, HOW_TO_NOT_GIVE_UP};
use super::report::{Solution, TextStyle};
use super::{ANSWERED, FAULTS, whole_output};
use crate::base::Result;
use crate::base::names::one_of;
use crate::columns::GradeColumn;
use crate::engine::grade::{Claim, Extraction, Rubric, Verdict};
use crate::engine::puzzle::{Boards, MoveStyle, Notation, Puzzle};
use crate::engine::search::approximate::Effort;
use crate::engine::solver::{Query, Solver, Status, size_check};
use crate::read::{PuzzleOptions, parse_board};
use crate::run::destination::WholeOutput;
use crate::run::{Destination, EffortOption, Limit};

/// The width of text that goes to no terminal.
const DEFAULT_COLUMNS: usize = 80;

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
    /// How the blank is written, if not in a way that solve reads by default. The tiles may then
    /// count from 0
    #[arg(long, value_name = "MARK", allow_hyphen_values = true)]
    blank: Option<String>,
    /// How moves are written: blank says where the blank goes (RD), tile where the tile goes (LU),
    /// numbered names the tile too (5L 8U), and number names only the tile (5 8) [default: blank,
    /// or numbered if there are several blanks]
    #[arg(long, value_parser = one_of::<Notation>(Notation::NAMES))]
    notation: Option<Notation>,
    /// Write each run of moves in one direction as its letter and its length, as in R2U3L
    #[arg(long)]
    compact: bool,
    /// Find a short solution that may not be the shortest, as solve --effort does. With --moves, a
    /// level says how hard a shorter solution is looked for before any proof [default: optimal, or
    /// 5 with --moves]
    #[arg(long, value_name = "auto|1..9|optimal")]
    effort: Option<EffortOption>,
    /// Replay these moves instead of a solution. It marks their first mistake, and says how much
    /// shorter they could be
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    moves: Option<String>,
    /// Find the moves within the text of --moves, as verify --extract does
    #[arg(long, value_name = "auto|REGEX", requires = "moves")]
    extract: Option<Extraction>,
    /// Draw the board alone, with no caption and no solution
    #[arg(long, conflicts_with_all = ["moves", "effort"])]
    plain: bool,
    /// If the search takes longer than this, the board is drawn without a solution, unless the
    /// effort is auto [default: 60, or as for solve --effort]
    #[arg(long, value_name = "SECONDS|none")]
    time_limit: Option<Limit<Duration>>,
    /// Draw each step as text, or make an SVG animation [default: from the extension of -o, or
    /// text]
    #[arg(long, value_name = "FORMAT")]
    to: Option<PictureFormat>,
    /// How long each step of the animation takes
    #[arg(long, value_name = "SECONDS", default_value = "0.5", value_parser = parse_pace)]
    pace: f64,
    /// Write to FILE, which appears only when it is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum PictureFormat {
    #[default]
    Text,
    Svg,
}

fn parse_pace(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(pace) if (0.01..=60.0).contains(&pace) => Ok(pace),
        _ => Err("write a number from 0.01 to 60"),
    }
}

/// Draws the board: with the user's moves if there are any, alone for `--plain`, and otherwise with
/// a solution.
pub(super) fn run(args: ShowArgs, solver: &Solver, console: &Console) -> Result<u8> {
    let destination = whole_output::destination(args.output.clone());
    let mut stdout = console.stdout_with_colours();
    let format = whole_output::format(&destination, args.to)?;
    let query = args.effort.unwrap_or_default().query(args.time_limit);
    let (puzzle, boards) = args.read_board(&query)?;
    let board = boards.case(0).expect("the board has been checked");
    let style = MoveStyle {
        notation: args.notation,
        is_compact: args.compact,
    };
    style.notation_for(&puzzle)?;
    let mut solution = Solution::plain(board, style);
    let output = WholeOutput::open(&destination, &mut stdout, &[])?;

    let mut has_failed = false;
    if let Some(moves) = &args.moves {
        let claims = [Claim::new(moves, "")];
        let rubric = args.rubric(&query);
        let grades = rubric.grade(solver, &boards, &claims, console)?;
        solution.add_grade(&grades[0]);
        has_failed = grades[0].verdict != Verdict::Correct;
    } else if !args.plain {
        let answers = solver.solve(&boards, &query, console)?;
        let answer = answers.get(0);
        solution.add_answer(&answer);
        if answer.status() == Status::GaveUp {
            console.say(advice_on_giving_up(&query));
            has_failed = true;
        }
    }
    console.clear();
    if solution.is_too_long_to_draw() {
        console.note("the solution is too long to draw step by step, so only its start is drawn");
    }
    output.write(match format {
        PictureFormat::Text => solution.to_text(text_style(&destination)),
        PictureFormat::Svg => solution.to_svg(args.pace),
    })?;
    Ok(if has_failed { FAULTS } else { ANSWERED })
}

impl ShowArgs {
    /// The puzzle, and a batch of its one board. One that is to be solved must not be too large.
    fn read_board(&self, query: &Query) -> Result<(Puzzle, Boards)> {
        let catalog = self.puzzle.catalog(self.blank.as_deref())?;
        let (puzzle, tiles) = parse_board(&self.board.join(" "), &catalog)?;
        query.check_for(&puzzle)?;
        if !self.plain && self.moves.is_none() {
            let check_size = size_check(query.effort);
            check_size(&puzzle)?;
        }
        let mut boards = Boards::new();
        boards.try_push(&puzzle, &tiles)?;
        Ok((puzzle, boards))
    }

    /// How `--moves` are graded.
    fn rubric(&self, query: &Query) -> Rubric {
        let challenge_effort = match self.effort {
            Some(EffortOption::Level(level)) => level,
            _ => Effort::USUAL,
        };
        // A level has no time limit of its own, but the proof that may follow it needs one.
        let time_limit = match self.time_limit {
            Some(limit) => limit.most(),
            None => query.time_limit.or(Rubric::default().time_limit),
        };
        Rubric {
            challenge_effort,
            notation: self.notation,
            time_limit,
            extract: self.extract.clone(),
            credit: GradeColumn::credit_for(&[GradeColumn::FirstMistake]),
            ..Rubric::default()
        }
    }
}

fn advice_on_giving_up(query: &Query) -> &'static str {
    match query.effort {
        None => HOW_TO_NOT_GIVE_UP,
        Some(_) => "no solution was found",
    }
}

/// How text is drawn. On standard output it takes the width and the colours of any terminal. In a
/// file it has the default width, and no colour.
fn text_style(destination: &Destination) -> TextStyle {
    let mut style = TextStyle {
        columns: DEFAULT_COLUMNS,
        has_colour: false,
    };
    if destination.file.is_none() {
        if let Some((_rows, columns)) = Term::stdout().size_checked() {
            style.columns = columns.into();
        }
        style.has_colour = wants_colour();
    }
    style
}

/// Whether standard output takes colour. `NO_COLOR` wins even over `CLICOLOR_FORCE`.
fn wants_colour() -> bool {
    let is_forbidden = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    !is_forbidden && ::console::colors_enabled()
}
