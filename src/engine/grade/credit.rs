//! Partial credit: how far the moves of an answer get, and where they first go wrong.

use foldhash::HashMap;

use super::grader::Grader;
use super::moves::MovePlayer;
use super::{CaseClaim, Claim, Grade, Statement};
use crate::base::Result;

use crate::engine::puzzle::{Board, Boards, Replay, Step};
use crate::engine::solver::{Context, Query, Solver};

/// How far the moves of an answer get.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PartialCredit {
    /// How many moves could be made before any that is illegal.
    pub legal_steps: u32,
    /// The tiles of the board that those moves lead to, in reading order.
    pub final_board: Vec<u32>,
    /// How many of them are on their goal cells.
    pub tiles_home: u32,
    /// The fewest steps from that board to the goal, if they were searched for and found.
    pub remaining_steps: Option<u32>,
    /// The number, from 1, of the first move that is illegal or leads no nearer the goal, if it was searched
    /// for and there is one.
    pub first_mistake: Option<u32>,
    pub(crate) path: Vec<Step>,
}

/// An answer whose moves can be read.
struct Attempt<'a> {
    board: Board<'a>,
    credit: &'a mut PartialCredit,
    has_illegal_move: bool,
    /// Whether a distance that is needed could not be found.
    is_given_up: bool,
}

/// The distances of boards from their goals. No board is searched twice.
struct Distances<'a> {
    solver: &'a Solver,
    query: Query,
    context: Context<'a>,
    /// By the puzzle's index and the tiles; `None` where the search gave up.
    known: HashMap<(usize, Vec<u32>), Option<u32>>,
}

impl Attempt<'_> {
    /// The board after some of its legal moves, as a key of [`Distances::known`].
    fn after(&self, steps: u32) -> (usize, Vec<u32>) {
        let mut tiles = Vec::new();
        Replay::end_of(
            self.board.puzzle,
            self.board.tiles,
            &self.credit.path[..steps as usize],
            &mut tiles,
        );
        (self.board.puzzle_index, tiles)
    }
}

impl Distances<'_> {
    /// The distance of each attempt after its number of `steps`, unless it has none or is given up.
    fn after(
        &mut self,
        attempts: &mut [Attempt],
        steps: &[Option<u32>],
    ) -> Result<Vec<Option<u32>>> {
        let key = |(attempt, steps): (&Attempt, &Option<u32>)| {
            steps
                .filter(|_| !attempt.is_given_up)
                .map(|steps| attempt.after(steps))
        };
        let (keys, mut boards, mut unknown) = (
            Vec::from_iter(attempts.iter().zip(steps).map(key)),
            Boards::new(),
            Vec::new(),
        );
        for (
            Attempt {
                board: Board { puzzle, .. },
                ..
            },
            key,
        ) in attempts.iter().zip(&keys)
        {
            if let Some(key) = key.as_ref().filter(|&key| !self.known.contains_key(key)) {
                let is_goal = key.1 == puzzle.goal_numbers();
                self.known.insert(key.clone(), is_goal.then_some(0));
                if !is_goal {
                    boards.push_numbers(puzzle, &key.1);
                    unknown.push(key.clone());
                }
            }
        }
        let answers = self
            .solver
            .solve_in(&boards, &self.query, self.context, &mut |_, _| Ok(()))?;
        self.known.extend(
            unknown
                .into_iter()
                .zip(answers.iter().map(|answer| answer.steps())),
        );
        let distance = |(attempt, key): (&mut Attempt, Option<_>)| {
            let distance = self.known[&key?];
            attempt.is_given_up = distance.is_none();
            distance
        };
        Ok(attempts.iter_mut().zip(keys).map(distance).collect())
    }

    /// Every move up to the first mistake leads a step nearer, and no later board makes up for that mistake.
    /// So bisection finds it with a few searches.
    fn find_first_mistakes(&mut self, attempts: &mut [Attempt]) -> Result<()> {
        let starts = self.after(attempts, &vec![Some(0); attempts.len()])?;
        // For each attempt, a number of its moves that are all good, and one that are not.
        let mut bounds =
            Vec::from_iter(attempts.iter().zip(&starts).map(|(attempt, start)| {
                (0, start.unwrap_or(0).min(attempt.credit.legal_steps) + 1)
            }));
        // Many answers have no mistake, so all their moves are tried first.
        let mut probes = Vec::from_iter(
            bounds
                .iter()
                .map(|&(good, bad)| (bad > good + 1).then(|| bad - 1)),
        );
        while probes.iter().any(Option::is_some) {
            for (at, distance) in self.after(attempts, &probes)?.into_iter().enumerate() {
                let (good, bad) = &mut bounds[at];
                probes[at] = probes[at].zip(distance).and_then(|(steps, distance)| {
                    *(if starts[at] == Some(steps + distance) {
                        &mut *good
                    } else {
                        &mut *bad
                    }) = steps;
                    (*bad > *good + 1).then(|| good.midpoint(*bad))
                });
            }
        }
        for (attempt, (_, bad)) in attempts.iter_mut().zip(bounds) {
            let is_a_move = bad <= attempt.credit.legal_steps + u32::from(attempt.has_illegal_move);
            attempt.credit.first_mistake = (is_a_move && !attempt.is_given_up).then_some(bad);
        }
        Ok(())
    }
}

/// Which parts of [`PartialCredit`] are wanted. Any of them brings those that need no search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CreditWanted {
    /// Those that a replay of the moves gives: the legal steps, the final board and its tiles at home.
    pub replay: bool,
    /// [`PartialCredit::remaining_steps`], which takes a search.
    pub remaining_steps: bool,
    /// [`PartialCredit::first_mistake`], which takes several.
    pub first_mistake: bool,
}

impl PartialCredit {
    /// What needs no search, once `player` has played an answer.
    fn of(board: Board, player: &MovePlayer) -> Self {
        let tiles = player.tiles().iter().zip(board.puzzle.goal_numbers());
        Self {
            legal_steps: player.path().len() as u32,
            final_board: board.puzzle.labels_of(player.tiles()),
            tiles_home: tiles
                .filter(|&(&tile, &wanted)| tile != 0 && tile == wanted)
                .count() as u32,
            remaining_steps: None,
            first_mistake: None,
            path: player.path().into(),
        }
    }
}

impl Grader {
    /// Adds the partial credit that the rubric's columns need.
    pub(super) fn add_credit(
        &self,
        solver: &Solver,
        cases: &Boards,
        claims: &[CaseClaim],
        grades: &mut [Grade],
        context: Context,
    ) -> Result<()> {
        let wanted = self.rubric.credit;
        if wanted == CreditWanted::default() {
            return Ok(());
        }
        let query = Query {
            time_limit: self.rubric.time_limit,
            moves: false,
            ..Query::default()
        };
        let mut distances = Distances {
            solver,
            query,
            context,
            known: HashMap::default(),
        };
        let (mut player, mut attempts) = (MovePlayer::default(), Vec::new());
        for (
            CaseClaim {
                case,
                claim: Claim(statement),
                ..
            },
            grade,
        ) in claims.iter().zip(grades)
        {
            let (Ok(board), Statement::Moves(text, _)) = (cases.case(*case), statement) else {
                continue;
            };
            let played = player.play(board, text, board.puzzle.notation(self.rubric.notation)?);
            if !grade.has_answer() {
                continue;
            }
            if let Some(steps) = grade.optimal_steps {
                distances
                    .known
                    .insert((board.puzzle_index, board.tiles.into()), Some(steps));
            }
            let (credit, has_illegal_move) = (
                &mut **grade
                    .credit
                    .insert(PartialCredit::of(board, &player).into()),
                played.is_err(),
            );
            if board.puzzle.can_reach_goal(board.tiles) {
                attempts.push(Attempt {
                    board,
                    credit,
                    has_illegal_move,
                    is_given_up: false,
                });
            } else {
                credit.first_mistake = (credit.legal_steps > 0 || has_illegal_move).then_some(1);
            }
        }
        if wanted.first_mistake {
            distances.find_first_mistakes(&mut attempts)?;
        }
        if wanted.remaining_steps {
            let ends = Vec::from_iter(
                attempts
                    .iter()
                    .map(|attempt| Some(attempt.credit.legal_steps)),
            );
            let remaining = distances.after(&mut attempts, &ends)?;
            attempts
                .iter_mut()
                .zip(remaining)
                .for_each(|(attempt, steps)| attempt.credit.remaining_steps = steps);
        }
        if attempts.iter().any(|attempt| attempt.is_given_up) {
            self.credit_warning.call_once(|| {
                context.observer.warn("remaining_steps and first_mistake are empty where a board is too large to search within --time-limit",)
            });
        }
        Ok(())
    }
}
