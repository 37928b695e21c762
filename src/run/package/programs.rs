//! A package's validators and solutions.
//!
//! Each is one C++ file: the problem's constants, the rules that all share, and a body of its own.

use std::path::Path;

use super::files::{write_file, write_script};
use super::placeholders::fill;
use super::problem::Problem;
use crate::base::Result;
use crate::contest::{AnswerForm, Judge};

const CONSTANTS: &str = include_str!("../../../data/contest/constants.cpp");
const RULES: &str = include_str!("../../../data/contest/rules.cpp");

/// Each program's place in the package, and its body.
const PROGRAMS: [(&str, &str); 4] = [
    (
        "input_validators/validate.cpp",
        include_str!("../../../data/contest/validate_input.cpp"),
    ),
    (
        "output_validators/slidemill/validate.cpp",
        include_str!("../../../data/contest/validate_output.cpp"),
    ),
    (
        "submissions/accepted/search.cpp",
        include_str!("../../../data/contest/accepted.cpp"),
    ),
    (
        "submissions/wrong_answer/estimate.cpp",
        include_str!("../../../data/contest/wrong.cpp"),
    ),
];

/// The place and the text of each script with which a judging system uses the output validator.
const SCRIPTS: [(&str, &str); 2] = [
    (
        "output_validators/slidemill/build",
        include_str!("../../../data/contest/build.sh"),
    ),
    (
        "output_validators/slidemill/run",
        include_str!("../../../data/contest/run.sh"),
    ),
];

/// Writes every program and script of the package whose folder is `root`.
pub(super) fn write_programs(root: &Path, problem: &Problem) -> Result<()> {
    let constants = constants(problem);
    for (path, body) in PROGRAMS {
        write_file(&root.join(path), format!("{constants}\n{RULES}\n{body}"))?;
    }
    for (path, script) in SCRIPTS {
        write_script(&root.join(path), script)?;
    }
    Ok(())
}

/// The start of every program, which says what the problem is.
fn constants(problem: &Problem) -> String {
    let question = match problem.question {
        AnswerForm::Steps { .. } => "STEPS",
        AnswerForm::Moves { .. } => "MOVES",
        AnswerForm::Farthest => "FARTHEST",
        AnswerForm::Word(_) => "SOLVABLE",
    };
    let mut goal = Vec::new();
    let mut cells = Vec::new();
    if let Some(puzzle) = &problem.puzzle {
        for (cell, label) in puzzle.goal().iter().enumerate() {
            let (row, col) = puzzle.shape().position(cell);
            goal.push(label.to_string());
            cells.push(format!("{{{row}, {col}}}"));
        }
    }
    let max_steps = match problem.max_steps() {
        Some(steps) => steps.to_string(),
        // A search raises its bound by 2 at a time, which must not overflow.
        None => "INT_MAX - 2".into(),
    };
    let has_count = problem.judge().is_none_or(Judge::has_count);
    let end_mark = problem.judge().and_then(Judge::end_mark);
    let no_solution = problem.no_solution.as_deref();
    fill(
        CONSTANTS,
        &[
            ("question", &question),
            ("goal", &goal.join(", ")),
            ("cells", &cells.join(", ")),
            ("max_steps", &max_steps),
            ("max_side", &problem.max_side),
            ("max_cases", &problem.max_cases),
            ("has_count", &has_count),
            ("follows_empty_line", &problem.boards_follow_empty_line()),
            ("is_one_line", &problem.boards_are_one_line()),
            ("separates_answers", &problem.separates_answers()),
            ("end_mark", &literal(end_mark.unwrap_or_default())),
            ("letters", &literal(problem.question.letters())),
            ("answer", &literal(&problem.answer)),
            ("no_solution", &literal(no_solution.unwrap_or_default())),
        ],
    )
}

/// Some text as a string literal of C++, with its quotes.
fn literal(text: &str) -> String {
    let mut literal = String::from('"');
    for byte in text.bytes() {
        let is_printable = (b' '..=b'~').contains(&byte);
        // Two question marks could start a trigraph.
        let is_special = matches!(byte, b'"' | b'\\' | b'?');
        if is_printable && !is_special {
            literal.push(byte.into());
        } else {
            // An octal escape has three digits at most, so it takes in nothing that follows it.
            literal += &format!("\\{byte:03o}");
        }
    }
    literal + "\""
}
