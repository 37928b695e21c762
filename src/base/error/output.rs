//! Results that cannot be written where or as they are asked to be.

use super::mistakes;
use crate::base::OptionName::{self, Effort, MaxSteps, Otherwise, PromptFile, Template, To};
use crate::base::message;

mistakes! {
    /// The output cannot go where it is asked to, or its format cannot hold the results.
    OutputError {
        /// A judge's text is asked for, but the input is no judge's that asks this question.
        NoJudge { file: String, format: &'static str, job: &'static str } => message!(
            "{file} is read as {format}, which has no judge text for {job}: use ", To.set_to("csv"),
            ", name its judge with ", OptionName::From, ", or give its words with ", Template
        ),
        /// A case has no solution, and the template has no line for that.
        NoLineInTemplate { file: String, case: u64, status: &'static str } => message!(
            "{file}: case {case} is {status}: give the line for such a case with ", Otherwise
        ),
        /// A template names a column that is neither a result nor one of the input's own.
        NoColumnForTemplate { name: String, input: String, own_names: String } => {
            let mut message = message!(
                Template, " has the name {name:?} in braces, but this job has no such result, and ",
                "{input} has no such column"
            );
            if !own_names.is_empty() {
                message.push(message!(": it has {own_names}"));
            }
            message
        },
        /// A prompt's template has no text.
        EmptyPrompt => message!("the prompt is empty"),
        /// A prompt's template names something that its boards do not have.
        NoColumnForPrompt { name: String, known: Vec<&'static str> } => message!(
            PromptFile, " has the name {name:?} in braces, which is none of ", known.join(", "),
            ": write {{{{ or }}}} for a brace that is text"
        ),
        /// A case is over the step limit, and its judge has no words for that.
        OverLimitInJudgeText { file: String, case: u64 } => message!(
            "{file}: case {case} is over_limit, which judge text cannot say: raise ", MaxSteps,
            " or use ", To.set_to("csv")
        ),
        /// An approximate search has given a case an answer that its judge would not accept.
        ApproximateInJudgeText { file: String, case: u64, status: &'static str } => message!(
            "{file}: case {case} is {status}, which judge text cannot say: leave ", Effort,
            " out or use ", To.set_to("csv")
        ),
        /// The output's name promises a format that results cannot be written in.
        UnwritableExtension { extension: String } => message!(
            "slidemill cannot write .{extension} files: name the output .csv, .tsv, .jsonl, .json",
            " or .parquet, or choose a format with ", To
        ),
        /// The output is a symbolic link that leads to no file, however far it is followed.
        LinkLoop { file: String } =>
            message!("{file} is a symbolic link that leads round in a loop"),
        /// The output, or a file that is kept beside it, would overwrite an input.
        IsAnInput { file: String } => message!("{file} is an input, so it cannot be the output"),
        /// The name of a Parquet output asks for the whole file to be compressed.
        CompressedParquet =>
            message!("Parquet is compressed within, so its name cannot end in .gz or .zst"),
        /// Parquet is asked of a build without that feature.
        NoParquet => message!("this slidemill was built without the feature for Parquet"),
    }
}
