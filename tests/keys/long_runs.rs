//! Resumed and sharded runs.

use super::*;

/// Stops a run once it has written some cases.
#[derive(Default)]
struct Impatient(AtomicBool);

impl Observer for Impatient {
    fn notice(&self, event: Event<'_>) {
        self.0.fetch_or(matches!(event, Event::Progress { .. }), Ordering::Relaxed);
    }

    fn should_stop(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

fn destination(folder: &Folder) -> Destination {
    let mut destination = Destination::default();
    destination.file = Some(folder.0.path().join("out"));
    destination
}

/// Many chunks of cases, and answers with CRLF of which the later half are for other boards.
fn cases_and_answers(folder: &Folder) -> String {
    folder.out("generate -p 2x4 -n 120000 --unsolvable 0.1 --to lines -o cases");
    let key = folder.out("solve cases --columns status,moves");
    let answers: String =
        key.lines().take(60000).chain(key.lines().skip(60001)).flat_map(|row| [row, "\r\n"]).collect();
    folder.write("answers", &answers);
    answers
}

#[test]
fn generate_resumes_to_the_same_bytes() {
    for (unique, format) in [(false, "uva652"), (true, "hdu3600")] {
        let folder = Folder::new();
        let mut run = GenerateRun::new(Recipe::new(SOLVED.parse().unwrap(), 90_000));
        (run.recipe.unique, run.format, run.destination) =
            (unique, format.parse().ok(), destination(&folder));
        assert!(matches!(
            run.execute(&solver(), &mut Vec::new(), &Impatient::default()),
            Err(Error::Interrupted)
        ));
        let line = format!("generate -p 3x3 -n 90000 --to {format} {}", if unique { "--unique" } else { "" });
        folder.refuses(&format!("{line} -o out --resume --seed 1"), "--seed");
        assert!(folder.run(&format!("{line} -o out --resume"), "", 0).1.contains("resuming at case"));
        assert!(folder.read("out") == folder.out(&line));
    }
}

#[test]
fn verify_resumes_to_the_same_bytes_and_shares() {
    let folder = Folder::new();
    cases_and_answers(&folder);
    let mut run = VerifyRun::new(folder.0.path().join("cases"), Some(folder.0.path().join("answers")));
    run.destination = destination(&folder);
    assert!(matches!(
        run.execute(&solver(), &mut Vec::new(), &Impatient::default()),
        Err(Error::Interrupted)
    ));
    folder.refuses("verify cases answers -o out --resume --require valid", "--require");
    let resumed = folder.run("verify cases answers -o out --resume", "", 1).1;
    let (whole, summary) = folder.run("verify cases answers", "", 1);
    assert!(resumed.contains("resuming at case") && folder.read("out") == whole);
    assert_eq!(resumed.lines().last(), summary.lines().last());
    assert!(whole.lines().skip(1).take(59999).all(|row| row.contains(",correct,")));
}

#[test]
fn shards_merge_to_the_single_run() {
    let folder = Folder::new();
    let answers = cases_and_answers(&folder);
    for (line, input, code) in [
        ("generate -p 3x3 -n 30001 --depth 8..20 --unsolvable 0.2", "", 0),
        ("generate -p 3x3 -n 30001 --unique --to lines", "", 0),
        ("generate -p 3x3 -n 2 --to jsonl", "", 0),
        ("verify cases answers", "", 1),
        ("verify cases - --require valid", &answers, 1),
    ] {
        (1..=3).for_each(|shard| {
            _ = folder.run(&format!("{line} --shard {shard}/3 -o part{shard}"), input, code)
        });
        assert!(folder.out("merge part3 part1 part2") == folder.run(line, input, code).0, "{line}");
    }
    folder.run("verify cases - --require valid --shard 2/3 -o part2", &answers.replacen('U', "D", 1), 1);
    folder.refuses("merge part1 part2 part3", "the input has changed");
}
