//! One ruling on a contestant's whole output, as contest systems ask for.

use std::path::Path;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::in_order::{AnswerHead, Paired};
use super::{Author, Verification, VerifyRun};
use crate::base::observer::Relay;
use crate::base::pipeline::run_in_order;
use crate::base::text::counted;
use crate::base::{Error, Event, Observer, Result};
use crate::engine::grade::{Grade, Verdict};
use crate::engine::solver::{Solver, any_size};
use crate::read::CaseFile;
use crate::run::output::{OutputChunk, Work};
use crate::write::Output;

/// What a checker makes of an output. Each has a message for the judges.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// Every answer is correct.
    Accepted(String),
    /// An answer is false or missing, or there are too many.
    Wrong(String),
    /// The first answer to fail is not in the judge's form, or the file cannot be read.
    Unreadable(String),
}

impl VerifyRun {
    /// Rules on the answers, and writes no rows. The `jury`'s answers are graded first: any fault
    /// in them or in the cases is an error, as is a search that gives up.
    pub fn check(&self, jury: &Path, solver: &Solver, observer: &dyn Observer) -> Result<Ruling> {
        if self
            .input
            .paths()?
            .iter()
            .any(|path| path.exists() && !path.is_file() || path.as_os_str() == "-")
        {
            return Err(Error::Usage(
                "a checker reads its cases twice, so they must be a regular file".into(),
            ));
        }
        if self.id_column.is_some() {
            return Err(Error::Usage(
                "a checker takes answers in the order of the cases, so it has no --id-column"
                    .into(),
            ));
        }
        let jury = Self {
            answers: vec![jury.into()],
            ..self.clone()
        };
        if let Ruling::Wrong(cause) | Ruling::Unreadable(cause) =
            jury.rule(Author::Jury, solver, observer, &|_| {})?
        {
            return Err(Error::Usage(format!(
                "the jury's files are at fault: {cause}"
            )));
        }
        match self.rule(Author::Contestant, solver, observer, &|_| {}) {
            // The cases have been read once, so the fault is in the output.
            Err(error @ (Error::Input { .. } | Error::Read { .. })) => {
                Ok(Ruling::Unreadable(error.to_string()))
            }
            ruling => ruling,
        }
    }

    /// Rules on the output of a solver that `bench` has timed. A search that gives up is an error.
    /// It also gives the mean length of the solutions, if there are any.
    pub(crate) fn check_timed(
        &self,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<(Ruling, Option<f64>)> {
        let [steps, solutions] = [(); 2].map(|()| AtomicU64::new(0));
        let ruling = self.rule(Author::TimedSolver, solver, observer, &|grades| {
            let lengths = || grades.iter().filter_map(|grade| grade.steps);
            steps.fetch_add(lengths().map(u64::from).sum(), Relaxed);
            solutions.fetch_add(lengths().count() as u64, Relaxed);
        })?;
        let [steps, solutions] = [steps, solutions].map(|count| count.into_inner() as f64);
        Ok((ruling, (solutions > 0.0).then(|| steps / solutions)))
    }

    /// The ruling on the first answer that fails, or else on the count of answers. `visit` sees the grades.
    fn rule(
        &self,
        author: Author,
        solver: &Solver,
        observer: &dyn Observer,
        visit: &(dyn Fn(&[Grade]) + Sync),
    ) -> Result<Ruling> {
        let observer = &Relay::new(observer, |event| !matches!(event, Event::Warning(_)));
        let verification = Verification::new(self, author, solver, observer)?;
        let answers = verification.open_first_answers()?;
        let head = answers.as_ref().map(AnswerHead::of);
        let prepare = |file: &CaseFile| {
            Ok((
                verification.task(file, head.as_ref(), |_| Ok(()))?,
                crate::write::Frame::default(),
            ))
        };
        let mut reader = verification.pair_reader(answers, Output::Csv, &prepare)?;
        let work = |work: Work<Paired<()>>,
                    observer: &dyn Observer,
                    send: &mut dyn FnMut(CheckerEvent)| {
            match work {
                Work::Start(_) => Ok(()),
                Work::Ready(chunk) => {
                    send(CheckerEvent::Count(chunk));
                    Ok(())
                }
                Work::Task(paired) => {
                    let cases = paired.chunk.parse(any_size)?;
                    let answers = paired.parse_answers()?;
                    let claims = verification.claims(&paired, &cases, &answers)?;
                    verification.grade(&paired, &cases, claims, observer, &mut |places, grades| {
                        visit(&grades);
                        let failure = places
                            .iter()
                            .zip(grades)
                            .find(|(_, grade)| grade.verdict != Verdict::Correct);
                        if let Some((&place, grade)) = failure {
                            send(CheckerEvent::Failure(paired.chunk.case(place), grade));
                        }
                    })
                }
            }
        };
        let (mut cases, mut miscount, mut failure) = (0, None, None);
        let outcome = run_in_order(
            solver.threads(),
            observer,
            |observer| reader.next(observer),
            work,
            |event| {
                match event {
                    Some(CheckerEvent::Count(chunk)) => {
                        (cases, miscount) = (
                            cases.max(chunk.last_case),
                            miscount.take().or(chunk.miscount),
                        )
                    }
                    Some(CheckerEvent::Failure(case, grade)) => failure = Some((case, grade)),
                    None => {}
                }
                // The first failure settles the ruling, so the rest is not graded.
                if failure.is_some() {
                    Err(Error::Interrupted)
                } else {
                    Ok(())
                }
            },
        );
        let Some((case, grade)) = failure else {
            return outcome.map(|()| {
                miscount.map_or(Ruling::Accepted(counted(cases, "case")), Ruling::Wrong)
            });
        };
        let message = format!("case {case}: {}", grade.detail);
        match grade.verdict {
            Verdict::GaveUp => Err(Error::TimeLimit(
                crate::base::error::TimeLimitError::InChecker {
                    case,
                    detail: grade.detail,
                },
            )),
            _ if grade.is_unreadable => Ok(Ruling::Unreadable(message)),
            _ => Ok(Ruling::Wrong(message)),
        }
    }
}

/// What the workers of a ruling report, in the order of the cases.
enum CheckerEvent {
    /// The end of the cases or of the answers, with any miscount.
    Count(OutputChunk),
    Failure(u64, Grade),
}
