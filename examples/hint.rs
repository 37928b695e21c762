//! Plays a few moves of a game, and then shows the player the shortest way home.
//!
//! Run it with `cargo run --example hint`.

use slidemill::{Puzzle, Solver};

fn main() -> slidemill::Result<()> {
    let puzzle: Puzzle = "1 2 3/4 5 6/7 8 0".parse()?;
    let mut tiles = puzzle.goal();
    for choice in [0, 0, 1, 2, 0, 2] {
        let legal = puzzle.legal_moves(&tiles)?;
        puzzle.apply(&mut tiles, legal[choice % legal.len()])?;
    }
    println!("the board is {tiles:?}");

    let moves = Solver::default()
        .solve_board(&puzzle, &tiles)?
        .expect("legal moves can be undone");
    for step in moves {
        puzzle.apply(&mut tiles, step)?;
        let tile = step.tile();
        let direction = step.direction();
        println!("slide tile {tile} {direction:?}, which gives {tiles:?}");
    }
    Ok(())
}
