//! What every other folder may use: errors and their messages, the observer, the ordered pipeline,
//! and vectors. Nothing here knows of puzzles or formats.

pub(crate) mod cpu;
pub(crate) mod digits;
pub(crate) mod disk;
pub(crate) mod error;
pub(crate) mod lanes;
mod message;
pub(crate) mod names;
pub(crate) mod observer;
mod option_name;
pub(crate) mod patterns;
pub(crate) mod pipeline;
pub(crate) mod sync;
pub(crate) mod text;

pub(crate) use error::{Error, PuzzleError, PuzzleErrorKind, Result};
pub use message::Message;
pub(crate) use message::message;
pub(crate) use observer::{Event, Observer};
pub use option_name::{OptionName, Spelling};
