//! A user's text with names in braces, from which templates and prompts are made.
//!
//! A *field* is a name in braces, which stands for a cell of the column that has that name.

use std::str::FromStr;

use super::{Column, Values};
use crate::base::error::ValueError;
use crate::base::{Error, Result};

/// A text, cut into what is copied and what is filled in.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pieces(pub(crate) Vec<Piece>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Piece {
    /// It is never empty, and is never beside another text.
    Text(String),
    /// A field that names a result column.
    Column(Column),
    /// A field with any other name.
    Named(String),
}

impl Piece {
    /// The name of its field, unless it is text.
    pub(crate) fn name(&self) -> Option<&str> {
        match self {
            Self::Text(_) => None,
            Self::Column(column) => Some(column.name()),
            Self::Named(name) => Some(name),
        }
    }
}

impl Pieces {
    /// The name of each field, in order.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(Piece::name)
    }

    /// The pieces of each of its lines. There is at least one line.
    pub(crate) fn lines(&self) -> Vec<Self> {
        let mut lines = Vec::new();
        let mut line = Self(Vec::new());
        for piece in &self.0 {
            let Piece::Text(text) = piece else {
                line.0.push(piece.clone());
                continue;
            };
            for (place, part) in text.split('\n').enumerate() {
                if place > 0 {
                    lines.push(line);
                    line = Self(Vec::new());
                }
                line.push_text(part);
            }
        }
        lines.push(line);
        lines
    }

    /// These pieces, ready to be written for any row. `column` gives the cells of a field's name.
    /// A field that has none stays empty.
    pub(super) fn with_cells<'a>(
        &'a self,
        column: impl Fn(&str) -> Option<&'a Values>,
    ) -> FilledPieces<'a> {
        let mut filled = Vec::new();
        for piece in &self.0 {
            if let Piece::Text(text) = piece {
                filled.push(Filled::Text(text));
            } else if let Some(cells) = piece.name().and_then(&column) {
                filled.push(Filled::Cells(cells));
            }
        }
        FilledPieces(filled)
    }

    fn push_text(&mut self, text: &str) {
        if let Some(Piece::Text(last)) = self.0.last_mut() {
            last.push_str(text);
        } else if !text.is_empty() {
            self.0.push(Piece::Text(text.into()));
        }
    }

    /// Adds the field at the start of `text`, and returns what follows it.
    fn push_field<'t>(&mut self, text: &'t str) -> Result<&'t str, ValueError> {
        let field = text.strip_prefix('{').ok_or(ValueError::LoneBrace)?;
        let (name, rest) = field.split_once('}').ok_or(ValueError::LoneBrace)?;
        self.0.push(match name.parse() {
            Ok(column) => Piece::Column(column),
            Err(_) => Piece::Named(name.trim().into()),
        });
        Ok(rest)
    }
}

/// What is written for some text, and the text that it stands for. Any other backslash is text, so
/// that `\boxed` needs no care.
const ESCAPES: [(&str, &str); 5] = [
    ("{{", "{"),
    ("}}", "}"),
    (r"\\n", r"\n"),
    (r"\n", "\n"),
    (r"\", r"\"),
];

impl FromStr for Pieces {
    type Err = Error;

    fn from_str(mut text: &str) -> Result<Self> {
        if text.contains(|letter: char| letter.is_control() && !matches!(letter, '\t' | '\n')) {
            return Err(ValueError::ControlInTemplate.into());
        }
        let mut pieces = Self(Vec::new());
        while let Some(special) = text.find(['{', '}', '\\']) {
            let (before, rest) = text.split_at(special);
            pieces.push_text(before);
            match ESCAPES.iter().find(|(escape, _)| rest.starts_with(escape)) {
                Some((escape, meaning)) => {
                    pieces.push_text(meaning);
                    text = &rest[escape.len()..];
                }
                None => text = pieces.push_field(rest)?,
            }
        }
        pieces.push_text(text);
        Ok(pieces)
    }
}

/// Pieces whose fields have been given their columns.
pub(super) struct FilledPieces<'a>(Vec<Filled<'a>>);

enum Filled<'a> {
    Text(&'a str),
    Cells(&'a Values),
}

impl FilledPieces<'_> {
    /// Appends the text for one row.
    pub(super) fn write(&self, row: usize, out: &mut Vec<u8>) {
        for piece in &self.0 {
            match piece {
                Filled::Text(text) => out.extend_from_slice(text.as_bytes()),
                Filled::Cells(cells) => cells.write_cell(row, out),
            }
        }
    }
}
