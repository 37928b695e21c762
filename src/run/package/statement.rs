//! A problem's statement, which is put together from passages of LaTeX.
//!
//! A string such as `"rules: step"` is the name of a passage in `data/contest/statement.tex`, and
//! not text that is shown. `rules`, `input` and `output` each make that section of the statement.

use super::placeholders::{Values, fill};
use super::problem::{CASE, Problem, VALUE};
use crate::contest::{AnswerForm, Judge};
use crate::engine::puzzle::Puzzle;

/// Every passage. Each follows a line with `%%` and its name.
const PASSAGES: &str = include_str!("../../../data/contest/statement.tex");

pub(super) fn statement(problem: &Problem) -> String {
    let mut document = Text::default();
    document.add_with(
        "document",
        &[
            ("title", &problem.title),
            ("rules", &rules(problem)),
            ("input", &input(problem)),
            ("output", &output(problem)),
        ],
    );
    document.join() + "\n"
}

/// Passages that follow each other, each on a new line.
#[derive(Default)]
struct Text {
    passages: Vec<String>,
}

impl Text {
    /// Adds the passage of this name, which has no placeholders.
    fn add(&mut self, name: &str) {
        self.add_with(name, &[]);
    }

    /// Adds the passage of this name, with `values` for its placeholders.
    fn add_with(&mut self, name: &str, values: Values) {
        let heading = format!("\n%% {name}\n");
        let (_, rest) = PASSAGES.split_once(&heading).expect("the passage exists");
        let end = rest.find("\n%% ").unwrap_or(rest.len());
        self.passages.push(fill(rest[..end].trim_end(), values));
    }

    fn join(self) -> String {
        self.passages.join("\n")
    }
}

fn rules(problem: &Problem) -> String {
    let mut text = Text::default();
    let Some(puzzle) = &problem.puzzle else {
        text.add("rules: any square");
        text.add("rules: step");
        text.add("rules: goal of any square");
        return text.join();
    };
    let cells = puzzle.cells();
    let blanks = puzzle.blanks();
    if blanks == 1 {
        text.add_with("rules: one blank", &[("cells", &cells)]);
    } else {
        let values: Values = &[("cells", &cells), ("blanks", &blanks)];
        text.add_with("rules: several blanks", values);
    }
    text.add("rules: step");
    if problem.question == AnswerForm::Farthest {
        text.add("rules: distance");
        return text.join();
    }
    if puzzle.shape().is_rectangle() {
        text.add("rules: goal");
    } else {
        text.add("rules: goal with walls");
    }
    text.add_with("rules: drawing", &[("rows", &aligned_goal(puzzle))]);
    text.join()
}

/// A puzzle's goal with a line for each row, and its columns aligned.
fn aligned_goal(puzzle: &Puzzle) -> String {
    let width = puzzle.label(puzzle.tiles() as u32).to_string().len();
    let mut lines = Vec::new();
    for row in puzzle.to_string().split('/') {
        let cells = row.split(' ').map(|cell| format!("{cell:>width$}"));
        lines.push(cells.collect::<Vec<_>>().join(" "));
    }
    lines.join("\n")
}

fn input(problem: &Problem) -> String {
    let mut text = Text::default();
    let max_cases = problem.max_cases;
    if let Some(end_mark) = problem.judge().and_then(Judge::end_mark) {
        let values: Values = &[("max_cases", &max_cases), ("end_mark", &end_mark)];
        text.add_with("input: end mark", values);
    } else if problem.judge().is_some_and(Judge::has_single_case) {
        text.add("input: one board");
    } else {
        text.add_with("input: count", &[("max_cases", &max_cases)]);
    }
    if problem.boards_follow_empty_line() {
        text.add("input: empty line");
    }
    if problem.puzzle.is_none() {
        text.add_with("input: side", &[("max_side", &problem.max_side)]);
    }
    if problem.boards_are_one_line() {
        text.add("input: board on one line");
    } else {
        text.add("input: board in rows");
    }
    if let Some(steps) = problem.deepest {
        text.add_with("input: deepest", &[("steps", &steps)]);
    }
    text.join()
}

fn output(problem: &Problem) -> String {
    let mut text = Text::default();
    add_answer(&mut text, problem);
    let mut has_case_numbers = problem.answer.contains(CASE);
    if let Some(words) = &problem.no_solution {
        has_case_numbers |= words.contains(CASE);
        add_no_solution(&mut text, problem, &code(words, ""));
    }
    if has_case_numbers {
        text.add("output: case number");
    }
    if problem.separates_answers() {
        text.add("output: empty line");
    }
    text.join()
}

/// Says what to print for a board that has a solution.
fn add_answer(text: &mut Text, problem: &Problem) {
    match problem.question {
        AnswerForm::Steps { .. } => {
            let answer = code(&problem.answer, "$s$");
            text.add_with("output: steps", &[("answer", &answer)]);
        }
        AnswerForm::Word(word) => {
            text.add_with("output: solvable", &[("answer", &code(word, ""))]);
        }
        AnswerForm::Moves { longest, .. } => {
            match longest {
                Some(steps) => text.add_with("output: moves within limit", &[("steps", &steps)]),
                None => text.add("output: moves"),
            }
            add_letters(text, problem);
        }
        AnswerForm::Farthest => {
            let heading = problem.answer.lines().next().unwrap_or_default();
            text.add_with("output: farthest", &[("heading", &code(heading, ""))]);
            add_letters(text, problem);
        }
    }
}

/// Says how moves are written.
fn add_letters(text: &mut Text, problem: &Problem) {
    let mut letters = Vec::new();
    for letter in problem.question.letters().chars() {
        letters.push(code(&letter.to_string(), ""));
    }
    text.add_with("output: letters", &[("letters", &letters.join(", "))]);
}

/// Says that these `words` are printed for a board that has no solution.
fn add_no_solution(text: &mut Text, problem: &Problem, words: &str) {
    // A limit on a judge's moves bounds only the answer, as every solvable case is within it.
    if let AnswerForm::Steps { .. } = problem.question
        && let Some(steps) = problem.max_steps()
    {
        let values: Values = &[("steps", &steps), ("words", &words)];
        text.add_with("output: no solution within limit", values);
    } else {
        text.add_with("output: no solution", &[("words", &words)]);
    }
}

/// Some text of an output as LaTeX, in typewriter type. `CASE` in it becomes `$k$`, and `VALUE`,
/// which is where the steps or the moves go, becomes `value`.
fn code(text: &str, value: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        match letter {
            CASE => escaped += "$k$",
            VALUE => escaped += value,
            '\\' => escaped += r"\textbackslash{}",
            '~' => escaped += r"\textasciitilde{}",
            '^' => escaped += r"\textasciicircum{}",
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped += &format!(r"\{letter}"),
            // Two of these in a row would become one ligature.
            '-' | '`' | '\'' | '<' | '>' | ',' => escaped += &format!("{letter}{{}}"),
            _ => escaped.push(letter),
        }
    }
    format!(r"\texttt{{{escaped}}}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contest::JUDGES;
    use crate::run::package::problem::Source;

    #[test]
    fn every_judge_has_its_passages_and_fills_their_placeholders() {
        for judge in JUDGES {
            let text = statement(&Problem::new(Source::Judge(judge)).unwrap());
            assert!(text.starts_with(r"\problemname{"), "{text}");
            assert!(!text.contains('@') && !text.contains("%%"), "{text}");
        }
    }
}
