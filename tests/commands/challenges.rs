//! Grading that does not wait for a proof.

use crate::plain::Board;
use crate::sandbox::{Sandbox, assert_has, lines, run};
use crate::shorten::DETOUR;

/// A board of this side that is far from its goal, and its solution at a level of effort.
fn solved(side: usize, level: u8) -> (Board, String) {
    let board = Board::ordered(side, side).walks(1, 3000).remove(0);
    let moves = run(&format!("solve --effort {level}"), board.to_string())
        .ok()
        .column("moves");
    (board, moves.concat())
}

/// A table with a row for each of some answers to one board.
fn answers(board: &Board, moves: &[&str]) -> String {
    format!(
        "board,moves\n{}",
        lines(moves.iter().map(|moves| format!("{board},{moves}")))
    )
}

#[test]
fn a_solution_that_can_be_beaten_needs_no_proof_at_any_size() {
    for side in [6, 9, 18] {
        let (board, moves) = solved(side, 2);
        let input = answers(&board, &[&moves, &(moves.clone() + DETOUR)]);
        for require in ["optimal", "canonical"] {
            let ran = run(
                &format!("verify --time-limit none --require {require}"),
                &input,
            )
            .exits(1);
            assert_eq!(ran.column("verdict"), ["not_optimal", "not_optimal"]);
            assert_eq!(ran.column("optimal_steps"), ["", ""]);
            assert_has(
                &ran.column("detail")[1],
                &["at least", "steps more than optimal"],
            );
        }
    }
}

#[test]
fn a_board_too_large_to_solve_is_graded_if_its_solution_has_a_loop_or_meets_the_bound() {
    let way_out = "U".repeat(20) + &"L".repeat(20);
    let way_home = "R".repeat(20) + &"D".repeat(20);
    let board = Board::ordered(130, 130).after(&way_out);
    let input = answers(&board, &[&way_home, &(way_home.clone() + DETOUR)]);
    let ran = run("verify", &input).exits(1);
    assert_eq!(ran.column("verdict"), ["correct", "not_optimal"]);
    assert_eq!(ran.column("optimal_steps"), ["40", "40"]);
    let ran = run("verify --require canonical", &input).exits(1);
    assert_eq!(ran.column("verdict"), ["gave_up", "not_optimal"]);
}

#[test]
fn the_optimum_is_given_if_the_board_is_easy_or_a_column_asks_for_it() {
    for (steps, columns, is_given) in [
        (20, "", true),
        (130, "", false),
        (130, "--columns verdict,optimal_steps", true),
    ] {
        let goal = Board::ordered(4, 5);
        let board = goal.walks(1, steps).remove(0);
        let best = run("solve", board.to_string()).ok();
        let moves = best.column("moves").concat();
        let optimum = best.column("steps").concat();
        let input = answers(&board, &[&moves, &(moves.clone() + DETOUR)]);
        let ran = run(&format!("verify {columns}"), input).exits(1);
        assert_eq!(ran.column("verdict"), ["correct", "not_optimal"]);
        let of_longer = if is_given { &optimum } else { "" };
        assert_eq!(
            ran.column("optimal_steps"),
            [&optimum, of_longer],
            "{steps} {columns}"
        );
    }
}

#[test]
fn a_proof_that_runs_out_of_time_leaves_the_verdict_of_a_beaten_solution() {
    let (board, moves) = solved(7, 5);
    let input = answers(&board, &[&moves, &(moves.clone() + DETOUR)]);
    let ran = run("verify --time-limit 0.001 --columns verdict,excess", input).exits(1);
    assert_eq!(ran.column("verdict")[1], "not_optimal");
    assert_ne!(ran.column("verdict")[0], "correct");
    assert_eq!(ran.column("excess"), ["", ""]);
}

#[test]
fn a_grade_does_not_depend_on_the_other_answers_to_its_case() {
    let (board, good) = solved(6, 3);
    let (_, poor) = solved(6, 1);
    let sandbox = Sandbox::new();
    sandbox.write("cases.csv", format!("id,board\n1,{board}\n"));
    let details = |moves: &[&str]| {
        let rows = lines(moves.iter().map(|moves| format!("1,{moves}")));
        sandbox.write("answers.csv", format!("id,moves\n{rows}"));
        let ran = sandbox.run(
            "verify cases.csv answers.csv --id-column id --time-limit none",
            "",
        );
        ran.exits(1).column("detail")
    };
    assert_eq!(
        details(&[&poor, &good]),
        [details(&[&poor]), details(&[&good])].concat()
    );
}

#[test]
fn show_says_how_much_shorter_the_moves_could_be() {
    let (board, moves) = solved(6, 1);
    let table = format!("board,mine\n{board},{moves}\n");
    let shortened = run("solve --shorten mine", table).ok().numbers("steps")[0];
    let ran = run(
        &format!("show '{board}' --moves {moves} --time-limit none"),
        "",
    )
    .exits(1);
    let remark = format!(
        "at least {} steps more than optimal",
        moves.len() - shortened
    );
    assert_has(&ran.out, &["not optimal", &remark]);
    assert_eq!(ran.err, "");
}
