//! Numbers the boards of a colouring.
//!
//! A board's *order* is its colours in reading order, without the blank. Its *rank* is that order's
//! place among all of them, sorted. Its *index* is its rank times the number of cells, plus the
//! blank's cell. A sideways move keeps the order, so the boards that it joins lie together.
//!
//! The rank is a sum with a *term* for each cell: how many orders start in the same way, but have a
//! lower colour there. That depends only on how many tiles of each colour have come before. A
//! *tally* has those counts as one number, with a digit for each colour.

use super::{Coloured, Colouring, MAX_CELLS};

/// What two neighbouring cells add to a rank and to a tally.
#[derive(Clone, Copy, Default)]
struct Pair {
    /// Its place in a row of `pair_terms`.
    column: u32,
    /// How far it leads on in `pair_terms`.
    stride: u32,
}

pub(super) struct ColourIndex {
    cells: usize,
    /// What a tile of each colour adds to a tally. The blank adds nothing.
    strides: Vec<usize>,
    /// A row for each tally, with the term of each colour and then the number of ways to go on.
    terms: Vec<u32>,
    /// Ranks are added up two cells at a time, which is twice as fast. This has the pair for each
    /// byte of a board, and `pair_terms` has a row for each tally.
    pairs: Box<[Pair; 256]>,
    pair_terms: Vec<u32>,
}

impl ColourIndex {
    pub(super) fn new(colouring: &Colouring) -> Self {
        let counts = colouring.puzzle().colour_counts();
        let mut strides = vec![0];
        let mut tallies = 1;
        for count in &counts[1..] {
            strides.push(tallies);
            tallies *= count + 1;
        }
        let mut index = Self {
            cells: colouring.puzzle().cells(),
            terms: terms_of(&counts, &strides, tallies),
            strides,
            pairs: Box::new([Pair::default(); 256]),
            pair_terms: Vec::new(),
        };
        index.add_pairs(tallies);
        index
    }

    fn add_pairs(&mut self, tallies: usize) {
        let colours = self.strides.len();
        let width = colours * colours;
        self.pair_terms = vec![0; tallies * width];
        for column in 0..width {
            let first = column % colours;
            let second = column / colours;
            self.pairs[first | second << 4] = Pair {
                column: column as u32,
                stride: ((self.strides[first] + self.strides[second]) * width) as u32,
            };
            for tally in 0..tallies - self.strides[first] {
                let of_first = self.terms_at(tally)[first];
                let of_second = self.terms_at(tally + self.strides[first])[second];
                // A pair that no board has after this tally may overflow, and is never read.
                self.pair_terms[tally * width + column] = of_first.wrapping_add(of_second);
            }
        }
    }

    #[inline(always)]
    fn terms_at(&self, tally: usize) -> &[u32] {
        let width = self.strides.len() + 1;
        &self.terms[tally * width..][..width]
    }

    fn orders(&self) -> u32 {
        self.terms_at(0)[self.strides.len()]
    }

    /// How many boards there are.
    pub(super) fn len(&self) -> usize {
        self.orders() as usize * self.cells
    }

    #[inline(always)]
    pub(super) fn rank(&self, board: Coloured) -> usize {
        let bytes = board.to_le_bytes();
        // With a fixed number of bytes the loop is unrolled. Those past the last cell add nothing.
        if self.cells <= 16 {
            self.rank_of_pairs(&bytes[..8])
        } else {
            self.rank_of_pairs(&bytes)
        }
    }

    #[inline(always)]
    fn rank_of_pairs(&self, bytes: &[u8]) -> usize {
        let mut row = 0;
        let mut rank = 0;
        for &byte in bytes {
            let pair = self.pairs[usize::from(byte)];
            rank += self.pair_terms[row + pair.column as usize];
            row += pair.stride as usize;
        }
        rank as usize
    }

    /// The index of the board with this rank and this cell for its blank.
    #[inline(always)]
    pub(super) fn index(&self, rank: usize, blank: usize) -> usize {
        rank * self.cells + blank
    }
}

/// The value of [`ColourIndex::terms`], for so many tiles of each colour from the blank's on.
fn terms_of(counts: &[usize], strides: &[usize], tallies: usize) -> Vec<u32> {
    let colours = counts.len();
    let width = colours + 1;
    let mut terms = vec![0; tallies * width];
    for tally in (0..tallies).rev() {
        let mut with_lower_colour = 0;
        for colour in 1..colours {
            terms[tally * width + colour] = with_lower_colour;
            let used = tally / strides[colour] % (counts[colour] + 1);
            if used < counts[colour] {
                with_lower_colour += terms[(tally + strides[colour]) * width + colours];
            }
        }
        // The last tally has every tile, and so one way to end.
        terms[tally * width + colours] = with_lower_colour.max(1);
    }
    terms
}

/// The orders that start with the same tiles.
#[derive(Clone, Copy, Default)]
struct Prefix {
    tally: usize,
    /// Their first rank, and the one after their last.
    start: u32,
    end: u32,
}

/// Turns indices back into boards. They must not fall, and then each order differs from the one
/// before in only its last few tiles.
pub(super) struct BoardFinder<'a> {
    index: &'a ColourIndex,
    /// The last order that was found, as a board whose blank is on the last cell, and its rank.
    order: Coloured,
    rank: usize,
    /// That order's prefix of each length.
    prefixes: [Prefix; MAX_CELLS],
}

/// A board of a colouring, with the parts of its index.
pub(super) struct RankedBoard {
    pub(super) board: Coloured,
    pub(super) rank: usize,
    pub(super) blank: usize,
}

impl<'a> BoardFinder<'a> {
    pub(super) fn new(index: &'a ColourIndex) -> Self {
        let mut finder = Self {
            index,
            order: 0,
            rank: 0,
            prefixes: [Prefix::default(); MAX_CELLS],
        };
        finder.prefixes[0].end = index.orders();
        finder.find_order(0);
        finder
    }

    #[inline(always)]
    pub(super) fn find(&mut self, index: usize) -> RankedBoard {
        if index >= self.index.index(self.rank + 1, 0) {
            self.find_order(index / self.index.cells);
        }
        let blank = index - self.index.index(self.rank, 0);
        let before_blank = first_cells(self.order, blank);
        RankedBoard {
            board: before_blank | (self.order ^ before_blank) << 4,
            rank: self.rank,
            blank,
        }
    }

    #[inline(always)]
    fn find_order(&mut self, rank: usize) {
        self.rank = rank;
        let rank = rank as u32;
        let tiles = self.index.cells - 1;
        let mut kept = tiles;
        while rank >= self.prefixes[kept].end {
            kept -= 1;
        }
        self.order = first_cells(self.order, kept);
        for place in kept..tiles {
            let Prefix { tally, start, .. } = self.prefixes[place];
            // The terms ascend. A colour that is used up has the same one as the next colour.
            let terms = self.index.terms_at(tally);
            let mut colour = 1;
            while start + terms[colour + 1] <= rank {
                colour += 1;
            }
            self.order |= (colour as Coloured) << (4 * place);
            self.prefixes[place + 1] = Prefix {
                tally: tally + self.index.strides[colour],
                start: start + terms[colour],
                end: start + terms[colour + 1],
            };
        }
    }
}

/// A board with only its first so many `cells`.
#[inline(always)]
fn first_cells(board: Coloured, cells: usize) -> Coloured {
    board & ((1 << (4 * cells)) - 1)
}
