//! What `scripts/fuzz.sh` runs. An input that it finds a fault with belongs in the test below.

use std::fs;
use std::io::sink;
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use slidemill::{
    Error, Format, Job, Limit, Output, Requirement, Run, Settings, Solver, Template, VerifyRun,
};

const FORMATS: [Format; 13] = [
    Format::Hdu3095,
    Format::Aoj0190,
    Format::Uva10085,
    Format::Hdu3600,
    Format::Uva10181,
    Format::Poj1077,
    Format::Uva652,
    Format::Grid,
    Format::Lines,
    Format::Csv,
    Format::Jsonl,
    Format::Json,
    Format::Counted,
];

/// The files in `data` whose cases the text may be the answers to.
const CASE_FILES: [&str; 4] = ["boards.csv", "eleven.in", "farthest.in", "solvable.in"];

// The last byte of an input chooses the options. Its top two bits choose among three outputs of
// a run that answers cases, and a run that grades answers. The other six bits depend on the run.
const RUN_SHIFT: u8 = 6;

// The bits of a run that answers cases.
const FORMAT_BITS: u8 = 0b00_1111;
const SOLVE_BIT: u8 = 0b01_0000;
const SHAPE_BIT: u8 = 0b10_0000;

// The bits of a run that grades answers.
const CASE_FILE_BITS: u8 = 0b00_0111;
const EXTRACT_BIT: u8 = 0b00_1000;
const TEMPLATE_BITS: u8 = 0b11_0000;

/// Reads the bytes as cases, or as answers. The last byte chooses how. No input may cause a panic.
pub fn read_somehow(data: &[u8]) {
    let Some((&choice, text)) = data.split_last() else {
        return;
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();

    let mut settings = Settings::default();
    settings.threads = NonZeroUsize::new(1);
    settings.memory = Some(1 << 22);
    settings.cache = None;
    let solver = Solver::new(settings);

    let outputs = [Output::Csv, Output::Jsonl, Output::Judge];
    let error = if let Some(&output) = outputs.get(usize::from(choice >> RUN_SHIFT)) {
        let run = answering_run(file.path(), choice, output);
        run.execute(&solver, &mut sink(), &()).err()
    } else {
        let run = grading_run(file.path(), choice);
        run.execute(&solver, &mut sink(), &()).err()
    };
    assert!(!matches!(error, Some(Error::Internal(_))), "{error:?}");
}

/// A run that reads `file` as cases.
fn answering_run(file: &Path, choice: u8, output: Output) -> Run {
    let job = if choice & SOLVE_BIT != 0 {
        Job::Solve
    } else {
        Job::Solvable
    };
    let mut run = Run::new(job);
    run.input.files.push(file.into());
    run.output = Some(output);
    run.max_steps = Some(Limit::AtMost(8));

    // The three numbers past the list leave the format to detection. Two of them name a blank.
    let format_number = usize::from(choice & FORMAT_BITS);
    run.input.format = FORMATS.get(format_number).copied();
    if format_number == FORMATS.len() {
        run.input.blank = Some("3".into());
    } else if format_number == FORMATS.len() + 1 {
        run.input.blank = Some("#".into());
    }

    if choice & SHAPE_BIT != 0 {
        run.input.puzzle.shape = Some("2x3".parse().unwrap());
        // The byte has no bit to spare, so this one also gives two formats an encoding.
        match run.input.format {
            Some(Format::Csv) => run.input.encoding = "gbk".parse().unwrap(),
            Some(Format::Lines) => run.input.encoding = "utf-16le".parse().unwrap(),
            _ => {}
        }
    }
    run
}

/// A run that reads `file` as answers.
fn grading_run(file: &Path, choice: u8) -> VerifyRun {
    let mut run = match CASE_FILES.get(usize::from(choice & CASE_FILE_BITS)) {
        Some(name) => VerifyRun::new(format!("data/{name}").into(), Some(file.into())),
        // The file holds the cases as well as their answers.
        None => VerifyRun::new(file.into(), None),
    };
    if choice & EXTRACT_BIT != 0 {
        run.extract = Some("auto".parse().unwrap());
    }
    if choice & TEMPLATE_BITS == TEMPLATE_BITS {
        run.template = Some(Template::new("{case}: {moves}", Some("-1")).unwrap());
    }
    run.require = Some(Requirement::Valid);
    run.time_limit = Limit::AtMost(Duration::from_millis(10));
    run
}

#[test]
fn awkward_inputs_cause_no_panic_however_they_are_read() {
    for text in ["", "0", "\"", "1 1\n\n", "{}\n[", "\u{feff}-1"] {
        for choice in 0..=u8::MAX {
            read_somehow(&[text.as_bytes(), &[choice]].concat());
        }
    }
}
