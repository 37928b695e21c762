//! An open Parquet file and its footer.
//!
//! A *leaf* is a field with no fields inside it. A *chunk* here is Parquet's column chunk, which
//! has the values of one leaf in one row group. A column's *held* type is the Arrow type that its
//! values have in memory. A size is *stated* if the footer gives it.

use std::fmt::Display;
use std::fs::File;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions};
use parquet::basic::Type as PhysicalType;
use parquet::column::page::{Page, PageReader};
use parquet::errors::Result;
use parquet::file::metadata::{
    ColumnChunkMetaData, ParquetMetaData, ParquetMetaDataReader, RowGroupMetaData,
};
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::SchemaDescriptor;

use super::column_type::ColumnType;
use super::description::Description;
use super::shared_file::SharedFile;
use super::stored_type::{stored_leaves, with_times_as_bytes};
use crate::base::sync::catching;

/// The start of the name that slidemill gives itself in a footer. Version 0.1, which did not keep
/// the types of its input's columns, gave no such name.
pub(crate) const CREATOR: &str = "slidemill";

/// No one leaf counts for more than this in the estimated size of a row.
const MOST_LEAF_BYTES: u64 = 1 << 20;

pub(crate) struct StoredFile {
    /// What tells this open file from every other.
    pub(crate) number: u64,
    /// Its name, for messages.
    pub(crate) name: String,
    pub(super) file: SharedFile,
    pub(crate) description: Arc<Description>,
    /// With this, the parquet crate gives each column in its held type.
    pub(super) metadata: ArrowReaderMetadata,
}

/// One column of a file, by its place there.
#[derive(Clone)]
pub(crate) struct StoredColumn {
    pub(crate) file: Arc<StoredFile>,
    pub(crate) place: usize,
}

impl StoredColumn {
    pub(crate) fn column_type(&self) -> &ColumnType {
        &self.file.description.columns[self.place]
    }
}

/// A number that no other call gives. Unlike an address, it is never used again.
pub(super) fn serial_number() -> u64 {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    COUNT.fetch_add(1, Ordering::Relaxed)
}

pub(crate) fn damaged(cause: impl Display) -> io::Error {
    io::Error::new(
        io::ErrorKind::InvalidData,
        format!("this Parquet file is damaged or cut short ({cause})"),
    )
}

/// Runs some decoding, in which the parquet crate may panic if the file is damaged.
pub(crate) fn decoding<T>(decode: impl FnOnce() -> Result<T>) -> io::Result<T> {
    match catching(|| Ok(decode())) {
        Ok(decoded) => decoded.map_err(damaged),
        Err(panic) => Err(damaged(panic)),
    }
}

impl StoredFile {
    /// Reads the footer of a `file`. `name` is for messages.
    pub(super) fn open(file: File, name: &str) -> io::Result<Self> {
        let file = SharedFile::new(file)?;
        decoding(|| {
            let footer = ParquetMetaDataReader::new().parse_and_finish(&file)?;
            let description = Description::of_footer(footer.file_metadata())?;
            let metadata = metadata_for_held_types(&file, footer, &description)?;
            Ok(Self {
                number: serial_number(),
                name: name.into(),
                file,
                description: description.into(),
                metadata,
            })
        })
    }

    pub(crate) fn groups(&self) -> &[RowGroupMetaData] {
        self.metadata.metadata().row_groups()
    }

    /// Whether a release of slidemill that keeps the types of columns wrote it.
    pub(crate) fn has_kept_types(&self) -> bool {
        let footer = self.metadata.metadata().file_metadata();
        footer
            .created_by()
            .is_some_and(|name| name.starts_with(CREATOR))
    }

    /// The chunk that holds one `leaf` of a `column` in a row `group`.
    pub(crate) fn chunk(&self, group: usize, column: usize, leaf: usize) -> &ColumnChunkMetaData {
        let earlier = &self.description.columns[..column];
        let first_leaf: usize = earlier
            .iter()
            .map(|column| stored_leaves(&column.stored).len())
            .sum();
        self.groups()[group].column(first_leaf + leaf)
    }

    /// Reads the pages of a `chunk` of a row `group`.
    pub(crate) fn pages(
        &self,
        group: usize,
        chunk: &ColumnChunkMetaData,
    ) -> Result<SerializedPageReader<SharedFile>> {
        let rows = self.groups()[group].num_rows() as usize;
        SerializedPageReader::new(self.file.clone().into(), chunk, rows, None)
    }

    /// About how much memory a row takes, going by the footer, in the row group where that is most.
    pub(super) fn stated_row_bytes(&self) -> u64 {
        let mut most = 0;
        for group in self.groups() {
            let mut row_bytes = 0;
            for chunk in group.columns() {
                row_bytes += bytes_per_row(stated_bytes(chunk), group);
            }
            most = most.max(row_bytes);
        }
        most
    }

    /// About how much more memory a row takes than the footer says. Not every writer states the
    /// size of the text that a dictionary stands for, so that is judged by the mean length in the
    /// first row group's dictionary.
    pub(super) fn unstated_row_bytes(&self) -> Result<u64> {
        let Some(group) = self.groups().first() else {
            return Ok(0);
        };
        let mut row_bytes = 0;
        for chunk in group.columns() {
            if !has_dictionary_of_unstated_text(chunk) {
                continue;
            }
            let first_page = self.pages(0, chunk)?.get_next_page()?;
            if let Some(Page::DictionaryPage {
                buf, num_values, ..
            }) = first_page
            {
                let mean_length = buf.len() as u64 / u64::from(num_values.max(1));
                let text_bytes = mean_length.saturating_mul(chunk.num_values() as u64);
                let unstated = text_bytes.saturating_sub(stated_bytes(chunk));
                row_bytes += bytes_per_row(unstated, group);
            }
        }
        Ok(row_bytes)
    }
}

/// The metadata with which the parquet crate decodes each column of a `file` in its held type.
fn metadata_for_held_types(
    file: &SharedFile,
    footer: ParquetMetaData,
    description: &Description,
) -> Result<ArrowReaderMetadata> {
    let options = ArrowReaderOptions::new().with_schema(description.held_schema().into());
    let stored = footer.file_metadata().schema_descr().root_schema_ptr();
    let readable = with_times_as_bytes(&stored)?;
    if readable == stored {
        return ArrowReaderMetadata::try_new(footer.into(), options);
    }
    // Each chunk in a footer refers to its stored type, so the footer is read again with the new.
    let options = options.with_parquet_schema(SchemaDescriptor::new(readable).into());
    ArrowReaderMetadata::load(file, options)
}

fn has_dictionary_of_unstated_text(chunk: &ColumnChunkMetaData) -> bool {
    chunk.column_type() == PhysicalType::BYTE_ARRAY
        && chunk.unencoded_byte_array_data_bytes().is_none()
        && chunk.dictionary_page_offset().is_some()
}

/// About how much memory a chunk takes, going by the footer. A dictionary or a run can make it far
/// smaller in the file than that.
fn stated_bytes(chunk: &ColumnChunkMetaData) -> u64 {
    let text_bytes = chunk.unencoded_byte_array_data_bytes().unwrap_or(0);
    // Each value is counted as at least four bytes.
    let least_bytes = chunk.num_values().saturating_mul(4);
    chunk.uncompressed_size().max(text_bytes).max(least_bytes) as u64
}

/// One row's share of the bytes of a chunk of this row `group`.
fn bytes_per_row(chunk_bytes: u64, group: &RowGroupMetaData) -> u64 {
    let share = chunk_bytes.checked_div(group.num_rows() as u64);
    share.unwrap_or(0).min(MOST_LEAF_BYTES)
}
