//! What `scripts/fuzz.sh` runs. An input that it finds a fault with belongs in the test below.

use std::io::sink;
use std::time::Duration;

use slidemill::{
    Error, Format, Job, Output, Requirement, Run, Settings, Solver, Template, VerifyRun,
};

/// Reads the bytes as cases, or as answers. The last byte chooses how. No input may cause a panic.
pub fn read_somehow(data: &[u8]) {
    use Format::*;

    let Some((&choice, text)) = data.split_last() else {
        return;
    };
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let mut settings = Settings::default();
    (settings.threads, settings.memory, settings.cache) = (1.try_into().ok(), Some(1 << 22), None);
    let solver = Solver::new(settings);

    let formats = [
        Hdu3095, Aoj0190, Uva10085, Hdu3600, Uva10181, Poj1077, Uva652, Grid, Lines, Csv, Jsonl,
        Json, Counted,
    ];
    let error = if choice < 192 {
        let mut run = Run::new(if choice & 16 == 0 {
            Job::Solvable
        } else {
            Job::Solve
        });
        run.input.files.push(file.path().into());
        run.input.format = formats.get(usize::from(choice % 16)).copied();
        run.input.blank = [(13, "3"), (14, "#")]
            .iter()
            .find(|mark| mark.0 == choice % 16)
            .map(|mark| mark.1.into());
        run.input.puzzle.shape = (choice & 32 != 0).then(|| "2x3".parse().unwrap());
        run.output = Some([Output::Csv, Output::Jsonl, Output::Judge][usize::from(choice / 64)]);
        run.input.encoding = match choice % 16 {
            9 if choice & 32 != 0 => "gbk".parse().unwrap(),
            8 if choice & 32 != 0 => "utf-16le".parse().unwrap(),
            _ => Default::default(),
        };
        run.max_steps = Some(slidemill::Limit::AtMost(8));
        run.execute(&solver, &mut sink(), &()).err()
    } else {
        let cases =
            ["boards.csv", "eleven.in", "farthest.in", "solvable.in"].get(usize::from(choice % 8));
        let mut run = match cases {
            Some(name) => VerifyRun::new(format!("data/{name}").into(), Some(file.path().into())),
            None => VerifyRun::new(file.path().into(), None),
        };
        run.extract = (choice & 8 != 0).then(|| "auto".parse().unwrap());
        run.template =
            (choice & 48 == 48).then(|| Template::new("{case}: {moves}", Some("-1")).unwrap());
        (run.require, run.time_limit) = (
            Some(Requirement::Valid),
            slidemill::Limit::AtMost(Duration::from_millis(10)),
        );
        run.execute(&solver, &mut sink(), &()).err()
    };
    assert!(!matches!(error, Some(Error::Internal(_))), "{error:?}");
}

#[test]
fn awkward_inputs_cause_no_panic_however_they_are_read() {
    for text in ["", "0", "\"", "1 1\n\n", "{}\n[", "\u{feff}-1"] {
        (0..=u8::MAX).for_each(|choice| read_somehow(&[text.as_bytes(), &[choice]].concat()));
    }
}
