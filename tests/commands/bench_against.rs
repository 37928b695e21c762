//! `bench --against`: another solver is checked, and then timed.

use std::process::Command;
use std::{fs, io};

use serde_json::json;

use crate::bench::{ONCE, assert_close, column, number, with_boards};
use crate::sandbox::{Ran, Sandbox};

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

/// Times `command` as the other solver.
fn against(sandbox: &Sandbox, command: &str, options: &str) -> Ran {
    let command = shlex::try_quote(command).unwrap();
    sandbox.run(
        &format!("bench --to json {ONCE} --against {command} {options}"),
        "",
    )
}

#[test]
fn right_answers_get_a_row_and_a_ratio() {
    let sandbox = with_boards();
    // The other solver, and the arguments that choose the workload.
    for (command, workload) in [
        (r"printf 'moves\nDR\nunsolvable\nR\n'", "boards.txt"),
        ("$SLIDEMILL solve --to jsonl {} </dev/null", "boards.txt"),
        (
            "$SLIDEMILL farthest --to judge | sed 's/[0-9]$/& /'",
            "farthest --cases 3",
        ),
    ] {
        let rows = against(&sandbox, command, workload).ok().json();
        assert_eq!(column(&rows, "command"), json!([null, command]));
        let ratio = number(&rows[1], "seconds") / number(&rows[0], "seconds");
        assert_close(number(&rows[0], "against_ratio"), ratio);
    }
}

#[test]
fn a_solver_that_is_wrong_or_fails_gets_no_time() {
    let sandbox = with_boards();
    let right = r"printf 'moves\nDR\nunsolvable\nR\n'";
    // The other solver, more options, and words of the reason.
    for (command, options, message) in [
        (
            r"printf 'moves\nDR\nunsolvable\nL\n'",
            "",
            "case 3: the moves leave",
        ),
        (
            r"printf 'moves\nDR\nunsolvable\nLRR\n'",
            "",
            "case 3: 2 steps more than optimal",
        ),
        (r"printf 'moves\nDR\n'", "", "case 2: there is no answer"),
        (&format!("{right}; echo R"), "", ""),
        (
            &format!("if [ -e ran ]; then echo moves; else touch ran; {right}; fi"),
            "",
            "",
        ),
        ("true", "", ""),
        (&format!("{right}; echo oh no >&2; exit 3"), "", "3): oh no"),
        ("sleep 600", "--timeout 0.05", "raise --timeout"),
        ("yes", "", "stopped after writing"),
    ] {
        let ran = against(&sandbox, command, &format!("boards.txt {options}"));
        let rows = ran
            .exits(1)
            .says(&format!("no time for {command}: "))
            .says(message)
            .json();
        assert_eq!(
            column(&rows, "against_ratio"),
            json!([null, null]),
            "{command}"
        );
        assert_eq!(rows[1]["seconds"], json!(null), "{command}");
        assert!(rows[1]["failure"].as_str().unwrap().contains(message));
    }
}

#[test]
fn a_longer_solution_is_timed_if_validity_is_enough() {
    let sandbox = with_boards();
    against(
        &sandbox,
        r"printf 'moves\nDR\nunsolvable\nLRR\n'",
        "boards.txt --require valid",
    )
    .ok();
}

#[test]
fn a_solver_does_not_outlive_a_bench_that_is_killed() {
    let sandbox = with_boards();
    let fifo = sandbox.path("fifo");
    assert!(
        Command::new("mkfifo")
            .arg(&fifo)
            .status()
            .unwrap()
            .success()
    );
    let mut command = sandbox
        .command("bench -q boards.txt --runs=1 --against '(sleep 60; echo alive) >fifo; true'");
    let mut bench = command.spawn().unwrap();
    // The pipe opens once the solver has started, and ends once the solver's child is gone.
    let from_solver = fs::File::open(fifo).unwrap();
    bench.kill().unwrap();
    bench.wait().unwrap();
    assert_eq!(io::read_to_string(from_solver).unwrap(), "");
}

#[test]
fn a_key_in_the_cases_is_not_taken_for_the_answers() {
    let sandbox = with_boards();
    sandbox.write("key.csv", "board,moves\n123456708,R\n");
    let command = r"printf 'board,moves,result_moves\n123456708,R,L\n'";
    against(&sandbox, command, "key.csv")
        .exits(1)
        .says(&format!("no time for {command}: case 1"));
}

#[test]
fn a_key_is_no_answer_whatever_the_delimiter() {
    let sandbox = Sandbox::new();
    for delimiter in [",", "\t", ";"] {
        sandbox.write("key", "board,steps\n123456708,1\n".replace(',', delimiter));
        // This solver repeats its input, with its answer in one more column.
        let added = |steps| format!("sed '1s/$/{delimiter}result_steps/;2s/$/{delimiter}{steps}/'");
        against(&sandbox, &added(1), "key").ok();
        against(&sandbox, &added(3), "key")
            .exits(1)
            .says("the optimum is 1 step");
        against(&sandbox, "cat", "key")
            .exits(1)
            .says("repeats the cases' columns");
    }
    against(&sandbox, "echo hello", "key")
        .exits(1)
        .never_says("--moves-column");
}

#[test]
fn a_key_that_is_echoed_in_json_lines_is_not_taken_for_the_answers() {
    let sandbox = Sandbox::new();
    sandbox.write("right.csv", "board,moves\n123456708,R\n");
    sandbox.write("right.jsonl", r#"{"board":"123456708","moves":"R"}"#);
    sandbox.write(
        "wrong.jsonl",
        r#"{"board":"123456708","steps":7,"moves":"L"}"#,
    );
    for cases in ["right.csv", "right.jsonl"] {
        let wrong = r#"echo '{"board":"123456708","moves":"R","result_moves":"L"}'"#;
        against(&sandbox, wrong, cases)
            .exits(1)
            .says(&format!("no time for {wrong}: case 1"));
        against(&sandbox, r#"echo '{"moves":"R","nodes":1}'"#, cases).ok();
    }
    against(&sandbox, "$SLIDEMILL solve --to jsonl", "wrong.jsonl").ok();
}

#[test]
fn a_smaller_batch_is_a_whole_input_of_the_same_format() {
    let sandbox = with_boards();
    // The cases' format and puzzle, and the command that answers them.
    for (format, puzzle, job) in [
        ("hdu3095", "eleven", "solve --to judge"),
        ("aoj0190", "eleven", "solve --to judge"),
        ("hdu3600", "5x5", "solvable --to judge"),
        ("uva10085", "3x3", "farthest --to judge"),
        ("uva652", "3x3", "solve --to judge"),
        ("poj1077", "3x3", "solve --to judge"),
        ("grid", "3x3", "solve"),
        ("lines", "2x3", "solve"),
        ("csv", "3x3", "solve"),
        ("jsonl", "3x3", "solve"),
    ] {
        let generate =
            |count| sandbox.out(&format!("generate -p {puzzle} -n {count} --to {format}"));
        sandbox.write("cases", generate(9));
        let command = format!("tee seen | $SLIDEMILL {job} --from {format}");
        against(
            &sandbox,
            &command,
            &format!("cases --from {format} --cases 4"),
        )
        .ok();
        assert_eq!(
            words(&sandbox.read("seen")),
            words(&generate(4)),
            "{format}"
        );
    }
}
