//! The `report` command.

use std::path::PathBuf;

use super::args::InputArgs;
use super::console::Console;
use super::whole::Whole;
use super::{ANSWERED, hint_at_terminal};
use crate::Result;
use crate::picture::report;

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

pub(super) fn run(args: ReportArgs, console: &Console) -> Result<u8> {
    let (input, whole) = (args.input.into_input(vec![args.file]), Whole::new(args.output));
    let format = whole.format(args.to, &PAGES)?;
    whole.write(&input.files, console, || {
        hint_at_terminal(&input, console);
        let page = report(&input, console)?.with_title(args.title);
        Ok(if format == "svg" { page.to_svg() } else { page.to_html() })
    })?;
    Ok(ANSWERED)
}
