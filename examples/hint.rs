//! Plays a game on a 6x6 board by following hints, with a wrong move now and then.
//!
//! Run it with `cargo run --release --example hint`.

use slidemill::{Effort, Goal, Guide, Puzzle, Query, Shape, Solver};

fn main() -> slidemill::Result<()> {
    let puzzle = Puzzle::new(Shape::rectangle(6, 6)?, &Goal::Last)?;
    let mut tiles = puzzle.goal();
    for turn in 0..400 {
        let legal = puzzle.legal_moves(&tiles)?;
        puzzle.apply(&mut tiles, legal[turn * turn / 7 % legal.len()])?;
    }
    println!("the board is {tiles:?}");

    let solver = Solver::default();
    let quickest = Effort::new(1).expect("it is a level");
    let mut guide = Guide::new(Query::approximate(quickest));
    let mut turn = 0;
    while let Some(hint) = guide.hint(&solver, &puzzle, &tiles, &())? {
        turn += 1;
        let steps = guide.steps().expect("a hint begins a solution");
        let is_ignored = turn % 10 == 0;
        let step = if is_ignored {
            puzzle.legal_moves(&tiles)?[0]
        } else {
            hint
        };
        println!("{steps} steps to go: the hint is {hint}, and the player moves {step}");
        puzzle.apply(&mut tiles, step)?;
    }
    println!("solved in {turn} turns");
    Ok(())
}
