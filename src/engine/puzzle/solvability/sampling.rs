//! Uniform random boards from a [`PuzzleGroup`].
//!
//! Seeded output never changes, so every choice goes by the numbers of cells and tiles. None
//! depends on how the forest or the classes happen to be numbered.
//!
//! A *placement* is a choice of the cells that hold the blanks. A *class* is a set of tiles that
//! can only take each other's places. Its permutation sends each tile's *point*, which is its index
//! in the class, to an *image*, which is an index in the list of the class's cells.

use super::classes::ClassedTile;
use super::group::{Choice, Group};
use super::puzzle_group::{Component, PuzzleGroup};
use crate::engine::puzzle::RandomStream;

/// A placement of the blanks, as its rank among the `count` placements that agree with the cells
/// that are decided so far.
struct RankedPlacement {
    rank: usize,
    count: usize,
}

impl RankedPlacement {
    /// Decides the next cell, and returns whether it is blank. `undecided` is what is left of the
    /// cell's component. The placements with a tile on the cell rank first.
    fn next_is_blank(&mut self, undecided: Component) -> bool {
        let with_tile = self.count * (undecided.cells - undecided.blanks) / undecided.cells;
        if self.rank < with_tile {
            self.count = with_tile;
            return false;
        }
        self.rank -= with_tile;
        self.count -= with_tile;
        true
    }
}

/// The permutation of a class's `cells` that `choices` select from its `group`. With `by_rank` the
/// images that are left stay in order, which takes quadratic time.
fn permutation_of_class(
    group: Group,
    cells: &[usize],
    choices: &[Choice],
    by_rank: bool,
) -> Vec<u32> {
    // The images start in the order of their cells, which does not depend on the forest.
    let mut images: Vec<u32> = (0..cells.len() as u32).collect();
    images.sort_unstable_by_key(|&image| cells[image as usize]);
    group.element(choices, |rank| {
        if by_rank {
            images.remove(rank)
        } else {
            images.swap_remove(rank)
        }
    })
}

impl PuzzleGroup {
    /// Fills `tiles` with a solvable board. It places the blanks, and then each tile in turn on one
    /// of the cells that the tile can still have.
    ///
    /// With `by_rank`, each random number is a rank among the options in ascending order. That
    /// takes quadratic time, and the placements must be few enough to count in 32 bits.
    pub(in crate::engine::puzzle) fn draw(
        &self,
        by_rank: bool,
        random: &mut RandomStream,
        tiles: &mut [u32],
    ) {
        self.place_blanks(by_rank, random, tiles);
        let groups = &self.classes.groups;
        // These lists have an entry for each class.
        let mut cells = vec![Vec::new(); groups.len()];
        let mut choices = vec![Vec::new(); groups.len()];
        for ClassedTile { class, cell } in self.classes.classify(tiles) {
            cells[class].push(cell);
        }
        for home in &self.homes {
            let class = home.class as usize;
            let options = groups[class].orbit_size(cells[class].len(), choices[class].len());
            choices[class].push(Choice {
                point: home.point as usize,
                rank: random.below(options),
            });
        }

        let permutations: Vec<Vec<u32>> = (0..groups.len())
            .map(|class| {
                permutation_of_class(groups[class], &cells[class], &choices[class], by_rank)
            })
            .collect();
        for (home, tile) in self.homes.iter().zip(1..) {
            let class = home.class as usize;
            let image = permutations[class][home.point as usize];
            let cell = cells[class][image as usize];
            tiles[cell] = tile;
        }
    }

    /// Writes 0 on each cell that gets a blank, and 1 on the others. Placements are ranked as
    /// binary numbers in which bit `c` says that cell `c` is blank, so the last cell is decided
    /// first.
    fn place_blanks(&self, by_rank: bool, random: &mut RandomStream, tiles: &mut [u32]) {
        let mut remaining = self.components.clone();
        let mut ranked = None;
        if by_rank {
            let count = self.placements() as usize;
            let rank = random.below(count);
            ranked = Some(RankedPlacement { rank, count });
        }
        for (tile, &component) in tiles.iter_mut().zip(&self.component_of).rev() {
            let left = &mut remaining[component as usize];
            let is_blank = match &mut ranked {
                Some(placement) => placement.next_is_blank(*left),
                None => random.below(left.cells) < left.blanks,
            };
            left.cells -= 1;
            left.blanks -= usize::from(is_blank);
            *tile = u32::from(!is_blank);
        }
    }

    /// Fills `tiles` with an unsolvable board, for a goal whose tiles are all in one component and
    /// can take any order. Such a board has a tile outside that component.
    ///
    /// With `t` tiles on `n` cells, as few as `t` boards in `n` may be such. So an attempt chooses
    /// only the tiles' cells, and all attempts together are expected to take linear time.
    pub(in crate::engine::puzzle) fn draw_outside_component(
        &self,
        random: &mut RandomStream,
        tiles: &mut [u32],
    ) {
        // In the goal, every other component is all blanks.
        let is_outside = |&cell: &u32| {
            let component = self.components[self.component_of[cell as usize] as usize];
            component.blanks == component.cells
        };
        let mut cells: Vec<u32> = (0..tiles.len() as u32).collect();
        let count = self.homes.len();
        loop {
            // A partial shuffle puts the tiles' cells first.
            for at in 0..count {
                cells.swap(at, at + random.below(tiles.len() - at));
            }
            if cells[..count].iter().any(is_outside) {
                break;
            }
        }
        tiles.fill(0);
        for (&cell, tile) in cells[..count].iter().zip(1..) {
            tiles[cell as usize] = tile;
        }
    }
}
