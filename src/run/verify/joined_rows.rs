//! The rows of a join: a case's columns, then an answer's, and then the grade.

use super::by_id::{AnswerSource, HeldCases};
use super::names;
use crate::base::Result;
use crate::base::Spelling;
use crate::columns::{CaseRows, GradeColumn, grade_batch};
use crate::engine::grade::Grade;
use crate::read::Records;
use crate::run::pairing::{CaseKey, Pair};
use crate::write::{Fields, Frame, JoinedInput, Output, OwnCells, OwnColumns, OwnRows, Writer};

/// What the name of an answer's column gets in front of it if the cases have that name too.
const ANSWER_PREFIX: &str = "answer_";

pub(super) struct RowWriter {
    table: Box<dyn Writer>,
    /// How many own columns the cases have, and how many the files of answers have between them.
    case_columns: usize,
    answer_columns: usize,
    /// The column of the output that has the id. It appears once, among the cases' columns if they have it.
    id_column: Option<usize>,
    sources: Vec<SourceColumns>,
    grade_columns: Vec<GradeColumn>,
}

/// Where one file of answers has what the output needs.
struct SourceColumns {
    name: String,
    id: usize,
    /// Its column for each of the output's columns of answers. It may lack any of them.
    columns: Vec<Option<usize>>,
}

impl RowWriter {
    pub(super) fn new(
        format: Output,
        id: &str,
        held: &HeldCases,
        answers: &[AnswerSource],
        grade_columns: Vec<GradeColumn>,
    ) -> Result<Self> {
        let own = held.header().map(|header| header.own()).unwrap_or_default();
        let id_in_cases = own.find(id);
        let mut id_column = id_in_cases;
        // The names of the answers' columns, as they are written and as they are compared.
        let mut written = Vec::new();
        let mut plain = Vec::new();
        let mut sources = Vec::new();
        for source in answers {
            let header = source.table.header().own();
            let mut columns = vec![None; plain.len()];
            for (column, (name, plain_name)) in header
                .strings()
                .into_iter()
                .zip(header.plain_names())
                .enumerate()
            {
                let is_id = column == source.key.in_answers;
                if is_id && id_in_cases.is_some() {
                    continue;
                }
                // A name that a file has twice gets two columns.
                let shared = (0..plain.len())
                    .find(|&place| columns[place].is_none() && plain[place] == plain_name);
                let place = shared.unwrap_or(plain.len());
                if shared.is_none() {
                    written.push(name);
                    plain.push(plain_name);
                    columns.push(None);
                }
                columns[place] = Some(column);
                if is_id {
                    id_column = Some(own.len() + place);
                }
            }
            sources.push(SourceColumns {
                name: source.name.clone(),
                id: source.key.in_answers,
                columns,
            });
        }
        let mut inputs = Vec::new();
        for (name, table) in &held.tables {
            inputs.push(JoinedInput {
                name,
                table,
                columns: (0..own.len()).map(|column| (column, column)).collect(),
            });
        }
        for (source, found) in answers.iter().zip(&sources) {
            let columns = found
                .columns
                .iter()
                .zip(own.len()..)
                .filter_map(|(column, place)| Some(((*column)?, place)));
            inputs.push(JoinedInput {
                name: &source.name,
                table: &source.table,
                columns: columns.collect(),
            });
        }
        let header = own.with(written.into_iter(), ANSWER_PREFIX);
        Ok(Self {
            table: format.table_writer(
                OwnColumns::Joined {
                    header: &header,
                    inputs: &inputs,
                },
                &names(&grade_columns),
            )?,
            case_columns: own.len(),
            answer_columns: plain.len(),
            id_column,
            sources,
            grade_columns,
        })
    }

    pub(super) fn frame(&self) -> Frame {
        Frame::of(self.table.as_ref())
    }

    /// The rows of some `pairs` and their `grades`. The answers are among `records`, which are from the file
    /// at place `source`. Either all the pairs have an answer, or none has.
    pub(super) fn write(
        &self,
        held: &HeldCases,
        source: usize,
        records: &Records,
        pairs: &[Pair],
        mut grades: &[Grade],
    ) -> Vec<u8> {
        let names_files = self
            .grade_columns
            .iter()
            .any(|column| matches!(column, GradeColumn::File | GradeColumn::Error));
        let origin = |pair: &Pair| {
            pair.case
                .map(|case| names_files.then(|| held.file_of(case)))
        };
        let mut text = Vec::new();
        for run in pairs.chunk_by(|one, other| origin(one) == origin(other)) {
            let (own_grades, rest) = grades.split_at(run.len());
            grades = rest;
            if !text.is_empty() {
                text.extend(self.table.framing().gap(false).bytes());
            }
            text.extend(self.write_alike(held, &self.sources[source], records, run, own_grades));
        }
        text
    }

    /// The rows of some `pairs` that all have a case or all lack one. If the cases' file is named, it is the same.
    fn write_alike(
        &self,
        held: &HeldCases,
        source: &SourceColumns,
        records: &Records,
        pairs: &[Pair],
        grades: &[Grade],
    ) -> Vec<u8> {
        let cases: Option<Vec<usize>> = pairs.iter().map(|pair| pair.case).collect();
        let answers: Option<Vec<usize>> = pairs.iter().map(|pair| pair.answer).collect();
        let case_rows = cases.as_deref().map(|indices| CaseRows {
            file: Some(held.file_of(indices[0])),
            ..CaseRows::in_memory(&held.cases.boards, indices)
        });
        let of_cases = |column| {
            Some(Fields {
                records: &held.cases.records,
                places: cases.as_ref()?,
                column,
            })
        };
        let of_answers = |column| {
            Some(Fields {
                records,
                places: answers.as_ref()?,
                column,
            })
        };
        let mut own = Vec::new();
        for column in 0..self.case_columns {
            own.push(of_cases(column).map_or(OwnCells::Empty, OwnCells::Fields));
        }
        for place in 0..self.answer_columns {
            let column = source.columns.get(place).copied().flatten();
            own.push(
                column
                    .and_then(of_answers)
                    .map_or(OwnCells::Empty, OwnCells::Fields),
            );
        }

        // The id is written once, and every row has it, from whichever side that row has.
        if let Some(id) = self.id_column {
            let is_among_answers = id >= self.case_columns;
            match (case_rows, of_answers(source.id)) {
                (Some(rows), stored) if is_among_answers => {
                    let ids = match held.key {
                        CaseKey::Number => rows.numbers(),
                        CaseKey::Board => rows.boards(),
                        CaseKey::Column(nested) => held
                            .cases
                            .records
                            .column(nested, rows.indices.iter().copied()),
                    };
                    own[id] = OwnCells::IdsOfCases { ids, stored };
                }
                (None, Some(ids)) if !is_among_answers => own[id] = OwnCells::IdsOfAnswers(ids),
                _ => {}
            }
        }
        let answer_file = answers.is_some().then_some(source.name.as_str());
        let results = grade_batch(
            &self.grade_columns,
            case_rows,
            answer_file,
            grades,
            Spelling::Flags,
        );
        self.table.rows(OwnRows::Joined(&own), &results)
    }
}
