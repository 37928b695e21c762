//! The `merge` command.

use std::path::PathBuf;
use std::time::Instant;

use super::ANSWERED;
use super::closing_line::closing_line;
use super::console::Console;
use crate::base::Result;
use crate::run::{Destination, merge};

#[derive(clap::Args)]
pub(super) struct MergeArgs {
    /// The output files of the runs with --shard, in any order
    #[arg(required = true, value_name = "PART")]
    parts: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) destination: Destination,
}

pub(super) fn run(args: &MergeArgs, console: &Console) -> Result<u8> {
    let start = Instant::now();
    let summary = merge(
        &args.parts,
        &args.destination,
        &mut console.stdout(),
        console,
    )?;
    console.sum_up(&closing_line(&summary, "case", &[], start));
    Ok(ANSWERED)
}
