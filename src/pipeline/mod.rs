//! Chunks in, work stealing, ordered output and checkpoints. Nothing here knows of puzzles.

mod checkpoint;
mod digest;
mod ordered;
mod shard;
mod sink;

pub(crate) use checkpoint::{Identity, Progress};
pub(crate) use digest::{Digest, StreamDigest};
pub(crate) use ordered::run_in_order;
pub use shard::Shard;
pub(crate) use shard::{Framing, Manifest};
pub(crate) use sink::Sink;
