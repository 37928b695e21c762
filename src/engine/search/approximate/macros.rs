//! Macros for [conjugation](super::conjugation): runs of moves that start and end with the blanks
//! on their goal cells.
//!
//! Blanks travel along one spanning forest of the cells. Each edge outside the forest closes a
//! ring, and turning those rings makes every permutation that one blank can. With a second blank,
//! two tiles can also pass each other at a junction.
//!
//! A *way* is a list of cells, each next to the one before. A macro's *support* is the cells whose
//! tiles it moves. A *rotation* is a macro that turns one ring by one tile, and an *exchange* swaps
//! two tiles at a junction, whose neighbours are its *arms*.

use std::collections::VecDeque;

use super::whole_board::{Edge, make_moves, undone};
use crate::engine::puzzle::{Puzzle, RandomStream, blank_cells, ones};

/// How many exchanges are tried at each junction in a round, and how many commutators for two
/// rings.
const TRIES: usize = 16;

/// A run of moves, and the permutation of the tiles that it makes.
#[derive(Clone)]
pub(super) struct Macro {
    pub(super) moves: Vec<Edge>,
    /// Where it takes the tile on each cell.
    images: Vec<u8>,
}

impl Macro {
    /// Where it takes the tile on `cell`.
    pub(super) fn image(&self, cell: u8) -> u8 {
        self.images[usize::from(cell)]
    }

    /// The cells whose tiles it moves.
    pub(super) fn support(&self) -> Vec<u8> {
        (0..self.images.len() as u8)
            .filter(|&cell| self.image(cell) != cell)
            .collect()
    }

    /// A bit for each cell whose tile it moves.
    fn support_mask(&self) -> u64 {
        let mut mask = 0;
        for (cell, &image) in self.images.iter().enumerate() {
            mask |= u64::from(usize::from(image) != cell) << cell;
        }
        mask
    }

    /// Whether it swaps two tiles or cycles three, and moves no others.
    pub(super) fn is_short_cycle(&self) -> bool {
        matches!(self.support_mask().count_ones(), 2 | 3)
    }

    /// What is on each cell after it, given what was there before.
    pub(super) fn permute(&self, before: &[u8]) -> Vec<u8> {
        let mut after = before.to_vec();
        for (&image, &item) in self.images.iter().zip(before) {
            after[usize::from(image)] = item;
        }
        after
    }

    fn followed_by(&self, next: &Self) -> Self {
        Self {
            moves: [&self.moves[..], &next.moves].concat(),
            images: self.images.iter().map(|&cell| next.image(cell)).collect(),
        }
    }

    pub(super) fn inverse(&self) -> Self {
        Self {
            moves: undone(&self.moves),
            images: inverse_permutation(&self.images),
        }
    }

    /// A macro that permutes as this one does, but on the cells that `setup` takes its cells to.
    pub(super) fn conjugate(&self, setup: &Self) -> Self {
        setup.inverse().followed_by(self).followed_by(setup)
    }

    /// The commutator of two macros: undo this one, undo `other`, make this one, and make `other`.
    /// It moves only tiles near the cells that both of them move.
    fn commutator(&self, other: &Self) -> Self {
        self.inverse().followed_by(&self.conjugate(other))
    }

    /// The repetition of this rotation, either way round, that brings each of its tiles home. It is
    /// `None` if there is none, or if they are home already. `homes` has the goal cell of the tile
    /// on each cell.
    pub(super) fn power_that_sorts(&self, homes: &[u8]) -> Option<Self> {
        let support = self.support();
        for turn in [self.clone(), self.inverse()] {
            let mut power = turn.clone();
            // More than half of a full turn is shorter the other way round.
            for _ in 0..support.len() / 2 {
                let goes_home = |&cell: &u8| power.image(cell) == homes[usize::from(cell)];
                if support.iter().all(goes_home) {
                    return Some(power);
                }
                power = power.followed_by(&turn);
            }
        }
        None
    }
}

fn inverse_permutation(images: &[u8]) -> Vec<u8> {
    let mut sources = vec![0; images.len()];
    for (cell, &image) in images.iter().enumerate() {
        sources[usize::from(image)] = cell as u8;
    }
    sources
}

/// A bit for each of `cells`.
fn mask(cells: &[u8]) -> u64 {
    cells.iter().fold(0, |mask, cell| mask | 1 << cell)
}

/// Moves each tile along `way` to the next tile's cell, and the last to the end, which must be
/// blank. If the way starts with a tile, that leaves a blank there, and the cells between as full
/// as they were: `A B _ C _` becomes `_ A _ B C`. `blanks` has a bit for each blank cell.
fn shift(way: &[u8], blanks: u64) -> Vec<Edge> {
    let mut moves = Vec::new();
    let mut end = way.len() - 1;
    for start in (0..way.len() - 1).rev() {
        let has_tile = blanks >> way[start] & 1 == 0;
        if has_tile {
            for at in start..end {
                moves.push([way[at].into(), way[at + 1].into()]);
            }
            end = start;
        }
    }
    moves
}

/// Moves that bring blanks to some cells.
struct Gathering {
    moves: Vec<Edge>,
    /// A bit for each cell that is blank afterwards.
    blanks: u64,
}

/// Makes the macros of one puzzle.
pub(super) struct MacroMaker<'a> {
    puzzle: &'a Puzzle,
    /// A bit for each cell that is blank in the goal.
    goal_blanks: u64,
    /// The way from the root of its tree to each cell. It is empty where no blank can come.
    ways: Vec<Vec<u8>>,
}

impl<'a> MacroMaker<'a> {
    /// Grows the spanning forest, breadth first from the goal's blanks.
    pub(super) fn new(puzzle: &'a Puzzle) -> Self {
        let goal_blanks = blank_cells(puzzle.goal_numbers());
        let mut ways = vec![Vec::new(); puzzle.cells()];
        for root in ones(goal_blanks) {
            let mut queue = VecDeque::from([vec![root as u8]]);
            while let Some(way) = queue.pop_front() {
                let cell = usize::from(way[way.len() - 1]);
                if !ways[cell].is_empty() {
                    continue;
                }
                for next in puzzle.links()[cell] {
                    queue.push_back([&way[..], &[next]].concat());
                }
                ways[cell] = way;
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
        let up = &self.ways[from];
        let down = &self.ways[to];
        let shared = up
            .iter()
            .zip(down)
            .take_while(|(one, other)| one == other)
            .count();
        if shared == 0 {
            return None;
        }
        // The way goes up to the last cell that both share, and then down from it.
        let mut way = up[shared - 1..].to_vec();
        way.reverse();
        way.extend(&down[shared..]);
        Some(way)
    }

    /// The way from `cell` to the nearest of `cells`.
    fn way_to_nearest(&self, cell: usize, cells: u64) -> Option<Vec<u8>> {
        ones(cells)
            .filter_map(|other| self.way(cell, other))
            .min_by_key(Vec::len)
    }

    /// Moves that bring a blank to each of the `wanted` cells that one can reach, starting with
    /// blanks on the cells `blanks`. Each takes the nearest blank that is not on a wanted cell.
    fn gather(&self, mut blanks: u64, wanted: u64) -> Gathering {
        let mut moves = Vec::new();
        for cell in ones(wanted & !blanks) {
            let Some(way) = self.way_to_nearest(cell, blanks & !wanted) else {
                continue;
            };
            moves.extend(shift(&way, blanks));
            let spare_blank = way[way.len() - 1];
            blanks ^= 1 << cell | 1 << spare_blank;
        }
        Gathering { moves, blanks }
    }

    /// Moves that bring the blanks of a solvable board to their goal cells.
    pub(super) fn blanks_home(&self, tiles: &[u8]) -> Vec<Edge> {
        self.gather(blank_cells(tiles), self.goal_blanks).moves
    }

    /// The macro that makes `setup`, then `moves`, and then takes the setup back.
    fn with_setup(&self, setup: &[Edge], moves: &[Edge]) -> Macro {
        let moves = [setup, moves, &undone(setup)].concat();
        let mut sources: Vec<u8> = (0..self.puzzle.cells() as u8).collect();
        make_moves(&mut sources, &moves);
        // Blanks are all alike, so it does not count if they have changed places.
        for cell in ones(self.goal_blanks) {
            sources[cell] = cell as u8;
        }
        Macro {
            moves,
            images: inverse_permutation(&sources),
        }
    }

    /// A macro for each ring that has tiles, which turns them by one.
    pub(super) fn rotations(&self) -> Vec<Macro> {
        let mut rotations = Vec::new();
        for (cell, links) in self.puzzle.links().iter().enumerate() {
            for neighbour in links.map(usize::from) {
                if cell < neighbour
                    && let Some(rotation) = self.rotation(cell, neighbour)
                {
                    rotations.push(rotation);
                }
            }
        }
        rotations
    }

    /// The macro that turns the ring which the edge between two neighbours closes. It is `None` if
    /// the edge closes no ring, or the ring has no tiles.
    fn rotation(&self, cell: usize, neighbour: usize) -> Option<Macro> {
        let mut ring = self.way(cell, neighbour)?;
        let is_edge_of_forest = ring.len() <= 2;
        if is_edge_of_forest {
            return None;
        }
        let depth = |cell: u8| self.ways[usize::from(cell)].len();
        let nearest_root = ring.iter().copied().min_by_key(|&cell| depth(cell))?;
        let setup = self.gather(self.goal_blanks, 1 << nearest_root);
        // The ring is made to start with a tile and end with a blank.
        let is_blank = |at: usize| setup.blanks >> ring[at % ring.len()] & 1 == 1;
        let last = (0..ring.len()).find(|&at| is_blank(at) && !is_blank(at + 1))?;
        ring.rotate_left(last + 1);
        let mut moves = shift(&ring, setup.blanks);
        moves.push([ring[ring.len() - 1].into(), ring[0].into()]);
        Some(self.with_setup(&setup.moves, &moves))
    }

    /// Adds some random macros that swap two tiles at a junction, except those whose permutation is
    /// in `macros` already.
    pub(super) fn add_exchanges(&self, macros: &mut Vec<Macro>, random: &mut RandomStream) {
        for junction in 0..self.puzzle.cells() {
            for _ in 0..TRIES {
                if let Some(new) = self.exchange(junction, random)
                    && macros.iter().all(|old| old.images != new.images)
                {
                    macros.push(new);
                }
            }
        }
    }

    /// A macro that swaps the tiles on two arms of a junction, by way of a blank there and one on a
    /// third arm. Which tiles those are depends on where the other blanks wait.
    fn exchange(&self, junction: usize, random: &mut RandomStream) -> Option<Macro> {
        let centre = junction as u8;
        let links = self.puzzle.links()[junction];
        let mut arms: Vec<u8> = links.into_iter().filter(|&arm| arm != centre).collect();
        random.shuffle(&mut arms);
        // A cell with fewer than three arms is no junction.
        let &[one, other, spare] = arms.first_chunk()?;
        let needed = mask(&[centre, spare]);
        let avoided = mask(&[one, other]);
        let blanks = self.random_blanks(junction, needed, avoided, random)?;
        let setup = self.gather(self.goal_blanks, blanks);
        let moves = [
            [one, centre],
            [centre, spare],
            [other, centre],
            [centre, one],
            [spare, centre],
            [centre, other],
        ];
        let moves = moves.map(|edge| edge.map(u16::from));
        Some(self.with_setup(&setup.moves, &moves))
    }

    /// A bit for a cell for each blank in the tree of `junction`: the two `needed` cells, and
    /// random clusters of others that are not `avoided`. It is `None` if the tree has too few
    /// blanks or cells.
    fn random_blanks(
        &self,
        junction: usize,
        needed: u64,
        avoided: u64,
        random: &mut RandomStream,
    ) -> Option<u64> {
        let tree: Vec<usize> = (0..self.puzzle.cells())
            .filter(|&cell| self.way(junction, cell).is_some())
            .collect();
        let tree_mask: u64 = tree.iter().map(|cell| 1 << cell).sum();
        let blanks_in_tree = (self.goal_blanks & tree_mask).count_ones() as usize;
        let other_blanks = blanks_in_tree.checked_sub(2)?;
        let mut chosen = needed;
        let mut cluster = junction;
        for placed in 0..other_blanks {
            let starts_cluster = placed == 0 || random.below(other_blanks) == 0;
            if starts_cluster {
                cluster = tree[random.below(tree.len())];
            }
            let way = self.way_to_nearest(cluster, tree_mask & !chosen & !avoided)?;
            chosen |= 1 << way[way.len() - 1];
        }
        Some(chosen)
    }
}

/// For each two `rotations` whose cells have no short cycle among `macros` yet, tries to add a
/// cycle of three tiles and its inverse.
pub(super) fn add_three_cycles(
    rotations: &[Macro],
    macros: &mut Vec<Macro>,
    random: &mut RandomStream,
) {
    for one in rotations {
        for other in rotations {
            let cells = one.support_mask() | other.support_mask();
            let is_short_cycle_there =
                |known: &Macro| known.support_mask() & !cells == 0 && known.is_short_cycle();
            if macros.iter().any(is_short_cycle_there) {
                continue;
            }
            if let Some(cycle) = three_cycle(one, other, random) {
                let inverse = cycle.inverse();
                macros.push(cycle);
                macros.push(inverse);
            }
        }
    }
}

/// A cycle of three tiles from two rings that meet.
///
/// The commutator of the rings is such a cycle already, or else it is two swaps. The commutator of
/// those swaps with a conjugate of theirs is such a cycle if the two have just one cell in common.
fn three_cycle(one: &Macro, other: &Macro, random: &mut RandomStream) -> Option<Macro> {
    let swaps = one.commutator(other);
    match swaps.support().len() {
        0..3 => return None,
        3 => return Some(swaps),
        _ => {}
    }
    let mut conjugate = swaps.clone();
    for _ in 0..TRIES {
        let ring = [one, other][random.below(2)];
        let cycle = swaps.commutator(&conjugate);
        if cycle.support().len() == 3 {
            return Some(cycle);
        }
        conjugate = conjugate.conjugate(ring);
    }
    None
}
