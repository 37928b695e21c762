//! Answers that are joined to the cases by a column. The cases are held in memory, and the answers
//! are streamed.

use foldhash::HashMap;

use super::key::{CaseKey, Key, KeyColumn};
use super::score::tally;
use super::{Verification, names};
use crate::grade::{Grader, Optima};
use crate::io::{
    AnswerColumns, AnswerFile, Buffer, CaseFile, Cases, Chunk, Header, Layout, Records, Selection, Table,
    TableWriter, any_size,
};
use crate::jobs::output::{JobOutput, MAX_MESSAGES, OutputChunk};
use crate::pipeline::StreamDigest;
use crate::results::{CaseRows, grade_batch};
use crate::text::quoted;
use crate::{Claim, Error, Grade, GradeColumn, Observer, Output, Result, Shard, Values, Verdict};

/// How many rows are graded between two chances to save a checkpoint.
const ROWS_PER_CHUNK: usize = 4096;
/// What the name of an answer's column gets in front of it if the cases have that name too.
const ANSWER_PREFIX: &str = "answer_";

/// One row of the output, by the places of its case and its answer. It has at least one of them.
#[derive(Clone, Copy)]
struct Row {
    case: Option<usize>,
    answer: Option<usize>,
}

/// All the cases, by their keys.
struct IndexedCases {
    file: CaseFile,
    cases: Cases,
    places: HashMap<Key, usize>,
}

struct Join<'a> {
    verification: &'a Verification<'a>,
    indexed: IndexedCases,
    /// Whether each case has had an answer, and how far the search for those without has come.
    is_answered: Vec<bool>,
    next_unanswered: usize,
    answers: AnswerFile,
    table: Table,
    key: KeyColumn,
    /// The own column of the cases that has their keys, if one does.
    own_key: Option<usize>,
    claims: AnswerColumns,
    grader: Grader,
    optima: Optima,
    columns: Vec<GradeColumn>,
    writer: TableWriter,
    piped: StreamDigest,
    /// How many rows have been made, and how many an earlier run has done. Shards count rows too.
    rows: u64,
    done: u64,
}

impl Verification<'_> {
    pub(super) fn write_by_id(
        &self,
        id: &str,
        answers: AnswerFile,
        format: Output,
        output: &mut JobOutput,
    ) -> Result<()> {
        let name = answers.buffer().name();
        let no_id = |name: &str| Error::Usage(format!("{name}: --id-column {id:?} is not among the columns"));
        let table = answers
            .table()
            .cloned()
            .ok_or_else(|| answers.no_table_error().unwrap_or_else(|| no_id(name)))?;
        let file = CaseFile::open(
            Buffer::open(&self.run.input.paths()[0], &self.resources.disk)?,
            self.run.input.hints()?,
            self.observer,
        )?;
        let in_cases = CaseKey::named(id, file.layout()).ok_or_else(|| no_id(file.name()))?;
        let key = KeyColumn { in_cases, in_answers: table.header().find(id).ok_or_else(|| no_id(name))? };
        let own = file.layout().table().map(Table::header).cloned();
        let claims = self.answer_columns(name, table.header(), own.as_ref())?;
        self.warn_of_replies(name, claims, table.header(), &answers.first_records);

        let own = own.unwrap_or_default().own();
        let own_key = own.find(id);
        let needs_case = own.len() == 0 && in_cases != CaseKey::Number;
        let columns = self.run.columns_or_usual(needs_case.then_some(GradeColumn::Case));
        let is_from_json = table.is_json() || file.layout().table().is_some_and(Table::is_json);
        let header = joined_header(&own, &table.header().own(), own_key.map(|_| key.in_answers));
        let writer = TableWriter::after(format, &header, is_from_json, &names(&columns));

        let (grader, mut piped) = (
            self.grader(file.name(), file.layout(), false),
            StreamDigest::expecting(&output.progress().piped),
        );
        let indexed = self.index(file, in_cases, &mut piped)?;
        self.goal_hint.see(&indexed.cases.boards);
        let mut first = Some(OutputChunk {
            miscount: indexed.file.miscount(self.observer),
            ..OutputChunk::header(writer.header())
        });
        let (is_answered, optima) =
            (vec![false; indexed.cases.boards.len()], Optima::new(&indexed.cases.boards));
        let done = output.progress().cases;
        let mut join = Join {
            verification: self,
            indexed,
            is_answered,
            next_unanswered: 0,
            answers,
            table,
            key,
            own_key,
            claims,
            grader,
            optima,
            columns,
            writer,
            piped,
            rows: 0,
            done,
        };
        output.copy(|observer| first.take().map_or_else(|| join.next(observer), |header| Ok(Some(header))))
    }

    /// Reads all the cases. It is an error if two have the same key.
    fn index(&self, mut file: CaseFile, key: CaseKey, piped: &mut StreamDigest) -> Result<IndexedCases> {
        let (mut cases, mut places) = (Cases::default(), HashMap::default());
        while let Some(chunk) = file.next_chunk(self.resources.chunk_bytes, usize::MAX, self.observer)? {
            if file.buffer().is_pipe() {
                piped.check(&chunk.text)?;
            }
            let start = cases.boards.len();
            file.layout().parse_into(&mut cases, &chunk, Selection::ALL, any_size)?;
            cases.records.check_keys().map_err(|flaw| chunk.error(file.name(), flaw))?;
            for index in start..cases.boards.len() {
                if let Some(earlier) = key.of(&cases, index).and_then(|key| places.insert(key, index)) {
                    let (name, earlier, case) = (file.name(), earlier + 1, index + 1);
                    let id = if let Some(Key::Text(id)) = key.of(&cases, index) {
                        format!("id {}", quoted(&id))
                    } else {
                        "board".into()
                    };
                    return Err(Error::Usage(format!(
                        "{name}: cases {earlier} and {case} have the same {id}, so --id-column cannot tell their answers apart"
                    )));
                }
            }
        }
        Ok(IndexedCases { file, cases, places })
    }
}

/// The cases' names, and then those of the answers but for `left_out`.
fn joined_header(cases: &Header, answers: &Header, left_out: Option<usize>) -> Header {
    let names = answers.strings().into_iter().enumerate().filter(|(column, _)| Some(*column) != left_out);
    cases.with(names.map(|(_, name)| name), ANSWER_PREFIX)
}

impl Join<'_> {
    fn layout(&self) -> &Layout {
        self.indexed.file.layout()
    }

    /// The output for some more answers or, after the last of them, for some cases that had none.
    fn next(&mut self, observer: &dyn Observer) -> Result<Option<OutputChunk>> {
        let (records, mut rows) = self.read_answers(observer)?;
        if rows.is_empty() {
            self.piped.confirm()?;
            let unanswered =
                (self.next_unanswered..self.is_answered.len()).filter(|&case| !self.is_answered[case]);
            rows.extend(unanswered.take(ROWS_PER_CHUNK).map(|case| Row { case: Some(case), answer: None }));
            let Some(Row { case: Some(last), .. }) = rows.last() else { return Ok(None) };
            self.next_unanswered = last + 1;
        }
        let (before, shard) = (self.rows, self.verification.run.destination.shard.unwrap_or(Shard::WHOLE));
        self.rows += rows.len() as u64;
        let rows = Vec::from_iter(Selection::of_shard(shard, before, self.done).of(rows));
        let mut chunk =
            OutputChunk { rows: rows.len() as u64, last_case: self.rows, ..OutputChunk::default() };
        if self.rows > self.done {
            self.piped.confirm()?;
        }
        chunk.piped = self.piped.is_confirmed().then(|| self.piped.digest());
        let grades = self.grade(&rows, &records, observer)?;
        chunk.counts = tally(&grades, self.grader.finds_every_optimum());
        let invalid = rows.iter().zip(&grades).filter(|(_, grade)| grade.verdict == Verdict::Invalid);
        chunk.faults =
            invalid.take(MAX_MESSAGES).map(|(row, grade)| self.fault(*row, before, grade)).collect();
        let mut grades = &grades[..];
        for run in rows.chunk_by(|one, other| one.case.is_some() == other.case.is_some()) {
            chunk.text.extend(self.write(run, &records, grades.split_off(..run.len()).unwrap_or_default()));
        }
        Ok(Some(chunk))
    }

    /// The next answers, and a row for each.
    fn read_answers(&mut self, observer: &dyn Observer) -> Result<(Records, Vec<Row>)> {
        let (mut chunk, mut count) = (Chunk::default(), 0);
        let most_bytes = 8 * self.verification.resources.chunk_bytes;
        while count < ROWS_PER_CHUNK
            && chunk.text.len() < most_bytes
            && self.answers.take(None, &mut chunk, observer)?
        {
            count += 1;
        }
        if self.answers.buffer().is_pipe() {
            self.piped.check(&chunk.text)?;
        }
        let records = self.table.parse(&chunk, Selection::ALL)?;
        if let Some(key) = records.first_new_key() {
            let name = self.answers.buffer().name();
            return Err(Error::Usage(format!(
                "{name}: the key {key:?} is in none of the first records, so it has no column: add it to the first one"
            )));
        }
        let case_of = |answer| {
            self.indexed.places.get(&self.key.of_answer(records.get(answer), self.layout())?).copied()
        };
        let rows =
            Vec::from_iter((0..count).map(|answer| Row { case: case_of(answer), answer: Some(answer) }));
        rows.iter().filter_map(|row| row.case).for_each(|case| self.is_answered[case] = true);
        Ok((records, rows))
    }

    fn grade(&mut self, rows: &[Row], records: &Records, observer: &dyn Observer) -> Result<Vec<Grade>> {
        let answer = |row: &Row| row.answer.map(|answer| records.get(answer));
        let claim = |row: &Row| {
            Some((row.case?, answer(row).map_or(Claim::NOTHING, |record| self.claims.claim(record))))
        };
        let (solver, claims) = (self.verification.solver, Vec::from_iter(rows.iter().filter_map(claim)));
        let mut grades = self
            .grader
            .grade_joined(solver, &self.indexed.cases.boards, &mut self.optima, claims, observer)?
            .into_iter();
        let unknown = |row: &Row| {
            let id = answer(row).map(|record| quoted(&record.text(self.key.in_answers))).unwrap_or_default();
            let cause = answer(row).and_then(|record| record.fault());
            Grade::new(Verdict::Invalid, None, cause.map_or(format!("no case has the id {id}"), String::from))
        };
        Ok(rows
            .iter()
            .map(|row| row.case.and_then(|_| grades.next()).unwrap_or_else(|| unknown(row)))
            .collect())
    }

    /// The message for an invalid row of a chunk. `before` counts the rows of earlier chunks.
    fn fault(&self, row: Row, before: u64, grade: &Grade) -> String {
        match row.case.and_then(|case| self.indexed.cases.boards.case(case).err()) {
            Some(fault) => fault.message(self.indexed.file.name()),
            None => format!(
                "{}: answer {}: {}",
                self.answers.buffer().name(),
                before + 1 + row.answer.unwrap_or(0) as u64,
                grade.detail
            ),
        }
    }

    /// The text of some rows, which all have a case or all lack one, and likewise an answer.
    fn write(&self, rows: &[Row], records: &Records, grades: &[Grade]) -> Vec<u8> {
        let IndexedCases { file, cases, .. } = &self.indexed;
        let of_cases: Option<Vec<usize>> = rows.iter().map(|row| row.case).collect();
        let of_answers: Option<Vec<usize>> = rows.iter().map(|row| row.answer).collect();
        let case_rows = of_cases.as_deref().map(|indices| CaseRows {
            file: Some(file.name()),
            ..CaseRows::in_memory(&cases.boards, indices)
        });
        let in_cases = |column| Some(self.writer.own_column(&cases.records, column, of_cases.as_ref()?));
        let in_answers = |column| Some(self.writer.own_column(records, column, of_answers.as_ref()?));
        let unknown_id = || Some(records.column(self.key.in_answers, of_answers.clone()?));
        // The id appears once, and comes from whichever side the row has.
        let id = || match (self.own_key, self.key.in_cases) {
            (Some(column), _) => in_cases(column).or_else(unknown_id),
            (None, CaseKey::Number) => case_rows.map(|rows| rows.numbers()).or_else(unknown_id),
            (None, _) => case_rows.map(|rows| rows.boards()).or_else(unknown_id),
        };
        let own = (0..self.layout().table().map_or(0, |table| table.header().own().len()))
            .map(|column| if Some(column) == self.own_key { id() } else { in_cases(column) });
        let theirs = (0..self.table.header().own().len())
            .filter(|&column| column != self.key.in_answers || self.own_key.is_none())
            .map(|column| if column == self.key.in_answers { id() } else { in_answers(column) });
        let joined = own.chain(theirs).map(|values| values.unwrap_or_else(|| Values::empty(rows.len())));
        self.writer
            .write(&Vec::from_iter(joined.chain(grade_batch(&self.columns, case_rows, grades).into_values())))
    }
}
