//! A judge problem's test data and output validator, in the Kattis problem package format.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::suites::{Case, Chooser};
use super::writer::Writer;
use crate::{Error, Event, Format, Job, Observer, Output, Result, Run, Solver};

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

/// Drops the progress of each small part, and the warning that a depth is not drawn uniformly.
struct Hushed<'a>(&'a dyn Observer);

impl Observer for Hushed<'_> {
    fn notice(&self, event: Event<'_>) {
        if !matches!(event, Event::Progress { .. } | Event::Warning(_)) {
            self.0.notice(event);
        }
    }

    fn should_stop(&self) -> bool {
        self.0.should_stop()
    }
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
            Error::Usage(format!("{name} is no judge's format: --package needs one, such as --to hdu3095"))
        };
        let job = self.format.judged_job().ok_or_else(no_judge)?;
        fs::create_dir_all(&self.folder).map_err(Error::writing(&folder))?;
        if fs::read_dir(&self.folder).map_err(Error::reading(&folder))?.next().is_some() {
            return Err(Error::Usage(format!("{folder} is not empty: --package overwrites nothing")));
        }
        let draft = tempfile::Builder::new()
            .prefix(".partial")
            .tempdir_in(&self.folder)
            .map_err(Error::writing(&folder))?;
        let tests = self.fill(draft.path(), job, solver, &Hushed(observer))?;
        let publish = |part: &str| fs::rename(draft.path().join(part), self.folder.join(part));
        ["data", "output_validators", "problem.yaml"]
            .into_iter()
            .try_for_each(publish)
            .map_err(Error::writing(&folder))?;
        Ok(tests)
    }

    fn fill(&self, root: &Path, job: Job, solver: &Solver, observer: &dyn Observer) -> Result<usize> {
        let suites = Chooser::new(self, solver, observer).suites()?;
        // A program for POJ 1077 reads one board.
        let size = if self.format == Format::Poj1077 { 1 } else { usize::MAX };
        for (group, suites) in [("sample", &suites[..1]), ("secret", &suites[1..])] {
            let tests: Vec<_> = suites
                .iter()
                .flat_map(|(name, cases)| cases.chunks(size).map(move |cases| (name, cases)))
                .collect();
            let digits = tests.len().to_string().len().max(2);
            for ((name, cases), number) in tests.into_iter().zip(1..) {
                let path = root.join(format!("data/{group}/{number:0digits$}-{name}.in"));
                self.write_test(&path, cases, job, solver, observer)?;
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

    /// Writes the cases to `path`, and their answers beside it.
    fn write_test(
        &self,
        path: &Path,
        cases: &[Case],
        job: Job,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<()> {
        let writer = Writer::new(self.format, false);
        let mut text = writer.header(cases.len() as u64);
        cases.iter().for_each(|case| writer.write(&case.puzzle, &case.tiles, None, &mut text));
        write_file(path, &[&text, writer.footer()].concat())?;
        let mut run = Run { output: Some(Output::Judge), time_limit: None, ..Run::new(job) };
        (run.input.files, run.input.format) = (vec![path.into()], Some(self.format));
        run.destination.file = Some(path.with_extension("ans"));
        run.execute(solver, &mut io::sink(), observer).map(drop)
    }
}
