//! Finds the cases within a JSON document that is one object: a list of them, or its own named records.
//!
//! The object's other fields are columns of every case, and may come after the last. So it is read whole.

use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;
use std::time::Duration;

use serde::de::IgnoredAny;

use super::board_columns::{BOARD_NAMES, is_named_like_goals};
use super::header::plain_name;
use super::json::{place_in, visit_nested};
use super::json_document::{skip_spaces, value_length, write_on_one_line};
use super::python_json::as_strict_json;
use super::stated::{GOAL, PUZZLE, SIDES};
use super::{Dialect, Object, SAMPLE_RECORDS, SharedFields, Table, json_items, json_text};
use crate::base::text::{number, quoted};
use crate::base::{Observer, Result};
use crate::engine::puzzle::{Catalog, Goal, Shape};
use crate::read::Format;
use crate::read::board::{WrittenBoard, is_nearly_board, words};
use crate::read::buffer::{Buffer, HEAD_BYTES, MAX_BUFFERED};
use crate::read::chunk::Flaw;
use crate::read::goal_label::GoalLabel;
use crate::read::scan::{first_content, has_content, lines};

/// How long a pipe is waited on before its text is looked at again.
const PIPE_WAIT: Duration = Duration::from_millis(50);

const COLUMN_BY_COLUMN: &str = "this object holds a table column by column: write an object for each case, as \
    pandas does with orient=\"records\"";

/// What the user has said that bears on a document.
#[derive(Clone, Copy)]
pub(crate) struct DocumentChoice<'a> {
    pub(crate) format: Option<Format>,
    pub(crate) board_column: Option<&'a str>,
    pub(crate) catalog: &'a Catalog,
}

/// The cases of an object.
struct Cases<'a> {
    /// The list, or the object of named records.
    value: &'a [u8],
    /// The other fields of the objects around them, from the innermost.
    others: Vec<(String, &'a [u8])>,
}

/// If an input is one JSON object that holds cases, returns their table and all the text that is around them. That
/// text is taken from the buffer. The table has no columns yet.
pub(crate) fn open_document(
    buffer: &mut Buffer<impl Read>,
    choice: DocumentChoice,
    observer: &dyn Observer,
) -> Result<Option<(Table, Vec<u8>)>> {
    let Some(object) = read_first_object(buffer, observer)? else {
        return Ok(None);
    };
    let Some(found) = choice.table_in(buffer.text(), object.clone()).transpose() else {
        return Ok(None);
    };
    let has_more =
        |text: &[u8]| lines(&text[object.end..]).any(|line| has_content(&text[object.end..][line]));
    while !has_more(buffer.text()) && !buffer.is_finished() {
        buffer.fill(buffer.text().len() + 1, observer)?;
    }
    // If more follows, the object is only the first record of a table. That has one case, and no list of them.
    if has_more(buffer.text()) {
        let holds_list = found.is_ok_and(|(table, _)| matches!(table.dialect, Dialect::JsonArray));
        if holds_list && choice.board_column.is_none() {
            let cause = "this object holds a list of cases, but more text follows it: give each such object \
                a file of its own, or name one board in each with --board-column";
            return Err(buffer.error(Flaw::at(object.start, cause)));
        }
        return Ok(None);
    }
    let (table, cases) = found.map_err(|cause| buffer.error(Flaw::at(object.start, cause)))?;
    let after = buffer.split_off(cases.end);
    Ok(Some((table, [buffer.take(cases.start), after].concat())))
}

/// Reads to the end of the object that the input starts with, if it starts with a sound one.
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
        if buffer.is_finished() || !may_go_on(&text[start..text.len().min(start + HEAD_BYTES)]) {
            return Ok(None);
        }
        if text.len() >= MAX_BUFFERED {
            let cause = "a JSON object is over the limit of 256 MiB: write the cases as one array, or as JSON Lines";
            return Err(buffer.error(Flaw::at(start, cause)));
        }
        buffer.fill_within(
            (2 * text.len()).clamp(HEAD_BYTES, MAX_BUFFERED),
            PIPE_WAIT,
            observer,
        )?;
    }
}

/// Whether some text is the start of valid JSON, and not a broken first line of JSON Lines.
fn may_go_on(text: &[u8]) -> bool {
    // The text may end within a word such as NaN.
    let end = text
        .iter()
        .rposition(|byte| !byte.is_ascii_alphabetic())
        .map_or(0, |last| last + 1);
    serde_json::from_slice::<IgnoredAny>(&as_strict_json(&text[..end]))
        .is_err_and(|error| error.is_eof())
}

/// Whether a member of an object of named records is one of them. Any other is a column of each.
pub(super) fn is_record(key: &[u8], value: &[u8]) -> bool {
    value.starts_with(b"{") && !(is_named_like_goals(key) && GoalLabel::of(key) == GoalLabel::Goal)
}

impl DocumentChoice<'_> {
    /// The table of the cases in the `object` of some text, and where they are, if it has any.
    fn table_in(
        self,
        text: &[u8],
        object: Range<usize>,
    ) -> Result<Option<(Table, Range<usize>)>, String> {
        let object = &text[object];
        let Some(cases) = self.cases_in(object)? else {
            let members = Object::read(object).unwrap_or_default().members;
            let is_board = |(key, value): &(Cow<str>, &[u8])| {
                !value.starts_with(b"{") && self.is_board_field(key, value)
            };
            let is_one_case = members.iter().any(is_board);
            if !is_one_case
                && members
                    .iter()
                    .any(|(key, value)| self.is_column_of_boards(key, value))
            {
                return Err(COLUMN_BY_COLUMN.into());
            }
            return Ok(None);
        };
        if cases
            .others
            .iter()
            .any(|(key, value)| self.is_stated_for_each(key, value))
        {
            return Err(COLUMN_BY_COLUMN.into());
        }
        if self.has_board(&cases.others) {
            match self.format {
                Some(Format::Json) => {}
                Some(_) => return Ok(None),
                None => {
                    return Err("this object has a board, and also records with boards: \
                        use --from jsonl if it is one case, or --from json if those records are the cases"
                        .into());
                }
            }
        }
        let mut shared = SharedFields::default();
        for (name, value) in &cases.others {
            let mut line = Vec::new();
            write_on_one_line(value, &mut line);
            shared.push(name, line);
        }
        let dialect = match cases.value {
            [b'[', ..] => Dialect::JsonArray,
            records => Dialect::JsonMembers {
                name_column: free_name_column(records),
            },
        };
        let table = Table {
            shared: shared.into(),
            ..Table::unnamed(dialect)
        };
        Ok(Some((table, place_in(text, cases.value))))
    }

    /// The cases of an object, at any depth. It is an error if there are several sets of them.
    fn cases_in<'a>(self, object: &'a [u8]) -> Result<Option<Cases<'a>>, String> {
        let Ok(Object { members }) = Object::read(object) else {
            return Ok(None);
        };
        let members = Vec::from_iter(
            members
                .into_iter()
                .map(|(key, value)| (key.into_owned(), value)),
        );
        let mut sets = Vec::new();
        let mut records = 0;
        for (place, (key, value)) in members.iter().enumerate() {
            if self.is_list_of_cases(value, &members) {
                sets.push((
                    place,
                    Cases {
                        value,
                        others: Vec::new(),
                    },
                ));
            } else if records < SAMPLE_RECORDS && is_record(key.as_bytes(), value) {
                // An object with a board of its own is a record, whatever else it holds.
                match self.cases_in(value) {
                    Ok(Some(cases)) if !self.has_board(&cases.others) => sets.push((place, cases)),
                    _ if self.holds_board(value) => records += 1,
                    other => _ = other?,
                }
            }
            if let [(first, _), (second, _)] = sets[..] {
                let [first, second] =
                    [first, second].map(|place| quoted(members[place].0.as_bytes()));
                return Err(format!(
                    "both {first} and {second} hold several boards: put the cases in one list"
                ));
            }
        }
        let mut others = members;
        if let Some((place, mut cases)) = sets.pop() {
            others.remove(place);
            others.retain(|(key, _)| cases.others.iter().all(|(inner, _)| inner != key));
            cases.others.extend(others);
            return Ok(Some(cases));
        }
        others.retain(|(key, value)| !is_record(key.as_bytes(), value));
        Ok((records >= 2).then_some(Cases {
            value: object,
            others,
        }))
    }

    /// Whether a value is a list of records with boards, or of bare boards. `members` are those of its object.
    fn is_list_of_cases(self, value: &[u8], members: &[(String, &[u8])]) -> bool {
        let mut items = json_items(value).unwrap_or_default();
        items.truncate(SAMPLE_RECORDS);
        if items
            .iter()
            .any(|item| item.starts_with(b"{") && self.holds_board(item))
        {
            return true;
        }
        let boards = items.iter().filter(|item| self.is_board(item)).count();
        // Beside a board, a list of bare boards is the way to its goal.
        2 * boards > items.len() && !self.is_board(value) && !self.has_board(members)
    }

    /// Whether a member is a column of boards as pandas writes one, with the label of each row for its key.
    fn is_column_of_boards(self, key: &str, value: &[u8]) -> bool {
        let cells = Object::read(value).unwrap_or_default().members;
        let is_row_label = |label: &str| {
            !is_named_like_goals(label.as_bytes())
                && !BOARD_NAMES.contains(&plain_name(label.as_bytes()).as_str())
        };
        let is_numbered = cells.iter().all(|(label, _)| label.parse::<u64>().is_ok());
        let is_column = is_numbered || BOARD_NAMES.contains(&plain_name(key.as_bytes()).as_str());
        let boards = cells
            .iter()
            .take(SAMPLE_RECORDS)
            .filter(|(_, cell)| self.is_board(cell))
            .count();
        is_column && boards >= 2 && cells.iter().all(|(label, _)| is_row_label(label))
    }

    /// Whether a field beside the cases is a list of goals or shapes, which would be taken for one.
    fn is_stated_for_each(self, key: &str, value: &[u8]) -> bool {
        let key = plain_name(key.as_bytes());
        let Some(items) = json_items(value) else {
            return false;
        };
        let is_name = |item: &&[u8]| {
            let text = json_text(item);
            let text = String::from_utf8_lossy(&text);
            text.parse::<Shape>().is_ok()
                || text
                    .parse()
                    .is_ok_and(|goal| !matches!(goal, Goal::Drawn(_)))
        };
        if key == GOAL || key == PUZZLE {
            return items.iter().any(is_name);
        }
        SIDES.as_flattened().contains(&key.as_str())
            && items.iter().all(|item| number(item).is_some())
    }

    /// Whether an object has a board that is no goal, at any depth outside its lists.
    fn holds_board(self, object: &[u8]) -> bool {
        let members = Object::read(object).unwrap_or_default().members;
        self.has_board(&Vec::from_iter(
            members
                .into_iter()
                .map(|(key, value)| (key.into_owned(), value)),
        ))
    }

    /// The same for some members of an object.
    fn has_board(self, members: &[(String, &[u8])]) -> bool {
        let mut is_found = false;
        let mut cells = Vec::new();
        for (key, value) in members {
            is_found |= self.is_board_field(key, value);
            visit_nested(key, value, &mut |path, value| {
                is_found |= self.is_board_field(path, value)
            });
            if key.ends_with(|last: char| last.is_ascii_digit()) {
                cells.push(*value);
            }
        }
        is_found || (cells.len() >= 4 && self.is_board(&cells.join(&b' ')))
    }

    fn is_board_field(self, path: &str, value: &[u8]) -> bool {
        let key = plain_name(path.rsplit('.').next().unwrap_or(path).as_bytes());
        let has_usual_name = BOARD_NAMES.contains(&key.as_str()) || self.board_column == Some(path);
        // A number such as a seed may pass for a board with a digit for each cell.
        let is_number = value.first().is_some_and(u8::is_ascii_digit);
        match value {
            _ if is_named_like_goals(path.as_bytes()) => false,
            [b'"', ..] if has_usual_name => is_nearly_board(&json_text(value)),
            [b'[', ..] if has_usual_name && key != "scramble" && has_cells_of_square(value) => true,
            _ => (has_usual_name || !is_number) && self.is_board(value),
        }
    }

    fn is_board(self, value: &[u8]) -> bool {
        let mut written = WrittenBoard::new(self.catalog.blank());
        written.read(&json_text(value), None).is_ok() && written.has_distinct_tiles()
    }
}

/// Whether a list is a square board from 3x3 on, though perhaps with a typo.
fn has_cells_of_square(list: &[u8]) -> bool {
    let cells = words(list).count();
    cells >= 9 && cells.isqrt().pow(2) == cells && is_nearly_board(list) && !list.contains(&b'{')
}

/// The column for the names of some records. It is `key`, unless they use that themselves.
fn free_name_column(records: &[u8]) -> String {
    let members = Object::read(records).unwrap_or_default().members;
    let mut taken = Vec::new();
    for (key, value) in members.iter().take(SAMPLE_RECORDS) {
        if is_record(key.as_bytes(), value) {
            taken.extend(
                Object::read(value)
                    .unwrap_or_default()
                    .members
                    .into_iter()
                    .map(|(key, _)| key),
            );
        } else {
            taken.push(key.clone());
        }
    }
    let mut name = String::from("key");
    while taken.iter().any(|key| key.eq_ignore_ascii_case(&name)) {
        name.insert_str(0, "document_");
    }
    name
}
