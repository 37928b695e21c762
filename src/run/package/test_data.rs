//! The input and the answers of each test of a package.
//!
//! A *suite* is some cases that are chosen to catch one kind of wrong program. A *test* is a suite,
//! or a part of one, as a `.in` file and a `.ans` file. Contestants see the *sample* tests, and not
//! the *secret* ones. `OwnRows::None` tells a writer that there are no columns of an input to copy.

use std::iter;
use std::path::Path;

use xxhash_rust::xxh3::Xxh3;

use super::files::write_file;
use super::problem::{Problem, Source};
use crate::base::{Observer, Result};
use crate::columns::{BatchJob, RecordBatch, board_values};
use crate::engine::generate::{Suite, TestCase};
use crate::engine::puzzle::Boards;
use crate::engine::solver::{Job, Query, Solver};
use crate::read::Format;
use crate::write::cases::{CaseWriter, end_mark};
use crate::write::{OwnRows, TemplateWriter, Writer};

pub(super) struct WrittenTests {
    pub(super) count: usize,
    /// A hash of all their files.
    pub(super) hash: u128,
}

/// The cases of one input file.
struct Test<'a> {
    /// The name of its files, without their extension.
    name: String,
    cases: &'a [TestCase],
}

/// Writes the first suite as the sample, and the others as secret tests, under the folder `root`.
pub(super) fn write_tests(
    root: &Path,
    suites: &[Suite],
    problem: &Problem,
    solver: &Solver,
    observer: &dyn Observer,
) -> Result<WrittenTests> {
    let (sample, secret) = suites.split_at(1);
    let mut count = 0;
    let mut hasher = Xxh3::new();
    for (folder, suites) in [("data/sample", sample), ("data/secret", secret)] {
        for Test { name, cases } in split_into_tests(suites, problem.max_cases) {
            let input = input(cases, problem.format)?;
            let answers = answers(cases, problem.source, solver, observer)?;
            write_file(&root.join(format!("{folder}/{name}.in")), &input)?;
            write_file(&root.join(format!("{folder}/{name}.ans")), &answers)?;
            hasher.update(&input);
            hasher.update(&answers);
            count += 1;
        }
    }
    let hash = hasher.digest128();
    Ok(WrittenTests { count, hash })
}

/// Tests of up to `max_cases` each. They are numbered so that their names sort in order.
fn split_into_tests(suites: &[Suite], max_cases: usize) -> Vec<Test<'_>> {
    let count: usize = suites
        .iter()
        .map(|suite| suite.cases.len().div_ceil(max_cases))
        .sum();
    let digits = count.to_string().len().max(2);
    let mut tests = Vec::new();
    for suite in suites {
        for cases in suite.cases.chunks(max_cases) {
            let number = tests.len() + 1;
            let name = format!("{number:0digits$}-{}", suite.name);
            tests.push(Test { name, cases });
        }
    }
    tests
}

/// The text of a test's input.
fn input(cases: &[TestCase], format: Format) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    for (place, case) in cases.iter().enumerate() {
        // The boards of one test may differ in size, so each has a writer of its own.
        let writer = CaseWriter::new(format, case.puzzle.shape(), cases.len() as u64)?;
        if place == 0 {
            text.extend(writer.header());
        }
        let mut row = RecordBatch::default();
        let board = board_values(&case.puzzle, iter::once(&case.tiles[..]));
        row.push("board", board);
        text.extend(writer.rows(OwnRows::None, &row));
    }
    text.extend(end_mark(format));
    Ok(text)
}

/// The text of a test's answers.
fn answers(
    cases: &[TestCase],
    source: Source,
    solver: &Solver,
    observer: &dyn Observer,
) -> Result<Vec<u8>> {
    let mut boards = Boards::new();
    for case in cases {
        boards.push_numbers(&case.puzzle, &case.tiles);
    }
    let results = job(source)?.answer(solver, &boards, 0, cases.len() as u64, observer)?;
    Ok(match source {
        Source::Judge(judge) => judge.rows(OwnRows::None, &results),
        Source::Own(own) => TemplateWriter::new(&own.template).rows(OwnRows::None, &results),
    })
}

/// The job that finds all that a problem's answers need, however long that takes.
fn job(source: Source) -> Result<BatchJob> {
    let mut query = Query {
        time_limit: None,
        ..Query::default()
    };
    match source {
        Source::Judge(judge) => {
            query.max_steps = judge.max_steps();
            BatchJob::new(judge.job(), judge.columns(), None, &query)
        }
        Source::Own(own) => {
            query.max_steps = own.max_steps;
            BatchJob::new(Job::Solve, &own.template.batch_columns(), None, &query)
        }
    }
}
