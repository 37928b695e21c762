//! Whole runs on a disk that fails, and in chunks that end at every offset.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use proptest::prelude::*;

use super::answer::Plan;
use super::{Resources, Run, Shard, UnfinishedRun};
use crate::base::disk::Disk;
use crate::base::{Error, Result};
use crate::columns::Column;
use crate::engine::solver::{Job, Settings, Solver};
use crate::engine::testing::seeded;
use crate::read::Format;
use crate::write::Output;

const HDU3600_SAMPLE: &str = "2\n1 2\n0 3\n1 0\n2 1 oops 3 0\n3 1 2 3 4 5 6 7 0 8\n0\n";
const CSV_SAMPLE: &str = "note,board\r\n\"a\r\n\"\"b\"\",\n\",123456708\r\n\r\n5\" disk,1 2/0 3\r\n\"\",bad\r\nx,123456078,surplus\r\n";

/// A chunk of this size holds any of these inputs whole.
const ONE_CHUNK: usize = 1 << 20;

/// Inputs of each format, with what makes its boundaries hard.
const SAMPLES: [(Format, &str); 13] = [
    (
        Format::Hdu3095,
        "3\r\n2\r\n1 0 3\r\n4 5 6 7 8\r\n9 0 11\r\n10\r\n0 1 2 3 4 5 6 7 8 9 10 10 0 0 1 2 3 4 5 6 7 8 9 10 11 0",
    ),
    (
        Format::Aoj0190,
        "2 1 0 3 4 5 6 7 8 9 0 11 10\n0 1 2 3 4 5 6 7 8 9 10 11 0\n-1\n",
    ),
    (Format::Hdu3600, HDU3600_SAMPLE),
    (
        Format::Uva652,
        "3\n\n1 2 3 4 5 6 7 x 8\n\n2 1 3 4 5 6 7 8 x\n\n1 2 3 4 5 6",
    ),
    (
        Format::Lines,
        "# title\r\n123456708\r\n\r\nbad\r1 2/0 3 # note\n[1,2,3,4,5,6,0,7,8]",
    ),
    (
        Format::Grid,
        "3\n1 2 3\n4 5 6\n7 0 8\n# next\n1 2\n0 3\n\n1 2\n3 3\n\n1 2 3\n4 0 5\n",
    ),
    (Format::Grid, "1 2\n0 3\n1 2\n3 0\n2 3\n\n1 2 3\n4 0 5\n"),
    (Format::Csv, CSV_SAMPLE),
    (
        Format::Jsonl,
        "{\"a\":\"\\n\",\"board\":\"123456708\"}\n\n{oops\n{\"a\":2,\"board\":[[1,2],[0,3]]}",
    ),
    (
        Format::Grid,
        "A:\n1 0\n2 3\n\nGoal:\n\n0 1\n2 3\nDepth 1\n3 2\n1 2\n3 0\n5 4\n2 2\n1 2 0 3\nGoal:\n1 2 3 0\n",
    ),
    (
        Format::Grid,
        "3\n2\n1 2\n0 3\n2 3\n1 2 3 4 0 5\n3 2\n1 2\n3 0\n5 4\n",
    ),
    (
        Format::Json,
        "{\"a\": {\"at\": [1,0,2,3]},\n \"goal\": \"first\", \"b\": {},\n\"c\": {\"at\": [0,1,2,3]}}",
    ),
    (
        Format::Json,
        "{\"n\": NaN, \"cases\": [{\"at\": [1,0,2,3]},\n{\"at\": \"0123\"}], \"rows\": 1, \"cols\": 4}",
    ),
];

fn solver(threads: usize) -> Solver {
    Solver::new(Settings {
        threads: threads.try_into().ok(),
        memory: Some(1 << 26),
        cache: None,
        ..Settings::default()
    })
}

/// Writes `text` to a file in `folder`, and returns a run that reads it.
fn run_on(folder: &Path, job: Job, format: Option<Format>, text: impl AsRef<[u8]>) -> Run {
    let mut run = Run::new(job);
    fs::write(folder.join("cases"), text).unwrap();
    run.input.files = vec![folder.join("cases")];
    run.input.format = format;
    run
}

/// What a run writes when it reads its input in chunks of `chunk_bytes`.
fn output(run: &Run, solver: &Solver, chunk_bytes: usize) -> Result<String> {
    let mut text = Vec::new();
    let resources = Resources {
        chunk_bytes,
        ..Resources::new(solver.threads())
    };
    Plan::new(run)?.execute(solver, &mut text, &resources, &())?;
    Ok(String::from_utf8_lossy(&text).into())
}

#[test]
fn chunks_may_end_at_any_offset() {
    let folder = tempfile::tempdir().unwrap();
    let solver = solver(2);
    for (format, text) in SAMPLES {
        let mut run = run_on(folder.path(), Job::Solve, Some(format), text);
        run.columns = vec![Column::Case, Column::Board, Column::Moves, Column::Error];
        let whole = output(&run, &solver, ONE_CHUNK).unwrap();
        assert!(whole.lines().count() > 2, "{whole}");
        for chunk_bytes in 1..=text.len() {
            assert_eq!(
                output(&run, &solver, chunk_bytes).unwrap(),
                whole,
                "{chunk_bytes} bytes"
            );
        }
    }
}

#[test]
fn tiny_chunks_on_any_number_of_threads_neither_deadlock_nor_reorder() {
    let folder = tempfile::tempdir().unwrap();
    // New solvers build tables and search while other chunks wait for them.
    let boards = "867254301\n1 2 0/4 5 3\nbad\n5 1 2 4/9 6 3 8/13 15 10 11/14 0 7 12\n2 1 0 3 4 5 6 7 8 9 0 11 10\n";
    let run = run_on(folder.path(), Job::Solve, None, boards.repeat(200));
    let whole = output(&run, &solver(1), ONE_CHUNK).unwrap();
    for threads in [1, 2, 7, 64] {
        assert!(output(&run, &solver(threads), 7).unwrap() == whole);
    }
}

/// A sample with a few bytes replaced by ones that mean something to some reader.
fn garbled() -> impl Strategy<Value = (Format, Vec<u8>)> {
    let place = any::<prop::sample::Index>();
    let replacement = "[0-9 \n\r\t,;\"/#x.{}\\[\\]:é-]{0,3}";
    let edits = prop::collection::vec((place, replacement), 0..6);
    (prop::sample::select(&SAMPLES[..]), edits).prop_map(|((format, text), edits)| {
        let mut text = text.as_bytes().to_vec();
        for (place, new) in edits {
            let at = place.index(text.len());
            text.splice(at..=at, new.bytes());
        }
        (format, text)
    })
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn garbled_input_never_panics_and_reads_alike_in_any_chunks(
        (format, text) in garbled(), is_named: bool, chunk_bytes in 1..40_usize,
    ) {
        let folder = tempfile::tempdir().unwrap();
        let solver = solver(1);
        let format = if is_named { Some(format) } else { None };
        let mut run = run_on(folder.path(), Job::Solvable, format, text);
        run.columns = vec![Column::Case, Column::Board, Column::Status, Column::Error];
        let whole = output(&run, &solver, ONE_CHUNK);
        let chunked = output(&run, &solver, chunk_bytes);
        prop_assert!(!matches!(whole, Err(Error::Internal(_))), "{whole:?}");
        let whole = whole.map_err(|error| error.to_string());
        let chunked = chunked.map_err(|error| error.to_string());
        prop_assert_eq!(whole, chunked);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operation {
    Read,
    Write,
    Sync,
    Rename,
}

/// The one operation that a disk fails.
#[derive(Clone, Copy, Debug)]
struct Failure {
    operation: Operation,
    /// How many operations of that kind succeed first.
    nth: usize,
    /// Whether every later operation fails too, as it would after a crash.
    stays_down: bool,
}

struct FailingDisk {
    failure: Failure,
    /// How many operations of the failure's kind have been attempted.
    seen: AtomicUsize,
}

impl FailingDisk {
    fn new(failure: Failure) -> Arc<Self> {
        let seen = AtomicUsize::new(0);
        Arc::new(Self { failure, seen })
    }

    fn has_failed(&self) -> bool {
        self.seen.load(Ordering::SeqCst) > self.failure.nth
    }

    /// Counts an operation, and returns an error if it is to fail.
    fn attempt(&self, operation: Operation) -> io::Result<()> {
        let is_down = self.failure.stays_down && self.has_failed();
        let is_due = operation == self.failure.operation
            && self.seen.fetch_add(1, Ordering::SeqCst) == self.failure.nth;
        if is_down || is_due {
            Err(io::ErrorKind::StorageFull.into())
        } else {
            Ok(())
        }
    }
}

impl Disk for FailingDisk {
    fn read(&self, source: &mut dyn Read, buffer: &mut [u8]) -> io::Result<usize> {
        // Short reads give many operations to fail.
        let length = buffer.len().min(16);
        self.attempt(Operation::Read)?;
        source.read(&mut buffer[..length])
    }

    fn write(&self, mut file: &File, bytes: &[u8]) -> io::Result<()> {
        // A write that fails leaves half of its bytes behind.
        let (first, second) = bytes.split_at(bytes.len() / 2);
        file.write_all(first)?;
        self.attempt(Operation::Write)?;
        file.write_all(second)
    }

    fn sync(&self, _: &File) -> io::Result<()> {
        self.attempt(Operation::Sync)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.attempt(Operation::Rename)?;
        fs::rename(from, to)
    }
}

/// A run that is tried on failing disks.
struct Scenario<'a> {
    job: Job,
    cases: &'a str,
    output: Output,
    file_name: &'a str,
    shard: Option<Shard>,
}

/// Runs with a chunk for each case, so that there are many operations to fail.
fn execute_on(disk: Arc<FailingDisk>, run: &Run, solver: &Solver) -> Result<()> {
    let resources = Resources {
        threads: 2,
        chunk_bytes: 1,
        disk,
    };
    let plan = Plan::new(run).unwrap();
    plan.execute(solver, &mut io::sink(), &resources, &())?;
    Ok(())
}

/// The text of an output file that may be compressed, if the file exists.
fn written(path: &Path) -> Option<String> {
    let bytes = fs::read(path).ok()?;
    let text = zstd::decode_all(&bytes[..]).unwrap_or(bytes);
    String::from_utf8(text).ok()
}

/// Checks a run on a failing disk, and then resumes it on a sound one. Returns whether the first
/// run got as far as the failure.
fn fail_and_resume(scenario: &Scenario, failure: Failure, solver: &Solver) -> bool {
    let place = format!("{:?}: {failure:?}", scenario.job);
    let folder = tempfile::tempdir().unwrap();
    let mut run = run_on(folder.path(), scenario.job, None, scenario.cases);
    run.output = Some(scenario.output);
    run.destination.shard = scenario.shard;
    let expected = output(&run, solver, ONE_CHUNK).unwrap();

    let path = folder.path().join(scenario.file_name);
    run.destination.file = Some(path.clone());
    run.destination.interval = Duration::ZERO;
    let disk = FailingDisk::new(failure);
    let result = execute_on(disk.clone(), &run, solver);
    let has_failed = disk.has_failed();
    match result {
        Ok(()) => assert_eq!(written(&path), Some(expected.clone()), "{place}"),
        Err(Error::Read { .. } | Error::Write { .. }) => {
            assert!(has_failed, "{place}");
            assert_eq!(written(&path), None, "{place}");
        }
        Err(error) => panic!("{place}: {error:?}"),
    }

    run.destination.unfinished = UnfinishedRun::Resume;
    let sound_disk = FailingDisk::new(Failure {
        nth: usize::MAX,
        ..failure
    });
    execute_on(sound_disk, &run, solver).expect(&place);
    assert_eq!(written(&path), Some(expected), "{place}");

    // Only the cases, the output and a shard's manifest are left.
    let files = if scenario.shard.is_some() { 3 } else { 2 };
    assert_eq!(fs::read_dir(&folder).unwrap().count(), files, "{place}");
    has_failed
}

/// Fails the first operation of each kind, then the second, and so on until the run has no more.
fn fail_every_operation(scenario: &Scenario, solver: &Solver) {
    for operation in [
        Operation::Read,
        Operation::Write,
        Operation::Sync,
        Operation::Rename,
    ] {
        for stays_down in [false, true] {
            let mut failure = Failure {
                operation,
                nth: 0,
                stays_down,
            };
            while fail_and_resume(scenario, failure, solver) {
                failure.nth += 1;
            }
            assert!(failure.nth > 0, "{:?}: {failure:?}", scenario.job);
        }
    }
}

#[test]
fn every_failed_operation_gives_an_error_or_the_right_bytes_and_then_resumes_to_them() {
    let solver = solver(2);
    let squares = "5\n".to_owned() + &"1 2 3 4 5 6 0 7 8\n".repeat(5);
    let scenarios = [
        Scenario {
            job: Job::Solve,
            cases: CSV_SAMPLE,
            output: Output::Csv,
            file_name: "out",
            shard: None,
        },
        Scenario {
            job: Job::Solvable,
            cases: HDU3600_SAMPLE,
            output: Output::Jsonl,
            file_name: "out.zst",
            shard: None,
        },
        Scenario {
            job: Job::Solve,
            cases: &squares,
            output: Output::Judge,
            file_name: "out",
            shard: Shard::new(1, 2).ok(),
        },
        Scenario {
            job: Job::Farthest,
            cases: &squares,
            output: Output::Judge,
            file_name: "out",
            shard: None,
        },
    ];
    for scenario in &scenarios {
        fail_every_operation(scenario, &solver);
    }
}
