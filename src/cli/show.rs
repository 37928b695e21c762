//! The `show` command.

use super::console::Console;
use crate::{Error, Result, Settings};

#[derive(clap::Args)]
pub(super) struct ShowArgs {}

pub(super) fn run(_: ShowArgs, _: Settings, _: &Console) -> Result<u8> {
    Err(Error::Usage("show is not available".into()))
}
