//! A caller can match on each mistake, and learn which options would put it right.

use std::io::sink;

use slidemill::{
    AmbiguityError, CaseColumnsError, CaseReader, CensusRun, Column, ContentError, Effort,
    EffortOption, Error, Goal, Input, Job, MiscountError, OptionName, OptionsError, Output,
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
        run.effort = Some(EffortOption::Level(Effort::new(1).unwrap()))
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

/// The first error that comes of reading all the cases of some `text`.
fn error_in(text: &[u8], input: &Input) -> Error {
    match CaseReader::new(text, "cases", input) {
        Ok(mut reader) => reader.find_map(Result::err).unwrap(),
        Err(error) => error,
    }
}

/// The line and the cause of the fault that spoils some `text`.
fn fault_in(text: &str, input: &Input) -> (u64, ContentError) {
    match error_in(text.as_bytes(), input) {
        Error::Input { line, cause, .. } => (line, cause),
        error => panic!("{error:?}"),
    }
}

#[test]
fn a_fault_in_an_input_has_its_line_and_its_cause() {
    let mut input = Input::default();
    let (line, cause) = fault_in("id,board\n1,1 0/2 3\n2,\"1 2/0 3\n", &input);
    assert_eq!(line, 3);
    assert_eq!(cause, ContentError::UnclosedQuote);

    let (line, cause) = fault_in("# 2x8\n1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15\n", &input);
    assert_eq!(line, 1);
    assert!(matches!(
        cause,
        ContentError::Ambiguous {
            cause: AmbiguityError::MentionedShape {
                rows: 2,
                cols: 8,
                ..
            }
        }
    ));

    input.board_column = Some("start".into());
    let (_, cause) = fault_in("id,board\n1,1 0/2 3\n", &input);
    assert!(cause.message().options().eq([OptionName::BoardColumn]));
    assert!(matches!(
        cause,
        ContentError::CaseColumns { cause: CaseColumnsError::NoSuchColumn { name, .. } } if name == "start"
    ));
}

#[test]
fn a_miscount_has_its_numbers() {
    let mut input = Input::default();
    input.format = Some("uva652".parse().unwrap());
    let error = error_in(b"2\n1 2 3 4 5 6 7 x 8\n", &input);
    assert!(matches!(
        error,
        Error::Miscount(MiscountError::WrongCount { count, cases: 1, .. }) if count == "2"
    ));
}

#[test]
fn text_that_cannot_be_read_names_the_option_for_its_encoding() {
    let utf16 = b"1\0 \x002\0/\x003\0 \x000\0\n\0";
    let error = error_in(utf16, &Input::default());
    assert!(matches!(error, Error::Read { .. }));
    assert_eq!(error.message().options().next(), Some(OptionName::Encoding));
}
