//! Results and solutions for a person's eyes: as HTML, as SVG, or as text for a terminal.
//!
//! A report goes from `rows` (the file, streamed) through `tally` (what is kept of it) and
//! `contents` (which charts it gets) to a `page`.

mod accuracy;
mod bench;
mod chart;
mod command;
mod contents;
mod figure;
mod grades;
mod page;
mod rows;
mod solution;
mod tally;
mod tiles;

pub(super) use command::{ReportArgs, run};
pub(crate) use contents::report;
pub(crate) use grades::Grouping;
pub(crate) use solution::Solution;
