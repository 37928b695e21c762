//! The task that a model is given for each generated board.

use std::fmt;
use std::str::FromStr;

use super::{Pieces, RecordBatch, TextKind, Texts, Values};
use crate::base::error::OutputError;
use crate::base::{Error, Result};
use crate::engine::puzzle::{Metric, Notation, Puzzle};

/// The fields that a prompt may have besides the columns of its table.
const FIELDS: [&str; 5] = ["board", "grid", "puzzle", "goal", "goal_grid"];

/// A template for the column `prompt`.
#[derive(Clone, Debug)]
pub(crate) struct Prompt {
    pieces: Pieces,
    source: String,
}

impl Prompt {
    /// The whole task in plain English. It is the same for every board but for the board itself,
    /// and has no example of an answer, which a model could copy and be right by chance.
    pub(crate) fn built_in(puzzle: &Puzzle, notation: Notation, may_be_unsolvable: bool) -> Self {
        let blank = if puzzle.blanks() == 1 {
            "the blank"
        } else {
            "a blank"
        };
        let word = word_for_tile(puzzle);
        let mark = puzzle.word(0);
        let mut cells =
            format!("Each {word} is a tile, but {mark} is {blank}, which is an empty cell.");
        if puzzle.has_repeated_tiles() {
            cells += &format!(
                " Tiles with the same {word} are alike, so any of them may end on any of their cells."
            );
        }
        if !puzzle.shape().is_rectangle() {
            cells += " A dot is a wall, which does not move and which nothing can enter.";
        }
        let mut answer = String::from(
            "End your reply with all the moves in order, separated by spaces, between the tags \
             <answer> and </answer>.",
        );
        if may_be_unsolvable {
            // This only supposes, so a reply that repeats it does not claim it.
            answer += " If this board cannot reach the goal, put the word unsolvable between \
                       the tags instead.";
        }
        let (unit, how_it_counts) = match puzzle.metric() {
            Metric::Single => ("moves", ""),
            Metric::Multi => (
                "steps",
                " Moves in one direction that follow each other count as one step together.",
            ),
        };
        let paragraphs = [
            format!("Solve this sliding-tile puzzle in as few {unit} as possible. {cells}"),
            "The board, with a line for each row:\n{grid}".into(),
            "The goal:\n{goal_grid}".into(),
            format!(
                "A move slides one tile into {blank} from the cell directly above it, below it, \
                 to its left or to its right.{how_it_counts} {}",
                how_to_write_moves(puzzle, notation)
            ),
            answer,
        ];
        paragraphs
            .join("\n\n")
            .parse()
            .expect("its braces are paired")
    }

    /// Refuses a field that is neither one of the table's `columns` nor special to prompts.
    pub(super) fn check(&self, columns: &[&'static str]) -> Result<(), OutputError> {
        let known = [columns, &FIELDS].concat();
        for name in self.pieces.names() {
            if !known.contains(&name.to_ascii_lowercase().as_str()) {
                let name = name.into();
                return Err(OutputError::NoColumnForPrompt { name, known });
            }
        }
        Ok(())
    }

    /// The prompt for each of some `boards`, whose other columns are those of `table`.
    pub(super) fn values<'a>(
        &self,
        puzzle: &Puzzle,
        boards: impl ExactSizeIterator<Item = &'a [u32]> + Clone,
        table: &RecordBatch,
    ) -> Values {
        let mut fields = RecordBatch::default();
        for name in FIELDS {
            if self
                .pieces
                .names()
                .any(|used| used.eq_ignore_ascii_case(name))
            {
                fields.push(name, field_values(name, puzzle, boards.clone()));
            }
        }
        let prompt = self.pieces.with_cells(|name| {
            let name = name.to_ascii_lowercase();
            fields.column(&name).or_else(|| table.column(&name))
        });
        Values::Texts(Texts::build(
            TextKind::Escaped,
            0..boards.len(),
            |row, out| {
                prompt.write(row, out);
                Some(())
            },
        ))
    }
}

/// The cells of one of the [`FIELDS`], for some `boards`.
fn field_values<'a>(
    name: &str,
    puzzle: &Puzzle,
    boards: impl Iterator<Item = &'a [u32]>,
) -> Values {
    let same_text = match name {
        "puzzle" => Some(puzzle.shape().to_string()),
        "goal" => Some(puzzle.to_string()),
        "goal_grid" => Some(puzzle.to_string().replace('/', "\n")),
        _ => None,
    };
    Values::Texts(Texts::build(TextKind::Escaped, boards, |tiles, out| {
        match &same_text {
            Some(text) => out.extend_from_slice(text.as_bytes()),
            None if name == "board" => puzzle.write_board(tiles, b'/', out),
            None => puzzle.write_grid(tiles, out),
        }
        Some(())
    }))
}

/// What stands for a tile where a board is written.
fn word_for_tile(puzzle: &Puzzle) -> &'static str {
    match puzzle.names() {
        Some(_) => "word",
        None => "number",
    }
}

fn how_to_write_moves(puzzle: &Puzzle, notation: Notation) -> String {
    const LETTERS: &str = "U for up, D for down, L for left or R for right";
    let word = word_for_tile(puzzle);
    // A name must not pass for an escape. It can have no brace.
    let tile = puzzle
        .word(1.min(puzzle.colours() as u32))
        .replace(r"\n", r"\\n");
    match notation {
        Notation::Blank => format!(
            "Write each move as the direction in which the blank goes: {LETTERS}. So U swaps the \
             blank with the tile above it."
        ),
        Notation::Tile => format!(
            "Write each move as the direction in which the tile goes: {LETTERS}. So U swaps the \
             blank with the tile below it."
        ),
        Notation::Numbered => format!(
            "Write each move as the {word} of the tile and then the direction in which it goes: \
             {LETTERS}. So {tile}U slides tile {tile} up."
        ),
        Notation::Number => format!("Write each move as the {word} of the tile that slides."),
    }
}

impl FromStr for Prompt {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().is_empty() {
            return Err(OutputError::EmptyPrompt.into());
        }
        Ok(Self {
            pieces: text.parse()?,
            source: text.into(),
        })
    }
}

/// Its template, as that was written.
impl fmt::Display for Prompt {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.source)
    }
}
