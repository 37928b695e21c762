//! The errors that end a call. A bad case is not one of them: it gets an answer with the status
//! `invalid`.
//!
//! Each kind of mistake has a file here, with a variant and a message for each mistake of that
//! kind.

mod ambiguity;
mod answers;
mod bench;
mod case_columns;
mod content;
mod inputs;
mod json;
mod macros;
mod merge;
mod miscount;
mod options;
mod output;
mod package;
mod parquet;
mod puzzle;
mod recipe;
mod report;
mod resume;
mod search;
mod tables;
mod time_limit;
mod value;

use std::io;

pub use ambiguity::AmbiguityError;
pub use answers::AnswersError;
pub use bench::BenchError;
pub use case_columns::CaseColumnsError;
pub use content::ContentError;
pub use inputs::InputsError;
pub use json::JsonError;
use macros::mistakes;
pub use merge::MergeError;
pub use miscount::MiscountError;
pub use options::OptionsError;
pub use output::OutputError;
pub use package::PackageError;
pub use parquet::ParquetError;
pub use puzzle::{PuzzleError, PuzzleErrorKind};
pub use recipe::RecipeError;
pub use report::ReportError;
pub use resume::ResumeError;
pub use search::SearchError;
pub use tables::TablesError;
pub use time_limit::TimeLimitError;
pub use value::ValueError;

use super::text::size;
use super::{Message, OptionName, message};

/// A result whose error is slidemill's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why work could not start or finish. It is displayed as its [`message`](Self::message).
#[derive(Debug, thiserror::Error)]
#[error("{}", self.message())]
#[non_exhaustive]
pub enum Error {
    /// A shape, goal, board, move or notation is not valid.
    #[error(transparent)]
    Puzzle(#[from] PuzzleError),
    /// The text of an option's value cannot be read.
    #[error(transparent)]
    Value(#[from] ValueError),
    /// Options contradict each other, or do not suit the job.
    #[error(transparent)]
    Options(#[from] OptionsError),
    /// Distance tables cannot be built or stored as asked.
    #[error(transparent)]
    Tables(#[from] TablesError),
    /// A search has too many results to give.
    #[error(transparent)]
    Search(#[from] SearchError),
    /// The boards that a recipe asks for cannot be made.
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    /// The inputs of a run cannot be read as asked, or do not go together.
    #[error(transparent)]
    Inputs(#[from] InputsError),
    /// Answers cannot be found in their input, or paired with their cases.
    #[error(transparent)]
    Answers(#[from] AnswersError),
    /// The output cannot go where it is asked to, or its format cannot hold the results.
    #[error(transparent)]
    Output(#[from] OutputError),
    /// A column of Parquet cannot be kept as it is.
    #[error(transparent)]
    Parquet(#[from] ParquetError),
    /// An unfinished run cannot be taken up or replaced.
    #[error(transparent)]
    Resume(#[from] ResumeError),
    /// Shards cannot be merged.
    #[error(transparent)]
    Merge(#[from] MergeError),
    /// A contest problem's package cannot be made.
    #[error(transparent)]
    Package(#[from] PackageError),
    /// A benchmark cannot be run or compared.
    #[error(transparent)]
    Bench(#[from] BenchError),
    /// A report or a picture cannot be made.
    #[error(transparent)]
    Report(#[from] ReportError),
    /// An input has a fault that cannot be confined to one case.
    #[non_exhaustive]
    Input {
        /// The input's name.
        file: String,
        /// The line, from 1.
        line: u64,
        /// What is wrong there.
        cause: ContentError,
    },
    /// An input's count or end mark disagrees with its cases.
    #[error(transparent)]
    Miscount(#[from] MiscountError),
    /// A file could not be read.
    #[non_exhaustive]
    Read {
        /// The file's name.
        file: String,
        /// The system's reason.
        source: io::Error,
    },
    /// A file could not be written.
    #[non_exhaustive]
    Write {
        /// The file's name.
        file: String,
        /// The system's reason.
        source: io::Error,
    },
    /// The work needs more memory than it may have.
    #[non_exhaustive]
    Memory {
        /// What was asked for.
        work: Message,
        /// An estimate in bytes, which may be astronomical.
        needed: f64,
        /// The cap in bytes.
        allowed: u64,
    },
    /// The system refused memory, though the cap allowed it.
    #[non_exhaustive]
    MemoryRefused {
        /// What the memory was for.
        purpose: Message,
    },
    /// The system refused a thread.
    #[non_exhaustive]
    ThreadRefused {
        /// The system's reason.
        cause: String,
    },
    /// The system refused something else, such as a process.
    #[non_exhaustive]
    System {
        /// What it refused.
        request: &'static str,
        /// The system's reason.
        source: io::Error,
    },
    /// A search reached the time limit where the output has no way to say so. A run to a file keeps
    /// its finished cases, and can be resumed with a longer limit.
    #[error(transparent)]
    TimeLimit(#[from] TimeLimitError),
    /// The [`Observer`](crate::Observer) asked to stop.
    Interrupted,
    /// A thread panicked, or a search gave a false solution. Either is a bug in slidemill.
    Internal(String),
}

impl Error {
    /// What went wrong, for people, with any options that would put it right.
    pub fn message(&self) -> Message {
        match self {
            Self::Puzzle(error) => error.message(),
            Self::Value(error) => error.message(),
            Self::Options(error) => error.message(),
            Self::Tables(error) => error.message(),
            Self::Search(error) => error.message(),
            Self::Recipe(error) => error.message(),
            Self::Inputs(error) => error.message(),
            Self::Answers(error) => error.message(),
            Self::Output(error) => error.message(),
            Self::Parquet(error) => error.message(),
            Self::Resume(error) => error.message(),
            Self::Merge(error) => error.message(),
            Self::Package(error) => error.message(),
            Self::Bench(error) => error.message(),
            Self::Report(error) => error.message(),
            Self::Input { file, line, cause } => message!("{file}:{line}: ", cause),
            Self::Miscount(error) => error.message(),
            Self::Read { file, source } => message!("cannot read {file}: ", reason_of(source)),
            Self::Write { file, source } => message!("cannot write {file}: {source}"),
            Self::Memory {
                work,
                needed,
                allowed,
            } => {
                let needed = size(*needed);
                let allowed = size(*allowed as f64);
                message!(
                    work,
                    " needs {needed} of memory, and only {allowed} is allowed by ",
                    OptionName::Memory,
                    " and the system's limits"
                )
            }
            Self::MemoryRefused { purpose } => message!("the system refused memory for ", purpose),
            Self::ThreadRefused { cause } => message!(
                "the system refused a thread ({cause}): lower ",
                OptionName::Jobs
            ),
            Self::System { request, source } => message!("the system refused {request} ({source})"),
            Self::TimeLimit(error) => error.message(),
            Self::Interrupted => message!("interrupted"),
            Self::Internal(cause) => message!("internal error: {cause}"),
        }
    }

    /// Whether the work needed more memory than its cap allows, or than the system would give.
    pub fn is_out_of_memory(&self) -> bool {
        matches!(self, Self::Memory { .. } | Self::MemoryRefused { .. })
    }

    /// Whether it is a mistake in the options or the input, and so comes again unless one of those
    /// changes. Any other error is an accident of one run, or a limit that may be raised.
    pub fn is_mistake(&self) -> bool {
        !matches!(
            self,
            Self::Read { .. }
                | Self::Write { .. }
                | Self::Memory { .. }
                | Self::MemoryRefused { .. }
                | Self::ThreadRefused { .. }
                | Self::System { .. }
                | Self::TimeLimit(_)
                | Self::Interrupted
                | Self::Internal(_)
        )
    }

    pub(crate) fn no_memory(purpose: impl Into<Message>) -> Self {
        Self::MemoryRefused {
            purpose: purpose.into(),
        }
    }

    pub(crate) fn no_thread(cause: impl ToString) -> Self {
        Self::ThreadRefused {
            cause: cause.to_string(),
        }
    }

    /// For `map_err`: turns the system's error into one about reading this `file`.
    pub(crate) fn reading(file: impl ToString) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Read {
            file: file.to_string(),
            source,
        }
    }

    /// For `map_err`: turns the system's error into one about writing this `file`.
    pub(crate) fn writing(file: impl ToString) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Write {
            file: file.to_string(),
            source,
        }
    }

    /// The error for a temporary file that could not be made or written.
    pub(crate) fn temporary_file(source: io::Error) -> Self {
        let file = format!("a temporary file in {}", std::env::temp_dir().display());
        Self::Write { file, source }
    }

    pub(crate) fn not_a_solution(case: u64) -> Self {
        Self::Internal(format!("the moves found for case {case} do not solve it"))
    }
}

/// Why a read failed. A reader may have wrapped a mistake of ours, whose options must be kept.
fn reason_of(source: &io::Error) -> Message {
    let wrapped = source.get_ref();
    match wrapped.and_then(|error| error.downcast_ref::<InputsError>()) {
        Some(mistake) => mistake.message(),
        None => message!("{source}"),
    }
}

impl From<Error> for Message {
    fn from(error: Error) -> Self {
        error.message()
    }
}
