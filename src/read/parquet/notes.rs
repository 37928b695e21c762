//! What other programs note in the footer of a file.

use std::collections::BTreeMap;

/// The notes of one file, by key. Its [hints](super::hints) are not among them.
pub(crate) type Notes = BTreeMap<String, String>;

/// The key under which pandas describes a frame's index and the labels of its columns.
pub(crate) const PANDAS: &str = "pandas";
