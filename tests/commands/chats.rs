//! Replies that are chats, or lists of samples.

use serde_json::{Value, json};

use crate::grading::BOARD;
use crate::sandbox::{Sandbox, lines, run};

/// A chat in which the user and the assistant speak in turn.
fn chat(contents: &[Value]) -> Value {
    let roles = ["user", "assistant"].into_iter().cycle();
    roles
        .zip(contents)
        .map(|(role, content)| json!({"role": role, "content": content}))
        .collect()
}

/// Asserts the `sample` and the verdict of each row for one cell, in JSON Lines and in CSV.
/// `expected` is spelled as in `1 correct, 2 wrong`.
#[track_caller]
fn assert_rows(cell: &Value, options: &str, expected: &str) {
    let table = json!({"board": BOARD, "reply": cell}).to_string();
    let csv = run("solvable --to csv", &table).ok().out;
    for input in [table, csv] {
        let ran = run(
            &format!("verify --to csv --columns sample,verdict {options}"),
            &input,
        );
        let rows = ran.column("sample").into_iter().zip(ran.column("verdict"));
        let rows: Vec<String> = rows
            .map(|(sample, verdict)| format!("{sample} {verdict}"))
            .collect();
        assert_eq!(rows.join(", "), expected, "{input}");
    }
}

#[test]
fn only_the_assistants_last_message_is_graded() {
    let plain = "--moves-column reply";
    let extracting = "--moves-column reply --extract auto";
    let counting = "--steps-column reply";
    let example = json!("Reply like <answer>RDRD</answer>.");
    let parts = json!([
        {"type": "thinking", "thinking": "<answer>U</answer>"},
        {"type": "text", "text": "Here it is."},
        {"type": "text", "text": "RDRD"},
    ]);

    let gives_up = chat(&[example.clone(), json!("I give up.")]);
    assert_rows(&gives_up, extracting, "1 unreadable");
    let in_parts = chat(&[example.clone(), parts.clone()]);
    assert_rows(&in_parts, extracting, "1 correct");
    assert_rows(&parts, extracting, "1 correct");
    let user_speaks_last = chat(&[
        json!("?"),
        json!("U"),
        json!("No."),
        json!("RDRD"),
        json!("U"),
    ]);
    assert_rows(&user_speaks_last, plain, "1 correct");
    let changes_its_mind = chat(&[json!("?"), json!("RDRD"), json!("Sure?"), json!("R")]);
    assert_rows(&changes_its_mind, plain, "1 wrong");
    let in_messages = json!({"messages": chat(&[example.clone(), json!("Answer: R")])});
    assert_rows(&in_messages, extracting, "1 wrong");
    let lone_reply = json!({"role": "assistant", "content": "RDRD"});
    assert_rows(&lone_reply, plain, "1 correct");
    let lone_prompt = json!({"role": "user", "content": example});
    assert_rows(&lone_prompt, extracting, "1 missing");
    assert_rows(&chat(&[json!("?"), json!("4")]), counting, "1 correct");
    let in_an_unknown_key = json!({"log": chat(&[example.clone(), json!("R")])});
    assert_rows(&in_an_unknown_key, extracting, "1 unreadable");
    assert_rows(&chat(&[example]), extracting, "1 missing");
    let cut_short = json!(r#"[{"role": "user", "content": "<answer>RDRD</answer>"}, {"ro"#);
    assert_rows(&cut_short, extracting, "1 unreadable");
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
    let from_duckdb =
        format!("[{{'role': user, 'content': {prompt}}}, {{'role': assistant, 'content': R}}]");
    assert_rows(&json!(from_duckdb), options, "1 unreadable");
    assert_rows(&json!([["RDRD", "RD"]]), options, "1 correct, 2 wrong");
}

#[test]
fn chats_and_lists_are_read_as_pandas_writes_them() {
    let options = "--moves-column reply --extract auto";
    let user = r#"{'role': 'user', 'content': 'It\'s "<answer>RDRD</answer>"', 'name': None}"#;
    let assistant = r#"{'role': 'assistant', 'content': "I'd say\xa0this.\nR"}"#;
    assert_rows(&json!(format!("[{user}, {assistant}]")), options, "1 wrong");
    assert_rows(
        &json!(format!("[{user}\n {assistant}]")),
        options,
        "1 wrong",
    );
    let array = format!("array([{user},\n {assistant}],\n dtype=object)");
    assert_rows(
        &json!(format!("[{array}\n {array}]")),
        options,
        "1 wrong, 2 wrong",
    );
    assert_rows(
        &json!("['Answer: RDRD', 'Answer: R']"),
        options,
        "1 correct, 2 wrong",
    );
    assert_rows(
        &json!("['right', 'down', 'right', 'down']"),
        options,
        "1 correct",
    );
}

#[test]
fn a_list_is_one_answer_only_if_each_item_is_one_move() {
    let options = "--moves-column reply";
    assert_rows(&json!(["right", "D1", "R", "down"]), options, "1 correct");
    assert_rows(
        &json!([1, 2, 5, 6]),
        "--moves-column reply --notation number",
        "1 correct",
    );
    let numbered = json!([[1, "L"], [2, "U"], "5L", "6 up"]);
    assert_rows(
        &numbered,
        "--moves-column reply --notation numbered",
        "1 correct",
    );
    assert_rows(&json!([]), options, "1 wrong");
    assert_rows(&json!(["RD", "RD"]), options, "1 wrong, 2 wrong");
    assert_rows(
        &json!(["RDRD", "U", null, "unsolvable"]),
        options,
        "1 correct, 2 illegal_move, 3 missing, 4 wrong",
    );
    assert_rows(
        &json!([["R", "D", "R", "D"], ["R"]]),
        options,
        "1 correct, 2 wrong",
    );
    assert_rows(&json!([["R"], ["D"]]), options, "1 wrong, 2 wrong");
}

#[test]
fn a_list_of_counts_chats_or_choices_is_a_list_of_samples() {
    let options = "--moves-column reply";
    assert_rows(&json!([4, 6]), "--steps-column reply", "1 correct, 2 wrong");
    let chats = json!([
        chat(&[json!("RDRD"), json!("R")]),
        chat(&[json!("R"), json!("RDRD")])
    ]);
    assert_rows(&chats, options, "1 wrong, 2 correct");
    let choices = json!([{"index": 0, "message": {"role": "assistant", "content": "RDRD"}}, {"index": 1, "text": "R"}]);
    assert_rows(&choices, options, "1 correct, 2 wrong");
    assert_rows(&json!({"choices": choices}), options, "1 correct, 2 wrong");
}

#[test]
fn samples_have_a_column_and_count_in_the_shares() {
    let rows = [
        json!({"board": BOARD, "moves": "RDRD"}),
        json!({"board": "123456708", "moves": ["LRR", "R", "UU", "R"], "steps": [3, 1, 2, 2]}),
    ];
    let ran = run("verify --to csv", lines(rows))
        .exits(1)
        .says("40.0% correct, 40.0% optimal, mean excess 0.67");
    assert!(
        ran.out.starts_with("board,moves,steps,sample,verdict,"),
        "{}",
        ran.out
    );
    assert_eq!(ran.column("sample"), ["1", "1", "2", "3", "4"]);
    assert_eq!(
        ran.column("verdict"),
        ["correct", "not_optimal", "correct", "wrong", "wrong"]
    );
    assert_eq!(ran.column("optimal_steps"), ["4", "1", "1", "1", "1"]);
}

#[test]
fn a_list_that_comes_too_late_for_the_header_is_refused() {
    // These rows fill more than the first chunk, from which the header is made.
    let early = json!({"board": BOARD, "moves": "RDRD", "padding": " ".repeat(4000)});
    let table =
        lines(vec![early; 600]) + &json!({"board": BOARD, "moves": ["RD", "RD"]}).to_string();
    run("verify", &table)
        .exits(2)
        .says("answer 601 is a list of replies")
        .says("--columns sample,");
    let ran = run("verify --to csv --columns sample,verdict", &table).exits(1);
    assert_eq!(ran.column("sample")[599..], ["1", "1", "2"]);
}

#[test]
fn a_path_may_have_list_indices() {
    let row = json!({"id": 1, "board": BOARD, "response": {"choices": [{"message": {"content": "Answer: RDRD"}}]}});
    let sandbox = Sandbox::new();
    sandbox.write("rows", row.to_string());
    for files in ["rows", "rows rows", "rows rows --id-column id"] {
        let options = "--moves-column response.choices.0.message.content --extract auto --to csv";
        let ran = sandbox.run(&format!("verify {files} {options}"), "").ok();
        assert_eq!(ran.column("verdict"), ["correct"]);
    }
}
