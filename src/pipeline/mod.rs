//! Chunks in, work stealing, ordered output and checkpoints. Nothing here knows of puzzles.

mod compression;
mod destination;
mod disk;
mod flow;
mod journal;
mod shard;
mod source;
mod target;

pub(crate) use compression::Compression;
pub use destination::Destination;
pub(crate) use disk::{Disk, RealDisk};
pub(crate) use flow::flow;
pub(crate) use journal::{Digest, Identity, Progress, StreamDigest};
pub use shard::Shard;
pub(crate) use shard::{Framing, Manifest};
pub(crate) use source::{STANDARD_INPUT, Source};
pub(crate) use target::Target;
