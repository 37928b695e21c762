//! `verify`: verdicts, answer files and checkers.

use slidemill::{Boards, Claim, Requirement, Rubric, Verdict};

use crate::plain::{Board, Levels, tiles};
use crate::sandbox::{Ran, Sandbox, assert_has, run, solver};

/// Its one optimal solution is `RDRD`.
const FOUR: &str = "0 1 3/4 2 5/7 8 6";
const SOLVED: &str = "1 2 3/4 5 6/7 8 0";
const UNSOLVABLE: &str = "2 1 3/4 5 6/7 8 0";

/// Asserts the verdicts of `verify`, and the exit code that goes with them.
#[track_caller]
pub fn assert_verdicts(sandbox: &Sandbox, arguments: &str, input: &str, expected: &str) {
    let code = expected
        .split(' ')
        .any(|verdict| verdict != "correct")
        .into();
    let out = sandbox
        .run(&format!("verify --to jsonl {arguments}"), input)
        .exits(code)
        .out;
    let verdict = |line| {
        serde_json::from_str::<serde_json::Value>(line).unwrap()["verdict"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert_eq!(
        out.lines().map(verdict).collect::<Vec<_>>().join(" "),
        expected,
        "{input}\n{out}"
    );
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

/// Every list of up to six moves, on every 2x3 board within six steps.
#[test]
fn verdicts_agree_with_a_plain_replay_and_search() {
    let (goal, solver) = (Board::ordered(2, 3), solver());
    let (puzzle, levels) = (goal.to_string().parse().unwrap(), Levels::around(&goal, 6));
    let (mut boards, mut texts, mut expected) = (Boards::new(), Vec::new(), Vec::new());
    for board in &levels.boards {
        let (best, mut is_first) = (levels.depth(board), true);
        for (length, code) in
            (0..=6).flat_map(|length| (0..1 << (2 * length)).map(move |code| (length, code)))
        {
            let path: String = (0..length)
                .rev()
                .map(|place| ["U", "D", "L", "R"][code >> (2 * place) & 3])
                .collect();
            expected.push(match board.replay(&path) {
                None => Verdict::IllegalMove,
                Some(_) if length == 0 && best > 0 => Verdict::Missing,
                Some(end) if end != goal => Verdict::Wrong,
                Some(_) if length > best => Verdict::NotOptimal,
                Some(_) if std::mem::take(&mut is_first) => Verdict::Correct,
                Some(_) => Verdict::NotCanonical,
            });
            boards.push(&puzzle, &tiles(&board.to_string()));
            texts.push(path);
        }
    }
    let claims: Vec<_> = texts.iter().map(|moves| Claim::new(moves, "")).collect();
    for (require, excused) in [
        (Requirement::Canonical, &[][..]),
        (Requirement::Optimal, &[Verdict::NotCanonical]),
        (
            Requirement::Valid,
            &[Verdict::NotCanonical, Verdict::NotOptimal],
        ),
    ] {
        let mut rubric = Rubric::default();
        rubric.require = require;
        let grades = rubric.grade(&solver, &boards, &claims, &()).unwrap();
        let expected = expected.iter().map(|verdict| {
            if excused.contains(verdict) {
                Verdict::Correct
            } else {
                *verdict
            }
        });
        assert!(
            grades.iter().map(|grade| grade.verdict).eq(expected),
            "{require:?}"
        );
    }
}

#[test]
fn every_notation_and_spelling_is_read() {
    let sandbox = Sandbox::new();
    let objects = |board: &str, moves: &[&str]| -> String {
        moves
            .iter()
            .map(|moves| format!("{{\"board\": \"{board}\", \"moves\": {moves}}}\n"))
            .collect()
    };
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
    // A count beside moves is true if it is theirs or the optimum, and never stands in for them.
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
    assert_verdicts(&sandbox, "", &table, "gave_up illegal_move wrong");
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
fn an_empty_answer_shifts_no_later_case() {
    let sandbox = Sandbox::new();
    let boards = "1 2 3 4 5 6 7 8 x\nx 1 3 4 2 5 7 8 6\n1 2 3 4 5 6 7 8 x\n2 1 3 4 5 6 7 8 x\n1 2 3 4 5 6 7 8 x\n";
    sandbox.write("poj", boards);
    sandbox.write("uva", format!("5\n{boards}"));
    let all = ["correct"; 5].join(" ");
    assert_verdicts(&sandbox, "poj -", "\nrlrdrd\nlr\nunsolvable", &all);
    assert_verdicts(
        &sandbox,
        "poj -",
        "\r\n\r\n\r\nunsolvable\r\n\r\n",
        "correct missing correct correct correct",
    );
    assert_verdicts(&sandbox, "uva -", "\n\nrdrd\n\n\n\nunsolvable\n\n\n", &all);
    assert_verdicts(
        &sandbox,
        "uva -",
        &sandbox.out("solve uva --to judge"),
        &all,
    );
}

#[test]
fn each_judge_has_its_own_rule() {
    let sandbox = Sandbox::holding("data");
    assert_verdicts(
        &sandbox,
        "eleven.in -",
        "2\n\n0 \nNo  solution!",
        "correct correct correct",
    );
    assert_verdicts(
        &sandbox,
        "eleven.in -",
        "No solution!\n0\nNA\n",
        "wrong correct wrong",
    );
    assert_verdicts(&sandbox, "solvable.in solvable.ans", "", "correct correct");
    assert_verdicts(&sandbox, "solvable.in -", "NO\nYES\n", "wrong wrong");
    sandbox.write(
        "fifteen",
        format!("3\n{}", "1 2 3 4 5 6 7 8 9 10 11 12 13 0 14 15\n".repeat(3)),
    );
    let answers = format!(
        "RR{}\nRR{}\nThis puzzle is not solvable.\n",
        "LR".repeat(24),
        "LR".repeat(25)
    );
    assert_verdicts(&sandbox, "fifteen -", &answers, "correct not_optimal wrong");
    sandbox
        .run("verify fifteen -", &answers)
        .exits(1)
        .says("read as uva10181");
    assert_verdicts(
        &sandbox,
        "fifteen - --require valid",
        &answers,
        "correct correct wrong",
    );
}

#[test]
fn any_most_distant_board_with_a_shortest_path_is_correct() {
    let sandbox = Sandbox::new();
    sandbox.write("cases", format!("1\n{}\n", SOLVED.replace('/', "\n")));
    let key = sandbox.out("farthest cases --to judge");
    let moves = key.lines().nth(4).unwrap();
    // The mirror image in the diagonal is the other most distant board.
    let mirrored: String = moves
        .bytes()
        .map(|way| char::from(b"LRUD"[b"UDLR".iter().position(|&other| other == way).unwrap()]))
        .collect();
    let other = format!("Puzzle #1\n8 6 7 \n2 5 4 \n3 0 1 \n{mirrored}\n");
    assert_verdicts(&sandbox, "cases - --require canonical", &key, "correct");
    assert_verdicts(
        &sandbox,
        "cases - --require canonical",
        &other,
        "not_canonical",
    );
    for (answer, verdict) in [
        (other, "correct"),
        (key.replace(moves, &format!("UD{moves}")), "not_optimal"),
        (key.replace(moves, &mirrored), "wrong"),
        (key.replace(moves, "D"), "illegal_move"),
        (key.replace("#1", "#2"), "wrong"),
        (
            format!("Puzzle #1\n1 2 3\n4 5 0\n7 8 6\n{}U\n", "UD".repeat(15)),
            "wrong",
        ),
    ] {
        assert_verdicts(&sandbox, "cases -", &answer, verdict);
    }
}

#[test]
fn extra_output_fails_the_run() {
    let sandbox = Sandbox::holding("data");
    let ran = sandbox.run("verify eleven.in -", "2\n0\nNo solution!\n\n7\n");
    ran.exits(1)
        .says(r#"stdin:5: "7" comes after the answer to the last case"#);
    sandbox
        .run(
            "verify farthest.in -",
            &(sandbox.read("farthest.ans") + "done\n"),
        )
        .exits(1);
}

#[test]
fn what_cannot_be_graded_is_refused() {
    let sandbox = Sandbox::holding("data");
    sandbox.write("cases.csv", format!("board,reply\n{FOUR},RDRD\n"));
    sandbox.write("open.csv", "id,moves\n1,\"RD\n");
    sandbox.write("long.ans", "2".repeat(17 << 20));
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

#[test]
fn checkers_have_their_systems_exit_codes() {
    let sandbox = Sandbox::holding("data");
    let (testlib, kattis) = (
        "verify --checker testlib --from hdu3095",
        "verify --checker kattis --from hdu3095",
    );
    for (output, code, message) in [
        ("2\n0\nNo solution!", 0, "3 cases"),
        ("2\n1\nperhaps\n", 1, "case 2: the optimum is 0 steps"),
        ("2\n0\n", 1, "case 3: there is no answer"),
        (
            "2\n0\nNo solution!\n0\n",
            1,
            "after the answer to the last case",
        ),
        ("2\nperhaps\n", 2, "case 2: \"perhaps\""),
        ("steps\n2\n0\nunsolvable\n", 2, "case 1"),
    ] {
        sandbox.write("output", output);
        sandbox
            .run(&format!("{testlib} eleven.in output eleven.ans report"), "")
            .exits(code)
            .says(message);
        sandbox
            .run(&format!("{kattis} eleven.in eleven.ans ./"), output)
            .exits(if code == 0 { 42 } else { 43 });
        assert!(
            sandbox.read("report").contains(message)
                && sandbox.read("judgemessage.txt").contains(message)
        );
    }
    sandbox
        .run(&format!("{testlib} eleven.in absent eleven.ans"), "")
        .exits(2);
    sandbox.write(
        "miscounted.in",
        sandbox.read("eleven.in").replacen('3', "4", 1),
    );
    for files in [
        "eleven.in eleven.ans output",
        "eleven.in eleven.ans absent",
        "absent eleven.ans eleven.ans",
        "miscounted.in eleven.ans eleven.ans",
        "eleven.in eleven.ans",
        "eleven.in eleven.ans eleven.ans --unknown",
    ] {
        sandbox.run(&format!("{testlib} {files}"), "").exits(3);
    }
    sandbox
        .run(
            &format!("{kattis} eleven.in output ./"),
            "2\n0\nNo solution!\n",
        )
        .exits(2);
}

#[test]
fn only_testlib_skips_a_byte_order_mark() {
    let sandbox = Sandbox::holding("data");
    let output = "\u{feff}2\n0\nNo solution!\n";
    sandbox.write("output", output);
    sandbox
        .run(
            "verify --checker testlib --from hdu3095 eleven.in output eleven.ans",
            "",
        )
        .ok();
    sandbox
        .run(
            "verify --checker kattis --from hdu3095 eleven.in eleven.ans ./",
            output,
        )
        .exits(43);
    sandbox.write("output", format!("\u{feff}{output}"));
    sandbox
        .run(
            "verify --checker testlib --from hdu3095 eleven.in output eleven.ans",
            "",
        )
        .exits(2);
}
