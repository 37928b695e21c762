//! The `report` command.

use std::path::PathBuf;

use super::args::InputArgs;
use super::console::Console;
use super::{ANSWERED, hint_at_terminal, whole_output};
use crate::Result;
use crate::io::WholeOutput;
use crate::report::report;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  slidemill report answers.csv -o report.html
  slidemill census -p 3x3 | slidemill report -o census.svg")]
pub(super) struct ReportArgs {
    /// A file that solve, farthest, solvable, verify, census or bench wrote, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    input: InputArgs,
    /// The report's format [default: from the extension of -o, or html]
    #[arg(long, value_name = "FORMAT", value_parser = PAGES)]
    to: Option<String>,
    /// The report's heading [default: the file's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Write to FILE, which appears only when it is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

const PAGES: [&str; 2] = ["html", "svg"];

pub(super) fn run(args: ReportArgs, console: &Console) -> Result<u8> {
    let (input, destination) =
        (args.input.into_input(vec![args.file])?, whole_output::destination(args.output));
    let (format, mut stdout) = (whole_output::format(&destination, args.to, &PAGES)?, console.stdout());
    let output = WholeOutput::open(&destination, &mut stdout, &input.files)?;
    hint_at_terminal(&input, console);
    let page = report(&input, console)?.with_title(args.title);
    output.write(if format == "svg" { page.to_svg() } else { page.to_html() })?;
    Ok(ANSWERED)
}
