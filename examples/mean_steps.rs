//! Reads cases in any format from standard input, and prints the mean length of their solutions.
//!
//! Run it with `cargo run --example mean_steps < data/boards.csv`.

use std::io;

use slidemill::{CaseReader, Input, Query, Solver};

fn main() -> slidemill::Result<()> {
    let solver = Solver::default();
    let mut query = Query::default();
    // Lengths alone are found faster than moves.
    query.moves = false;

    let mut solved = 0_u64;
    let mut total_steps = 0_u64;
    for batch in CaseReader::new(io::stdin(), "stdin", &Input::default())? {
        let boards = batch?.boards;
        let answers = solver.solve(&boards, &query, &())?;
        for answer in answers.iter() {
            if let Some(steps) = answer.steps() {
                solved += 1;
                total_steps += u64::from(steps);
            } else {
                let reason = answer.error().unwrap_or(answer.status().to_string());
                eprintln!("left out: {reason}");
            }
        }
    }

    let mean = total_steps as f64 / solved.max(1) as f64;
    println!("{solved} boards were solved, in {mean:.2} steps on average");
    Ok(())
}
