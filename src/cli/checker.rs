//! `verify --checker`: the arguments, exit codes and reports that contest systems expect.
//!
//! A *checker* is the program that a contest system runs to rule on a contestant's output. The
//! *jury* is whoever set the problem, and its file has the right answers. testlib's *report* is a
//! file to which the checker writes its ruling.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::FAILED;
use super::args::Cli;
use super::console::Console;
use crate::base::error::OptionsError;
use crate::base::text::printable;
use crate::base::{Error, Result};
use crate::engine::solver::Solver;
use crate::read::STANDARD_INPUT;
use crate::run::{Ruling, VerifyRun};

/// testlib's code for a failure on the jury's side. Its 2 would blame the contestant.
const JURY_FAILED: u8 = 3;
/// The argument by which testlib asks for its report as XML.
const XML_FLAG: &str = "-appes";
const KATTIS_ACCEPTED: u8 = 42;
const KATTIS_WRONG: u8 = 43;

/// How testlib says one outcome.
struct TestlibOutcome {
    code: u8,
    on_stderr: &'static str,
    in_xml: &'static str,
}

impl TestlibOutcome {
    const ACCEPTED: Self = Self {
        code: 0,
        on_stderr: "ok",
        in_xml: "accepted",
    };
    const WRONG: Self = Self {
        code: 1,
        on_stderr: "wrong answer",
        in_xml: "wrong-answer",
    };
    const UNREADABLE: Self = Self {
        code: 2,
        on_stderr: "wrong output format",
        in_xml: "presentation-error",
    };
    const FAILED: Self = Self {
        code: JURY_FAILED,
        on_stderr: "FAIL",
        in_xml: "fail",
    };
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum System {
    /// The files are INPUT OUTPUT ANSWER and an optional REPORT, which is XML if -appes follows.
    /// The exit code is 0 for a right output, 1 for a wrong one, 2 for an unreadable one, and 3 if
    /// the check itself failed
    Testlib,
    /// The files are INPUT ANSWER FEEDBACK_DIR, and the output is on standard input. The exit code
    /// is 42 for a right output and 43 for a wrong one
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
    /// Takes out of `arguments` those that only the system understands. It does not rely on their
    /// being valid, since even a usage error has its exit code and its report.
    pub(super) fn take(arguments: &mut Vec<OsString>) -> Self {
        if let Some(place) = place_of_checker(arguments, "kattis") {
            drop_validator_flags(arguments, place);
            return Self {
                system: Some(System::Kattis),
                ..Self::default()
            };
        }
        if place_of_checker(arguments, "testlib").is_none() {
            return Self::default();
        }
        let is_xml = arguments
            .iter()
            .any(|word| word.eq_ignore_ascii_case(XML_FLAG));
        drop_testlib_options(arguments);
        Self {
            system: Some(System::Testlib),
            is_xml,
            report: report_among(arguments),
        }
    }

    /// Reports a command line that could not run or finish, and returns its exit code.
    pub(super) fn fail(&self, message: &str) -> u8 {
        if let Some(report) = &self.report {
            // The exit code tells of the failure even if the report cannot.
            let _ = self.write_report(report, TestlibOutcome::FAILED.in_xml, message);
        }
        if self.system == Some(System::Testlib) {
            JURY_FAILED
        } else {
            FAILED
        }
    }

    /// Rules on a contestant's output with the options of `run`, and returns the system's exit
    /// code.
    pub(super) fn check(
        &self,
        run: VerifyRun,
        files: &[PathBuf],
        solver: &Solver,
        console: &Console,
    ) -> Result<u8> {
        if self.system == Some(System::Testlib) {
            self.check_for_testlib(run, files, solver, console)
        } else {
            self.check_for_kattis(run, files, solver, console)
        }
    }

    fn check_for_testlib(
        &self,
        mut run: VerifyRun,
        files: &[PathBuf],
        solver: &Solver,
        console: &Console,
    ) -> Result<u8> {
        let (input, output, jury, report) = match files {
            [input, output, jury] => (input, output, jury, None),
            [input, output, jury, report] => (input, output, jury, Some(report)),
            _ => {
                return Err(OptionsError::CheckerFiles {
                    usage: "INPUT OUTPUT ANSWER [REPORT]",
                }
                .into());
            }
        };
        run.input.files = vec![input.clone()];
        run.answers = vec![output.clone()];
        run.skips_byte_order_mark = true;
        let (outcome, message) = match run.check(jury, solver, console) {
            Ok(Ruling::Accepted(message)) => (TestlibOutcome::ACCEPTED, message),
            Ok(Ruling::Wrong(message)) => (TestlibOutcome::WRONG, message),
            Ok(Ruling::Unreadable(message)) => (TestlibOutcome::UNREADABLE, message),
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => (TestlibOutcome::FAILED, error.to_string()),
        };
        console.clear();
        // A closed stderr must not change the ruling.
        let _ = writeln!(
            io::stderr(),
            "{} {}",
            outcome.on_stderr,
            printable(&message)
        );
        if let Some(report) = report {
            self.write_report(report, outcome.in_xml, &message)?;
        }
        Ok(outcome.code)
    }

    fn check_for_kattis(
        &self,
        mut run: VerifyRun,
        files: &[PathBuf],
        solver: &Solver,
        console: &Console,
    ) -> Result<u8> {
        let [input, jury, feedback, ..] = files else {
            return Err(OptionsError::CheckerFiles {
                usage: "INPUT ANSWER FEEDBACK_DIR",
            }
            .into());
        };
        run.input.files = vec![input.clone()];
        run.answers = vec![STANDARD_INPUT.into()];
        let (code, message) = match run.check(jury, solver, console)? {
            Ruling::Accepted(message) => (KATTIS_ACCEPTED, format!("correct: {message}")),
            Ruling::Wrong(message) | Ruling::Unreadable(message) => (KATTIS_WRONG, message),
        };
        write_line(&feedback.join("judgemessage.txt"), &message)?;
        Ok(code)
    }

    /// Writes testlib's report. Only its XML names the `outcome`.
    fn write_report(&self, path: &Path, outcome: &str, message: &str) -> Result<()> {
        if !self.is_xml {
            return write_line(path, message);
        }
        // Any character that is not plain ASCII is written as its number, so the text is valid in
        // the encoding that is declared.
        let mut escaped = String::new();
        for letter in printable(message).chars() {
            if letter.is_ascii() && !"<>&\"".contains(letter) {
                escaped.push(letter);
            } else {
                escaped += &format!("&#{};", u32::from(letter));
            }
        }
        let declaration = r#"<?xml version="1.0" encoding="windows-1251"?>"#;
        write_line(
            path,
            &format!(r#"{declaration}<result outcome = "{outcome}">{escaped}</result>"#),
        )
    }
}

fn write_line(path: &Path, line: &str) -> Result<()> {
    std::fs::write(path, format!("{line}\n")).map_err(Error::writing(path.display()))
}

/// The place of the argument that names `system` as the checker, if one does.
fn place_of_checker(arguments: &[OsString], system: &str) -> Option<usize> {
    let joined = format!("--checker={system}");
    (1..arguments.len()).find(|&place| {
        let follows_flag = arguments[place - 1].eq_ignore_ascii_case("--checker");
        let argument = &arguments[place];
        argument.eq_ignore_ascii_case(&joined)
            || (follows_flag && argument.eq_ignore_ascii_case(system))
    })
}

/// Drops all that follows the feedback folder, if the arguments cannot be parsed with it. Kattis
/// puts the problem's flags for its validator there, and they may look like options.
///
/// The feedback folder is the first folder, from the place `start` on, that directly follows a
/// file.
fn drop_validator_flags(arguments: &mut Vec<OsString>, start: usize) {
    let feedback = (start..arguments.len()).find(|&place| {
        Path::new(&arguments[place]).is_dir() && Path::new(&arguments[place - 1]).is_file()
    });
    if let Some(feedback) = feedback
        && Cli::read(arguments).is_err()
    {
        arguments.truncate(feedback + 1);
    }
}

/// Drops `-appes`, and the options that the contest system Polygon passes to any checker.
fn drop_testlib_options(arguments: &mut Vec<OsString>) {
    let mut words = std::mem::take(arguments).into_iter();
    while let Some(word) = words.next() {
        if word.eq_ignore_ascii_case("--testset") || word.eq_ignore_ascii_case("--group") {
            // The option's value goes too.
            words.next();
        } else if !word.eq_ignore_ascii_case(XML_FLAG) {
            arguments.push(word);
        }
    }
}

/// The last argument, if it is surely testlib's report: the last four look like INPUT OUTPUT ANSWER
/// REPORT, and the last is missing or empty. With one file fewer, the last would be the jury's
/// answers, which must not be overwritten.
fn report_among(arguments: &[OsString]) -> Option<PathBuf> {
    let files = arguments.last_chunk()?;
    let [input, _output, _jury, last] = files;
    let has_contents = std::fs::metadata(last).is_ok_and(|data| data.len() > 0);
    // The output may be `-`, for standard input.
    let is_flag = |word: &OsString| word.len() > 1 && word.to_string_lossy().starts_with('-');
    let has_flag = files.iter().any(is_flag) || last == STANDARD_INPUT;
    if !Path::new(input).is_file() || has_contents || has_flag {
        return None;
    }
    Some(last.into())
}
