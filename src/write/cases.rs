//! Writes cases in any input format.

use crate::base::digits::write_number;
use crate::base::{Error, Result};
use crate::columns::{RecordBatch, Values};
use crate::contest::{CaseStyle, Judge};
use crate::engine::puzzle::Shape;
use crate::read::Format;
use crate::write::TableWriter;

pub(crate) struct CaseWriter {
    format: Format,
    table: Option<TableWriter>,
}

fn is_square(shape: &Shape) -> bool {
    shape.is_rectangle() && shape.rows() == shape.cols()
}

impl CaseWriter {
    /// A format that is no table has room only for the first of `columns`, which must then be the boards.
    pub(crate) fn new(format: Format, columns: &[&str]) -> Self {
        Self {
            format,
            table: format
                .as_output()
                .map(|output| TableWriter::new(output, None, columns)),
        }
    }

    /// Refuses a shape that the format cannot hold.
    pub(crate) fn check(&self, shape: &Shape) -> Result<()> {
        let held = match self.format.judge().map(|judge| judge.shape()) {
            Some(Some(only)) if only != *shape => only.to_string(),
            Some(None) if !is_square(shape) => "square".into(),
            _ => return Ok(()),
        };
        let name = self.format.name();
        Err(Error::Usage(format!(
            "{name} holds {held} boards, not {shape}: change --puzzle or --to"
        )))
    }

    /// Whether each case is one record, with no count or end mark that belongs to them all.
    pub(crate) fn has_record_for_each_case(&self) -> bool {
        !matches!(self.format, Format::Grid | Format::Counted)
            && self
                .format
                .judge()
                .is_none_or(|judge| judge.has_single_case())
    }

    /// What comes before `count` cases.
    pub(crate) fn header(&self, count: u64) -> Vec<u8> {
        match (&self.table, self.format.judge()) {
            (Some(table), _) => table.header(),
            (_, judge) if judge.map_or(self.format == Format::Counted, Judge::has_count) => {
                format!("{count}\n").into()
            }
            _ => Vec::new(),
        }
    }

    /// What comes after the cases.
    pub(crate) fn footer(&self) -> Vec<u8> {
        self.format
            .judge()
            .and_then(|judge| judge.end_mark())
            .map(|mark| format!("{mark}\n").into())
            .unwrap_or_default()
    }

    /// The text of some cases of one shape.
    pub(crate) fn write(&self, shape: &Shape, cases: &RecordBatch) -> Vec<u8> {
        let boards = match (&self.table, cases.values()) {
            (Some(table), columns) => return table.write(columns),
            (None, [Values::Texts(boards), ..]) => boards,
            _ => unreachable!("the first column is the boards"),
        };
        let judge = self.format.judge();
        let style = judge.map_or(CaseStyle::ROWS, |judge| judge.case_style);
        let has_side = is_square(shape)
            && judge.map_or(self.format == Format::Grid, |judge| judge.rows.is_empty());
        let mut out = Vec::with_capacity(cases.values()[0].text_bytes() + 4 * boards.len());
        for board in (0..boards.len()).filter_map(|row| boards.bytes(row)) {
            out.extend(style.follows_empty_line.then_some(b'\n'));
            if has_side {
                write_number(shape.rows() as u64, &mut out);
                out.push(b'\n');
            }
            if self.format == Format::Lines {
                out.extend_from_slice(board);
            } else if style.is_one_line {
                let cells = board
                    .split(|byte| b" /".contains(byte))
                    .map(|cell| if cell == b"0" { b"x" } else { cell });
                out.extend(Vec::from_iter(cells).join(&b' '));
            } else {
                out.extend(
                    board
                        .iter()
                        .map(|&byte| if byte == b'/' { b'\n' } else { byte }),
                );
            }
            out.extend_from_slice(if self.format == Format::Grid {
                b"\n\n"
            } else {
                b"\n"
            });
        }
        out
    }
}
