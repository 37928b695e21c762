//! What a package's statement and programs must know of its problem, whether a judge's or the user's own.

use std::fmt::Write;

use crate::base::{Error, Result};
use crate::columns::{Column, Piece, Template};
use crate::contest::{AnswerForm, Judge};
use crate::engine::puzzle::Puzzle;
use crate::read::Format;

/// In the text of an answer, these stand for the case's number and for the answer itself.
pub(super) const CASE: &str = "\u{1}";
pub(super) const VALUE: &str = "\u{2}";
/// The least limit on a test's cases that a statement gives, which leaves room for a larger test.
const MIN_CASE_LIMIT: usize = 1000;

pub(super) struct Problem {
    pub(super) title: String,
    /// `None` if each case is a square of its own size.
    pub(super) puzzle: Option<Puzzle>,
    /// That of the input.
    pub(super) format: Format,
    pub(super) question: AnswerForm,
    /// The text for a case, and for one that has no solution if any does.
    pub(super) answer: String,
    pub(super) no_solution: Option<String>,
    /// The most cases in a test, the longest side of a square, and the most steps that a solvable case needs.
    pub(super) max_cases: usize,
    pub(super) max_side: usize,
    pub(super) deepest: Option<u32>,
}

impl Problem {
    pub(super) fn of_judge(judge: &Judge) -> Result<Self> {
        let answer = match judge.answer {
            AnswerForm::Word(word) => word.into(),
            AnswerForm::Farthest => format!("Puzzle #{CASE}\n{VALUE}\n"),
            _ => VALUE.into(),
        };
        Ok(Self {
            title: judge.title.into(),
            puzzle: judge
                .shape()
                .map(|shape| Puzzle::new(shape, &crate::engine::puzzle::Goal::Usual))
                .transpose()?,
            format: Format::of_judge(judge),
            question: judge.answer,
            answer,
            no_solution: Some(judge.no_solution.into()).filter(|words: &String| !words.is_empty()),
            max_cases: if judge.has_single_case() {
                1
            } else {
                MIN_CASE_LIMIT
            },
            max_side: judge.tests.max_side(),
            deepest: judge.tests.deepest(),
        })
    }

    pub(super) fn own(
        puzzle: &Puzzle,
        template: &Template,
        max_steps: Option<u32>,
    ) -> Result<Self> {
        let text = |pieces: &[Piece]| {
            let part = |piece: &Piece| match piece {
                Piece::Text(text) => Ok(text.clone()),
                Piece::Column(Column::Case) => Ok(CASE.into()),
                Piece::Column(Column::Steps) => Ok(VALUE.into()),
                Piece::Column(other) => Err(Error::Usage(format!(
                    "a package asks for the fewest steps, so its template cannot have {{{}}}",
                    other.name()
                ))),
            };
            pieces.iter().map(part).collect::<Result<String>>()
        };
        let (answer, no_solution) = (
            text(&template.answer)?,
            template.otherwise.as_deref().map(text).transpose()?,
        );
        if !answer.contains(VALUE) {
            return Err(Error::Usage(
                "a package asks for the fewest steps, so its template needs {steps}".into(),
            ));
        }
        if max_steps.is_some() && no_solution.is_none() {
            return Err(Error::Usage(
                "--max-steps needs --otherwise, for a board that is beyond it".into(),
            ));
        }
        Ok(Self {
            title: "Sliding Tiles".into(),
            puzzle: Some(puzzle.clone()),
            format: Format::Counted,
            question: AnswerForm::Steps {
                limit: max_steps.unwrap_or(u32::MAX),
            },
            answer,
            no_solution,
            max_cases: MIN_CASE_LIMIT,
            max_side: 0,
            deepest: None,
        })
    }

    /// The most steps that an answer may have.
    pub(super) fn max_steps(&self) -> Option<u32> {
        match self.question {
            AnswerForm::Steps { limit } => Some(limit).filter(|&limit| limit < u32::MAX),
            AnswerForm::Moves { longest, .. } => longest,
            _ => None,
        }
    }

    /// A whole C++ program: this problem's constants, the rules that all its programs share, and `body`.
    pub(super) fn program(&self, body: &str) -> String {
        let headers = "algorithm array climits cmath cstdint deque fstream iostream iterator memory numeric set sstream string unordered_map vector";
        let mut text: String = headers
            .split(' ')
            .map(|name| format!("#include <{name}>\n"))
            .collect();
        text += "using namespace std;\n\nenum Question { STEPS, MOVES, FARTHEST, SOLVABLE };\n";
        let mut constant =
            |declaration: &str, value: String| _ = writeln!(text, "const {declaration} = {value};");
        let list = |items: Vec<String>| format!("{{{}}}", items.join(", "));
        let (judge, goal) = (
            self.format.judge(),
            self.puzzle.as_ref().map(Puzzle::goal).unwrap_or_default(),
        );
        let cells = self
            .puzzle
            .iter()
            .flat_map(|puzzle| (0..goal.len()).map(|cell| puzzle.shape().position(cell)));
        let question = match self.question {
            AnswerForm::Steps { .. } => "STEPS",
            AnswerForm::Moves { .. } => "MOVES",
            AnswerForm::Farthest => "FARTHEST",
            AnswerForm::Word(_) => "SOLVABLE",
        };
        constant("Question QUESTION", question.into());
        constant(
            "vector<int> GOAL",
            list(goal.iter().map(u32::to_string).collect()),
        );
        constant(
            "vector<pair<int, int>> CELLS",
            list(
                cells
                    .map(|(row, col)| format!("{{{row}, {col}}}"))
                    .collect(),
            ),
        );
        constant(
            "int MAX_STEPS",
            self.max_steps()
                .map_or("INT_MAX - 2".into(), |steps| steps.to_string()),
        );
        constant("int MAX_SIDE", self.max_side.to_string());
        constant("size_t MAX_CASES", self.max_cases.to_string());
        constant(
            "bool HAS_COUNT",
            judge.is_none_or(Judge::has_count).to_string(),
        );
        constant(
            "bool FOLLOWS_EMPTY_LINE",
            judge
                .is_some_and(|judge| judge.case_style.follows_empty_line)
                .to_string(),
        );
        constant(
            "bool IS_ONE_LINE",
            judge
                .is_some_and(|judge| judge.case_style.is_one_line)
                .to_string(),
        );
        constant(
            "bool SEPARATES_ANSWERS",
            judge
                .is_some_and(|judge| judge.separates_answers)
                .to_string(),
        );
        constant(
            "string END_MARK",
            literal(judge.and_then(Judge::end_mark).unwrap_or_default()),
        );
        constant("string LETTERS", literal(self.question.letters()));
        constant("string ANSWER", literal(&self.answer));
        constant(
            "string NO_SOLUTION",
            literal(self.no_solution.as_deref().unwrap_or_default()),
        );
        format!(
            "{text}\n{}\n{body}",
            include_str!("../../../data/contest/rules.cpp")
        )
    }
}

/// A string in C++. An octal escape has three digits at most, so it takes in nothing that follows it.
fn literal(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
