//! Notices a column that seems to hold replies. The column that would be graded is then probably
//! the key.
//!
//! Such a column is a *rival*. The *key* is the right answers, which a table of cases may have
//! under the usual names `moves` and `steps`. A *reply* is what a model or a person has answered.

use foldhash::HashSet;

use super::replies::AnswerKind;
use crate::base::patterns::patterns;
use crate::base::text::number;
use crate::columns::{Column, GradeColumn};
use crate::engine::grade::is_moves;
use crate::read::{Header, Records};

/// How many of a column's filled cells are looked at.
const CELLS_TRIED: usize = 64;
/// Parts of the name of a column whose lists of numbers are shapes or positions.
const GEOMETRY_WORDS: [&str; 6] = ["shape", "size", "dim", "pos", "blank", "empty"];

// What the name of a column suggests. Its words are parted by dots, underscores or spaces.
patterns! {
    /// The name of a column that describes or poses a case.
    CASE_NAME = concat!(
        r"\A((.*[._ ])?id|key|walk|scramble|goal|puzzle)\z",
        // A prompt is full of moves, and is no reply.
        r"|(\A|[._ ])(prompt|question|instructions?|system|task|problem|description|query|input)",
        r"(_text)?\z",
    );
    /// The name of a column of labels, which may happen to read as moves, as the model `r1` does.
    LABEL_NAME = concat!(
        r"\A(.*[._ ])?(?<last_word>model|name|user|student|team|author|solver|group|label|grade",
        r"|level|size|run|version|split|class|category|tag)\z",
    );
    /// A part of a name that suggests replies.
    REPLY_NAME = concat!(
        r"repl(y|ies)|respons|completion|predict|(\A|[._ ])preds?([._ ]|\z)",
        r"|output|answer|guess|submission",
    );
    /// A name that suggests replies only in a table that has no column of moves.
    SOLUTION_NAME = concat!(
        r"(\A|[._ ])",
        r"(?<last_word>solution|path|actions?|moves?|steps|generations?|generated_text)\z",
        r"|\A(?<first_word>steps|moves)[._ ]",
        r"|\A(estimate|claim(ed)?)\z",
        // The column is named after a model.
        r"|gpt|claude|llama|gemini|qwen|mistral|deepseek",
    );
    /// The name of a fact about a reply or a case, such as `response_time` or `max_steps`.
    FACT_NAME = concat!(
        r"(\A|[._ ])(?<any_word>time\w*|tokens?|cost|latency|seconds|secs?|ms|at|date|format|file",
        r"|image|dir|score|status|correct|valid|version|bound|type|reason|(log)?probs?|max|min",
        r"|limit|scramble|shuffle|index)([._ ]|\z)",
        // The length of a reply, or the model that gave it.
        r"|(reply|response|completion|output)[._ ](len|char|word|count)",
        r"|[._ ]model\z",
    );
}

// What a cell suggests.
patterns! {
    /// Too many moves to be a label or someone's initials.
    RUN_OF_MOVES = r"\A(?-i:[UDLR]{3,})\z";
    /// A cell that is no reply, whatever its column is called.
    FLAG_OR_FRACTION = r"\A(true|false|-?\d*\.\d*[1-9]\d*)\z";
    /// What only a reply has.
    REPLY_MARK = concat!(
        r"<answer>|\\boxed|</think>|\banswer[*_ ]*:|\banswer is\b",
        // The assistant's message in a chat.
        r#"|["'](role|from)["']\s*:\s*["'](assistant|model|gpt)["']"#,
    );
    /// Several moves within prose.
    SEVERAL_MOVES = concat!(
        // Capital letters, which may follow an escaped line break.
        r"(\b|\\n)(?-i:[UDLR]([ ,]*[UDLR])+)\b",
        // Two directions in words, however far apart.
        r"|\b(up|down|left|right)\b(?s:.*)\b(up|down|left|right)\b",
    );
    /// What may be an answer within prose: one direction, a step count or a denial.
    HINT_OF_ANSWER = concat!(
        r"\b(up|down|left|right)\b",
        r"|\b\d+ (move|step)s?\b",
        r"|\w (is unsolvable|is not solvable|cannot be solved)",
    );
    /// Several tile numbers, none of which is a blank, such as `[5, 8]` or `5 -> 8`.
    TILE_LIST = r"\A\[?[1-9]\d{0,2}((?<gap>, ?| | ?-> ?)[1-9]\d{0,2})+\]?\z";
}

/// Of the columns that `may_be_rival`, the first whose cells look like replies, or else the first
/// whose name suggests them. `graded` is what the column with a usual name holds. If that is moves,
/// the answers are less likely to be elsewhere.
pub(super) fn find_rival(
    header: &Header,
    records: &Records,
    graded: AnswerKind,
    may_be_rival: impl Fn(usize) -> bool,
) -> Option<usize> {
    let names = header.plain_names();
    // A column of objects is passed over, and judged by its fields. Those are columns too, which
    // follow the top-level ones and have names such as `response.text`.
    let mut objects = HashSet::default();
    for nested in &names[header.own().len()..] {
        if let Some((object, _)) = nested.split_once('.') {
            objects.insert(object);
        }
    }
    let mut first_by_name = None;
    for (column, name) in names.iter().enumerate() {
        if !may_be_rival(column) || objects.contains(name.as_str()) || describes_case(name) {
            continue;
        }
        let texts: Vec<_> = records
            .iter()
            .map(|record| record.text(column))
            .filter(|cell| !cell.trim_ascii().is_empty())
            .take(CELLS_TRIED)
            .collect();
        let cells: Vec<&[u8]> = texts.iter().map(|cell| cell.trim_ascii()).collect();
        if holds_replies(name, &cells, graded) {
            return Some(column);
        }
        if first_by_name.is_none() && is_named_like_replies(name, graded) && !holds_measures(&cells)
        {
            first_by_name = Some(column);
        }
    }
    first_by_name
}

/// Whether a column says what a case is, or is one of slidemill's own results.
fn describes_case(name: &str) -> bool {
    let result = name.trim_start_matches("result_");
    CASE_NAME.is_match(name.as_bytes())
        || Column::NAMES.contains(&result)
        || GradeColumn::NAMES.contains(&result)
}

/// Whether a column's name suggests replies, in a table whose `graded` column has a usual name.
pub(super) fn is_named_like_replies(name: &str, graded: AnswerKind) -> bool {
    let name = name.as_bytes();
    let is_suggestive =
        REPLY_NAME.is_match(name) || (graded == AnswerKind::Steps && SOLUTION_NAME.is_match(name));
    is_suggestive && !FACT_NAME.is_match(name)
}

/// Whether there are cells, and all are flags or fractions.
fn holds_measures(cells: &[&[u8]]) -> bool {
    !cells.is_empty() && cells.iter().all(|cell| FLAG_OR_FRACTION.is_match(cell))
}

/// Whether the `cells` of the column `name` look like replies. One with a mark such as `<answer>`
/// is enough. Otherwise a third of them must look like answers, as many replies have none, or most
/// must be lists of tiles.
fn holds_replies(name: &str, cells: &[&[u8]], graded: AnswerKind) -> bool {
    if cells.iter().any(|cell| REPLY_MARK.is_match(cell)) {
        return true;
    }
    let has_moves = graded == AnswerKind::Moves;
    // Names of models or people may read as moves, so in such a column only a long run counts.
    let is_label = has_moves && LABEL_NAME.is_match(name.as_bytes());
    let looks_like_answer = |cell: &[u8]| {
        if is_label {
            return RUN_OF_MOVES.is_match(cell);
        }
        is_moves(cell)
            || SEVERAL_MOVES.is_match(cell)
            || (!has_moves && HINT_OF_ANSWER.is_match(cell))
    };
    let answers = cells.iter().filter(|cell| looks_like_answer(cell)).count();
    if answers > 0 && 3 * answers >= cells.len() {
        return true;
    }
    !is_label && holds_tile_lists(name, cells)
}

/// Whether most cells are moves by their tiles' numbers, and not boards, shapes or positions.
fn holds_tile_lists(name: &str, cells: &[&[u8]]) -> bool {
    if GEOMETRY_WORDS.iter().any(|word| name.contains(word)) {
        return false;
    }
    let lists = cells.iter().filter(|cell| is_tile_list(cell)).count();
    2 * lists > cells.len()
}

fn is_tile_list(cell: &[u8]) -> bool {
    // A comma alone may be a decimal one.
    let is_list = cell.contains(&b' ') || cell.starts_with(b"[");
    is_list && TILE_LIST.is_match(cell) && !has_each_tile_once(cell)
}

/// Whether a list has the numbers from 1 to at least 4 once each, as a board does.
fn has_each_tile_once(cell: &[u8]) -> bool {
    let mut tiles: Vec<u32> = cell
        .split(|byte| !byte.is_ascii_digit())
        .filter_map(number)
        .collect();
    tiles.sort_unstable();
    tiles.len() >= 4 && tiles.iter().zip(1..).all(|(&tile, place)| tile == place)
}
