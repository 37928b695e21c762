//! The command's options, for another front end.
//!
//! Python gives options by their names, as keyword arguments. They go through the command's own
//! parser, so both accept the same values.

use std::error::Error as StdError;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, Args, Command};

use super::args::ignoring_case;
use crate::base::error::{OptionsError, PuzzleError, ValueError};
use crate::base::{Error, Message, Result};
use crate::run::Run;

/// What another command needs to offer an option, and to list it in its own help.
#[derive(Debug, PartialEq)]
pub struct OptionHelp {
    /// Its flag, such as `--max-steps`.
    pub flag: String,
    /// Its flag of one letter, such as `-p`, if it has one.
    pub short_flag: Option<String>,
    /// What the help calls its value. A switch has none.
    pub value_name: Option<String>,
    /// What it does, with its default.
    pub help: String,
}

/// The options of a job, such as a [`Run`], from the name and the text of each that is given.
///
/// A name is spelled as `max_steps` is. The text of a switch is `True` or `False`.
pub fn from_keywords<T: Args>(keywords: &[(String, String)]) -> Result<T> {
    let command = ignoring_case(command_for::<T>());
    let mut arguments = Vec::new();
    for (keyword, value) in keywords {
        let name = keyword.replace('_', "-");
        let mut options = command.get_arguments();
        let Some(option) = options.find(|option| option.get_long() == Some(&name)) else {
            let option = keyword.clone();
            return Err(OptionsError::UnknownOption { option }.into());
        };
        if option.get_action().takes_values() {
            arguments.push(format!("--{name}={value}"));
        } else if is_switched_on(keyword, value)? {
            arguments.push(format!("--{name}"));
        }
    }
    let matches = command
        .try_get_matches_from(arguments)
        .map_err(in_keywords)?;
    Ok(T::from_arg_matches(&matches).map_err(in_keywords)?)
}

/// Each option of a job, in the order of the command's help.
pub fn options_of<T: Args>() -> Vec<OptionHelp> {
    let command = command_for::<T>();
    command.get_arguments().filter_map(help_for).collect()
}

/// What the command's closing line calls a row of this run's results.
pub fn row_noun(run: &Run) -> &'static str {
    run.row_noun()
}

/// A command that has only the options of `T`, and takes no program name before them.
fn command_for<T: Args>() -> Command {
    T::augment_args(Command::new("slidemill").no_binary_name(true))
}

/// The help for an argument. `None` if it has no long flag, or nothing that describes it.
fn help_for(option: &Arg) -> Option<OptionHelp> {
    let mut help = option.get_help()?.to_string();
    let mut value_name = None;
    if option.get_action().takes_values() {
        value_name = Some(option.get_value_names()?.first()?.to_string());
        if let [default] = option.get_default_values() {
            help.push_str(&format!(" [default: {}]", default.to_string_lossy()));
        }
    }
    Some(OptionHelp {
        flag: format!("--{}", option.get_long()?),
        short_flag: option.get_short().map(|letter| format!("-{letter}")),
        value_name,
        help,
    })
}

fn is_switched_on(keyword: &str, value: &str) -> Result<bool, OptionsError> {
    match value {
        "True" | "1" => Ok(true),
        "False" | "0" => Ok(false),
        _ => Err(bad_value(keyword, value, "write True or False".into())),
    }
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
    let Some(ContextValue::String(usage)) = error.get(ContextKind::InvalidArg) else {
        return unparsed(&error);
    };
    let Some(ContextValue::String(value)) = error.get(ContextKind::InvalidValue) else {
        return unparsed(&error);
    };
    // clap gives the option as its usage, such as `--max-steps <N|none>`.
    let flag = usage.split([' ', '[', '=']).next().unwrap_or_default();
    let keyword = flag.trim_start_matches('-').replace('-', "_");
    bad_value(&keyword, value, why_refused(value, &error))
}

/// Why clap has refused a `value`.
fn why_refused(value: &str, error: &clap::Error) -> Message {
    if error.kind() == ErrorKind::InvalidValue
        && let Some(choices) = error.get(ContextKind::ValidValue)
    {
        if value.is_empty() {
            return format!("it is empty; choose from {choices}").into();
        }
        return format!("choose from {choices}").into();
    }
    match error.source() {
        Some(cause) => message_of(cause),
        None => error.kind().to_string().into(),
    }
}

/// The message of a parser's error. Those of slidemill's own parsers may name options.
fn message_of(cause: &(dyn StdError + 'static)) -> Message {
    if let Some(error) = cause.downcast_ref::<Error>() {
        error.message()
    } else if let Some(error) = cause.downcast_ref::<PuzzleError>() {
        error.message()
    } else if let Some(error) = cause.downcast_ref::<ValueError>() {
        error.message()
    } else {
        cause.to_string().into()
    }
}

/// An error of clap's as one of ours. Only its first paragraph is kept, since the later ones tell
/// how to use the `slidemill` command.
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
    use crate::run::{CensusRun, GenerateRun, VerifyRun};

    fn parse<T: Args>(keywords: &[(&str, &str)]) -> Result<T> {
        let owned: Vec<(String, String)> = keywords
            .iter()
            .map(|&(name, value)| (name.into(), value.into()))
            .collect();
        from_keywords(&owned)
    }

    /// Each option that a run's identity records has the name of its flag, and a value that the
    /// flag takes.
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
            let flag = format!("--{}", keyword.replace('_', "-"));
            assert!(given.contains_key(&flag), "{keyword}");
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
    fn every_option_has_its_help() {
        let options = options_of::<CensusRun>();
        assert_eq!(
            options.len(),
            command_for::<CensusRun>().get_arguments().count()
        );
        let named = |flag| options.iter().find(|option| option.flag == flag).unwrap();
        assert_eq!(named("--puzzle").short_flag.as_deref(), Some("-p"));
        assert_eq!(named("--farthest").value_name, None);
        assert!(named("--max-steps").help.ends_with("[default: none]"));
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
