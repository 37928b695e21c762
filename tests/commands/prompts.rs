//! `generate --prompt` and `--prompt-file`.

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has, lines, run, table_extensions, utf16le};

fn prompts(options: &str) -> Vec<String> {
    run(&format!("generate {options} --prompt"), "")
        .ok()
        .column("prompt")
}

#[test]
fn prompts_differ_only_by_their_boards_which_are_those_of_the_seed() {
    let recipe = "generate -p 2x4 --goal first -n 30 --depth 3..9 --unsolvable 0.3 --id";
    let plain = run(recipe, "").ok();
    let ran = run(&format!("{recipe} --prompt"), "").ok();
    assert!(ran.out.starts_with("id,board,steps,prompt,goal\n"));
    assert_eq!(ran.column("board"), plain.column("board"));
    let mut frames = Vec::new();
    for (board, prompt) in ran.column("board").iter().zip(ran.column("prompt")) {
        let grid = board.replace('/', "\n");
        assert_has(
            &prompt,
            &[&grid, "0 1 2 3\n4 5 6 7", "unsolvable", "<answer>"],
        );
        frames.push(prompt.replacen(&grid, "", 1));
    }
    frames.dedup();
    assert_eq!(frames.len(), 1);
    assert!(!prompts("-p 3x3 -n 1")[0].contains("unsolvable"));
}

#[test]
fn the_prompt_follows_the_notation_and_the_shape() {
    for (options, words) in [
        ("-p 3x3", "U swaps the blank with the tile above it"),
        (
            "-p 3x3 --notation tile",
            "U swaps the blank with the tile below it",
        ),
        (
            "-p 3x3 --notation number",
            "the number of the tile that slides",
        ),
        (
            "--goal '10 20/30 0' --notation numbered",
            "10U slides tile 10 up",
        ),
        ("-p eleven", "0 is a blank"),
        ("--goal '1 2 3/4 . 5/6 7 0'", "A dot is a wall"),
    ] {
        assert_has(&prompts(&format!("-n 1 {options}"))[0], &[words]);
    }
}

#[test]
fn a_table_with_prompts_is_solved_and_its_replies_are_graded() {
    for extension in table_extensions() {
        let sandbox = Sandbox::new();
        let cases = format!("cases.{extension}");
        sandbox.out(&format!(
            "generate -p 3x3 -n 8 --depth 4..6 --unsolvable 0.25 --id --unique --prompt -o {cases}"
        ));
        let key = sandbox.run(&format!("solve {cases}"), "").ok();
        let mut replies = Vec::new();
        for ((id, prompt), moves) in key
            .column("id")
            .iter()
            .zip(key.column("prompt"))
            .zip(key.column("moves"))
        {
            let answer = if moves.is_empty() {
                "unsolvable"
            } else {
                &moves
            };
            // A model may repeat its prompt, which must neither be an answer nor hide one.
            let samples = [
                format!("<answer>{answer}</answer>"),
                format!("{prompt}\n\nAnswer: {answer}"),
                format!("<answer>{answer}</answer>\nThat is between `<answer>` and `</answer>`."),
                prompt,
            ];
            replies.push(json!({"id": id, "reply": samples}));
        }
        let verify = format!("verify {cases} - --id-column id --moves-column reply --extract auto");
        let verdicts = sandbox
            .run(&verify, lines(replies))
            .exits(1)
            .column("verdict");
        assert_eq!(
            verdicts,
            ["correct", "correct", "correct", "unreadable"].repeat(8)
        );
    }
}

#[test]
fn a_prompt_file_gives_the_same_prompts_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let clean = "Löse {Puzzle}:\n{grid}\n\n{goal_grid}\n{board} to {goal} in {steps}, as {{moves}}";
    let saved = [
        clean.into(),
        format!("\u{feff}{}\r\n\r\n", clean.replace('\n', "\r\n")).into(),
        utf16le(&format!("\u{feff}{clean}\n")),
    ];
    for contents in saved {
        sandbox.write("prompt.txt", contents);
        let ran = sandbox.run(
            "generate -p 1x2 -n 1 --depth 1 --prompt-file prompt.txt",
            "",
        );
        assert_eq!(
            ran.ok().column("prompt"),
            ["Löse 1x2:\n0 1\n\n1 0\n0 1 to 1 0 in 1, as {moves}"]
        );
    }
}

#[test]
fn a_prompt_that_cannot_be_made_is_refused() {
    let sandbox = Sandbox::new();
    // The prompt's file, more options, and words of the error.
    for (contents, options, cause) in [
        (&br#"Reply as {"moves": "RD"}"#[..], "", "write {{ or }}"),
        (b"{id}", "", "none of board, grid"),
        (b"{grid", "", "prompt.txt: a brace"),
        (b"\n", "", "prompt.txt: the prompt is empty"),
        (b"a\ncaf\xe9", "", "prompt.txt:2: "),
        (b"{grid}", "--prompt", "give one of them"),
        (b"{grid}", "--to lines", "no column for --prompt-file"),
        (b"{grid}", "-o prompt.txt", "is an input"),
    ] {
        sandbox.write("prompt.txt", contents);
        sandbox.refuses(
            &format!("generate -p 2x2 -n 1 --prompt-file prompt.txt {options}"),
            cause,
        );
    }
    sandbox.refuses(
        "generate -p eleven -n 1 --prompt --notation blank",
        "numbered",
    );
}

#[test]
fn shards_merge_only_if_they_have_one_prompt() {
    let sandbox = Sandbox::new();
    let job = "generate -p 3x3 -n 5 --prompt-file prompt.txt";
    sandbox.write("prompt.txt", "Solve\n{grid}");
    for shard in 1..=2 {
        sandbox.out(&format!("{job} --shard {shard}/2 -o {shard}.csv"));
    }
    assert_eq!(sandbox.out("merge 1.csv 2.csv"), sandbox.out(job));
    sandbox.write("prompt.txt", "Please solve\n{grid}");
    sandbox.out(&format!("{job} --shard 2/2 -o other.csv"));
    sandbox.refuses("merge 1.csv other.csv", "the hash of the prompt");
}
