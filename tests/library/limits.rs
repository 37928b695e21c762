//! Work under `ulimit`. A limit holds for a whole process, so the test runs itself in a child.

use std::env;
use std::process::Command;

use rustix::process::{Resource, Rlimit, setrlimit};
use slidemill::{Boards, Error, Puzzle, Query, Recipe, Settings, Solver};

use crate::{rectangle, scrambled};

const LIMIT: u64 = 200 << 20;

/// This is set only in a child, where it names the resource to limit.
const VARIABLE: &str = "SLIDEMILL_TEST_LIMIT";

#[test]
fn work_that_is_over_a_process_limit_is_a_memory_error() {
    match env::var(VARIABLE).as_deref() {
        Ok("address space") => work_under_limit(Resource::As),
        Ok(_) => work_under_limit(Resource::Data),
        Err(_) => {
            pass_in_child("address space");
            pass_in_child("data");
        }
    }
}

/// Runs this file's test in a child process, which limits `resource`.
fn pass_in_child(resource: &str) {
    let mut child = Command::new(env::current_exe().unwrap());
    let output = child
        .arg("limits::")
        .env(VARIABLE, resource)
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("ok. 1 passed"), "{output:?}");
}

#[track_caller]
fn assert_refused(error: Option<Error>) {
    let Some(Error::Memory { allowed, .. }) = error else {
        panic!("{error:?} is no memory error");
    };
    assert!(allowed < LIMIT, "{allowed} bytes are allowed");
}

/// Limits this process. Then small jobs must succeed, and large ones must be refused.
fn work_under_limit(resource: Resource) {
    let limit = Rlimit {
        current: Some(LIMIT),
        maximum: Some(LIMIT),
    };
    setrlimit(resource, limit).unwrap();
    for memory in [None, Some(64 << 30)] {
        let mut settings = Settings::default();
        settings.threads = 4.try_into().ok();
        settings.memory = memory;
        settings.cache = None;
        let solver = Solver::new(settings);

        let fifteen = rectangle(4, 4);
        let census = solver.census(&fifteen, Some(14), &()).unwrap();
        assert_eq!(census.counts[14], 30_821);
        assert_refused(solver.census(&fifteen, Some(26), &()).err());

        let eleven = Puzzle::eleven();
        let mut boards = Boards::new();
        boards.push(&eleven, &scrambled(&eleven, 41, 1));
        assert_refused(solver.farthest(&boards, &Query::default(), &()).err());
        let answers = solver.solve(&boards, &Query::default(), &()).unwrap();
        assert!(answers.get(0).steps().is_some());

        let mut recipe = Recipe::new(eleven, 1);
        recipe.depths = vec![40];
        assert_refused(recipe.generate(&solver, &Boards::new(), &()).err());
    }
}
