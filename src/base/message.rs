//! Text for people that may name options. Each front end spells those in its own way.

use std::fmt;
use std::ops::Range;

use super::option_name::{OptionName, Spelling};

/// A sentence for the user, which knows where it names an option.
///
/// It is displayed with each option as the command's flag.
///
/// ```
/// use slidemill::{Catalog, OptionName, Spelling};
///
/// let error = Catalog::default().puzzle_for(&[6]).unwrap_err();
/// let message = error.message();
/// assert!(message.options().eq([OptionName::Puzzle]));
/// assert!(message.to_string().contains("name the shape with --puzzle,"));
/// assert!(message.spelled(Spelling::Keywords).contains("name the shape with puzzle,"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message {
    text: String,
    mentions: Vec<Mention>,
}

/// An option that a message names.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Mention {
    /// Where it is in the message's text.
    place: Range<usize>,
    option: OptionName,
    value: Option<String>,
}

/// Joins its arguments into a [`Message`]. A string literal may have variables in braces, as for
/// `format!`. Any other argument is an option, another message, an error or some text.
///
/// A message that is put in braces loses its options, so give it as an argument of its own.
macro_rules! message {
    ($text:literal $(,)?) => {
        $crate::base::Message::from(format!($text))
    };
    ($text:literal, $($rest:tt)+) => {
        $crate::base::message!($text).followed_by($crate::base::message!($($rest)+))
    };
    ($part:expr $(,)?) => {
        $crate::base::Message::from($part)
    };
    ($part:expr, $($rest:tt)+) => {
        $crate::base::message!($part).followed_by($crate::base::message!($($rest)+))
    };
}
pub(crate) use message;

impl Message {
    /// A message that is nothing but an option, with its `value` if it has one.
    fn naming(option: OptionName, value: Option<String>) -> Self {
        let text = option.spelled(value.as_deref(), Spelling::Flags);
        let mention = Mention {
            place: 0..text.len(),
            option,
            value,
        };
        Self {
            text,
            mentions: vec![mention],
        }
    }

    pub(crate) fn followed_by(mut self, more: Self) -> Self {
        self.push(more);
        self
    }

    pub(crate) fn push(&mut self, more: impl Into<Self>) {
        let more = more.into();
        let offset = self.text.len();
        self.text.push_str(&more.text);
        for mut mention in more.mentions {
            mention.place = mention.place.start + offset..mention.place.end + offset;
            self.mentions.push(mention);
        }
    }

    /// The text, with each option as the command's flag.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether it has no text.
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// The options that it names, in order. They are at fault, or would settle the matter.
    pub fn options(&self) -> impl Iterator<Item = OptionName> {
        self.mentions.iter().map(|mention| mention.option)
    }

    /// The text, with each option spelled in this way.
    pub fn spelled(&self, spelling: Spelling) -> String {
        let mut spelled = String::new();
        let mut copied = 0;
        for mention in &self.mentions {
            spelled.push_str(&self.text[copied..mention.place.start]);
            spelled.push_str(&mention.option.spelled(mention.value.as_deref(), spelling));
            copied = mention.place.end;
        }
        spelled.push_str(&self.text[copied..]);
        spelled
    }
}

impl OptionName {
    /// This option with a value, such as `--goal first`, as a part of a message.
    pub(crate) fn set_to(self, value: impl ToString) -> Message {
        Message::naming(self, Some(value.to_string()))
    }
}

impl fmt::Display for Message {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl From<OptionName> for Message {
    fn from(option: OptionName) -> Self {
        Self::naming(option, None)
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self {
            text,
            mentions: Vec::new(),
        }
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        Self::from(text.to_owned())
    }
}

impl<T: Clone + Into<Message>> From<&T> for Message {
    fn from(part: &T) -> Self {
        part.clone().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_options_are_respelled_and_never_the_users_text() {
        let cell = "--goal";
        let cause = message!("{cell} is no goal: give ", OptionName::Goal.set_to("first"));
        let whole = message!(
            "in ",
            OptionName::GoalColumn,
            ": ",
            cause,
            " or ",
            OptionName::Effort.set_to(5)
        );
        assert_eq!(
            whole.as_str(),
            "in --goal-column: --goal is no goal: give --goal first or --effort 5"
        );
        assert_eq!(
            whole.spelled(Spelling::Keywords),
            r#"in goal_column: --goal is no goal: give goal="first" or effort=5"#
        );
    }
}
