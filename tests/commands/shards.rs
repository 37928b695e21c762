//! Shards of a run: merging them, skipping those that are finished, and the recipe for Slurm.

use std::fs;
use std::io::Read;
#[cfg(unix)]
use std::os::unix::fs::symlink;
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::runs::{boards, cases_and_answers};
use crate::sandbox::{Sandbox, lines, run};

#[test]
fn shards_merge_in_any_order_to_the_single_run() {
    let table = "note,board\n".to_owned()
        + &lines(boards().lines().map(|board| format!("\"a\nb\",{board}")));
    let judged = format!("50\n{}", boards().replace('/', "\n"));
    // The command, its input, and the extension of the shards' files.
    for (job, cases, end) in [
        ("solve", &table, "csv"),
        ("solve", &table, "jsonl.gz"),
        ("solve", &table, "json"),
        ("solve", &table, "tsv"),
        ("solve --to judge", &judged, "txt"),
        ("farthest --to judge", &judged, "txt"),
        ("solvable", &"123456780\n".into(), "csv"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("cases", cases);
        for shard in 1..=3 {
            sandbox
                .run(
                    &format!("{job} cases --shard {shard}/3 -o {shard}.{end}"),
                    "",
                )
                .ok();
        }
        let format = if end == "txt" {
            String::new()
        } else {
            format!("--to {}", end.trim_end_matches(".gz"))
        };
        let single = sandbox.run(&format!("{job} cases {format}"), "");
        let ran = sandbox
            .run(&format!("merge 3.{end} 1.{end} 2.{end}"), "")
            .ok();
        assert_eq!(ran.out, single.ok().out);
    }
}

/// The contents of a file, to compare. The bytes of gzip depend on where its chunks end, which may
/// differ between runs.
fn decompressed(path: &Path) -> Vec<u8> {
    let bytes = fs::read(path).unwrap();
    if path.extension() != Some("gz".as_ref()) {
        return bytes;
    }
    let mut text = Vec::new();
    MultiGzDecoder::new(&bytes[..])
        .read_to_end(&mut text)
        .unwrap();
    text
}

#[test]
fn a_finished_shard_is_skipped_and_keeps_its_exit_code() {
    // The command, the shard's file, and the exit code.
    for (job, part, code) in [
        ("solve cases", "part.csv.gz", 1),
        ("solve cases", "part.json", 1),
        ("solve cases", "part.parquet", 1),
        ("solve miscounted --from uva652", "part.csv", 1),
        ("verify answered", "part.csv", 0),
        ("generate -p 3x3 -n 50 --unique", "part.csv", 0),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("cases", boards() + "1 1/2 0\n");
        sandbox.write("miscounted", "2\n1 2 3 4 5 6 7 x 8\n");
        sandbox.write("answered", run("solve", boards()).out);
        let command = format!("{job} --shard 1/2 -o {part} --resume");
        sandbox.run(&command, "").exits(code).never_says("skipped");
        let files = sandbox.list(".");
        let written = decompressed(&sandbox.path(part));
        let handle = || same_file::Handle::from_path(sandbox.path(part)).unwrap();
        let first = handle();
        sandbox
            .run(&command, "")
            .exits(code)
            .says("finished already");
        assert_eq!(handle(), first);
        assert_eq!(sandbox.list("."), files);

        sandbox.write(part, "damaged");
        sandbox.run(&command, "").exits(code).never_says("skipped");
        assert_eq!(decompressed(&sandbox.path(part)), written);
    }
}

#[test]
fn a_finished_shard_is_done_again_if_its_rows_might_differ() {
    let sandbox = Sandbox::new();
    let is_skipped = |options: &str, input: &str| {
        sandbox
            .run(&format!("solve -o part {options}"), input)
            .err
            .contains("finished already")
    };
    sandbox.write("cases", boards());
    sandbox.write("others", boards().repeat(2));
    sandbox.write("hard", sandbox.out("generate -p 6x6 -n 1"));
    // The options of a first run and of a second, and whether the second is skipped.
    for (first, second, expected) in [
        (
            "cases --shard 1/2",
            "cases --shard 1/2 --resume --time-limit 99",
            true,
        ),
        ("cases --shard 1/2", "cases --shard 1/2 --restart", false),
        ("cases --shard 1/2", "cases --shard 2/2 --resume", false),
        ("cases --shard 1/2", "others --shard 1/2 --resume", false),
        (
            "cases --shard 1/2",
            "cases --shard 1/2 --resume --goal first",
            false,
        ),
        ("--shard 1/2", "--shard 1/2 --resume", false),
        (
            "hard --shard 1/2 --time-limit 0.01",
            "hard --shard 1/2 --resume --time-limit 0.01",
            true,
        ),
        (
            "hard --shard 1/2 --time-limit 0.01",
            "hard --shard 1/2 --resume --time-limit 0.02",
            false,
        ),
    ] {
        assert!(!is_skipped(first, &boards()));
        assert_eq!(is_skipped(second, &boards()), expected, "{second}");
    }
}

#[test]
fn merge_refuses_a_missing_repeated_foreign_or_changed_part() {
    let sandbox = Sandbox::new();
    // A part's file, and its shard with any other options.
    for (name, options) in [
        ("a", "1/2"),
        ("b", "2/2"),
        ("c", "2/2 --max-steps 9"),
        ("d", "2/2"),
    ] {
        sandbox
            .run(&format!("solve -o {name} --shard {options}"), boards())
            .ok();
    }
    sandbox.write("d", sandbox.read("d").replace("solved", "SOLVED"));
    // The arguments, and words of the error.
    for (parts, reason) in [
        ("a", "2/2 is missing"),
        ("a b a", "both shard"),
        ("a c", "--max-steps"),
        ("a d", "changed"),
        ("a b -o m.jsonl", "cannot turn"),
        ("a b -o a.shard", "manifest"),
    ] {
        let ran = sandbox
            .run(&format!("merge {parts}"), "")
            .exits(2)
            .says(reason);
        assert_eq!(ran.out, "");
    }
}

#[test]
fn shards_of_generate_and_verify_merge_to_the_single_run() {
    let sandbox = Sandbox::new();
    let answers = cases_and_answers(&sandbox);
    // The command, its standard input, and its exit code.
    for (line, input, code) in [
        (
            "generate -p 3x3 -n 30001 --depth 8..20 --unsolvable 0.2",
            "",
            0,
        ),
        ("generate -p 3x3 -n 30001 --unique --to lines", "", 0),
        ("generate -p 3x3 -n 2 --to jsonl", "", 0),
        ("verify cases answers", "", 1),
        ("verify cases - --require valid", &answers, 1),
    ] {
        for shard in 1..=3 {
            sandbox
                .run(&format!("{line} --shard {shard}/3 -o part{shard}"), input)
                .exits(code);
        }
        let merged = sandbox.out("merge part3 part1 part2");
        let single = sandbox.run(line, input).exits(code);
        assert!(merged == single.out, "{line}");
    }
    sandbox
        .run(
            "verify cases - --require valid --shard 2/3 -o part2",
            answers.replacen('U', "D", 1),
        )
        .exits(1);
    sandbox.refuses("merge part1 part2 part3", "the input has changed");
}

#[cfg(unix)]
#[test]
fn the_slurm_recipe_passes_half_of_the_memory_however_it_was_asked_for() {
    let sandbox = Sandbox::new();
    symlink("/bin/echo", sandbox.path("slidemill")).unwrap();
    // The variable that Slurm sets, its value, and the options that the script must pass.
    for (variable, megabytes, options) in [
        ("SLURM_MEM_PER_NODE", "4096", "--jobs 8 --memory 2048M"),
        ("SLURM_MEM_PER_CPU", "500", "--jobs 8 --memory 2000M"),
        ("SLURM_MEM_PER_NODE", "0", "--jobs 8"),
    ] {
        let mut shell = sandbox.program("/bin/sh");
        shell
            .arg(fs::canonicalize("scripts/slurm/solve.sbatch").unwrap())
            .args(["3", "parts", "out", "in"]);
        shell
            .env_clear()
            .env("PATH", sandbox.path("."))
            .env(variable, megabytes);
        shell
            .env("SLURM_CPUS_PER_TASK", "8")
            .env("SLURM_ARRAY_TASK_ID", "2");
        let call = String::from_utf8(shell.output().unwrap().stdout).unwrap();
        assert_eq!(
            call,
            format!("solve in {options} --shard 2/3 -o parts/part-2-out --resume\n")
        );
    }
}
