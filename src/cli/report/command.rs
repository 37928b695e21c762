//! The `report` command.

use std::path::PathBuf;

use crate::base::{Error, Result};
use crate::cli::console::Console;
use crate::cli::report::{Grouping, report};
use crate::cli::{ANSWERED, hint_at_terminal, whole_output};
use crate::read::Input;
use crate::run::destination::WholeOutput;
use crate::write::Output;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  slidemill report answers.csv -o report.html
  slidemill report grades.csv --by model,steps -o accuracy.html
  slidemill census -p 3x3 | slidemill report -o census.svg")]
pub(crate) struct ReportArgs {
    /// A file that solve, farthest, solvable, verify, census or bench wrote, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    input: Input,
    /// For the grades of verify: add the accuracy for each value of these columns, with its 95% interval
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    by: Vec<String>,
    /// With --by, give pass@K: the chance that K of a case's replies include a correct one [default: several values of K in html, and none in a table]
    #[arg(long, value_name = "K,K", value_delimiter = ',', requires = "by", value_parser = clap::value_parser!(u64).range(1..))]
    pass_at: Vec<u64>,
    /// The report's format. With --by, a format of tables gives only the table of accuracy [default: from the extension of -o, or html]
    #[arg(long, value_name = "FORMAT", value_parser = FORMATS)]
    to: Option<String>,
    /// The report's heading [default: the file's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Write to FILE, which appears only when it is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

const FORMATS: [&str; 5] = ["html", "svg", "csv", "tsv", "jsonl"];

pub(crate) fn run(args: ReportArgs, console: &Console) -> Result<u8> {
    let (input, destination) = (
        Input {
            files: vec![args.file],
            ..args.input
        },
        whole_output::destination(args.output),
    );
    let (format, mut stdout) = (
        whole_output::format(&destination, args.to, &FORMATS)?,
        console.stdout(),
    );
    let output = WholeOutput::open(&destination, &mut stdout, &input.paths()?)?;
    hint_at_terminal(&input, console);
    let grouping = (!args.by.is_empty()).then_some(Grouping {
        columns: &args.by,
        draws: &args.pass_at,
    });
    output.write(match (format.parse::<Output>(), grouping) {
        (Ok(format), Some(grouping)) => {
            crate::write::whole_table(format, &grouping.table(&input, console)?)?
        }
        (Ok(_), None) => {
            return Err(Error::Usage(format!(
                "a report is html or svg: {format} is for the table that --by makes"
            )));
        }
        (Err(_), grouping) => {
            let page = grouping.map_or_else(
                || report(&input, console),
                |grouping| grouping.page(&input, format == "html", console),
            )?;
            let page = page.with_title(args.title);
            if format == "svg" {
                page.to_svg()
            } else {
                page.to_html()
            }
            .into()
        }
    })?;
    Ok(ANSWERED)
}
