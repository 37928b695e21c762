//! A goal for each case.

use crate::plain::{Board, Levels};
use crate::sandbox::{Sandbox, assert_has, lines, run};
use crate::verify::assert_verdicts;

/// The moves from the one to the other are `UULDR`.
const START: &str = "2 8 3/1 6 4/7 0 5";
const GOAL: &str = "1 2 3/8 0 4/7 6 5";

#[track_caller]
fn moves(options: &str, input: impl AsRef<str>) -> Vec<String> {
    let text = input.as_ref().replace("START", START).replace("GOAL", GOAL);
    run(&format!("solve {options}"), text).ok().column("moves")
}

#[test]
fn a_column_of_goals_is_found_or_named() {
    let names = |stem: &str| Vec::from_iter((0..9).map(|cell| format!("{stem}{cell}"))).join(",");
    let cells = format!("{},{}\n2,8,3,1,6,4,7,0,5,1,2,3,8,0,4,7,6,5\n", names("c"), names("goal"));
    for (options, table) in [
        ("", "start,goal\nSTART,GOAL\n"),
        ("", "Target State;Initial State\nGOAL;START\n"),
        ("", "state,goal_state\n283164705,123804765\n"),
        ("", r#"{"destination":[[1,2,3],[8,0,4],[7,6,5]],"from":[2,8,3,1,6,4,7,0,5]}"#),
        ("", &cells),
        ("--board-column a", "a,goal\nSTART,GOAL\n"),
        ("--goal-column b", "a,b\nSTART,GOAL\n"),
        ("--goal-column B --board-column a", "a,b,goal\nSTART,snail,START\n"),
    ] {
        assert_eq!(moves(options, table), ["UULDR"], "{table}");
    }
    run("solve", format!("board,Goal\n{START},{GOAL}\n")).says("from the column \"Goal\"");
    run("solve", format!("board,goal,target\n{START},{GOAL},{GOAL}\n")).exits(2).says("--goal-column");
    run("solve --goal-column aim", format!("board\n{START}\n")).exits(2).says("not among the columns");
}

#[test]
fn a_column_that_is_only_named_like_goals_is_left_alone() {
    for (options, table) in [
        ("--goal last", "board,goal\n123456708,GOAL\n"),
        ("", "id,target\n1,123456708\n"),
        ("", "puzzle,target\neasy,123456708\n"),
        ("", "board,target\n123456708,2048\n"),
        ("", "board,goal\n123456708,put the tiles in order\n"),
    ] {
        assert_eq!(moves(options, table), ["R"], "{table}");
    }
}

#[test]
fn boards_may_come_in_pairs() {
    let grid = format!("{START}//{GOAL}\n").replace('/', "\n");
    let sized = format!("3/{START}/# its goal/3 3/{GOAL}\n").replace('/', "\n");
    for text in ["START\nGOAL\n", "1: 283164705\n\n2: 123804765 # the snail\n", &grid, &sized] {
        assert_eq!(moves("--goal next", text), ["UULDR"], "{text}");
    }
    assert_eq!(moves("--goal next", ". 1 .\n2 3 4\n5 0 6\n\n. 1 .\n2 3 4\n5 6 0\n"), ["R"]);
    let ran = run("solve --goal next", lines([START, GOAL, START])).exits(1).says("stdin:3: no goal follows");
    assert_eq!(ran.column("status"), ["solved", "invalid"]);
    run("solve --goal next", format!("board\n{START}\n{GOAL}\n")).exits(2).says("--goal-column");
    run("census --goal next", "").exits(2).says("only for a file");
}

#[test]
fn pairs_stay_together_across_chunks_and_shards() {
    let sandbox = Sandbox::new();
    sandbox.write("pairs", lines([START, GOAL, GOAL, GOAL]).repeat(10_000));
    let whole = sandbox.run("solve pairs --goal next", "").ok();
    assert!(whole.column("steps") == ["5", "0"].repeat(10_000));
    for shard in 1..=3 {
        sandbox.out(&format!("solve pairs --goal next --shard {shard}/3 -o part{shard}"));
    }
    assert!(sandbox.out("merge part1 part2 part3") == whole.out);
}

#[test]
fn a_bad_goal_makes_only_its_own_case_invalid() {
    let goals = ["", "1 2 3/4 4 6/7 8 0", "1 2/3 0", "1 2 3/4 . 6/7 8 0", "spiral", GOAL];
    let table = lines(["board,aim".into()].into_iter().chain(goals.map(|goal| format!("{START},{goal}"))));
    let ran = run("solve --goal-column aim", table)
        .exits(1)
        .says("stdin:2: the goal is empty")
        .says("stdin:3: in the goal");
    assert_eq!(ran.column("status"), ["invalid", "invalid", "invalid", "invalid", "invalid", "solved"]);
}

#[test]
fn each_row_gets_the_distance_of_a_plain_search_from_its_own_goal() {
    let (mut table, mut expected) = (String::from("board,goal\n"), Vec::new());
    for drawing in ["1 2 3/4 5 0", "1 2 3/4 . 5/6 0 0", "1 0/2 3/4 0"] {
        for goal in Board::drawn(drawing).walks(6, 25) {
            let levels = Levels::around(&goal, 12);
            for board in goal.walks(8, 12) {
                table += &format!("{board},{}\n", goal.drawing());
                expected.push(levels.depth(&board).to_string());
            }
        }
    }
    assert_eq!(run("solve", &table).ok().column("steps"), expected);
}

#[test]
fn every_command_that_reads_cases_takes_their_goals() {
    let sandbox = Sandbox::new();
    sandbox.write("cases.csv", format!("board,goal\n{START},{GOAL}\n1 2 3/4 . 5/6 0 7,1 2 3/4 . 5/6 7 0\n"));
    assert_eq!(sandbox.run("solvable cases.csv", "").ok().column("status"), ["solvable", "solvable"]);
    sandbox.out("solve cases.csv -o key.csv");
    for files in ["key.csv", "cases.csv key.csv", "cases.csv key.csv --id-column board"] {
        assert_verdicts(&sandbox, files, "", "correct correct");
    }
    assert_has(&sandbox.out("report key.csv"), &["The hardest boards", ">row 2<"]);
    assert_eq!(sandbox.run("bench cases.csv --runs 1 --threads 1", "").ok().column("cases"), ["2"]);
    sandbox.write("seen.csv", "board,goal\n1 2/0 3,1 2/3 0\n");
    assert_eq!(sandbox.out("generate -p 2x2 -n 1 --depth 1 --exclude seen.csv"), "board,steps\n1 0/3 2,1\n");
}
