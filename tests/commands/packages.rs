//! `generate --package`: the tests of the judges' problems.

#[cfg(unix)]
use std::collections::HashSet;
use std::fs;

use xxhash_rust::xxh3::xxh3_64;

use crate::sandbox::Sandbox;

/// The tests of a package, without their extensions.
fn tests_of(sandbox: &Sandbox, package: &str) -> Vec<String> {
    let mut tests = Vec::new();
    for group in ["sample", "secret"] {
        let folder = sandbox.path(package).join("data").join(group);
        for file in fs::read_dir(folder).unwrap() {
            let path = file.unwrap().path().display().to_string();
            if let Some(test) = path.strip_suffix(".in") {
                tests.push(test.to_owned());
            }
        }
    }
    tests.sort();
    tests
}

#[test]
fn each_package_is_pinned_and_its_answers_pass_its_checker() {
    let sandbox = Sandbox::new();
    // The judge, and the hash of all its package's inputs.
    let pinned: [(&str, u64); 7] = [
        ("hdu3095", 0x498e640b974510fb),
        ("aoj0190", 0x9684c7428f32190a),
        ("uva10085", 0x8127ae8eb99d5b62),
        ("hdu3600", 0x09af0b043f4c1ff5),
        ("uva10181", 0x61ef4a4828218457),
        ("poj1077", 0x47fe3a2d01ca871d),
        ("uva652", 0x53b1ccd18d78c40e),
    ];
    for (judge, hash) in pinned {
        sandbox.out(&format!("generate --package {judge} --to {judge}"));
        let tests = tests_of(&sandbox, judge);
        let cases: String = tests
            .iter()
            .map(|test| sandbox.read(&format!("{test}.in")))
            .collect();
        assert_eq!(xxh3_64(cases.as_bytes()), hash, "{judge}");
        for test in tests.iter().take(10) {
            sandbox.out(&format!(
                "verify --checker testlib --from {judge} '{test}.in' '{test}.ans' '{test}.ans'"
            ));
        }
    }
    sandbox.refuses("generate --package hdu3095 --to hdu3095", "not empty");
    sandbox.refuses("generate --package table --to csv", "not a judge's format");
}

#[cfg(unix)]
#[test]
fn the_eleven_package_has_every_answer_and_a_validator_that_runs() {
    let sandbox = Sandbox::new();
    sandbox.out("generate --package set --to hdu3095 --seed 5");
    let tests = tests_of(&sandbox, "set");
    let answers: String = tests
        .iter()
        .map(|test| sandbox.read(&format!("{test}.ans")))
        .collect();
    let every = (0..=20)
        .map(|steps| steps.to_string())
        .chain(["No solution!".into()]);
    assert_eq!(
        answers.lines().map(String::from).collect::<HashSet<_>>(),
        every.collect()
    );
    let test = tests
        .iter()
        .find(|test| test.ends_with("secret/02-one-step"))
        .unwrap();
    // A contestant's output, and the validator's exit code: 42 accepts, and 43 rejects.
    for (output, code) in [("1\n1\n", 42), ("3\n3\n", 43)] {
        let mut validator = assert_cmd::Command::from_std(
            sandbox.program(sandbox.path("set/output_validators/slidemill/run")),
        );
        validator
            .args([format!("{test}.in"), format!("{test}.ans")])
            .arg(sandbox.path("."));
        validator.write_stdin(output).assert().code(code);
    }
}
