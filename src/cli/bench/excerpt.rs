//! The first cases of an input, as they are written there. Those of Parquet or a JSON document
//! become JSON Lines.

use std::io::{self, Seek, Write};
use std::sync::Arc;

use tempfile::NamedTempFile;

use super::input::{TimedInput, temporary_file};
use crate::base::disk::{Disk, RealDisk};
use crate::base::error::ContentError;
use crate::base::{Error, Observer, Result};
use crate::columns::RecordBatch;
use crate::contest::Judge;
use crate::engine::search::approximate::Effort;
use crate::engine::solver::{Job, any_size, size_check};
use crate::read::{CaseFile, Cases, Chunk, DataFile, Format, Input, Selection};
use crate::write::cases::end_mark;
use crate::write::{Output, OwnRows, Writer};

const CHUNK_BYTES: usize = 1 << 20;

/// The first `limit` cases of the first file of `input`, or all. A bad case among them is an error,
/// since refusing it would be timed as an answer.
pub(super) fn excerpt(
    name: &str,
    input: &Input,
    limit: Option<u64>,
    effort: Option<Effort>,
    observer: &dyn Observer,
) -> Result<TimedInput> {
    let disk: Arc<dyn Disk> = Arc::new(RealDisk);
    let first_file = DataFile::new(input.files[0].clone());
    let file = CaseFile::at(&first_file, &input.hints()?, &disk, observer)?;
    let mut excerpt = Excerpt::new(file)?;
    excerpt.copy_cases(limit.unwrap_or(u64::MAX), effort, observer)?;
    TimedInput::write(name, input, |out| {
        excerpt.write_to(out).map_err(Error::temporary_file)?;
        Ok((excerpt.format(), excerpt.file.cases()))
    })
}

/// The cases that have been copied from a file so far.
struct Excerpt {
    file: CaseFile,
    /// The writer of JSON Lines, if the file's own text cannot be cut between two cases.
    converter: Option<Box<dyn Writer>>,
    /// The text of the cases. A format may start with their count, so they wait here until that is
    /// known.
    body: NamedTempFile,
    /// Whether the body ends within a line. A judge's cases are cut at their last token.
    is_line_open: bool,
}

impl Excerpt {
    fn new(file: CaseFile) -> Result<Self> {
        let layout = file.layout();
        let converter = match layout.format {
            Format::Json | Format::Parquet => {
                Some(Output::Jsonl.table_writer(layout.table().into(), &[])?)
            }
            _ => None,
        };
        Ok(Self {
            file,
            converter,
            body: temporary_file()?,
            is_line_open: false,
        })
    }

    /// The format of the copy.
    fn format(&self) -> Format {
        if self.converter.is_some() {
            Format::Jsonl
        } else {
            self.file.layout().format
        }
    }

    /// Copies cases until there are `limit` of them, or the file ends.
    fn copy_cases(
        &mut self,
        limit: u64,
        effort: Option<Effort>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let layout = self.file.layout().clone();
        let needs_no_search = layout.format.judge().map(Judge::job) == Some(Job::Solvable);
        let check_size = if needs_no_search {
            any_size
        } else {
            size_check(effort)
        };
        while self.file.cases() < limit {
            let wanted = (limit - self.file.cases()) as usize;
            let Some(chunk) = self.file.next_chunk(CHUNK_BYTES, wanted, observer)? else {
                break;
            };
            let cases = layout.parse(&chunk, Selection::ALL, check_size)?;
            self.check_valid(&cases)?;
            self.append(&chunk, &cases).map_err(Error::temporary_file)?;
        }
        // A count can be checked only against all the cases. `&()` is an observer that drops
        // warnings.
        let is_read_whole = self.file.cases() < limit;
        if is_read_whole
            && layout.count.is_some()
            && let Some(miscount) = self.file.miscount(&())
        {
            return Err(Error::Miscount(miscount));
        }
        Ok(())
    }

    /// Refuses the first invalid case among some, if there is one.
    fn check_valid(&self, cases: &Cases) -> Result<()> {
        let Some(fault) = cases.boards.iter().find_map(Result::err) else {
            return Ok(());
        };
        Err(Error::Input {
            file: self.file.name().into(),
            line: fault.line,
            cause: ContentError::BadCaseInBenchmark {
                cause: fault.cause.clone(),
            },
        })
    }

    /// Adds a chunk to the body. `cases` are what it was parsed into.
    fn append(&mut self, chunk: &Chunk, cases: &Cases) -> io::Result<()> {
        if let Some(converter) = &self.converter {
            let places: Vec<usize> = (0..cases.records.len()).collect();
            // Each line has only the columns of the input, and no results.
            let input_cells = OwnRows::Of {
                records: &cases.records,
                places: &places,
            };
            let lines = converter.rows(input_cells, &RecordBatch::default());
            return self.body.write_all(&lines);
        }
        let text = self.file.text_as_written(chunk);
        if let Some(&last_byte) = text.last() {
            self.is_line_open = last_byte != b'\n';
        }
        self.body.write_all(text)
    }

    /// Writes a whole input: its count or its header, the cases, and any end mark.
    fn write_to(&mut self, out: &mut dyn Write) -> io::Result<()> {
        let layout = self.file.layout();
        if layout.count.is_some() {
            write!(out, "{}", self.file.cases())?;
        } else if self.converter.is_none() {
            out.write_all(self.file.preamble())?;
        }
        self.body.rewind()?;
        io::copy(&mut self.body, out)?;
        if self.is_line_open {
            out.write_all(b"\n")?;
        }
        // If the file's own end mark was reached, it is in the body already.
        if !self.file.has_ended() {
            out.write_all(&end_mark(layout.format))?;
        }
        Ok(())
    }
}
