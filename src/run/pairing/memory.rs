//! Answers in a table that is held in memory.
//!
//! This is the grading that the Python binding uses. A *place* is a position, from 0. A table's
//! *own* columns are those at its top level, as opposed to the fields that are nested within them.

use super::{AnswerRows, CaseKey, GradedRows, Gradesheet, IdJoin, KeyColumn, OrderCheck, Pair};
use crate::base::error::{AnswersError, OptionsError};
use crate::base::{Event, Message, Observer, Result, Spelling};
use crate::columns::{CaseRows, GradeColumn, RecordBatch, grade_batch};
use crate::engine::grade::{Grade, Grader, Optima};
use crate::engine::puzzle::{Boards, Catalog};
use crate::engine::solver::{Context, Solver};
use crate::read::{
    AnswerColumns, CaseSide, Cases, Chunk, Header, Records, Selection, Table, TableCases,
    TableReading,
};
use crate::run::VerifyRun;
use crate::run::verify::RowLabels;

/// Which columns of a table hold its answers, and which case each is for. Rows are JSON Lines, as
/// for a [`TableReading`].
pub struct AnswerReading {
    run: VerifyRun,
    spelling: Spelling,
    table: Table,
    columns: AnswerColumns,
    pairing: Pairing,
}

/// The grades of some answers. An answer that is a list of replies has a row for each.
#[non_exhaustive]
pub struct TableGrades {
    /// The columns that may be [shown](AnswerReading::shown_columns), in batches of rows that
    /// follow each other. There is at least one.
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
    /// The files of `run` are not used. `is_with_cases` says whether the answers are columns of the
    /// cases' own table. The grades name options with this `spelling`.
    ///
    /// `names` and `first_rows` are those of the answers. It is an error if they could be in either
    /// of two columns.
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
                let column = column.name();
                return Err(OptionsError::ColumnNeedsFiles { column }.into());
            }
        }
        let table = Table::of_rows(names, first_rows, &run.named_columns());
        let first_records = parse(&table, first_rows)?;
        let side = if is_with_cases {
            let scramble_column = run.input.scramble_column.as_deref();
            CaseSide::SameTable { scramble_column }
        } else {
            CaseSide::Apart(Some(cases.header()))
        };
        let header = table.header();
        let columns = AnswerColumns::choose(header, &first_records, run.answer_options(), side)?;
        let pairing = match &run.id_column {
            Some(name) => Pairing::by_id(name, cases, header)?,
            None if is_with_cases => Pairing::InOrder(OrderCheck::default()),
            None => Pairing::in_order(cases, header),
        };
        Ok(Self {
            run: run.clone(),
            spelling,
            table,
            columns,
            pairing,
        })
    }

    /// The names of the columns to show, once it is known whether any answer is a list of replies.
    pub fn shown_columns(&self, has_lists: bool) -> Vec<&'static str> {
        // Rows go with cases one for one, unless there are lists. In a join, the id tells them
        // apart.
        let columns = self.run.columns_or_usual(RowLabels {
            case: has_lists && self.run.id_column.is_none(),
            sample: has_lists,
        });
        columns.iter().map(|column| column.name()).collect()
    }

    /// The places of the answers' top-level columns that the grades depend on. The rows that are
    /// passed to `grade` may leave out all others.
    pub fn columns(&self) -> Vec<usize> {
        let mut columns: Vec<usize> = self.columns.all().collect();
        for key in self.pairing.keys() {
            columns.push(key.in_answers);
        }
        self.table.header().own_columns_of(columns)
    }

    /// The places of the columns that say which case is which. The cases must be read with these
    /// too.
    pub fn case_columns(&self, cases: &TableReading) -> Vec<usize> {
        let mut columns = Vec::new();
        for key in self.pairing.keys() {
            if let CaseKey::Column(column) = key.in_cases {
                columns.push(column);
            }
        }
        cases.header().own_columns_of(columns)
    }

    /// The place of the column of moves, if there is one and it is not within another.
    pub fn moves_column(&self) -> Option<usize> {
        let own_columns = self.table.header().own().len();
        self.columns.moves().filter(|&column| column < own_columns)
    }

    /// A guess that had to be made, which the user should hear of.
    pub fn warning(&self) -> Option<Message> {
        self.columns.warning(self.table.header())
    }

    /// Grades some `rows` of answers. A join takes all the cases and all the answers at once.
    /// Otherwise there is a row for each of `cases`, and `start` says how many came before them.
    pub fn grade(
        &self,
        solver: &Solver,
        reading: &TableReading,
        TableCases(cases): &TableCases,
        rows: &[u8],
        start: u64,
        observer: &dyn Observer,
    ) -> Result<TableGrades> {
        let first_case = start + 1;
        let records = parse(&self.table, rows)?;
        let catalog = reading.layout.catalog();
        let pairs = self.pairing.pair(cases, &records, catalog, first_case)?;
        let answers = AnswerRows {
            records: &records,
            columns: self.columns,
            id_column: self.pairing.id_column(),
        };
        let sheet = Gradesheet::of_table(pairs, answers);
        let graded = self.grade_sheet(sheet, solver, &cases.boards, observer)?;
        Ok(TableGrades {
            batches: self.batches(&graded, &cases.boards, first_case),
            cases: graded.pairs.iter().map(|pair| pair.case()).collect(),
            answers: graded.pairs.iter().map(|pair| pair.answer()).collect(),
            grades: graded.grades,
            has_lists: self.columns.has_lists(&records),
        })
    }

    /// Grades all the rows, and tells `observer` how many are done.
    fn grade_sheet(
        &self,
        sheet: Gradesheet,
        solver: &Solver,
        boards: &Boards,
        observer: &dyn Observer,
    ) -> Result<GradedRows> {
        let expected = Some(sheet.len() as u64);
        let mut graded = GradedRows::default();
        sheet.grade(
            &Grader::new(self.run.rubric()),
            solver,
            boards,
            &mut Optima::shared_by_equal_boards(boards),
            Context::alone(observer),
            &mut |more| {
                graded.append(more);
                // The rows of a join are no measure of how many cases are done.
                if matches!(self.pairing, Pairing::InOrder(_)) {
                    let cases = graded.grades.len() as u64;
                    observer.notice(Event::Progress { cases, expected });
                }
            },
        )?;
        Ok(graded)
    }

    /// The `graded` rows in all the columns that may be shown, as at least one batch. `first_case`
    /// is the number of the first of `boards`.
    fn batches(&self, graded: &GradedRows, boards: &Boards, first_case: u64) -> Vec<RecordBatch> {
        let columns = self.run.columns_or_usual(RowLabels {
            case: true,
            sample: true,
        });
        let batch = |cases: Option<&[usize]>, grades: &[Grade]| {
            let rows = cases.map(|cases| CaseRows {
                first_case,
                ..CaseRows::in_memory(boards, cases)
            });
            grade_batch(&columns, rows, None, grades, self.spelling)
        };
        if graded.grades.is_empty() {
            return vec![batch(Some(&[]), &[])];
        }
        // Any two cases can share a batch, so only rows that have no case are set apart.
        let pieces = graded.split(|_, _| true);
        pieces
            .iter()
            .map(|rows| batch(rows.cases.as_deref(), rows.grades))
            .collect()
    }
}

fn parse(table: &Table, rows: &[u8]) -> Result<Records> {
    table.parse(&Chunk::of_lines(rows), Selection::ALL)
}

/// How it is told which case an answer is for.
enum Pairing {
    InOrder(OrderCheck),
    ById(KeyColumn),
}

impl Pairing {
    fn in_order(cases: &TableReading, answers: &Header) -> Self {
        let board_column = cases.layout.board_column();
        Self::InOrder(OrderCheck::new(Some(cases.header()), board_column, answers))
    }

    fn by_id(name: &str, cases: &TableReading, answers: &Header) -> Result<Self> {
        let board_column = cases.layout.board_column();
        match KeyColumn::named(name, Some(cases.header()), board_column, answers) {
            Some(key) => Ok(Self::ById(key)),
            None => Err(AnswersError::IdColumnNotShared { name: name.into() }.into()),
        }
    }

    /// The columns that it compares.
    fn keys(&self) -> Vec<KeyColumn> {
        match self {
            Self::InOrder(check) => check.keys().collect(),
            Self::ById(key) => vec![*key],
        }
    }

    /// The answers' column of ids, in a join.
    fn id_column(&self) -> Option<usize> {
        match self {
            Self::InOrder(_) => None,
            Self::ById(key) => Some(key.in_answers),
        }
    }

    /// A pair for each answer, and then one for each case that has none. `first_case` is the number
    /// of the first of `cases`.
    fn pair(
        &self,
        cases: &Cases,
        answers: &Records,
        catalog: &Catalog,
        first_case: u64,
    ) -> Result<Vec<Pair>, AnswersError> {
        match self {
            Self::InOrder(check) => {
                if answers.len() != cases.boards.len() {
                    return Err(AnswersError::UnequalCounts {
                        boards: cases.boards.len(),
                        answers: answers.len(),
                    });
                }
                if let Err(misplaced) = check.check(cases, answers, catalog) {
                    let number = first_case + misplaced.place as u64;
                    return Err(misplaced.into_error(None, number));
                }
                Ok((0..answers.len()).map(Pair::in_order).collect())
            }
            Self::ById(key) => {
                let mut join = IdJoin::default();
                join.index(cases, key.in_cases)?;
                let mut pairs = join.look_up(answers, *key, catalog);
                pairs.extend(join.take_unanswered(usize::MAX));
                Ok(pairs)
            }
        }
    }
}
