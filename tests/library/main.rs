//! The library, through its public API alone.

mod batches;
mod errors;
mod hints;
mod layout;
#[cfg(target_os = "linux")]
mod limits;
mod moves;
mod released;
mod spans;

use slidemill::{Goal, Puzzle, Settings, Shape, Solver};

/// A solver that stores no tables.
fn solver(threads: usize) -> Solver {
    let mut settings = Settings::default();
    settings.threads = threads.try_into().ok();
    settings.cache = None;
    Solver::new(settings)
}

fn rectangle(rows: usize, cols: usize) -> Puzzle {
    let shape = Shape::rectangle(rows, cols).unwrap();
    Puzzle::new(shape, &Goal::Last).unwrap()
}

/// The board after so many moves from the goal, which `seed` chooses.
fn scrambled(puzzle: &Puzzle, steps: usize, mut seed: u64) -> Vec<u32> {
    let mut tiles = puzzle.goal();
    for _ in 0..steps {
        // This is Knuth's linear congruential generator, whose high bits are the most random.
        seed = seed
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        let moves = puzzle.legal_moves(&tiles).unwrap();
        let choice = (seed >> 33) as usize % moves.len();
        puzzle.apply(&mut tiles, moves[choice]).unwrap();
    }
    tiles
}
