//! Looks through the members of a JSON object for its cases.
//!
//! The cases are in a list, or are *named records*, which are members whose values are objects with
//! a board each. A *bare* board is an item of a list that is in no object.

use super::{DocumentChoice, is_record};
use crate::base::error::JsonError;
use crate::base::text::number;
use crate::engine::puzzle::{Goal, Shape};
use crate::read::board::{WrittenBoard, is_nearly_board, is_square, words};
use crate::read::table::board_columns::{BOARD_NAMES, is_named_like_goals};
use crate::read::table::header::plain_name;
use crate::read::table::json::visit_nested;
use crate::read::table::stated::{GOAL, PUZZLE, SIDES};
use crate::read::table::{Object, SAMPLE_RECORDS, json_items, json_text};

/// A key of an object, with its value as it is written.
pub(super) struct Member<'a> {
    pub(super) key: String,
    pub(super) value: &'a [u8],
}

impl<'a> Member<'a> {
    /// The members of an object. Any other value has none.
    pub(super) fn all_of(object: &'a [u8]) -> Vec<Self> {
        let mut members = Vec::new();
        for (key, value) in Object::read(object).unwrap_or_default().members {
            let key = key.into_owned();
            members.push(Self { key, value });
        }
        members
    }

    /// Whether it would be one of an object's named records.
    pub(super) fn is_record(&self) -> bool {
        is_record(self.key.as_bytes(), self.value)
    }

    /// Whether it is a list with a goal or a shape for each case, such as `"puzzle": ["2x3",
    /// "3x3"]`. As a column of every case, the whole list would be taken for one goal or shape.
    pub(super) fn is_stated_for_each_case(&self) -> bool {
        let Some(items) = json_items(self.value) else {
            return false;
        };
        let key = plain_name(self.key.as_bytes());
        if key == GOAL || key == PUZZLE {
            return items.iter().any(|item| names_shape_or_goal(item));
        }
        SIDES.as_flattened().contains(&key.as_str())
            && items.iter().all(|item| number(item).is_some())
    }
}

/// The cases that an object holds.
pub(super) struct HeldCases<'a> {
    /// The list, or the object of named records.
    pub(super) value: &'a [u8],
    /// The other members of the objects around them, from the innermost.
    pub(super) others: Vec<Member<'a>>,
}

impl<'a> HeldCases<'a> {
    fn alone(value: &'a [u8]) -> Self {
        let others = Vec::new();
        Self { value, others }
    }

    /// Adds the members of an object that is further out. Where two have the same key, the inner
    /// one is kept.
    fn add_outer(&mut self, mut outer: Vec<Member<'a>>) {
        outer.retain(|member| self.others.iter().all(|inner| inner.key != member.key));
        self.others.extend(outer);
    }
}

/// What the value of a member is, in the search for cases.
enum Content<'a> {
    Cases(HeldCases<'a>),
    /// An object that is one case.
    Record,
    Other,
}

impl DocumentChoice<'_> {
    /// The cases of an object, at any depth. They are those that one of its members holds, or else
    /// its own named records, if it has at least two. It is an error if several members hold cases.
    pub(super) fn cases_in<'a>(self, object: &'a [u8]) -> Result<Option<HeldCases<'a>>, JsonError> {
        let mut members = Member::all_of(object);
        let mut found: Option<(usize, HeldCases)> = None;
        let mut records = 0;
        for (place, member) in members.iter().enumerate() {
            let content = if self.is_list_of_cases(member.value, &members) {
                Content::Cases(HeldCases::alone(member.value))
            } else if records < SAMPLE_RECORDS && member.is_record() {
                self.content_of_object(member.value)?
            } else {
                Content::Other
            };
            match content {
                Content::Cases(cases) => {
                    if let Some((earlier, _)) = found {
                        return Err(JsonError::TwoSetsOfCases {
                            one: members[earlier].key.to_string(),
                            other: member.key.to_string(),
                        });
                    }
                    found = Some((place, cases));
                }
                Content::Record => records += 1,
                Content::Other => {}
            }
        }
        if let Some((place, mut cases)) = found {
            members.remove(place);
            cases.add_outer(members);
            return Ok(Some(cases));
        }
        if records < 2 {
            return Ok(None);
        }
        members.retain(|member| !member.is_record());
        Ok(Some(HeldCases {
            value: object,
            others: members,
        }))
    }

    /// Whether an object holds cases, is one record, or is neither. If it has a board besides any
    /// cases within it, it is a record.
    fn content_of_object<'a>(self, object: &'a [u8]) -> Result<Content<'a>, JsonError> {
        match self.cases_in(object) {
            Ok(Some(cases)) if !self.has_board(&cases.others) => Ok(Content::Cases(cases)),
            _ if self.has_board(&Member::all_of(object)) => Ok(Content::Record),
            Ok(_) => Ok(Content::Other),
            Err(cause) => Err(cause),
        }
    }

    /// Whether a value is a list of records with boards, or of bare boards. `members` are those of
    /// the object that it is in.
    fn is_list_of_cases(self, value: &[u8], members: &[Member]) -> bool {
        let mut items = json_items(value).unwrap_or_default();
        items.truncate(SAMPLE_RECORDS);
        let is_case =
            |item: &&[u8]| item.starts_with(b"{") && self.has_board(&Member::all_of(item));
        if items.iter().any(is_case) {
            return true;
        }
        let boards = items.iter().filter(|item| self.is_board(item)).count();
        // Beside a board, a list of bare boards is the way to its goal.
        2 * boards > items.len() && !self.is_board(value) && !self.has_board(members)
    }

    /// Whether an object is no case itself, and has a column of boards as pandas writes one:
    /// `{"board": {"0": …, "1": …}}`.
    pub(super) fn is_table_by_columns(self, object: &[u8]) -> bool {
        let members = Member::all_of(object);
        let is_one_case = members.iter().any(|member| {
            !member.value.starts_with(b"{") && self.is_board_field(&member.key, member.value)
        });
        !is_one_case
            && members
                .iter()
                .any(|member| self.is_column_of_boards(member))
    }

    /// Whether a member is an object of boards, with the label of a row for each key.
    fn is_column_of_boards(self, column: &Member) -> bool {
        let cells = Member::all_of(column.value);
        let is_numbered = cells.iter().all(|cell| cell.key.parse::<u64>().is_ok());
        let has_keys_of_case = cells
            .iter()
            .any(|cell| is_named_like_goals(cell.key.as_bytes()) || is_board_name(&cell.key));
        let first_cells = cells.iter().take(SAMPLE_RECORDS);
        let boards = first_cells.filter(|cell| self.is_board(cell.value)).count();
        (is_numbered || is_board_name(&column.key)) && boards >= 2 && !has_keys_of_case
    }

    /// Whether some members of an object have a board that is no goal, at any depth outside their
    /// lists. The board may also be spread over members whose keys end in a digit, such as `c0` and
    /// `c1`, with a cell in each.
    pub(super) fn has_board(self, members: &[Member]) -> bool {
        let mut is_found = false;
        let mut cells = Vec::new();
        for Member { key, value } in members {
            is_found |= self.is_board_field(key, value);
            visit_nested(key, value, &mut |path, value| {
                is_found |= self.is_board_field(path, value);
            });
            if key.ends_with(|last: char| last.is_ascii_digit()) {
                cells.push(*value);
            }
        }
        is_found || (cells.len() >= 4 && self.is_board(&cells.join(&b' ')))
    }

    /// Whether the value at a path is a board, and no goal. Under a usual name it may have a typo.
    fn is_board_field(self, path: &str, value: &[u8]) -> bool {
        if is_named_like_goals(path.as_bytes()) {
            return false;
        }
        let key = path.rsplit('.').next().unwrap_or(path);
        if !is_board_name(key) && self.board_column != Some(path) {
            // A number such as a seed may pass for a board with a digit for each cell.
            let is_number = value.first().is_some_and(u8::is_ascii_digit);
            return !is_number && self.is_board(value);
        }
        if value.starts_with(b"\"") {
            return is_nearly_board(&json_text(value));
        }
        // A scramble may be a list of moves, which are numbers too.
        let is_scramble = plain_name(key.as_bytes()) == "scramble";
        (!is_scramble && is_list_of_square(value)) || self.is_board(value)
    }

    fn is_board(self, value: &[u8]) -> bool {
        let mut written = WrittenBoard::new(self.catalog.vocabulary());
        written.read(&json_text(value), None).is_ok() && written.has_distinct_tiles()
    }
}

fn is_board_name(key: &str) -> bool {
    BOARD_NAMES.contains(&plain_name(key.as_bytes()).as_str())
}

/// Whether a JSON value is the name of a shape or of a goal, such as `2x3` or `snail`.
fn names_shape_or_goal(value: &[u8]) -> bool {
    let text = json_text(value);
    let text = String::from_utf8_lossy(&text);
    text.parse::<Shape>().is_ok()
        || text
            .parse()
            .is_ok_and(|goal| !matches!(goal, Goal::Drawn(_)))
}

/// Whether a value is a list that is a square board from 3x3 on, though perhaps with a typo.
fn is_list_of_square(value: &[u8]) -> bool {
    if !value.starts_with(b"[") || value.contains(&b'{') {
        return false;
    }
    let cells = words(value).count();
    cells >= 9 && is_square(cells) && is_nearly_board(value)
}
