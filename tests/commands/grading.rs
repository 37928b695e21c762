//! A benchmark from its boards to its chart: the key, partial credit and accuracy.

use std::fs;

use serde_json::json;

use crate::plain::{Board, Levels, spelled};
use crate::replies::graded;
use crate::sandbox::{Sandbox, assert_has, lines, run};

pub const BOARD: &str = "0 1 3/4 2 5/7 8 6";

#[test]
fn a_key_is_not_graded_beside_a_column_of_a_models_or_a_students_own() {
    for columns in [
        "steps,model_steps",
        "steps,steps_y",
        "steps,gpt4",
        "steps,estimate",
    ] {
        run("verify", format!("board,{columns}\n{BOARD},4,6\n"))
            .exits(2)
            .says("--steps-column");
    }
    run(
        "verify",
        format!("board,moves,student\n{BOARD},RDRD,DRRD\n"),
    )
    .exits(2)
    .says("--moves-column");
    run(
        "verify",
        format!("board,steps,manhattan_estimate,answer_model\n{BOARD},4,4,gpt-4\n"),
    )
    .ok();
    run(
        "verify",
        format!("board,moves,student,model\n{BOARD},RDRD,LR,r1\n"),
    )
    .ok();
}

#[test]
fn a_reply_cannot_choose_its_own_goal() {
    for goal in ["first", "1 0 3/4 2 5/7 8 6"] {
        let row =
            json!({"board": BOARD, "reply": {"goal": goal, "puzzle": "4x4", "moves": "RDRD"}});
        let ran = run("verify --moves-column reply.moves", row.to_string()).ok();
        assert_eq!(ran.column("verdict"), ["correct"]);
    }
}

#[test]
fn the_id_of_a_reply_is_not_that_of_its_case() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "cases.csv",
        format!("task_id,board\nq1,{BOARD}\nq2,123456708\n"),
    );
    fs::create_dir(sandbox.path("replies")).unwrap();
    sandbox.write(
        "replies/a.csv",
        "task_id,id,moves\nq2,c1,R\nq1,c2,RDRD\nq1,c3,R\nq2,c4,U\n",
    );
    sandbox.refuses("verify cases.csv replies/a.csv", "--id-column task_id");
    sandbox
        .run(
            "verify cases.csv replies --id-column task_id -o grades.csv",
            "",
        )
        .exits(1);
    let table = sandbox
        .run(
            "report grades.csv --by answer_file --pass-at 2 --to csv",
            "",
        )
        .ok();
    assert_eq!(table.column("accuracy"), ["0.500000"]);
    assert_eq!(table.column("pass@2"), ["1.000000"]);
}

/// An imperfect answer, and what the plain rules say about it.
struct Attempt {
    moves: Vec<String>,
    legal_steps: usize,
    final_board: Board,
    /// The number of the first move that is illegal or leads away from the goal.
    first_mistake: Option<usize>,
}

impl Attempt {
    /// Makes up to 23 legal moves, of which every eleventh may be bad. `seed` varies both.
    fn new(levels: &Levels, board: &Board, seed: usize) -> Self {
        let mut here = board.clone();
        let mut moves = Vec::new();
        let mut first_mistake = None;
        for number in 1..=1 + seed % 23 {
            let mut choices = if (seed + number).is_multiple_of(11) {
                here.moves()
            } else {
                levels.best_moves(&here)
            };
            let Some(step) = choices.pop() else {
                break;
            };
            let leads_away = levels.depth(&step.after) > levels.depth(&here);
            if leads_away && first_mistake.is_none() {
                first_mistake = Some(number);
            }
            moves.push(step.name);
            here = step.after;
        }
        Self {
            legal_steps: moves.len(),
            moves,
            final_board: here,
            first_mistake,
        }
    }

    /// Adds a move up or down that is illegal, if either is.
    fn add_illegal_move(&mut self) {
        let has_one_blank = self.moves[0].len() == 1;
        let names = if has_one_blank {
            ["U", "D"]
        } else {
            ["1U", "1D"]
        };
        let is_illegal = |name: &&str| self.final_board.replay(name).is_none();
        let Some(name) = names.into_iter().find(is_illegal) else {
            return;
        };
        self.moves.push(name.into());
        if self.first_mistake.is_none() {
            self.first_mistake = Some(self.moves.len());
        }
    }

    /// The cells that `verify` must write in the columns of [`CREDIT`].
    fn credit(&self, levels: &Levels) -> String {
        let remaining_steps = levels.depth(&self.final_board);
        let mistake = match self.first_mistake {
            Some(number) => number.to_string(),
            None => String::new(),
        };
        format!(
            "{},{},{remaining_steps},{mistake}",
            self.legal_steps, self.final_board
        )
    }
}

const CREDIT: &str = "--columns legal_steps,final_board,remaining_steps,first_mistake";

#[test]
fn partial_credit_agrees_with_a_plain_search() {
    for goal in [Board::ordered(2, 4), Board::drawn("1 2 3/4 . 5/6 0 0")] {
        let levels = Levels::around(&goal, usize::MAX);
        let mut table = String::from("board,moves\n");
        let mut expected = Vec::new();
        let stride = levels.boards.len() / 150 + 1;
        for at in (1..levels.boards.len()).step_by(stride) {
            let board = &levels.boards[at];
            let mut attempt = Attempt::new(&levels, board, at);
            if at % 3 == 0 {
                attempt.add_illegal_move();
            }
            let row = format!("{board},{}", spelled(&attempt.moves));
            table += &format!("{row}\n");
            expected.push(format!("{row},{}", attempt.credit(&levels)));
        }

        let verify = format!("verify --goal '{}' {CREDIT}", goal.drawing());
        for rule in ["optimal", "valid"] {
            let ran = run(&format!("{verify} --require {rule}"), &table);
            let rows: Vec<_> = ran.out.lines().skip(1).collect();
            assert_eq!(rows, expected);
        }
    }
}

#[test]
fn an_unsolvable_board_or_an_unreadable_reply_has_no_remaining_steps() {
    let columns = "--columns tiles_home,remaining_steps,first_mistake";
    let ran = graded("213456780", &["U", "hello"], columns);
    assert_has(&ran.out, &["U,5,,1\n", "hello,,,\n"]);
}

#[test]
fn accuracy_has_wilson_intervals_and_pass_at_k() {
    let rows = [
        "1,=a,correct",
        "1,=a,wrong",
        "1,=a,unreadable",
        "1,=a,wrong",
        "2,=a,correct",
        "3,,missing",
        "4,b,invalid",
    ];
    let grades = format!("id,model,verdict\n{}", lines(rows));
    let ran = run("report --by model --pass-at 2 --to csv", &grades)
        .ok()
        .says("1 row");
    // The ends p of an interval solve (2/5 - p)² = 1.96² p (1 - p) / 5. Case 1 passes in 3 of its 6
    // pairs.
    let table =
        "'=a,5,2,0.400000,0.117621,0.769276,0.750000\n,1,0,0.000000,0.000000,0.793451,0.000000\n";
    assert_eq!(
        ran.out,
        format!("model,answers,correct,accuracy,low,high,pass@2\n{table}")
    );
    assert_has(
        &run("report --by model", &grades).ok().out,
        &["pass@4", "40.0%", "no model"],
    );
    run("report --by size", &grades).exits(2).says("\"model\"");
    run("report --to csv", &grades).exits(2).says("--by");
}

#[test]
fn show_marks_a_first_mistake() {
    let shown = run(&format!("show '{BOARD}' --moves RDLL"), "")
        .exits(1)
        .out;
    assert_has(
        &shown,
        &["illegal move", "move 4 (L) takes the blank off", "3. L !!"],
    );
    let show_right = format!("show '{BOARD}' --moves 'Answer: RDRD' --extract auto");
    assert!(!run(&show_right, "").ok().out.contains("!!"));
}

#[test]
fn a_plain_picture_tells_nothing() {
    let ran = run("show 213456780 --plain", "").ok();
    assert_eq!(ran.out, " 2  1  3\n 4  5  6\n 7  8  _\n");
    let picture = run(&format!("show '{BOARD}' --plain --to svg"), "")
        .ok()
        .out;
    for word in ["solv", "RDRD", "animate"] {
        assert!(!picture.contains(word), "{word}");
    }
}

#[test]
fn the_moves_of_a_key_never_stand_in_for_a_named_step_count() {
    let table = "board,moves,guess\n123456708,R,1\n123456708,R,\n123456708,R,3\n123456708,R,-1\n213456708,,-1\n";
    let verdicts = run("verify - --steps-column guess", table)
        .exits(1)
        .column("verdict");
    assert_eq!(
        verdicts,
        ["correct", "missing", "wrong", "wrong", "correct"]
    );
}
