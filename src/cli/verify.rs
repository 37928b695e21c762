//! The `verify` command.

use super::console::Console;
use crate::{Error, Result, Settings};

#[derive(clap::Args)]
pub(super) struct VerifyArgs {}

impl VerifyArgs {
    pub(super) fn destination(&self) -> crate::Destination {
        crate::Destination::default()
    }
}

pub(super) fn run(_: VerifyArgs, _: Settings, _: &Console) -> Result<u8> {
    Err(Error::Usage("verify is not available".into()))
}

/// The exit code of a command line that could not run or finish.
pub(super) fn failure_code(_arguments: &[std::ffi::OsString]) -> u8 {
    super::FAILED
}
