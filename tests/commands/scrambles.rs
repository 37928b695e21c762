//! Boards that are written as the moves from their goal, and moves that are written `--compact`.

use crate::plain::{Board, ELEVEN};
use crate::sandbox::{Sandbox, lines, run, table_extensions};

#[test]
fn a_scramble_is_the_board_that_its_moves_lead_to_in_any_spelling() {
    for (options, text) in [
        ("", "UULL"),
        ("", "U2L2"),
        ("", "u2 l2"),
        ("", "\u{feff}# Monday\r\n\r\nup, up, left, left # easy\r\n"),
        ("--notation tile", "D2R2"),
        ("--notation number", "6 3 2 1"),
        ("--notation numbered", "6D 3D 2R 1R"),
    ] {
        let ran = run(&format!("solve --from scramble -p 3x3 {options}"), text).ok();
        assert_eq!(ran.column("board"), ["0 1 2/4 5 3/7 8 6"], "{text}");
        assert_eq!(ran.numbers("steps"), [4]);
    }
}

#[test]
fn a_bad_scramble_spoils_only_its_own_case() {
    let ran = run(
        "solve --from scramble -p 3x3",
        "U\nUUU\nUQ\n-\nU99999999999\n",
    );
    let ran = ran.exits(1).says(":2: ");
    assert_eq!(
        ran.column("status"),
        ["solved", "invalid", "invalid", "solved", "invalid"]
    );
}

#[test]
fn a_missing_scramble_is_not_one_of_no_moves() {
    for table in [
        "id,mix\n1,U\n2,\n3\nTotal\n",
        r#"[{"id":1,"mix":"U"}, {"id":2,"mix":""}, {"id":3,"mix":null}, {"id":4}]"#,
    ] {
        let ran = run("solve -p 3x3 --scramble-column mix --to csv", table);
        let ran = ran.exits(1).says("the scramble is missing");
        assert_eq!(
            ran.column("status"),
            ["solved", "solved", "invalid", "invalid"]
        );
    }
}

#[test]
fn a_scramble_needs_a_puzzle() {
    for options in ["--from scramble", "--scramble-column moves"] {
        let ran = run(&format!("solve {options}"), "moves\nUL\n");
        ran.exits(2).says("name the puzzle");
    }
}

#[test]
fn a_scramble_starts_from_the_goal_of_its_row() {
    let table = "mix,goal\nU,last\nD,first\n,snail\n";
    let ran = run("solve -p 3x3 --scramble-column mix --columns board", table);
    assert_eq!(
        ran.ok().column("board"),
        [
            "1 2 3/4 5 0/7 8 6",
            "3 1 2/0 4 5/6 7 8",
            "1 2 3/8 0 4/7 6 5"
        ]
    );
}

#[test]
fn a_generated_scramble_leads_from_the_goal_to_its_board() {
    let large = Board::ordered(6, 7).drawing();
    for drawing in ["1 2 3/8 0 4/7 6 5", "1 1 2/2 0 3/3 3 1", ELEVEN, &large] {
        let goal = Board::drawn(drawing);
        for recipe in ["", "--depth 0..6", "--walk 0,9,40"] {
            let columns = "--columns board,scramble";
            let made = run(
                &format!("generate --goal '{drawing}' -n 14 {recipe} {columns}"),
                "",
            );
            let ends = made.column("scramble").into_iter();
            let ends: Vec<String> = ends.map(|moves| goal.after(&moves).to_string()).collect();
            assert_eq!(ends, made.ok().column("board"), "{drawing} {recipe}");
        }
    }
}

#[test]
fn generated_scrambles_are_read_back_as_the_same_boards() {
    let sandbox = Sandbox::new();
    let recipe = "generate -p 3x4 -n 30 --depth 0..14";
    let boards = sandbox.run(recipe, "").ok().column("board");
    for (notation, compact) in [("blank", ""), ("tile", "--compact"), ("number", "")] {
        let generate = format!("{recipe} --notation {notation} {compact}");
        let solve = format!("solve -p 3x4 --notation {notation} --columns board");
        let text = sandbox.out(&format!("{generate} --to scramble"));
        let ran = sandbox.run(&format!("{solve} --from scramble"), text);
        assert_eq!(ran.ok().column("board"), boards);
        for extension in table_extensions() {
            sandbox.out(&format!("{generate} --columns scramble -o a.{extension}"));
            let ran = sandbox.run(
                &format!("{solve} a.{extension} --scramble-column scramble"),
                "",
            );
            assert_eq!(ran.ok().column("board"), boards, "{notation} {extension}");
        }
    }
}

#[test]
fn no_scramble_is_made_for_an_unsolvable_board() {
    Sandbox::new().refuses(
        "generate -p 3x3 -n 4 --unsolvable 0.5 --to scramble",
        "no scramble leads to an unsolvable board",
    );
}

#[test]
fn answers_to_scrambles_are_graded() {
    for (scrambles, answers) in [("mix", "moves"), ("moves", "result_moves")] {
        let table = format!("{scrambles},{answers}\nU2L2,R2D2\nU2L2,R2D\n");
        let ran = run(
            &format!("verify -p 3x3 --scramble-column {scrambles}"),
            table,
        );
        assert_eq!(ran.exits(1).column("verdict"), ["correct", "wrong"]);
    }
}

#[test]
fn a_scramble_is_never_graded_as_its_own_answer() {
    let verify = "verify -p 3x3 --scramble-column moves";
    let ran = run(verify, "moves,steps\nU2L2,4\n").ok();
    assert_eq!(ran.column("verdict"), ["correct"]);
    run(verify, "moves\nU2L2\n").exits(2).says("--moves-column");
}

#[test]
fn compact_moves_are_the_same_moves() {
    let boards = lines(Board::ordered(2, 5).walks(40, 30));
    let plain = run("solve", &boards).ok().column("moves");
    let ran = run("solve --compact", &boards).ok();
    for (compact, plain) in ran.column("moves").iter().zip(plain) {
        let mut expected = String::new();
        for run in plain.as_bytes().chunk_by(|a, b| a == b) {
            expected.push(run[0].into());
            if run.len() > 1 {
                expected += &run.len().to_string();
            }
        }
        assert_eq!(*compact, expected);
    }
    run("verify --require canonical", ran.out).ok();
}

#[test]
fn only_directions_can_be_compact() {
    for options in ["--notation number", "--notation numbered"] {
        run(&format!("solve --compact {options}"), "1 2/0 3")
            .exits(2)
            .says("--compact counts moves in one direction");
    }
    Sandbox::new().refuses("solve --compact -p eleven", "needs one blank");
}
