//! `verify --checker`: the exit codes and reports of testlib and Kattis.

use crate::sandbox::Sandbox;

const TESTLIB: &str = "verify --checker testlib --from hdu3095";
const KATTIS: &str = "verify --checker kattis --from hdu3095";

#[test]
fn checkers_have_their_systems_exit_codes() {
    let sandbox = Sandbox::holding("data");

    // The contestant's output, testlib's exit code, and words of the report.
    for (output, code, message) in [
        ("2\n0\nNo solution!", 0, "3 cases"),
        ("2\n1\nperhaps\n", 1, "case 2: the optimum is 0 steps"),
        ("2\n0\n", 1, "case 3: there is no answer"),
        (
            "2\n0\nNo solution!\n0\n",
            1,
            "after the answer to the last case",
        ),
        ("2\nperhaps\n", 2, "case 2: \"perhaps\""),
        ("steps\n2\n0\nunsolvable\n", 2, "case 1"),
    ] {
        sandbox.write("output", output);
        sandbox
            .run(&format!("{TESTLIB} eleven.in output eleven.ans report"), "")
            .exits(code)
            .says(message);
        let kattis_code = if code == 0 { 42 } else { 43 };
        sandbox
            .run(&format!("{KATTIS} eleven.in eleven.ans ./"), output)
            .exits(kattis_code);
        assert!(sandbox.read("report").contains(message));
        assert!(sandbox.read("judgemessage.txt").contains(message));
    }
    sandbox
        .run(&format!("{TESTLIB} eleven.in absent eleven.ans"), "")
        .exits(2);
}

#[test]
fn a_fault_of_the_jury_or_of_the_call_is_no_ruling() {
    let sandbox = Sandbox::holding("data");
    sandbox.write("output", "steps\n2\n0\nunsolvable\n");
    sandbox.write(
        "miscounted.in",
        sandbox.read("eleven.in").replacen('3', "4", 1),
    );
    for files in [
        "eleven.in eleven.ans output",
        "eleven.in eleven.ans absent",
        "absent eleven.ans eleven.ans",
        "miscounted.in eleven.ans eleven.ans",
        "eleven.in eleven.ans",
        "eleven.in eleven.ans eleven.ans --unknown",
    ] {
        sandbox.run(&format!("{TESTLIB} {files}"), "").exits(3);
    }
    sandbox
        .run(
            &format!("{KATTIS} eleven.in output ./"),
            "2\n0\nNo solution!\n",
        )
        .exits(2);
}

#[test]
fn only_testlib_skips_a_byte_order_mark() {
    let sandbox = Sandbox::holding("data");
    let output = "\u{feff}2\n0\nNo solution!\n";
    sandbox.write("output", output);
    sandbox
        .run(
            "verify --checker testlib --from hdu3095 eleven.in output eleven.ans",
            "",
        )
        .ok();
    sandbox
        .run(
            "verify --checker kattis --from hdu3095 eleven.in eleven.ans ./",
            output,
        )
        .exits(43);
    sandbox.write("output", format!("\u{feff}{output}"));
    sandbox
        .run(
            "verify --checker testlib --from hdu3095 eleven.in output eleven.ans",
            "",
        )
        .exits(2);
}

#[test]
fn the_value_of_an_option_is_never_taken_for_the_report() {
    let sandbox = Sandbox::holding("data");
    sandbox
        .run("verify eleven.in eleven.ans --checker testlib", "")
        .exits(3);
    assert!(!sandbox.path("testlib").exists());
}
