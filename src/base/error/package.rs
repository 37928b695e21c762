//! A contest problem's package cannot be made.

use super::mistakes;
use crate::base::OptionName::{Goal, MaxSteps, Otherwise, Package, Puzzle, Template, To};
use crate::base::message;

mistakes! {
    /// A contest problem's package cannot be made.
    PackageError {
        /// Neither a judge nor a template says what the problem is, or both do.
        NoProblem => message!(
            Package, " needs either ", To, " with a judge, or ", Template, " for a problem of your own"
        ),
        /// A puzzle is named for a judge's problem.
        PuzzleBesideJudge => message!(
            "the judge decides a package's puzzle: leave out ", Puzzle, " and ", Goal, ", or use ",
            Template, " for a problem of your own"
        ),
        /// `generate` has a template, but makes no package.
        TemplateWithoutPackage => message!("generate takes ", Template, " only with ", Package),
        /// The format that is to say what the problem is belongs to no judge.
        NotAJudge { format: &'static str } => message!(
            "{format} is not a judge's format: ", Package, " needs one, such as ", To.set_to("hdu3095"),
            ", or else ", Template
        ),
        /// A template has a column other than the case and its steps.
        ColumnInTemplate { column: String } =>
            message!("a package asks for the fewest steps, so its template cannot have {{{column}}}"),
        /// A template has a line break.
        TemplateOfSeveralLines => message!("a package's template must be one line"),
        /// A template has no place for the steps.
        TemplateWithoutSteps =>
            message!("a package asks for the fewest steps, so its template needs {{steps}}"),
        /// There is a limit on the steps, but no line for a board that needs more.
        LimitWithoutOtherwise =>
            message!(MaxSteps, " needs ", Otherwise, ", for a board that is beyond it"),
        /// A puzzle is too small to have two different tests.
        TooFewBoards { shape: String } =>
            message!("{shape} has too few boards for a sample and a secret test"),
        /// The folder's name cannot be a problem's short name.
        BadFolderName { name: String } => message!(
            "a package's folder cannot be named {name:?}, because Kattis allows only the letters a-z ",
            "and the digits 0-9 in that name"
        ),
        /// The folder has something in it.
        FolderNotEmpty { folder: String } =>
            message!("{folder} is not empty: ", Package, " overwrites nothing"),
    }
}
