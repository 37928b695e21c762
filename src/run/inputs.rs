//! The reader's half of a job: opens each input in turn, and cuts the cases that are due into chunks.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use super::Resources;
use super::output::{MAX_MESSAGES, OutputChunk, Work};
use crate::base::{Error, Observer, Result};
use crate::columns::CaseRows;
use crate::contest::Judge;
use crate::engine::solver::{Context, SizeCheck};
use crate::read::{
    CaseFile, Cases, Chunk, DataFile, Format, Hints, Input, JudgeText, Layout, Selection, Table,
    file_size,
};
use crate::run::Shard;
use crate::run::checkpoint::Progress;
use crate::run::digest::{Digest, StreamDigest};
#[cfg(feature = "parquet")]
use crate::write::parquet::OwnTypes;
use crate::write::{Frame, Output, Writer};

/// Makes a job's task for an input that has just been opened, with the frame that its output needs.
pub(super) type Prepare<'a, T> = &'a (dyn Fn(&CaseFile) -> Result<(T, Frame)> + Sync);

/// One input, with what its job has prepared for it.
pub(super) struct OpenInput<T> {
    pub(super) name: String,
    pub(super) layout: Layout,
    pub(super) task: T,
}

impl<T> OpenInput<T> {
    pub(super) fn new(name: &str, layout: &Layout, task: T) -> Self {
        Self {
            name: name.into(),
            layout: layout.clone(),
            task,
        }
    }
}

/// Some cases as text, and where they stand in the run.
pub(super) struct CaseChunk<T> {
    pub(super) input: Arc<OpenInput<T>>,
    pub(super) chunk: Chunk,
    /// The cases that are neither done nor another shard's. Indices count among these.
    selection: Selection,
    /// The number of its first selected case, and of its last case of all.
    first_case: u64,
    pub(super) last_case: u64,
    pub(super) piped: Digest,
    expected_cases: Option<u64>,
}

impl<T> CaseChunk<T> {
    /// All the cases of a `chunk` that comes after so many others.
    #[cfg(feature = "parquet")]
    pub(super) fn whole(
        input: Arc<OpenInput<T>>,
        chunk: Chunk,
        before: u64,
        expected_cases: u64,
    ) -> Self {
        Self {
            input,
            selection: Selection::ALL,
            first_case: before + 1,
            last_case: before + chunk.cut.records as u64,
            piped: Digest::default(),
            expected_cases: Some(expected_cases),
            chunk,
        }
    }

    pub(super) fn parse(&self, check_size: SizeCheck) -> Result<Cases> {
        self.input
            .layout
            .parse(&self.chunk, self.selection, check_size)
    }

    /// Refuses its parsed `cases` if `writer` could not keep their own columns.
    pub(super) fn check_own_columns(&self, cases: &Cases, writer: &dyn Writer) -> Result<()> {
        writer
            .check(&cases.records)
            .map_err(|flaw| self.chunk.error(&self.input.name, flaw))
    }

    /// The number of the selected case at `index`.
    pub(super) fn case(&self, index: usize) -> u64 {
        self.first_case + (index * self.selection.stride) as u64
    }

    pub(super) fn is_selected(&self, case: u64) -> bool {
        case.checked_sub(self.first_case)
            .is_some_and(|after| after % self.selection.stride as u64 == 0)
    }

    pub(super) fn context<'a>(&self, observer: &'a dyn Observer) -> Context<'a> {
        let size = self.chunk.cut.records as u64;
        // A pipe will probably give as many cases again as it has given so far.
        let to_come = self.expected_cases.map_or(self.last_case - size, |all| {
            all.saturating_sub(self.last_case)
        });
        let (stride, batches_to_come) = (
            self.selection.stride as u64,
            to_come as f64 / size.max(1) as f64,
        );
        Context {
            observer,
            first_case: self.first_case,
            stride,
            batches_to_come,
            saved: None,
        }
    }

    /// The rows for the parsed cases at `indices`.
    pub(super) fn rows<'a>(&'a self, cases: &'a Cases, indices: &'a [usize]) -> CaseRows<'a> {
        let (file, stride) = (Some(self.input.name.as_str()), self.selection.stride as u64);
        CaseRows {
            boards: &cases.boards,
            indices,
            file,
            first_case: self.first_case,
            stride,
            cases: None,
        }
    }

    /// The output for the cases in `range`, without its text and counts. `invalid` counts the bad ones.
    pub(super) fn output_for(
        &self,
        cases: &Cases,
        range: Range<usize>,
        invalid: usize,
    ) -> OutputChunk {
        let faults = range
            .clone()
            .filter_map(|index| cases.boards.case(index).err())
            .take(invalid.min(MAX_MESSAGES));
        OutputChunk {
            rows: range.len() as u64,
            last_case: (self.case(range.end) - 1).min(self.last_case),
            piped: Some(self.piped.clone()),
            expected_cases: self.expected_cases,
            faults: faults
                .map(|fault| fault.message(&self.input.name))
                .collect(),
            ..OutputChunk::default()
        }
    }
}

pub(super) struct Inputs<'a, T> {
    hints: Hints,
    format: Output,
    prepare: Prepare<'a, T>,
    resources: &'a Resources,
    shard: Shard,
    unopened: VecDeque<DataFile>,
    current: Option<(CaseFile, Arc<OpenInput<T>>)>,
    /// The first input with any content, and the header that it gave the output.
    first: Option<(Arc<OpenInput<T>>, Vec<u8>)>,
    /// For each header so far, the first input that has it, and that input's columns of boards and of goals.
    chosen: HashMap<Vec<String>, (String, [Vec<usize>; 2])>,
    /// The types of the own columns of the inputs so far, if the output is Parquet.
    #[cfg(feature = "parquet")]
    own_types: OwnTypes,
    /// The frame for an empty input, in case there is no other.
    fallback_frame: Option<Frame>,
    ready: VecDeque<Work<CaseChunk<T>>>,
    /// How many cases have been cut so far, and how many an earlier run has done.
    cases: u64,
    done: u64,
    piped: StreamDigest,
    /// The size of all the inputs if they are files, and of those that are finished.
    total_bytes: Option<u64>,
    finished_bytes: f64,
}

impl<'a, T> Inputs<'a, T> {
    /// `format` is that of the output. It is an error if any input is missing.
    pub(super) fn new(
        input: &Input,
        hints: Hints,
        format: Output,
        prepare: Prepare<'a, T>,
        resources: &'a Resources,
    ) -> Result<Self> {
        let files = input.data_files()?;
        let sizes: Vec<Option<u64>> = files
            .iter()
            .map(|file| file_size(&file.path))
            .collect::<Result<_>>()?;
        Ok(Self {
            hints,
            format,
            prepare,
            resources,
            shard: Shard::WHOLE,
            unopened: files.into(),
            current: None,
            first: None,
            chosen: HashMap::new(),
            #[cfg(feature = "parquet")]
            own_types: OwnTypes::default(),
            fallback_frame: None,
            ready: VecDeque::new(),
            cases: 0,
            done: 0,
            piped: StreamDigest::default(),
            total_bytes: sizes.into_iter().sum(),
            finished_bytes: 0.0,
        })
    }

    /// Leaves out the cases that are done, and those of other shards.
    pub(super) fn start_at(&mut self, progress: &Progress, shard: Option<Shard>) {
        (self.done, self.shard) = (progress.cases, shard.unwrap_or(Shard::WHOLE));
        self.piped = StreamDigest::expecting(&progress.piped);
    }

    /// The first input with any content.
    pub(super) fn first(&self) -> Option<&OpenInput<T>> {
        self.first.as_ref().map(|(input, _)| &**input)
    }

    /// The format of the first input with any content.
    pub(super) fn format(&self) -> Option<Format> {
        self.first.as_ref().map(|(input, _)| input.layout.format)
    }

    pub(super) fn judge(&self) -> Option<&'static Judge> {
        self.format()?.judge()
    }

    pub(super) fn next(&mut self, observer: &dyn Observer) -> Result<Option<Work<CaseChunk<T>>>> {
        // Nothing is answered until a pipe has proved to be the one that the earlier run read.
        while self.ready.is_empty() || !self.piped.is_confirmed() {
            if let Some((file, input)) = self.current.take() {
                self.cut(file, input, observer)?;
            } else if let Some(file) = self.unopened.pop_front() {
                self.open(&file, observer)?;
            } else {
                self.piped.confirm()?;
                if self.first.is_some() {
                    return Ok(None);
                }
                return Ok(self.fallback_frame.take().map(Work::Start));
            }
        }
        Ok(self.ready.pop_front())
    }

    /// Opens and checks the next input, and leaves its cases to the caller.
    #[cfg(feature = "parquet")]
    pub(super) fn open_next(
        &mut self,
        observer: &dyn Observer,
    ) -> Result<Option<(CaseFile, Arc<OpenInput<T>>)>> {
        if let Some(file) = self.unopened.pop_front() {
            self.open(&file, observer)?;
        }
        Ok(self.current.take())
    }

    /// The columns that the first input has set for later JSON and Parquet, if it has set any.
    #[cfg(feature = "parquet")]
    pub(super) fn keys(&self) -> Vec<String> {
        self.hints
            .keys
            .as_ref()
            .map(|keys| keys.strings())
            .unwrap_or_default()
    }

    fn open(&mut self, data: &DataFile, observer: &dyn Observer) -> Result<()> {
        let file = CaseFile::at(data, &self.hints, &self.resources.disk, observer)?;
        if self.format.needs_text() {
            file.check_header_text()?;
        }
        let is_first = self.first.is_none();
        let (task, frame) = (self.prepare)(&file)?;
        let input = Arc::new(OpenInput::new(file.name(), file.layout(), task));
        match &self.first {
            _ if file.is_empty() => self.fallback_frame = Some(frame),
            Some((first, first_header)) => {
                self.refuse_mismatch(first, &input, frame.header != *first_header)?
            }
            None => {
                // Later inputs that name their own columns must fit those of the first, unless their objects are
                // written as they are.
                let keeps_objects = |table: &&Table| table.has_objects() && self.format.is_json();
                let table = input
                    .layout
                    .table()
                    .filter(|table| table.is_json() && !keeps_objects(table));
                self.hints.keys = table.map(|table| table.header().own());
                self.first = Some((input.clone(), frame.header.clone()));
                self.ready.push_back(Work::Start(frame));
            }
        }
        self.refuse_other_columns(&file)?;
        #[cfg(feature = "parquet")]
        if self.format == Output::Parquet {
            self.refuse_other_types(&file)?;
            if is_first && self.first.is_some() {
                self.refuse_later_types()?;
            }
        }
        if file.buffer().is_pipe() {
            self.piped.check(file.preamble())?;
        }
        self.current = Some((file, input));
        Ok(())
    }

    /// Refuses an input whose answers cannot follow those of the first.
    fn refuse_mismatch(
        &self,
        first: &OpenInput<T>,
        input: &OpenInput<T>,
        headers_differ: bool,
    ) -> Result<()> {
        let formats = [first.layout.format, input.layout.format];
        let names = |input: &OpenInput<T>| {
            input
                .layout
                .own_columns()
                .map(|table| table.header().own().plain_names())
        };
        let what = match self.format {
            Output::Judge if self.hints.judge_text == JudgeText::None => return Ok(()),
            Output::Judge if formats[0] != formats[1] => "are of different judges",
            _ if (headers_differ || formats == [Format::Csv; 2])
                && names(first) != names(input) =>
            {
                "have different headers"
            }
            _ => return Ok(()),
        };
        Err(Error::Usage(format!(
            "{} and {} {what}: run them one at a time",
            first.name, input.name
        )))
    }

    /// Refuses a table whose first rows put its boards or goals in other columns than an earlier one with the same
    /// header has them in. The files of a folder are one table, which must not be read in two ways.
    fn refuse_other_columns(&mut self, file: &CaseFile) -> Result<()> {
        let Some(table) = file
            .layout()
            .table()
            .filter(|_| !file.buffer().text().trim_ascii().is_empty())
        else {
            return Ok(());
        };
        let Some(columns) = file.layout().case_columns() else {
            return Ok(());
        };
        let chosen = [columns.boards.clone(), columns.goals.clone()];
        let earlier = self.chosen.entry(table.header().own().plain_names());
        let (name, earlier) = earlier.or_insert_with(|| (file.name().into(), chosen.clone()));
        for (place, option) in ["--board-column", "--goal-column"].into_iter().enumerate() {
            if earlier[place] != chosen[place] {
                let what = ["boards", "goals"][place];
                let files = format!("{name} and {}", file.name());
                return Err(Error::Usage(format!(
                    "{files} seem to have their {what} in different columns: give {option}"
                )));
            }
        }
        Ok(())
    }

    /// Refuses an input with an own column that Parquet could not keep beside those of the earlier ones.
    #[cfg(feature = "parquet")]
    fn refuse_other_types(&mut self, file: &CaseFile) -> Result<()> {
        let first = self.first().and_then(|first| first.layout.own_columns());
        let (Some(first), Some(table)) = (first, file.layout().own_columns()) else {
            return Ok(());
        };
        let names = table.header().own().plain_names();
        // An input with another header is refused for that, in its turn.
        if file.is_empty() || names != first.header().own().plain_names() {
            return Ok(());
        }
        table.add_types(
            file.name(),
            (0..names.len()).map(|column| (column, column)),
            &mut self.own_types,
        )?;
        self.own_types.close_files();
        Ok(())
    }

    /// Does the same for each later input that can be read twice, so that no work is done in vain.
    #[cfg(feature = "parquet")]
    fn refuse_later_types(&mut self) -> Result<()> {
        for data in self.unopened.clone() {
            if file_size(&data.path)?.is_some() {
                self.refuse_other_types(&CaseFile::at(
                    &data,
                    &self.hints,
                    &self.resources.disk,
                    &(),
                )?)?;
            }
        }
        Ok(())
    }

    /// Cuts one chunk, or finishes the input.
    fn cut(
        &mut self,
        mut file: CaseFile,
        input: Arc<OpenInput<T>>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let Some(chunk) = file.next_chunk(self.resources.chunk_bytes, usize::MAX, observer)? else {
            file.confirm_judge()?;
            self.finish(&file, observer);
            return Ok(());
        };
        if file.buffer().is_pipe() {
            self.piped.check(&chunk.text)?;
        }
        let before = self.cases;
        self.cases += chunk.cut.records as u64;
        if self.cases > before.max(self.done) {
            let selection = self.shard.selection(before, self.done);
            let first_case = before + 1 + selection.skip as u64;
            self.ready.push_back(Work::Task(CaseChunk {
                input: input.clone(),
                chunk,
                selection,
                first_case,
                last_case: self.cases,
                piped: self.piped.digest(),
                expected_cases: self.expected_cases(&file),
            }));
        }
        self.current = Some((file, input));
        Ok(())
    }

    fn finish(&mut self, file: &CaseFile, observer: &dyn Observer) {
        let miscount = file.miscount(observer);
        if self.cases >= self.done || miscount.is_some() {
            let (last_case, piped, expected_cases) = (
                self.cases,
                Some(self.piped.digest()),
                self.expected_cases(file),
            );
            self.ready.push_back(Work::Ready(OutputChunk {
                last_case,
                piped,
                expected_cases,
                miscount,
                ..OutputChunk::default()
            }));
        }
        self.finished_bytes += file.buffer().file_position();
    }

    /// About how many cases there are in all, if that can be told.
    fn expected_cases(&self, file: &CaseFile) -> Option<u64> {
        let buffer = file.buffer();
        if let Some(total) = self.total_bytes {
            let share_cut = (self.finished_bytes + buffer.file_position()) / total as f64;
            return Some(((self.cases as f64 / share_cut).round() as u64).max(self.cases));
        }
        if buffer.is_finished() && self.unopened.is_empty() {
            let rest =
                file.cases() as f64 * buffer.text().len() as f64 / buffer.bytes_taken() as f64;
            return Some(self.cases + rest as u64);
        }
        // A huge count is ignored: it may be wrong, and would make the solver build its largest tables.
        let rest = file
            .layout()
            .count
            .as_ref()?
            .parse::<u64>()
            .ok()?
            .checked_sub(file.cases())?;
        (rest < 1 << 32).then_some(self.cases + rest)
    }
}
