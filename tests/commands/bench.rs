//! `bench`: workloads, other solvers and baselines.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

/// Three 3x3 boards: two steps from the goal, unsolvable, and one step from it.
pub const BOARDS: &str = "1 2 3/4 0 6/7 5 8\n2 1 3/4 5 6/7 8 0\n1 2 3/4 5 6/7 0 8\n";
/// The options for one timing on one thread.
pub const ONCE: &str = "--runs 1 --threads 1";

/// A sandbox with [`BOARDS`] in `boards.txt`.
pub fn with_boards() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("boards.txt", BOARDS);
    sandbox
}

/// A run that the first release wrote.
pub fn stored(name: &str) -> String {
    fs::read_to_string(format!("tests/stored/bench-1/{name}")).unwrap()
}

/// The rows of a run that must succeed.
#[track_caller]
pub fn bench(sandbox: &Sandbox, line: &str) -> Vec<Value> {
    sandbox
        .run(&format!("bench --to json {line}"), "")
        .ok()
        .json()
}

/// One field of every row, as a JSON array.
pub fn column(rows: &[Value], name: &str) -> Value {
    rows.iter().map(|row| row[name].clone()).collect()
}

pub fn number(row: &Value, name: &str) -> f64 {
    row[name]
        .as_f64()
        .unwrap_or_else(|| panic!("no {name} in {row}"))
}

#[track_caller]
pub fn assert_close(one: f64, other: f64) {
    assert!((one / other - 1.0).abs() < 1e-9, "{one} is not {other}");
}

#[test]
fn the_built_in_workloads_never_change() {
    let rows = bench(&with_boards(), &format!("--cases 2 {ONCE}"));
    assert_eq!(
        column(&rows, "workload"),
        json!(["eleven", "farthest", "parity", "3x3", "4x4"])
    );
    assert_eq!(
        column(&rows, "fingerprint"),
        json!([
            "x1cc409f81354678d",
            "x32be3658a71f161d",
            "xc0c5baf6e5a5dc9f",
            "x6f164736d4e7a7b2",
            "x3d702239d5f763b5"
        ])
    );
    assert!(number(&rows[4], "nodes_per_second") > 0.0);
    assert_eq!(rows[2]["nodes_per_second"], Value::Null);
}

#[test]
fn a_batch_follows_from_its_seed_and_size_alone() {
    let sandbox = with_boards();
    let first_fingerprint = |line: &str| {
        let rows = bench(&sandbox, &format!("parity {ONCE} {line}"));
        rows[0]["fingerprint"].clone()
    };
    assert_eq!(
        first_fingerprint("--cases 7"),
        first_fingerprint("--cases 1100,7")
    );
    assert_ne!(
        first_fingerprint("--cases 7"),
        first_fingerprint("--cases 7 --seed 1")
    );
}

#[test]
fn every_size_meets_every_thread_count_and_the_figures_agree() {
    let rows = bench(
        &with_boards(),
        "boards.txt --cases 99,2 --threads 2,1 --runs 3 --cold",
    );
    assert_eq!(column(&rows, "cases"), json!([2, 2, 3, 3]));
    assert_eq!(column(&rows, "threads"), json!([1, 2, 1, 2]));
    for (index, row) in rows.iter().enumerate() {
        for name in ["seconds", "table_seconds", "solve_seconds"] {
            let min = number(row, &format!("{name}_min"));
            let median = number(row, name);
            let max = number(row, &format!("{name}_max"));
            assert!(min <= median && median <= max, "{row}");
        }
        let cases = number(row, "cases");
        let solving = number(row, "solve_seconds");
        assert_close(number(row, "cases_per_second"), cases / solving);
        // Each board is a line of 18 bytes.
        assert_close(number(row, "megabytes_per_second"), cases * 18e-6 / solving);
        let on_one_thread = &rows[index / 2 * 2];
        assert_close(
            number(row, "speedup"),
            number(on_one_thread, "solve_seconds") / solving,
        );
        assert!(number(row, "table_seconds") > 0.0);
        if cfg!(target_os = "linux") {
            assert!(number(row, "peak_bytes") > 1e6);
        }
        assert_eq!(row["bench_format"], 1);
        assert_eq!(row["version"], env!("CARGO_PKG_VERSION"));
        assert_eq!(row["runs"], 3);
        assert_eq!(row["cache"], "cold");
    }
}

#[test]
fn a_file_is_read_as_solve_reads_it() {
    let sandbox = with_boards();
    sandbox.write(
        "own.csv",
        "title\nstart;steps;moves\n102345678;99;UU\n012345678;99;UU\n",
    );
    sandbox.out("solve boards.txt --columns board -o boards.csv.gz");
    let line = format!("own.csv boards.csv.gz --goal first --cases 1,2 {ONCE}");
    assert_eq!(
        column(&bench(&sandbox, &line), "cases"),
        json!([1, 2, 1, 2])
    );
    assert_eq!(
        bench(&sandbox, &format!("{line} --steps-only"))[0]["answers"],
        "steps"
    );
}

#[test]
fn standard_input_is_a_workload() {
    let sandbox = with_boards();
    let piped = sandbox
        .run(&format!("bench - --to json {ONCE}"), BOARDS)
        .ok()
        .json();
    assert_eq!(piped[0]["workload"], "stdin");
    assert_eq!(piped[0]["cases"], 3);
}

#[test]
fn boards_for_another_goal_get_a_warning() {
    let sandbox = with_boards();
    sandbox.out("generate -p 4x4 --goal first -n 100 --to lines -o first.txt");
    sandbox
        .run(&format!("bench first.txt {ONCE}"), "")
        .ok()
        .says("--goal first");
}

#[test]
fn what_cannot_be_timed_is_refused_by_name() {
    let sandbox = with_boards();
    sandbox.write("bad.txt", format!("{BOARDS}1 2 3/4 5 6/7 7 0\n"));
    sandbox.write("short.in", "3\n1 2 3 4 5 6 7 8 0\n");
    sandbox.write("empty.txt", "");
    // The arguments, and words of the error.
    for (line, message) in [
        ("twelve", "none of the workloads eleven, farthest"),
        ("bad.txt", "bad.txt:4: "),
        (
            "short.in --from uva10085",
            "the count is 3, but the cases are 1",
        ),
        ("empty.txt", "no cases"),
        ("3x3 --goal first", "are for a file of cases"),
        ("--against cat", "--against needs the workload"),
        ("boards.txt --cases 0", "--cases"),
        ("boards.txt -o run.xml", "--to"),
        ("boards.txt -o nowhere/run.csv", "cannot write"),
        ("boards.txt -o boards.txt", "is an input"),
        ("boards.txt --baseline boards.txt", "not what bench writes"),
    ] {
        let ran = sandbox
            .run(&format!("bench {line}"), "")
            .exits(2)
            .says(message);
        assert_eq!(ran.out, "");
    }
}

#[test]
fn a_case_that_is_given_up_gets_no_time_and_leaves_an_older_file() {
    let sandbox = with_boards();
    sandbox.write("hard.txt", "0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1\n");
    sandbox.write("run.csv", "older");
    sandbox
        .run(
            "bench hard.txt --time-limit 0.01 --memory 8M -o run.csv",
            "",
        )
        .exits(1)
        .says("no time for slidemill");
    assert_eq!(sandbox.read("run.csv"), "older");
}

#[test]
fn the_table_has_a_line_for_each_row() {
    let sandbox = with_boards();
    let table = sandbox.out("bench boards.txt --runs 2 --threads 1,2 --to text");
    let lines: Vec<&str> = table.lines().take_while(|line| !line.is_empty()).collect();
    assert_has(
        lines[0],
        &["tables", "solving", "spread", "cases/s", "MB/s", "speed-up"],
    );
    let widths: Vec<usize> = lines.iter().map(|line| line.len()).collect();
    assert_eq!(widths, [widths[0]; 3]);
}

#[test]
fn a_workloads_name_starts_no_formula_in_csv() {
    let sandbox = with_boards();
    sandbox.write("=1+1", BOARDS);
    assert_has(
        &sandbox.out(&format!("bench =1+1 {ONCE}")),
        &["\n1,'=1+1,3,1,"],
    );
}
