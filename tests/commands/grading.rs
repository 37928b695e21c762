//! A benchmark from its boards to its chart: replies, partial credit, accuracy and labels.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::plain::{Board, Levels, spelled};
use crate::sandbox::{Ran, Sandbox, assert_has, lines, run};

const BOARD: &str = "0 1 3/4 2 5/7 8 6";

fn graded(board: &str, replies: &[&str], options: &str) -> Ran {
    let rows = lines(replies.iter().map(|reply| json!({"board": board, "reply": reply})));
    let column = if options.contains("--steps-column") { "" } else { "--moves-column reply" };
    run(&format!("verify {column} --to csv {options}"), rows)
}

#[track_caller]
fn assert_verdicts(board: &str, options: &str, verdict: &str, replies: &[&str]) {
    let found = graded(board, replies, options).column("verdict");
    assert_eq!(found.len(), replies.len());
    let misread: Vec<_> = replies.iter().zip(found).filter(|(_, found)| found != verdict).collect();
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
    assert_verdicts("123456780", "--extract auto", "correct", &["<answer></answer>"]);
    assert_verdicts(
        BOARD,
        "--extract auto --steps-column reply",
        "correct",
        &[r"\boxed{4}", "Answer: 4 moves."],
    );
    assert_verdicts(BOARD, "--extract '@(.*?)@'", "correct", &["@U@ or @**RDRD**@"]);
    graded(BOARD, &[], "--extract '('").exits(2).says("regular expression");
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
    let tiles = ["Minimum moves: 4\n\n1, 2, 5, 6", "Answer: 1, 2, 5, 6\n\n1 2 3\n4 5 6\n7 8 0"];
    assert_verdicts(BOARD, "--extract auto --notation number", "correct", &tiles);
    let partial = ["1. Up\n2. Left (blocked)\nNow this:\n3. R\n4. D\n5. R\n6. D", "3. RD\n4. RD"];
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
    assert_verdicts(BOARD, "--extract auto --max-steps 3", "correct", &["It cannot be solved in 3 moves."]);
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
    assert_verdicts(BOARD, "--extract auto --notation number", "correct", &marked);
    assert_verdicts(
        BOARD,
        "--extract auto",
        "correct",
        &["Answer: [R] [D] [R] [D]", "Answer: RDRD<|im_end|>"],
    );
    assert_verdicts(BOARD, "--extract auto", "unreadable", &["Answer: [R] [X] [D]"]);
}

#[test]
fn a_match_of_nothing_is_not_the_last_match() {
    assert_verdicts(BOARD, "--extract '([UDLR]*)'", "correct", &["RDRD", "so it is RDRD.\n"]);
    assert_verdicts(BOARD, "--extract '([UDLR]*)'", "unreadable", &["no idea"]);
    assert_verdicts(BOARD, "--extract '<a>(.*?)</a>'", "unreadable", &["<a>RDRD</a> or rather <a></a>"]);
}

#[test]
fn replies_in_another_notation_get_a_hint() {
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

/// A chat in which the user and the assistant speak in turn.
fn chat(contents: &[Value]) -> Value {
    let roles = ["user", "assistant"].into_iter().cycle();
    roles.zip(contents).map(|(role, content)| json!({"role": role, "content": content})).collect()
}

/// Asserts the `sample` and the verdict of each row for one cell, in JSON Lines and in CSV.
#[track_caller]
fn assert_rows(cell: &Value, options: &str, expected: &str) {
    let table = json!({"board": BOARD, "reply": cell}).to_string();
    let csv = run("solvable --to csv", &table).ok().out;
    for input in [table, csv] {
        let ran = run(&format!("verify --to csv --columns sample,verdict {options}"), &input);
        let rows = ran.column("sample").into_iter().zip(ran.column("verdict"));
        let rows: Vec<String> = rows.map(|(sample, verdict)| format!("{sample} {verdict}")).collect();
        assert_eq!(rows.join(", "), expected, "{input}");
    }
}

#[test]
fn only_the_assistants_last_message_is_graded() {
    let (plain, extracting) = ("--moves-column reply", "--moves-column reply --extract auto");
    let example = json!("Reply like <answer>RDRD</answer>.");
    let parts = json!([
        {"type": "thinking", "thinking": "<answer>U</answer>"},
        {"type": "text", "text": "Here it is."},
        {"type": "text", "text": "RDRD"},
    ]);
    assert_rows(&chat(&[example.clone(), json!("I give up.")]), extracting, "1 unreadable");
    assert_rows(&chat(&[example.clone(), parts.clone()]), extracting, "1 correct");
    assert_rows(&parts, extracting, "1 correct");
    assert_rows(
        &chat(&[json!("?"), json!("U"), json!("No."), json!("RDRD"), json!("U")]),
        plain,
        "1 correct",
    );
    assert_rows(&chat(&[json!("?"), json!("RDRD"), json!("Sure?"), json!("R")]), plain, "1 wrong");
    assert_rows(&json!({"messages": chat(&[example.clone(), json!("Answer: R")])}), extracting, "1 wrong");
    assert_rows(&json!({"role": "assistant", "content": "RDRD"}), plain, "1 correct");
    assert_rows(&json!({"role": "user", "content": example}), extracting, "1 missing");
    assert_rows(&chat(&[json!("?"), json!("4")]), "--steps-column reply", "1 correct");
    assert_rows(&json!({"log": chat(&[example.clone(), json!("R")])}), extracting, "1 unreadable");
    assert_rows(&chat(&[example]), extracting, "1 missing");
    assert_rows(
        &json!(r#"[{"role": "user", "content": "<answer>RDRD</answer>"}, {"ro"#),
        extracting,
        "1 unreadable",
    );
}

#[test]
fn a_prompt_is_never_graded_however_a_log_holds_it() {
    let options = "--moves-column reply --extract auto";
    let prompt = "Like <answer>RDRD</answer>";
    for log in [
        json!([{"type": "human", "content": prompt}, {"type": "ai", "content": "R"}]),
        json!([["user", prompt], ["assistant", "R"]]),
        json!({"prompt": prompt, "completion": "R"}),
        json!({"reasoning_content": prompt, "content": "R"}),
        json!({"messages": chat(&[json!(prompt)]), "choices": [{"message": {"role": "assistant", "content": "R"}}]}),
    ] {
        assert_rows(&log, options, "1 wrong");
    }
    let from_duckdb = format!("[{{'role': user, 'content': {prompt}}}, {{'role': assistant, 'content': R}}]");
    assert_rows(&json!(from_duckdb), options, "1 unreadable");
    assert_rows(&json!([["RDRD", "RD"]]), options, "1 correct, 2 wrong");
}

#[test]
fn a_key_is_not_graded_beside_a_column_of_a_models_or_a_students_own() {
    for columns in ["steps,model_steps", "steps,steps_y", "steps,gpt4", "steps,estimate"] {
        run("verify", format!("board,{columns}\n{BOARD},4,6\n")).exits(2).says("--steps-column");
    }
    run("verify", format!("board,moves,student\n{BOARD},RDRD,DRRD\n")).exits(2).says("--moves-column");
    run("verify", format!("board,steps,manhattan_estimate,answer_model\n{BOARD},4,4,gpt-4\n")).ok();
    run("verify", format!("board,moves,student,model\n{BOARD},RDRD,LR,r1\n")).ok();
}

#[test]
fn a_reply_cannot_choose_its_own_goal() {
    for goal in ["first", "1 0 3/4 2 5/7 8 6"] {
        let row = json!({"board": BOARD, "reply": {"goal": goal, "puzzle": "4x4", "moves": "RDRD"}});
        assert_eq!(
            run("verify --moves-column reply.moves", row.to_string()).ok().column("verdict"),
            ["correct"]
        );
    }
}

#[test]
fn the_id_of_a_reply_is_not_that_of_its_case() {
    let sandbox = Sandbox::new();
    sandbox.write("cases.csv", format!("task_id,board\nq1,{BOARD}\nq2,123456708\n"));
    std::fs::create_dir(sandbox.path("replies")).unwrap();
    sandbox.write("replies/a.csv", "task_id,id,moves\nq2,c1,R\nq1,c2,RDRD\nq1,c3,R\nq2,c4,U\n");
    sandbox.refuses("verify cases.csv replies/a.csv", "--id-column task_id");
    sandbox.run("verify cases.csv replies --id-column task_id -o grades.csv", "").exits(1);
    let table = sandbox.run("report grades.csv --by answer_file --pass-at 2 --to csv", "").ok();
    assert_eq!([table.column("accuracy"), table.column("pass@2")], [["0.500000"], ["1.000000"]]);
}

#[test]
fn chats_and_lists_are_read_as_pandas_writes_them() {
    let options = "--moves-column reply --extract auto";
    let user = r#"{'role': 'user', 'content': 'It\'s "<answer>RDRD</answer>"', 'name': None}"#;
    let assistant = r#"{'role': 'assistant', 'content': "I'd say\xa0this.\nR"}"#;
    assert_rows(&json!(format!("[{user}, {assistant}]")), options, "1 wrong");
    assert_rows(&json!(format!("[{user}\n {assistant}]")), options, "1 wrong");
    let array = format!("array([{user},\n {assistant}],\n dtype=object)");
    assert_rows(&json!(format!("[{array}\n {array}]")), options, "1 wrong, 2 wrong");
    assert_rows(&json!("['Answer: RDRD', 'Answer: R']"), options, "1 correct, 2 wrong");
    assert_rows(&json!("['right', 'down', 'right', 'down']"), options, "1 correct");
}

#[test]
fn a_list_is_one_answer_only_if_each_item_is_one_move() {
    let options = "--moves-column reply";
    assert_rows(&json!(["right", "D1", "R", "down"]), options, "1 correct");
    assert_rows(&json!([1, 2, 5, 6]), "--moves-column reply --notation number", "1 correct");
    let numbered = json!([[1, "L"], [2, "U"], "5L", "6 up"]);
    assert_rows(&numbered, "--moves-column reply --notation numbered", "1 correct");
    assert_rows(&json!([]), options, "1 wrong");
    assert_rows(&json!(["RD", "RD"]), options, "1 wrong, 2 wrong");
    assert_rows(
        &json!(["RDRD", "U", null, "unsolvable"]),
        options,
        "1 correct, 2 illegal_move, 3 missing, 4 wrong",
    );
    assert_rows(&json!([["R", "D", "R", "D"], ["R"]]), options, "1 correct, 2 wrong");
    assert_rows(&json!([["R"], ["D"]]), options, "1 wrong, 2 wrong");
    assert_rows(&json!([4, 6]), "--steps-column reply", "1 correct, 2 wrong");
    let chats = json!([chat(&[json!("RDRD"), json!("R")]), chat(&[json!("R"), json!("RDRD")])]);
    assert_rows(&chats, options, "1 wrong, 2 correct");
    let choices =
        json!([{"index": 0, "message": {"role": "assistant", "content": "RDRD"}}, {"index": 1, "text": "R"}]);
    assert_rows(&choices, options, "1 correct, 2 wrong");
    assert_rows(&json!({"choices": choices}), options, "1 correct, 2 wrong");
}

#[test]
fn samples_have_a_column_and_count_in_the_shares() {
    let rows = [
        json!({"board": BOARD, "moves": "RDRD"}),
        json!({"board": "123456708", "moves": ["LRR", "R", "UU", "R"], "steps": [3, 1, 2, 2]}),
    ];
    let ran =
        run("verify --to csv", lines(rows)).exits(1).says("40.0% correct, 40.0% optimal, mean excess 0.67");
    assert!(ran.out.starts_with("board,moves,steps,sample,verdict,"), "{}", ran.out);
    assert_eq!(ran.column("sample"), ["1", "1", "2", "3", "4"]);
    assert_eq!(ran.column("verdict"), ["correct", "not_optimal", "correct", "wrong", "wrong"]);
    assert_eq!(ran.column("optimal_steps"), ["4", "1", "1", "1", "1"]);
}

#[test]
fn a_list_that_comes_too_late_for_the_header_is_refused() {
    let early = json!({"board": BOARD, "moves": "RDRD", "padding": " ".repeat(4000)});
    let table = lines(vec![early; 600]) + &json!({"board": BOARD, "moves": ["RD", "RD"]}).to_string();
    run("verify", &table).exits(2).says("answer 601 is a list of replies").says("--columns sample,");
    let ran = run("verify --to csv --columns sample,verdict", &table).exits(1);
    assert_eq!(ran.column("sample")[599..], ["1", "1", "2"]);
}

#[test]
fn a_path_may_have_list_indices() {
    let row =
        json!({"id": 1, "board": BOARD, "response": {"choices": [{"message": {"content": "Answer: RDRD"}}]}});
    let sandbox = Sandbox::new();
    sandbox.write("rows", row.to_string());
    for files in ["rows", "rows rows", "rows rows --id-column id"] {
        let options = "--moves-column response.choices.0.message.content --extract auto --to csv";
        assert_eq!(sandbox.run(&format!("verify {files} {options}"), "").ok().column("verdict"), ["correct"]);
    }
}

#[test]
fn moves_may_be_tile_numbers() {
    assert_eq!(run("solve --notation number", BOARD).ok().column("moves"), ["1 2 5 6"]);
    assert_verdicts(BOARD, "--notation number --require canonical", "correct", &["1 2 5 6", "[1,2,5,6]"]);
    assert_verdicts(BOARD, "--notation number --extract auto", "correct", &["Answer: 1 2 5 6\nMoves: 4"]);
    assert_verdicts(BOARD, "--notation number", "illegal_move", &["1 2 6", "9"]);
    assert_verdicts("8 0 2/3 1 4/6 7 5", "--notation number --blank 8", "correct", &["0 1 4 5"]);
    graded(BOARD, &["1 2 5 6"], "").exits(1).says("--notation number");
    run("solve -p eleven --notation number", "").exits(2).says("numbered");
}

#[test]
fn partial_credit_agrees_with_a_plain_search() {
    for goal in [Board::ordered(2, 4), Board::drawn("1 2 3/4 . 5/6 0 0")] {
        let (levels, mut rows, mut expected) = (Levels::around(&goal, usize::MAX), Vec::new(), Vec::new());
        for (at, board) in levels.boards.iter().enumerate().skip(1).step_by(levels.boards.len() / 150 + 1) {
            let (mut here, mut moves, mut mistake) = (board.clone(), Vec::new(), None);
            for number in 1..=1 + at % 23 {
                let all = if (at + number) % 11 == 0 { here.moves() } else { levels.best_moves(&here) };
                let Some((name, after)) = all.last().cloned() else { break };
                mistake = mistake.or((levels.depth(&after) > levels.depth(&here)).then_some(number));
                moves.push(name);
                here = after;
            }
            let legal = moves.len();
            if at % 3 == 0 {
                let is_illegal = |name: &&str| here.replay(name).is_none();
                let names = if moves[0].len() == 1 { ["U", "D"] } else { ["1U", "1D"] };
                moves.extend(names.into_iter().find(is_illegal).map(String::from));
                mistake = mistake.or((moves.len() > legal).then_some(legal + 1));
            }
            rows.push(format!("{board},{}", spelled(&moves)));
            let mistake = mistake.map(|number| number.to_string()).unwrap_or_default();
            expected.push(format!(
                "{},{legal},{here},{},{mistake}",
                rows[rows.len() - 1],
                levels.depth(&here)
            ));
        }
        let options = format!(
            "--goal '{}' --columns legal_steps,final_board,remaining_steps,first_mistake",
            goal.drawing()
        );
        for rule in ["optimal", "valid"] {
            let ran =
                run(&format!("verify {options} --require {rule}"), format!("board,moves\n{}", lines(&rows)));
            assert_eq!(Vec::from_iter(ran.out.lines().skip(1)), expected);
        }
    }
    let columns = "--columns tiles_home,remaining_steps,first_mistake";
    assert_has(&graded("213456780", &["U", "hello"], columns).out, &["U,5,,1\n", "hello,,,\n"]);
}

fn counts(cells: Vec<String>) -> Vec<(String, usize)> {
    let mut counts = BTreeMap::new();
    cells.into_iter().for_each(|cell| *counts.entry(cell).or_default() += 1);
    counts.into_iter().collect()
}

#[test]
fn lists_of_depths_get_equal_shares_or_all_that_they_have() {
    let generate = |options: &str| run(&format!("generate -p 3x3 {options}"), "");
    let named =
        |pairs: &[(&str, usize)]| Vec::from_iter(pairs.iter().map(|&(depth, count)| (depth.into(), count)));
    assert_eq!(generate("-n 9 --depth 7,5..6").ok().out, generate("-n 9 --depth 5..7").out);
    let made = generate("-n 40 --depth 1,3,30..32 --unique --at-most").ok().says("2 boards at depth 31");
    assert_eq!(counts(made.column("steps")), named(&[("1", 2), ("3", 8), ("30", 8), ("31", 2)]));
    assert_eq!(counts(made.column("board")).len(), 20);
    assert!(generate("-n 40 --depth 1 --unique --at-most --to uva652").out.starts_with("2\n"));
    generate("-n 40 --depth 1 --at-most").exits(2).says("--unique");
}

#[test]
fn an_id_depends_on_the_board_and_the_goal_alone() {
    let ids = |options: &str| {
        counts(run(&format!("generate -p 2x2 -n 12 --unique --id {options}"), "").ok().column("id"))
    };
    assert_eq!(ids("--seed 1").len(), 12);
    assert_eq!(ids("--seed 1"), ids("--seed 2"));
    assert!(ids("--goal '0 1/3 2'").iter().all(|id| !ids("").contains(id)));
    run("generate -p 2x2 -n 1 --id --to lines", "").exits(2).says("--id");
}

#[test]
fn a_walk_never_steps_straight_back_and_a_disguised_board_is_one_swap_from_its_depth() {
    let levels = Levels::around(&Board::ordered(3, 3), 10);
    let made = run("generate -p 3x3 -n 300 --walk 2..5", "").ok();
    for (board, walk) in made.column("board").iter().zip(made.column("walk")) {
        assert_eq!(levels.depth(&Board::drawn(board)).to_string(), walk);
    }
    let large = run("generate -p 30x30 -n 3 --walk 1000", "").ok();
    assert_eq!(run("solvable", large.out).column("status"), ["solvable"; 3]);

    let made = run("generate -p 3x3 -n 100 --depth 8,10 --unsolvable 0.5 --disguise --unique", "").ok();
    let disguised =
        made.column("board").into_iter().zip(made.column("steps")).filter(|(_, steps)| steps.is_empty());
    let is_one_swap_away = |(board, _): &(String, _)| {
        let pairs = (0..9).flat_map(|cell| [(cell, cell + 1), (cell, cell + 3)]);
        pairs.filter(|&(one, other)| other < 9 && (other == one + 3 || other % 3 > 0)).any(|(one, other)| {
            let mut text = board.clone().into_bytes();
            text.swap(2 * one, 2 * other);
            let facts = levels.facts.get(&Board::drawn(str::from_utf8(&text).unwrap()));
            text[2 * one] != b'0' && text[2 * other] != b'0' && matches!(facts, Some((8 | 10, _)))
        })
    };
    assert_eq!(disguised.filter(is_one_swap_away).count(), 50);
}

#[test]
fn each_step_is_answered_as_a_case_would_be() {
    let columns = "--columns board,status,steps,moves,best_moves,solutions";
    for goal in [Board::ordered(4, 4), Board::drawn(crate::plain::ELEVEN)] {
        let options = format!("--goal '{}' {columns}", goal.drawing());
        let steps = run(&format!("solve --each-step {options}"), lines(goal.walks(6, 18))).ok();
        assert_eq!(steps.column("steps").iter().filter(|steps| *steps == "0").count(), 6);
        assert_eq!(steps.out, run(&format!("solve {options}"), lines(steps.column("board"))).out);
    }
    let ran = run("solve --each-step --columns case,status", "id,board\na,123456708\nb,213456780\nc,1\n");
    let rows = "a,123456708,1,solved\na,123456708,1,solved\nb,213456780,2,unsolvable\nc,1,3,invalid\n";
    assert_eq!(ran.exits(1).out, format!("id,board,case,status\n{rows}"));

    let goal = Board::ordered(6, 6);
    let steps = run("solve --each-step --effort 1", lines(goal.walks(1, 300))).ok();
    for (board, moves) in steps.column("board").iter().zip(steps.column("moves")) {
        assert!(Board::drawn(board).after(&moves) == goal);
    }
}

#[test]
fn shards_with_a_row_for_each_step_merge_to_the_single_run() {
    let sandbox = Sandbox::new();
    sandbox.write("cases", lines(Board::ordered(3, 3).walks(20, 14)) + "213456780\n123456780\n");
    for end in ["csv", "json", "parquet"].into_iter().take(if cfg!(feature = "parquet") { 3 } else { 2 }) {
        sandbox.out(&format!("solve cases --each-step -o whole.{end}"));
        (1..=3).for_each(|shard| {
            drop(sandbox.out(&format!("solve cases --each-step --shard {shard}/3 -o {shard}.{end}")))
        });
        sandbox.out(&format!("merge 1.{end} 2.{end} 3.{end} -o merged.{end}"));
        let [whole, merged] =
            ["whole", "merged"].map(|name| std::fs::read(sandbox.path(&format!("{name}.{end}"))).unwrap());
        assert!(whole == merged, "{end}");
    }
    sandbox.refuses("solve cases --each-step --columns board --shard 1/2 -o part.csv", "add steps");
}

#[test]
fn accuracy_has_wilson_intervals_and_pass_at_k() {
    let rows = [
        "1,=a,correct",
        "1,=a,wrong",
        "1,=a,unreadable",
        "1,=a,wrong",
        "2,=a,correct",
        "3,,missing",
        "4,b,invalid",
    ];
    let grades = format!("id,model,verdict\n{}", lines(rows));
    let ran = run("report --by model --pass-at 2 --to csv", &grades).ok().says("1 row");
    // The ends p of an interval solve (2/5 - p)² = 1.96² p (1 - p) / 5. Case 1 passes in 3 of its 6 pairs.
    let table = "'=a,5,2,0.400000,0.117621,0.769276,0.750000\n,1,0,0.000000,0.000000,0.793451,0.000000\n";
    assert_eq!(ran.out, format!("model,answers,correct,accuracy,low,high,pass@2\n{table}"));
    assert_has(&run("report --by model", &grades).ok().out, &["pass@4", "40.0%", "no model"]);
    run("report --by size", &grades).exits(2).says("\"model\"");
    run("report --to csv", &grades).exits(2).says("--by");
}

#[test]
fn show_marks_a_first_mistake_and_a_plain_picture_tells_nothing() {
    let shown = run(&format!("show '{BOARD}' --moves RDLL"), "").exits(1).out;
    assert_has(&shown, &["illegal move", "move 4 (L) takes the blank off", "3. L !!"]);
    assert!(
        !run(&format!("show '{BOARD}' --moves 'Answer: RDRD' --extract auto"), "").ok().out.contains("!!")
    );
    assert_eq!(run("show 213456780 --plain", "").ok().out, " 2  1  3\n 4  5  6\n 7  8  _\n");
    let picture = run(&format!("show '{BOARD}' --plain --to svg"), "").ok().out;
    assert!(["solv", "RDRD", "animate"].iter().all(|word| !picture.contains(word)));
}

#[test]
fn the_moves_of_a_key_never_stand_in_for_a_named_step_count() {
    let table =
        "board,moves,guess\n123456708,R,1\n123456708,R,\n123456708,R,3\n123456708,R,-1\n213456708,,-1\n";
    let verdicts = run("verify - --steps-column guess", table).exits(1).column("verdict");
    assert_eq!(verdicts, ["correct", "missing", "wrong", "wrong", "correct"]);
}
