//! `census`, and the table cache.

use std::fs;
use std::process::Stdio;

use crate::plain::{Board, ELEVEN, Levels};
use crate::sandbox::{Ran, Sandbox, lines, run};

/// The number of boards at each depth of a census.
fn states(ran: &Ran) -> Vec<usize> {
    ran.numbers("states")
}

#[test]
fn a_census_agrees_with_a_plain_search() {
    for goal in [
        "1 2 3/4 5 6/7 8 0",
        "1 2 3/8 0 4/7 6 5",
        "0 1 2 3/4 5 6 0",
        "1 2 3/4 . 5/6 7 0",
        "0 1 2/3 4 5/6 7 0",
        "0",
    ] {
        let levels = Levels::around(&Board::drawn(goal), usize::MAX);
        let counts = levels.counts();
        assert_eq!(
            states(&run(&format!("census --goal '{goal}'"), "").ok()),
            counts,
            "{goal}"
        );
        let last_level_size = counts[counts.len() - 1];
        let mut last = levels.boards[levels.boards.len() - last_level_size..].to_vec();
        last.sort();
        let listed = run(&format!("census --farthest --goal '{goal}'"), "")
            .ok()
            .column("board");
        assert_eq!(lines(listed), lines(last));
    }
}

#[test]
fn the_first_levels_of_any_puzzle_can_be_counted() {
    // The puzzle's name, and its goal.
    for (name, goal) in [
        ("eleven", Board::drawn(ELEVEN)),
        ("4x4", Board::ordered(4, 4)),
        ("7x7", Board::ordered(7, 7)),
    ] {
        assert_eq!(
            states(&run(&format!("census -p {name} --max-steps 10"), "").ok()),
            Levels::around(&goal, 10).counts()
        );
    }
}

#[test]
fn the_census_of_3x4_has_its_published_size_and_depth() {
    let counts = states(&run("census -p 3x4", "").ok());
    assert_eq!(counts.iter().sum::<usize>(), 239_500_800);
    assert_eq!(counts.len() - 1, 53);
    assert_eq!(counts[53], 18);
}

#[test]
fn a_census_has_no_shards() {
    run("census --shard 1/2", "").exits(2).says("no shards");
}

#[test]
fn a_census_too_large_is_refused() {
    for arguments in ["census -p 5x5", "census -p eleven --memory 50M"] {
        assert_eq!(run(arguments, "").exits(2).says("--memory").out, "");
    }
}

#[test]
fn the_stored_census_of_the_eleven_puzzle_adds_up_and_starts_right() {
    let stored = Ran {
        out: fs::read_to_string("data/eleven-census.csv").unwrap(),
        ..Ran::default()
    };
    // Every arrangement of 13 cells with two blanks can be reached, and there are 13! / 2.
    assert_eq!(
        states(&stored).iter().sum::<usize>(),
        (3..=13).product::<usize>()
    );
    let first_levels = states(&run("census -p eleven --max-steps 18", "").ok());
    assert!(states(&stored).starts_with(&first_levels));
}

#[test]
#[ignore = "searches all 3,113,510,400 boards"]
fn the_stored_census_of_the_eleven_puzzle_is_reproduced() {
    let sandbox = Sandbox::new();
    let farthest = fs::read_to_string("data/eleven-farthest.csv").unwrap();
    let ran = sandbox.run("census -p eleven", "").ok();
    assert_eq!(
        ran.out,
        fs::read_to_string("data/eleven-census.csv").unwrap()
    );
    let ran = sandbox.run("census -p eleven --farthest", "").ok();
    assert_eq!(ran.out, farthest);
    sandbox.run("tables build -p eleven", "").ok();
    let ran = sandbox.run("solve", &farthest).ok();
    assert_eq!(ran.column("steps"), ran.column("depth"));
}

/// Enough 3x4 boards, deep enough, to earn the complete table.
fn deep_boards() -> String {
    lines(Board::ordered(3, 4).walks(500, 120)).repeat(200)
}

#[test]
fn a_damaged_table_is_found_and_costs_no_answer() {
    let sandbox = Sandbox::new();
    let boards = deep_boards();
    sandbox.run("tables build -p 3x4", "").ok();
    let path = sandbox.run("tables list", "").ok().column("file").remove(0);
    let sound = fs::read(&path).unwrap();
    let key = sandbox.run("solve", &boards).ok().out;
    let ran = sandbox.run("tables check", "").ok();
    assert_eq!(ran.column("status"), ["sound"]);
    let flipped = |at: usize| [&sound[..at], &[!sound[at]], &sound[at + 1..]].concat();
    // The damaged file, and words of the error.
    for (bytes, cause) in [
        (flipped(sound.len() / 2), "checksum"),
        (flipped(16), "version"),
        (sound[..9000].to_vec(), "length"),
    ] {
        fs::write(&path, bytes).unwrap();
        let checked = sandbox.run("tables check", "").exits(1);
        assert!(checked.column("error")[0].contains(cause));
        let solved = sandbox.run("solve", &boards).ok().says("rebuilding");
        assert!(solved.out == key);
        assert!(fs::read(&path).unwrap() == sound);
    }

    // A cache that cannot be written costs no answer either.
    let unwritable = Sandbox::new();
    unwritable.write("cache", "a file is in the way");
    let solved = unwritable
        .run("solve", &boards)
        .ok()
        .says("without the cache");
    assert!(solved.out == key);
    unwritable.run("tables build -p 3x4", "").exits(2);
}

#[test]
fn one_deep_board_builds_no_complete_table() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run("solve", "0 3 2 1/8 7 6 5/4 11 10 9").ok();
    assert_eq!(ran.column("steps"), ["53"]);
    // A pattern has a dash for each tile that it leaves out.
    let patterns = sandbox.run("tables list", "").ok().column("pattern");
    assert!(patterns.iter().all(|drawing| drawing.contains('-')));
}

#[test]
fn racing_builders_leave_one_table_and_remove_takes_only_ours() {
    let sandbox = Sandbox::new();
    let mut builders = Vec::new();
    for _ in 0..3 {
        let mut command = sandbox.command("tables build -p 2x5");
        builders.push(command.stderr(Stdio::null()).spawn().unwrap());
    }
    for mut builder in builders {
        assert!(builder.wait().unwrap().success());
    }
    let ran = sandbox.run("tables check", "").ok();
    assert_eq!(ran.column("status"), ["sound"]);
    sandbox.write("cache/slidemill-notes.table", "someone else's");
    sandbox.run("tables remove", "").ok();
    assert_eq!(sandbox.list("cache"), ["slidemill-notes.table"]);
}
