//! Macros for [conjugation](super::conjugation): runs of moves that start and end with the blanks on
//! their goal cells.
//!
//! Blanks travel along one spanning forest of the cells. Each edge outside the forest closes a ring,
//! and turning those rings makes every permutation that one blank can. With a second blank, two tiles
//! can also pass each other at a junction.

use super::whole_board::{Edge, undone};
use crate::engine::puzzle::{Puzzle, RandomStream, blank_cells, ones};

/// How many exchanges are tried at each junction in a round, and how many commutators for two rings.
const TRIES: usize = 16;

#[derive(Clone)]
pub(super) struct Macro {
    pub(super) moves: Vec<Edge>,
    /// Where it takes the tile on each cell.
    images: Vec<u8>,
}

impl Macro {
    pub(super) fn image(&self, cell: u8) -> u8 {
        self.images[usize::from(cell)]
    }

    /// The cells whose tiles it moves.
    pub(super) fn support(&self) -> Vec<u8> {
        (0..self.images.len() as u8)
            .filter(|&cell| self.image(cell) != cell)
            .collect()
    }

    /// What is on each cell after it, given what was there before.
    pub(super) fn permute(&self, before: &[u8]) -> Vec<u8> {
        let mut after = before.to_vec();
        self.images
            .iter()
            .zip(before)
            .for_each(|(&image, &item)| after[usize::from(image)] = item);
        after
    }

    fn then(&self, next: &Self) -> Self {
        let images = self.images.iter().map(|&cell| next.image(cell)).collect();
        Self {
            moves: [&self.moves[..], &next.moves].concat(),
            images,
        }
    }

    pub(super) fn inverse(&self) -> Self {
        Self {
            moves: undone(&self.moves),
            images: self.permute(&Vec::from_iter(0..self.images.len() as u8)),
        }
    }

    /// The same permutation, on the cells that `setup` takes its cells to.
    pub(super) fn conjugate(&self, setup: &Self) -> Self {
        setup.inverse().then(self).then(setup)
    }

    /// It moves only tiles near the cells that both macros move.
    fn commutator(&self, other: &Self) -> Self {
        self.inverse().then(&self.conjugate(other))
    }

    /// The repetition of a rotation that brings each of its tiles home, if they are not home already.
    pub(super) fn power_that_sorts(&self, homes: &[u8]) -> Option<Self> {
        let support = self.support();
        let sorts = |power: &Self| {
            support
                .iter()
                .all(|&cell| power.image(cell) == homes[usize::from(cell)])
        };
        let both_ways = [self.clone(), self.inverse()].map(|turn| {
            let powers = std::iter::successors(Some(turn.clone()), |power| Some(power.then(&turn)));
            powers.take(support.len() / 2).find(sorts)
        });
        both_ways.into_iter().flatten().next()
    }
}

fn mask(cells: &[u8]) -> u64 {
    cells.iter().fold(0, |mask, cell| mask | 1 << cell)
}

/// Moves each tile along `way` to the next tile's cell, and the last to the end, which must be blank.
/// If the way starts with a tile, that leaves a blank there and the cells between as full as they were.
fn shift(way: &[u8], blanks: u64) -> Vec<Edge> {
    let (mut moves, mut end) = (Vec::new(), way.len() - 1);
    for at in (0..end).rev().filter(|&at| blanks >> way[at] & 1 == 0) {
        moves.extend(way[at..=end].windows(2).map(|cells| [cells[0], cells[1]]));
        end = at;
    }
    moves
}

/// Makes the macros of one puzzle.
pub(super) struct Macros<'a> {
    puzzle: &'a Puzzle,
    goal_blanks: u64,
    /// The way from the root of its tree to each cell. It is empty where no blank can come.
    ways: Vec<Vec<u8>>,
}

impl<'a> Macros<'a> {
    pub(super) fn new(puzzle: &'a Puzzle) -> Self {
        let (goal_blanks, mut ways) = (
            blank_cells(puzzle.goal_numbers()),
            vec![Vec::new(); puzzle.cells()],
        );
        for root in ones(goal_blanks) {
            let mut queue = std::collections::VecDeque::from([vec![root as u8]]);
            while let Some(way) = queue.pop_front() {
                let cell = usize::from(way[way.len() - 1]);
                if ways[cell].is_empty() {
                    queue.extend(puzzle.links()[cell].map(|next| [&way[..], &[next]].concat()));
                    ways[cell] = way;
                }
            }
        }
        Self {
            puzzle,
            goal_blanks,
            ways,
        }
    }

    /// The cells from one to another through the forest, if they are in one tree.
    fn way(&self, from: usize, to: usize) -> Option<Vec<u8>> {
        let (up, down) = (&self.ways[from], &self.ways[to]);
        let fork = up
            .iter()
            .zip(down)
            .take_while(|(one, other)| one == other)
            .count()
            .checked_sub(1)?;
        Some(
            up[fork..]
                .iter()
                .rev()
                .chain(&down[fork + 1..])
                .copied()
                .collect(),
        )
    }

    /// The way from `cell` to the nearest of `cells`.
    fn way_to_nearest(&self, cell: usize, cells: u64) -> Option<Vec<u8>> {
        ones(cells)
            .filter_map(|other| self.way(cell, other))
            .min_by_key(Vec::len)
    }

    /// Moves that put blanks on all of `wanted`, and where the blanks are then.
    fn gather(&self, mut blanks: u64, wanted: u64) -> (Vec<Edge>, u64) {
        let mut moves = Vec::new();
        for cell in ones(wanted & !blanks) {
            let Some(way) = self.way_to_nearest(cell, blanks & !wanted) else {
                continue;
            };
            moves.extend(shift(&way, blanks));
            blanks ^= 1 << cell | 1 << way[way.len() - 1];
        }
        (moves, blanks)
    }

    /// Moves that bring the blanks of a solvable board to their goal cells.
    pub(super) fn blanks_home(&self, tiles: &[u8]) -> Vec<Edge> {
        self.gather(blank_cells(tiles), self.goal_blanks).0
    }

    /// The macro that makes `setup`, then `moves`, and then takes the setup back.
    fn around(&self, setup: &[Edge], moves: &[Edge]) -> Macro {
        let moves = [setup, moves, &undone(setup)].concat();
        let mut sources = Vec::from_iter(0..self.puzzle.cells() as u8);
        moves
            .iter()
            .for_each(|&[from, to]| sources.swap(from.into(), to.into()));
        ones(self.goal_blanks).for_each(|cell| sources[cell] = cell as u8);
        Macro {
            moves,
            images: Macro {
                moves: Vec::new(),
                images: sources,
            }
            .inverse()
            .images,
        }
    }

    /// A macro for each ring that has tiles, which turns them by one.
    pub(super) fn rotations(&self) -> Vec<Macro> {
        let rotation = |(one, other): (usize, usize)| {
            let mut ring = self
                .way(one, other)
                .filter(|ring| one < other && ring.len() > 2)?;
            let top = ring
                .iter()
                .min_by_key(|&&cell| self.ways[usize::from(cell)].len())?;
            let (setup, blanks) = self.gather(self.goal_blanks, 1 << top);
            // The ring is made to start with a tile and end with a blank.
            let is_blank = |at: usize| blanks >> ring[at % ring.len()] & 1 == 1;
            let last = (0..ring.len()).find(|&at| is_blank(at) && !is_blank(at + 1))?;
            ring.rotate_left(last + 1);
            Some(self.around(
                &setup,
                &[shift(&ring, blanks), vec![[ring[ring.len() - 1], ring[0]]]].concat(),
            ))
        };
        let cells = self.puzzle.links().iter().enumerate();
        cells
            .flat_map(|(cell, links)| links.map(|next| (cell, next.into())))
            .filter_map(rotation)
            .collect()
    }

    /// Adds some macros that swap two tiles or cycle three, on cells that no such macro has joined yet.
    pub(super) fn add_short_cycles(
        &self,
        rotations: &[Macro],
        macros: &mut Vec<Macro>,
        random: &mut RandomStream,
    ) {
        for junction in (0..self.puzzle.cells()).flat_map(|cell| [cell; TRIES]) {
            let exchange = self.exchange(junction, random);
            macros.extend(exchange.filter(|new| macros.iter().all(|old| old.images != new.images)));
        }
        for (one, other) in rotations
            .iter()
            .flat_map(|one| rotations.iter().map(move |other| (one, other)))
        {
            let cells = mask(&one.support()) | mask(&other.support());
            let is_short_cycle_there = |known: &Macro| {
                let support = known.support();
                matches!(support.len(), 2 | 3) && mask(&support) & !cells == 0
            };
            if !macros.iter().any(is_short_cycle_there) {
                macros.extend(
                    three_cycle(one, other, random)
                        .iter()
                        .flat_map(|cycle| [cycle.clone(), cycle.inverse()]),
                );
            }
        }
    }

    /// A macro that swaps two tiles at a junction, by way of a blank there and one on a third arm. Which
    /// tiles those are depends on where the other blanks wait, which is in random clusters.
    fn exchange(&self, junction: usize, random: &mut RandomStream) -> Option<Macro> {
        let centre = junction as u8;
        let mut arms = Vec::from_iter(
            self.puzzle.links()[junction]
                .into_iter()
                .filter(|&arm| arm != centre),
        );
        random.shuffle(&mut arms);
        let &[one, other, spare] = arms.first_chunk()?;
        let tree = Vec::from_iter(
            (0..self.puzzle.cells()).filter(|&cell| self.way(junction, cell).is_some()),
        );
        let tree_mask: u64 = tree.iter().map(|cell| 1 << cell).sum();
        let others = ((self.goal_blanks & tree_mask).count_ones() as usize).checked_sub(2)?;
        let (mut wanted, mut cluster) = (mask(&[centre, spare]), junction);
        for placed in 0..others {
            if placed == 0 || random.below(others) == 0 {
                cluster = tree[random.below(tree.len())];
            }
            wanted |= 1
                << self
                    .way_to_nearest(cluster, !wanted & tree_mask & !mask(&[one, other]))?
                    .last()?;
        }
        let moves = [
            [one, centre],
            [centre, spare],
            [other, centre],
            [centre, one],
            [spare, centre],
            [centre, other],
        ];
        Some(self.around(&self.gather(self.goal_blanks, wanted).0, &moves))
    }
}

/// A cycle of three tiles from two rings that meet. Their commutator is one already, or else it is two
/// swaps. Then its commutator with a conjugate is one, if the two have just one cell in common.
fn three_cycle(one: &Macro, other: &Macro, random: &mut RandomStream) -> Option<Macro> {
    let (swaps, is_three_cycle) = (one.commutator(other), |cycle: &Macro| {
        cycle.support().len() == 3
    });
    if swaps.support().len() <= 3 {
        return Some(swaps).filter(is_three_cycle);
    }
    let turn = |before: &Macro| Some(before.conjugate([one, other][random.below(2)]));
    let conjugates = std::iter::successors(Some(swaps.clone()), turn).take(TRIES);
    conjugates
        .map(|conjugate| swaps.commutator(&conjugate))
        .find(is_three_cycle)
}
