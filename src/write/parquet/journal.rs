//! The format of the journal of a run that writes Parquet.
//!
//! A Parquet file cannot be appended to, so a run's rows go to a journal, from which the file is
//! made at the end. Workers make its entries in parallel, and a resumed run can go on after any of
//! them.
//!
//! An entry is [`MARK`], a byte for its [`Kind`], its id and the length of its body in eight bytes
//! each, least significant first, and then the body. Rows name their description and categories by
//! id, which is a hash of the body. Those are written once or a few times, and may come before or
//! after the rows.
//!
//! A *description* has the types of the columns of an input. *Categories* are the possible values
//! of a categorical *leaf*, which is a field with no fields inside it.
//!
//! In version 1, an entry was only an Arrow stream of rows. A resumed run adds entries of version 2
//! after those.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};

use arrow_array::RecordBatch;
use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use arrow_schema::{ArrowError, Schema, SchemaRef};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

const MARK: &[u8; 4] = b"SMJ2";
/// How an Arrow stream starts, and so an entry of version 1.
const FIRST_VERSION_MARK: u8 = 0xff;
/// The length of an entry's *head*, which is all that comes before its body.
const HEAD_BYTES: usize = MARK.len() + 1 + 8 + 8;
/// The key of a schema's metadata that holds its [`Provenance`] as JSON.
const PROVENANCE_KEY: &str = "slidemill:from";

pub(super) type Id = u64;

/// The result of making entries. An error is only ever written as text, in a [`Kind::Failure`].
pub(super) type EntryResult<T> = Result<T, Box<dyn Error>>;

/// What the body of an entry is. The value of each kind is its byte in a journal.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Kind {
    /// An Arrow stream of one batch. A field is nullable only if it has a null, and has the null
    /// type if the rows cannot tell its type. A header is such an entry with no rows.
    Rows = b'R',
    /// A Parquet file with no rows.
    Description = b'D',
    /// An Arrow stream of one column of labels.
    Categories = b'C',
    /// Why some rows could not be written, as text.
    Failure = b'F',
}

impl Kind {
    const ALL: [Self; 4] = [
        Self::Rows,
        Self::Description,
        Self::Categories,
        Self::Failure,
    ];

    /// The id of the entry of this kind that has this `body`. Nothing refers to rows, so they are
    /// not hashed.
    pub(super) fn id_of(self, body: &[u8]) -> Id {
        if self == Self::Rows { 0 } else { xxh3_64(body) }
    }
}

/// Which file of Parquet the user's own columns in an entry of rows are from. Those are the first
/// columns, before the results.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Provenance {
    pub(super) file: String,
    pub(super) description: Id,
    /// The place in the description of each of the first columns, if it is there.
    pub(super) places: Vec<Option<usize>>,
    /// For each categorical column, by its number, the id of the categories of each categorical
    /// leaf. A column is left out if its values were not read from it, but fitted to its type.
    pub(super) categories: BTreeMap<usize, Vec<Id>>,
}

impl Provenance {
    /// The provenance that the schema of some rows is marked with, if any.
    pub(super) fn of(schema: &Schema) -> Result<Option<Self>, ArrowError> {
        let Some(text) = schema.metadata().get(PROVENANCE_KEY) else {
            return Ok(None);
        };
        serde_json::from_str(text).map(Some).map_err(damaged)
    }

    /// A schema with this provenance in its metadata.
    pub(super) fn mark(&self, schema: Schema) -> Schema {
        let text = serde_json::to_string(self).expect("it has only text and numbers");
        schema.with_metadata([(PROVENANCE_KEY, text)])
    }

    pub(super) fn place_of(&self, column: usize) -> Option<usize> {
        *self.places.get(column)?
    }
}

pub(super) fn damaged(cause: impl Display) -> ArrowError {
    ArrowError::IpcError(format!("the journal is damaged: {cause}"))
}

pub(super) fn append_entry(kind: Kind, body: &[u8], out: &mut Vec<u8>) {
    out.extend(head_of(kind, body));
    out.extend_from_slice(body);
}

/// Appends an entry of rows. Its body is large, so it is written in place, and its head afterwards.
pub(super) fn append_rows_entry(batch: &RecordBatch, out: &mut Vec<u8>) -> Result<(), ArrowError> {
    let start = out.len();
    out.resize(start + HEAD_BYTES, 0);
    write_stream(batch, out)?;
    let (head, body) = out[start..].split_at_mut(HEAD_BYTES);
    head.copy_from_slice(&head_of(Kind::Rows, body));
    Ok(())
}

/// What comes before the `body` of an entry.
fn head_of(kind: Kind, body: &[u8]) -> Vec<u8> {
    let mut head = MARK.to_vec();
    head.push(kind as u8);
    head.extend(kind.id_of(body).to_le_bytes());
    head.extend((body.len() as u64).to_le_bytes());
    head
}

/// Appends a batch as a stream in Arrow's IPC format.
pub(super) fn write_stream(batch: &RecordBatch, out: &mut Vec<u8>) -> Result<(), ArrowError> {
    let mut writer = StreamWriter::try_new(out, batch.schema_ref())?;
    writer.write(batch)?;
    writer.finish()
}

/// Where the body of an entry is in a journal.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) kind: Kind,
    pub(super) id: Id,
    pub(super) is_first_version: bool,
    start: u64,
    end: u64,
}

pub(super) struct JournalReader<'a> {
    reader: BufReader<&'a File>,
}

impl<'a> JournalReader<'a> {
    pub(super) fn new(journal: &'a File) -> Self {
        Self {
            reader: BufReader::with_capacity(2048, journal),
        }
    }

    /// The entry that follows `before`, or the first.
    pub(super) fn entry_after(
        &mut self,
        before: Option<Entry>,
    ) -> Result<Option<Entry>, ArrowError> {
        let start = before.map_or(0, |entry| entry.end);
        self.reader.seek(SeekFrom::Start(start))?;
        let Some(&first_byte) = self.reader.fill_buf()?.first() else {
            return Ok(None);
        };
        let entry = if first_byte == FIRST_VERSION_MARK {
            self.read_first_version(start)?
        } else {
            self.read_head(start)?
        };
        Ok(Some(entry))
    }

    /// Reads past an entry of version 1, at whose `start` the reader is.
    fn read_first_version(&mut self, start: u64) -> Result<Entry, ArrowError> {
        // Only reading the stream tells where it ends.
        for batch in StreamReader::try_new(&mut self.reader, None)? {
            batch?;
        }
        Ok(Entry {
            kind: Kind::Rows,
            id: 0,
            is_first_version: true,
            start,
            end: self.reader.stream_position()?,
        })
    }

    /// Reads the head of an entry, at whose `start` the reader is.
    fn read_head(&mut self, start: u64) -> Result<Entry, ArrowError> {
        if self.read_array()? != *MARK {
            let cause = "the journal is from a later slidemill";
            return Err(ArrowError::IpcError(cause.into()));
        }
        let [byte] = self.read_array()?;
        let Some(kind) = Kind::ALL.into_iter().find(|&kind| kind as u8 == byte) else {
            return Err(damaged("an entry has no kind"));
        };
        let id = u64::from_le_bytes(self.read_array()?);
        let length = u64::from_le_bytes(self.read_array()?);
        let body_start = start + HEAD_BYTES as u64;
        Ok(Entry {
            kind,
            id,
            is_first_version: false,
            start: body_start,
            end: body_start.saturating_add(length),
        })
    }

    /// The body of an entry.
    pub(super) fn bytes(&mut self, entry: Entry) -> Result<Vec<u8>, ArrowError> {
        let mut bytes = Vec::new();
        self.body(entry)?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The schema of an entry's stream, without reading its rows.
    pub(super) fn schema(&mut self, entry: Entry) -> Result<SchemaRef, ArrowError> {
        Ok(StreamReader::try_new(self.body(entry)?, None)?.schema())
    }

    /// The one batch of an entry's stream.
    pub(super) fn batch(&mut self, entry: Entry) -> Result<RecordBatch, ArrowError> {
        let mut stream = StreamReader::try_new(self.body(entry)?, None)?;
        match stream.next() {
            Some(batch) => batch,
            None => Err(damaged("an entry has no batch")),
        }
    }

    fn body(&mut self, entry: Entry) -> Result<impl Read, ArrowError> {
        self.reader.seek(SeekFrom::Start(entry.start))?;
        Ok((&mut self.reader).take(entry.end - entry.start))
    }

    fn read_array<const N: usize>(&mut self) -> Result<[u8; N], ArrowError> {
        let mut bytes = [0; N];
        self.reader.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}
