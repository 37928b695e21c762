//! `verify --turns`: a game that is played a move at a time.

use serde_json::{Value, json};

use crate::grading::BOARD;
use crate::plain::Board;
use crate::sandbox::{Ran, lines, run};

const CREDIT: &str =
    "--columns verdict,steps,legal_steps,final_board,remaining_steps,first_mistake";

/// A chat in which the assistant answers each request with the next of these `turns`.
fn game(turns: &[&str]) -> Value {
    let mut messages = Vec::new();
    for turn in turns {
        messages.push(json!({"role": "user", "content": "Your move, as in <answer>U</answer>."}));
        messages.push(json!({"role": "assistant", "content": turn}));
    }
    messages.into()
}

fn graded(board: &str, chat: Value, options: &str) -> Ran {
    let row = json!({"board": board, "chat": chat}).to_string();
    run(
        &format!("verify --moves-column chat --turns --to csv {options}"),
        row,
    )
}

#[test]
fn a_game_is_graded_as_all_its_moves_in_one_answer_would_be() {
    let goal = Board::ordered(2, 3);
    let mut whole = Vec::new();
    let mut in_turns = Vec::new();
    for (number, board) in goal.walks(60, 7).iter().enumerate() {
        let mut moves = board.path_to(&goal);
        // Two games in three go wrong, by a move that may be illegal or be taken back.
        let mistakes = [&[][..], &["U"], &["L", "R"]][number % 3];
        let place = number % (moves.len() + 1);
        moves.splice(place..place, mistakes.iter().map(|&name| name.into()));
        let turns: Vec<String> = moves
            .chunks(1 + number % 2)
            .map(|turn| format!("Not U, I think.\n<answer>{}</answer>", turn.join(" ")))
            .collect();
        let turns: Vec<&str> = turns.iter().map(String::as_str).collect();
        whole.push(json!({"board": board.to_string(), "reply": moves.concat()}));
        in_turns.push(json!({"board": board.to_string(), "reply": game(&turns)}));
    }
    let verify = format!("verify --moves-column reply --to csv {CREDIT}");
    let expected = run(&verify, lines(whole));
    let found = run(&format!("{verify} --turns --extract auto"), lines(in_turns));
    for column in CREDIT.split([' ', ',']).skip(1) {
        assert_eq!(found.column(column), expected.column(column), "{column}");
    }
    for verdict in ["correct", "not_optimal", "illegal_move"] {
        assert!(found.out.contains(verdict), "{verdict}");
    }
}

#[test]
fn a_turn_that_makes_no_move_counts_only_while_the_game_is_on() {
    // The turns, the verdict, and words of the detail.
    for (turns, verdict, detail) in [
        (&["R D", "", "R D"][..], "correct", ""),
        (&["R D", "R D", "The puzzle is solved!"], "correct", ""),
        (
            &["R D", "Let me see.", "R D"],
            "unreadable",
            "turn 2: no answer",
        ),
        (&["U", "Sorry about that."], "illegal_move", "move 1"),
        (&["R D", "R D", "L"], "wrong", "out of place"),
        (
            &["R", "This puzzle cannot be solved."],
            "wrong",
            "is solvable",
        ),
        (&["This puzzle cannot be solved.", "R D R D"], "correct", ""),
        (
            &["L", "U", "L", "U"],
            "illegal_move",
            "solution in tile notation",
        ),
        (&[""], "missing", ""),
    ] {
        let ran = graded(BOARD, game(turns), "--extract auto");
        assert_eq!(ran.column("verdict"), [verdict], "{turns:?}");
        assert!(ran.column("detail")[0].contains(detail), "{}", ran.out);
    }
    let gives_up = game(&["U", "<answer>unsolvable</answer>"]);
    graded("213456780", gives_up, "--extract auto").ok();
}

#[test]
fn turns_may_be_bare_or_in_any_form_of_chat() {
    let in_template =
        "<|im_start|>user\nGo<|im_end|><|im_start|>assistant\nAnswer: R D<|im_end|>\n";
    graded(BOARD, game(&["right", "D", "R D"]), "").ok();
    graded(BOARD, game(&["1", "2", "5, 6"]), "--notation number").ok();
    graded(BOARD, json!({"messages": game(&["RD", "RD"])}), "").ok();
    graded(BOARD, game(&["go R", "go DRD"]), "--extract 'go (\\w+)'").ok();
    graded(BOARD, in_template.repeat(2).into(), "--extract auto").ok();
    graded(BOARD, "RDRD".into(), "").ok();
    let ran = graded(BOARD, game(&["R", "go down"]), "").exits(1);
    assert!(ran.column("detail")[0].starts_with("turn 2: \"go down\" is no move"));

    let two_games = json!([game(&["RD", "RD"]), game(&["RD", "R"])]);
    assert_eq!(
        graded(BOARD, two_games, "").column("verdict"),
        ["correct", "wrong"]
    );
}

#[test]
fn step_counts_are_no_game() {
    run("verify --turns", format!("board,steps\n{BOARD},4\n"))
        .exits(2)
        .says("--moves-column");
}
