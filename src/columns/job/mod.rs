//! The one place that turns a question into a call of the solver, and its answers into columns.

pub(super) mod answered_rows;

use super::{CaseRows, Column, GoalHint, RecordBatch, Template};
use crate::base::error::{OptionsError, OutputError};
use crate::base::{Message, Observer, OptionName, Result, Spelling, cpu};
use crate::engine::puzzle::{Boards, Metric, MoveStyle, Notation, Puzzle};
use crate::engine::solver::{
    Answers, Context, Emit, Job, Query, SizeCheck, Solver, any_size, check_farthest, size_check,
};

/// The name of the column that has the texts of a template.
const TEMPLATE_COLUMN: &str = "text";

/// A job with its options, which answers batches of boards as columns. Threads may share it.
///
/// ```
/// use slidemill::{BatchJob, Boards, Column, Job, Query, Solver};
///
/// let mut boards = Boards::new();
/// boards.push(&"1 2 3/4 5 6/7 8 0".parse()?, &[1, 2, 3, 4, 0, 6, 7, 5, 8]);
/// let job = BatchJob::new(Job::Solve, &[Column::Steps, Column::Moves], None, &Query::default())?;
/// let results = job.answer(&Solver::default(), &boards, 0, 1, &())?;
/// assert_eq!(results.to_csv(), b"steps,moves\n2,DR\n");
/// # Ok::<(), slidemill::Error>(())
/// ```
pub struct BatchJob {
    job: Job,
    columns: Vec<Column>,
    style: MoveStyle,
    query: Query,
    rows_for: RowsFor,
    /// If there is one, each row ends with its text.
    template: Option<Template>,
    /// How the column `error` spells options.
    spelling: Spelling,
    goal_hint: GoalHint,
}

/// What a job has a row for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowsFor {
    Cases,
    /// Each board of each solution, from the case to the goal. Only [`Job::Solve`] has such rows.
    SolutionBoards,
}

impl BatchJob {
    /// The step and time limits and the effort are those of `limits`. What is searched for follows
    /// from `columns`. It is an error if the job has nothing to put in one of them.
    pub fn new(
        job: Job,
        columns: &[Column],
        notation: Option<Notation>,
        limits: &Query,
    ) -> Result<Self> {
        if let Some(column) = columns.iter().find(|column| !column.applies_to(job)) {
            return Err(OptionsError::NoSuchColumn {
                job: job.name(),
                column: column.name(),
            }
            .into());
        }
        let query = Query {
            moves: columns.contains(&Column::Moves),
            best_moves: columns.contains(&Column::BestMoves),
            solutions: columns.contains(&Column::Solutions),
            ..limits.clone()
        };
        if job != Job::Solve && query.effort.is_some() {
            return Err(OptionsError::OnlyForSolve {
                option: OptionName::Effort,
                job: job.name(),
            }
            .into());
        }
        query.check()?;
        Ok(Self {
            job,
            columns: columns.into(),
            style: MoveStyle {
                notation,
                is_compact: false,
            },
            query,
            rows_for: RowsFor::Cases,
            spelling: Spelling::default(),
            template: None,
            goal_hint: GoalHint::default(),
        })
    }

    /// This job, with each run of moves in one direction written as its letter and its length, as in
    /// `R2U3L`.
    pub fn with_compact_moves(mut self, is_compact: bool) -> Self {
        self.style.is_compact = is_compact;
        self
    }

    pub(crate) fn with_rows_for(self, rows_for: RowsFor) -> Self {
        Self { rows_for, ..self }
    }

    pub(crate) fn with_spelling(self, spelling: Spelling) -> Self {
        Self { spelling, ..self }
    }

    /// This job with a last column, `text`, which has each row's text of a template. The cell is
    /// empty if the template has no text for the row's status.
    pub(crate) fn with_template(self, template: Template) -> Result<Self> {
        // The search must also find whatever the template names.
        let all = [self.columns.clone(), template.columns()].concat();
        let query = Self::new(self.job, &all, self.style.notation, &self.query)?.query;
        Ok(Self {
            query,
            template: Some(template),
            ..self
        })
    }

    /// Refuses a puzzle that is too large for the job, or that one of its options or columns does not
    /// suit.
    pub fn check(&self, puzzle: &Puzzle) -> Result<()> {
        self.check_options(puzzle)?;
        Ok(self.size_check()(puzzle)?)
    }

    /// Refuses a metric in which the job has no answers.
    pub(crate) fn check_metric(&self, metric: Metric) -> Result<(), OptionsError> {
        if self.job != Job::Solve && metric == Metric::Multi {
            let what = self.job.name().into();
            return Err(OptionsError::NotInMultiTileMetric { what });
        }
        self.query.check_in(metric)
    }

    /// Refuses a puzzle that one of its options or columns does not suit.
    fn check_options(&self, puzzle: &Puzzle) -> Result<()> {
        self.check_metric(puzzle.metric())?;
        puzzle.check_metric_for_search()?;
        if self.job == Job::Farthest {
            check_farthest(puzzle)?;
        }
        if self.job != Job::Solvable {
            self.style.notation_for(puzzle)?;
        }
        if puzzle.has_repeated_tiles() {
            let in_template = self.template.iter().flat_map(Template::columns);
            for column in self.columns.iter().copied().chain(in_template) {
                column.check_for(puzzle)?;
            }
        }
        Ok(())
    }

    /// The check that refuses a puzzle which is too large for the job.
    pub(crate) fn size_check(&self) -> SizeCheck {
        if self.job == Job::Solvable {
            any_size
        } else {
            size_check(self.query.effort)
        }
    }

    /// Answers a batch that follows `start` cases, of `total` in all. The total lets the solver
    /// choose tables that pay for the whole. Each event of progress counts within this batch.
    pub fn answer(
        &self,
        solver: &Solver,
        boards: &Boards,
        start: u64,
        total: u64,
        observer: &dyn Observer,
    ) -> Result<RecordBatch> {
        if let Some(&name) = self.own_names().first() {
            let error = OutputError::NoColumnForTemplate {
                name: name.into(),
                input: "a batch of boards".into(),
                own_names: String::new(),
            };
            return Err(error.into());
        }
        let mut results = RecordBatch::default();
        self.answer_rows(solver, boards, start, total, observer, &mut |mut rows| {
            self.add_text(&mut rows, &RecordBatch::default());
            results.append(rows.batch)
        })?;
        Ok(results)
    }

    /// A warning for the user if every board so far is unsolvable, and seems written for another
    /// goal.
    pub fn advice(&self) -> Option<Message> {
        self.goal_hint.advice()
    }

    /// The names of the columns that it gives, in order.
    pub fn names(&self) -> Vec<&'static str> {
        let mut names: Vec<_> = self.columns.iter().map(|column| column.name()).collect();
        if self.template.is_some() {
            names.push(TEMPLATE_COLUMN);
        }
        names
    }

    /// Asks the solver, which gives `emit` each range of cases as it is finished.
    pub(crate) fn solve<'b>(
        &self,
        solver: &Solver,
        boards: &'b Boards,
        context: Context,
        emit: Emit,
    ) -> Result<Answers<'b>> {
        for puzzle in boards.puzzles() {
            self.check_options(puzzle)?;
        }
        match self.job {
            Job::Solve if self.rows_for == RowsFor::SolutionBoards => {
                // Only the moves are needed yet. `walk_solutions` finds the rest for each board on
                // the way.
                let query = Query {
                    moves: true,
                    best_moves: false,
                    solutions: false,
                    ..self.query.clone()
                };
                solver.solve_in(boards, &query, context, emit)
            }
            Job::Solve => solver.solve_in(boards, &self.query, context, emit),
            Job::Farthest => solver.farthest_in(boards, &self.query, context, emit),
            Job::Solvable => {
                let answers = solver.solvable(boards);
                emit(&answers, 0..boards.len())?;
                Ok(answers)
            }
        }
    }

    /// The job's columns for some of the answers.
    pub(crate) fn to_batch(&self, rows: CaseRows, answers: &Answers) -> RecordBatch {
        self.batch_of(&self.columns, rows, answers)
    }

    /// Just these `columns` for some of the answers.
    fn batch_of(&self, columns: &[Column], rows: CaseRows, answers: &Answers) -> RecordBatch {
        let mut batch = RecordBatch::default();
        for column in columns {
            let values = cpu::accelerated(
                #[inline(always)]
                || column.values(rows, answers, self.style, self.spelling),
            );
            batch.push(column.name(), values);
        }
        batch
    }
}
