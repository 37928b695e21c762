//! One ruling on a contestant's whole output, as contest systems ask for.

use std::path::Path;

use super::plan::{Author, Plan};
use super::score::ratio;
use super::task::{AnswerHead, PairedChunk, Task};
use super::{Verification, VerifyRun};
use crate::base::error::{AnswersError, TimeLimitError};
use crate::base::observer::Relay;
use crate::base::pipeline::run_in_order;
use crate::base::text::counted;
use crate::base::{Error, Event, Observer, Result};
use crate::engine::grade::{Grade, Verdict};
use crate::engine::solver::Solver;
use crate::read::{CaseFile, STANDARD_INPUT};
use crate::run::output::Work;
use crate::run::pairing::GradedRows;
use crate::write::Frame;

/// What a checker makes of an output. Each has a message for the judges.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ruling {
    /// Every answer is correct.
    Accepted(String),
    /// An answer is false or missing, or there are too many.
    Wrong(String),
    /// The first answer to fail is not in the judge's form, or the file cannot be read.
    Unreadable(String),
}

/// How the output of a solver that `bench` has timed is graded.
#[derive(Clone)]
pub(crate) struct TimedGrade {
    /// How many cases it has answered correctly.
    pub(crate) correct: u64,
    /// The mean length of its solutions, if it has any.
    pub(crate) mean_steps: Option<f64>,
    /// The first thing that is wrong with it, if anything is.
    pub(crate) failure: Option<String>,
}

/// What a checker has found in some part of an output.
#[derive(Default)]
struct Findings {
    /// The number of the last case of the last file that has ended.
    cases: u64,
    /// The first message that a file has more or fewer cases than it states, or that answers are
    /// left over.
    miscount: Option<String>,
    failure: Option<Failure>,
    /// How many answers are correct.
    correct: u64,
    /// How many answers have a number of steps, and the sum of those.
    solutions: u64,
    steps: u64,
}

/// The first answer that is not correct.
struct Failure {
    case: u64,
    grade: Grade,
}

impl VerifyRun {
    /// Rules on the answers, and writes no rows. The `jury`'s answers are graded first: any fault
    /// in them or in the cases is an error, as is a search that gives up.
    pub(crate) fn check(
        &self,
        jury: &Path,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<Ruling> {
        if self.input.paths()?.iter().any(|path| is_stream(path)) {
            return Err(AnswersError::CheckerNeedsFile.into());
        }
        if self.id_column.is_some() {
            return Err(AnswersError::CheckerWithId.into());
        }
        let on_jury = Self {
            answers: vec![jury.into()],
            ..self.clone()
        };
        match on_jury.rule_on(Author::Jury, solver, observer)? {
            Ruling::Accepted(_) => {}
            Ruling::Wrong(cause) | Ruling::Unreadable(cause) => {
                return Err(AnswersError::JuryAtFault { cause }.into());
            }
        }
        match self.rule_on(Author::Contestant, solver, observer) {
            // The cases have been read once, so the fault is in the output.
            Err(error @ (Error::Input { .. } | Error::Read { .. })) => {
                Ok(Ruling::Unreadable(error.to_string()))
            }
            other => other,
        }
    }

    /// Grades all the output of a solver that `bench` has timed.
    pub(crate) fn check_timed(
        &self,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<TimedGrade> {
        let mut findings = Findings::default();
        let outcome = self.inspect(Author::TimedSolver, &mut findings, solver, observer);
        let correct = findings.correct;
        let mean_steps = ratio(findings.steps, findings.solutions);
        // An answer that has failed came before whatever has ended the grading.
        let has_failed_answer = findings.failure.is_some();
        let ruling = match outcome {
            Err(error) if !(has_failed_answer && is_about_answers(&error)) => Err(error),
            _ => findings.ruling(),
        };
        let failure = match ruling {
            Ok(Ruling::Accepted(_)) => None,
            Ok(Ruling::Wrong(fault) | Ruling::Unreadable(fault)) => Some(fault),
            Err(error) if is_about_answers(&error) => Some(error.to_string()),
            Err(error) => return Err(error),
        };
        Ok(TimedGrade {
            correct,
            mean_steps,
            failure,
        })
    }

    /// The ruling on an `author`'s answers, which are graded up to the first that fails.
    fn rule_on(&self, author: Author, solver: &Solver, observer: &dyn Observer) -> Result<Ruling> {
        let mut findings = Findings::default();
        let outcome = self.inspect(author, &mut findings, solver, observer);
        // After a failure, the outcome is only the interruption that it has caused.
        if findings.failure.is_none() {
            outcome?;
        }
        findings.ruling()
    }

    /// Adds to `findings` what the answers show. Unless they are those of a timed solver, the first
    /// that fails interrupts the grading.
    fn inspect(
        &self,
        author: Author,
        findings: &mut Findings,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<()> {
        // A checker passes on every event but warnings.
        let observer = &Relay::new(observer, |event| !matches!(event, Event::Warning(_)));
        let verification = Verification::new(Plan::new(self, author)?, solver, observer);
        let answers = verification.open_first_answers()?;
        let head = answers.as_ref().map(AnswerHead::of);
        let prepare = |file: &CaseFile| {
            let task = Task {
                grading: verification.file_grading(file, head.as_ref())?,
                writer: (),
            };
            Ok((task, Frame::default()))
        };
        let mut reader = verification.pair_reader(answers, &prepare)?;

        run_in_order(
            solver.threads(),
            observer,
            |observer| reader.next(observer),
            |work, observer, send| verification.inspect_work(work, observer, send),
            |more| {
                if let Some(more) = more {
                    findings.add(more);
                }
                if findings.failure.is_some() && author != Author::TimedSolver {
                    return Err(Error::Interrupted);
                }
                Ok(())
            },
        )
    }
}

/// Whether an error of grading is the fault of a timed solver's output. A mistake or a failed read
/// cannot be in the cases, since they have been read before.
fn is_about_answers(error: &Error) -> bool {
    error.is_mistake() || matches!(error, Error::TimeLimit(_) | Error::Read { .. })
}

/// Whether a path is standard input or a pipe, which can be read only once.
fn is_stream(path: &Path) -> bool {
    path.as_os_str() == STANDARD_INPUT || (path.exists() && !path.is_file())
}

impl Verification<'_> {
    /// Does a worker's part of an inspection, and gives `send` what it finds as soon as it can.
    fn inspect_work(
        &self,
        work: Work<PairedChunk<()>>,
        observer: &dyn Observer,
        send: &mut dyn FnMut(Findings),
    ) -> Result<()> {
        match work {
            Work::Start(_) => {}
            Work::Ready(end_of_file) => send(Findings {
                cases: end_of_file.last_case,
                miscount: end_of_file.miscount,
                ..Findings::default()
            }),
            Work::Task(chunk) => {
                let parsed = chunk.parse()?;
                let sheet = self.gradesheet(&chunk, &parsed)?;
                self.grade_chunk(&chunk, &parsed, sheet, observer, &mut |graded| {
                    send(Findings::of_rows(&chunk, graded));
                })?;
            }
        }
        Ok(())
    }
}

impl Findings {
    /// What some `graded` rows of a chunk show.
    fn of_rows(chunk: &PairedChunk<()>, graded: GradedRows) -> Self {
        let mut findings = Self::default();
        for (pair, grade) in graded.pairs.into_iter().zip(graded.grades) {
            if let Some(steps) = grade.steps {
                findings.solutions += 1;
                findings.steps += u64::from(steps);
            }
            if grade.verdict == Verdict::Correct {
                // A case whose answer is a list of replies still counts once.
                findings.correct += u64::from(grade.sample.is_none_or(|sample| sample == 1));
            } else if findings.failure.is_none() {
                let place = pair.case().expect("answers in order all have a case");
                let case = chunk.cases.case(place);
                findings.failure = Some(Failure { case, grade });
            }
        }
        findings
    }

    /// Adds what was found in the next part of the output.
    fn add(&mut self, later: Self) {
        self.cases = self.cases.max(later.cases);
        self.correct += later.correct;
        self.solutions += later.solutions;
        self.steps += later.steps;
        if self.miscount.is_none() {
            self.miscount = later.miscount;
        }
        if self.failure.is_none() {
            self.failure = later.failure;
        }
    }

    /// The ruling on the first answer that fails, or else on the count of answers. It is an error
    /// if that answer's search gave up.
    fn ruling(self) -> Result<Ruling> {
        let Some(Failure { case, grade }) = self.failure else {
            return Ok(match self.miscount {
                Some(miscount) => Ruling::Wrong(miscount),
                None => Ruling::Accepted(counted(self.cases, "case")),
            });
        };
        let detail = grade.detail;
        if grade.verdict == Verdict::GaveUp {
            return Err(TimeLimitError::InChecker { case, detail }.into());
        }
        let message = format!("case {case}: {detail}");
        if grade.is_unreadable {
            Ok(Ruling::Unreadable(message))
        } else {
            Ok(Ruling::Wrong(message))
        }
    }
}
