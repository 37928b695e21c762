//! Runs the command in a folder of its own, with an empty cache.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::Command;

use flate2::write::GzEncoder;
use slidemill::{Settings, Solver};
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_slidemill");

pub struct Sandbox {
    folder: TempDir,
    /// The command's `TMPDIR`, whose name needs quoting. Every run must leave it empty.
    scratch: TempDir,
}

/// A finished run of the command.
#[derive(Default)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
    pub arguments: String,
    /// Whether `out` is the output itself, with no byte replaced.
    pub is_utf8: bool,
}

impl Sandbox {
    pub fn new() -> Self {
        Self {
            folder: TempDir::new().unwrap(),
            scratch: TempDir::with_prefix("scratch space").unwrap(),
        }
    }

    /// A sandbox with copies of the files in a folder of the repository.
    pub fn holding(folder: &str) -> Self {
        let sandbox = Self::new();
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            if entry.path().is_file() {
                fs::copy(entry.path(), sandbox.folder.path().join(entry.file_name())).unwrap();
            }
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names in a folder, sorted. A folder that does not exist has none.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Any program, which finds the command in `$SLIDEMILL`.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.folder)
            .env("SLIDEMILL_CACHE", self.path("cache"));
        command
            .env("SLIDEMILL", BINARY)
            .env("TMPDIR", self.scratch.path());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    /// `arguments` are split as a shell splits them.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn run(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        self.run_with(arguments, input, &[])
    }

    /// Runs the command with more variables in its environment.
    pub fn run_with(
        &self,
        arguments: &str,
        input: impl AsRef<[u8]>,
        variables: &[(&str, &str)],
    ) -> Ran {
        let mut command = assert_cmd::Command::from_std(self.command(arguments));
        let output = command
            .envs(variables.iter().copied())
            .write_stdin(input.as_ref())
            .output()
            .unwrap();
        let is_utf8 = str::from_utf8(&output.stdout).is_ok();
        let out = String::from_utf8_lossy(&output.stdout).into_owned();
        let err = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(!err.contains("panicked"), "{arguments}: {err}");
        assert_eq!(
            fs::read_dir(&self.scratch).unwrap().count(),
            0,
            "{arguments}: temporary files are left"
        );
        Ran {
            code: output.status.code().unwrap(),
            out,
            err,
            arguments: arguments.into(),
            is_utf8,
        }
    }

    /// The output of a run with no input, which must succeed and write UTF-8.
    #[track_caller]
    pub fn out(&self, arguments: &str) -> String {
        let ran = self.run(arguments, "").ok();
        assert!(ran.is_utf8, "{arguments}");
        ran.out
    }

    /// Asserts that a run with no input exits with 2 and says `words`.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, words: &str) {
        self.run(arguments, "").exits(2).says(words);
    }
}

/// Runs the command in a new sandbox.
pub fn run(arguments: &str, input: impl AsRef<[u8]>) -> Ran {
    Sandbox::new().run(arguments, input)
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}: {}", self.arguments, self.err);
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    /// Asserts that standard error has `words`.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(
            self.err.contains(words),
            "{}: {words:?} is not in {:?}",
            self.arguments,
            self.err
        );
        self
    }

    /// Asserts that standard error does not have `words`.
    #[track_caller]
    pub fn never_says(self, words: &str) -> Self {
        assert!(
            !self.err.contains(words),
            "{}: {words:?} is in {:?}",
            self.arguments,
            self.err
        );
        self
    }

    /// The items of a JSON array.
    #[track_caller]
    pub fn json(&self) -> Vec<serde_json::Value> {
        serde_json::from_str(&self.out).expect(&self.err)
    }

    /// A column of CSV output.
    #[track_caller]
    pub fn column(&self, name: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_reader(self.out.as_bytes());
        let headers = reader.headers().unwrap();
        let at = headers
            .iter()
            .position(|header| header == name)
            .expect(name);
        reader
            .records()
            .map(|record| record.unwrap()[at].into())
            .collect()
    }

    /// A column of CSV output whose cells are all whole numbers.
    #[track_caller]
    pub fn numbers(&self, name: &str) -> Vec<usize> {
        let cells = self.column(name);
        cells.iter().map(|cell| cell.parse().unwrap()).collect()
    }
}

pub fn gzip(text: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

pub fn utf16le(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// The extensions of CSV, JSON and, if this build has it, Parquet.
pub fn table_extensions() -> Vec<&'static str> {
    let mut extensions = vec!["csv", "json"];
    if cfg!(feature = "parquet") {
        extensions.push("parquet");
    }
    extensions
}

/// A text with each item on a line of its own.
pub fn lines(items: impl IntoIterator<Item = impl ToString>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string() + "\n")
        .collect()
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
}

/// For tests that call the library: one thread, and no cache.
pub fn solver() -> Solver {
    let mut settings = Settings::default();
    settings.threads = NonZeroUsize::new(1);
    settings.cache = None;
    Solver::new(settings)
}
