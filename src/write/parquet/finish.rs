//! Makes a Parquet file from a whole [journal](super::journal), a row group on each thread.

use std::fs::File;
use std::io;
use std::sync::Arc;

use arrow_schema::ArrowError;
use arrow_select::concat::concat;
use parquet::errors::ParquetError;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;

use super::encode::{Chunk, ColumnEncoder};
use super::journal::JournalReader;
use super::row_groups::{GroupRows, RowGroups};
use super::survey::survey;
use crate::base::pipeline::run_in_order;
use crate::base::{Error, Observer, Result};
use crate::read::parquet::stored_file::CREATOR;

/// Why a file could not be made: an error that is ready for the user, or one that still needs the file's name.
pub(super) enum Failure {
    Run(Error),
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
    let description = &survey.description;
    let encoders = description
        .columns
        .iter()
        .map(ColumnEncoder::new)
        .collect::<Result<Vec<_>, _>>()?;
    let properties = WriterProperties::builder()
        .set_created_by(format!("{CREATOR} version {}", env!("CARGO_PKG_VERSION")))
        .set_key_value_metadata(description.key_values()?)
        .build();
    let mut writer =
        SerializedFileWriter::new(out, description.stored_schema()?, properties.into())?;
    let mut groups = RowGroups::new(journal, &survey);
    run_in_order(
        threads,
        observer,
        |_| groups.next().map_err(|failure| failure.in_writing(name)),
        |group, _, send| {
            send(encode_group(group, &encoders).map_err(|failure| failure.in_writing(name))?);
            Ok(())
        },
        |chunks| match chunks {
            Some(chunks) => {
                append_group(chunks, &mut writer).map_err(|failure| failure.in_writing(name))
            }
            None => Ok(()),
        },
    )?;
    writer.close()?;
    Ok(())
}

fn encode_group(group: GroupRows, encoders: &[ColumnEncoder]) -> Result<Vec<Chunk>, Failure> {
    let mut chunks = Vec::new();
    for ((pieces, categories), encoder) in group
        .columns
        .into_iter()
        .zip(group.categories)
        .zip(encoders)
    {
        let column = concat(&Vec::from_iter(pieces.iter().map(Arc::as_ref)))?;
        chunks.extend(encoder.encode(&column, &categories)?);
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
