//! One board and its moves: as frames of text, or as an animation.

use ::console::{Alignment, Style, pad_str};

use super::figure::{FAINT_TEXT_COLOUR, Figure};
use super::tiles::BoardDrawing;
use crate::error::counted;
use crate::puzzle::{Replay, Step};
use crate::{Answer, Notation, Puzzle, PuzzleError, PuzzleErrorKind, Status};

/// The columns between frames of text.
const GAP: usize = 3;
/// The animation rests for this many steps' time on the first board and on the last.
const REST: f64 = 3.0;
/// The share of a step's time for which its tile moves.
const SLIDE: f64 = 0.7;
const MARGIN: u32 = 16;
/// The width that the longest caption takes.
const CAPTION_WIDTH: u32 = 170;
/// The steps are drawn only if their boards have at most this many cells in all.
const MAX_DRAWN_CELLS: usize = 2_000_000;

/// An answered board. One that has no moves, or too many, is drawn alone.
pub(crate) struct Solution<'a> {
    puzzle: &'a Puzzle,
    start: &'a [u32],
    path: &'a [Step],
    notation: Notation,
    status: Status,
    lower_bound: u32,
}

impl<'a> Solution<'a> {
    /// It is an error if the answer's board is invalid.
    pub(crate) fn new(answer: &Answer<'a>, notation: Option<Notation>) -> Result<Self, PuzzleError> {
        let board =
            answer.board().map_err(|fault| PuzzleError::new(PuzzleErrorKind::Board, fault.cause.clone()))?;
        Ok(Self {
            puzzle: board.puzzle,
            start: board.tiles,
            path: answer.step_path().unwrap_or_default(),
            notation: board.puzzle.notation(notation)?,
            status: answer.status(),
            lower_bound: answer.lower_bound().unwrap_or_default(),
        })
    }

    pub(crate) fn is_too_long_to_draw(&self) -> bool {
        self.path.len().saturating_mul(self.start.len()) > MAX_DRAWN_CELLS
    }

    fn drawn_path(&self) -> &[Step] {
        if self.is_too_long_to_draw() { &[] } else { self.path }
    }

    fn spelled(&self, moves: &[Step]) -> String {
        let mut text = Vec::new();
        self.puzzle.write_moves(moves, self.notation, false, &mut text);
        String::from_utf8_lossy(&text).into()
    }

    fn slides(&self) -> impl Iterator<Item = (Step, (usize, usize))> {
        let mut replay = Replay::default();
        replay.start(self.puzzle, self.start);
        self.drawn_path().iter().map_while(move |&step| Some((step, replay.move_tile(self.puzzle, step)?)))
    }

    fn outcome(&self) -> String {
        match (self.status, self.path.len()) {
            (Status::Solved, steps) => format!("solved in {}", counted(steps, "step")),
            (Status::Approximate, steps) => {
                format!("{} (best: {} or more)", counted(steps, "step"), self.lower_bound)
            }
            (status, _) => status.name().replace('_', " "),
        }
    }

    /// The outcome, and the moves if there are any.
    fn headline(&self) -> String {
        if self.path.is_empty() {
            self.outcome()
        } else {
            format!("{}: {}", self.outcome(), self.spelled(self.path))
        }
    }

    /// A frame for the start and one for each step, side by side within `columns`.
    pub(crate) fn to_text(&self, columns: usize, has_colour: bool) -> String {
        let mut tiles = self.start.to_vec();
        let mut frames = vec![self.frame("start".into(), &tiles, None, has_colour)];
        for ((step, (from, to)), number) in self.slides().zip(1..) {
            tiles.swap(from, to);
            let caption = format!("{number}. {}", self.spelled(&[step]));
            frames.push(self.frame(caption, &tiles, Some(to), has_colour));
        }
        let widest = frames.iter().flatten().map(|line| ::console::measure_text_width(line)).max();
        let spacing = widest.unwrap_or(0) + GAP;
        let mut text = self.headline() + "\n";
        for row in frames.chunks(((columns + GAP) / spacing).max(1)) {
            text.push('\n');
            for line in 0..row[0].len() {
                let padded = row.iter().map(|frame| pad_str(&frame[line], spacing, Alignment::Left, None));
                text += padded.collect::<String>().trim_end();
                text.push('\n');
            }
        }
        text
    }

    /// The lines of one frame. The tile that `moved` is in brackets, so nothing depends on colour.
    fn frame(&self, caption: String, tiles: &[u32], moved: Option<usize>, has_colour: bool) -> Vec<String> {
        let (shape, style) = (self.puzzle.shape(), Style::new().force_styling(has_colour));
        let digits = self.puzzle.label(self.puzzle.tiles() as u32).to_string().len();
        let draw = |cell: Option<usize>| {
            let Some(cell) = cell else { return " ".repeat(digits + 2) };
            let label = self.puzzle.label(tiles[cell]);
            let (text, style) = match tiles[cell] {
                0 => (format!(" {:>digits$} ", "_"), style.clone().dim()),
                _ if moved == Some(cell) => {
                    (format!("[{label:>digits$}]"), style.clone().black().on_yellow())
                }
                tile if tile == self.puzzle.goal_numbers()[cell] => {
                    (format!(" {label:>digits$} "), style.clone().green())
                }
                _ => (format!(" {label:>digits$} "), style.clone()),
            };
            style.apply_to(text).to_string()
        };
        let line = |row| (0..shape.cols()).map(|col| draw(shape.cell_at(row, col))).collect();
        let caption = format!(" {}", style.clone().bold().apply_to(caption));
        std::iter::once(caption).chain((0..shape.rows()).map(line)).collect()
    }

    /// An animation that repeats, with no script. A viewer that cannot animate shows the start.
    pub(crate) fn to_svg(&self, step_seconds: f64) -> String {
        let clock = Clock { steps: self.drawn_path().len(), step_seconds };
        let longest = self.puzzle.shape().rows().max(self.puzzle.shape().cols()) as u32;
        let drawing = BoardDrawing::within(self.puzzle, (32 * longest).max(280), 64);
        let board = drawing.draw(self.start, |cell| self.motion(cell, &drawing, &clock));
        let mut figure = Figure::default();
        figure.place(&board, MARGIN, MARGIN);
        figure.place(&self.captions(&clock), MARGIN + 2, figure.height + 4);
        figure.width = figure.width.max(MARGIN + CAPTION_WIDTH) + MARGIN;
        figure.height += MARGIN / 2;
        figure.to_svg(&self.headline())
    }

    /// The animation of the tile that starts on `cell`, if it ever moves.
    fn motion(&self, cell: usize, drawing: &BoardDrawing, clock: &Clock) -> String {
        let (mut keys, mut end) = (vec![(0.0, cell)], cell);
        let own = self.slides().enumerate().filter(|(_, (step, _))| step.tile() == self.start[cell]);
        for (at, (_, (from, to))) in own {
            end = to;
            keys.extend([(clock.share(at as f64), from), (clock.share(at as f64 + SLIDE), end)]);
        }
        if keys.len() == 1 {
            return String::new();
        }
        let keys = keys.into_iter().chain([(1.0, end)]).map(|(time, cell)| (time, drawing.corner(cell)));
        format!(r#"<animateTransform attributeName="transform" type="translate" {}/>"#, clock.schedule(keys))
    }

    /// A caption for each step, visible while that step is made, and the outcome for the rests.
    fn captions(&self, clock: &Clock) -> Figure {
        let line = |text: &str| Figure::line(text, 15, FAINT_TEXT_COLOUR);
        let (mut figure, steps) = (line(&self.outcome()), clock.steps);
        if steps == 0 {
            return figure;
        }
        let switched = |caption: &Figure, [outside, inside]: [u8; 2], from: usize, to: usize| {
            let keys =
                [(0.0, outside), (clock.share(from as f64), inside), (clock.share(to as f64), outside)];
            let (markup, schedule) = (&caption.markup, clock.schedule(keys.into_iter()));
            format!(
                "<g opacity=\"{outside}\">{markup}<animate attributeName=\"opacity\" calcMode=\"discrete\" {schedule}/></g>\n"
            )
        };
        figure.markup = switched(&figure, [1, 0], 0, steps);
        for (at, &step) in self.path.iter().enumerate() {
            let caption = line(&format!("step {} of {steps}: {}", at + 1, self.spelled(&[step])));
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
        let (times, values): (Vec<_>, Vec<_>) =
            keys.map(|(time, value)| (format!("{time:.5}"), value.to_string())).unzip();
        let (seconds, times, values) = (self.length() * self.step_seconds, times.join(";"), values.join(";"));
        format!(r#"dur="{seconds:.3}s" repeatCount="indefinite" keyTimes="{times}" values="{values}""#)
    }
}
