//! The `slidemill` command, for programs that run it in their own process.
//!
//! It is the only part of slidemill that prints, handles signals or decides an exit code.

mod args;
mod bench;
mod checker;
mod console;
mod generate;
mod report;
mod show;
mod signals;
mod tables;
mod values;
mod verify;
mod whole_output;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::time::Instant;

use clap::CommandFactory;
use indicatif::HumanCount;

use crate::base::error::counted;
use crate::base::{Error, Result};
use crate::cli::bench::Stopwatch;
use crate::engine::solver::{Job, Settings, Solver, Status};
use crate::read::Input;
use crate::run::{CensusRun, Destination, Run, Summary};
use args::{Cli, Command, EffortArg};
use checker::Call;
use console::Console;
pub use values::{Limit, delimiter, effort, jobs, seconds, size, steps};

/// The exit code when every case was answered.
const ANSWERED: u8 = 0;
/// The run finished, but some case or check failed.
const FAULTS: u8 = 1;
/// The run could not start or finish.
const FAILED: u8 = 2;

/// Runs the command with these arguments, the program's name first, and returns its exit code.
/// After Ctrl-C or SIGTERM it does not return, but ends the process by that signal.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    hosted(&[], arguments)
}

/// The same within another program, such as Python. `launcher` is a program and its first arguments
/// that run this command line again, as `bench` does; with none, that is the current program.
pub fn hosted(launcher: &[OsString], arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let mut arguments: Vec<OsString> = arguments.into_iter().collect();
    let call = Call::take(&mut arguments);
    let cli = match Cli::read(&arguments) {
        Ok(cli) => cli,
        Err(error) => {
            // The message may quote an argument, so it is made again from printable ones.
            let printable = |argument: &OsString| {
                crate::base::text::printable(&argument.to_string_lossy()).into()
            };
            let error = Cli::read(&Vec::from_iter(arguments.iter().map(printable)))
                .err()
                .unwrap_or(error);
            let _ = error.print();
            return if error.use_stderr() {
                call.fail(&error.to_string())
            } else {
                ANSWERED
            };
        }
    };
    let destination = cli.command.destination();
    // The solver may limit the allocator's arenas, which only works before any thread is started.
    let solver = Solver::new(cli.global.settings());
    let console = Console::new(&cli.global, destination.clone());
    let outcome = dispatch(
        cli.command,
        &solver,
        cli.global.settings(),
        launcher,
        &call,
        &console,
    );
    console.clear();
    let code = exit_code(outcome, &destination, &call, &console);
    // Even if the run has just finished, a shell's loop must stop.
    console.obey_signal();
    code
}

/// The exit code for the outcome of a command. If that is an error, the user is told of it.
fn exit_code(outcome: Result<u8>, destination: &Destination, call: &Call, console: &Console) -> u8 {
    match outcome {
        Ok(code) => code,
        Err(Error::Write { source, .. }) if source.kind() == io::ErrorKind::BrokenPipe => ANSWERED,
        Err(Error::Interrupted) => {
            console.tell_of_interruption();
            FAILED
        }
        Err(error) => {
            console.say(&format!("error: {error}"));
            match error {
                _ if !destination.is_unfinished() => {}
                Error::Usage(_) => {}
                Error::TimeLimit(_) => console.say(&format!(
                    "{}, with a longer --time-limit",
                    console::HOW_TO_RESUME
                )),
                _ => console.say(console::HOW_TO_RESUME),
            }
            call.fail(&error.to_string())
        }
    }
}

/// The run that `solve`, `farthest` or `solvable` would do with these arguments, the command's name first.
pub fn run_of(arguments: impl IntoIterator<Item = OsString>) -> Result<Run> {
    let arguments = Vec::from_iter(["slidemill".into()].into_iter().chain(arguments));
    match Cli::read(&arguments) {
        Ok(cli) => into_run(cli.command),
        Err(error) => {
            // The later paragraphs tell how to use `slidemill`, and the caller is another program.
            let message = error.to_string();
            let cause = message
                .trim_start_matches("error: ")
                .split("\n\n")
                .next()
                .unwrap_or_default();
            Err(Error::Usage(cause.into()))
        }
    }
}

fn into_run(command: Command) -> Result<Run> {
    match command {
        Command::Solve {
            args,
            effort,
            each_step,
        } => Ok(Run {
            each_step,
            ..args.into_run(Job::Solve, effort)?
        }),
        Command::Farthest(args) => args.into_run(Job::Farthest, EffortArg::default()),
        Command::Solvable(args) => args.into_run(Job::Solvable, EffortArg::default()),
        _ => Err(Error::Usage(
            "only solve, farthest and solvable answer files of cases".into(),
        )),
    }
}

fn dispatch(
    command: Command,
    solver: &Solver,
    settings: Settings,
    launcher: &[OsString],
    call: &Call,
    console: &Console,
) -> Result<u8> {
    match command {
        Command::Solve { .. } | Command::Farthest(_) | Command::Solvable(_) => {
            answer(&into_run(command)?, solver, console)
        }
        Command::Census(args) => census(&args.into_run()?, solver, console),
        Command::Generate(args) => generate::run(args, solver, console),
        Command::Verify(args) => verify::run(args, call, solver, console),
        Command::Bench(args) => bench::run(args, settings, launcher, console),
        Command::Report(args) => report::run(args, console),
        Command::Show(args) => show::run(args, solver, console),
        Command::Merge { parts, file } => merge(&parts, &file.destination(), console),
        Command::Tables(command) => tables::run(command, solver, console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "slidemill", &mut script);
            print(&script).map(|()| ANSWERED)
        }
    }
}

fn print(text: &[u8]) -> Result<()> {
    io::stdout()
        .write_all(text)
        .and_then(|()| io::stdout().flush())
        .map_err(Error::writing("the output"))
}

/// Tells the user that cases are being read from the terminal, since the program would seem to hang.
fn hint_at_terminal(input: &Input, console: &Console) {
    if io::stdin().is_terminal() && input.files.iter().all(|file| file.as_os_str() == "-") {
        console.say(
            "reading boards from the terminal, such as 1 2 3/4 5 6/7 0 8; Ctrl-D ends, and --help has more",
        );
    }
}

fn answer(run: &Run, solver: &Solver, console: &Console) -> Result<u8> {
    hint_at_terminal(&run.input, console);
    let (start, stopwatch) = (Instant::now(), Stopwatch::start());
    let summary = run.execute(solver, &mut console.stdout(), &stopwatch.before(console))?;
    stopwatch.stop(&summary)?;
    if run.job == Job::Solve && run.effort.is_none() && summary.count(Status::GaveUp) > 0 {
        console.say(console::HOW_TO_NOT_GIVE_UP);
    }
    let counts = Status::ALL.map(|status| (status.name(), summary.count(status)));
    let line = closing_line(&summary, &counts, start);
    console.sum_up(&if run.each_step {
        line.replace("case", "row")
    } else {
        line
    });
    Ok(if summary.is_clean() { ANSWERED } else { FAULTS })
}

/// The cases of a run by their `counts`, its time, and its rate.
fn closing_line(summary: &Summary, counts: &[(&str, u64)], start: Instant) -> String {
    let seconds = start.elapsed().as_secs_f64();
    let counts = counts
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(name, count)| format!("{} {name}", HumanCount(*count)));
    let counts = Some(counts.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty());
    let rate = (summary.rows - summary.resumed_rows) as f64 / seconds;
    let rate = if rate < 100.0 {
        format!("{rate:.2}")
    } else {
        HumanCount(rate as u64).to_string()
    };
    let cases = counted(HumanCount(summary.rows), "case");
    let counts = counts
        .map(|counts| format!(" ({counts})"))
        .unwrap_or_default();
    if summary.resumed_rows > 0 && summary.resumed_rows == summary.rows {
        return format!("{cases}{counts}, all from an earlier run");
    }
    let new = (summary.resumed_rows > 0).then(|| {
        format!(
            ", the last {}",
            HumanCount(summary.rows - summary.resumed_rows)
        )
    });
    format!(
        "{cases}{counts}{} in {seconds:.3} s, {rate} cases/s",
        new.unwrap_or_default()
    )
}

fn census(run: &CensusRun, solver: &Solver, console: &Console) -> Result<u8> {
    let start = Instant::now();
    let summary = run.execute(solver, &mut console.stdout(), console)?;
    let count = |name| summary.counts.get(name).copied().unwrap_or(1);
    let (boards, depth, seconds) = (
        HumanCount(count("boards")),
        count("levels") - 1,
        start.elapsed().as_secs_f64(),
    );
    console.sum_up(&format!(
        "{boards} boards within {depth} steps, in {seconds:.3} s"
    ));
    Ok(ANSWERED)
}

fn merge(parts: &[std::path::PathBuf], destination: &Destination, console: &Console) -> Result<u8> {
    let start = Instant::now();
    let summary = crate::run::merge(parts, destination, &mut console.stdout(), console)?;
    console.sum_up(&closing_line(&summary, &[], start));
    Ok(ANSWERED)
}
