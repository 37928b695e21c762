//! Makes written moves on a board of any size, and says why one cannot be made.

use super::moves::{MoveReader, WrittenMove};
use super::{Grade, Verdict};
use crate::base::text::quoted;
use crate::engine::puzzle::{Board, Direction, Notation, Puzzle, Replay, Step};

/// Plays the moves of one answer after another, in the same buffers.
#[derive(Default)]
pub(super) struct MovePlayer {
    reader: MoveReader,
    replay: Replay,
    path: Vec<Step>,
}

impl MovePlayer {
    /// The board where the last answer's legal moves ended.
    pub(super) fn tiles(&self) -> &[u32] {
        self.replay.tiles()
    }

    /// The last answer's moves, up to any that is illegal.
    pub(super) fn path(&self) -> &[Step] {
        &self.path
    }

    /// Makes the moves, and returns how many steps they are. The error is the grade of any that cannot
    /// be read or made.
    pub(super) fn play(
        &mut self,
        board: Board,
        text: &[u8],
        notation: Notation,
    ) -> Result<u32, Grade> {
        if let Err(rest) = self.reader.read(text, board.puzzle, notation) {
            let detail = format!(
                "{} is no move in {} notation",
                quoted(rest),
                notation.name()
            );
            return Err(Grade::unreadable(detail));
        }
        let metric = board.puzzle.metric();
        self.replay.start(board.puzzle, board.tiles);
        self.path.clear();
        for written in self.reader.one_by_one() {
            match make(&mut self.replay, board.puzzle, written, notation) {
                Ok(step) => self.path.push(step),
                Err(cause) => {
                    let number = self.path.len() + 1;
                    let detail = format!("move {number} ({}) {cause}", written.name(board.puzzle));
                    let steps = self.reader.steps(metric);
                    return Err(Grade::new(Verdict::IllegalMove, Some(steps), detail));
                }
            }
        }
        Ok(metric.count(&self.path))
    }

    /// A message that says at which move some legal moves first leave the `canonical` path, if they
    /// do.
    pub(super) fn first_difference(
        &mut self,
        board: Board,
        text: &[u8],
        notation: Notation,
        canonical: &[Step],
    ) -> Option<String> {
        self.play(board, text, notation).ok()?;
        let at = self
            .path
            .iter()
            .zip(canonical)
            .position(|(theirs, ours)| theirs != ours)?;
        let theirs = board.puzzle.spell_moves(&[self.path[at]], notation);
        let ours = board.puzzle.spell_moves(&[canonical[at]], notation);
        let number = at + 1;
        Some(format!(
            "move {number} is {theirs} where the canonical solution has {ours}"
        ))
    }
}

/// Makes one move. The error says why it is illegal.
#[inline]
fn make(
    replay: &mut Replay,
    puzzle: &Puzzle,
    written: WrittenMove,
    notation: Notation,
) -> Result<Step, &'static str> {
    match (written.label, written.direction) {
        (None, Some(way)) if notation == Notation::Blank => replay
            .move_blank(puzzle, way)
            .ok_or("takes the blank off the board"),
        // The direction is the tile's, so the blank goes the other way.
        (None, Some(way)) => replay
            .move_blank(puzzle, way.opposite())
            .ok_or("has no tile to move"),
        // The move names a tile by its label, which is turned into the puzzle's number for it.
        (label, direction) => {
            let tile = label.and_then(|label| puzzle.number(label));
            move_tile(replay, puzzle, tile.ok_or("names no tile")?, direction)
        }
    }
}

/// Moves a tile in a `direction`, or with none, to wherever the blank is.
#[inline]
fn move_tile(
    replay: &mut Replay,
    puzzle: &Puzzle,
    tile: u32,
    direction: Option<Direction>,
) -> Result<Step, &'static str> {
    let ways: &[Direction] = match direction {
        Some(way) => &[way],
        None => &Direction::ALL,
    };
    for &way in ways {
        let step = Step::new(tile, way);
        if replay.move_tile(puzzle, step).is_some() {
            return Ok(step);
        }
    }
    Err("has no blank to move into")
}
