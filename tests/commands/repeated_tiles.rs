//! Goals in which several tiles are alike.

use std::collections::HashSet;

use regex::Regex;

use crate::plain::{Board, Levels};
use crate::sandbox::{Sandbox, lines, run};

const GOALS: [&str; 4] = [
    "1 1 2/2 3 0",
    "7 7 7/9 0 9/4 4 4",
    "1 2 1/2 . 2/0 1 1",
    "1 2 . 3/1 0 2 2",
];

fn levels_of(drawing: &str) -> Levels {
    Levels::around(&Board::drawn(drawing), usize::MAX)
}

#[test]
fn solutions_their_counts_and_the_census_are_those_of_a_plain_search() {
    for drawing in GOALS {
        let levels = levels_of(drawing);
        let goal = format!("--goal '{drawing}'");
        let solve = format!("solve {goal} --columns board,moves,best_moves,solutions");
        let ran = run(&solve, lines(&levels.boards)).ok();
        let [moves, best_moves, solutions] =
            ["moves", "best_moves", "solutions"].map(|name| ran.column(name));
        for (at, board) in levels.boards.iter().enumerate() {
            assert_eq!(moves[at], levels.path(board).concat());
            let best = levels.best_moves(board).into_iter().map(|step| step.name);
            assert_eq!(best_moves[at], best.collect::<Vec<_>>().join(" "));
            assert_eq!(solutions[at], levels.shortest_paths(board).to_string());
        }
        run(&format!("verify {goal} --require canonical"), ran.out).ok();
        let census = run(&format!("census {goal}"), "").ok();
        assert_eq!(census.numbers("states"), levels.counts());
    }
}

#[test]
fn generate_makes_each_board_of_a_depth_and_only_unsolvable_ones_on_request() {
    for drawing in GOALS {
        let levels = levels_of(drawing);
        let generate = format!("generate --goal '{drawing}' --unique");
        let made = run(&format!("{generate} -n 1000 --depth 4 --at-most"), "");
        let made: HashSet<String> = made.ok().column("board").into_iter().collect();
        let level = levels.boards.iter().filter(|it| levels.depth(it) == 4);
        assert_eq!(made, level.map(Board::to_string).collect());
    }
    let ring = "1 2 1/2 . 2/0 1 1";
    let solvable: Vec<String> = levels_of(ring)
        .boards
        .iter()
        .map(Board::to_string)
        .collect();
    let generate = format!("generate --goal '{ring}' -n 30 --unsolvable 1");
    let made = run(&generate, "").ok();
    assert!(made.column("board").iter().all(|it| !solvable.contains(it)));
    let ran = run("solvable", made.out).ok();
    assert_eq!(ran.column("status"), ["unsolvable"; 30]);
}

#[test]
fn effort_solves_any_size_and_its_bound_is_true() {
    for side in [3, 4, 9] {
        let mut rows: Vec<String> = (1..=side)
            .map(|row| format!("{row} ").repeat(side))
            .collect();
        rows[0].replace_range(..1, "0");
        let drawing = rows
            .iter()
            .map(|row| row.trim())
            .collect::<Vec<_>>()
            .join("/");
        let goal = Board::drawn(&drawing);
        for (effort, walk) in [("1", 16), ("2", 400), ("auto --time-limit 0.05", 30)] {
            let boards = goal.walks(5, walk);
            let solve = format!("solve --goal '{drawing}' --effort {effort}");
            let ran = run(&solve, lines(&boards)).ok();
            for (board, moves) in boards.iter().zip(ran.column("moves")) {
                assert!(board.after(&moves) == goal, "{solve}: {board}");
            }
            assert!(
                ran.numbers("lower_bound")
                    .iter()
                    .all(|&bound| bound <= walk)
            );
        }
    }
}

#[test]
fn a_detour_is_not_optimal_and_can_be_shortened() {
    let table = "board,mine\n1 1 2/2 0 3,UDR\n";
    let goal = "--goal '1 1 2/2 3 0'";
    let graded = run(&format!("verify {goal} --moves-column mine"), table);
    assert_eq!(graded.exits(1).column("verdict"), ["not_optimal"]);
    let shortened = run(&format!("solve {goal} --shorten mine"), table);
    assert_eq!(shortened.ok().column("moves"), ["R"]);
}

#[test]
fn a_board_with_other_counts_of_tiles_is_invalid() {
    let ran = run("solve --goal '1 1/2 0'", "1 1/0 2\n1 2/0 2\n1 1/0 0\n");
    assert_eq!(
        ran.exits(1).column("status"),
        ["solved", "invalid", "invalid"]
    );
}

#[test]
fn repeated_tiles_with_no_goal_are_never_dropped_as_extra_numbers() {
    for text in ["1 1/0 2", "1 1 2/3 0 2\n2 1 2/3 1 0\n", "1 1 0/"] {
        run("solve", text).exits(2).says("--goal");
    }
    let numbered = run("solve", "1 1 2/0 3 1\n2 1 2/3 0 0\n").ok();
    assert_eq!(numbered.column("moves"), ["R", ""]);
    let shaped = run("solve -p 2x2", "1 1 2/0 3 1\n").ok();
    assert_eq!(shaped.column("moves"), ["R"]);
}

#[test]
fn what_needs_tiles_that_differ_is_refused() {
    let sandbox = Sandbox::new();
    for (command, words) in [
        ("solve --notation number", "cannot name its tile"),
        ("verify --notation numbered", "cannot name its tile"),
        ("farthest", "a goal that has repeated tiles"),
    ] {
        let ran = sandbox.run(
            &format!("{command} --goal '1 1/2 0'"),
            "board,moves\n1 1/0 2,R\n",
        );
        ran.exits(2).says(words);
    }
    sandbox.refuses("solve --goal '1 1 0/2 2 0'", "must have one blank");
}

#[test]
fn alike_tiles_are_drawn_in_one_colour() {
    let tile = Regex::new(r#"fill="([^"]+)"/><text[^>]*>(\w+)<"#).unwrap();
    for goal in ["1 1 2/2 3 0", "red red blue/blue oak _"] {
        let picture = Sandbox::new().out(&format!("show '{goal}' --goal '{goal}' --to svg"));
        let tiles = tile.captures_iter(&picture).map(|found| found.extract().1);
        let tiles: HashSet<[&str; 2]> = tiles.collect();
        let fills: HashSet<&str> = tiles.iter().map(|[fill, _]| *fill).collect();
        assert_eq!((tiles.len(), fills.len()), (3, 3));
    }
}
