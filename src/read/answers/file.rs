//! A file of answers: a table, a judge's text or the lines of a template.
//!
//! Unlike a case, an answer may be empty. So an empty line or row keeps its place wherever it could be one.

use std::sync::Arc;

use super::columns::{AnswerColumns, AnswerOptions, CaseSide, ColumnError};
use crate::base::disk::Disk;
use crate::base::text::quoted;
use crate::base::{Error, Observer, Result};
use crate::contest::Judge;
use crate::engine::solver::Job;
use crate::read::buffer::HEAD_BYTES;
use crate::read::chunk::{Flaw, MAX_RECORD};
use crate::read::scan::{has_content, lines};
use crate::read::table::Dialect;
use crate::read::{
    Buffer, Chunk, CsvChoice, Cut, DataFile, Encoding, RecordReader, Records, Selection, Table,
    TemplateReader,
};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The records that decide which columns of a table are graded and written. `head` is the text that has been
/// read, from the first record on. Any fault in it is left for the run to find in its place.
pub(crate) fn head_records(table: &Table, head: &[u8]) -> Records {
    let mut cut = table.cut(head, false).unwrap_or_default();
    cut.spans.truncate(table.most_records());
    let chunk = Chunk {
        text: head.into(),
        cut,
        ..Chunk::default()
    };
    table.parse(&chunk, Selection::ALL).unwrap_or_default()
}

/// How a file of answers is written.
#[derive(Clone)]
enum AnswerSyntax {
    /// As the judge of the cases wants them.
    JudgeText,
    /// A line for each, as a template has it. Empty lines are skipped unless one may be an answer.
    Lines {
        may_be_empty: bool,
    },
    Table(Table),
}

impl AnswerSyntax {
    fn cut(&self, text: &[u8], is_last: bool) -> Result<Cut, Flaw> {
        match self {
            Self::JudgeText | Self::Lines { .. } => Cut::of_lines(text).within_limit(text),
            Self::Table(table) => table.cut(text, is_last),
        }
    }

    fn is_empty(&self, record: &[u8]) -> bool {
        match self {
            Self::JudgeText | Self::Lines { .. } => record.iter().all(|&byte| byte <= b' '),
            Self::Table(table) => table.is_empty_row(record),
        }
    }
}

/// What is known of a file of answers before it is read.
#[derive(Clone, Copy)]
pub(crate) enum Expected<'a> {
    /// A table if it has a header with a column of answers, and else judge text. It may be written as the cases'
    /// CSV is.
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
    why_no_table: Option<String>,
    /// How many answers have been taken.
    taken: u64,
}

impl AnswerFile {
    pub(crate) fn open(
        file: &DataFile,
        expected: Expected,
        strictness: Strictness,
        disk: &Arc<dyn Disk>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let mut buffer = match strictness {
            Strictness::Lenient(encoding) => Buffer::open_input(&file.path, encoding, disk)?,
            Strictness::Plain | Strictness::PlainAfterMark => {
                Buffer::open_as(&file.path, true, disk)?
            }
        };
        buffer.fill(HEAD_BYTES, observer)?;
        if strictness == Strictness::PlainAfterMark && buffer.text().starts_with(BYTE_ORDER_MARK) {
            buffer.take(BYTE_ORDER_MARK.len());
        }
        let is_empty = buffer.text().trim_ascii().is_empty() && buffer.parquet().is_none();
        match expected {
            Expected::TableOrText {
                options,
                id_column,
                csv,
            } if !is_empty => {
                Self::of_table_or_text(buffer, file, options, id_column, csv, observer)
            }
            _ if buffer.parquet().is_some() => {
                Err(buffer.error(Flaw::at(0, "this is Parquet, and not text")))
            }
            Expected::Template(template) => {
                let syntax = AnswerSyntax::Lines {
                    may_be_empty: template.may_be_empty,
                };
                Ok(Self {
                    job: template.job,
                    ..Self::new(buffer, syntax)
                })
            }
            _ => Ok(Self::of_judge_text(buffer)),
        }
    }

    fn of_table_or_text(
        mut buffer: Buffer,
        file: &DataFile,
        options: AnswerOptions,
        id_column: Option<&str>,
        csv: CsvChoice,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let mut known = vec![
            options.moves_column.unwrap_or("moves"),
            options.steps_column.unwrap_or("steps"),
        ];
        known.extend(id_column);
        let mut table = Table::find(&mut buffer, &known, None, csv, observer)?;
        if table.is_none() && csv != CsvChoice::default() {
            table = Table::find(&mut buffer, &known, None, CsvChoice::default(), observer)?;
        }
        let Some(table) = table else {
            let cause = why_no_table(buffer.text(), options);
            if options.names_a_column() || buffer.parquet().is_some() {
                return Err(buffer.error(Flaw::at(0, cause)));
            }
            return Ok(Self {
                why_no_table: Some(cause),
                ..Self::of_judge_text(buffer)
            });
        };
        let columns = AnswerColumns::find(table.header(), options, CaseSide::Apart(None))
            .map_err(|cause| buffer.error(Flaw::at(0, cause.to_string())))?;
        buffer.take(table.start);
        let table = table
            .keeping_empty_answers(|column| columns.contains(column))
            .with_folders(&file.columns);
        let first_records = head_records(&table, buffer.text());
        Ok(Self {
            first_records,
            ..Self::new(buffer, AnswerSyntax::Table(table))
        })
    }

    fn of_judge_text(buffer: Buffer) -> Self {
        Self {
            job: Judge::job_answered_by(buffer.text()),
            ..Self::new(buffer, AnswerSyntax::JudgeText)
        }
    }

    fn new(buffer: Buffer, syntax: AnswerSyntax) -> Self {
        let (reader, first_records) = (RecordReader::new(buffer), Records::default());
        Self {
            reader,
            syntax,
            first_records,
            job: Job::Solve,
            why_no_table: None,
            taken: 0,
        }
    }

    pub(crate) fn buffer(&self) -> &Buffer {
        self.reader.buffer()
    }

    /// Its table, unless it is judge text.
    pub(crate) fn table(&self) -> Option<&Table> {
        if let AnswerSyntax::Table(table) = &self.syntax {
            Some(table)
        } else {
            None
        }
    }

    /// How many answers have been taken.
    pub(crate) fn taken(&self) -> u64 {
        self.taken
    }

    /// Takes the next answer, and adds it to `chunk` as a record. Returns false, and adds an empty
    /// record, if there is none. `judge` is that of the cases, if they have one.
    pub(crate) fn take(
        &mut self,
        judge: Option<&Judge>,
        chunk: &mut Chunk,
        observer: &dyn Observer,
    ) -> Result<bool> {
        let (start, syntax) = (chunk.text.len(), &self.syntax);
        let judge = judge.filter(|_| matches!(syntax, AnswerSyntax::JudgeText));
        let mut awaits_separator =
            judge.is_some_and(|judge| judge.separates_answers) && self.taken > 0;
        let mut is_found = false;
        while let Some(record) = self
            .reader
            .peek(|text, is_last| syntax.cut(text, is_last), observer)?
        {
            if is_found && judge.is_some_and(|judge| judge.is_heading(record)) {
                break;
            }
            let is_separator = std::mem::take(&mut awaits_separator);
            let is_skipped = syntax.is_empty(record)
                && (matches!(
                    syntax,
                    AnswerSyntax::Lines {
                        may_be_empty: false
                    }
                ) || judge.is_some_and(|judge| is_separator || !judge.asks_for_moves()));
            chunk
                .text
                .extend_from_slice(if is_skipped { b"" } else { record });
            if chunk.text.len() - start > MAX_RECORD {
                return Err(self.reader.error("an answer is over the limit of 16 MiB"));
            }
            self.reader.advance();
            if is_skipped {
                continue;
            }
            is_found = true;
            // An answer of several lines goes on until the heading of the next.
            if judge.is_none_or(|judge| judge.lines_per_answer() == 1) {
                break;
            }
            chunk.text.push(b'\n');
        }
        chunk.end_record(start);
        self.taken += 1;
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
        Err(Error::Usage(format!(
            "{} has text that is not UTF-8: name its encoding with --encoding, such as windows-1252 or gbk",
            self.buffer().name()
        )))
    }

    /// The message for anything that follows the answers taken.
    pub(crate) fn surplus(&mut self, observer: &dyn Observer) -> Result<Option<String>> {
        while let Some(record) = self
            .reader
            .peek(|text, is_last| self.syntax.cut(text, is_last), observer)?
        {
            if !self.syntax.is_empty(record) {
                let cause = format!("{} comes after the answer to the last case", quoted(record));
                return Ok(Some(self.reader.error(cause).to_string()));
            }
            self.reader.advance();
        }
        Ok(None)
    }

    /// The error for cases that have no judge, if these answers are no table.
    pub(crate) fn no_table_error(&self) -> Option<Error> {
        Some(Error::Input {
            file: self.buffer().name().into(),
            line: 1,
            cause: self.why_no_table.clone()?.into(),
        })
    }
}

/// Why the text that starts with `head` is no table of answers.
fn why_no_table(head: &[u8], options: AnswerOptions) -> String {
    let first_line = lines(head)
        .map(|line| &head[line])
        .find(|line| has_content(line))
        .unwrap_or_default();
    if first_line.trim_ascii().starts_with(b"[") && Dialect::of_json(head).is_none() {
        r#"this is a list of values: write an object for each answer, such as {"moves": "RDD"}"#
            .into()
    } else {
        ColumnError::not_found(options).to_string()
    }
}
