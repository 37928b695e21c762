//! `generate`: seeded cases and packages.

use std::collections::{BTreeMap, HashSet};
use std::fs;

use xxhash_rust::xxh3::xxh3_64;

use crate::plain::{Board, ELEVEN, Levels, tiles};
use crate::sandbox::{Sandbox, lines, utf16le};
use crate::verify::assert_verdicts;

/// The tiles of each board that `generate` makes.
#[track_caller]
pub fn generated(sandbox: &Sandbox, options: &str) -> Vec<Vec<u32>> {
    sandbox
        .out(&format!("generate --to lines {options}"))
        .lines()
        .map(tiles)
        .collect()
}

/// How often each item occurs.
pub fn counts<T: Ord>(items: impl IntoIterator<Item = T>) -> BTreeMap<T, u32> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    counts
}

/// A chi-square test, at four standard deviations.
#[track_caller]
fn assert_uniform<T: Ord>(items: impl IntoIterator<Item = T>, kinds: usize) {
    let counts = counts(items);
    assert_eq!(counts.len(), kinds);
    let mean = f64::from(counts.values().sum::<u32>()) / kinds as f64;
    let freedom = kinds as f64 - 1.0;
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
    // The options, and the hash of the output.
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
        let on_one_thread = generated(&sandbox, &format!("{options} -j 1"));
        let on_five_threads = generated(&sandbox, &format!("{options} -j 5 --memory 200M"));
        assert!(on_one_thread == on_five_threads, "{options}");
    }
}

#[test]
fn boards_are_uniform_over_the_solvable_or_the_unsolvable() {
    let sandbox = Sandbox::new();
    let solvable = Levels::around(&Board::ordered(2, 3), 99).depths();
    let boards = generated(&sandbox, "-p 2x3 -n 48000 --seed 1 --unsolvable 0.25");
    let (good, bad): (Vec<_>, Vec<_>) = boards
        .iter()
        .partition(|board| solvable.contains_key(*board));
    assert_eq!(bad.len(), 12000);
    assert_uniform(good, 360);
    assert_uniform(bad, 360);
}

/// The number of pairs of tiles that are in the wrong order. The blank is no tile.
fn inversions(board: &[u32]) -> usize {
    let mut count = 0;
    for (at, &tile) in board.iter().enumerate() {
        for &later in &board[at + 1..] {
            if later != 0 && later < tile {
                count += 1;
            }
        }
    }
    count
}

#[test]
fn each_tile_of_a_large_board_is_anywhere() {
    let boards = generated(&Sandbox::new(), "-p 9x9 -n 8100 --seed 2");
    for tile in [0, 1, 2, 80] {
        let place = |board: &Vec<u32>| board.iter().position(|&other| other == tile);
        assert_uniform(boards.iter().map(place), 81);
    }
    // With an odd width, a board is solvable when its inversions are even.
    for board in &boards[..100] {
        assert_eq!(inversions(board) % 2, 0);
    }
}

#[test]
fn depths_are_exact_equally_shared_and_uniform() {
    let sandbox = Sandbox::new();
    let depth = Levels::around(&Board::drawn(ELEVEN), 7).depths();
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
    sandbox
        .run("generate -p 5x5 -n 1 --depth 15", "")
        .ok()
        .never_says("not uniform");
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
    let made: HashSet<_> = train.into_iter().chain(test).collect();
    let depths = Levels::around(&Board::ordered(2, 3), 99).depths();
    let solvable: HashSet<_> = depths.into_keys().collect();
    assert_eq!(made, solvable);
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
    // The options, and words of the error.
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
    // The option for lengths, the switch that is then the default, and its opposite.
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

#[test]
fn the_boards_to_exclude_may_be_in_a_folder_and_in_any_encoding() {
    let sandbox = Sandbox::new();
    fs::create_dir_all(sandbox.path("seen/split=train")).unwrap();

    sandbox.write("seen/split=train/a.txt", utf16le("1 2/0 3\n"));
    sandbox.write("seen/b.txt", utf16le("1 2/3 0\n"));
    let generate = "generate -p 2x2 -n 20 --depth 1 --exclude seen";
    sandbox.refuses(generate, "--encoding");
    let boards = sandbox
        .run(&format!("{generate} --encoding utf-16le"), "")
        .ok()
        .column("board");
    assert_eq!(boards, ["1 0/3 2"; 20]);
}
