//! `bench`: workloads, other solvers and baselines.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};

/// Three 3x3 boards: two steps from the goal, unsolvable, and one step from it.
pub const BOARDS: &str = "1 2 3/4 0 6/7 5 8\n2 1 3/4 5 6/7 8 0\n1 2 3/4 5 6/7 0 8\n";
const ONCE: &str = "--runs 1 --threads 1";

/// A sandbox with [`BOARDS`] in `boards.txt`.
pub fn with_boards() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("boards.txt", BOARDS);
    sandbox
}

/// A run that the first release wrote.
pub fn stored(name: &str) -> String {
    fs::read_to_string(format!("tests/stored/bench-1/{name}")).unwrap()
}

/// The rows of a run that must succeed.
#[track_caller]
fn bench(sandbox: &Sandbox, line: &str) -> Vec<Value> {
    sandbox
        .run(&format!("bench --to json {line}"), "")
        .ok()
        .json()
}

fn column(rows: &[Value], name: &str) -> Value {
    rows.iter().map(|row| row[name].clone()).collect()
}

fn number(row: &Value, name: &str) -> f64 {
    row[name]
        .as_f64()
        .unwrap_or_else(|| panic!("no {name} in {row}"))
}

#[track_caller]
fn assert_close(one: f64, other: f64) {
    assert!((one / other - 1.0).abs() < 1e-9, "{one} is not {other}");
}

#[test]
fn the_built_in_workloads_never_change() {
    let rows = bench(&with_boards(), &format!("--cases 2 {ONCE}"));
    assert_eq!(
        column(&rows, "workload"),
        json!(["eleven", "farthest", "parity", "3x3", "4x4"])
    );
    assert_eq!(
        column(&rows, "fingerprint"),
        json!([
            "x1cc409f81354678d",
            "x32be3658a71f161d",
            "xc0c5baf6e5a5dc9f",
            "x6f164736d4e7a7b2",
            "x3d702239d5f763b5"
        ])
    );
    assert!(number(&rows[4], "nodes_per_second") > 0.0);
    assert_eq!(rows[2]["nodes_per_second"], Value::Null);
}

#[test]
fn a_batch_follows_from_its_seed_and_size_alone() {
    let sandbox = with_boards();
    let first =
        |line: &str| bench(&sandbox, &format!("parity {ONCE} {line}"))[0]["fingerprint"].clone();
    assert_eq!(first("--cases 7"), first("--cases 1100,7"));
    assert_ne!(first("--cases 7"), first("--cases 7 --seed 1"));
}

#[test]
fn every_size_meets_every_thread_count_and_the_figures_agree() {
    let rows = bench(
        &with_boards(),
        "boards.txt --cases 99,2 --threads 2,1 --runs 3 --cold",
    );
    assert_eq!(column(&rows, "cases"), json!([2, 2, 3, 3]));
    assert_eq!(column(&rows, "threads"), json!([1, 2, 1, 2]));
    for (index, row) in rows.iter().enumerate() {
        for name in ["seconds", "table_seconds", "solve_seconds"] {
            let [min, median, max] =
                ["_min", "", "_max"].map(|end| number(row, &format!("{name}{end}")));
            assert!(min <= median && median <= max, "{row}");
        }
        let (cases, solving) = (number(row, "cases"), number(row, "solve_seconds"));
        assert_close(number(row, "cases_per_second"), cases / solving);
        assert_close(number(row, "megabytes_per_second"), cases * 18e-6 / solving);
        assert_close(
            number(row, "speedup"),
            number(&rows[index / 2 * 2], "solve_seconds") / solving,
        );
        assert!(number(row, "table_seconds") > 0.0);
        assert!(!cfg!(target_os = "linux") || number(row, "peak_bytes") > 1e6);
        let facts = ["bench_format", "version", "runs", "cache"].map(|name| row[name].clone());
        assert_eq!(
            json!(facts),
            json!([1, env!("CARGO_PKG_VERSION"), 3, "cold"])
        );
    }
}

#[test]
fn a_file_is_read_as_solve_reads_it() {
    let sandbox = with_boards();
    sandbox.write(
        "own.csv",
        "title\nstart;steps;moves\n102345678;99;UU\n012345678;99;UU\n",
    );
    sandbox.out("solve boards.txt --columns board -o boards.csv.gz");
    let line = format!("own.csv boards.csv.gz --goal first --cases 1,2 {ONCE}");
    assert_eq!(
        column(&bench(&sandbox, &line), "cases"),
        json!([1, 2, 1, 2])
    );
    assert_eq!(
        bench(&sandbox, &format!("{line} --steps-only"))[0]["answers"],
        "steps"
    );
    let piped = sandbox
        .run(&format!("bench - --to json {ONCE}"), BOARDS)
        .ok()
        .json();
    assert_eq!(
        (&piped[0]["workload"], &piped[0]["cases"]),
        (&json!("stdin"), &json!(3))
    );
}

#[test]
fn boards_for_another_goal_get_a_warning() {
    let sandbox = with_boards();
    sandbox.out("generate -p 4x4 --goal first -n 100 --to lines -o first.txt");
    sandbox
        .run(&format!("bench first.txt {ONCE}"), "")
        .ok()
        .says("--goal first");
}

#[test]
fn what_cannot_be_timed_is_refused_by_name() {
    let sandbox = with_boards();
    sandbox.write("bad.txt", format!("{BOARDS}1 2 3/4 5 6/7 7 0\n"));
    sandbox.write("short.in", "3\n1 2 3 4 5 6 7 8 0\n");
    sandbox.write("empty.txt", "");
    for (line, message) in [
        ("twelve", "none of the workloads eleven, farthest"),
        ("bad.txt", "bad.txt:4: "),
        (
            "short.in --from uva10085",
            "the count is 3, but the cases are 1",
        ),
        ("empty.txt", "no cases"),
        ("3x3 --goal first", "are for a file of cases"),
        ("--against cat", "--against needs the workload"),
        ("boards.txt --cases 0", "--cases"),
        ("boards.txt -o run.xml", "--to"),
        ("boards.txt -o nowhere/run.csv", "cannot write"),
        ("boards.txt -o boards.txt", "is an input"),
        ("boards.txt --baseline boards.txt", "not what bench writes"),
    ] {
        assert_eq!(
            sandbox
                .run(&format!("bench {line}"), "")
                .exits(2)
                .says(message)
                .out,
            ""
        );
    }
}

#[test]
fn a_case_that_is_given_up_gets_no_time_and_leaves_an_older_file() {
    let sandbox = with_boards();
    sandbox.write("hard.txt", "0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1\n");
    sandbox.write("run.csv", "older");
    sandbox
        .run(
            "bench hard.txt --time-limit 0.01 --memory 8M -o run.csv",
            "",
        )
        .exits(1)
        .says("no time for slidemill");
    assert_eq!(sandbox.read("run.csv"), "older");
}

#[test]
fn the_table_has_a_line_for_each_row_and_csv_starts_no_formula() {
    let sandbox = with_boards();
    let table = sandbox.out("bench boards.txt --runs 2 --threads 1,2 --to text");
    let lines: Vec<&str> = table.lines().take_while(|line| !line.is_empty()).collect();
    assert_has(
        lines[0],
        &["tables", "solving", "spread", "cases/s", "MB/s", "speed-up"],
    );
    assert_eq!(
        lines.iter().map(|line| line.len()).collect::<Vec<_>>(),
        [lines[0].len(); 3]
    );
    sandbox.write("=1+1", BOARDS);
    assert_has(
        &sandbox.out(&format!("bench =1+1 {ONCE}")),
        &["\n1,'=1+1,3,1,"],
    );
}

#[cfg(unix)]
mod against {
    use super::*;
    use crate::sandbox::Ran;

    fn against(sandbox: &Sandbox, command: &str, options: &str) -> Ran {
        let command = shlex::try_quote(command).unwrap();
        sandbox.run(
            &format!("bench --to json {ONCE} --against {command} {options}"),
            "",
        )
    }

    #[test]
    fn right_answers_get_a_row_and_a_ratio() {
        let sandbox = with_boards();
        for (command, workload) in [
            (r"printf 'moves\nDR\nunsolvable\nR\n'", "boards.txt"),
            ("$SLIDEMILL solve --to jsonl {} </dev/null", "boards.txt"),
            (
                "$SLIDEMILL farthest --to judge | sed 's/[0-9]$/& /'",
                "farthest --cases 3",
            ),
        ] {
            let rows = against(&sandbox, command, workload).ok().json();
            assert_eq!(column(&rows, "command"), json!([null, command]));
            let ratio = number(&rows[1], "seconds") / number(&rows[0], "seconds");
            assert_close(number(&rows[0], "against_ratio"), ratio);
        }
    }

    #[test]
    fn a_solver_that_is_wrong_or_fails_gets_no_time() {
        let sandbox = with_boards();
        let right = r"printf 'moves\nDR\nunsolvable\nR\n'";
        for (command, options, message) in [
            (
                r"printf 'moves\nDR\nunsolvable\nL\n'",
                "",
                "case 3: the moves leave",
            ),
            (
                r"printf 'moves\nDR\nunsolvable\nLRR\n'",
                "",
                "case 3: 2 steps more than optimal",
            ),
            (r"printf 'moves\nDR\n'", "", "case 2: there is no answer"),
            (&format!("{right}; echo R"), "", ""),
            (
                &format!("if [ -e ran ]; then echo moves; else touch ran; {right}; fi"),
                "",
                "",
            ),
            ("true", "", ""),
            (&format!("{right}; echo oh no >&2; exit 3"), "", "3): oh no"),
            ("sleep 600", "--timeout 0.05", "raise --timeout"),
            ("yes", "", "stopped after writing"),
        ] {
            let ran = against(&sandbox, command, &format!("boards.txt {options}"));
            let rows = ran
                .exits(1)
                .says("no time for the other solver")
                .says(message)
                .json();
            assert_eq!(column(&rows, "against_ratio"), json!([null]), "{command}");
        }
        against(
            &sandbox,
            r"printf 'moves\nDR\nunsolvable\nLRR\n'",
            "boards.txt --require valid",
        )
        .ok();
    }

    #[test]
    fn a_solver_does_not_outlive_a_bench_that_is_killed() {
        let sandbox = with_boards();
        let fifo = sandbox.path("fifo");
        assert!(
            std::process::Command::new("mkfifo")
                .arg(&fifo)
                .status()
                .unwrap()
                .success()
        );
        let mut bench = sandbox
            .command("bench -q boards.txt --runs=1 --against '(sleep 60; echo alive) >fifo; true'");
        let mut bench = bench.spawn().unwrap();
        // It opens once the solver has started, and ends once the solver's child is gone.
        let from_solver = fs::File::open(fifo).unwrap();
        bench.kill().and_then(|()| bench.wait()).unwrap();
        assert_eq!(std::io::read_to_string(from_solver).unwrap(), "");
    }

    #[test]
    fn a_key_in_the_cases_is_not_taken_for_the_answers() {
        let sandbox = with_boards();
        sandbox.write("key.csv", "board,moves\n123456708,R\n");
        let command = r"printf 'board,moves,result_moves\n123456708,R,L\n'";
        against(&sandbox, command, "key.csv")
            .exits(1)
            .says("no time for the other solver: case 1");
    }

    #[test]
    fn a_key_is_no_answer_whatever_the_delimiter() {
        let sandbox = Sandbox::new();
        for delimiter in [",", "\t", ";"] {
            sandbox.write("key", "board,steps\n123456708,1\n".replace(',', delimiter));
            let added =
                |steps| format!("sed '1s/$/{delimiter}result_steps/;2s/$/{delimiter}{steps}/'");
            against(&sandbox, &added(1), "key").ok();
            against(&sandbox, &added(3), "key")
                .exits(1)
                .says("the optimum is 1 step");
            against(&sandbox, "cat", "key")
                .exits(1)
                .says("repeats the cases' columns");
        }
        assert!(
            !against(&sandbox, "echo hello", "key")
                .exits(1)
                .err
                .contains("--moves-column")
        );
    }

    #[test]
    fn a_key_that_is_echoed_in_json_lines_is_not_taken_for_the_answers() {
        let sandbox = Sandbox::new();
        sandbox.write("right.csv", "board,moves\n123456708,R\n");
        sandbox.write("right.jsonl", r#"{"board":"123456708","moves":"R"}"#);
        sandbox.write(
            "wrong.jsonl",
            r#"{"board":"123456708","steps":7,"moves":"L"}"#,
        );
        for cases in ["right.csv", "right.jsonl"] {
            let wrong = r#"echo '{"board":"123456708","moves":"R","result_moves":"L"}'"#;
            against(&sandbox, wrong, cases)
                .exits(1)
                .says("no time for the other solver: case 1");
            against(&sandbox, r#"echo '{"moves":"R","nodes":1}'"#, cases).ok();
        }
        against(&sandbox, "$SLIDEMILL solve --to jsonl", "wrong.jsonl").ok();
    }

    #[test]
    fn a_smaller_batch_is_a_whole_input_of_the_same_format() {
        let sandbox = with_boards();
        for (format, puzzle, job) in [
            ("hdu3095", "eleven", "solve --to judge"),
            ("aoj0190", "eleven", "solve --to judge"),
            ("hdu3600", "5x5", "solvable --to judge"),
            ("uva10085", "3x3", "farthest --to judge"),
            ("uva652", "3x3", "solve --to judge"),
            ("poj1077", "3x3", "solve --to judge"),
            ("grid", "3x3", "solve"),
            ("lines", "2x3", "solve"),
            ("csv", "3x3", "solve"),
            ("jsonl", "3x3", "solve"),
        ] {
            let generate =
                |count| sandbox.out(&format!("generate -p {puzzle} -n {count} --to {format}"));
            sandbox.write("cases", generate(9));
            let command = format!("tee seen | $SLIDEMILL {job} --from {format}");
            against(
                &sandbox,
                &command,
                &format!("cases --from {format} --cases 4"),
            )
            .ok();
            let words = |text: String| {
                text.split_whitespace()
                    .map(String::from)
                    .collect::<Vec<_>>()
            };
            assert_eq!(words(sandbox.read("seen")), words(generate(4)), "{format}");
        }
    }
}

mod baseline {
    use super::*;

    const RUN: &str = "bench boards.txt --runs 1 --threads 1 --to json";

    /// Stores a run in which every time is `seconds`.
    fn store(sandbox: &Sandbox, mut rows: Vec<Value>, seconds: f64) {
        let times = rows.iter_mut().flat_map(|row| row.as_object_mut().unwrap());
        times
            .filter(|(name, _)| name.contains("seconds"))
            .for_each(|(_, time)| *time = json!(seconds));
        sandbox.write("old.json", json!(rows).to_string());
    }

    #[test]
    fn only_a_slowdown_is_exit_1() {
        let sandbox = with_boards();
        // No machine solves so many in the few milliseconds that count as jitter.
        let line = format!("3x3 --cases 200000 {ONCE}");
        let (rows, again) = (
            bench(&sandbox, &line),
            format!("bench {line} --to json --baseline old.json"),
        );
        store(&sandbox, rows.clone(), 1e6);
        let faster = &sandbox.run(&again, "").ok().json()[0];
        assert_close(
            number(faster, "baseline_ratio"),
            1e6 / number(faster, "seconds"),
        );
        store(&sandbox, rows, 1e-9);
        assert_eq!(
            sandbox
                .run(&again, "")
                .exits(1)
                .says("3x3, 200,000 cases, --threads 1: slower than")
                .json()
                .len(),
            1
        );
    }

    #[cfg(unix)]
    #[test]
    fn the_other_solver_is_held_to_its_own_earlier_row() {
        let (sandbox, line) = (
            with_boards(),
            format!("{RUN} --against 'sleep 0.02; $SLIDEMILL solve'"),
        );
        store(&sandbox, sandbox.run(&line, "").json(), 1e-9);
        sandbox
            .run(&format!("{line} --baseline old.json"), "")
            .exits(1)
            .says("the other solver: slower than");
    }

    #[test]
    fn only_the_same_work_is_compared() {
        let sandbox = with_boards();
        store(&sandbox, sandbox.run(RUN, "").json(), 1e6);
        for other in ["--cases 2", "--goal first", "--cold", "--steps-only"] {
            sandbox
                .run(&format!("{RUN} --baseline old.json {other}"), "")
                .exits(2)
                .says("no row to compare");
        }
        sandbox
            .run(&format!("{RUN} --baseline old.json --threads 2"), "")
            .ok()
            .says("only 1 of this run's 2 rows");
    }

    #[test]
    fn what_is_written_can_be_read() {
        let sandbox = with_boards();
        for name in ["run.csv", "run.json", "run.csv.gz"] {
            assert_eq!(
                sandbox
                    .run(&format!("bench boards.txt {ONCE} -o {name}"), "")
                    .ok()
                    .says("cases/s")
                    .out,
                ""
            );
            let rows = sandbox
                .run(&format!("{RUN} --baseline {name} --tolerance 1000000"), "")
                .json();
            assert!(number(&rows[0], "baseline_ratio") > 0.0);
            assert_has(
                &sandbox.out(&format!("report {name}")),
                &["Throughput against threads", "3 cases"],
            );
        }
    }

    #[test]
    fn files_of_format_1_open_for_good() {
        let sandbox = with_boards();
        for name in ["run.csv", "run.json"] {
            sandbox.write(name, stored(name));
            let page = sandbox.out(&format!("report {name}"));
            assert_has(
                &page,
                &[
                    "slidemill 0.1.0 on ",
                    "1,000 cases",
                    "<td>3x3</td><td>10</td><td>other</td>",
                ],
            );
            let line = format!(
                "bench 3x3 --cases 10 {ONCE} --to json --baseline {name} --tolerance 1000000"
            );
            assert!(number(&sandbox.run(&line, "").json()[0], "baseline_ratio") > 0.0);
        }
    }

    #[test]
    fn a_file_that_a_spreadsheet_saved_again_is_the_same_run() {
        let (sandbox, csv) = (with_boards(), stored("run.csv"));
        let (header, rows) = csv.split_once('\n').unwrap();
        let european = |text: &str| {
            text.replace(',', ";")
                .replace('.', ",")
                .replace("0,1,0", "0.1.0")
        };
        let report = |text: &str| sandbox.run("report", text).ok().out;
        let saved = format!(
            "\u{feff}Runs\r\n{}\r\n;;\r\n{}",
            header.to_uppercase(),
            rows.replace(",10,", ",10.0,")
        );
        assert_eq!(report(&european(&saved)), report(&csv));
    }

    #[test]
    fn a_damaged_or_later_file_is_refused() {
        let sandbox = with_boards();
        let (csv, json) = (stored("run.csv"), stored("run.json"));
        for (text, message) in [
            (csv.replace("\n1,", "\n2,"), "its format is 2"),
            (
                csv.replacen(",1000,", ",many,", 1),
                "old:5: cases is \"many\"",
            ),
            (csv.lines().next().unwrap().into(), "no rows"),
            (json[..json.len() / 2].into(), "EOF"),
            (
                json.replacen("\"seconds\": ", "\"seconds\": -", 1),
                "row 1 has a time",
            ),
        ] {
            sandbox.write("old", text);
            sandbox
                .run(&format!("{RUN} --baseline old"), "")
                .exits(2)
                .says(message);
            sandbox.run("report old", "").exits(2).says(message);
        }
    }
}
