//! One board and its moves: as frames of text, or as an animation.

use ::console::{Alignment, Style, pad_str};

use super::figure::{FAINT_TEXT_COLOUR, Figure};
use super::tiles::BoardDrawing;
use crate::base::text::counted;
use crate::engine::grade::Grade;
use crate::engine::puzzle::{Board, Notation, Puzzle, Replay, Step};
use crate::engine::solver::{Answer, Status};

/// The columns between frames of text.
const GAP: usize = 3;
/// The animation rests for this many steps' time on the first board and on the last.
const REST: f64 = 3.0;
/// The share of a step's time for which its tile moves.
const SLIDE: f64 = 0.7;
const MARGIN: u32 = 16;
/// The width that a step's caption takes, and about that of one of its letters.
const CAPTION_WIDTH: u32 = 170;
const LETTER_WIDTH: u32 = 8;
const MISTAKE_COLOUR: &str = "#c0392b";
/// The steps are drawn only if their boards have at most this many cells in all.
const MAX_DRAWN_CELLS: usize = 2_000_000;

/// A board with some moves. One that has none, or too many, is drawn alone.
pub(crate) struct Solution<'a> {
    puzzle: &'a Puzzle,
    start: &'a [u32],
    path: &'a [Step],
    notation: Notation,
    /// What the moves come to. A picture of the board alone has none.
    outcome: Option<String>,
    /// For someone's moves, what is wrong with them, and the number of the first that is a mistake.
    detail: &'a str,
    mistake: Option<usize>,
}

impl<'a> Solution<'a> {
    /// The board alone, with nothing that tells its answer.
    pub(crate) fn plain(Board { puzzle, tiles, .. }: Board<'a>, notation: Notation) -> Self {
        Self {
            puzzle,
            start: tiles,
            path: &[],
            notation,
            outcome: None,
            detail: "",
            mistake: None,
        }
    }

    pub(crate) fn with_answer(self, answer: &Answer<'a>) -> Self {
        let path = answer.step_path().unwrap_or_default();
        let steps = counted(path.len(), "step");
        let outcome = match answer.status() {
            Status::Solved => format!("solved in {steps}"),
            Status::Approximate => {
                format!(
                    "{steps} (best: {} or more)",
                    answer.lower_bound().unwrap_or_default()
                )
            }
            status => status.name().replace('_', " "),
        };
        Self {
            path,
            outcome: Some(outcome),
            ..self
        }
    }

    /// With someone's moves, as far as they are legal. The grade must have its partial credit.
    pub(crate) fn with_grade(self, grade: &'a Grade) -> Self {
        let (credit, outcome) = (
            grade.credit.as_ref(),
            grade.verdict.name().replace('_', " "),
        );
        Self {
            path: credit.map_or(&[], |credit| &credit.path),
            outcome: Some(outcome),
            detail: grade.detail.as_str(),
            mistake: credit
                .and_then(|credit| credit.first_mistake)
                .map(|number| number as usize),
            ..self
        }
    }

    pub(crate) fn is_too_long_to_draw(&self) -> bool {
        self.path.len().saturating_mul(self.start.len()) > MAX_DRAWN_CELLS
    }

    fn drawn_path(&self) -> &[Step] {
        if self.is_too_long_to_draw() {
            &[]
        } else {
            self.path
        }
    }

    fn spelled(&self, moves: &[Step]) -> String {
        self.puzzle.spell_moves(moves, self.notation)
    }

    fn slides(&self) -> impl Iterator<Item = (Step, (usize, usize))> {
        let mut replay = Replay::default();
        replay.start(self.puzzle, self.start);
        self.drawn_path()
            .iter()
            .map_while(move |&step| Some((step, replay.move_tile(self.puzzle, step)?)))
    }

    /// The outcome, and the moves if there are any.
    fn headline(&self) -> String {
        match &self.outcome {
            None => format!("A {} board", self.puzzle.shape()),
            Some(outcome) if self.path.is_empty() => outcome.clone(),
            Some(outcome) => format!("{outcome}: {}", self.spelled(self.path)),
        }
    }

    /// What is wrong with someone's moves, a line at a time.
    fn remarks(&self) -> Vec<String> {
        let mistake = self.mistake.map(|number| match number <= self.path.len() {
            true => format!("move {number} is the first mistake, as it leads no nearer the goal"),
            false => format!("move {number} is the first mistake"),
        });
        Some(self.detail.into())
            .filter(|detail: &String| !detail.is_empty())
            .into_iter()
            .chain(mistake)
            .collect()
    }

    /// A frame for the start and one for each step, side by side within `columns`.
    pub(crate) fn to_text(&self, columns: usize, has_colour: bool) -> String {
        if self.outcome.is_none() {
            return self.frame(String::new(), self.start, None, false)[1..]
                .iter()
                .map(|line| line.trim_end().to_owned() + "\n")
                .collect();
        }
        let mut tiles = self.start.to_vec();
        let mut frames = vec![self.frame("start".into(), &tiles, None, has_colour)];
        for ((step, (from, to)), number) in self.slides().zip(1..) {
            tiles.swap(from, to);
            let mark = if self.mistake == Some(number) {
                " !!"
            } else {
                ""
            };
            let caption = format!("{number}. {}{mark}", self.spelled(&[step]));
            frames.push(self.frame(caption, &tiles, Some(to), has_colour));
        }
        let widest = frames
            .iter()
            .flatten()
            .map(|line| ::console::measure_text_width(line))
            .max();
        let spacing = widest.unwrap_or(0) + GAP;
        let mut text: String = [self.headline()]
            .into_iter()
            .chain(self.remarks())
            .map(|line| line + "\n")
            .collect();
        for row in frames.chunks(((columns + GAP) / spacing).max(1)) {
            text.push('\n');
            for line in 0..row[0].len() {
                let padded = row
                    .iter()
                    .map(|frame| pad_str(&frame[line], spacing, Alignment::Left, None));
                text += padded.collect::<String>().trim_end();
                text.push('\n');
            }
        }
        text
    }

    /// The lines of one frame. The tile that `moved` is in brackets, so nothing depends on colour.
    fn frame(
        &self,
        caption: String,
        tiles: &[u32],
        moved: Option<usize>,
        has_colour: bool,
    ) -> Vec<String> {
        let (shape, style) = (self.puzzle.shape(), Style::new().force_styling(has_colour));
        let digits = self
            .puzzle
            .label(self.puzzle.tiles() as u32)
            .to_string()
            .len();
        let draw = |cell: Option<usize>| {
            let Some(cell) = cell else {
                return " ".repeat(digits + 2);
            };
            let label = self.puzzle.label(tiles[cell]);
            let (text, style) = match tiles[cell] {
                0 => (format!(" {:>digits$} ", "_"), style.clone().dim()),
                _ if moved == Some(cell) => (
                    format!("[{label:>digits$}]"),
                    style.clone().black().on_yellow(),
                ),
                tile if tile == self.puzzle.goal_numbers()[cell] => {
                    (format!(" {label:>digits$} "), style.clone().green())
                }
                _ => (format!(" {label:>digits$} "), style.clone()),
            };
            style.apply_to(text).to_string()
        };
        let line = |row| {
            (0..shape.cols())
                .map(|col| draw(shape.cell_at(row, col)))
                .collect()
        };
        let caption = format!(" {}", style.clone().bold().apply_to(caption));
        std::iter::once(caption)
            .chain((0..shape.rows()).map(line))
            .collect()
    }

    /// An animation that repeats, with no script. A viewer that cannot animate shows the start.
    pub(crate) fn to_svg(&self, step_seconds: f64) -> String {
        let clock = Clock {
            steps: self.drawn_path().len(),
            step_seconds,
        };
        let longest = self.puzzle.shape().rows().max(self.puzzle.shape().cols()) as u32;
        let drawing = BoardDrawing::within(self.puzzle, (32 * longest).max(280), 64);
        let board = drawing.draw(self.start, |cell| self.motion(cell, &drawing, &clock));
        let mut figure = Figure::default();
        figure.place(&board, MARGIN, MARGIN);
        if let Some(outcome) = &self.outcome {
            figure.place(
                &self.captions(outcome, &clock),
                MARGIN + 2,
                figure.height + 4,
            );
            figure.width = figure.width.max(MARGIN + CAPTION_WIDTH);
            for remark in self.remarks() {
                figure.place(
                    &Figure::line(&remark, 14, MISTAKE_COLOUR),
                    MARGIN + 2,
                    figure.height,
                );
                figure.width = figure
                    .width
                    .max(MARGIN + LETTER_WIDTH * remark.len() as u32);
            }
        }
        figure.width += MARGIN;
        figure.height += if self.outcome.is_some() {
            MARGIN / 2
        } else {
            MARGIN
        };
        figure.to_svg(&self.headline())
    }

    /// The animation of the tile that starts on `cell`, if it ever moves.
    fn motion(&self, cell: usize, drawing: &BoardDrawing, clock: &Clock) -> String {
        let (mut keys, mut end) = (vec![(0.0, cell)], cell);
        let own = self
            .slides()
            .enumerate()
            .filter(|(_, (step, _))| step.tile() == self.start[cell]);
        for (at, (_, (from, to))) in own {
            end = to;
            keys.extend([
                (clock.share(at as f64), from),
                (clock.share(at as f64 + SLIDE), end),
            ]);
        }
        if keys.len() == 1 {
            return String::new();
        }
        let keys = keys
            .into_iter()
            .chain([(1.0, end)])
            .map(|(time, cell)| (time, drawing.corner(cell)));
        format!(
            r#"<animateTransform attributeName="transform" type="translate" {}/>"#,
            clock.schedule(keys)
        )
    }

    /// A caption for each step, visible while that step is made, and the outcome for the rests.
    fn captions(&self, outcome: &str, clock: &Clock) -> Figure {
        let (mut figure, steps) = (Figure::line(outcome, 15, FAINT_TEXT_COLOUR), clock.steps);
        if steps == 0 {
            return figure;
        }
        let switched = |caption: &Figure, [outside, inside]: [u8; 2], from: usize, to: usize| {
            let keys = [
                (0.0, outside),
                (clock.share(from as f64), inside),
                (clock.share(to as f64), outside),
            ];
            let (markup, schedule) = (&caption.markup, clock.schedule(keys.into_iter()));
            format!(
                "<g opacity=\"{outside}\">{markup}<animate attributeName=\"opacity\" calcMode=\"discrete\" {schedule}/></g>\n"
            )
        };
        figure.markup = switched(&figure, [1, 0], 0, steps);
        for (at, &step) in self.path.iter().enumerate() {
            let (mark, colour) = if self.mistake == Some(at + 1) {
                (" !!", MISTAKE_COLOUR)
            } else {
                ("", FAINT_TEXT_COLOUR)
            };
            let caption = Figure::line(
                &format!(
                    "step {} of {steps}: {}{mark}",
                    at + 1,
                    self.spelled(&[step])
                ),
                15,
                colour,
            );
            figure.markup += &switched(&caption, [0, 1], at, at + 1);
        }
        figure
    }
}

/// The timing of one round of an animation.
struct Clock {
    steps: usize,
    step_seconds: f64,
}

impl Clock {
    fn length(&self) -> f64 {
        self.steps as f64 + 2.0 * REST
    }

    /// How much of the round has passed after this many steps.
    fn share(&self, steps: f64) -> f64 {
        (REST + steps) / self.length()
    }

    /// The attributes of an animation that takes each value at its share of the round.
    fn schedule(&self, keys: impl Iterator<Item = (f64, impl ToString)>) -> String {
        let (times, values): (Vec<_>, Vec<_>) = keys
            .map(|(time, value)| (format!("{time:.5}"), value.to_string()))
            .unzip();
        let (seconds, times, values) = (
            self.length() * self.step_seconds,
            times.join(";"),
            values.join(";"),
        );
        format!(
            r#"dur="{seconds:.3}s" repeatCount="indefinite" keyTimes="{times}" values="{values}""#
        )
    }
}
