//! The files in `data/contest` have a name between two `@` wherever a problem's own text goes.

use std::fmt::Display;

/// The name of each placeholder, and the text that goes there.
pub(super) type Values<'a> = &'a [(&'a str, &'a dyn Display)];

/// A text with its placeholders filled in. A value may have any characters, even `@`.
///
/// # Panics
/// If a placeholder has no value.
pub(super) fn fill(text: &str, values: Values) -> String {
    let mut filled = String::new();
    let mut rest = text;
    while let Some((before, placeholder)) = rest.split_once('@') {
        let (name, after) = placeholder.split_once('@').expect("a placeholder ends");
        let Some((_, value)) = values.iter().find(|(known, _)| *known == name) else {
            panic!("the placeholder {name} has no value");
        };
        filled += before;
        filled += &value.to_string();
        rest = after;
    }
    filled + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_looks_like_a_placeholder_is_kept() {
        let filled = fill("@a@, @b@ and @a@.", &[("a", &"@b@"), ("b", &2)]);
        assert_eq!(filled, "@b@, 2 and @b@.");
    }
}
