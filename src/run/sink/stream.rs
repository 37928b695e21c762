//! An output that cannot be replaced or resumed, such as standard output.

use std::fs::File;
use std::io::{self, Seek, Write};

use super::Converter;
use crate::base::{Error, Result};

pub(super) struct Stream<'a> {
    /// The stream's name, for messages.
    name: String,
    out: Box<dyn Write + 'a>,
    journal: Option<Journal<'a>>,
}

/// A temporary file that takes all that is written, until the output can be made from it.
struct Journal<'a> {
    file: File,
    convert: Converter<'a>,
}

impl<'a> Stream<'a> {
    pub(super) fn new(name: String, out: Box<dyn Write + 'a>) -> Self {
        Self {
            name,
            out,
            journal: None,
        }
    }

    /// Sends all later writes to a journal, from which `convert` makes the output at the end.
    pub(super) fn convert_with(&mut self, convert: Converter<'a>) -> Result<()> {
        let file = tempfile::tempfile().map_err(Error::temporary_file)?;
        self.journal = Some(Journal { file, convert });
        Ok(())
    }

    pub(super) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if let Some(journal) = &mut self.journal {
            return journal.file.write_all(bytes).map_err(Error::temporary_file);
        }
        self.out
            .write_all(bytes)
            .map_err(Error::writing(&self.name))?;
        self.out.flush().map_err(Error::writing(&self.name))
    }

    /// Writes the output that the journal gives, if there is a journal.
    pub(super) fn finish(mut self) -> Result<()> {
        let Some(Journal { file, convert }) = &self.journal else {
            return Ok(());
        };
        let converted = tempfile::tempfile().map_err(Error::temporary_file)?;
        convert(file, &converted, &self.name)?;
        copy_whole(converted, &mut self.out).map_err(Error::writing(self.name))
    }
}

fn copy_whole(mut file: File, out: &mut dyn Write) -> io::Result<()> {
    file.rewind()?;
    io::copy(&mut file, out)?;
    out.flush()
}
