//! Results and solutions for a person's eyes: as HTML, as SVG, or as text for a terminal.
//!
//! A report goes from `rows` (the file, streamed) through `tally` (what is kept of it) and
//! `contents` (which charts it gets) to a `page`. A `solution` is drawn as `frames` of text, or as
//! an `animation`.

mod accuracy;
mod animation;
mod bench;
mod bench_files;
mod chart;
mod command;
mod contents;
mod distribution;
mod failures;
mod figure;
mod frames;
mod grades;
mod numbers;
mod page;
mod rows;
mod solution;
mod tally;
mod tiles;

pub(super) use command::{ReportArgs, run};
pub(super) use frames::TextStyle;
pub(super) use solution::Solution;
