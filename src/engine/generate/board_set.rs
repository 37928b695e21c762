//! The boards that must not be drawn: those that are excluded, or have been drawn already.

use std::borrow::Cow;

use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use crate::base::{Error, OptionName, Result, message};
use crate::engine::puzzle::{Board, Boards, Packed, Puzzle};
use crate::engine::solver::Solver;

/// What a set takes for each board at worst: nine bytes a slot, with 7 of 16 slots filled.
const BYTES_PER_BOARD: f64 = 21.0;

/// A set of boards. One of more than 16 cells is known by its hash: a collision can only cost
/// another draw, and does so on every machine alike.
#[derive(Default)]
pub(crate) struct BoardSet {
    keys: HashSet<u64>,
    /// How many of those from [`Self::add`] are unsolvable.
    pub(super) unsolvable: u64,
}

/// A small board itself, or the hash of a larger one.
#[inline]
fn key<T: Copy + Into<u64> + Into<u32>>(tiles: &[T]) -> u64 {
    if tiles.len() <= Packed::CELLS {
        return Packed::new(tiles).0;
    }
    let wide: Vec<[u8; 4]> = tiles
        .iter()
        .map(|&tile| u32::to_le_bytes(tile.into()))
        .collect();
    xxh3_64(wide.as_flattened())
}

/// A `board` of the same shape as a board of `puzzle`, unless it has other tiles. Those that are
/// numbers and all differ always count as the same, by their ranks.
fn in_numbers_of<'b>(puzzle: &Puzzle, board: Board<'b>) -> Option<Cow<'b, [u32]>> {
    let has_usual_tiles =
        |puzzle: &Puzzle| puzzle.names().is_none() && !puzzle.has_repeated_tiles();
    if board.puzzle == puzzle || (has_usual_tiles(puzzle) && has_usual_tiles(board.puzzle)) {
        return Some(board.tiles.into());
    }
    let label = |&tile: &u32| match (board.puzzle.name(tile), puzzle.names()) {
        _ if tile == 0 => Some(puzzle.label(0)),
        (Some(name), _) => puzzle.tile_named(name),
        (None, None) => Some(board.puzzle.label(tile)),
        (None, Some(_)) => None,
    };
    let labels: Option<Vec<u32>> = board.tiles.iter().map(label).collect();
    Some(puzzle.numbers_of(&labels?).ok()?.into())
}

impl BoardSet {
    /// An empty set that will hold this many boards without growing, which would double its memory.
    pub(super) fn with_room(boards: u64) -> Result<Self> {
        let mut set = Self::default();
        if set.keys.try_reserve(boards as usize).is_err() {
            return Err(Error::no_memory(OptionName::Unique));
        }
        Ok(set)
    }

    /// Adds a board, and returns whether it is new.
    pub(super) fn insert(&mut self, tiles: &[u32]) -> bool {
        self.keys.insert(key(tiles))
    }

    /// Adds those of `boards` that are boards of `puzzle`, whatever their own goal.
    pub(crate) fn add(&mut self, puzzle: &Puzzle, boards: &Boards) {
        for board in boards.iter().flatten() {
            if board.puzzle.shape() != puzzle.shape() || board.puzzle.blanks() != puzzle.blanks() {
                continue;
            }
            let Some(tiles) = in_numbers_of(puzzle, board) else {
                continue;
            };
            let is_new = self.keys.insert(key(&tiles));
            if is_new && !puzzle.can_reach_goal(&tiles) {
                self.unsolvable += 1;
            }
        }
    }

    pub(crate) fn len(&self) -> u64 {
        self.keys.len() as u64
    }

    /// A hash of the whole set. The hashes of the keys are combined by XOR, so their order does not
    /// matter.
    pub(crate) fn hash(&self) -> u64 {
        self.keys
            .iter()
            .fold(0, |hash, key| hash ^ xxh3_64(&key.to_le_bytes()))
    }

    pub(super) fn contains<T: Copy + Into<u64> + Into<u32>>(&self, tiles: &[T]) -> bool {
        !self.keys.is_empty() && self.keys.contains(&key(tiles))
    }

    /// Its boards. The puzzle must have at most 16 cells, so that each key is the board itself.
    pub(super) fn packed(&self) -> impl Iterator<Item = Packed> {
        self.keys.iter().map(|&key| Packed(key))
    }

    /// Refuses a set of this many boards if it cannot fit. The error names the `option` that needs
    /// it.
    pub(crate) fn check_room(boards: u64, option: OptionName, solver: &Solver) -> Result<()> {
        let needed = boards as f64 * BYTES_PER_BOARD;
        let allowed = solver.free_memory();
        if needed > allowed as f64 {
            return Err(Error::Memory {
                work: message!(option, " with {boards} boards"),
                needed,
                allowed,
            });
        }
        Ok(())
    }
}
