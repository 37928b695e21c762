//! The user's own columns, which a table has before its results.

use crate::base::Result;
use crate::columns::{RecordBatch, Values};
use crate::read::{Header, Records, Table};

/// Which own columns a table has, and where they are from.
#[derive(Clone, Copy)]
pub(crate) enum OwnColumns<'a> {
    None,
    /// All those of one input.
    Of(&'a Table),
    /// Those that a join takes from several `inputs`.
    Joined {
        header: &'a Header,
        inputs: &'a [JoinedInput<'a>],
    },
}

/// One input of a join.
pub(crate) struct JoinedInput<'a> {
    pub(crate) name: &'a str,
    pub(crate) table: &'a Table,
    /// Each of its columns that is written, with its place in the output.
    pub(crate) columns: Vec<(usize, usize)>,
}

impl<'a> From<Option<&'a Table>> for OwnColumns<'a> {
    fn from(table: Option<&'a Table>) -> Self {
        table.map_or(Self::None, Self::Of)
    }
}

impl OwnColumns<'_> {
    pub(super) fn header(&self) -> Header {
        match self {
            Self::None => Header::default(),
            Self::Of(table) => table.header().own(),
            Self::Joined { header, .. } => (*header).clone(),
        }
    }

    fn tables(&self) -> Vec<&Table> {
        match self {
            Self::None => Vec::new(),
            Self::Of(table) => vec![table],
            Self::Joined { inputs, .. } => inputs.iter().map(|input| input.table).collect(),
        }
    }

    /// Whether any of them holds JSON values, as those of Parquet do too.
    pub(super) fn have_json(&self) -> bool {
        self.tables().iter().any(|table| table.is_json())
    }

    /// Refuses a column of Parquet whose values have no text.
    pub(super) fn check_have_text(&self) -> Result<()> {
        #[cfg(feature = "parquet")]
        for file in self.tables().into_iter().filter_map(Table::parquet) {
            if file.rows() > 0 {
                super::parquet::check_has_text(file, |_| true)?;
            }
        }
        Ok(())
    }
}

/// The own cells of some rows. It is the same variant as the writer's [`OwnColumns`].
#[derive(Clone, Copy)]
pub(crate) enum OwnRows<'a> {
    None,
    /// The `records` at these `places`. There are no records if the input has no columns.
    Of {
        records: &'a Records,
        places: &'a [usize],
    },
    /// The cells of each column.
    Joined(&'a [OwnCells<'a>]),
}

/// One column of the `records` at some `places`.
#[derive(Clone, Copy)]
pub(crate) struct Fields<'a> {
    pub(crate) records: &'a Records,
    pub(crate) places: &'a [usize],
    pub(crate) column: usize,
}

impl Fields<'_> {
    pub(crate) fn as_text(&self) -> Values {
        self.records
            .column(self.column, self.places.iter().copied())
    }
}

/// The cells of one column in some rows of a join.
pub(crate) enum OwnCells<'a> {
    /// The rows have nothing from the input that has this column.
    Empty,
    /// Fields from an input that has this column.
    Fields(Fields<'a>),
    /// The ids of answers that have no case, in the cases' column of ids. They may not fit its
    /// type.
    IdsOfAnswers(Fields<'a>),
    /// The `ids` of cases, in the answers' column of ids. Where that column has a type, it takes
    /// the ids as the answers have `stored` them, if the rows have answers.
    IdsOfCases {
        ids: Values,
        stored: Option<Fields<'a>>,
    },
}

impl OwnRows<'_> {
    /// How many rows there are, given their `results`. A table may have no results.
    pub(super) fn count(&self, results: &RecordBatch) -> usize {
        match self {
            Self::Of { places, .. } => places.len(),
            _ => results.rows(),
        }
    }

    /// The cells of each of the first `columns`, for a format that has only text. There are so many
    /// `rows`.
    pub(super) fn as_text(&self, columns: usize, rows: usize) -> Vec<Values> {
        match *self {
            Self::None => Vec::new(),
            Self::Of { records, places } => (0..columns)
                .map(|column| {
                    Fields {
                        records,
                        places,
                        column,
                    }
                    .as_text()
                })
                .collect(),
            Self::Joined(columns) => columns.iter().map(|cells| cells.as_text(rows)).collect(),
        }
    }
}

impl OwnCells<'_> {
    pub(super) fn as_text(&self, rows: usize) -> Values {
        match self {
            Self::Empty => Values::Empty(rows),
            Self::Fields(fields) | Self::IdsOfAnswers(fields) => fields.as_text(),
            Self::IdsOfCases { ids, .. } => ids.clone(),
        }
    }
}
