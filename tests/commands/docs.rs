//! Every `console` block of the manual is run, and must print what it shows.

use std::{env, fs};

use crate::sandbox::Sandbox;

/// The commands of these pages write files and use a shell, so they get a folder of their own.
const GUIDES: [&str; 2] = ["docs/contest.md", "docs/dataset.md"];

#[test]
fn the_manual_tells_the_truth() {
    let cache = tempfile::tempdir().unwrap();
    let cases = trycmd::TestCases::new();
    cases
        .env("SLIDEMILL_CACHE", cache.path().to_str().unwrap())
        .case("README.md")
        .case("docs/*.md");
    GUIDES.iter().for_each(|guide| _ = cases.skip(guide));
}

#[cfg(all(unix, feature = "parquet"))]
#[test]
fn the_guides_work_from_start_to_finish() {
    for guide in GUIDES {
        let (sandbox, page) = (Sandbox::new(), fs::read_to_string(guide).unwrap());
        std::os::unix::fs::symlink(
            env::current_dir().unwrap().join("data"),
            sandbox.path("data"),
        )
        .unwrap();
        let blocks = page
            .split("```console")
            .skip(1)
            .map(|rest| &rest[..=rest.find("\n```\n").unwrap()]);
        for step in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let script = format!("slidemill() {{ \"$SLIDEMILL\" \"$@\"; }}; exec 2>&1; {command}");
            let output = sandbox
                .program("sh")
                .args(["-c", &script])
                .output()
                .unwrap();
            assert_eq!(
                String::from_utf8_lossy(&output.stdout).trim_end(),
                shown.trim_end(),
                "{command}"
            );
        }
    }
}
