//! Reads cases in any format from standard input, and prints the mean length of their solutions.
//!
//! Run it with `cargo run --example mean_steps < data/boards.csv`.

use slidemill::{CaseReader, Input, Query, Solver};

fn main() -> slidemill::Result<()> {
    let (solver, mut query) = (Solver::default(), Query::default());
    // Lengths alone are found faster than moves.
    query.moves = false;
    let (mut solved, mut steps) = (0_u64, 0_u64);
    for batch in CaseReader::new(std::io::stdin(), "stdin", &Input::default())? {
        for answer in solver.solve(&batch?.boards, &query, &())?.iter() {
            match answer.steps() {
                Some(length) => (solved, steps) = (solved + 1, steps + u64::from(length)),
                None => eprintln!(
                    "left out: {}",
                    answer.error().unwrap_or(answer.status().to_string())
                ),
            }
        }
    }
    println!(
        "{solved} boards were solved, in {:.2} steps on average",
        steps as f64 / solved.max(1) as f64
    );
    Ok(())
}
