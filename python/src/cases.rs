//! Cases on their way from Python to the engine.
//!
//! They come in *blocks*, either as plain numbers or as rows of a table in JSON Lines.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use slidemill::binding::{TableCases, TableReading, parse_board};
use slidemill::{Boards, Catalog, Input};

use crate::arrays::has_names;
use crate::errors::{raise, with_keywords};

/// The tiles that are stored in `bytes` as native 32-bit integers.
pub fn tiles_in(bytes: &[u8]) -> Vec<u32> {
    let (words, _) = bytes.as_chunks();
    words.iter().copied().map(u32::from_ne_bytes).collect()
}

/// What a job's options say about its cases.
#[pyclass(frozen, module = "slidemill._native")]
pub struct CaseOptions {
    input: Input,
    /// Gives the puzzle for each shape of board.
    catalog: Catalog,
    /// The other columns that the job needs, which may be fields within columns.
    other_columns: Vec<String>,
}

impl CaseOptions {
    pub fn new(input: Input, other_columns: Vec<String>) -> PyResult<Self> {
        Ok(Self {
            catalog: input.catalog().map_err(raise)?,
            input,
            other_columns,
        })
    }

    /// The boards of a [`Block::Tiles`].
    fn boards_of(&self, bytes: &[u8], row_lengths: &[usize]) -> Boards {
        let tiles = tiles_in(bytes);
        let cells: usize = row_lengths.iter().sum();
        let puzzle = self.catalog.puzzle_for(row_lengths);
        let mut boards = Boards::new();
        for board in tiles.chunks_exact(cells.max(1)) {
            match &puzzle {
                Ok(puzzle) if self.has_zero_for_blank(board) && !has_names(puzzle) => {
                    boards.push(puzzle, board)
                }
                Ok(_) => self.push_as_text(board, row_lengths, &mut boards),
                Err(error) => boards.push_invalid(error.message()),
            }
        }
        boards
    }

    /// Whether a board has a 0, and no option names another blank. It can then be taken as it is.
    fn has_zero_for_blank(&self, board: &[u32]) -> bool {
        self.input.blank.is_none() && board.contains(&0)
    }

    /// Adds a board by way of its text. Only the reader of text knows the names of tiles, and the
    /// other ways to write a blank.
    fn push_as_text(&self, board: &[u32], row_lengths: &[usize], boards: &mut Boards) {
        let text = if row_lengths.len() == 1 {
            format!("{board:?}")
        } else {
            let rows: Vec<&[u32]> = board.chunks(row_lengths[0]).collect();
            format!("{rows:?}")
        };
        match parse_board(&text, &self.catalog) {
            Ok((puzzle, tiles)) => boards.push(&puzzle, &tiles),
            Err(error) => boards.push_invalid(error.message()),
        }
    }
}

#[pymethods]
impl CaseOptions {
    /// How many cells each board has, if the options fix that.
    #[getter]
    fn cells(&self) -> Option<usize> {
        self.catalog.fixed().map(|puzzle| puzzle.shape().cells())
    }

    #[getter]
    fn board_column(&self) -> Option<&str> {
        self.input.board_column.as_deref()
    }

    /// The words for the tiles, if the options fix a goal that has words.
    #[getter]
    fn names(&self) -> Vec<&str> {
        let Some(puzzle) = self.catalog.fixed() else {
            return Vec::new();
        };
        (1..).map_while(|tile| puzzle.name(tile)).collect()
    }

    #[getter]
    fn scramble_column(&self) -> Option<&str> {
        self.input.scramble_column.as_deref()
    }

    #[getter]
    fn goal_column(&self) -> Option<&str> {
        self.input.goal_column.as_deref()
    }
}

/// Which columns of a table hold its cases.
#[pyclass(frozen, module = "slidemill._native")]
pub struct Reading(pub TableReading);

#[pymethods]
impl Reading {
    /// Finds the cases in a table whose columns have these `names`. `first_rows` are JSON Lines. A
    /// `board_column` stands in for that of the options.
    #[new]
    #[pyo3(signature = (options, names, first_rows, board_column = None))]
    fn new(
        options: &CaseOptions,
        names: Vec<String>,
        first_rows: &[u8],
        board_column: Option<String>,
    ) -> PyResult<Self> {
        let mut input = options.input.clone();
        if board_column.is_some() {
            input.board_column = board_column;
        }
        let reading = TableReading::new(&input, &names, first_rows, &options.other_columns);
        reading.map(Self).map_err(raise)
    }

    /// The places of the columns that the cases depend on.
    #[getter]
    fn columns(&self) -> Vec<usize> {
        self.0.columns()
    }

    /// The place of the boards' column, or those of the columns of their cells, if no other column
    /// bears on the cases.
    #[getter]
    fn plain_boards(&self) -> Option<Vec<usize>> {
        self.0.plain_boards()
    }

    /// Whether other first rows could have shown a column of goals that these do not.
    #[getter]
    fn may_lack_goals(&self) -> bool {
        self.0.may_lack_goals()
    }

    #[getter]
    fn warning(&self) -> Option<String> {
        self.0.warning().map(with_keywords)
    }
}

/// Some cases, as Python hands them over.
#[derive(FromPyObject)]
pub enum Block {
    /// Boards that are plain numbers.
    Tiles {
        /// Native 32-bit integers, board after board.
        tiles: PyBackedBytes,
        /// The lengths of a board's rows, as [`Catalog::puzzle_for`] takes them.
        row_lengths: Vec<usize>,
    },
    /// Rows of a table.
    Rows {
        json_lines: PyBackedBytes,
        reading: Py<Reading>,
    },
}

impl Block {
    /// Parses its cases.
    pub fn read(&self, options: &CaseOptions) -> PyResult<TableCases> {
        match self {
            Self::Tiles { tiles, row_lengths } => Ok(options.boards_of(tiles, row_lengths).into()),
            Self::Rows {
                json_lines,
                reading,
            } => reading.get().0.read(json_lines).map_err(raise),
        }
    }
}
