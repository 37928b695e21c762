//! Answers cannot be found in their input, or paired with their cases.

use super::mistakes;
use crate::base::OptionName::{
    Columns, Extract, IdColumn, MovesColumn, Restart, Resume, Shard, StepsColumn, Template, Turns,
};
use crate::base::message;
use crate::base::text::quoted;

mistakes! {
    /// Answers cannot be found in their input, or paired with their cases.
    AnswersError {
        /// Another of these mistakes is in a file. For a table in memory, it stands alone.
        InFile { file: String, cause: Box<AnswersError> } => message!("{file}: ", cause.message()),

        /// The column that is named for the moves does not exist.
        NoSuchMovesColumn { name: String } =>
            message!(MovesColumn, " {name:?} is not among the columns"),
        /// The column that is named for the step counts does not exist.
        NoSuchStepsColumn { name: String } =>
            message!(StepsColumn, " {name:?} is not among the columns"),
        /// No column is named for the answers, and none has a usual name.
        NoColumnNamed => message!(
            "no column is called moves or steps: name one with ", MovesColumn, " or ", StepsColumn
        ),
        /// A program that is being timed has written no column with a usual name.
        NoUsualColumn => message!("no column is called moves or steps"),
        /// Two columns could each hold the answers.
        AmbiguousColumn { one: Vec<u8>, other: Vec<u8> } => message!(
            "the answers could be in the column ", quoted(one), " or in ", quoted(other),
            ": name theirs with ", MovesColumn, ", or with ", StepsColumn,
            " if they are step counts"
        ),
        /// Answers are to be found within replies, but the only column may be the cases' own key.
        NothingToExtract => message!(
            Extract, " has only a column of steps to work on, which may be the key: name the \
             column of the replies with ", MovesColumn, ", or with ", StepsColumn,
            " if they give step counts"
        ),
        /// A program that is being timed has only copied its input's columns.
        OnlyCopiedColumns { file: String } => message!(
            "{file} repeats the cases' columns, and adds none called moves, steps, result_moves or \
             result_steps"
        ),
        /// There is no file of answers, and the cases have no columns that could hold them.
        NoAnswers { file: String, format: &'static str } =>
            message!("{file} is read as {format}, which has no answers: give their file after it"),
        /// A JSON object has a key that the first ones lack, so a join has no column for it.
        LateKey { file: String, key: String } => message!(
            "{file}: the key {key:?} is in none of the first records, so it has no column: add it \
             to the first one"
        ),

        /// Answers that go with the boards by their order are more or fewer than those.
        UnequalCounts { boards: usize, answers: usize } =>
            message!("there are {boards} boards, but {answers} answers"),
        /// A column shows that an answer is for another case than the one in its place.
        Misplaced { file: Option<String>, answer: u64, column: String, difference: String } =>
            message!(
                match file {
                    Some(file) => format!("{file} is "),
                    None => "the answers are ".into(),
                },
                out_of_order(*answer, column, difference),
                ": to join them by that column, use ", IdColumn.set_to(column)
            ),
        /// A program that is being timed has not kept the order of its cases.
        MisplacedInTimedOutput { file: String, answer: u64, column: String, difference: String } =>
            message!("{file} is ", out_of_order(*answer, column, difference)),
        /// Answers go with the cases by their order, but are in several files.
        SeveralFilesWithoutId => message!(
            "several files of answers need ", IdColumn, ", to say which case each answer is for"
        ),
        /// A join is asked for, but there is no file of answers.
        NothingToJoin => message!(IdColumn, " joins two files: give the answers after the cases"),
        /// A join is asked for, but there are no cases.
        NoCasesToJoin => message!("there are no cases to join the answers to"),
        /// A file lacks the column of a join.
        NoSuchIdColumn { file: String, name: String } =>
            message!("{file}: ", IdColumn, " {name:?} is not among the columns"),
        /// One of two tables in memory lacks the column of a join.
        IdColumnNotShared { name: String } =>
            message!(IdColumn, " {name:?} must be a column of both the cases and the answers"),
        /// Two cases of a join have the same id, or with no `id`, the same board.
        RepeatedId { earlier: usize, later: usize, id: Option<Vec<u8>> } => message!(
            "cases {earlier} and {later} have the same ",
            match id {
                Some(id) => format!("id {}", quoted(id)),
                None => "board".into(),
            },
            ", so ", IdColumn, " cannot tell their answers apart"
        ),
        /// The cases of a join are in files of different formats.
        CasesInTwoFormats { first: String, other: String } => message!(
            "{first} and {other} have different formats, and ", IdColumn,
            " needs all the cases in one"
        ),

        /// A list of replies comes after the columns were chosen for answers that had none.
        LateList { file: String, answer: u64 } => message!(
            "{file}: answer {answer} is a list of replies, and the first answers had none, so \
             there is no column for their numbers: give ",
            Columns.set_to("sample,verdict,steps,optimal_steps,detail")
        ),
        /// A shard has a list of replies, and no column that tells their rows apart.
        ShardNeedsSample { file: String, answer: u64 } => message!(
            "{file}: answer {answer} is a list of replies, and merge needs their numbers: add \
             sample to ", Columns
        ),
        /// The run to be resumed is of a release that took a list of replies for one answer.
        ResumedWithoutSamples => message!(
            "cannot resume: the earlier run graded each list of replies as one answer; ", Restart,
            " discards it"
        ),

        /// Standard input is given for two of the files.
        TwoStandardInputs =>
            message!("two files of cases or answers cannot both be standard input"),
        /// A part of a run is asked for, but its answers and another input are pipes.
        OnlyPipes =>
            message!(Resume, " and ", Shard, " need the cases or the answers in a regular file"),
        /// A template is given for answers that are columns.
        TemplateWithColumns => message!(
            "with ", Template,
            " the answers are a second file, which has a line for each case and no columns"
        ),
        /// A template has a column that is no answer.
        UngradedInTemplate { column: String } => message!(
            "verify cannot grade {{{column}}}: a template for it may have case, status, steps and \
             moves"
        ),
        /// A template has a column twice.
        RepeatedInTemplate => message!("for verify, a template may have each column only once"),
        /// A line of a template is too long to become a regular expression.
        TemplateTooLong => message!("a line of the template is too long for verify"),
        /// A game is to be graded, but the answers are step counts.
        TurnsWithoutMoves => message!(
            Turns, " grades moves, and not step counts: name the column of chats with ", MovesColumn
        ),

        /// A checker's cases are in a pipe.
        CheckerNeedsFile =>
            message!("a checker reads its cases twice, so they must be a regular file"),
        /// A checker is asked for a join.
        CheckerWithId => message!(
            "a checker takes answers in the order of the cases, so it has no ", IdColumn
        ),
        /// A checker finds that the jury's own answers are wrong.
        JuryAtFault { cause: String } => message!("the jury's files are at fault: {cause}"),
    }
}

impl AnswersError {
    pub(crate) fn in_file(self, file: &str) -> Self {
        Self::InFile {
            file: file.into(),
            cause: Box::new(self),
        }
    }
}

fn out_of_order(answer: u64, column: &str, difference: &str) -> String {
    format!("not in the order of the cases, since the {column} of answer {answer} is {difference}")
}
