//! Makes a Parquet file from a whole [journal](super::journal), a row group on each thread.

use std::fs::File;
use std::io;

use arrow_schema::ArrowError;
use arrow_select::concat::concat;
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;

use super::encode::{Chunk, ColumnEncoder};
use super::journal::JournalReader;
use super::row_groups::{GroupColumn, RowGroups};
use super::survey::survey;
use crate::base::pipeline::run_in_order;
use crate::base::{Error, Observer, Result};
use crate::read::parquet::description::Description;
use crate::read::parquet::stored_file::CREATOR;
use crate::read::parquet::typed::borrowed;

/// Why a file could not be made.
pub(super) enum Failure {
    /// An error that is ready for the user.
    Run(Error),
    /// An error of Arrow or of the parquet crate, which still needs the file's name.
    Library(ParquetError),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Run(error)
    }
}

impl From<ParquetError> for Failure {
    fn from(error: ParquetError) -> Self {
        Self::Library(error)
    }
}

impl From<ArrowError> for Failure {
    fn from(error: ArrowError) -> Self {
        Self::Library(error.into())
    }
}

impl Failure {
    /// The error for the user, who knows the file by this `name`.
    fn in_writing(self, name: &str) -> Error {
        match self {
            Self::Run(error) => error,
            Self::Library(ParquetError::External(source)) => {
                Error::writing(name)(io::Error::other(source))
            }
            Self::Library(other) => Error::writing(name)(io::Error::other(other)),
        }
    }
}

/// Writes the rows of `journal` to `out`, which is called `name`.
pub(crate) fn finish(
    journal: &File,
    out: &File,
    name: &str,
    threads: usize,
    observer: &dyn Observer,
) -> Result<()> {
    write_file(journal, out, name, threads, observer).map_err(|failure| failure.in_writing(name))
}

/// Reads the journal once for the types of its columns, and again for its rows. One thread cuts
/// those into row groups, the workers encode them, and this thread appends them in order.
fn write_file(
    journal: &File,
    out: &File,
    name: &str,
    threads: usize,
    observer: &dyn Observer,
) -> Result<(), Failure> {
    let mut journal = JournalReader::new(journal);
    let survey = survey(&mut journal)?;
    for warning in &survey.warnings {
        observer.warn(warning);
    }
    let mut encoders = Vec::new();
    for column in &survey.description.columns {
        encoders.push(ColumnEncoder::new(column)?);
    }
    let mut writer = file_writer(out, &survey.description)?;
    let mut groups = RowGroups::new(journal, &survey);
    let named = |failure: Failure| failure.in_writing(name);
    run_in_order(
        threads,
        observer,
        |_| groups.next().map_err(named),
        |group, _, send| {
            let chunks = encode_group(group, &encoders).map_err(named)?;
            send(chunks);
            Ok(())
        },
        |chunks| {
            // `None` only says that no row group is ready yet.
            if let Some(chunks) = chunks {
                append_group(chunks, &mut writer).map_err(named)?;
            }
            Ok(())
        },
    )?;
    writer.close()?;
    Ok(())
}

fn file_writer<'a>(
    out: &'a File,
    description: &Description,
) -> Result<SerializedFileWriter<&'a File>, ParquetError> {
    let properties = WriterProperties::builder()
        .set_created_by(format!("{CREATOR} version {}", env!("CARGO_PKG_VERSION")))
        .set_key_value_metadata(description.key_values()?)
        .build();
    SerializedFileWriter::new(out, description.stored_schema()?, properties.into())
}

/// The encoded values of a row group, as a chunk for each leaf of each column. A *leaf* is a field
/// with no fields inside it.
fn encode_group(
    group: Vec<GroupColumn>,
    encoders: &[ColumnEncoder],
) -> Result<Vec<Chunk>, Failure> {
    let mut chunks = Vec::new();
    for (column, encoder) in group.into_iter().zip(encoders) {
        let values = concat(&borrowed(&column.pieces))?;
        chunks.extend(encoder.encode(&values, &column.categories)?);
    }
    Ok(chunks)
}

fn append_group(
    chunks: Vec<Chunk>,
    writer: &mut SerializedFileWriter<&File>,
) -> Result<(), Failure> {
    let mut group = writer.next_row_group()?;
    for chunk in chunks {
        chunk.append_to(&mut group)?;
    }
    group.close()?;
    Ok(())
}
