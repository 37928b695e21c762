//! What makes two runs the same, so that one may resume the other or be merged with it.
//!
//! Checkpoints and manifests store an identity. So a key or a value that a release has written
//! must not change.
//!
//! The keys are flags, or phrases such as "the list of files". They read as English because the
//! message for two runs that differ quotes them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::digest::Digest;
use super::given::{Given, given_options};
use super::{EffortOption, Resources};
use crate::base::observer::Relay;
use crate::base::{Error, Observer, OptionName, Result};
use crate::engine::puzzle::Metric;
use crate::read::{CaseFile, DataFile, Hints, Input, file_size};
use crate::write::Output;

/// The stored key of the command.
const COMMAND: &str = "the command";
/// The stored value of a flag that takes none.
pub(super) const SWITCH: &str = "given";
/// What a message shows as the value of an option that a run lacks.
const NOT_GIVEN: &str = "not given";

/// All that the results of a run depend on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Identity {
    /// The command and each option that was given. One that is added later must be left out
    /// when it has its default, so that older checkpoints still match.
    options: BTreeMap<String, String>,
    /// Each input's digest, or `None` for a pipe.
    inputs: Vec<Option<Digest>>,
}

impl Identity {
    /// The identity of a `command` with these `options`. An option whose default depends on the
    /// release, or on another option, must have been filled in.
    pub(super) fn new(command: &str, options: &impl Serialize) -> Self {
        let mut identity = Self::of_command(command);
        for (flag, given) in given_options(options) {
            match given {
                Given::Switch => identity.set(flag, Some(SWITCH)),
                Given::Value(value) => identity.set(flag, Some(value)),
            }
        }
        identity
    }

    /// The identity of a `command` with no options.
    pub(super) fn of_command(command: &str) -> Self {
        let mut identity = Self::default();
        identity.set(COMMAND, Some(command));
        identity
    }

    pub(super) fn is_of_command(&self, command: &str) -> bool {
        self.options
            .get(COMMAND)
            .is_some_and(|name| name == command)
    }

    pub(super) fn has(&self, option: OptionName) -> bool {
        self.options.contains_key(&option.to_string())
    }

    /// The name of the format that the run writes, or empty text if it records none. For `generate`
    /// that may be a format of cases, such as a grid.
    pub(super) fn format_name(&self) -> &str {
        self.options
            .get(&OptionName::To.to_string())
            .map_or("", String::as_str)
    }

    /// The format that the run writes, if that is one of the formats of results.
    pub(super) fn output(&self) -> Option<Output> {
        self.format_name().parse().ok()
    }

    /// Records an option, or a fact that no option states. With no `value`, nothing changes.
    pub(super) fn set(&mut self, key: impl ToString, value: Option<impl ToString>) {
        if let Some(value) = value {
            self.options.insert(key.to_string(), value.to_string());
        }
    }

    /// Leaves out an option that has been given its default value.
    pub(super) fn unset(&mut self, option: OptionName) {
        self.options.remove(&option.to_string());
    }

    /// Records what the rows take from an `input` besides its contents. `names_files` says whether
    /// a column has the names of its files.
    pub(super) fn set_input(&mut self, input: &Input, names_files: bool) -> Result<()> {
        let files = input.data_files()?;
        if names_files {
            self.set_file_names("the list of files", &files);
        }
        self.set_folders("the hash of the names of folders", &files);
        self.set(OptionName::Goal, input.goal_text()?);
        self.set_metric(input.puzzle.resolved_metric());
        Ok(())
    }

    /// Records the metric, unless it is the usual one.
    pub(super) fn set_metric(&mut self, metric: Metric) {
        if metric != Metric::Single {
            self.set(OptionName::Metric, Some(metric.name()));
        }
    }

    /// Records the paths of some files under this `key`.
    pub(super) fn set_file_names(&mut self, key: &str, files: &[DataFile]) {
        let names: Vec<_> = files
            .iter()
            .map(|file| file.path.to_string_lossy())
            .collect();
        self.set(key, Some(names.join(" ")));
    }

    /// Records under `key` a hash of the columns that some files get from their folders, such as
    /// `depth=5`, if there are any.
    pub(super) fn set_folders(&mut self, key: &str, files: &[DataFile]) {
        let columns: Vec<_> = files.iter().flat_map(|file| &file.columns).collect();
        if !columns.is_empty() {
            let hash = xxh3_64(serde_json::json!(columns).to_string().as_bytes());
            self.set(key, Some(format!("{hash:016x}")));
        }
    }

    /// Records each way in which an input is now read differently than in version 0.1, such as a
    /// heading that is now heeded. A run of that version lacks the key, so its rows are not mixed
    /// with these.
    pub(super) fn set_new_readings(
        &mut self,
        input: &Input,
        hints: &Hints,
        resources: &Resources,
        observer: &dyn Observer,
    ) -> Result<()> {
        // This passes on no events, but can still be stopped.
        let quiet = Relay::new(observer, |_| false);
        // That version read no folders, and a pipe cannot be read twice.
        for path in input.files.iter().filter(|path| path.is_file()) {
            let data_file = DataFile::new(path.clone());
            let file = CaseFile::at(&data_file, hints, &resources.disk, &quiet)?;
            if let Some((key, value)) = file.new_reading() {
                self.set(key, Some(value));
            }
        }
        Ok(())
    }

    /// The time limit in seconds, which is infinite if there is none.
    fn time_limit(&self) -> f64 {
        let limit = self.options.get(&OptionName::TimeLimit.to_string());
        limit
            .and_then(|seconds| seconds.parse().ok())
            .unwrap_or(f64::INFINITY)
    }

    /// The same run with no time limit. A limit only decides which cases are cut short.
    pub(super) fn without_time_limit(&self) -> Self {
        let mut identity = self.clone();
        identity.unset(OptionName::TimeLimit);
        identity
    }

    /// Whether a case that runs out of time is answered with the shortest solution so far.
    pub(super) fn keeps_best_so_far(&self) -> bool {
        let effort = self.options.get(&OptionName::Effort.to_string());
        effort == Some(&EffortOption::Auto.to_string()) || self.has(OptionName::Shorten)
    }

    pub(super) fn has_pipe(&self) -> bool {
        self.inputs.contains(&None)
    }

    /// Takes the digest of each input that is a regular file, on `threads` threads.
    pub(super) fn read_inputs(
        &mut self,
        paths: &[PathBuf],
        threads: usize,
        observer: &dyn Observer,
    ) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .map_err(Error::no_thread)?;
        let digests = || {
            paths
                .iter()
                .map(|path| digest_of_input(path, observer))
                .collect::<Result<_>>()
        };
        self.inputs = pool.install(digests)?;
        Ok(())
    }

    /// Why this run cannot go on from an `earlier` one, if it cannot. It may have a longer time
    /// limit, since it then finishes every case that the earlier run finished.
    pub(super) fn obstacle_to_resuming(&self, earlier: &Self) -> Option<String> {
        if self.time_limit() >= earlier.time_limit() {
            self.without_time_limit()
                .difference(&earlier.without_time_limit())
        } else {
            self.difference(earlier)
        }
    }

    /// The first way in which this differs from an `earlier` run, if it does.
    pub(super) fn difference(&self, earlier: &Self) -> Option<String> {
        for option in self.options.keys().chain(earlier.options.keys()) {
            let old = earlier.options.get(option);
            let new = self.options.get(option);
            if old != new {
                let old = old.map_or(NOT_GIVEN, String::as_str);
                let new = new.map_or(NOT_GIVEN, String::as_str);
                return Some(format!("{option} was {old} and is now {new}"));
            }
        }
        let old_count = earlier.inputs.len();
        let new_count = self.inputs.len();
        if old_count != new_count {
            return Some(format!(
                "there were {old_count} inputs and are now {new_count}"
            ));
        }
        let changed = (0..new_count).find(|&place| self.inputs[place] != earlier.inputs[place])?;
        Some(format!("input {} has changed", changed + 1))
    }
}

/// The digest of an input, unless it is a pipe.
fn digest_of_input(path: &Path, observer: &dyn Observer) -> Result<Option<Digest>> {
    let Some(bytes) = file_size(path)? else {
        return Ok(None);
    };
    Ok(Some(Digest::of_file(path, bytes, observer)?))
}
