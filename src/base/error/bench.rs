//! A benchmark cannot be run or compared.

use super::mistakes;
use crate::base::OptionName::{
    Against, BoardColumn, Cases, Cold, Effort, Goal, GoalColumn, Puzzle, Seed, StepsOnly, Threads,
};
use crate::base::{Message, OptionName, message};

mistakes! {
    /// A benchmark cannot be run or compared.
    BenchError {
        /// A workload's name is neither that of a file nor one of the `known` built-in sets.
        UnknownWorkload { name: String, known: Vec<&'static str> } =>
            message!("{name} is no file, and none of the workloads ", known.join(", ")),
        /// A workload has no cases.
        NoCases { workload: String } => message!("{workload} has no cases to time"),
        /// Approximate answers are to be timed without the moves by which they are checked.
        StepsOnlyWithEffort =>
            message!(StepsOnly, " cannot go with ", Effort, ", whose answers are checked by their moves"),
        /// The effort is `auto`, whose time is set by its limit and not by its work.
        AutoEffort =>
            message!(Effort.set_to("auto"), " works until its time limit, so there is nothing to time: give a level from 1 to 9"),
        /// Another solver is named, but not the workload that it can read.
        OtherSolverNeedsWorkload =>
            message!(Against, " needs the workload that its command reads, such as eleven"),
        /// Options for a file of cases are given, but every workload is built in.
        OptionsNeedFile => message!(
            OptionName::From, ", ", Puzzle, ", ", Goal, ", ", BoardColumn, ", ", GoalColumn, ", ", StepsOnly,
            " and ", Effort, " are for a file of cases: name one"
        ),
        /// The baseline has timed none of this run's work.
        NothingToCompare { file: String } => message!(
            "{file} has no row to compare this run with: ", BenchError::how_to_match_baseline()
        ),
        /// A file is not a stored run.
        NotStoredRun { file: String } =>
            message!("{file}: this is not what bench writes as CSV or JSON"),
        /// A stored run is in a version of the format that this release cannot read.
        UnknownFormat { file: String, format: u32, readable: u32 } =>
            message!("{file}: its format is {format}, and this slidemill reads format {readable}"),
        /// A stored run has no rows.
        NoRows { file: String } => message!("{file}: it has no rows"),
        /// A row of a stored run has no failure, and lacks a time or has one that no run could have
        /// taken.
        ImpossibleTime { file: String, row: usize } =>
            message!("{file}: row {row} has a time that is no positive number of seconds"),
        /// A row of a stored run does not say which solver was timed.
        UnclearSolver { file: String, row: usize } =>
            message!("{file}: row {row} must have either threads or a command"),
    }
}

impl BenchError {
    /// Advice for a run that does not time the same work as its baseline.
    pub(crate) fn how_to_match_baseline() -> Message {
        let mut advice = message!("give the same workloads");
        for option in [
            Cases,
            Threads,
            Seed,
            Cold,
            StepsOnly,
            Effort,
            OptionName::Template,
        ] {
            advice.push(message!(", ", option));
        }
        message!(advice, " and ", Against)
    }
}
