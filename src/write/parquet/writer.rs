//! Parquet as a format of results. Its rows are the entries of a [journal](super::journal).

use super::{JournalWriter, OwnTypes};
use crate::base::Result;
use crate::columns::{RecordBatch, Values};
use crate::read::parquet::TypedColumn;
use crate::read::{Flaw, Records, Table};
use crate::write::{Fields, Framing, OwnCells, OwnColumns, OwnRows, Writer};

pub(crate) struct ParquetWriter {
    journal: JournalWriter,
    /// How many of the columns are the user's own.
    own_columns: usize,
}

impl ParquetWriter {
    pub(crate) fn new(own: OwnColumns, results: &[&str]) -> Result<Self> {
        let own_header = own.header();
        let names = own_header.with_results(results).strings();
        let journal = match own {
            OwnColumns::None => JournalWriter::new(names, None),
            OwnColumns::Of(table) => JournalWriter::new(names, table.parquet()),
            OwnColumns::Joined { inputs, .. } => {
                let mut types = OwnTypes::default();
                for input in inputs {
                    input
                        .table
                        .add_types(input.name, input.columns.iter().copied(), &mut types)?;
                }
                JournalWriter::joining(names, types)?
            }
        };
        Ok(Self {
            journal,
            own_columns: own_header.len(),
        })
    }

    /// The `cells` of the output's own `column`, in so many `rows` of a join.
    fn joined_column(&self, column: usize, cells: &OwnCells, rows: usize) -> TypedColumn {
        let is_typed = self.journal.is_typed(column);
        match cells {
            OwnCells::Fields(fields) => typed(fields),
            OwnCells::IdsOfCases {
                stored: Some(fields),
                ..
            } if is_typed => typed(fields),
            OwnCells::IdsOfCases { ids, .. } => {
                self.journal.fitted(column, TypedColumn::of_values(ids))
            }
            OwnCells::IdsOfAnswers(fields) if is_typed => {
                self.journal.fitted(column, typed(fields))
            }
            OwnCells::IdsOfAnswers(fields) => TypedColumn::of_values(&fields.as_text()),
            OwnCells::Empty => TypedColumn::of_values(&Values::Empty(rows)),
        }
    }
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
                    columns.push(typed(&Fields {
                        records,
                        places,
                        column,
                    }));
                }
            }
            OwnRows::Joined(own) => {
                for (column, cells) in own.iter().enumerate() {
                    columns.push(self.joined_column(column, cells, results.rows()));
                }
            }
        }
        columns.extend(results.values().iter().map(TypedColumn::of_values));
        self.journal.typed_rows(columns)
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
        None => TypedColumn::of_values(&fields.as_text()),
    }
}

impl Table {
    /// Adds the types of some `columns`, each with its place in the output, to those of a run's other inputs.
    /// It is an error if one Parquet file could not keep them all. The table is from the file `name`.
    pub(crate) fn add_types(
        &self,
        name: &str,
        columns: impl Iterator<Item = (usize, usize)>,
        types: &mut OwnTypes,
    ) -> Result<()> {
        let names = self.header().strings();
        for (column, place) in columns {
            match self.parquet() {
                Some(file) if column < file.width() => types.add_stored(place, file, column)?,
                _ => types.add_text(place, name, &names[column])?,
            }
        }
        Ok(())
    }
}
