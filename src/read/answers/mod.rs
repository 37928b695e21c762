//! Someone's answers, in the columns of a table or as a judge's text.
//!
//! Only `file` reads. The rest works on a header and records, wherever they came from.

mod case_side;
mod chat;
mod columns;
mod file;
mod json_value;
mod judge_text;
mod python_literal;
mod replies;
mod rival;
mod template;

pub(crate) use case_side::CaseSide;
pub(crate) use columns::{AnswerColumns, AnswerOptions};
pub(crate) use file::{AnswerFile, Expected, Strictness, head_records};
pub(crate) use template::TemplateReader;
