//! Whole runs on a disk that fails, and in chunks that end at every offset.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use proptest::prelude::*;

use super::Resources;
use crate::base::disk::Disk;
use crate::base::{Error, Result};
use crate::columns::Column;
use crate::engine::solver::{Job, Settings, Solver};
use crate::engine::testing::seeded;
use crate::read::Format;
use crate::run::{Run, Shard};
use crate::write::Output;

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
    (
        Format::Hdu3600,
        "2\n1 2\n0 3\n1 0\n2 1 oops 3 0\n3 1 2 3 4 5 6 7 0 8\n0\n",
    ),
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
    (
        Format::Csv,
        "note,board\r\n\"a\r\n\"\"b\"\",\n\",123456708\r\n\r\n5\" disk,1 2/0 3\r\n\"\",bad\r\nx,123456078,surplus\r\n",
    ),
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
    })
}

fn run_on(folder: &Path, job: Job, format: Option<Format>, text: impl AsRef<[u8]>) -> Run {
    let mut run = Run::new(job);
    fs::write(folder.join("cases"), text).unwrap();
    (run.input.files, run.input.format) = (vec![folder.join("cases")], format);
    run
}

fn output(run: &Run, solver: &Solver, chunk_bytes: usize) -> Result<String> {
    let (mut text, resources) = (
        Vec::new(),
        Resources {
            chunk_bytes,
            ..Resources::new(solver.threads())
        },
    );
    super::answer::Plan::new(run)?.execute(solver, &mut text, &resources, &())?;
    Ok(String::from_utf8_lossy(&text).into())
}

#[test]
fn chunks_may_end_at_any_offset() {
    let (folder, solver) = (tempfile::tempdir().unwrap(), solver(2));
    for (format, text) in SAMPLES {
        let mut run = run_on(folder.path(), Job::Solve, Some(format), text);
        run.columns = vec![Column::Case, Column::Board, Column::Moves, Column::Error];
        let whole = output(&run, &solver, 1 << 20).unwrap();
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
    let whole = output(&run, &solver(1), 1 << 20).unwrap();
    for threads in [1, 2, 7, 64] {
        assert!(output(&run, &solver(threads), 7).unwrap() == whole);
    }
}

/// A sample with a few bytes replaced by ones that mean something to some reader.
fn garbled() -> impl Strategy<Value = (Format, Vec<u8>)> {
    let edits = prop::collection::vec(
        (
            any::<prop::sample::Index>(),
            "[0-9 \n\r\t,;\"/#x.{}\\[\\]:é-]{0,3}",
        ),
        0..6,
    );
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
        let (folder, solver) = (tempfile::tempdir().unwrap(), solver(1));
        let mut run = run_on(folder.path(), Job::Solvable, is_named.then_some(format), text);
        run.columns = vec![Column::Case, Column::Board, Column::Status, Column::Error];
        let [whole, chunked] = [1 << 20, chunk_bytes].map(|bytes| output(&run, &solver, bytes));
        prop_assert!(!matches!(whole, Err(Error::Internal(_))), "{whole:?}");
        prop_assert_eq!(whole.map_err(|error| error.to_string()), chunked.map_err(|error| error.to_string()));
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operation {
    Read,
    Write,
    Sync,
    Rename,
}

/// Fails the `nth` operation of one kind. If it `stays_down`, all writing fails from then on, as
/// it would after a crash.
struct FailingDisk {
    operation: Operation,
    nth: usize,
    stays_down: bool,
    seen: AtomicUsize,
}

impl FailingDisk {
    fn has_failed(&self) -> bool {
        self.seen.load(Ordering::SeqCst) > self.nth
    }

    fn attempt(&self, operation: Operation) -> io::Result<()> {
        let is_down = self.stays_down && self.has_failed();
        let is_due =
            operation == self.operation && self.seen.fetch_add(1, Ordering::SeqCst) == self.nth;
        if is_down || is_due {
            Err(io::ErrorKind::StorageFull.into())
        } else {
            Ok(())
        }
    }
}

impl Disk for FailingDisk {
    fn read(&self, source: &mut dyn Read, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(16);
        self.attempt(Operation::Read)
            .and_then(|()| source.read(&mut buffer[..length]))
    }

    fn write(&self, mut file: &File, bytes: &[u8]) -> io::Result<()> {
        // A write that fails leaves half of its bytes behind.
        let (first, second) = bytes.split_at(bytes.len() / 2);
        file.write_all(first)
            .and_then(|()| self.attempt(Operation::Write))
            .and_then(|()| file.write_all(second))
    }

    fn sync(&self, _: &File) -> io::Result<()> {
        self.attempt(Operation::Sync)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.attempt(Operation::Rename)
            .and_then(|()| fs::rename(from, to))
    }
}

#[test]
fn every_failed_operation_gives_an_error_or_the_right_bytes_and_then_resumes_to_them() {
    let solver = solver(2);
    let squares = "5\n".to_owned() + &"1 2 3 4 5 6 0 7 8\n".repeat(5);
    for (job, text, output_format, name, shard) in [
        (Job::Solve, SAMPLES[7].1, Output::Csv, "out", None),
        (Job::Solvable, SAMPLES[2].1, Output::Jsonl, "out.zst", None),
        (
            Job::Solve,
            &squares,
            Output::Judge,
            "out",
            Shard::new(1, 2).ok(),
        ),
        (Job::Farthest, &squares, Output::Judge, "out", None),
    ] {
        let operations = [
            Operation::Read,
            Operation::Write,
            Operation::Sync,
            Operation::Rename,
        ];
        for (operation, stays_down) in operations
            .into_iter()
            .flat_map(|kind| [(kind, false), (kind, true)])
        {
            for nth in 0.. {
                let folder = tempfile::tempdir().unwrap();
                let mut run = run_on(folder.path(), job, None, text);
                (run.output, run.destination.shard) = (Some(output_format), shard);
                let key = output(&run, &solver, 1 << 20).unwrap();
                let path = folder.path().join(name);
                (run.destination.file, run.destination.interval) =
                    (Some(path.clone()), Duration::ZERO);
                let written = || {
                    let bytes = fs::read(&path).ok()?;
                    String::from_utf8(zstd::decode_all(&bytes[..]).unwrap_or(bytes)).ok()
                };
                let place = format!("{job:?}: {operation:?} {nth}, {stays_down}");
                let attempt = |run: &Run, operation, nth| {
                    let disk = Arc::new(FailingDisk {
                        operation,
                        nth,
                        stays_down,
                        seen: 0.into(),
                    });
                    let resources = Resources {
                        threads: 2,
                        chunk_bytes: 1,
                        disk: disk.clone(),
                    };
                    (
                        super::answer::Plan::new(run).unwrap().execute(
                            &solver,
                            &mut io::sink(),
                            &resources,
                            &(),
                        ),
                        disk.has_failed(),
                    )
                };

                let (result, has_failed) = attempt(&run, operation, nth);
                assert!(
                    matches!(
                        result,
                        Ok(_) | Err(Error::Read { .. } | Error::Write { .. })
                    ),
                    "{place}: {result:?}"
                );
                assert_eq!(written(), result.is_ok().then(|| key.clone()), "{place}");
                run.destination.unfinished = super::UnfinishedRun::Resume;
                attempt(&run, operation, usize::MAX).0.expect(&place);
                assert_eq!(written(), Some(key), "{place}");
                assert_eq!(
                    fs::read_dir(&folder).unwrap().count(),
                    2 + usize::from(shard.is_some()),
                    "{place}"
                );
                if !has_failed {
                    assert!(nth > 0 && result.is_ok(), "{place}");
                    break;
                }
            }
        }
    }
}
