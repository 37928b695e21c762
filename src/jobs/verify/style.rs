//! The ways that answers are written: as a judge's text, or in columns of CSV or JSON Lines.

use std::borrow::Cow;
use std::ops::Range;

use super::Claim;
use super::claim::Said;
use crate::Format;
use crate::format::{
    DELIMITERS, Object, check_width, csv_records, find_column, for_each_record, is_filler, json_text, lines,
    uncommented,
};

/// A table's header is among so many first records.
const TITLE_ROWS: usize = 64;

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
        let find = |name: &str| find_column(header, name);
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
    pub(super) text: Vec<u8>,
    pub(super) spans: Vec<Range<usize>>,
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
                    rows.push(match check_width(row, width) {
                        Ok(()) => fields.claim(|column| row.get(column).unwrap_or_default().to_vec().into()),
                        Err(cause) => Claim(Said::Unreadable(cause)),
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
    pub(super) fn cut(&self, text: &[u8], mut record: impl FnMut(Range<usize>)) -> usize {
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

    pub(super) fn is_blank(&self, record: &[u8]) -> bool {
        match self {
            Self::Csv { delimiter, .. } => record.iter().all(|byte| is_filler(*byte) || byte == delimiter),
            Self::Jsonl { .. } => uncommented(record).iter().all(|&byte| is_filler(byte)),
            Self::Judge => record.iter().all(|&byte| byte <= b' '),
        }
    }

    /// Whether a record stands for no case at all.
    pub(super) fn skips(&self, record: &[u8], format: Format) -> bool {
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
    pub(super) fn of_table(head: &[u8], names: Names) -> Result<(Self, usize), String> {
        let first =
            lines(head).map(|line| uncommented(&head[line]).trim_ascii()).find(|line| !line.is_empty());
        if first.is_some_and(|line| line.starts_with(b"[")) {
            return Err(
                "this is a JSON list: write an object on each line, such as {\"moves\": \"RDD\"}".into()
            );
        }
        if first.is_some_and(|line| line.starts_with(b"{")) {
            let keys = Object::keys(&Vec::from_iter(lines(head).flat_map(|line| Object::read(&head[line]))));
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
