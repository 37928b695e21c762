//! The options of the commands that write a page, a picture or a few figures in one piece.

use std::path::PathBuf;

use crate::base::{Error, Result};
use crate::run::Destination;

/// The destination for `-o`, which has no file for standard output.
pub(super) fn destination(file: Option<PathBuf>) -> Destination {
    Destination {
        file: file.filter(|file| file.as_os_str() != "-"),
        ..Destination::default()
    }
}

/// Which of the `known` formats is `asked` for, or else is in the file's name, or else the first.
pub(super) fn format(
    destination: &Destination,
    asked: Option<String>,
    known: &[&'static str],
) -> Result<&'static str> {
    let Some(name) = asked.or_else(|| destination.extension()) else {
        return Ok(known[0]);
    };
    let name = match name.as_str() {
        "htm" => "html",
        "txt" => "text",
        name => name,
    };
    let unknown = || {
        Error::Usage(format!(
            "there is no .{name} output: choose from {} with --to",
            known.join(", ")
        ))
    };
    known
        .iter()
        .copied()
        .find(|format| format.eq_ignore_ascii_case(name))
        .ok_or_else(unknown)
}
