//! An output that is made in one piece, and so has nothing to resume.

use std::path::PathBuf;
use std::sync::Arc;

use super::console::Console;
use crate::pipeline::{Destination, Disk, Framing, Identity, RealDisk, Target};
use crate::{Error, Result};

pub(super) struct Whole(Destination);

impl Whole {
    pub(super) fn new(file: Option<PathBuf>) -> Self {
        Self(Destination { file: file.filter(|file| file.as_os_str() != "-"), ..Destination::default() })
    }

    pub(super) fn is_file(&self) -> bool {
        self.0.file.is_some()
    }

    /// Which of the `known` formats is `asked` for, or else is in the file's name, or else the first.
    pub(super) fn format(&self, asked: Option<String>, known: &[&'static str]) -> Result<&'static str> {
        let Some(name) = asked.or_else(|| self.0.extension()) else { return Ok(known[0]) };
        let name = match name.as_str() {
            "htm" => "html",
            "txt" => "text",
            name => name,
        };
        known.iter().copied().find(|format| format.eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::Usage(format!("there is no .{name} output: choose from {} with --to", known.join(", ")))
        })
    }

    /// Writes what `make` returns. A bad path is refused before that work is done.
    pub(super) fn write(
        &self,
        inputs: &[PathBuf],
        console: &Console,
        make: impl FnOnce() -> Result<String>,
    ) -> Result<()> {
        self.write_some(inputs, console, || make().map(Some))
    }

    /// The same, but if `make` returns nothing, an older file stays.
    pub(super) fn write_some(
        &self,
        inputs: &[PathBuf],
        console: &Console,
        make: impl FnOnce() -> Result<Option<String>>,
    ) -> Result<()> {
        let (mut stdout, disk) = (console.stdout(), Arc::new(RealDisk) as Arc<dyn Disk>);
        let mut target = Target::open(&self.0, &mut stdout, Identity::default(), inputs, 1, &disk, console)?;
        let write = |text: String| target.write(&self.0.compression().compress(text.into()));
        match make().and_then(|text| text.map(write).transpose()) {
            Ok(Some(())) => target.close(Ok(Framing::Csv)).map(drop),
            unwritten => {
                // A target keeps its side files for a resumed run, except after an error of usage.
                let _ = target.close(Err(Error::Usage(String::new())));
                unwritten.map(drop)
            }
        }
    }
}
