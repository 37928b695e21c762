//! The `generate` command.

use super::console::Console;
use crate::{Error, Result, Settings};

#[derive(clap::Args)]
pub(super) struct GenerateArgs {}

impl GenerateArgs {
    pub(super) fn destination(&self) -> crate::Destination {
        crate::Destination::default()
    }
}

pub(super) fn run(_: GenerateArgs, _: Settings, _: &Console) -> Result<u8> {
    Err(Error::Usage("generate is not available".into()))
}
