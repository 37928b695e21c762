//! Chunks in, work stealing, ordered output and checkpoints. Nothing here knows of puzzles.

mod compression;
mod disk;
mod flow;
mod journal;
mod shard;
mod source;
mod target;

pub(crate) use compression::Compression;
pub(crate) use disk::{Disk, RealDisk};
pub(crate) use flow::flow;
pub(crate) use journal::{Digest, Identity, Progress, StreamDigest};
pub use shard::Shard;
pub(crate) use shard::{Framing, Manifest};
pub(crate) use source::{STANDARD_INPUT, Source};
pub use target::Destination;
pub(crate) use target::Target;
