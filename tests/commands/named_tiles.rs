//! Goals whose tiles are words.

use crate::plain::{Board, Levels};
use crate::sandbox::{Sandbox, assert_has, lines, run, table_extensions};

const FARM: &str = "--goal 'cat dog/hen _'";
/// The words for the blank and for tiles 1 to 5. Some could be taken for a blank or a move.
const WORDS: [&str; 6] = ["_", "zebra", "x", "U", "Éclair", "ant"];

/// Some text with each digit replaced by its word.
fn in_words(text: &impl ToString) -> String {
    let mut worded = text.to_string();
    for (number, word) in WORDS.iter().enumerate() {
        worded = worded.replace(&number.to_string(), word);
    }
    worded
}

#[test]
fn named_tiles_have_the_solutions_of_their_places_in_the_goal() {
    for (drawing, notation) in [
        ("1 2 3/4 5 0", "number"),
        ("1 2 3/4 5 0", "numbered"),
        ("1 2 0/3 4 0", "numbered"),
    ] {
        let levels = Levels::around(&Board::drawn(drawing), usize::MAX);
        let options = format!("--goal '{drawing}' --notation {notation}");
        let numbered = run(&format!("solve {options}"), lines(&levels.boards)).ok();

        let boards: Vec<String> = levels.boards.iter().map(in_words).collect();
        let options = in_words(&options);
        let named = run(&format!("solve {options}"), lines(&boards)).ok();
        assert_eq!(named.column("board"), boards);
        let moves: Vec<String> = numbered.column("moves").iter().map(in_words).collect();
        assert_eq!(named.column("moves"), moves);
        run(&format!("verify {options} --require canonical"), named.out).ok();
    }
}

#[test]
fn a_board_of_words_is_read_in_every_format() {
    for text in [
        "cat dog/_ hen",
        "cat dog 0 hen",
        "cat,dog,_,hen",
        "cat dog\n_ hen\n",
        "name,start\nAda,cat dog/_ hen\n",
        r#"{"board": [["cat", "dog"], ["_", "hen"]]}"#,
    ] {
        let ran = run(&format!("solve {FARM}"), text).ok();
        assert_eq!(ran.column("moves"), ["R"], "{text}");
    }
}

#[test]
fn a_mark_for_a_blank_is_a_tile_if_the_goal_has_no_other() {
    let ran = run("solve --goal 'x x/x _'", "x _/x x").ok();
    assert_eq!(ran.column("moves"), ["D"]);
}

#[test]
fn a_word_that_the_goal_lacks_is_named() {
    let text = "cat dog/_ hen\ncat dog/x hen\ncat cow/_ hen\n";
    let ran = run(&format!("solve {FARM}"), text).exits(1).says("cow");
    assert_eq!(ran.column("status"), ["solved", "invalid", "invalid"]);
}

#[test]
fn generated_boards_keep_their_words_and_their_goal() {
    let sandbox = Sandbox::new();
    for extension in table_extensions() {
        let options = format!("{FARM} -n 6 --depth 1..6 --prompt -o a.{extension}");
        sandbox.out(&format!("generate {options}"));
        let ran = sandbox.run(&format!("solve a.{extension}"), "").ok();
        assert_eq!(ran.column("result_steps"), ran.column("steps"));
        assert_has(&ran.column("prompt")[0], &["cat dog\nhen _"]);
    }
}

#[test]
fn words_stay_text_in_a_picture_and_a_spreadsheet() {
    let sandbox = Sandbox::new();
    let goal = "--goal '=a <b>/c&d _'";
    let picture = sandbox.out(&format!("show '=a <b>/_ c&d' {goal} --to svg"));
    assert_has(&picture, &["&lt;b&gt;", "c&amp;d"]);
    let made = sandbox.run(&format!("generate {goal} -n 1 --depth 0"), "");
    assert_eq!(made.column("board"), ["'=a <b>/c&d _"]);
    assert_eq!(sandbox.run("solve", made.out).ok().column("moves"), [""]);
}
