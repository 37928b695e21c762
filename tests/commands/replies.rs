//! The answer within a reply's text.

use serde_json::json;

use crate::grading::BOARD;
use crate::sandbox::{Ran, lines, run};

/// Runs `verify` on replies to one board. They are moves, unless `options` say that they are steps.
pub fn graded(board: &str, replies: &[&str], options: &str) -> Ran {
    let rows = replies
        .iter()
        .map(|reply| json!({"board": board, "reply": reply}));
    let column = if options.contains("--steps-column") {
        ""
    } else {
        "--moves-column reply"
    };
    run(&format!("verify {column} --to csv {options}"), lines(rows))
}

/// Asserts that each of the replies gets the one `verdict`.
#[track_caller]
fn assert_verdicts(board: &str, options: &str, verdict: &str, replies: &[&str]) {
    let found = graded(board, replies, options).column("verdict");
    assert_eq!(found.len(), replies.len());
    let misread: Vec<_> = replies
        .iter()
        .zip(found)
        .filter(|(_, found)| found != verdict)
        .collect();
    assert!(misread.is_empty(), "not {verdict}: {misread:#?}");
}

#[test]
fn the_answer_is_found_wherever_a_reply_puts_it() {
    let right = [
        "<answer>U</answer> Wait. <ANSWER>\nright, down, right, down\n</ANSWER> is in <answer> tags",
        "Stopped early: <answer>R D R D",
        "<answer>Moves: `RDRD`</answer>",
        r"First \boxed{UU}, but no: $\boxed{\text{R} \to \text{D} \to \text{R} \to \text{D}}$.",
        "```\n0 1 3\n```\nHence\n```text\nRDRD\n```\nAnswer: UU",
        "```\n0 1 3\n4 2 5\n```\n**Answer:** rdrd.\nNumber of moves: 4",
        "```json\n{\"moves\": [\"R\", \"D\", \"R\", \"D\"]}\n```",
        "[Moves]:\r\n1. Right\r\n2. Down\r\n3. Right\r\n4. Down\r\n\r\nThis solution is optimal.",
        "So the answer is R → D → R → D!",
        "I would do this.\n- right\n- down\n- right\n- down\n",
        "R\nD\nR\nD",
        "Answer: “RDRD” (4 moves) ✅\nSteps: 4",
        "The optimal solution is RDRD, which takes 4 moves.",
        "### Final Answer\nR D R D\n\nLet me know if you need more!",
        "Solution:\n1. Move right (swap with 1)\n2. Move down\n3. Move right\n4. Move down",
        "<think>Is it <answer>UU</answer>?</think>\nAnswer: RDRD",
        "Up is impossible.\n\nright, down, right and then down\n",
    ];
    assert_verdicts(BOARD, "--extract auto", "correct", &right);
}

#[test]
fn a_reply_with_no_clear_answer_is_unreadable() {
    let unreadable = [
        "Let me think about the blank.",
        "Answer: RDRD\n<answer>see above</answer>",
        "<answer></answer>",
        "Moves:\n1. Right\n2. Down, which frees the 2\n3. Right\n4. Down",
        "There is no shorter solution.",
        "I must check whether this is unsolvable",
        "It's impossible for me to solve this without running code.",
        "I can't solve this.",
        "Is it unsolvable? No.",
        "Unsolvable: false",
        "Answer: RD. Then go on with RD as well.",
    ];
    assert_verdicts(BOARD, "--extract auto", "unreadable", &unreadable);
    assert_verdicts(BOARD, "", "wrong", &unreadable);
    assert_verdicts(BOARD, "--extract auto", "missing", &[""]);
}

#[test]
fn a_single_move_may_be_brought_in_as_such() {
    let board = "123456708";
    let right = [
        "Move: R",
        "**Next move:** right",
        "My move is R.",
        "I'll move the blank right, because that brings the 8 home.",
        "Thought: the 8 is out of place.\nAction: R",
        "So, the next move is: R",
        "So, the final move is: R.",
        "My next move:\n\n**R**\n\n1 2 3\n4 5 6\n7 8 0",
        r#"{"action": "right"}"#,
        "The best move is U.\nAnswer: R",
    ];
    assert_verdicts(board, "--extract auto", "correct", &right);
    let drawn = "My move: 8\n1 2 3\n4 5 6\n7 8 0";
    assert_verdicts(
        board,
        "--extract auto --notation number",
        "correct",
        &[drawn],
    );
    let unreadable = [
        "Move: U\n\nThis is a good one.\n\nMove: R",
        "The first move is R.",
        "I move right, which is wrong, so left it is.",
        "My move is impossible.",
        "The next move is from R to D.",
    ];
    assert_verdicts(board, "--extract auto", "unreadable", &unreadable);
}

#[test]
fn a_reply_that_loops_and_is_cut_off_has_no_answer() {
    let loop_of_rules = "L shifts the blank to the left.\n\nR shifts the blank to the right.\n\n";
    let cut_off = format!("{}R", loop_of_rules.repeat(4));
    assert_verdicts("123456708", "--extract auto", "unreadable", &[&cut_off]);
    let concluded = format!("{loop_of_rules}R");
    assert_verdicts("123456708", "--extract auto", "correct", &[&concluded]);
}

#[test]
fn an_empty_answer_solves_a_solved_board() {
    assert_verdicts(
        "123456780",
        "--extract auto",
        "correct",
        &["<answer></answer>"],
    );
}

#[test]
fn a_count_of_steps_is_found_in_a_reply() {
    assert_verdicts(
        BOARD,
        "--extract auto --steps-column reply",
        "correct",
        &[r"\boxed{4}", "Answer: 4 moves."],
    );
}

#[test]
fn a_regular_expression_may_find_the_answer() {
    assert_verdicts(
        BOARD,
        "--extract '@(.*?)@'",
        "correct",
        &["@U@ or @**RDRD**@"],
    );
    graded(BOARD, &[], "--extract '('")
        .exits(2)
        .says("regular expression");
}

#[test]
fn a_sentence_may_say_that_there_is_no_solution() {
    let denials = [
        "The parity is odd, so the puzzle cannot be solved.",
        "This puzzle **cannot** be solved.",
        "It isn’t solvable.",
        "<answer>No feasible move path exists.</answer>",
        "Answer: it's impossible\nTwo tiles are swapped.",
        "The answer is impossible.",
        "A solution is impossible.",
        "I'm sorry, but this puzzle is unsolvable.",
        "I found that the board is not solvable.",
        "There is one inversion, so there is no way to reach the goal.",
        "The puzzle is unsolvable. Let me know if you need anything else!",
        "It is unsolvable. A puzzle can be solved only if its inversions are even.",
        "Let me try:\nULDR\nThat fails. So the puzzle is unsolvable.",
        "The blank is in the bottom right.\nThe puzzle is unsolvable.",
        "2 1 3\n4 5 6\n7 8 0\n\n**This configuration is unsolvable.**",
        "No solution exists, since 1 and 2 are swapped with each other.",
        "There is no sequence of moves (U, D, L, R) that solves it.",
        "Although it looks easy, this puzzle is unsolvable.",
        "```\nno solution\n```",
    ];
    assert_verdicts("213456780", "--extract auto", "correct", &denials);
    assert_verdicts(BOARD, "--extract auto", "wrong", &denials);
}

#[test]
fn a_remark_beside_moves_is_no_claim_that_there_is_no_solution() {
    let remarks = [
        "RDRD\nThere is no faster way.",
        "RDRD (no shorter solution exists)",
        "Answer: RDRD. Many such puzzles are unsolvable.",
        r#"{"answer": "RDRD", "reasoning": "no faster way"}"#,
        "Answer: RDRD. There is no faster way.",
        "<answer>RDRD\nNo other solution is shorter.</answer>",
        "RDRD\nA shorter solution is impossible.",
        "RDRD\nIt is impossible to do better.",
        "RDRD\nThe puzzle cannot be solved in fewer than 4 moves.",
        "The answer is RDRD. This solution is optimal.",
        "1. Right\n2. Down\n3. Right\n4. Down\n\nThis solves the puzzle in 4 moves. Hope this helps!",
        "The puzzle isn't unsolvable.\nAnswer: RDRD",
        "Answer: RDRD\nAny shorter solution: impossible",
    ];
    assert_verdicts(BOARD, "--extract auto", "correct", &remarks);
}

#[test]
fn a_doubt_or_a_general_remark_is_no_claim_that_there_is_no_solution() {
    let no_claims = [
        "The puzzle isn't unsolvable.",
        "It is not actually impossible.",
        "It looks unsolvable but DR works",
        "It seems unsolvable, but down, right works.",
        "It is unsolvable. Wait, DR works.",
        "You might call it unsolvable.",
        "Some say unsolvable, but it is solvable.",
        "DR\nHalf of all boards are unsolvable.",
        "DR. Many such puzzles are unsolvable.",
        "A puzzle is unsolvable when its inversions are odd.",
        "It seems unsolvable but it's easy: slide 5 then 8.",
        "I have no solution yet.",
        "5 8\nA one-move solution is impossible.",
        "There is no quicker way.",
        "Up is impossible.",
        "There is no way to know.",
        "I don't think it is unsolvable.",
        "RDRD\nWait, that is wrong.",
    ];
    assert_verdicts("213456780", "--extract auto", "unreadable", &no_claims);
}

#[test]
fn an_answer_that_is_restated_or_interrupted_counts_once_and_whole() {
    let right = [
        "Answer: RDRD (Right, Down, Right, Down)",
        "1. Right (R)\n2. Down (D)\n3. Right (R)\n4. Down (D)",
        "1. R\n2. D\n3. R\n4. D\n\n**RDRD**",
        "Answer: RDRD\nRight, Down, Right, Down",
        "Solution: RDRD\n\nRDRD",
        "Answer: RD\nRD",
        "Step 1: Right\nBoard: 103425786\nStep 2: Down\nBoard: 123405786\nStep 3: Right\nStep 4: Down",
        "Moves:\n1. Right\n2. Down\nNow the last row.\n3. Right\n4. Down\nAll done here.",
        "1. Move the blank right\n2. Move the blank down\n3. Move the blank right\n4. Move the blank down",
        "**Optimal solution (4 moves):** R, D, R, D",
        "Answer：RDRD — 4 moves",
        "<final_answer>RDRD (optimal)</final_answer>",
        "RDRD\n\nTotal moves: 4",
    ];
    assert_verdicts(BOARD, "--extract auto", "correct", &right);
    let tiles = [
        "Minimum moves: 4\n\n1, 2, 5, 6",
        "Answer: 1, 2, 5, 6\n\n1 2 3\n4 5 6\n7 8 0",
    ];
    assert_verdicts(BOARD, "--extract auto --notation number", "correct", &tiles);
    let partial = [
        "1. Up\n2. Left (blocked)\nNow this:\n3. R\n4. D\n5. R\n6. D",
        "3. RD\n4. RD",
    ];
    assert_verdicts(BOARD, "--extract auto", "unreadable", &partial);
}

#[test]
fn only_a_replys_final_answer_is_graded() {
    let right = [
        "Legal moves: D, R\n\nRDRD",
        "Answer: RDRD\nIn terms of tile moves: LULU",
        "Answer: RDRD\nWrong answer: DRRD",
        "RDRD\n\nAlternative solution: DRRD",
        "Answer: 4 moves: RDRD",
        "Answer: DRRD\nLet me redo it. It takes 4 moves: RDRD",
        "Answer: in terms of other moves: RDRD",
        "Moves: RDRDLR\n\nShorter solution: RDRD",
        "Answer: RDRD\n\nWait, could U work? No, that is impossible.",
        "**Step 1:** Find the blank.\nIt is in a corner.\n\n**Step 2:** R, D, R, D",
        "Solution:\n1. RD\n2. RD\n\nVerification\nStep 3: compare with the goal.",
        "<reasoning>So <answer>RDRD</answer></reasoning>\nDone.",
        r#"{"prompt": "Like <answer>D</answer>", "answer": "RDRD"}"#,
        "Answer: RDRD\nFewer moves: impossible.",
        "Answer: RDRD\nA 2-move solution: impossible",
        "Answer: DRRD\nCorrection: RDRD",
        "```\nDRRD\n```\nThat fails. Final answer: RDRD",
        "Answer: unsolvable\nWait, I miscounted.\nRDRD",
        "Answer: RDRD\nWait, let me check.\n1. R\n2. D",
        "<thinking>Answer: DRRD</thinking>\nRDRD",
        "<answer>RDRD</answer><reasoning>Not <answer>D</answer>.</reasoning> Bye.",
        "<|im_start|>user\nLike <answer>D</answer><|im_end|>\n<|im_start|>assistant\nRDRD<|im_end|>",
    ];
    assert_verdicts(BOARD, "--extract auto", "correct", &right);
}

#[test]
fn only_a_replys_final_claim_of_no_solution_is_graded() {
    let denials = [
        "Possible moves: U, L\nThe parity is odd.\nThe puzzle is unsolvable.",
        "Answer: UL\nWait, the parity is odd. The puzzle is unsolvable.",
        "Sorry, but this puzzle cannot be solved.",
        "There isn't a solution.",
        "A board with an odd number of inversions is unsolvable, and this one has 1.",
        "Unfortunately, this is one of the unsolvable boards.",
        "<answer>Unsolvable (parity error)</answer>",
        "Answer: unsolvable\n\nActually, if you swap two tiles, then the answer is DR.",
        r#"{"solvable": false, "moves": []}"#,
    ];
    assert_verdicts("213456780", "--extract auto", "correct", &denials);
    let no_claims = [
        "No solution found yet.",
        "Error: no solution returned (timeout)",
        "It cannot be solved in 5 moves.",
        "ULDR\nCan it be done in two? Impossible.",
        "A puzzle with odd inversions is unsolvable. Let me count: 2>1, ",
        "<think>The puzzle is unsolvable.",
    ];
    assert_verdicts("213456780", "--extract auto", "unreadable", &no_claims);
}

#[test]
fn a_claim_of_no_solution_within_some_moves_must_cover_the_limit() {
    assert_verdicts(
        BOARD,
        "--extract auto --max-steps 3",
        "correct",
        &["It cannot be solved in 3 moves."],
    );
    assert_verdicts(
        BOARD,
        "--extract auto --max-steps 3",
        "unreadable",
        &["It cannot be solved in 2 moves."],
    );
}

#[test]
fn a_marker_between_a_label_and_its_list_is_passed_over() {
    let marked = [
        "The answer is /moves/[1, 2, 5, 6]",
        "The answer is /moves/ [1, 2, 5, 6] /moves/.",
        "Answer: <moves>1 2 5 6</moves>",
        "Final answer: tiles = [1, 2, 5, 6]",
        "The solution is as follows:\n\n[1, 2, 5, 6]\n\nEach number is a tile.",
    ];
    assert_verdicts(
        BOARD,
        "--extract auto --notation number",
        "correct",
        &marked,
    );
    assert_verdicts(
        BOARD,
        "--extract auto",
        "correct",
        &["Answer: [R] [D] [R] [D]", "Answer: RDRD<|im_end|>"],
    );
    assert_verdicts(
        BOARD,
        "--extract auto",
        "unreadable",
        &["Answer: [R] [X] [D]"],
    );
}

#[test]
fn a_match_of_nothing_is_not_the_last_match() {
    assert_verdicts(
        BOARD,
        "--extract '([UDLR]*)'",
        "correct",
        &["RDRD", "so it is RDRD.\n"],
    );
    assert_verdicts(BOARD, "--extract '([UDLR]*)'", "unreadable", &["no idea"]);
    assert_verdicts(
        BOARD,
        "--extract '<a>(.*?)</a>'",
        "unreadable",
        &["<a>RDRD</a> or rather <a></a>"],
    );
}

#[test]
fn replies_in_another_notation_get_a_hint() {
    // The reply, what follows --extract, and the notation that the hint names.
    for (reply, options, hint) in [
        ("Answer: 1 2 5 6", "auto", "number"),
        ("So:\n<answer>1L 2U 5L 6U</answer>", "auto", "numbered"),
        ("Answer: LULU", "auto", "tile"),
        ("Answer: RDRD", "auto --notation number", "blank"),
        ("@1 2 5 6@", "'@(.*)@'", "number"),
    ] {
        graded(BOARD, &[reply], &format!("--extract {options}"))
            .exits(1)
            .says(&format!("--notation {hint}\n"));
    }
}

#[test]
fn moves_may_be_tile_numbers() {
    let ran = run("solve --notation number", BOARD).ok();
    assert_eq!(ran.column("moves"), ["1 2 5 6"]);
    assert_verdicts(
        BOARD,
        "--notation number --require canonical",
        "correct",
        &["1 2 5 6", "[1,2,5,6]"],
    );
    assert_verdicts(
        BOARD,
        "--notation number --extract auto",
        "correct",
        &["Answer: 1 2 5 6\nMoves: 4"],
    );
    assert_verdicts(BOARD, "--notation number", "illegal_move", &["1 2 6", "9"]);
    assert_verdicts(
        "8 0 2/3 1 4/6 7 5",
        "--notation number --blank 8",
        "correct",
        &["0 1 4 5"],
    );
    graded(BOARD, &["1 2 5 6"], "")
        .exits(1)
        .says("--notation number");
    run("solve -p eleven --notation number", "")
        .exits(2)
        .says("numbered");
}
