//! Templates, strict checkers, and the programs of a package.

use std::io::Write;

use crate::plain::{Board, Levels, tiles};
use crate::sandbox::{Sandbox, assert_has, run};

const GRIDS: &str = "2\n\n1 2 3\n4 0 6\n7 5 8\n\n2 1 3\n4 5 6\n7 8 0\n";
const WORDS: &str = "--template 'Case {case}: {steps}' --otherwise 'Case {case}: impossible'";

#[test]
fn a_template_writes_a_line_for_each_case() {
    assert_eq!(
        run(&format!("solve {WORDS}"), GRIDS).ok().out,
        "Case 1: 2\nCase 2: impossible\n"
    );
    let braces =
        "solve --template '{{{MOVES}}}' --otherwise '{board} is {status}' --notation number";
    assert_eq!(
        run(braces, GRIDS).ok().out,
        "{5 8}\n2 1 3/4 5 6/7 8 0 is unsolvable\n"
    );
    assert_eq!(
        run("solvable --template yes --otherwise no", GRIDS)
            .ok()
            .out,
        "yes\nno\n"
    );
    assert_eq!(
        run(
            "solve --template {steps} --otherwise -1 --max-steps 1",
            GRIDS
        )
        .ok()
        .out,
        "-1\n-1\n"
    );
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
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(b"RRR\n").unwrap();
    let utf16 = "\u{feff}RRR\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let encoded: [Vec<u8>; 2] = [gzip.finish().unwrap(), utf16];
    let texts = ["R3", "rrr", "R R R", "right, right, right", "[\"RRR\"]"];
    let sandbox = fifteen();
    for form in ["--from uva10181", "--template {moves}"] {
        for output in texts.map(Vec::from).into_iter().chain(encoded.clone()) {
            sandbox.write("out", &output);
            sandbox
                .run(&format!("verify --checker testlib {form} in out ans"), "")
                .exits(2);
            sandbox
                .run(&format!("verify --checker kattis {form} in ans ."), &output)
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
    let (sandbox, testlib) = (fifteen(), "verify --checker testlib --from uva10181");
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
    for flags in ["case_sensitive float_tolerance 1e-6", "--strict -x"] {
        sandbox
            .run(
                &format!("verify --checker kattis --from uva10181 in ans ./ {flags}"),
                "RRR\n",
            )
            .exits(42);
    }
}

#[test]
fn an_own_package_has_true_answers_on_both_sides_of_its_limit() {
    let (sandbox, goal) = (Sandbox::new(), "1 2 3/4 . 5/9 0 0");
    let (depths, options) = (
        Levels::around(&Board::drawn(goal), 12).depths(),
        format!("--goal '{goal}' --max-steps 12 {WORDS}"),
    );
    sandbox.out(&format!("generate --package mine {options}"));
    let mut all = String::new();
    for name in sandbox
        .list("mine/data/secret")
        .iter()
        .filter_map(|name| name.strip_suffix(".in"))
    {
        let [cases, answers] =
            ["in", "ans"].map(|end| sandbox.read(&format!("mine/data/secret/{name}.{end}")));
        let cells = tiles(&cases.trim().replace('\n', " "));
        let answer = |(board, case)| {
            format!(
                "Case {case}: {}\n",
                depths
                    .get::<[u32]>(board)
                    .map_or("impossible".into(), usize::to_string)
            )
        };
        assert_eq!(
            answers,
            cells[1..]
                .chunks(8)
                .zip(1..)
                .map(answer)
                .collect::<String>(),
            "{name}"
        );
        assert_eq!(
            sandbox.run(&format!("solve {options}"), cases).ok().out,
            answers
        );
        all += &answers;
    }
    assert_has(&all, &[": 0\n", ": 12\n", ": impossible\n"]);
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
        assert_eq!(
            rulings,
            "42 43 42 43 42 43 ",
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
}
