//! The categories of a categorical column.
//!
//! Parquet has no such type. pyarrow and pandas take the dictionary of each row group for its categories, unused
//! ones too, in its order. So a row is written to a row group with the dictionary that it came from.

use arrow_array::builder::{BinaryBuilder, BinaryDictionaryBuilder};
use arrow_array::cast::AsArray;
use arrow_array::types::Int32Type;
use arrow_array::{Array, BinaryArray};
use parquet::basic::Encoding;
use parquet::column::page::Page;
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::ByteArrayType;
use parquet::errors::{ParquetError, Result};

use super::stored_file::{StoredColumn, StoredFile, damaged, decoding};
use crate::base::Error;

/// Labels, each of which has its place here for its code.
pub(crate) type Categories = BinaryArray;

/// The categories of one `leaf` of a `column` in a row `group`.
pub(crate) fn of_group(
    file: &StoredFile,
    group: usize,
    column: usize,
    leaf: usize,
) -> crate::base::Result<Categories> {
    decoding(|| of_chunk(file, group, column, leaf)).map_err(Error::reading(&file.name))
}

/// The categories of one `leaf` in all the row groups of some columns, in the order in which pandas finds them.
pub(crate) fn of_columns(columns: &[StoredColumn], leaf: usize) -> crate::base::Result<Categories> {
    let mut all = Union::default();
    for StoredColumn { file, place } in columns {
        if !file.description.columns[*place]
            .categorical_leaves
            .contains(&leaf)
        {
            continue;
        }
        for group in 0..file.groups().len() {
            let more = of_group(file, group, *place, leaf)?;
            all.add(more)
                .map_err(|error| Error::reading(&file.name)(damaged(error)))?;
        }
    }
    Ok(all.finish())
}

/// Gathers the distinct labels of several lists of categories, in the order of their first appearance.
#[derive(Default)]
pub(crate) struct Union {
    labels: BinaryDictionaryBuilder<Int32Type>,
    /// The last list, which the next one nearly always equals.
    last: Option<Categories>,
}

impl Union {
    pub(crate) fn add(&mut self, categories: Categories) -> Result<()> {
        if self.last.as_ref() != Some(&categories) {
            for label in categories.iter().flatten() {
                self.labels.append(label)?;
            }
            self.last = Some(categories);
        }
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Categories {
        self.labels.finish().values().as_binary().clone()
    }
}

pub(crate) fn no_categories() -> Categories {
    BinaryBuilder::new().finish()
}

/// Gives labels their codes. One that is not among the `categories` is added after them.
pub(crate) fn coder(categories: &Categories) -> Result<BinaryDictionaryBuilder<Int32Type>> {
    Ok(BinaryDictionaryBuilder::new_with_dictionary(0, categories)?)
}

/// Whether all of `some` are among `all`, in the same order.
pub(crate) fn are_in_order_of(some: &Categories, all: &Categories) -> bool {
    let mut rest = all.iter();
    some.iter().all(|label| rest.any(|other| other == label))
}

fn of_chunk(file: &StoredFile, group: usize, column: usize, leaf: usize) -> Result<Categories> {
    let chunk = file.chunk(group, column, leaf);
    let mut categories = no_categories();
    let mut has_plain_pages = false;
    for page in file.pages(group, chunk)? {
        match page? {
            Page::DictionaryPage {
                buf, num_values, ..
            } => categories = of_page(&buf, num_values)?,
            page if matches!(
                page.encoding(),
                Encoding::RLE_DICTIONARY | Encoding::PLAIN_DICTIONARY
            ) => {}
            _ => has_plain_pages = true,
        }
    }
    if !has_plain_pages {
        return Ok(categories);
    }
    // A writer whose dictionary grows too large writes the later labels in full.
    let pages = Box::new(file.pages(group, chunk)?);
    let mut reader = ColumnReaderImpl::<ByteArrayType>::new(chunk.column_descr_ptr(), pages);
    let mut coder = coder(&categories)?;
    loop {
        let mut labels = Vec::new();
        let (_, _, levels) = reader.read_records(
            1024,
            Some(&mut Vec::new()),
            Some(&mut Vec::new()),
            &mut labels,
        )?;
        if levels == 0 {
            return Ok(coder.finish().values().as_binary().clone());
        }
        for label in labels {
            coder.append(label.data())?;
        }
    }
}

/// A dictionary page has the length of each label in four bytes, and then the label.
fn of_page(mut page: &[u8], count: u32) -> Result<Categories> {
    let too_short = || ParquetError::EOF("a dictionary has fewer labels than it says".into());
    let mut labels = BinaryBuilder::with_capacity((count as usize).min(page.len() / 4), page.len());
    for _ in 0..count {
        let (length, rest) = page.split_first_chunk().ok_or_else(too_short)?;
        let (label, rest) = rest
            .split_at_checked(u32::from_le_bytes(*length) as usize)
            .ok_or_else(too_short)?;
        labels.append_value(label);
        page = rest;
    }
    Ok(labels.finish())
}

pub(crate) fn to_page(categories: &Categories) -> Vec<u8> {
    let mut page = Vec::with_capacity(page_bytes(categories));
    for label in categories.iter().flatten() {
        page.extend((label.len() as u32).to_le_bytes());
        page.extend(label);
    }
    page
}

pub(crate) fn page_bytes(categories: &Categories) -> usize {
    let offsets = categories.value_offsets();
    4 * categories.len() + (offsets[categories.len()] - offsets[0]) as usize
}
