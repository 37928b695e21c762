//! `verify` on answers in the judges' own formats, each by its judge's rule.

use crate::sandbox::Sandbox;
use crate::verify::{SOLVED, assert_verdicts};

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

/// A move's mirror image in the board's main diagonal.
fn mirror(letter: char) -> char {
    match letter {
        'U' => 'L',
        'D' => 'R',
        'L' => 'U',
        'R' => 'D',
        _ => panic!("{letter} is no move"),
    }
}

#[test]
fn any_most_distant_board_with_a_shortest_path_is_correct() {
    let sandbox = Sandbox::new();
    sandbox.write("cases", format!("1\n{}\n", SOLVED.replace('/', "\n")));
    let key = sandbox.out("farthest cases --to judge");
    let moves = key.lines().nth(4).unwrap();
    // The mirror image in the diagonal is the other most distant board.
    let mirrored: String = moves.chars().map(mirror).collect();
    let other = format!("Puzzle #1\n8 6 7 \n2 5 4 \n3 0 1 \n{mirrored}\n");
    assert_verdicts(&sandbox, "cases - --require canonical", &key, "correct");
    assert_verdicts(
        &sandbox,
        "cases - --require canonical",
        &other,
        "not_canonical",
    );
    // The answer, and its verdict.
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
