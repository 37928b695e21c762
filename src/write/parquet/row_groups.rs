//! Cuts the rows of a journal into row groups.
//!
//! Where a row group ends depends on its rows alone, and not on the journal's entries. So the same rows give the
//! same bytes.

use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, OffsetSizeTrait};
use arrow_schema::DataType;

use super::finish::Failure;
use super::journal::{Entry, Id, JournalReader, Kind, Provenance};
use super::survey::Survey;
use crate::read::parquet::categories::{Categories, no_categories, page_bytes};
use crate::read::parquet::convert::conformed;

/// A row group ends once it has this many bytes or this many rows. But it repeats its categories, so it goes on
/// until it has as many bytes as they do.
const GROUP_BYTES: usize = 4 << 20;
const GROUP_ROWS: usize = 1 << 17;

pub(super) struct GroupRows {
    /// The pieces of each column, in its held type.
    pub(super) columns: Vec<Vec<ArrayRef>>,
    /// For each column, the categories of each categorical leaf.
    pub(super) categories: Vec<Vec<Categories>>,
}

/// Some rows with the same categories.
struct Piece {
    columns: Vec<ArrayRef>,
    categories: Vec<Vec<Id>>,
}

pub(super) struct RowGroups<'a> {
    journal: JournalReader<'a>,
    survey: &'a Survey,
    last_entry: Option<Entry>,
    /// The rows that the last row group has left.
    rest: Option<Piece>,
    /// The categories of the last row group by their ids, since the next nearly always has the same.
    last_categories: Vec<(Id, Categories)>,
}

impl<'a> RowGroups<'a> {
    pub(super) fn new(journal: JournalReader<'a>, survey: &'a Survey) -> Self {
        Self {
            journal,
            survey,
            last_entry: None,
            rest: None,
            last_categories: Vec::new(),
        }
    }

    pub(super) fn next(&mut self) -> Result<Option<GroupRows>, Failure> {
        let Some(first) = self.next_piece()? else {
            return Ok(None);
        };
        let ids = first.categories.clone();
        let mut group = GroupRows {
            columns: vec![Vec::new(); ids.len()],
            categories: self.categories(&ids)?,
        };
        let least_bytes: usize = group.categories.iter().flatten().map(page_bytes).sum();
        let is_full =
            |rows, bytes| bytes >= least_bytes && (bytes >= GROUP_BYTES || rows >= GROUP_ROWS);
        self.rest = Some(first);
        let mut rows = 0;
        let mut bytes = 0;
        while !is_full(rows, bytes) {
            let Some(piece) = self.next_piece()? else {
                break;
            };
            if piece.categories != ids {
                self.rest = Some(piece);
                break;
            }
            let taken = least_count(piece.rows(), |count| {
                is_full(rows + count, bytes + piece.bytes(count))
            });
            rows += taken;
            bytes += piece.bytes(taken);
            for (pieces, column) in group.columns.iter_mut().zip(&piece.columns) {
                pieces.push(column.slice(0, taken));
            }
            if taken < piece.rows() {
                self.rest = Some(piece.after(taken));
            }
        }
        Ok(Some(group))
    }

    /// The next rows, of which there is at least one.
    fn next_piece(&mut self) -> Result<Option<Piece>, Failure> {
        if let Some(rest) = self.rest.take() {
            return Ok(Some(rest));
        }
        while let Some(entry) = self.journal.entry_after(self.last_entry)? {
            self.last_entry = Some(entry);
            if entry.kind != Kind::Rows {
                continue;
            }
            let batch = self.journal.batch(entry)?;
            if batch.num_rows() == 0 {
                continue;
            }
            let mut piece = Piece {
                columns: Vec::new(),
                categories: self.survey.usual_categories.clone(),
            };
            for (place, column) in self.survey.description.columns.iter().enumerate() {
                piece
                    .columns
                    .push(conformed(batch.column(place), &column.held)?);
            }
            if let Some(provenance) = Provenance::of(batch.schema_ref())? {
                for (column, ids) in provenance.categories {
                    piece.categories[column] = ids;
                }
            }
            return Ok(Some(piece));
        }
        Ok(None)
    }

    fn categories(&mut self, ids: &[Vec<Id>]) -> Result<Vec<Vec<Categories>>, Failure> {
        let earlier = std::mem::take(&mut self.last_categories);
        let mut of_columns = Vec::new();
        for (column, ids) in self.survey.description.columns.iter().zip(ids) {
            let mut of_leaves = Vec::new();
            for &id in ids {
                let categories = match earlier.iter().find(|(known, _)| *known == id) {
                    Some((_, categories)) => categories.clone(),
                    None => self.survey.definitions.categories(id, &mut self.journal)?,
                };
                self.last_categories.push((id, categories.clone()));
                of_leaves.push(categories);
            }
            of_leaves.resize_with(column.categorical_leaves.len(), no_categories);
            of_columns.push(of_leaves);
        }
        Ok(of_columns)
    }
}

impl Piece {
    fn rows(&self) -> usize {
        self.columns[0].len()
    }

    /// The size of its first `count` rows.
    fn bytes(&self, count: usize) -> usize {
        self.columns
            .iter()
            .map(|column| bytes_of(column, 0..count))
            .sum()
    }

    fn after(self, count: usize) -> Self {
        let columns = self
            .columns
            .iter()
            .map(|column| column.slice(count, column.len() - count))
            .collect();
        Self { columns, ..self }
    }
}

/// The least count from 1 that `is_enough`, or else `most`.
fn least_count(most: usize, is_enough: impl Fn(usize) -> bool) -> usize {
    if !is_enough(most) {
        return most;
    }
    Vec::from_iter(1..most).partition_point(|&count| !is_enough(count)) + 1
}

/// About how much memory some rows of a column take.
fn bytes_of(array: &ArrayRef, rows: Range<usize>) -> usize {
    fn span<O: OffsetSizeTrait>(offsets: &[O], rows: &Range<usize>) -> Range<usize> {
        offsets[rows.start].as_usize()..offsets[rows.end].as_usize()
    }
    let inside = match array.data_type() {
        DataType::Utf8 => span(array.as_string::<i32>().value_offsets(), &rows).len(),
        DataType::LargeUtf8 => span(array.as_string::<i64>().value_offsets(), &rows).len(),
        DataType::Binary => span(array.as_binary::<i32>().value_offsets(), &rows).len(),
        DataType::LargeBinary => span(array.as_binary::<i64>().value_offsets(), &rows).len(),
        DataType::FixedSizeBinary(size) => *size as usize * rows.len(),
        DataType::List(_) => {
            let lists = array.as_list::<i32>();
            bytes_of(lists.values(), span(lists.value_offsets(), &rows))
        }
        DataType::LargeList(_) => {
            let lists = array.as_list::<i64>();
            bytes_of(lists.values(), span(lists.value_offsets(), &rows))
        }
        DataType::FixedSizeList(_, length) => {
            let length = *length as usize;
            bytes_of(
                array.as_fixed_size_list().values(),
                rows.start * length..rows.end * length,
            )
        }
        DataType::Map(..) => {
            let maps = array.as_map();
            let entries = span(maps.value_offsets(), &rows);
            bytes_of(maps.keys(), entries.clone()) + bytes_of(maps.values(), entries)
        }
        DataType::Struct(_) => array
            .as_struct()
            .columns()
            .iter()
            .map(|field| bytes_of(field, rows.clone()))
            .sum(),
        other => return other.primitive_width().unwrap_or(1) * rows.len(),
    };
    inside + 4 * rows.len()
}
