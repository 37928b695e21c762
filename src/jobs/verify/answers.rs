//! A file of answers, cut into a record for each case. Unlike cases, answers may be empty, so an
//! empty line or row keeps its place wherever it could be one.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;
use std::path::Path;

use super::Claim;
use super::claim::Said;
use crate::format::delimited::for_each_record;
use crate::format::jsonl::{Object, json_text};
use crate::format::lines::{is_filler, uncommented};
use crate::format::scan::{lines, quoted};
use crate::format::{DELIMITERS, MAX_RECORD, count_lines, csv_records, plain_name};
use crate::jobs::chunks::{HEAD_BYTES, changed, fill};
use crate::jobs::deliver::Plumbing;
use crate::pipeline::{Source, StreamDigest};
use crate::{Error, Format, Job, Observer, Result};

/// A table's header is among so many first records.
const TITLE_ROWS: usize = 64;
const TOO_LONG: &str = "an answer is over the limit of 16 MiB";

/// The columns that the user named for the moves and for the steps.
pub(super) type Names<'a> = [Option<&'a str>; 2];

/// Where a table has its answers.
#[derive(Clone, Copy)]
pub(super) struct Fields {
    moves: Option<usize>,
    steps: Option<usize>,
    /// The `status` of `solve`, which alone says that a board has no solution.
    status: Option<usize>,
}

impl Fields {
    pub(super) fn find(header: &[Vec<u8>], names: Names) -> Result<Self, String> {
        let find = |name: &str| {
            let exact = header.iter().position(|column| column == name.as_bytes());
            exact.or_else(|| {
                header.iter().position(|column| plain_name(column) == plain_name(name.as_bytes()))
            })
        };
        let chosen = |name: Option<&str>, usual: &str| match name {
            Some(name) => {
                find(name).map(Some).ok_or(format!("--{usual}-column {name:?} is not among the columns"))
            }
            None => Ok(find(usual)),
        };
        match (chosen(names[0], "moves")?, chosen(names[1], "steps")?) {
            (None, None) => {
                Err("no column is called moves or steps: name one with --moves-column or --steps-column"
                    .into())
            }
            // Beside a column that the user named, a status is the key's and not the answer's.
            (moves, steps) => {
                Ok(Self { moves, steps, status: find("status").filter(|_| names == [None; 2]) })
            }
        }
    }

    pub(super) fn claim<'a>(self, cell: impl Fn(usize) -> Cow<'a, [u8]>) -> Claim<'a> {
        let [steps, status] = [self.steps, self.status].map(|column| column.map(&cell).unwrap_or_default());
        Claim::of_cells(self.moves.map(cell), &steps, &status)
    }

    fn len(self) -> usize {
        [self.moves, self.steps, self.status].iter().flatten().count()
    }
}

#[derive(Clone)]
pub(super) enum Style {
    /// The text of the cases' judge.
    Judge,
    Csv {
        delimiter: u8,
        width: usize,
        fields: Fields,
    },
    Jsonl {
        keys: Vec<String>,
        fields: Fields,
    },
}

/// The records for the cases of one chunk. That of a case beyond the last answer is empty.
#[derive(Default)]
pub(super) struct Records {
    text: Vec<u8>,
    spans: Vec<Range<usize>>,
}

impl Style {
    /// The claims of `records`, whose `cases` are numbered so and have this format.
    pub(super) fn claims<'a>(
        &self,
        records: &'a Records,
        format: Format,
        case: impl Fn(usize) -> u64,
    ) -> Vec<Claim<'a>> {
        let texts = records.spans.iter().map(|span| &records.text[span.clone()]);
        match self {
            Self::Judge if format.judged_job().is_none() => texts.map(|_| Claim(Said::Nothing)).collect(),
            Self::Judge => {
                texts.enumerate().map(|(index, text)| Claim::of_judge(format, case(index), text)).collect()
            }
            Self::Jsonl { keys, fields } => {
                let claim = |line: &'a [u8]| match Object::read(line) {
                    Ok(object) => fields.claim(|column| json_text(object.get(&keys[column]))),
                    Err(_) if line.is_empty() => Claim(Said::Nothing),
                    Err(cause) => Claim(Said::Unreadable(cause)),
                };
                texts.map(claim).collect()
            }
            &Self::Csv { delimiter, width, fields } => {
                let mut rows = Vec::new();
                let spans = records.spans.iter().filter(|span| !span.is_empty());
                for_each_record(&records.text, spans, delimiter, |_, row| {
                    rows.push(match row.iter().skip(width).all(|surplus| surplus.trim_ascii().is_empty()) {
                        true => fields.claim(|column| row.get(column).unwrap_or_default().to_vec().into()),
                        false => Claim(Said::Unreadable(format!(
                            "{} fields, but the header has {width}",
                            row.len()
                        ))),
                    });
                });
                let empty =
                    || if width == 1 { fields.claim(|_| Cow::default()) } else { Claim(Said::Nothing) };
                let mut rows = rows.into_iter();
                texts
                    .map(|text| if text.is_empty() { empty() } else { rows.next().unwrap_or_else(empty) })
                    .collect()
            }
        }
    }

    /// Gives `record` each that ends in `text`, and returns where the rest starts.
    fn cut(&self, text: &[u8], mut record: impl FnMut(Range<usize>)) -> usize {
        let &Self::Csv { delimiter, .. } = self else {
            lines(text).for_each(record);
            return memchr::memrchr2(b'\n', b'\r', text).map_or(0, |end| end + 1);
        };
        let is_in_line_end =
            |span: &Range<usize>| span.start > 0 && text[span.start - 1..=span.start] == *b"\r\n";
        csv_records(text, delimiter, |span| {
            if !is_in_line_end(&span) {
                record(span)
            }
        })
        .0
    }

    fn is_blank(&self, record: &[u8]) -> bool {
        match self {
            Self::Csv { delimiter, .. } => record.iter().all(|byte| is_filler(*byte) || byte == delimiter),
            Self::Jsonl { .. } => uncommented(record).iter().all(|&byte| is_filler(byte)),
            Self::Judge => record.iter().all(|&byte| byte <= b' '),
        }
    }

    /// Whether a record stands for no case at all.
    fn skips(&self, record: &[u8], format: Format) -> bool {
        match *self {
            Self::Judge if format.asks_for_moves() => false,
            Self::Csv { width: 1, .. } => false,
            // A row of nothing but answers may have them all empty.
            Self::Csv { delimiter, width, fields }
                if fields.len() == width && record.contains(&delimiter) =>
            {
                false
            }
            _ => self.is_blank(record),
        }
    }

    /// The style of a table that starts with `head`, and where its rows start.
    fn of_table(head: &[u8], names: Names) -> Result<(Self, usize), String> {
        let first =
            lines(head).map(|line| uncommented(&head[line]).trim_ascii()).find(|line| !line.is_empty());
        if first.is_some_and(|line| line.starts_with(b"[")) {
            return Err(
                "this is a JSON list: write an object on each line, such as {\"moves\": \"RDD\"}".into()
            );
        }
        if first.is_some_and(|line| line.starts_with(b"{")) {
            let (objects, mut known) =
                (lines(head).flat_map(|line| Object::read(&head[line])), foldhash::HashSet::default());
            let keys: Vec<String> = objects
                .flat_map(|object| object.0)
                .map(|(key, _)| key)
                .filter(|key| known.insert(key.clone()))
                .map(String::from)
                .collect();
            let fields =
                Fields::find(&Vec::from_iter(keys.iter().map(|key| key.clone().into_bytes())), names)?;
            return Ok((Self::Jsonl { keys, fields }, 0));
        }
        // A title has fewer cells than the header.
        let (mut best, mut widest) = (Fields::find(&[], names).map(|_| (Self::Judge, 0)), 0);
        for delimiter in DELIMITERS {
            let mut spans = Vec::new();
            csv_records(head, delimiter, |span| spans.extend((!span.is_empty()).then_some(span)));
            for_each_record(head, spans.iter().take(TITLE_ROWS), delimiter, |span, record| {
                let header = Vec::from_iter(record.iter().map(<[u8]>::to_vec));
                let width =
                    header.iter().rposition(|name| !name.trim_ascii().is_empty()).map_or(0, |last| last + 1);
                if let (Ok(fields), true) = (Fields::find(&header, names), width > widest) {
                    let line_end = if head[span.end..].starts_with(b"\r\n") { 2 } else { 1 };
                    (best, widest) =
                        (Ok((Self::Csv { delimiter, width, fields }, span.end + line_end)), width);
                }
            });
        }
        best
    }
}

pub(super) struct AnswerFile {
    source: Source,
    pub(super) style: Style,
    /// Why it is no table, if it is not one and has any content.
    pub(super) doubt: Option<Error>,
    /// Text that has been read, its first line, the records in it that wait, and where they end.
    text: Vec<u8>,
    line: u64,
    waiting: VecDeque<Range<usize>>,
    cut: usize,
    /// How many cases have had their answers taken.
    cases: u64,
    /// Of the answers taken, if they come from a pipe and the run's record is to tell them by it.
    pub(super) piped: Option<StreamDigest>,
}

impl AnswerFile {
    /// It is a table if it has a header of answers, unless it `is_judge_text` for certain.
    pub(super) fn open(
        path: &Path,
        names: Names,
        is_judge_text: bool,
        plumbing: &Plumbing,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let (mut source, mut text) = (Source::open(path, &plumbing.disk)?, Vec::new());
        while !source.is_finished && text.len() < HEAD_BYTES {
            fill(&mut source, &mut text, HEAD_BYTES, observer)?;
        }
        let table = (!is_judge_text && !text.trim_ascii().is_empty()).then(|| Style::of_table(&text, names));
        let no_table = |cause| Error::Input { file: source.name.clone(), line: 1, cause };
        let ((style, cut), doubt) = match table.transpose().map_err(no_table) {
            Ok(table) => (table.unwrap_or((Style::Judge, 0)), None),
            Err(error) if names != [None; 2] => return Err(error),
            Err(error) => ((Style::Judge, 0), Some(error)),
        };
        Ok(Self { source, style, doubt, text, line: 1, waiting: VecDeque::new(), cut, cases: 0, piped: None })
    }

    pub(super) fn is_stream(&self) -> bool {
        self.source.is_stream()
    }

    /// The question that judge text seems to answer. It tells apart formats whose cases look alike.
    pub(super) fn job(&self) -> Job {
        match (&self.style, self.text.trim_ascii_start()) {
            (Style::Judge, [b'P', b'u', b'z', ..]) => Job::Farthest,
            (Style::Judge, [b'Y', b'E', b'S', ..] | [b'N', b'O', ..]) => Job::Solvable,
            _ => Job::Solve,
        }
    }

    /// Passes the answers through case `last`, and returns those of the cases that are `picked`.
    pub(super) fn take(
        &mut self,
        format: Format,
        last: u64,
        picked: impl Fn(u64) -> bool,
        observer: &dyn Observer,
    ) -> Result<Records> {
        let mut records = Records::default();
        for case in self.cases + 1..=last {
            let start = records.text.len();
            self.append(format, &mut records.text, observer)?;
            if let Some(piped) = &mut self.piped {
                let is_same = piped.update(&records.text[start..]) && piped.update(b"\n");
                is_same.then_some(()).ok_or_else(changed)?;
            }
            if picked(case) {
                records.spans.push(start..records.text.len())
            } else {
                records.text.truncate(start)
            }
            self.cases = case;
        }
        Ok(records)
    }

    /// The message for anything that follows the answers taken.
    pub(super) fn surplus(&mut self, observer: &dyn Observer) -> Result<Option<String>> {
        while let Some(span) = self.peek(observer)? {
            if !self.style.is_blank(&self.text[span.clone()]) {
                let (name, line, text) =
                    (&self.source.name, self.line_at(span.start), quoted(&self.text[span]));
                return Ok(Some(format!("{name}:{line}: {text} comes after the answer to the last case")));
            }
            self.waiting.pop_front();
        }
        Ok(None)
    }

    /// Appends the next case's answer to `out`.
    fn append(&mut self, format: Format, out: &mut Vec<u8>, observer: &dyn Observer) -> Result<()> {
        let (start, is_judge) = (out.len(), matches!(self.style, Style::Judge));
        let mut awaits_separator = is_judge && format.separates_answers() && self.cases > 0;
        while let Some(span) = self.peek(observer)? {
            let record = &self.text[span.clone()];
            if out.len() > start && record.trim_ascii_start().starts_with(b"Puzzle") {
                break;
            }
            self.waiting.pop_front();
            if self.style.skips(record, format)
                || (std::mem::take(&mut awaits_separator) && self.style.is_blank(record))
            {
                continue;
            }
            out.extend_from_slice(record);
            if out.len() - start > MAX_RECORD {
                return Err(self.flaw(span.start, TOO_LONG));
            }
            // An answer of several lines goes on until the heading of the next.
            if !is_judge || format.lines_per_answer() == 1 {
                break;
            }
            out.push(b'\n');
        }
        Ok(())
    }

    /// Where the next record is in the text.
    fn peek(&mut self, observer: &dyn Observer) -> Result<Option<Range<usize>>> {
        while self.waiting.is_empty() {
            self.line = self.line_at(self.cut);
            self.text.drain(..self.cut);
            // A CRLF may have been cut in two. The end of the file is always a line feed.
            let whole = self.text.strip_suffix(b"\r").unwrap_or(&self.text);
            self.cut = self.style.cut(whole, |record| self.waiting.push_back(record));
            match (self.cut, self.source.is_finished) {
                (1.., _) => {}
                (_, true) if self.text.is_empty() => break,
                (_, true) => return Err(self.flaw(0, "a quote in this record is not closed")),
                _ if self.text.len() > MAX_RECORD => return Err(self.flaw(0, TOO_LONG)),
                _ => {
                    let length = HEAD_BYTES.max(2 * self.text.len());
                    fill(&mut self.source, &mut self.text, length, observer)?;
                }
            }
        }
        Ok(self.waiting.front().cloned())
    }

    fn line_at(&self, offset: usize) -> u64 {
        self.line + count_lines(&self.text[..offset])
    }

    fn flaw(&self, offset: usize, cause: &str) -> Error {
        Error::Input { file: self.source.name.clone(), line: self.line_at(offset), cause: cause.into() }
    }
}
