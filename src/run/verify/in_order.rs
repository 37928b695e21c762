//! Answers that go with the cases by their order. Both files are streamed.

use std::sync::OnceLock;

use super::samples::SampleColumn;
use super::score::tally;
use super::{Author, Verification, names};
use crate::base::Spelling;
use crate::base::{Error, Observer, Result};
use crate::columns::{GradeColumn, grade_batch};
use crate::contest::Judge;
use crate::engine::grade::{CaseClaim, Graded, Grader, Verdict};
use crate::engine::solver::{Job, any_size};
use crate::read::{
    AnswerColumns, AnswerFile, CaseFile, CaseSide, Cases, Chunk, JudgeText, Records, Selection,
    Table, TemplateReader, head_records,
};
use crate::run::checkpoint::Progress;
use crate::run::digest::{Digest, StreamDigest};
use crate::run::inputs::{CaseChunk, Inputs, Prepare};
use crate::run::output::{Emit, JobOutput, OutputChunk, Work};
use crate::run::pairing::{Misplaced, OrderCheck};
use crate::write::{Frame, Output, OwnRows, Writer};

/// How the cases are graded, and how their grades are written.
pub(super) struct Task<W> {
    grader: Grader,
    place: AnswerPlace,
    writer: W,
}

/// How the grades of one file of cases are written.
struct GradeWriter {
    columns: Vec<GradeColumn>,
    samples: SampleColumn,
    table: Box<dyn Writer>,
}

/// Where the answers are.
enum AnswerPlace {
    OwnColumns {
        table: Table,
        columns: AnswerColumns,
    },
    Table {
        name: String,
        table: Table,
        columns: AnswerColumns,
        order: OrderCheck,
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
    first_records: Records,
}

impl AnswerHead {
    pub(super) fn of(file: &AnswerFile) -> Self {
        Self {
            name: file.buffer().name().into(),
            table: file.table().cloned(),
            first_records: file.first_records.clone(),
        }
    }
}

/// Some cases, and a record of answer text for each selected one.
pub(super) struct Paired<W> {
    pub(super) chunk: CaseChunk<Task<W>>,
    answers: Chunk,
}

impl<W> Paired<W> {
    /// The answers as records. There are none unless they are a table of their own.
    pub(super) fn parse_answers(&self) -> Result<Records> {
        match &self.chunk.input.task.place {
            AnswerPlace::Table { table, .. } => table.parse(&self.answers, Selection::ALL),
            _ => Ok(Records::default()),
        }
    }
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
    fn start_at(&mut self, mut progress: Progress, shard: Option<crate::run::Shard>) {
        // A checkpoint has the digest of one pipe.
        if self
            .answers
            .as_ref()
            .is_some_and(|answers| answers.buffer().is_pipe())
        {
            self.piped = Some(StreamDigest::expecting(&std::mem::take(
                &mut progress.piped,
            )));
        }
        self.inputs.start_at(&progress, shard);
    }

    /// After the last case comes a miscount for any answers that are left over.
    pub(super) fn next(&mut self, observer: &dyn Observer) -> Result<Option<Work<Paired<W>>>> {
        let work = self.inputs.next(observer)?;
        let has_no_judge = self
            .inputs
            .format()
            .is_some_and(|format| format.judge().is_none());
        if has_no_judge
            && let Some(error) = self.answers.as_ref().and_then(AnswerFile::no_table_error)
        {
            return Err(error);
        }
        Ok(match work {
            Some(Work::Task(mut chunk)) => {
                let answers =
                    self.take_answers(chunk.last_case, |case| chunk.is_selected(case), observer)?;
                chunk.piped = self.digest().unwrap_or(chunk.piped);
                Some(Work::Task(Paired { chunk, answers }))
            }
            Some(Work::Start(frame)) => Some(Work::Start(frame)),
            Some(Work::Ready(end)) => {
                self.take_answers(end.last_case, |_| false, observer)?;
                Some(Work::Ready(OutputChunk {
                    piped: self.digest().or(end.piped),
                    ..end
                }))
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
        let Some(file) = &mut self.answers else {
            return Ok(wanted);
        };
        for case in file.taken() + 1..=last_case {
            let mut unwanted = Chunk::default();
            let chunk = if is_wanted(case) {
                &mut wanted
            } else {
                &mut unwanted
            };
            let start = chunk.text.len();
            file.take(self.inputs.judge(), chunk, observer)?;
            if let Some(piped) = &mut self.piped {
                piped
                    .check(&chunk.text[start..])
                    .and_then(|()| piped.check(b"\n"))?;
            }
        }
        self.piped
            .as_ref()
            .map_or(Ok(()), StreamDigest::confirm)
            .map(|()| wanted)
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
        let progress = output.progress().clone();
        // The first table sets the header, so it decides for any later ones.
        let first_has_lists = OnceLock::new();
        let prepare = |file: &CaseFile| {
            let own = file.layout().own_columns();
            let task = self.task(file, head.as_ref(), |has_lists| {
                let has_lists = if own.is_some() {
                    *first_has_lists.get_or_init(|| has_lists)
                } else {
                    has_lists
                };
                let columns = self
                    .run
                    .columns_or_usual(file.layout().table().is_none(), has_lists);
                let samples = SampleColumn::new(self.run, &columns);
                let table = format.table_writer(own.into(), &names(&columns))?;
                Ok(GradeWriter {
                    columns,
                    samples,
                    table,
                })
            })?;
            task.writer.samples.check_resumed(&progress)?;
            let frame = Frame::of(task.writer.table.as_ref());
            Ok((task, frame))
        };
        let mut reader = self.pair_reader(answers, format, &prepare)?;
        reader.start_at(progress.clone(), self.run.destination.shard);
        let answer_file = head.as_ref().map(|head| head.name.as_str());
        output.run(
            |observer| reader.next(observer),
            |paired, observer, emit| self.write_grades(&paired, answer_file, observer, emit),
        )
    }

    /// `answer_file` is `None` if the answers are the cases' own columns.
    fn write_grades(
        &self,
        paired: &Paired<GradeWriter>,
        answer_file: Option<&str>,
        observer: &dyn Observer,
        emit: Emit,
    ) -> Result<()> {
        let chunk = &paired.chunk;
        let Task { grader, writer, .. } = &chunk.input.task;
        let answer_file = answer_file.unwrap_or(&chunk.input.name);
        let cases = chunk.parse(any_size)?;
        chunk.check_own_columns(&cases, writer.table.as_ref())?;
        let answers = paired.parse_answers()?;
        let claims = self.claims(paired, &cases, &answers)?;
        if let Some(second) = claims.iter().find(|claim| claim.sample == Some(2)) {
            writer
                .samples
                .admit_list(answer_file, chunk.case(second.case))?;
        }
        self.grade(paired, &cases, claims, observer, &mut |places, grades| {
            let batch = grade_batch(
                &writer.columns,
                Some(chunk.rows(&cases, places)),
                Some(answer_file),
                &grades,
                Spelling::Flags,
            );
            let invalid = grades
                .iter()
                .filter(|grade| grade.verdict == Verdict::Invalid)
                .count();
            let mut counts = tally(&grades, grader.finds_every_optimum());
            counts.push(writer.samples.count(&grades));
            emit(OutputChunk {
                text: writer.table.rows(
                    OwnRows::Of {
                        records: &cases.records,
                        places,
                    },
                    &batch,
                ),
                rows: grades.len() as u64,
                counts,
                ..chunk.output_for(&cases, places[0]..places[places.len() - 1] + 1, invalid)
            });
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
        let mut hints = self.run.hints()?;
        if let Some(answers) = &answers {
            hints.job = answers.job;
            if answers.table().is_none() && self.template.is_none() {
                hints.judge_text = JudgeText::Graded;
            }
        }
        Ok(PairReader {
            inputs: Inputs::new(&self.run.input, hints, format, prepare, &self.resources)?,
            answers,
            piped: None,
        })
    }

    /// The task for a file of cases. `writer` is told whether the first answers have lists of replies.
    pub(super) fn task<W>(
        &self,
        file: &CaseFile,
        answers: Option<&AnswerHead>,
        writer: impl FnOnce(bool) -> Result<W>,
    ) -> Result<Task<W>> {
        let layout = file.layout();
        let mut has_lists = false;
        let place = match (answers, layout.table()) {
            (
                Some(AnswerHead {
                    name,
                    table: Some(table),
                    first_records,
                }),
                own,
            ) => {
                let own = own.map(Table::header);
                let columns =
                    self.answer_columns(name, table.header(), first_records, CaseSide::Apart(own))?;
                has_lists = columns.has_lists(first_records);
                let order = OrderCheck::new(own, layout.board_column(), table.header());
                AnswerPlace::Table {
                    name: name.clone(),
                    table: table.clone(),
                    columns,
                    order,
                }
            }
            (Some(_), _) => match (&self.template, layout.format.judge()) {
                (Some(template), _) => AnswerPlace::Template(template.clone()),
                (None, Some(judge)) => AnswerPlace::JudgeText(judge),
                (None, None) => AnswerPlace::Nowhere,
            },
            (None, Some(own)) => {
                let first_records = head_records(own, file.buffer().text());
                let columns = self.answer_columns(
                    file.name(),
                    own.header(),
                    &first_records,
                    CaseSide::SameTable,
                )?;
                has_lists = columns.has_lists(&first_records);
                AnswerPlace::OwnColumns {
                    table: own.clone(),
                    columns,
                }
            }
            (None, None) if file.is_empty() && self.run.input.paths()?.len() > 1 => {
                AnswerPlace::Nowhere
            }
            (None, None) => {
                return Err(Error::Usage(format!(
                    "{} is read as {}, which has no answers: give their file after it",
                    file.name(),
                    layout.format.name()
                )));
            }
        };
        let grader = self.grader(
            file.name(),
            layout,
            matches!(place, AnswerPlace::JudgeText(_)),
        );
        Ok(Task {
            grader,
            place,
            writer: writer(has_lists)?,
        })
    }

    /// The claims about the parsed `cases` of a chunk, whose parsed `answers` these are.
    pub(super) fn claims<'c, W>(
        &self,
        paired: &'c Paired<W>,
        cases: &'c Cases,
        answers: &'c Records,
    ) -> Result<Vec<CaseClaim<'c>>> {
        let chunk = &paired.chunk;
        let mut claims = Vec::with_capacity(cases.boards.len());
        match &chunk.input.task.place {
            AnswerPlace::OwnColumns { table, columns } => {
                self.check_late_keys(&chunk.input.name, table, *columns, &cases.records)?;
                for (case, record) in cases.records.iter().enumerate() {
                    columns.push_claims(record, case, &mut claims);
                }
            }
            AnswerPlace::JudgeText(judge) => {
                let is_strict = self.author == Author::Contestant;
                for (case, text) in paired.answers.records().enumerate() {
                    claims.push(CaseClaim::only(
                        case,
                        judge.read_answer(chunk.case(case), text, is_strict),
                    ));
                }
            }
            AnswerPlace::Template(template) => {
                for (case, text) in paired.answers.records().enumerate() {
                    claims.push(CaseClaim::only(
                        case,
                        template.claim(chunk.case(case), text),
                    ));
                }
            }
            AnswerPlace::Nowhere => claims.extend((0..cases.boards.len()).map(CaseClaim::none)),
            AnswerPlace::Table {
                name,
                table,
                columns,
                order,
            } => {
                if let Err(misplaced) = order.check(cases, answers, chunk.input.layout.catalog()) {
                    return Err(self.out_of_order(name, chunk.case(misplaced.index), misplaced));
                }
                self.check_late_keys(name, table, *columns, answers)?;
                // A case beyond the last answer has an empty record, but so has an empty answer in a lone column.
                let can_tell_absence = table.is_json() || table.header().len() > 1;
                for (case, record) in answers.iter().enumerate() {
                    if can_tell_absence && record.span().is_empty() {
                        claims.push(CaseClaim::none(case));
                    } else {
                        columns.push_claims(record, case, &mut claims);
                    }
                }
            }
        }
        Ok(claims)
    }

    /// Grades the `claims` about the parsed `cases` of a chunk.
    pub(super) fn grade<W>(
        &self,
        Paired { chunk, .. }: &Paired<W>,
        cases: &Cases,
        claims: Vec<CaseClaim>,
        observer: &dyn Observer,
        graded: Graded,
    ) -> Result<()> {
        chunk.input.task.grader.grade(
            self.solver,
            &cases.boards,
            claims,
            chunk.context(observer),
            graded,
        )
    }

    fn check_late_keys(
        &self,
        name: &str,
        table: &Table,
        columns: AnswerColumns,
        records: &Records,
    ) -> Result<()> {
        if self.author != Author::User {
            return Ok(());
        }
        let checked = columns.check_late_keys(table.header(), records, self.answer_options());
        checked.map_err(|cause| Error::Usage(format!("{name}: {cause}")))
    }

    /// The error for the file `name`, whose answer with this `number` is for another case.
    fn out_of_order(&self, name: &str, number: u64, misplaced: Misplaced) -> Error {
        let mut message = format!("{name} is {}", misplaced.cause(number));
        if self.answer_options().can_name_columns {
            message += &format!(": {}", misplaced.advice());
        }
        Error::Usage(message)
    }
}
