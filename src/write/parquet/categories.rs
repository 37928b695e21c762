//! The categories of a categorical column.
//!
//! Parquet has no such type. pyarrow and pandas take the dictionary of each row group for its
//! categories, unused ones too, in its order. So a row is written to a row group with the
//! dictionary that it came from.
//!
//! A *label* is one category, and its *code* is its place in the list. A *leaf* is a field with no
//! fields inside it, and a *chunk* has the values of one leaf in one row group.

use arrow_array::builder::{BinaryBuilder, BinaryDictionaryBuilder};
use arrow_array::cast::AsArray;
use arrow_array::types::Int32Type;
use arrow_array::{Array, BinaryArray};
use parquet::basic::Encoding;
use parquet::column::page::Page;
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::ByteArrayType;
use parquet::errors::ParquetError;
use parquet::file::metadata::ColumnChunkMetaData;

use crate::base::{Error, Result};
use crate::read::parquet::stored_file::{StoredColumn, StoredFile, damaged, decoding};

/// How many rows of labels are decoded at once.
const BATCH_ROWS: usize = 1024;
/// How many bytes hold the length of a label in a dictionary page.
const LENGTH_BYTES: usize = 4;

/// A list of labels. The code of each is its place in the list.
pub(super) type Categories = BinaryArray;

/// Gives each label its code, and gives a new label the next one.
type Coder = BinaryDictionaryBuilder<Int32Type>;

pub(super) fn no_categories() -> Categories {
    BinaryBuilder::new().finish()
}

/// The categories of one `leaf` of a `column` in a row `group`.
pub(super) fn of_group(
    file: &StoredFile,
    group: usize,
    column: usize,
    leaf: usize,
) -> Result<Categories> {
    let categories = decoding(|| of_chunk(file, group, file.chunk(group, column, leaf)));
    categories.map_err(Error::reading(&file.name))
}

/// The categories of one `leaf` in all the row groups of some columns, in the order in which pandas
/// finds them.
pub(super) fn of_columns(columns: &[StoredColumn], leaf: usize) -> Result<Categories> {
    let mut all = Union::default();
    for column in columns {
        if !column.column_type().categorical_leaves.contains(&leaf) {
            continue;
        }
        let file = &column.file;
        for group in 0..file.groups().len() {
            let more = of_group(file, group, column.place, leaf)?;
            all.add(more)
                .map_err(damaged)
                .map_err(Error::reading(&file.name))?;
        }
    }
    Ok(all.finish())
}

/// Gathers the distinct labels of several lists of categories, in the order of their first
/// appearance.
#[derive(Default)]
pub(super) struct Union {
    labels: Coder,
    /// The last list, which the next one nearly always equals.
    last: Option<Categories>,
}

impl Union {
    pub(super) fn add(&mut self, categories: Categories) -> Result<(), ParquetError> {
        if self.last.as_ref() != Some(&categories) {
            for label in categories.iter().flatten() {
                // The coder keeps a label only if it is new. The codes are never used.
                self.labels.append(label)?;
            }
            self.last = Some(categories);
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Categories {
        labels_of(self.labels)
    }
}

/// A coder that starts with these `categories`.
pub(super) fn coder(categories: &Categories) -> Result<Coder, ParquetError> {
    Ok(Coder::new_with_dictionary(0, categories)?)
}

fn labels_of(mut coder: Coder) -> Categories {
    coder.finish().values().as_binary().clone()
}

/// Whether the first labels of `all` are those of `start`, in the same order.
pub(super) fn has_prefix(all: &Categories, start: &Categories) -> bool {
    all.iter().take(start.len()).eq(start.iter())
}

/// Whether all of `some` are among `all`, in the same order.
pub(super) fn are_in_order_of(some: &Categories, all: &Categories) -> bool {
    // Each search goes on from where the one before it stopped.
    let mut rest = all.iter();
    some.iter().all(|label| rest.any(|other| other == label))
}

/// The labels in the dictionary of a `chunk` of a row `group`, and then any others that it has.
fn of_chunk(
    file: &StoredFile,
    group: usize,
    chunk: &ColumnChunkMetaData,
) -> Result<Categories, ParquetError> {
    let mut dictionary = no_categories();
    let mut has_plain_pages = false;
    for page in file.pages(group, chunk)? {
        let page = page?;
        if let Page::DictionaryPage {
            buf, num_values, ..
        } = &page
        {
            dictionary = of_page(buf, *num_values)?;
        } else if !matches!(
            page.encoding(),
            Encoding::RLE_DICTIONARY | Encoding::PLAIN_DICTIONARY
        ) {
            has_plain_pages = true;
        }
    }
    if !has_plain_pages {
        return Ok(dictionary);
    }
    // A writer whose dictionary grows too large writes the later labels in full.
    let pages = Box::new(file.pages(group, chunk)?);
    let reader = ColumnReaderImpl::new(chunk.column_descr_ptr(), pages);
    with_all_labels(&dictionary, reader)
}

/// Some `categories`, and after them every other label that `reader` gives.
fn with_all_labels(
    categories: &Categories,
    mut reader: ColumnReaderImpl<ByteArrayType>,
) -> Result<Categories, ParquetError> {
    let mut coder = coder(categories)?;
    loop {
        let mut definition_levels = Vec::new();
        let mut repetition_levels = Vec::new();
        let mut labels = Vec::new();
        let (_, _, levels_read) = reader.read_records(
            BATCH_ROWS,
            Some(&mut definition_levels),
            Some(&mut repetition_levels),
            &mut labels,
        )?;
        if levels_read == 0 {
            return Ok(labels_of(coder));
        }
        for label in labels {
            coder.append(label.data())?;
        }
    }
}

/// Reads a dictionary page, which has the length of each label in four bytes, and then the label.
fn of_page(mut page: &[u8], count: u32) -> Result<Categories, ParquetError> {
    let too_short = || ParquetError::EOF("a dictionary has fewer labels than it says".into());
    // The count may be damaged, so no more room is reserved than the page could fill.
    let most_labels = (count as usize).min(page.len() / LENGTH_BYTES);
    let mut labels = BinaryBuilder::with_capacity(most_labels, page.len());
    for _ in 0..count {
        let (length, rest) = page.split_first_chunk().ok_or_else(too_short)?;
        let length = u32::from_le_bytes(*length) as usize;
        let (label, rest) = rest.split_at_checked(length).ok_or_else(too_short)?;
        labels.append_value(label);
        page = rest;
    }
    Ok(labels.finish())
}

/// The dictionary page that has these `categories`.
pub(super) fn to_page(categories: &Categories) -> Vec<u8> {
    let mut page = Vec::with_capacity(page_bytes(categories));
    for label in categories.iter().flatten() {
        page.extend((label.len() as u32).to_le_bytes());
        page.extend(label);
    }
    page
}

/// The length of the dictionary page that has these `categories`.
pub(super) fn page_bytes(categories: &Categories) -> usize {
    let offsets = categories.value_offsets();
    let label_bytes = offsets[categories.len()] - offsets[0];
    LENGTH_BYTES * categories.len() + label_bytes as usize
}
