//! Iterative-deepening A*: depth-first searches in canonical move order, each cut off where a heuristic
//! shows that the goal is beyond its bound.
//!
//! The first path found is therefore the canonical one, whatever the heuristic. Every step flips the
//! parity of the distance, and every heuristic has that parity, so bounds rise by two.

mod automaton;
mod best_leaves;
mod conflicts;
mod databases;
mod deepening;
mod dfs;
mod node;
mod path_tree;
mod patterns;
mod pruning;
mod shared;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(super) use conflicts::LinearConflicts;
pub(crate) use databases::PatternDatabases;
use node::{IdaStar, Node};
use patterns::Additive;
pub(crate) use pruning::Pruning;

use super::{Perimeter, TimeBudget};
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Puzzle, Renaming, Slide, Step};

/// A lower bound on the distance to the goal, which is updated move by move. Among solvable boards it
/// is 0 only at the goal, but it may be 0 on an unsolvable one.
///
/// A move is probed once, which cuts most moves off. The heuristic is completed only for the others.
trait Heuristic: Sync {
    type State: Copy + Send + Sync;
    /// A lower bound on the heuristic after a move, which can be read once it is fetched.
    type Probe: Copy + Default;

    fn start(&self, tiles: &[u8]) -> Self::State;

    fn bound(state: &Self::State) -> u32;

    /// Sets `probe` up to look up the board after `step`, which is about to be made on `tiles`.
    fn prepare(&self, probe: &mut Self::Probe, state: &Self::State, tiles: &[u8], step: &Slide);

    /// Finds the table entries of a batch of probes, and starts to load them from memory.
    fn fetch(&self, _probes: &mut [Self::Probe]) {}

    /// The bound that a probe has found. Call it once.
    fn read(probe: &mut Self::Probe) -> u32;

    /// Begins to update a state for a move.
    fn apply(&self, state: &mut Self::State, probe: &Self::Probe);

    /// Finishes that for some nodes, which these steps have made. `probes` is scratch space.
    fn complete<const CELLS: usize>(
        &self,
        _nodes: &mut [Node<Self::State, CELLS>],
        _steps: &[Slide],
        _probes: &mut Vec<Self::Probe>,
    ) {
    }
}

/// How far a long search has come at its bound. It holds whatever the tables, as every search takes the
/// paths in canonical order, and none skips the first solution.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Position {
    /// The canonical rank of each move of a path. No path before it is a solution.
    pub(crate) path: Vec<u16>,
    /// Whether it is the inverse board that is searched.
    is_inverse: bool,
    /// The nodes searched at this bound, and at each of the two before.
    nodes: [u64; 3],
}

impl Position {
    /// About how many nodes have led here, in this run or an earlier one.
    pub(crate) fn nodes_so_far(&self) -> u64 {
        self.nodes.iter().sum()
    }

    /// About how much of the bound has been searched, if each bound takes as many times the nodes of the last.
    pub(crate) fn share(&self) -> Option<f64> {
        let [now, last, before] = self.nodes.map(|nodes| nodes as f64);
        let growth = if before > 0.0 {
            (last / before).clamp(3.0, 12.0)
        } else {
            7.0
        };
        Some(now / (last * growth)).filter(|share| (0.001..1.0).contains(share))
    }
}

/// A board to be solved, with all that is known of it.
pub(crate) struct Case {
    pub(crate) tiles: Vec<u8>,
    /// No solution is shorter.
    pub(crate) bound: u32,
    /// No longer solution is wanted.
    pub(crate) max_steps: u32,
    /// Whether the path must be the canonical one. If not, only its length means anything.
    pub(crate) is_canonical: bool,
    /// The tile numbers that decide the canonical order, if they are not those of `tiles`.
    pub(crate) own_numbers: Option<Box<Renaming>>,
    pub(crate) nodes: u64,
    pub(crate) time: Arc<TimeBudget>,
    /// Whether it has proved long enough for all threads to share it.
    pub(crate) is_long: bool,
    pub(crate) position: Position,
    pub(crate) outcome: Option<Outcome>,
}

impl Case {
    /// A case of which only the length is wanted.
    pub(crate) fn new(tiles: Vec<u8>, bound: u32, max_steps: u32, time: Arc<TimeBudget>) -> Self {
        Self {
            tiles,
            bound,
            max_steps,
            is_canonical: false,
            own_numbers: None,
            nodes: 0,
            time,
            is_long: false,
            position: Position::default(),
            outcome: None,
        }
    }

    /// Whether it has neither an outcome nor run out of time.
    pub(crate) fn is_open(&self) -> bool {
        self.outcome.is_none() && !self.time.is_spent()
    }
}

pub(crate) enum Outcome {
    /// The goal is `bound` steps away. The path stops where it enters the perimeter, if there is one.
    Found(Vec<Step>),
    OverLimit,
}

/// Searches a case until it ends, proves long, or is told to stop. Returns the seconds it took.
pub(crate) type CaseSearch<'a> = Box<dyn FnMut(&mut Case, &dyn Fn() -> bool) -> f64 + 'a>;

/// IDA* with one heuristic.
pub(crate) trait Searcher: Sync {
    /// A search for the calling thread, which keeps its memory from one case to the next.
    fn on_one_thread(&self) -> CaseSearch<'_>;

    /// Searches one case at its bound on all threads of the current rayon pool. After about `seconds`, or when
    /// the case's time runs out, it stops at a position from which any searcher can go on.
    fn on_all_threads(&self, case: &mut Case, seconds: f64, observer: &dyn Observer) -> Result<()>;
}

/// The fastest search that these tables allow.
pub(crate) fn searcher<'a>(
    puzzle: &'a Puzzle,
    patterns: Option<&'a PatternDatabases>,
    pruning: &'a Pruning,
    perimeter: Option<&'a Perimeter>,
) -> Box<dyn Searcher + 'a> {
    // Nodes are copied, so each size of board and partition gets the smallest node that holds it.
    macro_rules! ida {
        ($cells:literal, $heuristic:expr) => {
            Box::new(IdaStar::<_, $cells> {
                puzzle,
                heuristic: $heuristic,
                pruning,
                perimeter,
            })
        };
    }
    match (patterns, puzzle.cells()) {
        (Some(patterns), ..=16) if patterns.terms.len() <= 4 => {
            ida!(16, Additive::<4>::new(patterns))
        }
        (Some(patterns), ..=32) if patterns.terms.len() <= 8 => {
            ida!(32, Additive::<8>::new(patterns))
        }
        (Some(patterns), ..=32) => ida!(32, Additive::<32>::new(patterns)),
        (Some(patterns), _) => ida!(64, Additive::<32>::new(patterns)),
        (None, ..=32) => ida!(32, LinearConflicts::new(puzzle)),
        (None, _) => ida!(256, LinearConflicts::new(puzzle)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::search::{Pattern, StateSpace, Table, View};
    use crate::engine::testing::distances;

    /// Checks on every board that the heuristic is at most the distance, has its parity, and is the
    /// same when it is updated by a move.
    fn assert_admissible<H: Heuristic>(puzzle: &Puzzle, mut heuristic: H) {
        let mut moves = Vec::new();
        for (board, depth) in distances(puzzle, u32::MAX) {
            let ida = IdaStar::<_, 16> {
                puzzle,
                heuristic,
                pruning: &Pruning::Sleep,
                perimeter: None,
            };
            let mut node = Node {
                steps_left: 99,
                ..ida.root(&board)
            };
            let bound = H::bound(&node.heuristic);
            assert!(
                bound <= depth && bound % 2 == depth % 2 && (bound == 0) == (depth == 0),
                "{board:?}"
            );
            puzzle.legal_slides(&board, &mut moves);
            let (step, mut next) = (moves[usize::from(board[0]) % moves.len()], board.clone());
            let mut probes = vec![H::Probe::default()];
            heuristic = ida.heuristic;
            heuristic.prepare(&mut probes[0], &node.heuristic, &board, &step);
            heuristic.fetch(&mut probes);
            let read = H::read(&mut probes[0]);
            heuristic.apply(&mut node.heuristic, &probes[0]);
            heuristic.complete(std::slice::from_mut(&mut node), &[step], &mut probes);
            step.apply(&mut next);
            let fresh = H::bound(&heuristic.start(&next));
            assert!(
                H::bound(&node.heuristic) == fresh && read <= fresh,
                "{board:?} then {step:?}"
            );
        }
    }

    const SMALL: [&str; 5] = [
        "1 2 3/4 5 6/7 8 0",
        "1 2 3 4/0 7 6 5",
        "0 1 2 3/4 5 6 0",
        "1 2 . ./3 0 4 5/. . 6 0",
        "1 2 3/4 . 5/6 7 0",
    ];

    #[test]
    fn conflicts_never_overestimate() {
        for drawing in SMALL {
            let puzzle = drawing.parse().unwrap();
            assert_admissible(&puzzle, LinearConflicts::new(&puzzle));
        }
    }

    #[test]
    fn three_tiles_in_reverse_cost_four_extra_steps_not_six() {
        let puzzle = SMALL[0].parse().unwrap();
        assert_eq!(
            LinearConflicts::new(&puzzle).start(&[8, 7, 0, 6, 5, 4, 3, 2, 1]),
            26
        );
    }

    #[test]
    fn a_heuristic_of_zero_is_not_taken_for_the_goal() {
        let puzzle: Puzzle = "1 2 3 4 0 0".parse().unwrap();
        let (standard, views) = View::all(&puzzle);
        let all = Pattern::complete(&standard).unwrap();
        let table = Table::build(StateSpace::new(&all, None), &()).unwrap();
        let patterns = PatternDatabases::new(vec![table.into()], &views);
        let searcher = searcher(&puzzle, Some(&patterns), &Pruning::Sleep, None);
        for is_canonical in [false, true] {
            let time = TimeBudget::new(None, 0.0).into();
            let mut case = Case {
                is_canonical,
                ..Case::new(vec![2, 1, 3, 4, 0, 0], 0, 20, time)
            };
            while case.outcome.is_none() {
                searcher.on_all_threads(&mut case, 1.0, &()).unwrap();
            }
            assert!(matches!(case.outcome, Some(Outcome::OverLimit)));
        }
    }

    #[test]
    fn a_search_goes_on_from_any_position_with_other_tables() {
        let puzzle: Puzzle = SMALL[0].parse().unwrap();
        let (standard, views) = View::all(&puzzle);
        let table = |part| {
            Table::build(StateSpace::new(&part, None), &())
                .unwrap()
                .into()
        };
        let tables = crate::engine::tables::in_bands(&standard, 2)
            .into_iter()
            .map(table)
            .collect();
        let patterns = PatternDatabases::new(tables, &views);
        let (basic, strong) = (
            Pruning::basic(&puzzle),
            Pruning::new(&puzzle, 8, &()).unwrap(),
        );
        let searchers = [
            searcher(&puzzle, None, &basic, None),
            searcher(&puzzle, Some(&patterns), &strong, None),
        ];
        let path_of = |is_canonical, seconds, searchers: &[Box<dyn Searcher + '_>]| {
            let (board, time) = (
                vec![8, 6, 7, 2, 5, 4, 3, 0, 1],
                TimeBudget::new(None, 0.0).into(),
            );
            let (mut case, mut pauses) = (
                Case {
                    is_canonical,
                    ..Case::new(board, 0, 99, time)
                },
                0,
            );
            for searcher in searchers.iter().cycle() {
                searcher.on_all_threads(&mut case, seconds, &()).unwrap();
                pauses += usize::from(!case.position.path.is_empty());
                if let Some(Outcome::Found(path)) = case.outcome {
                    assert_eq!((path.len(), pauses > 0), (31, seconds == 0.0));
                    return path;
                }
            }
            unreachable!()
        };
        assert_eq!(
            path_of(true, 0.0, &searchers),
            path_of(true, 1e3, &searchers[..1])
        );
        path_of(false, 0.0, &searchers);
    }

    #[test]
    fn patterns_never_overestimate() {
        for (drawing, first_part) in SMALL.into_iter().zip([6, 4, 3, 2, 5]) {
            let puzzle = drawing.parse().unwrap();
            let (standard, views) = View::all(&puzzle);
            let all = Pattern::complete(&standard).unwrap().goal_cells();
            let first: u64 = crate::engine::puzzle::ones(all)
                .take(first_part)
                .map(|cell| 1 << cell)
                .sum();
            let even: u64 = crate::engine::puzzle::ones(all)
                .step_by(2)
                .map(|cell| 1 << cell)
                .sum();
            let parts = [first, all ^ first, even, all ^ even]
                .map(|goal_cells| Pattern::new(&standard, goal_cells));
            let tables = parts.map(|part| {
                Table::build(StateSpace::new(&part, None), &())
                    .unwrap()
                    .into()
            });
            assert_admissible(
                &puzzle,
                Additive::<8>::new(&PatternDatabases::new(tables.into(), &views)),
            );
        }
    }
}
