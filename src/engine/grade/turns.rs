//! Joins the turns of a game into one answer.
//!
//! A *turn* is one message of the player, which makes the next move or moves. A game is *over* while
//! its moves lead to the goal, and for good after an illegal move.

use std::borrow::Cow;

use super::final_words::model_turns;
use super::finding::{is_at_goal, unanswered};
use super::player::MovePlayer;
use super::{Claim, Grader, Statement};
use crate::base::{Message, message};
use crate::engine::puzzle::{Board, Notation};

/// A game whose first turns have been read.
struct GameSoFar<'a> {
    start: Board<'a>,
    /// The board after its legal moves.
    tiles: Vec<u32>,
    /// The text of all its moves.
    moves: Vec<u8>,
    has_illegal_move: bool,
    /// Whether its last word is that there is no solution.
    denies: bool,
}

impl GameSoFar<'_> {
    fn board(&self) -> Board<'_> {
        Board {
            tiles: &self.tiles,
            ..self.start
        }
    }

    /// Adds what one turn says. The error says why that is neither moves nor a denial.
    fn add(
        &mut self,
        turn: Statement,
        notation: Notation,
        player: &mut MovePlayer,
    ) -> Result<(), Message> {
        match turn {
            Statement::Moves(text, _) if text.is_empty() => {}
            Statement::Moves(text, _) => {
                let played = player.play(self.board(), &text, notation);
                match played {
                    Err(grade) if grade.is_unreadable => return Err(grade.detail),
                    Err(_) => self.has_illegal_move = true,
                    Ok(_) => player.tiles().clone_into(&mut self.tiles),
                }
                self.moves.extend_from_slice(&text);
                self.moves.push(b' ');
                self.denies = false;
            }
            Statement::NoSolution => self.denies = true,
            other => return Err(unanswered(&other).detail),
        }
        Ok(())
    }
}

impl Grader {
    /// The one claim that the `turns` of a game make together. `count` came beside them.
    ///
    /// A turn that is empty makes no move. One that cannot be read may have made any, so the whole
    /// game is unreadable, unless it is over by then.
    pub(super) fn join_turns(
        &self,
        turns: &[Cow<[u8]>],
        count: Option<u32>,
        board: Board,
        notation: Notation,
        player: &mut MovePlayer,
    ) -> Claim<'static> {
        let mut game = GameSoFar {
            start: board,
            tiles: board.tiles.into(),
            moves: Vec::new(),
            has_illegal_move: false,
            denies: false,
        };
        for (text, number) in turns.iter().flat_map(|text| model_turns(text)).zip(1..) {
            let mut turn = Claim::of_fields(Some(text.into()), b"", b"");
            if let Some(extraction) = &self.rubric.extract {
                turn = extraction.answer_in(&turn, game.board(), notation, self.rubric.max_steps);
            }
            let has_won = !game.moves.is_empty() && is_at_goal(game.board());
            let is_over = has_won || game.has_illegal_move;
            if let Err(cause) = game.add(turn.0, notation, player)
                && !is_over
            {
                return Claim::unreadable(message!("turn {number}: ", cause));
            }
        }
        if game.denies {
            return Claim::no_solution();
        }
        Claim(Statement::Moves(game.moves.into(), count))
    }
}
