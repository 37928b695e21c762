//! Verifies every entry of a stored table.

use super::obtain::Blueprint;
use super::{StoredTable, TableId, file};
use crate::base::{Error, Observer, Result, message};
use crate::engine::search::{Colouring, Pattern, StateSpace};
use crate::engine::tables::Announcement;

impl StoredTable {
    /// What is wrong with the table, if anything. If its checksum is right, every entry is compared
    /// with a new search, which must fit in `memory` bytes.
    pub(crate) fn find_damage(
        &self,
        memory: u64,
        observer: &dyn Observer,
    ) -> Result<Option<String>> {
        let drawing = match file::read_drawing(&self.path) {
            Ok(drawing) => drawing,
            Err(damage) => return Ok(Some(damage.to_string())),
        };
        // Each kind needs room for the stored table, the new one, and the search.
        if let Some(colouring) = Colouring::from_drawing(&drawing) {
            let needed = 2.0 * colouring.boards() + colouring.search_bytes();
            if let Some(damage) = self.admit(&TableId::of_colouring(&colouring), needed, memory)? {
                return Ok(Some(damage));
            }
            return self.compare(&Blueprint::of_colouring(&colouring), observer);
        }
        let Some(pattern) = Pattern::from_drawing(&drawing) else {
            return Ok(Some("its header is garbled".into()));
        };
        let needed = 3.0 * pattern.bitmap_bytes() + pattern.index_bytes();
        if let Some(damage) = self.admit(&TableId::of_pattern(&pattern), needed, memory)? {
            return Ok(Some(damage));
        }
        let space = StateSpace::new(&pattern, None);
        self.compare(&Blueprint::of_pattern(&space), observer)
    }

    /// The damage, if the file's name is not that of the `table` in its header. It is an error if
    /// more bytes are `needed` to check it than `memory` allows.
    fn admit(&self, table: &TableId, needed: f64, memory: u64) -> Result<Option<String>> {
        if !self.path.ends_with(table.file_name()) {
            return Ok(Some("its header describes another table".into()));
        }
        if needed > memory as f64 {
            return Err(Error::Memory {
                work: message!("checking ", table.title.as_str()),
                needed,
                allowed: memory,
            });
        }
        Ok(None)
    }

    /// The damage, if the file does not hold what a new search finds.
    fn compare(&self, blueprint: &Blueprint, observer: &dyn Observer) -> Result<Option<String>> {
        let table = &blueprint.table;
        let stored = match file::map(&self.path, table, blueprint.bytes) {
            Ok(bits) => bits,
            Err(damage) => return Ok(Some(damage.to_string())),
        };
        let announcement = Announcement {
            name: &format!("a copy of {} to compare", table.title),
            bytes: stored.len() as f64,
            seconds: table.seconds,
            path: None,
        };
        let fresh = announcement.around(observer, || (blueprint.search)(observer))?;
        if fresh[..] != stored[..] {
            return Ok(Some("its distances are wrong".into()));
        }
        Ok(None)
    }
}
