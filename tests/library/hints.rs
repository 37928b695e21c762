//! Hints, and solutions that are given to be shortened.

use std::time::Duration;

use slidemill::{Boards, Direction, Effort, Guide, Move, Query, Status};

use crate::{rectangle, scrambled, solver};

fn quickest() -> Query {
    Query::approximate(Effort::new(1).unwrap())
}

#[test]
fn each_hint_that_is_followed_leaves_fewer_steps_and_any_other_move_adds_at_most_one() {
    let solver = solver(2);
    let puzzle = rectangle(8, 8);
    let mut guide = Guide::new(quickest());
    for seed in 0..3 {
        let mut tiles = scrambled(&puzzle, 3000, seed);
        let mut most_steps = u32::MAX;
        let mut turn = 0;
        while let Some(hint) = guide.hint(&solver, &puzzle, &tiles, &()).unwrap() {
            let steps = guide.steps().unwrap();
            assert!(steps <= most_steps);
            turn += 1;
            let legal = puzzle.legal_moves(&tiles).unwrap();
            let step = if turn % 7 == 0 {
                legal[turn % legal.len()]
            } else {
                hint
            };
            most_steps = if step == hint { steps - 1 } else { steps + 1 };
            puzzle.apply(&mut tiles, step).unwrap();
        }
        assert_eq!(tiles, puzzle.goal());
        assert_eq!(guide.steps(), Some(0));
    }
}

#[test]
fn an_unsolvable_board_has_no_hint_and_a_bad_one_is_an_error() {
    let puzzle = rectangle(2, 2);
    let mut guide = Guide::new(Query::default());
    assert_eq!(
        guide.hint(&solver(1), &puzzle, &[2, 1, 3, 0], &()).unwrap(),
        None
    );
    assert_eq!(guide.steps(), None);
    assert!(guide.hint(&solver(1), &puzzle, &[1, 1, 3, 0], &()).is_err());
}

#[test]
fn one_board_is_solved_within_a_time_limit() {
    let puzzle = rectangle(20, 20);
    let mut tiles = scrambled(&puzzle, 5000, 1);
    let moves = solver(2).solve_board_within(&puzzle, &tiles, Duration::from_millis(10));
    for step in moves.unwrap().unwrap() {
        puzzle.apply(&mut tiles, step).unwrap();
    }
    assert_eq!(tiles, puzzle.goal());
}

#[test]
fn a_given_solution_must_solve_its_board() {
    let puzzle = rectangle(2, 2);
    let mut boards = Boards::new();
    for step in [
        (3, Direction::Left),
        (1, Direction::Down),
        (2, Direction::Left),
        (9, Direction::Left),
    ] {
        boards.push_with_solution(&puzzle, &[1, 2, 0, 3], &[Move::new(step.0, step.1)]);
    }
    let answers = solver(1).solve(&boards, &quickest(), &()).unwrap();
    assert_eq!(answers.get(0).status(), Status::Solved);
    let errors: Vec<String> = answers.iter().filter_map(|answer| answer.error()).collect();
    let expected = [
        "the moves do not reach the goal",
        "move 1 (2L) has no blank to move into",
        "9L names no tile",
    ];
    assert_eq!(errors, expected);
}
