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
    let (puzzles, mut boards) = (
        [rectangle(2, 3), "1 2 0/3 4 0".parse().unwrap()],
        Boards::new(),
    );
    for seed in 0..50_000 {
        let puzzle = &puzzles[seed % 7 / 6];
        let mut tiles = scrambled(puzzle, 8, seed as u64);
        match seed % 11 {
            0 => tiles.swap(0, 1),
            1 => tiles[0] = 9,
            _ => {}
        }
        boards.push(puzzle, &tiles);
    }
    boards
}

/// Holds up each thread that asks whether to stop, until three have asked.
#[derive(Default)]
struct Meeting(Mutex<HashSet<ThreadId>>, Condvar);

impl Observer for Meeting {
    fn should_stop(&self) -> bool {
        let mut threads = self.0.lock().unwrap();
        threads.insert(thread::current().id());
        self.1.notify_all();
        self.1
            .wait_timeout_while(threads, Duration::from_secs(60), |threads| {
                threads.len() < 3
            })
            .unwrap()
            .1
            .timed_out()
    }
}

#[test]
fn a_large_batch_uses_every_thread_and_gets_the_answers_of_one() {
    let (boards, query, one, three) = (large_batch(), Query::default(), solver(1), solver(3));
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
        assert_eq!(
            solvable.status(),
            solved.steps().map_or(solved.status(), |_| Status::Solvable)
        );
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
    assert!(matches!(
        solver(3).solve(&large_batch(), &Query::default(), &Stop),
        Err(Error::Interrupted)
    ));
}

#[test]
fn interleaved_shapes_get_the_answers_that_each_gets_alone() {
    let sides = (1..=12).flat_map(|rows| (2..=12).map(move |cols| (rows, cols)));
    let (puzzles, mut boards) = (
        Vec::from_iter(sides.map(|(rows, cols)| rectangle(rows, cols))),
        Boards::new(),
    );
    for seed in 0..3 {
        puzzles
            .iter()
            .for_each(|puzzle| boards.push(puzzle, &scrambled(puzzle, 12, seed)));
    }
    let alone = solver(1);
    for (index, answer) in solver(2)
        .solve(&boards, &Query::default(), &())
        .unwrap()
        .iter()
        .enumerate()
    {
        let (puzzle, tiles) = boards.get(index).unwrap();
        assert_eq!(
            (answer.status(), answer.path()),
            (Status::Solved, alone.solve_board(puzzle, &tiles).unwrap())
        );
    }
}

/// Counts the tables that are built.
#[derive(Default)]
struct Builds(Mutex<usize>);

impl Observer for Builds {
    fn notice(&self, event: Event<'_>) {
        *self.0.lock().unwrap() += usize::from(matches!(event, Event::TableStarted { .. }));
    }
}

#[test]
fn goals_that_differ_only_in_names_share_their_tables() {
    let (usual, mut boards, builds): (Puzzle, _, _) = (
        "1 2 3/4 0 0".parse().unwrap(),
        Boards::new(),
        Builds::default(),
    );
    for seed in 0..200 {
        let [a, b, c, d] = [3, 5, 7, 11].map(|factor| 1 + (seed + 1) * factor % 211);
        let puzzle = usual.with_goal(&[a, b, c, d, 0, 0]).unwrap();
        boards.push(&puzzle, &scrambled(&puzzle, 30, seed.into()));
    }
    for (index, answer) in solver(2)
        .solve(&boards, &Query::default(), &builds)
        .unwrap()
        .iter()
        .enumerate()
    {
        let (puzzle, tiles) = boards.get(index).unwrap();
        assert_eq!(
            answer.path(),
            solver(1).solve_board(puzzle, &tiles).unwrap()
        );
    }
    assert_eq!(*builds.0.lock().unwrap(), 1);
}
