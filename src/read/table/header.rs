//! The names of a table's columns, and the one rule for naming a result whose name is taken.
//!
//! A *result* is a column that slidemill adds to a table, such as `steps`. If the table has a
//! column of that name already, the result is called `result_steps`, or `result_result_steps` if it
//! has that too.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};

use crate::base::error::ContentError;
use crate::base::text::quoted;
use crate::read::encoding::{check_text, field_string};

/// What a result's name gets in front of it, for as long as that name is taken.
const RESULT_PREFIX: &str = "result_";
/// An object may have other keys in every record, so only this many nested fields get a name.
const MAX_NESTED: usize = 1024;

/// How many names a message lists.
const MAX_LISTED: usize = 20;

/// The names of a table's columns, as they are written.
///
/// The table's *own* columns come first, and only they are written to the output. The rest are
/// *nested*: they can be found and read like any column, but are not written. Most of those are
/// fields within an own column, and are named by their *path* of keys. The last nested names may be
/// *awaited*: none of the first records has them, but a later one may. An awaited name counts as
/// nested even if it is a key at the top of its object.
///
/// For JSON that starts with `{"board": "1 0 2 3", "meta": {"seed": 7}}`, the names may be:
///
/// ```text
/// board  meta  meta.seed  goal  meta.goal
/// |---own---|  |--------nested----------|
///                         |---awaited---|
/// ```
#[derive(Clone, Default)]
pub(crate) struct Header {
    names: Vec<Vec<u8>>,
    /// The first column with each name.
    columns: HashMap<Vec<u8>, usize>,
    /// How many of the last names are nested, with those that are awaited.
    nested: usize,
    /// How many of the last names are awaited.
    awaited: usize,
    /// The paths that match in any ASCII letter case, and with any white space around them.
    caseless: Vec<String>,
    /// The paths that lead to nested fields, such as `metadata`.
    parents: HashSet<Vec<u8>>,
}

/// A column's name as it is compared: in lower case, and without padding.
pub(super) fn plain_name(name: &[u8]) -> String {
    field_string(name).trim().to_lowercase()
}

/// Whether a column holds the result `name`, with or without prefixes.
pub(super) fn is_result(column: &[u8], name: &str) -> bool {
    let column = plain_name(column);
    let name = plain_name(name.as_bytes());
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
        let mut columns = HashMap::default();
        for (column, name) in names.iter().enumerate() {
            columns.entry(name.clone()).or_insert(column);
        }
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
            if let Entry::Vacant(entry) = header.columns.entry(name) {
                header.names.push(entry.key().clone());
                entry.insert(header.names.len() - 1);
            }
        }
        header
    }

    /// This header, followed by the nested fields that have these names, if they are new.
    pub(super) fn with_nested(&self, names: Vec<Vec<u8>>) -> Self {
        let is_new = |name: &Vec<u8>| !self.columns.contains_key(name);
        let mut nested = Self::of_distinct(names.into_iter().filter(is_new)).names;
        nested.truncate(MAX_NESTED);
        self.with_all_nested(nested)
    }

    /// This header, followed by a nested field for each of these names.
    fn with_all_nested(&self, nested: Vec<Vec<u8>>) -> Self {
        let mut header = Self::new(self.names.iter().cloned().chain(nested).collect());
        header.nested = header.len() - self.own_len();
        for path in &header.names[self.own_len()..] {
            for dot in memchr::memchr_iter(b'.', path) {
                header.parents.insert(path[..dot].to_vec());
            }
        }
        header
    }

    /// This header, followed by an awaited name for each of the `paths` that it lacks. All the
    /// `paths`, awaited or not, then match in any letter case.
    ///
    /// If a table awaits `goal`, and record 1000 is the first to have `"Goal"`, that value is read
    /// into the column `goal`. The other methods that add names forget which are awaited, so this
    /// must be called after them.
    pub(super) fn with_awaited(&self, paths: Vec<String>) -> Self {
        let awaited: Vec<Vec<u8>> = paths
            .iter()
            .map(|path| path.clone().into_bytes())
            .filter(|path| self.find_exact(path).is_none())
            .collect();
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
        let (own, nested) = self.names.split_at(self.own_len());
        let all_own = own.iter().cloned().chain(names).collect();
        Self::new(all_own).with_all_nested(nested.to_vec())
    }

    /// This header without its nested fields.
    pub(crate) fn own(&self) -> Self {
        Self::new(self.names[..self.own_len()].to_vec())
    }

    /// How many own columns it has.
    #[inline]
    fn own_len(&self) -> usize {
        self.len() - self.nested
    }

    #[inline]
    pub(super) fn is_nested(&self, column: usize) -> bool {
        (self.own_len()..self.len()).contains(&column)
    }

    /// The own columns that are among some `columns` or have one of them nested within, in order.
    pub(crate) fn own_columns_of(&self, columns: Vec<usize>) -> Vec<usize> {
        (0..self.own_len())
            .filter(|&own| columns.iter().any(|&column| self.holds(own, column)))
            .collect()
    }

    /// Whether an `own` column is this column, or has it as a nested field.
    fn holds(&self, own: usize, column: usize) -> bool {
        if !self.is_nested(column) {
            return own == column;
        }
        let after_own_name = self.names[column].strip_prefix(self.names[own].as_slice());
        after_own_name.is_some_and(|rest| rest.starts_with(b"."))
    }

    /// Whether a nested field is within the value at this path.
    #[inline]
    pub(super) fn has_fields_within(&self, path: &str) -> bool {
        !self.parents.is_empty() && self.parents.contains(path.as_bytes())
    }

    /// The column of the JSON value at this path. It is the one with exactly that name, or else
    /// that of a `caseless` path which differs from it only in letter case and padding.
    #[inline]
    pub(super) fn column_of_path(&self, path: &str) -> Option<usize> {
        if let Some(column) = self.find_exact(path.as_bytes()) {
            return Some(column);
        }
        let is_same = |known: &&String| known.eq_ignore_ascii_case(path.trim());
        let name = self.caseless.iter().find(is_same)?;
        self.find_exact(name.as_bytes())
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
    pub(crate) fn check_text(&self) -> Result<(), ContentError> {
        for name in &self.names {
            check_text(name)?;
        }
        Ok(())
    }

    /// The first few names, for a message.
    pub(crate) fn listed(&self) -> String {
        let present = self.names[..self.len() - self.awaited].iter();
        let names: Vec<String> = present.take(MAX_LISTED).map(|name| quoted(name)).collect();
        names.join(", ")
    }

    /// The column with exactly this name.
    #[inline]
    pub(crate) fn find_exact(&self, name: &[u8]) -> Option<usize> {
        self.columns.get(name).copied()
    }

    /// The column with exactly this name, or else with this name in any letter case. It is never
    /// one that is only awaited.
    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        if let Some(column) = self.find_exact(name.as_bytes())
            && !self.is_awaited(column)
        {
            return Some(column);
        }
        let mut in_any_case = self.find_all(name).into_iter();
        in_any_case.find(|&column| !self.is_awaited(column))
    }

    /// Every column that has this name, in any letter case.
    pub(super) fn find_all(&self, name: &str) -> Vec<usize> {
        let plain = plain_name(name.as_bytes());
        (0..self.len())
            .filter(|&column| plain_name(&self.names[column]) == plain)
            .collect()
    }

    /// The column to which a result of this name was written last, such as `result_steps` in a
    /// table that also has `steps`. It is the first of those with the most prefixes.
    pub(crate) fn latest_result(&self, name: &str) -> Option<usize> {
        let columns = (0..self.len()).filter(|&column| is_result(&self.names[column], name));
        // These names differ only in their prefixes, so the longest has the most.
        let name_length = |column: usize| plain_name(&self.names[column]).len();
        columns.min_by_key(|&column| Reverse(name_length(column)))
    }

    /// Whether this has every column that `other` has.
    pub(crate) fn includes(&self, other: &Self) -> bool {
        let ours: HashSet<String> = self.plain_names().into_iter().collect();
        other.plain_names().iter().all(|name| ours.contains(name))
    }

    /// This header, followed by results with these names.
    pub(crate) fn with_results(&self, names: &[&str]) -> Self {
        self.with(names.iter().map(|&name| name.into()), RESULT_PREFIX)
    }

    /// This header, followed by more names. One that is taken gets `prefix`.
    pub(crate) fn with(&self, more: impl Iterator<Item = String>, prefix: &str) -> Self {
        let mut names = self.names.clone();
        let mut taken: HashSet<String> = self.plain_names().into_iter().collect();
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
