//! The one place that chooses a method.
//!
//! Every puzzle starts on search with almost no tables. The time that search takes is recorded, and
//! projected over the cases still to come. A table is built, or loaded, once it costs less than it
//! should save. So a few cases never wait for a large table, and many are never left without one.
//! The choice changes how long answers take, never what they are.
//!
//! A *pattern* is a set of tiles that has a table, and a *partition* is a list of patterns that has
//! each tile once. The *complete* table is that of all the tiles. Tables *settle* a case if they
//! answer it with no search. The moves of a settled case come from a *walk*, which steps from its
//! board to ever nearer ones in a table, or else from the perimeter's stored *next moves*.

use std::iter;

use super::cache::TableId;
use super::candidates::{Candidates, peak_bytes, peak_colour_bytes};
use super::{Cache, TableSet};
use crate::engine::puzzle::{Metric, Puzzle};
use crate::engine::search::{Colouring, NextMoves, Pattern, Perimeter, PerimeterBuilder};

/// The size of the first perimeter, which is built before anything is measured.
const FIRST_PERIMETER_BOARDS: f64 = 500.0;
/// Beside a complete table, a perimeter only shortens walks. That pays only while it fits the CPU
/// cache.
const MAX_SHORTCUT_BOARDS: f64 = 1.5e6;
/// The price of loading a stored table. Like every price, it is in seconds of one core on the
/// machine of `docs/performance.md`, and need only be roughly right.
const SECONDS_PER_LOADED_BYTE: f64 = 3e-10;
/// The price of transposing tables. Most of it is the first touch of fresh memory.
const SECONDS_PER_TRANSPOSED_BYTE: f64 = 3e-9;
/// Smaller tables stay in the CPU cache however they are arranged.
const MIN_TRANSPOSED_BYTES: f64 = 2e6;
/// A table that only speeds search up may cost at most this many times the search done so far.
const MAX_COST_RATIO: f64 = 30.0;
/// An offer is passed over unless every stronger one costs more than this many times as much.
const MIN_PRICE_GAP: f64 = 4.0;
/// A perimeter that cannot settle every case grows only if it gets this many times as large.
const PERIMETER_GROWTH: f64 = 8.0;
/// A case is shallow if its bound is at most this many steps beyond the perimeter.
const SHALLOW_STEPS: u32 = 8;
/// The lengths up to which redundant paths can be pruned, in the order in which they are offered.
/// Beside each is the share that it saves of a search with pattern databases. That soon gets small,
/// as the entries of a repeated board are still in the CPU cache.
const PRUNING_LENGTHS: [(usize, f64); 3] = [(8, 0.2), (11, 0.05), (13, 0.03)];
/// The share that each of them saves of a search without.
const SHARE_SAVED_BY_PRUNING: f64 = 0.2;

/// What a batch still wants of one puzzle.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    /// About how many cases are to come; once search has begun, how many of them need it.
    pub(crate) cases: f64,
    /// The longest solution that matters.
    pub(crate) max_steps: u32,
    /// Whether the moves are wanted, and not only their number.
    pub(crate) with_moves: bool,
    /// The most seconds of one core that the cases can spare for a table that ends or speeds up
    /// their search.
    pub(crate) max_price: f64,
}

/// The cost of some searches.
#[derive(Clone, Copy, Default)]
pub(crate) struct SearchCost {
    /// Seconds of one core.
    pub(crate) seconds: f64,
    /// How many cases they finished.
    pub(crate) finished: usize,
    /// How deep the case that was searched last is known to be.
    pub(crate) depth: u32,
}

/// A table to add to a puzzle's set.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Upgrade<'a> {
    /// Grow the perimeter to this radius, or until it has about this many boards.
    Perimeter { radius: u32, boards: f64 },
    /// Add the canonical move from each board of the perimeter.
    NextMoves,
    /// Add the table of this pattern, which has every tile.
    Complete(&'a Pattern),
    /// Make these the pattern databases.
    Patterns(&'a [Pattern]),
    /// Replace the pattern databases by transposed copies, which are faster to read.
    Transposed,
    /// Make the tables of these colourings the heuristic.
    Colours(&'a [Colouring]),
    /// Prune redundant paths up to this length.
    Pruning(usize),
}

/// An upgrade, the seconds that it costs, and the most seconds that it is worth.
struct Offer<'a> {
    upgrade: Upgrade<'a>,
    price: f64,
    worth: f64,
}

/// Chooses the next table for a puzzle. It holds all that the choice depends on.
pub(super) struct Planner<'a, 's> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) candidates: &'a Candidates,
    pub(super) tables: &'s TableSet,
    /// Only a classic puzzle that is packable has this, and so can have a perimeter.
    pub(super) builder: Option<&'s PerimeterBuilder>,
    /// The search done with the current tables.
    pub(super) cost: SearchCost,
    pub(super) demand: Demand,
    pub(super) cache: Option<&'s Cache>,
    /// Bytes that no table holds yet.
    pub(super) free: f64,
}

/// The first offer that is worth its price, and is much cheaper than all before it. The `offers`
/// come strongest first.
fn first_good_offer(offers: Vec<Offer<'_>>) -> Option<Upgrade<'_>> {
    let mut cheapest_stronger = f64::INFINITY;
    for offer in offers {
        if offer.price <= offer.worth && MIN_PRICE_GAP * offer.price < cheapest_stronger {
            return Some(offer.upgrade);
        }
        cheapest_stronger = cheapest_stronger.min(offer.price);
    }
    None
}

impl<'a> Planner<'a, '_> {
    /// The upgrade that is worth its cost, if any.
    pub(super) fn choose(&self) -> Option<Upgrade<'a>> {
        if self.builder.is_some() && self.tables.perimeter.is_none() {
            return Some(Upgrade::Perimeter {
                radius: self.demand.max_steps,
                boards: FIRST_PERIMETER_BOARDS,
            });
        }
        if self.tables.settles_all(self.demand.max_steps) {
            return self.shorter_walks();
        }
        let has_searched = self.cost.seconds != 0.0;
        if !has_searched {
            return None;
        }
        let in_use = self.tables.patterns();
        if self.is_catalogue_due(&in_use) {
            return Some(Upgrade::Patterns(&self.candidates.catalogue));
        }
        first_good_offer(self.offers(&in_use)).or_else(|| self.transposition())
    }

    /// The seconds of search that are still expected, all of which a table that ends search saves.
    /// No more is counted than the cases can spare.
    fn search_to_come(&self) -> f64 {
        let SearchCost {
            seconds, finished, ..
        } = self.cost;
        // The 6 keeps this low while few cases have finished, since one hard case proves little.
        let mean_seconds = seconds / (finished + 6) as f64;
        // The case that is under way is likely to be a hard one, so it counts as several.
        let in_this_batch = mean_seconds * (6.0 + self.demand.cases);
        // Later batches may want as much search again as there has been.
        (in_this_batch + seconds).min(self.demand.max_price)
    }

    /// The most seconds that a table is worth if it only speeds search up.
    fn worth_of_speedup(&self) -> f64 {
        self.search_to_come()
            .min(MAX_COST_RATIO * self.cost.seconds)
    }

    /// Whether to add the rest of the catalogue to the patterns that are `in_use`.
    ///
    /// A catalogue costs several times as much as its first partition, and saves about half of that
    /// one's search. So it only ever follows that partition, whose tables it keeps.
    fn is_catalogue_due(&self, in_use: &[Pattern]) -> bool {
        let Candidates {
            partitions,
            catalogue,
            ..
        } = self.candidates;
        let has_strongest_partition = partitions.last().is_some_and(|patterns| patterns == in_use);
        if catalogue.is_empty() || !has_strongest_partition {
            return false;
        }
        // The catalogue starts with the patterns that are in use, so only the rest cost anything.
        let price = self.price(&catalogue[in_use.len()..]);
        price.is_some_and(|price| price <= self.worth_of_speedup() / 2.0)
    }

    /// The upgrades that would end or shorten search and that fit in memory, strongest first.
    fn offers(&self, in_use: &[Pattern]) -> Vec<Offer<'a>> {
        let mut offers = Vec::new();
        if let Some(offer) = self.whole_perimeter() {
            offers.push(offer);
        }
        if let Some(offer) = self.complete_table() {
            offers.push(offer);
        }
        // Both of those end all search, so the cheaper counts as the stronger.
        offers.sort_by(|a, b| a.price.total_cmp(&b.price));

        offers.extend(self.colour_offers());
        for patterns in self.candidates.partitions.iter().rev() {
            // This partition is in use, alone or in the catalogue, and the rest are weaker.
            if in_use.starts_with(patterns) {
                break;
            }
            if let Some(price) = self.price(patterns) {
                offers.push(Offer {
                    upgrade: Upgrade::Patterns(patterns),
                    price,
                    worth: self.worth_of_speedup(),
                });
            }
        }
        if let Some(offer) = self.wider_perimeter() {
            offers.push(offer);
        }
        if let Some(offer) = self.longer_pruning() {
            offers.push(offer);
        }
        offers
    }

    /// The upgrade, if any, for tables that settle every case already. No search is left to save,
    /// so it can only shorten the walks.
    fn shorter_walks(&self) -> Option<Upgrade<'a>> {
        let Demand {
            cases,
            max_steps,
            with_moves,
            ..
        } = self.demand;
        let perimeter = self.tables.perimeter.as_ref()?;
        if perimeter.settles_all(max_steps) {
            return self
                .are_next_moves_due(perimeter)
                .then_some(Upgrade::NextMoves);
        }

        // There is a complete table. A perimeter gives lengths with one read, but shortens the work
        // for moves only if it settles every case.
        let builder = self.builder?;
        let room = self.perimeter_room(builder);
        // Each case to come pays for about one board of the perimeter.
        let repaid_boards = cases.min(MAX_SHORTCUT_BOARDS);
        let can_settle_all = builder.boards_within(max_steps) <= repaid_boards.min(room);
        if can_settle_all {
            self.perimeter_upgrade(room)
        } else if !with_moves && repaid_boards >= PERIMETER_GROWTH * builder.boards() {
            self.perimeter_upgrade(repaid_boards)
        } else {
            None
        }
    }

    /// Whether next moves fit in memory, and would save more steps through `perimeter` than they
    /// cost.
    fn are_next_moves_due(&self, perimeter: &Perimeter) -> bool {
        if !self.demand.with_moves || self.tables.next_moves.is_some() {
            return false;
        }
        let Some(bytes) = NextMoves::bytes_for(perimeter) else {
            return false;
        };
        // Making the next moves takes a step for each of the perimeter's places that holds a board,
        // which about half do. A case saves a step for each move, about half as many as the radius.
        // The steps saved must be twice the steps taken.
        let repays =
            self.demand.cases * f64::from(perimeter.radius()) > 2.0 * perimeter.places() as f64;
        repays && bytes as f64 <= self.free
    }

    /// The seconds it takes to build or load these tables, if memory allows them.
    fn price(&self, patterns: &[Pattern]) -> Option<f64> {
        if peak_bytes(patterns) > self.free {
            return None;
        }
        let price = |pattern| self.price_of(&TableId::of_pattern(pattern), pattern.bitmap_bytes());
        Some(patterns.iter().map(price).sum())
    }

    /// The seconds it takes to load a table of so many `bytes`, or else to build it.
    fn price_of(&self, table: &TableId, bytes: f64) -> f64 {
        if self.cache.is_some_and(|cache| cache.holds(table)) {
            bytes * SECONDS_PER_LOADED_BYTE
        } else {
            table.seconds
        }
    }

    /// The tables of colourings that are stronger than any in use and fit in memory, strongest
    /// first.
    fn colour_offers(&self) -> Vec<Offer<'a>> {
        let exact = self.candidates.exact.as_slice();
        let coarse = self.candidates.colourings.iter().rev().map(Vec::as_slice);
        let mut offers = Vec::new();
        for colourings in iter::once(exact)
            .chain(coarse)
            .filter(|set| !set.is_empty())
        {
            if colourings == self.tables.colourings() {
                break;
            }
            if peak_colour_bytes(colourings) > self.free {
                continue;
            }
            let price = |it| self.price_of(&TableId::of_colouring(it), it.boards());
            offers.push(Offer {
                upgrade: Upgrade::Colours(colourings),
                price: colourings.iter().map(price).sum(),
                worth: if colourings == exact {
                    self.search_to_come()
                } else {
                    self.worth_of_speedup()
                },
            });
        }
        offers
    }

    /// How many boards the perimeter may hold. It takes at most half of the free memory.
    fn perimeter_room(&self, builder: &PerimeterBuilder) -> f64 {
        builder.boards() + self.free / 2.0 / PerimeterBuilder::BYTES_PER_BOARD
    }

    /// The upgrade that grows the perimeter to at most `boards`, if that adds at least one level.
    fn perimeter_upgrade(&self, boards: f64) -> Option<Upgrade<'a>> {
        let builder = self.builder?;
        let perimeter = self.tables.perimeter.as_ref()?;
        let boards = boards.min(self.perimeter_room(builder));
        let radius = self.demand.max_steps;
        let grows = perimeter.can_grow()
            && perimeter.radius() < radius
            && builder.boards_within(perimeter.radius() + 1) <= boards;
        grows.then_some(Upgrade::Perimeter { radius, boards })
    }

    /// A perimeter that holds every board within the step limit.
    fn whole_perimeter(&self) -> Option<Offer<'a>> {
        let builder = self.builder?;
        let boards = builder.boards_within(self.demand.max_steps);
        let room = self.perimeter_room(builder);
        if boards > room {
            return None;
        }
        Some(Offer {
            upgrade: self.perimeter_upgrade(room)?,
            price: boards * PerimeterBuilder::SECONDS_PER_BOARD,
            worth: self.search_to_come(),
        })
    }

    /// The table of every board.
    fn complete_table(&self) -> Option<Offer<'a>> {
        let pattern = self.candidates.complete.as_ref()?;
        Some(Offer {
            upgrade: Upgrade::Complete(pattern),
            price: self.price(std::slice::from_ref(pattern))?,
            worth: self.search_to_come(),
        })
    }

    /// A perimeter several times as large, where that shortens searches much.
    fn wider_perimeter(&self) -> Option<Offer<'a>> {
        let boards = PERIMETER_GROWTH * self.builder?.boards();
        let radius = self.tables.perimeter.as_ref()?.radius();
        // With one blank on a rectangle the heuristics are nearly exact close to the goal, so a
        // perimeter helps only shallow cases.
        let is_plain_rectangle = self.puzzle.blanks() == 1 && self.puzzle.shape().is_rectangle();
        if is_plain_rectangle && self.cost.depth > radius + SHALLOW_STEPS {
            return None;
        }
        Some(Offer {
            upgrade: self.perimeter_upgrade(boards)?,
            price: 2.0 * boards * PerimeterBuilder::SECONDS_PER_BOARD,
            worth: self.worth_of_speedup(),
        })
    }

    /// Transposed copies of the pattern databases, if they fit in memory and would repay their
    /// cost.
    fn transposition(&self) -> Option<Upgrade<'a>> {
        let patterns = self.tables.untransposed_patterns();
        let bytes: f64 = patterns.iter().map(Pattern::bitmap_bytes).sum();
        if bytes < MIN_TRANSPOSED_BYTES || bytes > self.free {
            return None;
        }
        // A search of a larger board stays longer among the same few states of each table.
        let saved_share = if self.puzzle.is_packable() { 0.07 } else { 0.2 };
        let saved_seconds = saved_share * self.worth_of_speedup();
        (bytes * SECONDS_PER_TRANSPOSED_BYTE <= saved_seconds).then_some(Upgrade::Transposed)
    }

    /// The pruning of longer redundant paths, which is only for single moves of one blank.
    fn longer_pruning(&self) -> Option<Offer<'a>> {
        if self.puzzle.blanks() != 1 || self.puzzle.metric() == Metric::Multi {
            return None;
        }
        let (length, share_with_databases) = PRUNING_LENGTHS
            .into_iter()
            .find(|&(length, _)| length > self.tables.pruning_length)?;
        // These lines estimate what it takes to find the redundant paths. `branching` is about how
        // many moves a board has, apart from the move back.
        let cells = self.puzzle.cells() as f64;
        let branching = 3.0 - 3.3 / cells.sqrt();
        let paths = branching.powi(length as i32) * 2.0;
        let bytes = paths * (cells + 64.0) * 2.0 * rayon::current_num_threads() as f64;
        if bytes > self.free {
            return None;
        }
        let seconds = paths * cells * 2.5e-7;
        let saved_share = if self.tables.patterns().is_empty() {
            SHARE_SAVED_BY_PRUNING
        } else {
            share_with_databases
        };
        Some(Offer {
            upgrade: Upgrade::Pruning(length),
            price: seconds / saved_share,
            worth: self.worth_of_speedup(),
        })
    }
}
