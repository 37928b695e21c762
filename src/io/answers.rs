//! Someone's answers, in the columns of a table or as a judge's text.
//!
//! Unlike a case, an answer may be empty. So an empty line or row keeps its place wherever it could be one.

use std::path::Path;
use std::sync::Arc;

use super::buffer::HEAD_BYTES;
use super::chunk::{Flaw, MAX_RECORD};
use super::scan::{has_content, lines};
use super::table::Dialect;
use super::{
    Buffer, Chunk, CsvChoice, Cut, Disk, Header, Judge, Record, RecordReader, Records, Table, TemplateReader,
};
use crate::grade::Statement;
use crate::text::quoted;
use crate::{Claim, Error, Job, Observer, Result};

/// Words in the name of a column that probably holds a model's answer.
const REPLY_WORDS: [&str; 5] = ["reply", "response", "completion", "predict", "output"];
/// Words that suggest the same, unless the table has a column of moves.
const ANSWER_WORDS: [&str; 7] = ["answer", "solution", "generat", "path", "action", "move", "result"];

/// The columns that the user has named for the moves and for the step counts.
#[derive(Clone, Copy)]
pub(crate) struct AnswerNames<'a> {
    pub(crate) moves: Option<&'a str>,
    pub(crate) steps: Option<&'a str>,
    /// Whether the command has options that name them, which a message may then recommend.
    pub(crate) has_options: bool,
}

impl<'a> AnswerNames<'a> {
    /// Whether the user has named either column.
    pub(crate) fn has_any(self) -> bool {
        self.moves.or(self.steps).is_some()
    }

    /// The names to look for: those that were given, or else the usual ones.
    fn or_usual(self) -> [&'a str; 2] {
        [self.moves.unwrap_or("moves"), self.steps.unwrap_or("steps")]
    }

    /// Why a table has no answers under these names.
    fn not_found(self) -> String {
        match (self.moves, self.steps) {
            (Some(name), _) => format!("--moves-column {name:?} is not among the columns"),
            (_, Some(name)) => format!("--steps-column {name:?} is not among the columns"),
            _ if self.has_options => {
                "no column is called moves or steps: name one with --moves-column or --steps-column".into()
            }
            _ => "no column is called moves or steps".into(),
        }
    }
}

/// Where a table has its answers.
#[derive(Clone, Copy)]
pub(crate) struct AnswerColumns {
    moves: Option<usize>,
    steps: Option<usize>,
    /// The `status` of `solve`, which alone says that a board has no solution.
    status: Option<usize>,
}

impl AnswerColumns {
    /// `usual` finds the column for `moves`, `steps` or `status`, unless the user has named another.
    pub(crate) fn find(
        header: &Header,
        names: AnswerNames,
        usual: impl Fn(&str) -> Option<usize>,
    ) -> Result<Self, String> {
        let moves = names.moves.map_or_else(|| usual("moves"), |name| header.find(name));
        let steps = names.steps.map_or_else(|| usual("steps"), |name| header.find(name));
        let unfound = AnswerNames {
            moves: names.moves.filter(|_| moves.is_none()),
            steps: names.steps.filter(|_| steps.is_none()),
            ..names
        };
        if unfound.has_any() || moves.or(steps).is_none() {
            return Err(unfound.not_found());
        }
        // If the user has named a column, any `status` came with the cases, so it is ignored.
        Ok(Self { moves, steps, status: usual("status").filter(|_| !names.has_any()) })
    }

    fn contains(self, column: usize) -> bool {
        [self.moves, self.steps, self.status].contains(&Some(column))
    }

    /// The name of another column that seems to hold the real answers. These columns are then most likely
    /// the key that came with the cases. `rows` are the first records.
    pub(crate) fn likely_reply_column(self, header: &Header, rows: &Records) -> Option<String> {
        let names = header.plain_names();
        let is_reply = |&column: &usize| {
            let is_named = |words: &[&str]| words.iter().any(|word| names[column].contains(word));
            let has_moves = || {
                2 * rows.iter().filter(|row| Claim::mentions_moves(&row.text(column))).count() > rows.len()
            };
            let is_ours = self.contains(column) || is_named(&["best_moves", "solutions"]);
            !is_ours
                && (is_named(&REPLY_WORDS)
                    || (self.moves.is_none() && (is_named(&ANSWER_WORDS) || has_moves())))
        };
        (0..header.len()).find(is_reply).map(|column| quoted(&header.names()[column]))
    }

    /// The name of the column that is graded.
    pub(crate) fn graded(self, header: &Header) -> String {
        self.moves.or(self.steps).map(|column| quoted(&header.names()[column])).unwrap_or_default()
    }

    pub(crate) fn claim<'a>(self, record: Record<'a>) -> Claim<'a> {
        if let Some(cause) = record.fault() {
            return Claim(Statement::Unreadable(cause.into()));
        }
        let [steps, status] = [self.steps, self.status]
            .map(|column| column.map(|column| record.text(column)).unwrap_or_default());
        Claim::of_fields(self.moves.map(|column| record.text(column)), &steps, &status)
    }

    /// The claim in a record from an [`AnswerFile`], which is empty for a case beyond the last answer.
    pub(crate) fn claim_or_nothing<'a>(self, table: &Table, record: Record<'a>) -> Claim<'a> {
        let is_absent = record.span().is_empty() && (table.is_json() || table.header().len() > 1);
        if is_absent { Claim::NOTHING } else { self.claim(record) }
    }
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
    TableOrText(AnswerNames<'a>, CsvChoice),
    JudgeText,
    Template(&'a TemplateReader),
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
    /// If it `is_raw`, it must be plain text with no byte order mark, as a contest's judge would read it.
    pub(crate) fn open(
        path: &Path,
        expected: Expected,
        is_raw: bool,
        disk: &Arc<dyn Disk>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let mut buffer = Buffer::open_as(path, is_raw, disk)?;
        buffer.fill(HEAD_BYTES, observer)?;
        let is_empty = buffer.text().trim_ascii().is_empty() && buffer.parquet().is_none();
        let (names, csv) = match expected {
            Expected::TableOrText(names, csv) if !is_empty => (names, csv),
            _ if buffer.parquet().is_some() => {
                return Err(buffer.error(Flaw::at(0, "this is Parquet, and not text")));
            }
            Expected::Template(template) => {
                let syntax = AnswerSyntax::Lines { may_be_empty: template.may_be_empty };
                return Ok(Self { job: template.job, ..Self::new(buffer, syntax) });
            }
            _ => return Ok(Self::of_judge_text(buffer)),
        };
        let mut table = Table::find(&mut buffer, &names.or_usual(), None, csv, observer)?;
        if table.is_none() && csv != CsvChoice::default() {
            table = Table::find(&mut buffer, &names.or_usual(), None, CsvChoice::default(), observer)?;
        }
        let head = buffer.text();
        let is_list = lines(head)
            .map(|line| &head[line])
            .find(|line| has_content(line))
            .is_some_and(|line| line.trim_ascii().starts_with(b"[") && Dialect::of_json(head).is_none());
        let why_no_table = table.is_none().then(|| match is_list {
            true => "this is a list of values: write an object for each answer, such as {\"moves\": \"RDD\"}"
                .into(),
            false => names.not_found(),
        });
        if let Some(cause) = why_no_table.clone().filter(|_| names.has_any() || buffer.parquet().is_some()) {
            return Err(buffer.error(Flaw::at(0, cause)));
        }
        let Some(table) = table else { return Ok(Self { why_no_table, ..Self::of_judge_text(buffer) }) };
        let (header, first_records) = (table.header().clone(), table.first_records(head));
        let columns = AnswerColumns::find(&header, names, |name| header.latest_result(name));
        let columns = columns.map_err(|cause| buffer.error(Flaw::at(0, cause)))?;
        buffer.take(table.start);
        let syntax = AnswerSyntax::Table(table.keeping_empty_answers(|column| columns.contains(column)));
        Ok(Self { first_records, ..Self::new(buffer, syntax) })
    }

    fn of_judge_text(buffer: Buffer) -> Self {
        Self { job: Judge::job_answered_by(buffer.text()), ..Self::new(buffer, AnswerSyntax::JudgeText) }
    }

    fn new(buffer: Buffer, syntax: AnswerSyntax) -> Self {
        let (reader, first_records) = (RecordReader::new(buffer), Records::default());
        Self { reader, syntax, first_records, job: Job::Solve, why_no_table: None, taken: 0 }
    }

    pub(crate) fn buffer(&self) -> &Buffer {
        self.reader.buffer()
    }

    /// Its table, unless it is judge text.
    pub(crate) fn table(&self) -> Option<&Table> {
        if let AnswerSyntax::Table(table) = &self.syntax { Some(table) } else { None }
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
        let mut awaits_separator = judge.is_some_and(|judge| judge.separates_answers) && self.taken > 0;
        let mut is_found = false;
        while let Some(record) = self.reader.peek(|text, is_last| syntax.cut(text, is_last), observer)? {
            if is_found && judge.is_some_and(|judge| judge.is_heading(record)) {
                break;
            }
            let is_separator = std::mem::take(&mut awaits_separator);
            let is_skipped = syntax.is_empty(record)
                && (matches!(syntax, AnswerSyntax::Lines { may_be_empty: false })
                    || judge.is_some_and(|judge| is_separator || !judge.asks_for_moves()));
            chunk.text.extend_from_slice(if is_skipped { b"" } else { record });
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

    /// The message for anything that follows the answers taken.
    pub(crate) fn surplus(&mut self, observer: &dyn Observer) -> Result<Option<String>> {
        while let Some(record) = self.reader.peek(|text, is_last| self.syntax.cut(text, is_last), observer)? {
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
        Some(Error::Input { file: self.buffer().name().into(), line: 1, cause: self.why_no_table.clone()? })
    }
}
