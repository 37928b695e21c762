//! Parquet as a format of results. Its rows are the entries of a [journal](super::journal).
//!
//! The user's *own* columns are copied from the input, and come before the results. A *join* makes
//! each row from a case and the answer with the same id, so its own columns are from several
//! inputs.

use std::sync::Arc;

use super::OwnTypes;
use super::journal_writer::JournalWriter;
use super::values::column_of;
use crate::base::Result;
use crate::columns::RecordBatch;
use crate::read::parquet::TypedColumn;
use crate::read::parquet::source::Source;
use crate::read::{Flaw, Records};
use crate::write::{Fields, Framing, JoinedInput, OwnCells, OwnColumns, OwnRows, Writer};

pub(crate) struct ParquetWriter {
    journal: JournalWriter,
    /// How many of the columns are the user's own.
    own_columns: usize,
}

impl ParquetWriter {
    pub(crate) fn new(own: OwnColumns, results: &[&str]) -> Result<Self> {
        let own_header = own.header();
        let names = own_header.with_results(results).strings();
        let source = match own {
            OwnColumns::None => None,
            OwnColumns::Of(table) => table.parquet().map(|file| file.source.clone()),
            OwnColumns::Joined { inputs, .. } => Some(source_of_join(inputs, &names)?),
        };
        Ok(Self {
            journal: JournalWriter::new(names, source),
            own_columns: own_header.len(),
        })
    }

    /// The `cells` of the output's own `column`, in so many `rows` of a join. Ids may come from the
    /// other input than the column does. If the column has a type from Parquet, they are then
    /// converted to that, and one that does not fit is null.
    fn joined_column(&self, column: usize, cells: &OwnCells, rows: usize) -> TypedColumn {
        let is_typed = self.journal.is_typed(column);
        match cells {
            OwnCells::Fields(fields) => typed(fields),
            OwnCells::IdsOfCases { ids, stored } => match stored {
                Some(fields) if is_typed => typed(fields),
                _ => self.journal.fitted(column, column_of(ids)),
            },
            OwnCells::IdsOfAnswers(fields) => {
                if is_typed {
                    self.journal.fitted(column, typed(fields))
                } else {
                    column_of(&fields.as_text())
                }
            }
            OwnCells::Empty => TypedColumn::nulls(rows),
        }
    }
}

/// The source of the rows that a join puts together from its `inputs`, in columns of these `names`.
fn source_of_join(inputs: &[JoinedInput], names: &[String]) -> Result<Arc<Source>> {
    let mut types = OwnTypes::default();
    for input in inputs {
        let columns = input.columns.iter().copied();
        input.table.add_types(input.name, columns, &mut types)?;
    }
    types.into_source(names)
}

impl Writer for ParquetWriter {
    fn header(&self) -> Vec<u8> {
        self.journal.header()
    }

    fn rows(&self, own: OwnRows, results: &RecordBatch) -> Vec<u8> {
        let mut columns = Vec::new();
        match own {
            OwnRows::None => {}
            OwnRows::Of { records, places } => {
                for column in 0..self.own_columns {
                    let fields = Fields {
                        records,
                        places,
                        column,
                    };
                    columns.push(typed(&fields));
                }
            }
            OwnRows::Joined(own) => {
                for (column, cells) in own.iter().enumerate() {
                    columns.push(self.joined_column(column, cells, results.rows()));
                }
            }
        }
        columns.extend(results.values().iter().map(column_of));
        self.journal.entries(columns)
    }

    fn framing(&self) -> Framing {
        Framing::Journal
    }

    fn check(&self, own: &Records) -> Result<(), Flaw> {
        own.check_keys()?;
        own.check_text()
    }
}

/// Some fields with the type that Parquet stored them in, or else as text.
fn typed(fields: &Fields) -> TypedColumn {
    match fields.records.typed.column(fields.column, fields.places) {
        Some(column) => column,
        None => column_of(&fields.as_text()),
    }
}
