//! Whole runs, from files to files: formats, the solver and the pipeline, joined.

mod answer;
mod census;
mod chunk;
mod chunks;
mod deliver;
mod generate;
mod goal_hint;
mod input;
mod merge;
#[cfg(test)]
mod tests;
mod verify;
mod window;

pub use answer::Run;
pub use census::CensusRun;
pub use deliver::Summary;
pub use generate::{GenerateRun, Generated, Package, Recipe};
pub(crate) use goal_hint::GoalHint;
pub use input::Input;
pub use merge::merge;
pub use verify::{Claim, Grade, GradeColumn, Requirement, Rubric, Ruling, Score, Verdict, VerifyRun};
pub(crate) use window::Window;
