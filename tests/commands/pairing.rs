//! `verify`: which answer goes with which case.

use std::fs;

use serde_json::json;
use slidemill::{Verdict, VerifyRun};

use crate::sandbox::{Sandbox, lines, run, solver, table_extensions};
use crate::verify::assert_verdicts;

/// Their solutions are `R`, `DR` and `RR`.
const CASES: &str =
    "id,board,note\na,1 2 3/4 5 6/7 0 8,x\nb,1 2 3/4 0 6/7 5 8,y\nc,1 2 3/4 5 6/0 7 8,z\n";

fn with_cases() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("cases.csv", CASES);
    sandbox.write("cases.txt", "123456708\n123406758\n123456078\n");
    sandbox
}

#[test]
fn answers_in_another_order_are_refused() {
    let sandbox = with_cases();
    // The file of cases, the answers, and the column that the error advises joining by.
    for (cases, answers, column) in [
        ("cases.csv", "id,moves\na,R\nc,RR\nb,DR\n", "id"),
        ("cases.csv", "{\"id\":\"b\",\"moves\":\"DR\"}\n", "id"),
        ("cases.csv", "Board,moves\n123406758,DR\n", "board"),
        (
            "cases.txt",
            "board,moves\n123456708,R\n123456078,RR\n",
            "board",
        ),
    ] {
        sandbox
            .run(&format!("verify {cases} -"), answers)
            .exits(2)
            .says(&format!("--id-column {column}"));
    }
}

#[test]
fn an_id_or_board_that_is_respelled_or_left_out_is_in_order() {
    let sandbox = with_cases();
    let respelled = "id,board,moves\n a ,123456708,R\nb,\"[1,2,3,4,0,6,7,5,8]\",DR\n,,RR\n";
    assert_verdicts(
        &sandbox,
        "cases.csv -",
        respelled,
        "correct correct correct",
    );
}

#[test]
fn ids_and_boards_survive_a_change_of_format() {
    let sandbox = Sandbox::new();
    sandbox.write("accents.csv", "id,board\ncafé,1 2 3/4 0 5\nb,1 2/3 4/0 5\n");
    sandbox.write(
        "formula.jsonl",
        "{\"id\":\"-1\",\"board\":\"123456708\"}\n{\"id\":\"=a\",\"board\":\"123456078\"}\n",
    );
    // The file of cases, and the other format that their answers are in.
    for (cases, format) in [("accents.csv", "jsonl"), ("formula.jsonl", "csv")] {
        let answers = sandbox.out(&format!("solve {cases} --to {format}"));
        for join in ["", "--id-column id", "--id-column board"] {
            assert_verdicts(
                &sandbox,
                &format!("{cases} - {join}"),
                &answers,
                "correct correct",
            );
        }
    }
}

#[test]
fn a_key_beside_replies_is_never_graded() {
    let chat =
        json!([{"role": "user", "content": "?"}, {"role": "assistant", "content": "no idea"}]);
    let nested = json!({"choices": [{"message": {"role": "assistant", "content": "L"}}]});
    for table in [
        "board,steps,reply\n123456708,1,LLL\n",
        "board,steps,reply\n123456708,1,\n",
        "board,steps,predicted_steps\n123456708,1,3\n",
        "board,steps,result_steps\n123456708,1,3\n",
        "board,steps,model_7\n123456708,1,I would go left.\n",
        "board,steps,gpt\n123456708,1,\"[7, 4]\"\n",
        "board,moves,reply\n123456708,R,no idea\n",
        "board,moves,gpt\n123456708,R,LL\n",
        "board,moves,gpt\n123456708,R,Hmm.\n123456708,R,No.\n123456708,R,Eh?\n123456708,R,Answer: L\n",
        "board,moves,result_moves\n123456708,R,L\n",
        &json!({"board": "123456708", "moves": "R", "log": chat}).to_string(),
        &json!({"board": "123456708", "moves": "R", "body": nested}).to_string(),
        &json!({"board": "123456708", "steps": 1, "run": {"tries": ["LL", "U"]}}).to_string(),
    ] {
        let ran = run("verify", table);
        assert_eq!(ran.code, 2, "{table}{}", ran.err);
        assert!(ran.err.contains("--moves-column"), "{table}{}", ran.err);
        assert_eq!(ran.out, "", "{table}");
    }
    run("verify --extract auto", "board,steps\n123456708,1\n")
        .exits(2)
        .says("--moves-column");
    let keyed = "board,steps,reply\n123456708,1,LLL\n213456780,-1,\n213456780,unsolvable,\n";
    assert_verdicts(
        &Sandbox::new(),
        "--moves-column reply",
        keyed,
        "illegal_move missing missing",
    );
}

#[test]
fn replies_that_first_appear_late_stop_the_grading_of_the_key() {
    let early = json!({"board": "123456708", "steps": 1, "padding": " ".repeat(4000)});
    let table = lines(vec![early; 600])
        + &json!({"board": "123456708", "steps": 1, "reply": "L"}).to_string();
    run("verify --to jsonl", table)
        .exits(2)
        .says("--moves-column");
}

#[test]
fn a_key_that_the_answers_repeat_is_not_graded_either() {
    let sandbox = with_cases();
    sandbox.write("key.csv", "id,board,steps,moves\na,123456708,1,R\n");
    // The file of cases, and answers that have a key beside their replies.
    for (cases, answers) in [
        ("key.csv", "id,steps,reply\na,1,L\n"),
        ("key.csv", "id,moves,gpt\na,R,LL\n"),
        ("cases.csv", "id,steps,reply\na,1,L\n"),
        ("cases.csv", "id,moves,result_moves\na,R,L\n"),
        ("cases.csv", "id,board,moves,reply\na,123456708,R,L\n"),
    ] {
        for join in ["", "--id-column id"] {
            sandbox
                .run(&format!("verify {cases} - {join}"), answers)
                .exits(2)
                .says("--moves-column");
        }
    }
    // These moves did not come with the cases, so they are the answers.
    let ran = sandbox
        .run("verify cases.csv -", "id,reply,moves\na,Answer: L,L\n")
        .exits(1)
        .says("--moves-column");
    assert_eq!(ran.column("verdict")[0], "wrong");
}

#[test]
fn columns_that_hold_no_replies_raise_no_alarm() {
    let sandbox = Sandbox::new();
    let made = sandbox.out("generate -p 3x3 -n 3 --depth 2..6 --id");
    let walked = sandbox.out("generate -p 3x3 -n 3 --walk 4 --to jsonl");
    let solved = sandbox.run("solve", &made).ok().out;
    let label = "solve --max-steps 9 --columns status,steps,moves,best_moves,solutions";
    let labelled = sandbox.run(label, &walked).ok().out;
    for table in [
        "board,steps,note\n123456708,1,easy\n",
        "board,steps,max_steps,image_path,response_time,output_tokens\n123456708,1,9,a.png,2,40\n",
        "board,moves,model,prompt\n123456708,R,r1,\"Use up, down, left or right. Answer:\"\n",
        "board,moves,shape,answer_is_right,weight\n123456708,R,\"[3, 3]\",true,\"1,5\"\n",
        &made,
        &solved,
        &labelled,
    ] {
        let ran = sandbox.run("verify", table);
        assert_eq!(ran.code, 0, "{table}{}", ran.err);
        assert!(!ran.err.contains("--moves-column"), "{table}{}", ran.err);
    }
}

#[test]
fn a_reply_that_is_no_moves_is_quoted_whole() {
    let ran = with_cases()
        .run("verify", "board,moves\n123456708,Let me think\n")
        .exits(1);
    assert!(ran.column("detail")[0].starts_with("\"Let"), "{}", ran.out);
}

#[test]
fn the_results_of_solve_are_graded_and_not_the_key_that_they_repeat() {
    let sandbox = Sandbox::new();
    sandbox.write("key.csv", "board,steps\n123456708,1\n");
    assert_verdicts(
        &sandbox,
        "key.csv -",
        "board,steps,result_steps\n123456708,1,3\n",
        "wrong",
    );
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
    let by_board = "{\"board\":[1,2,3,4,5,6,0,7,8],\"moves\":\"RR\"}\n{\"board\":\"123456708\",\"moves\":\"R\"}\n";
    for cases in ["cases.csv", "cases.txt"] {
        assert_verdicts(
            &sandbox,
            &format!("{cases} - --id-column board"),
            by_board,
            "correct correct missing",
        );
    }
    let ran = sandbox
        .run(
            "verify cases.txt - --id-column case",
            "case,steps\n3,2\n1,2\n",
        )
        .exits(1);
    assert_eq!(ran.column("case"), ["3", "1", "2"]);
    assert_eq!(ran.column("verdict"), ["correct", "wrong", "missing"]);
}

#[test]
fn a_join_that_cannot_work_is_refused() {
    let sandbox = with_cases();
    sandbox.write("twice.csv", CASES.replace("\nc,", "\na,"));
    sandbox.write("answers.csv", "id,moves\na,R\n");
    sandbox.refuses(
        "verify twice.csv answers.csv --id-column id",
        "cases 1 and 3 have the same id",
    );
    sandbox.refuses(
        "verify cases.txt answers.csv --id-column id",
        "cases.txt: --id-column",
    );
    sandbox.refuses(
        "verify cases.csv answers.csv --id-column note",
        "answers.csv: --id-column",
    );
    sandbox.refuses("verify cases.csv --id-column id", "two files");
}

#[test]
fn the_shards_of_a_join_merge_to_the_single_run() {
    let sandbox = with_cases();
    sandbox.write(
        "answers.csv",
        "id,moves\n".to_owned() + &"b,DR\nq,R\na,U\n".repeat(3000),
    );
    let command = "verify cases.csv answers.csv --id-column id";
    for shard in 1..=4 {
        sandbox
            .run(&format!("{command} --shard {shard}/4 -o part{shard}"), "")
            .exits(1);
    }
    assert!(sandbox.out("merge part1 part2 part3 part4") == sandbox.run(command, "").out);
}

#[test]
fn a_trailing_point_zero_is_no_part_of_an_id() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "cases.csv",
        "id,board\n1,123456708\n10.0,123456078\n01,123406758\n",
    );
    for join in ["", "--id-column id"] {
        let answers = "id,moves\n1.0,R\n10,RR\n01,DR\n";
        assert_verdicts(
            &sandbox,
            &format!("cases.csv - {join}"),
            answers,
            "correct correct correct",
        );
    }
}

#[test]
fn any_number_of_answer_files_are_joined_whatever_their_columns() {
    let sandbox = with_cases();
    sandbox.write("one.csv", "id,model,moves\nb,small,DR\n");
    sandbox.write(
        "two.jsonl",
        lines([
            json!({"steps": 1, "id": "a", "model": "big"}),
            json!({"id": "q"}),
        ]),
    );
    let ran = sandbox.run(
        "verify cases.csv one.csv two.jsonl --id-column id --to csv --columns answer_file,verdict",
        "",
    );
    let expected = [
        "id,board,note,model,moves,steps,answer_file,verdict",
        "b,1 2 3/4 0 6/7 5 8,y,small,DR,,one.csv,correct",
        "a,1 2 3/4 5 6/7 0 8,x,big,,1,two.jsonl,correct",
        "q,,,,,,two.jsonl,invalid",
        "c,1 2 3/4 5 6/0 7 8,z,,,,,missing",
    ];
    assert_eq!(
        ran.exits(1).says("two.jsonl: answer 2: no case").out,
        lines(expected)
    );
    let ran = sandbox
        .run(
            "verify cases.csv one.csv - --id-column id",
            "id,moves\na,R\nc,RR\n",
        )
        .ok();
    assert_eq!(ran.column("answer_file"), ["one.csv", "stdin", "stdin"]);
    sandbox.refuses("verify cases.csv one.csv two.jsonl", "--id-column");
}

#[test]
fn the_cases_may_be_several_files() {
    let sandbox = with_cases();
    sandbox.write("more.csv", "id,board,note\nd,123456780,w\n");
    sandbox.write("answers.csv", "id,moves\na,R\nb,DR\nc,U\nd,\n");
    for id_column in [None, Some("id".to_owned())] {
        let mut run = VerifyRun::new(sandbox.path("cases.csv"), Some(sandbox.path("answers.csv")));
        run.input.files.push(sandbox.path("more.csv"));
        run.id_column = id_column;
        let mut out = Vec::new();
        let score = run.execute(&solver(), &mut out, &()).unwrap();
        assert_eq!(score.summary.rows, 4);
        assert_eq!(score.count(Verdict::Correct), 3);
        let grades = String::from_utf8(out).unwrap();
        assert!(grades.ends_with("more.csv,correct,0,0,\n"));
    }
}

#[test]
fn the_shards_of_samples_merge_to_the_single_run() {
    let sandbox = Sandbox::new();
    let row = |id: usize| json!({"id": id, "board": "123406758", "moves": vec!["DR"; 1 + id % 4], "sample": 7});
    sandbox.write("cases", lines((0..12).map(row)));
    sandbox.write("answers", lines((0..11).map(row)));
    for end in table_extensions() {
        for files in [
            "cases",
            "cases answers",
            "cases answers answers --id-column id",
        ] {
            sandbox
                .run(&format!("verify {files} -o whole.{end}"), "")
                .says("correct");
            for shard in 1..=2 {
                sandbox
                    .run(
                        &format!("verify {files} --shard {shard}/2 -o {shard}.{end}"),
                        "",
                    )
                    .says("correct");
            }
            sandbox.out(&format!("merge 1.{end} 2.{end} -o merged.{end}"));
            let whole = sandbox.bytes(&format!("whole.{end}"));
            let merged = sandbox.bytes(&format!("merged.{end}"));
            assert!(whole == merged, "{files} as {end}");
        }
    }
    sandbox.refuses(
        "verify cases --columns verdict --shard 1/2 -o part.csv",
        "add sample to --columns",
    );
}

#[test]
fn answers_are_read_in_the_encoding_that_is_given() {
    let sandbox = Sandbox::new();
    sandbox.write("plain.csv", "id,board\n1,123456708\n");
    sandbox.write("cases.csv", b"id,board,note\n1,123456708,caf\xe9\n");
    sandbox.write("answers.csv", b"id,model,moves\n1,d\xe9j\xe0,R\n");
    let join = "answers.csv --id-column id --to jsonl";
    let grades = sandbox.out(&format!("verify cases.csv {join} --encoding windows-1252"));
    assert!(grades.contains("déjà"));
    sandbox
        .run(&format!("verify cases.csv {join}"), "")
        .exits(2)
        .says("cases.csv:2")
        .says("--encoding");
    sandbox
        .run(&format!("verify plain.csv {join}"), "")
        .exits(2)
        .says("answers.csv")
        .says("--encoding");
}

#[test]
fn the_cases_may_be_a_folder() {
    let sandbox = Sandbox::new();
    // The value in a folder's name, and the one board in that folder.
    for (lot, board) in [("1", "123456708"), ("2", "123406758")] {
        let tables = format!("tables/lot={lot}");
        fs::create_dir_all(sandbox.path(&tables)).unwrap();
        sandbox.write(
            &format!("{tables}/a.csv"),
            format!("id,board\n{lot},{board}\n"),
        );
        let lines = format!("lines/lot={lot}");
        fs::create_dir_all(sandbox.path(&lines)).unwrap();
        sandbox.write(&format!("{lines}/a.txt"), format!("{board}\n"));
    }
    for files in [
        "tables -",
        "tables - --id-column id",
        "lines -",
        "lines - --id-column case",
    ] {
        let ran = sandbox
            .run(&format!("verify {files}"), "id,case,moves\n1,1,R\n2,2,DR\n")
            .ok();
        assert_eq!(ran.column("lot"), ["1", "2"], "{files}");
    }
}
