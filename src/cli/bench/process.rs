//! One timed run of a solver, in a process of its own.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use super::input::temporary_file;
use crate::base::text::size;
use crate::base::{Error, Observer, Result};

/// A result, or why a solver gets no time.
pub(super) type OrFailure<T> = std::result::Result<T, String>;

/// When a solver is stopped.
#[derive(Clone, Copy, Default)]
pub(super) struct Limits {
    pub(super) time: Option<Duration>,
    pub(super) bytes: Option<u64>,
}

pub(super) struct Finished {
    /// From the start of the process to its end.
    pub(super) seconds: f64,
    pub(super) output: NamedTempFile,
    /// The end of its standard error.
    pub(super) messages: String,
}

/// A line for the system's shell, with the path of the cases for each `{}`.
#[cfg(not(windows))]
pub(super) fn shell(line: &str, cases: &Path) -> Command {
    let path = cases.to_string_lossy();
    let mut command = Command::new("/bin/sh");
    command.args([
        "-c",
        &line.replace("{}", &shlex::try_quote(&path).expect("a path has no NUL")),
    ]);
    command
}

#[cfg(windows)]
pub(super) fn shell(line: &str, cases: &Path) -> Command {
    use std::os::windows::process::CommandExt;

    // `arg` would put a backslash before each quote, which `cmd` does not understand.
    let mut command = Command::new("cmd");
    command.raw_arg(cmd_arguments(line, cases));
    command
}

/// The arguments with which Windows' `cmd` runs a line. `/S` makes it drop the outer quotes and no others.
/// A path there cannot hold a quote.
#[cfg(any(windows, test))]
fn cmd_arguments(line: &str, cases: &Path) -> String {
    let path = format!("\"{}\"", cases.display());
    format!(
        "/S /C \"{}\"",
        line.replace("\"{}\"", "{}").replace("{}", &path)
    )
}

/// A process that is ended, with all that it started, however the wait for it ends.
struct ProcessGroup {
    child: Child,
    watchdog: Option<Child>,
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // Waiting for the watchdog closes its input.
        let _ = self.watchdog.as_mut().map(Child::wait);
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Puts `command` in a process group whose leader kills the group once its input closes. That
/// happens even if this process is killed, when no destructor runs.
#[cfg(unix)]
fn watchdog(command: &mut Command) -> io::Result<Option<Child>> {
    use std::os::unix::process::CommandExt;
    use std::process::Stdio;

    let mut watchdog = Command::new("/bin/sh");
    watchdog
        .args(["-c", "echo; read line; kill -s KILL 0"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut watchdog = watchdog.process_group(0).spawn()?;
    command.process_group(watchdog.id().cast_signed());
    // The watchdog must have started before the timing does.
    watchdog
        .stdout
        .take()
        .map(|mut ready| ready.read_exact(&mut [0]))
        .transpose()?;
    Ok(Some(watchdog))
}

#[cfg(not(unix))]
fn watchdog(_: &mut Command) -> io::Result<Option<Child>> {
    Ok(None)
}

/// Runs a command with the cases as its standard input, and keeps its standard output.
pub(super) fn time(
    mut command: Command,
    cases: &Path,
    limits: Limits,
    observer: &dyn Observer,
) -> Result<OrFailure<Finished>> {
    let (output, messages) = (temporary_file()?, temporary_file()?);
    command.stdin(std::fs::File::open(cases).map_err(Error::reading(cases.display()))?);
    command
        .stdout(output.reopen().map_err(Error::temporary_file)?)
        .stderr(messages.reopen().map_err(Error::temporary_file)?);
    let refused = |source| Error::System {
        request: "a process",
        source,
    };
    let (watchdog, start) = (watchdog(&mut command).map_err(refused)?, Instant::now());
    let mut group = ProcessGroup {
        child: command.spawn().map_err(refused)?,
        watchdog,
    };
    loop {
        let (status, elapsed) = (group.child.try_wait().map_err(refused)?, start.elapsed());
        observer.check()?;
        let written = || {
            [&output, &messages].map(|file| file.as_file().metadata().map_or(0, |data| data.len()))
        };
        let failure = match (status, limits.time, limits.bytes) {
            (Some(status), ..) if status.success() => {
                return Ok(Ok(Finished {
                    seconds: elapsed.as_secs_f64(),
                    output,
                    messages: tail(messages, cases),
                }));
            }
            (Some(status), ..) => match tail(messages, cases).lines().next_back() {
                Some(line) => format!(
                    "it failed ({status}): {}",
                    line.replace(char::is_control, " ")
                ),
                None => format!("it failed ({status})"),
            },
            (_, Some(limit), _) if elapsed > limit => {
                format!(
                    "it was stopped after {} s: raise --timeout or lower --cases",
                    limit.as_secs_f64()
                )
            }
            (.., Some(limit)) if written().iter().any(|&bytes| bytes > limit) => {
                format!("it was stopped after writing over {}", size(limit as f64))
            }
            _ => {
                // This bounds the error of a time to half a percent, or a tenth of a millisecond.
                std::thread::sleep(
                    (elapsed / 200).clamp(Duration::from_micros(100), Duration::from_millis(20)),
                );
                continue;
            }
        };
        return Ok(Err(failure));
    }
}

/// The end of a process's messages, without the path of the cases, which means nothing to the user.
fn tail(mut messages: NamedTempFile, cases: &Path) -> String {
    let mut text = Vec::new();
    let _ = messages.seek(SeekFrom::End(-2000));
    let _ = messages.read_to_end(&mut text);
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
