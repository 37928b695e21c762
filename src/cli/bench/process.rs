//! One timed run of a solver, in a process of its own.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
#[cfg(unix)]
use std::os::unix::process::CommandExt;
#[cfg(windows)]
use std::os::windows::process::CommandExt;
use std::path::Path;
#[cfg(unix)]
use std::process::Stdio;
use std::process::{Child, Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use super::input::temporary_file;
use crate::base::text::size;
use crate::base::{Error, Observer, Result};

/// How much of the end of a process's standard error is kept.
const TAIL_BYTES: i64 = 2000;

/// When a solver is stopped.
#[derive(Clone, Copy, Default)]
pub(super) struct Limits {
    pub(super) time: Option<Duration>,
    /// The most that it may write to standard output, or to standard error.
    pub(super) bytes: Option<u64>,
}

/// A process that has ended, or has been stopped.
pub(super) struct Finished {
    /// From the start of the process to its end.
    pub(super) seconds: f64,
    pub(super) output: NamedTempFile,
    /// The end of its standard error.
    pub(super) messages: String,
    /// Why it was stopped or has failed, unless it has ended with success.
    pub(super) failure: Option<String>,
}

/// A line for the system's shell, with the path of the cases for each `{}`.
#[cfg(not(windows))]
pub(super) fn shell(line: &str, cases: &Path) -> Command {
    let path = cases.to_string_lossy();
    let quoted_path = shlex::try_quote(&path).expect("a path has no NUL");
    let mut command = Command::new("/bin/sh");
    command.arg("-c").arg(line.replace("{}", &quoted_path));
    command
}

#[cfg(windows)]
pub(super) fn shell(line: &str, cases: &Path) -> Command {
    // `arg` would put a backslash before each quote, which `cmd` does not understand.
    let mut command = Command::new("cmd");
    command.raw_arg(cmd_arguments(line, cases));
    command
}

/// The arguments with which Windows' `cmd` runs a line. `/S` makes it drop the outer quotes and no
/// others. A path there cannot hold a quote.
#[cfg(any(windows, test))]
fn cmd_arguments(line: &str, cases: &Path) -> String {
    let quoted_path = format!("\"{}\"", cases.display());
    let line = line.replace("\"{}\"", "{}").replace("{}", &quoted_path);
    format!("/S /C \"{line}\"")
}

/// A process that is ended, with all that it started, however the wait for it ends.
struct ProcessGroup {
    child: Child,
    /// The shell that kills the whole group once its input closes. Only Unix has one.
    watchdog: Option<Child>,
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        if let Some(watchdog) = &mut self.watchdog {
            // Waiting for the watchdog closes its input, so it kills the group.
            watchdog.wait().ok();
        }
        if self.child.kill().is_ok() {
            self.child.wait().ok();
        }
    }
}

/// Puts `command` in a process group whose leader kills the group once its input closes. That
/// happens even if this process is killed, when no destructor runs.
#[cfg(unix)]
fn start_watchdog(command: &mut Command) -> io::Result<Option<Child>> {
    // It prints an empty line, waits for its input to close, and kills "process 0", which means its
    // whole group.
    let mut watchdog = Command::new("/bin/sh")
        .args(["-c", "echo; read line; kill -s KILL 0"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .process_group(0)
        .spawn()?;
    command.process_group(watchdog.id().cast_signed());
    // The watchdog must have started before the timing does, so this waits for its empty line.
    if let Some(mut stdout) = watchdog.stdout.take() {
        stdout.read_exact(&mut [0])?;
    }
    Ok(Some(watchdog))
}

#[cfg(not(unix))]
fn start_watchdog(_: &mut Command) -> io::Result<Option<Child>> {
    Ok(None)
}

/// Runs a command with the cases as its standard input, and keeps its standard output.
pub(super) fn time(
    mut command: Command,
    cases: &Path,
    limits: Limits,
    observer: &dyn Observer,
) -> Result<Finished> {
    let output = temporary_file()?;
    let messages = temporary_file()?;
    command.stdin(File::open(cases).map_err(Error::reading(cases.display()))?);
    command.stdout(output.reopen().map_err(Error::temporary_file)?);
    command.stderr(messages.reopen().map_err(Error::temporary_file)?);

    let watchdog = start_watchdog(&mut command).map_err(process_refused)?;
    let start = Instant::now();
    let child = command.spawn().map_err(process_refused)?;
    let mut group = ProcessGroup { child, watchdog };
    let (elapsed, ending) = loop {
        let status = group.child.try_wait().map_err(process_refused)?;
        let elapsed = start.elapsed();
        observer.check()?;
        if let Some(status) = status {
            break (elapsed, Ending::Exited(status));
        }
        if let Some(why) = limits.reason_to_stop(elapsed, &[&output, &messages]) {
            break (elapsed, Ending::Stopped(why));
        }
        // This bounds the error of a time to half a percent, or a tenth of a millisecond.
        let pause = (elapsed / 200).clamp(Duration::from_micros(100), Duration::from_millis(20));
        thread::sleep(pause);
    };
    // Nothing may write to the output once it is being graded.
    drop(group);
    let messages = tail(messages, cases);
    let failure = match ending {
        Ending::Exited(status) if status.success() => None,
        Ending::Exited(status) => Some(describe_failure(status, &messages)),
        Ending::Stopped(why) => Some(why),
    };
    Ok(Finished {
        seconds: elapsed.as_secs_f64(),
        output,
        messages,
        failure,
    })
}

/// How the wait for a process has ended.
enum Ending {
    Exited(ExitStatus),
    /// It has passed a limit, which the text names.
    Stopped(String),
}

impl Limits {
    /// Which limit a process has passed, if any. It has run for `elapsed`, and writes to `files`.
    fn reason_to_stop(self, elapsed: Duration, files: &[&NamedTempFile]) -> Option<String> {
        if let Some(limit) = self.time
            && elapsed > limit
        {
            let seconds = limit.as_secs_f64();
            return Some(format!(
                "it was stopped after {seconds} s: raise --timeout or lower --cases"
            ));
        }
        if let Some(limit) = self.bytes
            && files.iter().any(|file| length_of(file) > limit)
        {
            let limit = size(limit as f64);
            return Some(format!("it was stopped after writing over {limit}"));
        }
        None
    }
}

fn length_of(file: &NamedTempFile) -> u64 {
    file.as_file().metadata().map_or(0, |data| data.len())
}

fn process_refused(source: io::Error) -> Error {
    Error::System {
        request: "a process",
        source,
    }
}

/// Says how a process has failed, with the last line of its `messages`.
fn describe_failure(status: ExitStatus, messages: &str) -> String {
    match messages.lines().next_back() {
        Some(line) => {
            let line = line.replace(char::is_control, " ");
            format!("it failed ({status}): {line}")
        }
        None => format!("it failed ({status})"),
    }
}

/// The end of a process's messages. The path of the cases means nothing to the user, so the word
/// `input` takes its place.
fn tail(mut messages: NamedTempFile, cases: &Path) -> String {
    // Seeking fails in a shorter file, which is then read from its start.
    messages.seek(SeekFrom::End(-TAIL_BYTES)).ok();
    let mut text = Vec::new();
    messages.read_to_end(&mut text).ok();
    String::from_utf8_lossy(&text)
        .trim()
        .replace(&*cases.to_string_lossy(), "input")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cmd_gets_the_path_in_one_pair_of_quotes() {
        for line in [r#""my solver" {} < {}"#, r#""my solver" "{}" < {}"#] {
            let arguments = cmd_arguments(line, Path::new(r"C:\A & B\in"));
            assert_eq!(
                arguments,
                r#"/S /C ""my solver" "C:\A & B\in" < "C:\A & B\in"""#
            );
        }
    }
}
