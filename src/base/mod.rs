//! What every other folder may use: errors and their messages, the observer, and the ordered pipeline.
//! Nothing here knows of puzzles or formats.

pub(crate) mod cpu;
pub(crate) mod digits;
pub(crate) mod disk;
pub(crate) mod error;
pub(crate) mod names;
pub(crate) mod observer;
pub(crate) mod patterns;
pub(crate) mod pipeline;
pub(crate) mod sync;
pub(crate) mod text;

pub(crate) use error::{Error, PuzzleError, PuzzleErrorKind, Result};
pub(crate) use observer::{Event, Observer};
