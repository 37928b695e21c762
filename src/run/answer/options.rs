//! The options of `solve`, `farthest` and `solvable`.

use std::time::Duration;

use crate::base::error::OptionsError;

#[cfg(feature = "cli")]
use crate::base::names::one_of;
use crate::base::{OptionName, Result};
use crate::columns::{Column, RowsFor, Template};
use crate::engine::puzzle::Notation;
use crate::engine::search::approximate::Effort;
use crate::engine::solver::Job;
use crate::read::Input;
use crate::run::{Destination, EffortOption, Limit};
use crate::write::Output;

/// A job over files of cases, streamed in bounded memory. Each field is an option of the command,
/// with its help.
///
/// ```
/// use slidemill::{Job, Output, Run, Solver};
///
/// let mut run = Run::new(Job::Solve);
/// run.input.files.push("data/eleven.in".into());
/// run.output = Some(Output::Judge);
///
/// let mut text = Vec::new();
/// let summary = run.execute(&Solver::default(), &mut text, &())?;
/// assert!(summary.is_clean());
/// assert_eq!(text, std::fs::read("data/eleven.ans")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Run {
    /// The question.
    #[cfg_attr(feature = "cli", arg(skip = Job::Solve))]
    #[serde(skip)]
    pub job: Job,

    /// The cases.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub input: Input,

    /// The format of the results; judge is the text that the input's judge expects [default: from
    /// the extension of -o, or csv]
    #[cfg_attr(feature = "cli", arg(long = "to", value_name = "FORMAT", value_parser = one_of::<Output>(Output::NAMES)))]
    #[serde(rename = "to")]
    pub output: Option<Output>,

    /// The columns of results to write, in this order
    #[cfg_attr(feature = "cli", arg(long, value_name = "A,B", value_delimiter = ','))]
    #[cfg_attr(feature = "cli", arg(value_parser = one_of::<Column>(Column::NAMES)))]
    pub columns: Vec<Column>,

    /// The answers are this text for each case, such as 'Case {case}: {steps}'. A name in braces is
    /// a result column or one of the input's own, {grid} is the board in rows, and \n breaks a line
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "TEXT", allow_hyphen_values = true)
    )]
    pub template: Option<Template>,

    /// With --template, the text for a case that is unsolvable or needs more than --max-steps
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "TEXT", allow_hyphen_values = true)
    )]
    pub otherwise: Option<Template>,

    /// How moves are written: blank says where the blank goes (RD), tile where the tile goes (LU),
    /// numbered names the tile too (5L 8U), and number names only the tile (5 8) [default: blank,
    /// or numbered if there are several blanks]
    #[cfg_attr(feature = "cli", arg(long, value_parser = one_of::<Notation>(Notation::NAMES)))]
    pub notation: Option<Notation>,

    /// Write each run of moves in one direction as its letter and its length, as in R2U3L
    #[cfg_attr(feature = "cli", arg(long))]
    pub compact: bool,

    /// A board that needs more steps than this gets the status over_limit [default: 20 when solving
    /// hdu3095 and aoj0190, and otherwise none]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N|none"))]
    pub max_steps: Option<Limit<u32>>,

    /// A case whose search takes longer than this gets the status gave_up [default: 60]
    #[cfg_attr(feature = "cli", arg(long, value_name = "SECONDS|none"))]
    pub time_limit: Option<Limit<Duration>>,

    /// Find a short solution that may not be the shortest, for a board of up to 128x128. With auto,
    /// it is the best that can be found within --time-limit, which is then 10 by default. A level
    /// is a fixed amount of work with no time limit, and always gives the same moves: 1 is the
    /// fastest, 5 suits most work, and 9 gives the shortest [default: optimal, or 5 with --shorten]
    #[cfg_attr(feature = "cli", arg(long, value_name = "auto|1..9|optimal"))]
    pub effort: Option<EffortOption>,

    /// Start from the solution in this column of a table, and give one that is no longer. If those
    /// moves do not solve the board, the case is invalid
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMN"))]
    pub shorten: Option<String>,

    /// Write a row for each board of the solution, from the case to the goal, as if each were a
    /// case
    #[cfg_attr(feature = "cli", arg(long))]
    pub each_step: bool,

    /// Where the results go.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(skip)]
    pub destination: Destination,
}

impl Run {
    /// The fields that only `solve` takes. The help of the other jobs leaves them out.
    #[cfg(feature = "cli")]
    pub(crate) const ONLY_FOR_SOLVE: [&str; 4] = ["metric", "effort", "shorten", "each_step"];

    /// A run from standard input to the caller's stream, with every default.
    pub fn new(job: Job) -> Self {
        Self {
            job,
            input: Input::default(),
            output: None,
            columns: Vec::new(),
            template: None,
            otherwise: None,
            notation: None,
            compact: false,
            max_steps: None,
            time_limit: None,
            effort: None,
            shorten: None,
            each_step: false,
            destination: Destination::default(),
        }
    }

    /// Its input, with all that its other options say about the cases.
    pub fn case_input(&self) -> Input {
        let mut input = self.input.clone();
        input.solutions = self.shorten.clone();
        input.notation = self.notation;
        input
    }

    /// The effort that was asked for, or else the default one.
    pub(crate) fn effort_or_default(&self) -> EffortOption {
        match self.effort {
            Some(effort) => effort,
            None if self.shorten.is_some() => EffortOption::Level(Effort::USUAL),
            None => EffortOption::Optimal,
        }
    }

    /// What there is a row for.
    pub(super) fn rows_for(&self) -> Result<RowsFor, OptionsError> {
        if !self.each_step {
            return Ok(RowsFor::Cases);
        }
        if self.job != Job::Solve {
            return Err(OptionsError::OnlyForSolve {
                option: OptionName::EachStep,
                job: self.job.name(),
            });
        }
        Ok(RowsFor::SolutionBoards)
    }

    /// Refuses options that do not go with each other, or with the `format` of the output.
    pub(super) fn check_layout(&self, format: Output) -> Result<(), OptionsError> {
        let chooses_rows_or_columns = !self.columns.is_empty() || self.each_step;
        if self.template.is_some() {
            if format != Output::Judge || chooses_rows_or_columns {
                return Err(OptionsError::TemplateWithLayout);
            }
            return Ok(());
        }
        if format == Output::Judge {
            self.input.puzzle.check_single_moves("a judge's text")?;
        }
        let is_blank_notation = matches!(self.notation, None | Some(Notation::Blank));
        let has_other_notation = !is_blank_notation || self.compact;
        if format == Output::Judge && (chooses_rows_or_columns || has_other_notation) {
            return Err(OptionsError::JudgeTextWithLayout);
        }
        let lacks_steps = !self.columns.is_empty() && !self.columns.contains(&Column::Steps);
        if self.each_step && self.destination.shard.is_some() && lacks_steps {
            return Err(OptionsError::ShardNeedsSteps);
        }
        Ok(())
    }
}
