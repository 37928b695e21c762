//! The positions of a run's long searches, which its checkpoint keeps.
//!
//! A search's *position* says how far it has come at its current bound. `puzzle` is always the one
//! that the tables are for, and a case's board is in that puzzle's tile numbers. The case's *own*
//! numbers, those of the goal that it came with, may differ.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::base::sync::lock;
use crate::engine::puzzle::{Metric, Puzzle};
use crate::engine::search::{Case, Position};

/// The saved search of each long case, by the number of the case. Clones share their contents.
#[derive(Clone, Default)]
pub(crate) struct SavedSearches(Arc<Mutex<BTreeMap<u64, SavedSearch>>>);

/// How far a search has come. Checkpoints store it in this form.
#[derive(Serialize, Deserialize)]
struct SavedSearch {
    /// The search's [`fingerprint`].
    fingerprint: String,
    bound: u32,
    #[serde(flatten)]
    position: Position,
}

/// A hash of all that a search's position depends on. Checkpoints store it, so it must not change.
fn fingerprint(puzzle: &Puzzle, case: &Case) -> String {
    let drawing = puzzle.shape().draw(|cell| {
        let on_board = stable_name(puzzle, case, case.tiles[cell].into());
        let in_goal = stable_name(puzzle, case, puzzle.goal_numbers()[cell]);
        format!("{on_board}>{in_goal}")
    });
    let mut text = format!("{drawing} {}", case.is_canonical);
    if puzzle.metric() == Metric::Multi {
        text += " multi";
    }
    format!("{:016x}", xxh3_64(text.as_bytes()))
}

/// What a tile of `puzzle` is called in a fingerprint. The name does not depend on which goal the
/// tables were made for, as that may differ in the run that resumes.
fn stable_name(puzzle: &Puzzle, case: &Case, tile: u32) -> u32 {
    // With several blanks, the order of moves goes by the case's own tile numbers.
    if puzzle.blanks() > 1 {
        return match &case.own_numbers {
            Some(renaming) => renaming.tile(tile as u8).into(),
            None => tile,
        };
    }
    // With one blank the tiles' names do not matter, so each is named after its first goal cell.
    if tile == 0 {
        return 0;
    }
    let goal_cell = puzzle
        .goal_numbers()
        .iter()
        .position(|&other| other == tile);
    goal_cell.map_or(0, |cell| cell as u32 + 1)
}

impl SavedSearches {
    /// Records how far the search of the case with this number has come.
    pub(super) fn save(&self, number: u64, puzzle: &Puzzle, case: &Case) {
        let search = SavedSearch {
            fingerprint: fingerprint(puzzle, case),
            bound: case.bound,
            position: case.position.clone(),
        };
        lock(&self.0).insert(number, search);
    }

    /// Moves a case on to its saved position, if there is one for this very search.
    pub(super) fn restore(&self, number: u64, puzzle: &Puzzle, case: &mut Case) {
        let searches = lock(&self.0);
        let Some(saved) = searches.get(&number) else {
            return;
        };
        if saved.fingerprint == fingerprint(puzzle, case) && saved.bound >= case.bound {
            case.bound = saved.bound;
            case.position = saved.position.clone();
            case.is_long = true;
        }
    }

    /// Adds the searches that [`Self::after`] gave. Any that cannot be read only costs time.
    pub(crate) fn load(&self, stored: &BTreeMap<u64, serde_json::Value>) {
        let mut searches = lock(&self.0);
        for (&number, value) in stored {
            if let Ok(search) = SavedSearch::deserialize(value) {
                searches.insert(number, search);
            }
        }
    }

    /// Forgets the searches of the first `done` cases, and returns the others for a checkpoint.
    pub(crate) fn after(&self, done: u64) -> BTreeMap<u64, serde_json::Value> {
        let mut searches = lock(&self.0);
        *searches = searches.split_off(&(done + 1));
        let mut stored = BTreeMap::new();
        for (&number, search) in searches.iter() {
            if let Ok(value) = serde_json::to_value(search) {
                stored.insert(number, value);
            }
        }
        stored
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
        let before = SavedSearches::default();
        let after = SavedSearches::default();
        before.save(7, &puzzle, &begun);
        after.load(&before.after(6));

        let restored = |number, mut case: Case| {
            after.restore(number, &puzzle, &mut case);
            (case.bound, case.position.path)
        };
        assert_eq!(restored(7, case([4, 1, 2, 5, 0, 3])), (9, vec![2, 0, 3]));
        assert_eq!(restored(8, case([4, 1, 2, 5, 0, 3])), (0, vec![]));
        assert_eq!(restored(7, case([4, 1, 2, 0, 5, 3])), (0, vec![]));
        let mut with_moves = case([4, 1, 2, 5, 0, 3]);
        with_moves.is_canonical = true;
        assert_eq!(restored(7, with_moves), (0, vec![]));
        assert!(before.after(7).is_empty());
    }
}
