//! `generate` and `verify`, against a plain breadth-first search of the tests' own.

#[path = "keys/generate.rs"]
mod generate;
#[path = "keys/long_runs.rs"]
mod long_runs;
#[path = "keys/verify.rs"]
mod verify;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use slidemill::{Boards, Claim, Destination, Error, Event, GenerateRun, Observer, Puzzle, Recipe};
use slidemill::{Requirement, Rubric, Settings, Solver, Verdict, VerifyRun};
use xxhash_rust::xxh3::xxh3_64;

const JUDGES: [&str; 7] = ["hdu3095", "aoj0190", "uva10085", "hdu3600", "uva10181", "poj1077", "uva652"];
/// Its one optimal solution is `RDRD`.
const FOUR: &str = "0 1 3/4 2 5/7 8 6";
const SOLVED: &str = "1 2 3/4 5 6/7 8 0";
const UNSOLVABLE: &str = "2 1 3/4 5 6/7 8 0";

/// A folder to run the command in, with the sample data.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for name in ["eleven.in", "eleven.ans", "farthest.in", "farthest.ans", "solvable.in", "solvable.ans"]
        {
            fs::copy(Path::new("data").join(name), folder.0.path().join(name)).unwrap();
        }
        folder
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Standard output and error of a command line that must exit with `code`.
    #[track_caller]
    fn run(&self, line: &str, input: &str, code: i32) -> (String, String) {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_slidemill"));
        command
            .current_dir(&self.0)
            .env("SLIDEMILL_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("keys"));
        let output = command.args(shlex::split(line).unwrap()).write_stdin(input).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        assert_eq!(output.status.code(), Some(code), "{line}\n{err}");
        (out, err)
    }

    #[track_caller]
    fn out(&self, line: &str) -> String {
        self.run(line, "", 0).0
    }

    #[track_caller]
    fn refuses(&self, line: &str, words: &str) {
        let error = self.run(line, "", 2).1;
        assert!(error.contains(words), "{line}\n{error}");
    }

    #[track_caller]
    fn boards(&self, options: &str) -> Vec<Vec<u32>> {
        self.out(&format!("generate --to lines {options}")).lines().map(tiles).collect()
    }

    /// Asserts the verdicts of `verify`, and the exit code that goes with them.
    #[track_caller]
    fn assert_verdicts(&self, arguments: &str, input: &str, expected: &str) {
        let code = expected.split(' ').any(|verdict| verdict != "correct").into();
        let out = self.run(&format!("verify --to jsonl {arguments}"), input, code).0;
        let verdict = |line| {
            serde_json::from_str::<serde_json::Value>(line).unwrap()["verdict"].as_str().unwrap().to_owned()
        };
        assert_eq!(out.lines().map(verdict).collect::<Vec<_>>().join(" "), expected, "{input}\n{out}");
    }
}

fn tiles(board: &str) -> Vec<u32> {
    board.split([' ', '/']).filter_map(|word| word.parse().ok()).collect()
}

/// The distance of every board within `limit` steps of a drawn goal.
fn distances(drawing: &str, limit: u32) -> HashMap<Vec<u32>, u32> {
    let cells = |(row, text): (usize, &'_ str)| -> Vec<_> {
        text.split(' ').enumerate().filter(|(_, word)| *word != ".").map(|(col, _)| (row, col)).collect()
    };
    let places: Vec<_> = drawing.split('/').enumerate().flat_map(cells).collect();
    let touch =
        |a: usize, b: usize| places[a].0.abs_diff(places[b].0) + places[a].1.abs_diff(places[b].1) == 1;
    let (mut found, mut level) = (HashMap::from([(tiles(drawing), 0)]), vec![tiles(drawing)]);
    for depth in 1..=limit {
        for board in std::mem::take(&mut level) {
            for blank in (0..board.len()).filter(|&cell| board[cell] == 0) {
                for cell in (0..board.len()).filter(|&cell| touch(blank, cell)) {
                    let mut next = board.clone();
                    next.swap(blank, cell);
                    found.entry(next.clone()).or_insert_with(|| {
                        level.push(next);
                        depth
                    });
                }
            }
        }
    }
    found
}

fn counts<T: Ord>(items: impl IntoIterator<Item = T>) -> BTreeMap<T, u32> {
    let mut counts = BTreeMap::new();
    items.into_iter().for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

/// A chi-square test, at four standard deviations.
#[track_caller]
fn assert_uniform<T: Ord>(items: impl IntoIterator<Item = T>, kinds: usize) {
    let counts = counts(items);
    assert_eq!(counts.len(), kinds);
    let (mean, freedom) = (f64::from(counts.values().sum::<u32>()) / kinds as f64, kinds as f64 - 1.0);
    let spread: f64 = counts.values().map(|&count| (f64::from(count) - mean).powi(2) / mean).sum();
    assert!((spread - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(), "chi-square {spread} on {freedom}");
}

fn solver() -> Solver {
    let mut settings = Settings::default();
    (settings.threads, settings.cache) = (NonZeroUsize::new(1), None);
    Solver::new(settings)
}
