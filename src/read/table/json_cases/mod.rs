//! Finds the cases within a JSON *document*, which is an input that is one object. They are in a
//! list, or are *named records*, which are objects under a key each:
//!
//! ```text
//! {"goal": "snail", "cases": [{"board": …}, {"board": …}]}
//! {"goal": "snail", "easy": {"board": …}, "hard": {"board": …}}
//! ```
//!
//! The object's other fields, such as `goal` here, are columns of every case. They may come after
//! the last case, so the object is read whole.

mod search;

use std::io::Read;
use std::ops::Range;
use std::time::Duration;

use serde::de::IgnoredAny;

use super::board_columns::is_named_like_goals;
use super::json::place_in;
use super::json_document::{skip_spaces, value_length, write_on_one_line};
use super::python_json::as_strict_json;
use super::{Dialect, SAMPLE_RECORDS, SharedFields, Table};
use crate::base::error::{AmbiguityError, ContentError, JsonError};
use crate::base::{Observer, Result};
use crate::engine::puzzle::Catalog;
use crate::read::Format;
use crate::read::buffer::{Buffer, HEAD_BYTES, MAX_BUFFERED};
use crate::read::chunk::Flaw;
use crate::read::goal_label::GoalLabel;
use crate::read::scan::{first_content, has_content, lines};
use search::{HeldCases, Member};

/// How long a pipe is waited on before its text is looked at again.
const PIPE_WAIT: Duration = Duration::from_millis(50);

/// What the user has said that bears on a document.
#[derive(Clone, Copy)]
pub(crate) struct DocumentChoice<'a> {
    pub(crate) format: Option<Format>,
    pub(crate) board_column: Option<&'a str>,
    pub(crate) catalog: &'a Catalog,
}

/// The cases of a document.
struct Document {
    /// Their table, which has no columns yet.
    table: Table,
    /// Where their list or their object is in the text.
    cases: Range<usize>,
}

/// If an input is one JSON object that holds cases, returns their table and all the text that is
/// around them. That text is taken from the buffer. The table has no columns yet.
pub(crate) fn open_document(
    buffer: &mut Buffer<impl Read>,
    choice: DocumentChoice,
    observer: &dyn Observer,
) -> Result<Option<(Table, Vec<u8>)>> {
    let Some(object) = read_first_object(buffer, observer)? else {
        return Ok(None);
    };
    // A fault in the object only counts if the object turns out to be the whole input.
    let found = match choice.document_in(buffer.text(), object.clone()) {
        Ok(None) => return Ok(None),
        Ok(Some(document)) => Ok(document),
        Err(cause) => Err(Flaw::at(object.start, cause)),
    };
    if has_content_after(object.end, buffer, observer)? {
        // The object is only the first record of a table, and a record is one case. So it is an
        // error if it holds a list of cases, unless the user has named the column of boards.
        if let Ok(document) = found
            && matches!(document.table.dialect, Dialect::JsonArray)
            && choice.board_column.is_none()
        {
            return Err(buffer.error(Flaw::at(object.start, JsonError::TextAfterObject)));
        }
        return Ok(None);
    }
    let Document { table, cases } = found.map_err(|flaw| buffer.error(flaw))?;
    let after = buffer.split_off(cases.end);
    let before = buffer.take(cases.start);
    Ok(Some((table, [before, after].concat())))
}

/// Reads to the end of the object that the input starts with, and returns its place. There is none
/// if the input starts with something else, or with an object that is broken and does not end.
fn read_first_object(
    buffer: &mut Buffer<impl Read>,
    observer: &dyn Observer,
) -> Result<Option<Range<usize>>> {
    loop {
        let text = buffer.text();
        let start = skip_spaces(text, first_content(text));
        if text.get(start) != Some(&b'{') {
            return Ok(None);
        }
        if let Some(length) = value_length(&text[start..]) {
            return Ok(Some(start..start + length));
        }
        let head = &text[start..text.len().min(start + HEAD_BYTES)];
        if buffer.is_finished() || !is_unfinished_json(head) {
            return Ok(None);
        }
        if text.len() >= MAX_BUFFERED {
            return Err(buffer.error(Flaw::at(start, JsonError::ObjectTooLong)));
        }
        let wanted = (2 * text.len()).clamp(HEAD_BYTES, MAX_BUFFERED);
        buffer.fill_within(wanted, PIPE_WAIT, observer)?;
    }
}

/// Whether some text is the start of valid JSON, and not a broken first line of JSON Lines.
fn is_unfinished_json(text: &[u8]) -> bool {
    // The text may end within a word such as NaN, so any last letters are left out.
    let before_letters = text.iter().rposition(|byte| !byte.is_ascii_alphabetic());
    let end = before_letters.map_or(0, |last| last + 1);
    let strict = as_strict_json(&text[..end]);
    serde_json::from_slice::<IgnoredAny>(&strict).is_err_and(|error| error.is_eof())
}

/// Reads on until it is known whether any line after `offset` has something in it.
fn has_content_after(
    offset: usize,
    buffer: &mut Buffer<impl Read>,
    observer: &dyn Observer,
) -> Result<bool> {
    loop {
        let rest = &buffer.text()[offset..];
        if lines(rest).any(|line| has_content(&rest[line])) {
            return Ok(true);
        }
        if buffer.is_finished() {
            return Ok(false);
        }
        buffer.fill(buffer.text().len() + 1, observer)?;
    }
}

/// Whether a member of an object of named records is one of them. It is if its value is an object,
/// unless its key says that it is the goal. Any other member is a column of each record.
pub(super) fn is_record(key: &[u8], value: &[u8]) -> bool {
    if !value.starts_with(b"{") {
        return false;
    }
    let is_goal = is_named_like_goals(key) && GoalLabel::of(key) == GoalLabel::Goal;
    !is_goal
}

impl DocumentChoice<'_> {
    /// The cases in the `object` of some text, if it holds several.
    fn document_in(
        self,
        text: &[u8],
        object: Range<usize>,
    ) -> Result<Option<Document>, ContentError> {
        let object = &text[object];
        let Some(cases) = self.cases_in(object)? else {
            if self.is_table_by_columns(object) {
                return Err(JsonError::ColumnByColumn.into());
            }
            return Ok(None);
        };
        if cases.others.iter().any(Member::is_stated_for_each_case) {
            return Err(JsonError::ColumnByColumn.into());
        }
        // With a board of its own, the object may as well be one case. The user's format decides.
        if self.has_board(&cases.others) {
            match self.format {
                Some(Format::Json) => {}
                Some(_) => return Ok(None),
                None => return Err(AmbiguityError::OneCaseOrMany.into()),
            }
        }
        Ok(Some(Document {
            table: table_of(&cases),
            cases: place_in(text, cases.value),
        }))
    }
}

/// The table of some cases, whose rows all share the other members of the objects around them.
fn table_of(cases: &HeldCases) -> Table {
    let mut shared = SharedFields::default();
    for member in &cases.others {
        let mut line = Vec::new();
        write_on_one_line(member.value, &mut line);
        shared.push(&member.key, line);
    }
    let dialect = if cases.value.starts_with(b"[") {
        Dialect::JsonArray
    } else {
        let name_column = free_name_column(cases.value);
        Dialect::JsonMembers { name_column }
    };
    Table {
        shared: shared.into(),
        ..Table::unnamed(dialect)
    }
}

/// The name of the column for the keys of some named `records`. It is `key`, with `document_` in
/// front for as long as the first records have a column of that name.
fn free_name_column(records: &[u8]) -> String {
    let mut columns = Vec::new();
    for member in Member::all_of(records).into_iter().take(SAMPLE_RECORDS) {
        if member.is_record() {
            columns.extend(Member::all_of(member.value));
        } else {
            columns.push(member);
        }
    }
    let is_taken = |name: &str| {
        let mut keys = columns.iter().map(|column| &column.key);
        keys.any(|key| key.eq_ignore_ascii_case(name))
    };
    let mut name = String::from("key");
    while is_taken(&name) {
        name.insert_str(0, "document_");
    }
    name
}
