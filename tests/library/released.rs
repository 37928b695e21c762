//! What a release has fixed: names, and the boards of a seed.

use std::str::FromStr;

use slidemill::{
    Boards, Column, Format, GenerateRun, GradeColumn, Job, Notation, Output, Recipe, Requirement,
    Status, Verdict,
};

use crate::{rectangle, solver};

/// Each of the `names` parses into a value whose name it is.
fn assert_names<T: FromStr<Err: std::fmt::Debug>>(name_of: fn(T) -> &'static str, names: &str) {
    for name in names.split_whitespace() {
        assert_eq!(name_of(name.parse().unwrap()), name);
    }
}

#[test]
fn named_values_keep_their_names() {
    assert_names(
        Column::name,
        "file case board puzzle status steps farthest moves best_moves solutions lower_bound nodes
         seconds error",
    );
    assert_names(
        GradeColumn::name,
        "case board verdict steps optimal_steps excess detail file error legal_steps final_board
         tiles_home remaining_steps first_mistake",
    );
    assert_names(
        Format::name,
        "hdu3095 aoj0190 uva10085 hdu3600 uva10181 poj1077 uva652 grid lines csv jsonl tsv json
         parquet counted",
    );
    assert_names(Output::name, "csv jsonl judge tsv json parquet");
    assert_names(Job::name, "solve farthest solvable");
    assert_names(Notation::name, "blank tile numbered number");
    assert_names(Requirement::name, "valid optimal canonical");
    assert_names(
        Verdict::name,
        "correct not_optimal not_canonical illegal_move wrong missing invalid gave_up unreadable",
    );

    let statuses = [
        Status::Solved,
        Status::Solvable,
        Status::Unsolvable,
        Status::OverLimit,
        Status::GaveUp,
        Status::Invalid,
        Status::Approximate,
    ];
    assert_eq!(
        statuses.map(Status::name).join(" "),
        "solved solvable unsolvable over_limit gave_up invalid approximate"
    );
}

#[test]
fn seeded_boards_stay_the_same() {
    let solver = solver(2);
    let mut recipe = Recipe::new(rectangle(3, 3), 4);
    recipe.seed = 7;
    recipe.depths = vec![10, 11];
    let made = recipe.generate(&solver, &Boards::new(), &()).unwrap();
    assert_eq!(made.tiles[..9], [1, 3, 4, 7, 2, 0, 5, 8, 6]);
    assert_eq!(made.steps[0], Some(11));

    let mut run = GenerateRun::new(recipe);
    run.format = Some(Format::Lines);
    let mut text = Vec::new();
    run.execute(&solver, &mut text, &()).unwrap();
    assert!(text.starts_with(b"1 3 4/7 2 0/5 8 6\n"));
}
