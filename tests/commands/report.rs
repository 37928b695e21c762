//! `report`: charts of results. Those of a bench run are tested beside `bench`.

use crate::bench::{BOARDS, stored, with_boards};
use crate::plain::Board;
use crate::sandbox::{Sandbox, assert_has, run};

#[test]
fn results_are_counted_and_the_hardest_board_comes_first() {
    let sandbox = with_boards();
    for name in ["answers.csv", "answers.jsonl.zst"] {
        sandbox.out(&format!("solve boards.txt -o {name}"));
        let page = sandbox.out(&format!("report {name}"));
        assert_has(
            &page,
            &[
                "3 cases.",
                "from 1 to 2, with a mean of 1.50",
                "2 (66.7%)",
                "1 (33.3%)",
            ],
        );
        assert!(page.find(">case 1<").unwrap() < page.find(">case 3<").unwrap());
        assert!(!page.contains(">case 2<"));
    }
}

#[test]
fn a_long_file_is_counted_to_its_end() {
    let rows = "1 2 3/4 5 6/7 0 8,Solved,1\r\n".repeat(100_000);
    let text = format!("board,status,steps\r\n{rows}1 2 3/4 5 6/0 7 8,solved,2\r\n,invalid,\r\n");
    let page = with_boards().run("report", &text).ok().out;
    assert_has(
        &page,
        &[
            "100,001 (over 99.9%)",
            "1 (under 0.1%)",
            ">row 100001<",
            "<td>100,000</td>",
        ],
    );
}

#[test]
fn a_census_has_its_published_size_and_depth() {
    let sandbox = with_boards();
    sandbox.out("census -p 3x3 -o census.csv");
    sandbox.out("report census.csv -o census.svg");
    let picture = sandbox.read("census.svg");
    assert!(picture.starts_with("<svg "));
    assert_has(&picture, &["181,440 boards.", "from 0 to 31"]);
}

#[test]
fn verdicts_and_generated_cases_are_charted() {
    let sandbox = with_boards();
    sandbox.write("answers.csv", "moves\nDR\nunsolvable\nL\n");
    let verdicts = sandbox.run("verify boards.txt answers.csv", "").out;
    assert_has(
        &sandbox.run("report", &verdicts).ok().out,
        &["correct", "wrong", "1 (33.3%)"],
    );
    let cases = sandbox.out("generate -p 3x3 -n 4 --depth 5..6");
    assert_has(
        &sandbox.run("report", &cases).ok().out,
        &["a mean of 5.50", ">6 steps<"],
    );
}

#[test]
fn user_text_is_escaped_and_nothing_is_fetched() {
    let sandbox = with_boards();
    sandbox.write(
        "results",
        "case,board,status,steps\n<i>&,123456708,<i>\u{1}&,1\n",
    );
    sandbox.write(
        "run",
        stored("run.json")
            .replace("3x3", "<i>&")
            .replace("0.1.0", "<i>"),
    );
    for line in ["results", "run", "results --to svg", "run --to svg"] {
        let page = sandbox.out(&format!("report {line} --title '</title><i>'"));
        assert_has(&page, &["&lt;/title&gt;&lt;i&gt;", "&amp;"]);
        for part in ["<i>", "\u{1}", "<script", "href", "src=", "url("] {
            assert!(!page.contains(part), "{part:?} in {line}");
        }
    }
}

#[test]
fn what_cannot_be_charted_leaves_an_older_report() {
    let sandbox = with_boards();
    sandbox.write("report.html", "older");
    // The input, and words of the error.
    for (text, message) in [
        (BOARDS, "status, verdict, steps, depth"),
        ("status,steps\nsolved,many\n", "in row 1, steps is \"many\""),
        ("depth,states\n0,1\n0,2\n", "that of an earlier row"),
        (
            "{\"board\":\"123456708\",\"status\":\"solved\"}\n{\"board\n",
            "in row 2, status is empty (",
        ),
    ] {
        sandbox
            .run("report -o report.html", text)
            .exits(2)
            .says(message);
        assert_eq!(sandbox.read("report.html"), "older");
        assert!(!sandbox.path("report.html.partial").exists());
        assert!(!sandbox.path("report.html.resume").exists());
    }
}

#[test]
fn cases_without_steps_are_counted() {
    let sandbox = with_boards();
    sandbox.out("generate -p 3x3 -n 40 --depth 8..11 --unsolvable 0.25 -o cases.csv");
    assert_has(
        &sandbox.out("report cases.csv"),
        &[
            "40 cases.",
            "leave out 10 cases with no steps, of which 10 are unsolvable",
        ],
    );
}

#[test]
fn steps_that_are_far_apart_are_counted_in_ranges() {
    let sandbox = Sandbox::new();
    let page = sandbox
        .run("report", "status,steps\nsolved,7\nsolved,3000000\n")
        .ok()
        .out;
    assert_has(&page, &["from 7 to 3000000", "<td>3000000 to 3009999</td>"]);
}

#[test]
fn answers_that_were_given_up_widen_the_interval() {
    let grades = "model,verdict\nm,gave_up\nm,gave_up\nm,gave_up\nm,wrong\nm,invalid\n";
    let ran = run("report --by model --to csv", grades)
        .ok()
        .says("3 rows whose verdict is gave_up");
    // The high end p solves (3/4 - p)² = 1.96² p (1 - p) / 4.
    assert_eq!(
        ran.out,
        "model,answers,correct,accuracy,low,high\nm,4,0,0.000000,0.000000,0.954413\n"
    );
    let page = run("report --by model", grades).ok().out;
    assert_has(
        &page,
        &[
            "95.4%",
            "3 rows whose verdict is gave_up",
            "1 row whose verdict is invalid",
        ],
    );
}

#[test]
fn the_samples_of_an_answer_are_replies_to_one_case() {
    let grades = "model,sample,verdict\nm,1,wrong\nm,2,correct\nm,1,wrong\nm,2,wrong\n";
    let ran = run("report --by model --pass-at 2 --to csv", grades).ok();
    assert_eq!(ran.column("pass@2"), ["0.500000"]);
    let grades = "id,model,verdict\n1,m,wrong\n1.0,m,correct\n2,m,wrong\n2,m,gave_up\n";
    let ran = run("report --by model --pass-at 2 --to csv", grades).ok();
    assert_eq!(ran.column("pass@2"), ["0.500000"]);
}

#[test]
fn grades_show_the_boards_that_were_failed_most() {
    let mut grades = String::from("case,board,verdict,optimal_steps\n");
    let others = Board::ordered(3, 3).walks(200, 30);
    // The board that is failed most has its failures far apart, among more boards than are drawn.
    for (number, board) in others.iter().enumerate() {
        grades += &format!("other,{board},illegal_move,20\n");
        if number % 50 == 0 {
            grades += "often,123456708,wrong,1\n";
        }
    }
    grades += "often,123456708,correct,1\neasy,123406758,unreadable,2\n";
    grades += &"deep,867254301,correct,31\nundecided,647850321,gave_up,\n".repeat(9);
    let page = run("report", grades).ok().out;
    let place = |text| page.find(text).expect(text);
    assert!(place("failed 4 of 5") < place("1 step, case often"));
    assert!(place("case often") < place("2 steps, case easy"));
    assert!(!page.contains("case deep") && !page.contains("case undecided"));

    let ran = run(
        "report",
        "board,verdict,optimal_steps\n123456708,correct,1\n",
    );
    assert!(
        !ran.ok()
            .never_says("no board is drawn")
            .out
            .contains("failed")
    );
}
