//! Counts and shares, as a report words them.

use indicatif::HumanCount;

use crate::base::text;

/// A count with its thousands set apart, and its noun.
pub(super) fn counted(count: u64, noun: &str) -> String {
    text::counted(HumanCount(count), noun)
}

/// A share from 0 to 1 as a percentage, which says so if it is very nearly none or all.
pub(super) fn percentage(share: f64) -> String {
    let percent = 100.0 * share;
    if share > 0.0 && percent < 0.1 {
        "under 0.1%".into()
    } else if share < 1.0 && percent > 99.9 {
        "over 99.9%".into()
    } else {
        text::percent(share)
    }
}
