//! Options that another front end gives by their names, as Python gives keyword arguments. They go through the
//! command's own parser, so both accept the same values.

use std::error::Error as _;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Args, Command};

use super::args::ignoring_case;
use crate::base::error::OptionsError;
use crate::base::{Message, Result};

/// The options of a job, such as a [`Run`](crate::Run), from the name and the text of each that is given.
///
/// A name is spelled as `max_steps` is. For a flag that takes no value, the text is `True` or `False`.
pub fn from_keywords<T: Args>(keywords: &[(String, String)]) -> Result<T> {
    let command = ignoring_case(T::augment_args(
        Command::new("slidemill").no_binary_name(true),
    ));
    let mut arguments = Vec::new();
    for (keyword, value) in keywords {
        let flag = keyword.replace('_', "-");
        let Some(option) = command
            .get_arguments()
            .find(|option| option.get_long() == Some(&flag))
        else {
            return Err(OptionsError::UnknownOption {
                option: keyword.clone(),
            }
            .into());
        };
        match value.as_str() {
            _ if option.get_action().takes_values() => arguments.push(format!("--{flag}={value}")),
            "True" | "1" => arguments.push(format!("--{flag}")),
            "False" | "0" => {}
            _ => return Err(bad_value(keyword, value, "write True or False".into()).into()),
        }
    }
    let matches = command
        .try_get_matches_from(arguments)
        .map_err(in_keywords)?;
    Ok(T::from_arg_matches(&matches).map_err(in_keywords)?)
}

fn bad_value(keyword: &str, value: &str, cause: Message) -> OptionsError {
    OptionsError::BadValue {
        option: keyword.into(),
        value: value.into(),
        cause,
    }
}

/// An error of clap's, with its option named as a keyword.
fn in_keywords(error: clap::Error) -> OptionsError {
    let (Some(ContextValue::String(usage)), Some(ContextValue::String(value))) = (
        error.get(ContextKind::InvalidArg),
        error.get(ContextKind::InvalidValue),
    ) else {
        return unparsed(&error);
    };
    // clap gives the option as its usage, such as `--max-steps <N|none>`.
    let flag = usage.split([' ', '[', '=']).next().unwrap_or_default();
    let keyword = flag.trim_start_matches('-').replace('-', "_");
    let cause = match (
        error.kind(),
        error.get(ContextKind::ValidValue),
        error.source(),
    ) {
        (ErrorKind::InvalidValue, Some(known), _) => format!("choose from {known}"),
        (_, _, Some(cause)) => cause.to_string(),
        (kind, _, None) => kind.to_string(),
    };
    bad_value(&keyword, value, cause.into())
}

/// The cause of an error of clap's. Its later paragraphs tell how to use `slidemill`, and are left out.
pub(super) fn unparsed(error: &clap::Error) -> OptionsError {
    let message = error.to_string();
    let first_paragraph = message.split("\n\n").next().unwrap_or_default();
    OptionsError::Unparsed {
        cause: first_paragraph.trim_start_matches("error: ").into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Spelling;
    use crate::run::given::{Given, given_options};
    use crate::run::{CensusRun, GenerateRun, Run, VerifyRun};

    fn parse<T: Args>(keywords: &[(&str, &str)]) -> Result<T> {
        let owned = keywords
            .iter()
            .map(|&(name, value)| (name.into(), value.into()));
        from_keywords(&owned.collect::<Vec<_>>())
    }

    /// Each option that a run's identity records has the name of its flag, and a value that the flag takes.
    fn assert_round_trip<T: Args + serde::Serialize>(keywords: &[(&str, &str)]) {
        let given = given_options(&parse::<T>(keywords).unwrap());
        let mut again = Vec::new();
        for (flag, value) in &given {
            let text = match value {
                Given::Switch => "True",
                Given::Value(text) => text,
            };
            again.push((&flag[2..], text));
        }
        assert_eq!(given_options(&parse::<T>(&again).unwrap()), given);
        for (keyword, _) in keywords {
            assert!(
                given.contains_key(&format!("--{}", keyword.replace('_', "-"))),
                "{keyword}"
            );
        }
    }

    #[test]
    fn options_are_written_as_they_are_read() {
        let input = [
            ("from", "csv"),
            ("puzzle", "2x2"),
            ("goal", "1 2 3 x"),
            ("board_column", "a"),
            ("goal_column", "b"),
            ("blank", "-1"),
            ("header", "no"),
            ("delimiter", "tab"),
            ("encoding", "gbk"),
            ("to", "tsv"),
            ("template", "-{steps}"),
            ("otherwise", "-1"),
            ("notation", "tile"),
            ("max_steps", "none"),
            ("time_limit", "0.5"),
            ("columns", "case,steps"),
        ];
        assert_round_trip::<Run>(&[&input[..], &[("effort", "3")]].concat());
        let grading = [
            ("require", "valid"),
            ("id_column", "id"),
            ("moves_column", "m"),
            ("extract", "auto"),
        ];
        assert_round_trip::<VerifyRun>(&[&input[..], &grading].concat());
        assert_round_trip::<CensusRun>(&[("max_steps", "4"), ("farthest", "True"), ("to", "json")]);
        assert_round_trip::<GenerateRun>(&[
            ("count", "3"),
            ("depth", "2,5..7"),
            ("at_most", "True"),
            ("unsolvable", "0.25"),
            ("disguise", "True"),
        ]);
    }

    #[test]
    fn a_bad_value_is_told_by_its_keyword() {
        for (keyword, value, expected) in [
            (
                "max_steps",
                "-1",
                r#"bad max_steps "-1": write a whole number, or none"#,
            ),
            (
                "notation",
                "x",
                r#"bad notation "x": choose from blank, tile, numbered, number"#,
            ),
            ("colour", "red", "there is no option colour"),
        ] {
            let error = parse::<Run>(&[(keyword, value)]).unwrap_err();
            assert_eq!(error.message().spelled(Spelling::Keywords), expected);
        }
    }
}
