//! A problem's statement, in LaTeX.

use super::problem::{CASE, Problem, VALUE};
use crate::contest::{AnswerForm, Judge};

/// Some text of an input or output, with `value` where the answer itself goes.
fn code(text: &str, value: &str) -> String {
    let escaped = text
        .chars()
        .map(|letter| match letter.to_string().as_str() {
            CASE => "$k$".into(),
            VALUE => value.into(),
            "\\" => "\\textbackslash{}".into(),
            "~" => "\\textasciitilde{}".into(),
            "^" => "\\textasciicircum{}".into(),
            "#" | "$" | "%" | "&" | "_" | "{" | "}" => format!("\\{letter}"),
            // Two of these in a row would become one ligature.
            "-" | "`" | "'" | "<" | ">" | "," => format!("{letter}{{}}"),
            other => other.into(),
        });
    format!("\\texttt{{{}}}", escaped.collect::<String>())
}

impl Problem {
    pub(super) fn statement(&self) -> String {
        let (title, rules, input, output) =
            (&self.title, self.rules(), self.input(), self.output());
        format!(
            "\\problemname{{{title}}}\n\n{rules}\n\\section*{{Input}}\n\n{input}\n\n\\section*{{Output}}\n\n{output}\n"
        )
    }

    fn rules(&self) -> String {
        let step =
            "In one step, a tile slides up, down, left or right into a blank cell next to it.";
        let Some(puzzle) = &self.puzzle else {
            return format!(
                "A board has $N$ rows of $N$ cells. One cell is blank, and the others hold the tiles $1$ to $N^2 - 1$.\n{step}\n\
                 The board is solved when its tiles are in order, row by row, and its last cell is blank.\n"
            );
        };
        let blanks = if puzzle.blanks() == 1 {
            "one is".into()
        } else {
            format!("{} are", puzzle.blanks())
        };
        let board = format!(
            "A board has {} cells, of which {blanks} blank. Each other cell holds a numbered tile.\n{step}\n",
            puzzle.cells()
        );
        if self.question == AnswerForm::Farthest {
            return board
                + "The cells form a square. The distance between two boards is the fewest steps that turn one into the other.\n";
        }
        let width = puzzle.label(puzzle.tiles() as u32).to_string().len();
        let row = |row: &str| {
            Vec::from_iter(row.split(' ').map(|cell| format!("{cell:>width$}"))).join(" ") + "\n"
        };
        let drawing: String = puzzle.to_string().split('/').map(row).collect();
        let holes = if puzzle.shape().is_rectangle() {
            ""
        } else {
            " and a dot is a place with no cell"
        };
        format!(
            "{board}This is the solved board, where 0 is a blank{holes}:\n\n\\begin{{verbatim}}\n{drawing}\\end{{verbatim}}\n"
        )
    }

    fn input(&self) -> String {
        let (judge, most) = (self.format.judge(), self.max_cases);
        let mut lines = vec![match judge.and_then(Judge::end_mark) {
            Some(mark) => {
                format!("The input has from $1$ to ${most}$ boards, and then a line with ${mark}$.")
            }
            None if judge.is_some_and(Judge::has_single_case) => "The input is one board.".into(),
            None => format!("The first line has the number of boards, from $1$ to ${most}$."),
        }];
        let style = judge.map(|judge| judge.case_style);
        lines.extend(
            style
                .filter(|style| style.follows_empty_line)
                .map(|_| "An empty line comes before each board.".into()),
        );
        lines.extend(self.puzzle.is_none().then(|| {
            format!(
                "Each starts with a line with $N$, from $2$ to ${}$.",
                self.max_side
            )
        }));
        lines.push(match style.is_some_and(|style| style.is_one_line) {
            true => "A board is one line that lists its cells row by row, with \\texttt{x} for the blank.".into(),
            false => "A board has a line for each row, which lists that row's cells from left to right, with $0$ for a blank.".into(),
        });
        lines.extend(
            self.deepest.map(|steps| {
                format!("Every board that can be solved needs at most ${steps}$ steps.")
            }),
        );
        lines.join("\n")
    }

    fn output(&self) -> String {
        let letters = Vec::from_iter(
            self.question
                .letters()
                .chars()
                .map(|letter| format!("\\texttt{{{letter}}}")),
        );
        let moves = format!(
            "Write each step as {}, where the blank goes up, down, left or right, with no spaces.",
            letters.join(", ")
        );
        let within = self
            .max_steps()
            .map(|steps| format!(" within ${steps}$ steps"))
            .unwrap_or_default();
        let mut lines = vec![match self.question {
            AnswerForm::Steps { .. } => {
                format!(
                    "For each board, print a line {}, where $s$ is the fewest steps that solve it.",
                    code(&self.answer, "$s$")
                )
            }
            AnswerForm::Moves { .. } => format!(
                "For each board, print a line with any sequence of steps that solves it{within}.\n{moves}"
            ),
            AnswerForm::Word(word) => {
                format!(
                    "For each board, print a line {} if it can be solved.",
                    code(word, "")
                )
            }
            AnswerForm::Farthest => format!(
                "For each board, print a line {}, then any board at the greatest distance from it, laid out as in the input,\n\
                 then a line with a shortest sequence of steps that leads there, and then an empty line.\n{moves}",
                code(self.answer.lines().next().unwrap_or_default(), "")
            ),
        }];
        let limit = if let AnswerForm::Steps { .. } = self.question {
            within.as_str()
        } else {
            ""
        };
        let denial = self.no_solution.as_ref().map(|words| {
            format!(
                "If it cannot be solved{limit}, print {} instead.",
                code(words, "")
            )
        });
        lines.extend(denial);
        let is_numbered = self
            .no_solution
            .iter()
            .chain([&self.answer])
            .any(|text| text.contains(CASE));
        lines.extend(
            is_numbered.then(|| "Here $k$ is the number of the board, counting from $1$.".into()),
        );
        let is_separated = self
            .format
            .judge()
            .is_some_and(|judge| judge.separates_answers);
        lines.extend(is_separated.then(|| "Print an empty line between two answers.".into()));
        lines.join("\n")
    }
}
