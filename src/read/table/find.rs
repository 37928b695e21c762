//! Finds a table and its columns at the start of an input.
//!
//! The *head* of an input is the text at its start. A *path* names a value within a record of JSON,
//! as `meta.puzzle` does. The header may have a *nested* column for a path, which is read but not
//! written to the output.

use super::stated::stated_paths;
use super::{
    CaseColumns, ColumnChoice, CsvChoice, Dialect, Header, ParquetChoice, Records, Sample, Table,
    json,
};
use crate::base::{Observer, Result};
use crate::engine::puzzle::Catalog;
use crate::read::buffer::{Buffer, HEAD_BYTES};
use crate::read::chunk::MAX_RECORD;
use crate::read::scan::lines;

impl Table {
    /// Finds the table at the start of an input, if it has a column with one of the `known` names.
    /// Nothing is taken from the buffer. With a `catalog`, a row that holds a board is no header.
    pub(crate) fn find(
        buffer: &mut Buffer,
        known: &[&str],
        catalog: Option<&Catalog>,
        csv: CsvChoice,
        observer: &dyn Observer,
    ) -> Result<Option<Self>> {
        fill_past_first_record(buffer, observer)?;
        let head = buffer.text();
        let table = if let Some(file) = buffer.parquet() {
            Self::of_parquet(file, ParquetChoice::default())?
        } else if let Some(dialect) = Dialect::of_json(head) {
            let table = Self::of_json(dialect, head);
            // The cut is not kept. It is made so that a flaw in the head is reported now.
            table.cut(head, false).map_err(|flaw| buffer.error(flaw))?;
            table
        } else {
            Sample::of(head, known, catalog, csv).table()
        };
        let table = table.with_paths(known, head);
        let has_known_column = known
            .iter()
            .any(|name| table.header.latest_result(name).is_some());
        Ok(has_known_column.then_some(table))
    }

    /// JSON whose columns are the keys in `head`.
    pub(crate) fn of_json(dialect: Dialect, head: &[u8]) -> Self {
        Self::unnamed(dialect).with_keys(None, head)
    }

    /// JSON Lines in memory whose columns have these `names`, with the fields at any of the `paths`
    /// besides.
    pub(crate) fn of_rows(names: &[String], first_rows: &[u8], paths: &[&str]) -> Self {
        let head = [first_rows, b"\n"].concat();
        Self::unnamed(Dialect::JsonLines)
            .with_keys(Some(Header::of_strings(names)), &head)
            .with_paths(paths, &head)
    }

    /// Gives a table of JSON that has no columns yet these `keys`, or else those in `head`.
    pub(in crate::read) fn with_keys(self, keys: Option<Header>, head: &[u8]) -> Self {
        let keys = keys.unwrap_or_else(|| self.keys_in(head));
        let table = self.with_header(keys);
        let records = table.first_records(head);
        table.with_nested_fields(&records)
    }

    /// The keys of the objects in `head`. Parsing collects only the keys that the header lacks, so
    /// the table must have no columns yet.
    fn keys_in(&self, head: &[u8]) -> Header {
        let records = self.records_in(head, usize::MAX).unwrap_or_default();
        let keys = records.iter().flat_map(|record| record.new_keys());
        Header::of_distinct(keys.map(Vec::from))
    }

    /// Adds a column for each key in which a JSON object may state its goal or its shape, such as
    /// `goal`, since a later object may have one that the first ones lack. Returns the table, and
    /// its case `columns` with those among them.
    pub(in crate::read) fn awaiting_stated(
        self,
        columns: CaseColumns,
        choice: &ColumnChoice,
    ) -> (Self, CaseColumns) {
        if !self.has_objects() {
            return (self, columns);
        }
        let paths = stated_paths(&self.header, &columns.boards);
        let header = self.header.with_awaited(paths);
        let columns = choice.with_stated(&header, columns.boards, columns.goals);
        (self.with_header(header), columns)
    }

    /// Adds a column for each field that is nested in the objects of `records`.
    pub(super) fn with_nested_fields(self, records: &Records) -> Self {
        let mut nested_names = Vec::new();
        for (column, name) in self.header.strings().iter().enumerate() {
            for record in records.iter() {
                json::visit_nested(name, record.field(column), &mut |nested_name, _| {
                    nested_names.push(nested_name.into());
                });
            }
        }
        let header = self.header.with_nested(nested_names);
        self.with_header(header)
    }

    /// Adds a column for each of the `paths` at which one of the first records in `head` has a
    /// value. Unlike [`Self::with_nested_fields`], this can reach into a list, as the path
    /// `choices.0.text` does.
    pub(in crate::read) fn with_paths(self, paths: &[&str], head: &[u8]) -> Self {
        if !self.is_json() || !paths.iter().any(|path| path.contains('.')) {
            return self;
        }
        let records = self.first_records(head);
        let names = self.header.own().strings();
        let mut found = Vec::new();
        for &path in paths {
            if any_has_path(&records, &names, path) {
                found.push(path.into());
            }
        }
        let header = self.header.with_nested(found);
        self.with_header(header)
    }

    /// Makes a row of empty fields a record of CSV, if `is_answer` holds for every column. Unnamed
    /// columns at the right end are dropped.
    pub(in crate::read) fn keeping_empty_answers(
        mut self,
        is_answer: impl Fn(usize) -> bool,
    ) -> Self {
        let Dialect::Csv { .. } = self.dialect else {
            return self;
        };
        let names = self.header.names();
        let last_named = names.iter().rposition(|name| !name.trim_ascii().is_empty());
        let width = last_named.map_or(0, |last| last + 1);
        let header = Header::new(names[..width].to_vec());
        self.keeps_empty_rows = (0..width).all(is_answer);
        self.with_header(header)
    }
}

/// Reads the head of an input, and more if its first record is longer than that.
fn fill_past_first_record(buffer: &mut Buffer, observer: &dyn Observer) -> Result<()> {
    buffer.fill(HEAD_BYTES, observer)?;
    while !buffer.is_finished()
        && buffer.text().len() <= MAX_RECORD
        && !has_first_record(buffer.text())
    {
        buffer.fill(2 * buffer.text().len(), observer)?;
    }
    Ok(())
}

/// Whether `head` has a whole object of JSON, or else a line for a header and a line after it.
fn has_first_record(head: &[u8]) -> bool {
    match Dialect::of_json(head) {
        Some(dialect) => Table::unnamed(dialect).first_records(head).len() > 0,
        None => lines(head).nth(1).is_some(),
    }
}

/// Whether any of the `records`, whose columns have these `names`, has a value at `path`.
fn any_has_path(records: &Records, names: &[String], path: &str) -> bool {
    for record in records.iter() {
        for (column, name) in names.iter().enumerate() {
            if json::has_path(name, record.field(column), path) {
                return true;
            }
        }
    }
    false
}
