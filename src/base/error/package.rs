//! A contest problem's package cannot be made.

use super::mistakes;
use crate::base::OptionName::{Goal, Package, Puzzle, Template, To};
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
    }
}
