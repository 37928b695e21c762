//! A run whose output is many files, called *parts*, each of which any process may make.
//!
//! Inputs are checked, and cases are read, answered and written, by the same code as in a plain
//! [`Run`]. So the parts together hold that run's rows, however large they are.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use super::answer::{Form, Plan};
use super::inputs::{CaseChunk, Current, Inputs, OpenInput};
use super::output::{MAX_MESSAGES, OutputChunk};
use super::{Limit, Resources, Run};
use crate::base::error::MergeError;
use crate::base::{Error, Message, Observer, Result};
use crate::columns::{Column, GoalHint};
use crate::engine::solver::{Solver, Status, any_size};
use crate::read::parquet::ParquetFile;
use crate::read::{CaseFile, DataFile, Layout, Selection, Span, SpanReader};
use crate::write::parquet::{CountType, file_of_journal};
use crate::write::{Frame, Output};

/// The size of an input's boards is judged by this many of its first cases, within this much text.
const FIRST_CASES: usize = 64;
const FIRST_BYTES: usize = 1 << 16;
/// What a part is called in messages. Only its caller knows where it goes.
const PART_NAME: &str = "a part";

/// A [`Run`] that is done a part at a time. Its destination is not used.
///
/// ```
/// use slidemill::binding::PartedRun;
/// use slidemill::{Job, Run, Solver};
///
/// let mut run = Run::new(Job::Solve);
/// run.input.files.push("data/boards.csv".into());
/// let file = run.input.data_files()?.remove(0);
/// let run = PartedRun::new(run)?;
/// let survey = run.survey(&())?;
///
/// let mut reader = run.open(&file, "boards.csv", &survey.keys)?;
/// let span = reader.next_span(1)?.expect("the file has cases");
/// let mut part = run.start_part(survey.header, 0, 4);
/// run.add(&mut part, &reader, &span, &Solver::default(), &())?;
/// assert_eq!(run.contents(&part)?, b"id,board,status,steps,moves\n1,0 1 3/4 2 5/7 8 6,solved,4,RDRD\n");
/// # Ok::<(), slidemill::Error>(())
/// ```
pub struct PartedRun {
    plan: Plan,
    goal_hint: GoalHint,
}

/// What the inputs of a [`PartedRun`] have in common. It is plain data, to be sent to other
/// processes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Survey {
    /// The result columns. With a template there are none.
    pub columns: Vec<Column>,
    /// The columns that JSON and Parquet inputs are read with, for [`PartedRun::open`].
    pub keys: Vec<String>,
    /// What every part starts with, for [`PartedRun::start_part`].
    pub header: Vec<u8>,
    /// Whether the input has columns of its own.
    pub has_own_columns: bool,
    /// The names of those that do not hold its boards.
    pub other_names: Vec<String>,
    /// Whether any input gives each case a goal of its own.
    pub has_own_goals: bool,
    /// Whether the results have the names of the input's files in them.
    pub names_files: bool,
    /// How many cells the largest of the first few boards has, or 0 if none is valid.
    pub first_cells: usize,
}

/// The rows of one part so far.
pub struct Part {
    /// Its header and its rows. For Parquet, they are a journal.
    text: Vec<u8>,
    /// The number of its last case so far, and about how many cases the whole run has.
    last_case: u64,
    expected_cases: u64,
    counts: BTreeMap<&'static str, u64>,
    faults: Vec<String>,
}

impl Part {
    /// Each status that its rows have, and how many have it.
    pub fn counts(&self) -> impl Iterator<Item = (Status, u64)> {
        Status::ALL.into_iter().filter_map(|status| {
            let rows = *self.counts.get(status.name())?;
            (rows > 0).then_some((status, rows))
        })
    }

    /// The messages for its first few bad cases.
    pub fn faults(&self) -> &[String] {
        &self.faults
    }

    fn push(&mut self, chunk: OutputChunk) {
        self.text.extend(chunk.text);
        for (name, count) in chunk.counts {
            *self.counts.entry(name).or_default() += count;
        }
        self.faults.extend(chunk.faults);
        self.faults.truncate(MAX_MESSAGES);
    }
}

impl PartedRun {
    /// It is an error if the options do not go together. The parts may be CSV, TSV, Parquet or a
    /// template's lines.
    ///
    /// No judge lends its step limit, because only the end of a file shows whether that judge was
    /// guessed rightly.
    pub fn new(mut run: Run) -> Result<Self> {
        if run.max_steps.is_none() {
            run.max_steps = Some(Limit::Unlimited);
        }
        let plan = Plan::new(&run)?;
        let has_parts = matches!(
            plan.form,
            Form::Table(Output::Csv | Output::Tsv | Output::Parquet) | Form::Template { .. }
        );
        if !has_parts {
            let format = plan.format().name();
            return Err(MergeError::NoPartsInFormat { format }.into());
        }
        Ok(Self {
            plan,
            goal_hint: GoalHint::default(),
        })
    }

    /// The files that its inputs stand for.
    pub fn data_files(&self) -> Result<Vec<DataFile>> {
        self.plan.options.input.data_files()
    }

    /// Opens each input in turn, and refuses any that a plain run would refuse when it came to it.
    pub fn survey(&self, observer: &dyn Observer) -> Result<Survey> {
        let input = &self.plan.options.input;
        let hints = self.plan.hints.clone();
        let format = self.plan.format();
        // All that a survey needs of an input's task is the header that it would write.
        let prepare = |file: &CaseFile| {
            let task = self
                .plan
                .task(file.name(), file.layout(), file.is_empty(), observer)?;
            let frame = Frame::of(task.writer.as_ref());
            Ok((frame.header.clone(), frame))
        };
        let resources = Resources::new(1);
        let mut inputs = Inputs::new(input, hints, format, &prepare, &resources)?;
        let mut survey = Survey::default();
        let mut has_content = false;
        let mut has_cases = false;
        let mut signatures = HashSet::new();
        while let Some(Current { mut file, input }) = inputs.open_next(observer)? {
            let header = &input.task;
            let mut has_new_types = false;
            if format == Output::Parquet
                && let Some(stored) = file.buffer().parquet()
                && stored.rows() > 0
            {
                has_new_types = signatures.insert(stored.signature());
            }
            if !has_content {
                self.describe(file.layout(), &mut survey)?;
                survey.header.clone_from(header);
                has_content = !file.is_empty();
            } else if has_new_types {
                // Every part then gives a column one type, even if it has only nulls there.
                survey.header.extend(header);
            }
            survey.has_own_goals |= file.layout().has_own_goals();
            if !has_cases {
                survey.first_cells = first_cells(&mut file, observer)?;
                has_cases = file.cases() > 0;
            }
        }
        survey.keys = inputs.keys();
        survey.names_files = self.plan.names_files();
        Ok(survey)
    }

    /// Sets all that a survey says about the columns, from the `layout` of one input.
    fn describe(&self, layout: &Layout, survey: &mut Survey) -> Result<()> {
        if self.plan.options.template.is_none() {
            survey.columns = self.plan.columns_for(layout)?;
        }
        survey.has_own_columns = layout.table().is_some();
        survey.other_names = other_names(layout);
        Ok(())
    }

    /// A reader of one of the [`Self::data_files`], or of a copy of it. `name` is for the column
    /// `file` and for messages, and `keys` are those of the [`Survey`].
    pub fn open(&self, file: &DataFile, name: &str, keys: &[String]) -> Result<SpanReader> {
        SpanReader::open_data_file(file, name, &self.plan.options.input, keys)
    }

    /// A part that follows so many cases. `header` is that of the [`Survey`]. The solver builds
    /// tables that would pay for `expected_cases` in all.
    pub fn start_part(&self, header: Vec<u8>, cases_before: u64, expected_cases: u64) -> Part {
        Part {
            text: header,
            last_case: cases_before,
            expected_cases,
            counts: BTreeMap::new(),
            faults: Vec::new(),
        }
    }

    /// Answers the cases of a span, which must be the next ones of `part`.
    pub fn add(
        &self,
        part: &mut Part,
        reader: &SpanReader,
        span: &Span,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<()> {
        let (name, layout) = reader.name_and_layout();
        let task = self.plan.task(name, layout, span.cases == 0, observer)?;
        let input = Arc::new(OpenInput::new(name, layout, task));
        let cases = reader.chunk_of(span)?;
        let chunk = CaseChunk::whole(input, cases, part.last_case, part.expected_cases);
        let context = chunk.context(observer);
        let mut emit = |output| part.push(output);
        self.plan
            .answer(&chunk, solver, &self.goal_hint, context, &mut emit)?;
        part.last_case = chunk.last_case;
        Ok(())
    }

    /// The bytes of a part's file. In Parquet, its counts of solutions have the narrowest type that
    /// holds them.
    pub fn contents(&self, part: &Part) -> Result<Vec<u8>> {
        if self.plan.format() != Output::Parquet {
            return Ok(part.text.clone());
        }
        let contents = file_of_journal(&part.text, PART_NAME)?;
        if !self.plan.options.columns.contains(&Column::Solutions) {
            return Ok(contents);
        }
        let file = ParquetFile::copy_of(&contents[..], PART_NAME).map_err(Error::temporary_file)?;
        let narrowed = file.with_count_type(&self.count_columns(&file), CountType::Integer)?;
        Ok(narrowed.unwrap_or(contents))
    }

    /// The type that a part of Parquet gives its counts of solutions. The parts of a folder need
    /// the same.
    pub fn count_type(&self, part: &Path) -> Result<CountType> {
        let file = open_part(part)?;
        let columns = self.count_columns(&file);
        let types = columns.into_iter().map(|column| file.count_type(column));
        Ok(types.max().unwrap_or(CountType::Integer))
    }

    /// The contents of a part of Parquet, with a wider type for its counts of solutions.
    pub fn widened(&self, part: &Path, kind: CountType) -> Result<Vec<u8>> {
        let file = open_part(part)?;
        match file.with_count_type(&self.count_columns(&file), kind)? {
            Some(contents) => Ok(contents),
            None => {
                let part = part.display().to_string();
                Err(MergeError::CountTypeTooNarrow { part }.into())
            }
        }
    }

    /// The places of the counts of solutions in a part, whose last columns are the results.
    fn count_columns(&self, part: &ParquetFile) -> Vec<usize> {
        let places_from_last = (0..part.width()).rev();
        let results_from_last = self.plan.options.columns.iter().rev();
        places_from_last
            .zip(results_from_last)
            .filter(|(_, column)| **column == Column::Solutions)
            .map(|(place, _)| place)
            .collect()
    }

    /// A warning for the user if every board so far is unsolvable, and seems written for another
    /// goal.
    pub fn advice(&self) -> Option<Message> {
        self.goal_hint.advice()
    }
}

fn open_part(path: &Path) -> Result<ParquetFile> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(Error::reading(&name))?;
    ParquetFile::open(file, &name).map_err(Error::reading(&name))
}

/// The names of a table's own columns that do not hold its boards.
fn other_names(layout: &Layout) -> Vec<String> {
    let mut names = Vec::new();
    if let Some(table) = layout.table()
        && let Some(columns) = layout.case_columns()
    {
        for (place, name) in table.header().own().strings().into_iter().enumerate() {
            if !columns.boards.contains(&place) {
                names.push(name);
            }
        }
    }
    names
}

/// How many cells the largest valid board among the first cases of a file has.
fn first_cells(file: &mut CaseFile, observer: &dyn Observer) -> Result<usize> {
    let mut cells = 0;
    while file.cases() < FIRST_CASES as u64 {
        let wanted = FIRST_CASES - file.cases() as usize;
        let Some(chunk) = file.next_chunk(FIRST_BYTES, wanted, observer)? else {
            break;
        };
        let cases = file.layout().parse(&chunk, Selection::ALL, any_size)?;
        for board in cases.boards.iter().flatten() {
            cells = cells.max(board.tiles.len());
        }
    }
    Ok(cells)
}
