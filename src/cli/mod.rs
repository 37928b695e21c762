//! The `slidemill` command, for programs that run it in their own process.
//!
//! It is the only part of slidemill that prints, handles signals or decides an exit code.

mod answer;
mod args;
mod bars;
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
#[doc(hidden)]
pub use console::HOW_TO_NOT_GIVE_UP;
use console::{Console, HOW_TO_RESUME};
pub use keywords::{OptionHelp, from_keywords, options_of, row_noun};
#[doc(hidden)]
pub use solver_options::SolverOptions;

use crate::base::text::printable;
use crate::base::{Error, Result};
use crate::engine::solver::{Job, Settings, Solver};
use crate::read::{Input, STANDARD_INPUT};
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

/// Runs the command within another program, such as Python. `launcher` is a program and its first
/// arguments that run this command line again, as `bench` does. With none, it is the current
/// program.
#[doc(hidden)]
pub fn hosted(launcher: &[OsString], arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let mut arguments: Vec<OsString> = arguments.into_iter().collect();
    // A contest system that runs `verify --checker` adds arguments which clap would refuse. It also
    // has exit codes of its own, so every failure goes through `call.fail`.
    let call = Call::take(&mut arguments);
    let cli = match Cli::read(&arguments) {
        Ok(cli) => cli,
        Err(error) => return print_usage(error, &arguments, &call),
    };
    let destination = cli.command.destination();
    let settings = cli.global.solver.settings();
    // The solver may limit the allocator's arenas, which only works before any thread is started.
    let solver = Solver::new(settings.clone());
    let console = Console::new(&cli.global, destination.clone());
    let outcome = dispatch(cli.command, &solver, settings, launcher, &call, &console);
    console.clear();
    let code = match outcome {
        Ok(code) => code,
        Err(error) => report_error(&error, &destination, &call, &console),
    };
    // If a signal has come, the process ends by it even though the run is over, so that a shell's
    // loop stops too.
    console.obey_signal();
    code
}

/// Prints the help, the version or the mistake that clap has made of some `arguments`, and returns
/// the exit code.
fn print_usage(error: clap::Error, arguments: &[OsString], call: &Call) -> u8 {
    // The message may quote an argument, so it is made again from ones with no control characters.
    let mut safe_arguments = Vec::new();
    for argument in arguments {
        safe_arguments.push(printable(&argument.to_string_lossy()).into());
    }
    let error = Cli::read(&safe_arguments).err().unwrap_or(error);
    // If the message cannot be printed, there is nowhere to say so.
    let _ = error.print();
    // clap prints a mistake to standard error, and the help or the version to standard output.
    if error.use_stderr() {
        call.fail(&error.to_string())
    } else {
        ANSWERED
    }
}

/// Tells the user of the error that has ended a command, and returns the exit code.
fn report_error(error: &Error, destination: &Destination, call: &Call, console: &Console) -> u8 {
    match error {
        // The reader of the output, such as `head`, has had all that it wants.
        Error::Write { source, .. } if source.kind() == io::ErrorKind::BrokenPipe => ANSWERED,
        Error::Interrupted => {
            console.tell_of_interruption();
            FAILED
        }
        _ => {
            console.say(&format!("error: {error}"));
            if destination.is_unfinished() && !error.is_mistake() {
                let is_out_of_time = matches!(error, Error::TimeLimit(_));
                let condition = if is_out_of_time {
                    ", with a longer --time-limit"
                } else {
                    ""
                };
                console.say(&format!("{HOW_TO_RESUME}{condition}"));
            }
            call.fail(&error.to_string())
        }
    }
}

/// Runs a `command`, and returns its exit code. `call` is what a contest system has asked of
/// `verify --checker`, and `launcher` is as for `hosted`.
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
            print(&script)?;
            Ok(ANSWERED)
        }
    }
}

/// Writes to standard output, and flushes it.
fn print(text: &[u8]) -> Result<()> {
    let mut stdout = io::stdout();
    let written = stdout.write_all(text).and_then(|()| stdout.flush());
    written.map_err(Error::writing("the output"))
}

/// Tells the user if cases are being read from the terminal, since the program would seem to hang.
fn hint_at_terminal(input: &Input, console: &Console) {
    let reads_only_stdin = input
        .files
        .iter()
        .all(|file| file.as_os_str() == STANDARD_INPUT);
    if reads_only_stdin && io::stdin().is_terminal() {
        console.say(
            "reading boards from the terminal, such as 1 2 3/4 5 6/7 0 8; Ctrl-D ends, and --help \
             has more",
        );
    }
}
