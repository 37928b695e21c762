//! A solution as an animation in SVG.
//!
//! A *round* is one showing of it: a rest on the first board, the steps, and a rest on the last. A
//! *moment* is a share of a round, from 0 to 1. A `Slide` is one step, with the cells that its tiles
//! go from and to.

use super::figure::{FAINT_TEXT_COLOUR, Figure};
use super::solution::{Slide, Solution};
use super::tiles::BoardDrawing;

/// The animation rests for this many steps' time on the first board and on the last.
const REST: f64 = 3.0;
/// The share of a step's time for which its tiles move.
const SLIDING_SHARE: f64 = 0.7;
const MARGIN: u32 = 16;
const TEXT_INDENT: u32 = MARGIN + 2;
/// The width that a step's caption takes.
const CAPTION_WIDTH: u32 = 170;
/// About the width of one letter of a remark.
const LETTER_WIDTH: u32 = 8;
const MISTAKE_COLOUR: &str = "#c0392b";
/// The opacities between which a caption switches.
const HIDDEN: u8 = 0;
const SHOWN: u8 = 1;

impl Solution<'_> {
    /// An animation that repeats, with no script. A viewer that cannot animate shows the start.
    pub(crate) fn to_svg(&self, step_seconds: f64) -> String {
        let shape = self.puzzle.shape();
        let longest_side = shape.rows().max(shape.cols()) as u32;
        let animation = Animation {
            solution: self,
            slides: self.slides(),
            drawing: BoardDrawing::within(self.puzzle, (32 * longest_side).max(280), 64),
            step_seconds,
        };
        animation.figure().to_svg(&self.headline())
    }
}

struct Animation<'a> {
    solution: &'a Solution<'a>,
    slides: Vec<Slide>,
    drawing: BoardDrawing<'a>,
    step_seconds: f64,
}

impl Animation<'_> {
    /// The board, and below it any captions and remarks.
    fn figure(&self) -> Figure {
        let start = self.solution.start;
        let board = self.drawing.draw(start, |cell| self.motion(cell));
        let mut figure = Figure::default();
        figure.place(&board, MARGIN, MARGIN);
        if let Some(outcome) = &self.solution.outcome {
            figure.place(&self.captions(outcome), TEXT_INDENT, figure.height + 4);
            figure.width = figure.width.max(MARGIN + CAPTION_WIDTH);
            for remark in self.solution.remarks() {
                let line = Figure::line(&remark, 14, MISTAKE_COLOUR);
                figure.place(&line, TEXT_INDENT, figure.height);
                let remark_width = LETTER_WIDTH * remark.len() as u32;
                figure.width = figure.width.max(MARGIN + remark_width);
            }
            figure.height += MARGIN / 2;
        } else {
            figure.height += MARGIN;
        }
        figure.width += MARGIN;
        figure
    }

    /// The markup that moves the tile which starts on `cell`. It is empty if that never moves.
    fn motion(&self, cell: usize) -> String {
        let mut keyframes = vec![(0.0, self.drawing.corner(cell))];
        let mut last_cell = None;
        for slide in &self.slides {
            let here = last_cell.unwrap_or(cell);
            if let Some(way) = slide.ways.iter().find(|way| way.from == here) {
                let steps_before = (slide.number - 1) as f64;
                let departure = self.moment_after(steps_before);
                let arrival = self.moment_after(steps_before + SLIDING_SHARE);
                keyframes.push((departure, self.drawing.corner(way.from)));
                keyframes.push((arrival, self.drawing.corner(way.to)));
                last_cell = Some(way.to);
            }
        }
        let Some(last_cell) = last_cell else {
            return String::new();
        };
        keyframes.push((1.0, self.drawing.corner(last_cell)));
        let schedule = self.schedule(&keyframes);
        format!(r#"<animateTransform attributeName="transform" type="translate" {schedule}/>"#)
    }

    /// A caption for each step, visible while that step is made, and the outcome for the rests.
    fn captions(&self, outcome: &str) -> Figure {
        let mut figure = Figure::line(outcome, 15, FAINT_TEXT_COLOUR);
        let steps = self.slides.len();
        if steps == 0 {
            return figure;
        }
        // The outcome is hidden from the first step to the last, and the captions take its place.
        figure.markup = self.switched(&figure, HIDDEN, 1, steps);
        for slide in &self.slides {
            let number = slide.number;
            let text = format!("step {number} of {steps}: {}", slide.marked_moves());
            let colour = if slide.is_first_mistake {
                MISTAKE_COLOUR
            } else {
                FAINT_TEXT_COLOUR
            };
            let caption = Figure::line(&text, 15, colour);
            figure.markup += &self.switched(&caption, SHOWN, number, number);
        }
        figure
    }

    /// A caption that has this `opacity` during the steps numbered `first` to `last`, and the
    /// other opacity for the rest of the round.
    fn switched(&self, caption: &Figure, opacity: u8, first: usize, last: usize) -> String {
        let otherwise = if opacity == SHOWN { HIDDEN } else { SHOWN };
        let schedule = self.schedule(&[
            (0.0, otherwise),
            (self.moment_after((first - 1) as f64), opacity),
            (self.moment_after(last as f64), otherwise),
        ]);
        let switch =
            format!(r#"<animate attributeName="opacity" calcMode="discrete" {schedule}/>"#);
        format!(
            "<g opacity=\"{otherwise}\">{}{switch}</g>\n",
            caption.markup
        )
    }

    /// How many steps' time one round of the animation takes.
    fn round_length(&self) -> f64 {
        self.slides.len() as f64 + 2.0 * REST
    }

    /// The share of a round, from 0 to 1, that has passed after this many steps.
    fn moment_after(&self, steps: f64) -> f64 {
        (REST + steps) / self.round_length()
    }

    /// The attributes of an animation. Each keyframe is a moment, and the value at that moment.
    fn schedule(&self, keyframes: &[(f64, impl ToString)]) -> String {
        let mut times = Vec::new();
        let mut values = Vec::new();
        for (moment, value) in keyframes {
            times.push(format!("{moment:.5}"));
            values.push(value.to_string());
        }
        let times = times.join(";");
        let values = values.join(";");
        let seconds = self.round_length() * self.step_seconds;
        format!(
            r#"dur="{seconds:.3}s" repeatCount="indefinite" keyTimes="{times}" values="{values}""#
        )
    }
}
