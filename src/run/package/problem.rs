//! What a package's statement and programs must know of its problem, whether that is a judge's or
//! the user's own.

use crate::base::error::{OptionsError, PackageError};
use crate::base::{OptionName, Result};
use crate::columns::{Column, Piece, Pieces, Template};
use crate::contest::{AnswerForm, Judge};
use crate::engine::generate::{OwnTestPlan, Suite, SuiteBuilder};
use crate::engine::puzzle::{Goal, Metric, Puzzle};
use crate::read::Format;

/// In the text of an answer, this stands for the case's number.
pub(super) const CASE: char = '\u{1}';
/// In the text of an answer, this stands for the steps or the moves.
pub(super) const VALUE: char = '\u{2}';
/// A statement says how many cases a test may have. Unless that is one, it is at least this many,
/// which leaves room to add a larger test.
const MIN_CASE_LIMIT: usize = 1000;
/// The `limit` of an `AnswerForm::Steps` whose problem has none.
const NO_STEP_LIMIT: u32 = u32::MAX;

/// A problem of the user's own, which asks for the fewest steps.
pub(super) struct OwnProblem {
    pub(super) puzzle: Puzzle,
    pub(super) template: Template,
    /// A board that needs more steps than this counts as having no solution.
    pub(super) max_steps: Option<u32>,
}

/// Who says what a problem is.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Judge(&'static Judge),
    Own(&'a OwnProblem),
}

pub(super) struct Problem<'a> {
    pub(super) source: Source<'a>,
    pub(super) title: &'static str,
    /// `None` if each case is a square of its own size.
    pub(super) puzzle: Option<Puzzle>,
    /// The format of its input.
    pub(super) format: Format,
    pub(super) question: AnswerForm,
    /// The text for a case, which may have [`CASE`] and [`VALUE`] in it.
    pub(super) answer: String,
    /// The text for a case that has no solution, if any case may lack one.
    pub(super) no_solution: Option<String>,
    /// The most cases in a test. `choose_tests` raises it to fit the largest suite.
    pub(super) max_cases: usize,
    /// The longest side of a square, or 0 unless each case has a size of its own.
    pub(super) max_side: usize,
    /// The most steps that a solvable case needs, if the statement promises that. For a problem of
    /// the user's own, `choose_tests` sets it.
    pub(super) deepest: Option<u32>,
}

impl<'a> Problem<'a> {
    pub(super) fn new(source: Source<'a>) -> Result<Self> {
        match source {
            Source::Judge(judge) => Self::of_judge(judge),
            Source::Own(own) => Self::of_user(own),
        }
    }

    fn of_judge(judge: &'static Judge) -> Result<Self> {
        let puzzle = match judge.shape() {
            Some(shape) => Some(Puzzle::new(shape, &Goal::Usual)?),
            None => None,
        };
        let answer = match judge.answer {
            AnswerForm::Word(word) => word.into(),
            AnswerForm::Farthest => format!("Puzzle #{CASE}\n{VALUE}\n"),
            AnswerForm::Steps { .. } | AnswerForm::Moves { .. } => VALUE.into(),
        };
        let no_solution = match judge.no_solution {
            "" => None,
            words => Some(words.into()),
        };
        let max_cases = if judge.has_single_case() {
            1
        } else {
            MIN_CASE_LIMIT
        };
        Ok(Self {
            source: Source::Judge(judge),
            title: judge.title,
            puzzle,
            format: Format::of_judge(judge),
            question: judge.answer,
            answer,
            no_solution,
            max_cases,
            max_side: judge.tests.max_side(),
            deepest: judge.tests.deepest(),
        })
    }

    fn of_user(own: &'a OwnProblem) -> Result<Self> {
        check_classic(&own.puzzle)?;
        let answer = text_of(&own.template.answer)?;
        let no_solution = match &own.template.otherwise {
            Some(pieces) => Some(text_of(pieces)?),
            None => None,
        };
        if !answer.contains(VALUE) {
            return Err(PackageError::TemplateWithoutSteps.into());
        }
        if own.max_steps.is_some() && no_solution.is_none() {
            return Err(PackageError::LimitWithoutOtherwise.into());
        }
        Ok(Self {
            source: Source::Own(own),
            title: "Sliding Tiles",
            puzzle: Some(own.puzzle.clone()),
            format: Format::Counted,
            question: AnswerForm::Steps {
                limit: own.max_steps.unwrap_or(NO_STEP_LIMIT),
            },
            answer,
            no_solution,
            max_cases: MIN_CASE_LIMIT,
            max_side: 0,
            deepest: None,
        })
    }

    /// Draws the suites, each of which is some cases that are chosen to catch one kind of wrong
    /// program. It also makes the limits that the statement promises fit them.
    pub(super) fn choose_tests(&mut self, builder: SuiteBuilder) -> Result<Vec<Suite>> {
        let suites = match self.source {
            Source::Judge(judge) => judge.tests.suites(builder)?,
            Source::Own(own) => {
                let plan = OwnTestPlan {
                    puzzle: &own.puzzle,
                    max_steps: own.max_steps,
                    may_lack_solution: self.no_solution.is_some(),
                };
                let tests = plan.tests(builder)?;
                self.deepest = tests.deepest;
                tests.suites
            }
        };
        // Each suite must fit in one test, unless the judge's input has only one case.
        if self.max_cases > 1 {
            for suite in &suites {
                self.max_cases = self.max_cases.max(suite.cases.len());
            }
        }
        Ok(suites)
    }

    pub(super) fn judge(&self) -> Option<&'static Judge> {
        match self.source {
            Source::Judge(judge) => Some(judge),
            Source::Own(_) => None,
        }
    }

    /// The most steps that an answer may have.
    pub(super) fn max_steps(&self) -> Option<u32> {
        match self.question {
            AnswerForm::Steps {
                limit: NO_STEP_LIMIT,
            } => None,
            AnswerForm::Steps { limit } => Some(limit),
            AnswerForm::Moves { longest, .. } => longest,
            AnswerForm::Word(_) | AnswerForm::Farthest => None,
        }
    }

    /// Whether an empty line comes before each board of the input.
    pub(super) fn boards_follow_empty_line(&self) -> bool {
        self.judge()
            .is_some_and(|judge| judge.case_style.follows_empty_line)
    }

    /// Whether each board of the input is on one line.
    pub(super) fn boards_are_one_line(&self) -> bool {
        self.judge()
            .is_some_and(|judge| judge.case_style.is_one_line)
    }

    /// Whether an empty line comes between two answers.
    pub(super) fn separates_answers(&self) -> bool {
        self.judge().is_some_and(|judge| judge.separates_answers)
    }
}

/// A line of a template, with [`CASE`] and [`VALUE`] for its columns.
fn text_of(pieces: &Pieces) -> Result<String> {
    let mut text = String::new();
    for piece in &pieces.0 {
        match piece {
            Piece::Text(words) => text.push_str(words),
            Piece::Column(Column::Case) => text.push(CASE),
            Piece::Column(Column::Steps) => text.push(VALUE),
            other => {
                let column = other.name().unwrap_or_default().into();
                return Err(PackageError::ColumnInTemplate { column }.into());
            }
        }
    }
    if text.contains('\n') {
        return Err(PackageError::TemplateOfSeveralLines.into());
    }
    Ok(text)
}

/// Refuses a puzzle that the programs of a package could not read or solve.
fn check_classic(puzzle: &Puzzle) -> Result<(), OptionsError> {
    let what = OptionName::Package.into();
    if puzzle.metric() == Metric::Multi {
        Err(OptionsError::NotInMultiTileMetric { what })
    } else if puzzle.has_repeated_tiles() {
        Err(OptionsError::NotWithRepeatedTiles { what })
    } else if puzzle.names().is_some() {
        Err(OptionsError::NotWithNamedTiles { what })
    } else {
        Ok(())
    }
}
