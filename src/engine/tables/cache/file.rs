//! Reads and writes the file of one table. The format is in `docs/tables.md`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::iter;
use std::path::Path;

use bytemuck::{Pod, Zeroable};
use memmap2::{Mmap, MmapOptions};
use rayon::prelude::*;
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

use super::TableId;
use super::id::{COLOURING_VERSION, PATTERN_VERSION};
use crate::base::Observer;

const MAGIC: [u8; 16] = *b"slidemill table\n";
/// The room for a drawing, which makes the header 4096 bytes long.
const DRAWING_BYTES: usize = 4056;
/// A table being written has this many random characters before `.partial`, as builders may race.
pub(super) const RANDOM_CHARACTERS: usize = 8;
/// The unit of checksums, and of writing between checks for an interruption.
const BLOCK: usize = 4 << 20;

/// The start of a table's file. The table's bits follow it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 16],
    version: u32,
    drawing_length: u32,
    /// The length and the [`checksum`] of the bits.
    bytes: u64,
    checksum: u64,
    /// The table's pattern or colouring as text, padded with zeros.
    drawing: [u8; DRAWING_BYTES],
}

impl Header {
    /// The header of the `table` that has these `bits`.
    fn new(table: &TableId, bits: &[u8]) -> io::Result<Self> {
        let text = &table.drawing;
        let mut drawing = [0; DRAWING_BYTES];
        // This fails if the text is too long for the header.
        drawing.as_mut_slice().write_all(text.as_bytes())?;
        Ok(Self {
            magic: MAGIC,
            version: table.version,
            drawing_length: text.len() as u32,
            bytes: bits.len() as u64,
            checksum: checksum(bits),
            drawing,
        })
    }

    /// Reads a header, and refuses one of another format or version.
    fn read(file: &mut File) -> io::Result<Self> {
        let mut header = Self::zeroed();
        if file
            .read_exact(bytemuck::bytes_of_mut(&mut header))
            .is_err()
        {
            return Err(damaged("its header is cut short"));
        }
        if header.magic != MAGIC {
            return Err(damaged("it does not start with a table's header"));
        }
        let version = header.version;
        if ![PATTERN_VERSION, COLOURING_VERSION].contains(&version) {
            return Err(damaged(format!(
                "it has format version {version}, not {PATTERN_VERSION} or {COLOURING_VERSION}"
            )));
        }
        Ok(header)
    }

    /// The table's pattern or colouring as text. It is empty if its length is impossible.
    fn drawing(&self) -> String {
        let text = self.drawing.get(..self.drawing_length as usize);
        String::from_utf8_lossy(text.unwrap_or_default()).into()
    }
}

/// The checksum of a table: the hash of the hashes of its blocks, so that it can be worked out in
/// parallel.
fn checksum(bits: &[u8]) -> u64 {
    let blocks: Vec<u64> = bits.par_chunks(BLOCK).map(xxh3_64).collect();
    xxh3_64(bytemuck::cast_slice(&blocks))
}

/// The error for a file that is not a sound table.
fn damaged(cause: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.into())
}

/// The drawing of the pattern or the colouring that a table's header names.
pub(super) fn read_drawing(path: &Path) -> io::Result<String> {
    let header = Header::read(&mut File::open(path)?)?;
    Ok(header.drawing())
}

/// Maps a table's bits, if they are undamaged, are of this `table`, and take this many `bytes`.
pub(super) fn map(path: &Path, table: &TableId, bytes: usize) -> io::Result<Mmap> {
    let mut file = File::open(path)?;
    let header = Header::read(&mut file)?;
    let is_same_table = header.version == table.version && header.drawing() == table.drawing;
    if !is_same_table || header.bytes != bytes as u64 {
        return Err(damaged("its header describes another table"));
    }
    if file.metadata()?.len() != (size_of::<Header>() + bytes) as u64 {
        return Err(damaged("it has the wrong length"));
    }

    let mut options = MmapOptions::new();
    options.offset(size_of::<Header>() as u64);
    // SAFETY: the map is sound while the file does not change, and slidemill never writes to a
    // stored table. On NFS a map does not outlive its file's removal by another machine, so
    // slidemill replaces only a table that cannot be mapped, and deletes one only when the user
    // asks.
    #[allow(unsafe_code)]
    let bits = unsafe { options.map(&file) }?;
    // Huge pages only speed look-ups up, so a refusal does not matter.
    #[cfg(target_os = "linux")]
    bits.advise(memmap2::Advice::HugePage).ok();
    if checksum(&bits) != header.checksum {
        return Err(damaged("its checksum is wrong"));
    }
    Ok(bits)
}

/// Writes a table under a temporary name, and then gives it its `path`, so no reader sees a part of
/// it.
pub(super) fn write(
    path: &Path,
    table: &TableId,
    bits: &[u8],
    observer: &dyn Observer,
) -> io::Result<()> {
    let header = Header::new(table, bits)?;
    let mut partial = create_partial(path)?;
    let file = partial.as_file_mut();
    // The system keeps a file in huge pages only where one write covers a whole page of it, so
    // every write starts at a multiple of the block.
    let (first_bits, later_bits) = bits.split_at(bits.len().min(BLOCK - size_of::<Header>()));
    let first_block = [bytemuck::bytes_of(&header), first_bits].concat();
    for block in iter::once(first_block.as_slice()).chain(later_bits.chunks(BLOCK)) {
        file.write_all(block)?;
        observer.check().map_err(io::Error::other)?;
    }

    // There is no sync, as a table torn by a power cut fails its checksum and is built again.
    let Err(refusal) = partial.persist_noclobber(path) else {
        return Ok(());
    };
    // Another builder's table may be in use by now, so it stays unless it is damaged.
    if map(path, table, bits.len()).is_err() {
        refusal.file.persist(path)?;
    }
    Ok(())
}

/// A new file beside the table at `path`, which other users can read as far as the umask allows.
pub(super) fn create_partial(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    let prefix = format!("{}.", path.file_stem().unwrap_or_default().display());
    tempfile::Builder::new()
        .prefix(&prefix)
        .rand_bytes(RANDOM_CHARACTERS)
        .suffix(".partial")
        .make_in(folder, |path| File::create_new(path))
}
