//! Answers in a table that is held in memory, which are chosen, paired and graded as those of a file are.

use super::{AnswerBatch, CaseKey, IdJoin, JoinedGrades, KeyColumn, OrderCheck, Pair};
use crate::base::Spelling;
use crate::base::error::OptionsError;
use crate::base::{Error, Observer, Result};
use crate::columns::GradeColumn;
use crate::columns::{CaseRows, RecordBatch, grade_batch};
use crate::engine::grade::{Grade, Grader, Rubric};
use crate::engine::solver::Solver;
use crate::read::{
    AnswerColumns, AnswerOptions, CaseSide, Chunk, Records, Selection, Table, TableCases,
    TableReading,
};
use crate::run::VerifyRun;

enum Pairing {
    InOrder(OrderCheck),
    ById(KeyColumn),
}

/// Which columns of a table hold its answers, and which case each is for. Rows are JSON Lines, as for a
/// [`TableReading`].
pub struct AnswerReading {
    run: VerifyRun,
    spelling: Spelling,
    rubric: Rubric,
    table: Table,
    columns: AnswerColumns,
    pairing: Pairing,
}

/// The grades of some answers. An answer that is a list of replies has a row for each.
#[non_exhaustive]
pub struct TableGrades {
    /// The columns that may be [shown](AnswerReading::shown_columns), in batches of rows that follow each other. There is at least one.
    pub batches: Vec<RecordBatch>,
    /// Each row's grade.
    pub grades: Vec<Grade>,
    /// The place of each row's case, unless its id is unknown.
    pub cases: Vec<Option<usize>>,
    /// The place of each row's answer, unless its case has none.
    pub answers: Vec<Option<usize>>,
    /// Whether any answer is a list of replies.
    pub has_lists: bool,
}

impl AnswerReading {
    /// The files of `run` are not used. `is_with_cases` says whether the answers are columns of the cases' own table.
    /// The grades name options with this `spelling`.
    ///
    /// `names` and `first_rows` are those of the answers. It is an error if they could be in either of two columns.
    pub fn new(
        run: &VerifyRun,
        spelling: Spelling,
        is_with_cases: bool,
        names: &[String],
        first_rows: &[u8],
        cases: &TableReading,
    ) -> Result<Self> {
        for column in [GradeColumn::File, GradeColumn::AnswerFile] {
            if run.columns.contains(&column) {
                return Err(OptionsError::ColumnNeedsFiles {
                    column: column.name(),
                }
                .into());
            }
        }
        let rubric = run.rubric();
        let named = [&run.moves_column, &run.steps_column, &run.id_column];
        let table = Table::of_rows(
            names,
            first_rows,
            &Vec::from_iter(named.into_iter().flatten().map(String::as_str)),
        );
        let options = AnswerOptions {
            moves_column: run.moves_column.as_deref(),
            steps_column: run.steps_column.as_deref(),
            extracts: rubric.extract.is_some(),
            can_name_columns: true,
        };
        let side = if is_with_cases {
            CaseSide::SameTable
        } else {
            CaseSide::Apart(Some(cases.header()))
        };
        let columns =
            AnswerColumns::choose(table.header(), &parse(&table, first_rows)?, options, side);
        let columns = columns.map_err(|cause| Error::Usage(cause.to_string()))?;

        let board_column = cases.layout.board_column();
        let pairing = match &run.id_column {
            None if is_with_cases => Pairing::InOrder(OrderCheck::default()),
            None => Pairing::InOrder(OrderCheck::new(
                Some(cases.header()),
                board_column,
                table.header(),
            )),
            Some(id) => {
                let in_cases = CaseKey::named(id, Some(cases.header()), board_column);
                let Some((in_cases, in_answers)) = in_cases.zip(table.header().find(id)) else {
                    let cause = format!(
                        "--id-column {id:?} must be a column of both the cases and the answers"
                    );
                    return Err(Error::Usage(cause));
                };
                Pairing::ById(KeyColumn {
                    in_cases,
                    in_answers,
                })
            }
        };
        Ok(Self {
            run: run.clone(),
            spelling,
            rubric,
            table,
            columns,
            pairing,
        })
    }

    /// The columns of every batch of grades: all that may be shown.
    fn all_columns(&self) -> Vec<GradeColumn> {
        self.run.columns_or_usual(true, true)
    }

    /// The names of the columns to show, once it is known whether any answer is a list of replies.
    pub fn shown_columns(&self, has_lists: bool) -> Vec<&'static str> {
        // Rows go with cases one for one, unless there are lists. In a join, the id tells them apart.
        let needs_case = has_lists && self.run.id_column.is_none();
        let columns = self.run.columns_or_usual(needs_case, has_lists);
        columns.iter().map(|column| column.name()).collect()
    }

    fn keys(&self) -> Vec<KeyColumn> {
        match &self.pairing {
            Pairing::InOrder(check) => check.keys().collect(),
            Pairing::ById(key) => vec![*key],
        }
    }

    /// The places of the answers' columns that the grades depend on. Rows need have no others.
    pub fn columns(&self) -> Vec<usize> {
        let keys = self.keys().into_iter().map(|key| key.in_answers);
        self.table
            .header()
            .own_columns_of(self.columns.all().chain(keys).collect())
    }

    /// The places of the columns that say which case is which. The cases must be read with these too.
    pub fn case_columns(&self, cases: &TableReading) -> Vec<usize> {
        let column = |key: KeyColumn| {
            if let CaseKey::Column(column) = key.in_cases {
                Some(column)
            } else {
                None
            }
        };
        cases
            .header()
            .own_columns_of(self.keys().into_iter().filter_map(column).collect())
    }

    /// The place of the column of moves, if there is one and it is not within another.
    pub fn moves_column(&self) -> Option<usize> {
        self.columns
            .moves()
            .filter(|&column| column < self.table.header().own().len())
    }

    /// A guess that had to be made, which the user should hear of.
    pub fn warning(&self) -> Option<String> {
        self.columns.warning(self.table.header())
    }

    /// Grades some `rows` of answers. A join takes all the cases and all the answers at once. Otherwise there is a
    /// row for each of `cases`, and `start` says how many came before them.
    pub fn grade(
        &self,
        solver: &Solver,
        reading: &TableReading,
        TableCases(cases): &TableCases,
        rows: &[u8],
        start: u64,
        observer: &dyn Observer,
    ) -> Result<TableGrades> {
        let records = parse(&self.table, rows)?;
        let catalog = reading.layout.catalog();
        let JoinedGrades { pairs, grades } = match &self.pairing {
            Pairing::InOrder(_) if records.len() != cases.boards.len() => {
                let (boards, answers) = (cases.boards.len(), records.len());
                return Err(Error::Usage(format!(
                    "there are {boards} boards, but {answers} answers"
                )));
            }
            Pairing::InOrder(check) => {
                check.check(cases, &records, catalog).map_err(|misplaced| {
                    let cause = misplaced.cause(start + 1 + misplaced.index as u64);
                    Error::Usage(format!("the answers are {cause}: {}", misplaced.advice()))
                })?;
                let mut claims = Vec::with_capacity(records.len());
                for (case, record) in records.iter().enumerate() {
                    self.columns.push_claims(record, case, &mut claims);
                }
                let pairs = claims.iter().map(|claim| Pair {
                    case: Some(claim.case),
                    answer: Some(claim.case),
                });
                let pairs = pairs.collect();
                JoinedGrades {
                    pairs,
                    grades: self
                        .rubric
                        .grade_claims(solver, &cases.boards, claims, observer)?,
                }
            }
            &Pairing::ById(key) => {
                let mut join = IdJoin::default();
                join.index(cases, key.in_cases)
                    .map_err(|cause| Error::Usage(cause.to_string()))?;
                let mut pairs = join.look_up(&records, key, catalog);
                pairs.extend(join.take_unanswered(usize::MAX));
                let batch = AnswerBatch {
                    records: &records,
                    key,
                    columns: self.columns,
                };
                join.grade(
                    cases,
                    &pairs,
                    batch,
                    &Grader::new(self.rubric.clone()),
                    solver,
                    observer,
                )?
            }
        };
        let places = Vec::from_iter(pairs.iter().map(|pair| pair.case));
        Ok(TableGrades {
            batches: self.batches(
                CaseRows {
                    first_case: start + 1,
                    ..CaseRows::in_memory(&cases.boards, &[])
                },
                &places,
                &grades,
            ),
            grades,
            cases: places,
            answers: pairs.iter().map(|pair| pair.answer).collect(),
            has_lists: self.columns.has_lists(&records),
        })
    }

    /// A batch for each run of rows that all have a case among `rows`, or all lack one.
    fn batches(
        &self,
        rows: CaseRows,
        places: &[Option<usize>],
        mut grades: &[Grade],
    ) -> Vec<RecordBatch> {
        if places.is_empty() {
            return vec![grade_batch(
                &self.all_columns(),
                Some(rows),
                None,
                grades,
                self.spelling,
            )];
        }
        let mut batches = Vec::new();
        for run in places.chunk_by(|one, other| one.is_some() == other.is_some()) {
            let (own_grades, rest) = grades.split_at(run.len());
            grades = rest;
            let indices: Option<Vec<usize>> = run.iter().copied().collect();
            let rows = indices
                .as_deref()
                .map(|indices| CaseRows { indices, ..rows });
            batches.push(grade_batch(
                &self.all_columns(),
                rows,
                None,
                own_grades,
                self.spelling,
            ));
        }
        batches
    }
}

fn parse(table: &Table, rows: &[u8]) -> Result<Records> {
    table.parse(&Chunk::of_lines(rows), Selection::ALL)
}
