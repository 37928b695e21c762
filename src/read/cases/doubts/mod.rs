//! Inputs that can be read in two ways with different answers. The user must say which is meant.
//!
//! A *doubt* is a function that looks for one such kind of input. It gets the *head*, which is the
//! start of the input, and the *layout*, which is the reading that detection has chosen.

mod headers;
mod json;
mod labels;
mod sizes;

pub(super) use json::refuse_json_after_text;

use super::Layout;
use super::head::Head;
use crate::read::chunk::Flaw;

/// Each gives the flaw in a reading, if the head allows another.
const DOUBTS: [fn(&Head, &Layout) -> Option<Flaw>; 9] = [
    headers::header_that_may_be_a_case,
    headers::header_that_numbers_a_few_columns,
    json::array_of_other_things,
    labels::only_headings,
    sizes::numbers_that_may_be_more,
    sizes::rows_of_another_shape_than_the_judges,
    sizes::size_with_its_width_first,
    sizes::shape_that_is_only_mentioned,
    labels::goal_that_is_not_read,
];

/// Refuses a reading if the head allows another.
pub(super) fn refuse_doubts(head: &Head, layout: &Layout) -> Result<(), Flaw> {
    match DOUBTS.iter().find_map(|doubt| doubt(head, layout)) {
        Some(flaw) => Err(flaw),
        None => Ok(()),
    }
}
