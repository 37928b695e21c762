//! A file of answers: a table, a judge's text or the lines of a template.
//!
//! Unlike a case, an answer may be empty. So an empty line or row keeps its place wherever it could
//! be one.

use std::sync::Arc;

use super::case_side::CaseSide;
use super::columns::{AnswerColumns, AnswerOptions};
use crate::base::disk::Disk;
use crate::base::error::{AnswersError, ContentError, InputsError, JsonError};
use crate::base::{Error, Observer, Result};
use crate::contest::Judge;
use crate::engine::solver::Job;
use crate::read::buffer::HEAD_BYTES;
use crate::read::chunk::{Flaw, MAX_RECORD, TextChunk};
use crate::read::row_chunk::RowChunk;
use crate::read::scan::{has_content, lines};
use crate::read::table::Dialect;
use crate::read::{
    Buffer, Chunk, CsvChoice, Cut, DataFile, Encoding, RecordReader, Records, Table, TemplateReader,
};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The records at the start of a table, which decide which of its columns are graded and written.
/// Nothing but the title and the header may have been taken from `buffer`. A fault gives no records
/// here, and is reported when the run reaches it.
pub(crate) fn head_records(table: &Table, buffer: &Buffer) -> Records {
    let records = table.records_in(buffer.text(), usize::MAX);
    records.unwrap_or_default()
}

/// How a file of answers is written.
#[derive(Clone)]
enum AnswerSyntax {
    /// As the judge of the cases wants them.
    JudgeText,
    /// As a template has them.
    Template(TemplateReader),
    Table(Table),
}

impl AnswerSyntax {
    /// Finds the whole lines or records at the start of `text`. `is_last` says that no text
    /// follows.
    fn cut(&self, text: &[u8], is_last: bool) -> Result<Cut, Flaw> {
        match self {
            Self::JudgeText | Self::Template(_) => Cut::of_lines(text).within_limit(text),
            Self::Table(table) => table.cut(text, is_last),
        }
    }

    fn is_empty(&self, record: &[u8]) -> bool {
        match self {
            Self::JudgeText | Self::Template(_) => record.iter().all(|&byte| byte <= b' '),
            Self::Table(table) => table.is_empty_row(record),
        }
    }
}

/// What is known of a file of answers before it is read.
#[derive(Clone, Copy)]
pub(crate) enum Expected<'a> {
    /// A table if it has a header with a column of answers, and else judge text. It may be written
    /// as the cases' CSV is.
    TableOrText {
        options: AnswerOptions<'a>,
        id_column: Option<&'a str>,
        csv: CsvChoice,
    },
    JudgeText,
    Template(&'a TemplateReader),
}

/// How exactly the bytes of a file must be its text.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Strictness {
    /// It may be compressed, and is in this encoding unless it has a byte order mark.
    Lenient(Encoding),
    /// It is plain text, as a contest's judge would read it.
    Plain,
    /// It is plain text, after a byte order mark if it has one.
    PlainAfterMark,
}

/// A file of answers, which is read in step with the cases.
pub(crate) struct AnswerFile {
    reader: RecordReader,
    syntax: AnswerSyntax,
    /// The first records of a table.
    pub(crate) first_records: Records,
    /// The question that judge text seems to answer.
    pub(crate) job: Job,
    /// Why it is no table, if it has any content and is not one.
    why_no_table: Option<ContentError>,
    /// How many answers have been asked for, even beyond the end of the file.
    taken: u64,
}

impl AnswerFile {
    /// Opens a file, and tells from its start and from what is `expected` how its answers are
    /// written.
    pub(crate) fn open(
        file: &DataFile,
        expected: Expected,
        strictness: Strictness,
        disk: &Arc<dyn Disk>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let mut buffer = match strictness {
            Strictness::Lenient(encoding) => Buffer::open_input(&file.path, encoding, disk)?,
            Strictness::Plain | Strictness::PlainAfterMark => Buffer::open_raw(&file.path, disk)?,
        };
        buffer.fill(HEAD_BYTES, observer)?;
        if strictness == Strictness::PlainAfterMark && buffer.text().starts_with(BYTE_ORDER_MARK) {
            buffer.take(BYTE_ORDER_MARK.len());
        }
        let is_parquet = buffer.parquet().is_some();
        if let Expected::TableOrText {
            options,
            id_column,
            csv,
        } = expected
            && (is_parquet || buffer.has_content())
        {
            return match find_table(&mut buffer, options, id_column, csv, observer)? {
                Some(table) => Self::of_table(buffer, table, file, options),
                None => Self::of_no_table(buffer, options),
            };
        }
        if is_parquet {
            return Err(buffer.error(Flaw::at(0, ContentError::ParquetAsText)));
        }
        match expected {
            Expected::Template(template) => Ok(Self::of_template(buffer, template)),
            _ => Ok(Self::of_judge_text(buffer)),
        }
    }

    /// A file whose `buffer` starts with this `table`. It is an error if that has no column of
    /// answers.
    fn of_table(
        mut buffer: Buffer,
        table: Table,
        file: &DataFile,
        options: AnswerOptions,
    ) -> Result<Self> {
        let columns = AnswerColumns::find(table.header(), options, CaseSide::Apart(None))
            .map_err(|cause| buffer.error(Flaw::at(0, cause)))?;
        // The records start after any title and the header.
        buffer.take(table.start);
        let table = table
            .keeping_empty_answers(|column| columns.contains(column))
            .with_folders(&file.columns);
        let first_records = head_records(&table, &buffer);
        Ok(Self {
            first_records,
            ..Self::new(buffer, AnswerSyntax::Table(table))
        })
    }

    /// An input that is no table of answers is judge text, unless it has to be a table.
    fn of_no_table(buffer: Buffer, options: AnswerOptions) -> Result<Self> {
        let cause = why_no_table(buffer.text(), options);
        if options.names_a_column() || buffer.parquet().is_some() {
            return Err(buffer.error(Flaw::at(0, cause)));
        }
        Ok(Self {
            why_no_table: Some(cause),
            ..Self::of_judge_text(buffer)
        })
    }

    fn of_template(buffer: Buffer, template: &TemplateReader) -> Self {
        Self {
            job: template.job,
            ..Self::new(buffer, AnswerSyntax::Template(template.clone()))
        }
    }

    fn of_judge_text(buffer: Buffer) -> Self {
        Self {
            job: Judge::job_answered_by(buffer.text()),
            ..Self::new(buffer, AnswerSyntax::JudgeText)
        }
    }

    fn new(buffer: Buffer, syntax: AnswerSyntax) -> Self {
        Self {
            reader: RecordReader::new(buffer),
            syntax,
            first_records: Records::default(),
            job: Job::Solve,
            why_no_table: None,
            taken: 0,
        }
    }

    pub(crate) fn buffer(&self) -> &Buffer {
        self.reader.buffer()
    }

    /// Its table, if it is one.
    pub(crate) fn table(&self) -> Option<&Table> {
        match &self.syntax {
            AnswerSyntax::Table(table) => Some(table),
            _ => None,
        }
    }

    /// How many answers have been asked for, even beyond the end of the file.
    pub(crate) fn taken(&self) -> u64 {
        self.taken
    }

    /// A chunk with no records, in which [`Self::take`] can collect this file's answers.
    pub(crate) fn new_chunk(&self) -> Chunk {
        match self.buffer().parquet() {
            Some(file) => Chunk::Rows(RowChunk::new(file, 0..0)),
            None => Chunk::Text(TextChunk::default()),
        }
    }

    /// Takes the next answer, and adds it as a record to a `chunk` from [`Self::new_chunk`].
    /// Returns false, and adds an empty record, if there is none. `judge` is that of the cases, if
    /// they have one.
    pub(crate) fn take(
        &mut self,
        judge: Option<&Judge>,
        chunk: &mut Chunk,
        observer: &dyn Observer,
    ) -> Result<bool> {
        let is_found = match chunk {
            Chunk::Rows(rows) => {
                let number = self.reader.buffer_mut().take_row();
                rows.push(number);
                number.is_some()
            }
            Chunk::Text(chunk) => {
                let start = chunk.text.len();
                let is_found = match judge {
                    Some(judge) if matches!(self.syntax, AnswerSyntax::JudgeText) => {
                        self.take_judge_text(judge, &mut chunk.text, observer)?
                    }
                    _ => self.take_record(&mut chunk.text, observer)?,
                };
                chunk.end_record(start);
                is_found
            }
        };
        self.taken += 1;
        Ok(is_found)
    }

    /// Appends an answer that is one line, one record of a table, or the lines of a template.
    /// Returns whether there was one.
    fn take_record(&mut self, out: &mut Vec<u8>, observer: &dyn Observer) -> Result<bool> {
        let syntax = &self.syntax;
        let cut = |text: &[u8], is_last| syntax.cut(text, is_last);
        let AnswerSyntax::Template(template) = syntax else {
            let Some(record) = self.reader.peek(cut, observer)? else {
                return Ok(false);
            };
            out.extend_from_slice(record);
            self.reader.advance();
            return Ok(true);
        };
        let mut lines = template.start_answer();
        while !lines.is_whole()
            && let Some(line) = self.reader.peek(cut, observer)?
        {
            if template.keeps_empty_lines || !syntax.is_empty(line) {
                if !lines.take(line) {
                    break;
                }
                if lines.count > 1 {
                    out.push(b'\n');
                }
                out.extend_from_slice(line);
            }
            self.reader.advance();
        }
        Ok(lines.count > 0)
    }

    /// Appends an answer as a `judge` wants it written. Returns whether there was one.
    fn take_judge_text(
        &mut self,
        judge: &Judge,
        out: &mut Vec<u8>,
        observer: &dyn Observer,
    ) -> Result<bool> {
        let syntax = &self.syntax;
        let cut = |text: &[u8], is_last| syntax.cut(text, is_last);
        let start = out.len();
        // Some judges put an empty line between two answers, so the first line may be that.
        let mut may_be_separator = judge.separates_answers && self.taken > 0;
        let mut is_found = false;
        while let Some(line) = self.reader.peek(cut, observer)? {
            // An answer of several lines goes on until the heading of the next.
            if is_found && judge.is_heading(line) {
                break;
            }
            // An empty line is an answer only where moves are asked for, as a solved board needs
            // none.
            let is_skipped = syntax.is_empty(line) && (may_be_separator || !judge.asks_for_moves());
            may_be_separator = false;
            if !is_skipped {
                out.extend_from_slice(line);
            }
            if out.len() - start > MAX_RECORD {
                return Err(self.reader.error(ContentError::AnswerTooLong));
            }
            self.reader.advance();
            if is_skipped {
                continue;
            }
            is_found = true;
            if judge.lines_per_answer() == 1 {
                break;
            }
            out.push(b'\n');
        }
        Ok(is_found)
    }

    /// Refuses `records` of its table that must become text, and are not UTF-8.
    pub(crate) fn check_text(&self, records: &Records) -> Result<()> {
        let header_is_text = self
            .table()
            .is_none_or(|table| table.header().check_text().is_ok());
        if header_is_text && records.check_text().is_ok() {
            return Ok(());
        }
        let file = self.buffer().name().into();
        Err(InputsError::NotUtf8 { file }.into())
    }

    /// A message about the first answer that is left over after those taken, if there is one.
    pub(crate) fn surplus(&mut self, observer: &dyn Observer) -> Result<Option<String>> {
        // Only a Parquet file has rows to take. Any other has text.
        if let Some(row) = self.reader.buffer_mut().take_row() {
            let flaw = Flaw::at(row as usize, ContentError::SurplusRow);
            return Ok(Some(self.buffer().error(flaw).to_string()));
        }
        let cut = |text: &[u8], is_last| self.syntax.cut(text, is_last);
        while let Some(record) = self.reader.peek(cut, observer)? {
            if !self.syntax.is_empty(record) {
                let cause = ContentError::SurplusText {
                    text: record.into(),
                };
                return Ok(Some(self.reader.error(cause).to_string()));
            }
            self.reader.advance();
        }
        Ok(None)
    }

    /// The error that says why these answers are no table, if they have content and are none. It is
    /// for a caller that needs a table, as when the cases have no judge.
    pub(crate) fn no_table_error(&self) -> Option<Error> {
        let cause = self.why_no_table.clone()?;
        Some(Error::Input {
            file: self.buffer().name().into(),
            line: 1,
            cause,
        })
    }
}

/// The table at the start of an input, if it has a column of answers or of ids. It is first looked
/// for as `csv`, which is how the cases are written, and then as detection finds it.
fn find_table(
    buffer: &mut Buffer,
    options: AnswerOptions,
    id_column: Option<&str>,
    csv: CsvChoice,
    observer: &dyn Observer,
) -> Result<Option<Table>> {
    let mut known = vec![
        options.moves_column.unwrap_or("moves"),
        options.steps_column.unwrap_or("steps"),
    ];
    if let Some(name) = id_column {
        known.push(name);
    }
    let table = Table::find(buffer, &known, None, csv, observer)?;
    if table.is_none() && csv != CsvChoice::default() {
        return Table::find(buffer, &known, None, CsvChoice::default(), observer);
    }
    Ok(table)
}

/// Why the text that starts with `head` is no table of answers.
fn why_no_table(head: &[u8], options: AnswerOptions) -> ContentError {
    let first_line = lines(head)
        .map(|line| &head[line])
        .find(|line| has_content(line))
        .unwrap_or_default();
    if first_line.trim_ascii().starts_with(b"[") && Dialect::of_json(head).is_none() {
        return JsonError::ItemsAreNoAnswers.into();
    }
    AnswersError::not_found(options).into()
}
