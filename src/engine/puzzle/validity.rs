//! Whether a board has exactly the tiles of its puzzle's goal, and why not.
//!
//! A board is written with *labels*, which are what the user calls the tiles. It is checked and
//! kept as *numbers*, which are the tiles' ranks in the goal, counted from 1, with 0 for a blank.

use super::{Packed, Puzzle};
use crate::base::cpu::accelerated;
use crate::base::{Message, OptionName, PuzzleError, PuzzleErrorKind, message};

impl Puzzle {
    /// The tile numbers of a board that the user wrote, if its tiles are the goal's.
    pub(crate) fn numbers_of(&self, labels: &[u32]) -> Result<Vec<u32>, PuzzleError> {
        let mut numbers = Vec::new();
        self.append_numbers(labels, &mut numbers)?;
        Ok(numbers)
    }

    /// Appends the tile numbers of a valid board, and returns its packed form, as [`check`] does.
    /// If the board is not valid, `numbers` stays as it was.
    #[inline(always)]
    pub(super) fn append_numbers(
        &self,
        labels: &[u32],
        numbers: &mut Vec<u32>,
    ) -> Result<Packed, PuzzleError> {
        let start = numbers.len();
        let board = if self.has_own_labels() {
            // An unknown label gets a number that no tile has, and so fails the check.
            let number = |&label: &u32| self.number(label).unwrap_or(u32::MAX);
            numbers.extend(labels.iter().map(number));
            &numbers[start..]
        } else {
            numbers.extend_from_slice(labels);
            labels
        };
        if board.len() == self.cells()
            && let Some(packed) = self.check_tiles(board)
        {
            return Ok(packed);
        }
        numbers.truncate(start);
        Err(PuzzleError::new(
            PuzzleErrorKind::Board,
            explain(self, labels),
        ))
    }

    /// The packed form of a board that has the goal's tiles, as [`check`] gives it.
    #[inline(always)]
    fn check_tiles(&self, board: &[u32]) -> Option<Packed> {
        if self.has_repeated_tiles() {
            return self.check_repeated_tiles(board);
        }
        check(board, self.tiles())
    }

    /// [`Self::check_tiles`] for any goal. The board must have as many cells.
    fn check_repeated_tiles(&self, board: &[u32]) -> Option<Packed> {
        let mut left = self.colour_counts();
        for &tile in board {
            let count = left.get_mut(tile as usize)?;
            *count = count.checked_sub(1)?;
        }
        Some(self.pack(board))
    }

    /// The packed form of a valid board, or 0 if it is too large to pack.
    #[inline]
    pub(super) fn pack(&self, board: &[u32]) -> Packed {
        if self.is_packable() {
            Packed::new(board)
        } else {
            Packed(0)
        }
    }
}

/// The packed form of a board that has each tile from 1 to `tiles` once, and blanks on its other
/// cells. For a board that is too large to pack, the form is 0.
#[inline(always)]
pub(super) fn check(board: &[u32], tiles: usize) -> Option<Packed> {
    if board.len() > Packed::CELLS {
        return has_each_tile_once(board, tiles).then_some(Packed(0));
    }
    Packed::checked(board, tiles)
}

/// Whether a board of any size has each tile from 1 to `tiles` once, and blanks on its other cells.
fn has_each_tile_once(board: &[u32], tiles: usize) -> bool {
    accelerated(
        #[inline(always)]
        || {
            let mut highest = 0;
            let mut blanks = 0;
            for &tile in board {
                highest = tile.max(highest);
                blanks += u32::from(tile == 0);
            }
            if highest as usize > tiles || blanks as usize + tiles != board.len() {
                return false;
            }

            // Each number has a bit, and all the blanks share bit 0.
            let mut seen = vec![0_u32; tiles / 32 + 1];
            for &tile in board {
                seen[tile as usize / 32] |= 1 << (tile % 32);
            }
            let distinct: usize = seen.iter().map(|word| word.count_ones() as usize).sum();
            distinct == tiles + usize::from(blanks > 0)
        },
    )
}

/// Why a board is not valid.
#[cold]
fn explain(puzzle: &Puzzle, labels: &[u32]) -> Message {
    let shape = puzzle.shape();
    let cells = labels.len();
    let wanted = puzzle.cells();
    if cells != wanted {
        return message!("{cells} cells, but a board of {shape} has {wanted}");
    }

    let blank = puzzle.label(0);
    let wanted = puzzle.colour_counts();
    let mut seen = vec![0; wanted.len()];
    for &label in labels.iter().filter(|&&label| label != blank) {
        let Some(number) = puzzle.number(label) else {
            let mut message = message!("the {shape} goal has no tile {label}");
            if !labels.contains(&blank) {
                message.push(message!(
                    "; if it is the blank, name it with ",
                    OptionName::Blank
                ));
            }
            return message;
        };
        seen[number as usize] += 1;
        let most = wanted[number as usize];
        if seen[number as usize] > most {
            let tile = puzzle.word(number);
            return match most {
                1 => message!("tile {tile} appears twice"),
                _ => message!("tile {tile} appears more often than the goal's {most} times"),
            };
        }
    }
    // No tile is unknown or too frequent, so the board has too many blanks and lacks a tile.
    let missing = (1..seen.len()).find(|&number| seen[number] < wanted[number]);
    let tile = puzzle.word(missing.unwrap_or(0) as u32);
    message!("tile {tile} is missing")
}
