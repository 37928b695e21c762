//! Large batches, and batches of many shapes or goals.

use std::collections::HashSet;
use std::sync::{Condvar, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use slidemill::{Answers, Boards, Error, Event, Move, Observer, Puzzle, Query, Status};

use crate::{rectangle, scrambled, solver};

fn paths(answers: &Answers) -> Vec<(Status, Option<Vec<Move>>)> {
    answers
        .iter()
        .map(|answer| (answer.status(), answer.path()))
        .collect()
}

/// Enough boards for several threads, with unsolvable and invalid ones among them.
fn large_batch() -> Boards {
    let one_blank = rectangle(2, 3);
    let two_blanks: Puzzle = "1 2 0/3 4 0".parse().unwrap();
    let mut boards = Boards::new();
    for seed in 0..50_000 {
        let puzzle = if seed % 7 == 6 {
            &two_blanks
        } else {
            &one_blank
        };
        let mut tiles = scrambled(puzzle, 8, seed as u64);
        match seed % 11 {
            // A swap of two tiles makes a board with one blank unsolvable.
            0 => tiles.swap(0, 1),
            // Neither puzzle has a tile 9.
            1 => tiles[0] = 9,
            _ => {}
        }
        boards.push(puzzle, &tiles);
    }
    boards
}

/// Holds up each thread that asks whether to stop, until three have asked.
#[derive(Default)]
struct Meeting {
    threads: Mutex<HashSet<ThreadId>>,
    arrival: Condvar,
}

impl Observer for Meeting {
    fn should_stop(&self) -> bool {
        let mut threads = self.threads.lock().unwrap();
        threads.insert(thread::current().id());
        self.arrival.notify_all();
        let patience = Duration::from_secs(60);
        let (_threads, wait) = self
            .arrival
            .wait_timeout_while(threads, patience, |threads| threads.len() < 3)
            .unwrap();
        // If three threads never come, the work is stopped, which fails the test.
        wait.timed_out()
    }
}

#[test]
fn a_large_batch_uses_every_thread_and_gets_the_answers_of_one() {
    let boards = large_batch();
    let query = Query::default();
    let one = solver(1);
    let three = solver(3);
    let solved = three.solve(&boards, &query, &Meeting::default()).unwrap();
    assert_eq!(
        paths(&solved),
        paths(&one.solve(&boards, &query, &()).unwrap())
    );
    let farthest = three
        .farthest(&boards, &query, &Meeting::default())
        .unwrap();
    assert_eq!(
        paths(&farthest),
        paths(&one.farthest(&boards, &query, &()).unwrap())
    );
    for (solvable, solved) in three.solvable(&boards).iter().zip(solved.iter()) {
        let expected = if solved.steps().is_some() {
            Status::Solvable
        } else {
            solved.status()
        };
        assert_eq!(solvable.status(), expected);
    }
}

#[test]
fn a_large_batch_can_be_interrupted() {
    struct Stop;
    impl Observer for Stop {
        fn should_stop(&self) -> bool {
            true
        }
    }
    let boards = large_batch();
    let result = solver(3).solve(&boards, &Query::default(), &Stop);
    assert!(matches!(result, Err(Error::Interrupted)));
}

#[test]
fn interleaved_shapes_get_the_answers_that_each_gets_alone() {
    let mut puzzles = Vec::new();
    for rows in 1..=12 {
        for cols in 2..=12 {
            puzzles.push(rectangle(rows, cols));
        }
    }
    let mut boards = Boards::new();
    for seed in 0..3 {
        for puzzle in &puzzles {
            boards.push(puzzle, &scrambled(puzzle, 12, seed));
        }
    }

    let answers = solver(2).solve(&boards, &Query::default(), &()).unwrap();
    let alone = solver(1);
    for (index, answer) in answers.iter().enumerate() {
        let (puzzle, tiles) = boards.get(index).unwrap();
        assert_eq!(answer.status(), Status::Solved);
        assert_eq!(answer.path(), alone.solve_board(puzzle, &tiles).unwrap());
    }
}

/// Counts the tables that are built.
#[derive(Default)]
struct Builds(Mutex<usize>);

impl Observer for Builds {
    fn notice(&self, event: Event<'_>) {
        if matches!(event, Event::TableStarted { .. }) {
            *self.0.lock().unwrap() += 1;
        }
    }
}

#[test]
fn goals_that_differ_only_in_names_share_their_tables() {
    let usual: Puzzle = "1 2 3/4 0 0".parse().unwrap();
    let mut boards = Boards::new();
    for seed in 0..200_u32 {
        // The modulus is a prime, so different factors give different names.
        let name = |factor: u32| 1 + (seed + 1) * factor % 211;
        let goal = [name(3), name(5), name(7), name(11), 0, 0];
        let puzzle = usual.with_goal(&goal).unwrap();
        boards.push(&puzzle, &scrambled(&puzzle, 30, seed.into()));
    }
    let builds = Builds::default();
    let answers = solver(2)
        .solve(&boards, &Query::default(), &builds)
        .unwrap();
    for (index, answer) in answers.iter().enumerate() {
        let (puzzle, tiles) = boards.get(index).unwrap();
        assert_eq!(
            answer.path(),
            solver(1).solve_board(puzzle, &tiles).unwrap()
        );
    }
    assert_eq!(*builds.0.lock().unwrap(), 1);
}
