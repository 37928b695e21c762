//! A benchmark from its boards to its chart: replies, partial credit, accuracy and labels.

use std::collections::BTreeMap;

use serde_json::json;

use crate::plain::{Board, Levels, spelled};
use crate::sandbox::{Ran, Sandbox, assert_has, lines, run};

const BOARD: &str = "0 1 3/4 2 5/7 8 6";

fn graded(board: &str, replies: &[&str], options: &str) -> Ran {
    let rows = lines(replies.iter().map(|reply| json!({"board": board, "reply": reply})));
    let column = if options.contains("--steps-column") { "" } else { "--moves-column reply" };
    run(&format!("verify {column} --to csv {options}"), rows)
}

#[track_caller]
fn assert_verdicts(board: &str, options: &str, verdict: &str, replies: &[&str]) {
    for (reply, found) in replies.iter().zip(graded(board, replies, options).column("verdict")) {
        assert_eq!(found, verdict, "{reply}");
    }
}

#[test]
fn the_answer_is_found_wherever_a_reply_puts_it() {
    let right = [
        "<answer>U</answer> Wait. <ANSWER>\nright, down, right, down\n</ANSWER> is in <answer> tags",
        "Stopped early: <answer>R D R D",
        "<answer>Moves: `RDRD`</answer>",
        r"First \boxed{UU}, but no: $\boxed{\text{R} \to \text{D} \to \text{R} \to \text{D}}$.",
        "```\n0 1 3\n```\nHence\n```text\nRDRD\n```\nAnswer: UU",
        "```\n0 1 3\n4 2 5\n```\n**Answer:** rdrd.\nNumber of moves: 4",
        "```json\n{\"moves\": [\"R\", \"D\", \"R\", \"D\"]}\n```",
        "[Moves]:\r\n1. Right\r\n2. Down\r\n3. Right\r\n4. Down\r\n\r\nThis solution is optimal.",
        "So the answer is R → D → R → D!",
        "I would do this.\n- right\n- down\n- right\n- down\n",
        "R\nD\nR\nD",
        "Answer: “RDRD” (4 moves) ✅\nSteps: 4",
        "The optimal solution is RDRD, which takes 4 moves.",
        "### Final Answer\nR D R D\n\nLet me know if you need more!",
        "Solution:\n1. Move right (swap with 1)\n2. Move down\n3. Move right\n4. Move down",
        "<think>Is it <answer>UU</answer>?</think>\nAnswer: RDRD",
        "Up is impossible.\n\nright, down, right and then down\n",
    ];
    assert_verdicts(BOARD, "--extract auto", "correct", &right);
    let unreadable = [
        "Let me think about the blank.",
        "Answer: RDRD\n<answer>see above</answer>",
        "<answer></answer>",
        "Moves:\n1. Right\n2. Down, which frees the 2\n3. Right\n4. Down",
        "There is no shorter solution.",
        "I must check whether this is unsolvable",
        "It's impossible for me to solve this without running code.",
        "I can't solve this.",
        "Is it unsolvable? No.",
        "Unsolvable: false",
    ];
    assert_verdicts(BOARD, "--extract auto", "unreadable", &unreadable);
    assert_verdicts(BOARD, "", "wrong", &unreadable);
    assert_verdicts(BOARD, "--extract auto", "missing", &[""]);
    assert_verdicts("123456780", "--extract auto", "correct", &["<answer></answer>"]);
    assert_verdicts(
        BOARD,
        "--extract auto --steps-column reply",
        "correct",
        &[r"\boxed{4}", "Answer: 4 moves."],
    );
    assert_verdicts(BOARD, "--extract '@(.*?)@'", "correct", &["@U@ or @**RDRD**@"]);
    graded(BOARD, &[], "--extract '('").exits(2).says("regular expression");
}

#[test]
fn a_sentence_may_say_that_there_is_no_solution() {
    let denials = [
        "The parity is odd, so the puzzle cannot be solved.",
        "This puzzle **cannot** be solved.",
        "It isn’t solvable.",
        "<answer>No feasible move path exists.</answer>",
        "Answer: it's impossible\nTwo tiles are swapped.",
    ];
    assert_verdicts("213456780", "--extract auto", "correct", &denials);
    assert_verdicts(BOARD, "--extract auto", "wrong", &denials);
}

#[test]
fn moves_may_be_tile_numbers() {
    assert_eq!(run("solve --notation number", BOARD).ok().column("moves"), ["1 2 5 6"]);
    assert_verdicts(BOARD, "--notation number --require canonical", "correct", &["1 2 5 6", "[1,2,5,6]"]);
    assert_verdicts(BOARD, "--notation number --extract auto", "correct", &["Answer: 1 2 5 6\nMoves: 4"]);
    assert_verdicts(BOARD, "--notation number", "illegal_move", &["1 2 6", "9"]);
    assert_verdicts("8 0 2/3 1 4/6 7 5", "--notation number --blank 8", "correct", &["0 1 4 5"]);
    graded(BOARD, &["1 2 5 6"], "").exits(1).says("--notation number");
    run("solve -p eleven --notation number", "").exits(2).says("numbered");
}

#[test]
fn partial_credit_agrees_with_a_plain_search() {
    for goal in [Board::ordered(2, 4), Board::drawn("1 2 3/4 . 5/6 0 0")] {
        let (levels, mut rows, mut expected) = (Levels::around(&goal, usize::MAX), Vec::new(), Vec::new());
        for (at, board) in levels.boards.iter().enumerate().skip(1).step_by(levels.boards.len() / 150 + 1) {
            let (mut here, mut moves, mut mistake) = (board.clone(), Vec::new(), None);
            for number in 1..=1 + at % 23 {
                let all = if (at + number) % 11 == 0 { here.moves() } else { levels.best_moves(&here) };
                let Some((name, after)) = all.last().cloned() else { break };
                mistake = mistake.or((levels.depth(&after) > levels.depth(&here)).then_some(number));
                moves.push(name);
                here = after;
            }
            let legal = moves.len();
            if at % 3 == 0 {
                let is_illegal = |name: &&str| here.replay(name).is_none();
                let names = if moves[0].len() == 1 { ["U", "D"] } else { ["1U", "1D"] };
                moves.extend(names.into_iter().find(is_illegal).map(String::from));
                mistake = mistake.or((moves.len() > legal).then_some(legal + 1));
            }
            rows.push(format!("{board},{}", spelled(&moves)));
            let mistake = mistake.map(|number| number.to_string()).unwrap_or_default();
            expected.push(format!(
                "{},{legal},{here},{},{mistake}",
                rows[rows.len() - 1],
                levels.depth(&here)
            ));
        }
        let options = format!(
            "--goal '{}' --columns legal_steps,final_board,remaining_steps,first_mistake",
            goal.drawing()
        );
        for rule in ["optimal", "valid"] {
            let ran =
                run(&format!("verify {options} --require {rule}"), format!("board,moves\n{}", lines(&rows)));
            assert_eq!(Vec::from_iter(ran.out.lines().skip(1)), expected);
        }
    }
    let columns = "--columns tiles_home,remaining_steps,first_mistake";
    assert_has(&graded("213456780", &["U", "hello"], columns).out, &["U,5,,1\n", "hello,,,\n"]);
}

fn counts(cells: Vec<String>) -> Vec<(String, usize)> {
    let mut counts = BTreeMap::new();
    cells.into_iter().for_each(|cell| *counts.entry(cell).or_default() += 1);
    counts.into_iter().collect()
}

#[test]
fn lists_of_depths_get_equal_shares_or_all_that_they_have() {
    let generate = |options: &str| run(&format!("generate -p 3x3 {options}"), "");
    let named =
        |pairs: &[(&str, usize)]| Vec::from_iter(pairs.iter().map(|&(depth, count)| (depth.into(), count)));
    assert_eq!(generate("-n 9 --depth 7,5..6").ok().out, generate("-n 9 --depth 5..7").out);
    let made = generate("-n 40 --depth 1,3,30..32 --unique --at-most").ok().says("2 boards at depth 31");
    assert_eq!(counts(made.column("steps")), named(&[("1", 2), ("3", 8), ("30", 8), ("31", 2)]));
    assert_eq!(counts(made.column("board")).len(), 20);
    assert!(generate("-n 40 --depth 1 --unique --at-most --to uva652").out.starts_with("2\n"));
    generate("-n 40 --depth 1 --at-most").exits(2).says("--unique");
}

#[test]
fn an_id_depends_on_the_board_and_the_goal_alone() {
    let ids = |options: &str| {
        counts(run(&format!("generate -p 2x2 -n 12 --unique --id {options}"), "").ok().column("id"))
    };
    assert_eq!(ids("--seed 1").len(), 12);
    assert_eq!(ids("--seed 1"), ids("--seed 2"));
    assert!(ids("--goal '0 1/3 2'").iter().all(|id| !ids("").contains(id)));
    run("generate -p 2x2 -n 1 --id --to lines", "").exits(2).says("--id");
}

#[test]
fn a_walk_never_steps_straight_back_and_a_disguised_board_is_one_swap_from_its_depth() {
    let levels = Levels::around(&Board::ordered(3, 3), 10);
    let made = run("generate -p 3x3 -n 300 --walk 2..5", "").ok();
    for (board, walk) in made.column("board").iter().zip(made.column("walk")) {
        assert_eq!(levels.depth(&Board::drawn(board)).to_string(), walk);
    }
    let large = run("generate -p 30x30 -n 3 --walk 1000", "").ok();
    assert_eq!(run("solvable", large.out).column("status"), ["solvable"; 3]);

    let made = run("generate -p 3x3 -n 100 --depth 8,10 --unsolvable 0.5 --disguise --unique", "").ok();
    let disguised =
        made.column("board").into_iter().zip(made.column("steps")).filter(|(_, steps)| steps.is_empty());
    let is_one_swap_away = |(board, _): &(String, _)| {
        let pairs = (0..9).flat_map(|cell| [(cell, cell + 1), (cell, cell + 3)]);
        pairs.filter(|&(one, other)| other < 9 && (other == one + 3 || other % 3 > 0)).any(|(one, other)| {
            let mut text = board.clone().into_bytes();
            text.swap(2 * one, 2 * other);
            let facts = levels.facts.get(&Board::drawn(str::from_utf8(&text).unwrap()));
            text[2 * one] != b'0' && text[2 * other] != b'0' && matches!(facts, Some((8 | 10, _)))
        })
    };
    assert_eq!(disguised.filter(is_one_swap_away).count(), 50);
}

#[test]
fn each_step_is_answered_as_a_case_would_be() {
    let columns = "--columns board,status,steps,moves,best_moves,solutions";
    for goal in [Board::ordered(4, 4), Board::drawn(crate::plain::ELEVEN)] {
        let options = format!("--goal '{}' {columns}", goal.drawing());
        let steps = run(&format!("solve --each-step {options}"), lines(goal.walks(6, 18))).ok();
        assert_eq!(steps.column("steps").iter().filter(|steps| *steps == "0").count(), 6);
        assert_eq!(steps.out, run(&format!("solve {options}"), lines(steps.column("board"))).out);
    }
    let ran = run("solve --each-step --columns case,status", "id,board\na,123456708\nb,213456780\nc,1\n");
    let rows = "a,123456708,1,solved\na,123456708,1,solved\nb,213456780,2,unsolvable\nc,1,3,invalid\n";
    assert_eq!(ran.exits(1).out, format!("id,board,case,status\n{rows}"));

    let goal = Board::ordered(6, 6);
    let steps = run("solve --each-step --effort 1", lines(goal.walks(1, 300))).ok();
    for (board, moves) in steps.column("board").iter().zip(steps.column("moves")) {
        assert!(Board::drawn(board).after(&moves) == goal);
    }
}

#[test]
fn shards_with_a_row_for_each_step_merge_to_the_single_run() {
    let sandbox = Sandbox::new();
    sandbox.write("cases", lines(Board::ordered(3, 3).walks(20, 14)) + "213456780\n123456780\n");
    for end in ["csv", "json", "parquet"].into_iter().take(if cfg!(feature = "parquet") { 3 } else { 2 }) {
        sandbox.out(&format!("solve cases --each-step -o whole.{end}"));
        (1..=3).for_each(|shard| {
            drop(sandbox.out(&format!("solve cases --each-step --shard {shard}/3 -o {shard}.{end}")))
        });
        sandbox.out(&format!("merge 1.{end} 2.{end} 3.{end} -o merged.{end}"));
        let [whole, merged] =
            ["whole", "merged"].map(|name| std::fs::read(sandbox.path(&format!("{name}.{end}"))).unwrap());
        assert!(whole == merged, "{end}");
    }
    sandbox.refuses("solve cases --each-step --columns board --shard 1/2 -o part.csv", "add steps");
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
        "4,b,gave_up",
    ];
    let grades = format!("id,model,verdict\n{}", lines(rows));
    let ran = run("report --by model --pass-at 2 --to csv", &grades).ok().says("1 row");
    // The ends p of an interval solve (2/5 - p)² = 1.96² p (1 - p) / 5. Case 1 passes in 3 of its 6 pairs.
    let table = "'=a,5,2,0.400000,0.117621,0.769276,0.750000\n,1,0,0.000000,0.000000,0.793451,0.000000\n";
    assert_eq!(ran.out, format!("model,answers,correct,accuracy,low,high,pass@2\n{table}"));
    assert_has(&run("report --by model", &grades).ok().out, &["pass@4", "40.0%", "no model"]);
    run("report --by size", &grades).exits(2).says("\"model\"");
    run("report --to csv", &grades).exits(2).says("--by");
}

#[test]
fn show_marks_a_first_mistake_and_a_plain_picture_tells_nothing() {
    let shown = run(&format!("show '{BOARD}' --moves RDLL"), "").exits(1).out;
    assert_has(&shown, &["illegal move", "move 4 (L) takes the blank off", "3. L !!"]);
    assert!(
        !run(&format!("show '{BOARD}' --moves 'Answer: RDRD' --extract auto"), "").ok().out.contains("!!")
    );
    assert_eq!(run("show 213456780 --plain", "").ok().out, " 2  1  3\n 4  5  6\n 7  8  _\n");
    let picture = run(&format!("show '{BOARD}' --plain --to svg"), "").ok().out;
    assert!(["solv", "RDRD", "animate"].iter().all(|word| !picture.contains(word)));
}
