//! How each batch is timed: by which solvers, how often, and with which options.
//!
//! A *batch* is some cases in a file, and a *run* is one process that answers them all. A *row*
//! sums up the runs of one solver, on one number of threads if that solver is slidemill. In names,
//! *own* means slidemill's, and *other* means that of a solver which `--against` names.

use std::ffi::OsString;
use std::process::Command;
use std::time::Duration;

use super::input::TimedInput;
use super::measurement::{AnswerKind, CacheState, Measurement};
use crate::base::OptionName;
use crate::columns::{Column, Template};
use crate::engine::grade::Requirement;
use crate::engine::search::approximate::Effort;
use crate::engine::solver::Settings;
use crate::run::given::as_arguments;
use crate::run::{EffortOption, Run};
use crate::write::Output;

/// The solvers that `--against` names, and what they are held to.
pub(super) struct OtherSolvers {
    /// A line for the shell, for each of them.
    pub(super) commands: Vec<String>,
    pub(super) require: Requirement,
    /// The longest that one run may take.
    pub(super) timeout: Option<Duration>,
}

/// How each batch is timed.
pub(super) struct Benchmark {
    /// The program and first arguments that run slidemill's command line.
    pub(super) launcher: Vec<OsString>,
    pub(super) settings: Settings,
    /// The thread counts, in rising order. There is at least one.
    pub(super) threads: Vec<usize>,
    /// How many runs are timed for each row. There is at least one.
    pub(super) runs: usize,
    pub(super) cache: CacheState,
    /// Whether CSV answers leave out the moves.
    pub(super) is_steps_only: bool,
    pub(super) effort: Option<Effort>,
    pub(super) time_limit: Option<Duration>,
    /// The text in which every solver answers, if it is the user's own.
    pub(super) template: Option<Template>,
    pub(super) otherwise: Option<Template>,
    pub(super) others: OtherSolvers,
    /// What the user calls the whole benchmark.
    pub(super) label: Option<String>,
}

impl Benchmark {
    /// The rows that a batch is to get. Each says what is to be measured, and has no figures yet.
    pub(super) fn plan(&self, batch: &TimedInput) -> Vec<Measurement> {
        let mut rows: Vec<Measurement> = self
            .threads
            .iter()
            .map(|&threads| self.own_row(batch, threads))
            .collect();
        for command in &self.others.commands {
            rows.push(self.other_row(batch, command));
        }
        rows
    }

    /// A row for slidemill, with no figures yet.
    pub(super) fn own_row(&self, batch: &TimedInput, threads: usize) -> Measurement {
        Measurement {
            threads: Some(threads),
            effort: self.effort.map(Effort::level),
            ..self.row_for(batch)
        }
    }

    /// A row for another solver, with no figures yet.
    pub(super) fn other_row(&self, batch: &TimedInput, command: &str) -> Measurement {
        Measurement {
            command: Some(command.into()),
            ..self.row_for(batch)
        }
    }

    /// What all the rows of a batch have in common.
    fn row_for(&self, batch: &TimedInput) -> Measurement {
        let machine = Measurement::on_this_machine();
        Measurement {
            label: Some(self.label.as_ref().unwrap_or(&machine.cpu).clone()),
            template: self.template.as_ref().map(Template::to_string),
            workload: batch.name.clone(),
            cases: batch.cases,
            runs: self.runs,
            cache: self.cache,
            answers: self.answer_kind(batch),
            fingerprint: batch.fingerprint.clone(),
            ..machine
        }
    }

    fn answer_kind(&self, batch: &TimedInput) -> AnswerKind {
        if self.template.is_some() {
            AnswerKind::Template
        } else if batch.has_judge() {
            AnswerKind::Judge
        } else if self.is_steps_only {
            AnswerKind::Steps
        } else {
            AnswerKind::Moves
        }
    }

    /// The command with which slidemill answers a batch.
    pub(super) fn own_command(&self, batch: &TimedInput, threads: usize) -> Command {
        let job = self.template.as_ref().map_or(batch.job(), Template::job);
        let mut run = Run::new(job);
        run.template = self.template.clone();
        run.otherwise = self.otherwise.clone();
        run.input = batch.input.clone();
        run.time_limit = Some(self.time_limit.into());
        if let Some(effort) = self.effort {
            run.effort = Some(EffortOption::Level(effort));
        }
        match self.answer_kind(batch) {
            AnswerKind::Judge => run.output = Some(Output::Judge),
            AnswerKind::Steps => run.columns = vec![Column::Status, Column::Steps],
            AnswerKind::Moves | AnswerKind::Template | AnswerKind::Unknown => {}
        }
        let mut command = Command::new(&self.launcher[0]);
        command.args(&self.launcher[1..]);
        command.arg(run.job.name());
        command.arg(batch.path());
        command.args(as_arguments(&run));
        command.arg(format!("{}={threads}", OptionName::Jobs));
        if let Some(bytes) = self.settings.memory {
            command.arg(format!("{}={bytes}", OptionName::Memory));
        }
        command
    }

    /// What slidemill's own answers must be.
    pub(super) fn own_requirement(&self) -> Requirement {
        match self.effort {
            Some(_) => Requirement::Valid,
            None => Requirement::Canonical,
        }
    }
}
