//! `show`: a solution, drawn.

use crate::sandbox::{Sandbox, assert_has};

#[test]
fn each_frame_has_the_tile_that_moved_in_brackets() {
    let lines = [
        "solved in 2 steps: DR",
        "",
        " start       1. D        2. R",
        " 1  2  3     1  2  3     1  2  3",
        " 4  _  6     4 [5] 6     4  5  6",
        " 7  5  8     7  _  8     7 [8] _",
    ];
    assert_eq!(
        Sandbox::new().out("show 1 2 3 4 0 6 7 5 8"),
        lines.join("\n") + "\n"
    );
}

#[test]
fn no_color_wins() {
    let has_colour = |variables| {
        Sandbox::new()
            .run_with("show 123406758", "", variables)
            .ok()
            .out
            .contains('\x1b')
    };
    assert!(has_colour(&[("CLICOLOR_FORCE", "1")]));
    assert!(!has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn the_animation_takes_each_tile_to_its_place_in_the_goal() {
    let picture = Sandbox::new().out("show 867254301 --to svg");
    let tiles: Vec<&str> = picture
        .lines()
        .filter(|line| line.contains("<animateTransform"))
        .collect();
    assert_eq!(tiles.len(), 8);
    for line in tiles {
        let (up_to_label, _) = line.split_once("</text>").unwrap();
        let (_, label) = up_to_label.rsplit_once('>').unwrap();
        let home_cell = label.parse::<usize>().unwrap() - 1;
        // A cell is 64 units wide, and the animation's last position ends the line.
        let home = format!(";{} {}\"/></g>", home_cell % 3 * 64, home_cell / 3 * 64);
        assert!(line.ends_with(&home), "{line}");
    }
    assert_has(&picture, &["step 31 of 31"]);
}

#[test]
fn a_board_with_no_solution_is_drawn_alone() {
    let sandbox = Sandbox::new();
    let shown = sandbox.out("show 213456780");
    assert!(shown.starts_with("unsolvable\n\n start\n 2  1  3\n"));
    let hard = "show '0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1' --time-limit 0.01 --memory 8M";
    let ran = sandbox.run(hard, "").exits(1).says("--time-limit");
    assert!(ran.out.starts_with("gave up\n"));
}

#[test]
fn an_invalid_board_is_not_drawn() {
    let sandbox = Sandbox::new();
    let ran = sandbox.run("show 113456780", "").exits(2).says("error: ");
    assert_eq!(ran.out, "");
}
