//! Partial credit: how far the moves of an answer get, and where they first go wrong.
//!
//! A board's *distance* is the fewest steps from it to the goal. A *mistake* is a step that is
//! illegal, or does not make the distance smaller.

use std::time::Duration;

use foldhash::HashMap;

use super::player::MovePlayer;
use super::{CaseClaim, Claim, Grade, Grader, Statement, Verdict};
use crate::base::{OptionName, Result, message};
use crate::engine::puzzle::{Board, Boards, Replay, Step};
use crate::engine::solver::{Context, Query, Solver, emit_nothing};

/// How far the moves of an answer get.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PartialCredit {
    /// How many steps could be made before any move that is illegal.
    pub legal_steps: u32,
    /// The tiles of the board that those moves lead to, in reading order.
    pub final_board: Vec<u32>,
    /// How many of them are on their goal cells.
    pub tiles_home: u32,
    /// The fewest steps from that board to the goal, if they were searched for and found.
    pub remaining_steps: Option<u32>,
    /// The number, from 1, of the first step that is illegal or leads no nearer the goal, if it was
    /// searched for and there is one.
    pub first_mistake: Option<u32>,
    /// The legal moves.
    pub(crate) path: Vec<Step>,
}

/// Which parts of [`PartialCredit`] are wanted. Any of them brings those that need no search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CreditWanted {
    /// Those that a replay of the moves gives: the legal steps, the final board and its tiles at
    /// home.
    pub replay: bool,
    /// [`PartialCredit::remaining_steps`], which takes a search.
    pub remaining_steps: bool,
    /// [`PartialCredit::first_mistake`], which takes several.
    pub first_mistake: bool,
}

impl PartialCredit {
    /// The credit that needs no search, for the answer that `player` has just played on `board`.
    fn of_replay(board: Board, player: &MovePlayer) -> Self {
        let tiles_home = board.puzzle.tiles() - board.puzzle.misplaced(player.tiles());
        Self {
            legal_steps: board.puzzle.metric().count(player.path()),
            final_board: board.puzzle.labels_of(player.tiles()),
            tiles_home: tiles_home as u32,
            remaining_steps: None,
            first_mistake: None,
            path: player.path().into(),
        }
    }
}

impl Grader {
    /// Adds to the grade of each claim the partial credit that the rubric wants.
    pub(super) fn add_credit(
        &self,
        boards: &Boards,
        claims: &[CaseClaim],
        grades: &mut [Grade],
        distances: &mut Distances,
    ) -> Result<()> {
        let wanted = self.rubric.credit;
        let wants_none = wanted == CreditWanted::default();
        if wants_none {
            return Ok(());
        }
        let mut attempts = self.replay(boards, claims, grades, distances)?;
        if wanted.first_mistake {
            find_first_mistakes(&mut attempts, distances)?;
        }
        if wanted.remaining_steps {
            find_remaining_steps(&mut attempts, distances)?;
        }
        if attempts.iter().any(|attempt| attempt.is_given_up) {
            self.credit_warning.call_once(|| {
                distances.context.observer.warn(message!(
                    "remaining_steps and first_mistake are empty where a board is too large to \
                     search within ",
                    OptionName::TimeLimit
                ));
            });
        }
        Ok(())
    }

    /// Gives each answer that has moves the credit that needs no search, and returns an attempt for
    /// each whose board is solvable. Any optimum that a grade has is put in `distances`, to save
    /// its search.
    fn replay<'a>(
        &self,
        boards: &'a Boards,
        claims: &[CaseClaim],
        grades: &'a mut [Grade],
        distances: &mut Distances,
    ) -> Result<Vec<Attempt<'a>>> {
        let mut player = MovePlayer::default();
        let mut attempts = Vec::new();
        for (claim, grade) in claims.iter().zip(grades) {
            let Ok(board) = boards.case(claim.case) else {
                continue;
            };
            let Claim(Statement::Moves(text, _)) = &claim.claim else {
                continue;
            };
            if !grade.has_answer() {
                continue;
            }
            if let Some(steps) = grade.optimal_steps {
                distances.known.insert(Position::of(board), Some(steps));
            }
            let notation = board.puzzle.notation(self.rubric.notation)?;
            let has_illegal_move = player.play(board, text, notation).is_err();
            let credit = PartialCredit::of_replay(board, &player);
            let credit = grade.credit.insert(Box::new(credit));
            let is_beaten_without_proof = grade.verdict == Verdict::NotOptimal
                && grade.optimal_steps.is_none()
                && self.finds_every_optimum();
            if is_beaten_without_proof && !self.rubric.needs_optimum {
                // Its first mistake would take the very proof that its verdict has gone without.
                credit.remaining_steps = self.rubric.credit.remaining_steps.then_some(0);
            } else if board.puzzle.can_reach_goal(board.tiles) {
                attempts.push(Attempt {
                    board,
                    credit,
                    has_illegal_move,
                    is_given_up: false,
                });
            } else if credit.legal_steps > 0 || has_illegal_move {
                // No move leads nearer to a goal that cannot be reached.
                credit.first_mistake = Some(1);
            }
        }
        Ok(attempts)
    }
}

/// An answer to a solvable board, whose moves can be read.
struct Attempt<'a> {
    board: Board<'a>,
    credit: &'a mut PartialCredit,
    has_illegal_move: bool,
    /// Whether a distance that is needed could not be found.
    is_given_up: bool,
}

impl Attempt<'_> {
    /// The board after so many of its legal steps.
    fn position_after(&self, steps: u32) -> Position {
        let path = self
            .board
            .puzzle
            .metric()
            .first_steps(&self.credit.path, steps);
        let mut tiles = Vec::new();
        Replay::end_of(self.board.puzzle, self.board.tiles, path, &mut tiles);
        Position {
            puzzle_index: self.board.puzzle_index,
            tiles,
        }
    }
}

/// A board of one of a batch's puzzles.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Position {
    puzzle_index: usize,
    tiles: Vec<u32>,
}

impl Position {
    fn of(board: Board) -> Self {
        Self {
            puzzle_index: board.puzzle_index,
            tiles: board.tiles.into(),
        }
    }
}

/// The distances from their goals of boards that a batch's answers pass. None is searched twice.
pub(super) struct Distances<'a> {
    solver: &'a Solver,
    query: Query,
    context: Context<'a>,
    /// A distance is `None` where the search gave up.
    known: HashMap<Position, Option<u32>>,
}

impl<'a> Distances<'a> {
    pub(super) fn new(
        solver: &'a Solver,
        time_limit: Option<Duration>,
        context: Context<'a>,
    ) -> Self {
        let query = Query {
            time_limit,
            moves: false,
            ..Query::default()
        };
        Self {
            solver,
            query,
            context,
            known: HashMap::default(),
        }
    }

    /// For each attempt, the distance of the board after as many of its moves as `steps` has for
    /// it, or `None` where that has `None`. An attempt whose distance is not found is marked as
    /// given up, and gets `None` from then on.
    fn after(
        &mut self,
        attempts: &mut [Attempt],
        steps: &[Option<u32>],
    ) -> Result<Vec<Option<u32>>> {
        let mut positions = Vec::with_capacity(attempts.len());
        for (attempt, &steps) in attempts.iter().zip(steps) {
            positions.push(match steps {
                Some(steps) if !attempt.is_given_up => Some(attempt.position_after(steps)),
                _ => None,
            });
        }
        self.search(attempts, &positions)?;

        let mut distances = vec![None; attempts.len()];
        for (place, position) in positions.iter().enumerate() {
            if let Some(position) = position {
                distances[place] = self.known[position];
                attempts[place].is_given_up = distances[place].is_none();
            }
        }
        Ok(distances)
    }

    /// Searches, as one batch, the attempts' `positions` that are not known yet.
    fn search(&mut self, attempts: &[Attempt], positions: &[Option<Position>]) -> Result<()> {
        let mut unknown = Vec::new();
        let mut boards = Boards::new();
        for (attempt, position) in attempts.iter().zip(positions) {
            let Some(position) = position else {
                continue;
            };
            if self.known.contains_key(position) {
                continue;
            }
            let puzzle = attempt.board.puzzle;
            if position.tiles == puzzle.goal_numbers() {
                self.known.insert(position.clone(), Some(0));
            } else {
                // This entry stands in until the search ends, so that an equal position is not
                // added to the batch again.
                self.known.insert(position.clone(), None);
                boards.push_numbers(puzzle, &position.tiles);
                unknown.push(position.clone());
            }
        }
        let answers =
            self.solver
                .solve_in(&boards, &self.query, self.context, &mut emit_nothing)?;
        for (position, answer) in unknown.into_iter().zip(answers.iter()) {
            self.known.insert(position, answer.steps());
        }
        Ok(())
    }
}

/// Gives each attempt the distance of the board that its legal moves lead to.
fn find_remaining_steps(attempts: &mut [Attempt], distances: &mut Distances) -> Result<()> {
    let ends: Vec<Option<u32>> = attempts
        .iter()
        .map(|attempt| Some(attempt.credit.legal_steps))
        .collect();
    let remaining = distances.after(attempts, &ends)?;
    for (attempt, steps) in attempts.iter_mut().zip(remaining) {
        attempt.credit.remaining_steps = steps;
    }
    Ok(())
}

/// Gives each attempt its first mistake, if it has one. All are bisected together, so that each
/// round is one batch for the solver.
fn find_first_mistakes(attempts: &mut [Attempt], distances: &mut Distances) -> Result<()> {
    // The distance after no moves is the optimum. Where it is not found, 0 stands in for it, which
    // ends that bisection at once.
    let optima = distances.after(attempts, &vec![Some(0); attempts.len()])?;
    let mut bisections: Vec<Bisection> = attempts
        .iter()
        .zip(optima)
        .map(|(attempt, optimum)| Bisection::new(optimum.unwrap_or(0), attempt.credit.legal_steps))
        .collect();
    loop {
        let probes: Vec<Option<u32>> = bisections.iter().map(|search| search.probe).collect();
        if probes.iter().all(Option::is_none) {
            break;
        }
        let found = distances.after(attempts, &probes)?;
        for (bisection, distance) in bisections.iter_mut().zip(found) {
            bisection.narrow(distance);
        }
    }
    for (attempt, bisection) in attempts.iter_mut().zip(bisections) {
        // `bad` is now the number of the first move that is not good. The answer may end before it.
        let moves = attempt.credit.legal_steps + u32::from(attempt.has_illegal_move);
        if !attempt.is_given_up && bisection.bad <= moves {
            attempt.credit.first_mistake = Some(bisection.bad);
        }
    }
    Ok(())
}

/// The search for one attempt's first mistake. Every move before it leads a step nearer, and no
/// later move makes up for it, so a few distances are enough to find it.
struct Bisection {
    optimum: u32,
    /// So many moves are known to have no mistake.
    good: u32,
    /// So many moves have a mistake, or are more than the legal ones.
    bad: u32,
    /// The number of moves after which the distance is wanted next. `None` once the search is over.
    probe: Option<u32>,
}

impl Bisection {
    fn new(optimum: u32, legal_steps: u32) -> Self {
        // Many answers have no mistake, so all the moves that could be good are tried first.
        let most_good = optimum.min(legal_steps);
        Self {
            optimum,
            good: 0,
            bad: most_good + 1,
            probe: (most_good > 0).then_some(most_good),
        }
    }

    /// Takes the `distance` after the probe's moves, and chooses the next probe.
    fn narrow(&mut self, distance: Option<u32>) {
        let (Some(steps), Some(distance)) = (self.probe.take(), distance) else {
            return;
        };
        // This holds exactly if each of those moves has led a step nearer.
        if steps + distance == self.optimum {
            self.good = steps;
        } else {
            self.bad = steps;
        }
        if self.bad > self.good + 1 {
            self.probe = Some(self.good.midpoint(self.bad));
        }
    }
}
