//! The options that say what a solver may use.

use std::num::NonZeroUsize;

use bytesize::ByteSize;

use crate::base::error::ValueError;
use crate::engine::solver::Settings;

/// More threads than any machine has cores is surely a typo.
const MAX_THREADS: usize = 4096;

/// The threads and the memory of a solver.
#[derive(clap::Args)]
pub struct SolverOptions {
    /// How many threads to use [default: one for each core]
    #[arg(short, long, global = true, value_name = "N", value_parser = threads)]
    jobs: Option<NonZeroUsize>,
    /// The most memory for tables and searches, such as 512M [default: half of what the machine,
    /// its cgroup and ulimit allow]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    memory: Option<u64>,
}

impl SolverOptions {
    /// The settings that they stand for, with the usual cache.
    pub fn settings(&self) -> Settings {
        Settings {
            threads: self.jobs,
            memory: self.memory,
            ..Settings::default()
        }
    }
}

pub(super) fn threads(text: &str) -> Result<NonZeroUsize, ValueError> {
    match text.parse::<NonZeroUsize>() {
        Ok(threads) if threads.get() <= MAX_THREADS => Ok(threads),
        _ => Err(ValueError::NotThreads { most: MAX_THREADS }),
    }
}

/// A size in bytes.
fn size(text: &str) -> Result<u64, ValueError> {
    let mut text = text.to_ascii_lowercase();
    // A bare K, M, G or T is a power of 1024, as for Slurm and Docker.
    if text.ends_with(['k', 'm', 'g', 't']) {
        text.push_str("ib");
    }
    let size: ByteSize = text.parse().map_err(|_| ValueError::NotSize)?;
    Ok(size.as_u64())
}
