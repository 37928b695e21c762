//! `generate` and `verify`, against a plain breadth-first search of the tests' own.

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

mod generate {
    use super::*;

    /// Seeded output is a promise: these never change.
    #[test]
    fn seeded_cases_are_pinned() {
        let folder = Folder::new();
        assert_eq!(
            folder.out("generate -p 4x4 -n 2 --seed 7"),
            "board\n4 10 5 8/2 15 9 14/0 11 1 6/7 13 12 3\n10 3 8 5/11 7 4 2/6 9 12 13/15 0 14 1\n"
        );
        for (options, hash) in [
            ("-p 4x4 -n 5000", 0xf39e82fc89c5a88d),
            ("-p eleven -n 1000 --to hdu3095", 0x7414e9cff303004a),
            ("-p 300x300 -n 2 --unsolvable 0.5 --to hdu3600", 0xbf983176156d1514),
            ("--goal '7 2 ./5 0 9/. 3 4' -n 100", 0xf1bdc1603a992665),
            ("--goal '3 0 1 0 2' -n 100 --unsolvable 0.5", 0x5102e9858b697a52),
            ("-p 2x3 -n 300 --unique", 0xbdfb267ce291dc55),
            ("-p 3x3 -n 3000 --depth 0..31 --unsolvable 0.1", 0x6de1c153dbb79ac8),
            ("-p eleven -n 40 --depth 19..22", 0x8b48e5654e7af527),
            ("-p 4x4 -n 30 --depth 19..28", 0x0be2508e70261c0d),
            ("-p 5x5 -n 20 --depth 14..23 --goal snail", 0x3ee756e0c792a63c),
        ] {
            assert_eq!(
                xxh3_64(folder.out(&format!("generate --seed 7 {options}")).as_bytes()),
                hash,
                "{options}"
            );
        }
    }

    #[test]
    fn threads_and_memory_change_nothing() {
        let folder = Folder::new();
        for options in
            ["-p 4x4 -n 30000 --unsolvable 0.1", "-p 3x3 -n 30000 --unique", "-p 5x5 -n 300 --depth 14..19"]
        {
            assert!(
                folder.boards(&format!("{options} -j 1"))
                    == folder.boards(&format!("{options} -j 5 --memory 200M"))
            );
        }
    }

    #[test]
    fn boards_are_uniform_over_the_solvable_or_the_unsolvable() {
        let (folder, solvable) = (Folder::new(), distances("1 2 3/4 5 0", 99));
        let boards = folder.boards("-p 2x3 -n 48000 --seed 1 --unsolvable 0.25");
        let (good, bad): (Vec<_>, Vec<_>) = boards.iter().partition(|board| solvable.contains_key(*board));
        assert_eq!(bad.len(), 12000);
        assert_uniform(good, 360);
        assert_uniform(bad, 360);
    }

    #[test]
    fn each_tile_of_a_large_board_is_anywhere() {
        let boards = Folder::new().boards("-p 9x9 -n 8100 --seed 2");
        for tile in [0, 1, 2, 80] {
            assert_uniform(boards.iter().map(|board| board.iter().position(|&other| other == tile)), 81);
        }
        // With an odd width, a board is solvable when its inversions are even.
        for board in &boards[..100] {
            let inversions = (0..81)
                .flat_map(|at| board[at..].iter().filter(move |&&later| (1..board[at]).contains(&later)));
            assert_eq!(inversions.count() % 2, 0);
        }
    }

    #[test]
    fn depths_are_exact_equally_shared_and_uniform() {
        let (folder, depth) = (Folder::new(), distances(&Puzzle::eleven().to_string(), 7));
        let boards = folder.boards("-p eleven -n 30001 --depth 5..7 --seed 3");
        assert_eq!(
            counts(boards.iter().map(|board| depth[board])),
            [(5, 10001), (6, 10000), (7, 10000)].into()
        );
        assert_uniform(boards.iter().filter(|board| depth[*board] == 6), counts(depth.values())[&6] as usize);
    }

    #[test]
    fn depths_beyond_the_uniform_range_are_exact_and_say_so() {
        let folder = Folder::new();
        assert!(!folder.run("generate -p 5x5 -n 1 --depth 15", "", 0).1.contains("not uniform"));
        let (cases, warning) = folder.run("generate -p 5x5 -n 30 --depth 16..25", "", 0);
        assert!(warning.contains("depth 16 and more") && warning.contains("not uniform"));
        folder.assert_verdicts("", &cases, &["correct"; 30].join(" "));
    }

    #[test]
    fn unique_and_excluded_boards_run_out_exactly() {
        let folder = Folder::new();
        let train = folder.boards("-p 2x3 -n 300 --unique");
        folder.out("generate -p 2x3 -n 300 --unique -o train.jsonl.gz");
        let test = folder.boards("-p 2x3 -n 60 --unique --exclude train.jsonl.gz");
        assert_eq!(
            HashSet::from_iter([train, test].concat()),
            distances("1 2 3/4 5 0", 99).into_keys().collect::<HashSet<_>>()
        );
        folder.refuses(
            "generate -p 2x3 -n 61 --unique --exclude train.jsonl.gz",
            "60 of them outside --exclude",
        );
        folder.refuses("generate -p 2x3 -n 361 --unique", "has 360 solvable boards");
        folder.refuses("generate -p 3x3 -n 3 --depth 31 --unique", "has 2 boards at depth 31");
        folder.refuses("generate -p 3x3 -n 1 --exclude train.jsonl.gz", "no boards of this puzzle");
    }

    #[test]
    fn what_cannot_be_made_is_refused() {
        let folder = Folder::new();
        for (options, words) in [
            ("-p 3x3 --depth 32", "more than 31 steps"),
            ("-p 4x4 --depth 81", "more than 80 steps"),
            ("-p 3x3 --depth 5..4", "A at most B"),
            ("-p 3x3 --unsolvable 1.5", "from 0 to 1"),
            ("-p eleven --unsolvable 1", "0 unsolvable boards"),
            ("-p 4x4 --to hdu3095", "holds eleven boards"),
            ("-p 20x20 --depth 3", "256 cells"),
            ("-p 3x3 --to uva652 --shard 1/2", "cannot be merged"),
            ("", "--puzzle"),
        ] {
            folder.refuses(&format!("generate -n 1 {options}"), words);
        }
    }

    #[test]
    fn every_format_reads_back_as_the_same_boards() {
        let folder = Folder::new();
        let others =
            [("grid", "3x3"), ("grid", "2x5"), ("lines", "3x4"), ("csv", "eleven"), ("jsonl", "17x17")];
        let judges = JUDGES.into_iter().zip(["eleven", "eleven", "3x3", "5x5", "4x4", "3x3", "3x3"]);
        for (format, puzzle) in judges.chain(others) {
            let text = folder.out(&format!("generate -p {puzzle} -n 5 --to {format}"));
            let rows = folder.run(&format!("solvable --from {format} --to csv --columns board"), &text, 0).0;
            let read: Vec<_> =
                rows.lines().skip(1).map(|row| tiles(row.rsplit(',').next().unwrap())).collect();
            assert_eq!(read, folder.boards(&format!("-p {puzzle} -n 5")), "{format}");
        }
    }

    /// The tests of a package, without their extensions.
    fn tests_of(folder: &Folder, package: &str) -> Vec<String> {
        let files = ["sample", "secret"]
            .map(|group| fs::read_dir(folder.0.path().join(package).join("data").join(group)).unwrap());
        let paths = files.into_iter().flatten().map(|file| file.unwrap().path().display().to_string());
        let mut tests: Vec<String> =
            paths.filter_map(|path| path.strip_suffix(".in").map(String::from)).collect();
        tests.sort();
        tests
    }

    #[test]
    fn each_package_is_pinned_and_its_answers_pass_its_checker() {
        let folder = Folder::new();
        let hashes: [u64; 7] = [
            0x498e640b974510fb,
            0x9684c7428f32190a,
            0x8127ae8eb99d5b62,
            0x09af0b043f4c1ff5,
            0x61ef4a4828218457,
            0x47fe3a2d01ca871d,
            0x53b1ccd18d78c40e,
        ];
        for (judge, hash) in JUDGES.into_iter().zip(hashes) {
            folder.out(&format!("generate --package {judge} --to {judge}"));
            let tests = tests_of(&folder, judge);
            let cases: String = tests.iter().map(|test| folder.read(&format!("{test}.in"))).collect();
            assert_eq!(xxh3_64(cases.as_bytes()), hash, "{judge}");
            for test in tests.iter().take(10) {
                folder.out(&format!(
                    "verify --checker testlib --from {judge} '{test}.in' '{test}.ans' '{test}.ans'"
                ));
            }
        }
        folder.refuses("generate --package hdu3095 --to hdu3095", "not empty");
        folder.refuses("generate --package table --to csv", "no judge");
    }

    #[cfg(unix)]
    #[test]
    fn the_eleven_package_has_every_answer_and_a_validator_that_runs() {
        let folder = Folder::new();
        folder.out("generate --package set --to hdu3095 --seed 5");
        let tests = tests_of(&folder, "set");
        let answers: String = tests.iter().map(|test| folder.read(&format!("{test}.ans"))).collect();
        let every = (0..=20).map(|steps| steps.to_string()).chain(["No solution!".into()]);
        assert_eq!(answers.lines().map(String::from).collect::<HashSet<_>>(), every.collect());
        let test = tests.iter().find(|test| test.ends_with("secret/02-one-step")).unwrap();
        for (output, code) in [("1\n1\n", 42), ("3\n3\n", 43)] {
            let mut validator =
                assert_cmd::Command::new(folder.0.path().join("set/output_validators/slidemill/run"));
            validator
                .env("SLIDEMILL", env!("CARGO_BIN_EXE_slidemill"))
                .env("SLIDEMILL_CACHE", folder.0.path());
            validator.args([format!("{test}.in"), format!("{test}.ans")]).arg(folder.0.path());
            validator.write_stdin(output).assert().code(code);
        }
    }
}

mod verify {
    use super::*;

    #[test]
    fn each_verdict_has_its_detail_and_the_summary_its_shares() {
        let moves = ["RDRD", "RLRDRD", "RUDD", "RDR", "", "unsolvable", "north", "LULU"];
        let rows: String = moves.iter().map(|moves| format!("{FOUR},{moves}\n")).collect();
        let table = format!("board,moves\n{rows}{SOLVED},\n1 1 3/4 5 6/7 8 0,R\n");
        let (out, err) = Folder::new().run("verify", &table, 1);
        let grades: Vec<_> = out.lines().map(|row| row.splitn(3, ',').last().unwrap()).collect();
        let expected = [
            "verdict,steps,optimal_steps,detail",
            "correct,4,4,",
            "not_optimal,6,4,2 steps more than optimal",
            "illegal_move,4,4,move 2 (U) takes the blank off the board",
            "wrong,3,4,the moves leave 1 tile out of place",
            "missing,,4,there is no answer",
            "wrong,,4,the board is solvable",
            r#"wrong,,4,"""north"" is no move in blank notation""#,
            "illegal_move,4,4,move 1 (L) takes the blank off the board; it is a solution in tile notation",
            "correct,0,0,",
            "invalid,,,tile 1 appears twice",
        ];
        assert_eq!(grades, expected);
        for words in
            ["stdin:11: tile 1", "--notation tile", "20.0% correct, 20.0% optimal, mean excess 0.67 steps"]
        {
            assert!(err.contains(words), "{err}");
        }
    }

    /// Every list of up to six moves, on every 2x3 board within six steps.
    #[test]
    fn verdicts_agree_with_a_plain_replay_and_search() {
        let (drawing, solver) = ("1 2 3/4 5 0", solver());
        let (puzzle, depth) = (drawing.parse().unwrap(), distances(drawing, 6));
        let end = |start: &Vec<u32>, ways: &[u32]| {
            ways.iter().try_fold(start.clone(), |mut board, way| {
                let blank = board.iter().position(|&tile| tile == 0)?;
                let exits = [
                    blank.checked_sub(3),
                    Some(blank + 3),
                    (blank % 3 > 0).then(|| blank - 1),
                    (blank % 3 < 2).then_some(blank + 1),
                ];
                board.swap(blank, exits[*way as usize].filter(|&cell| cell < 6)?);
                Some(board)
            })
        };
        let (mut boards, mut texts, mut expected) = (Boards::new(), Vec::new(), Vec::new());
        for (board, &best) in &depth {
            let mut is_first = true;
            for (length, code) in
                (0..=6).flat_map(|length| (0..1 << (2 * length)).map(move |code| (length, code)))
            {
                let ways: Vec<u32> = (0..length).rev().map(|place| code >> (2 * place) & 3).collect();
                expected.push(match end(board, &ways) {
                    None => Verdict::IllegalMove,
                    Some(_) if length == 0 && best > 0 => Verdict::Missing,
                    Some(end) if end != tiles(drawing) => Verdict::Wrong,
                    Some(_) if length > best => Verdict::NotOptimal,
                    Some(_) if std::mem::take(&mut is_first) => Verdict::Correct,
                    Some(_) => Verdict::NotCanonical,
                });
                boards.push(&puzzle, board);
                texts.push(ways.iter().map(|&way| ["U", "D", "L", "R"][way as usize]).collect::<String>());
            }
        }
        let claims: Vec<_> = texts.iter().map(|moves| Claim::new(moves, "")).collect();
        for (require, excused) in [
            (Requirement::Canonical, &[][..]),
            (Requirement::Optimal, &[Verdict::NotCanonical]),
            (Requirement::Valid, &[Verdict::NotCanonical, Verdict::NotOptimal]),
        ] {
            let mut rubric = Rubric::default();
            rubric.require = require;
            let grades = rubric.grade(&solver, &boards, &claims, &()).unwrap();
            let expected = expected
                .iter()
                .map(|verdict| if excused.contains(verdict) { Verdict::Correct } else { *verdict });
            assert!(grades.iter().map(|grade| grade.verdict).eq(expected), "{require:?}");
        }
    }

    #[test]
    fn every_notation_and_spelling_is_read() {
        let folder = Folder::new();
        let objects = |board: &str, moves: &[&str]| -> String {
            moves.iter().map(|moves| format!("{{\"board\": \"{board}\", \"moves\": {moves}}}\n")).collect()
        };
        let spellings = [
            r#""RRDD""#,
            r#""r r d d""#,
            r#""R2 D2""#,
            r#""Right, right,\ndown, down.""#,
            r#"["R","r","down","D"]"#,
        ];
        folder.assert_verdicts("", &objects("0 1 2/4 5 3/7 8 6", &spellings), &["correct"; 5].join(" "));
        folder.assert_verdicts(
            "--notation tile",
            &objects(FOUR, &[r#""LULU""#, r#""R""#]),
            "correct illegal_move",
        );
        folder.assert_verdicts("--notation numbered", &objects(FOUR, &[r#""1L 2U 5L 6U""#]), "correct");
        let numbered =
            [r#""2D 10U""#, r#"[[10,"up"],[2,"down"]]"#, r#""2U""#, r#""12D""#, r#""DU""#, "[]", "null"];
        let eleven = objects("2/1 0 3/4 5 6 7 8/9 0 11/10", &numbered);
        folder.assert_verdicts(
            "--require canonical",
            &eleven,
            "correct not_canonical illegal_move illegal_move wrong wrong missing",
        );
        assert!(folder.run("verify --notation blank", &eleven, 2).1.contains("--notation numbered"));
    }

    #[test]
    fn counts_and_claims_of_no_solution_are_checked() {
        let folder = Folder::new();
        let counts = format!(
            "board,steps\n{FOUR},4.0\n{FOUR},6\n{FOUR},-1\n{UNSOLVABLE},No solution!\n{UNSOLVABLE},4\n{SOLVED},NA\n"
        );
        folder.assert_verdicts("", &counts, "correct wrong wrong correct wrong missing");
        folder.assert_verdicts("--require valid", &counts, "correct wrong wrong correct wrong missing");
        folder.assert_verdicts("--max-steps 3", &counts, "wrong wrong correct correct wrong missing");
        // A count beside moves is true if it is theirs or the optimum, and never stands in for them.
        let rows =
            ["RDRD,4", "RDRD,5", "RDRD,2", "RLRDRD,6", "RLRDRD,4", ",4"].map(|row| format!("{FOUR},{row}\n"));
        let both = format!("board,moves,steps\n{}", rows.concat());
        folder.assert_verdicts("", &both, "correct wrong wrong not_optimal not_optimal missing");
        folder.assert_verdicts("--require valid", &both, "correct wrong wrong correct correct missing");
        let keyed = format!("board,status,reply\n{UNSOLVABLE},unsolvable,\n");
        folder.assert_verdicts("--moves-column reply", &keyed, "missing");
    }

    #[test]
    fn validity_needs_no_search_and_an_unknown_optimum_is_not_guessed() {
        let folder = Folder::new();
        let mut board: Vec<String> = (1..900).map(|tile| tile.to_string()).collect();
        board.insert(870, "0".into());
        let table = format!("board,moves\n{0},R29\n{0},R30\n{0},unsolvable\n", board.join(" "));
        folder.assert_verdicts("--require valid", &table, "correct illegal_move wrong");
        folder.assert_verdicts("", &table, "gave_up illegal_move wrong");
        let hard = folder.out("generate -p 7x7 -n 1 --to lines");
        folder.assert_verdicts(
            "--time-limit 0.05",
            &format!("board,steps\n{},9999\n", hard.trim()),
            "gave_up",
        );
    }

    #[test]
    fn the_results_of_solve_are_correct_in_any_form() {
        let folder = Folder::new();
        folder.write("cases", format!("{SOLVED}\n{FOUR}\n{UNSOLVABLE}\n{SOLVED}\n{FOUR}\n"));
        let all = ["correct"; 5].join(" ");
        for options in ["", "--to jsonl", "--columns status,steps"] {
            folder.assert_verdicts(
                "cases - --require canonical",
                &folder.out(&format!("solve cases {options}")),
                &all,
            );
        }
        folder.assert_verdicts("", &folder.out("solve cases"), &all);
        for table in [
            "moves\n\nRDRD\nunsolvable\n\"\"\nr, d, r, d\n\n\n",
            "moves,\r\n,\r\nRDRD,\r\nunsolvable,\r\n,\r\nRDRD,",
            "Replies\nid;Moves\n1;\n;\n2;RDRD\n\n3;unsolvable\n4;\n5;\"RD\nRD\"\n",
            "# replies\n{\"moves\":[]}\n\n{\"moves\":\"RDRD\"}\n{\"steps\":-1}\n{}\n{\"moves\":\"RDRD\"}",
        ] {
            folder.assert_verdicts("cases -", table, &all);
        }
        folder.assert_verdicts(
            "cases -",
            "{\"moves\":\"\"}\n{oops\n",
            "correct wrong missing missing missing",
        );
    }

    #[test]
    fn an_empty_answer_shifts_no_later_case() {
        let folder = Folder::new();
        let boards =
            "1 2 3 4 5 6 7 8 x\nx 1 3 4 2 5 7 8 6\n1 2 3 4 5 6 7 8 x\n2 1 3 4 5 6 7 8 x\n1 2 3 4 5 6 7 8 x\n";
        folder.write("poj", boards);
        folder.write("uva", format!("5\n{boards}"));
        let all = ["correct"; 5].join(" ");
        folder.assert_verdicts("poj -", "\nrlrdrd\nlr\nunsolvable", &all);
        folder.assert_verdicts(
            "poj -",
            "\r\n\r\n\r\nunsolvable\r\n\r\n",
            "correct missing correct correct correct",
        );
        folder.assert_verdicts("uva -", "\n\nrdrd\n\n\n\nunsolvable\n\n\n", &all);
        folder.assert_verdicts("uva -", &folder.out("solve uva --to judge"), &all);
    }

    #[test]
    fn each_judge_has_its_own_rule() {
        let folder = Folder::new();
        folder.assert_verdicts("eleven.in -", "2\n\n0 \nNo  solution!", "correct correct correct");
        folder.assert_verdicts("eleven.in -", "No solution!\n0\nNA\n", "wrong correct wrong");
        folder.assert_verdicts("solvable.in solvable.ans", "", "correct correct");
        folder.assert_verdicts("solvable.in -", "NO\nYES\n", "wrong wrong");
        folder.write("fifteen", format!("3\n{}", "1 2 3 4 5 6 7 8 9 10 11 12 13 0 14 15\n".repeat(3)));
        let answers = format!("RR{}\nRR{}\nThis puzzle is not solvable.\n", "LR".repeat(24), "LR".repeat(25));
        folder.assert_verdicts("fifteen -", &answers, "correct not_optimal wrong");
        assert!(folder.run("verify fifteen -", &answers, 1).1.contains("read as uva10181"));
        folder.assert_verdicts("fifteen - --require valid", &answers, "correct correct wrong");
    }

    #[test]
    fn any_most_distant_board_with_a_shortest_path_is_correct() {
        let folder = Folder::new();
        folder.write("cases", format!("1\n{}\n", SOLVED.replace('/', "\n")));
        let key = folder.out("farthest cases --to judge");
        let moves = key.lines().nth(4).unwrap();
        // The mirror image in the diagonal is the other most distant board.
        let mirrored: String = moves
            .bytes()
            .map(|way| char::from(b"LRUD"[b"UDLR".iter().position(|&other| other == way).unwrap()]))
            .collect();
        let other = format!("Puzzle #1\n8 6 7 \n2 5 4 \n3 0 1 \n{mirrored}\n");
        folder.assert_verdicts("cases - --require canonical", &key, "correct");
        folder.assert_verdicts("cases - --require canonical", &other, "not_canonical");
        for (answer, verdict) in [
            (other, "correct"),
            (key.replace(moves, &format!("UD{moves}")), "not_optimal"),
            (key.replace(moves, &mirrored), "wrong"),
            (key.replace(moves, "D"), "illegal_move"),
            (key.replace("#1", "#2"), "wrong"),
            (format!("Puzzle #1\n1 2 3\n4 5 0\n7 8 6\n{}U\n", "UD".repeat(15)), "wrong"),
        ] {
            folder.assert_verdicts("cases -", &answer, verdict);
        }
    }

    #[test]
    fn extra_output_fails_the_run() {
        let folder = Folder::new();
        let error = folder.run("verify eleven.in -", "2\n0\nNo solution!\n\n7\n", 1).1;
        assert!(error.contains(r#"stdin:5: "7" comes after the answer to the last case"#), "{error}");
        folder.run("verify farthest.in -", &(folder.read("farthest.ans") + "done\n"), 1);
    }

    #[test]
    fn what_cannot_be_graded_is_refused() {
        let folder = Folder::new();
        folder.write("cases.csv", format!("board,reply\n{FOUR},RDRD\n"));
        folder.write("open.csv", "id,moves\n1,\"RD\n");
        folder.write("long.ans", "2".repeat(17 << 20));
        for (arguments, words) in [
            ("eleven.in", "has no answers"),
            ("cases.csv", "--moves-column"),
            ("cases.csv --moves-column replies", "not among the columns"),
            ("cases.csv eleven.ans", "eleven.ans:1: no column"),
            ("eleven.in eleven.ans --steps-column guess", "not among the columns"),
            ("cases.csv open.csv", "open.csv:2: a quote"),
            ("eleven.in long.ans", "16 MiB"),
            ("eleven.in eleven.ans -o eleven.ans", "is an input"),
            ("- -", "both be standard input"),
        ] {
            folder.refuses(&format!("verify {arguments}"), words);
        }
    }

    #[test]
    fn checkers_have_their_systems_exit_codes() {
        let folder = Folder::new();
        let (testlib, kattis) =
            ("verify --checker testlib --from hdu3095", "verify --checker kattis --from hdu3095");
        for (output, code, message) in [
            ("2\n0\nNo solution!", 0, "3 cases"),
            ("2\n1\nperhaps\n", 1, "case 2: the optimum is 0 steps"),
            ("2\n0\n", 1, "case 3: there is no answer"),
            ("2\n0\nNo solution!\n0\n", 1, "after the answer to the last case"),
            ("2\nperhaps\n", 2, "case 2: \"perhaps\""),
            ("steps\n2\n0\nunsolvable\n", 2, "case 1"),
        ] {
            folder.write("output", output);
            assert!(
                folder
                    .run(&format!("{testlib} eleven.in output eleven.ans report"), "", code)
                    .1
                    .contains(message)
            );
            folder.run(&format!("{kattis} eleven.in eleven.ans ./"), output, if code == 0 { 42 } else { 43 });
            assert!(
                folder.read("report").contains(message) && folder.read("judgemessage.txt").contains(message)
            );
        }
        folder.run(&format!("{testlib} eleven.in absent eleven.ans"), "", 2);
        folder.write("miscounted.in", folder.read("eleven.in").replacen('3', "4", 1));
        for files in [
            "eleven.in eleven.ans output",
            "eleven.in eleven.ans absent",
            "absent eleven.ans eleven.ans",
            "miscounted.in eleven.ans eleven.ans",
            "eleven.in eleven.ans",
            "eleven.in eleven.ans eleven.ans --unknown",
        ] {
            folder.run(&format!("{testlib} {files}"), "", 3);
        }
        folder.run(&format!("{kattis} eleven.in output ./"), "2\n0\nNo solution!\n", 2);
    }
}

mod long_runs {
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
            let line =
                format!("generate -p 3x3 -n 90000 --to {format} {}", if unique { "--unique" } else { "" });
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
}
