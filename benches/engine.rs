//! The engine's parts, on seeded cases. `scripts/figures.py` times whole commands.

use std::io::sink;

use criterion::{Criterion, Throughput};
use slidemill::{
    Boards, Format, GenerateRun, Goal, InstructionSet, Job, Output, Puzzle, Query, Recipe, Run,
    Settings, Solver,
};
use tempfile::TempDir;

const CASES: u64 = 200_000;

fn solver() -> Solver {
    let mut settings = Settings::default();
    settings.cache = None;
    Solver::new(settings)
}

fn uniform(shape: &str, count: u64) -> Recipe {
    let puzzle = Puzzle::new(shape.parse().unwrap(), &Goal::default()).unwrap();
    Recipe::new(puzzle, count)
}

/// Eleven-puzzle boards at every depth to one past the judges' limit.
fn elevens() -> Recipe {
    let mut recipe = uniform("eleven", CASES);
    recipe.depths = (0..=21).collect();
    recipe
}

fn boards(recipe: &Recipe) -> Boards {
    let made = recipe.generate(&solver(), &Boards::new(), &()).unwrap();
    let mut boards = Boards::new();
    for tiles in made.tiles.chunks(recipe.puzzle.shape().cells()) {
        boards.push(&recipe.puzzle, tiles);
    }
    boards
}

/// A run over a file of these cases, and that file's size.
fn run_over(folder: &TempDir, job: Job, recipe: Recipe, format: Format) -> (Run, u64) {
    let path = folder.path().join(format.name());
    let mut generate = GenerateRun::new(recipe);
    generate.format = Some(format);
    generate.destination.file = Some(path.clone());
    generate.execute(&solver(), &mut sink(), &()).unwrap();
    let bytes = path.metadata().unwrap().len();

    let mut run = Run::new(job);
    run.input.files = vec![path];
    run.input.format = Some(format);
    (run, bytes)
}

/// Every eleven-puzzle board is solvable, so `solvable` is nearly all reading.
fn parsing(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("parsing");
    let folder = TempDir::new().unwrap();
    let solver = solver();
    for format in [
        Format::Hdu3095,
        Format::Lines,
        Format::Grid,
        Format::Csv,
        Format::Jsonl,
    ] {
        let (mut run, bytes) = run_over(&folder, Job::Solvable, uniform("eleven", CASES), format);
        run.input.puzzle.shape = "eleven".parse().ok();
        group.throughput(Throughput::Bytes(bytes));
        group.bench_function(format.name(), |timer| {
            timer.iter(|| run.execute(&solver, &mut sink(), &()).unwrap())
        });
    }
}

/// The breadth-first search that counts the boards near the goal.
fn frontier_levels(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("frontier levels");
    let solver = solver();
    for depth in [12, 16, 18] {
        let count = || {
            let census = solver.census(&Puzzle::eleven(), Some(depth), &()).unwrap();
            census.counts.iter().sum()
        };
        group.throughput(Throughput::Elements(count()));
        group.bench_function(format!("eleven to {depth}"), |timer| timer.iter(count));
    }
}

/// Each solver has its tables by the end of the warm-up.
fn in_memory(criterion: &mut Criterion) {
    // The group's name, its boards, and their limit on steps.
    for (name, recipe, max_steps) in [
        ("look-up", elevens(), Some(20)),
        ("search", uniform("4x4", 200), None),
    ] {
        let mut group = criterion.benchmark_group(name);
        let boards = boards(&recipe);
        let solver = solver();
        group.throughput(Throughput::Elements(recipe.count));
        for (name, moves) in [("steps", false), ("moves", true)] {
            let mut query = Query::default();
            query.max_steps = max_steps;
            query.moves = moves;
            group.bench_function(name, |timer| {
                timer.iter(|| solver.solve(&boards, &query, &()).unwrap())
            });
        }
    }
}

/// The search of 4x4 boards with each version of its vector code that this processor can run.
fn instruction_sets(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("instruction sets");
    let recipe = uniform("4x4", 5000);
    let boards = boards(&recipe);
    group.throughput(Throughput::Elements(recipe.count));
    for instructions in InstructionSet::available() {
        let mut settings = Settings::default();
        settings.cache = None;
        settings.instructions = instructions;
        let solver = Solver::new(settings);
        group.bench_function(instructions.to_string(), |timer| {
            timer.iter(|| solver.solve(&boards, &Query::default(), &()).unwrap())
        });
    }
}

/// From a file to text, tables included.
fn pipeline(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("pipeline");
    let folder = TempDir::new().unwrap();
    let (mut run, _) = run_over(&folder, Job::Solve, elevens(), Format::Hdu3095);
    group.throughput(Throughput::Elements(CASES));
    for output in [Output::Judge, Output::Csv] {
        run.output = Some(output);
        group.bench_function(output.name(), |timer| {
            timer.iter(|| run.execute(&solver(), &mut sink(), &()).unwrap())
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for bench in [
        parsing,
        frontier_levels,
        in_memory,
        instruction_sets,
        pipeline,
    ] {
        bench(&mut criterion);
    }
    criterion.final_summary();
}
