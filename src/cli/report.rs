//! The `report` command.

use super::console::Console;
use crate::{Error, Result, Settings};

#[derive(clap::Args)]
pub(super) struct ReportArgs {}

pub(super) fn run(_: ReportArgs, _: Settings, _: &Console) -> Result<u8> {
    Err(Error::Usage("report is not available".into()))
}
