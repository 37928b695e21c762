//! Checkpoints and manifests that an earlier release wrote, or that have been damaged.

use crate::sandbox::Sandbox;

/// The files in `tests/stored` were written by earlier releases, and are never to be rewritten.
#[test]
fn checkpoints_and_shards_of_every_format_version_still_open() {
    for folder in ["tests/stored/runs-1", "tests/stored/runs-2"] {
        let sandbox = Sandbox::holding(folder);
        let key = sandbox.run("solve cases.txt", "").ok().out;
        assert_eq!(sandbox.run("merge part-2.csv part-1.csv", "").ok().out, key);
        sandbox
            .run("solve cases.txt -o from-file.csv --resume", "")
            .ok()
            .says("resuming at case");
        sandbox
            .run("solve -o from-pipe.csv --resume", sandbox.read("cases.txt"))
            .ok()
            .says("resuming at case");
        assert_eq!(sandbox.read("from-file.csv"), key);
        assert_eq!(sandbox.read("from-pipe.csv"), key);
    }
}

/// A side file with each of its digits changed in turn, and then with no checksum.
fn damaged_copies(text: &str) -> Vec<String> {
    let mut copies = Vec::new();
    for (at, digit) in text.match_indices(|letter: char| letter.is_ascii_digit()) {
        let other = if digit == "1" { "2" } else { "1" };
        copies.push(format!("{}{other}{}", &text[..at], &text[at + 1..]));
    }
    let mut keys: serde_json::Map<String, serde_json::Value> = serde_json::from_str(text).unwrap();
    keys.remove("checksum").unwrap();
    copies.push(serde_json::to_string(&keys).unwrap());
    copies
}

#[test]
fn a_checkpoint_or_manifest_with_any_digit_changed_is_refused() {
    let sandbox = Sandbox::holding("tests/stored/runs-2");
    for damaged in damaged_copies(&sandbox.read("from-file.csv.resume")) {
        sandbox.write("from-file.csv.resume", damaged);
        sandbox
            .run("solve cases.txt -o from-file.csv --resume", "")
            .exits(2)
            .says("damaged")
            .says("--restart");
    }
    for damaged in damaged_copies(&sandbox.read("part-1.csv.shard")) {
        sandbox.write("part-1.csv.shard", damaged);
        sandbox.refuses("merge part-1.csv part-2.csv", "damaged");
    }
    sandbox.out("solve cases.txt -o from-file.csv --restart");
    assert_eq!(
        sandbox.read("from-file.csv"),
        sandbox.out("solve cases.txt")
    );
}

/// Version 0.1 began these runs. It wrote no goal, took the lowest depths, and disguised nothing
/// unasked.
#[test]
fn generate_never_mixes_its_rows_with_others_of_version_one() {
    let sandbox = Sandbox::holding("tests/stored/generate-1");
    // The stored run's name, its options, and the difference that the error names.
    for (name, options, difference) in [
        ("goal", "-n 4 --depth 5 --goal first", "the column goal"),
        ("depths", "-n 4 --depth 1..20", "the choice among depths"),
        ("plain", "-n 4 --depth 5 --unsolvable 0.5", "--disguise"),
    ] {
        let generate = format!("generate -p 2x3 {options}");
        sandbox
            .run(&format!("{generate} -o {name}.csv --resume"), "")
            .exits(2)
            .says(difference)
            .says("--restart");
        assert_eq!(
            sandbox.out(&format!("merge {name}-1.csv {name}-2.csv")),
            sandbox.read(&format!("{name}.csv.partial"))
        );
        sandbox.out(&format!("{generate} --shard 1/2 -o {name}-1.csv --resume"));
        sandbox.refuses(&format!("merge {name}-1.csv {name}-2.csv"), difference);
    }
    let as_before = "generate -p 2x3 -n 4 --depth 5 --unsolvable 0.5 --no-disguise";
    sandbox
        .run(&format!("{as_before} -o plain.csv --resume"), "")
        .ok()
        .says("resuming at case");
    assert_eq!(sandbox.read("plain.csv"), sandbox.out(as_before));
}

/// Version 0.1 wrote the two shards of each input, and began its whole run.
#[test]
fn rows_of_version_one_are_kept_only_if_their_cases_are_read_the_same() {
    let sandbox = Sandbox::holding("tests/stored/readings-1");
    // The input, and the difference in its reading that the error names, if there is one.
    for (input, difference) in [
        ("drawn.csv", None),
        ("square.csv", None),
        ("named.csv", Some("goals and shapes")),
        ("shaped.csv", Some("goals and shapes")),
        ("headed.txt", Some("headings and sizes")),
        ("eleven.txt", Some("guessed judge")),
    ] {
        let merge = format!("merge {input}.1.csv {input}.2.csv");
        let whole = sandbox.out(&format!("solve {input}"));
        let resumed = sandbox.run(&format!("solve {input} -o {input}.0.csv --resume"), "");
        let shard = sandbox
            .run(
                &format!("solve {input} --shard 1/2 -o {input}.1.csv --resume"),
                "",
            )
            .ok();
        if let Some(difference) = difference {
            resumed.exits(2).says(difference).says("--restart");
            sandbox.refuses(&merge, difference);
            sandbox.out(&format!(
                "solve {input} --shard 2/2 -o {input}.2.csv --resume"
            ));
        } else {
            resumed.ok().says("resuming at case");
            shard.says("finished already");
            assert_eq!(sandbox.read(&format!("{input}.0.csv")), whole);
        }
        assert_eq!(sandbox.out(&merge), whole, "{input}");
    }
}
