//! Values of options that cannot be read. The front end says which option it was.

use super::mistakes;
use crate::base::message;

mistakes! {
    /// The text of an option's value cannot be read.
    ValueError {
        /// It is none of the names of some kind of thing, such as a column or a format.
        UnknownName { text: String, kind: &'static str, known: &'static [&'static str] } =>
            message!("{text:?} is not a known {kind}: choose from ", known.join(", ")),
        /// It is no encoding of text.
        UnknownEncoding { text: String } => message!(
            "{text:?} is not a known encoding: write a name such as utf-8, gbk, windows-1252 or utf-16le"
        ),
        /// It is no limit on steps.
        NotSteps => message!("write a whole number, or none"),
        /// It is no limit on time.
        NotSeconds => message!("write a number of seconds above 0, or none"),
        /// It is no effort.
        NotEffort => message!("write a level from 1 to 9, auto or optimal"),
        /// It is no whole number, or is below 0.
        NotWholeNumber => message!("write a whole number from 0"),
        /// It is no number of threads.
        NotThreads { most: usize } => message!("write a number from 1 to {most}"),
        /// It is no amount of memory.
        NotSize => message!("write a size such as 512M or 4G"),
        /// It is no delimiter of CSV.
        NotDelimiter => message!("write one ASCII character, or tab"),
        /// An item in a list of depths or walks is neither a number nor a range.
        NotLength { text: String } =>
            message!("{text:?} is not a depth: write D, or A..B with A at most B"),
        /// A list of depths or walks is too long.
        TooManyLengths { most: usize } => message!("a list is over the limit of {most} numbers"),
        /// It does not have the form of a shard.
        NotShard { text: String } => message!("{text:?} is not a shard: write I/N, such as 2/8"),
        /// The number of a shard is not among those of its run.
        NoSuchShard { index: u32, count: u32 } =>
            message!("there is no shard {index}/{count}: I is from 1 to N"),
        /// It is no way to find an answer in a reply.
        NotExtraction { text: String, cause: String } =>
            message!("{text:?} is neither auto nor a regular expression: {cause}"),
        /// A template has a control character that is neither a tab nor a line break.
        ControlInTemplate =>
            message!("a template may have no control characters but tabs and line breaks"),
        /// A template has a brace that neither opens nor closes the name of a column.
        LoneBrace => message!("a brace has no partner: write {{{{ or }}}} for one that is text"),
    }
}
