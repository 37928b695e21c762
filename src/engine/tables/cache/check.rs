//! Verifies every entry of a stored table.

use std::io;

use super::file::{self, damaged};
use super::{StoredTable, file_name, title};
use crate::base::{Error, Observer, Result, message};
use crate::engine::search::{Pattern, StateSpace, Table};
use crate::engine::tables::Announcement;

impl StoredTable {
    /// What is wrong with the table, if anything. If its checksum is right, every entry is compared
    /// with a new search, which must fit in `memory` bytes.
    pub(crate) fn find_damage(
        &self,
        memory: u64,
        observer: &dyn Observer,
    ) -> Result<Option<String>> {
        let pattern = match self.read_pattern() {
            Ok(pattern) => pattern,
            Err(damage) => return Ok(Some(damage.to_string())),
        };
        let title = title(&pattern);
        // The three bitmaps are the stored table, the new table, and the search's own.
        let needed = 3.0 * pattern.bitmap_bytes() + pattern.index_bytes();
        if needed > memory as f64 {
            return Err(Error::Memory {
                work: message!("checking {title}"),
                needed,
                allowed: memory,
            });
        }

        let space = StateSpace::new(&pattern, None);
        let stored = match file::map(&self.path, &pattern, space.bytes()) {
            Ok(bits) => bits,
            Err(damage) => return Ok(Some(damage.to_string())),
        };
        let announcement = Announcement {
            name: &format!("a copy of {title} to compare"),
            bytes: stored.len() as f64,
            seconds: pattern.seconds(),
            path: None,
        };
        let fresh = announcement.around(observer, || Table::build(space, observer))?;
        if fresh.bytes() != &stored[..] {
            return Ok(Some("its distances are wrong".into()));
        }
        Ok(None)
    }

    /// The pattern that the header names, if the file's name agrees with it.
    fn read_pattern(&self) -> io::Result<Pattern> {
        let drawing = file::read_drawing(&self.path)?;
        let Some(pattern) = Pattern::from_drawing(&drawing) else {
            return Err(damaged("its header is garbled"));
        };
        if !self.path.ends_with(file_name(&pattern)) {
            return Err(damaged("its header describes another table"));
        }
        Ok(pattern)
    }
}
