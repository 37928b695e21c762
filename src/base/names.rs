//! Enums whose variants have names on the command line.

/// Defines such an enum, with `ALL`, `NAMES`, `name` and a `FromStr` that takes any letter case.
macro_rules! named_enum {
    ($(#[$meta:meta])* $name:ident, $what:literal { $($(#[$doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name { $($(#[$doc])* $variant,)* }

        impl $name {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];
            pub(crate) const NAMES: &[&str] = &[$($text),*];

            /// Its name on the command line, which it also parses from.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(name: &str) -> $crate::Result<Self> {
                let found = Self::ALL.iter().find(|known| known.name().eq_ignore_ascii_case(name.trim()));
                found.copied().ok_or_else(|| {
                    let known = Self::NAMES.join(", ");
                    $crate::Error::Usage(format!("{name:?} is not a known {}: choose from {known}", $what))
                })
            }
        }
    };
}
pub(crate) use named_enum;
