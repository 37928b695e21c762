//! Values that users write by name, and that a run's options hold.

use super::error::ValueError;

/// Defines an enum whose variants have names. It gets `ALL`, `NAMES` and `name`, is serialised as
/// its name, and parses from that in any letter case. `$kind` is what an error calls such a value,
/// as in "not a known format".
macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident, $kind:literal { $($(#[$doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
        #[non_exhaustive]
        pub enum $name { $($(#[$doc])* #[serde(rename = $text)] $variant,)* }

        impl $name {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];
            pub(crate) const NAMES: &[&str] = &[$($text),*];

            /// Its name, which it also parses from.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::base::Error;

            fn from_str(text: &str) -> $crate::base::Result<Self> {
                let place = $crate::base::names::place_of_name(text, Self::NAMES, $kind)?;
                Ok(Self::ALL[place])
            }
        }
    };
}
pub(crate) use named_enum;

/// Has each type serialised as the text that it displays, which is how an option's value is
/// written.
macro_rules! serialize_as_text {
    ($($type:ty),+) => {
        $(impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        })+
    };
}
pub(crate) use serialize_as_text;

/// Where `text` is among the `known` names of some `kind` of thing.
pub(crate) fn place_of_name(
    text: &str,
    known: &'static [&'static str],
    kind: &'static str,
) -> Result<usize, ValueError> {
    match known
        .iter()
        .position(|name| name.eq_ignore_ascii_case(text.trim()))
    {
        Some(place) => Ok(place),
        None => Err(ValueError::UnknownName {
            text: text.into(),
            kind,
            known,
        }),
    }
}

/// The parser of an option whose value is one of these `names`. Help and completions then list
/// them.
#[cfg(feature = "cli")]
pub(crate) fn one_of<T>(
    names: &'static [&'static str],
) -> impl clap::builder::TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err: std::error::Error + Send + Sync> + Clone + Send + Sync + 'static,
{
    use clap::builder::{PossibleValuesParser, TypedValueParser};

    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

/// Whether an option has its default value, and so need not be serialised.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
