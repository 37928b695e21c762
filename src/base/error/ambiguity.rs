//! An input can be read in two ways, which have different answers.

use super::mistakes;
use crate::base::OptionName::{self, Goal, Header, Puzzle};
use crate::base::message;

mistakes! {
    /// An input can be read in two ways, which have different answers. The user must say which is
    /// meant.
    AmbiguityError {
        /// The first line may number the columns, or be a case.
        HeaderOrBoard => message!(
            "this line may be a header or a board: say which with ", Header.set_to("yes"), " or ",
            Header.set_to("no")
        ),
        /// Every line would be passed over as a heading.
        OnlyHeadings => message!(
            "every line here reads as a heading: if they are names and boards, give them a header \
             line"
        ),
        /// A line seems to state a goal, in a way that is not read.
        UnreadGoal => message!(
            "this line seems to state a goal: write Goal: on a line of its own between a board and \
             its goal, or give all cases one with ", Goal
        ),
        /// What would be dropped as each line's running number is a board too.
        TwoBoardsOnEachLine => message!(
            "each line holds two boards: put commas between them under a header such as \
             board,goal, or give each a line of its own"
        ),
        /// What would be dropped as each line's running number may be a part of a size.
        SizeOrRunningNumber => message!(
            "each line may start with a size or with a running number: put a size on a line of its \
             own"
        ),
        /// What would be dropped as a line's extra number may be a repeated tile.
        TileOrExtraNumber => message!(
            "this may be a board with repeated tiles, or a smaller one with a number before or after \
             it: draw the goal with ", Goal, ", or name the smaller shape with ", Puzzle
        ),
        /// The input fits a `judge`, but its lines give the boards another shape than the judge's.
        ShapeOrJudge { written: String, judge: &'static str } => message!(
            "these boards are written as {written}, but have the count and the cells of the judge \
             {judge}: use ", Puzzle.set_to(written), ", or ", OptionName::From.set_to(judge)
        ),
        /// The size above a board says `rows` and `cols`, but its lines have this `height` and
        /// `width`.
        SizeOrLines { rows: usize, cols: usize, height: usize, width: usize } => message!(
            "this size is {rows}x{cols}, but its board is written as {height}x{width}: give the \
             number of rows first, or use ", OptionName::From.set_to("hdu3600"),
            " if line breaks mean nothing"
        ),
        /// A title, a heading or a comment mentions `rows` and `cols`, but the first board would be
        /// read as a `square`.
        MentionedShape { rows: usize, cols: usize, square: String } => message!(
            "this says {rows}x{cols}, but a flat board of these cells is read as {square}: say \
             which with ", Puzzle
        ),
        /// A JSON object may be one case, or hold many.
        OneCaseOrMany => message!(
            "this object has a board, and also records with boards: use ",
            OptionName::From.set_to("jsonl"), " if it is one case, or ",
            OptionName::From.set_to("json"), " if those records are the cases"
        ),
    }
}
