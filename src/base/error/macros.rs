//! The macro that defines each kind of mistake.

/// Defines an error enum from a list of `Variant { field: Type } => message`. Within the message,
/// each field is a reference. The fields need no documentation, since the message shows what each
/// is.
///
/// thiserror cannot do this, because it makes plain text, in which no front end could find the
/// options.
macro_rules! mistakes {
    (
        $(#[$meta:meta])*
        $name:ident {
            $(
                $(#[$doc:meta])*
                $variant:ident $({ $($field:ident: $type:ty),* $(,)? })? => $message:expr,
            )*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        #[allow(missing_docs)]
        pub enum $name {
            $($(#[$doc])* $variant $({ $($field: $type),* })?,)*
        }

        impl $name {
            /// What is wrong, for people, with any options that would put it right.
            pub fn message(&self) -> $crate::base::Message {
                match *self {
                    $(Self::$variant $({ $(ref $field),* })? => $message,)*
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.message().fmt(out)
            }
        }

        impl std::error::Error for $name {}

        impl From<$name> for $crate::base::Message {
            fn from(error: $name) -> Self {
                error.message()
            }
        }
    };
}
pub(super) use mistakes;
