//! The `bench` command.

use super::console::Console;
use crate::{Error, Result, Settings};

#[derive(clap::Args)]
pub(super) struct BenchArgs {}

pub(super) fn run(_: BenchArgs, _: Settings, _: &Console) -> Result<u8> {
    Err(Error::Usage("bench is not available".into()))
}
