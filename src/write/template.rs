//! A line of the user's own text for each case.

use super::{Framing, OwnRows, Writer};
use crate::columns::{RecordBatch, Template};
use crate::engine::solver::Status;

/// The results must be the template's [`batch_columns`](Template::batch_columns).
impl Writer for Template {
    fn rows(&self, _: OwnRows, results: &RecordBatch) -> Vec<u8> {
        let mut out = Vec::new();
        for row in 0..results.rows() {
            self.write_line(results, row, &mut out);
            out.push(b'\n');
        }
        out
    }

    fn framing(&self) -> Framing {
        Framing::ONE_LINE
    }

    fn has_words_for(&self, status: Status, _: Option<u32>) -> bool {
        self.line_for(status).is_some()
    }
}
