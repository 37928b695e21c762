//! Solves any solvable board of up to 64 cells, whatever its walls and blanks, in many moves.
//!
//! With the blanks on their goal cells, what is left is a permutation of the tiles. Each *macro*, which
//! is a run of moves that brings the blanks back, is a permutation too. If one cycles just three tiles,
//! or swaps two, then any others can be brought to those cells, cycled, and taken back the way they
//! came. That is conjugation, and it sorts the board a tile at a time (Kornhauser, Miller and Spirakis,
//! 1984). Tiles on a plain ring can only be turned, which is done last.

use std::collections::VecDeque;

use super::macros::{Macro, Macros};
use super::meter::{Meter, Stopped};
use super::whole_board::Edge;
use crate::engine::puzzle::{Puzzle, RandomStream};

pub(super) const MAX_CELLS: usize = 64;
/// Macros are drawn at random, and nearly always suffice the first time. This many tries is ample.
const MAX_ROUNDS: usize = 64;

/// The tile on the first cell goes to the second, that one's to the third, and that one's to the first.
/// A swap has its second cell twice.
type Cycle = [u8; 3];

/// How to make a cycle.
#[derive(Clone, Copy)]
enum Recipe {
    /// By the macro of this index.
    Direct(u16),
    /// By undoing that macro, making the cycle that its tiles are then on, and making the macro.
    Conjugate { by: u16, of: Cycle, depth: u16 },
}

/// Every cycle that some macros can make.
struct Cycles<'a> {
    macros: &'a [Macro],
    cells: usize,
    recipes: Vec<Option<Recipe>>,
}

impl<'a> Cycles<'a> {
    /// A breadth-first search from the macros that are cycles themselves.
    fn new(macros: &'a [Macro], cells: usize, meter: &mut Meter) -> Result<Self, Stopped> {
        let (mut cycles, mut queue) = (
            Self {
                macros,
                cells,
                recipes: vec![None; cells.pow(3)],
            },
            VecDeque::new(),
        );
        for (own, index) in macros.iter().zip(0..) {
            if let [_, _] | [_, _, _] = own.support()[..] {
                for first in own.support() {
                    let (second, third) = (own.image(first), own.image(own.image(first)));
                    let cycle = [first, second, if third == first { second } else { third }];
                    queue.extend(cycles.add(cycle, Recipe::Direct(index)));
                }
            }
        }
        while let Some(of) = queue.pop_front() {
            let depth = cycles.depth(of).unwrap_or_default() + 1;
            for (setup, by) in macros.iter().zip(0..) {
                queue.extend(cycles.add(
                    of.map(|cell| setup.image(cell)),
                    Recipe::Conjugate { by, of, depth },
                ));
            }
            meter.count(1, 0)?;
        }
        Ok(cycles)
    }

    fn index(&self, cycle: Cycle) -> usize {
        cycle
            .iter()
            .fold(0, |index, &cell| index * self.cells + usize::from(cell))
    }

    /// Returns the cycle if it is new.
    fn add(&mut self, cycle: Cycle, recipe: Recipe) -> Option<Cycle> {
        let index = self.index(cycle);
        self.recipes[index]
            .is_none()
            .then(|| self.recipes[index] = Some(recipe))
            .map(|()| cycle)
    }

    /// How many macros it takes to set a cycle up, if it can be made.
    fn depth(&self, cycle: Cycle) -> Option<u16> {
        self.recipes[self.index(cycle)].map(|recipe| {
            if let Recipe::Conjugate { depth, .. } = recipe {
                depth
            } else {
                0
            }
        })
    }

    fn to_macro(&self, cycle: Cycle) -> Option<Macro> {
        Some(match self.recipes[self.index(cycle)]? {
            Recipe::Direct(index) => self.macros[usize::from(index)].clone(),
            Recipe::Conjugate { by, of, .. } => {
                self.to_macro(of)?.conjugate(&self.macros[usize::from(by)])
            }
        })
    }

    /// Of the cycles that bring a tile home and move no tile that is home, one that brings most for its
    /// setting up. `homes` has the goal cell of the tile on each cell.
    fn best(&self, homes: &[u8]) -> Option<Macro> {
        let home = |cell: u8| homes[usize::from(cell)];
        let misplaced = || (0..self.cells as u8).filter(|&cell| home(cell) != cell);
        let cycles =
            misplaced().flat_map(|first| misplaced().map(move |third| [first, home(first), third]));
        let cost = |cycle @ [first, second, third]: Cycle| {
            let brought = 1 + u16::from(home(second) == third) + u16::from(home(third) == first);
            Some((6 * (1 + self.depth(cycle)?) / brought, cycle))
        };
        self.to_macro(cycles.filter_map(cost).min()?.1)
    }
}

/// The moves that solve a solvable board. It is `None` only if the random macros never suffice.
pub(super) fn solve(
    puzzle: &Puzzle,
    tiles: &[u8],
    meter: &mut Meter,
) -> Result<Option<Vec<Edge>>, Stopped> {
    let (source, goal, mut tiles) = (Macros::new(puzzle), puzzle.small_goal(), tiles.to_vec());
    let mut path = source.blanks_home(&tiles);
    path.iter()
        .for_each(|&[from, to]| tiles.swap(from.into(), to.into()));
    let home = |(cell, &tile): (usize, &u8)| match tile {
        0 => cell as u8,
        _ => goal
            .iter()
            .position(|&wanted| wanted == tile)
            .unwrap_or(cell) as u8,
    };
    let mut homes = Vec::from_iter(tiles.iter().enumerate().map(home));
    let (rotations, mut random) = (source.rotations(), RandomStream::new([0; 4]));
    let mut macros = Vec::from_iter(
        rotations
            .iter()
            .flat_map(|rotation| [rotation.clone(), rotation.inverse()]),
    );
    for _ in 0..MAX_ROUNDS {
        source.add_short_cycles(&rotations, &mut macros, &mut random);
        let cycles = Cycles::new(&macros, tiles.len(), meter)?;
        let turn = |homes: &[u8]| {
            rotations
                .iter()
                .find_map(|rotation| rotation.power_that_sorts(homes))
        };
        while let Some(next) = cycles.best(&homes).or_else(|| turn(&homes)) {
            homes = next.permute(&homes);
            path.extend(next.moves);
        }
        if homes.is_sorted() {
            return Ok(Some(path));
        }
    }
    Ok(None)
}
