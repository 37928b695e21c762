//! Cases in a table that is held in memory, such as a data frame. Its rows are given as JSON Lines,
//! and so are read by the same code as those of a file.

use super::head::{Extent, Head};
use super::{Cases, Input, Layout};
use crate::base::error::{InputsError, OptionsError};
use crate::base::{Message, Result};
use crate::columns::RecordBatch;
use crate::engine::puzzle::Boards;
use crate::engine::solver::any_size;
use crate::read::table::is_named_like_goals;
use crate::read::{Chunk, Format, Header, NamedColumns, Selection};

/// Which columns of a table hold its cases, as its first rows and the options decide. Every row is
/// then read in the same way, however the table is split.
///
/// ```
/// use slidemill::Input;
/// use slidemill::binding::TableReading;
///
/// let row = br#"{"id": 7, "start": [1, 0, 2, 3], "goal": "first"}"#;
/// let names = ["id", "start", "goal"].map(String::from);
/// let reading = TableReading::new(&Input::default(), &names, row, &[])?;
/// assert_eq!(reading.columns(), [1, 2]);
/// assert_eq!(reading.read(row)?.boards().get(0).expect("it is valid").0.to_string(), "0 1/2 3");
/// # Ok::<(), slidemill::Error>(())
/// ```
pub struct TableReading {
    pub(crate) layout: Layout,
    /// Whether the user has given the goal or named its column, so that none is looked for.
    are_goals_given: bool,
}

/// Some cases, with the rows that they are from if they are from a table.
pub struct TableCases(pub(crate) Cases);

impl TableReading {
    /// `names` are the table's columns, and `first_rows` has an object on each line. `paths` are
    /// any fields within columns that will be needed besides, such as `meta.id`. Only the options
    /// of `input` that are not about files are used.
    pub fn new(
        input: &Input,
        names: &[String],
        first_rows: &[u8],
        paths: &[String],
    ) -> Result<Self> {
        if input.puzzle.has_pairs() {
            return Err(OptionsError::NextGoalWithoutFile.into());
        }
        let mut hints = input.hints()?;
        hints.keys = Some(Header::of_strings(names));
        hints.paths = paths.into();
        let text = [first_rows, b"\n"].concat();
        let head = Head::new(&text, Extent::Whole, &hints);
        let layout = head.layout(Format::Jsonl).map_err(|flaw| {
            let cause = flaw.into_cause();
            InputsError::NoCasesInTable { cause }
        })?;
        Ok(Self {
            layout,
            are_goals_given: input.puzzle.has_goal() || input.goal_column.is_some(),
        })
    }

    pub(crate) fn header(&self) -> &Header {
        let table = self.layout.table().expect("the layout is a table's");
        table.header()
    }

    /// The places of the columns that the cases depend on. Rows need have no others.
    pub fn columns(&self) -> Vec<usize> {
        match self.layout.case_columns() {
            Some(columns) => self.header().own_columns_of(columns.all()),
            None => Vec::new(),
        }
    }

    /// The own columns that have these `names`. It is an error if one is missing.
    pub fn named_columns(&self, names: &[&str]) -> Result<NamedColumns> {
        Ok(NamedColumns::in_table(
            names,
            &self.header().own().strings(),
        )?)
    }

    /// The places of the boards' column, or of the columns of their cells in reading order, if
    /// nothing else bears on the cases.
    pub fn plain_boards(&self) -> Option<Vec<usize>> {
        let columns = self.layout.case_columns()?;
        if columns.are_scrambles {
            return None;
        }
        let boards = &columns.boards;
        let used = self.columns();
        let uses_only_boards =
            used.len() == boards.len() && boards.iter().all(|column| used.contains(column));
        uses_only_boards.then(|| boards.clone())
    }

    /// Whether other first rows could have given a column of goals that these do not give. That is
    /// so if a column that is not used has a name like a goal's.
    pub fn may_lack_goals(&self) -> bool {
        if self.are_goals_given {
            return false;
        }
        let used = self.columns();
        let own = self.header().own();
        let mut names = own.names().iter().enumerate();
        names.any(|(column, name)| is_named_like_goals(name) && !used.contains(&column))
    }

    /// A guess that had to be made, which the user should hear of.
    pub fn warning(&self) -> Option<&Message> {
        self.layout.warning.as_ref()
    }

    /// The cases of some rows, which have an object on each line.
    pub fn read(&self, rows: &[u8]) -> Result<TableCases> {
        let chunk = Chunk::of_lines(rows);
        let cases = self.layout.parse(&chunk, Selection::ALL, any_size)?;
        Ok(TableCases(cases))
    }
}

impl TableCases {
    /// The boards. A bad case keeps its place, and is answered as invalid.
    pub fn boards(&self) -> &Boards {
        &self.0.boards
    }

    /// The cells that the cases at some `places` have in these `columns`, as text.
    pub fn texts(&self, columns: &NamedColumns, places: &[usize]) -> RecordBatch {
        columns.texts(&self.0.records, places)
    }
}

impl From<Boards> for TableCases {
    fn from(boards: Boards) -> Self {
        Self(Cases {
            boards,
            ..Cases::default()
        })
    }
}
