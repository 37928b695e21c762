//! `bench`, `report`, `show`, the help and the completions, as a user runs them.

use std::fs;
use std::path::PathBuf;
use std::process::Output;

use assert_cmd::Command;
use serde_json::{Value, json};
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_slidemill");
/// Three 3x3 boards: two steps from the goal, unsolvable, and one step from it.
const BOARDS: &str = "1 2 3/4 0 6/7 5 8\n2 1 3/4 5 6/7 8 0\n1 2 3/4 5 6/7 0 8\n";
const ONCE: &str = "--runs 1 --threads 1";

/// A folder to work in, with a cache and a folder for temporary files of its own.
struct Desk(TempDir);

struct Outcome {
    code: i32,
    out: String,
    err: String,
}

impl Outcome {
    #[track_caller]
    fn expect(self, code: i32, message: &str) -> Self {
        assert!(self.code == code && self.err.contains(message), "exit {}: {}", self.code, self.err);
        self
    }

    #[track_caller]
    fn text(self) -> String {
        self.expect(0, "").out
    }

    fn rows(&self) -> Vec<Value> {
        serde_json::from_str(&self.out).unwrap_or_default()
    }
}

impl Desk {
    fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        fs::create_dir(desk.path("scratch space")).unwrap();
        desk.write("boards.txt", BOARDS);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn run(&self, line: &str) -> Outcome {
        self.run_with(line, "", &[])
    }

    fn run_with(&self, line: &str, input: &str, variables: &[(&str, &str)]) -> Outcome {
        let mut command = Command::new(BINARY);
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path()).write_stdin(input);
        command.env("SLIDEMILL_CACHE", self.path("cache")).env("TMPDIR", self.path("scratch space"));
        command.env("SLIDEMILL", BINARY).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        let Output { status, stdout, stderr } = command.envs(variables.iter().copied()).output().unwrap();
        assert_eq!(fs::read_dir(self.path("scratch space")).unwrap().count(), 0, "temporary files are left");
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome { code: status.code().unwrap(), out: text(stdout), err: text(stderr) }
    }

    /// The rows of a run that must succeed.
    #[track_caller]
    fn bench(&self, line: &str) -> Vec<Value> {
        self.run(&format!("bench --to json {line}")).expect(0, "").rows()
    }
}

fn column(rows: &[Value], name: &str) -> Value {
    rows.iter().map(|row| row[name].clone()).collect()
}

fn number(row: &Value, name: &str) -> f64 {
    row[name].as_f64().unwrap_or_else(|| panic!("no {name} in {row}"))
}

#[track_caller]
fn assert_close(one: f64, other: f64) {
    assert!((one / other - 1.0).abs() < 1e-9, "{one} is not {other}");
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in {text}"));
}

fn fixture(name: &str) -> String {
    fs::read_to_string(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

mod bench {
    use super::*;

    #[test]
    fn the_built_in_workloads_never_change() {
        let rows = Desk::new().bench(&format!("--cases 2 {ONCE}"));
        assert_eq!(column(&rows, "workload"), json!(["eleven", "farthest", "parity", "3x3", "4x4"]));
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
        let desk = Desk::new();
        let first = |line: &str| desk.bench(&format!("parity {ONCE} {line}"))[0]["fingerprint"].clone();
        assert_eq!(first("--cases 7"), first("--cases 1100,7"));
        assert_ne!(first("--cases 7"), first("--cases 7 --seed 1"));
    }

    #[test]
    fn every_size_meets_every_thread_count_and_the_figures_agree() {
        let rows = Desk::new().bench("boards.txt --cases 99,2 --threads 2,1 --runs 3 --cold");
        assert_eq!(column(&rows, "cases"), json!([2, 2, 3, 3]));
        assert_eq!(column(&rows, "threads"), json!([1, 2, 1, 2]));
        for (index, row) in rows.iter().enumerate() {
            for name in ["seconds", "table_seconds", "solve_seconds"] {
                let [min, median, max] = ["_min", "", "_max"].map(|end| number(row, &format!("{name}{end}")));
                assert!(min <= median && median <= max, "{row}");
            }
            let (cases, solving) = (number(row, "cases"), number(row, "solve_seconds"));
            assert_close(number(row, "cases_per_second"), cases / solving);
            assert_close(number(row, "megabytes_per_second"), cases * 18e-6 / solving);
            assert_close(number(row, "speedup"), number(&rows[index / 2 * 2], "solve_seconds") / solving);
            assert!(number(row, "table_seconds") > 0.0);
            assert!(!cfg!(target_os = "linux") || number(row, "peak_bytes") > 1e6);
            let facts = ["bench_format", "version", "runs", "cache"].map(|name| row[name].clone());
            assert_eq!(json!(facts), json!([1, env!("CARGO_PKG_VERSION"), 3, "cold"]));
        }
    }

    #[test]
    fn a_file_is_read_as_solve_reads_it() {
        let desk = Desk::new();
        desk.write("own.csv", "title\nstart;steps;moves\n102345678;99;UU\n012345678;99;UU\n");
        desk.run("solve boards.txt --columns board -o boards.csv.gz").text();
        let line = format!("own.csv boards.csv.gz --goal first --cases 1,2 {ONCE}");
        assert_eq!(column(&desk.bench(&line), "cases"), json!([1, 2, 1, 2]));
        assert_eq!(desk.bench(&format!("{line} --steps-only"))[0]["answers"], "steps");
        let piped = desk.run_with(&format!("bench - --to json {ONCE}"), BOARDS, &[]).expect(0, "").rows();
        assert_eq!((&piped[0]["workload"], &piped[0]["cases"]), (&json!("stdin"), &json!(3)));
    }

    #[test]
    fn boards_for_another_goal_get_a_warning() {
        let desk = Desk::new();
        desk.run("generate -p 4x4 --goal first -n 100 -o first.csv").text();
        desk.run(&format!("bench first.csv {ONCE}")).expect(0, "--goal first");
    }

    #[test]
    fn what_cannot_be_timed_is_refused_by_name() {
        let desk = Desk::new();
        desk.write("bad.txt", format!("{BOARDS}1 2 3/4 5 6/7 7 0\n"));
        desk.write("short.in", "3\n1 2 3 4 5 6 7 8 0\n");
        desk.write("empty.txt", "");
        for (line, message) in [
            ("twelve", "none of the workloads eleven, farthest"),
            ("bad.txt", "bad.txt:4: "),
            ("short.in --from uva10085", "the count is 3, but the cases are 1"),
            ("empty.txt", "no cases"),
            ("3x3 --goal first", "are for a file of cases"),
            ("--against cat", "--against needs the workload"),
            ("boards.txt --cases 0", "--cases"),
            ("boards.txt -o run.xml", "--to"),
            ("boards.txt -o nowhere/run.csv", "cannot write"),
            ("boards.txt -o boards.txt", "is an input"),
            ("boards.txt --baseline boards.txt", "not what bench writes"),
        ] {
            assert_eq!(desk.run(&format!("bench {line}")).expect(2, message).out, "");
        }
    }

    #[test]
    fn a_case_that_is_given_up_gets_no_time_and_leaves_an_older_file() {
        let desk = Desk::new();
        desk.write("hard.txt", "0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1\n");
        desk.write("run.csv", "older");
        desk.run("bench hard.txt --time-limit 0.01 --memory 8M -o run.csv")
            .expect(1, "no time for slidemill");
        assert_eq!(desk.read("run.csv"), "older");
    }

    #[test]
    fn the_table_has_a_line_for_each_row_and_csv_starts_no_formula() {
        let desk = Desk::new();
        let table = desk.run("bench boards.txt --runs 2 --threads 1,2 --to text").text();
        let lines: Vec<&str> = table.lines().take_while(|line| !line.is_empty()).collect();
        assert_has(lines[0], &["tables", "solving", "spread", "cases/s", "MB/s", "speed-up"]);
        assert_eq!(lines.iter().map(|line| line.len()).collect::<Vec<_>>(), [lines[0].len(); 3]);
        desk.write("=1+1", BOARDS);
        assert_has(&desk.run(&format!("bench =1+1 {ONCE}")).text(), &["\n1,'=1+1,3,1,"]);
    }
}

#[cfg(unix)]
mod against {
    use super::*;

    fn against(desk: &Desk, command: &str, options: &str) -> Outcome {
        let command = shlex::try_quote(command).unwrap();
        desk.run(&format!("bench --to json {ONCE} --against {command} {options}"))
    }

    #[test]
    fn right_answers_get_a_row_and_a_ratio() {
        let desk = Desk::new();
        for (command, workload) in [
            (r"printf 'moves\nDR\nunsolvable\nR\n'", "boards.txt"),
            ("$SLIDEMILL solve --to jsonl {} </dev/null", "boards.txt"),
            ("$SLIDEMILL farthest --to judge | sed 's/[0-9]$/& /'", "farthest --cases 3"),
        ] {
            let rows = against(&desk, command, workload).expect(0, "").rows();
            assert_eq!(column(&rows, "command"), json!([null, command]));
            let ratio = number(&rows[1], "seconds") / number(&rows[0], "seconds");
            assert_close(number(&rows[0], "against_ratio"), ratio);
        }
    }

    #[test]
    fn a_solver_that_is_wrong_or_fails_gets_no_time() {
        let desk = Desk::new();
        let right = r"printf 'moves\nDR\nunsolvable\nR\n'";
        for (command, options, message) in [
            (r"printf 'moves\nDR\nunsolvable\nL\n'", "", "case 3: the moves leave"),
            (r"printf 'moves\nDR\nunsolvable\nLRR\n'", "", "case 3: 2 steps more than optimal"),
            (r"printf 'moves\nDR\n'", "", "case 2: there is no answer"),
            (&format!("{right}; echo R"), "", ""),
            (&format!("if [ -e ran ]; then echo moves; else touch ran; {right}; fi"), "", ""),
            ("true", "", ""),
            (&format!("{right}; echo oh no >&2; exit 3"), "", "3): oh no"),
            ("sleep 600", "--timeout 0.05", "raise --timeout"),
            ("yes", "", "stopped after writing"),
        ] {
            let outcome = against(&desk, command, &format!("boards.txt {options}"));
            let rows = outcome.expect(1, "no time for the other solver").expect(1, message).rows();
            assert_eq!(column(&rows, "against_ratio"), json!([null]), "{command}");
        }
        against(&desk, r"printf 'moves\nDR\nunsolvable\nLRR\n'", "boards.txt --require valid").expect(0, "");
    }

    #[test]
    fn a_solver_does_not_outlive_a_bench_that_is_killed() {
        let desk = Desk::new();
        let fifo = desk.path("fifo");
        assert!(std::process::Command::new("mkfifo").arg(&fifo).status().unwrap().success());
        let mut bench = std::process::Command::new(BINARY);
        bench.args([
            "bench",
            "-q",
            "boards.txt",
            "--runs=1",
            "--against",
            "(sleep 60; echo alive) >fifo; true",
        ]);
        bench
            .current_dir(desk.path(""))
            .env("TMPDIR", desk.path(""))
            .env("SLIDEMILL_CACHE", desk.path("cache"));
        let mut bench = bench.spawn().unwrap();
        // It opens once the solver has started, and ends once the solver's child is gone.
        let from_solver = fs::File::open(fifo).unwrap();
        bench.kill().and_then(|()| bench.wait()).unwrap();
        assert_eq!(std::io::read_to_string(from_solver).unwrap(), "");
    }

    #[test]
    fn a_key_in_the_cases_is_not_taken_for_the_answers() {
        let desk = Desk::new();
        desk.write("key.csv", "board,moves\n123456708,R\n");
        let command = r"printf 'board,moves,result_moves\n123456708,R,L\n'";
        against(&desk, command, "key.csv").expect(1, "no time for the other solver: case 1");
    }

    #[test]
    fn a_smaller_batch_is_a_whole_input_of_the_same_format() {
        let desk = Desk::new();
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
            let generate = |count| desk.run(&format!("generate -p {puzzle} -n {count} --to {format}")).text();
            desk.write("cases", generate(9));
            let command = format!("tee seen | $SLIDEMILL {job} --from {format}");
            against(&desk, &command, &format!("cases --from {format} --cases 4")).expect(0, "");
            let words = |text: String| text.split_whitespace().map(String::from).collect::<Vec<_>>();
            assert_eq!(words(desk.read("seen")), words(generate(4)), "{format}");
        }
    }
}

mod baseline {
    use super::*;

    const RUN: &str = "bench boards.txt --runs 1 --threads 1 --to json";

    /// Stores a run in which every time is `seconds`.
    fn store(desk: &Desk, mut rows: Vec<Value>, seconds: f64) {
        let times = rows.iter_mut().flat_map(|row| row.as_object_mut().unwrap());
        times.filter(|(name, _)| name.contains("seconds")).for_each(|(_, time)| *time = json!(seconds));
        desk.write("old.json", json!(rows).to_string());
    }

    #[test]
    fn only_a_slowdown_is_exit_1() {
        let desk = Desk::new();
        // No machine solves so many in the few milliseconds that count as jitter.
        let line = format!("3x3 --cases 200000 {ONCE}");
        let (rows, again) = (desk.bench(&line), format!("bench {line} --to json --baseline old.json"));
        store(&desk, rows.clone(), 1e6);
        let faster = &desk.run(&again).expect(0, "").rows()[0];
        assert_close(number(faster, "baseline_ratio"), 1e6 / number(faster, "seconds"));
        store(&desk, rows, 1e-9);
        assert_eq!(
            desk.run(&again).expect(1, "3x3, 200,000 cases, --threads 1: slower than").rows().len(),
            1
        );
    }

    #[test]
    fn only_the_same_work_is_compared() {
        let desk = Desk::new();
        store(&desk, desk.run(RUN).rows(), 1e6);
        for other in ["--cases 2", "--goal first", "--cold", "--steps-only"] {
            desk.run(&format!("{RUN} --baseline old.json {other}")).expect(2, "no row to compare");
        }
        desk.run(&format!("{RUN} --baseline old.json --threads 2")).expect(0, "only 1 of this run's 2 rows");
    }

    #[test]
    fn what_is_written_can_be_read() {
        let desk = Desk::new();
        for name in ["run.csv", "run.json", "run.csv.gz"] {
            assert_eq!(desk.run(&format!("bench boards.txt {ONCE} -o {name}")).expect(0, "cases/s").out, "");
            let rows = desk.run(&format!("{RUN} --baseline {name} --tolerance 1000000")).rows();
            assert!(number(&rows[0], "baseline_ratio") > 0.0);
            assert_has(
                &desk.run(&format!("report {name}")).text(),
                &["Throughput against threads", "3 cases"],
            );
        }
    }

    #[test]
    fn files_of_format_1_open_for_good() {
        let desk = Desk::new();
        for name in ["bench-1.csv", "bench-1.json"] {
            desk.write(name, fixture(name));
            let page = desk.run(&format!("report {name}")).text();
            assert_has(
                &page,
                &["slidemill 0.1.0 on ", "1,000 cases", "<td>3x3</td><td>10</td><td>other</td>"],
            );
            let line = format!("bench 3x3 --cases 10 {ONCE} --to json --baseline {name} --tolerance 1000000");
            assert!(number(&desk.run(&line).rows()[0], "baseline_ratio") > 0.0);
        }
    }

    #[test]
    fn a_file_that_a_spreadsheet_saved_again_is_the_same_run() {
        let (desk, csv) = (Desk::new(), fixture("bench-1.csv"));
        let (header, rows) = csv.split_once('\n').unwrap();
        let european = |text: &str| text.replace(',', ";").replace('.', ",").replace("0,1,0", "0.1.0");
        let report = |text: &str| desk.run_with("report", text, &[]).text();
        let saved =
            format!("\u{feff}Runs\r\n{}\r\n;;\r\n{}", header.to_uppercase(), rows.replace(",10,", ",10.0,"));
        assert_eq!(report(&european(&saved)), report(&csv));
    }

    #[test]
    fn a_damaged_or_later_file_is_refused() {
        let desk = Desk::new();
        let (csv, json) = (fixture("bench-1.csv"), fixture("bench-1.json"));
        for (text, message) in [
            (csv.replace("\n1,", "\n2,"), "its format is 2"),
            (csv.replacen(",1000,", ",many,", 1), "old:5: cases is \"many\""),
            (csv.lines().next().unwrap().into(), "no rows"),
            (json[..json.len() / 2].into(), "EOF"),
            (json.replacen("\"seconds\": ", "\"seconds\": -", 1), "row 1 has a time"),
        ] {
            desk.write("old", text);
            desk.run(&format!("{RUN} --baseline old")).expect(2, message);
            desk.run("report old").expect(2, message);
        }
    }
}

mod report {
    use super::*;

    #[test]
    fn results_are_counted_and_the_hardest_board_comes_first() {
        let desk = Desk::new();
        for name in ["answers.csv", "answers.jsonl.zst"] {
            desk.run(&format!("solve boards.txt -o {name}")).text();
            let page = desk.run(&format!("report {name}")).text();
            assert_has(&page, &["3 cases.", "from 1 to 2, with a mean of 1.50", "2 (66.7%)", "1 (33.3%)"]);
            assert!(page.find(">case 1<").unwrap() < page.find(">case 3<").unwrap());
            assert!(!page.contains(">case 2<"));
        }
    }

    #[test]
    fn a_long_file_is_counted_to_its_end() {
        let rows = "1 2 3/4 5 6/7 0 8,Solved,1\r\n".repeat(100_000);
        let text = format!("board,status,steps\r\n{rows}1 2 3/4 5 6/0 7 8,solved,2\r\n,invalid,\r\n");
        let page = Desk::new().run_with("report", &text, &[]).text();
        assert_has(&page, &["100,001 (over 99.9%)", "1 (under 0.1%)", ">row 100001<", "<td>100,000</td>"]);
    }

    #[test]
    fn a_census_has_its_published_size_and_depth() {
        let desk = Desk::new();
        desk.run("census -p 3x3 -o census.csv").text();
        desk.run("report census.csv -o census.svg").text();
        let picture = desk.read("census.svg");
        assert!(picture.starts_with("<svg "));
        assert_has(&picture, &["181,440 boards.", "from 0 to 31"]);
    }

    #[test]
    fn verdicts_and_generated_cases_are_charted() {
        let desk = Desk::new();
        desk.write("answers.csv", "moves\nDR\nunsolvable\nL\n");
        let verdicts = desk.run("verify boards.txt answers.csv").out;
        assert_has(&desk.run_with("report", &verdicts, &[]).text(), &["correct", "wrong", "1 (33.3%)"]);
        let cases = desk.run("generate -p 3x3 -n 4 --depth 5..6").text();
        assert_has(&desk.run_with("report", &cases, &[]).text(), &["a mean of 5.50", ">6 steps<"]);
    }

    #[test]
    fn user_text_is_escaped_and_nothing_is_fetched() {
        let desk = Desk::new();
        desk.write("results", "case,board,status,steps\n<i>&,123456708,<i>\u{1}&,1\n");
        desk.write("run", fixture("bench-1.json").replace("3x3", "<i>&").replace("0.1.0", "<i>"));
        for line in ["results", "run", "results --to svg", "run --to svg"] {
            let page = desk.run(&format!("report {line} --title '</title><i>'")).text();
            assert_has(&page, &["&lt;/title&gt;&lt;i&gt;", "&amp;"]);
            for part in ["<i>", "\u{1}", "<script", "href", "src=", "url("] {
                assert!(!page.contains(part), "{part:?} in {line}");
            }
        }
    }

    #[test]
    fn what_cannot_be_charted_leaves_an_older_report() {
        let desk = Desk::new();
        desk.write("report.html", "older");
        for (text, message) in [
            (BOARDS, "status, verdict, steps, depth"),
            ("status,steps\nsolved,many\n", "in row 1, steps is \"many\""),
            ("depth,states\n0,1\n0,2\n", "that of an earlier row"),
            ("{\"board\":\"123456708\",\"status\":\"solved\"}\n{\"board\n", "in row 2, status is empty ("),
        ] {
            desk.run_with("report -o report.html", text, &[]).expect(2, message);
            assert_eq!(desk.read("report.html"), "older");
            assert!(!desk.path("report.html.partial").exists() && !desk.path("report.html.resume").exists());
        }
    }
}

mod show {
    use super::*;

    #[test]
    fn each_frame_has_the_tile_that_moved_in_brackets() {
        let lines = [
            "solved in 2 steps: DR",
            "",
            " start       1. D        2. R",
            " 1  2  3     1  2  3     1  2  3",
            " 4  _  6     4 [5] 6     4  5  6",
            " 7  5  8     7  _  8     7 [8] _",
        ];
        assert_eq!(Desk::new().run("show 1 2 3 4 0 6 7 5 8").text(), lines.join("\n") + "\n");
    }

    #[test]
    fn no_color_wins() {
        let has_colour =
            |variables| Desk::new().run_with("show 123406758", "", variables).text().contains('\x1b');
        assert!(has_colour(&[("CLICOLOR_FORCE", "1")]));
        assert!(!has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
    }

    #[test]
    fn the_animation_takes_each_tile_to_its_place_in_the_goal() {
        let picture = Desk::new().run("show 867254301 --to svg").text();
        let tiles: Vec<&str> = picture.lines().filter(|line| line.contains("<animateTransform")).collect();
        assert_eq!(tiles.len(), 8);
        for line in tiles {
            let tile: usize =
                line.split_once("</text>").unwrap().0.rsplit('>').next().unwrap().parse().unwrap();
            let home = format!(";{} {}\"/></g>", (tile - 1) % 3 * 64, (tile - 1) / 3 * 64);
            assert!(line.ends_with(&home), "{line}");
        }
        assert_has(&picture, &["step 31 of 31"]);
    }

    #[test]
    fn a_board_with_no_solution_is_drawn_alone() {
        let desk = Desk::new();
        assert!(desk.run("show 213456780").text().starts_with("unsolvable\n\n start\n 2  1  3\n"));
        let hard = "show '0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1' --time-limit 0.01 --memory 8M";
        assert!(desk.run(hard).expect(1, "--time-limit").out.starts_with("gave up\n"));
        assert_eq!(desk.run("show 113456780").expect(2, "error: ").out, "");
    }
}

mod help {
    use super::*;

    /// The commands that the help of `parent` lists.
    fn commands(desk: &Desk, parent: &str) -> Vec<String> {
        let help = desk.run(&format!("{parent} --help")).text();
        let list = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let names = list.take_while(|line| !line.is_empty()).filter_map(|line| line[2..].split(' ').next());
        names.filter(|name| !["", "help"].contains(name)).map(|name| format!("{parent} {name}")).collect()
    }

    #[test]
    fn every_command_has_an_example() {
        let desk = Desk::new();
        let all = [commands(&desk, ""), commands(&desk, " tables"), vec![String::new()]].concat();
        assert!(all.len() > 12);
        for command in all {
            let help = desk.run(&format!("{command} --help")).text();
            let examples = help.split_once("\nExample").unwrap_or_default().1;
            assert_has(examples, &[&format!("slidemill{command}")]);
        }
    }

    #[test]
    fn every_shell_completes_every_command() {
        let desk = Desk::new();
        for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
            let script = desk.run(&format!("completions {shell}")).text();
            commands(&desk, "").iter().for_each(|command| assert_has(&script, &[command.trim()]));
            assert_has(&script, &["baseline"]);
        }
    }
}
