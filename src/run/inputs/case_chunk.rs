//! What the reader hands to a worker: some cases that have not been parsed, and their input.

use std::ops::Range;
use std::sync::Arc;

use crate::base::{Observer, Result};
use crate::columns::CaseRows;
use crate::engine::solver::{Context, SizeCheck};
use crate::read::{Cases, Chunk, Layout, Selection};
use crate::run::digest::Digest;
use crate::run::output::{MAX_MESSAGES, OutputChunk};
use crate::write::Writer;

/// One input, with what its job has prepared for it.
pub(in crate::run) struct OpenInput<T> {
    pub(in crate::run) name: String,
    pub(in crate::run) layout: Layout,
    /// What the job needs in order to answer this input's cases, such as its writer.
    pub(in crate::run) task: T,
}

impl<T> OpenInput<T> {
    pub(in crate::run) fn new(name: &str, layout: &Layout, task: T) -> Self {
        Self {
            name: name.into(),
            layout: layout.clone(),
            task,
        }
    }
}

/// Some cases that have not been parsed, and where they stand in the run.
pub(in crate::run) struct CaseChunk<T> {
    pub(in crate::run) input: Arc<OpenInput<T>>,
    pub(in crate::run) chunk: Chunk,
    /// The *selected* cases, which are neither done nor another shard's. Only they are parsed, so
    /// an index counts among them.
    pub(super) selection: Selection,
    /// The number of its first selected case.
    pub(super) first_case: u64,
    /// The number of its last case, selected or not.
    pub(in crate::run) last_case: u64,
    /// The digest of all that pipes have given, up to the end of this chunk.
    pub(in crate::run) piped: Digest,
    /// About how many cases the whole run has, if that can be told.
    pub(super) expected_cases: Option<u64>,
}

impl<T> CaseChunk<T> {
    /// All the cases of a `chunk` that comes after so many others.
    #[cfg(feature = "parquet")]
    pub(in crate::run) fn whole(
        input: Arc<OpenInput<T>>,
        chunk: Chunk,
        before: u64,
        expected_cases: u64,
    ) -> Self {
        Self {
            input,
            selection: Selection::ALL,
            first_case: before + 1,
            last_case: before + chunk.len() as u64,
            piped: Digest::default(),
            expected_cases: Some(expected_cases),
            chunk,
        }
    }

    /// Parses its selected cases.
    pub(in crate::run) fn parse(&self, check_size: SizeCheck) -> Result<Cases> {
        let layout = &self.input.layout;
        layout.parse(&self.chunk, self.selection, check_size)
    }

    /// Refuses its parsed `cases` if `writer` could not copy the input's columns to the output.
    pub(in crate::run) fn check_own_columns(
        &self,
        cases: &Cases,
        writer: &dyn Writer,
    ) -> Result<()> {
        writer
            .check(&cases.records)
            .map_err(|flaw| self.chunk.error(&self.input.name, flaw))
    }

    /// How far apart the numbers of its selected cases are.
    fn stride(&self) -> u64 {
        self.selection.stride as u64
    }

    /// The number of the selected case at `index`.
    pub(in crate::run) fn case(&self, index: usize) -> u64 {
        self.first_case + index as u64 * self.stride()
    }

    /// Whether the case with this number is selected. It must not be past the end of the chunk.
    pub(in crate::run) fn is_selected(&self, case: u64) -> bool {
        case >= self.first_case && (case - self.first_case).is_multiple_of(self.stride())
    }

    /// What the solver is told of this chunk: the numbers of its cases, and how much work is to
    /// come.
    pub(in crate::run) fn context<'a>(&self, observer: &'a dyn Observer) -> Context<'a> {
        let size = self.chunk.len() as u64;
        let cases_to_come = match self.expected_cases {
            Some(all) => all.saturating_sub(self.last_case),
            // A pipe will probably give as many cases again as it gave before this chunk.
            None => self.last_case - size,
        };
        Context {
            observer,
            first_case: self.first_case,
            stride: self.stride(),
            batches_to_come: cases_to_come as f64 / size.max(1) as f64,
            saved: None,
        }
    }

    /// The rows for the parsed cases at `indices`.
    pub(in crate::run) fn rows<'a>(
        &'a self,
        cases: &'a Cases,
        indices: &'a [usize],
    ) -> CaseRows<'a> {
        CaseRows {
            boards: &cases.boards,
            indices,
            file: Some(&self.input.name),
            first_case: self.first_case,
            stride: self.stride(),
            cases: None,
        }
    }

    /// The output for the cases in `range`, without its text and counts. `invalid` counts the bad
    /// ones, so that the search for their messages can stop early.
    pub(in crate::run) fn output_for(
        &self,
        cases: &Cases,
        range: Range<usize>,
        invalid: usize,
    ) -> OutputChunk {
        let faults = range
            .clone()
            .filter_map(|index| cases.boards.case(index).err())
            .take(invalid.min(MAX_MESSAGES))
            .map(|fault| fault.message(&self.input.name))
            .collect();
        OutputChunk {
            rows: range.len() as u64,
            // The cases before the next selected one are other shards', so they count as done.
            last_case: (self.case(range.end) - 1).min(self.last_case),
            piped: Some(self.piped.clone()),
            expected_cases: self.expected_cases,
            faults,
            ..OutputChunk::default()
        }
    }
}
