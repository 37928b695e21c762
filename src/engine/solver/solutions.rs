//! Every optimal first move, and the number of optimal solutions.
//!
//! Both come from the boards on optimal paths, which are found level by level from the case. A
//! neighbour is on such a path if it is a step nearer the goal, which a table or a bounded search decides.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use foldhash::fast::FixedState;

use super::answers::Details;
use super::groups::{Group, Groups, Member};
use super::queue::{Ended, Pending, SearchQueue};
use super::{Answers, Context, Emit, Query, Solver, Status};
use crate::base::{Error, Observer, Result};
use crate::engine::puzzle::{Packed, Puzzle, Slide, Step};
use crate::engine::search::{Case, TimeBudget};

/// This many cases are followed together, so that their searches share the threads.
const CASES_TOGETHER: usize = 128;
/// This much memory may be used under any cap.
const MIN_BYTES: usize = 16 << 20;
/// How many boards are handled between two readings of the clock.
const BOARDS_PER_POLL: usize = 64;

/// A board that the case leads to.
struct Reached {
    tiles: Vec<u8>,
    /// How many of the paths so far lead to it, and the last move of one of them. The case itself
    /// has a move of tile 0.
    paths: u128,
    last: Slide,
}

/// The optimal paths of one case, as far as they have been followed.
struct OptimalPaths<'b> {
    index: usize,
    member: Member<'b>,
    time: Arc<TimeBudget>,
    /// The boards where they end, and the steps from those to the goal.
    level: Vec<Reached>,
    steps_left: u32,
}

impl OptimalPaths<'_> {
    /// About the most memory that finding the next level takes.
    fn bytes_to_advance(&self, groups: &Groups) -> usize {
        let puzzle = groups.list[self.member.group].puzzle();
        self.level.len() * puzzle.max_moves() * (2 * puzzle.cells() + 256)
    }

    /// Moves on to the neighbours that the tables show to be nearer the goal, and returns those of
    /// which they cannot tell. It stops early if time runs out. `None` if a count overflows.
    fn advance(&mut self, group: &Group, observer: &dyn Observer) -> Result<Option<Vec<Reached>>> {
        let (mut stopwatch, mut work, mut is_stopped) = (self.time.start(), 0, false);
        let mut may_go_on = || {
            work += 1;
            if work % BOARDS_PER_POLL != 0 {
                return true;
            }
            is_stopped |= observer.should_stop();
            !is_stopped && !stopwatch.is_up()
        };
        let (puzzle, mut undecided) = (group.puzzle(), Vec::new());
        let Some(neighbours) = neighbours(puzzle, self.level.drain(..).take_while(|_| may_go_on()))
        else {
            return Ok(None);
        };
        self.steps_left -= 1;
        let lookup = group.lookup(self.steps_left, false);
        for (tiles, (paths, last)) in neighbours.into_iter().take_while(|_| may_go_on()) {
            match puzzle
                .is_packable()
                .then(|| lookup.is_at(Packed::new(&tiles), self.steps_left))
                .flatten()
            {
                Some(true) => self.level.push(Reached { tiles, paths, last }),
                Some(false) => {}
                None => undecided.push(Reached { tiles, paths, last }),
            }
        }
        stopwatch.stop();
        if is_stopped {
            Err(Error::Interrupted)
        } else {
            Ok(Some(undecided))
        }
    }

    /// The moves that lead to the first level, in the case's own tile numbers and canonical order.
    fn first_moves(&self, group: &Group) -> Vec<Step> {
        let mut moves = Vec::from_iter(
            self.level
                .iter()
                .map(|board| board.last)
                .filter(|last| last.tile != 0),
        );
        if let Some(renaming) = self.member.own_numbers(group) {
            moves
                .iter_mut()
                .for_each(|slide| slide.tile = renaming.tile(slide.tile));
        }
        moves.sort_by_key(|&slide| group.puzzle().canonical_rank(slide));
        moves.into_iter().map(Step::from).collect()
    }
}

/// For each board, how many paths lead to it and the last move of one.
type Neighbours = HashMap<Vec<u8>, (u128, Slide), FixedState>;

/// The distinct neighbours of a level. `None` if a count of paths overflows.
fn neighbours(puzzle: &Puzzle, level: impl Iterator<Item = Reached>) -> Option<Neighbours> {
    let (mut neighbours, mut moves) = (Neighbours::default(), Vec::new());
    for board in level {
        puzzle.legal_slides(&board.tiles, &mut moves);
        for &slide in moves
            .iter()
            .filter(|&&slide| slide != board.last.reversed())
        {
            let mut tiles = board.tiles.clone();
            slide.apply(&mut tiles);
            let (paths, _) = neighbours.entry(tiles).or_insert((0, slide));
            *paths = paths.checked_add(board.paths)?;
        }
    }
    Some(neighbours)
}

/// What the cases that are followed together share.
struct PathCounter<'a, 'b> {
    solver: &'a Solver,
    answers: &'a mut Answers<'b>,
    groups: Groups,
    context: Context<'a>,
}

impl Solver {
    /// Adds first moves or counts to the answers in `range`, which is part of `block`, and emits them.
    pub(super) fn follow_optimal_paths(
        &self,
        answers: &mut Answers,
        range: Range<usize>,
        block: &Range<usize>,
        query: &Query,
        context: Context,
        emit: Emit,
    ) -> Result<()> {
        for start in range.clone().step_by(CASES_TOGETHER) {
            let part = start..range.end.min(start + CASES_TOGETHER);
            let context = context.narrowed(block, &part);
            let mut counter = PathCounter {
                solver: self,
                answers,
                groups: Groups::default(),
                context,
            };
            let mut cases =
                Vec::from_iter(part.clone().filter_map(|index| counter.begin(index, query)));
            if query.best_moves {
                counter.advance(&mut cases)?;
                for case in &cases {
                    let moves = case.first_moves(&counter.groups.list[case.member.group]);
                    counter.details(case.index).best_moves = Some(moves);
                }
            }
            if query.solutions {
                counter.count(cases)?;
            }
            emit(answers, part)?;
        }
        Ok(())
    }
}

impl<'b> PathCounter<'_, 'b> {
    /// The start of a case's paths, if it is solved.
    fn begin(&mut self, index: usize, query: &Query) -> Option<OptimalPaths<'b>> {
        let (board, answer) = (
            self.answers.boards().case(index).ok()?,
            self.answers.get(index),
        );
        let (steps_left, time) = (
            answer.steps()?,
            TimeBudget::new(query.time_limit, answer.seconds()).into(),
        );
        let member = self.groups.join(self.solver, board.puzzle);
        let tiles = member.tiles(&self.groups.list[member.group], board);
        let level = vec![Reached {
            tiles,
            paths: 1,
            last: Slide::default(),
        }];
        Some(OptimalPaths {
            index,
            member,
            time,
            level,
            steps_left,
        })
    }

    /// Follows the paths to the goal, and records how many arrive. With many blanks their boards can
    /// outgrow any memory, so cases that do not fit together go on in halves, down to a single one.
    fn count(&mut self, mut cases: Vec<OptimalPaths>) -> Result<()> {
        loop {
            self.context.observer.check()?;
            for case in cases.extract_if(.., |case| case.steps_left == 0) {
                self.details(case.index).solutions = case.level.first().map(|goal| goal.paths);
            }
            let needed: usize = cases
                .iter()
                .map(|case| case.bytes_to_advance(&self.groups))
                .sum();
            let room = usize::try_from(self.solver.free_memory())
                .unwrap_or(usize::MAX)
                .max(MIN_BYTES);
            match &cases[..] {
                [] => return Ok(()),
                [only] if needed > room => {
                    self.give_up(
                        only.index,
                        Some("counting its solutions needs more --memory"),
                    );
                    return Ok(());
                }
                [_, _, ..] if needed > room / self.solver.threads() => {
                    self.count(cases.drain(..cases.len() / 2).collect())?
                }
                _ => self.advance(&mut cases)?,
            }
        }
    }

    /// Takes each case that is not at its goal one level on. Drops those that are given up.
    fn advance(&mut self, cases: &mut Vec<OptimalPaths>) -> Result<()> {
        let (mut pending, mut undecided) = (Vec::new(), Vec::new());
        self.groups
            .list
            .iter_mut()
            .for_each(|group| _ = group.refresh());
        for (at, paths) in cases
            .iter_mut()
            .enumerate()
            .filter(|(_, paths)| paths.steps_left > 0)
        {
            let Some(boards) =
                paths.advance(&self.groups.list[paths.member.group], self.context.observer)?
            else {
                self.give_up(paths.index, Some("it has too many solutions to count"));
                continue;
            };
            let (number, member, steps) = (
                self.context.case(paths.index),
                paths.member,
                paths.steps_left,
            );
            for Reached {
                tiles,
                paths: count,
                last,
            } in boards
            {
                let case = Case::new(tiles, steps, steps, paths.time.clone());
                pending.push(Pending {
                    id: undecided.len(),
                    number,
                    member,
                    case,
                });
                undecided.push((at, count, last));
            }
        }
        let mut queue = SearchQueue::new(self.solver, self.context, &self.groups, pending);
        loop {
            while let Some(Ended {
                id, case, status, ..
            }) = queue.pop_ended()
            {
                let (at, paths, last) = undecided[id];
                let OptimalPaths { index, level, .. } = &mut cases[at];
                self.details(*index).nodes += case.nodes;
                level.extend((status == Status::Solved).then_some(Reached {
                    tiles: case.tiles,
                    paths,
                    last,
                }));
            }
            if !queue.advance()? {
                break;
            }
        }
        // A level is whole unless the time ran out, and then the case is given up.
        cases.retain(|case| {
            self.details(case.index).seconds = case.time.seconds();
            if case.time.is_spent() && self.answers.get(case.index).steps() != Some(0) {
                self.give_up(case.index, None);
            }
            self.answers.get(case.index).status() == Status::Solved
        });
        Ok(())
    }

    fn details(&mut self, index: usize) -> &mut Details {
        self.answers.block_of(index).details_mut(index)
    }

    /// Gives a case up, with a warning if the cause is not its time limit.
    fn give_up(&mut self, index: usize, cause: Option<&str>) {
        if let Some(cause) = cause {
            let warning = format!("gave up on case {}: {cause}", self.context.case(index));
            self.context.observer.warn(warning);
        }
        let steps = self.answers.get(index).lower_bound();
        self.answers
            .block_of(index)
            .set(index, Status::GaveUp, steps, &[]);
        self.details(index).best_moves = None;
    }
}
