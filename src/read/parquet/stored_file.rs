//! An open Parquet file and its footer.

use std::fs::File;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ArrowReaderOptions};
use parquet::basic::Type as PhysicalType;
use parquet::column::page::{Page, PageReader};
use parquet::errors::Result;
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaDataReader, RowGroupMetaData};
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::SchemaDescriptor;

use super::column_type::{ColumnType, with_times_as_bytes};
use super::description::Description;
use super::nesting::stored_leaves;
use super::shared_file::SharedFile;
use crate::base::sync::catching;

/// How the name of the program that wrote a file starts, if that kept the types of its input's columns.
pub(crate) const CREATOR: &str = "slidemill";

pub(crate) struct StoredFile {
    pub(crate) number: u64,
    /// For messages.
    pub(crate) name: String,
    pub(crate) file: SharedFile,
    pub(crate) description: Arc<Description>,
    /// With this, the parquet crate gives each column in its held type.
    pub(crate) metadata: ArrowReaderMetadata,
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

/// A number that no other call gives. Unlike an address, it is not used again once its owner is dropped.
pub(crate) fn serial_number() -> u64 {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    COUNT.fetch_add(1, Ordering::Relaxed)
}

pub(crate) fn damaged(cause: impl std::fmt::Display) -> io::Error {
    io::Error::new(
        io::ErrorKind::InvalidData,
        format!("this Parquet file is damaged or cut short ({cause})"),
    )
}

/// Runs some decoding, in which the parquet crate may panic if the file is damaged.
pub(crate) fn decoding<T>(decode: impl FnOnce() -> Result<T>) -> io::Result<T> {
    catching(|| Ok(decode())).map_err(damaged)?.map_err(damaged)
}

impl StoredFile {
    pub(crate) fn open(file: File, name: &str) -> io::Result<Self> {
        let file = SharedFile::new(file)?;
        decoding(|| {
            let footer = ParquetMetaDataReader::new().parse_and_finish(&file)?;
            let description = Description::of_footer(footer.file_metadata())?;
            let options = ArrowReaderOptions::new().with_schema(description.held_schema().into());
            let stored = footer.file_metadata().schema_descr().root_schema_ptr();
            let readable = with_times_as_bytes(&stored)?;
            let metadata = if readable == stored {
                ArrowReaderMetadata::try_new(footer.into(), options)?
            } else {
                ArrowReaderMetadata::load(
                    &file,
                    options.with_parquet_schema(SchemaDescriptor::new(readable).into()),
                )?
            };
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
        self.metadata
            .metadata()
            .file_metadata()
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

    pub(crate) fn pages(
        &self,
        group: usize,
        chunk: &ColumnChunkMetaData,
    ) -> Result<SerializedPageReader<SharedFile>> {
        let rows = self.groups()[group].num_rows() as usize;
        SerializedPageReader::new(self.file.clone().into(), chunk, rows, None)
    }

    /// About how much memory a row takes, going by the footer, in the row group where that is most.
    pub(crate) fn stated_row_bytes(&self) -> u64 {
        let row_bytes = |group: &RowGroupMetaData| {
            let rows = group.num_rows() as u64;
            group
                .columns()
                .iter()
                .map(|chunk| {
                    stated_bytes(chunk)
                        .checked_div(rows)
                        .unwrap_or(0)
                        .min(1 << 20)
                })
                .sum()
        };
        self.groups().iter().map(row_bytes).max().unwrap_or(0)
    }

    /// About how much more a row takes. Not every writer states the size of the text that a dictionary stands for,
    /// so that is judged by the mean length in the first row group's dictionary.
    pub(crate) fn unstated_row_bytes(&self) -> Result<u64> {
        let Some(group) = self.groups().first() else {
            return Ok(0);
        };
        let mut bytes = 0;
        for chunk in group.columns() {
            if chunk.column_type() == PhysicalType::BYTE_ARRAY
                && chunk.unencoded_byte_array_data_bytes().is_none()
                && chunk.dictionary_page_offset().is_some()
                && let Some(Page::DictionaryPage {
                    buf, num_values, ..
                }) = self.pages(0, chunk)?.get_next_page()?
            {
                let mean = buf.len() as u64 / u64::from(num_values.max(1));
                let unstated = mean
                    .saturating_mul(chunk.num_values() as u64)
                    .saturating_sub(stated_bytes(chunk));
                bytes += unstated
                    .checked_div(group.num_rows() as u64)
                    .unwrap_or(0)
                    .min(1 << 20);
            }
        }
        Ok(bytes)
    }
}

/// A dictionary or a run can make a chunk far smaller in the file than it is in memory.
fn stated_bytes(chunk: &ColumnChunkMetaData) -> u64 {
    let unencoded = chunk.unencoded_byte_array_data_bytes().unwrap_or(0);
    chunk
        .uncompressed_size()
        .max(unencoded)
        .max(chunk.num_values().saturating_mul(4)) as u64
}
