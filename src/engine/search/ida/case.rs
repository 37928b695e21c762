//! A board that IDA* is to solve, and how far its search has come.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::engine::puzzle::{Puzzle, Renaming, Slide, Step, retraced};
use crate::engine::search::TimeBudget;

/// Once a case has cost one thread this many nodes, its next bound is left for all threads to
/// share.
pub(super) const LONG_NODES: u64 = 1 << 21;

/// A board to be solved, with all that is known of it.
pub(crate) struct Case {
    pub(crate) tiles: Vec<u8>,
    /// No solution is shorter.
    pub(crate) bound: u32,
    /// No longer solution is wanted.
    pub(crate) max_steps: u32,
    /// Whether its solution is wanted, and not only the length of that.
    pub(crate) wants_path: bool,
    /// Whether that must be the canonical one.
    pub(crate) is_canonical: bool,
    /// The solver may have renamed the tiles, so that goals share their tables. This gives `tiles`
    /// back the numbers that the case came with, which decide the canonical order. It is `None` if
    /// those are the same, or do not matter.
    pub(crate) own_numbers: Option<Box<Renaming>>,
    /// How many nodes have been generated for it.
    pub(crate) nodes: u64,
    pub(crate) time: Arc<TimeBudget>,
    /// Whether it has proved long enough for all threads to share it.
    pub(crate) is_long: bool,
    pub(crate) position: Position,
    pub(crate) outcome: Option<Outcome>,
}

/// How the search of a case has ended.
pub(crate) enum Outcome {
    /// The goal is `bound` steps away. If there is a perimeter, the path stops where it enters it.
    /// It starts on the [searched board](Case::searched_board), and means nothing unless the case
    /// wants a path.
    Found(Vec<Step>),
    /// Every solution is longer than `max_steps`.
    OverLimit,
    /// The search has been given up before its time ran out.
    Abandoned,
}

/// How far a long search has come at its bound. It stays true even if the search goes on with other
/// tables, as every search takes the paths in canonical order, and none skips the first solution.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Position {
    /// The canonical rank of each step of a path. No path before it is a solution.
    pub(crate) path: Vec<u16>,
    /// Whether it is the inverse board that is searched.
    pub(super) is_inverse: bool,
    /// The nodes searched at this bound, at the last, and at the one before that.
    pub(super) nodes: [u64; 3],
}

impl Case {
    /// A case of which only the length is wanted.
    pub(crate) fn new(tiles: Vec<u8>, bound: u32, max_steps: u32, time: Arc<TimeBudget>) -> Self {
        Self {
            tiles,
            bound,
            max_steps,
            wants_path: false,
            is_canonical: false,
            own_numbers: None,
            nodes: 0,
            time,
            is_long: false,
            position: Position::default(),
            outcome: None,
        }
    }

    /// Whether it has no outcome yet, and has time left.
    pub(crate) fn is_open(&self) -> bool {
        self.outcome.is_none() && !self.time.is_spent()
    }

    /// Whether it should still be shared with better tables. One thread would not go on from its
    /// position, and might not finish its bound within a round, so either way work would be lost.
    pub(crate) fn stays_long(&self) -> bool {
        !self.position.path.is_empty() || self.position.nodes_so_far() >= LONG_NODES
    }

    /// The *inverse board*, which undoes the permutation of the case's. It is as far from the goal,
    /// but its canonical solution is another one. So there is none if that is wanted, nor unless
    /// the blanks are on their goal cells and the tiles all differ.
    pub(super) fn inverse(&self, puzzle: &Puzzle) -> Option<Vec<u8>> {
        if self.is_canonical || puzzle.has_repeated_tiles() {
            return None;
        }
        let goal = puzzle.goal_numbers();
        // The renaming that turns this board into the goal turns the goal into the inverse.
        let mut renamed = [0; 256];
        for (&tile, &wanted) in self.tiles.iter().zip(goal) {
            if (tile == 0) != (wanted == 0) {
                return None;
            }
            renamed[usize::from(tile)] = wanted as u8;
        }
        Some(goal.iter().map(|&tile| renamed[tile as usize]).collect())
    }

    /// The board at which the paths of its search start: its own, or the inverse board.
    pub(crate) fn searched_board(&self, puzzle: &Puzzle) -> Vec<u8> {
        match self.inverse(puzzle) {
            Some(inverse) if self.position.is_inverse => inverse,
            _ => self.tiles.clone(),
        }
    }

    /// The solution of the case's own board that a solution of the searched board stands for.
    pub(crate) fn own_solution(&self, puzzle: &Puzzle, mut path: Vec<Step>) -> Vec<Step> {
        if !self.position.is_inverse {
            return path;
        }
        // With the tiles renamed so that the inverse board is the goal, the path leads from the
        // goal to the case's board.
        let mut renamed = [0; 256];
        for (&tile, &in_goal) in self.tiles.iter().zip(puzzle.goal_numbers()) {
            renamed[in_goal as usize] = tile;
        }
        for step in &mut path {
            *step = Step::new(renamed[step.tile() as usize].into(), step.direction());
        }
        retraced(&path)
    }

    /// Takes the result of a look-up, which has found that the goal is so many `steps` away by this
    /// `path`, or with none that it is at least so many.
    pub(crate) fn settle(&mut self, steps: u32, path: Option<&[Step]>) {
        self.bound = steps;
        self.position.is_inverse = false;
        self.outcome = match path {
            Some(path) if steps <= self.max_steps => Some(Outcome::Found(path.to_vec())),
            _ => Some(Outcome::OverLimit),
        };
    }

    /// About how many nodes it will take to search every bound up to `last_bound`.
    pub(crate) fn nodes_to_search(&self, last_bound: u32) -> f64 {
        let [now, last, _] = self.position.nodes.map(|nodes| nodes as f64);
        let growth = self.position.growth();
        let at_this_bound = (last * growth).max(2.0 * now);
        let later_bounds = last_bound.saturating_sub(self.bound) / 2;
        // The last bound takes most of the nodes.
        at_this_bound * growth.powf(later_bounds.into()) - now
    }

    /// Takes a lower bound. If it is higher than the case's, the search begins again there.
    pub(crate) fn raise_to(&mut self, bound: u32) {
        if bound > self.bound {
            self.bound = bound;
            self.position.begin_next_bound();
        }
    }

    /// Does what [`Self::raise_to`] does, and then sets the outcome: over the limit if `bound` is
    /// above `max_steps`, and otherwise none.
    pub(super) fn raise_or_give_up(&mut self, bound: u32) {
        self.raise_to(bound);
        self.outcome = if bound > self.max_steps {
            Some(Outcome::OverLimit)
        } else {
            None
        };
    }

    /// Takes the result of a whole search at the current bound. Without a solution the bound rises
    /// by the `stride`, and must be searched next unless it is over the limit.
    pub(super) fn conclude(&mut self, solution: Option<Vec<Slide>>, stride: u32) {
        match solution {
            Some(path) => {
                let steps = path.into_iter().map(Step::from).collect();
                self.outcome = Some(Outcome::Found(steps));
            }
            None => self.raise_or_give_up(self.bound + stride),
        }
    }
}

impl Position {
    /// The index in `nodes` of the count for the current bound.
    pub(super) const THIS_BOUND: usize = 0;

    /// About how many nodes have led here, in this run or an earlier one.
    pub(crate) fn nodes_so_far(&self) -> u64 {
        self.nodes.iter().sum()
    }

    /// About how much of the bound has been searched, if the nodes grow by the same factor from
    /// each bound to the next. It is `None` if the estimate is tiny, or has been proved wrong.
    pub(crate) fn share(&self) -> Option<f64> {
        let [now, last, _] = self.nodes;
        let share = now as f64 / (last as f64 * self.growth());
        if (0.001..1.0).contains(&share) {
            Some(share)
        } else {
            None
        }
    }

    /// About how many times as many nodes each bound takes as the one before.
    fn growth(&self) -> f64 {
        let [_, last, before_last] = self.nodes;
        // Until two bounds have been searched, it is a guess.
        if before_last > 0 {
            (last as f64 / before_last as f64).clamp(3.0, 12.0)
        } else {
            7.0
        }
    }

    fn begin_next_bound(&mut self) {
        let [now, last, _] = self.nodes;
        self.nodes = [0, now, last];
        self.path = Vec::new();
    }
}
