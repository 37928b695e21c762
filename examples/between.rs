//! Finds the distance between pairs of random boards. Each case of the batch has a goal of its own.
//!
//! Run it with `cargo run --example between`.

use slidemill::{Boards, Puzzle, Query, Recipe, Solver};

fn main() -> slidemill::Result<()> {
    let solver = Solver::default();
    let puzzle: Puzzle = "1 2 3/4 5 6/7 8 0".parse()?;
    let random = Recipe::new(puzzle.clone(), 10).generate(&solver, &Boards::new(), &())?;

    // The tiles of all the boards are in one list. Each two boards are a start and its goal.
    let cells = puzzle.shape().cells();
    let mut pairs = Vec::new();
    let mut boards = Boards::new();
    for pair in random.tiles.chunks(2 * cells) {
        let (start, goal) = pair.split_at(cells);
        boards.push(&puzzle.with_goal(goal)?, start);
        pairs.push((start, goal));
    }

    let answers = solver.solve(&boards, &Query::default(), &())?;
    for ((start, goal), answer) in pairs.iter().zip(answers.iter()) {
        let moves = answer.moves(None)?.unwrap_or_default();
        println!("{start:?} to {goal:?}: {moves}");
    }
    Ok(())
}
