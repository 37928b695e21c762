//! `verify`: verdicts and answer files.

use serde_json::Value;
use slidemill::{Boards, Claim, Requirement, Rubric, Verdict};

use crate::plain::{Board, Levels, tiles};
use crate::sandbox::{Ran, Sandbox, assert_has, run, solver};

/// Its one optimal solution is `RDRD`.
const FOUR: &str = "0 1 3/4 2 5/7 8 6";
pub const SOLVED: &str = "1 2 3/4 5 6/7 8 0";
const UNSOLVABLE: &str = "2 1 3/4 5 6/7 8 0";

/// Asserts the verdicts of `verify`, which `expected` separates by spaces, and the exit code that
/// goes with them.
#[track_caller]
pub fn assert_verdicts(sandbox: &Sandbox, arguments: &str, input: &str, expected: &str) {
    let is_all_correct = expected.split(' ').all(|verdict| verdict == "correct");
    let code = if is_all_correct { 0 } else { 1 };
    let ran = sandbox.run(&format!("verify --to jsonl {arguments}"), input);
    let out = ran.exits(code).out;
    let mut verdicts = Vec::new();
    for line in out.lines() {
        let row: Value = serde_json::from_str(line).unwrap();
        verdicts.push(row["verdict"].as_str().unwrap().to_owned());
    }
    assert_eq!(verdicts.join(" "), expected, "{input}\n{out}");
}

#[test]
fn each_verdict_has_its_detail_and_the_summary_its_shares() {
    let moves = [
        "RDRD",
        "RLRDRD",
        "RUDD",
        "RDR",
        "",
        "unsolvable",
        "north",
        "LULU",
    ];
    let rows: String = moves
        .iter()
        .map(|moves| format!("{FOUR},{moves}\n"))
        .collect();
    let table = format!("board,moves\n{rows}{SOLVED},\n1 1 3/4 5 6/7 8 0,R\n");
    let Ran { out, err, .. } = run("verify", &table).exits(1);
    // The first two cells of each row repeat the input.
    let grades: Vec<_> = out
        .lines()
        .map(|row| row.splitn(3, ',').last().unwrap())
        .collect();
    let expected = [
        "verdict,steps,optimal_steps,detail",
        "correct,4,4,",
        "not_optimal,6,4,2 steps more than optimal",
        "illegal_move,4,4,move 2 (U) takes the blank off the board",
        "wrong,3,4,the moves leave 1 tile out of place",
        "missing,,4,there is no answer",
        "wrong,,4,the board is solvable",
        r#"wrong,,4,"""north"" is no move in blank notation""#,
        "illegal_move,4,4,move 1 (L) takes the blank off the board; it is a solution in tile notation",
        "correct,0,0,",
        "invalid,,,tile 1 appears twice",
    ];
    assert_eq!(grades, expected);
    assert_has(
        &err,
        &[
            "stdin:11: tile 1",
            "--notation tile",
            "20.0% correct, 20.0% optimal, mean excess 0.67 steps",
        ],
    );
}

/// Every list of up to `max_length` moves. The shorter come first, each length in canonical order.
fn all_paths(max_length: usize) -> Vec<String> {
    let mut paths = vec![String::new()];
    let mut next = 0;
    while paths[next].len() < max_length {
        for letter in ["U", "D", "L", "R"] {
            paths.push(format!("{}{letter}", paths[next]));
        }
        next += 1;
    }
    paths
}

/// The verdict on each of [`all_paths`] by the plain rules, if the canonical one is required.
fn plain_verdicts(levels: &Levels, board: &Board, paths: &[String]) -> Vec<Verdict> {
    let optimum = levels.depth(board);
    let goal = &levels.boards[0];
    let mut has_canonical = false;
    let mut verdicts = Vec::new();
    for path in paths {
        let Some(end) = board.replay(path) else {
            verdicts.push(Verdict::IllegalMove);
            continue;
        };
        let verdict = if path.is_empty() && optimum > 0 {
            Verdict::Missing
        } else if end != *goal {
            Verdict::Wrong
        } else if path.len() > optimum {
            Verdict::NotOptimal
        } else if has_canonical {
            Verdict::NotCanonical
        } else {
            has_canonical = true;
            Verdict::Correct
        };
        verdicts.push(verdict);
    }
    verdicts
}

/// Every list of up to six moves, on every 2x3 board within six steps.
#[test]
fn verdicts_agree_with_a_plain_replay_and_search() {
    let goal = Board::ordered(2, 3);
    let puzzle = goal.to_string().parse().unwrap();
    let levels = Levels::around(&goal, 6);
    let paths = all_paths(6);
    let mut boards = Boards::new();
    let mut claims = Vec::new();
    let mut strict_verdicts = Vec::new();
    for board in &levels.boards {
        for path in &paths {
            boards.push(&puzzle, &tiles(&board.to_string()));
            claims.push(Claim::new(path, ""));
        }
        strict_verdicts.extend(plain_verdicts(&levels, board, &paths));
    }

    let solver = solver();
    // A requirement, and the verdicts that it turns into `Correct`.
    for (require, excused) in [
        (Requirement::Canonical, &[][..]),
        (Requirement::Optimal, &[Verdict::NotCanonical]),
        (
            Requirement::Valid,
            &[Verdict::NotCanonical, Verdict::NotOptimal],
        ),
    ] {
        let mut expected = strict_verdicts.clone();
        for verdict in &mut expected {
            if excused.contains(verdict) {
                *verdict = Verdict::Correct;
            }
        }
        let mut rubric = Rubric::default();
        rubric.require = require;
        let grades = rubric.grade(&solver, &boards, &claims, &()).unwrap();
        let verdicts: Vec<_> = grades.iter().map(|grade| grade.verdict).collect();
        assert!(verdicts == expected, "{require:?}");
    }
}

/// JSON Lines with an answer to `board` for each of the JSON values in `moves`.
fn objects(board: &str, moves: &[&str]) -> String {
    moves
        .iter()
        .map(|moves| format!("{{\"board\": \"{board}\", \"moves\": {moves}}}\n"))
        .collect()
}

#[test]
fn every_notation_and_spelling_is_read() {
    let sandbox = Sandbox::new();

    let spellings = [
        r#""RRDD""#,
        r#""r r d d""#,
        r#""R2 D2""#,
        r#""Right, right,\ndown, down.""#,
        r#"["R","r","down","D"]"#,
    ];
    assert_verdicts(
        &sandbox,
        "",
        &objects("0 1 2/4 5 3/7 8 6", &spellings),
        &["correct"; 5].join(" "),
    );
    assert_verdicts(
        &sandbox,
        "--notation tile",
        &objects(FOUR, &[r#""LULU""#, r#""R""#]),
        "correct illegal_move",
    );
    assert_verdicts(
        &sandbox,
        "--notation numbered",
        &objects(FOUR, &[r#""1L 2U 5L 6U""#]),
        "correct",
    );
}

#[test]
fn with_two_blanks_moves_must_name_their_tiles() {
    let sandbox = Sandbox::new();
    let numbered = [
        r#""2D 10U""#,
        r#"[[10,"up"],[2,"down"]]"#,
        r#""2U""#,
        r#""12D""#,
        r#""DU""#,
        "[]",
        "null",
    ];
    let eleven = objects("2/1 0 3/4 5 6 7 8/9 0 11/10", &numbered);
    assert_verdicts(
        &sandbox,
        "--require canonical",
        &eleven,
        "correct not_canonical illegal_move illegal_move wrong wrong missing",
    );
    sandbox
        .run("verify --notation blank", &eleven)
        .exits(2)
        .says("--notation numbered");
}

#[test]
fn counts_and_claims_of_no_solution_are_checked() {
    let sandbox = Sandbox::new();
    let counts = format!(
        "board,steps\n{FOUR},4.0\n{FOUR},6\n{FOUR},-1\n{UNSOLVABLE},No solution!\n{UNSOLVABLE},4\n{SOLVED},NA\n"
    );
    assert_verdicts(
        &sandbox,
        "",
        &counts,
        "correct wrong wrong correct wrong missing",
    );
    assert_verdicts(
        &sandbox,
        "--require valid",
        &counts,
        "correct wrong wrong correct wrong missing",
    );
    assert_verdicts(
        &sandbox,
        "--max-steps 3",
        &counts,
        "wrong wrong correct correct wrong missing",
    );
}

#[test]
fn a_count_beside_moves_must_be_theirs_or_the_optimum_and_never_stands_in_for_them() {
    let sandbox = Sandbox::new();
    let rows = ["RDRD,4", "RDRD,5", "RDRD,2", "RLRDRD,6", "RLRDRD,4", ",4"]
        .map(|row| format!("{FOUR},{row}\n"));
    let both = format!("board,moves,steps\n{}", rows.concat());
    assert_verdicts(
        &sandbox,
        "",
        &both,
        "correct wrong wrong not_optimal not_optimal missing",
    );
    assert_verdicts(
        &sandbox,
        "--require valid",
        &both,
        "correct wrong wrong correct correct missing",
    );
}

#[test]
fn the_status_of_a_key_is_no_claim_beside_a_reply() {
    let sandbox = Sandbox::new();
    let keyed = format!("board,status,reply\n{UNSOLVABLE},unsolvable,\n");
    assert_verdicts(&sandbox, "--moves-column reply", &keyed, "missing");
}

#[test]
fn validity_needs_no_search_and_an_unknown_optimum_is_not_guessed() {
    let sandbox = Sandbox::new();
    let mut board: Vec<String> = (1..900).map(|tile| tile.to_string()).collect();
    board.insert(870, "0".into());
    let table = format!(
        "board,moves\n{0},R29\n{0},R30\n{0},unsolvable\n",
        board.join(" ")
    );
    assert_verdicts(
        &sandbox,
        "--require valid",
        &table,
        "correct illegal_move wrong",
    );
    // The solution is as short as the Manhattan distance, which proves it at any size.
    assert_verdicts(&sandbox, "", &table, "correct illegal_move wrong");
    assert_verdicts(
        &sandbox,
        "--require canonical",
        &table,
        "gave_up illegal_move wrong",
    );
    let hard = sandbox.out("generate -p 7x7 -n 1 --to lines");
    assert_verdicts(
        &sandbox,
        "--time-limit 0.05",
        &format!("board,steps\n{},9999\n", hard.trim()),
        "gave_up",
    );
}

#[test]
fn the_results_of_solve_are_correct_in_any_form() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "cases",
        format!("{SOLVED}\n{FOUR}\n{UNSOLVABLE}\n{SOLVED}\n{FOUR}\n"),
    );
    let all = ["correct"; 5].join(" ");
    for options in ["", "--to jsonl", "--columns status,steps"] {
        assert_verdicts(
            &sandbox,
            "cases - --require canonical",
            &sandbox.out(&format!("solve cases {options}")),
            &all,
        );
    }
    assert_verdicts(&sandbox, "", &sandbox.out("solve cases"), &all);
    for table in [
        "moves\n\nRDRD\nunsolvable\n\"\"\nr, d, r, d\n\n\n",
        "moves,\r\n,\r\nRDRD,\r\nunsolvable,\r\n,\r\nRDRD,",
        "Replies\nid;Moves\n1;\n;\n2;RDRD\n\n3;unsolvable\n4;\n5;\"RD\nRD\"\n",
        "# replies\n{\"moves\":[]}\n\n{\"moves\":\"RDRD\"}\n{\"steps\":-1}\n{}\n{\"moves\":\"RDRD\"}",
    ] {
        assert_verdicts(&sandbox, "cases -", table, &all);
    }
    assert_verdicts(
        &sandbox,
        "cases -",
        "{\"moves\":\"\"}\n{oops\n",
        "correct wrong missing missing missing",
    );
}

#[test]
fn what_cannot_be_graded_is_refused() {
    let sandbox = Sandbox::holding("data");
    sandbox.write("cases.csv", format!("board,reply\n{FOUR},RDRD\n"));
    sandbox.write("open.csv", "id,moves\n1,\"RD\n");
    sandbox.write("long.ans", "2".repeat(17 << 20));
    // The arguments, and words of the error.
    for (arguments, words) in [
        ("eleven.in", "has no answers"),
        ("cases.csv", "--moves-column"),
        ("cases.csv --moves-column replies", "not among the columns"),
        ("cases.csv eleven.ans", "eleven.ans:1: no column"),
        (
            "eleven.in eleven.ans --steps-column guess",
            "not among the columns",
        ),
        ("cases.csv open.csv", "open.csv:2: a quote"),
        ("eleven.in long.ans", "16 MiB"),
        ("eleven.in eleven.ans -o eleven.ans", "is an input"),
        ("- -", "both be standard input"),
    ] {
        sandbox.refuses(&format!("verify {arguments}"), words);
    }
}
