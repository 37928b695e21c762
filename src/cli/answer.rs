//! The commands `solve`, `farthest` and `solvable`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, FromArgMatches};

use super::args::ignoring_case;
use super::bench::Stopwatch;
use super::closing_line::closing_line;
use super::console::{Console, HOW_TO_NOT_GIVE_UP};
use super::keywords::unparsed;
use super::{ANSWERED, FAULTS, hint_at_terminal};
use crate::base::Result;
use crate::engine::solver::{Job, Solver, Status};
use crate::run::{EffortOption, Run};

#[derive(Args)]
pub(super) struct AnswerArgs {
    /// The files of cases, or folders of them. With none, or with -, standard input is read
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) run: Run,
}

impl AnswerArgs {
    pub(super) fn into_run(self, job: Job) -> Run {
        let mut run = self.run;
        run.job = job;
        run.input.files = self.files;
        run
    }
}

/// The run that the command for a `job` would do with these `arguments`, which follow its name.
pub fn run_of(job: Job, arguments: Vec<OsString>) -> Result<Run> {
    let command = AnswerArgs::augment_args(clap::Command::new(job.name()).no_binary_name(true));
    let matches = ignoring_case(command).try_get_matches_from(arguments);
    let args = matches.and_then(|matches| AnswerArgs::from_arg_matches(&matches));
    Ok(args.map_err(|error| unparsed(&error))?.into_run(job))
}

pub(super) fn run(run: &Run, solver: &Solver, console: &Console) -> Result<u8> {
    hint_at_terminal(&run.input, console);
    let start = Instant::now();
    // `bench` runs this command in a process of its own, and learns its times from the stopwatch.
    let stopwatch = Stopwatch::start();
    let summary = run.execute(
        solver,
        &mut console.stdout(),
        &stopwatch.in_front_of(console),
    )?;
    stopwatch.stop(&summary)?;

    let is_optimal_search =
        run.job == Job::Solve && run.effort_or_default() == EffortOption::Optimal;
    if is_optimal_search && summary.count(Status::GaveUp) > 0 {
        console.say(HOW_TO_NOT_GIVE_UP);
    }
    let counts = Status::ALL.map(|status| (status.name(), summary.count(status)));
    console.sum_up(&closing_line(&summary, run.row_noun(), &counts, start));
    Ok(if summary.is_clean() { ANSWERED } else { FAULTS })
}
