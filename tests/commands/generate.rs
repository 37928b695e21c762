//! `generate`: seeded cases and packages.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use xxhash_rust::xxh3::xxh3_64;

use crate::plain::{Board, ELEVEN, Levels, tiles};
use crate::sandbox::{Sandbox, lines, run};
use crate::verify::assert_verdicts;

const JUDGES: [&str; 7] = [
    "hdu3095", "aoj0190", "uva10085", "hdu3600", "uva10181", "poj1077", "uva652",
];

#[track_caller]
fn generated(sandbox: &Sandbox, options: &str) -> Vec<Vec<u32>> {
    sandbox
        .out(&format!("generate --to lines {options}"))
        .lines()
        .map(tiles)
        .collect()
}

fn counts<T: Ord>(items: impl IntoIterator<Item = T>) -> BTreeMap<T, u32> {
    let mut counts = BTreeMap::new();
    items
        .into_iter()
        .for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

/// A chi-square test, at four standard deviations.
#[track_caller]
fn assert_uniform<T: Ord>(items: impl IntoIterator<Item = T>, kinds: usize) {
    let counts = counts(items);
    assert_eq!(counts.len(), kinds);
    let (mean, freedom) = (
        f64::from(counts.values().sum::<u32>()) / kinds as f64,
        kinds as f64 - 1.0,
    );
    let spread: f64 = counts
        .values()
        .map(|&count| (f64::from(count) - mean).powi(2) / mean)
        .sum();
    assert!(
        (spread - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(),
        "chi-square {spread} on {freedom}"
    );
}

/// CSV without its last column, if that is `goal`.
fn without_goals(table: &str) -> String {
    if !table.lines().next().unwrap().ends_with(",goal") {
        return table.into();
    }
    lines(table.lines().map(|row| row.rsplit_once(',').unwrap().0))
}

/// Seeded output is a promise: these never change.
#[test]
fn seeded_cases_are_pinned() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.out("generate -p 4x4 -n 2 --seed 7"),
        "board\n4 10 5 8/2 15 9 14/0 11 1 6/7 13 12 3\n10 3 8 5/11 7 4 2/6 9 12 13/15 0 14 1\n"
    );
    for (options, hash) in [
        ("-p 4x4 -n 5000", 0xf39e82fc89c5a88d),
        ("-p eleven -n 1000 --to hdu3095", 0x7414e9cff303004a),
        (
            "-p 300x300 -n 2 --unsolvable 0.5 --to hdu3600",
            0xbf983176156d1514,
        ),
        ("--goal '7 2 ./5 0 9/. 3 4' -n 100", 0xf1bdc1603a992665),
        (
            "--goal '3 0 1 0 2' -n 100 --unsolvable 0.5",
            0x5102e9858b697a52,
        ),
        ("-p 2x3 -n 300 --unique", 0xbdfb267ce291dc55),
        (
            "-p 3x3 -n 3000 --depth 0..31 --unsolvable 0.1 --no-disguise",
            0x6de1c153dbb79ac8,
        ),
        ("-p eleven -n 40 --depth 19..22", 0x8b48e5654e7af527),
        ("-p 4x4 -n 30 --depth 19..28", 0x0be2508e70261c0d),
        (
            "-p 5x5 -n 20 --depth 14..23 --goal snail",
            0x3ee756e0c792a63c,
        ),
    ] {
        let table = sandbox.out(&format!("generate --seed 7 {options}"));
        assert_eq!(xxh3_64(without_goals(&table).as_bytes()), hash, "{options}");
    }
}

#[test]
fn threads_and_memory_change_nothing() {
    let sandbox = Sandbox::new();
    for options in [
        "-p 4x4 -n 30000 --unsolvable 0.1",
        "-p 3x3 -n 30000 --unique",
        "-p 5x5 -n 300 --depth 14..19",
    ] {
        assert!(
            generated(&sandbox, &format!("{options} -j 1"))
                == generated(&sandbox, &format!("{options} -j 5 --memory 200M"))
        );
    }
}

#[test]
fn boards_are_uniform_over_the_solvable_or_the_unsolvable() {
    let (sandbox, solvable) = (
        Sandbox::new(),
        Levels::around(&Board::ordered(2, 3), 99).depths(),
    );
    let boards = generated(&sandbox, "-p 2x3 -n 48000 --seed 1 --unsolvable 0.25");
    let (good, bad): (Vec<_>, Vec<_>) = boards
        .iter()
        .partition(|board| solvable.contains_key(*board));
    assert_eq!(bad.len(), 12000);
    assert_uniform(good, 360);
    assert_uniform(bad, 360);
}

#[test]
fn each_tile_of_a_large_board_is_anywhere() {
    let boards = generated(&Sandbox::new(), "-p 9x9 -n 8100 --seed 2");
    for tile in [0, 1, 2, 80] {
        assert_uniform(
            boards
                .iter()
                .map(|board| board.iter().position(|&other| other == tile)),
            81,
        );
    }
    // With an odd width, a board is solvable when its inversions are even.
    for board in &boards[..100] {
        let inversions = (0..81).flat_map(|at| {
            board[at..]
                .iter()
                .filter(move |&&later| (1..board[at]).contains(&later))
        });
        assert_eq!(inversions.count() % 2, 0);
    }
}

#[test]
fn depths_are_exact_equally_shared_and_uniform() {
    let (sandbox, depth) = (
        Sandbox::new(),
        Levels::around(&Board::drawn(ELEVEN), 7).depths(),
    );
    let boards = generated(&sandbox, "-p eleven -n 30001 --depth 5..7 --seed 3");
    assert_eq!(
        counts(boards.iter().map(|board| depth[board])),
        [(5, 10001), (6, 10000), (7, 10000)].into()
    );
    assert_uniform(
        boards.iter().filter(|board| depth[*board] == 6),
        counts(depth.values())[&6] as usize,
    );
}

#[test]
fn depths_beyond_the_uniform_range_are_exact_and_say_so() {
    let sandbox = Sandbox::new();
    assert!(
        !sandbox
            .run("generate -p 5x5 -n 1 --depth 15", "")
            .ok()
            .err
            .contains("not uniform")
    );
    let deep = sandbox.run("generate -p 5x5 -n 30 --depth 16..25", "").ok();
    let cases = deep.says("depth 16 and more").says("not uniform").out;
    assert_verdicts(&sandbox, "", &cases, &["correct"; 30].join(" "));
}

#[test]
fn unique_and_excluded_boards_run_out_exactly() {
    let sandbox = Sandbox::new();
    let train = generated(&sandbox, "-p 2x3 -n 300 --unique");
    sandbox.out("generate -p 2x3 -n 300 --unique -o train.jsonl.gz");
    let test = generated(&sandbox, "-p 2x3 -n 60 --unique --exclude train.jsonl.gz");
    assert_eq!(
        HashSet::from_iter([train, test].concat()),
        Levels::around(&Board::ordered(2, 3), 99)
            .depths()
            .into_keys()
            .collect::<HashSet<_>>()
    );
    sandbox.refuses(
        "generate -p 2x3 -n 61 --unique --exclude train.jsonl.gz",
        "60 of them outside --exclude",
    );
    sandbox.refuses("generate -p 2x3 -n 361 --unique", "has 360 solvable boards");
    sandbox.refuses(
        "generate -p 3x3 -n 3 --depth 31 --unique",
        "has 2 boards at depth 31",
    );
    sandbox.refuses(
        "generate -p 3x3 -n 1 --exclude train.jsonl.gz",
        "not boards of this puzzle",
    );
}

#[test]
fn what_cannot_be_made_is_refused() {
    let sandbox = Sandbox::new();
    for (options, words) in [
        ("-p 3x3 --depth 32", "more than 31 steps"),
        ("-p 4x4 --depth 81", "more than 80 steps"),
        ("-p 3x3 --depth 5..4", "A at most B"),
        ("-p 3x3 --unsolvable 1.5", "from 0 to 1"),
        ("-p eleven --unsolvable 1", "0 unsolvable boards"),
        ("-p 4x4 --to hdu3095", "holds eleven boards"),
        ("-p 20x20 --depth 3", "256 cells"),
        ("-p 3x3 --to uva652 --shard 1/2", "cannot be merged"),
        ("", "--puzzle"),
    ] {
        sandbox.refuses(&format!("generate -n 1 {options}"), words);
    }
}

#[test]
fn every_format_reads_back_as_the_same_boards() {
    let sandbox = Sandbox::new();
    let others = [
        ("grid", "3x3"),
        ("grid", "2x5"),
        ("lines", "3x4"),
        ("csv", "eleven"),
        ("jsonl", "17x17"),
    ];
    let judges = JUDGES
        .into_iter()
        .zip(["eleven", "eleven", "3x3", "5x5", "4x4", "3x3", "3x3"]);
    for (format, puzzle) in judges.chain(others) {
        let text = sandbox.out(&format!("generate -p {puzzle} -n 5 --to {format}"));
        let rows = sandbox
            .run(
                &format!("solvable --from {format} --to csv --columns board"),
                &text,
            )
            .ok()
            .out;
        let read: Vec<_> = rows
            .lines()
            .skip(1)
            .map(|row| tiles(row.rsplit(',').next().unwrap()))
            .collect();
        assert_eq!(
            read,
            generated(&sandbox, &format!("-p {puzzle} -n 5")),
            "{format}"
        );
    }
}

#[test]
fn a_table_states_any_goal_that_its_boards_would_not_be_given() {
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
    for options in [
        "-p 3x3 --goal last",
        "--goal '1 2 3/4 5 0'",
        "-p 4x1",
        "-p eleven",
        "-p 1x1",
    ] {
        assert!(
            run(&format!("generate -n 1 {options}"), "")
                .ok()
                .out
                .starts_with("board\n"),
            "{options}"
        );
    }
}

/// The options that `generate` has told its user to read its cases with.
fn advised_options(messages: &str) -> &str {
    messages
        .lines()
        .find_map(|line| line.split_once("read them with "))
        .map_or("", |(_, options)| options)
}

#[test]
fn a_format_without_columns_names_the_options_for_what_it_loses() {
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
        assert_eq!(
            advised_options(&run(&format!("generate -q -n 2 {options}"), "").ok().err),
            advice
        );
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
            let generate = format!("generate {puzzle} -n {count} --depth 0..2 --seed {seed}");
            let steps = sandbox.run(&generate, "").ok().column("steps");
            for format in formats_for(puzzle) {
                let made = sandbox.run(&format!("{generate} --to {format} -o cases"), "").ok();
                let options = advised_options(&made.err);
                let solved = sandbox.run(&format!("solve cases --to csv --columns steps {options}"), "");
                let found = solved.out.lines().skip(1).map(|row| row.rsplit(',').next().unwrap());
                if solved.code != 0 || !found.eq(&steps) {
                    faults.push(format!("{generate} --to {format}: {}{}", solved.out, solved.err));
                }
            }
        }
        prop_assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}

#[test]
fn the_seed_chooses_among_more_depths_than_boards() {
    let sandbox = Sandbox::new();
    let depths = |options: &str| {
        sandbox
            .run(&format!("generate -p 2x3 {options}"), "")
            .ok()
            .column("steps")
    };
    let mut chosen = Vec::new();
    for seed in 0..40 {
        let two = depths(&format!("-n 2 --depth 3..7 --seed {seed}"));
        assert_ne!(two[0], two[1]);
        chosen.extend(two);
    }
    assert_uniform(chosen, 5);
    // No 2x3 board is more than 21 steps from the goal.
    assert_eq!(depths("-n 5 --depth 0..500 --unique --at-most").len(), 5);
    assert_eq!(depths("-n 3 --depth 1..20 --seed 7"), ["2", "3", "8"]);
}

#[test]
fn unsolvable_boards_are_disguised_beside_depths_and_walks() {
    let sandbox = Sandbox::new();
    for (lengths, default, other) in [
        ("--depth 6", "--disguise", "--no-disguise"),
        ("--walk 6", "--disguise", "--no-disguise"),
        ("", "--no-disguise", "--disguise"),
    ] {
        let boards = |switch| {
            generated(
                &sandbox,
                &format!("-p 3x3 -n 20 --unsolvable 0.5 {lengths} {switch}"),
            )
        };
        assert_eq!(boards(""), boards(default));
        assert_ne!(boards(""), boards(other));
    }
    sandbox.refuses(
        "generate -p 3x3 -n 50 --depth 0 --unsolvable 1 --unique",
        "--no-disguise",
    );
}

/// The tests of a package, without their extensions.
fn tests_of(sandbox: &Sandbox, package: &str) -> Vec<String> {
    let files = ["sample", "secret"]
        .map(|group| fs::read_dir(sandbox.path(package).join("data").join(group)).unwrap());
    let paths = files
        .into_iter()
        .flatten()
        .map(|file| file.unwrap().path().display().to_string());
    let mut tests: Vec<String> = paths
        .filter_map(|path| path.strip_suffix(".in").map(String::from))
        .collect();
    tests.sort();
    tests
}

#[test]
fn each_package_is_pinned_and_its_answers_pass_its_checker() {
    let sandbox = Sandbox::new();
    let hashes: [u64; 7] = [
        0x498e640b974510fb,
        0x9684c7428f32190a,
        0x8127ae8eb99d5b62,
        0x09af0b043f4c1ff5,
        0x61ef4a4828218457,
        0x47fe3a2d01ca871d,
        0x53b1ccd18d78c40e,
    ];
    for (judge, hash) in JUDGES.into_iter().zip(hashes) {
        sandbox.out(&format!("generate --package {judge} --to {judge}"));
        let tests = tests_of(&sandbox, judge);
        let cases: String = tests
            .iter()
            .map(|test| sandbox.read(&format!("{test}.in")))
            .collect();
        assert_eq!(xxh3_64(cases.as_bytes()), hash, "{judge}");
        for test in tests.iter().take(10) {
            sandbox.out(&format!(
                "verify --checker testlib --from {judge} '{test}.in' '{test}.ans' '{test}.ans'"
            ));
        }
    }
    sandbox.refuses("generate --package hdu3095 --to hdu3095", "not empty");
    sandbox.refuses("generate --package table --to csv", "not a judge's format");
}

#[cfg(unix)]
#[test]
fn the_eleven_package_has_every_answer_and_a_validator_that_runs() {
    let sandbox = Sandbox::new();
    sandbox.out("generate --package set --to hdu3095 --seed 5");
    let tests = tests_of(&sandbox, "set");
    let answers: String = tests
        .iter()
        .map(|test| sandbox.read(&format!("{test}.ans")))
        .collect();
    let every = (0..=20)
        .map(|steps| steps.to_string())
        .chain(["No solution!".into()]);
    assert_eq!(
        answers.lines().map(String::from).collect::<HashSet<_>>(),
        every.collect()
    );
    let test = tests
        .iter()
        .find(|test| test.ends_with("secret/02-one-step"))
        .unwrap();
    for (output, code) in [("1\n1\n", 42), ("3\n3\n", 43)] {
        let mut validator = assert_cmd::Command::from_std(
            sandbox.program(sandbox.path("set/output_validators/slidemill/run")),
        );
        validator
            .args([format!("{test}.in"), format!("{test}.ans")])
            .arg(sandbox.path("."));
        validator.write_stdin(output).assert().code(code);
    }
}

#[test]
fn the_boards_to_exclude_may_be_in_a_folder_and_in_any_encoding() {
    let sandbox = Sandbox::new();
    std::fs::create_dir_all(sandbox.path("seen/split=train")).unwrap();
    let wide = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    sandbox.write("seen/split=train/a.txt", wide("1 2/0 3\n"));
    sandbox.write("seen/b.txt", wide("1 2/3 0\n"));
    let generate = "generate -p 2x2 -n 20 --depth 1 --exclude seen";
    sandbox.refuses(generate, "--encoding");
    let boards = sandbox
        .run(&format!("{generate} --encoding utf-16le"), "")
        .ok()
        .column("board");
    assert_eq!(boards, ["1 0/3 2"; 20]);
}
