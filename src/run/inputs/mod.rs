//! The reader's half of a job: opens each input in turn, and cuts the cases that are due into
//! chunks.
//!
//! A case is *due* if no earlier run has done it and it is not another shard's. A *frame* is the
//! header, footer and layout of rows that an input would give the output. The first input with any
//! content sets the frame, and later ones must agree with it.

mod agreement;
mod case_chunk;

use std::collections::VecDeque;
use std::sync::Arc;

use agreement::{Agreement, Headed};
pub(super) use case_chunk::{CaseChunk, OpenInput};

use super::checkpoint::Progress;
use super::digest::StreamDigest;
use super::output::{OutputChunk, Work};
use super::{Resources, Shard};
use crate::base::{Observer, Result};
use crate::contest::Judge;
use crate::read::{CaseFile, DataFile, Format, Header, Hints, Input, Layout, file_size};
use crate::write::{Frame, Output};

/// A declared count of more cases than this is ignored. It may be wrong, and would make the solver
/// build its largest tables.
const MAX_BELIEVED_COUNT: u64 = u32::MAX as u64;

/// Makes a job's task for an input that has just been opened, with the frame that its output needs.
pub(super) type Prepare<'a, T> = &'a (dyn Fn(&CaseFile) -> Result<(T, Frame)> + Sync);

/// An input whose cases are being cut.
pub(super) struct Current<T> {
    pub(super) file: CaseFile,
    pub(super) input: Arc<OpenInput<T>>,
}

/// The first input with any content, and the header that it gave the output.
struct First<T> {
    input: Arc<OpenInput<T>>,
    header: Vec<u8>,
}

/// The inputs of a run, as a source of work. `T` is the job's *task*: what it prepares for each
/// input in order to answer its cases.
pub(super) struct Inputs<'a, T> {
    hints: Hints,
    output: Output,
    prepare: Prepare<'a, T>,
    resources: &'a Resources,
    shard: Shard,
    unopened: VecDeque<DataFile>,
    current: Option<Current<T>>,
    first: Option<First<T>>,
    agreement: Agreement,
    /// The frame for an empty input, in case there is no other.
    fallback_frame: Option<Frame>,
    /// Work that has been made, and not yet handed out.
    ready: VecDeque<Work<CaseChunk<T>>>,
    /// How many cases have been cut so far.
    cases: u64,
    /// How many cases an earlier run has done.
    done: u64,
    /// The digest of all that pipes have given, which is checked against that of an earlier run.
    piped: StreamDigest,
    /// The size of all the inputs, unless one is a pipe.
    total_bytes: Option<u64>,
    /// The size of the inputs that have been cut to their end.
    finished_bytes: f64,
}

impl<'a, T> Inputs<'a, T> {
    /// It is an error if any input is missing.
    pub(super) fn new(
        input: &Input,
        hints: Hints,
        output: Output,
        prepare: Prepare<'a, T>,
        resources: &'a Resources,
    ) -> Result<Self> {
        let files = input.data_files()?;
        let mut sizes = Vec::new();
        for file in &files {
            sizes.push(file_size(&file.path)?);
        }
        Ok(Self {
            agreement: Agreement::new(output, hints.judge_text),
            hints,
            output,
            prepare,
            resources,
            shard: Shard::WHOLE,
            unopened: files.into(),
            current: None,
            first: None,
            fallback_frame: None,
            ready: VecDeque::new(),
            cases: 0,
            done: 0,
            piped: StreamDigest::default(),
            // The sum is `None` if any size is.
            total_bytes: sizes.into_iter().sum(),
            finished_bytes: 0.0,
        })
    }

    /// Leaves out the cases that are done, and those of other shards.
    pub(super) fn start_at(&mut self, progress: &Progress, shard: Option<Shard>) {
        self.done = progress.cases;
        self.shard = shard.unwrap_or(Shard::WHOLE);
        self.piped = StreamDigest::expecting(&progress.piped);
    }

    /// The first input with any content.
    pub(super) fn first(&self) -> Option<&OpenInput<T>> {
        Some(&self.first.as_ref()?.input)
    }

    /// The format of the first input with any content.
    pub(super) fn format(&self) -> Option<Format> {
        Some(self.first()?.layout.format)
    }

    pub(super) fn judge(&self) -> Option<&'static Judge> {
        self.format()?.judge()
    }

    /// The next work for the run. It is `None` once all the inputs have ended.
    pub(super) fn next(&mut self, observer: &dyn Observer) -> Result<Option<Work<CaseChunk<T>>>> {
        // Nothing is answered until a pipe has proved to be the one that the earlier run read.
        while self.ready.is_empty() || !self.piped.is_confirmed() {
            if let Some(current) = self.current.take() {
                self.cut(current, observer)?;
            } else if let Some(data) = self.unopened.pop_front() {
                self.current = Some(self.open(&data, observer)?);
            } else {
                return self.end();
            }
        }
        Ok(self.ready.pop_front())
    }

    /// What comes after the last input. If all of them were empty, the output still needs a frame.
    fn end(&mut self) -> Result<Option<Work<CaseChunk<T>>>> {
        self.piped.confirm()?;
        if self.first.is_some() {
            return Ok(None);
        }
        Ok(self.fallback_frame.take().map(Work::Start))
    }

    /// Opens and checks the next input, and leaves its cases to the caller.
    #[cfg(feature = "parquet")]
    pub(super) fn open_next(&mut self, observer: &dyn Observer) -> Result<Option<Current<T>>> {
        match self.unopened.pop_front() {
            Some(data) => Ok(Some(self.open(&data, observer)?)),
            None => Ok(None),
        }
    }

    /// The columns that the first input has set for later JSON and Parquet, if it has set any.
    #[cfg(feature = "parquet")]
    pub(super) fn keys(&self) -> Vec<String> {
        match &self.hints.keys {
            Some(keys) => keys.strings(),
            None => Vec::new(),
        }
    }

    /// Opens an input, has its task prepared, and checks that it goes with the earlier ones.
    fn open(&mut self, data: &DataFile, observer: &dyn Observer) -> Result<Current<T>> {
        let file = CaseFile::at(data, &self.hints, &self.resources.disk, observer)?;
        if self.output.needs_text() {
            file.check_header_text()?;
        }
        let (task, frame) = (self.prepare)(&file)?;
        let input = Arc::new(OpenInput::new(file.name(), file.layout(), task));
        let is_first = self.first.is_none() && !file.is_empty();
        if is_first {
            self.start_with(&input, frame);
        } else if file.is_empty() {
            self.fallback_frame = Some(frame);
        } else {
            self.check_follows_first(&input, &frame)?;
        }
        self.agreement.check_case_columns(&file)?;
        #[cfg(feature = "parquet")]
        if self.output == Output::Parquet {
            self.check_types(&file)?;
            if is_first {
                self.check_later_types()?;
            }
        }
        if file.buffer().is_pipe() {
            self.piped.check(file.preamble())?;
        }
        Ok(Current { file, input })
    }

    /// Lets the first input with any content start the output.
    fn start_with(&mut self, input: &Arc<OpenInput<T>>, frame: Frame) {
        self.hints.keys = keys_for_later_inputs(&input.layout, self.output);
        self.first = Some(First {
            input: input.clone(),
            header: frame.header.clone(),
        });
        self.ready.push_back(Work::Start(frame));
    }

    /// Refuses a later input whose rows could not follow those of the first.
    fn check_follows_first(&self, input: &OpenInput<T>, frame: &Frame) -> Result<()> {
        let Some(first) = &self.first else {
            return Ok(());
        };
        let first = Headed {
            input: &first.input,
            header: &first.header,
        };
        let header = &frame.header;
        self.agreement
            .check_can_follow(first, Headed { input, header })
    }

    /// Refuses a file whose columns have types that Parquet could not keep beside the earlier ones.
    #[cfg(feature = "parquet")]
    fn check_types(&mut self, file: &CaseFile) -> Result<()> {
        match &self.first {
            Some(first) => self.agreement.check_types(&first.input.layout, file),
            None => Ok(()),
        }
    }

    /// Checks the types of each later input that can be read twice, so that no work is done in
    /// vain.
    #[cfg(feature = "parquet")]
    fn check_later_types(&mut self) -> Result<()> {
        for data in self.unopened.clone() {
            let is_regular_file = file_size(&data.path)?.is_some();
            if is_regular_file {
                let file = CaseFile::at(&data, &self.hints, &self.resources.disk, &())?;
                self.check_types(&file)?;
            }
        }
        Ok(())
    }

    /// Cuts one chunk of an input and makes it ready, unless an earlier run has done all its cases.
    /// If the input has no more, it is finished and does not become the current one again.
    fn cut(&mut self, mut current: Current<T>, observer: &dyn Observer) -> Result<()> {
        let file = &mut current.file;
        let Some(chunk) = file.next_chunk(self.resources.chunk_bytes, usize::MAX, observer)? else {
            return self.finish(file, observer);
        };
        if file.buffer().is_pipe() {
            self.piped.check(&chunk.for_digest())?;
        }
        let before = self.cases;
        self.cases += chunk.len() as u64;
        let has_cases_to_do = self.cases > before.max(self.done);
        if has_cases_to_do {
            let selection = self.shard.selection(before, self.done);
            self.ready.push_back(Work::Task(CaseChunk {
                input: current.input.clone(),
                chunk,
                selection,
                first_case: before + 1 + selection.skip as u64,
                last_case: self.cases,
                piped: self.piped.digest(),
                expected_cases: self.expected_cases(file),
            }));
        }
        self.current = Some(current);
        Ok(())
    }

    /// Checks the end of an input whose cases have all been cut, and tells the output of it.
    fn finish(&mut self, file: &CaseFile, observer: &dyn Observer) -> Result<()> {
        file.confirm_judge()?;
        let miscount = file.miscount(observer);
        // An output with no rows moves the progress to the end of this input, and carries any
        // miscount.
        if self.cases >= self.done || miscount.is_some() {
            self.ready.push_back(Work::Ready(OutputChunk {
                last_case: self.cases,
                piped: Some(self.piped.digest()),
                expected_cases: self.expected_cases(file),
                miscount: miscount.map(|miscount| miscount.to_string()),
                ..OutputChunk::default()
            }));
        }
        self.finished_bytes += file.buffer().file_position();
        Ok(())
    }

    /// About how many cases there are in all, if that can be told while `file` is being cut.
    fn expected_cases(&self, file: &CaseFile) -> Option<u64> {
        // Files are taken to go on with as many cases to a byte as so far.
        if let Some(total_bytes) = self.total_bytes {
            let bytes_cut = self.finished_bytes + file.buffer().file_position();
            let share_cut = bytes_cut / total_bytes as f64;
            let estimate = (self.cases as f64 / share_cut).round() as u64;
            return Some(estimate.max(self.cases));
        }
        // With a pipe, the last input may have been read whole. Otherwise only its declared count
        // tells.
        if self.unopened.is_empty()
            && let Some(rest) = file.cases_at_hand()
        {
            return Some(self.cases + rest);
        }
        let rest = file.cases_declared_to_come()?;
        if rest > MAX_BELIEVED_COUNT {
            return None;
        }
        Some(self.cases + rest)
    }
}

/// The columns that later JSON and Parquet must fit, which are those of the `first` input if it is
/// read as JSON. There are none if its objects go to a JSON output as they are, whatever their
/// keys.
fn keys_for_later_inputs(first: &Layout, output: Output) -> Option<Header> {
    let table = first.table()?;
    let keeps_objects = table.has_objects() && output.is_json();
    if !table.is_json() || keeps_objects {
        return None;
    }
    Some(table.header().own())
}
