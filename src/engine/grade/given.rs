//! Reads a solution that is to be shortened, as that of an answer would be read.

use super::finding::solution_in;
use super::player::MovePlayer;
use super::{Claim, Statement};
use crate::base::Message;
use crate::engine::puzzle::{Board, KnownSolution, Notation};

/// Reads one solution after another, in the same buffers.
#[derive(Default)]
pub(crate) struct SolutionReader(MovePlayer);

impl SolutionReader {
    /// The solution of a board that `text` spells. It is `None` if the text is empty, or says that
    /// there is no solution. The error says why any other text is no solution.
    pub(crate) fn read(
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
}
