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
use crate::sync::catching;

/// How the name of the program that wrote a file starts, if that kept the types of its input's columns.
pub(super) const CREATOR: &str = "slidemill";

pub(super) struct StoredFile {
    pub(super) number: u64,
    /// For messages.
    pub(super) name: String,
    pub(super) file: SharedFile,
    pub(super) description: Arc<Description>,
    /// With this, the parquet crate gives each column in its held type.
    pub(super) metadata: ArrowReaderMetadata,
}

/// One column of a file, by its place there.
#[derive(Clone)]
pub(super) struct StoredColumn {
    pub(super) file: Arc<StoredFile>,
    pub(super) place: usize,
}

impl StoredColumn {
    pub(super) fn column_type(&self) -> &ColumnType {
        &self.file.description.columns[self.place]
    }
}

/// A number that no other call gives. Unlike an address, it is not used again once its owner is dropped.
pub(super) fn serial_number() -> u64 {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    COUNT.fetch_add(1, Ordering::Relaxed)
}

pub(super) fn damaged(cause: impl std::fmt::Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("this Parquet file is damaged or cut short ({cause})"))
}

/// Runs some decoding, in which the parquet crate may panic if the file is damaged.
pub(super) fn decoding<T>(decode: impl FnOnce() -> Result<T>) -> io::Result<T> {
    catching(|| Ok(decode())).map_err(damaged)?.map_err(damaged)
}

impl StoredFile {
    pub(super) fn open(file: File, name: &str) -> io::Result<Self> {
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

    pub(super) fn groups(&self) -> &[RowGroupMetaData] {
        self.metadata.metadata().row_groups()
    }

    /// Whether a release of slidemill that keeps the types of columns wrote it.
    pub(super) fn has_kept_types(&self) -> bool {
        self.metadata.metadata().file_metadata().created_by().is_some_and(|name| name.starts_with(CREATOR))
    }

    /// The chunk that holds one `leaf` of a `column` in a row `group`.
    pub(super) fn chunk(&self, group: usize, column: usize, leaf: usize) -> &ColumnChunkMetaData {
        let earlier = &self.description.columns[..column];
        let first_leaf: usize = earlier.iter().map(|column| stored_leaves(&column.stored).len()).sum();
        self.groups()[group].column(first_leaf + leaf)
    }

    pub(super) fn pages(
        &self,
        group: usize,
        chunk: &ColumnChunkMetaData,
    ) -> Result<SerializedPageReader<SharedFile>> {
        let rows = self.groups()[group].num_rows() as usize;
        SerializedPageReader::new(self.file.clone().into(), chunk, rows, None)
    }

    /// About how much memory a row takes, in the row group where that is most.
    pub(super) fn row_bytes(&self) -> Result<u64> {
        let mut most = 0;
        for (number, group) in self.groups().iter().enumerate() {
            let mut bytes = 0;
            for chunk in group.columns() {
                let of_row = self.decoded_bytes(number, chunk)?.checked_div(group.num_rows()).unwrap_or(0);
                bytes += of_row.clamp(0, 1 << 20) as u64;
            }
            most = most.max(bytes);
        }
        Ok(most)
    }

    /// A dictionary or a run can make a chunk far smaller in the file than it is in memory.
    fn decoded_bytes(&self, group: usize, chunk: &ColumnChunkMetaData) -> Result<i64> {
        let least = chunk.uncompressed_size().max(chunk.num_values().saturating_mul(4));
        if let Some(unencoded) = chunk.unencoded_byte_array_data_bytes() {
            return Ok(least.max(unencoded));
        }
        // Not every writer records the decoded size. The first dictionary of a column then stands for it.
        if group == 0
            && chunk.column_type() == PhysicalType::BYTE_ARRAY
            && chunk.dictionary_page_offset().is_some()
            && let Some(Page::DictionaryPage { buf, num_values, .. }) =
                self.pages(group, chunk)?.get_next_page()?
        {
            let mean = buf.len() as i64 / i64::from(num_values.max(1));
            return Ok(least.max(mean.saturating_mul(chunk.num_values())));
        }
        Ok(least)
    }
}
