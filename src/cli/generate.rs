//! The `generate` command.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::args::{FileArgs, PuzzleArgs, TemplateArgs};
use super::console::Console;
use super::values::{Limit, named, seconds, steps};
use super::{ANSWERED, closing_line};
use crate::base::{Error, Result};
use crate::engine::generate::Recipe;
use crate::engine::solver::Solver;
use crate::read::{Encoding, Format};
use crate::run::{Destination, GenerateRun, Package, Shard};

/// The numbers of one option. Under the name `Vec`, clap would take them for a repeated option.
type List = Vec<u32>;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  slidemill generate -p 4x4 -n 1000 --seed 7
  slidemill generate -p 3x3 -n 500 --depth 12..21 --unique --exclude train.csv -o test.csv
  slidemill generate -p 4x4 -n 400 --depth 5,10,20,40 --unique --id --unsolvable 0.1
  slidemill generate --package eleven --to hdu3095
  slidemill generate --package mine -p 3x4 --max-steps 25 --template '{steps}' --otherwise -1")]
pub(super) struct GenerateArgs {
    #[command(flatten)]
    puzzle: PuzzleArgs,
    /// How many boards to make. With --package, how many random boards to add to its edge cases, which is 20 unless this is given
    #[arg(short = 'n', long, required_unless_present = "package")]
    count: Option<u64>,
    /// The same seed gives the same boards, on any machine and in any release
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Make boards whose shortest solution has D steps. A range or a list, such as 5,10,15..20, gives equally many at each, and the seed chooses among more depths than boards [default: any solvable board]
    #[arg(long, value_name = "D|A..B|LIST", value_parser = Recipe::parse_list)]
    depth: Option<List>,
    /// Make each board by N random moves from the goal, none of which undoes the last. It may have a shorter solution. This works at any size
    #[arg(long, value_name = "N|A..B|LIST", value_parser = Recipe::parse_list)]
    walk: Option<List>,
    /// Never make the same board twice
    #[arg(long)]
    unique: bool,
    /// With --unique, let a depth that has too few boards give all that it has
    #[arg(long)]
    at_most: bool,
    /// Start each row with an id, which depends only on the board and the goal
    #[arg(long)]
    id: bool,
    /// Never make a board that is in FILE, which may be in any input format, or a folder. The option may be repeated
    #[arg(long, value_name = "FILE")]
    exclude: Vec<PathBuf>,
    /// The encoding of the files to exclude, if they have no byte order mark, such as gbk or utf-16le
    #[arg(long, value_name = "NAME", default_value = "utf-8")]
    encoding: Encoding,
    /// The share of the boards that cannot reach the goal, from 0 to 1
    #[arg(long, value_name = "FRACTION", default_value_t = 0.0)]
    unsolvable: f64,
    /// Make each unsolvable board from a solvable one by swapping two neighbouring tiles, so that it looks no more scrambled than the others. This is the default with --depth or --walk
    #[arg(long, overrides_with = "no_disguise")]
    disguise: bool,
    /// Draw each unsolvable board from all unsolvable boards alike, even with --depth or --walk
    #[arg(long, overrides_with = "disguise")]
    no_disguise: bool,
    /// The format of the cases. Names such as hdu3095 are those of judges, which are programming contest problems [default: from the extension of -o, or csv]
    #[arg(long, value_name = "FORMAT", value_parser = named::<Format>(Format::NAMES))]
    to: Option<Format>,
    /// Stop with an error if the search for one board of a --depth takes longer than this
    #[arg(long, value_name = "SECONDS|none", default_value = "60", value_parser = seconds)]
    time_limit: Limit<Duration>,
    #[command(flatten)]
    file: FileArgs,
    /// Make only every Nth case, starting at the Ith. The merge command joins the N parts. With --resume, a part that is finished is skipped
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Write a whole contest problem in the package format of Kattis and DOMjudge: that of the judge which --to names, or with --template one that asks for the fewest steps on your own puzzle
    #[arg(long, value_name = "DIR")]
    #[arg(conflicts_with_all = ["depth", "walk", "unique", "at_most", "id", "disguise", "no_disguise", "exclude", "unsolvable", "time_limit", "output", "shard"])]
    package: Option<PathBuf>,
    #[command(flatten)]
    template: TemplateArgs,
    /// For a package of your own: a board that needs more steps than this counts as having no solution
    #[arg(long, value_name = "N|none", value_parser = steps, requires = "template")]
    max_steps: Option<Limit<u32>>,
}

impl GenerateArgs {
    pub(super) fn destination(&self) -> Destination {
        Destination {
            shard: self.shard,
            ..self.file.destination()
        }
    }

    fn disguise(&self) -> Option<bool> {
        if self.disguise {
            Some(true)
        } else if self.no_disguise {
            Some(false)
        } else {
            None
        }
    }
}

pub(super) fn run(args: GenerateArgs, solver: &Solver, console: &Console) -> Result<u8> {
    let (start, destination) = (Instant::now(), args.destination());
    let disguise = args.disguise();
    let GenerateArgs {
        count,
        seed,
        unique,
        at_most,
        id,
        exclude,
        encoding,
        unsolvable,
        to: format,
        ..
    } = args;
    let only_shape = format.and_then(|format| format.judge()?.shape());
    let template = args.template.template()?;
    if let Some(folder) = args.package {
        let usual = match (format, template) {
            (None, Some(template)) => {
                let max_steps = args.max_steps.and_then(|limit| limit.0);
                Package::own(folder, args.puzzle.required()?, template, max_steps)
            }
            (Some(format), None) if args.puzzle.fits(only_shape) => Package::new(folder, format),
            (Some(_), None) => {
                let message = "the judge decides a package's puzzle: leave out --puzzle and --goal, or use --template for a problem of your own";
                return Err(Error::Usage(message.into()));
            }
            _ => {
                let message = "--package needs either --to with a judge, or --template for a problem of your own";
                return Err(Error::Usage(message.into()));
            }
        };
        let package = Package {
            seed,
            count: count.unwrap_or(usual.count),
            ..usual
        };
        let (tests, seconds) = (
            package.write(solver, console)?,
            start.elapsed().as_secs_f64(),
        );
        console.sum_up(&format!(
            "{tests} tests in {}, in {seconds:.3} s",
            package.folder.display()
        ));
        return Ok(ANSWERED);
    }
    if template.is_some() {
        return Err(Error::Usage(
            "generate takes --template only with --package".into(),
        ));
    }
    let puzzle = match (args.puzzle.named()?, only_shape) {
        (None, Some(shape)) => args.puzzle.catalog()?.puzzle_for(shape.widths())?,
        _ => args.puzzle.required()?,
    };
    let (count, time_limit) = (count.unwrap_or_default(), args.time_limit.0);
    let (depths, walks) = (
        args.depth.unwrap_or_default(),
        args.walk.unwrap_or_default(),
    );
    let recipe = Recipe {
        seed,
        depths,
        walks,
        unique,
        at_most,
        id,
        disguise,
        unsolvable,
        time_limit,
        ..Recipe::new(puzzle, count)
    };
    let summary = GenerateRun {
        recipe,
        exclude,
        encoding,
        destination,
        format,
    }
    .execute(solver, &mut console.stdout(), console)?;
    console.sum_up(&closing_line(&summary, &[], start));
    Ok(ANSWERED)
}
