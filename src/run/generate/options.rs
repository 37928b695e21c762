//! The options of `generate`.

use std::path::PathBuf;
use std::time::Duration;

use crate::base::Result;
use crate::base::error::OptionsError;
#[cfg(feature = "cli")]
use crate::base::names::one_of;
use crate::columns::{GeneratedColumn, GeneratedColumns, Prompt};
use crate::engine::generate::Recipe;
use crate::engine::puzzle::{MoveStyle, Notation, Puzzle};
use crate::read::{Encoding, Format, PuzzleOptions, read_text};
use crate::run::{Destination, Lengths, Limit};

/// Seeded cases, written in an input format. Memory is flat unless the boards are to be unique.
/// Each field is an option of the command, with its help.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub struct GenerateRun {
    /// The puzzle.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(skip)]
    pub puzzle: PuzzleOptions,

    /// How many boards to make. With --package, how many random boards to add to its edge cases,
    /// which is 20 unless this is given
    #[cfg_attr(feature = "cli", arg(short = 'n', long, value_parser = whole_number))]
    pub count: u64,

    /// The same seed gives the same boards, on any machine and in any release
    #[cfg_attr(feature = "cli", arg(long, default_value_t = 0, value_parser = whole_number))]
    pub seed: u64,

    /// Make boards whose shortest solution has D steps. A range or a list, such as 5,10,15..20,
    /// gives equally many at each, and the seed chooses among more depths than boards [default: any
    /// solvable board]
    #[cfg_attr(feature = "cli", arg(long, value_name = "D|A..B|LIST"))]
    pub depth: Option<Lengths>,

    /// Make each board by N random moves from the goal, none of which undoes the last. It may have
    /// a shorter solution. This works at any size
    #[cfg_attr(feature = "cli", arg(long, value_name = "N|A..B|LIST"))]
    pub walk: Option<Lengths>,

    /// Never make the same board twice
    #[cfg_attr(feature = "cli", arg(long))]
    pub unique: bool,

    /// With --unique, let a depth that has too few boards give all that it has
    #[cfg_attr(feature = "cli", arg(long))]
    pub at_most: bool,

    /// Start each row with an id, which depends only on the board and the goal
    #[cfg_attr(feature = "cli", arg(long))]
    pub id: bool,

    /// The columns to write, in this order. A scramble is some moves that lead from the goal to the
    /// board [default: board, and steps or walk]
    #[cfg_attr(feature = "cli", arg(long, value_name = "A,B", value_delimiter = ','))]
    #[cfg_attr(feature = "cli", arg(value_parser = one_of::<GeneratedColumn>(GeneratedColumn::NAMES)))]
    pub columns: Vec<GeneratedColumn>,

    /// Add a column prompt, with the whole task for a model in plain English. verify --extract auto
    /// finds the answer that it asks for
    #[cfg_attr(feature = "cli", arg(long))]
    pub prompt: bool,

    /// Add a column prompt from the template in FILE, which may have {grid} and {goal_grid} for the
    /// board and the goal in rows, and {board} and {goal} for them on one line
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    #[serde(skip)]
    pub prompt_file: Option<PathBuf>,

    /// How scrambles are written, and how --prompt asks for moves: blank says where the blank goes (RD), tile where
    /// the tile goes (LU), numbered names the tile too (5L 8U), and number names only the tile (5
    /// 8) [default: blank, or numbered if there are several blanks]
    #[cfg_attr(feature = "cli", arg(long, value_parser = one_of::<Notation>(Notation::NAMES)))]
    pub notation: Option<Notation>,

    /// Write each run of moves in one direction as its letter and its length, as in R2U3L
    #[cfg_attr(feature = "cli", arg(long))]
    pub compact: bool,

    /// Never make a board that is in FILE, which may be in any input format, or a folder. The
    /// option may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    #[serde(skip)]
    pub exclude: Vec<PathBuf>,

    /// The encoding of the files to exclude and of the prompt's file, if they have no byte order
    /// mark, such as gbk or utf-16le
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "NAME", default_value = "utf-8")
    )]
    #[serde(skip)]
    pub encoding: Encoding,

    /// The share of the boards that cannot reach the goal, from 0 to 1
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "FRACTION", default_value_t = 0.0)
    )]
    pub unsolvable: f64,

    /// Make each unsolvable board from a solvable one by swapping two neighbouring tiles, so that
    /// it looks no more scrambled than the others. This is the default with --depth or --walk
    #[cfg_attr(feature = "cli", arg(long, value_name = "yes|no", num_args = 0..=1, require_equals = true))]
    #[cfg_attr(
        feature = "cli",
        arg(default_missing_value = "yes", hide_possible_values = true)
    )]
    #[cfg_attr(feature = "cli", arg(value_parser = clap::builder::BoolishValueParser::new()))]
    pub disguise: Option<bool>,

    /// The format of the cases. Names such as hdu3095 are those of judges, which are programming
    /// contest problems [default: from the extension of -o, or csv]
    #[cfg_attr(feature = "cli", arg(long = "to", value_name = "FORMAT", value_parser = one_of::<Format>(Format::NAMES)))]
    #[serde(rename = "to")]
    pub format: Option<Format>,

    /// Stop with an error if the search for one board of a --depth takes longer than this
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "SECONDS|none", default_value = "60")
    )]
    #[serde(skip)]
    pub time_limit: Limit<Duration>,

    /// Where the cases go.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(skip)]
    pub destination: Destination,
}

impl GenerateRun {
    /// A run that writes the boards of a recipe as CSV, to the caller's stream.
    pub fn new(recipe: Recipe) -> Self {
        let listed = |lengths: Vec<u32>| (!lengths.is_empty()).then_some(Lengths(lengths));
        Self {
            puzzle: recipe.puzzle.into(),
            count: recipe.count,
            seed: recipe.seed,
            depth: listed(recipe.depths),
            walk: listed(recipe.walks),
            unique: recipe.unique,
            at_most: recipe.at_most,
            id: recipe.id,
            columns: if recipe.scrambles {
                vec![GeneratedColumn::Board, GeneratedColumn::Scramble]
            } else {
                Vec::new()
            },
            prompt: false,
            prompt_file: None,
            notation: None,
            compact: false,
            exclude: Vec::new(),
            encoding: Encoding::default(),
            unsolvable: recipe.unsolvable,
            disguise: recipe.disguise,
            format: None,
            time_limit: recipe.time_limit.into(),
            destination: Destination::default(),
        }
    }

    /// Which boards it makes. It is an error if it names no puzzle.
    pub fn recipe(&self) -> Result<Recipe> {
        let listed =
            |lengths: &Option<Lengths>| lengths.clone().map_or_else(Vec::new, |lengths| lengths.0);
        let mut recipe = Recipe::new(self.resolved_puzzle()?, self.count);
        recipe.seed = self.seed;
        recipe.depths = listed(&self.depth);
        recipe.walks = listed(&self.walk);
        recipe.unique = self.unique;
        recipe.at_most = self.at_most;
        recipe.id = self.id;
        recipe.scrambles = self.asked_columns().contains(&GeneratedColumn::Scramble);
        recipe.unsolvable = self.unsolvable;
        recipe.disguise = self.disguise;
        recipe.time_limit = self.time_limit.most();
        Ok(recipe)
    }

    /// The columns that it is asked for. With none, it has the usual ones.
    fn asked_columns(&self) -> &[GeneratedColumn] {
        match self.format {
            Some(Format::Scramble) => &[GeneratedColumn::Scramble],
            _ => &self.columns,
        }
    }

    /// What it writes of each board, if the output `is_table` or not. `recipe` is its own.
    #[doc(hidden)]
    pub fn columns_for(&self, recipe: &Recipe, is_table: bool) -> Result<GeneratedColumns> {
        let style = MoveStyle {
            notation: self.notation,
            is_compact: self.compact,
        };
        let prompt = self.prompt_for(recipe)?;
        GeneratedColumns::new(recipe, self.asked_columns(), style, prompt, is_table)
    }

    /// The template of its column `prompt`, if it has that.
    fn prompt_for(&self, recipe: &Recipe) -> Result<Option<Prompt>> {
        let notation = recipe.puzzle.notation(self.notation)?;
        match (self.prompt, &self.prompt_file) {
            (false, None) => Ok(None),
            (true, None) => {
                let may_be_unsolvable = recipe.unsolvable > 0.0;
                Ok(Some(Prompt::built_in(
                    &recipe.puzzle,
                    notation,
                    may_be_unsolvable,
                )))
            }
            (false, Some(path)) => match read_text(path, self.encoding)?.parse() {
                Ok(prompt) => Ok(Some(prompt)),
                Err(error) => {
                    let file = path.display().to_string();
                    let cause = error.message();
                    Err(OptionsError::BadPromptFile { file, cause }.into())
                }
            },
            (true, Some(_)) => Err(OptionsError::TwoPrompts.into()),
        }
    }

    /// The puzzle that is named, or else that of the judge whose format is written.
    fn resolved_puzzle(&self) -> Result<Puzzle> {
        if self.puzzle.named()?.is_none()
            && let Some(judge) = self.format.and_then(Format::judge)
            && let Some(shape) = judge.shape()
        {
            return Ok(self.puzzle.catalog(None)?.puzzle_for(shape.widths())?);
        }
        self.puzzle.required()
    }
}

#[cfg(feature = "cli")]
fn whole_number(text: &str) -> Result<u64, crate::base::error::ValueError> {
    text.parse()
        .map_err(|_| crate::base::error::ValueError::NotWholeNumber)
}
