//! Cases as text, in any input format.

use crate::format::{Columns, write_number};
use crate::pipeline::Framing;
use crate::{Error, Format, Goal, Output, Puzzle, Result, Shape};

pub(super) struct Writer {
    format: Format,
    /// The columns of CSV or JSON Lines.
    table: Option<Columns>,
    has_steps: bool,
}

fn is_square(shape: &Shape) -> bool {
    shape.is_rectangle() && shape.rows() == shape.cols()
}

impl Writer {
    pub(super) fn new(format: Format, has_steps: bool) -> Self {
        let names = &["board", "steps"][..1 + usize::from(has_steps)];
        let output = match format {
            Format::Csv => Some(Output::Csv),
            Format::Jsonl => Some(Output::Jsonl),
            _ => None,
        };
        Self { format, table: output.map(|output| Columns::new(output, None, names)), has_steps }
    }

    /// Refuses a puzzle that the format cannot hold.
    pub(super) fn check(&self, puzzle: &Puzzle) -> Result<()> {
        let (shape, name) = (puzzle.shape(), self.format.name());
        let held = match self.format.only_shape() {
            Some(only) if only != *shape => only.to_string(),
            None if self.format == Format::Hdu3600 && !is_square(shape) => "square".into(),
            _ => return Ok(()),
        };
        Err(Error::Usage(format!("{name} holds {held} boards, not {shape}: change --puzzle or --to")))
    }

    /// A warning if a judge would take the boards for another goal's.
    pub(super) fn doubt(&self, puzzle: &Puzzle) -> Option<String> {
        let is_usual =
            || Puzzle::new(puzzle.shape().clone(), &Goal::Usual).is_ok_and(|usual| usual == *puzzle);
        (self.format.judged_job().is_some() && !is_usual()).then(|| {
            format!("{} does not record the goal: read these cases with the same --goal", self.format.name())
        })
    }

    /// How shards are joined, if they can be: a count or an end mark belongs to no one case.
    pub(super) fn framing(&self) -> Option<Framing> {
        match self.format {
            Format::Csv => Some(Framing::Csv),
            Format::Jsonl | Format::Lines | Format::Poj1077 => {
                Some(Framing::Lines { lines: 1, separated: false })
            }
            _ => None,
        }
    }

    /// What comes before `count` cases.
    pub(super) fn header(&self, count: u64) -> Vec<u8> {
        match &self.table {
            Some(table) => table.header(),
            None if self.format.is_counted() => format!("{count}\n").into(),
            _ => Vec::new(),
        }
    }

    /// What comes after the cases.
    pub(super) fn footer(&self) -> &'static [u8] {
        self.format.end_mark()
    }

    /// Appends a case.
    #[inline]
    pub(super) fn write(&self, puzzle: &Puzzle, tiles: &[u32], steps: Option<u32>, out: &mut Vec<u8>) {
        if let Some(table) = &self.table {
            let mut row = table.row(out);
            row.word(|out| puzzle.write_board(tiles, b'/', out));
            if self.has_steps {
                row.number(steps);
            }
            return row.end();
        }
        match self.format {
            Format::Uva10085 | Format::Uva652 => out.push(b'\n'),
            Format::Hdu3600 | Format::Grid if is_square(puzzle.shape()) => {
                write_number(puzzle.shape().rows() as u64, out);
                out.push(b'\n');
            }
            _ => {}
        }
        match self.format {
            Format::Lines => puzzle.write_board(tiles, b'/', out),
            Format::Poj1077 | Format::Uva652 => {
                let word = |&tile: &u32| if tile == 0 { "x".into() } else { puzzle.label(tile).to_string() };
                out.extend(tiles.iter().map(word).collect::<Vec<_>>().join(" ").bytes());
            }
            _ => puzzle.write_board(tiles, b'\n', out),
        }
        out.extend_from_slice(if self.format == Format::Grid { b"\n\n" } else { b"\n" });
    }
}
