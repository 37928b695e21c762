//! `verify`: which answer goes with which case.

use crate::sandbox::{Sandbox, lines};
use crate::verify::assert_verdicts;

/// Their solutions are `R`, `DR` and `RR`.
const CASES: &str = "id,board,note\na,1 2 3/4 5 6/7 0 8,x\nb,1 2 3/4 0 6/7 5 8,y\nc,1 2 3/4 5 6/0 7 8,z\n";

fn with_cases() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("cases.csv", CASES);
    sandbox.write("cases.txt", "123456708\n123406758\n123456078\n");
    sandbox
}

#[test]
fn answers_in_another_order_are_refused() {
    let sandbox = with_cases();
    for (cases, answers, column) in [
        ("cases.csv", "id,moves\na,R\nc,RR\nb,DR\n", "id"),
        ("cases.csv", "{\"id\":\"b\",\"moves\":\"DR\"}\n", "id"),
        ("cases.csv", "Board,moves\n123406758,DR\n", "board"),
        ("cases.txt", "board,moves\n123456708,R\n123456078,RR\n", "board"),
    ] {
        sandbox.run(&format!("verify {cases} -"), answers).exits(2).says(&format!("--id-column {column}"));
    }
    let respelled = "id,board,moves\n a ,123456708,R\nb,\"[1,2,3,4,0,6,7,5,8]\",DR\n,,RR\n";
    assert_verdicts(&sandbox, "cases.csv -", respelled, "correct correct correct");
}

#[test]
fn ids_and_boards_survive_a_change_of_format() {
    let sandbox = Sandbox::new();
    sandbox.write("windows.csv", b"id,board\ncaf\xe9,1 2 3/4 0 5\nb,1 2/3 4/0 5\n");
    sandbox.write(
        "formula.jsonl",
        "{\"id\":\"-1\",\"board\":\"123456708\"}\n{\"id\":\"=a\",\"board\":\"123456078\"}\n",
    );
    for (cases, format) in [("windows.csv", "jsonl"), ("formula.jsonl", "csv")] {
        let answers = sandbox.out(&format!("solve {cases} --to {format}"));
        for join in ["", "--id-column id", "--id-column board"] {
            assert_verdicts(&sandbox, &format!("{cases} - {join}"), &answers, "correct correct");
        }
    }
}

#[test]
fn a_key_beside_replies_is_not_graded_in_silence() {
    let (sandbox, table) = (with_cases(), "board,steps,reply\n123456708,1,LLL\n");
    sandbox.run("verify", table).says("\"reply\", name it with --moves-column");
    for table in
        ["board,moves,reply\n123456708,R,no idea\n", "board,steps,model_7\n123456708,1,I would go left.\n"]
    {
        sandbox.run("verify", table).says("--moves-column");
    }
    assert_verdicts(&sandbox, "--moves-column reply", table, "illegal_move");
    assert!(
        !sandbox.run("verify", "board,steps,note\n123456708,1,easy\n").ok().err.contains("--moves-column")
    );
}

#[test]
fn a_reply_that_is_no_moves_is_quoted_whole() {
    let ran = with_cases().run("verify", "board,moves\n123456708,Let me think\n").exits(1);
    assert!(ran.column("detail")[0].starts_with("\"Let"), "{}", ran.out);
}

#[test]
fn the_results_of_solve_are_graded_and_not_the_key_that_they_repeat() {
    let sandbox = Sandbox::new();
    sandbox.write("key.csv", "board,steps\n123456708,1\n");
    assert_verdicts(&sandbox, "key.csv -", "board,steps,result_steps\n123456708,1,3\n", "wrong");
}

#[test]
fn an_id_column_joins_any_number_of_answers_to_each_case() {
    let answers = "note,id,moves\nn1,b,DR\nn2,q,R\nn3,a,LRR\nn4,b,U\n";
    let ran = with_cases()
        .run("verify cases.csv - --id-column id", answers)
        .exits(1)
        .says("no case has the id \"q\"");
    let expected = [
        "id,board,note,answer_note,moves,verdict,steps,optimal_steps,detail",
        "b,1 2 3/4 0 6/7 5 8,y,n1,DR,correct,2,2,",
        r#"q,,,n2,R,invalid,,,"no case has the id ""q""""#,
        "a,1 2 3/4 5 6/7 0 8,x,n3,LRR,not_optimal,3,1,2 steps more than optimal",
        "b,1 2 3/4 0 6/7 5 8,y,n4,U,wrong,1,2,the moves leave 3 tiles out of place",
        "c,1 2 3/4 5 6/0 7 8,z,,,missing,,2,there is no answer",
    ];
    assert_eq!(ran.out, lines(expected));
}

#[test]
fn a_board_or_a_case_number_may_be_the_id() {
    let sandbox = with_cases();
    let by_board =
        "{\"board\":[1,2,3,4,5,6,0,7,8],\"moves\":\"RR\"}\n{\"board\":\"123456708\",\"moves\":\"R\"}\n";
    for cases in ["cases.csv", "cases.txt"] {
        assert_verdicts(
            &sandbox,
            &format!("{cases} - --id-column board"),
            by_board,
            "correct correct missing",
        );
    }
    let ran = sandbox.run("verify cases.txt - --id-column case", "case,steps\n3,2\n1,2\n").exits(1);
    assert_eq!(
        (ran.column("case"), ran.column("verdict")),
        (["3", "1", "2"].map(String::from).into(), ["correct", "wrong", "missing"].map(String::from).into())
    );
}

#[test]
fn a_join_that_cannot_work_is_refused() {
    let sandbox = with_cases();
    sandbox.write("twice.csv", CASES.replace("\nc,", "\na,"));
    sandbox.write("answers.csv", "id,moves\na,R\n");
    sandbox.refuses("verify twice.csv answers.csv --id-column id", "cases 1 and 3 have the same id");
    sandbox.refuses("verify cases.txt answers.csv --id-column id", "cases.txt: --id-column");
    sandbox.refuses("verify cases.csv answers.csv --id-column note", "answers.csv: --id-column");
    sandbox.refuses("verify cases.csv --id-column id", "two files");
}

#[test]
fn the_shards_of_a_join_merge_to_the_single_run() {
    let sandbox = with_cases();
    sandbox.write("answers.csv", "id,moves\n".to_owned() + &"b,DR\nq,R\na,U\n".repeat(3000));
    let command = "verify cases.csv answers.csv --id-column id";
    for shard in 1..=4 {
        sandbox.run(&format!("{command} --shard {shard}/4 -o part{shard}"), "").exits(1);
    }
    assert!(sandbox.out("merge part1 part2 part3 part4") == sandbox.run(command, "").out);
}
