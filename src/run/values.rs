//! Values of options that several jobs have. Each parses from the text that a user writes, and
//! displays as it.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::base::error::ValueError;
use crate::base::names::serialize_as_text;
use crate::engine::grade::Extraction;
use crate::engine::puzzle::Notation;
use crate::engine::search::approximate::Effort;
use crate::engine::solver::Query;

/// A longer list of depths or walks would only use up memory.
const MAX_LENGTHS: usize = 1 << 20;

serialize_as_text!(
    Limit<u32>,
    Limit<Duration>,
    EffortOption,
    Lengths,
    Extraction
);

impl serde::Serialize for Notation {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A limit on steps or on time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Limit<T> {
    /// There is no limit. It is written `none`.
    #[default]
    Unlimited,
    /// This much is allowed.
    AtMost(T),
}

impl<T> Limit<T> {
    /// The most that is allowed, if there is a limit.
    pub fn most(self) -> Option<T> {
        match self {
            Self::Unlimited => None,
            Self::AtMost(most) => Some(most),
        }
    }
}

impl<T> From<Option<T>> for Limit<T> {
    fn from(most: Option<T>) -> Self {
        most.map_or(Self::Unlimited, Self::AtMost)
    }
}

impl FromStr for Limit<u32> {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        if text.eq_ignore_ascii_case("none") {
            return Ok(Self::Unlimited);
        }
        text.parse()
            .map(Self::AtMost)
            .map_err(|_| ValueError::NotSteps)
    }
}

impl fmt::Display for Limit<u32> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unlimited => out.write_str("none"),
            Self::AtMost(steps) => steps.fmt(out),
        }
    }
}

impl FromStr for Limit<Duration> {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        if text.eq_ignore_ascii_case("none") {
            return Ok(Self::Unlimited);
        }
        let seconds = text.parse().map_err(|_| ValueError::NotSeconds)?;
        match Duration::try_from_secs_f64(seconds) {
            Ok(time) if !time.is_zero() => Ok(Self::AtMost(time)),
            _ => Err(ValueError::NotSeconds),
        }
    }
}

impl fmt::Display for Limit<Duration> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unlimited => out.write_str("none"),
            Self::AtMost(time) => time.as_secs_f64().fmt(out),
        }
    }
}

/// How short a solution must be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EffortOption {
    /// None may be shorter.
    #[default]
    Optimal,
    /// It is as short as an approximate search finds with this effort.
    Level(Effort),
    /// It is the shortest that can be found within the time limit.
    Auto,
}

impl EffortOption {
    /// The query for this effort, with the user's time limit or else the one that suits it.
    pub(crate) fn query(self, time_limit: Option<Limit<Duration>>) -> Query {
        let mut query = match self {
            Self::Optimal => Query::default(),
            Self::Level(effort) => Query::approximate(effort),
            Self::Auto => Query::anytime(),
        };
        if let Some(limit) = time_limit {
            query.time_limit = limit.most();
        }
        query
    }
}

impl FromStr for EffortOption {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        if text.eq_ignore_ascii_case("optimal") {
            return Ok(Self::Optimal);
        }
        if text.eq_ignore_ascii_case("auto") {
            return Ok(Self::Auto);
        }
        let level = text.parse().map_err(|_| ValueError::NotEffort)?;
        Effort::new(level)
            .map(Self::Level)
            .ok_or(ValueError::NotEffort)
    }
}

impl fmt::Display for EffortOption {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Optimal => out.write_str("optimal"),
            Self::Level(effort) => effort.fmt(out),
            Self::Auto => out.write_str("auto"),
        }
    }
}

/// Depths, or lengths of walks. They parse from numbers and ranges, such as `5,10,15..20`. A range
/// includes both its ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lengths(pub Vec<u32>);

impl FromStr for Lengths {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let mut lengths = Vec::new();
        for item in text.split(',') {
            let (first, last) = item.split_once("..").unwrap_or((item, item));
            // Rust's `5..=10` is taken too.
            let last = last.trim_start_matches('=');
            match (first.trim().parse::<u32>(), last.trim().parse()) {
                (Ok(first), Ok(last)) if first <= last => {
                    // One more than the most is enough for the check below to refuse a huge range.
                    lengths.extend((first..=last).take(MAX_LENGTHS + 1))
                }
                _ => return Err(ValueError::NotLength { text: item.into() }),
            }
            if lengths.len() > MAX_LENGTHS {
                return Err(ValueError::TooManyLengths { most: MAX_LENGTHS });
            }
        }
        lengths.sort_unstable();
        lengths.dedup();
        Ok(Self(lengths))
    }
}

/// Writes consecutive numbers as a range, and a lone number too: `5..5,10..12`.
impl fmt::Display for Lengths {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut ranges = Vec::new();
        for run in self
            .0
            .chunk_by(|one, next| one.checked_add(1) == Some(*next))
        {
            ranges.push(format!("{}..{}", run[0], run[run.len() - 1]));
        }
        out.write_str(&ranges.join(","))
    }
}
