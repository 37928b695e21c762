//! Every optimal first move, and the number of optimal solutions.
//!
//! Both come from the boards on optimal paths, which are found level by level from the case. A
//! neighbour is on such a path if it is a step nearer the goal, which a table or a bounded search
//! decides.
//!
//! A case's *level* is the boards that its optimal paths reach after some number of moves. A
//! *group* is the cases that share their tables. Boards are held in the group's tile numbers, which
//! may differ from the case's *own*.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use foldhash::fast::FixedState;

use super::answers::Details;
use super::first_moves::{SolvedCase, in_own_order, look_up_first_moves};
use super::groups::{Group, Groups, Member};
use super::pending::Pending;
use super::queue::{SearchQueue, TableTime};
use super::{Answers, Context, Emit, Query, Solver, Status};
use crate::base::{Error, Message, Observer, OptionName, Result, message};
use crate::engine::puzzle::{Packed, Puzzle, Slide, Step};
use crate::engine::search::{Case, TimeBudget};

/// This many cases are followed together, so that their searches share the threads.
const CASES_TOGETHER: usize = 128;
/// This much memory may be used under any cap.
const MIN_BYTES: usize = 16 << 20;
/// How many boards are handled between two readings of the clock.
const BOARDS_PER_POLL: usize = 64;

/// How the paths so far arrive at a board.
#[derive(Clone, Copy)]
struct Arrival {
    /// How many of them lead to it.
    paths: u128,
    /// The last move of one of them. For the case's own board it is `Slide::default()`, whose tile
    /// is 0.
    last: Slide,
}

/// A board that the case leads to.
struct Reached {
    tiles: Vec<u8>,
    arrival: Arrival,
}

/// A board of which only a search can tell whether it is on an optimal path.
struct Undecided {
    /// Its case's place among those that are followed together.
    place: usize,
    arrival: Arrival,
}

/// The optimal paths of one case, as far as they have been followed.
struct OptimalPaths<'b> {
    /// The case's index in its batch.
    index: usize,
    member: Member<'b>,
    time: Arc<TimeBudget>,
    /// The boards where they end.
    level: Vec<Reached>,
    /// The steps from those boards to the goal.
    steps_left: u32,
}

impl OptimalPaths<'_> {
    /// About the most memory that finding the next level takes.
    fn bytes_to_advance(&self, groups: &Groups) -> usize {
        let puzzle = groups.list[self.member.group].puzzle();
        // Each neighbour takes two copies of its board, and about 256 bytes beside them.
        self.level.len() * puzzle.max_moves() * (2 * puzzle.cells() + 256)
    }

    /// Moves on to the neighbours that the tables show to be nearer the goal, and returns those of
    /// which they cannot tell. It stops early if time runs out. `None` if a count overflows.
    fn advance(&mut self, group: &Group, observer: &dyn Observer) -> Result<Option<Vec<Reached>>> {
        let mut stopwatch = self.time.start();
        let mut boards_handled = 0;
        let mut is_interrupted = false;
        // This is called for each board, and now and then checks the clock and the observer.
        let mut may_go_on = || {
            boards_handled += 1;
            if boards_handled % BOARDS_PER_POLL != 0 {
                return true;
            }
            is_interrupted |= observer.should_stop();
            !is_interrupted && !stopwatch.is_up()
        };

        let level = self.level.drain(..).take_while(|_| may_go_on());
        let Some(neighbours) = neighbours(group.puzzle(), level) else {
            return Ok(None);
        };
        self.steps_left -= 1;
        let lookup = group.lookup(self.steps_left, false);
        let mut undecided = Vec::new();
        for (tiles, arrival) in neighbours {
            if !may_go_on() {
                break;
            }
            let is_nearer = if group.puzzle().is_packable() {
                lookup.is_at(Packed::new(&tiles), self.steps_left)
            } else {
                None
            };
            match is_nearer {
                Some(true) => self.level.push(Reached { tiles, arrival }),
                Some(false) => {}
                None => undecided.push(Reached { tiles, arrival }),
            }
        }
        stopwatch.stop();
        if is_interrupted {
            return Err(Error::Interrupted);
        }
        Ok(Some(undecided))
    }

    /// The moves that lead to the first level, in the case's own tile numbers and canonical order.
    fn first_moves(&self, group: &Group) -> Vec<Step> {
        let mut moves: Vec<Slide> = self.level.iter().map(|board| board.arrival.last).collect();
        // A case that is at its goal has made no move.
        moves.retain(|slide| slide.tile != 0);
        in_own_order(&mut moves, self.member, group)
    }
}

/// How the paths arrive at each board. The hash is fixed, so the boards always come in the same
/// order.
type Neighbours = HashMap<Vec<u8>, Arrival, FixedState>;

/// The distinct neighbours of a level, each with the sum of the paths that lead to it. A move that
/// takes a board's last move back is skipped. `None` if a count of paths overflows.
fn neighbours(puzzle: &Puzzle, level: impl Iterator<Item = Reached>) -> Option<Neighbours> {
    let mut neighbours = Neighbours::default();
    let mut moves = Vec::new();
    for board in level {
        puzzle.legal_slides(&board.tiles, &mut moves);
        for &slide in &moves {
            if slide == board.arrival.last.reversed() {
                continue;
            }
            let mut tiles = board.tiles.clone();
            slide.apply(&mut tiles);
            let first_arrival = Arrival {
                paths: 0,
                last: slide,
            };
            let arrival = neighbours.entry(tiles).or_insert(first_arrival);
            arrival.paths = arrival.paths.checked_add(board.arrival.paths)?;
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
    /// Adds first moves or counts to the answers in `range`, which is part of `block`, and emits
    /// them.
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
            let mut counter = PathCounter {
                solver: self,
                answers,
                groups: Groups::default(),
                context: context.narrowed(block, &part),
            };
            counter.follow(part.clone(), query)?;
            emit(answers, part)?;
        }
        Ok(())
    }
}

impl<'b> PathCounter<'_, 'b> {
    /// Adds first moves or counts to the solved cases in `range`.
    fn follow(&mut self, range: Range<usize>, query: &Query) -> Result<()> {
        let mut solved = self.solved_cases(range);
        // First moves alone need no paths if the tables have them, which is many times faster.
        if !query.solutions {
            solved = look_up_first_moves(solved, &self.groups, self.answers);
        }
        let mut cases: Vec<OptimalPaths> =
            solved.iter().map(|case| self.begin(case, query)).collect();
        if query.best_moves {
            self.advance(&mut cases)?;
            for case in &cases {
                let moves = case.first_moves(&self.groups.list[case.member.group]);
                self.details_mut(case.index).best_moves = Some(moves);
            }
        }
        if query.solutions {
            self.count(cases)?;
        }
        Ok(())
    }

    /// The cases in `range` that are solved. Each joins its group.
    fn solved_cases(&mut self, range: Range<usize>) -> Vec<SolvedCase<'b>> {
        let mut solved: Vec<SolvedCase> = Vec::with_capacity(range.len());
        for index in range {
            let board = self.answers.boards().case(index);
            let (Ok(board), Some(steps)) = (board, self.answers.get(index).steps()) else {
                continue;
            };
            let member = match solved.last() {
                Some(last) if last.board.puzzle_index == board.puzzle_index => last.member,
                _ => self.groups.join(self.solver, board.puzzle),
            };
            solved.push(SolvedCase {
                index,
                board,
                member,
                steps,
            });
        }
        solved
    }

    /// The start of a case's paths.
    fn begin(&self, case: &SolvedCase<'b>, query: &Query) -> OptimalPaths<'b> {
        let SolvedCase {
            index,
            board,
            member,
            steps,
        } = *case;
        let seconds = self.answers.get(index).seconds();
        let start = Reached {
            tiles: member.tiles(&self.groups.list[member.group], board),
            arrival: Arrival {
                paths: 1,
                last: Slide::default(),
            },
        };
        OptimalPaths {
            index,
            member,
            time: Arc::new(TimeBudget::new(query.time_limit, seconds)),
            level: vec![start],
            steps_left: steps,
        }
    }

    /// Follows the paths to the goal, and records how many arrive. With many blanks their boards
    /// can outgrow any memory, so cases that do not fit together go on in halves, down to a single
    /// one.
    fn count(&mut self, mut cases: Vec<OptimalPaths>) -> Result<()> {
        loop {
            self.context.observer.check()?;
            for case in cases.extract_if(.., |case| case.steps_left == 0) {
                // With no steps left, the level holds only the goal.
                let goal = case.level.first();
                self.details_mut(case.index).solutions = goal.map(|goal| goal.arrival.paths);
            }
            if cases.is_empty() {
                return Ok(());
            }

            let needed: usize = cases
                .iter()
                .map(|case| case.bytes_to_advance(&self.groups))
                .sum();
            let free = usize::try_from(self.solver.free_memory()).unwrap_or(usize::MAX);
            let room = free.max(MIN_BYTES);
            if cases.len() == 1 && needed > room {
                let cause = message!("counting its solutions needs more ", OptionName::Memory);
                self.give_up_because(cases[0].index, cause);
                return Ok(());
            }
            // Each thread may be counting other cases, so several together get only a share of the
            // room.
            if cases.len() > 1 && needed > room / self.solver.threads() {
                let first_half = cases.drain(..cases.len() / 2).collect();
                self.count(first_half)?;
            } else {
                self.advance(&mut cases)?;
            }
        }
    }

    /// Takes each case that is not at its goal one level on. Drops those that are given up.
    fn advance(&mut self, cases: &mut Vec<OptimalPaths>) -> Result<()> {
        for group in &mut self.groups.list {
            group.refresh();
        }
        // The id of each search is its board's index in `undecided`.
        let mut searches = Vec::new();
        let mut undecided = Vec::new();
        for (place, case) in cases.iter_mut().enumerate() {
            if case.steps_left == 0 {
                continue;
            }
            let group = &self.groups.list[case.member.group];
            let Some(boards) = case.advance(group, self.context.observer)? else {
                self.give_up_because(case.index, message!("it has too many solutions to count"));
                continue;
            };
            for Reached { tiles, arrival } in boards {
                // The bound and the limit are the same, so the search only tells whether the board
                // is that many steps from the goal.
                let search = Case::new(tiles, case.steps_left, case.steps_left, case.time.clone());
                let number = self.context.case(case.index);
                searches.push(Pending::new(undecided.len(), number, case.member, search));
                undecided.push(Undecided { place, arrival });
            }
        }
        self.search_undecided(searches, &undecided, cases)?;

        for case in cases.iter() {
            self.charge_time(case);
        }
        cases.retain(|case| self.answers.get(case.index).status() == Status::Solved);
        Ok(())
    }

    /// Runs the `searches` of the `undecided` boards. Each board that is nearer the goal joins its
    /// case's level.
    fn search_undecided(
        &mut self,
        searches: Vec<Pending>,
        undecided: &[Undecided],
        cases: &mut [OptimalPaths],
    ) -> Result<()> {
        let mut queue = SearchQueue::new(
            self.solver,
            self.context,
            &self.groups,
            searches,
            TableTime::Free,
        );
        loop {
            while let Some(ended) = queue.pop_ended() {
                let Undecided { place, arrival } = undecided[ended.id];
                let case = &mut cases[place];
                self.details_mut(case.index).nodes += ended.case.nodes;
                if ended.status == Status::Solved {
                    let tiles = ended.case.tiles;
                    case.level.push(Reached { tiles, arrival });
                }
            }
            if queue.is_empty() {
                return Ok(());
            }
            queue.advance()?;
        }
    }

    /// Records the time that a case has taken. If that has run out, its level may lack some boards,
    /// so it is given up.
    fn charge_time(&mut self, case: &OptimalPaths) {
        self.details_mut(case.index).seconds = case.time.seconds();
        let began_at_goal = self.answers.get(case.index).steps() == Some(0);
        if case.time.is_spent() && !began_at_goal {
            self.give_up(case.index);
        }
    }

    fn details_mut(&mut self, index: usize) -> &mut Details {
        self.answers.block_of(index).details_mut(index)
    }

    /// Gives a case up with a warning, as the `cause` is not its time limit.
    fn give_up_because(&mut self, index: usize, cause: Message) {
        let number = self.context.case(index);
        let warning = message!("gave up on case {number}: ", cause);
        self.context.observer.warn(warning);
        self.give_up(index);
    }

    /// Marks a case as given up. It keeps its steps as a lower bound.
    fn give_up(&mut self, index: usize) {
        let steps = self.answers.get(index).lower_bound();
        let block = self.answers.block_of(index);
        block.set(index, Status::GaveUp, steps, &[]);
        block.details_mut(index).best_moves = None;
    }
}
