//! Work under `ulimit`. A limit holds for a whole process, so the test runs itself in a child.

use std::process::Command;

use rustix::process::{Resource, Rlimit, setrlimit};
use slidemill::{Boards, Error, Puzzle, Query, Recipe, Settings, Solver};

use crate::{rectangle, scrambled};

const LIMIT: u64 = 200 << 20;
const VARIABLE: &str = "SLIDEMILL_TEST_LIMIT";

#[test]
fn work_that_is_over_a_process_limit_is_a_memory_error() {
    let resource = match std::env::var(VARIABLE).as_deref() {
        Ok("address space") => Resource::As,
        Ok(_) => Resource::Data,
        Err(_) => {
            for limit in ["address space", "data"] {
                let mut child = Command::new(std::env::current_exe().unwrap());
                let output = child.arg("limits::").env(VARIABLE, limit).output().unwrap();
                assert!(
                    String::from_utf8_lossy(&output.stdout).contains("ok. 1 passed"),
                    "{output:?}"
                );
            }
            return;
        }
    };
    setrlimit(
        resource,
        Rlimit {
            current: Some(LIMIT),
            maximum: Some(LIMIT),
        },
    )
    .unwrap();
    for memory in [None, Some(64 << 30)] {
        let mut settings = Settings::default();
        (settings.threads, settings.memory, settings.cache) = (4.try_into().ok(), memory, None);
        let (solver, fifteen, eleven) = (Solver::new(settings), rectangle(4, 4), Puzzle::eleven());
        let assert_refused = |error: Option<Error>| {
            assert!(
                matches!(
                    error,
                    Some(Error::Memory {
                        allowed: ..LIMIT,
                        ..
                    })
                ),
                "{error:?}"
            );
        };
        assert_eq!(
            solver.census(&fifteen, Some(14), &()).unwrap().counts[14],
            30_821
        );
        assert_refused(solver.census(&fifteen, Some(26), &()).err());

        let mut boards = Boards::new();
        boards.push(&eleven, &scrambled(&eleven, 41, 1));
        assert_refused(solver.farthest(&boards, &Query::default(), &()).err());
        assert!(
            solver
                .solve(&boards, &Query::default(), &())
                .unwrap()
                .get(0)
                .steps()
                .is_some()
        );

        let mut recipe = Recipe::new(eleven, 1);
        recipe.depths = vec![40];
        assert_refused(recipe.generate(&solver, &Boards::new(), &()).err());
    }
}
