//! The options that messages name, and how each front end spells them.

use std::fmt;

/// How a front end spells the options that a [`Message`](super::Message) names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spelling {
    /// As the command does: `--max-steps 20`.
    #[default]
    Flags,
    /// As Python does: `max_steps=20`.
    Keywords,
}

/// An option that a message may name. Each has the name of its flag, which the manual describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum OptionName {
    Against,
    AtMost,
    Baseline,
    Blank,
    BoardColumn,
    By,
    Cases,
    Cold,
    Columns,
    Compact,
    Count,
    Delimiter,
    Depth,
    EachStep,
    Effort,
    Encoding,
    Exclude,
    Extract,
    From,
    Goal,
    GoalColumn,
    Header,
    Id,
    IdColumn,
    Jobs,
    MaxSteps,
    Memory,
    Metric,
    MovesColumn,
    NoDisguise,
    Notation,
    Otherwise,
    Output,
    Package,
    Prompt,
    PromptFile,
    Puzzle,
    Require,
    Restart,
    Resume,
    ScrambleColumn,
    Seed,
    Shard,
    Shorten,
    StepsColumn,
    StepsOnly,
    Template,
    Threads,
    TimeLimit,
    Timeout,
    To,
    Turns,
    Unique,
    Unsolvable,
    Walk,
}

impl OptionName {
    /// Its name as a keyword argument, such as `max_steps`.
    fn keyword(self) -> String {
        // serde writes a variant as its name in snake case, which saves a table of the names.
        serde_json::from_value(serde_json::json!(self)).expect("a variant is written as its name")
    }

    /// The option with its `value`, if it is given one.
    pub(super) fn spelled(self, value: Option<&str>, spelling: Spelling) -> String {
        let keyword = self.keyword();
        match (spelling, value) {
            (Spelling::Flags, None) => format!("--{}", keyword.replace('_', "-")),
            (Spelling::Flags, Some(value)) => format!("{self} {value}"),
            (Spelling::Keywords, None) if self == Self::NoDisguise => "disguise=False".into(),
            (Spelling::Keywords, None) => keyword,
            (Spelling::Keywords, Some(value)) if value.parse::<f64>().is_ok() => {
                format!("{keyword}={value}")
            }
            (Spelling::Keywords, Some(value)) => format!("{keyword}={value:?}"),
        }
    }
}

/// Its flag, such as `--max-steps`.
impl fmt::Display for OptionName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.spelled(None, Spelling::Flags))
    }
}
