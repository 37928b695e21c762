//! Long runs: signals, resuming, shards and pipes. Failing disks are tested in `src/run/tests.rs`.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
#[cfg(unix)]
use std::os::unix::{fs::symlink, process::ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process};
use slidemill::{Destination, Error, Event, GenerateRun, Observer, Recipe, VerifyRun};

use crate::plain::{Board, tiles};
use crate::sandbox::{Ran, Sandbox, lines, run, solver};

fn boards() -> String {
    lines(Board::ordered(3, 3).walks(50, 15))
}

/// Starts a run on the file `output`, and returns once it has answered `text` and waits for more.
pub fn stalled(sandbox: &Sandbox, output: &str, text: &str) -> Child {
    stalled_command(
        sandbox,
        sandbox.command(&format!("solve -o {output}")),
        output,
        text,
    )
}

fn stalled_command(sandbox: &Sandbox, mut command: Command, output: &str, text: &str) -> Child {
    let mut child = command
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .as_mut()
        .unwrap()
        .write_all(text.as_bytes())
        .unwrap();
    let saved = format!("\"rows\": {}", text.lines().count());
    while !fs::read_to_string(sandbox.path(&format!("{output}.resume")))
        .is_ok_and(|record| record.contains(&saved))
    {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(20));
    }
    child
}

#[cfg(unix)]
#[test]
fn a_run_ended_by_any_signal_resumes_to_the_same_bytes() {
    let (half, whole) = (boards(), boards().repeat(2));
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let sandbox = Sandbox::new();
        let mut child = stalled(&sandbox, "out.csv", &half);
        sandbox
            .run("solve -o out.csv --resume", &whole)
            .exits(2)
            .says("another run");
        let _open = child.stdin.take();
        kill_process(Pid::from_child(&child), signal).unwrap();
        let ended = child.wait_with_output().unwrap();
        assert_eq!(ended.status.signal(), Some(signal.as_raw()));
        assert_eq!(
            String::from_utf8_lossy(&ended.stderr).contains("--resume"),
            signal != Signal::KILL
        );
        assert_eq!(sandbox.list("."), ["out.csv.partial", "out.csv.resume"]);

        sandbox
            .run("solve -o out.csv", &whole)
            .exits(2)
            .says("unfinished run");
        sandbox
            .run("solve -o out.csv --resume --goal first", &whole)
            .exits(2)
            .says("--goal");
        sandbox
            .run("solve -o out.csv --resume", format!("123456780\n{whole}"))
            .exits(2)
            .says("has changed");
        sandbox
            .run("solve -o out.csv --resume", &whole)
            .ok()
            .says("resuming at case 51");
        assert_eq!(sandbox.read("out.csv"), run("solve", &whole).out);
        assert_eq!(sandbox.list("."), ["out.csv"]);
    }
}

#[cfg(unix)]
#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    let sandbox = Sandbox::new();
    let mut shell = sandbox.program("sh");
    shell.args([
        "-c",
        r#"trap '' INT TERM; exec "$SLIDEMILL" solve -o out.csv"#,
    ]);
    let child = stalled_command(&sandbox, shell, "out.csv", &boards());
    for signal in [Signal::INT, Signal::TERM] {
        kill_process(Pid::from_child(&child), signal).unwrap();
    }
    assert!(child.wait_with_output().unwrap().status.success());
    assert_eq!(sandbox.read("out.csv"), run("solve", boards()).out);
}

#[cfg(unix)]
#[test]
fn a_run_that_is_stuck_writing_still_ends_by_its_signal() {
    for repeats in [false, true] {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command("generate -p 500x500 -n 9 --to lines");
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        // A board is far more than a pipe holds, so the write that this comes from cannot end.
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
        while repeats && child.try_wait().unwrap().is_none() {
            kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
            std::thread::sleep(Duration::from_millis(20));
        }
        assert_eq!(child.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
    }
}

#[cfg(unix)]
#[test]
fn output_through_a_dangling_link_goes_to_its_target() {
    let sandbox = Sandbox::new();
    sandbox.write("cases", boards());
    fs::create_dir(sandbox.path("far")).unwrap();
    for (line, name) in [
        ("solve cases --shard 1/1", "a.csv"),
        ("show 123456708", "b.svg"),
    ] {
        symlink("far/next", sandbox.path(name)).unwrap();
        symlink(name, sandbox.path("far/next")).unwrap();
        sandbox.out(&format!("{line} -o {name}"));
        assert!(sandbox.path(name).is_symlink() && sandbox.path("far/next").is_symlink());
        assert!(!sandbox.read(&format!("far/{name}")).is_empty());
        if name == "a.csv" {
            assert_eq!(sandbox.out("merge a.csv"), sandbox.out("solve cases"));
        }
        fs::remove_file(sandbox.path("far/next")).unwrap();
    }
    symlink("loop", sandbox.path("loop")).unwrap();
    sandbox.refuses("solve cases -o loop", "in a loop");
}

#[test]
fn the_progress_display_is_never_full_before_the_output_is_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("cases", boards());
    let shown = sandbox
        .run("solve cases -o out.csv --progress always", "")
        .ok()
        .says("finishing the output");
    assert!(!shown.err.contains("50/50"), "{}", shown.err);
}

#[test]
fn each_step_needs_memory_only_for_the_columns_that_are_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.out("generate -p 16x16 -n 1 --to lines -o cases");
    let solve = "solve cases --effort 1 --each-step";
    sandbox.refuses(
        &format!("{solve} --memory 40M --columns board,moves"),
        "--each-step",
    );
    let boards = sandbox
        .run(&format!("{solve} --memory 40M --columns board,steps"), "")
        .ok();
    let steps = boards.column("steps");
    assert!(
        steps
            .iter()
            .rev()
            .cloned()
            .eq((0..steps.len()).map(|left| left.to_string()))
    );
    let boards = Vec::from_iter(boards.column("board").iter().map(|board| tiles(board)));
    for pair in boards.windows(2) {
        assert_eq!(
            pair[0]
                .iter()
                .zip(&pair[1])
                .filter(|(before, after)| before != after)
                .count(),
            2
        );
    }
    assert_eq!(
        boards[boards.len() - 1],
        Vec::from_iter((1..256).chain([0]))
    );
    assert_eq!(
        sandbox
            .run(&format!("{solve} --memory 8M --columns steps"), "")
            .ok()
            .column("steps"),
        steps
    );
}

#[test]
fn shards_merge_in_any_order_to_the_single_run() {
    let table = "note,board\n".to_owned()
        + &lines(boards().lines().map(|board| format!("\"a\nb\",{board}")));
    let judged = format!("50\n{}", boards().replace('/', "\n"));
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
        assert_eq!(
            sandbox
                .run(&format!("merge 3.{end} 1.{end} 2.{end}"), "")
                .ok()
                .out,
            single.ok().out
        );
    }
}

#[test]
fn a_finished_shard_is_skipped_and_keeps_its_exit_code() {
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
        assert!(
            !sandbox
                .run(&command, "")
                .exits(code)
                .err
                .contains("skipped")
        );
        let files = sandbox.list(".");
        let written = decompressed(&sandbox.path(part));
        let handle = || same_file::Handle::from_path(sandbox.path(part)).unwrap();
        let first = handle();
        sandbox
            .run(&command, "")
            .exits(code)
            .says("finished already");
        assert_eq!((handle(), sandbox.list(".")), (first, files));

        sandbox.write(part, "damaged");
        assert!(
            !sandbox
                .run(&command, "")
                .exits(code)
                .err
                .contains("skipped")
        );
        assert_eq!(decompressed(&sandbox.path(part)), written);
    }
}

/// The bytes of gzip depend on where its chunks end, which may differ between runs.
fn decompressed(path: &std::path::Path) -> Vec<u8> {
    let bytes = fs::read(path).unwrap();
    if path.extension() != Some("gz".as_ref()) {
        return bytes;
    }
    let mut text = Vec::new();
    std::io::copy(
        &mut flate2::read::MultiGzDecoder::new(&bytes[..]),
        &mut text,
    )
    .unwrap();
    text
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
    for (parts, reason) in [
        ("a", "2/2 is missing"),
        ("a b a", "both shard"),
        ("a c", "--max-steps"),
        ("a d", "changed"),
        ("a b -o m.jsonl", "cannot turn"),
        ("a b -o a.shard", "manifest"),
    ] {
        assert_eq!(
            sandbox
                .run(&format!("merge {parts}"), "")
                .exits(2)
                .says(reason)
                .out,
            ""
        );
    }
}

#[cfg(unix)]
#[test]
fn the_slurm_recipe_passes_half_of_the_memory_however_it_was_asked_for() {
    let sandbox = Sandbox::new();
    symlink("/bin/echo", sandbox.path("slidemill")).unwrap();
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

#[test]
fn a_slow_pipe_gets_each_answer_as_its_case_arrives() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("solve -q --to jsonl --columns moves");
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut cases, mut answers) = (
        child.stdin.take().unwrap(),
        BufReader::new(child.stdout.take().unwrap()).lines(),
    );
    for (board, moves) in [
        ("123456708", "R"),
        ("1 2 0/4 5 3", "D"),
        ("123456078", "RR"),
    ] {
        writeln!(cases, "{board}").unwrap();
        assert_eq!(
            answers.next().unwrap().unwrap(),
            format!("{{\"moves\":\"{moves}\"}}")
        );
    }
    // A reader that goes away ends the run quietly.
    drop(answers);
    while writeln!(cases, "123456780").is_ok() {}
    assert!(child.wait().unwrap().success());
}

/// Stops a run once it has written some cases.
#[derive(Default)]
struct Impatient(AtomicBool);

impl Observer for Impatient {
    fn notice(&self, event: Event<'_>) {
        self.0
            .fetch_or(matches!(event, Event::Progress { .. }), Ordering::Relaxed);
    }

    fn should_stop(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

fn destination(sandbox: &Sandbox) -> Destination {
    let mut destination = Destination::default();
    destination.file = Some(sandbox.path("out"));
    destination
}

/// Many chunks of cases, and answers with CRLF of which the later half are for other boards.
fn cases_and_answers(sandbox: &Sandbox) -> String {
    sandbox.out("generate -p 2x4 -n 120000 --unsolvable 0.1 --to lines -o cases");
    let key = sandbox.out("solve cases --columns status,moves");
    let answers: String = key
        .lines()
        .take(60000)
        .chain(key.lines().skip(60001))
        .flat_map(|row| [row, "\r\n"])
        .collect();
    sandbox.write("answers", &answers);
    answers
}

#[test]
fn generate_resumes_to_the_same_bytes() {
    for (unique, format) in [(false, "uva652"), (true, "hdu3600")] {
        let sandbox = Sandbox::new();
        let mut run = GenerateRun::new(Recipe::new("1 2 3/4 5 6/7 8 0".parse().unwrap(), 90_000));
        (run.unique, run.format, run.destination) =
            (unique, format.parse().ok(), destination(&sandbox));
        assert!(matches!(
            run.execute(&solver(), &mut Vec::new(), &Impatient::default()),
            Err(Error::Interrupted)
        ));
        let line = format!(
            "generate -p 3x3 -n 90000 --to {format} {}",
            if unique { "--unique" } else { "" }
        );
        sandbox.refuses(&format!("{line} -o out --resume --seed 1"), "--seed");
        sandbox
            .run(&format!("{line} -o out --resume"), "")
            .ok()
            .says("resuming at case");
        assert!(sandbox.read("out") == sandbox.out(&line));
    }
}

#[test]
fn verify_resumes_to_the_same_bytes_and_shares() {
    let sandbox = Sandbox::new();
    cases_and_answers(&sandbox);
    let mut run = VerifyRun::new(sandbox.path("cases"), Some(sandbox.path("answers")));
    run.destination = destination(&sandbox);
    assert!(matches!(
        run.execute(&solver(), &mut Vec::new(), &Impatient::default()),
        Err(Error::Interrupted)
    ));
    sandbox.refuses(
        "verify cases answers -o out --resume --require valid",
        "--require",
    );
    let resumed = sandbox
        .run("verify cases answers -o out --resume", "")
        .exits(1)
        .err;
    let Ran {
        out: whole,
        err: summary,
        ..
    } = sandbox.run("verify cases answers", "").exits(1);
    assert!(resumed.contains("resuming at case") && sandbox.read("out") == whole);
    assert_eq!(resumed.lines().last(), summary.lines().last());
    assert!(
        whole
            .lines()
            .skip(1)
            .take(59999)
            .all(|row| row.contains(",correct,"))
    );
}

#[test]
fn shards_of_generate_and_verify_merge_to_the_single_run() {
    let sandbox = Sandbox::new();
    let answers = cases_and_answers(&sandbox);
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
        (1..=3).for_each(|shard| {
            _ = sandbox
                .run(&format!("{line} --shard {shard}/3 -o part{shard}"), input)
                .exits(code)
        });
        assert!(
            sandbox.out("merge part3 part1 part2") == sandbox.run(line, input).exits(code).out,
            "{line}"
        );
    }
    sandbox
        .run(
            "verify cases - --require valid --shard 2/3 -o part2",
            answers.replacen('U', "D", 1),
        )
        .exits(1);
    sandbox.refuses("merge part1 part2 part3", "the input has changed");
}

#[test]
fn a_case_that_runs_out_of_time_keeps_the_finished_ones_for_a_longer_limit() {
    let (sandbox, easy) = (
        Sandbox::new(),
        "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15\n".repeat(3),
    );
    sandbox.write(
        "cases.in",
        format!("4\n{easy}{}\n", Board::ordered(4, 4).walks(1, 300)[0]).replace('/', " "),
    );
    let command = "solve cases.in --to judge -o out --resume --time-limit";
    sandbox
        .run(&format!("{command} 0.000001"), "")
        .exits(2)
        .says("case 4")
        .says("longer --time-limit");
    assert_eq!(sandbox.read("out.partial"), "R\nR\nR\n");
    sandbox.refuses(&format!("{command} 0.0000001"), "--time-limit was");
    sandbox
        .run(&format!("{command} none"), "")
        .ok()
        .says("resuming at case 4");
    assert_eq!(
        sandbox.read("out"),
        sandbox.out("solve cases.in --to judge")
    );
}

#[test]
fn a_pause_in_a_pipe_changes_no_case() {
    for text in [
        "1\n1\n0 2 3\n4 5 6 7 8\n9 10 11\n0\n",
        "2\n1 2 3 x 5 6 4 7 8\n1 2 3 x 4 5 7 8 6\n",
        "n,0,1,2,3\n1,1,2,0,3\n",
        "0,1,2,3,4,5,6,7,8\n1,2,3,4,5,6,7,0,8\n",
        "1 2\n0 3\n",
        "2\n1 2 3 4 5 6 7 0 8\n1 2 3 4 5 6 0 7 8\n",
    ] {
        let sandbox = Sandbox::new();
        let mut child = sandbox
            .command("solve -q")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        for line in text.split_inclusive('\n') {
            child
                .stdin
                .as_mut()
                .unwrap()
                .write_all(line.as_bytes())
                .unwrap();
            std::thread::sleep(Duration::from_millis(150));
        }
        assert_eq!(
            String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap(),
            run("solve", text).out
        );
    }
}
