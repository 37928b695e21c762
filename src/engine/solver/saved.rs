//! The positions of a run's long searches, which its checkpoint keeps.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::base::sync::lock;
use crate::engine::puzzle::Puzzle;
use crate::engine::search::{Case, Position};

/// By the number of the case. Clones share their contents.
#[derive(Clone, Default)]
pub(crate) struct SavedSearches(Arc<Mutex<BTreeMap<u64, SavedSearch>>>);

#[derive(Serialize, Deserialize)]
struct SavedSearch {
    fingerprint: String,
    bound: u32,
    #[serde(flatten)]
    position: Position,
}

/// A hash of all that a search's position depends on. With one blank, the tiles' names do not matter.
fn fingerprint(puzzle: &Puzzle, case: &Case) -> String {
    let goal = puzzle.goal_numbers();
    let name = |tile: u32| match (puzzle.blanks(), &case.own_numbers) {
        (1, _) => goal
            .iter()
            .position(|&other| other == tile)
            .filter(|_| tile != 0)
            .map_or(0, |cell| cell as u32 + 1),
        (_, Some(renaming)) => renaming.tile(tile as u8).into(),
        (_, None) => tile,
    };
    let drawing = puzzle
        .shape()
        .draw(|cell| format!("{}>{}", name(case.tiles[cell].into()), name(goal[cell])));
    format!(
        "{:016x}",
        xxh3_64(format!("{drawing} {}", case.is_canonical).as_bytes())
    )
}

impl SavedSearches {
    pub(super) fn save(&self, number: u64, puzzle: &Puzzle, case: &Case) {
        let (fingerprint, position) = (fingerprint(puzzle, case), case.position.clone());
        lock(&self.0).insert(
            number,
            SavedSearch {
                fingerprint,
                bound: case.bound,
                position,
            },
        );
    }

    /// Moves a case on to its saved position, if there is one for this very search.
    pub(super) fn restore(&self, number: u64, puzzle: &Puzzle, case: &mut Case) {
        let searches = lock(&self.0);
        if let Some(saved) = searches
            .get(&number)
            .filter(|saved| saved.fingerprint == fingerprint(puzzle, case))
            && saved.bound >= case.bound
        {
            (case.bound, case.position, case.is_long) = (saved.bound, saved.position.clone(), true);
        }
    }

    /// Adds the searches that [`Self::after`] gave. Any that cannot be read only costs time.
    pub(crate) fn load(&self, searches: &BTreeMap<u64, serde_json::Value>) {
        let read = |(&number, value)| Some((number, SavedSearch::deserialize(value).ok()?));
        lock(&self.0).extend(searches.iter().filter_map(read));
    }

    /// The searches of the cases after the first `done`. The others are forgotten.
    pub(crate) fn after(&self, done: u64) -> BTreeMap<u64, serde_json::Value> {
        let mut searches = lock(&self.0);
        *searches = searches.split_off(&(done + 1));
        searches
            .iter()
            .filter_map(|(&number, search)| Some((number, serde_json::to_value(search).ok()?)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::search::TimeBudget;

    #[test]
    fn only_the_same_search_is_restored() {
        let puzzle: Puzzle = "1 2 3/4 5 0".parse().unwrap();
        let case =
            |tiles: [u8; 6]| Case::new(tiles.into(), 0, 99, TimeBudget::new(None, 0.0).into());
        let mut begun = Case {
            bound: 9,
            ..case([4, 1, 2, 5, 0, 3])
        };
        begun.position.path = vec![2, 0, 3];
        let (before, after) = (SavedSearches::default(), SavedSearches::default());
        before.save(7, &puzzle, &begun);
        after.load(&before.after(6));

        let restored = |number, mut case: Case| {
            after.restore(number, &puzzle, &mut case);
            (case.bound, case.position.path)
        };
        assert_eq!(restored(7, case([4, 1, 2, 5, 0, 3])), (9, vec![2, 0, 3]));
        assert_eq!(restored(8, case([4, 1, 2, 5, 0, 3])), (0, vec![]));
        assert_eq!(restored(7, case([4, 1, 2, 0, 5, 3])), (0, vec![]));
        assert_eq!(
            restored(
                7,
                Case {
                    is_canonical: true,
                    ..case([4, 1, 2, 5, 0, 3])
                }
            ),
            (0, vec![])
        );
        assert!(before.after(7).is_empty());
    }
}
