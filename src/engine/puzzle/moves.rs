//! Moves, and their canonical order.
//!
//! A move has three forms. A [`Move`] is for users, and names its tile by the *label* that they
//! wrote. A [`Step`] is for stored paths, and has the tile's *number*, which is its rank from 1
//! among the goal's tiles. A [`Slide`] is for searches, and has the number and both cells.
//!
//! The *canonical order* of a board's moves goes by the blank's direction if there is one blank,
//! and otherwise by the tile and then its direction.

use std::fmt;

use super::{Notation, Puzzle, Replay};
use crate::base::{PuzzleError, PuzzleErrorKind};

/// A direction on the board. Directions sort in canonical order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    /// Towards the first row.
    #[default]
    Up,
    /// Towards the last row.
    Down,
    /// Towards the first column.
    Left,
    /// Towards the last column.
    Right,
}

impl Direction {
    pub(crate) const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];
    /// The directions of each [axis](Self::axis).
    pub(crate) const AXES: [[Self; 2]; 2] = [[Self::Up, Self::Down], [Self::Left, Self::Right]];

    /// The direction whose place in [`Self::ALL`] is the lowest two of `bits`.
    #[inline(always)]
    pub(crate) fn from_bits(bits: usize) -> Self {
        match bits & 3 {
            0 => Self::Up,
            1 => Self::Down,
            2 => Self::Left,
            _ => Self::Right,
        }
    }

    /// 0 for up or down, which changes the row, and 1 for left or right.
    #[inline(always)]
    pub(crate) fn axis(self) -> usize {
        self as usize >> 1
    }

    #[inline(always)]
    pub(crate) fn opposite(self) -> Self {
        // Opposite directions differ only in their lowest bit.
        Self::from_bits(self as usize ^ 1)
    }
}

/// One tile sliding into a neighbouring blank. It displays as the tile and where it goes.
///
/// ```
/// use slidemill::{Direction, Move};
///
/// let step = Move::new(2, Direction::Down);
/// assert_eq!(step.to_string(), "2D");
/// assert_eq!(step.blank_direction(), Direction::Up);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    tile: u32,
    direction: Direction,
}

impl Move {
    /// The move in which the tile with this label goes in `direction`.
    pub fn new(tile: u32, direction: Direction) -> Self {
        Self { tile, direction }
    }

    /// The tile's label, as the board has it.
    pub fn tile(self) -> u32 {
        self.tile
    }

    /// Where the tile goes.
    pub fn direction(self) -> Direction {
        self.direction
    }

    /// Where the blank goes, which is the opposite way.
    pub fn blank_direction(self) -> Direction {
        self.direction.opposite()
    }
}

impl fmt::Display for Move {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = char::from(b"UDLR"[self.direction as usize]);
        write!(out, "{}{letter}", self.tile)
    }
}

/// A move as paths store it, on a board of any size: the tile's number times four, plus its
/// direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Step(u32);

impl Step {
    #[inline(always)]
    pub(crate) fn new(number: u32, direction: Direction) -> Self {
        Self(number << 2 | direction as u32)
    }

    /// The tile's number.
    #[inline(always)]
    pub(crate) fn tile(self) -> u32 {
        self.0 >> 2
    }

    /// Where the tile goes.
    #[inline(always)]
    pub(crate) fn direction(self) -> Direction {
        Direction::from_bits(self.0 as usize)
    }

    /// The move that takes this one back.
    pub(crate) fn reversed(self) -> Self {
        Self::new(self.tile(), self.direction().opposite())
    }

    /// Adds it to a path, or drops the path's last move if this takes that back.
    pub(crate) fn append_to(self, path: &mut Vec<Self>) {
        if path.last() == Some(&self.reversed()) {
            path.pop();
        } else {
            path.push(self);
        }
    }
}

/// The moves that take a path back, from its end to its start.
pub(crate) fn retraced(path: &[Step]) -> Vec<Step> {
    path.iter().rev().map(|step| step.reversed()).collect()
}

impl From<Slide> for Step {
    #[inline(always)]
    fn from(slide: Slide) -> Self {
        Self::new(slide.tile.into(), slide.direction)
    }
}

/// A move as the searches make it: `tile` goes from the cell `from` to the blank cell `to`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(4))]
pub(crate) struct Slide {
    pub(crate) tile: u8,
    pub(crate) from: u8,
    pub(crate) to: u8,
    pub(crate) direction: Direction,
}

impl Slide {
    /// Makes the move on a board, where it must be legal.
    #[inline(always)]
    pub(crate) fn apply(self, tiles: &mut [u8]) {
        tiles[usize::from(self.to)] = self.tile;
        tiles[usize::from(self.from)] = 0;
    }

    /// The move that takes this one back.
    #[inline(always)]
    pub(crate) fn reversed(self) -> Self {
        Self {
            tile: self.tile,
            from: self.to,
            to: self.from,
            direction: self.direction.opposite(),
        }
    }
}

fn illegal(cause: String) -> PuzzleError {
    PuzzleError::new(PuzzleErrorKind::IllegalMove, cause)
}

impl Puzzle {
    /// The moves that can be made on a board, in canonical order. Each moves one tile, in either
    /// metric.
    ///
    /// ```
    /// let puzzle: slidemill::Puzzle = "1 2/3 0".parse()?;
    /// let mut tiles = puzzle.goal();
    /// let moves = puzzle.legal_moves(&tiles)?;
    /// let names: Vec<String> = moves.iter().map(|step| step.to_string()).collect();
    /// assert_eq!(names, ["2D", "3R"]);
    ///
    /// puzzle.apply(&mut tiles, moves[0])?;
    /// assert_eq!(tiles, [1, 0, 3, 2]);
    /// # Ok::<(), slidemill::PuzzleError>(())
    /// ```
    pub fn legal_moves(&self, tiles: &[u32]) -> Result<Vec<Move>, PuzzleError> {
        let numbers = self.numbers_of(tiles)?;
        let mut moves = Vec::new();
        for blank in (0..numbers.len()).filter(|&cell| numbers[cell] == 0) {
            for blank_direction in Direction::ALL {
                if let Some(from) = self.neighbour(blank, blank_direction)
                    && numbers[from] != 0
                {
                    moves.push(Move::new(tiles[from], blank_direction.opposite()));
                }
            }
        }
        if self.blanks() > 1 {
            moves.sort_unstable_by_key(|step| (step.tile, step.direction));
        }
        Ok(moves)
    }

    /// Makes a move. If the board is not valid or the move is not legal, the board stays as it was.
    ///
    /// Each call checks the whole board, so its time grows with the number of cells.
    pub fn apply(&self, tiles: &mut [u32], step: Move) -> Result<(), PuzzleError> {
        let mut replay = Replay::default();
        replay.start(self, &self.numbers_of(tiles)?);
        let Some((from, to)) = replay.move_tile(self, self.step_of(step)?) else {
            return Err(illegal(format!("{step} has no blank to move into")));
        };
        tiles.swap(from, to);
        Ok(())
    }

    /// Some moves as text, in the given notation or the puzzle's usual one. It is an error if a
    /// move names no tile, or if directions alone are asked for where there are several blanks.
    ///
    /// ```
    /// use slidemill::{Direction, Move};
    ///
    /// let puzzle: slidemill::Puzzle = "1 2/3 0".parse()?;
    /// assert_eq!(puzzle.spell(&[Move::new(2, Direction::Down)], None)?, "U");
    /// # Ok::<(), slidemill::PuzzleError>(())
    /// ```
    pub fn spell(&self, moves: &[Move], notation: Option<Notation>) -> Result<String, PuzzleError> {
        Ok(self.spell_moves(&self.steps_of(moves)?, self.notation(notation)?))
    }

    /// Some moves as they are stored. It is an error if one names no tile.
    pub(crate) fn steps_of(&self, moves: &[Move]) -> Result<Vec<Step>, PuzzleError> {
        moves.iter().map(|&step| self.step_of(step)).collect()
    }

    /// A move as it is stored. It is an error if it names no tile.
    fn step_of(&self, step: Move) -> Result<Step, PuzzleError> {
        match self.number(step.tile) {
            None | Some(0) => Err(illegal(format!("{step} names no tile"))),
            Some(number) => Ok(Step::new(number, step.direction)),
        }
    }

    /// Some `moves` as they are stored. It is an error unless they solve the board that has these
    /// tile `numbers`.
    pub(super) fn solution_steps(
        &self,
        numbers: &[u32],
        moves: &[Move],
    ) -> Result<Vec<Step>, PuzzleError> {
        let mut replay = Replay::default();
        replay.start(self, numbers);
        let mut path = Vec::with_capacity(moves.len());
        for (given, number) in moves.iter().zip(1..) {
            let step = self.step_of(*given)?;
            if replay.move_tile(self, step).is_none() {
                return Err(illegal(format!(
                    "move {number} ({given}) has no blank to move into"
                )));
            }
            path.push(step);
        }
        if replay.tiles() != self.goal_numbers() {
            return Err(illegal("the moves do not reach the goal".into()));
        }
        Ok(path)
    }

    /// Stored moves, with the tiles called as the user calls them.
    pub(crate) fn moves_of(&self, steps: &[Step]) -> Vec<Move> {
        steps
            .iter()
            .map(|step| Move::new(self.label(step.tile()), step.direction()))
            .collect()
    }

    /// Replaces `moves` with the legal moves of a board, in canonical order.
    #[inline]
    pub(crate) fn legal_slides(&self, tiles: &[u8], moves: &mut Vec<Slide>) {
        self.slides_by_blank(tiles, moves);
        if self.blanks() > 1 {
            moves.sort_unstable_by_key(|step| self.canonical_rank(*step));
        }
    }

    /// Replaces `moves` with the legal moves of a board, blank by blank.
    #[inline]
    pub(crate) fn slides_by_blank(&self, tiles: &[u8], moves: &mut Vec<Slide>) {
        moves.clear();
        for to in memchr::memchr_iter(0, &tiles[..self.cells()]) {
            for (blank_direction, from) in Direction::ALL.into_iter().zip(self.links()[to]) {
                let tile = tiles[usize::from(from)];
                // Where there is no neighbour, the link leads back to the blank.
                if tile != 0 {
                    moves.push(Slide {
                        tile,
                        from,
                        to: to as u8,
                        direction: blank_direction.opposite(),
                    });
                }
            }
        }
    }

    /// Orders the moves of one board: by the blank's direction if there is one blank, else by the
    /// tile and then its direction.
    #[inline(always)]
    pub(crate) fn canonical_rank(&self, step: Slide) -> usize {
        if self.blanks() == 1 {
            // Flipping the lowest bit gives the opposite direction, which is the blank's.
            step.direction as usize ^ 1
        } else {
            4 * usize::from(step.tile) + step.direction as usize
        }
    }
}
