//! A goal for each case.

use crate::plain::{Board, Levels};
use crate::sandbox::{Sandbox, assert_has, lines, run};
use crate::verify::assert_verdicts;

/// The moves from the one to the other are `UULDR`.
const START: &str = "2 8 3/1 6 4/7 0 5";
const GOAL: &str = "1 2 3/8 0 4/7 6 5";

/// The moves for an input in which the words `START` and `GOAL` stand for those boards.
#[track_caller]
fn moves(options: &str, input: impl AsRef<str>) -> Vec<String> {
    let text = input.as_ref().replace("START", START).replace("GOAL", GOAL);
    run(&format!("solve {options}"), text).ok().column("moves")
}

#[test]
fn a_column_of_goals_is_found_or_named() {
    let names = |stem: &str| {
        let names: Vec<_> = (0..9).map(|cell| format!("{stem}{cell}")).collect();
        names.join(",")
    };
    let cells = format!(
        "{},{}\n2,8,3,1,6,4,7,0,5,1,2,3,8,0,4,7,6,5\n",
        names("c"),
        names("goal")
    );
    // The options, and a table of the one case.
    for (options, table) in [
        ("", "start,goal\nSTART,GOAL\n"),
        ("", "Target State;Initial State\nGOAL;START\n"),
        ("", "state,goal_state\n283164705,123804765\n"),
        (
            "",
            r#"{"destination":[[1,2,3],[8,0,4],[7,6,5]],"from":[2,8,3,1,6,4,7,0,5]}"#,
        ),
        ("", &cells),
        ("--board-column a", "a,goal\nSTART,GOAL\n"),
        ("--goal-column b", "a,b\nSTART,GOAL\n"),
        (
            "--goal-column B --board-column a",
            "a,b,goal\nSTART,snail,START\n",
        ),
    ] {
        assert_eq!(moves(options, table), ["UULDR"], "{table}");
    }
    run("solve", format!("board,Target\n{START},{GOAL}\n")).says("from the column \"Target\"");
    run(
        "solve",
        format!("board,goal,target\n{START},{GOAL},{GOAL}\n"),
    )
    .exits(2)
    .says("--goal-column");
    run("solve --goal-column aim", format!("board\n{START}\n"))
        .exits(2)
        .says("not among the columns");
}

#[test]
fn a_column_that_is_only_named_like_goals_is_left_alone() {
    // The options, and a table whose board is one step from the goal `last`.
    for (options, table) in [
        ("--goal last", "board,goal\n123456708,GOAL\n"),
        ("", "id,target\n1,123456708\n"),
        ("", "puzzle,target\neasy,123456708\n"),
        ("", "board,target\n123456708,2048\n"),
        (
            "--goal last",
            "board,goal\n123456708,put the tiles in order\n",
        ),
        ("--board-column goal", "id,goal\n1,123456708\n"),
    ] {
        assert_eq!(moves(options, table), ["R"], "{table}");
    }
}

#[test]
fn a_column_called_goal_is_never_ignored() {
    let table = "board,GOAL\n123456708,\n123456708, \n102345678,First\nSTART,snail\nSTART,GOAL\n";
    assert_eq!(
        moves("", table.replacen("GOAL", "Goal", 1)),
        ["R", "R", "L", "UULDR", "UULDR"]
    );
    for goal in ["put the tiles in order", "next", "2048"] {
        let ran = run("solve", format!("board,goal\n123456708,{goal}\n"))
            .exits(1)
            .says("--goal ");
        assert_eq!(ran.column("status"), ["invalid"], "{goal}");
    }
    run("solve", format!("id,goal\n1,{GOAL}\n"))
        .exits(2)
        .says("--board-column");
    run("solve", "board,goal,Goal\n123456708,first,last\n")
        .exits(2)
        .says("--goal-column");
}

#[test]
fn a_key_called_goal_is_used_however_late_it_appears() {
    // The object that fills the first chunks, and the one that follows them.
    for (early, late) in [
        (
            r#"{"board": "123456708"}"#,
            r#"{"board": "102345678", "goal": "first"}"#,
        ),
        (
            r#"{"board": "123456708", "goal": null}"#,
            r#"{"GOAL": "first", "board": "102345678"}"#,
        ),
        (
            r#"{"x": {"board": "123456708"}}"#,
            r#"{"x": {"board": "102345678", "Goal": "first"}}"#,
        ),
    ] {
        let ran = run(
            "solve --to json --columns moves",
            lines([early]).repeat(50_000) + late,
        )
        .ok();
        let cases = ran.json();
        assert_eq!(cases[0]["moves"], "R", "{late}");
        assert_eq!(cases[50_000]["moves"], "L", "{late}");
    }
}

/// Fills in the words `START` and `GOAL`, and turns each slash into a line break.
fn grids(text: &str) -> String {
    text.replace("START", START)
        .replace("GOAL", GOAL)
        .replace('/', "\n")
}

#[test]
fn a_grid_under_a_goals_heading_is_the_goal_of_the_board_before_it() {
    for heading in [
        "Goal:",
        "/Goal state:/",
        "The target board:",
        "Final state 2:",
        "Goal 1",
        "Goal state (3x3):",
        "Case 1 goal:",
        "Enter the goal state for puzzle 1:",
        "GoalState:",
        "Solved state:",
    ] {
        let text = grids(&format!(
            "Start:/START/{heading}/GOAL//1 2/0 3//START/{heading}/3/GOAL/"
        ));
        assert_eq!(moves("", text), ["UULDR", "R", "UULDR"], "{heading}");
    }
    assert_eq!(
        moves(
            "",
            "Start:\nSTART\nGoal:\nGOAL\nStart:\nGOAL\nGoal:\nGOAL\n"
        ),
        ["UULDR", ""]
    );
    assert_eq!(
        moves("", grids("1 2/0 3/Goal distance 0:/1 2/3 0/")),
        ["R", ""]
    );
    assert_eq!(
        moves("", grids("1 2 3/4 . 5/6 0 7/Goal:/1 2 3/4 . 5/6 7 0/")),
        ["R"]
    );
    assert_eq!(
        moves(
            "--goal last",
            grids("Goal:/GOAL/Start:/1 2/0 3/Goal:/0 1/2 3/")
        ),
        ["R"]
    );
}

#[test]
fn a_goals_heading_needs_a_board_before_it_and_a_grid_under_it() {
    run("solve", grids("Goal:/GOAL/Start:/START/"))
        .exits(2)
        .says("stdin:1: this goal follows no board");
    run("solve", grids("START/Goal:/"))
        .exits(1)
        .says("the goal is empty");
}

#[test]
fn a_goals_heading_within_a_cell_is_only_text() {
    let prompts = "prompt,board\n\"Goal:\n1 2\n3 0\",1 2/0 3\n";
    assert_eq!(moves("", prompts), ["R"]);
}

#[test]
fn a_goal_that_is_stated_in_another_way_is_refused() {
    for text in [
        "Goal: first\n1 0 2/3 4 5/6 7 8\n",
        "Goal: first\nid,board\n1,102345678\n",
        "102345678\nGoal: 012345678\n",
        "Start: 102345678\nGoal: 012345678\n",
        "Initial State\n1 0\n2 3\nGoal State\n0 1\n2 3\n",
        "1 0\n2 3\nEnd:\n0 1\n2 3\n",
        "1 0\n2 3\nHere comes my goal:\n0 1\n2 3\n",
    ] {
        run("solve", text).exits(2).says("--goal");
    }
    assert_eq!(
        moves("--goal first", "Goal: first\nid,board\n1,102345678\n"),
        ["L"]
    );
}

#[test]
fn a_heading_that_only_mentions_a_goal_states_none() {
    assert_eq!(
        moves("", "2 steps from the goal:\n1 2 3\n4 5 6\n0 7 8\n"),
        ["RR"]
    );
    assert_eq!(
        moves("", "Test 1:\n1 2\n0 3\nFinal puzzle:\n1 0\n3 2\n"),
        ["R", "D"]
    );
    assert_eq!(
        moves("", "Goal: use the fewest moves\nid,board\n1,123456708\n"),
        ["R"]
    );
}

#[test]
fn a_goal_of_one_number_is_invalid() {
    run("solve", "board,goal\n102345678,0\n")
        .exits(1)
        .says("--goal ");
}

#[test]
fn a_goal_is_used_though_it_is_nested_or_most_rows_have_none() {
    let rows = [r#"{"meta": {"by": "me"}, "board": "123456708"}"#; 100];
    let table = lines(rows) + r#"{"meta": {"by": "me", "goal": "first"}, "board": "102345678"}"#;
    assert_eq!(moves("", table)[99..], ["R", "L"]);
    assert_eq!(
        moves(
            "",
            r#"{"meta": {"goal": "first"}, "cases": [{"at": "102345678"}]}"#
        ),
        ["L"]
    );
    assert_eq!(
        moves("", r#"{"board": "123456708", "scores": {"goal": 1.0}}"#),
        ["R"]
    );
    let ran = run("solve", "board,target\n102345678,\n102345678,012345678\n")
        .exits(1)
        .says("is empty");
    assert_eq!(ran.column("moves"), ["", "L"]);
}

#[test]
fn boards_may_come_in_pairs() {
    let grid = format!("{START}//{GOAL}\n").replace('/', "\n");
    let sized = format!("3/{START}/# its goal/3 3/{GOAL}\n").replace('/', "\n");
    for text in [
        "START\nGOAL\n",
        "1: 283164705\n\n2: 123804765 # the snail\n",
        &grid,
        &sized,
    ] {
        assert_eq!(moves("--goal next", text), ["UULDR"], "{text}");
    }
    assert_eq!(
        moves(
            "--goal next",
            ". 1 .\n2 3 4\n5 0 6\n\n. 1 .\n2 3 4\n5 6 0\n"
        ),
        ["R"]
    );
    let ran = run("solve --goal next", lines([START, GOAL, START]))
        .exits(1)
        .says("stdin:3: no goal follows");
    assert_eq!(ran.column("status"), ["solved", "invalid"]);
    run("solve --goal next", format!("board\n{START}\n{GOAL}\n"))
        .exits(2)
        .says("--goal-column");
    run("census --goal next", "")
        .exits(2)
        .says("only for a file");
}

#[test]
fn pairs_stay_together_across_chunks_and_shards() {
    let sandbox = Sandbox::new();
    sandbox.write("pairs", lines([START, GOAL, GOAL, GOAL]).repeat(10_000));
    let whole = sandbox.run("solve pairs --goal next", "").ok();
    assert!(whole.column("steps") == ["5", "0"].repeat(10_000));
    for shard in 1..=3 {
        sandbox.out(&format!(
            "solve pairs --goal next --shard {shard}/3 -o part{shard}"
        ));
    }
    assert!(sandbox.out("merge part1 part2 part3") == whole.out);
}

#[test]
fn a_bad_goal_makes_only_its_own_case_invalid() {
    let goals = [
        "",
        "1 2 3/4 4 6/7 8 0",
        "1 2/3 0",
        "1 2 3/4 . 6/7 8 0",
        "spiral",
        GOAL,
    ];
    let rows = goals.map(|goal| format!("{START},{goal}"));
    let table = format!("board,aim\n{}", lines(rows));
    let ran = run("solve --goal-column aim", table)
        .exits(1)
        .says("stdin:2: the goal is empty")
        .says("stdin:3: the 3x3 goal has no tile 5")
        .says("stdin:6: in the goal");
    assert_eq!(
        ran.column("status"),
        [
            "invalid", "invalid", "invalid", "invalid", "invalid", "solved"
        ]
    );
}

#[test]
fn each_row_gets_the_distance_of_a_plain_search_from_its_own_goal() {
    let mut table = String::from("board,goal\n");
    let mut expected = Vec::new();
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
    sandbox.write(
        "cases.csv",
        format!("board,goal\n{START},{GOAL}\n1 2 3/4 . 5/6 0 7,1 2 3/4 . 5/6 7 0\n"),
    );
    let ran = sandbox.run("solvable cases.csv", "").ok();
    assert_eq!(ran.column("status"), ["solvable", "solvable"]);
    sandbox.out("solve cases.csv -o key.csv");
    for files in [
        "key.csv",
        "cases.csv key.csv",
        "cases.csv key.csv --id-column board",
    ] {
        assert_verdicts(&sandbox, files, "", "correct correct");
    }
    assert_has(
        &sandbox.out("report key.csv"),
        &["The hardest boards", ">row 2<"],
    );
    let ran = sandbox.run("bench cases.csv --runs 1 --threads 1", "").ok();
    assert_eq!(ran.column("cases"), ["2"]);
    sandbox.write("seen.csv", "board,goal\n1 2/0 3,1 2/3 0\n");
    assert_eq!(
        sandbox.out("generate -p 2x2 -n 1 --depth 1 --exclude seen.csv"),
        "board,steps\n1 0/3 2,1\n"
    );
}
