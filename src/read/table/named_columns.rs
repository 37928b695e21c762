//! The input's own columns that a template has in braces.

use super::{Header, Records};
use crate::base::error::{ContentError, OutputError};
use crate::columns::RecordBatch;
use crate::read::chunk::Flaw;
use crate::read::encoding::check_text;

/// Some columns of a table, each with the name by which a template knows it.
#[derive(Clone, Default)]
pub struct NamedColumns(Vec<(String, usize)>);

impl NamedColumns {
    /// Finds each of the `names` among the own columns of an input, which has this `header` if it
    /// has any. `input` is what a message calls it.
    pub(crate) fn find(
        names: &[&str],
        header: Option<&Header>,
        input: &str,
    ) -> Result<Self, OutputError> {
        let own = header.map(Header::own).unwrap_or_default();
        let mut columns = Vec::new();
        for &name in names {
            let Some(column) = own.find(name) else {
                return Err(OutputError::NoColumnForTemplate {
                    name: name.into(),
                    input: input.into(),
                    own_names: own.listed(),
                });
            };
            columns.push((name.to_owned(), column));
        }
        Ok(Self(columns))
    }

    /// Finds each of the `names` among the columns of a table in memory.
    pub fn in_table(names: &[&str], columns: &[String]) -> Result<Self, OutputError> {
        Self::find(names, Some(&Header::of_strings(columns)), "the table")
    }

    /// Their places in the table.
    pub fn places(&self) -> Vec<usize> {
        self.0.iter().map(|&(_, column)| column).collect()
    }

    /// Their cells in the `records` at some `rows`, as text.
    pub(crate) fn texts(&self, records: &Records, rows: &[usize]) -> RecordBatch {
        let mut batch = RecordBatch::default();
        for (name, column) in &self.0 {
            batch.push(name, records.decoded_column(*column, rows.iter().copied()));
        }
        batch
    }

    /// Refuses `records` in which one of their cells is not UTF-8, or has a line break unless it
    /// `may_break_lines`.
    pub(crate) fn check(&self, records: &Records, may_break_lines: bool) -> Result<(), Flaw> {
        for (name, column) in &self.0 {
            for record in records.iter() {
                let cell = record.text(*column);
                check_text(&cell).map_err(|cause| record.flaw(cause))?;
                if !may_break_lines && memchr::memchr2(b'\n', b'\r', &cell).is_some() {
                    let column = name.clone();
                    return Err(record.flaw(ContentError::LineBreakInShard { column }));
                }
            }
        }
        Ok(())
    }
}
