//! Uniform random boards from a [`PuzzleGroup`].
//!
//! Seeded output never changes, so every choice goes by the numbers of cells and tiles. None depends
//! on how the forest or the classes happen to be numbered.

use super::PuzzleGroup;
use crate::engine::puzzle::RandomStream;

impl PuzzleGroup {
    /// Fills `tiles` with a solvable board. It places the blanks, and then each tile in turn on one
    /// of the cells that the tile can still have.
    ///
    /// With `by_rank`, each random number is a rank among the options in ascending order. That takes
    /// quadratic time, and the placements must be few enough to count in 32 bits.
    pub(in crate::engine::puzzle) fn draw(
        &self,
        by_rank: bool,
        random: &mut RandomStream,
        tiles: &mut [u32],
    ) {
        self.place_blanks(by_rank, random, tiles);
        let mut cells = vec![Vec::new(); self.classes.groups.len()];
        self.classes
            .classify(tiles)
            .for_each(|(class, cell)| cells[class].push(cell));

        let mut choices = vec![Vec::new(); cells.len()];
        for home in &self.homes {
            let class = home.class as usize;
            let options =
                self.classes.groups[class].orbit_size(cells[class].len(), choices[class].len());
            choices[class].push((home.point as usize, random.below(options)));
        }

        let element = |class: usize| {
            let mut images = Vec::from_iter(0..cells[class].len() as u32);
            images.sort_unstable_by_key(|&image| cells[class][image as usize]);
            let take = |rank| {
                if by_rank {
                    images.remove(rank)
                } else {
                    images.swap_remove(rank)
                }
            };
            self.classes.groups[class].element(&choices[class], take)
        };
        let elements = Vec::from_iter((0..cells.len()).map(element));
        for (home, tile) in self.homes.iter().zip(1..) {
            let image = elements[home.class as usize][home.point as usize];
            tiles[cells[home.class as usize][image as usize]] = tile;
        }
    }

    /// Writes 0 on each cell that gets a blank, and 1 on the others. Placements are ranked as binary
    /// numbers in which bit `c` says that cell `c` is blank.
    fn place_blanks(&self, by_rank: bool, random: &mut RandomStream, tiles: &mut [u32]) {
        let mut remaining = self.components.clone();
        // The chosen placement's rank among those that agree with the cells so far, and their count.
        let mut ranked = by_rank
            .then(|| self.placements() as usize)
            .map(|count| (random.below(count), count));
        for (tile, &component) in tiles.iter_mut().zip(&self.component_of).rev() {
            let left = &mut remaining[component as usize];
            let is_blank = match &mut ranked {
                None => random.below(left.cells) < left.blanks,
                Some((rank, count)) => {
                    let with_tile = *count * (left.cells - left.blanks) / left.cells;
                    let is_blank = *rank >= with_tile;
                    (*rank, *count) = if is_blank {
                        (*rank - with_tile, *count - with_tile)
                    } else {
                        (*rank, with_tile)
                    };
                    is_blank
                }
            };
            left.cells -= 1;
            left.blanks -= usize::from(is_blank);
            *tile = u32::from(!is_blank);
        }
    }

    /// Fills `tiles` with a board that has a tile outside the one component that holds the goal's
    /// tiles. With `t` tiles on `n` cells, as few as `t` boards in `n` may be such. So an attempt
    /// chooses only the tiles' cells, and all attempts together are expected to take linear time.
    pub(in crate::engine::puzzle) fn draw_outside_component(
        &self,
        random: &mut RandomStream,
        tiles: &mut [u32],
    ) {
        let is_outside = |&cell: &u32| {
            let component = self.components[self.component_of[cell as usize] as usize];
            component.blanks == component.cells
        };
        let (mut cells, count) = (Vec::from_iter(0..tiles.len() as u32), self.homes.len());
        loop {
            (0..count).for_each(|at| cells.swap(at, at + random.below(tiles.len() - at)));
            if cells[..count].iter().any(is_outside) {
                break;
            }
        }
        tiles.fill(0);
        cells[..count]
            .iter()
            .zip(1..)
            .for_each(|(&cell, tile)| tiles[cell as usize] = tile);
    }
}
