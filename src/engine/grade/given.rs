//! Reads the moves that come with a case, as those of an answer would be read: a solution that is to
//! be shortened, or a *scramble*, which leads from the goal to the case's board.

use super::finding::solution_in;
use super::player::MovePlayer;
use super::{Claim, Statement};
use crate::base::Message;
use crate::engine::puzzle::{Board, KnownSolution, Notation, Puzzle};

/// Reads one list of moves after another, in the same buffers.
#[derive(Default)]
pub(crate) struct GivenMoves(MovePlayer);

impl GivenMoves {
    /// The solution of a board that `text` spells. It is `None` if the text is empty, or says that
    /// there is no solution. The error says why any other text is no solution.
    pub(crate) fn solution(
        &mut self,
        board: Board,
        text: &[u8],
        notation: Option<Notation>,
    ) -> Result<Option<KnownSolution>, Message> {
        let Claim(Statement::Moves(moves, _)) = Claim::of_fields(Some(text.into()), b"", b"")
        else {
            return Ok(None);
        };
        if moves.is_empty() {
            return Ok(None);
        }
        let notation = board.puzzle.notation(notation)?;
        solution_in(board, &moves, notation, &mut self.0).map_err(|grade| grade.detail)?;
        Ok(Some(KnownSolution::to_shorten(self.0.path().to_vec())))
    }

    /// The tile numbers of the board that the scramble in `text` leads to. The error says why it
    /// cannot be read or made.
    pub(crate) fn scrambled(
        &mut self,
        puzzle: &Puzzle,
        text: &[u8],
        notation: Option<Notation>,
    ) -> Result<&[u32], Message> {
        let notation = puzzle.notation(notation)?;
        self.0
            .play(Board::goal_of(puzzle), text, notation)
            .map_err(|grade| grade.detail)?;
        Ok(self.0.tiles())
    }
}
