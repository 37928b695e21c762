//! Inputs of cases, in any format.

mod detect;
mod file;
mod grid;
mod head;
mod input;
mod layout;
mod lines;
mod parser;
mod reader;
mod spans;
mod tokens;
mod writer;

pub(crate) use file::CaseFile;
pub(crate) use input::Hints;
pub use input::Input;
pub(crate) use layout::{Cases, Layout};
pub(crate) use parser::{SizeCheck, any_size};
pub use reader::{CaseBatch, CaseReader};
pub use spans::{Span, SpanReader};
pub(crate) use writer::CaseWriter;
