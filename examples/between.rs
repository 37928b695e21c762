//! Finds the distance between pairs of random boards. Each case of the batch has a goal of its own.
//!
//! Run it with `cargo run --example between`.

use slidemill::{Boards, Puzzle, Query, Recipe, Solver};

fn main() -> slidemill::Result<()> {
    let (solver, puzzle): (_, Puzzle) = (Solver::default(), "1 2 3/4 5 6/7 8 0".parse()?);
    let random = Recipe::new(puzzle.clone(), 10).generate(&solver, &Boards::new(), &())?;
    let cells = puzzle.shape().cells();
    let pairs = Vec::from_iter(
        random
            .tiles
            .chunks(2 * cells)
            .map(|pair| pair.split_at(cells)),
    );

    let mut boards = Boards::new();
    for (start, goal) in &pairs {
        boards.push(&puzzle.with_goal(goal)?, start);
    }
    for ((start, goal), answer) in pairs
        .iter()
        .zip(solver.solve(&boards, &Query::default(), &())?.iter())
    {
        println!(
            "{start:?} to {goal:?}: {}",
            answer.moves(None)?.unwrap_or_default()
        );
    }
    Ok(())
}
