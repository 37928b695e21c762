//! `--metric multi`, in which a step slides any number of tiles of a row or column.

use std::collections::HashMap;

use pathfinding::prelude::dijkstra_all;

use crate::plain::{Board, Move};
use crate::sandbox::{Sandbox, assert_has, lines, run};

/// Its shortest solutions have 18 steps in this metric, and 25 single moves.
const BOARD: &str = "7 0 4/5 6 2/3 8 1";

/// The steps from a board, in canonical order.
fn runs(board: &Board) -> Vec<Move> {
    let mut runs = Vec::new();
    for first in board.moves() {
        let mut name = first.name.clone();
        while let Some(after) = board.replay(&name) {
            runs.push(Move {
                name: name.clone(),
                after,
            });
            name += &first.name;
        }
    }
    runs
}

/// The distance of every solvable board, by the pathfinding crate's search.
fn distances(goal: &Board) -> HashMap<Board, usize> {
    let successors = |board: &Board| runs(board).into_iter().map(|run| (run.after, 1));
    let mut distances = HashMap::from([(goal.clone(), 0)]);
    for (board, (_parent, distance)) in dijkstra_all(goal, successors) {
        distances.insert(board, distance);
    }
    distances
}

fn canonical_path(board: &Board, distances: &HashMap<Board, usize>) -> String {
    let mut runs = runs(board).into_iter();
    match runs.find(|run| distances[&run.after] < distances[board]) {
        Some(run) => run.name + &canonical_path(&run.after, distances),
        None => String::new(),
    }
}

#[test]
fn solve_census_and_generate_agree_with_a_plain_search() {
    for drawing in ["1 2 3 4/5 6 7 0", "3 1/0 2/5 4", "1 1 2/2 0 3/3 3 1"] {
        let goal = Board::drawn(drawing);
        let distances = distances(&goal);
        let options = format!("--goal '{drawing}' --metric multi");

        let boards = goal.walks(60, 45);
        let ran = run(&format!("solve {options}"), lines(&boards)).ok();
        let steps: Vec<usize> = boards.iter().map(|board| distances[board]).collect();
        assert_eq!(ran.numbers("steps"), steps);
        let paths = boards.iter().map(|it| canonical_path(it, &distances));
        assert_eq!(ran.column("moves"), paths.collect::<Vec<_>>());
        run(&format!("verify {options} --require canonical"), ran.out).ok();

        let mut counts = vec![0; 1 + distances.values().max().unwrap()];
        for &distance in distances.values() {
            counts[distance] += 1;
        }
        let census = run(&format!("census {options}"), "").ok();
        assert_eq!(census.numbers("states"), counts);

        let made = run(&format!("generate {options} -n 36 --depth 0..8"), "").ok();
        for (board, steps) in made.column("board").iter().zip(made.numbers("steps")) {
            assert_eq!(distances[&Board::drawn(board)], steps);
        }
        let made = run(&format!("generate {options} -n 20 --walk 2"), "").ok();
        for board in made.column("board") {
            assert!(distances[&Board::drawn(&board)] <= 2);
        }
    }
}

#[test]
fn the_step_limit_counts_runs() {
    for (limit, status) in [(17, "over_limit"), (18, "solved")] {
        let ran = run(&format!("solve --metric multi --max-steps {limit}"), BOARD);
        assert_eq!(ran.ok().column("status"), [status]);
    }
}

#[test]
fn each_step_has_a_row_for_each_run() {
    let ran = run("solve --metric multi --each-step", BOARD).ok();
    assert_eq!(ran.numbers("steps"), (0..=18).rev().collect::<Vec<_>>());
    let boards: Vec<Board> = ran
        .column("board")
        .iter()
        .map(|it| Board::drawn(it))
        .collect();
    for pair in boards.windows(2) {
        assert!(runs(&pair[0]).iter().any(|run| run.after == pair[1]));
    }
    let afresh = run("solve --metric multi", lines(&boards)).ok();
    assert_eq!(ran.column("moves"), afresh.column("moves"));
}

#[test]
fn grades_and_partial_credit_count_runs() {
    let answers = ["R2D2", "R R D D", "RLR2D2", "R2D3", "R2L"];
    let table = lines(answers.map(|moves| format!("0 1 2/4 5 3/7 8 6,{moves}")));
    let columns = "verdict,steps,optimal_steps,legal_steps,remaining_steps,first_mistake";
    let verify = format!("verify --metric multi --columns {columns}");
    let ran = run(&verify, format!("board,moves\n{table}")).exits(1);
    assert_eq!(
        ran.column("verdict"),
        ["correct", "correct", "not_optimal", "illegal_move", "wrong"]
    );
    assert_eq!(ran.numbers("optimal_steps"), [2; 5]);
    assert_eq!(ran.numbers("legal_steps"), [2, 2, 4, 2, 2]);
    assert_eq!(ran.numbers("remaining_steps"), [0, 0, 0, 0, 2]);
    assert_eq!(ran.column("first_mistake"), ["", "", "1", "3", "2"]);
}

#[test]
fn each_metric_has_its_own_optimal_solutions() {
    let board = "0 8 7/6 5 4/3 2 1";
    for (solved_in, graded_in) in [("single", "multi"), ("multi", "single")] {
        let boards = lines(Board::drawn(board).walks(20, 9));
        let solve = format!("solve --metric {solved_in} --columns board,moves");
        let key = run(&solve, boards).ok().out;
        let ran = run(&format!("verify --metric {graded_in}"), key).exits(1);
        assert!(ran.column("verdict").contains(&"not_optimal".into()));
    }
}

#[test]
fn valid_solutions_are_counted_at_any_size() {
    let board = Board::ordered(6, 6).after("UUULLLLD");
    let table = format!("board,moves\n{board},UR4D3\n");
    let ran = run("verify --metric multi --require valid", &table).ok();
    assert_eq!(ran.numbers("steps"), [3]);
    let ran = run("verify --metric multi", &table);
    ran.exits(2).says("16 cells");
}

#[test]
fn show_slides_a_run_in_one_frame() {
    let frames = Sandbox::new().out("show '0 1 2/4 5 3/7 8 6' --metric multi");
    assert_has(&frames, &["solved in 2 steps", "[1][2]", "2. D"]);
    assert!(!frames.contains("3. "));
}

#[test]
fn shards_of_two_metrics_are_never_merged() {
    let sandbox = Sandbox::new();
    sandbox.write("cases", lines([BOARD; 2]));
    sandbox.write("answers", "moves\nR\nR\n");
    for job in [
        "solve cases",
        "verify cases answers",
        "generate -p 3x3 -n 2 --depth 3",
    ] {
        for (part, shard, metric) in [("a", 1, "multi"), ("b", 2, "multi"), ("c", 2, "single")] {
            let options = format!("--metric {metric} --shard {shard}/2 -o {part}.csv");
            sandbox.run(&format!("{job} {options}"), "");
        }
        let whole = sandbox.run(&format!("{job} --metric multi"), "");
        assert_eq!(sandbox.out("merge a.csv b.csv"), whole.out);
        sandbox.refuses("merge a.csv c.csv", "metric");
    }
}

#[test]
fn its_tables_are_stored_checked_and_removed_apart_from_the_others() {
    let sandbox = Sandbox::new();
    sandbox.out("tables build -p 3x3");
    let single = sandbox.out("tables list");
    sandbox.out("tables build -p 3x3 --metric multi");
    assert_has(&sandbox.out("tables list"), &["3x3-multi"]);
    sandbox.out("tables check");
    sandbox.out("tables remove -p 3x3 --metric multi");
    assert_eq!(sandbox.out("tables list"), single);
}

#[test]
fn a_few_easy_boards_wait_for_no_table() {
    let sandbox = Sandbox::new();
    let boards = lines(Board::ordered(4, 4).walks(5, 16));
    sandbox.run("solve --metric multi", boards).ok();
    assert_eq!(sandbox.list("cache"), Vec::<String>::new());
}

#[test]
fn every_other_use_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("cases", format!("board,mine\n{BOARD},R\n"));
    sandbox.write("judged", format!("1\n{}\n", BOARD.replace('/', "\n")));
    for (command, words) in [
        ("solve cases --effort 3", "--effort"),
        ("solve cases --effort auto", "--effort"),
        ("solve cases --shorten mine", "--shorten"),
        ("solve cases --columns best_moves", "best_moves"),
        ("solve cases --template {solutions}", "solutions"),
        ("solve judged --from uva652 --to judge", "judge"),
        ("farthest cases", "farthest"),
        ("solvable cases", "solvable"),
        ("bench 3x3", "bench"),
        ("solve -p 5x5", "16 cells"),
        ("census -p eleven", "rectangles with one blank"),
        ("tables build -p 5x5", "16 cells"),
        ("generate -n 1 --goal '1 2 3/4 . 5/6 7 0'", "rectangles"),
    ] {
        let ran = sandbox.run(&format!("{command} --metric multi"), "");
        ran.exits(2).says(words).says("--metric multi");
    }
}
