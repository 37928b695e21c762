//! One ruling on a contestant's whole output, as contest systems ask for.

use std::io;
use std::path::Path;
use std::sync::Mutex;

use super::{Grade, Verdict, VerifyRun};
use crate::error::counted;
use crate::sync::lock;
use crate::{Destination, Error, Event, Observer, Result, Solver};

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

/// Keeps the first fault of a run, and passes on all but faults and warnings.
struct Clerk<'a> {
    observer: &'a dyn Observer,
    fault: Mutex<Option<String>>,
}

impl Observer for Clerk<'_> {
    fn notice(&self, event: Event<'_>) {
        match event {
            Event::Fault(fault) => _ = lock(&self.fault).get_or_insert(fault.into()),
            Event::Warning(_) => {}
            _ => self.observer.notice(event),
        }
    }

    fn should_stop(&self) -> bool {
        self.observer.should_stop()
    }
}

impl VerifyRun {
    /// Rules on the answers, and writes no rows. The `jury`'s answers are graded first: any fault
    /// in them or in the cases is an error, as is a search that gives up.
    pub fn check(&self, jury: &Path, solver: &Solver, observer: &dyn Observer) -> Result<Ruling> {
        if self.input.paths().iter().any(|path| path.exists() && !path.is_file() || path.as_os_str() == "-") {
            return Err(Error::Usage(
                "a checker reads its cases twice, so they must be a regular file".into(),
            ));
        }
        let run = Self { is_contest: true, destination: Destination::default(), ..self.clone() };
        match (Self { answers: Some(jury.into()), ..run.clone() }).rule(solver, observer)? {
            Ruling::Accepted(_) => {}
            Ruling::Wrong(cause) | Ruling::Unreadable(cause) => {
                return Err(Error::Usage(format!("the jury's files are at fault: {cause}")));
            }
        }
        match run.rule(solver, observer) {
            // The cases have been read once, so the fault is in the output.
            Err(error @ (Error::Input { .. } | Error::Read { .. })) => {
                Ok(Ruling::Unreadable(error.to_string()))
            }
            ruling => ruling,
        }
    }

    /// Rules on the answers alone, and writes no rows. A search that gives up is an error.
    pub(crate) fn rule(&self, solver: &Solver, observer: &dyn Observer) -> Result<Ruling> {
        let (clerk, first) = (Clerk { observer, fault: Mutex::default() }, Mutex::new(None::<(u64, Grade)>));
        let inspect = |case: u64, grade: &Grade| {
            let mut first = lock(&first);
            if first.as_ref().is_none_or(|(known, _)| case < *known) {
                *first = Some((case, grade.clone()));
            }
        };
        let rows = self.execute_with(solver, &mut io::sink(), &inspect, &clerk)?.summary.rows;
        let Some((case, grade)) = lock(&first).take() else {
            let accepted = Ruling::Accepted(counted(rows, "case"));
            return Ok(lock(&clerk.fault).take().map_or(accepted, Ruling::Wrong));
        };
        let message = format!("case {case}: {}", grade.detail);
        match grade.verdict {
            Verdict::GaveUp => Err(Error::Usage(message)),
            _ if grade.is_unreadable => Ok(Ruling::Unreadable(message)),
            _ => Ok(Ruling::Wrong(message)),
        }
    }
}
