//! Options that do not go together, whatever the input is.

use super::{PuzzleError, mistakes};
use crate::base::OptionName::{
    Blank, BoardColumn, Columns, Compact, Delimiter, EachStep, Effort, Goal, GoalColumn, Header,
    Metric, Notation, Otherwise, Prompt, PromptFile, Puzzle, ScrambleColumn, Shard, Template, To,
    Unsolvable,
};
use crate::base::{Message, OptionName, message};

mistakes! {
    /// Options contradict each other, or do not suit the job.
    OptionsError {
        /// An option that was given by its name has a value that cannot be read.
        BadValue { option: String, value: String, cause: Message } =>
            message!("bad {option} {value:?}: ", cause),
        /// The job has no option of this name.
        UnknownOption { option: String } => message!("there is no option {option}"),
        /// Arguments that another program passes on cannot be parsed.
        Unparsed { cause: String } => message!(cause),
        /// The goal cannot be read.
        BadGoal { cause: PuzzleError } => message!("in ", Goal, ": ", cause),
        /// A job that reads no boards has not been told its puzzle.
        NoPuzzle => message!("name the puzzle with ", Puzzle, ", or draw it with ", Goal),
        /// A job that reads no file of boards is told that each board is followed by its goal.
        NextGoalWithoutFile => message!("the goal next is only for a file of boards and their goals"),
        /// There is both one goal for all cases and a column of goals.
        TwoGoals => message!(Goal, " and ", GoalColumn, " both say what the goal is: give one of them"),
        /// The delimiter could not tell the fields of CSV apart.
        UnusableDelimiter => message!(Delimiter, " must be ASCII, and no quote or line break"),
        /// Options for CSV are given with another format.
        OnlyForCsv { format: &'static str } =>
            message!(Header, " and ", Delimiter, " are for CSV, and not for {format}"),
        /// A blank is named for a format that fixes how it is written.
        FixedBlank { format: &'static str } =>
            message!("{format} has a blank of its own: leave ", Blank, " out"),
        /// The job has nothing to put in a column.
        NoSuchColumn { job: &'static str, column: &'static str } =>
            message!("{job} has no column {column}"),
        /// A column names a file, but the cases are in memory.
        ColumnNeedsFiles { column: &'static str } =>
            message!("only the slidemill command has the column {column}"),
        /// An option of `solve` is given to another job.
        OnlyForSolve { option: OptionName, job: &'static str } =>
            message!(option, " is for solve, and not for {job}"),
        /// An approximate search is asked about the optimal solutions.
        NeedsOptimalSearch => message!(
            "best_moves and solutions are about optimal solutions, so they cannot be had with ",
            Effort
        ),
        /// A job, a column or an option has no meaning yet in the multi-tile metric.
        NotInMultiTileMetric { what: Message } =>
            message!(what, " cannot be used with ", Metric.set_to("multi")),
        /// A job, a column or an option needs tiles that all differ.
        NotWithRepeatedTiles { what: Message } =>
            message!(what, " cannot be used with a goal that has repeated tiles"),
        /// A format or an option needs tiles that are numbers.
        NotWithNamedTiles { what: Message } =>
            message!(what, " cannot be used with a goal whose tiles are words"),
        /// The cases are scrambles, but nothing says which goal they start from.
        ScrambleWithoutPuzzle => message!(
            "a scramble starts from the goal: name the puzzle with ", Puzzle, ", or draw it with ", Goal
        ),
        /// There is both a column of boards and one of scrambles.
        BoardsAndScrambles =>
            message!(BoardColumn, " and ", ScrambleColumn, " both say where the cases are: give one of them"),
        /// A column of scrambles is named for the format that has one on each line.
        ScramblesInLinesAndColumn => message!(
            OptionName::From.set_to("scramble"), " reads a scramble on each line: leave it out for ", ScrambleColumn
        ),
        /// Scrambles are asked for, but some boards are to be unsolvable.
        ScrambleOfUnsolvable =>
            message!("no scramble leads to an unsolvable board: leave out the scrambles or ", Unsolvable),
        /// A column of `generate` has a value only with an option that is not given.
        ColumnNeedsOption { column: &'static str, option: OptionName } =>
            message!("the column {column} needs ", *option),
        /// There is a line for cases with no solution, but none for the others.
        OtherwiseWithoutTemplate => message!(Otherwise, " needs ", Template),
        /// A template is given with options that choose another layout.
        TemplateWithLayout => message!(
            Template, " says all that is written: leave out ", To, ", ", Columns, " and ", EachStep
        ),
        /// A shard of a template's text would have no fixed number of lines for a case.
        ShardNeedsFixedLines => message!(
            "merge finds a case by counting lines: with ", Shard, ", give ", Template, " and ", Otherwise,
            " equally many, and fix those of {{grid}} with ", Puzzle
        ),
        /// A judge's text is asked for with options that would change it.
        JudgeTextWithLayout => message!(
            "judge text is fixed: ", Columns, ", ", Notation, ", ", Compact, " and ", EachStep,
            " need a table, such as ", To.set_to("csv")
        ),
        /// A shard would have several rows for a case, and no column that tells how many.
        ShardNeedsSteps => message!(
            "merge finds a case's rows by their steps: with ", EachStep, " and ", Shard,
            ", add steps to ", Columns
        ),
        /// A judge's text is asked of a job whose results are always a table.
        NoJudgeText { job: &'static str } =>
            message!("{job} has no judge text: use a table, such as ", To.set_to("csv")),
        /// A job that cannot be split is given a shard.
        NoShards { job: &'static str } => message!("a {job} has no shards"),
        /// An option adds a column, but the format has only boards.
        NoColumnFor { option: OptionName, format: &'static str } =>
            message!("{format} has no column for ", *option, ": use a table, such as ", To.set_to("csv")),
        /// There is both the built-in prompt and the user's own.
        TwoPrompts => message!(Prompt, " and ", PromptFile, " both say what the prompt is: give one of them"),
        /// The file of a prompt is no template.
        BadPromptFile { file: String, cause: Message } => message!("{file}: ", cause),
        /// Shards are asked for in a format with a count or an end mark.
        FormatCannotBeMerged { format: &'static str } =>
            message!("{format} cannot be merged: ", Shard, " needs a table, lines, scramble or poj1077"),
        /// A checker has not been given the files that its contest system passes.
        CheckerFiles { usage: &'static str } => message!("the files must be {usage}"),
        /// A format cannot hold boards of this shape.
        ShapeDoesNotFit { format: &'static str, held: String, shape: String } =>
            message!("{format} holds {held} boards, not {shape}: change ", Puzzle, " or ", To),
    }
}
