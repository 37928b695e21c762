//! A caller can match on each mistake, and learn which options would put it right.

use std::io::sink;

use slidemill::{
    CensusRun, Column, Effort, EffortOption, Error, Goal, Job, OptionName, OptionsError, Output,
    OutputError, Run, Spelling,
};

use crate::{rectangle, solver};

/// The error of a run over the sample boards, once `change` has set its options.
fn error_of(job: Job, change: impl FnOnce(&mut Run)) -> Error {
    let mut run = Run::new(job);
    run.input.files.push("data/boards.csv".into());
    change(&mut run);
    run.execute(&solver(2), &mut sink(), &()).unwrap_err()
}

#[test]
fn options_at_odds_name_themselves() {
    let error = error_of(Job::Solve, |run| {
        run.input.puzzle.goal = Some(Goal::First.into());
        run.input.goal_column = Some("target".into());
    });
    assert!(matches!(error, Error::Options(OptionsError::TwoGoals)) && error.is_mistake());
    assert!(
        error
            .message()
            .options()
            .eq([OptionName::Goal, OptionName::GoalColumn])
    );
    assert!(
        error
            .to_string()
            .starts_with("--goal and --goal-column both")
    );
    assert!(
        error
            .message()
            .spelled(Spelling::Keywords)
            .starts_with("goal and goal_column both")
    );

    let error = error_of(Job::Farthest, |run| {
        run.effort = EffortOption::Level(Effort::new(1).unwrap())
    });
    assert!(matches!(
        error,
        Error::Options(OptionsError::OnlyForSolve {
            option: OptionName::Effort,
            job: "farthest"
        })
    ));

    let error = error_of(Job::Solvable, |run| run.columns = vec![Column::Moves]);
    assert!(matches!(
        error,
        Error::Options(OptionsError::NoSuchColumn {
            column: "moves",
            ..
        })
    ));
}

#[test]
fn a_mistake_about_an_input_has_its_name() {
    let error = error_of(Job::Solve, |run| run.output = Some(Output::Judge));
    let Error::Output(OutputError::NoJudge { file, format, .. }) = error else {
        panic!("{error:?}")
    };
    assert_eq!(file, "data/boards.csv");
    assert_eq!(format, "csv");
}

#[test]
fn accidents_and_limits_are_no_mistakes() {
    let error = error_of(Job::Solve, |run| run.input.files = vec!["absent".into()]);
    assert!(!error.is_mistake());
    let Error::Read { file, source, .. } = error else {
        panic!("{error:?}")
    };
    assert_eq!(file, "absent");
    assert_eq!(source.kind(), std::io::ErrorKind::NotFound);

    let error = CensusRun::new(rectangle(5, 5))
        .to_batch(&solver(2), &())
        .unwrap_err();
    assert!(error.is_out_of_memory() && !error.is_mistake());
    assert!(matches!(error, Error::Memory { needed, allowed, .. } if needed > allowed as f64));
}
