//! Whether a heading or a key names the goal.
//!
//! A *label* here is the text of such a heading or key, such as `Goal state:`.

use super::table::GOAL_WORDS;

/// The words that name a goal besides the [`GOAL_WORDS`], but only before a noun.
const GOAL_ADJECTIVES: [&str; 3] = ["final", "end", "desired"];
const BOARD_NOUNS: [&str; 12] = [
    "state",
    "board",
    "configuration",
    "config",
    "position",
    "grid",
    "layout",
    "arrangement",
    "node",
    "matrix",
    "tiles",
    "goal",
];
/// The words that change nothing, as in `Enter the goal state for puzzle 1`.
const FILLERS: [&str; 12] = [
    "the", "is", "your", "our", "enter", "for", "of", "x", "case", "test", "puzzle", "problem",
];
/// With these, a label says how far a case is from its goal.
const MEASURES: [&str; 18] = [
    "distance", "depth", "length", "cost", "step", "steps", "move", "moves", "from", "to", "near",
    "far", "at", "away", "already", "almost", "before", "close",
];

/// What a label says about the board that goes with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GoalLabel {
    /// It is the goal, as under `Goal:`, `The target board:` or `Case 2 final state (3x3):`.
    Goal,
    /// The label speaks of a goal, in words that do not settle what the board is.
    Unclear,
    /// It is a case, as under `Start:` or `Goal distance 4:`.
    Case,
}

impl GoalLabel {
    /// What a label says. Letter case, numbers, punctuation and all from a `(` on are ignored.
    pub(super) fn of(label: &[u8]) -> Self {
        let label = String::from_utf8_lossy(label).to_lowercase();
        let before_remark = label.split('(').next().unwrap_or_default();
        let mut words: Vec<&str> = before_remark
            .split(|letter: char| !letter.is_alphabetic())
            .filter(|word| !word.is_empty())
            .collect();
        // `Final:` alone may head the goal, or something else.
        let is_lone_adjective = matches!(words[..], [word] if GOAL_ADJECTIVES.contains(&word));

        words.retain(|word| !FILLERS.contains(word));
        if is_name_of_goal(&words) {
            return Self::Goal;
        }
        let mentions_goal = words.iter().any(|word| GOAL_WORDS.contains(word));
        let is_measure = words.iter().any(|word| MEASURES.contains(word));
        if is_lone_adjective || (mentions_goal && !is_measure) {
            Self::Unclear
        } else {
            Self::Case
        }
    }
}

/// Whether some words, with no fillers among them, are a name for the goal and nothing more.
fn is_name_of_goal(words: &[&str]) -> bool {
    match *words {
        [word] => GOAL_WORDS.contains(&word) || is_joined_name(word),
        [adjective, noun] => {
            (is_goal_adjective(adjective) || adjective == "solved") && BOARD_NOUNS.contains(&noun)
        }
        _ => false,
    }
}

/// Whether a word is an adjective for the goal that is joined to its noun, as `goalstate` is.
fn is_joined_name(word: &str) -> bool {
    let mut before_nouns = BOARD_NOUNS
        .iter()
        .filter_map(|noun| word.strip_suffix(noun));
    before_nouns.any(is_goal_adjective)
}

fn is_goal_adjective(word: &str) -> bool {
    GOAL_WORDS.contains(&word) || GOAL_ADJECTIVES.contains(&word)
}
