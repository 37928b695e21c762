//! The `slidemill` command, for programs that run it in their own process.
//!
//! It is the only part of slidemill that prints, handles signals or decides an exit code.

mod answer;
mod args;
mod bench;
mod census;
mod checker;
mod closing_line;
mod console;
mod generate;
mod keywords;
mod merge;
mod report;
mod show;
mod signals;
mod solver_options;
mod tables;
mod verify;
mod whole_output;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};

use clap::CommandFactory;

#[doc(hidden)]
pub use answer::run_of;
use args::{Cli, Command};
use checker::Call;
use console::Console;
#[doc(hidden)]
pub use keywords::from_keywords;
#[doc(hidden)]
pub use solver_options::SolverOptions;

use crate::base::{Error, Result};
use crate::engine::solver::{Job, Settings, Solver};
use crate::read::Input;
use crate::run::Destination;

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
    let solver = Solver::new(cli.global.solver.settings());
    let console = Console::new(&cli.global, destination.clone());
    let outcome = dispatch(
        cli.command,
        &solver,
        cli.global.solver.settings(),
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
                _ if error.is_mistake() && !matches!(error, Error::Input { .. }) => {}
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

fn dispatch(
    command: Command,
    solver: &Solver,
    settings: Settings,
    launcher: &[OsString],
    call: &Call,
    console: &Console,
) -> Result<u8> {
    match command {
        Command::Solve(args) => answer::run(&args.into_run(Job::Solve), solver, console),
        Command::Farthest(args) => answer::run(&args.into_run(Job::Farthest), solver, console),
        Command::Solvable(args) => answer::run(&args.into_run(Job::Solvable), solver, console),
        Command::Census(run) => census::run(&run, solver, console),
        Command::Generate(args) => generate::run(args, solver, console),
        Command::Verify(args) => verify::run(args, call, solver, console),
        Command::Bench(args) => bench::run(args, settings, launcher, console),
        Command::Report(args) => report::run(args, console),
        Command::Show(args) => show::run(args, solver, console),
        Command::Merge(args) => merge::run(&args, console),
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
