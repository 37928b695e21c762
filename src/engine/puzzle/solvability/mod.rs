//! Whether a board can reach its goal, decided exactly and without search.
//!
//! A *placement* is a choice of the cells that hold the blanks. A random board is chosen *by rank*
//! if each random number picks from a sorted list of options, which is too slow for a large shape.
//! See [`PuzzleGroup::draw`].

mod classes;
mod forest;
mod group;
mod puzzle_group;
mod repeated;
mod sampling;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use puzzle_group::PuzzleGroup;
use repeated::RepeatedGroup;

use super::Puzzle;

/// The most cells and placements of a shape whose random boards are chosen by rank. These limits
/// decide which boards a seed gives, so they must never change. They have no effect on which boards
/// are solvable.
const MAX_RANKED_CELLS: usize = 40;
const MAX_RANKED_PLACEMENTS: f64 = 20_000.0;

/// Which boards of a puzzle are solvable. `Group` and `Repeated` would do for every puzzle, and the
/// others are faster.
pub(super) enum Rule {
    /// Every board is solvable.
    Always,
    /// The shape is a single row or column, where tiles never pass each other.
    Order,
    /// There is one blank, and a board is solvable if it has the goal's [`Puzzle::parity`].
    Parity { of_goal: bool },
    /// The solvable boards are those that `group` contains. See [`PuzzleGroup::draw`] for
    /// `by_rank`.
    Group {
        group: Box<PuzzleGroup>,
        by_rank: bool,
    },
    /// Some tiles are alike, and the solvable boards are those that this contains.
    Repeated(Box<RepeatedGroup>),
}

/// How many ways there are to choose `k` of `n` things.
fn binomial(n: usize, k: usize) -> f64 {
    let mut ways = 1.0;
    for chosen in 0..k.min(n - k) {
        ways = ways * (n - chosen) as f64 / (chosen + 1) as f64;
    }
    ways
}

/// How many orders some things can be put in, if so many of them are alike for each of the `counts`.
fn orders_of(counts: &[usize]) -> f64 {
    let mut orders = 1.0;
    let mut things = 0;
    for &count in counts {
        things += count;
        orders *= binomial(things, count);
    }
    orders
}

impl Puzzle {
    /// The rule that tells which boards are solvable.
    #[inline]
    pub(super) fn rule(&self) -> &Rule {
        self.0.rule.get_or_init(|| {
            let by_rank =
                self.cells() <= MAX_RANKED_CELLS && self.placements() <= MAX_RANKED_PLACEMENTS;
            Arc::new(self.find_rule(by_rank))
        })
    }

    /// The fastest rule that fits. With `by_rank`, a shape other than a rectangle keeps its group
    /// even where parity would do, as its seeded boards are drawn from the group.
    fn find_rule(&self, by_rank: bool) -> Rule {
        if self.shape().is_rectangle() {
            return self.rectangle_rule();
        }
        if self.has_repeated_tiles() {
            let group = RepeatedGroup::new(self);
            if group.contains_all() {
                return Rule::Always;
            }
            return Rule::Repeated(Box::new(group));
        }
        let group = PuzzleGroup::new(self.shape(), self.goal_numbers());
        let is_connected = group.components.len() == 1;
        if self.tiles() == 0 || (is_connected && group.is_symmetric()) {
            Rule::Always
        } else if is_connected && group.is_alternating() && !by_rank {
            self.parity_rule()
        } else {
            Rule::Group {
                group: Box::new(group),
                by_rank,
            }
        }
    }

    fn rectangle_rule(&self) -> Rule {
        if self.shape().rows() == 1 || self.shape().cols() == 1 {
            Rule::Order
        } else if self.blanks() == 1 && !self.has_repeated_tiles() {
            self.parity_rule()
        } else {
            // Swapping two blanks, or two tiles that are alike, flips the parity and nothing else.
            Rule::Always
        }
    }

    fn parity_rule(&self) -> Rule {
        Rule::Parity {
            of_goal: self.parity(self.goal_numbers()),
        }
    }

    /// How many ways there are to place the blanks.
    pub(crate) fn placements(&self) -> f64 {
        binomial(self.cells(), self.blanks())
    }

    /// How many boards there are, solvable or not.
    pub(crate) fn all_boards(&self) -> f64 {
        self.placements() * orders_of(&self.colour_counts()[1..])
    }

    /// How many boards are solvable. A large count is rounded, and may be infinite.
    pub(crate) fn solvable_boards(&self) -> f64 {
        match self.rule() {
            Rule::Always => self.all_boards(),
            Rule::Order => self.placements(),
            Rule::Parity { .. } => self.all_boards() / 2.0,
            Rule::Group { group, .. } => group.placements() * group.order(),
            Rule::Repeated(group) => group.solvable_boards(),
        }
    }

    /// Whether every board is solvable.
    #[inline]
    pub(crate) fn is_always_solvable(&self) -> bool {
        match self.rule() {
            Rule::Always => true,
            Rule::Order => self.colours() < 2,
            Rule::Parity { .. } | Rule::Group { .. } | Rule::Repeated(_) => false,
        }
    }

    /// Whether a valid board can reach the goal.
    #[inline]
    pub(crate) fn can_reach_goal(&self, tiles: &[u32]) -> bool {
        match self.rule() {
            Rule::Always => true,
            Rule::Order => {
                let order = tiles.iter().filter(|&&tile| tile != 0);
                let goal_order = self.goal_numbers().iter().filter(|&&tile| tile != 0);
                order.eq(goal_order)
            }
            Rule::Parity { of_goal } => self.parity(tiles) == *of_goal,
            Rule::Group { group, .. } => group.contains(tiles),
            Rule::Repeated(group) => group.contains(tiles),
        }
    }
}
