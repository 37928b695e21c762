//! Takes away what a reply has around its moves: lists, fences, Markdown, LaTeX and small remarks.

use std::borrow::Cow;

use crate::base::patterns::patterns;

patterns! {
    /// The marker of an item in a list, such as `1.`, `Step 2:` or a bullet.
    ITEM = r"^[ \t]*(?<marker>\**((step|move) *)?\d+\**[.):]\**|[-*+]|•)[ \t]+";
    MARKUP = concat!(
        // A heading of Markdown.
        r"^#+ ",
        // LaTeX: arrows, spaces, the start of a command such as `\text{`, and escaped punctuation.
        r"|\\(rightarrow|to\b|quad|(boxed|text[a-z]*|math[a-z]*) *\{|[ ,;()\[\]\\])",
        // Emphasis, braces, arrows, quotes and ticks.
        r"|[*`${}!]|__|→|“|”|‘|’|✅|✓",
        // The words that join moves.
        r"|\b(and|then|move)\b",
        // Closing tags, and the special tokens of a chat's template.
        r"|</[a-z_]+>|\[/[a-z]+\]|<\|\w+\|>",
    );
    /// A remark beside moves that adds none.
    REMARK = concat!(
        // `- 4 moves`
        r"( -|—|–) ?\d+ (move|step)s?",
        // `(4 moves)`, `(optimal)` or `(slide 5 up)`
        r"|\((\d+ (move|step)s?|optimal|shortest|(swap|slid|mov)[a-z]* [^()\n]{0,60})\)",
        // `in 4 moves`
        r"|\b(which takes|in) \d+ (move|step)s?",
    );
    /// The blank in words, as in `the empty cell`.
    THE_BLANK = r"\b(the )?(blank|empty)( (tile|space|cell))?\b";
    DIRECTION_WORD = r"\b(up|down|left|right)\b";
    /// A run of moves in capital letters.
    LETTERS = r"\b(?-i:[UDLR]+)\b";
    /// The unit of a step count.
    UNIT = r"\b(move|step)s?\b";
}

const FENCE: &str = "```";

/// Whether a line is an item of a list.
pub(super) fn is_item(line: &[u8]) -> bool {
    ITEM.is_match(line)
}

/// Whether some text names a direction, as a word or as a capital letter.
pub(super) fn names_direction(text: &[u8]) -> bool {
    DIRECTION_WORD.is_match(text) || LETTERS.is_match(text)
}

/// Whether a line has nothing but marks and spaces, as a horizontal rule, a fence or a lone `**`
/// has.
pub(super) fn is_only_markup(line: &[u8]) -> bool {
    line.iter().all(|byte| b"*_-`$\\ \t".contains(byte))
}

pub(super) fn without_item_markers(text: &[u8]) -> Cow<'_, [u8]> {
    ITEM.replace_all(text.trim_ascii(), b"")
}

pub(super) fn without_markup(text: &[u8]) -> Cow<'_, [u8]> {
    MARKUP.replace_all(text, b" ")
}

/// Moves without remarks such as `(4 moves)`.
pub(super) fn without_remarks(moves: &[u8]) -> Cow<'_, [u8]> {
    REMARK.replace_all(moves, b" ")
}

/// Moves of the blank, such as `blank left`, without the words for it.
pub(super) fn without_the_blank(moves: &[u8]) -> Cow<'_, [u8]> {
    THE_BLANK.replace_all(moves, b" ")
}

/// A step count without the word `moves` or `steps`.
pub(super) fn without_unit(count: &[u8]) -> Cow<'_, [u8]> {
    UNIT.replace(count, b"")
}

/// Moves that are given both as words and as letters, as in `RD (right, down)`, without the words.
pub(super) fn without_restatement(moves: &[u8]) -> Cow<'_, [u8]> {
    let initials = DIRECTION_WORD
        .find_iter(moves)
        .map(|word| word.as_bytes()[0].to_ascii_uppercase());
    let letters = LETTERS
        .find_iter(moves)
        .flat_map(|run| run.as_bytes())
        .copied();
    // A restatement is in brackets or on another line. `R, right` is two moves.
    let is_set_apart = moves.iter().any(|byte| b"(\n".contains(byte));
    if is_set_apart && initials.eq(letters) {
        DIRECTION_WORD.replace_all(moves, b" ")
    } else {
        moves.into()
    }
}

/// What the last fenced block holds, without the name of its language.
pub(super) fn last_fenced(text: &[u8]) -> Option<&[u8]> {
    let fences: Vec<usize> = memchr::memmem::find_iter(text, FENCE).collect();
    // The fences open and close blocks in turn, so they are taken two at a time.
    let (pairs, _unclosed) = fences.as_chunks();
    let [open, close] = *pairs.last()?;
    let block = &text[open + FENCE.len()..close];

    let first_line_end = memchr::memchr(b'\n', block).unwrap_or(block.len());
    let (first_line, rest) = block.split_at(first_line_end);
    // A first line of one word in lower case names the language, unless it is all that there is.
    let is_one_word = first_line.trim_ascii().iter().all(u8::is_ascii_lowercase);
    if is_one_word && !rest.trim_ascii().is_empty() {
        Some(rest)
    } else {
        Some(block)
    }
}
