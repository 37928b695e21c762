//! Several programs in one run of `bench`, and several runs in one report.

use serde_json::json;

use crate::bench::{ONCE, assert_close, bench, column, number, stored, with_boards};
use crate::sandbox::{Sandbox, assert_has};

/// Programs that answer the three boards as `{steps}` or `-1`, each with how many it gets right and
/// words of its first failure.
const CLASS: [(&str, u64, &str); 7] = [
    ("false", 0, "case 1: there is no answer; it failed"),
    ("echo 9; echo -1; echo 1", 2, "case 1: the optimum is 2"),
    ("echo 2; echo -1; echo 1", 3, ""),
    (
        "echo 2; exit 139",
        1,
        "case 2: there is no answer; it failed",
    ),
    (
        "echo 2; echo 5; echo one",
        1,
        "case 2: the board is unsolvable",
    ),
    ("echo 2; echo -1; echo 1; echo 1", 3, "output:4: "),
    ("printf '2\\r\\n-1\\r\\n1'", 3, ""),
];

/// The arguments that time the whole [`CLASS`].
fn class_arguments() -> String {
    let mut line = format!("bench boards.txt {ONCE} --template {{steps}} --otherwise -1");
    for (command, ..) in CLASS {
        line += &format!(" --against {}", shlex::try_quote(command).unwrap());
    }
    line
}

#[test]
fn each_program_has_its_count_its_failure_or_its_times() {
    let line = format!("{} --to json", class_arguments());
    let rows = with_boards().run(&line, "").exits(1).json();
    assert_eq!(rows.len(), 1 + CLASS.len());
    assert_eq!(rows[0]["correct"], 3);
    for (row, (command, correct, failure)) in rows[1..].iter().zip(CLASS) {
        assert_eq!(row["command"], command);
        assert_eq!(row["correct"], correct, "{command}");
        assert_has(row["failure"].as_str().unwrap_or(""), &[failure]);
        assert_eq!(row["failure"].is_null(), failure.is_empty(), "{command}");
        for name in ["seconds", "solve_seconds_max", "cases_per_second"] {
            assert_eq!(row[name].is_number(), failure.is_empty(), "{command}");
        }
    }
    let fastest = number(&rows[3], "seconds").min(number(&rows[7], "seconds"));
    assert_close(
        number(&rows[0], "against_ratio"),
        fastest / number(&rows[0], "seconds"),
    );
}

#[test]
fn the_table_ranks_those_that_passed_above_those_that_got_most_right() {
    let line = format!("{} --to text", class_arguments());
    let table = with_boards().run(&line, "").exits(1).out;
    let rank_of = |program: usize| {
        let command = format!("  {}  ", CLASS[program].0);
        let row = table.lines().find(|row| row.contains(&command)).unwrap();
        row.split_whitespace().next().unwrap().parse().unwrap()
    };
    // slidemill has one of the first three ranks.
    assert!(
        [2, 6].map(rank_of).iter().all(|rank: &u32| *rank <= 3),
        "{table}"
    );
    assert_eq!([5, 1, 3, 4, 0].map(rank_of), [4, 5, 6, 6, 8], "{table}");
}

#[test]
fn answers_are_counted_across_chunks_and_before_a_program_is_stopped() {
    let sandbox = with_boards();
    sandbox.write("many.txt", "1 2 3/4 5 6/7 0 8\n".repeat(30_000));
    let wrong_twice = "sed 's/.*/1/;2s/1/3/;29000s/1/x/'";
    let line =
        format!("bench many.txt {ONCE} --to json --template {{steps}} --against \"{wrong_twice}\"");
    assert_eq!(sandbox.run(&line, "").exits(1).json()[1]["correct"], 29_998);

    let line = format!(
        "bench boards.txt {ONCE} --to json --template {{status}} --otherwise {{status}} --against \
         'echo solvable; yes'"
    );
    let rows = sandbox
        .run(&line, "")
        .exits(1)
        .says("stopped after writing")
        .json();
    assert_eq!(rows[1]["correct"], 1);
}

#[test]
fn a_template_may_ask_another_question_or_take_several_lines() {
    let sandbox = with_boards();
    for (workload, job, form) in [
        (
            "parity --cases 4",
            "solvable",
            "--template YES --otherwise NO",
        ),
        (
            "boards.txt",
            "solve",
            r"--template '{steps}\n{moves}' --otherwise none",
        ),
    ] {
        let command = format!("$SLIDEMILL {job} {form}");
        let command = shlex::try_quote(&command).unwrap();
        let rows = bench(
            &sandbox,
            &format!("{workload} {ONCE} {form} --against {command}"),
        );
        assert_eq!(column(&rows, "correct"), column(&rows, "cases"));
        assert_eq!(column(&rows, "answers"), json!(["template", "template"]));
    }
    sandbox.refuses("bench boards.txt --template {grid}", "cannot grade {grid}");
    sandbox.refuses("bench boards.txt --otherwise -1", "needs --template");
}

#[test]
fn a_failed_row_is_stored_charted_and_never_a_baseline() {
    let sandbox = with_boards();
    for name in ["class.csv", "class.json"] {
        sandbox
            .run(&format!("{} -o {name}", class_arguments()), "")
            .exits(1);
        assert_has(
            &sandbox.out(&format!("report {name}")),
            &[
                "failed, with 2 cases right",
                "case 2: the board is unsolvable",
            ],
        );
        let again = format!(
            "{} --baseline {name} --tolerance 1000000",
            class_arguments()
        );
        sandbox
            .run(&again, "")
            .exits(1)
            .says("only 3 of this run's 8 rows");
    }
}

#[test]
fn a_stored_ranking_opens_for_good() {
    let sandbox = Sandbox::new();
    let page = sandbox.run("report", stored("ranked.csv")).ok().out;
    assert_has(
        &page,
        &["lab: slidemill 0.2.0", "failed, with 2 cases right"],
    );
}

#[test]
fn runs_are_charted_together_under_their_labels() {
    let sandbox = with_boards();
    std::fs::create_dir(sandbox.path("runs")).unwrap();
    for (label, name) in [("=laptop<1>", "runs/a.csv"), ("2.0", "runs/b.json")] {
        sandbox.out(&format!(
            "bench 3x3 --cases 10 {ONCE} --label '{label}' -o {name}"
        ));
    }
    assert_has(&sandbox.read("runs/a.csv"), &[",'=laptop<1>,"]);
    sandbox.write("old.csv", stored("run.csv"));
    for files in ["runs/a.csv runs/b.json old.csv", "runs old.csv"] {
        let page = sandbox.out(&format!("report {files}"));
        let parts = [
            "\n=laptop&lt;1&gt;, 10 cases",
            "\n2.0, 10 cases",
            "slidemill 0.1.0",
        ];
        assert_has(&page, &parts);
        assert_eq!(page.matches("\n3x3\n").count(), 1, "one panel has them all");
        assert!(!page.contains("did not all time the same"));
    }
    let row = &bench(&sandbox, &format!("3x3 --cases 10 {ONCE}"))[0];
    assert_eq!(row["label"], row["cpu"]);
}

#[test]
fn runs_that_only_look_alike_are_told_apart() {
    let sandbox = with_boards();
    for seed in [1, 2] {
        sandbox.out(&format!(
            "bench 3x3 --cases 10 {ONCE} --label pc --seed {seed} -o {seed}.csv"
        ));
    }
    assert_has(
        &sandbox.out("report 1.csv 2.csv"),
        &[
            "pc, 10 cases",
            "pc (file 2), 10 cases",
            "did not all time the same 10 cases of 3x3",
        ],
    );
    sandbox.out("solve boards.txt -o answers.csv");
    sandbox.refuses(
        "report 1.csv answers.csv",
        "answers.csv: this is not what bench",
    );
    sandbox.refuses("report answers.csv 1.csv", "1.csv");
}
