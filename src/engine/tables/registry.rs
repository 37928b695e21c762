//! A solver's table stores: one for each layout that it has used lately.
//!
//! A *store* holds the tables of one puzzle. A *layout* is a puzzle without the names of its
//! tiles, and all goals with the same layout share a store.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::TableStore;
use crate::base::sync::lock;
use crate::engine::puzzle::{Layout, Puzzle};

/// The most stores that are kept. There are about 1,500 rectangles small enough to search.
const MAX_STORES: usize = 2048;
/// This many are kept even when memory is short, so that a few puzzles in turn do not evict each
/// other.
const MIN_STORES: usize = 16;

/// The stores of a solver. Those that have not been used for longest are evicted first.
#[derive(Default)]
pub(crate) struct TableRegistry {
    stores: Mutex<HashMap<Layout, Entry>>,
    /// How many times a store has been asked for. It serves as the clock.
    uses: AtomicU64,
    /// The bytes that all tables hold. Each store keeps its own share up to date.
    bytes: Arc<AtomicU64>,
}

struct Entry {
    store: Arc<TableStore>,
    /// The value of the registry's `uses` when the store was last asked for.
    last_use: u64,
}

impl TableRegistry {
    /// The store for a puzzle that is small enough to search. The store's `puzzle` is the one that
    /// it was made for, whose tiles may have other names than this one's.
    pub(crate) fn store_for(&self, puzzle: &Puzzle) -> Arc<TableStore> {
        let layout = Layout::new(puzzle, puzzle.goal_numbers());
        let now = self.uses.fetch_add(1, Ordering::Relaxed);
        if let Some(entry) = lock(&self.stores).get_mut(&layout) {
            entry.last_use = now;
            return entry.store.clone();
        }
        self.evict_if(|count| count >= MAX_STORES);
        // The store is made without the lock. If another thread adds one meanwhile, that one is
        // kept.
        let entry = Entry {
            store: Arc::new(TableStore::new(puzzle, self.bytes.clone())),
            last_use: now,
        };
        let mut stores = lock(&self.stores);
        stores.entry(layout).or_insert(entry).store.clone()
    }

    /// The bytes that all tables hold, with those of evicted stores that a batch still uses.
    pub(crate) fn bytes(&self) -> u64 {
        self.bytes.load(Ordering::Relaxed)
    }

    /// Makes room for new tables, if the old ones hold over half of `memory`.
    pub(crate) fn make_room(&self, memory: u64) {
        self.evict_if(|count| count > MIN_STORES && self.bytes() > memory / 2);
    }

    /// Drops the less recently used half of the stores, if `is_full` is true of their number.
    fn evict_if(&self, is_full: impl Fn(usize) -> bool) {
        let mut stores = lock(&self.stores);
        if !is_full(stores.len()) {
            return;
        }
        let mut uses: Vec<u64> = stores.values().map(|entry| entry.last_use).collect();
        let (_, &mut median, _) = uses.select_nth_unstable(stores.len() / 2);
        stores.retain(|_, entry| entry.last_use >= median);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::puzzle::ones;
    use crate::engine::tables::Upgrade;

    /// Distinct layouts, each with several blanks.
    fn puzzles() -> impl Iterator<Item = Puzzle> {
        let base = Puzzle::eleven();
        (1..1 << 12).map(move |cells| {
            let blanks: Vec<usize> = ones(cells << 1 | 1).collect();
            base.with_blanks_at(&blanks)
        })
    }

    #[test]
    fn goals_that_differ_only_in_names_share_a_store() {
        let registry = TableRegistry::default();
        let store_for = |goal: &str| registry.store_for(&goal.parse().unwrap());
        let usual = store_for("1 2/3 0");
        assert!(Arc::ptr_eq(&usual, &store_for("9 5/7 0")));
        assert!(!Arc::ptr_eq(&usual, &store_for("0 1/2 3")));
    }

    #[test]
    fn ever_new_layouts_evict_old_ones_but_not_one_in_use() {
        let registry = TableRegistry::default();
        let steady = "1 2/3 0".parse().unwrap();
        let store = Arc::downgrade(&registry.store_for(&steady));
        for puzzle in puzzles() {
            registry.store_for(&puzzle);
            assert_eq!(Arc::as_ptr(&registry.store_for(&steady)), store.as_ptr());
            assert!(lock(&registry.stores).len() <= MAX_STORES);
        }
    }

    #[test]
    fn evicted_tables_give_their_memory_back() {
        let registry = TableRegistry::default();
        for puzzle in puzzles().take(40) {
            let upgrade = Upgrade::Perimeter {
                radius: 3,
                boards: 1e3,
            };
            registry
                .store_for(&puzzle)
                .upgrade(upgrade, None, &())
                .unwrap();
        }
        let held = registry.bytes();
        registry.make_room(2 * held);
        assert_eq!(registry.bytes(), held);
        registry.make_room(held);
        assert!(registry.bytes() < held);
        assert_eq!(lock(&registry.stores).len(), 20);
        lock(&registry.stores).clear();
        assert_eq!(registry.bytes(), 0);
    }
}
