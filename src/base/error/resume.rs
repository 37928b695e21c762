//! Unfinished runs, and the checkpoints and manifests that describe runs.

use super::mistakes;
use crate::base::OptionName::{Restart, Resume};
use crate::base::{Message, message};

mistakes! {
    /// An unfinished run cannot be taken up or replaced, or a run's record cannot be read.
    ResumeError {
        /// The output is a stream, so no run can have left a checkpoint beside it.
        NotAFile => message!(Resume, " needs -o with a regular file"),
        /// A run that has not ended has locked the output.
        StillRunning { output: String } => message!("another run is writing {output}"),
        /// The output has an unfinished run, and the new run does not say what becomes of it.
        Unfinished { output: String, rows: u64 } => message!(
            "{output} has an unfinished run with {rows} cases done: ", Resume,
            " goes on with it, and ", Restart, " discards it"
        ),
        /// The checkpoint of the unfinished run cannot be read.
        UnreadableCheckpoint { output: String, cause: Message } =>
            message!("cannot resume {output}: ", cause, advice_to_restart()),
        /// The unfinished run had other options or other inputs.
        AnotherRun { output: String, difference: String } =>
            message!("cannot resume {output}: {difference}", advice_to_restart()),
        /// The text that the unfinished run wrote is not what its checkpoint describes.
        PartialChanged { output: String, partial: String } => message!(
            "cannot resume {output}: {partial} is missing or has changed", advice_to_restart()
        ),
        /// A pipe does not start with what it gave the unfinished run.
        PipeChanged => message!("cannot resume: the piped input has changed", advice_to_restart()),
        /// A checkpoint or a manifest cannot be parsed, or does not match its checksum.
        DamagedRecord { file: String, cause: String } => message!("{file} is damaged: {cause}"),
        /// A checkpoint or a manifest is in a format that this release does not know.
        LaterRecord { file: String, version: u32 } =>
            message!("{file} has format version {version}, from a later slidemill"),
        /// A file that should be a finished shard has no manifest.
        NoManifest { part: String, manifest: String } =>
            message!("{part} is not a finished shard: there is no {manifest}"),
        /// A manifest states what no run could have, such as shard 3 of 2.
        ImpossibleManifest { file: String } => message!("{file} is damaged"),
    }
}

fn advice_to_restart() -> Message {
    message!("; ", Restart, " discards the unfinished run")
}
