//! Every optimal first move of a case, straight from the tables.
//!
//! A *group* is the cases that share their tables. Those have the group's tile numbers, which may
//! differ from a case's *own*.

use super::Answers;
use super::groups::{Group, Groups, Member};
use crate::base::cpu::accelerated;
use crate::engine::puzzle::{Board, Packed, Slide, Step, ones};

/// A case whose distance from the goal is known.
#[derive(Clone, Copy)]
pub(super) struct SolvedCase<'b> {
    /// Its index in its batch.
    pub(super) index: usize,
    pub(super) board: Board<'b>,
    pub(super) member: Member<'b>,
    pub(super) steps: u32,
}

impl SolvedCase<'_> {
    /// Calls `visit` with each of its moves and the board that it leads to, in the group's tile
    /// numbers. It stops with `None` if `visit` does, or if no table can have such a board.
    #[inline(always)]
    fn for_each_move(
        &self,
        groups: &Groups,
        mut visit: impl FnMut(Slide, Packed) -> Option<()>,
    ) -> Option<()> {
        let puzzle = groups.list[self.member.group].puzzle();
        if !puzzle.is_packable() {
            return None;
        }
        let board = self.member.request(groups, self.index, self.board).board;
        for bit in ones(puzzle.move_set(board)) {
            let slide = puzzle.move_of_bit(board, bit);
            visit(slide, board.after(slide))?;
        }
        Some(())
    }
}

/// Adds their first moves to the `answers` of some `cases`, and returns those of which the tables
/// cannot tell.
pub(super) fn look_up_first_moves<'b>(
    cases: Vec<SolvedCase<'b>>,
    groups: &Groups,
    answers: &mut Answers,
) -> Vec<SolvedCase<'b>> {
    let mut undecided = Vec::new();
    let mut moves = Vec::new();
    accelerated(
        #[inline(always)]
        || {
            // All the reads are started first, so that they overlap.
            for case in &cases {
                let lookup = groups.list[case.member.group].lookup(case.steps, false);
                case.for_each_move(
                    groups,
                    #[inline(always)]
                    |_, board| lookup.prefetch(board),
                );
            }
            for case in &cases {
                let group = &groups.list[case.member.group];
                let lookup = group.lookup(case.steps, false);
                moves.clear();
                let decided = case.for_each_move(
                    groups,
                    #[inline(always)]
                    |slide, board| {
                        if case.steps > 0 && lookup.is_at(board, case.steps - 1)? {
                            moves.push(slide);
                        }
                        Some(())
                    },
                );
                if decided.is_some() {
                    let details = answers.block_of(case.index).details_mut(case.index);
                    details.best_moves = Some(in_own_order(&mut moves, case.member, group));
                } else {
                    undecided.push(*case);
                }
            }
        },
    );
    undecided
}

/// Some `moves` of one board, in its case's own tile numbers and canonical order.
pub(super) fn in_own_order(moves: &mut [Slide], member: Member, group: &Group) -> Vec<Step> {
    if let Some(renaming) = member.own_numbers(group) {
        for slide in &mut *moves {
            slide.tile = renaming.tile(slide.tile);
        }
    }
    moves.sort_by_key(|&slide| group.puzzle().canonical_rank(slide));
    moves.iter().map(|&slide| slide.into()).collect()
}
