//! Moves, their canonical order, and the ways to write them.

use std::str::FromStr;

use super::{Puzzle, PuzzleError};

/// A way to go, in canonical order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Direction {
    #[default]
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    pub(crate) const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    #[inline(always)]
    pub(crate) fn from_bits(bits: usize) -> Self {
        match bits & 3 {
            0 => Self::Up,
            1 => Self::Down,
            2 => Self::Left,
            _ => Self::Right,
        }
    }

    #[inline(always)]
    pub(crate) fn opposite(self) -> Self {
        Self::from_bits(self as usize ^ 1)
    }
}

/// One step: `tile` goes `way`, from the cell `from` to the blank cell `to`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(4))]
pub(crate) struct Slide {
    pub(crate) tile: u8,
    pub(crate) from: u8,
    pub(crate) to: u8,
    pub(crate) way: Direction,
}

impl Slide {
    #[inline(always)]
    pub(crate) fn apply(self, tiles: &mut [u8]) {
        tiles[usize::from(self.to)] = self.tile;
        tiles[usize::from(self.from)] = 0;
    }

    #[inline(always)]
    pub(crate) fn reversed(self) -> Self {
        Self { tile: self.tile, from: self.to, to: self.from, way: self.way.opposite() }
    }
}

/// How moves are written. It parses from `blank`, `tile` or `numbered`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// Where the blank goes: `RDD`.
    Blank,
    /// Where the tile goes: `LUU`.
    Tile,
    /// The tile, and where it goes: `2D 10U`.
    Numbered,
}

impl Notation {
    pub(crate) const NAMES: &[&str] = &["blank", "tile", "numbered"];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl FromStr for Notation {
    type Err = PuzzleError;

    fn from_str(name: &str) -> Result<Self, PuzzleError> {
        match name {
            "blank" => Ok(Self::Blank),
            "tile" => Ok(Self::Tile),
            "numbered" => Ok(Self::Numbered),
            _ => Err(PuzzleError(format!("{name:?} is no notation: write blank, tile or numbered"))),
        }
    }
}

impl Puzzle {
    /// Replaces `moves` with the legal moves of a board, in canonical order.
    #[inline]
    pub(crate) fn legal_slides(&self, tiles: &[u8], moves: &mut Vec<Slide>) {
        moves.clear();
        for to in memchr::memchr_iter(0, &tiles[..self.cells()]) {
            for (blank_way, from) in Direction::ALL.into_iter().zip(self.links()[to]) {
                let tile = tiles[usize::from(from)];
                if tile != 0 {
                    moves.push(Slide { tile, from, to: to as u8, way: blank_way.opposite() });
                }
            }
        }
        if self.blanks() > 1 {
            moves.sort_unstable_by_key(|step| self.canonical_rank(*step));
        }
    }

    /// Orders the moves of one board: by the blank's direction if there is one blank, else by the
    /// tile and then its direction.
    #[inline(always)]
    pub(crate) fn canonical_rank(&self, step: Slide) -> usize {
        if self.blanks() == 1 {
            step.way as usize ^ 1
        } else {
            4 * usize::from(step.tile) + step.way as usize
        }
    }

    /// The notation to write this puzzle's moves in: the one asked for, if it can tell them apart.
    pub(crate) fn notation(&self, asked: Option<Notation>) -> Result<Notation, PuzzleError> {
        match (asked, self.blanks()) {
            (None, 1) => Ok(Notation::Blank),
            (Some(notation), 1) => Ok(notation),
            (None | Some(Notation::Numbered), _) => Ok(Notation::Numbered),
            (Some(_), blanks) => Err(PuzzleError(format!(
                "a direction alone does not name a move among {blanks} blanks: use --notation numbered"
            ))),
        }
    }
}
