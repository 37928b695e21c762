//! Boards in the formats of cases that are no tables: `lines`, `grid`, `counted`, `scramble`
//! and those of the judges.

use super::{Framing, OwnRows, Writer};
use crate::base::digits::write_number;
use crate::base::error::OptionsError;
use crate::columns::{RecordBatch, Values};
use crate::contest::{CaseStyle, Judge};
use crate::engine::puzzle::Shape;
use crate::read::Format;

/// Writes so many boards of one shape. They must be the first column of the results, or for the
/// format `scramble` their scrambles must.
pub(crate) struct CaseWriter {
    format: Format,
    count: u64,
    style: CaseStyle,
    /// The side of the square, if that comes before each board.
    side: Option<usize>,
}

impl CaseWriter {
    /// It is an error if the format cannot hold the shape.
    pub(crate) fn new(format: Format, shape: &Shape, count: u64) -> Result<Self, OptionsError> {
        let is_square = shape.is_rectangle() && shape.rows() == shape.cols();
        let misfit = |held: String| OptionsError::ShapeDoesNotFit {
            format: format.name(),
            held,
            shape: shape.to_string(),
        };
        let has_side = match format.judge().map(Judge::shape) {
            Some(Some(only)) if only != *shape => return Err(misfit(only.to_string())),
            Some(Some(_)) => false,
            Some(None) if !is_square => return Err(misfit("square".into())),
            Some(None) => true,
            None => is_square && format == Format::Grid,
        };
        Ok(Self {
            format,
            count,
            style: format
                .judge()
                .map_or(CaseStyle::ROWS, |judge| judge.case_style),
            side: has_side.then_some(shape.rows()),
        })
    }

    /// `board` has `/` between its rows.
    fn write_board(&self, board: &[u8], out: &mut Vec<u8>) {
        if self.style.follows_empty_line {
            out.push(b'\n');
        }
        if let Some(side) = self.side {
            write_number(side as u64, out);
            out.push(b'\n');
        }
        if matches!(self.format, Format::Lines | Format::Scramble) {
            out.extend_from_slice(board);
        } else if self.style.is_one_line {
            for cell in board.split(|byte| matches!(byte, b' ' | b'/')) {
                out.extend_from_slice(if cell == b"0" { b"x" } else { cell });
                out.push(b' ');
            }
            out.pop();
        } else {
            out.extend(
                board
                    .iter()
                    .map(|&byte| if byte == b'/' { b'\n' } else { byte }),
            );
        }
        out.push(b'\n');
        if self.format == Format::Grid {
            out.push(b'\n');
        }
    }
}

impl Writer for CaseWriter {
    fn header(&self) -> Vec<u8> {
        let has_count =
            self.format == Format::Counted || self.format.judge().is_some_and(Judge::has_count);
        if has_count {
            format!("{}\n", self.count).into()
        } else {
            Vec::new()
        }
    }

    fn rows(&self, _: OwnRows, results: &RecordBatch) -> Vec<u8> {
        let [Values::Texts(boards), ..] = results.values() else {
            unreachable!("the first column is the boards");
        };
        let mut out = Vec::with_capacity(boards.text_bytes() + 4 * boards.len());
        for row in 0..boards.len() {
            self.write_board(boards.bytes(row).unwrap_or_default(), &mut out);
        }
        out
    }

    /// This is true of the formats that [`can_be_merged`], and nothing asks it of the others.
    fn framing(&self) -> Framing {
        Framing::ONE_LINE
    }
}

/// Whether each case of a format is one record, with no count or end mark that belongs to them all.
pub(crate) fn can_be_merged(format: Format) -> bool {
    match format.judge() {
        Some(judge) => judge.has_single_case(),
        None => !matches!(format, Format::Grid | Format::Counted),
    }
}

/// The line that follows the last case of a format, if any does.
///
/// It is no [footer](Writer::footer), because checkpoints have it together with that case.
pub(crate) fn end_mark(format: Format) -> Vec<u8> {
    match format.judge().and_then(Judge::end_mark) {
        Some(mark) => format!("{mark}\n").into(),
        None => Vec::new(),
    }
}
