//! The errors that end a call. A bad case is not one of them: it gets an answer with the status `invalid`.

mod puzzle;

use std::io;

use bytesize::ByteSize;

pub use puzzle::{PuzzleError, PuzzleErrorKind};

/// A result whose error is slidemill's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// How [`Error::System`] begins when it is memory that was refused.
const MEMORY_FOR: &str = "memory for ";

/// Why work could not start or finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A shape, goal or notation is not valid.
    #[error(transparent)]
    Puzzle(#[from] PuzzleError),
    /// Options contradict each other or the input.
    #[error("{0}")]
    Usage(String),
    /// An input has a fault that cannot be confined to one case.
    #[error("{file}:{line}: {cause}")]
    #[non_exhaustive]
    Input {
        /// The input's name.
        file: String,
        /// The line, from 1.
        line: u64,
        /// What is wrong there.
        cause: String,
    },
    /// A file could not be read.
    #[error("cannot read {file}: {source}")]
    #[non_exhaustive]
    Read {
        /// The file's name.
        file: String,
        /// The system's reason.
        source: io::Error,
    },
    /// A file could not be written.
    #[error("cannot write {file}: {source}")]
    #[non_exhaustive]
    Write {
        /// The file's name.
        file: String,
        /// The system's reason.
        source: io::Error,
    },
    /// The work needs more memory than it may have.
    #[error("{work} needs {} of memory, and only {} is allowed by --memory and the system's limits", size(*needed), size(*allowed as f64))]
    #[non_exhaustive]
    Memory {
        /// What was asked for.
        work: String,
        /// An estimate in bytes, which may be astronomical.
        needed: f64,
        /// The cap in bytes.
        allowed: u64,
    },
    /// A search reached the time limit where the output has no way to say so. A run to a file keeps
    /// its finished cases, and can be resumed with a longer limit.
    #[error("{0}")]
    TimeLimit(String),
    /// An input's count or end mark disagrees with its cases.
    #[error("{0}")]
    Miscount(String),
    /// The system refused a thread or memory.
    #[error("the system refused {0}")]
    System(String),
    /// The [`Observer`](crate::Observer) asked to stop.
    #[error("interrupted")]
    Interrupted,
    /// A thread panicked, which is a bug in slidemill.
    #[error("internal error: {0}")]
    Internal(String),
}

impl Error {
    /// Whether the work needed more memory than its cap allows, or than the system would give.
    pub fn is_out_of_memory(&self) -> bool {
        matches!(self, Self::Memory { .. })
            || matches!(self, Self::System(what) if what.starts_with(MEMORY_FOR))
    }

    pub(crate) fn no_memory(purpose: impl std::fmt::Display) -> Self {
        Self::System(format!("{MEMORY_FOR}{purpose}"))
    }

    pub(crate) fn reading(file: impl ToString) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Read {
            file: file.to_string(),
            source,
        }
    }

    pub(crate) fn writing(file: impl ToString) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Write {
            file: file.to_string(),
            source,
        }
    }

    pub(crate) fn temporary_file(source: io::Error) -> Self {
        Self::writing(format!(
            "a temporary file in {}",
            std::env::temp_dir().display()
        ))(source)
    }

    pub(crate) fn not_a_solution(case: u64) -> Self {
        Self::Internal(format!("the moves found for case {case} do not solve it"))
    }

    pub(crate) fn no_cache() -> Self {
        Self::Usage("there is no cache folder: set SLIDEMILL_CACHE".into())
    }

    pub(crate) fn no_thread(cause: impl std::fmt::Display) -> Self {
        Self::System(format!("a thread ({cause}): lower --jobs"))
    }
}

/// A number of bytes, for people.
pub(crate) fn size(bytes: f64) -> String {
    match bytes {
        ..1e18 => ByteSize(bytes as u64).to_string(),
        ..f64::INFINITY => format!("{bytes:.0e} bytes"),
        _ => "over 1e308 bytes".into(),
    }
}

/// A count and its noun, in the plural unless the count is 1.
pub(crate) fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
