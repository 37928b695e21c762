//! Answers that are joined to the cases by a column. The cases are held in memory, and the answers
//! are streamed, one file after another.

use std::sync::Arc;

use super::Verification;
use super::joined_rows::RowWriter;
use super::samples::SampleColumn;
use super::score::tally;
use crate::base::{Error, Observer, Result};
use crate::engine::grade::{Grader, Verdict};
use crate::engine::solver::any_size;
use crate::read::{
    AnswerColumns, AnswerFile, CaseFile, CaseSide, Cases, Chunk, DataFile, Header, Layout, Records,
    Selection, Table,
};
use crate::run::Shard;
use crate::run::digest::StreamDigest;
use crate::run::inputs::{Inputs, OpenInput};
use crate::run::output::{JobOutput, MAX_MESSAGES, OutputChunk, Work};
use crate::run::pairing::{AnswerBatch, CaseKey, IdJoin, JoinedGrades, KeyColumn, Pair};
use crate::write::Output;

/// How many answers are graded between two chances to save a checkpoint.
const PAIRS_PER_CHUNK: usize = 4096;

/// All the cases of a join.
pub(super) struct HeldCases {
    pub(super) cases: Cases,
    /// That of the first file. The others have the same format and columns.
    pub(super) layout: Layout,
    pub(super) key: CaseKey,
    /// The name of each file, with the place of its first case.
    files: Vec<(String, usize)>,
    /// The name and table of each file, if they are tables.
    pub(super) tables: Vec<(String, Table)>,
    miscounts: Vec<String>,
}

impl HeldCases {
    pub(super) fn header(&self) -> Option<&Header> {
        self.layout.own_columns().map(Table::header)
    }

    /// The name of the file that has the case at this place.
    pub(super) fn file_of(&self, case: usize) -> &str {
        &self.files[self.files.partition_point(|(_, first)| *first <= case) - 1].0
    }
}

/// What a join needs to know of a file of cases.
struct CaseSource {
    key: Option<CaseKey>,
    is_pipe: bool,
}

/// A file of answers, whose columns have been chosen.
pub(super) struct AnswerSource {
    data: DataFile,
    pub(super) name: String,
    pub(super) table: Table,
    pub(super) key: KeyColumn,
    columns: AnswerColumns,
    has_lists: bool,
    /// A regular file is closed until its turn, as there may be thousands.
    file: Option<AnswerFile>,
    /// How many of its answers have been read.
    read: u64,
}

struct JoinRun<'a> {
    verification: &'a Verification<'a>,
    held: HeldCases,
    join: IdJoin,
    sources: Vec<AnswerSource>,
    /// The place of the source that is being read. It stays at the last one once all are read.
    current: usize,
    grader: Grader,
    samples: SampleColumn,
    writer: RowWriter,
    /// Whether the answers' columns must become text, as they must for any output but CSV.
    needs_text: bool,
    piped: StreamDigest,
    /// How many pairs have been made, and how many an earlier run has done. Shards count pairs too.
    pairs: u64,
    done: u64,
}

fn no_id(file: &str, id: &str) -> Error {
    Error::Usage(format!(
        "{file}: --id-column {id:?} is not among the columns"
    ))
}

impl Verification<'_> {
    /// `first` is the first file of answers.
    pub(super) fn write_by_id(
        &self,
        id: &str,
        first: AnswerFile,
        format: Output,
        output: &mut JobOutput,
    ) -> Result<()> {
        let mut piped = StreamDigest::expecting(&output.progress().piped);
        let needs_text = format.needs_text();
        let mut join = IdJoin::default();
        let mut held = self.hold_cases(id, needs_text, &mut join, &mut piped)?;
        self.goal_hint.see(&held.cases.boards);

        let mut first = Some(first);
        let mut sources = Vec::new();
        for data in self.run.answer_files()? {
            let file = match first.take() {
                Some(file) => file,
                None => self.open_answers(&data)?,
            };
            sources.push(self.answer_source(data, file, id, &held)?);
        }

        // An answer's own `id`, as an API gives each reply, would pass for that of its case in a report.
        let has_own_id = |source: &AnswerSource| {
            source
                .table
                .header()
                .find("id")
                .is_some_and(|column| column != source.key.in_answers)
        };
        let cases_have_id = held
            .header()
            .is_some_and(|header| header.find("id").is_some());
        let is_id_misleading = !cases_have_id && sources.iter().any(has_own_id);
        let needs_case =
            (held.layout.table().is_none() || is_id_misleading) && held.key != CaseKey::Number;
        let columns = self
            .run
            .columns_or_usual(needs_case, sources.iter().any(|source| source.has_lists));
        let samples = SampleColumn::new(self.run, &columns);
        samples.check_resumed(output.progress())?;
        let writer = RowWriter::new(format, id, &held, &sources, columns)?;

        let miscounts = std::mem::take(&mut held.miscounts).into_iter();
        let miscounts = miscounts.map(|miscount| OutputChunk {
            miscount: Some(miscount),
            ..OutputChunk::default()
        });
        let mut opening = miscounts;
        let frame = writer.frame();
        let mut run = JoinRun {
            verification: self,
            grader: self.grader(&held.files[0].0, &held.layout, false),
            held,
            join,
            sources,
            current: 0,
            samples,
            writer,
            needs_text,
            piped,
            pairs: 0,
            done: output.progress().cases,
        };
        output.copy(frame, |observer| match opening.next() {
            Some(chunk) => Ok(Some(chunk)),
            None => run.next(observer),
        })
    }

    /// Reads all the cases, and gives them to `join`. If the output `needs_text`, their columns must be UTF-8.
    fn hold_cases(
        &self,
        id: &str,
        needs_text: bool,
        join: &mut IdJoin,
        piped: &mut StreamDigest,
    ) -> Result<HeldCases> {
        let prepare = |file: &CaseFile| {
            let layout = file.layout();
            let header = layout.own_columns().map(Table::header);
            let key = CaseKey::named(id, header, layout.board_column());
            if key.is_none() && !file.is_empty() {
                return Err(no_id(file.name(), id));
            }
            if needs_text {
                file.check_header_text()?;
            }
            // The reader refuses files whose headers differ.
            let names = header
                .map(|header| header.own().names().join(&b','))
                .unwrap_or_default();
            Ok((
                CaseSource {
                    key,
                    is_pipe: file.buffer().is_pipe(),
                },
                crate::write::Frame {
                    header: names,
                    ..Default::default()
                },
            ))
        };
        let mut inputs = Inputs::new(
            &self.run.input,
            self.run.hints()?,
            Output::Csv,
            &prepare,
            &self.resources,
        )?;
        let mut cases = Cases::default();
        let mut files: Vec<(Arc<OpenInput<CaseSource>>, usize)> = Vec::new();
        let mut miscounts = Vec::new();
        while let Some(work) = inputs.next(self.observer)? {
            let (input, chunk) = match work {
                Work::Task(task) => (task.input, task.chunk),
                Work::Start(_) => continue,
                Work::Ready(end) => {
                    miscounts.extend(end.miscount);
                    continue;
                }
            };
            if files
                .last()
                .is_none_or(|(last, _)| !Arc::ptr_eq(last, &input))
            {
                files.push((input.clone(), cases.boards.len()));
            }
            let first = &files[0].0;
            if input.layout.format != first.layout.format {
                return Err(Error::Usage(format!(
                    "{} and {} have different formats, and --id-column needs all the cases in one",
                    first.name, input.name
                )));
            }
            if input.task.is_pipe {
                piped.check(&chunk.text)?;
            }
            // The held records grow, so the text is checked in a parse of this chunk alone.
            if needs_text && str::from_utf8(&chunk.text).is_err() {
                let records = input
                    .layout
                    .parse(&chunk, Selection::ALL, any_size)?
                    .records;
                records
                    .check_text()
                    .map_err(|flaw| chunk.error(&input.name, flaw))?;
            }
            input
                .layout
                .parse_into(&mut cases, &chunk, Selection::ALL, any_size)?;
            cases
                .records
                .check_keys()
                .map_err(|flaw| chunk.error(&input.name, flaw))?;
            let key = input.task.key.ok_or_else(|| no_id(&input.name, id))?;
            join.index(&cases, key)
                .map_err(|cause| Error::Usage(format!("{}: {cause}", input.name)))?;
        }
        let Some(first) = inputs.first() else {
            return Err(Error::Usage(
                "there are no cases to join the answers to".into(),
            ));
        };
        let mut tables = Vec::new();
        for input in std::iter::once(first).chain(files.iter().map(|(input, _)| &**input)) {
            tables.extend(
                input
                    .layout
                    .table()
                    .map(|table| (input.name.clone(), table.clone())),
            );
        }
        let mut files: Vec<_> = files
            .into_iter()
            .map(|(input, start)| (input.name.clone(), start))
            .collect();
        if files.is_empty() {
            files.push((first.name.clone(), 0));
        }
        let key = first.task.key.ok_or_else(|| no_id(&first.name, id))?;
        Ok(HeldCases {
            cases,
            layout: first.layout.clone(),
            key,
            files,
            tables,
            miscounts,
        })
    }

    fn answer_source(
        &self,
        data: DataFile,
        file: AnswerFile,
        id: &str,
        held: &HeldCases,
    ) -> Result<AnswerSource> {
        let name = file.buffer().name().to_owned();
        let Some(table) = file.table().cloned() else {
            return Err(file.no_table_error().unwrap_or_else(|| no_id(&name, id)));
        };
        let in_answers = table.header().find(id).ok_or_else(|| no_id(&name, id))?;
        let cases = CaseSide::Apart(held.header());
        let columns = self.answer_columns(&name, table.header(), &file.first_records, cases)?;
        Ok(AnswerSource {
            data,
            name,
            table,
            key: KeyColumn {
                in_cases: held.key,
                in_answers,
            },
            columns,
            has_lists: columns.has_lists(&file.first_records),
            file: file.buffer().is_pipe().then_some(file),
            read: 0,
        })
    }
}

impl JoinRun<'_> {
    /// The output for some more answers or, after the last of them, for some cases that had none.
    fn next(&mut self, observer: &dyn Observer) -> Result<Option<OutputChunk>> {
        let (mut records, mut pairs) = self.read_answers(observer)?;
        while pairs.is_empty() && self.current + 1 < self.sources.len() {
            self.sources[self.current].file = None;
            self.current += 1;
            (records, pairs) = self.read_answers(observer)?;
        }
        let source = &mut self.sources[self.current];
        let first_answer = source.read + 1;
        source.read += pairs.len() as u64;
        if pairs.is_empty() {
            self.piped.confirm()?;
            pairs = self.join.take_unanswered(PAIRS_PER_CHUNK);
        }
        if pairs.is_empty() {
            return Ok(None);
        }
        let shard = self
            .verification
            .run
            .destination
            .shard
            .unwrap_or(Shard::WHOLE);
        let selection = shard.selection(self.pairs, self.done);
        self.pairs += pairs.len() as u64;
        if self.pairs > self.done {
            self.piped.confirm()?;
        }
        let pairs: Vec<Pair> = selection.of(pairs).collect();
        self.grade(&pairs, &records, first_answer, observer)
            .map(Some)
    }

    /// The next answers of the current source, and a pair for each.
    fn read_answers(&mut self, observer: &dyn Observer) -> Result<(Records, Vec<Pair>)> {
        let source = &mut self.sources[self.current];
        let file = match &mut source.file {
            Some(file) => file,
            None => source
                .file
                .insert(self.verification.open_answers(&source.data)?),
        };
        let most_bytes = 8 * self.verification.resources.chunk_bytes;
        let mut chunk = Chunk::default();
        let mut count = 0;
        while count < PAIRS_PER_CHUNK
            && chunk.text.len() < most_bytes
            && file.take(None, &mut chunk, observer)?
        {
            count += 1;
        }
        if file.buffer().is_pipe() {
            self.piped.check(&chunk.text)?;
        }
        let records = source.table.parse(&chunk, Selection::ALL)?;
        if self.needs_text {
            file.check_text(&records)?;
        }
        if let Some(key) = records.first_new_key() {
            return Err(Error::Usage(format!(
                "{}: the key {key:?} is in none of the first records, so it has no column: add it to the first one",
                source.name
            )));
        }
        let mut pairs = self
            .join
            .look_up(&records, source.key, self.held.layout.catalog());
        // The end of the file leaves an empty record.
        pairs.truncate(count);
        Ok((records, pairs))
    }

    /// The output for some pairs. `first_answer` is the number of the first of `records` in its file.
    fn grade(
        &mut self,
        pairs: &[Pair],
        records: &Records,
        first_answer: u64,
        observer: &dyn Observer,
    ) -> Result<OutputChunk> {
        let source = &self.sources[self.current];
        let batch = AnswerBatch {
            records,
            key: source.key,
            columns: source.columns,
        };
        let solver = self.verification.solver;
        let JoinedGrades { pairs, grades } = self.join.grade(
            &self.held.cases,
            pairs,
            batch,
            &self.grader,
            solver,
            observer,
        )?;

        let mut faults = Vec::new();
        for (pair, grade) in pairs.iter().zip(&grades) {
            let number = first_answer + pair.answer.unwrap_or(0) as u64;
            if grade.sample == Some(2) {
                self.samples.admit_list(&source.name, number)?;
            } else if grade.verdict == Verdict::Invalid
                && grade.sample <= Some(1)
                && faults.len() < MAX_MESSAGES
            {
                faults.push(
                    match pair
                        .case
                        .map(|case| (case, self.held.cases.boards.case(case)))
                    {
                        Some((case, Err(fault))) => fault.message(self.held.file_of(case)),
                        _ => format!("{}: answer {number}: {}", source.name, grade.detail),
                    },
                );
            }
        }
        let mut counts = tally(&grades, self.grader.finds_every_optimum());
        counts.push(self.samples.count(&grades));
        Ok(OutputChunk {
            text: self
                .writer
                .write(&self.held, self.current, records, &pairs, &grades),
            rows: grades.len() as u64,
            counts,
            last_case: self.pairs,
            piped: self.piped.is_confirmed().then(|| self.piped.digest()),
            faults,
            ..OutputChunk::default()
        })
    }
}
