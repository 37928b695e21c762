//! The rows of a join: a case's columns, then an answer's, and then the grade.
//!
//! The *own* columns are those that are copied from the user's inputs, as opposed to those of the
//! grade. A *source* is one file of answers. The `held` cases are all the cases, which a join keeps
//! in memory.

use super::by_id::AnswerSource;
use super::grade_writer::GradeWriter;
use super::held_cases::HeldCases;
use super::plan::{Plan, RowLabels};
use crate::base::Result;
use crate::columns::{CaseRows, Values};
use crate::read::Records;
use crate::run::checkpoint::Progress;
use crate::run::pairing::{AlikeRows, CaseKey, GradedRows};
use crate::write::{Fields, JoinedInput, OwnCells, OwnColumns, OwnRows};

/// What the name of an answer's column gets in front of it if the cases have that name too.
const ANSWER_PREFIX: &str = "answer_";

/// Makes the text of a join's rows.
pub(super) struct JoinWriter {
    pub(super) grades: GradeWriter,
    /// How many own columns the cases have.
    case_columns: usize,
    answer_columns: MergedColumns,
    /// The cases' own column of ids. If they have one, those of the answers are not written.
    id_in_cases: Option<usize>,
}

/// The columns of all the files of answers. Files share the columns that have the same name.
#[derive(Default)]
struct MergedColumns {
    /// Each column's name as it is written.
    names: Vec<String>,
    /// Each column's name as it is compared.
    plain_names: Vec<String>,
    /// The place of the column of ids, if it is written here.
    id: Option<usize>,
    sources: Vec<SourceColumns>,
}

/// Where one file of answers has what the output needs.
struct SourceColumns {
    name: String,
    /// Its column of ids.
    id: usize,
    /// Its column for each of the merged ones. It may lack any of them, and the list may end early.
    columns: Vec<Option<usize>>,
}

impl MergedColumns {
    /// Adds a file's columns, but for the one that is `skipped`. Each shares a merged column of its
    /// name if there is one, and otherwise gets a new one at the end.
    fn add(&mut self, source: &AnswerSource, skipped: Option<usize>) {
        let header = source.answers.table.header().own();
        let names = header.strings().into_iter().zip(header.plain_names());
        let mut columns = vec![None; self.names.len()];
        for (column, (name, plain_name)) in names.enumerate() {
            if Some(column) == skipped {
                continue;
            }
            // A merged column that this file already fills is passed over, so a name that the file
            // has twice gets two columns.
            let shared = (0..columns.len())
                .find(|&place| columns[place].is_none() && self.plain_names[place] == plain_name);
            let place = shared.unwrap_or(columns.len());
            if shared.is_none() {
                self.names.push(name);
                self.plain_names.push(plain_name);
                columns.push(None);
            }
            columns[place] = Some(column);
            if column == source.key.in_answers {
                self.id = Some(place);
            }
        }
        self.sources.push(SourceColumns {
            name: source.answers.name.clone(),
            id: source.key.in_answers,
            columns,
        });
    }
}

impl JoinWriter {
    /// A writer for a join by the column `id`, which goes on from this `progress`.
    pub(super) fn new(
        plan: &Plan,
        id: &str,
        held: &HeldCases,
        sources: &[AnswerSource],
        labels: RowLabels,
        progress: &Progress,
    ) -> Result<Self> {
        let case_header = held.header().map(|header| header.own()).unwrap_or_default();
        let case_columns = case_header.len();
        let id_in_cases = case_header.find(id);
        let mut answer_columns = MergedColumns::default();
        for source in sources {
            let skipped = id_in_cases.map(|_| source.key.in_answers);
            answer_columns.add(source, skipped);
        }

        let inputs = joined_inputs(held, case_columns, sources, &answer_columns);
        let header = case_header.with(answer_columns.names.iter().cloned(), ANSWER_PREFIX);
        let own = OwnColumns::Joined {
            header: &header,
            inputs: &inputs,
        };
        Ok(Self {
            grades: GradeWriter::new(plan, own, labels, progress)?,
            case_columns,
            answer_columns,
            id_in_cases,
        })
    }

    /// The text of some `graded` rows. Either all have an answer, or none has. The answers are
    /// among `records`, which are from the file at place `source`.
    pub(super) fn rows(
        &self,
        held: &HeldCases,
        source: usize,
        records: &Records,
        graded: &GradedRows,
    ) -> Vec<u8> {
        let source = &self.answer_columns.sources[source];
        // A batch of columns can name only one file of cases, so if the rows show that name, they
        // are split where the file changes.
        let names_files = self.grades.names_case_files();
        let can_share_batch = |one, other| !names_files || held.file_of(one) == held.file_of(other);
        // What the format puts between two batches of rows, such as a comma in JSON.
        let gap = self.grades.table().framing().gap(false);
        let mut text = Vec::new();
        for rows in graded.split(can_share_batch) {
            if !text.is_empty() {
                text.extend(gap.bytes());
            }
            text.extend(self.alike_rows(held, source, records, &rows));
        }
        text
    }

    /// The text of `rows` that make one batch: all have a case or none has, and likewise an answer.
    fn alike_rows(
        &self,
        held: &HeldCases,
        source: &SourceColumns,
        records: &Records,
        rows: &AlikeRows,
    ) -> Vec<u8> {
        let cases = rows.cases.as_deref();
        let answers = rows.answers.as_deref();
        let mut own = Vec::new();
        for column in 0..self.case_columns {
            own.push(cells(fields(&held.cases.records, cases, column)));
        }
        for place in 0..self.answer_columns.names.len() {
            own.push(match source.columns.get(place) {
                Some(&Some(column)) => cells(fields(records, answers, column)),
                _ => OwnCells::Empty,
            });
        }

        let case_rows = cases.map(|places| CaseRows {
            file: Some(held.file_of(places[0])),
            ..CaseRows::in_memory(&held.cases.boards, places)
        });
        // The output has one column of ids, which belongs to one side of the join. Rows that lack
        // that side must show an id too, so the column is filled from the other side.
        let answer_ids = fields(records, answers, source.id);
        if let Some(case_rows) = case_rows {
            if let Some(place) = self.answer_columns.id {
                own[self.case_columns + place] = OwnCells::IdsOfCases {
                    ids: ids_of_cases(held, case_rows),
                    stored: answer_ids,
                };
            }
        } else if let Some(column) = self.id_in_cases
            && let Some(ids) = answer_ids
        {
            own[column] = OwnCells::IdsOfAnswers(ids);
        }

        let answer_file = answers.map(|_| source.name.as_str());
        let own = OwnRows::Joined(&own);
        self.grades.rows(own, case_rows, answer_file, rows.grades)
    }
}

/// Each table of a join, with the places of its columns in the output. The first `case_columns`
/// are the cases'.
fn joined_inputs<'a>(
    held: &'a HeldCases,
    case_columns: usize,
    sources: &'a [AnswerSource],
    merged: &MergedColumns,
) -> Vec<JoinedInput<'a>> {
    let mut inputs = Vec::new();
    for (name, table) in &held.tables {
        inputs.push(JoinedInput {
            name,
            table,
            columns: (0..case_columns).map(|column| (column, column)).collect(),
        });
    }
    for (source, found) in sources.iter().zip(&merged.sources) {
        let mut columns = Vec::new();
        for (place, &column) in found.columns.iter().enumerate() {
            if let Some(column) = column {
                columns.push((column, case_columns + place));
            }
        }
        inputs.push(JoinedInput {
            name: &source.answers.name,
            table: &source.answers.table,
            columns,
        });
    }
    inputs
}

/// One column of the `records` at some `places`. There are no places if the rows have nothing from
/// that side of the join.
fn fields<'a>(
    records: &'a Records,
    places: Option<&'a [usize]>,
    column: usize,
) -> Option<Fields<'a>> {
    Some(Fields {
        records,
        places: places?,
        column,
    })
}

/// The cells that hold these `fields`, or empty cells if there are none.
fn cells(fields: Option<Fields>) -> OwnCells {
    match fields {
        Some(fields) => OwnCells::Fields(fields),
        None => OwnCells::Empty,
    }
}

/// The ids of cases that have no own column for them.
fn ids_of_cases(held: &HeldCases, rows: CaseRows) -> Values {
    match held.key {
        CaseKey::Number => rows.numbers(),
        CaseKey::Board => rows.boards(),
        CaseKey::Column(nested) => {
            let places = rows.indices.iter().copied();
            held.cases.records.column(nested, places)
        }
    }
}
