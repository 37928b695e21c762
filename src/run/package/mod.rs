//! A whole contest problem, in the legacy version of the Kattis problem package format.
//!
//! Its programs are C++ that needs no slidemill, because a judging machine has none.

mod problem;
mod statement;

use std::fs;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use crate::base::observer::Relay;
use crate::base::{Error, Event, Observer, Result};
use crate::columns::{BatchJob, Column, RecordBatch, Template, board_values};
use crate::engine::generate::{Suite, TestCase, own_suites};
use crate::engine::puzzle::{Boards, Puzzle};
use crate::engine::solver::{Job, Query, Solver};
use crate::read::Format;
use crate::write::cases::{CaseWriter, end_mark};
use crate::write::{OwnRows, Writer};
use problem::Problem;

/// Each program's place in the package, and the part of its source that is its own.
const PROGRAMS: [(&str, &str); 4] = [
    (
        "input_validators/validate.cpp",
        include_str!("../../../data/contest/validate_input.cpp"),
    ),
    (
        "output_validators/slidemill/validate.cpp",
        include_str!("../../../data/contest/validate_output.cpp"),
    ),
    (
        "submissions/accepted/search.cpp",
        include_str!("../../../data/contest/accepted.cpp"),
    ),
    (
        "submissions/wrong_answer/estimate.cpp",
        include_str!("../../../data/contest/wrong.cpp"),
    ),
];
const BUILD: &str = r#"cd "$(dirname "$0")" && exec c++ -O2 -o validate validate.cpp"#;
const RUN: &str = r#"here=$(dirname "$0")
[ -x "$here/validate" ] || "$here/build" || exit 2
exec "$here/validate" "$@""#;

/// A contest problem: its statement, tests, validators and solutions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Package {
    /// Where it goes. The folder must be new or empty, and is filled whole or not at all. Its name may have
    /// only `a` to `z` and `0` to `9`.
    pub folder: PathBuf,
    /// The judge, or [`Format::Counted`] for a problem of one's own.
    pub format: Format,
    /// The seed. The default is 0.
    pub seed: u64,
    /// How many random cases follow the chosen ones. The default is 20.
    pub count: u64,
    pub(crate) own: Option<OwnProblem>,
}

#[derive(Clone, Debug)]
pub(crate) struct OwnProblem {
    puzzle: Puzzle,
    template: Template,
    max_steps: Option<u32>,
}

/// Refuses a folder whose name Kattis does not allow. It takes that for the problem's short name.
fn check_name(folder: &Path) -> Result<()> {
    // A folder that exists may be called `.`, or be reached through a link.
    let real_folder = folder.canonicalize().unwrap_or(folder.into());
    let name = real_folder
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let is_allowed = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit();
    if name.is_empty() || !name.chars().all(is_allowed) {
        return Err(Error::Usage(format!(
            "a package's folder cannot be named {name:?}, because Kattis allows only the letters a-z and the digits 0-9 in that name"
        )));
    }
    Ok(())
}

fn write_file(path: &Path, text: &[u8]) -> Result<()> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    folder
        .and_then(|()| fs::write(path, text))
        .map_err(Error::writing(path.display()))
}

fn write_script(path: &Path, body: &str) -> Result<()> {
    write_file(path, format!("#!/bin/sh\n{body}\n").as_bytes())?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .map_err(Error::writing(path.display()))?;
    Ok(())
}

impl Package {
    /// The problem of a judge.
    pub fn new(folder: PathBuf, format: Format) -> Self {
        Self {
            folder,
            format,
            seed: 0,
            count: 20,
            own: None,
        }
    }

    /// A problem that asks for the fewest steps on any puzzle. The template may have `{case}`, and needs
    /// `{steps}`. A board that needs more than `max_steps` counts as having no solution.
    pub fn own(
        folder: PathBuf,
        puzzle: Puzzle,
        template: Template,
        max_steps: Option<u32>,
    ) -> Self {
        Self {
            own: Some(OwnProblem {
                puzzle,
                template,
                max_steps,
            }),
            ..Self::new(folder, Format::Counted)
        }
    }

    /// Writes the package, and returns how many `.in` files it has.
    pub fn write(&self, solver: &Solver, observer: &dyn Observer) -> Result<usize> {
        let (name, folder) = (self.format.name(), self.folder.display());
        let mut problem = match (&self.own, self.format.judge()) {
            (Some(own), _) => Problem::own(&own.puzzle, &own.template, own.max_steps)?,
            (None, Some(judge)) => Problem::of_judge(judge)?,
            (None, None) => {
                let advice = "--package needs one, such as --to hdu3095, or else --template";
                return Err(Error::Usage(format!(
                    "{name} is not a judge's format: {advice}"
                )));
            }
        };
        check_name(&self.folder)?;
        fs::create_dir_all(&self.folder).map_err(Error::writing(&folder))?;
        if fs::read_dir(&self.folder)
            .map_err(Error::reading(&folder))?
            .next()
            .is_some()
        {
            return Err(Error::Usage(format!(
                "{folder} is not empty: --package overwrites nothing"
            )));
        }
        let draft = tempfile::Builder::new()
            .prefix(".partial")
            .tempdir_in(&self.folder)
            .map_err(Error::writing(&folder))?;
        // The progress of each small part means nothing, and tests need not be uniform within a depth.
        let quieter = Relay::new(observer, |event| {
            !matches!(event, Event::Progress { .. } | Event::Warning(_))
        });
        let suites = self.suites(&mut problem, solver, &quieter)?;
        let (tests, hash) = self.write_tests(draft.path(), &suites, &problem, solver, &quieter)?;
        write_rest(draft.path(), &problem, hash)?;
        for part in fs::read_dir(draft.path()).map_err(Error::reading(&folder))? {
            part.and_then(|part| fs::rename(part.path(), self.folder.join(part.file_name())))
                .map_err(Error::writing(&folder))?;
        }
        Ok(tests)
    }

    /// The suites of tests. What the statement promises of them is set in `problem`.
    fn suites(
        &self,
        problem: &mut Problem,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<Vec<Suite>> {
        let suites;
        if let Some(OwnProblem {
            puzzle, max_steps, ..
        }) = &self.own
        {
            let limits = (*max_steps, problem.no_solution.is_some());
            (suites, problem.deepest) =
                own_suites(puzzle, limits, (self.seed, self.count), solver, observer)?;
        } else {
            let judge = self.format.judge().expect("the problem is a judge's");
            suites = judge
                .tests
                .suites(self.seed, self.count, solver, observer)?;
        }
        if problem.max_cases > 1 {
            problem.max_cases = suites
                .iter()
                .map(|(_, cases)| cases.len())
                .fold(problem.max_cases, usize::max);
        }
        Ok(suites)
    }

    /// Returns how many tests there are, and a hash of them all.
    fn write_tests(
        &self,
        root: &Path,
        suites: &[Suite],
        problem: &Problem,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<(usize, u128)> {
        let (mut count, mut hash) = (0, Xxh3::new());
        for (group, suites) in [("sample", &suites[..1]), ("secret", &suites[1..])] {
            let tests: Vec<_> = suites
                .iter()
                .flat_map(|(name, cases)| {
                    cases
                        .chunks(problem.max_cases)
                        .map(move |cases| (name, cases))
                })
                .collect();
            let digits = tests.len().to_string().len().max(2);
            for ((name, cases), number) in tests.into_iter().zip(1..) {
                for (extension, text) in [
                    ("in", self.input(cases)?),
                    ("ans", self.answers(cases, solver, observer)?),
                ] {
                    write_file(
                        &root.join(format!("data/{group}/{number:0digits$}-{name}.{extension}")),
                        &text,
                    )?;
                    hash.update(&text);
                }
                count += 1;
            }
        }
        Ok((count, hash.digest128()))
    }

    fn input(&self, cases: &[TestCase]) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        for (place, TestCase { puzzle, tiles, .. }) in cases.iter().enumerate() {
            // The boards of one test may differ in size.
            let writer = CaseWriter::new(self.format, puzzle.shape(), cases.len() as u64)?;
            if place == 0 {
                text = writer.header();
            }
            let board = board_values(puzzle, [&tiles[..]].into_iter());
            text.extend(writer.rows(OwnRows::None, &RecordBatch::from_iter([("board", board)])));
        }
        text.extend(end_mark(self.format));
        Ok(text)
    }

    fn answers(
        &self,
        cases: &[TestCase],
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<Vec<u8>> {
        let mut boards = Boards::new();
        cases
            .iter()
            .for_each(|case| boards.push_numbers(&case.puzzle, &case.tiles));
        let answer = |job, columns: &[Column], max_steps| {
            let limits = Query {
                max_steps,
                time_limit: None,
                ..Query::default()
            };
            BatchJob::new(job, columns, None, &limits)?.answer(
                solver,
                &boards,
                0,
                cases.len() as u64,
                observer,
            )
        };
        let Some(OwnProblem {
            template,
            max_steps,
            ..
        }) = &self.own
        else {
            let judge = self.format.judge().expect("the problem is a judge's");
            return Ok(judge.rows(
                OwnRows::None,
                &answer(judge.job(), judge.columns(), judge.max_steps())?,
            ));
        };
        let batch = answer(Job::Solve, &template.batch_columns(), *max_steps)?;
        Ok(template.rows(OwnRows::None, &batch))
    }
}

/// Writes all but the tests, whose `hash` gives the problem its uuid.
fn write_rest(root: &Path, problem: &Problem, hash: u128) -> Result<()> {
    // These bits mark a uuid of version 8, whose other bits are its maker's choice.
    let digits = format!(
        "{:032x}",
        hash & !(0xF << 76 | 0x3 << 62) | 0x8 << 76 | 0x2 << 62
    );
    let uuid = [0..8, 8..12, 12..16, 16..20, 20..32]
        .map(|part| &digits[part])
        .join("-");
    let settings = format!(
        "problem_format_version: legacy\nname: {}\nuuid: {uuid}\nvalidation: custom\n",
        problem.title
    );
    write_file(&root.join("problem.yaml"), settings.as_bytes())?;
    write_file(
        &root.join("problem_statement/problem.en.tex"),
        problem.statement().as_bytes(),
    )?;
    for (path, body) in PROGRAMS {
        write_file(&root.join(path), problem.program(body).as_bytes())?;
    }
    write_script(&root.join("output_validators/slidemill/build"), BUILD)?;
    write_script(&root.join("output_validators/slidemill/run"), RUN)
}
