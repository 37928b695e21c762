//! The `report` command.

use std::path::PathBuf;

use clap::builder::UnknownArgumentValueParser;

use super::contents::report;
use super::grades::Grouping;
use super::page::Page;
use crate::base::Result;
use crate::base::error::ReportError;
use crate::cli::args::hidden;
use crate::cli::console::Console;
use crate::cli::{ANSWERED, hint_at_terminal, whole_output};
use crate::read::Input;
use crate::run::destination::WholeOutput;
use crate::write::{Output, whole_table};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  slidemill report answers.csv -o report.html
  slidemill report grades.csv --by model,steps -o accuracy.html
  slidemill report laptop.json server.json -o machines.html
  slidemill census -p 3x3 | slidemill report -o census.svg")]
#[command(mut_arg("format", as_unknown), mut_arg("metric", hidden))]
pub(crate) struct ReportArgs {
    /// A file that solve, farthest, solvable, verify, census or bench wrote, or - for standard
    /// input. Several files of bench are charted together, under their labels
    #[arg(default_value = "-", value_name = "FILE")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    input: Input,
    /// For the grades of verify: add the accuracy for each value of these columns, with its 95%
    /// interval
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    by: Vec<String>,
    /// With --by, give pass@K: the chance that K of a case's replies include a correct one
    /// [default: several values of K in html, and none in a table]
    #[arg(long, value_name = "K,K", value_delimiter = ',', requires = "by", value_parser = clap::value_parser!(u64).range(1..))]
    pass_at: Vec<u64>,
    /// The report's format. With --by, a format of tables gives only the table of accuracy
    /// [default: from the extension of -o, or html]
    #[arg(long, value_name = "FORMAT")]
    to: Option<ReportFormat>,
    /// The report's heading [default: the file's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Write to FILE, which appears only when it is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// Hides `--from`, which is the field `format` of an [`Input`], and has it refused as an unknown
/// argument. A report always finds the format itself.
fn as_unknown(from: clap::Arg) -> clap::Arg {
    let advice = "report finds the format of its file from the content";
    from.hide(true)
        .value_parser(UnknownArgumentValueParser::suggest(advice))
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum ReportFormat {
    #[default]
    Html,
    Svg,
    Csv,
    Tsv,
    Jsonl,
}

pub(crate) fn run(mut args: ReportArgs, console: &Console) -> Result<u8> {
    args.input.puzzle.check_single_moves("report")?;
    args.input.files = args.paths.clone();
    let destination = whole_output::destination(args.output.clone());
    let format = whole_output::format(&destination, args.to)?;
    let mut stdout = console.stdout();
    let output = WholeOutput::open(&destination, &mut stdout, &args.input.paths()?)?;
    hint_at_terminal(&args.input, console);
    output.write(match format {
        ReportFormat::Html => args.page(console)?.to_html().into(),
        ReportFormat::Svg => args.page(console)?.to_svg().into(),
        ReportFormat::Csv => args.table(Output::Csv, console)?,
        ReportFormat::Tsv => args.table(Output::Tsv, console)?,
        ReportFormat::Jsonl => args.table(Output::Jsonl, console)?,
    })?;
    Ok(ANSWERED)
}

impl ReportArgs {
    /// What `--by` and `--pass-at` ask for, if `--by` is given.
    fn grouping(&self) -> Option<Grouping<'_>> {
        if self.by.is_empty() {
            return None;
        }
        Some(Grouping {
            columns: &self.by,
            draws: &self.pass_at,
        })
    }

    fn page(&self, console: &Console) -> Result<Page> {
        let mut page = match self.grouping() {
            Some(grouping) => grouping.page(&self.input, console)?,
            None => report(&self.input, console)?,
        };
        if let Some(title) = &self.title {
            page.title = title.clone();
        }
        Ok(page)
    }

    /// The table of accuracy in a `format`.
    fn table(&self, format: Output, console: &Console) -> Result<Vec<u8>> {
        let Some(grouping) = self.grouping() else {
            let format = format.name();
            return Err(ReportError::TableWithoutGroups { format }.into());
        };
        whole_table(format, &grouping.table(&self.input, console)?)
    }
}

#[cfg(test)]
mod tests {
    use clap::error::ErrorKind;
    use clap::{Args, Command};

    use super::*;

    #[test]
    fn from_is_an_unknown_argument_that_help_does_not_show() {
        let mut command = ReportArgs::augment_args(Command::new("report"));
        assert!(!command.render_long_help().to_string().contains("--from"));
        let parsed = command.try_get_matches_from(["report", "--from", "csv"]);
        assert_eq!(parsed.unwrap_err().kind(), ErrorKind::UnknownArgument);
    }
}
