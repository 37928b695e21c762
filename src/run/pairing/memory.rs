//! Answers in a table that is held in memory, which are chosen, paired and graded as those of a file are.

use super::{AnswerBatch, CaseKey, IdJoin, JoinedGrades, KeyColumn, OrderCheck, Pair};
use crate::base::{Error, Observer, Result};
use crate::columns::{CaseRows, RecordBatch, grade_batch};
use crate::engine::grade::{Grade, Grader, Rubric};
use crate::engine::solver::Solver;
use crate::read::{
    AnswerColumns, AnswerOptions, CaseSide, Chunk, Records, Selection, Table, TableCases,
    TableReading,
};

/// What the user has said about a table of answers.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AnswerChoice {
    /// The column of the moves; `None` for `moves`, if there is one.
    pub moves_column: Option<String>,
    /// The column of the step counts; `None` for `steps`, if there is one.
    pub steps_column: Option<String>,
    /// The column that joins answers to cases; `None` if they go together by their order.
    pub id_column: Option<String>,
    /// Whether the answers are columns of the cases' own table.
    pub is_with_cases: bool,
}

enum Pairing {
    InOrder(OrderCheck),
    ById(KeyColumn),
}

/// Which columns of a table hold its answers, and which case each is for. Rows are JSON Lines, as for a
/// [`TableReading`].
pub struct AnswerReading {
    rubric: Rubric,
    table: Table,
    columns: AnswerColumns,
    pairing: Pairing,
}

/// The grades of some answers. An answer that is a list of replies has a row for each.
#[non_exhaustive]
pub struct TableGrades {
    /// The columns that the rubric names, in batches of rows that follow each other. There is at least one.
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
    /// `names` and `first_rows` are those of the answers. It is an error if they could be in either of two columns.
    pub fn new(
        rubric: Rubric,
        choice: &AnswerChoice,
        names: &[String],
        first_rows: &[u8],
        cases: &TableReading,
    ) -> Result<Self> {
        let named = [
            &choice.moves_column,
            &choice.steps_column,
            &choice.id_column,
        ];
        let table = Table::of_rows(
            names,
            first_rows,
            &Vec::from_iter(named.into_iter().flatten().map(String::as_str)),
        );
        let options = AnswerOptions {
            moves_column: choice.moves_column.as_deref(),
            steps_column: choice.steps_column.as_deref(),
            extracts: rubric.extract.is_some(),
            can_name_columns: true,
        };
        let side = if choice.is_with_cases {
            CaseSide::SameTable
        } else {
            CaseSide::Apart(Some(cases.header()))
        };
        let columns =
            AnswerColumns::choose(table.header(), &parse(&table, first_rows)?, options, side);
        let columns = columns.map_err(|cause| Error::Usage(cause.to_string()))?;

        let board_column = cases.layout.board_column();
        let pairing = match &choice.id_column {
            None if choice.is_with_cases => Pairing::InOrder(OrderCheck::default()),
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
            rubric,
            table,
            columns,
            pairing,
        })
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
            return vec![grade_batch(&self.rubric.columns, Some(rows), None, grades)];
        }
        let mut batches = Vec::new();
        for run in places.chunk_by(|one, other| one.is_some() == other.is_some()) {
            let (own_grades, rest) = grades.split_at(run.len());
            grades = rest;
            let indices: Option<Vec<usize>> = run.iter().copied().collect();
            let rows = indices
                .as_deref()
                .map(|indices| CaseRows { indices, ..rows });
            batches.push(grade_batch(&self.rubric.columns, rows, None, own_grades));
        }
        batches
    }
}

fn parse(table: &Table, rows: &[u8]) -> Result<Records> {
    table.parse(&Chunk::of_lines(rows), Selection::ALL)
}
