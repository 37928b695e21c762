use super::detect;
use crate::engine::solver::Job;
use crate::read::cases::head::{Extent, Head};
use crate::read::{Hints, Input, JudgeText};

const DIAMOND: &str = "0\n1 2 3\n4 5 6 7 8\n9 10 11\n0\n";
const GRID: &str = "1 2 3\n4 0 6\n7 5 8\n";
const FLAT: &str = "1 2 3 4 0 6 7 5 8\n";
const FIFTEEN: &str = "1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 0 15\n";

/// The format's name, `wait` if more must be seen, or `error`.
fn detected(text: &str, extent: Extent, hints: &Hints) -> &'static str {
    let text = text
        .replace("DIAMOND", DIAMOND)
        .replace("GRID", GRID)
        .replace("FLAT", FLAT)
        .replace("FIFTEEN", FIFTEEN);
    match detect(&Head::new(text.as_bytes(), extent, hints)) {
        Ok(Some(layout)) => layout.format.name(),
        Ok(None) => "wait",
        Err(_) => "error",
    }
}

#[test]
fn whole_inputs() {
    let hints = Input::default().hints().unwrap();
    for (text, format) in [
        ("{\"board\":\"123406758\"}\n", "jsonl"),
        ("# note\n{ \"board\": [1,2,0,3] }\n", "jsonl"),
        ("[\n {\"board\":\"123406758\"}\n]\n", "json"),
        ("{\n \"board\": 123406758\n}\n", "json"),
        ("{\"board\": [1, 2,\n 0, 3]}\n", "json"),
        ("{\"board\": oops\n{\"board\": 123406758}\n", "jsonl"),
        ("[[1,2,0,3],[1,0,3,2]]\n", "json"),
        ("[\n [1,2,0,3],\n [1,0,3,2],\n [0,1,3,2]\n]\n", "json"),
        ("[\n 1,\n 2,\n 0,\n 3\n]\n", "json"),
        ("[[1,2,3],\n [4,0,6],\n [7,5,8]]\n", "grid"),
        ("Test 1:\nFIFTEEN", "grid"),
        (
            "1,2,3,4\n5,6,7,8\n9,10,11,12\n13,14,0,15\n2,1,3,4\n5,6,7,8\n9,10,11,12\n13,14,0,15\n",
            "grid",
        ),
        ("123\n406\n758\n", "grid"),
        ("2 3\n1 2 3\n4 0 5\n0 0\n", "hdu3600"),
        ("DIAMOND-1\n", "aoj0190"),
        ("DIAMOND", "aoj0190"),
        ("7\nDIAMOND", "hdu3095"),
        ("1\n0 1 2 3 4 5 6 7 8 9 10 11 0\n", "hdu3095"),
        ("0 1 2 3 4 5 6 7 8 9 10 11 0\n-1\n", "aoj0190"),
        ("id,board\n1,123406758\n", "csv"),
        ("Week 3\n\nid;state\n1;FLAT", "csv"),
        ("start\nFLAT", "csv"),
        ("0,1,2,3\n1,2,0,3\n", "error"),
        ("id,0,1,2,3\na,1,2,0,3\n", "csv"),
        ("a,FLATb,FLAT", "csv"),
        ("id,board\n", "csv"),
        ("id,board\n1,oops\n", "csv"),
        ("a,b\nx,y\n", "error"),
        ("2\nGRIDGRID", "uva652"),
        ("3\nGRIDGRIDGRID", "uva652"),
        ("3\nGRID", "grid"),
        ("3\nGRID3\nGRID", "grid"),
        ("3\nGRID0\n", "hdu3600"),
        ("1\nFIFTEEN", "uva10181"),
        ("4\nFIFTEEN", "grid"),
        ("GRID\nGRID", "grid"),
        ("2 3\n1 2 3\n4 0 5\n", "grid"),
        ("1 2 3\n4 5 6\n7 7 0\n", "grid"),
        ("FLAT", "lines"),
        ("# boards\nFLAT", "lines"),
        ("1 FLAT2 FLAT", "lines"),
        ("0,1,2,3\n", "lines"),
        ("[[1,2],[0,3]]\n", "lines"),
        ("l 2 3 4 0 6 7 5 8\nFLAT", "lines"),
        ("l23406758\n123406758\n", "lines"),
        ("1,2,3,O\n1,2,0,3\n", "lines"),
        ("1 2 3 4\n5 6 7 8\n9 10 11 12\n13 14 15 15\n", "grid"),
        ("1,2,3,4,S,6,7,8,0\n", "lines"),
        ("what\n", "lines"),
        ("\n", "lines"),
    ] {
        assert_eq!(detected(text, Extent::Whole, &hints), format, "{text:?}");
    }
}

#[test]
fn inputs_whose_answers_are_judge_text() {
    for (job, text, format) in [
        (Job::Solve, "FLAT", "poj1077"),
        (Job::Solve, "123406758\n", "poj1077"),
        (Job::Solve, "1\nGRID", "uva652"),
        (Job::Farthest, "1\nGRID", "uva10085"),
        (Job::Farthest, "3\nGRID", "uva10085"),
        (Job::Solvable, "3\nGRID", "hdu3600"),
        (Job::Solve, "4\nFIFTEEN", "uva10181"),
        (Job::Solve, "0\n", "hdu3095"),
        (Job::Solve, "-1\n", "aoj0190"),
        (Job::Solvable, "0\n", "hdu3600"),
        (Job::Solvable, "FLAT", "lines"),
    ] {
        let hints = Hints {
            job,
            judge_text: JudgeText::Written,
            ..Input::default().hints().unwrap()
        };
        assert_eq!(detected(text, Extent::Whole, &hints), format, "{text:?}");
    }
}

#[test]
fn what_a_slow_pipe_has_given_so_far() {
    let hints = Input::default().hints().unwrap();
    for (text, format) in [
        ("", "wait"),
        ("1 2 3 4 0", "wait"),
        ("FLAT", "lines"),
        ("0 1/2 3\n", "lines"),
        ("123456708\n", "lines"),
        ("0,1,2,3,4,5,6,7,8\n", "wait"),
        ("0,1,2,3,4,5,6,7,8\n1,0,2,3,4,5,6,7,8\n", "error"),
        ("1 2 0 3\n", "wait"),
        ("id,board\n", "wait"),
        ("id,board\n1,FLAT", "csv"),
        ("{\"board\":\"123406758\"}\n", "jsonl"),
        ("{\"seed\":7}\n", "wait"),
        ("3\nGRID", "wait"),
        ("3\nGRID3\nGRID", "grid"),
        ("5\nGRIDGRID", "uva652"),
        ("9\nDIAMOND", "hdu3095"),
        ("oops\n", "wait"),
        ("1\n1\n0 2 3\n4 5 6 7 8\n", "wait"),
        ("1\n0 2 3\n", "wait"),
        ("2\n1 2 3 x 5 6 4 7 8\n", "wait"),
        ("n,0,1,2,3,4,5,6,7,8\n", "wait"),
    ] {
        assert_eq!(detected(text, Extent::SoFar, &hints), format, "{text:?}");
    }
}

#[test]
fn the_first_part_of_a_long_input() {
    let hints = Input::default().hints().unwrap();
    let rows = format!("{}\n", "7 ".repeat(500)).repeat(70);
    for (text, format) in [
        ("{\"board\":\"123406758\",\"note\":\"and so", "wait"),
        ("note,board\n\"and\nso", "wait"),
        ("3\nGRID3\nGRID", "hdu3600"),
        ("2 FLAT", "lines"),
        (&format!("500\n{rows}"), "hdu3600"),
        (&rows, "grid"),
    ] {
        assert_eq!(detected(text, Extent::Part, &hints), format, "{text:.50?}");
    }
}
