//! The rows of Parquet in the digests of pipes, and in messages.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Five cases, with the ids 1 to 5.
const BOARDS: &str = "tests/stored/dask-1-unfinished/boards.parquet";
/// The answers to the cases 3 and 4.
const ANSWERS: &str = "tests/stored/dask-1-unfinished/out/part-00000001.parquet";

fn with_answers() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("answers.parquet", fs::read(ANSWERS).unwrap());
    sandbox
}

#[test]
fn a_pipe_has_the_digest_that_stored_runs_hold() {
    for (command, piped, bytes, hash) in [
        ("solve", BOARDS, 261, "ecc6e07e3bffd1f2"),
        ("verify cases.csv -", ANSWERS, 459, "600dc11e72ccc915"),
        (
            "verify cases.csv - --id-column id",
            ANSWERS,
            456,
            "6e7cfd1cd235f72e",
        ),
        (
            "verify - answers.parquet --id-column id",
            BOARDS,
            261,
            "ecc6e07e3bffd1f2",
        ),
    ] {
        let sandbox = with_answers();
        sandbox.write(
            "cases.csv",
            "id,board\n3,0 3/2 1\n4,1 2 3/4 0 6/7 5 8\n5,1 2/3 0\n",
        );
        let arguments = format!("{command} --shard 1/2 -o part.csv");
        sandbox.run(&arguments, fs::read(piped).unwrap());
        let manifest: Value = serde_json::from_str(&sandbox.read("part.csv.shard")).unwrap();
        assert_eq!(
            manifest["piped"],
            json!({"bytes": bytes, "xxh3": hash}),
            "{command}"
        );
    }
}

#[test]
fn a_bad_case_is_named_by_its_row_in_any_shard() {
    for shard in ["1/1", "2/2", "1/3"] {
        let sandbox = Sandbox::new();
        let arguments = format!("solve --puzzle 2x2 --shard {shard} -o part.csv");
        sandbox
            .run(&arguments, fs::read(BOARDS).unwrap())
            .says("stdin:4: ");
    }
}

#[test]
fn a_surplus_answer_is_named_by_its_row() {
    with_answers()
        .run("verify - answers.parquet", "id,board\n3,0 3/2 1\n")
        .says("answers.parquet:2: this row comes after the answer to the last case");
}
