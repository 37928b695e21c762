//! `verify --checker`: the arguments, exit codes and reports that contest systems expect.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::FAILED;
use super::args::Cli;
use super::console::Console;
use crate::base::text::printable;
use crate::base::{Error, Result};
use crate::engine::solver::Solver;
use crate::run::{Ruling, VerifyRun};

/// testlib's code for a failure on the jury's side. Its 2 would blame the contestant.
const JURY_FAILED: u8 = 3;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum System {
    /// The files are INPUT OUTPUT ANSWER and an optional REPORT, which is XML if -appes follows. The exit code is 0 for a right output, 1 for a wrong one, 2 for an unreadable one, and 3 if the check itself failed
    Testlib,
    /// The files are INPUT ANSWER FEEDBACK_DIR, and the output is on standard input. The exit code is 42 for a right output and 43 for a wrong one
    Kattis,
}

/// What a contest system has put on the command line, besides the files.
#[derive(Default)]
pub(super) struct Call {
    system: Option<System>,
    is_xml: bool,
    /// testlib's report file, if the arguments surely end with one.
    report: Option<PathBuf>,
}

impl Call {
    /// Takes out of `arguments` those that only the system understands. It does not rely on their being
    /// valid, since even a usage error has its exit code and its report.
    pub(super) fn take(arguments: &mut Vec<OsString>) -> Self {
        let words = Vec::from_iter(
            arguments
                .iter()
                .map(|word| word.to_string_lossy().to_ascii_lowercase()),
        );
        let place = |name: &str| {
            words.windows(2).position(|pair| {
                pair == ["--checker", name] || pair[1] == format!("--checker={name}")
            })
        };
        if let Some(at) = place("kattis") {
            // The problem's flags for its validator follow the feedback folder, and may look like options.
            let is_feedback = |&at: &usize| {
                Path::new(&arguments[at]).is_dir() && Path::new(&arguments[at - 1]).is_file()
            };
            if let Some(feedback) = (at + 1..words.len())
                .find(is_feedback)
                .filter(|_| Cli::read(arguments).is_err())
            {
                arguments.truncate(feedback + 1);
            }
            return Self {
                system: Some(System::Kattis),
                ..Self::default()
            };
        }
        if place("testlib").is_none() {
            return Self::default();
        }
        let takes_value = |at: usize| matches!(words[at].as_str(), "--testset" | "--group");
        let mut is_kept = (0..words.len()).map(|at| {
            words[at] != "-appes" && !takes_value(at) && !(at > 0 && takes_value(at - 1))
        });
        arguments.retain(|_| is_kept.next().unwrap_or(true));
        // With one file fewer, the last would be the jury's answers, which must not be overwritten.
        let report = arguments.last_chunk::<4>().and_then(|[input, .., last]| {
            let is_unused = std::fs::metadata(last).map_or(true, |data| data.len() == 0);
            (Path::new(input).is_file() && is_unused && !last.to_string_lossy().starts_with('-'))
                .then(|| last.into())
        });
        Self {
            system: Some(System::Testlib),
            is_xml: words.iter().any(|word| word == "-appes"),
            report,
        }
    }

    /// Reports a command line that could not run or finish, and returns its exit code.
    pub(super) fn fail(&self, message: &str) -> u8 {
        self.report
            .iter()
            .for_each(|report| _ = self.write_report(report, "fail", message));
        if self.system == Some(System::Testlib) {
            JURY_FAILED
        } else {
            FAILED
        }
    }

    /// Rules on a contestant's output. `run_on` makes the run for an input and an output.
    pub(super) fn check(
        &self,
        files: &[PathBuf],
        run_on: impl FnOnce(&Path, &Path) -> Result<VerifyRun>,
        solver: &Solver,
        console: &Console,
    ) -> Result<u8> {
        let usage = |files: &str| Err(Error::Usage(format!("the files must be {files}")));
        match (self.system, files) {
            (Some(System::Testlib), [input, output, jury, report @ ..]) if report.len() <= 1 => {
                let ruling = run_on(input, output).and_then(|run| run.check(jury, solver, console));
                let (code, start, outcome, message) = match ruling {
                    Ok(Ruling::Accepted(message)) => (0, "ok", "accepted", message),
                    Ok(Ruling::Wrong(message)) => (1, "wrong answer", "wrong-answer", message),
                    Ok(Ruling::Unreadable(message)) => {
                        (2, "wrong output format", "presentation-error", message)
                    }
                    Err(Error::Interrupted) => return Err(Error::Interrupted),
                    Err(error) => (JURY_FAILED, "FAIL", "fail", error.to_string()),
                };
                console.clear();
                _ = writeln!(io::stderr(), "{start} {}", printable(&message));
                report
                    .iter()
                    .try_for_each(|report| self.write_report(report, outcome, &message))
                    .map(|()| code)
            }
            (Some(System::Testlib), _) => usage("INPUT OUTPUT ANSWER [REPORT]"),
            (_, [input, jury, feedback, ..]) => {
                let (code, message) =
                    match run_on(input, Path::new("-"))?.check(jury, solver, console)? {
                        Ruling::Accepted(message) => (42, format!("correct: {message}")),
                        Ruling::Wrong(message) | Ruling::Unreadable(message) => (43, message),
                    };
                self.write_report(&feedback.join("judgemessage.txt"), "", &message)
                    .map(|()| code)
            }
            _ => usage("INPUT ANSWER FEEDBACK_DIR"),
        }
    }

    fn write_report(&self, path: &Path, outcome: &str, message: &str) -> Result<()> {
        let text = if self.is_xml {
            let entity = |letter: char| match letter {
                ' '..='~' if !"<>&\"".contains(letter) => letter.to_string(),
                _ => format!("&#{};", u32::from(letter)),
            };
            let message: String = printable(message).chars().map(entity).collect();
            format!(
                r#"<?xml version="1.0" encoding="windows-1251"?><result outcome = "{outcome}">{message}</result>"#
            )
        } else {
            message.into()
        };
        std::fs::write(path, text + "\n").map_err(Error::writing(path.display()))
    }
}
