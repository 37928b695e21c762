//! The `census` command.

use std::time::Instant;

use indicatif::HumanCount;

use super::ANSWERED;
use super::console::Console;
use crate::base::Result;
use crate::engine::solver::Solver;
use crate::run::CensusRun;

pub(super) fn run(run: &CensusRun, solver: &Solver, console: &Console) -> Result<u8> {
    let start = Instant::now();
    let summary = run.execute(solver, &mut console.stdout(), console)?;
    let boards = HumanCount(summary.named("boards"));
    // The first level is the goal itself.
    let depth = summary.named("levels").saturating_sub(1);
    let seconds = start.elapsed().as_secs_f64();
    console.sum_up(&format!(
        "{boards} boards within {depth} steps, in {seconds:.3} s"
    ));
    Ok(ANSWERED)
}
