//! `--shorten`: a solution that is never longer than the one given.

use crate::anytime::assert_rows_hold;
use crate::plain::Board;
use crate::sandbox::{Sandbox, lines, run};

/// Three turns of a square leave the board as it was, and so does a move that is taken back.
pub const DETOUR: &str = "ULDRULDRULDRUD";

/// A table of the boards, with these moves in its column `mine`.
fn table(boards: &[Board], moves: &[String]) -> String {
    let rows = boards
        .iter()
        .zip(moves)
        .map(|(board, moves)| format!("{board},{moves}"));
    format!("board,mine\n{}", lines(rows))
}

#[test]
fn no_effort_gives_more_steps_than_it_was_given() {
    for side in [4, 7, 18] {
        let goal = Board::ordered(side, side);
        let boards = goal.walks(3, 2000);
        let good = run("solve --effort 4", lines(&boards)).ok();
        let padded: Vec<String> = good
            .column("moves")
            .into_iter()
            .map(|moves| moves + DETOUR)
            .collect();
        for effort in [
            "1",
            "auto --time-limit 0.001",
            "optimal --time-limit 0.001",
            "9 --time-limit 0.001",
        ] {
            let ran = run(
                &format!("solve --shorten mine --effort {effort}"),
                table(&boards, &padded),
            )
            .ok();
            for (at, board) in boards.iter().enumerate() {
                assert!(board.after(&ran.column("moves")[at]) == goal);
                assert!(
                    ran.numbers("steps")[at] <= good.numbers("steps")[at],
                    "{side}, {effort}"
                );
            }
        }
    }
}

#[test]
fn a_poor_solution_is_compared_with_a_fresh_one_at_level_5() {
    let goal = Board::ordered(5, 5);
    let boards = goal.walks(3, 1000);
    let poor = run("solve --effort 1", lines(&boards)).ok();
    let input = table(&boards, &poor.column("moves"));
    let ran = run("solve --shorten mine", &input).ok();
    assert_rows_hold(&ran, &boards, &goal);
    assert_eq!(ran.out, run("solve --shorten mine --effort 5", &input).out);
    let total = |steps: Vec<usize>| steps.iter().sum::<usize>();
    assert!(total(ran.numbers("steps")) < total(poor.numbers("steps")));
}

#[test]
fn with_the_optimal_effort_it_gives_the_canonical_moves() {
    let goal = Board::ordered(4, 4);
    let boards = goal.walks(10, 60);
    let any = run("solve --effort auto", lines(&boards)).ok();
    let ran = run(
        "solve --shorten mine --effort optimal",
        table(&boards, &any.column("moves")),
    )
    .ok();
    assert_eq!(
        ran.column("moves"),
        run("solve", lines(&boards)).column("moves")
    );
}

#[test]
fn moves_that_are_no_solution_are_invalid_and_none_are_no_fault() {
    let input = "board,mine
1 2 3/4 0 6/7 5 8,D
1 2 3/4 0 6/7 5 8,DD
1 2 3/4 0 6/7 5 8,UL
1 2 3/4 0 6/7 5 8,
1 2 3/4 0 6/7 5 8,\"up, down, down, right\"
2 1 3/4 0 6/7 5 8,unsolvable
2 1 3/4 0 6/7 5 8,DR
";
    let ran = run("solve --shorten mine --columns board,status,moves", input)
        .exits(1)
        .says(":2: the moves to shorten are no solution: the moves leave 1 tile out of place")
        .says(":3: the moves to shorten are no solution: move 2 (D) takes the blank off the board")
        .says("it is a solution in tile notation");
    assert_eq!(
        ran.column("status").join(" "),
        "invalid invalid invalid solved solved unsolvable invalid"
    );
    assert_eq!(ran.column("moves")[3..5], ["DR", "DR"]);
    assert_eq!(ran.column("board")[0], "1 2 3/4 0 6/7 5 8");
}

#[test]
fn the_column_may_be_nested_a_list_or_in_another_notation() {
    let record = r#"{"board": "1 2 3/4 0 6/7 5 8", "reply": {"tiles": [2, 2, 5, 8]}}"#;
    let ran = run(
        "solve --shorten reply.tiles --notation number --to csv",
        record,
    )
    .ok();
    assert_eq!(ran.column("moves"), ["5 8"]);
    let unfinished = record.replace(", 8]", "]");
    run("solve --shorten reply.tiles --notation number", unfinished)
        .exits(1)
        .says("no solution");
}

#[test]
fn it_needs_a_table_with_that_column_and_is_part_of_a_runs_identity() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "board,mine,yours\n1 2/0 3,R,R\n1 2/0 3,UDR,R\n");
    sandbox.refuses(
        "solve a.csv --shorten theirs",
        "--shorten \"theirs\" is not among the columns",
    );
    sandbox.refuses(
        "solve a.csv --shorten mine --from lines",
        "--shorten is for a table",
    );
    sandbox.refuses("solvable a.csv --shorten mine", "--shorten");
    sandbox.out("solve a.csv --shorten mine --shard 1/2 -o one");
    sandbox.out("solve a.csv --shorten mine --shard 2/2 -o two");
    sandbox.out("solve a.csv --shorten yours --shard 2/2 -o other");
    assert_eq!(
        sandbox.out("merge one two"),
        sandbox.out("solve a.csv --shorten mine")
    );
    sandbox.refuses("merge one other", "--shorten");
}

#[test]
fn a_board_that_is_too_large_to_solve_can_still_be_shortened() {
    let board = Board::ordered(130, 3).after("UUL");
    let input = table(
        &[board.clone(), board],
        &[format!("RDD{DETOUR}"), String::new()],
    );
    let ran = run("solve --shorten mine", input)
        .exits(1)
        .says(":3: 130x3 is over the limit");
    assert_eq!(ran.column("moves"), ["RDD", ""]);
}
