//! A small file that is read whole, as text.

use std::path::Path;
use std::sync::Arc;

use super::encoding::not_utf8;
use super::{Buffer, Encoding, Flaw};
use crate::base::Result;
use crate::base::disk::{Disk, RealDisk};

/// The text of a file, with a line feed between two lines and none at its end, however it was
/// saved.
pub(crate) fn read_text(path: &Path, encoding: Encoding) -> Result<String> {
    let disk: Arc<dyn Disk> = Arc::new(RealDisk);
    let mut buffer = Buffer::open_input(path, encoding, &disk)?;
    buffer.fill(usize::MAX, &())?;
    let bytes = buffer.text();
    let text = str::from_utf8(bytes).map_err(|error| {
        let offset = error.valid_up_to();
        buffer.error(Flaw::at(offset, not_utf8(&bytes[offset..])))
    })?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    Ok(text.trim_end_matches('\n').into())
}
