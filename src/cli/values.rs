//! Parsers for the values of options. The Python binding reads its own with them too.

use std::num::NonZeroUsize;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::engine::search::approximate::Effort;

/// More threads than any machine has cores is surely a typo.
const MAX_JOBS: usize = 4096;

/// A limit, which holds `None` if the user wrote `none`.
#[derive(Clone, Copy)]
pub struct Limit<T>(pub Option<T>);

/// A parser that lists its values in the help and in completions.
pub(super) fn named<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err: std::error::Error + Send + Sync> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

/// Parses `--max-steps`.
pub fn steps(text: &str) -> Result<Limit<u32>, &'static str> {
    (!text.eq_ignore_ascii_case("none"))
        .then(|| text.parse().map_err(|_| "write a whole number, or none"))
        .transpose()
        .map(Limit)
}

/// Parses `--time-limit`.
pub fn seconds(text: &str) -> Result<Limit<Duration>, &'static str> {
    let parse = || {
        Duration::try_from_secs_f64(text.parse().ok()?)
            .ok()
            .filter(|limit| !limit.is_zero())
    };
    (!text.eq_ignore_ascii_case("none"))
        .then(|| parse().ok_or("write a number of seconds above 0, or none"))
        .transpose()
        .map(Limit)
}

/// Parses `--effort`. An optimal search has no limit on its effort.
pub fn effort(text: &str) -> Result<Limit<Effort>, &'static str> {
    (!text.eq_ignore_ascii_case("optimal"))
        .then(|| {
            text.parse()
                .ok()
                .and_then(Effort::new)
                .ok_or("write a level from 1 to 9, or optimal")
        })
        .transpose()
        .map(Limit)
}

/// Parses `--delimiter`.
pub fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        [byte] => Ok(*byte),
        _ if text == "\\t" || text.eq_ignore_ascii_case("tab") => Ok(b'\t'),
        _ => Err("write one ASCII character, or tab"),
    }
}

/// Parses `--jobs`.
pub fn jobs(text: &str) -> Result<NonZeroUsize, String> {
    text.parse()
        .ok()
        .filter(|jobs: &NonZeroUsize| jobs.get() <= MAX_JOBS)
        .ok_or(format!("write a number from 1 to {MAX_JOBS}"))
}

/// Parses `--memory`, into bytes.
pub fn size(text: &str) -> Result<u64, &'static str> {
    // A bare K, M, G or T is a power of 1024, as for Slurm and Docker.
    let binary = if text.to_ascii_lowercase().ends_with(['k', 'm', 'g', 't']) {
        format!("{text}iB")
    } else {
        text.into()
    };
    binary
        .parse::<bytesize::ByteSize>()
        .map(|size| size.0)
        .map_err(|_| "write a size such as 512M or 4G")
}
