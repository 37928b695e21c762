//! `--effort`, in every command that has it.

use crate::anytime::assert_rows_hold;
use crate::plain::{Board, Levels};
use crate::sandbox::{Sandbox, assert_has, lines, run};
use crate::verify::assert_verdicts;

/// A sandbox whose file `boards` has some random boards of each shape.
pub fn with_boards(shapes: &[&str], count: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    let boards = shapes
        .iter()
        .map(|shape| sandbox.out(&format!("generate -p {shape} -n {count} --to lines")));
    sandbox.write("boards", boards.collect::<String>());
    sandbox
}

#[test]
fn solutions_replay_and_are_no_shorter_than_their_bounds() {
    for drawing in [
        "1 2 3 4 5/6 7 8 9 10/11 12 0 13 14/15 16 17 18 19",
        "1 2 3 4/5 . 6 7/8 9 10 0/11 12 13 0",
    ] {
        let goal = Board::drawn(drawing);
        let boards = goal.walks(20, 300);
        let ran = run(
            &format!("solve --effort 2 --goal '{drawing}'"),
            lines(&boards),
        )
        .ok();
        assert_rows_hold(&ran, &boards, &goal);
    }
}

#[test]
fn a_board_near_its_goal_gets_a_shortest_solution() {
    for side in [5, 18] {
        let goal = Board::ordered(side, side);
        let levels = Levels::around(&goal, 9);
        let boards = goal.walks(30, 9);
        let ran = run("solve --effort 1", lines(&boards)).ok();
        let depths: Vec<_> = boards.iter().map(|board| levels.depth(board)).collect();
        assert_eq!(ran.numbers("steps"), depths);
        assert!(ran.column("status").iter().all(|status| status == "solved"));
    }
}

#[test]
fn a_higher_level_is_shorter_on_the_whole() {
    let sandbox = with_boards(&["6x6"], 6);
    let total = |level| {
        let ran = sandbox.run(&format!("solve boards --effort {level}"), "");
        ran.numbers("steps").iter().sum()
    };
    let totals: [usize; 3] = [1, 2, 4].map(total);
    assert!(totals[0] > totals[1] && totals[1] > totals[2], "{totals:?}");
}

#[test]
fn a_board_on_which_the_beams_stall_gets_wider_ones() {
    let goal = "1 2 3 4/5 . . 8/9 10 . 12/13 14 . 16/17 18 19 20/. 22 23 0";
    let board = "5 2 3 4/10 . . 8/23 9 . 12/1 13 . 16/17 20 0 19/. 14 22 18";
    let steps = |effort| {
        let ran = run(&format!("solve --goal '{goal}' --effort {effort}"), board);
        ran.ok().numbers("steps")[0]
    };
    assert!(steps("5") <= steps("optimal") * 11 / 10);
}

#[test]
fn the_bytes_do_not_depend_on_threads_or_shards() {
    let sandbox = with_boards(&["5x5", "3x9", "3x3"], 3);
    let whole = sandbox.out("solve boards --effort 4 -j 1");
    for shard in 1..=2 {
        sandbox.out(&format!(
            "solve boards --effort 4 -j 3 --shard {shard}/2 -o part{shard}"
        ));
    }
    assert_eq!(sandbox.out("merge part1 part2"), whole);
    sandbox.out("solve boards --effort 1 --shard 2/2 -o other");
    sandbox.refuses("merge part1 other", "--effort");
}

/// The levels count in integers, so every platform must find these very moves.
#[test]
fn the_moves_are_the_same_on_every_platform() {
    let sandbox = with_boards(&["5x5", "9x9", "2x40", "18x18"], 1);
    let hash = xxhash_rust::xxh3::xxh3_64(sandbox.out("solve boards --effort 2").as_bytes());
    assert_eq!(
        hash, 8_075_711_612_839_495_526,
        "record the new hash, and raise Effort::SOLUTIONS_SINCE"
    );
}

#[test]
fn a_limit_on_steps_or_time_decides_the_status() {
    let sandbox = with_boards(&["7x7"], 1);
    let ran = sandbox.run("solve boards --effort 1", "").ok();
    let steps = ran.numbers("steps")[0];
    let bound = ran.numbers("lower_bound")[0];
    // The value of --max-steps, the status, and the exit code.
    for (limit, status, code) in [
        (bound - 1, "over_limit", 0),
        (steps - 1, "gave_up", 1),
        (steps, "approximate", 0),
    ] {
        let ran = sandbox.run(&format!("solve boards --effort 1 --max-steps {limit}"), "");
        assert_eq!(ran.exits(code).column("status"), [status]);
    }
    let ran = sandbox
        .run("solve boards --effort 9 --time-limit 0.01", "")
        .exits(1);
    assert_eq!(ran.column("status"), ["gave_up"]);
    sandbox
        .run("solve boards --time-limit 0.01", "")
        .exits(1)
        .says("--effort auto");
}

#[test]
fn what_an_effort_cannot_do_is_refused() {
    let sandbox = with_boards(&["7x7"], 1);
    sandbox.refuses("solve boards --effort 9 --memory 10M", "--memory");
    sandbox.refuses("solve boards --effort 1 --columns solutions", "--effort");
    sandbox.refuses("bench boards --effort auto", "give a level");
    sandbox.refuses("solve boards --effort 10", "1 to 9");
    sandbox.refuses("solve -p 129x2 --effort 1", "128");
    let farthest = "1\n0 12 9 13 15 11 10 14 3 7 2 5 4 8 6 1\n";
    run("solve --effort 1 --from uva10181 --to judge", farthest)
        .exits(2)
        .says("leave --effort out");
}

#[test]
fn a_large_board_is_verified_charted_shown_and_timed() {
    let sandbox = with_boards(&["24x24"], 1);
    sandbox.out("solve boards --effort 1 -o answers.csv");
    assert_verdicts(&sandbox, "answers.csv --require valid", "", "correct");
    assert_has(
        &sandbox.out("report answers.csv"),
        &["approximate", "The hardest boards"],
    );
    let board = sandbox.read("boards");
    let shown = sandbox
        .run(&format!("show --effort 1 '{}'", board.trim()), "")
        .ok()
        .says("too long to draw");
    assert_has(&shown.out, &[" or more)"]);

    let steps = sandbox.run("solve boards --effort 1", "").column("steps");
    let timed = sandbox
        .run("bench boards --effort 1 --runs 1 --threads 1", "")
        .ok();
    assert_eq!(timed.column("mean_steps"), [format!("{}.0", steps[0])]);
    let other = sandbox.out("bench boards --effort 2 --runs 1 --threads 1");
    sandbox.write("levels.csv", timed.out + other.split_once('\n').unwrap().1);
    assert_has(
        &sandbox.out("report levels.csv"),
        &["Length against time", "\n2\n</text>"],
    );
}
