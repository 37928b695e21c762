//! Columns in, bytes out. Each format is a file that implements [`Writer`].

pub(crate) mod cases;
mod csv;
mod format;
mod framing;
mod json;
mod judge;
mod own_columns;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;
mod template;

pub use format::Output;
pub(crate) use framing::Framing;
pub(crate) use own_columns::{Fields, JoinedInput, OwnCells, OwnColumns, OwnRows};
pub(crate) use template::TemplateWriter;

use crate::base::{Result, cpu};
use crate::columns::{RecordBatch, Values};
use crate::engine::solver::Status;
use crate::read::{Flaw, Records};

/// Writes one format, for columns that it was told of when it was made. Any thread may call it, and
/// it is called once for each chunk, so that the loop over the rows is the format's own.
pub(crate) trait Writer: Send + Sync {
    /// What comes before the first row.
    fn header(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Some rows that follow each other, each with the user's `own` columns and then its `results`.
    /// The text has no [gap](Framing::gap) before its first row.
    fn rows(&self, own: OwnRows, results: &RecordBatch) -> Vec<u8>;

    /// What comes after the last row, or after the header if there are no rows.
    fn footer(&self, _has_rows: bool) -> Vec<u8> {
        Vec::new()
    }

    /// Where a row ends, and what stands between two rows.
    fn framing(&self) -> Framing;

    /// Refuses records of the user's `own` columns that the format could not hold whole.
    fn check(&self, _own: &Records) -> Result<(), Flaw> {
        Ok(())
    }

    /// Whether it can write a case with this status, whose solution has so many `steps`. If it can
    /// for some steps, it can for fewer.
    fn has_words_for(&self, _status: Status, _steps: Option<u32>) -> bool {
        true
    }
}

/// All of an output but its rows.
#[derive(Clone, Default)]
pub(crate) struct Frame {
    pub(crate) header: Vec<u8>,
    pub(crate) framing: Framing,
    pub(crate) footer: Vec<u8>,
    pub(crate) footer_without_rows: Vec<u8>,
}

impl Frame {
    pub(crate) fn of(writer: &dyn Writer) -> Self {
        Self {
            header: writer.header(),
            framing: writer.framing(),
            footer: writer.footer(true),
            footer_without_rows: writer.footer(false),
        }
    }
}

/// A whole table in a format of text, with a column for each of those in `batch`.
pub(crate) fn whole_table(format: Output, batch: &RecordBatch) -> Result<Vec<u8>> {
    let writer = format.table_writer(OwnColumns::None, &batch.names())?;
    let has_rows = batch.rows() > 0;
    let mut text = writer.header();
    if has_rows {
        text.extend(writer.framing().gap(true).bytes());
        text.extend(writer.rows(OwnRows::None, batch));
    }
    text.extend(writer.footer(has_rows));
    Ok(text)
}

impl RecordBatch {
    /// The batch as CSV with a header, as the `slidemill` command writes it.
    pub fn to_csv(&self) -> Vec<u8> {
        whole_table(Output::Csv, self).expect("CSV can hold any results")
    }
}

/// Calls `write_row` for each of so many `rows`, with room for the text of `columns` and for
/// `more_bytes`.
#[inline(always)]
fn write_rows(
    rows: usize,
    columns: &[Values],
    more_bytes: usize,
    write_row: impl Fn(usize, &mut Vec<u8>),
) -> Vec<u8> {
    cpu::accelerated(
        #[inline(always)]
        || {
            let bytes: usize = columns
                .iter()
                .map(|column| column.text_bytes() + rows)
                .sum();
            let mut out = Vec::with_capacity(bytes + more_bytes);
            for row in 0..rows {
                write_row(row, &mut out);
            }
            out
        },
    )
}
