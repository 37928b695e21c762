//! A row of grades for each case of a file.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::answers::AnswerFile;
use super::desk::{Desk, GradeColumn, Inspect, Task};
use super::grader::Grader;
use super::style::{Fields, Names, Records, Style};
use super::{Requirement, Rubric, Score};
use crate::format::{Columns, Layout};
use crate::jobs::chunk::Item;
use crate::jobs::chunks::{Chunks, changed};
use crate::jobs::deliver::{Delivery, Piece, Plumbing};
use crate::jobs::{GoalHint, Input};
use crate::pipeline::{Destination, Digest, Framing, Identity, STANDARD_INPUT, Source, StreamDigest};
use crate::{Catalog, Error, Event, Format, Job, Notation, Observer, Output, Result, Solver};

/// The most moves that UVa 10181 accepts.
const UVA10181_LONGEST: u32 = 50;

/// Grades a file of answers against a file of cases, streamed in bounded memory.
///
/// ```
/// use slidemill::{Solver, VerifyRun};
///
/// let run = VerifyRun::new("data/eleven.in".into(), Some("data/eleven.ans".into()));
/// assert!(run.execute(&Solver::default(), &mut std::io::sink(), &())?.is_perfect());
/// # Ok::<(), slidemill::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VerifyRun {
    /// The cases, in one file.
    pub input: Input,
    /// The answers in their order: judge text, CSV or JSON Lines. `None` for the cases' own columns.
    pub answers: Option<PathBuf>,
    /// The column of the moves; `None` for `moves`, if there is one.
    pub moves_column: Option<String>,
    /// The column of the step counts; `None` for `steps`, if there is one.
    pub steps_column: Option<String>,
    /// What makes a solution correct; `None` for the judge's own rule, or else optimal.
    pub require: Option<Requirement>,
    /// How the moves are written; `None` for each puzzle's usual way.
    pub notation: Option<Notation>,
    /// The step limit: `Some(None)` for none, and `None` for the input format's own.
    pub max_steps: Option<Option<u32>>,
    /// The longest search for one case. The default is a minute.
    pub time_limit: Option<Duration>,
    /// Where the grades go.
    pub destination: Destination,
    /// CSV or JSON Lines; `None` for what the destination's name says, or CSV.
    pub output: Option<Output>,
    /// Their columns; none for the usual ones.
    pub columns: Vec<GradeColumn>,
    /// Whether a judge's cases take nothing but its text, as in a contest.
    pub(super) is_contest: bool,
}

/// What the reader hands to the workers: an item, its answers, and the digest of piped ones so far.
type Work = (Item<Task>, Records, Option<Digest>);

impl VerifyRun {
    /// A run that writes CSV to the caller's stream, with every default.
    pub fn new(cases: PathBuf, answers: Option<PathBuf>) -> Self {
        Self {
            input: Input { files: vec![cases], ..Input::default() },
            answers,
            moves_column: None,
            steps_column: None,
            require: None,
            notation: None,
            max_steps: None,
            time_limit: Rubric::default().time_limit,
            destination: Destination::default(),
            output: None,
            columns: Vec::new(),
            is_contest: false,
        }
    }

    /// Grades every case. The rows go to `stream` unless the destination names a file.
    pub fn execute(&self, solver: &Solver, stream: &mut dyn Write, observer: &dyn Observer) -> Result<Score> {
        self.execute_with(solver, stream, &|_, _| (), observer)
    }

    pub(super) fn execute_with(
        &self,
        solver: &Solver,
        stream: &mut dyn Write,
        inspect: Inspect,
        observer: &dyn Observer,
    ) -> Result<Score> {
        let (catalog, output) = (self.input.catalog()?, self.destination.output(self.output));
        let (plumbing, paths) = (
            Plumbing::new(solver.threads()),
            [self.input.paths(), Vec::from_iter(self.answers.clone())].concat(),
        );
        self.check_options(&catalog, output, &paths)?;
        let is_judge_text = self.is_contest && self.input.format.and_then(Format::judged_job).is_some();
        let open = |path| AnswerFile::open(path, self.names(), is_judge_text, &plumbing, observer);
        let mut answers = self.answers.as_deref().map(open).transpose()?;
        let style = answers.as_ref().map(|answers| answers.style.clone());
        let prepare = |name: &str, layout: &Layout| {
            if layout.format.asks_for_moves() && (self.input.format, self.require) == (None, None) {
                let format = layout.format.name();
                observer.notice(Event::Warning(&format!("{name} is read as {format}, whose judge takes longer solutions too: --require sets the rule")));
            }
            self.prepare(name, layout, style.as_ref(), output)
        };
        let job = answers.as_ref().map_or(Job::Solve, AnswerFile::job);
        let reading_for = if matches!(style, Some(Style::Judge)) { Output::Judge } else { output };
        let mut chunks = Chunks::new(&self.input, &catalog, job, reading_for, &prepare, &plumbing)?;
        let mut delivery =
            Delivery::open(&self.destination, stream, self.identity(output), &paths, &plumbing, observer)?;
        // A run's record has the digest of one pipe.
        let mut progress = delivery.progress().clone();
        if let Some(answers) = answers.as_mut().filter(|answers| answers.is_stream()) {
            answers.piped = Some(StreamDigest::expecting(&std::mem::take(&mut progress.piped)));
        }
        chunks.start_at(&progress, self.destination.shard);
        let desk = Desk {
            solver,
            catalog: &catalog,
            style: style.as_ref(),
            hint: GoalHint::new(),
            unsolvable: 0.into(),
            inspect,
        };
        let outcome = delivery.run(
            |observer| read(&mut chunks, &mut answers, observer),
            |(item, records, piped), observer, send| {
                let mut send = |piece: Piece| send(Piece { piped: piped.clone().or(piece.piped), ..piece });
                match item {
                    Item::Chunk(chunk) => return desk.grade(&chunk, &records, observer, &mut send),
                    Item::Ready(piece) => send(piece),
                }
                Ok(())
            },
        );
        let framing =
            if output == Output::Csv { Framing::Csv } else { Framing::Lines { lines: 1, separated: false } };
        let score = Score { summary: delivery.close(outcome.map(|()| framing))? };
        let goal_advice = desk
            .hint
            .advice(desk.unsolvable.into_inner())
            .filter(|_| score.summary.resumed_rows == 0 && !score.is_perfect());
        goal_advice.iter().chain(&score.advice()).for_each(|advice| observer.notice(Event::Warning(advice)));
        Ok(score)
    }

    fn names(&self) -> Names<'_> {
        [self.moves_column.as_deref(), self.steps_column.as_deref()]
    }

    /// Refuses options that cannot work, before any input is read.
    fn check_options(&self, catalog: &Catalog, output: Output, paths: &[PathBuf]) -> Result<()> {
        catalog.fixed().map(|puzzle| puzzle.notation(self.notation)).transpose()?;
        let sizes: Vec<_> = paths.iter().map(|path| Source::size_of(path)).collect::<Result<_>>()?;
        let is_part =
            self.destination.shard.is_some() || (self.destination.resume && self.destination.is_unfinished());
        Err(Error::Usage(String::from(if self.input.files.len() > 1 {
            "verify takes one file of cases"
        } else if output == Output::Judge {
            "grades have no judge text: use --to csv or jsonl"
        } else if paths == [Path::new(STANDARD_INPUT); 2] {
            "the cases and the answers cannot both be standard input"
        } else if is_part && sizes == [None; 2] {
            "--resume and --shard need the cases or the answers in a regular file"
        } else {
            return Ok(());
        })))
    }

    fn identity(&self, output: Output) -> Identity {
        let names: Vec<&str> = self.columns.iter().map(|column| column.name()).collect();
        let shows_file = names.contains(&"file") || names.contains(&"error");
        let mut identity = Identity::default();
        self.input.identify(&mut identity);
        identity.set("the command", Some("verify"));
        identity.set("the list of files", shows_file.then(|| self.input.paths()[0].display().to_string()));
        identity.set("--to", Some(output.name()));
        identity.set("--columns", (!names.is_empty()).then(|| names.join(",")));
        identity.set("--moves-column", self.moves_column.as_ref());
        identity.set("--steps-column", self.steps_column.as_ref());
        identity.set("--require", self.require.map(Requirement::name));
        identity.set("--notation", self.notation.map(Notation::name));
        identity.set_limits(self.max_steps, self.time_limit);
        identity
    }

    fn prepare(
        &self,
        name: &str,
        layout: &Layout,
        style: Option<&Style>,
        output: Output,
    ) -> Result<(Task, Vec<u8>)> {
        let own = match (style, &layout.header) {
            (Some(_), _) => None,
            (None, Some(header)) => Some(
                Fields::find(header, self.names())
                    .map_err(|cause| Error::Usage(format!("{name}: {cause}")))?,
            ),
            (None, None) => {
                return Err(Error::Usage(format!(
                    "{name} is read as {}, which has no answers: give their file after it",
                    layout.format.name()
                )));
            }
        };
        let usual = {
            use GradeColumn::*;
            &[Case, Verdict, Steps, OptimalSteps, Detail][usize::from(layout.header.is_some())..]
        };
        let columns = if self.columns.is_empty() { usual.to_vec() } else { self.columns.clone() };
        let table =
            Columns::new(output, Some(layout), &Vec::from_iter(columns.iter().map(|column| column.name())));
        let header = table.header();
        Ok((
            Task {
                grader: self.grader(layout.format, matches!(style, Some(Style::Judge))),
                own,
                columns,
                table,
            },
            header,
        ))
    }

    /// The options given, with the judge's own rule for the rest.
    fn grader(&self, format: Format, is_judge_text: bool) -> Grader {
        let usual = if format.asks_for_moves() { Requirement::Valid } else { Requirement::Optimal };
        let mut grader = Grader::new(Rubric {
            require: self.require.unwrap_or(usual),
            notation: self.notation,
            max_steps: self.max_steps.unwrap_or(format.judged_max_steps()),
            time_limit: self.time_limit,
        });
        grader.job = format.judged_job().filter(|_| is_judge_text).unwrap_or(Job::Solve);
        if (format, self.require, self.max_steps) == (Format::Uva10181, None, None) {
            grader.longest = Some(UVA10181_LONGEST);
        }
        grader
    }
}

/// The next item with its answers. After the last comes one for any answers that are left over.
fn read(
    chunks: &mut Chunks<Task>,
    file: &mut Option<AnswerFile>,
    observer: &dyn Observer,
) -> Result<Option<Work>> {
    let item = chunks.next(observer)?;
    let Some(answers) = file else { return Ok(item.map(|item| (item, Records::default(), None))) };
    let format = chunks.format().unwrap_or(Format::Lines);
    if let Some(doubt) =
        answers.doubt.take().filter(|_| chunks.format().is_some() && format.judged_job().is_none())
    {
        return Err(doubt);
    }
    let records = match &item {
        Some(Item::Chunk(chunk)) => {
            let context = chunk.context(observer);
            let is_picked = |case: u64| {
                case.checked_sub(context.first_case).is_some_and(|after| after % context.stride == 0)
            };
            answers.take(format, chunk.last_case, is_picked, observer)?
        }
        Some(Item::Ready(piece)) if piece.is_header => {
            return Ok(item.map(|item| (item, Records::default(), None)));
        }
        Some(Item::Ready(piece)) => answers.take(format, piece.through, |_| false, observer)?,
        None => {
            let piece = Piece { miscount: answers.surplus(observer)?, ..Piece::default() };
            *file = None;
            return Ok(Some((Item::Ready(piece), Records::default(), None)));
        }
    };
    if answers.piped.as_ref().is_some_and(|piped| !piped.is_confirmed()) {
        return Err(changed());
    }
    Ok(item.map(|item| (item, records, answers.piped.as_ref().map(StreamDigest::digest))))
}
