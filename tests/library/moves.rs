//! Typed moves and errors.

use slidemill::Direction::{Down, Left, Right, Up};
use slidemill::PuzzleErrorKind::{Board, Goal, IllegalMove, TooLarge};
use slidemill::{Boards, Error, Move, Notation, Puzzle, Query};

use crate::{rectangle, solver};

#[test]
fn legal_moves_are_in_canonical_order_and_name_tiles_as_the_user_does() {
    let one: Puzzle = "10 20 30/40 0 50/60 70 80".parse().unwrap();
    let moves = [(20, Down), (70, Up), (40, Right), (50, Left)]
        .map(|(tile, direction)| Move::new(tile, direction));
    assert_eq!(one.legal_moves(&one.goal()).unwrap(), moves);
    let several: Puzzle = "0 9/7 0".parse().unwrap();
    let moves = [(7, Up), (7, Right), (9, Down), (9, Left)]
        .map(|(tile, direction)| Move::new(tile, direction));
    assert_eq!(several.legal_moves(&several.goal()).unwrap(), moves);
}

#[test]
fn moves_are_made_on_a_board_too_large_to_search() {
    let puzzle = rectangle(40, 50);
    let mut tiles = puzzle.goal();
    assert_eq!(
        puzzle.legal_moves(&tiles).unwrap(),
        [Move::new(1950, Down), Move::new(1999, Right)]
    );
    puzzle.apply(&mut tiles, Move::new(1950, Down)).unwrap();
    assert_eq!(tiles[1949], 0);
    assert_eq!(tiles[1999], 1950);
    assert_eq!(puzzle.is_solvable(&tiles), Ok(true));
    let refused = solver(1).solve_board(&puzzle, &tiles);
    assert!(matches!(refused, Err(Error::Puzzle(error)) if error.kind() == TooLarge));
}

#[test]
fn an_illegal_move_has_its_kind_and_changes_nothing() {
    let puzzle = rectangle(2, 2);
    let mut tiles = [1, 2, 3, 0];
    for step in [
        Move::new(1, Right),
        Move::new(3, Left),
        Move::new(0, Up),
        Move::new(u32::MAX, Up),
    ] {
        assert_eq!(
            puzzle.apply(&mut tiles, step).unwrap_err().kind(),
            IllegalMove
        );
        assert_eq!(tiles, [1, 2, 3, 0]);
    }
}

#[test]
fn a_bad_board_or_goal_has_its_kind() {
    let puzzle = rectangle(2, 2);
    for board in [
        &[][..],
        &[1, 2, 3],
        &[1, 2, 2, 0],
        &[1, 2, 4, 0],
        &[1, 2, 0, 0],
    ] {
        assert_eq!(puzzle.legal_moves(board).unwrap_err().kind(), Board);
        let refused = solver(1).solve_board(&puzzle, board);
        assert!(matches!(refused, Err(Error::Puzzle(error)) if error.kind() == Board));
    }
    for goal in [&[1, 2, 0][..], &[1, 2, 3, 4], &[1, 1, 0, 0]] {
        assert_eq!(puzzle.with_goal(goal).unwrap_err().kind(), Goal);
    }
}

#[test]
fn an_unsolvable_board_is_no_error() {
    let puzzle = rectangle(2, 2);
    assert_eq!(solver(1).solve_board(&puzzle, &[2, 1, 3, 0]).unwrap(), None);
}

#[test]
fn a_notation_is_parsed_in_any_letter_case() {
    assert_eq!("TILE".parse(), Ok(Notation::Tile));
}

#[test]
fn an_answer_gives_its_moves_as_values() {
    let puzzle = "50 0 0 7".parse().unwrap();
    let mut boards = Boards::new();
    let mut query = Query::default();
    boards.push(&puzzle, &[0, 50, 7, 0]);
    query.best_moves = true;
    let answers = solver(1).solve(&boards, &query, &()).unwrap();
    let moves = vec![Move::new(7, Right), Move::new(50, Left)];
    assert_eq!(answers.get(0).path(), Some(moves.clone()));
    assert_eq!(answers.get(0).first_moves(), Some(moves));
    assert_eq!(boards.get(0), Some((&puzzle, vec![0, 50, 7, 0])));
    assert_eq!(boards.get(1), None);
}
