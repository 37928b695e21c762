//! The columns that describe a case, which answers and grades have alike.

use std::io::Write;
use std::slice;

use super::{TextKind, Texts, Values};
use crate::base::Spelling;
use crate::engine::puzzle::{Board, Boards, Fault, Measure, Measurer, Puzzle};

/// The cases that the rows of a batch are about.
#[derive(Clone, Copy)]
pub(crate) struct CaseRows<'a> {
    pub(crate) boards: &'a Boards,
    /// Each row's place in `boards`.
    pub(crate) indices: &'a [usize],
    /// The input's name, if the cases were read from one.
    pub(crate) file: Option<&'a str>,
    /// The number of the case that the first of `boards` belongs to.
    pub(crate) first_case: u64,
    /// How far apart the numbers of the cases are. It is more than 1 in a shard.
    pub(crate) stride: u64,
    /// For each of `boards`, the place of its case, if a case has a board for each step of its
    /// solution. Otherwise each board is a case.
    pub(crate) cases: Option<&'a [usize]>,
}

/// A column of boards of one puzzle. Each is given as the engine's tile numbers, and is written
/// with the user's labels.
pub(crate) fn board_values<'a>(
    puzzle: &Puzzle,
    boards: impl ExactSizeIterator<Item = &'a [u32]>,
) -> Values {
    Values::of_tiles(slice::from_ref(puzzle), boards, |tiles, out| {
        puzzle.write_board(tiles, b'/', out);
        Some(())
    })
}

impl<'a> CaseRows<'a> {
    /// Rows for cases that are numbered from 1, and came from no file.
    pub(crate) fn in_memory(boards: &'a Boards, indices: &'a [usize]) -> Self {
        Self {
            boards,
            indices,
            file: None,
            first_case: 1,
            stride: 1,
            cases: None,
        }
    }

    /// Each row's board, or why it has none.
    #[inline(always)]
    fn boards_or_faults(
        &self,
    ) -> impl ExactSizeIterator<Item = Result<Board<'a>, &'a Fault>> + use<'a> {
        let boards = self.boards;
        self.indices.iter().map(move |&index| boards.case(index))
    }

    /// The input's name in every row.
    pub(crate) fn files(&self) -> Values {
        Values::user_texts(self.indices.iter().map(|_| self.file))
    }

    /// The number of each row's case.
    pub(crate) fn numbers(&self) -> Values {
        Values::integers(
            self.indices
                .iter()
                .map(|&index| Some(self.number_of(index))),
        )
    }

    /// The number of the case that the board at this place belongs to.
    #[inline(always)]
    fn number_of(&self, index: usize) -> u64 {
        let case = match self.cases {
            Some(cases) => cases[index],
            None => index,
        };
        self.first_case + case as u64 * self.stride
    }

    /// Each board, or the text of an invalid one as its file has it. An invalid board that came
    /// from no file has an empty cell.
    #[inline(always)]
    pub(crate) fn boards(&self) -> Values {
        let kind = if self.boards_or_faults().any(|case| case.is_err()) {
            TextKind::Escaped
        } else {
            TextKind::of_tiles(self.boards.puzzles())
        };
        Values::Texts(Texts::build(
            kind,
            self.boards_or_faults(),
            #[inline(always)]
            |case, out| match case {
                Ok(board) => {
                    board.puzzle.write_board(board.tiles, b'/', out);
                    Some(())
                }
                Err(fault) if self.file.is_some() => {
                    out.extend_from_slice(fault.text.as_bytes());
                    Some(())
                }
                Err(_) => None,
            },
        ))
    }

    /// Each valid board, with a line for each row.
    pub(crate) fn grids(&self) -> Values {
        Values::Texts(Texts::build(
            TextKind::Escaped,
            self.boards_or_faults(),
            |case, out| {
                let board = case.ok()?;
                board.puzzle.write_grid(board.tiles, out);
                Some(())
            },
        ))
    }

    /// The shape of each valid board, such as `4x4`.
    pub(crate) fn shapes(&self) -> Values {
        Values::spelled(self.boards_or_faults(), |case, out| {
            let shape = case.ok()?.puzzle.shape();
            write!(out, "{shape}").ok()
        })
    }

    /// A measure of each valid board.
    #[inline(always)]
    pub(crate) fn measures(&self, measure: Measure) -> Values {
        // Neighbouring cases mostly share their puzzle.
        let mut recent: Option<Measurer> = None;
        Values::integers(self.boards_or_faults().map(|case| {
            let board = case.ok()?;
            recent.take_if(|measurer| measurer.puzzle() != board.puzzle);
            let measurer = recent.get_or_insert_with(|| Measurer::new(board.puzzle));
            Some(measurer.measure(measure, board.tiles))
        }))
    }

    /// Why each case is invalid, after its file and line if it has them.
    pub(crate) fn errors(&self, spelling: Spelling) -> Values {
        let error = |fault: &Fault| match self.file {
            Some(file) => format!("{file}:{}: {}", fault.line, fault.cause.spelled(spelling)),
            None => fault.cause.spelled(spelling),
        };
        Values::user_texts(self.boards_or_faults().map(|case| case.err().map(error)))
    }
}
