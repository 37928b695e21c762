//! A program written against the first release, which uses each item that it exported. It must keep
//! compiling and passing unchanged.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Mutex;
use std::time::Duration;

use slidemill::{
    Answer, Answers, Boards, Cache, Catalog, Census, CensusRun, Claim, Column, Destination, Error,
    Event, Format, GenerateRun, Generated, Goal, Grade, GradeColumn, Input, Job, Notation,
    Observer, Output, Package, Puzzle, PuzzleError, Query, Recipe, Requirement, Result, Rubric,
    Ruling, Run, Score, Settings, Shape, Shard, Solver, Status, StoredTable, Summary, Verdict,
    VerifyRun, merge, parse_board,
};

const MINUTE: Option<Duration> = Some(Duration::from_secs(60));

/// Fails to compile unless each type has the traits. Every type may also be sent and shared.
macro_rules! assert_traits {
    ($($type:ty),+ => $($traits:tt)+) => {
        const _: () = {
            const fn check<T: Send + Sync + Unpin + $($traits)+>() {}
            $(check::<$type>();)+
        };
    };
}

assert_traits!(Answers<'static>, Census => Sized);
assert_traits!(Boards, Catalog, Destination, Generated, Goal, Input, Query, Rubric, Settings, Solver, Summary => Default);
assert_traits!(Cache, CensusRun, Claim<'static>, Destination, GenerateRun, Input, Package, Query => Clone + Debug);
assert_traits!(Recipe, Rubric, Run, Score, Settings, StoredTable, Summary, VerifyRun => Clone + Debug);
assert_traits!(Generated, Grade, Ruling => Clone + Debug + Eq);
assert_traits!(Column, Format, GradeColumn, Job, Output, Requirement, Shard, Verdict => Copy + Debug + Eq + FromStr<Err = Error>);
assert_traits!(Goal, Puzzle, Shape => Clone + Debug + Eq + Display + FromStr<Err = PuzzleError>);
assert_traits!(Notation => Copy + Debug + Eq + FromStr<Err = PuzzleError>);
assert_traits!(Status => Copy + Debug + Eq + Hash + Display);
assert_traits!(Shape => Hash);
assert_traits!(Shard => Display + serde::Serialize + serde::de::DeserializeOwned);
assert_traits!(Answer<'static> => Copy);
assert_traits!(Event<'static> => Copy + Debug);
assert_traits!(Catalog => Debug);
assert_traits!(PuzzleError => Clone + Eq + std::error::Error);
assert_traits!(Error => std::error::Error + From<PuzzleError>);

fn solver(cache: Option<Cache>) -> Solver {
    let mut settings = Settings::default();
    (settings.threads, settings.memory, settings.cache) =
        (NonZeroUsize::new(2), Some(1 << 28), cache);
    Solver::new(settings)
}

fn eight() -> Puzzle {
    Puzzle::new(Shape::rectangle(3, 3).unwrap(), &Goal::Last).unwrap()
}

fn written<T>(run: impl FnOnce(&mut dyn std::io::Write) -> Result<T>) -> (T, String) {
    let mut text = Vec::new();
    (run(&mut text).unwrap(), String::from_utf8(text).unwrap())
}

#[test]
fn named_values_keep_their_names() {
    macro_rules! assert_names {
        ($type:ident: $($variant:ident),+ => $names:literal) => {
            assert_eq!([$($type::$variant.name()),+].join(" "), $names)
        };
    }
    assert_names!(Column: File, Case, Board, Puzzle, Status, Steps, Farthest => "file case board puzzle status steps farthest");
    assert_names!(Column: Moves, BestMoves, Solutions, LowerBound => "moves best_moves solutions lower_bound");
    assert_names!(Column: Nodes, Seconds, Error => "nodes seconds error");
    assert_names!(Format: Hdu3095, Aoj0190, Uva10085, Hdu3600, Uva10181 => "hdu3095 aoj0190 uva10085 hdu3600 uva10181");
    assert_names!(Format: Poj1077, Uva652, Grid, Lines, Csv, Jsonl => "poj1077 uva652 grid lines csv jsonl");
    assert_names!(GradeColumn: Case, Board, Verdict, Steps, OptimalSteps => "case board verdict steps optimal_steps");
    assert_names!(GradeColumn: Excess, Detail, File, Error => "excess detail file error");
    assert_names!(Job: Solve, Farthest, Solvable => "solve farthest solvable");
    assert_names!(Notation: Blank, Tile, Numbered => "blank tile numbered");
    assert_names!(Output: Csv, Jsonl, Judge => "csv jsonl judge");
    assert_names!(Requirement: Valid, Optimal, Canonical => "valid optimal canonical");
    assert_names!(Status: Solved, Solvable, Unsolvable, OverLimit => "solved solvable unsolvable over_limit");
    assert_names!(Status: GaveUp, Invalid => "gave_up invalid");
    assert_names!(Verdict: Correct, NotOptimal, NotCanonical, IllegalMove => "correct not_optimal not_canonical illegal_move");
    assert_names!(Verdict: Wrong, Missing, Invalid, GaveUp => "wrong missing invalid gave_up");
}

#[test]
fn puzzles_are_made_and_read() -> Result<(), PuzzleError> {
    let goals = [
        Goal::Usual,
        Goal::First,
        Goal::Snail,
        Goal::Drawn("3 2/1 0".parse()?),
    ];
    let drawing = |goal: &Goal| {
        Puzzle::new("2x2".parse().unwrap(), goal)
            .unwrap()
            .to_string()
    };
    assert_eq!(
        goals.each_ref().map(drawing),
        ["1 2/3 0", "0 1/2 3", "1 2/0 3", "3 2/1 0"]
    );
    assert_eq!(
        (Puzzle::eleven().shape(), Shape::diamond().cells()),
        (&Shape::diamond(), 13)
    );
    assert_eq!(
        Catalog::new(Some(Shape::rectangle(3, 3)?), Goal::Usual)?.fixed(),
        Some(&eight())
    );
    assert_eq!(Catalog::default().puzzle_for(&[3, 3, 3])?, eight());
    assert_eq!(
        parse_board("123456708", &Catalog::default())?,
        (eight(), vec![1, 2, 3, 4, 5, 6, 7, 0, 8])
    );
    Ok(())
}

#[test]
fn boards_are_answered_in_memory() -> Result<()> {
    let (solver, mut boards, mut query) = (solver(None), Boards::new(), Query::default());
    assert!(boards.is_empty());
    boards.push(&eight(), &[1, 2, 3, 4, 0, 6, 7, 5, 8]);
    boards.push_invalid("torn");
    assert_eq!(
        (
            boards.len(),
            boards.error(0),
            boards.error(1),
            solver.threads()
        ),
        (2, None, Some("torn"), 2)
    );

    (query.max_steps, query.time_limit) = (Some(40_u32), MINUTE);
    (query.moves, query.best_moves, query.solutions) = (true, true, true);
    let answers: Answers = solver.solve(&boards, &query, &())?;
    let answer: Answer = answers.get(0);
    assert_eq!(
        (answer.status(), answer.steps(), answer.lower_bound()),
        (Status::Solved, Some(2_u32), Some(2_u32))
    );
    assert_eq!(
        (
            answer.moves(None)?,
            answer.best_moves(Some(Notation::Tile))?
        ),
        (Some("DR".into()), Some("U".into()))
    );
    assert_eq!(
        (answer.solutions(), answer.end()),
        (Some(1_u128), Some(vec![1_u32, 2, 3, 4, 5, 6, 7, 8, 0]))
    );
    assert!(answer.nodes() < 1000_u64 && answer.seconds() < 60_f64);
    assert_eq!(
        (answers.iter().len(), answers.get(1).error()),
        (2, Some("torn".into()))
    );
    assert_eq!(
        solver
            .farthest(&boards, &Query::default(), &())?
            .get(0)
            .steps(),
        Some(30)
    );
    assert_eq!(solver.solvable(&boards).get(0).status(), Status::Solvable);

    let census: Census = solver.census(&"1 2/3 0".parse()?, None, &())?;
    assert_eq!(
        (census.counts, census.farthest),
        (
            vec![1_u64, 2, 2, 2, 2, 2, 1],
            Some(vec![vec![0_u32, 3, 2, 1]])
        )
    );

    let mut rubric = Rubric::default();
    (
        rubric.require,
        rubric.notation,
        rubric.max_steps,
        rubric.time_limit,
    ) = (Requirement::Optimal, None, None, MINUTE);
    let grade: Grade = rubric
        .grade(
            &solver,
            &boards,
            &[Claim::new("UDDR", ""), Claim::new("", "")],
            &(),
        )?
        .remove(0);
    assert_eq!(
        (grade.steps, grade.optimal_steps, grade.excess),
        (Some(4_u32), Some(2_u32), Some(2_u32))
    );
    assert_eq!(
        (grade.verdict, grade.detail.as_str()),
        (Verdict::NotOptimal, "2 steps more than optimal")
    );
    Ok(())
}

#[test]
fn seeded_boards_stay_the_same() -> Result<()> {
    let (solver, folder, mut recipe) = (
        solver(None),
        tempfile::tempdir().unwrap(),
        Recipe::new(Puzzle::eleven(), 1),
    );
    let depth: RangeInclusive<u32> = Recipe::parse_depth("10..11")?;
    (recipe.puzzle, recipe.count, recipe.seed, recipe.depth) = (eight(), 4_u64, 7_u64, Some(depth));
    (recipe.unique, recipe.unsolvable, recipe.time_limit) = (false, 0_f64, MINUTE);
    let made: Generated = recipe.generate(&solver, &Boards::new(), &())?;
    assert_eq!(
        (&made.tiles[..9], made.steps[0]),
        (&[1_u32, 3, 4, 7, 2, 0, 5, 8, 6][..], Some(11_u32))
    );

    let mut run = GenerateRun::new(recipe.clone());
    (run.recipe, run.exclude, run.destination, run.format) = (
        recipe,
        Vec::<PathBuf>::new(),
        Destination::default(),
        Some(Format::Lines),
    );
    assert!(
        written(|out| run.execute(&solver, out, &()))
            .1
            .starts_with("1 3 4/7 2 0/5 8 6\n")
    );

    let mut package = Package::new(PathBuf::new(), Format::Hdu3095);
    (package.folder, package.format, package.seed, package.count) =
        (folder.path().join("p"), Format::Uva10085, 1_u64, 2_u64);
    assert!(package.write(&solver, &())? > 2_usize);
    Ok(())
}

#[test]
fn files_are_answered_merged_and_graded() -> Result<()> {
    let (solver, folder) = (solver(None), tempfile::tempdir().unwrap());
    let (cases, key, part) = (
        PathBuf::from("data/eleven.in"),
        Path::new("data/eleven.ans"),
        folder.path().join("part"),
    );
    let (mut input, mut destination) = (Input::default(), Destination::default());
    (input.files, input.format, input.shape) = (
        vec![cases.clone()],
        Some(Format::Hdu3095),
        Some(Shape::diamond()),
    );
    (input.goal, input.board_column) = (Goal::Usual, None::<String>);
    (destination.file, destination.shard) = (Some(part.clone()), Some(Shard::new(1_u32, 1_u32)?));
    (destination.resume, destination.restart) = (true, false);

    let mut run = Run::new(Job::Farthest);
    (run.job, run.input, run.destination, run.output) =
        (Job::Solve, input.clone(), destination, Some(Output::Csv));
    (run.columns, run.notation) = (vec![Column::Case, Column::Steps], Some(Notation::Numbered));
    (run.max_steps, run.time_limit) = (Some(Some(20_u32)), MINUTE);
    let summary: Summary = written(|out| run.execute(&solver, out, &())).0;
    assert_eq!(
        [
            summary.rows,
            summary.resumed_rows,
            summary.miscounts,
            summary.count(Status::Solved)
        ],
        [3_u64, 0, 0, 2]
    );
    assert!(summary.is_clean() && !run.destination.is_unfinished());
    assert_eq!(
        written(|out| merge(&[part], &Destination::default(), out, &())).1,
        "case,steps\n1,2\n2,0\n3,\n"
    );

    let mut run = VerifyRun::new(cases, None);
    (run.input, run.answers, run.moves_column, run.steps_column) =
        (input, Some(key.into()), None::<String>, None::<String>);
    (run.require, run.notation, run.max_steps, run.time_limit) =
        (Some(Requirement::Optimal), None, None, MINUTE);
    (run.destination, run.output, run.columns) = (
        Destination::default(),
        Some(Output::Csv),
        vec![GradeColumn::Verdict],
    );
    let score: Score = written(|out| run.execute(&solver, out, &())).0;
    assert_eq!(
        (
            score.is_perfect(),
            score.count(Verdict::Correct),
            score.summary.rows
        ),
        (true, 3_u64, 3)
    );
    assert_eq!(
        (score.optimal_share(), score.mean_excess()),
        (Some(1_f64), Some(0_f64))
    );
    match run.check(key, &solver, &())? {
        Ruling::Accepted(message) => assert_eq!(message, "3 cases"),
        Ruling::Wrong(message) | Ruling::Unreadable(message) => panic!("{message}"),
    }

    let mut run = CensusRun::new(Puzzle::eleven());
    (run.puzzle, run.max_steps, run.lists_farthest) = (eight(), Some(1_u32), false);
    (run.destination, run.output) = (Destination::default(), Some(Output::Csv));
    assert_eq!(
        written(|out| run.execute(&solver, out, &())).1,
        "depth,states\n0,1\n1,2\n"
    );
    Ok(())
}

/// Describes each event, and each error.
#[derive(Default)]
struct Log(Mutex<Vec<String>>);

impl Observer for Log {
    fn notice(&self, event: Event<'_>) {
        self.0.lock().unwrap().push(match event {
            Event::TableStarted {
                name,
                bytes,
                path,
                is_long,
                ..
            } => {
                format!("start {name} {bytes} {path:?} {is_long}")
            }
            Event::Level { depth, share, .. } => format!("level {depth} {share}"),
            Event::TableFinished => "finish".into(),
            Event::Bound { case, steps, .. } => format!("bound {case} {steps}"),
            Event::Progress {
                cases, expected, ..
            } => format!("progress {cases} {expected:?}"),
            Event::Resuming { case, .. } => format!("resuming {case}"),
            Event::Fault(text) | Event::Warning(text) => text.into(),
            _ => String::new(),
        });
    }

    fn should_stop(&self) -> bool {
        false
    }
}

fn kind(error: Error) -> String {
    match error {
        Error::Puzzle(_) => "puzzle".into(),
        Error::Usage(text) | Error::System(text) | Error::Internal(text) => text,
        Error::Input {
            file, line, cause, ..
        } => format!("input {file} {line} {cause}"),
        Error::Read { file, source, .. } | Error::Write { file, source, .. } => {
            format!("{file} {:?}", source.kind())
        }
        Error::Memory {
            work,
            needed,
            allowed,
            ..
        } => {
            format!("memory {} {}", !work.is_empty(), needed > allowed as f64)
        }
        Error::Interrupted => "interrupted".into(),
        _ => String::new(),
    }
}

#[test]
fn tables_are_stored_and_errors_are_typed() -> Result<()> {
    let (folder, log) = (tempfile::tempdir().unwrap(), Log::default());
    let cache = Cache::at(folder.path());
    assert_ne!(
        Cache::standard().as_ref().map(Cache::folder),
        Some(cache.folder())
    );
    let solver = solver(Some(cache.clone()));
    solver.build_tables(&eight(), &log)?;
    assert!(
        log.0
            .lock()
            .unwrap()
            .iter()
            .any(|line| line.starts_with("start"))
    );
    let table: StoredTable = cache.list()?.remove(0);
    assert_eq!(
        (table.puzzle.as_str(), table.path.metadata().unwrap().len()),
        ("3x3", table.bytes)
    );
    assert!(
        table
            .pattern
            .as_ref()
            .is_some_and(|pattern: &String| pattern.contains('#'))
    );
    assert_eq!(
        (
            solver.check_table(&table, &())?,
            cache.remove(Some("3x3"))?.len()
        ),
        (None, 1)
    );

    let mut run = Run::new(Job::Solve);
    run.input.files.push("absent".into());
    assert_eq!(
        run.execute(&solver, &mut std::io::sink(), &())
            .err()
            .map(kind)
            .unwrap(),
        "absent NotFound"
    );
    let large = Puzzle::new("5x5".parse()?, &Goal::Usual)?;
    assert_eq!(
        solver.census(&large, None, &()).err().map(kind).unwrap(),
        "memory true true"
    );
    Ok(())
}
