//! What `generate` writes, in any format, is read back as the same cases.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::generate::generated;
use crate::plain::tiles;
use crate::sandbox::{Ran, Sandbox, run};

/// The last cell of each row of CSV, under its header. Those cells must have no commas.
fn last_column(table: &str) -> Vec<&str> {
    let rows = table.lines().skip(1);
    rows.map(|row| row.rsplit(',').next().unwrap()).collect()
}

#[test]
fn every_format_reads_back_as_the_same_boards() {
    let sandbox = Sandbox::new();
    // A format, and a puzzle that it can hold.
    for (format, puzzle) in [
        ("hdu3095", "eleven"),
        ("aoj0190", "eleven"),
        ("uva10085", "3x3"),
        ("hdu3600", "5x5"),
        ("uva10181", "4x4"),
        ("poj1077", "3x3"),
        ("uva652", "3x3"),
        ("grid", "3x3"),
        ("grid", "2x5"),
        ("lines", "3x4"),
        ("csv", "eleven"),
        ("jsonl", "17x17"),
    ] {
        let text = sandbox.out(&format!("generate -p {puzzle} -n 5 --to {format}"));
        let rows = sandbox
            .run(
                &format!("solvable --from {format} --to csv --columns board"),
                &text,
            )
            .ok()
            .out;
        let read: Vec<_> = last_column(&rows).into_iter().map(tiles).collect();
        assert_eq!(
            read,
            generated(&sandbox, &format!("-p {puzzle} -n 5")),
            "{format}"
        );
    }
}

#[test]
fn a_table_states_any_goal_that_its_boards_would_not_be_given() {
    // The options, and the cell in the column of goals.
    for (options, goal) in [
        ("-p 3x3 --goal first", "first"),
        ("--goal '1 2 3/8 0 4/7 6 5'", "snail"),
        ("-p eleven --goal first", "first"),
        (
            "-p eleven --goal last",
            ". . 1 . ./. 2 3 4 ./5 6 7 8 9/. 10 11 12 ./. . 0 . .",
        ),
        ("--goal '0 1 2/3 . 4/5 6 7'", "0 1 2/3 . 4/5 6 7"),
        ("--goal '1 2/. ./3 0'", "1 2/. ./3 0"),
        ("--goal '1 2/0 0'", "1 2/0 0"),
        ("--goal '10 20/30 0'", "10 20/30 0"),
        ("-p 1x4", "1 2 3 0/"),
    ] {
        let made = run(&format!("generate -n 2 --id --walk 1 {options}"), "").ok();
        assert!(made.out.starts_with("id,board,walk,goal\n"), "{options}");
        assert_eq!(made.column("goal"), [goal; 2]);
        assert!(!made.err.contains("warning"), "{options}");
    }
}

#[test]
fn a_table_states_no_goal_that_its_boards_would_be_given() {
    for options in [
        "-p 3x3 --goal last",
        "--goal '1 2 3/4 5 0'",
        "-p 4x1",
        "-p eleven",
        "-p 1x1",
    ] {
        let made = run(&format!("generate -n 1 {options}"), "").ok();
        assert!(made.out.starts_with("board\n"), "{options}");
    }
}

/// The options that `generate` has told its user to read its cases with.
fn advised_options(messages: &str) -> &str {
    for line in messages.lines() {
        if let Some((_, options)) = line.split_once("read them with ") {
            return options;
        }
    }
    ""
}

#[test]
fn a_format_without_columns_names_the_options_for_what_it_loses() {
    // The options of `generate`, and those that it advises for reading.
    for (options, advice) in [
        ("-p 3x3 --to lines", ""),
        ("-p 2x3 --to grid", ""),
        ("--to hdu3095", ""),
        (
            "-p 3x3 --goal first --to lines",
            "--from lines --goal first",
        ),
        ("--goal snail --to uva652", "--from uva652 --goal snail"),
        ("--goal '1 2/. 0' --to grid", "--from grid --goal '1 2/. 0'"),
        ("-p 1x4 --to lines", "--from lines --puzzle 1x4"),
        ("-p 4x1 --to grid", "--from grid --puzzle 4x1"),
        ("-p 2x8 --to counted", "--from counted --puzzle 2x8"),
        (
            "-p 2x8 --goal first --to counted",
            "--from counted --puzzle 2x8 --goal first",
        ),
    ] {
        let made = run(&format!("generate -q -n 2 {options}"), "").ok();
        assert_eq!(advised_options(&made.err), advice);
    }
}

/// The options for puzzles of every kind, each of which has boards at depths 0 to 2.
const PUZZLES: [&str; 23] = [
    "-p 3x3",
    "-p 3x3 --goal first",
    "-p 3x3 --goal snail",
    "-p 2x2",
    "-p 2x4",
    "-p 4x2 --goal snail",
    "-p 2x8",
    "-p 4x4 --goal first",
    "-p 1x4",
    "-p 1x5 --goal first",
    "-p 1x13",
    "-p 4x1",
    "-p 3x1 --goal first",
    "-p eleven",
    "-p eleven --goal first",
    "-p eleven --goal last",
    "--goal '1 2 3/4 . 5/6 0 0'",
    "--goal '. 1 2/3 0 ./4 5 .'",
    "--goal '0 1 2/. . ./3 4 0'",
    "--goal '1 2 0 . 3'",
    "--goal '1 0 2/3 4 5/0 6 7'",
    "--goal '10 20 30/40 50 0'",
    "--goal '10/21/0'",
];

/// Every format that can hold the boards of a puzzle.
fn formats_for(puzzle: &str) -> Vec<&'static str> {
    let mut formats = vec!["csv", "tsv", "jsonl", "json", "lines", "grid", "counted"];
    if cfg!(feature = "parquet") {
        formats.push("parquet");
    }
    match puzzle.split(' ').nth(1) {
        Some("3x3") => formats.extend(["uva10085", "poj1077", "uva652", "hdu3600"]),
        Some("4x4") => formats.extend(["uva10181", "hdu3600"]),
        Some("eleven") => formats.extend(["hdu3095", "aoj0190"]),
        _ => {}
    }
    formats
}

/// Generates cases in every format and solves them. Describes each format whose steps differ.
fn round_trip_faults(sandbox: &Sandbox, puzzle: &str, seed: u64, count: usize) -> Vec<String> {
    let generate = format!("generate {puzzle} -n {count} --depth 0..2 --seed {seed}");
    let steps = sandbox.run(&generate, "").ok().column("steps");
    let mut faults = Vec::new();
    for format in formats_for(puzzle) {
        let made = sandbox
            .run(&format!("{generate} --to {format} -o cases"), "")
            .ok();
        let options = advised_options(&made.err);
        let solve = format!("solve cases --to csv --columns steps {options}");
        let Ran { code, out, err, .. } = sandbox.run(&solve, "");
        if code != 0 || last_column(&out) != steps {
            faults.push(format!("{generate} --to {format}: {out}{err}"));
        }
    }
    faults
}

proptest! {
    #![proptest_config(ProptestConfig {
        // Each case tries every puzzle in every format.
        cases: 1,
        rng_seed: RngSeed::Fixed(0),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn all_that_is_generated_is_solved_to_its_own_steps(
        draws in prop::collection::vec((any::<u64>(), 1..8_usize), PUZZLES.len()),
    ) {
        let sandbox = Sandbox::new();
        let mut faults = Vec::new();
        for (puzzle, (seed, count)) in PUZZLES.into_iter().zip(draws) {
            faults.extend(round_trip_faults(&sandbox, puzzle, seed, count));
        }
        prop_assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}
