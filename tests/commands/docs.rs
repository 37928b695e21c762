//! Every `console` block of the manual is run, and must print what it shows.

#[cfg(all(unix, feature = "parquet"))]
use std::{env, fs, os::unix::fs::symlink};

#[cfg(all(unix, feature = "parquet"))]
use crate::sandbox::Sandbox;

/// The commands of these pages write files and use a shell, so they get a folder of their own.
const GUIDES: [&str; 4] = [
    "docs/compare.md",
    "docs/contest.md",
    "docs/dataset.md",
    "docs/variants.md",
];

#[test]
fn the_manual_tells_the_truth() {
    let cache = tempfile::tempdir().unwrap();
    let cases = trycmd::TestCases::new();
    cases
        .env("SLIDEMILL_CACHE", cache.path().to_str().unwrap())
        .case("README.md")
        .case("docs/*.md");
    for guide in GUIDES {
        cases.skip(guide);
    }
    // The cases run when they are dropped.
}

/// A command in a `console` block, and the output that is shown under it.
#[cfg(all(unix, feature = "parquet"))]
struct Step<'a> {
    command: &'a str,
    shown: &'a str,
}

#[cfg(all(unix, feature = "parquet"))]
fn console_steps(page: &str) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    for rest in page.split("```console").skip(1) {
        let block = &rest[..=rest.find("\n```\n").unwrap()];
        for step in block.split("\n$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            steps.push(Step { command, shown });
        }
    }
    steps
}

#[cfg(all(unix, feature = "parquet"))]
#[test]
fn the_guides_work_from_start_to_finish() {
    let data = env::current_dir().unwrap().join("data");
    for guide in GUIDES {
        let sandbox = Sandbox::new();
        symlink(&data, sandbox.path("data")).unwrap();
        let page = fs::read_to_string(guide).unwrap();
        for Step { command, shown } in console_steps(&page) {
            let script = format!("slidemill() {{ \"$SLIDEMILL\" \"$@\"; }}; exec 2>&1; {command}");
            let output = sandbox
                .program("sh")
                .args(["-c", &script])
                .output()
                .unwrap();
            let printed = String::from_utf8_lossy(&output.stdout);
            assert_eq!(printed.trim_end(), shown.trim_end(), "{command}");
        }
    }
}

#[cfg(unix)]
#[test]
fn the_readme_runs_a_benchmark_and_grades_against_a_key() {
    let sandbox = Sandbox::new();
    let data = env::current_dir().unwrap().join("data");
    std::os::unix::fs::symlink(data, sandbox.path("data")).unwrap();
    let readme = fs::read_to_string("README.md").unwrap();
    for block in readme.split("```sh\n").skip(1) {
        let (commands, _) = block.split_once("```").unwrap();
        for arguments in commands
            .lines()
            .filter_map(|line| line.strip_prefix("slidemill "))
        {
            // Some of the sample replies are wrong.
            let code = i32::from(arguments.starts_with("verify"));
            sandbox.run(arguments, "").exits(code);
        }
    }
    assert!(sandbox.read("bench.html").contains("<svg"));
    assert!(sandbox.read("key.csv").contains("solved"));
    for verdict in ["correct", "illegal_move"] {
        assert!(sandbox.read("grades.csv").contains(verdict), "{verdict}");
    }
}
