//! The boards that `generate` must not make, read from files.

use crate::base::error::InputsError;
use crate::base::{Observer, OptionName, Result, message};
use crate::engine::generate::BoardSet;
use crate::engine::puzzle::{Boards, Puzzle};
use crate::engine::solver::{Solver, any_size};
use crate::read::{CaseFile, DataFile, Encoding, Input, Selection};
use crate::run::Resources;

/// The boards of `puzzle` in some `files`, whose text has this `encoding`.
pub(super) fn read_excluded(
    files: &[DataFile],
    puzzle: &Puzzle,
    encoding: Encoding,
    solver: &Solver,
    resources: &Resources,
    observer: &dyn Observer,
) -> Result<BoardSet> {
    let input = Input {
        puzzle: puzzle.clone().into(),
        encoding,
        ..Input::default()
    };
    let hints = input.hints()?;
    let mut excluded = BoardSet::default();
    for data in files {
        let mut file = CaseFile::at(data, &hints, &resources.disk, observer)?;
        let mut misfits = Misfits::default();
        while let Some(chunk) = file.next_chunk(resources.chunk_bytes, usize::MAX, observer)? {
            let cases = file.layout().parse(&chunk, Selection::ALL, any_size)?;
            misfits.add(&cases.boards, file.name());
            let most_boards = excluded.len() + cases.boards.len() as u64;
            BoardSet::check_room(most_boards, OptionName::Exclude, solver)?;
            excluded.add(puzzle, &cases.boards);
        }
        misfits.report(&file, observer)?;
    }
    Ok(excluded)
}

/// The cases of one file that are not boards of the puzzle.
#[derive(Default)]
struct Misfits {
    count: u64,
    /// The place and the cause of the first.
    first: Option<String>,
}

impl Misfits {
    /// Counts the invalid ones among some `boards` of a `file`.
    fn add(&mut self, boards: &Boards, file: &str) {
        for fault in boards.iter().filter_map(Result::err) {
            self.count += 1;
            if self.first.is_none() {
                self.first = Some(fault.message(file));
            }
        }
    }

    /// Warns of anything odd about a `file` that has been read to its end. A file may mix sizes,
    /// but it is an error if it has cases and none is a board of the puzzle.
    fn report(self, file: &CaseFile, observer: &dyn Observer) -> Result<()> {
        let cases = file.cases();
        if let Some(first) = self.first {
            let error = InputsError::OtherBoardsToExclude {
                first,
                count: self.count,
                cases,
            };
            if self.count == cases {
                return Err(error.into());
            }
            observer.warn(error);
        } else if cases == 0 {
            observer.warn(message!(file.name(), " has no boards to exclude"));
        } else if let Some(miscount) = file.miscount(observer) {
            observer.warn(miscount);
        }
        Ok(())
    }
}
