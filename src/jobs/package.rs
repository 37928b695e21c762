//! A judge problem's test data and output validator, in the Kattis problem package format.

use std::fs;
use std::path::{Path, PathBuf};

use crate::generate::TestCase;
use crate::io::{CaseWriter, Judge};
use crate::observer::Relay;
use crate::results::board_values;
use crate::{BatchJob, Boards, Error, Event, Format, Observer, Query, RecordBatch, Result, Solver};

/// A test set for one of the judges' problems.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Package {
    /// Where it goes. The folder must be new or empty, and is filled whole or not at all.
    pub folder: PathBuf,
    /// The judge.
    pub format: Format,
    /// The seed. The default is 0.
    pub seed: u64,
    /// How many random cases follow the chosen ones. The default is 20.
    pub count: u64,
}

fn write_file(path: &Path, text: &[u8]) -> Result<()> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    folder.and_then(|()| fs::write(path, text)).map_err(Error::writing(path.display()))
}

fn write_script(path: &Path, body: &str) -> Result<()> {
    write_file(path, format!("#!/bin/sh\n{body}\n").as_bytes())?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .map_err(Error::writing(path.display()))?;
    Ok(())
}

impl Package {
    /// The usual test set for a judge's format.
    pub fn new(folder: PathBuf, format: Format) -> Self {
        Self { folder, format, seed: 0, count: 20 }
    }

    /// Writes the package, and returns how many `.in` files it has.
    pub fn write(&self, solver: &Solver, observer: &dyn Observer) -> Result<usize> {
        let (name, folder) = (self.format.name(), self.folder.display());
        let no_judge = || {
            Error::Usage(format!("{name} is not a judge's format: --package needs one, such as --to hdu3095"))
        };
        let judge = self.format.judge().ok_or_else(no_judge)?;
        fs::create_dir_all(&self.folder).map_err(Error::writing(&folder))?;
        if fs::read_dir(&self.folder).map_err(Error::reading(&folder))?.next().is_some() {
            return Err(Error::Usage(format!("{folder} is not empty: --package overwrites nothing")));
        }
        let draft = tempfile::Builder::new()
            .prefix(".partial")
            .tempdir_in(&self.folder)
            .map_err(Error::writing(&folder))?;
        // The progress of each small part means nothing, and tests need not be uniform within a depth.
        let quieter =
            Relay::new(observer, |event| !matches!(event, Event::Progress { .. } | Event::Warning(_)));
        let tests = self.fill(draft.path(), judge, solver, &quieter)?;
        let publish = |part: &str| fs::rename(draft.path().join(part), self.folder.join(part));
        ["data", "output_validators", "problem.yaml"]
            .into_iter()
            .try_for_each(publish)
            .map_err(Error::writing(&folder))?;
        Ok(tests)
    }

    fn fill(&self, root: &Path, judge: &Judge, solver: &Solver, observer: &dyn Observer) -> Result<usize> {
        let suites = judge.tests.suites(self.seed, self.count, solver, observer)?;
        let size = if judge.has_single_case() { 1 } else { usize::MAX };
        for (group, suites) in [("sample", &suites[..1]), ("secret", &suites[1..])] {
            let tests: Vec<_> = suites
                .iter()
                .flat_map(|(name, cases)| cases.chunks(size).map(move |cases| (name, cases)))
                .collect();
            let digits = tests.len().to_string().len().max(2);
            for ((name, cases), number) in tests.into_iter().zip(1..) {
                let path = root.join(format!("data/{group}/{number:0digits$}-{name}.in"));
                write_test(&path, cases, judge, solver, observer)?;
            }
        }
        let (name, validator) = (self.format.name(), root.join("output_validators/slidemill"));
        write_file(&root.join("problem.yaml"), format!("name: {name}\nvalidation: custom\n").as_bytes())?;
        write_script(
            &validator.join("build"),
            "# There is nothing to build: run calls an installed slidemill.",
        )?;
        let run = format!(r#"exec "${{SLIDEMILL:-slidemill}}" verify --checker kattis --from {name} "$@""#);
        write_script(&validator.join("run"), &run)?;
        Ok(suites.iter().map(|(_, cases)| cases.chunks(size).len()).sum())
    }
}

/// Writes the cases to `path`, and their answers beside it.
fn write_test(
    path: &Path,
    cases: &[TestCase],
    judge: &Judge,
    solver: &Solver,
    observer: &dyn Observer,
) -> Result<()> {
    let (writer, mut boards) = (CaseWriter::new(judge.format, &["board"]), Boards::new());
    let mut text = writer.header(cases.len() as u64);
    for TestCase { puzzle, tiles, .. } in cases {
        let board = RecordBatch::from_iter([("board", board_values(puzzle, [&tiles[..]].into_iter()))]);
        text.extend(writer.write(puzzle.shape(), &board));
        boards.push(puzzle, tiles);
    }
    write_file(path, &[text, writer.footer()].concat())?;
    let limits = Query { max_steps: judge.max_steps(), time_limit: None, ..Query::default() };
    let job = BatchJob::new(judge.job(), judge.columns(), None, &limits)?;
    let answers = job.answer(solver, &boards, 0, cases.len() as u64, observer)?;
    write_file(&path.with_extension("ans"), &judge.write_answers(&answers, true))
}
