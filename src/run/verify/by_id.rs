//! Answers that are joined to the cases by a column. The cases are held in memory, and the answers
//! are streamed, one file after another.
//!
//! A *source* is one file of answers. Each answer makes a *pair* with the case that has its id, or
//! with none. After the last answer, each case that had no answer makes a pair too.

use super::answer_files::AnswerTable;
use super::held_cases::{HeldCases, no_id_column};
use super::joined_rows::JoinWriter;
use super::{RowLabels, Verification};
use crate::base::error::AnswersError;
use crate::base::{Observer, Result};
use crate::engine::grade::{Grade, Grader, Optima, Verdict};
use crate::engine::solver::{Context, Job};
use crate::read::{AnswerFile, CaseSide, DataFile, Records, Selection};
use crate::run::Shard;
use crate::run::digest::StreamDigest;
use crate::run::output::{JobOutput, MAX_MESSAGES, OutputChunk};
use crate::run::pairing::{AnswerRows, CaseKey, GradedRows, Gradesheet, IdJoin, KeyColumn, Pair};

/// How many answers are graded between two chances to save a checkpoint.
const PAIRS_PER_CHUNK: usize = 4096;

/// A batch of long answers ends sooner, once it has as many bytes as this many chunks of an input.
const MAX_CHUNKS_OF_TEXT: usize = 8;

/// A file of answers, whose columns have been chosen.
pub(super) struct AnswerSource {
    data: DataFile,
    pub(super) answers: AnswerTable,
    pub(super) key: KeyColumn,
    /// The file, while it is open. A regular file is closed until its turn, as there may be
    /// thousands. A pipe stays open, as it cannot be opened again.
    file: Option<AnswerFile>,
    /// How many of its answers have been read.
    read: u64,
}

/// Some pairs that follow each other. Either all of them have an answer, or none has.
struct PairBatch {
    pairs: Vec<Pair>,
    /// The answers, which are from the current source.
    records: Records,
    /// The number of the first of them in their file.
    first_answer: u64,
}

/// A join that is under way.
struct JoinRun<'a> {
    verification: &'a Verification<'a>,
    held: HeldCases,
    join: IdJoin,
    sources: Vec<AnswerSource>,
    /// The place of the source that is being read. It stays at the last one once all are read.
    current: usize,
    grader: Grader,
    /// They are kept for the whole run, so that no case is searched twice.
    optima: Optima,
    writer: JoinWriter,
    /// The digest of all that has come from pipes, which is compared with that of an earlier run.
    piped: StreamDigest,
    /// How many pairs have been made. Checkpoints and shards count pairs in place of cases.
    pairs_made: u64,
    /// How many pairs an earlier run has done.
    pairs_done: u64,
}

impl Verification<'_> {
    /// Joins the answers to the cases by the column `id`. `first` is the first file of answers.
    pub(super) fn write_by_id(
        &self,
        id: &str,
        first: AnswerFile,
        output: &mut JobOutput,
    ) -> Result<()> {
        let progress = output.progress();
        let mut piped = StreamDigest::expecting(&progress.piped);
        let mut join = IdJoin::default();
        let mut held = self.hold_cases(id, &mut join, &mut piped)?;
        self.goal_hint.see(&held.cases.boards);
        let sources = self.answer_sources(first, id, &held)?;
        let labels = row_labels(&held, &sources);
        let writer = JoinWriter::new(&self.plan, id, &held, &sources, labels, progress)?;

        let frame = writer.grades.frame();
        let mut miscounts = std::mem::take(&mut held.miscounts).into_iter();
        let first_file = &held.files[0].name;
        let mut run = JoinRun {
            verification: self,
            grader: self
                .plan
                .grader(first_file, &held.layout, Job::Solve, self.observer),
            optima: Optima::new(&held.cases.boards),
            held,
            join,
            sources,
            current: 0,
            writer,
            piped,
            pairs_made: 0,
            pairs_done: progress.cases,
        };
        // The messages about files with a wrong count of cases go out first, and then the rows.
        output.copy(frame, |observer| match miscounts.next() {
            Some(miscount) => Ok(Some(OutputChunk {
                miscount: Some(miscount),
                ..OutputChunk::default()
            })),
            None => run.next(observer),
        })
    }

    /// Opens each file of answers in turn, to choose its columns. The `first` is open already.
    fn answer_sources(
        &self,
        first: AnswerFile,
        id: &str,
        held: &HeldCases,
    ) -> Result<Vec<AnswerSource>> {
        let files = &self.plan.answer_files;
        let mut sources = vec![self.answer_source(&files[0], first, id, held)?];
        for data in &files[1..] {
            let file = self.open_answers(data)?;
            sources.push(self.answer_source(data, file, id, held)?);
        }
        Ok(sources)
    }

    /// Chooses the columns of one open `file` of answers. It must be a table with the column `id`.
    fn answer_source(
        &self,
        data: &DataFile,
        file: AnswerFile,
        id: &str,
        held: &HeldCases,
    ) -> Result<AnswerSource> {
        if let Some(error) = file.no_table_error() {
            return Err(error);
        }
        let name = file.buffer().name();
        let no_id = || no_id_column(name, id);
        let table = file.table().ok_or_else(no_id)?;
        let key = KeyColumn {
            in_cases: held.key,
            in_answers: table.header().find(id).ok_or_else(no_id)?,
        };
        let cases = CaseSide::Apart(held.header());
        let answers = self.answer_table(name, table, &file.first_records, cases)?;
        let is_pipe = file.buffer().is_pipe();
        Ok(AnswerSource {
            data: data.clone(),
            answers,
            key,
            file: if is_pipe { Some(file) } else { None },
            read: 0,
        })
    }
}

/// Which numbers the rows of a join need, besides their ids.
fn row_labels(held: &HeldCases, sources: &[AnswerSource]) -> RowLabels {
    // Answers may have a column `id` that is not the key of the join, as an API gives each reply.
    // If the cases have none, a report would take it for the case's, so the case's number is added.
    let has_other_id = |source: &AnswerSource| {
        let id = source.answers.table.header().find("id");
        id.is_some_and(|column| column != source.key.in_answers)
    };
    let cases_have_id = held
        .header()
        .is_some_and(|header| header.find("id").is_some());
    let is_id_misleading = !cases_have_id && sources.iter().any(has_other_id);
    let needs_number = held.layout.table().is_none() || is_id_misleading;
    RowLabels {
        case: needs_number && held.key != CaseKey::Number,
        sample: sources.iter().any(|source| source.answers.has_lists),
    }
}

impl JoinRun<'_> {
    /// Grades the next pairs, but for those of other shards and those that an earlier run has done,
    /// and gives their output. It is `None` once there are no more pairs.
    fn next(&mut self, observer: &dyn Observer) -> Result<Option<OutputChunk>> {
        let mut batch = self.next_pairs(observer)?;
        if batch.pairs.is_empty() {
            return Ok(None);
        }
        let destination = &self.verification.plan.options.destination;
        let shard = destination.shard.unwrap_or(Shard::WHOLE);
        let selection = shard.selection(self.pairs_made, self.pairs_done);
        self.pairs_made += batch.pairs.len() as u64;
        // Nothing is graded until a pipe has proved to be the one that the earlier run read.
        if self.pairs_made > self.pairs_done {
            self.piped.confirm()?;
        }
        batch.pairs = selection.of(batch.pairs).collect();
        let graded = self.grade(&batch, observer)?;
        Ok(Some(self.output_for(&batch, &graded)))
    }

    /// The pairs of some more answers or, after the last of them, of some cases that had none.
    fn next_pairs(&mut self, observer: &dyn Observer) -> Result<PairBatch> {
        let mut batch = self.read_answers(observer)?;
        while batch.pairs.is_empty() && self.current + 1 < self.sources.len() {
            self.sources[self.current].file = None;
            self.current += 1;
            batch = self.read_answers(observer)?;
        }
        if batch.pairs.is_empty() {
            self.piped.confirm()?;
            batch.pairs = self.join.take_unanswered(PAIRS_PER_CHUNK);
        }
        Ok(batch)
    }

    /// The next answers of the current source, and a pair for each.
    fn read_answers(&mut self, observer: &dyn Observer) -> Result<PairBatch> {
        let verification = self.verification;
        let source = &mut self.sources[self.current];
        let file = match &mut source.file {
            Some(file) => file,
            None => source.file.insert(verification.open_answers(&source.data)?),
        };
        let most_bytes = MAX_CHUNKS_OF_TEXT * verification.resources.chunk_bytes;
        let mut chunk = file.new_chunk();
        let mut count = 0;
        while count < PAIRS_PER_CHUNK
            && chunk.bytes() < most_bytes
            && file.take(None, &mut chunk, observer)?
        {
            count += 1;
        }
        if file.buffer().is_pipe() {
            for place in 0..count {
                self.piped.check(&chunk.record_for_digest(place))?;
            }
        }

        let records = source.answers.table.parse(&chunk, Selection::ALL)?;
        if verification.plan.format.needs_text() {
            file.check_text(&records)?;
        }
        if let Some(key) = records.first_new_key() {
            return Err(AnswersError::LateKey {
                file: source.answers.name.clone(),
                key: key.into(),
            }
            .into());
        }
        let catalog = self.held.layout.catalog();
        let mut pairs = self.join.look_up(&records, source.key, catalog);
        // At the end of the file, `take` has added an empty record that is no answer.
        pairs.truncate(count);
        let first_answer = source.read + 1;
        source.read += pairs.len() as u64;
        Ok(PairBatch {
            pairs,
            records,
            first_answer,
        })
    }

    /// Grades a batch. An answer that is a list of replies gets a row for each.
    fn grade(&mut self, batch: &PairBatch, observer: &dyn Observer) -> Result<GradedRows> {
        let source = &self.sources[self.current];
        let answers = AnswerRows {
            records: &batch.records,
            columns: source.answers.columns,
            id_column: Some(source.key.in_answers),
        };
        let sheet = Gradesheet::of_table(batch.pairs.iter().copied(), answers);
        if let Some(place) = sheet.first_with_several_replies() {
            let number = batch.first_answer + place as u64;
            let writer = &self.writer.grades;
            writer.check_list_is_allowed(&source.answers.name, number)?;
        }
        let mut graded = GradedRows::default();
        sheet.grade(
            &self.grader,
            self.verification.solver,
            &self.held.cases.boards,
            &mut self.optima,
            Context::alone(observer),
            &mut |more| graded.append(more),
        )?;
        Ok(graded)
    }

    /// The text and the counts of a batch's `graded` rows, with messages for the first few pairs
    /// that are invalid.
    fn output_for(&self, batch: &PairBatch, graded: &GradedRows) -> OutputChunk {
        let mut faults = Vec::new();
        for (&pair, grade) in graded.pairs.iter().zip(&graded.grades) {
            // A pair gets one message, however many replies it has. `sample` numbers those from 1.
            let is_first_reply = grade.sample.is_none_or(|sample| sample == 1);
            if grade.verdict == Verdict::Invalid && is_first_reply && faults.len() < MAX_MESSAGES {
                faults.push(self.fault_message(batch, pair, grade));
            }
        }
        let writer = &self.writer;
        OutputChunk {
            text: writer.rows(&self.held, self.current, &batch.records, graded),
            rows: graded.grades.len() as u64,
            counts: writer.grades.counts(&graded.grades, &self.grader),
            last_case: self.pairs_made,
            piped: self.piped.is_confirmed().then(|| self.piped.digest()),
            faults,
            ..OutputChunk::default()
        }
    }

    /// Where and why a pair is invalid: its case is no board, or its answer has no case.
    fn fault_message(&self, batch: &PairBatch, pair: Pair, grade: &Grade) -> String {
        if let Some(case) = pair.case()
            && let Err(fault) = self.held.cases.boards.case(case)
        {
            return fault.message(self.held.file_of(case));
        }
        let file = &self.sources[self.current].answers.name;
        let number = batch.first_answer + pair.answer().unwrap_or(0) as u64;
        format!("{file}: answer {number}: {}", grade.detail)
    }
}
