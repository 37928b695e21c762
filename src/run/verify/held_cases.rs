//! The cases of a join, which are all read before the first answer.

use std::sync::Arc;

use super::Verification;
use crate::base::Result;
use crate::base::error::AnswersError;
use crate::engine::solver::any_size;
use crate::read::{CaseFile, Cases, Chunk, Header, Layout, Selection, Table};
use crate::run::digest::StreamDigest;
use crate::run::inputs::{Inputs, OpenInput};
use crate::run::output::Work;
use crate::run::pairing::{CaseKey, IdJoin};
use crate::write::{Frame, Output};

/// All the cases of a join.
pub(super) struct HeldCases {
    pub(super) cases: Cases,
    /// The layout of the first file. The others have the same format and columns.
    pub(super) layout: Layout,
    /// What the cases are joined by.
    pub(super) key: CaseKey,
    /// The files that have cases, or else the first file.
    pub(super) files: Vec<HeldFile>,
    /// The name and table of each file, if they are tables.
    pub(super) tables: Vec<(String, Table)>,
    /// A message for each file whose count disagrees with its cases.
    pub(super) miscounts: Vec<String>,
}

pub(super) struct HeldFile {
    pub(super) name: String,
    /// The place of its first case among all.
    start: usize,
}

impl HeldCases {
    /// The names of the columns that the cases bring to the output, if they have any.
    pub(super) fn header(&self) -> Option<&Header> {
        self.layout.own_columns().map(Table::header)
    }

    /// The name of the file that has the case at this place.
    pub(super) fn file_of(&self, case: usize) -> &str {
        let later = self.files.partition_point(|file| file.start <= case);
        &self.files[later - 1].name
    }
}

/// What a join needs to know of a file of cases.
struct CaseSource {
    /// What its cases are joined by. Only an empty file may lack that.
    key: Option<CaseKey>,
    is_pipe: bool,
}

/// The cases that have been read so far.
#[derive(Default)]
struct Collector {
    cases: Cases,
    /// Each file that has had a chunk, with the place of its first case.
    inputs: Vec<(Arc<OpenInput<CaseSource>>, usize)>,
    miscounts: Vec<String>,
}

pub(super) fn no_id_column(file: &str, id: &str) -> AnswersError {
    AnswersError::NoSuchIdColumn {
        file: file.into(),
        name: id.into(),
    }
}

impl Verification<'_> {
    /// Reads all the cases, and has `join` index them by the column `id`. `piped` sees any that
    /// come from a pipe.
    pub(super) fn hold_cases(
        &self,
        id: &str,
        join: &mut IdJoin,
        piped: &mut StreamDigest,
    ) -> Result<HeldCases> {
        let needs_text = self.plan.format.needs_text();
        let prepare = |file: &CaseFile| self.case_source(file, id);
        // A join writes the cases' columns itself, so the reader checks no more than CSV needs.
        let mut inputs = Inputs::new(
            &self.plan.options.input,
            self.plan.hints.clone(),
            Output::Csv,
            &prepare,
            &self.resources,
        )?;
        let mut collector = Collector::default();
        while let Some(work) = inputs.next(self.observer)? {
            match work {
                Work::Start(_) => {}
                Work::Ready(end_of_file) => {
                    if let Some(miscount) = end_of_file.miscount {
                        collector.miscounts.push(miscount);
                    }
                }
                Work::Task(task) => {
                    let input = &task.input;
                    collector.enter(input)?;
                    if input.task.is_pipe {
                        piped.check(&task.chunk.for_digest())?;
                    }
                    if needs_text {
                        check_text(input, &task.chunk)?;
                    }
                    collector.add(input, &task.chunk)?;
                    join.index(&collector.cases, key_of(input, id)?)
                        .map_err(|cause| cause.in_file(&input.name))?;
                }
            }
        }
        let first = inputs.first().ok_or(AnswersError::NoCasesToJoin)?;
        Ok(collector.finish(first, key_of(first, id)?))
    }

    /// Prepares a file of cases for a join by the column `id`.
    fn case_source(&self, file: &CaseFile, id: &str) -> Result<(CaseSource, Frame)> {
        let layout = file.layout();
        let header = layout.own_columns().map(Table::header);
        let key = CaseKey::named(id, header, layout.board_column());
        if key.is_none() && !file.is_empty() {
            return Err(no_id_column(file.name(), id).into());
        }
        if self.plan.format.needs_text() {
            file.check_header_text()?;
        }
        // A frame is the text around an output's rows. This one is never written. The reader
        // refuses a file whose frame differs from the first, and so one whose header does.
        let mut frame = Frame::default();
        if let Some(header) = header {
            frame.header = header.own().names().join(&b',');
        }
        let is_pipe = file.buffer().is_pipe();
        Ok((CaseSource { key, is_pipe }, frame))
    }
}

/// What the cases of an `input` are joined by. It is an error if they lack the column `id`.
fn key_of(input: &OpenInput<CaseSource>, id: &str) -> Result<CaseKey, AnswersError> {
    input.task.key.ok_or_else(|| no_id_column(&input.name, id))
}

/// Refuses a chunk with a field that is not UTF-8. It is parsed alone, because a check of the held
/// records would go through all the earlier chunks again.
fn check_text(input: &OpenInput<CaseSource>, chunk: &Chunk) -> Result<()> {
    if chunk.is_utf8() {
        return Ok(());
    }
    let cases = input.layout.parse(chunk, Selection::ALL, any_size)?;
    let checked = cases.records.check_text();
    checked.map_err(|flaw| chunk.error(&input.name, flaw))
}

impl Collector {
    /// Notes that the next cases are from this `input`, which must have the format of the first.
    fn enter(&mut self, input: &Arc<OpenInput<CaseSource>>) -> Result<(), AnswersError> {
        if let Some((current, _)) = self.inputs.last()
            && Arc::ptr_eq(current, input)
        {
            return Ok(());
        }
        if let Some((first, _)) = self.inputs.first()
            && first.layout.format != input.layout.format
        {
            return Err(AnswersError::CasesInTwoFormats {
                first: first.name.clone(),
                other: input.name.clone(),
            });
        }
        self.inputs.push((input.clone(), self.cases.boards.len()));
        Ok(())
    }

    /// Parses a chunk, and appends its cases. It is an error if a JSON object has a key that the
    /// header lacks.
    fn add(&mut self, input: &OpenInput<CaseSource>, chunk: &Chunk) -> Result<()> {
        let layout = &input.layout;
        layout.parse_into(&mut self.cases, chunk, Selection::ALL, any_size)?;
        let checked = self.cases.records.check_keys();
        checked.map_err(|flaw| chunk.error(&input.name, flaw))
    }

    /// All the cases that were collected. `first` is the first input with any content, which may be
    /// only a header.
    fn finish(self, first: &OpenInput<CaseSource>, key: CaseKey) -> HeldCases {
        let mut tables = Vec::new();
        if let Some(table) = first.layout.table() {
            tables.push((first.name.clone(), table.clone()));
        }
        let mut files = Vec::new();
        for (input, start) in self.inputs {
            let name = input.name.clone();
            if let Some(table) = input.layout.table() {
                tables.push((name.clone(), table.clone()));
            }
            files.push(HeldFile { name, start });
        }
        if files.is_empty() {
            let name = first.name.clone();
            files.push(HeldFile { name, start: 0 });
        }
        HeldCases {
            cases: self.cases,
            layout: first.layout.clone(),
            key,
            files,
            tables,
            miscounts: self.miscounts,
        }
    }
}
