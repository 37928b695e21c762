//! Solves any solvable board of up to 64 cells, whatever its walls and blanks, in many moves.
//!
//! With the blanks on their goal cells, what is left is a permutation of the tiles. Each *macro*,
//! which is a run of moves that brings the blanks back, is a permutation too. If one cycles just
//! three tiles, or swaps two, then any others can be brought to those cells, cycled, and taken back
//! the way they came. That is conjugation, and it sorts the board a tile at a time (Kornhauser,
//! Miller and Spirakis, 1984). Tiles on a plain ring can only be turned, which is done last.

use std::collections::VecDeque;

use super::macros::{Macro, MacroMaker, add_three_cycles};
use super::meter::{Meter, Stopped};
use super::whole_board::{Edge, make_moves};
use crate::engine::puzzle::{Puzzle, RandomStream};

/// Sets of cells are masks of 64 bits.
pub(super) const MAX_CELLS: usize = 64;
/// Macros are drawn at random, and nearly always suffice the first time. This many tries is ample.
const MAX_ROUNDS: usize = 64;

/// The tile on the first cell goes to the second, that one's to the third, and that one's to the
/// first. A swap has its second cell twice.
type Cycle = [u8; 3];

/// How to make a cycle.
#[derive(Clone, Copy)]
enum Recipe {
    /// By the macro of this index.
    Direct(u16),
    /// By undoing the macro of index `by`, making the cycle `of`, and making that macro again.
    Conjugate {
        by: u16,
        of: Cycle,
        /// How many conjugations lead here from a direct recipe.
        depth: u16,
    },
}

/// Every cycle that some macros can make.
struct Cycles<'a> {
    macros: &'a [Macro],
    cells: usize,
    /// The recipe of each cycle, at its [`Self::index`].
    recipes: Vec<Option<Recipe>>,
}

impl<'a> Cycles<'a> {
    /// Searches breadth first, from the macros that are cycles themselves.
    fn new(macros: &'a [Macro], cells: usize, meter: &Meter) -> Result<Self, Stopped> {
        let mut cycles = Self {
            macros,
            cells,
            recipes: vec![None; cells.pow(3)],
        };
        // A macro's cycle is entered once for each of its cells that it can be written from.
        let mut queue = VecDeque::new();
        for (direct, index) in macros.iter().zip(0..) {
            if !direct.is_short_cycle() {
                continue;
            }
            for first in direct.support() {
                let cycle = cycle_from(first, direct);
                if cycles.insert(cycle, Recipe::Direct(index)) {
                    queue.push_back(cycle);
                }
            }
        }
        while let Some(of) = queue.pop_front() {
            let depth = cycles.depth(of).unwrap_or_default() + 1;
            for (setup, by) in macros.iter().zip(0..) {
                let cycle = of.map(|cell| setup.image(cell));
                if cycles.insert(cycle, Recipe::Conjugate { by, of, depth }) {
                    queue.push_back(cycle);
                }
            }
            // Each cycle counts as one node at depth 0, so that the time limit is checked.
            meter.count(1, 0)?;
        }
        Ok(cycles)
    }

    fn index(&self, cycle: Cycle) -> usize {
        let [first, second, third] = cycle.map(usize::from);
        (first * self.cells + second) * self.cells + third
    }

    /// Gives a cycle its recipe, unless it has one. Returns whether it was new.
    fn insert(&mut self, cycle: Cycle, recipe: Recipe) -> bool {
        let index = self.index(cycle);
        if self.recipes[index].is_some() {
            return false;
        }
        self.recipes[index] = Some(recipe);
        true
    }

    /// How many macros it takes to set a cycle up, if it can be made.
    fn depth(&self, cycle: Cycle) -> Option<u16> {
        match self.recipes[self.index(cycle)]? {
            Recipe::Direct(_) => Some(0),
            Recipe::Conjugate { depth, .. } => Some(depth),
        }
    }

    /// The macro that makes a cycle, built by following its recipe. It is `None` if it has none.
    fn to_macro(&self, cycle: Cycle) -> Option<Macro> {
        match self.recipes[self.index(cycle)]? {
            Recipe::Direct(index) => Some(self.macros[usize::from(index)].clone()),
            Recipe::Conjugate { by, of, .. } => {
                let setup = &self.macros[usize::from(by)];
                Some(self.to_macro(of)?.conjugate(setup))
            }
        }
    }

    /// Of the cycles that bring a tile home and move no tile that is home, the one that takes the
    /// fewest macros for each tile that it brings. `homes` has the goal cell of the tile on each
    /// cell.
    fn best(&self, homes: &[u8]) -> Option<Macro> {
        let home = |cell: u8| homes[usize::from(cell)];
        let misplaced: Vec<u8> = (0..self.cells as u8)
            .filter(|&cell| home(cell) != cell)
            .collect();
        let mut best: Option<Cycle> = None;
        let mut least_cost = u16::MAX;
        for &first in &misplaced {
            let second = home(first);
            for &third in &misplaced {
                let Some(depth) = self.depth([first, second, third]) else {
                    continue;
                };
                let brought =
                    1 + u16::from(home(second) == third) + u16::from(home(third) == first);
                // A factor of 6 keeps the quotient whole.
                let cost = 6 * (1 + depth) / brought;
                if cost < least_cost {
                    least_cost = cost;
                    best = Some([first, second, third]);
                }
            }
        }
        self.to_macro(best?)
    }
}

/// The cycle that a macro makes, written from its cell `first`. The macro must be a short cycle.
fn cycle_from(first: u8, short_cycle: &Macro) -> Cycle {
    let second = short_cycle.image(first);
    let third = short_cycle.image(second);
    let is_swap = third == first;
    if is_swap {
        [first, second, second]
    } else {
        [first, second, third]
    }
}

/// The moves that solve a solvable board. It is `None` only if the random macros never suffice.
pub(super) fn solve(
    puzzle: &Puzzle,
    tiles: &[u8],
    meter: &Meter,
) -> Result<Option<Vec<Edge>>, Stopped> {
    let maker = MacroMaker::new(puzzle);
    let mut path = maker.blanks_home(tiles);
    let mut tiles = tiles.to_vec();
    make_moves(&mut tiles, &path);
    let mut homes = homes_of(&tiles, &puzzle.small_goal());

    let rotations = maker.rotations();
    let mut macros = Vec::new();
    for rotation in &rotations {
        macros.push(rotation.clone());
        macros.push(rotation.inverse());
    }
    let mut random = RandomStream::new([0; 4]);
    for _ in 0..MAX_ROUNDS {
        maker.add_exchanges(&mut macros, &mut random);
        add_three_cycles(&rotations, &mut macros, &mut random);
        let cycles = Cycles::new(&macros, tiles.len(), meter)?;
        while let Some(next) = next_macro(&cycles, &rotations, &homes) {
            homes = next.permute(&homes);
            path.extend(next.moves);
        }
        // The homes are a permutation of the cells, so they are sorted only if every tile is home.
        if homes.is_sorted() {
            return Ok(Some(path));
        }
    }
    Ok(None)
}

/// The goal cell of the tile on each cell, for a board whose blanks are home.
fn homes_of(tiles: &[u8], goal: &[u8]) -> Vec<u8> {
    let mut homes = Vec::with_capacity(tiles.len());
    for (cell, &tile) in tiles.iter().enumerate() {
        let home = if tile == 0 {
            cell
        } else {
            goal.iter()
                .position(|&wanted| wanted == tile)
                .unwrap_or(cell)
        };
        homes.push(home as u8);
    }
    homes
}

/// A macro that brings more tiles home: the best cycle if there is one, and else a turn of a ring.
fn next_macro(cycles: &Cycles, rotations: &[Macro], homes: &[u8]) -> Option<Macro> {
    if let Some(cycle) = cycles.best(homes) {
        return Some(cycle);
    }
    rotations
        .iter()
        .find_map(|rotation| rotation.power_that_sorts(homes))
}
