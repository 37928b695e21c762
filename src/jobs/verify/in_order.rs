//! Answers that go with the cases by their order. Both files are streamed.

use super::key::KeyColumn;
use super::score::tally;
use super::{Author, Verification, names};
use crate::grade::Grader;
use crate::io::{
    AnswerColumns, AnswerFile, CaseFile, Cases, Chunk, Judge, Layout, Records, Selection, Table, TableWriter,
    TemplateReader, any_size,
};
use crate::jobs::inputs::{CaseChunk, Inputs, Prepare};
use crate::jobs::output::{Emit, JobOutput, OutputChunk, Work};
use crate::pipeline::{Digest, Progress, StreamDigest};
use crate::results::grade_batch;
use crate::{Claim, Error, Grade, GradeColumn, Job, Observer, Output, Result, Verdict};

/// How the cases are graded, and how their grades are written.
pub(super) struct Task<W> {
    grader: Grader,
    place: AnswerPlace,
    writer: W,
}

/// Where the answers are.
enum AnswerPlace {
    OwnColumns(AnswerColumns),
    Table {
        name: String,
        table: Table,
        columns: AnswerColumns,
        keys: Vec<KeyColumn>,
    },
    JudgeText(&'static Judge),
    Template(TemplateReader),
    /// The answers are no table, and the cases have no judge. That is only right if both are empty.
    Nowhere,
}

/// What is known of a file of answers once its start has been read.
pub(super) struct AnswerHead {
    name: String,
    table: Option<Table>,
}

impl AnswerHead {
    pub(super) fn of(file: &AnswerFile) -> Self {
        Self { name: file.buffer().name().into(), table: file.table().cloned() }
    }
}

/// Some cases, and a record of answer text for each selected one.
pub(super) struct Paired<W> {
    pub(super) chunk: CaseChunk<Task<W>>,
    answers: Chunk,
}

/// Reads the answers in step with the cases.
pub(super) struct PairReader<'a, W> {
    inputs: Inputs<'a, Task<W>>,
    answers: Option<AnswerFile>,
    /// The digest of the answers so far, if they come from a pipe.
    piped: Option<StreamDigest>,
}

impl<W> PairReader<'_, W> {
    /// Leaves out the cases that are done, and those of other shards.
    fn start_at(&mut self, mut progress: Progress, shard: Option<crate::Shard>) {
        // A checkpoint has the digest of one pipe.
        if self.answers.as_ref().is_some_and(|answers| answers.buffer().is_pipe()) {
            self.piped = Some(StreamDigest::expecting(&std::mem::take(&mut progress.piped)));
        }
        self.inputs.start_at(&progress, shard);
    }

    /// After the last case comes a miscount for any answers that are left over.
    pub(super) fn next(&mut self, observer: &dyn Observer) -> Result<Option<Work<Paired<W>>>> {
        let work = self.inputs.next(observer)?;
        if let Some(error) = self.answers.as_ref().and_then(AnswerFile::no_table_error) {
            self.inputs.format().filter(|format| format.judge().is_none()).map_or(Ok(()), |_| Err(error))?;
        }
        Ok(match work {
            Some(Work::Task(mut chunk)) => {
                let answers = self.take_answers(chunk.last_case, |case| chunk.is_selected(case), observer)?;
                chunk.piped = self.digest().unwrap_or(chunk.piped);
                Some(Work::Task(Paired { chunk, answers }))
            }
            Some(Work::Ready(header)) if header.is_header => Some(Work::Ready(header)),
            Some(Work::Ready(end)) => {
                self.take_answers(end.last_case, |_| false, observer)?;
                Some(Work::Ready(OutputChunk { piped: self.digest().or(end.piped), ..end }))
            }
            None => match self.answers.take() {
                Some(mut file) => Some(Work::Ready(OutputChunk {
                    miscount: file.surplus(observer)?,
                    ..OutputChunk::default()
                })),
                None => None,
            },
        })
    }

    /// Takes the answers up to that of `last_case`, and keeps those that are wanted.
    fn take_answers(
        &mut self,
        last_case: u64,
        is_wanted: impl Fn(u64) -> bool,
        observer: &dyn Observer,
    ) -> Result<Chunk> {
        let mut wanted = Chunk::default();
        let Some(file) = &mut self.answers else { return Ok(wanted) };
        for case in file.taken() + 1..=last_case {
            let mut unwanted = Chunk::default();
            let chunk = if is_wanted(case) { &mut wanted } else { &mut unwanted };
            let start = chunk.text.len();
            file.take(self.inputs.judge(), chunk, observer)?;
            if let Some(piped) = &mut self.piped {
                piped.check(&chunk.text[start..]).and_then(|()| piped.check(b"\n"))?;
            }
        }
        self.piped.as_ref().map_or(Ok(()), StreamDigest::confirm).map(|()| wanted)
    }

    fn digest(&self) -> Option<Digest> {
        self.piped.as_ref().map(StreamDigest::digest)
    }
}

impl Verification<'_> {
    pub(super) fn write_in_order(
        &self,
        answers: Option<AnswerFile>,
        format: Output,
        output: &mut JobOutput,
    ) -> Result<()> {
        let head = answers.as_ref().map(AnswerHead::of);
        let first_records = answers.as_ref().map(|answers| answers.first_records.clone());
        let prepare = |file: &CaseFile| {
            let (name, layout) = (file.name(), file.layout());
            let columns = self.run.columns_or_usual(layout.table().is_none().then_some(GradeColumn::Case));
            let writer = TableWriter::new(format, layout.table(), &names(&columns));
            let header = writer.header();
            let task = self.task(name, layout, head.as_ref(), (columns, writer))?;
            if let (AnswerPlace::Table { name, table, columns, .. }, Some(rows)) =
                (&task.place, &first_records)
            {
                self.warn_of_replies(name, *columns, table.header(), rows);
            }
            Ok((task, header))
        };
        let mut reader = self.pair_reader(answers, format, &prepare)?;
        reader.start_at(output.progress().clone(), self.run.destination.shard);
        output.run(
            |observer| reader.next(observer),
            |paired, observer, emit| self.write_grades(&paired, observer, emit),
        )
    }

    fn write_grades(
        &self,
        paired: &Paired<(Vec<GradeColumn>, TableWriter)>,
        observer: &dyn Observer,
        emit: Emit,
    ) -> Result<()> {
        let (chunk, cases) = (&paired.chunk, paired.chunk.parse(any_size)?);
        let Task { grader, place, writer: (columns, writer) } = &chunk.input.task;
        chunk.check_keys(&cases, writer)?;
        if let (AnswerPlace::OwnColumns(own), Some(table), true) =
            (place, chunk.input.layout.table(), chunk.is_first_of_output(0))
        {
            self.warn_of_replies(&chunk.input.name, *own, table.header(), &cases.records);
        }
        self.grade(paired, &cases, observer, &mut |first, grades| {
            let range = first..first + grades.len();
            let indices = Vec::from_iter(range.clone());
            let batch = grade_batch(columns, Some(chunk.rows(&cases, &indices)), &grades);
            let invalid = grades.iter().filter(|grade| grade.verdict == Verdict::Invalid).count();
            let (text, counts) = (
                writer.write_beside(&cases.records, &indices, batch),
                tally(&grades, grader.finds_every_optimum()),
            );
            emit(OutputChunk { text, counts, ..chunk.output_for(&cases, range, invalid) });
            Ok(())
        })?;
        if grader.job == Job::Solve {
            self.goal_hint.see(&cases.boards);
        }
        Ok(())
    }

    /// `format` is that of the output.
    pub(super) fn pair_reader<'a, W>(
        &'a self,
        answers: Option<AnswerFile>,
        format: Output,
        prepare: Prepare<'a, Task<W>>,
    ) -> Result<PairReader<'a, W>> {
        let mut hints = self.run.input.hints()?;
        if let Some(answers) = &answers {
            (hints.job, hints.has_judge_text) =
                (answers.job, answers.table().is_none() && self.template.is_none());
        }
        Ok(PairReader {
            inputs: Inputs::new(&self.run.input, hints, format, prepare, &self.resources)?,
            answers,
            piped: None,
        })
    }

    /// The task for the cases in the file `name`.
    pub(super) fn task<W>(
        &self,
        name: &str,
        layout: &Layout,
        answers: Option<&AnswerHead>,
        writer: W,
    ) -> Result<Task<W>> {
        let own = layout.table().map(Table::header);
        let place = match (answers, own) {
            (Some(AnswerHead { name, table: Some(table) }), _) => {
                let (columns, keys) = (
                    self.answer_columns(name, table.header(), own)?,
                    KeyColumn::shared(layout, table.header()),
                );
                AnswerPlace::Table { name: name.clone(), table: table.clone(), columns, keys }
            }
            (Some(_), _) => (self.template.clone().map(AnswerPlace::Template))
                .or(layout.format.judge().map(AnswerPlace::JudgeText))
                .unwrap_or(AnswerPlace::Nowhere),
            (None, Some(own)) => AnswerPlace::OwnColumns(self.answer_columns(name, own, None)?),
            (None, None) => {
                let format = layout.format.name();
                return Err(Error::Usage(format!(
                    "{name} is read as {format}, which has no answers: give their file after it"
                )));
            }
        };
        Ok(Task {
            grader: self.grader(name, layout, matches!(place, AnswerPlace::JudgeText(_))),
            place,
            writer,
        })
    }

    /// Grades the parsed `cases` of a chunk. `graded` gets each run of grades with the index of its first.
    pub(super) fn grade<W>(
        &self,
        Paired { chunk, answers }: &Paired<W>,
        cases: &Cases,
        observer: &dyn Observer,
        graded: &mut dyn FnMut(usize, Vec<Grade>) -> Result<()>,
    ) -> Result<()> {
        let Task { grader, place, .. } = &chunk.input.task;
        let records;
        let texts = answers.records().enumerate().map(|(index, text)| (chunk.case(index), text));
        let claims: Vec<Claim> = match place {
            AnswerPlace::OwnColumns(columns) => {
                cases.records.iter().map(|record| columns.claim(record)).collect()
            }
            AnswerPlace::JudgeText(judge) => texts
                .map(|(case, text)| judge.read_answer(case, text, self.author == Author::Contestant))
                .collect(),
            AnswerPlace::Template(template) => texts.map(|(case, text)| template.claim(case, text)).collect(),
            AnswerPlace::Nowhere => vec![Claim::NOTHING; cases.boards.len()],
            AnswerPlace::Table { name, table, columns, keys } => {
                records = table.parse(answers, Selection::ALL)?;
                keys.iter()
                    .try_for_each(|&key| self.check_order(chunk, cases, &records, key, name, table))?;
                records.iter().map(|record| columns.claim_or_nothing(table, record)).collect()
            }
        };
        grader.grade(self.solver, &cases.boards, &claims, chunk.context(observer), graded)
    }

    /// Refuses `answers` from the file `name` if their key column shows that they are for other cases.
    fn check_order<W>(
        &self,
        chunk: &CaseChunk<Task<W>>,
        cases: &Cases,
        answers: &Records,
        key: KeyColumn,
        name: &str,
        table: &Table,
    ) -> Result<()> {
        for (index, answer) in answers.iter().enumerate() {
            if let Some(difference) = key.disagreement(cases, index, answer, &chunk.input.layout) {
                let (case, column) = (chunk.case(index), &table.header().plain_names()[key.in_answers]);
                let advice = if self.answer_names().has_options {
                    format!(": to join them by that column, use --id-column {column}")
                } else {
                    String::new()
                };
                return Err(Error::Usage(format!(
                    "{name} is not in the order of the cases, since the {column} of answer {case} is {difference}{advice}"
                )));
            }
        }
        Ok(())
    }
}
