//! The `report` command.

use std::path::PathBuf;

use super::args::InputArgs;
use super::console::Console;
use super::{ANSWERED, hint_at_terminal};
use crate::picture::report;
use crate::pipeline::{Destination, Disk, Framing, Identity, RealDisk, Target};
use crate::{Error, Result, Settings};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  slidemill report answers.csv -o report.html
  slidemill census -p 3x3 | slidemill report -o census.svg")]
pub(super) struct ReportArgs {
    /// What solve, farthest, solvable, verify, census or bench wrote; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    input: InputArgs,
    /// The report's format [default: as the -o name says, or html]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = PAGES)]
    to: Option<String>,
    /// The heading [default: the file's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Write to FILE, whole or not at all
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

const PAGES: [&str; 2] = ["html", "svg"];

pub(super) fn run(args: ReportArgs, _: Settings, console: &Console) -> Result<u8> {
    let (input, whole) = (args.input.into_input(vec![args.file]), Whole::new(args.output));
    let format = whole.format(args.to, &PAGES)?;
    whole.write(&input.files, console, || {
        hint_at_terminal(&input, console);
        let page = report(&input, console)?.with_title(args.title);
        Ok(if format == "svg" { page.to_svg() } else { page.to_html() })
    })?;
    Ok(ANSWERED)
}

/// An output that is made in one piece, and so has nothing to resume.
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
        let (mut stdout, disk) =
            (console.stdout(), std::sync::Arc::new(RealDisk) as std::sync::Arc<dyn Disk>);
        let mut target = Target::open(&self.0, &mut stdout, Identity::default(), inputs, 1, &disk, console)?;
        let written = make().and_then(|text| target.write(&self.0.compression().compress(text.into())));
        // A target keeps its side files for a resumed run, except after an error of usage.
        let outcome = if written.is_ok() { Ok(Framing::Csv) } else { Err(Error::Usage(String::new())) };
        written.and(target.close(outcome)).map(drop)
    }
}
