//! The options of `verify`.

use std::path::PathBuf;
use std::time::Duration;

#[cfg(feature = "cli")]
use crate::base::names::one_of;
use crate::columns::{GradeColumn, Template};
use crate::engine::grade::{Extraction, Requirement, Rubric};
use crate::engine::puzzle::Notation;
use crate::read::Input;
use crate::run::{Destination, Limit};
use crate::write::Output;

/// Grades a file of answers against a file of cases. Each field is an option of the command, with
/// its help.
///
/// ```
/// use slidemill::{Solver, VerifyRun};
///
/// let run = VerifyRun::new("data/eleven.in".into(), Some("data/eleven.ans".into()));
/// assert!(run.execute(&Solver::default(), &mut std::io::sink(), &())?.is_perfect());
/// # Ok::<(), slidemill::Error>(())
/// ```
#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub struct VerifyRun {
    /// The cases.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub input: Input,

    /// The files of answers, or folders of them. With none, the answers are the cases' own columns.
    /// More than one file needs an `id_column`.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub answers: Vec<PathBuf>,

    /// What a correct answer is: any valid solution, an optimal one, or the canonical one that
    /// solve gives [default: the rule of the cases' judge, or else optimal]
    #[cfg_attr(feature = "cli", arg(long, value_name = "RULE", value_parser = one_of::<Requirement>(Requirement::NAMES)))]
    pub require: Option<Requirement>,

    /// How the moves are written: blank says where the blank goes (RD), tile where the tile goes
    /// (LU), numbered names the tile too (5L 8U), and number names only the tile (5 8) [default:
    /// blank, or numbered if there are several blanks]
    #[cfg_attr(feature = "cli", arg(long, value_parser = one_of::<Notation>(Notation::NAMES)))]
    pub notation: Option<Notation>,

    /// Match answers to cases by this column instead of by their order. Cases with no such column
    /// still have a board and a case number
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub id_column: Option<String>,

    /// The column that holds the moves or the replies to grade. A cell may be a chat, or a list of
    /// replies. A nested field is named by its path, such as response.choices.0.message.content
    /// [default: moves, if there is one]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub moves_column: Option<String>,

    /// The column that holds the step counts to grade [default: steps, if there is one]
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub steps_column: Option<String>,

    /// Find the answer within each reply. auto takes the last `<answer>` tag or `\boxed{}`, or else
    /// the last fenced block, or else what follows a label such as Answer:, or else the last line.
    /// A regular expression takes the first group of its last match
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "auto|REGEX", allow_hyphen_values = true)
    )]
    pub extract: Option<Extraction>,

    /// Each chat is a game, in which every message of the assistant makes the next move or moves.
    /// They are graded together, as one answer
    #[cfg_attr(feature = "cli", arg(long))]
    pub turns: bool,

    /// The answers are this text for each case, with result columns in braces and \n for a line
    /// break, such as 'Case {case}: {steps}'
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "TEXT", allow_hyphen_values = true)
    )]
    pub template: Option<Template>,

    /// With --template, the text for a case that is unsolvable or needs more than --max-steps
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "TEXT", allow_hyphen_values = true)
    )]
    pub otherwise: Option<Template>,

    /// For a board that needs more steps than this, the right answer is that it has no solution
    /// [default: 20 for hdu3095 and aoj0190, and otherwise none]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N|none"))]
    pub max_steps: Option<Limit<u32>>,

    /// If the search for a case's optimal solution takes longer than this, its verdict is gave_up
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "SECONDS|none", default_value = "60")
    )]
    pub time_limit: Limit<Duration>,

    /// The format of the grades [default: from the extension of -o, or csv]
    #[cfg_attr(feature = "cli", arg(long = "to", value_name = "FORMAT", value_parser = one_of::<Output>(Output::TABLES)))]
    #[serde(rename = "to")]
    pub output: Option<Output>,

    /// The columns of grades to write, in this order
    #[cfg_attr(feature = "cli", arg(long, value_name = "A,B", value_delimiter = ','))]
    #[cfg_attr(feature = "cli", arg(value_parser = one_of::<GradeColumn>(GradeColumn::NAMES)))]
    pub columns: Vec<GradeColumn>,

    /// Where the grades go.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(skip)]
    pub destination: Destination,

    /// Whether a checker lets a contestant's output start with a byte order mark, as testlib does.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) skips_byte_order_mark: bool,
}

impl VerifyRun {
    /// A run that writes CSV to the caller's stream, with every default. With no file of `answers`,
    /// they are columns of the `cases`.
    pub fn new(cases: PathBuf, answers: Option<PathBuf>) -> Self {
        Self {
            input: Input {
                files: vec![cases],
                ..Input::default()
            },
            answers: answers.into_iter().collect(),
            require: None,
            notation: None,
            id_column: None,
            moves_column: None,
            steps_column: None,
            extract: None,
            turns: false,
            template: None,
            otherwise: None,
            max_steps: None,
            time_limit: Rubric::default().time_limit.into(),
            output: None,
            columns: Vec::new(),
            destination: Destination::default(),
            skips_byte_order_mark: false,
        }
    }
}
