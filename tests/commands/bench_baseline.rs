//! `bench --baseline`: a run is compared with one that was stored.

use serde_json::{Value, json};

use crate::bench::{ONCE, assert_close, bench, number, stored, with_boards};
use crate::sandbox::{Sandbox, assert_has};

const RUN: &str = "bench boards.txt --runs 1 --threads 1 --to json";

/// Stores a run in which every time is `seconds`.
fn store(sandbox: &Sandbox, mut rows: Vec<Value>, seconds: f64) {
    for row in &mut rows {
        for (name, value) in row.as_object_mut().unwrap() {
            if name.contains("seconds") {
                *value = json!(seconds);
            }
        }
    }
    sandbox.write("old.json", json!(rows).to_string());
}

#[test]
fn only_a_slowdown_is_exit_1() {
    let sandbox = with_boards();
    // No machine solves so many in the few milliseconds that count as jitter.
    let line = format!("3x3 --cases 200000 {ONCE}");
    let rows = bench(&sandbox, &line);
    let again = format!("bench {line} --to json --baseline old.json");
    store(&sandbox, rows.clone(), 1e6);
    let faster = &sandbox.run(&again, "").ok().json()[0];
    assert_close(
        number(faster, "baseline_ratio"),
        1e6 / number(faster, "seconds"),
    );
    store(&sandbox, rows, 1e-9);
    let ran = sandbox
        .run(&again, "")
        .exits(1)
        .says("3x3, 200,000 cases, --threads 1: slower than");
    assert_eq!(ran.json().len(), 1);
}

#[cfg(unix)]
#[test]
fn the_other_solver_is_held_to_its_own_earlier_row() {
    let sandbox = with_boards();
    let line = format!("{RUN} --against 'sleep 0.02; $SLIDEMILL solve'");
    store(&sandbox, sandbox.run(&line, "").json(), 1e-9);
    sandbox
        .run(&format!("{line} --baseline old.json"), "")
        .exits(1)
        .says("$SLIDEMILL solve: slower than");
}

#[test]
fn only_the_same_work_is_compared() {
    let sandbox = with_boards();
    store(&sandbox, sandbox.run(RUN, "").json(), 1e6);
    for other in [
        "--cases 2",
        "--goal first",
        "--cold",
        "--steps-only",
        "--template {status}",
    ] {
        sandbox.refuses(
            &format!("{RUN} --baseline old.json {other}"),
            "no row to compare",
        );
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
        let ran = sandbox
            .run(&format!("bench boards.txt {ONCE} -o {name}"), "")
            .ok()
            .says("cases/s");
        assert_eq!(ran.out, "");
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
                "3x3: 10 cases",
                "The solvers, ranked",
            ],
        );
        let line =
            format!("bench 3x3 --cases 10 {ONCE} --to json --baseline {name} --tolerance 1000000");
        assert!(number(&sandbox.run(&line, "").json()[0], "baseline_ratio") > 0.0);
    }
}

#[test]
fn a_file_that_a_spreadsheet_saved_again_is_the_same_run() {
    let sandbox = with_boards();
    let csv = stored("run.csv");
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
    let csv = stored("run.csv");
    let json = stored("run.json");
    // The file's text, and words of the error.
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
        sandbox.refuses(&format!("{RUN} --baseline old"), message);
        sandbox.refuses("report old", message);
    }
}
