//! The names of a table's columns, and the one rule for naming a result whose name is taken.

use foldhash::{HashMap, HashSet};

use crate::base::text::quoted;
use crate::read::encoding::{check_text, field_string};

/// What a result's name gets in front of it, for as long as that name is taken.
const RESULT_PREFIX: &str = "result_";
/// An object may have other keys in every record, so only this many nested fields get a name.
const MAX_NESTED: usize = 1024;

/// The names of a table's columns, as they are written.
#[derive(Clone, Default)]
pub(crate) struct Header {
    names: Vec<Vec<u8>>,
    /// The first column with each name.
    columns: HashMap<Vec<u8>, usize>,
    /// How many of the last names are those of fields within other columns, such as `metadata.puzzle`.
    /// They can be found and read like any column, but are not written.
    nested: usize,
    /// How many of the last nested fields no first record has. A later one may.
    awaited: usize,
    /// The paths whose last key may be in any letter case.
    caseless: Vec<String>,
    /// The paths that lead to those fields, such as `metadata`.
    parents: HashSet<Vec<u8>>,
}

/// A column's name as it is compared: in any letter case, and with any padding.
pub(super) fn plain_name(name: &[u8]) -> String {
    field_string(name).trim().to_lowercase()
}

/// Whether a column holds the result `name`, with or without prefixes.
pub(super) fn is_result(column: &[u8], name: &str) -> bool {
    let (column, name) = (plain_name(column), plain_name(name.as_bytes()));
    column == name || column.trim_start_matches(RESULT_PREFIX) == name
}

/// `name`, with `prefix` in front of it for as long as it is taken.
fn prefixed(mut name: String, prefix: &str, is_taken: impl Fn(&str) -> bool) -> String {
    while is_taken(&name) {
        name.insert_str(0, prefix);
    }
    name
}

/// The name that a result gets beside other columns.
pub(crate) fn result_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    prefixed(name.into(), RESULT_PREFIX, is_taken)
}

impl Header {
    pub(crate) fn new(names: Vec<Vec<u8>>) -> Self {
        let columns = names
            .iter()
            .cloned()
            .enumerate()
            .rev()
            .map(|(column, name)| (name, column))
            .collect();
        Self {
            names,
            columns,
            ..Self::default()
        }
    }

    pub(crate) fn of_strings(names: &[String]) -> Self {
        Self::new(names.iter().map(|name| name.clone().into_bytes()).collect())
    }

    /// A column for each distinct name, in the order of their first appearance.
    pub(super) fn of_distinct(names: impl Iterator<Item = Vec<u8>>) -> Self {
        let mut header = Self::default();
        for name in names {
            if let std::collections::hash_map::Entry::Vacant(entry) = header.columns.entry(name) {
                header.names.push(entry.key().clone());
                entry.insert(header.names.len() - 1);
            }
        }
        header
    }

    /// This header, followed by the nested fields that have these names.
    pub(super) fn with_nested(&self, names: Vec<Vec<u8>>) -> Self {
        let is_new = |name: &Vec<u8>| !self.columns.contains_key(name);
        let nested = Self::of_distinct(names.into_iter().filter(is_new))
            .names
            .into_iter()
            .take(MAX_NESTED);
        self.with_all_nested(nested.collect())
    }

    fn with_all_nested(&self, nested: Vec<Vec<u8>>) -> Self {
        let mut header = Self::new(self.names.iter().cloned().chain(nested).collect());
        let own = self.len() - self.nested;
        header.nested = header.len() - own;
        for name in &header.names[own..] {
            header
                .parents
                .extend(memchr::memchr_iter(b'.', name).map(|dot| name[..dot].to_vec()));
        }
        header
    }

    /// This header, followed by those of the `paths` that it lacks, in case a later record has them. The last key
    /// of each is in lower case, and stands for that key in any letter case.
    pub(super) fn with_awaited(&self, paths: Vec<String>) -> Self {
        let new_paths = paths
            .iter()
            .filter(|path| self.find_exact(path.as_bytes()).is_none());
        let awaited = Vec::from_iter(new_paths.map(|path| path.clone().into_bytes()));
        Self {
            awaited: awaited.len(),
            caseless: paths,
            ..self.with_all_nested(awaited)
        }
    }

    pub(super) fn is_awaited(&self, column: usize) -> bool {
        column >= self.len() - self.awaited
    }

    /// This header with more own columns, which come before its nested fields.
    pub(super) fn with_own(&self, names: impl Iterator<Item = Vec<u8>>) -> Self {
        let (own, nested) = self.names.split_at(self.len() - self.nested);
        Self::new(own.iter().cloned().chain(names).collect()).with_all_nested(nested.to_vec())
    }

    /// The same without its nested fields.
    pub(crate) fn own(&self) -> Self {
        Self::new(self.names[..self.len() - self.nested].to_vec())
    }

    #[inline]
    pub(super) fn is_nested(&self, column: usize) -> bool {
        (self.len() - self.nested..self.len()).contains(&column)
    }

    /// The own columns that hold some `columns`, which may be nested fields, in order.
    pub(crate) fn own_columns_of(&self, columns: Vec<usize>) -> Vec<usize> {
        let holds = |own: usize, column: usize| {
            let within = self.names[column].strip_prefix(&self.names[own][..]);
            own == column
                || (self.is_nested(column) && within.is_some_and(|path| path.starts_with(b".")))
        };
        let own = 0..self.len() - self.nested;
        own.filter(|&own| columns.iter().any(|&column| holds(own, column)))
            .collect()
    }

    /// Whether a nested field is within the value at this path.
    #[inline]
    pub(super) fn has_fields_within(&self, path: &str) -> bool {
        !self.parents.is_empty() && self.parents.contains(path.as_bytes())
    }

    /// The column of the JSON value at this path.
    #[inline]
    pub(super) fn column_of_path(&self, path: &str) -> Option<usize> {
        self.find_exact(path.as_bytes()).or_else(|| {
            let caseless = self
                .caseless
                .iter()
                .find(|known| known.eq_ignore_ascii_case(path.trim()))?;
            self.find_exact(caseless.as_bytes())
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.names.len()
    }

    pub(crate) fn names(&self) -> &[Vec<u8>] {
        &self.names
    }

    /// The names as text.
    pub(crate) fn strings(&self) -> Vec<String> {
        self.names
            .iter()
            .map(|name| field_string(name).into())
            .collect()
    }

    /// The names in lower case, without padding.
    pub(crate) fn plain_names(&self) -> Vec<String> {
        self.names.iter().map(|name| plain_name(name)).collect()
    }

    /// Refuses names that must become text, and are not UTF-8.
    pub(crate) fn check_text(&self) -> Result<(), String> {
        self.names.iter().try_for_each(|name| check_text(name))
    }

    /// The first few names, for a message.
    pub(crate) fn listed(&self) -> String {
        self.names[..self.len() - self.awaited]
            .iter()
            .take(20)
            .map(|name| quoted(name))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The column with exactly this name.
    #[inline]
    pub(crate) fn find_exact(&self, name: &[u8]) -> Option<usize> {
        self.columns.get(name).copied()
    }

    /// The column with exactly this name, or else with this name in any letter case.
    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        let exact = self.find_exact(name.as_bytes());
        exact
            .into_iter()
            .chain(self.find_all(name))
            .find(|&column| !self.is_awaited(column))
    }

    /// Every column that has this name, in any letter case.
    pub(super) fn find_all(&self, name: &str) -> Vec<usize> {
        let plain = plain_name(name.as_bytes());
        (0..self.len())
            .filter(|&column| plain_name(&self.names[column]) == plain)
            .collect()
    }

    /// The column to which a result of this name was written last: the one with the most prefixes.
    pub(crate) fn latest_result(&self, name: &str) -> Option<usize> {
        let columns = (0..self.len())
            .rev()
            .filter(|&column| is_result(&self.names[column], name));
        columns.max_by_key(|&column| plain_name(&self.names[column]).len())
    }

    /// Whether this has every column that `other` has.
    pub(crate) fn includes(&self, other: &Self) -> bool {
        let ours = HashSet::from_iter(self.plain_names());
        other.plain_names().iter().all(|name| ours.contains(name))
    }

    /// This header, followed by results with these names.
    pub(crate) fn with_results(&self, names: &[&str]) -> Self {
        self.with(names.iter().map(|&name| name.into()), RESULT_PREFIX)
    }

    /// This header, followed by more names. One that is taken gets `prefix`.
    pub(crate) fn with(&self, more: impl Iterator<Item = String>, prefix: &str) -> Self {
        let (mut names, mut taken) = (self.names.clone(), HashSet::from_iter(self.plain_names()));
        for name in more {
            let name = prefixed(name, prefix, |name| {
                taken.contains(&plain_name(name.as_bytes()))
            });
            taken.insert(plain_name(name.as_bytes()));
            names.push(name.into());
        }
        Self::new(names)
    }
}
