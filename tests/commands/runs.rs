//! Long runs: signals, resuming and pipes. Failing disks are tested in `src/run/tests.rs`.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
#[cfg(unix)]
use std::os::unix::{fs::symlink, process::ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process};
use slidemill::{Error, Event, GenerateRun, Observer, Recipe, VerifyRun};

use crate::plain::{Board, tiles};
use crate::sandbox::{Sandbox, lines, run, solver};

pub fn boards() -> String {
    lines(Board::ordered(3, 3).walks(50, 15))
}

/// Starts a run on the file `output`, and returns once it has answered `text` and waits for more.
pub fn stalled(sandbox: &Sandbox, output: &str, text: &str) -> Child {
    let command = sandbox.command(&format!("solve -o {output}"));
    stalled_command(sandbox, command, output, text)
}

/// Starts `command`, and returns once the checkpoint of `output` has a row for each line of `text`.
fn stalled_command(sandbox: &Sandbox, mut command: Command, output: &str, text: &str) -> Child {
    let mut child = command
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let input = child.stdin.as_mut().unwrap();
    input.write_all(text.as_bytes()).unwrap();

    let checkpoint = sandbox.path(&format!("{output}.resume"));
    let saved = format!("\"rows\": {}", text.lines().count());
    while !fs::read_to_string(&checkpoint).is_ok_and(|record| record.contains(&saved)) {
        assert!(child.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(20));
    }
    child
}

#[cfg(unix)]
#[test]
fn a_run_ended_by_any_signal_resumes_to_the_same_bytes() {
    let half = boards();
    let whole = boards().repeat(2);
    for signal in [Signal::INT, Signal::TERM, Signal::KILL] {
        let sandbox = Sandbox::new();
        let mut child = stalled(&sandbox, "out.csv", &half);
        sandbox
            .run("solve -o out.csv --resume", &whole)
            .exits(2)
            .says("another run");
        // Waiting for a child closes its input, which would let the run finish.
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
    for keeps_signalling in [false, true] {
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
        while keeps_signalling && child.try_wait().unwrap().is_none() {
            kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
            thread::sleep(Duration::from_millis(20));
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
    // The command, and the name of its output.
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
    sandbox
        .run("solve cases -o out.csv --progress always", "")
        .ok()
        .says("finishing the output")
        .never_says("50/50");
}

#[test]
fn each_step_needs_memory_only_for_the_columns_that_are_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.out("generate -p 16x16 -n 1 --to lines -o cases");
    let solve = "solve cases --effort 1 --each-step";
    sandbox.refuses(
        &format!("{solve} --memory 40M --columns board,moves"),
        "a row for each board of a solution",
    );
    let ran = sandbox
        .run(&format!("{solve} --memory 40M --columns board,steps"), "")
        .ok();
    let steps = ran.numbers("steps");
    let countdown: Vec<usize> = (0..steps.len()).rev().collect();
    assert!(steps == countdown);

    let boards: Vec<_> = ran
        .column("board")
        .iter()
        .map(|board| tiles(board))
        .collect();
    for pair in boards.windows(2) {
        let changed = (0..256).filter(|&cell| pair[0][cell] != pair[1][cell]);
        assert_eq!(changed.count(), 2);
    }
    let goal: Vec<u32> = (1..256).chain([0]).collect();
    assert_eq!(boards[boards.len() - 1], goal);

    let ran = sandbox
        .run(&format!("{solve} --memory 8M --columns steps"), "")
        .ok();
    assert_eq!(ran.numbers("steps"), steps);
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
    let mut cases = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    // A board, and its solution.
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
        if matches!(event, Event::Progress { .. }) {
            self.0.store(true, Ordering::Relaxed);
        }
    }

    fn should_stop(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Writes many chunks of `cases`, and `answers` with CRLF, which it also returns. One answer in the
/// middle is left out, so the later half are for other boards.
pub fn cases_and_answers(sandbox: &Sandbox) -> String {
    sandbox.out("generate -p 2x4 -n 120000 --unsolvable 0.1 --to lines -o cases");
    let key = sandbox.out("solve cases --columns status,moves");
    let mut rows: Vec<&str> = key.lines().collect();
    rows.remove(60000);
    let answers = rows.join("\r\n") + "\r\n";
    sandbox.write("answers", &answers);
    answers
}

#[test]
fn generate_resumes_to_the_same_bytes() {
    // Whether the boards are unique, and the format.
    for (unique, format) in [(false, "uva652"), (true, "hdu3600")] {
        let sandbox = Sandbox::new();
        let mut run = GenerateRun::new(Recipe::new("1 2 3/4 5 6/7 8 0".parse().unwrap(), 90_000));
        run.unique = unique;
        run.format = format.parse().ok();
        run.destination.file = Some(sandbox.path("out"));
        let result = run.execute(&solver(), &mut Vec::new(), &Impatient::default());
        assert!(matches!(result, Err(Error::Interrupted)));

        let switch = if unique { "--unique" } else { "" };
        let line = format!("generate -p 3x3 -n 90000 --to {format} {switch}");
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
    run.destination.file = Some(sandbox.path("out"));
    let result = run.execute(&solver(), &mut Vec::new(), &Impatient::default());
    assert!(matches!(result, Err(Error::Interrupted)));

    sandbox.refuses(
        "verify cases answers -o out --resume --require valid",
        "--require",
    );
    let resumed = sandbox
        .run("verify cases answers -o out --resume", "")
        .exits(1)
        .says("resuming at case");
    let whole = sandbox.run("verify cases answers", "").exits(1);
    assert!(sandbox.read("out") == whole.out);
    // The last message is the summary, with the shares of the verdicts.
    assert_eq!(resumed.err.lines().last(), whole.err.lines().last());
    for row in whole.out.lines().skip(1).take(59999) {
        assert!(row.contains(",correct,"), "{row}");
    }
}

#[test]
fn a_case_that_runs_out_of_time_keeps_the_finished_ones_for_a_longer_limit() {
    let sandbox = Sandbox::new();
    let easy = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15\n".repeat(3);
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
            let input = child.stdin.as_mut().unwrap();
            input.write_all(line.as_bytes()).unwrap();
            thread::sleep(Duration::from_millis(150));
        }
        assert_eq!(
            String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap(),
            run("solve", text).out
        );
    }
}
