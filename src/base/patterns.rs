//! Tables of regular expressions.

/// Declares each pattern as a static, which is compiled on its first use. It matches bytes in any
/// letter case, and `^` and `$` match at each line.
macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident = $text:expr;)*) => {
        $($(#[$doc])*
        static $name: std::sync::LazyLock<regex::bytes::Regex> = std::sync::LazyLock::new(|| {
            regex::bytes::Regex::new(concat!("(?im-u)", $text)).expect("the pattern is valid")
        });)*
    };
}

pub(crate) use patterns;
