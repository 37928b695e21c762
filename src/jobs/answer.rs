//! `solve`, `farthest` and `solvable`: a row of answers for each case of some files.

use std::io::Write;
use std::ops::Range;
use std::time::Duration;

use super::Input;
use super::chunk::{Chunk, Item};
use super::chunks::Chunks;
use super::deliver::{Delivery, MAX_MESSAGES, Piece, Plumbing, Summary};
use super::goal_hint::GoalHint;
use crate::format::{Layout, Sheet};
use crate::pipeline::{Destination, Framing, Identity};
use crate::solver::searchable;
use crate::{
    Answers, Catalog, Column, Error, Event, Job, Notation, Observer, Output, Query, Result, Solver, Status,
};

/// A job over files of cases, streamed in bounded memory.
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
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The question.
    pub job: Job,
    /// The cases.
    pub input: Input,
    /// Where the results go.
    pub destination: Destination,
    /// Their format; `None` for what the destination's name says, or CSV.
    pub output: Option<Output>,
    /// Their columns; none for the job's usual ones.
    pub columns: Vec<Column>,
    /// How moves are written; `None` for each puzzle's usual way.
    pub notation: Option<Notation>,
    /// The step limit: `Some(None)` for none, and `None` for the input format's own.
    pub max_steps: Option<Option<u32>>,
    /// The longest search for one case. The default is a minute.
    pub time_limit: Option<Duration>,
}

/// How one input is answered.
struct Task {
    sheet: Sheet,
    query: Query,
}

impl Run {
    /// A run from standard input to the caller's stream, with every default.
    pub fn new(job: Job) -> Self {
        Self {
            job,
            input: Input::default(),
            destination: Destination::default(),
            output: None,
            columns: Vec::new(),
            notation: None,
            max_steps: None,
            time_limit: Query::default().time_limit,
        }
    }

    /// Answers every case. The results go to `stream` unless the destination names a file.
    pub fn execute(
        &self,
        solver: &Solver,
        stream: &mut dyn Write,
        observer: &dyn Observer,
    ) -> Result<Summary> {
        self.execute_with(solver, stream, &Plumbing::new(solver.threads()), observer)
    }

    pub(super) fn execute_with(
        &self,
        solver: &Solver,
        stream: &mut dyn Write,
        plumbing: &Plumbing,
        observer: &dyn Observer,
    ) -> Result<Summary> {
        let (catalog, output) = (self.input.catalog()?, self.destination.output(self.output));
        self.check(&catalog, output)?;
        let prepare = |name: &str, layout: &Layout| self.prepare(name, layout, output);
        let mut chunks = Chunks::new(&self.input, &catalog, self.job, output, &prepare, plumbing)?;
        let mut delivery = Delivery::open(
            &self.destination,
            stream,
            self.identity(output),
            &self.input.paths(),
            plumbing,
            observer,
        )?;
        chunks.start_at(delivery.progress(), self.destination.shard);
        let hint = GoalHint::new();
        let outcome = delivery.run(
            |observer| chunks.next(observer),
            |item, observer, send| match item {
                Item::Chunk(chunk) => self.answer(&chunk, solver, &catalog, &hint, observer, send),
                Item::Ready(piece) => {
                    send(piece);
                    Ok(())
                }
            },
        );
        let framing = match (output, chunks.format()) {
            (Output::Csv, _) => Framing::Csv,
            (Output::Judge, Some(judge)) => {
                Framing::Lines { lines: judge.lines_per_answer(), separated: judge.separates_answers() }
            }
            _ => Framing::Lines { lines: 1, separated: false },
        };
        let summary = delivery.close(outcome.map(|()| framing))?;
        let advice = hint.advice(summary.count(Status::Unsolvable)).filter(|_| summary.resumed_rows == 0);
        advice.inspect(|advice| observer.notice(Event::Warning(advice)));
        Ok(summary)
    }

    /// Refuses options that cannot work, before any input is read.
    fn check(&self, catalog: &Catalog, output: Output) -> Result<()> {
        if let Some(puzzle) = catalog.fixed().filter(|_| self.job != Job::Solvable) {
            searchable(puzzle)?;
            puzzle.notation(self.notation)?;
        }
        if output == Output::Judge
            && (!self.columns.is_empty() || self.notation.is_some_and(|notation| notation != Notation::Blank))
        {
            return Err(Error::Usage(
                "judge text is fixed: --columns and --notation need --to csv or jsonl".into(),
            ));
        }
        match self.columns.iter().find(|&&column| !self.job.fills(column)) {
            Some(column) => Err(Error::Usage(format!("{} has no column {}", self.job.name(), column.name()))),
            None => Ok(()),
        }
    }

    fn identity(&self, output: Output) -> Identity {
        let names: Vec<&str> = self.columns.iter().map(|column| column.name()).collect();
        let files: Vec<String> = self.input.paths().iter().map(|path| path.display().to_string()).collect();
        let shows_files = if names.is_empty() {
            files.len() > 1
        } else {
            names.contains(&"file") || names.contains(&"error")
        };
        let mut identity = Identity::default();
        self.input.identify(&mut identity);
        identity.set("the command", Some(self.job.name()));
        identity.set("the list of files", shows_files.then(|| files.join(" ")));
        identity.set("--to", Some(output.name()));
        identity.set("--columns", (!names.is_empty()).then(|| names.join(",")));
        identity.set("--notation", self.notation.map(Notation::name));
        identity.set_limits(self.max_steps, self.time_limit);
        identity
    }

    fn prepare(&self, name: &str, layout: &Layout, output: Output) -> Result<(Task, Vec<u8>)> {
        if output == Output::Judge && layout.format.judged_job() != Some(self.job) {
            let (format, job) = (layout.format.name(), self.job.name());
            return Err(Error::Usage(format!(
                "{name} is read as {format}, which has no judge text for {job}: use --to csv, or name its judge with --from"
            )));
        }
        let usual = || self.job.default_columns(layout.header.is_some(), self.input.files.len() > 1);
        let columns = if self.columns.is_empty() { usual() } else { self.columns.clone() };
        let sheet = Sheet::new(name, layout, output, columns, self.notation);
        let query = Query {
            max_steps: self
                .max_steps
                .unwrap_or(layout.format.judged_max_steps().filter(|_| self.job == Job::Solve)),
            time_limit: self.time_limit,
            moves: sheet.needs(Column::Moves),
            best_moves: sheet.needs(Column::BestMoves),
            solutions: sheet.needs(Column::Solutions),
        };
        let header = sheet.header();
        Ok((Task { sheet, query }, header))
    }

    fn answer(
        &self,
        chunk: &Chunk<Task>,
        solver: &Solver,
        catalog: &Catalog,
        hint: &GoalHint,
        observer: &dyn Observer,
        send: &mut dyn FnMut(Piece),
    ) -> Result<()> {
        let (Task { sheet, query }, context) = (&chunk.input.job, chunk.context(observer));
        let cases = chunk.parse(catalog, self.job != Job::Solvable);
        cases.boards.puzzles().iter().try_for_each(|puzzle| puzzle.notation(self.notation).map(drop))?;
        let mut emit = |answers: &Answers, range: Range<usize>| {
            let text = sheet.write(&cases, answers, range.clone(), &context)?;
            let mut counts = Status::ALL.map(|status| (status.name(), 0));
            range.clone().for_each(|index| counts[answers.get(index).status() as usize].1 += 1);
            let invalid = counts[Status::Invalid as usize].1.min(MAX_MESSAGES as u64) as usize;
            let faults = range.clone().filter_map(|index| cases.boards.case(index).err()).take(invalid);
            let faults = faults.map(|fault| fault.message(&chunk.input.name)).collect();
            send(Piece {
                text,
                rows: range.len() as u64,
                counts: [&counts[..], &[("nodes", answers.nodes(range.clone()))]].concat(),
                faults,
                ..chunk.piece_through(range.end)
            });
            Ok(())
        };
        let answers = match self.job {
            Job::Solve => solver.solve_in(&cases.boards, query, context, &mut emit)?,
            Job::Farthest => solver.farthest_in(&cases.boards, query, context, &mut emit)?,
            Job::Solvable => {
                let answers = solver.solvable(&cases.boards);
                emit(&answers, 0..cases.boards.len())?;
                answers
            }
        };
        hint.see(&answers);
        Ok(())
    }
}
