//! One board and its moves, and what is said about them in any picture.

use crate::base::text::counted;
use crate::engine::grade::Grade;
use crate::engine::puzzle::{Board, Metric, MoveStyle, Puzzle, Replay, Step};
use crate::engine::solver::{Answer, Status};

/// The steps are drawn only if their boards have at most this many cells in all.
const MAX_DRAWN_CELLS: usize = 2_000_000;

/// A board with some moves. One that has none, or too many, is drawn alone.
pub(crate) struct Solution<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) start: &'a [u32],
    path: Vec<Step>,
    style: MoveStyle,
    /// What the moves come to, such as `solved in 3 steps`. A picture of the board alone has none.
    pub(super) outcome: Option<String>,
    /// For someone's moves, what is wrong with them. It may be empty.
    detail: String,
    /// For someone's moves, the number of the first that is a mistake, from 1.
    first_mistake: Option<usize>,
}

/// One step, as it is drawn.
pub(super) struct Slide {
    /// Its place in the path, from 1.
    pub(super) number: usize,
    /// Its moves as text.
    moves: String,
    /// The way of each tile that moves, which is just one unless the metric is the multi-tile one.
    pub(super) ways: Vec<Way>,
    pub(super) is_first_mistake: bool,
}

/// The cells that a tile goes from and to.
#[derive(Clone, Copy)]
pub(super) struct Way {
    pub(super) from: usize,
    pub(super) to: usize,
}

impl Slide {
    /// Its moves, with a mark if it is the first mistake.
    pub(super) fn marked_moves(&self) -> String {
        let mark = if self.is_first_mistake { " !!" } else { "" };
        format!("{}{mark}", self.moves)
    }
}

impl<'a> Solution<'a> {
    /// The board alone, with nothing that tells its answer. The `style` must suit its puzzle.
    pub(crate) fn plain(board: Board<'a>, style: MoveStyle) -> Self {
        Self {
            puzzle: board.puzzle,
            start: board.tiles,
            path: Vec::new(),
            style,
            outcome: None,
            detail: String::new(),
            first_mistake: None,
        }
    }

    /// Adds the moves that a search has found, or says why it has none.
    pub(crate) fn add_answer(&mut self, answer: &Answer) {
        self.path = answer.step_path().unwrap_or_default().to_vec();
        let steps = counted(self.steps(), "step");
        self.outcome = Some(match answer.status() {
            Status::Solved => format!("solved in {steps}"),
            Status::Approximate => {
                let lower_bound = answer.lower_bound().unwrap_or_default();
                format!("{steps} (best: {lower_bound} or more)")
            }
            status => status.name().replace('_', " "),
        });
    }

    /// Adds someone's moves, as far as they are legal, with their verdict. The moves come from the
    /// grade's `credit`, so the rubric must have asked for that.
    pub(crate) fn add_grade(&mut self, grade: &Grade) {
        self.outcome = Some(grade.verdict.name().replace('_', " "));
        self.detail = grade.detail.as_str().into();
        if let Some(credit) = &grade.credit {
            self.path = credit.path.clone();
            self.first_mistake = credit.first_mistake.map(|number| number as usize);
        }
    }

    fn steps(&self) -> usize {
        self.puzzle.metric().count(&self.path) as usize
    }

    pub(crate) fn is_too_long_to_draw(&self) -> bool {
        self.path.len().saturating_mul(self.start.len()) > MAX_DRAWN_CELLS
    }

    /// The steps that are drawn.
    pub(super) fn slides(&self) -> Vec<Slide> {
        if self.is_too_long_to_draw() {
            return Vec::new();
        }
        let mut replay = Replay::default();
        replay.start(self.puzzle, self.start);
        let mut slides = Vec::new();
        for (step, number) in self.puzzle.metric().steps(&self.path).zip(1..) {
            let cells = step
                .iter()
                .flat_map(|&one| replay.move_tile(self.puzzle, one));
            slides.push(Slide {
                number,
                moves: self.style.spell(self.puzzle, step),
                ways: cells.map(|(from, to)| Way { from, to }).collect(),
                is_first_mistake: self.first_mistake == Some(number),
            });
        }
        slides
    }

    /// The outcome, and the moves if there are any.
    pub(super) fn headline(&self) -> String {
        let Some(outcome) = &self.outcome else {
            return format!("A {} board", self.puzzle.shape());
        };
        if self.path.is_empty() {
            return outcome.clone();
        }
        let moves = self.style.spell(self.puzzle, &self.path);
        format!("{outcome}: {moves}")
    }

    /// What is wrong with someone's moves, a line at a time.
    pub(super) fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if !self.detail.is_empty() {
            remarks.push(self.detail.clone());
        }
        if let Some(number) = self.first_mistake {
            let unit = match self.puzzle.metric() {
                Metric::Single => "move",
                Metric::Multi => "step",
            };
            let mut remark = format!("{unit} {number} is the first mistake");
            let is_legal = number <= self.steps();
            if is_legal {
                remark += ", as it leads no nearer the goal";
            }
            remarks.push(remark);
        }
        remarks
    }
}
