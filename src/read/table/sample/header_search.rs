//! Tells which of the first records of CSV is its header, and which is its first case.
//!
//! A record's *place* is its number among those records. A *title* is any record before the header.
//! A *mistyped* case is a record that is nearly a board, but not a valid one.

use std::ops::Range;

use crate::base::text::number;
use crate::engine::puzzle::Catalog;
use crate::read::board::{WrittenBoard, are_most_cells, has_mostly_names, is_nearly_board};
use crate::read::scan::tile;
use crate::read::table::board_columns::{find_board, is_board_size};
use crate::read::table::header::{is_result, plain_name};
use crate::read::table::{Record, Records, SAMPLE_RECORDS};

/// The usual names of a column that labels the cases.
const LABEL_NAMES: [&str; 5] = ["id", "name", "index", "case", "label"];

/// The first record that holds a valid board.
pub(super) struct FirstCase {
    pub(super) place: usize,
    /// The columns of its board.
    columns: Range<usize>,
}

impl FirstCase {
    /// The first of the `records` that holds a valid board and is not the header. `has_header` is
    /// what the user has said, if anything.
    pub(super) fn among(
        records: &Records,
        catalog: &Catalog,
        has_header: Option<bool>,
    ) -> Option<Self> {
        for (place, record) in records.iter().enumerate() {
            let Some(columns) = find_board(record, catalog) else {
                continue;
            };
            let is_header = match has_header {
                Some(has_header) => has_header && place == 0,
                // A header that numbers the cells is a board too. It is taken for the header if a
                // name such as `id` is beside it, or if any record follows it.
                None => {
                    (columns.len() > 1 && has_label_name(record))
                        || (is_counting(record) && place + 1 < records.len())
                }
            };
            if !is_header {
                return Some(Self { place, columns });
            }
        }
        None
    }
}

/// What helps to find the header among some records.
pub(super) struct HeaderSearch<'a> {
    pub(super) records: &'a Records,
    /// The names that the header is likely to have one of.
    pub(super) known: &'a [&'a str],
    /// The puzzles of the cases, if the table has any.
    pub(super) catalog: Option<&'a Catalog>,
    pub(super) first_case: Option<&'a FirstCase>,
}

/// How much a record looks like the header, and not like a title. The fields are compared in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct HeaderRank {
    is_as_wide_as_cases: bool,
    has_known_name: bool,
    names: usize,
    /// Among equals, an earlier record wins. But a title comes before the header of one column of
    /// boards and looks just like it, so there a later record wins.
    by_place: usize,
}

impl HeaderSearch<'_> {
    /// The place of the record that looks most like a header, among those before the first case.
    ///
    /// A record with a known name may be the header, unless there are valid cases and it looks like
    /// a mistyped one. Any other record must have some name, and come before every mistyped case.
    pub(super) fn likeliest(&self) -> Option<usize> {
        let end = self
            .first_case
            .map_or(self.records.len(), |case| case.place);
        let first_mistyped = (0..end).find(|&place| self.is_mistyped_case(place));
        let may_be_header = |&place: &usize| {
            if self.has_known_name(place) {
                return self.first_case.is_none() || !self.is_mistyped_case(place);
            }
            let is_before_cases = first_mistyped.is_none_or(|mistyped| place < mistyped);
            is_before_cases && count_names(self.records.get(place)) > 0
        };
        (0..end)
            .filter(may_be_header)
            .max_by_key(|&place| self.rank(place))
    }

    fn rank(&self, place: usize) -> HeaderRank {
        let record = self.records.get(place);
        let is_as_wide = |case: &FirstCase| record.width() >= self.records.get(case.place).width();
        let by_place = if record.width() == 1 && self.catalog.is_some() {
            place
        } else {
            SAMPLE_RECORDS - place
        };
        HeaderRank {
            is_as_wide_as_cases: self.first_case.is_none_or(is_as_wide),
            has_known_name: self.has_known_name(place),
            names: count_names(record),
            by_place,
        }
    }

    pub(super) fn has_known_name(&self, place: usize) -> bool {
        let is_known = |name: &[u8]| self.known.iter().any(|known| is_result(name, known));
        self.records.get(place).fields().any(is_known)
    }

    /// Whether a record looks like a case, though a bad one. If it were taken for the header or a
    /// title, it would vanish with no error.
    fn is_mistyped_case(&self, place: usize) -> bool {
        let Some(catalog) = self.catalog else {
            return false;
        };
        let record = self.records.get(place);
        if let Some(names) = catalog.names() {
            let fields: Vec<&[u8]> = record.fields().collect();
            let is_like_board = |text: &[u8]| has_mostly_names(text, names);
            return fields.iter().any(|field| is_like_board(field))
                || is_like_board(&fields.join(&b' '));
        }
        if let Some(case) = self.first_case
            && case.columns.len() == 1
        {
            return is_nearly_board(record.field(case.columns.start));
        }
        if has_label_name(record) {
            return false;
        }
        match self.first_case {
            Some(case) => has_cells_like(record, self.records.get(case.place), &case.columns),
            None => has_near_board_anywhere(record, catalog),
        }
    }
}

/// Whether a record mostly has tiles in the `columns` where a valid `case` has its cells, and those
/// are not just the numbers of the columns.
fn has_cells_like(record: Record, case: Record, columns: &Range<usize>) -> bool {
    let cells = trimmed_fields(record, columns);
    let is_numbering = cells
        .windows(2)
        .all(|pair| number(pair[0]).is_some_and(|first| number(pair[1]) == first.checked_add(1)));
    let cells_of_case = trimmed_fields(case, columns);
    let highest = cells_of_case.into_iter().filter_map(tile).max();
    let tiles = cells
        .iter()
        .filter_map(|cell| tile(cell))
        .filter(|&tile| Some(tile) <= highest)
        .count();
    !is_numbering && are_most_cells(tiles, cells.len())
}

fn trimmed_fields<'a>(record: Record<'a>, columns: &Range<usize>) -> Vec<&'a [u8]> {
    let fields = columns.clone().map(|column| record.field(column));
    fields.map(<[u8]>::trim_ascii).collect()
}

/// Whether one field of a record is nearly a board, or all of them together are.
fn has_near_board_anywhere(record: Record, catalog: &Catalog) -> bool {
    // `n,0,1,2,3` is a header that numbers the cells, but `1,2,3,O` is a board with a typo.
    if is_counting(record) {
        let is_typo = |field: &[u8]| field.len() == 1 && tile(field).is_none();
        let has_typo = record.fields().map(<[u8]>::trim_ascii).any(is_typo);
        return has_typo && is_board_size(record.width(), catalog);
    }
    let fields: Vec<&[u8]> = record.fields().collect();
    fields.iter().any(|field| is_nearly_board(field)) || is_nearly_board(&fields.join(&b' '))
}

/// Whether a record has at least four numbers, and they count up from 0 or 1, as in a header such
/// as `id,0,1,2,3`.
pub(crate) fn is_counting(record: Record) -> bool {
    let numbers: Vec<u32> = record
        .fields()
        // `x` is a tile too, but here it is a name.
        .filter(|field| field.iter().any(u8::is_ascii_digit))
        .filter_map(|field| tile(field.trim_ascii()))
        .collect();
    numbers.len() >= 4 && numbers[0] <= 1 && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1)
}

/// Whether a field is a usual name for a column that labels the cases.
pub(crate) fn has_label_name(record: Record) -> bool {
    record
        .fields()
        .any(|name| LABEL_NAMES.contains(&plain_name(name).as_str()))
}

/// How many of a record's fields could be the names of columns.
fn count_names(record: Record) -> usize {
    let filled = record
        .fields()
        .map(<[u8]>::trim_ascii)
        .filter(|field| !field.is_empty());
    if is_counting(record) {
        filled.count()
    } else {
        filled.filter(|field| !is_data(field)).count()
    }
}

/// Whether a field starts as a number or a list does, or spells a board.
fn is_data(field: &[u8]) -> bool {
    matches!(field, [b'0'..=b'9' | b'[' | b'(' | b'-', ..])
        || WrittenBoard::default().read(field, None).is_ok()
}
