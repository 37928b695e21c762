//! Cuts the rows of a journal into row groups.
//!
//! Where a row group ends depends on its rows alone, and not on the journal's entries. So the same
//! rows give the same bytes.
//!
//! A categorical *leaf*, which is a field with no fields inside it, has one list of *categories* in
//! each row group. The journal stores each such list once, and rows refer to it by id.

use std::mem;
use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, OffsetSizeTrait, RecordBatch};
use arrow_schema::DataType;
use foldhash::HashMap;

use super::categories::{Categories, no_categories, page_bytes};
use super::finish::Failure;
use super::journal::{Entry, Id, JournalReader, Kind, Provenance};
use super::survey::Survey;
use crate::read::parquet::convert::conformed;

/// A row group ends once it has this many bytes or this many rows. But it repeats its categories,
/// so it goes on until it has as many bytes as they do.
const GROUP_BYTES: usize = 4 << 20;
const GROUP_ROWS: usize = 1 << 17;

/// One column of a row group.
pub(super) struct GroupColumn {
    /// Its values, as arrays that follow each other.
    pub(super) pieces: Vec<ArrayRef>,
    /// The categories of each categorical leaf.
    pub(super) categories: Vec<Categories>,
}

/// Some rows with the same categories.
struct Piece {
    columns: Vec<ArrayRef>,
    /// For each column, the id of the categories of each categorical leaf.
    categories: Vec<Vec<Id>>,
}

/// How large a row group has become.
#[derive(Clone, Copy)]
struct GroupSize {
    rows: usize,
    bytes: usize,
    category_bytes: usize,
}

pub(super) struct RowGroups<'a> {
    journal: JournalReader<'a>,
    survey: &'a Survey,
    last_entry: Option<Entry>,
    /// The rows that the last row group has left.
    rest: Option<Piece>,
    /// The categories of the last row group, since the next nearly always has the same.
    last_categories: HashMap<Id, Categories>,
}

impl<'a> RowGroups<'a> {
    pub(super) fn new(journal: JournalReader<'a>, survey: &'a Survey) -> Self {
        Self {
            journal,
            survey,
            last_entry: None,
            rest: None,
            last_categories: HashMap::default(),
        }
    }

    /// The columns of the next row group, if there are any more rows.
    pub(super) fn next(&mut self) -> Result<Option<Vec<GroupColumn>>, Failure> {
        let Some(first) = self.next_piece()? else {
            return Ok(None);
        };
        let ids = first.categories.clone();
        // The first piece only gives the group its categories. It is put back for the loop to take.
        self.rest = Some(first);
        let mut group = self.empty_group(&ids)?;
        let mut size = GroupSize::of_empty(&group);
        while !size.is_full() {
            let Some(piece) = self.next_piece()? else {
                break;
            };
            if piece.categories != ids {
                self.rest = Some(piece);
                break;
            }
            let taken = size.rows_to_take(&piece);
            size = size.with_rows(&piece, taken);
            for (column, values) in group.iter_mut().zip(&piece.columns) {
                column.pieces.push(values.slice(0, taken));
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
            if batch.num_rows() > 0 {
                return Ok(Some(Piece::of(&batch, self.survey)?));
            }
        }
        Ok(None)
    }

    /// A row group with no rows yet, whose columns have the categories with these `ids`.
    fn empty_group(&mut self, ids: &[Vec<Id>]) -> Result<Vec<GroupColumn>, Failure> {
        let earlier = mem::take(&mut self.last_categories);
        let mut group = Vec::new();
        for (column, ids_of_leaves) in self.survey.description.columns.iter().zip(ids) {
            let mut categories = Vec::new();
            for &id in ids_of_leaves {
                let of_leaf = match earlier.get(&id) {
                    Some(known) => known.clone(),
                    None => self.survey.category_entries.read(id, &mut self.journal)?,
                };
                self.last_categories.insert(id, of_leaf.clone());
                categories.push(of_leaf);
            }
            // If no rows came with categories for this column, each leaf gets an empty list.
            categories.resize_with(column.categorical_leaves.len(), no_categories);
            group.push(GroupColumn {
                pieces: Vec::new(),
                categories,
            });
        }
        Ok(group)
    }
}

impl Piece {
    /// The rows of a journal's `batch`, in the types of the output.
    fn of(batch: &RecordBatch, survey: &Survey) -> Result<Self, Failure> {
        let mut columns = Vec::new();
        for (number, column) in survey.description.columns.iter().enumerate() {
            columns.push(conformed(batch.column(number), &column.held)?);
        }
        let mut categories = survey.usual_categories.clone();
        if let Some(provenance) = Provenance::of(batch.schema_ref())? {
            for (number, ids) in provenance.categories {
                categories[number] = ids;
            }
        }
        Ok(Self {
            columns,
            categories,
        })
    }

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

    /// The rows that follow its first `count`.
    fn after(mut self, count: usize) -> Self {
        for column in &mut self.columns {
            *column = column.slice(count, column.len() - count);
        }
        self
    }
}

impl GroupSize {
    fn of_empty(group: &[GroupColumn]) -> Self {
        let categories = group.iter().flat_map(|column| &column.categories);
        Self {
            rows: 0,
            bytes: 0,
            category_bytes: categories.map(page_bytes).sum(),
        }
    }

    fn is_full(self) -> bool {
        let is_large = self.bytes >= GROUP_BYTES || self.rows >= GROUP_ROWS;
        is_large && self.bytes >= self.category_bytes
    }

    /// The size once the first `count` rows of a `piece` are added.
    fn with_rows(self, piece: &Piece, count: usize) -> Self {
        Self {
            rows: self.rows + count,
            bytes: self.bytes + piece.bytes(count),
            ..self
        }
    }

    /// The fewest rows of a `piece` that fill the row group, or all of them if they do not.
    fn rows_to_take(self, piece: &Piece) -> usize {
        let is_enough = |count| self.with_rows(piece, count).is_full();
        if !is_enough(piece.rows()) {
            return piece.rows();
        }
        // A binary search finds the first count that is enough.
        let counts: Vec<usize> = (1..=piece.rows()).collect();
        counts[counts.partition_point(|&count| !is_enough(count))]
    }
}

/// About how much memory some rows of a column take.
fn bytes_of(array: &ArrayRef, rows: Range<usize>) -> usize {
    match bytes_of_contents(array, &rows) {
        // Each row is also counted as an offset of four bytes.
        Some(contents) => contents + 4 * rows.len(),
        None => array.data_type().primitive_width().unwrap_or(1) * rows.len(),
    }
}

/// About how much memory the text, bytes, items or fields of some rows take, if their type has any.
fn bytes_of_contents(array: &ArrayRef, rows: &Range<usize>) -> Option<usize> {
    Some(match array.data_type() {
        DataType::Utf8 => span(array.as_string::<i32>().value_offsets(), rows).len(),
        DataType::LargeUtf8 => span(array.as_string::<i64>().value_offsets(), rows).len(),
        DataType::Binary => span(array.as_binary::<i32>().value_offsets(), rows).len(),
        DataType::LargeBinary => span(array.as_binary::<i64>().value_offsets(), rows).len(),
        DataType::FixedSizeBinary(size) => *size as usize * rows.len(),
        DataType::List(_) => {
            let lists = array.as_list::<i32>();
            bytes_of(lists.values(), span(lists.value_offsets(), rows))
        }
        DataType::LargeList(_) => {
            let lists = array.as_list::<i64>();
            bytes_of(lists.values(), span(lists.value_offsets(), rows))
        }
        DataType::FixedSizeList(_, length) => {
            let length = *length as usize;
            let items = rows.start * length..rows.end * length;
            bytes_of(array.as_fixed_size_list().values(), items)
        }
        DataType::Map(..) => {
            let maps = array.as_map();
            let entries = span(maps.value_offsets(), rows);
            bytes_of(maps.keys(), entries.clone()) + bytes_of(maps.values(), entries)
        }
        DataType::Struct(_) => {
            let fields = array.as_struct().columns().iter();
            fields.map(|field| bytes_of(field, rows.clone())).sum()
        }
        _ => return None,
    })
}

/// The places of the bytes or items of some `rows`, given the `offsets` at which all rows start.
fn span<O: OffsetSizeTrait>(offsets: &[O], rows: &Range<usize>) -> Range<usize> {
    offsets[rows.start].as_usize()..offsets[rows.end].as_usize()
}
