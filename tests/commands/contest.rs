//! Templates, strict checkers, and the programs of a package.

use std::collections::HashMap;

use crate::plain::{Board, Levels, tiles};
use crate::sandbox::{Sandbox, assert_has, gzip, run, utf16le};

const GRIDS: &str = "2\n\n1 2 3\n4 0 6\n7 5 8\n\n2 1 3\n4 5 6\n7 8 0\n";
const WORDS: &str = "--template 'Case {case}: {steps}' --otherwise 'Case {case}: impossible'";

#[test]
fn a_template_writes_a_line_for_each_case() {
    let ran = run(&format!("solve {WORDS}"), GRIDS).ok();
    assert_eq!(ran.out, "Case 1: 2\nCase 2: impossible\n");
    let braces =
        "solve --template '{{{MOVES}}}' --otherwise '{board} is {status}' --notation number";
    let ran = run(braces, GRIDS).ok();
    assert_eq!(ran.out, "{5 8}\n2 1 3/4 5 6/7 8 0 is unsolvable\n");
    let ran = run("solvable --template yes --otherwise no", GRIDS).ok();
    assert_eq!(ran.out, "yes\nno\n");
    let ran = run(
        "solve --template {steps} --otherwise -1 --max-steps 1",
        GRIDS,
    )
    .ok();
    assert_eq!(ran.out, "-1\n-1\n");
}

#[test]
fn a_template_that_cannot_work_is_refused() {
    // The options, and words of the error.
    for (options, cause) in [
        ("--template {steps}", "--otherwise"),
        ("--template {step}", "\"step\""),
        ("--template {steps", "brace"),
        ("--template {steps} --to csv", "--to"),
    ] {
        run(&format!("solve {options}"), GRIDS).exits(2).says(cause);
    }
    let far = Board::ordered(6, 6).walks(1, 400)[0].to_string();
    run("solve --effort 1 --template {steps}", far)
        .exits(2)
        .says("approximate");
}

#[test]
fn a_guessed_judge_is_named_beside_advice_to_use_a_template() {
    run("solve --to judge", "1 3 0\n4 2 5\n7 8 6\n")
        .ok()
        .says("poj1077")
        .says("--template");
}

#[test]
fn answers_are_graded_in_the_form_of_their_template() {
    let sandbox = Sandbox::new();
    sandbox.write("cases", GRIDS);
    let verdicts = |options: &str, answers: &str| {
        sandbox
            .run(&format!("verify cases - {options}"), answers)
            .column("verdict")
    };
    assert_eq!(
        verdicts(WORDS, "Case  1: 2 \r\n\r\nCase 2: impossible"),
        ["correct"; 2]
    );
    assert_eq!(verdicts(WORDS, "Case 2: 2\nCase 2: 0\n"), ["wrong"; 2]);
    assert_eq!(
        verdicts(WORDS, "Case 1: impossible\n"),
        ["wrong", "missing"]
    );
    // These cases look like those of a judge that takes any solution.
    assert_eq!(
        verdicts(
            "--template '{steps} {moves}' --otherwise -1",
            "4 LRDR\n-1\n"
        ),
        ["not_optimal", "correct"]
    );
    assert_eq!(
        verdicts("--template YES --otherwise NO", "YES\nYES\n"),
        ["correct", "wrong"]
    );
    sandbox.refuses("verify cases cases --template {solutions}", "cannot grade");
}

/// The sandbox has a 15-puzzle that RRR solves in `in`, and that answer in `ans`.
fn fifteen() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in", "1\n1 2 3 4\n5 6 7 8\n9 10 11 12\n0 13 14 15\n");
    sandbox.write("ans", "RRR\n");
    sandbox
}

#[test]
fn a_checker_takes_only_what_the_statement_allows() {
    let texts = ["R3", "rrr", "R R R", "right, right, right", "[\"RRR\"]"];
    let mut outputs: Vec<Vec<u8>> = texts.into_iter().map(Vec::from).collect();
    outputs.push(gzip(b"RRR\n"));
    outputs.push(utf16le("\u{feff}RRR\n"));

    // A presentation error is 2 for testlib. Kattis rejects with 43, and accepts with 42.
    let sandbox = fifteen();
    for form in ["--from uva10181", "--template {moves}"] {
        for output in &outputs {
            sandbox.write("out", output);
            sandbox
                .run(&format!("verify --checker testlib {form} in out ans"), "")
                .exits(2);
            sandbox
                .run(&format!("verify --checker kattis {form} in ans ."), output)
                .exits(43);
        }
        sandbox
            .run(
                &format!("verify --checker kattis {form} in ans ."),
                "RRR \r\n",
            )
            .exits(42);
    }
}

#[test]
fn a_checker_takes_its_systems_arguments_and_always_writes_its_report() {
    let sandbox = fifteen();
    let testlib = "verify --checker testlib --from uva10181";
    sandbox.write("out", "<é>\n");
    sandbox.out(&format!(
        "{testlib} --testset tests --group 1 in ans ans right.xml -APPES"
    ));
    assert_has(
        &sandbox.read("right.xml"),
        &["<?xml", r#"<result outcome = "accepted">1 case</result>"#],
    );
    sandbox
        .run(&format!("{testlib} in out ans wrong.xml -appes"), "")
        .exits(2);
    assert_has(
        &sandbox.read("wrong.xml"),
        &["presentation-error", "&#60;&#233;&#62;"],
    );
    sandbox
        .run(&format!("{testlib} in ans out jury.txt"), "")
        .exits(3)
        .says("FAIL");
    assert_has(&sandbox.read("jury.txt"), &["jury"]);
    sandbox
        .run(&format!("{testlib} --nonsense in ans ans usage.txt"), "")
        .exits(3);
    assert_has(&sandbox.read("usage.txt"), &["--nonsense"]);
    sandbox
        .run(&format!("{testlib} --nonsense in in ans out"), "")
        .exits(3);
    assert_eq!(sandbox.read("out"), "<é>\n");
}

#[test]
fn a_kattis_checker_passes_over_the_flags_of_other_validators() {
    let sandbox = fifteen();
    for flags in ["case_sensitive float_tolerance 1e-6", "--strict -x"] {
        sandbox
            .run(
                &format!("verify --checker kattis --from uva10181 in ans ./ {flags}"),
                "RRR\n",
            )
            .exits(42);
    }
}

/// The answers in the form of [`WORDS`] to a count and its boards of eight cells.
fn plain_answers(cases: &str, depths: &HashMap<Vec<u32>, usize>) -> String {
    let numbers = tiles(&cases.trim().replace('\n', " "));
    let mut answers = String::new();
    for (case, board) in (1..).zip(numbers[1..].chunks(8)) {
        answers += &match depths.get(board) {
            Some(depth) => format!("Case {case}: {depth}\n"),
            None => format!("Case {case}: impossible\n"),
        };
    }
    answers
}

#[test]
fn an_own_package_has_true_answers_on_both_sides_of_its_limit() {
    let sandbox = Sandbox::new();
    let goal = "1 2 3/4 . 5/9 0 0";
    let depths = Levels::around(&Board::drawn(goal), 12).depths();
    let options = format!("--goal '{goal}' --max-steps 12 {WORDS}");
    sandbox.out(&format!("generate --package mine {options}"));
    let mut all = String::new();
    for file in sandbox.list("mine/data/secret") {
        let Some(name) = file.strip_suffix(".in") else {
            continue;
        };
        let cases = sandbox.read(&format!("mine/data/secret/{name}.in"));
        let answers = sandbox.read(&format!("mine/data/secret/{name}.ans"));
        assert_eq!(answers, plain_answers(&cases, &depths), "{name}");
        let ran = sandbox.run(&format!("solve {options}"), cases).ok();
        assert_eq!(ran.out, answers);
        all += &answers;
    }
    assert_has(&all, &[": 0\n", ": 12\n", ": impossible\n"]);
}

#[test]
fn an_own_package_needs_a_template_of_steps_and_enough_boards() {
    let sandbox = Sandbox::new();
    sandbox.refuses(
        "generate --package other -p 3x3 --template {moves}",
        "fewest steps",
    );
    sandbox.refuses("generate --package other -p 3x3", "--template");
    sandbox.refuses(
        "generate --package other --goal 0 --template {steps}",
        "too few boards",
    );
}

#[test]
fn a_package_has_a_name_that_kattis_allows() {
    let sandbox = Sandbox::new();
    let options = "-p 2x2 --template {steps}";
    for name in ["Eleven", "my-problem", "a_b", "a.b", "é", "new/Set/", "."] {
        sandbox.refuses(&format!("generate --package {name} {options}"), "a-z");
    }
    assert!(sandbox.list(".").is_empty());
    sandbox.out(&format!("generate --package My_Problems/tiles2/ {options}"));
    assert!(sandbox.path("My_Problems/tiles2/problem.yaml").is_file());
}

/// `scripts/verify-packages.sh` does the same and more for every judge.
#[cfg(unix)]
#[test]
fn a_packages_programs_agree_with_its_tests_in_an_empty_environment() {
    let script = r#"
        cd problem
        for program in input_validators/validate submissions/accepted/search submissions/wrong_answer/estimate; do
            c++ -O1 -o "$(basename $program)" $program.cpp || exit
        done
        for test in data/sample/*.in data/secret/01-*.in; do
            ./validate <$test; echo $?
            sed 's/$/ /' $test | ./validate 2>/dev/null; echo $?
        done
        for solution in ./search ./estimate; do
            $solution <$test | env -i PATH=/usr/bin:/bin output_validators/slidemill/run $test ${test%in}ans .; echo $?
        done"#;
    for options in [
        "--to uva10085",
        "-p 2x3 --max-steps 0 --template '\"{steps}\\' --otherwise ??/",
    ] {
        let sandbox = Sandbox::new();
        sandbox.out(&format!("generate --package problem {options}"));
        let output = sandbox.program("sh").args(["-c", script]).output().unwrap();
        let rulings = String::from_utf8_lossy(&output.stdout).replace('\n', " ");
        // Each 42 accepts and each 43 rejects: two inputs with and without a stray space, and then
        // the right and the wrong solution.
        assert_eq!(
            rulings,
            "42 43 42 43 42 43 ",
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
}
