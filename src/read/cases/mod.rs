//! Inputs of cases, in any format.

mod detect;
mod doubts;
mod file;
mod grid;
mod grid_rows;
mod head;
mod head_layouts;
mod heading;
mod hints;
mod input;
mod layout;
mod lines;
mod memory;
mod new_readings;
mod parser;
mod reader;
mod scrambles;
mod spans;
mod tokens;

pub(crate) use file::CaseFile;
pub(crate) use hints::{Hints, JudgeRules, JudgeText};
pub use input::Input;
pub(crate) use layout::{Cases, Layout};
pub use memory::{TableCases, TableReading};
pub use reader::{CaseBatch, CaseReader};
pub use spans::{Span, SpanReader};
