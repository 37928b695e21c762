//! The parts of a run cannot be made or merged.

use super::mistakes;
use crate::base::message;

mistakes! {
    /// The parts of a run cannot be made or merged.
    MergeError {
        /// No part is given.
        NoParts => message!("there are no parts to merge"),
        /// The manifest of a `part` has a `difference` from that of the `first`.
        OtherRun { part: String, first: String, difference: String } =>
            message!("{part} is of another run than {first}: {difference}"),
        /// Two parts are the same shard.
        RepeatedShard { one: String, other: String, index: u64, count: u64 } =>
            message!("{one} and {other} are both shard {index}/{count}"),
        /// The shard at `index` is not among the parts that are `present`.
        MissingShard { index: u64, count: u64, present: usize } =>
            message!("shard {index}/{count} is missing; {present} of {count} are here"),
        /// A part does not have the bytes that its manifest describes.
        ChangedPart { part: String } => message!("{part} has changed since its run wrote it"),
        /// The output is the manifest of one of the parts.
        ManifestAsOutput => message!("a part's manifest cannot be the output"),
        /// The output's `extension` asks for another format than the parts were `written` in.
        OtherFormat { written: String, extension: String } =>
            message!("the parts are {written}, which merge cannot turn into {extension}"),
        /// A part of a run that wrote Parquet is something else.
        NotParquet { part: String } => message!("{part} is not a Parquet file"),
        /// Some cases have several samples, and a part has no column that numbers them.
        NoSampleColumn { part: String } =>
            message!("{part} has no column sample, as other parts do: grade that shard again"),
        /// A part ends before the last case that its manifest counts.
        TooFewCases { part: String } => message!("{part} has fewer cases than its manifest says"),
        /// A part ends before the last row that its manifest counts.
        TooFewRows { part: String } => message!("{part} has fewer rows than its manifest says"),
        /// A run in parts is asked for a format whose files cannot stand side by side.
        NoPartsInFormat { format: &'static str } =>
            message!("a run cannot be written in parts of {format}"),
        /// A part of Parquet has counts of solutions that the type asked for cannot hold.
        CountTypeTooNarrow { part: String } => message!("the counts in {part} need a wider type"),
    }
}
