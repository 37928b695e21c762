//! The ways to write moves, and which of them suit a puzzle.

use std::str::FromStr;

use super::{Puzzle, Step};
use crate::base::{Message, OptionName, PuzzleError, PuzzleErrorKind, message};

/// How moves are written. It parses from `blank`, `tile`, `numbered` or `number`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// Where the blank goes: `RDD`.
    Blank,
    /// Where the tile goes: `LUU`.
    Tile,
    /// The tile, and where it goes: `2D 10U`.
    Numbered,
    /// The tile alone: `1 2 5`.
    Number,
}

impl Notation {
    pub(crate) const NAMES: &[&str] = &["blank", "tile", "numbered", "number"];
    pub(crate) const ALL: [Self; 4] = [Self::Blank, Self::Tile, Self::Numbered, Self::Number];

    /// Whether a move names its tile.
    #[inline(always)]
    pub(crate) fn has_tiles(self) -> bool {
        matches!(self, Self::Numbered | Self::Number)
    }

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl FromStr for Notation {
    type Err = PuzzleError;

    fn from_str(name: &str) -> Result<Self, PuzzleError> {
        for notation in Self::ALL {
            if notation.name().eq_ignore_ascii_case(name) {
                return Ok(notation);
            }
        }
        let message = format!("{name:?} is not a notation: write blank, tile, numbered or number");
        Err(PuzzleError::new(PuzzleErrorKind::Notation, message))
    }
}

/// How the user has asked for paths to be written.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MoveStyle {
    /// `None` for each puzzle's usual one.
    pub(crate) notation: Option<Notation>,
    /// Whether a run of moves in one direction is written with its length, as in `R2`.
    pub(crate) is_compact: bool,
}

impl MoveStyle {
    /// The notation for a puzzle. It is an error if its moves cannot be written in this style.
    pub(crate) fn notation_for(self, puzzle: &Puzzle) -> Result<Notation, PuzzleError> {
        let notation = puzzle.notation(self.notation)?;
        if self.is_compact && notation.has_tiles() {
            return Err(unsuitable(message!(
                OptionName::Compact,
                " counts moves in one direction, so it needs one blank and the notation blank or \
                 tile"
            )));
        }
        Ok(notation)
    }

    /// Appends a path. `None` if this style does not suit the puzzle.
    #[inline(always)]
    pub(crate) fn write(self, puzzle: &Puzzle, path: &[Step], out: &mut Vec<u8>) -> Option<()> {
        let notation = puzzle.notation(self.notation).ok()?;
        if self.is_compact {
            puzzle.write_runs(path, notation, out);
        } else {
            puzzle.write_moves(path, notation, false, out);
        }
        Some(())
    }

    /// A path as text. This style must suit the puzzle.
    pub(crate) fn spell(self, puzzle: &Puzzle, path: &[Step]) -> String {
        let mut text = Vec::new();
        self.write(puzzle, path, &mut text);
        String::from_utf8_lossy(&text).into()
    }
}

impl Puzzle {
    /// The notation in which to write this puzzle's moves. It is an error if the one asked for
    /// cannot tell them apart.
    #[inline]
    pub(crate) fn notation(&self, asked: Option<Notation>) -> Result<Notation, PuzzleError> {
        if self.blanks() == 1 {
            let notation = asked.unwrap_or(Notation::Blank);
            if notation.has_tiles() && self.has_repeated_tiles() {
                return Err(ambiguous_tile());
            }
            return Ok(notation);
        }
        match asked {
            None | Some(Notation::Numbered) => Ok(Notation::Numbered),
            Some(Notation::Number) => Err(self.ambiguous_notation("tile")),
            Some(Notation::Blank | Notation::Tile) => Err(self.ambiguous_notation("direction")),
        }
    }

    /// The error for a notation that writes only one `part` of each move: its tile or its
    /// direction.
    #[cold]
    fn ambiguous_notation(&self, part: &str) -> PuzzleError {
        let blanks = self.blanks();
        unsuitable(message!(
            "a {part} alone does not name a move among {blanks} blanks: use ",
            OptionName::Notation.set_to("numbered")
        ))
    }
}

#[cold]
fn ambiguous_tile() -> PuzzleError {
    unsuitable(message!(
        "a move cannot name its tile where tiles are repeated: use ",
        OptionName::Notation.set_to("blank"),
        " or ",
        OptionName::Notation.set_to("tile")
    ))
}

fn unsuitable(cause: Message) -> PuzzleError {
    PuzzleError::new(PuzzleErrorKind::Notation, cause)
}
