//! A Parquet file as a table. Its fields are parsed into JSON values.
//!
//! A table may have more columns than its file stores. pandas keeps an *index* that counts in even
//! steps only in a *note* in the file's footer, and a folder such as `size=4` gives a column to all
//! the files within it.

use std::mem;
use std::ops::Range;
use std::sync::Arc;

use super::{Dialect, Header, RangeIndex, Records, SAMPLE_RECORDS, Table, json};
use crate::base::Result;
use crate::read::buffer::HEAD_BYTES;
use crate::read::chunk::Selection;
use crate::read::parquet::ParquetFile;
use crate::read::row_chunk::{RowChunk, rows_within};

/// What bears on the columns that a Parquet file is read with.
#[derive(Clone, Copy, Default)]
pub(crate) struct ParquetChoice<'a> {
    /// The columns of an earlier input. They come first, whether this file has them or not.
    pub(crate) keys: Option<&'a Header>,
    /// The names of the columns that the file's folders give it.
    pub(crate) folders: &'a [String],
    /// Whether the output keeps the file's notes, and so has any index of pandas already.
    pub(crate) keeps_notes: bool,
}

impl Table {
    /// The table of a Parquet file. A named index of pandas is its last column.
    pub(in crate::read) fn of_parquet(
        file: &Arc<ParquetFile>,
        choice: ParquetChoice,
    ) -> Result<Self> {
        let range_index = if choice.keeps_notes {
            None
        } else {
            unstored_index(file)
        };
        let mut file = file.clone();
        if let Some(keys) = choice.keys {
            let first_names = first_names(&file, keys, choice.folders, range_index.as_ref());
            file = Arc::new(file.starting_with(&first_names));
        }
        let mut names = file.names();
        if let Some(index) = &range_index {
            names.push(index.name.clone().into_bytes());
        }
        let mut table = Self::new(Dialect::Parquet(file), Header::new(names), 0);
        table.range_index = range_index.map(Arc::new);
        let records = table.records_in(b"", SAMPLE_RECORDS)?;
        Ok(table.with_nested_fields(&records))
    }

    /// Adds the selected records of a chunk of this table's file.
    pub(super) fn parse_rows(
        &self,
        records: &mut Records,
        chunk: &RowChunk,
        selection: Selection,
    ) -> Result<()> {
        let file = self.parquet().expect("only Parquet is cut into rows");
        let numbers: Vec<u64> = selection.of(chunk.numbers()).copied().collect();
        let count = selection.of(0..chunk.len()).count();
        let first_row = records.len();
        records.reserve(count, self.header.len());

        let mut adder = RowAdder::new(self);
        // The rows are also kept with their Parquet types. Those are moved out meanwhile, because
        // the closure borrows all of `records`.
        let mut typed = mem::take(&mut records.typed);
        let mut place = 0;
        file.read(&numbers, &mut typed, &mut |values, ends| {
            adder.add(records, numbers[place], values, ends);
            place += 1;
        })?;
        records.typed = typed;

        // These stand for answers that are missing at the end of the file.
        for _ in numbers.len()..count {
            records.push_empty();
        }
        self.shared.add_to_rows(records, first_row);
        Ok(())
    }
}

/// The first rows of a file: up to `limit`, and no more than take about [`HEAD_BYTES`].
pub(super) fn first_rows(file: &Arc<ParquetFile>, limit: usize) -> RowChunk {
    let wanted = rows_within(file, HEAD_BYTES).min(limit);
    RowChunk::new(file, 0..file.rows().min(wanted as u64))
}

/// The index of pandas, if it has a name and no column of the file has that name.
fn unstored_index(file: &ParquetFile) -> Option<RangeIndex> {
    let index = RangeIndex::in_note(file.pandas_note()?, file.rows())?;
    let is_stored = Header::new(file.names()).find(&index.name).is_some();
    (!is_stored).then_some(index)
}

/// The names of the columns that a file is to start with, which are the `keys` of an earlier input.
/// Those that only its `folders` or its `index` give are left out, as they are added later.
fn first_names(
    file: &ParquetFile,
    keys: &Header,
    folders: &[String],
    index: Option<&RangeIndex>,
) -> Vec<String> {
    let stored = Header::new(file.names());
    let mut names = keys.own().strings();
    names.retain(|name| {
        let is_added_later =
            folders.contains(name) || index.is_some_and(|index| index.name == *name);
        stored.find(name).is_some() || !is_added_later
    });
    names
}

/// Adds decoded rows to records, with the fields that are not columns of their file.
struct RowAdder<'a> {
    header: &'a Header,
    index: Option<&'a RangeIndex>,
    /// The place and the name of each column that has nested fields in the header.
    parents: Vec<(usize, String)>,
    /// Room for one row's text, and for the column and the place in that text of each field.
    text: Vec<u8>,
    fields: Vec<(usize, Range<usize>)>,
}

impl<'a> RowAdder<'a> {
    fn new(table: &'a Table) -> Self {
        let header = table.header();
        let names = header.own().strings().into_iter().enumerate();
        Self {
            header,
            index: table.range_index.as_deref(),
            parents: names
                .filter(|(_, name)| header.has_fields_within(name))
                .collect(),
            text: Vec::new(),
            fields: Vec::new(),
        }
    }

    /// Adds the row of this `number`. Its `values` follow each other, and end at `ends`.
    #[inline]
    fn add(&mut self, records: &mut Records, number: u64, values: &[u8], ends: &[usize]) {
        let span = number as usize..number as usize + 1;
        // Most tables have nothing to add to the stored columns.
        if self.index.is_none() && self.parents.is_empty() {
            records.push_in_order(span, values, fields_ending_at(ends));
            return;
        }
        self.text.clear();
        self.text.extend_from_slice(values);
        self.fields.extend(fields_ending_at(ends));
        for (column, name) in &self.parents {
            // A column that the folders name is not among the values.
            if *column < ends.len() {
                let (_, place) = self.fields[*column].clone();
                json::find_nested(name, &values[place], values, self.header, &mut self.fields);
            }
        }
        // The row's value in the index is appended to its text, as the column after the stored.
        if let Some(index) = self.index {
            let label = index.label(number);
            self.text.extend(itoa::Buffer::new().format(label).bytes());
            self.fields
                .push((ends.len(), values.len()..self.text.len()));
        }
        records.push(span, &self.text, self.fields.drain(..));
    }
}

/// The column and the place of each of some values that follow each other, and end at `ends`.
#[inline]
fn fields_ending_at(ends: &[usize]) -> impl Iterator<Item = (usize, Range<usize>)> {
    (0..ends.len()).map(|column| {
        let start = if column == 0 { 0 } else { ends[column - 1] };
        (column, start..ends[column])
    })
}
