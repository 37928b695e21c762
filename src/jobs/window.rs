//! An input that one thread reads from start to end, a stretch at a time.

use std::path::Path;
use std::sync::Arc;

use crate::format::{Extent, Flaw, Hints, Layout, count_lines, detect};
use crate::pipeline::{Disk, RealDisk, Source};
use crate::{Error, Observer, Result};

/// Text is read by this much.
const BLOCK: usize = 1 << 20;

/// The text that has been read and not yet passed. An input's last text ends in a line break.
pub(crate) struct Window<'a> {
    source: Source,
    text: Vec<u8>,
    line: u64,
    observer: &'a dyn Observer,
}

impl<'a> Window<'a> {
    /// Opens an input, and reads its first block.
    pub(crate) fn open(path: &Path, observer: &'a dyn Observer) -> Result<Self> {
        let source = Source::open(path, &(Arc::new(RealDisk) as Arc<dyn Disk>))?;
        let mut window = Self { source, text: Vec::new(), line: 1, observer };
        window.advance(0).map(|()| window)
    }

    pub(crate) fn name(&self) -> &str {
        &self.source.name
    }

    pub(crate) fn text(&self) -> &[u8] {
        &self.text
    }

    /// The line that the text starts on.
    pub(crate) fn line(&self) -> u64 {
        self.line
    }

    pub(crate) fn is_last(&self) -> bool {
        self.source.is_finished
    }

    /// Passes so many bytes, and reads another block.
    pub(crate) fn advance(&mut self, passed: usize) -> Result<()> {
        let ended_in_return = self.text[..passed].ends_with(b"\r");
        self.line += count_lines(&self.text[..passed]);
        self.text.drain(..passed);
        let length = self.text.len() + BLOCK;
        while self.text.len() < length && !self.source.is_finished {
            self.source.fill(&mut self.text, length, self.observer)?;
            let is_open_line = self.source.is_finished && !self.text.ends_with(b"\n");
            self.text.extend(is_open_line.then_some(b'\n'));
        }
        // A CRLF may have been cut in two.
        self.line -= u64::from(ended_in_return && self.text.starts_with(b"\n"));
        Ok(())
    }

    /// Reads the rest of an input that is known to be small.
    pub(crate) fn read_all(&mut self) -> Result<()> {
        while !self.is_last() {
            self.advance(0)?;
        }
        Ok(())
    }

    /// The layout of an input of which nothing has been passed.
    pub(crate) fn layout(&self, hints: &Hints) -> Result<Layout, Flaw> {
        let extent = if self.is_last() { Extent::Whole } else { Extent::Enough };
        Ok(detect(&self.text, extent, hints)?.expect("only a head that may grow is left undecided"))
    }

    /// The error for a flaw in the text.
    pub(crate) fn fault(&self, flaw: Flaw) -> Error {
        flaw.into_error(self.name(), &self.text, self.line)
    }
}
