//! The shortest solution of a board so far, and the passes that look for a shorter one.
//!
//! A pass runs a beam from the board and another from the goal. The two fail on different boards,
//! so together they do better than one beam that is twice as wide. It then solves stretches of the
//! shortest solution again.

use super::effort::{Effort, Pass};
use super::loops::without_loops;
use super::meter::{Meter, Stopped};
use super::whole_board::{self, Edge, Extent, make_moves, steps_of};
use super::{conjugation, is_solved_afresh, lines, rectangle, stretches};
use crate::engine::puzzle::{Puzzle, Replay, Step, narrow, retraced, widen};

/// The two beams of a pass agree if their lengths differ by at most this.
const AGREEING_STEPS: usize = 2;
/// A level runs up to this many further passes while the beams of its last one disagree.
const PASSES_IF_IN_DOUBT: usize = 2;
/// It runs up to this many while every beam has stalled.
const PASSES_IF_STALLED: usize = 4;
/// From this pass on, a board on which every beam has stalled is finished by conjugation.
const FIRST_PASS_WITH_CONJUGATION: usize = 6;

/// The shortest solution of a solvable board that is known.
#[derive(Default)]
pub(crate) struct Shortest {
    path: Option<Vec<Step>>,
    /// The widest pass that has been begun.
    widest_pass: Option<Pass>,
    /// Whether any beam has reached the goal.
    has_beam_arrived: bool,
    /// Whether the beams of the last pass left doubt that wider ones would do no better.
    is_in_doubt: bool,
}

/// Where one search from a board to its goal has ended.
enum Ending {
    Solved(Vec<Step>),
    /// It has stalled after these moves.
    Stalled(Vec<Edge>),
}

impl Shortest {
    /// Starts from a solution of the board `tiles` that someone has found.
    pub(crate) fn given(puzzle: &Puzzle, tiles: &[u32], path: &[Step]) -> Self {
        Self {
            path: Some(without_loops(puzzle, tiles, path)),
            ..Self::default()
        }
    }

    pub(crate) fn steps(&self) -> Option<u32> {
        self.path.as_ref().map(|path| path.len() as u32)
    }

    pub(crate) fn widest_pass(&self) -> Pass {
        self.widest_pass.unwrap_or(Pass::FIRST)
    }

    pub(crate) fn path(&self) -> Option<&[Step]> {
        self.path.as_deref()
    }

    pub(crate) fn into_path(self) -> Option<Vec<Step>> {
        self.path
    }

    /// Runs the passes of a level, until one of them meets the meter's lower bound.
    ///
    /// Walls often mislead a beam, and so do several blanks. Such a board gets further passes while
    /// its beams are in doubt. A higher level never ends at an earlier pass, so its solution is
    /// never longer.
    pub(crate) fn search(
        &mut self,
        puzzle: &Puzzle,
        tiles: &[u32],
        effort: Effort,
        meter: &Meter,
    ) -> Result<(), Stopped> {
        // A given solution has its chance before a fresh one can take its place.
        self.solve_stretches(puzzle, tiles, Pass::FIRST, meter)?;
        let level = usize::from(effort.level());
        for (pass, number) in Pass::OF_LEVELS.into_iter().zip(1..) {
            let is_due = if !self.is_in_doubt {
                number <= level
            } else if self.has_beam_arrived {
                number <= level + PASSES_IF_IN_DOUBT
            } else {
                number <= last_pass_if_stalled(level)
            };
            if !is_due {
                break;
            }
            self.run_pass(puzzle, tiles, pass, meter)?;
        }
        Ok(())
    }

    /// Runs one pass, unless the meter's lower bound is met already.
    pub(crate) fn run_pass(
        &mut self,
        puzzle: &Puzzle,
        tiles: &[u32],
        pass: Pass,
        meter: &Meter,
    ) -> Result<(), Stopped> {
        self.widest_pass = self.widest_pass.max(Some(pass));
        if self.meets_bound(meter) {
            return Ok(());
        }
        if pass == Pass::FIRST && puzzle.is_plain_rectangle() && is_solved_afresh(puzzle) {
            if let Ending::Solved(path) = search_one_way(puzzle, tiles, pass, None, meter)? {
                self.offer(path);
            }
            return Ok(());
        }
        if is_solved_afresh(puzzle) {
            self.search_both_ways(puzzle, tiles, pass, meter)?;
        }
        self.solve_stretches(puzzle, tiles, pass, meter)
    }

    fn meets_bound(&self, meter: &Meter) -> bool {
        self.steps().is_some_and(|steps| steps <= meter.lower_bound)
    }

    /// Keeps a solution if it is the shortest so far.
    fn offer(&mut self, path: Vec<Step>) {
        if self.path.as_ref().is_none_or(|old| path.len() < old.len()) {
            self.path = Some(path);
        }
    }

    /// Searches from the board and from the goal, side by side.
    fn search_both_ways(
        &mut self,
        puzzle: &Puzzle,
        tiles: &[u32],
        pass: Pass,
        meter: &Meter,
    ) -> Result<(), Stopped> {
        let reversed = puzzle
            .with_goal(tiles)
            .expect("the board has its goal's tiles");
        let known_steps = self.path().map(<[Step]>::len);
        let (forward, backward) = rayon::join(
            || search_one_way(puzzle, tiles, pass, known_steps, meter),
            || search_one_way(&reversed, puzzle.goal_numbers(), pass, known_steps, meter),
        );
        // One beam may have arrived before the other was stopped.
        let mut lengths = Vec::new();
        if let Ok(Ending::Solved(path)) = &forward {
            lengths.push(path.len());
            self.offer(path.clone());
        }
        if let Ok(Ending::Solved(path)) = &backward {
            lengths.push(path.len());
            self.offer(retraced(path));
        }
        self.has_beam_arrived |= !lengths.is_empty();
        let do_agree = matches!(lengths[..], [one, other] if one.abs_diff(other) <= AGREEING_STEPS);
        self.is_in_doubt = !do_agree && !puzzle.is_plain_rectangle();
        backward?;

        if let Ending::Stalled(edges) = forward?
            && !self.has_beam_arrived
            && pass >= Pass::OF_LEVELS[FIRST_PASS_WITH_CONJUGATION - 1]
            && let Some(path) = finish_by_conjugation(puzzle, tiles, edges, meter)?
        {
            self.offer(without_loops(puzzle, tiles, &path));
        }
        Ok(())
    }

    /// Runs only the last part of a pass.
    pub(crate) fn solve_stretches(
        &mut self,
        puzzle: &Puzzle,
        tiles: &[u32],
        pass: Pass,
        meter: &Meter,
    ) -> Result<(), Stopped> {
        if self.meets_bound(meter) {
            return Ok(());
        }
        let Some(path) = &mut self.path else {
            return Ok(());
        };
        let width = pass.stretch_width();
        if !puzzle.has_repeated_tiles() {
            return stretches::shorten(puzzle, tiles, path, width, meter);
        }
        // Each tile keeps the goal cell that this solution takes it to.
        let distinct = puzzle.told_apart();
        let goal = distinct.goal_numbers();
        let backwards = Replay::follow(&distinct, goal, &retraced(path));
        let mut board = Vec::new();
        Replay::end_of(&distinct, goal, &backwards, &mut board);
        let mut solution = retraced(&backwards);
        let outcome = stretches::shorten(&distinct, &board, &mut solution, width, meter);
        *path = in_colours(puzzle, tiles, &solution);
        outcome
    }
}

/// The solution of a board with repeated tiles that takes the blank along the same `path` as that of
/// the board with its tiles told apart. Alike tiles may close loops where those had none.
fn in_colours(puzzle: &Puzzle, tiles: &[u32], path: &[Step]) -> Vec<Step> {
    without_loops(puzzle, tiles, &Replay::follow(puzzle, tiles, path))
}

/// The number, from 1, of the last pass that a level runs while every beam has stalled.
fn last_pass_if_stalled(level: usize) -> usize {
    (level + PASSES_IF_STALLED).clamp(FIRST_PASS_WITH_CONJUGATION, Pass::OF_LEVELS.len())
}

/// The most memory that [`Shortest::search`] takes.
pub(crate) fn level_bytes(puzzle: &Puzzle, effort: Effort) -> u64 {
    let mut last_pass = usize::from(effort.level());
    if !puzzle.is_plain_rectangle() {
        last_pass = last_pass_if_stalled(last_pass);
    }
    pass_bytes(puzzle, Pass::OF_LEVELS[last_pass - 1])
}

/// The most memory that [`Shortest::run_pass`] takes.
pub(crate) fn pass_bytes(puzzle: &Puzzle, pass: Pass) -> u64 {
    let for_stretches = stretches::bytes(puzzle, pass.stretch_width());
    if !is_solved_afresh(puzzle) {
        return for_stretches as u64;
    }
    let cells = puzzle.cells();
    // A beam may run on a part of the board of any size, and a smaller part may have a wider beam.
    let mut beam_bytes = lines::bytes(pass.rolling_width());
    for part_cells in 1..=cells.min(whole_board::MAX_CELLS) {
        let width = pass.beam_width(part_cells);
        beam_bytes = beam_bytes.max(whole_board::bytes(part_cells, puzzle.max_moves(), width));
    }
    // Even a poor solution is shorter than this, and its vector may be half empty.
    let max_steps = 3 * cells * (puzzle.shape().rows() + puzzle.shape().cols());
    let path_bytes = 2 * max_steps * size_of::<Step>();
    let for_beams = 2 * (beam_bytes + path_bytes);

    for_beams.max(for_stretches) as u64
}

/// Searches from a board to its goal, by the method that suits the puzzle.
fn search_one_way(
    puzzle: &Puzzle,
    tiles: &[u32],
    pass: Pass,
    known_steps: Option<usize>,
    meter: &Meter,
) -> Result<Ending, Stopped> {
    if puzzle.has_repeated_tiles() {
        let (distinct, board) = puzzle.tell_apart(tiles);
        return Ok(
            match search_one_way(&distinct, &board, pass, None, meter)? {
                Ending::Solved(path) => Ending::Solved(in_colours(puzzle, tiles, &path)),
                stalled => stalled,
            },
        );
    }
    if puzzle.is_plain_rectangle() {
        return rectangle::solve(puzzle, tiles, pass, known_steps, meter).map(Ending::Solved);
    }
    let extent = Extent::of_width(pass.beam_width(tiles.len()));
    let attempt = whole_board::search(puzzle, tiles, extent, meter)?;
    if attempt.is_solved {
        Ok(Ending::Solved(steps_of(puzzle, tiles, &attempt.path)))
    } else {
        Ok(Ending::Stalled(attempt.path))
    }
}

/// Extends the `edges` of a stalled beam to a solution, if the board is small enough for that.
fn finish_by_conjugation(
    puzzle: &Puzzle,
    tiles: &[u32],
    mut edges: Vec<Edge>,
    meter: &Meter,
) -> Result<Option<Vec<Step>>, Stopped> {
    if tiles.len() > conjugation::MAX_CELLS {
        return Ok(None);
    }
    let mut stalled = narrow(tiles);
    make_moves(&mut stalled, &edges);
    let rest = if puzzle.has_repeated_tiles() {
        let (distinct, board) = puzzle.tell_apart(&widen(&stalled));
        conjugation::solve(&distinct, &narrow(&board), meter)?
    } else {
        conjugation::solve(puzzle, &stalled, meter)?
    };
    let Some(rest) = rest else {
        return Ok(None);
    };
    edges.extend(rest);
    Ok(Some(steps_of(puzzle, tiles, &edges)))
}
