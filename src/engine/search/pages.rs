//! Memory for large tables.

use bytemuck::Pod;
use memmap2::{Mmap, MmapMut};

use crate::base::text::size;
use crate::base::{Error, OptionName, Result, message};

/// Zeroed memory straight from the system, in huge pages where it offers them: random reads of a
/// large table otherwise miss the TLB as well as the cache.
pub(crate) struct Pages(MmapMut);

impl Pages {
    pub(crate) fn zeroed(bytes: usize) -> Result<Self> {
        let map = MmapMut::map_anon(bytes).map_err(|cause| {
            let size = size(bytes as f64);
            Error::no_memory(message!(
                "a table of {size} ({cause}): lower ",
                OptionName::Memory
            ))
        })?;
        // Huge pages are only faster, so it does not matter if the system has none.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self(map))
    }

    pub(crate) fn as_mut_slice<T: Pod>(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }

    /// Makes the memory read-only.
    pub(crate) fn freeze(self) -> Result<Mmap> {
        self.0.make_read_only().map_err(|cause| Error::System {
            request: "to protect a table",
            source: cause,
        })
    }
}
