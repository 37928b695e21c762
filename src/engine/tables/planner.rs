//! The one place that chooses a method.
//!
//! Every puzzle starts on search with almost no tables. The time that search takes is recorded, and
//! projected over the cases still to come. A table is built, or loaded, once it costs less than it
//! should save. So a few cases never wait for a large table, and many are never left without one. The
//! choice changes how long answers take, never what they are.

use super::partitions::{catalogue, partitions};
use super::{Cache, TableSet};
use crate::engine::puzzle::Puzzle;
use crate::engine::search::{NextMoves, Pattern, PerimeterBuilder};

/// The size of the first perimeter, which is built before anything is measured.
const FIRST_PERIMETER_BOARDS: f64 = 500.0;
/// Beside a complete table, a perimeter only shortens walks. That pays only while it fits the CPU
/// cache.
const MAX_SHORTCUT_BOARDS: f64 = 1.5e6;
/// Like every price, this is in seconds of one core on the machine of `docs/performance.md`, and
/// need only be roughly right.
const SECONDS_PER_LOADED_BYTE: f64 = 3e-10;
/// A table that only speeds search up may cost at most this many times the search done so far.
const MAX_COST_RATIO: f64 = 30.0;

/// What a batch still wants of one puzzle.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    /// About how many cases are to come; once search has begun, how many of them need it.
    pub(crate) cases: f64,
    /// The longest solution that matters, and whether its moves do.
    pub(crate) max_steps: u32,
    pub(crate) with_moves: bool,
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
    Perimeter {
        radius: u32,
        boards: f64,
    },
    NextMoves,
    Complete(&'a Pattern),
    Patterns(&'a [Pattern]),
    /// Prune redundant paths up to this length.
    Pruning(usize),
}

/// An upgrade, the seconds that it costs, and the most seconds that it is worth.
struct Offer<'a> {
    upgrade: Upgrade<'a>,
    price: f64,
    worth: f64,
}

/// The tables that a puzzle could have.
pub(super) struct Candidates {
    pub(super) complete: Option<Pattern>,
    pub(super) partitions: Vec<Vec<Pattern>>,
    /// The patterns of the last partition and of some others, or none.
    pub(super) catalogue: Vec<Pattern>,
}

impl Candidates {
    pub(super) fn of(standard: Option<&Puzzle>) -> Self {
        let complete = standard
            .filter(|standard| standard.is_packable())
            .and_then(Pattern::complete);
        let partitions = standard.map(partitions).unwrap_or_default();
        Self {
            complete,
            catalogue: partitions
                .last()
                .map(|parts| catalogue(parts))
                .unwrap_or_default(),
            partitions,
        }
    }
}

/// Chooses the next table for a puzzle. It holds all that the choice depends on.
pub(super) struct Planner<'a, 's> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) candidates: &'a Candidates,
    pub(super) tables: &'s TableSet,
    pub(super) perimeter: Option<&'s PerimeterBuilder>,
    pub(super) cost: SearchCost,
    pub(super) cache: Option<&'s Cache>,
    /// Bytes that no table holds yet.
    pub(super) free: f64,
}

/// The memory that these tables take. Those of the same size share their index.
pub(super) fn held_bytes(parts: &[Pattern]) -> f64 {
    let shared = |at: usize, part: &Pattern| match parts[..at]
        .iter()
        .any(|other| other.size() == part.size())
    {
        true => 0.0,
        false => part.index_bytes(),
    };
    parts
        .iter()
        .enumerate()
        .map(|(at, part)| part.bitmap_bytes() + shared(at, part))
        .sum()
}

/// The most memory that building these tables takes at once.
pub(super) fn peak_bytes(parts: &[Pattern]) -> f64 {
    held_bytes(parts) + parts.iter().map(Pattern::bitmap_bytes).fold(0.0, f64::max)
}

impl<'a> Planner<'a, '_> {
    /// The upgrade that is worth its cost, if any.
    pub(super) fn choose(&self, demand: Demand) -> Option<Upgrade<'a>> {
        if self.perimeter.is_some() && self.tables.perimeter.is_none() {
            return Some(Upgrade::Perimeter {
                radius: demand.max_steps,
                boards: FIRST_PERIMETER_BOARDS,
            });
        }
        if self.tables.settles_all(demand.max_steps) {
            return self.shorter_walks(demand);
        }
        let SearchCost {
            seconds, finished, ..
        } = self.cost;
        if seconds == 0.0 {
            return None;
        }
        // The current case will cost a few times what it has so far, and others what the finished ones did.
        let saving = seconds * (2.0 + 0.7 * demand.cases / (finished + 4) as f64);
        let capped_saving = saving.min(MAX_COST_RATIO * seconds);

        // A catalogue costs several times as much as its first partition, and saves about half of that
        // one's search. So it only ever follows that partition, whose tables it keeps.
        let (catalogue, in_use) = (
            &self.candidates.catalogue,
            Vec::from_iter(self.tables.patterns().cloned()),
        );
        let follows = !catalogue.is_empty() && self.candidates.partitions.last() == Some(&in_use);
        let is_worth_it = |price| price <= capped_saving / 2.0;
        if follows
            && self
                .price(&catalogue[in_use.len()..])
                .is_some_and(is_worth_it)
        {
            return Some(Upgrade::Patterns(catalogue));
        }

        // The strongest offers come first. Of the two that end all search, that is the cheaper.
        let mut offers = Vec::from_iter(self.whole_perimeter(demand, saving));
        offers.extend(self.candidates.complete.iter().filter_map(|all| {
            Some(Offer {
                upgrade: Upgrade::Complete(all),
                price: self.price(std::slice::from_ref(all))?,
                worth: saving,
            })
        }));
        offers.sort_by(|a, b| a.price.total_cmp(&b.price));
        let stronger = self
            .candidates
            .partitions
            .iter()
            .rev()
            .take_while(|parts| !in_use.starts_with(parts));
        offers.extend(stronger.filter_map(|parts| {
            Some(Offer {
                upgrade: Upgrade::Patterns(parts),
                price: self.price(parts)?,
                worth: capped_saving,
            })
        }));
        offers.extend(self.wider_perimeter(demand, capped_saving));
        offers.extend(self.longer_pruning(capped_saving));

        // An offer is passed over if a stronger one costs not much more.
        let mut cheapest_stronger = f64::INFINITY;
        offers.into_iter().find_map(
            |Offer {
                 upgrade,
                 price,
                 worth,
             }| {
                let is_good = price <= worth && 4.0 * price < cheapest_stronger;
                cheapest_stronger = cheapest_stronger.min(price);
                is_good.then_some(upgrade)
            },
        )
    }

    /// With no search left to save, what remains is to walk fewer steps through the tables.
    fn shorter_walks(&self, demand: Demand) -> Option<Upgrade<'a>> {
        let perimeter = self.tables.perimeter.as_ref()?;
        if perimeter.settles_all(demand.max_steps) {
            let bytes = NextMoves::bytes_for(perimeter)
                .filter(|_| demand.with_moves && self.tables.next_moves.is_none())?;
            // Half of the places are empty, and a path is about half as long as the radius.
            let repays =
                demand.cases * f64::from(perimeter.radius()) > 2.0 * perimeter.places() as f64;
            return (repays && bytes as f64 <= self.free).then_some(Upgrade::NextMoves);
        }
        // A perimeter gives lengths with one read, but shortens the work for moves only if it settles
        // every case.
        let boards = demand.cases.min(MAX_SHORTCUT_BOARDS);
        let whole =
            self.perimeter?.boards_within(demand.max_steps) <= boards.min(self.perimeter_room());
        let is_much_larger = boards >= 8.0 * self.perimeter?.boards();
        if whole {
            self.grow_perimeter(demand, self.perimeter_room())
        } else {
            self.grow_perimeter(demand, boards)
                .filter(|_| is_much_larger && !demand.with_moves)
        }
    }

    /// The seconds it takes to build or load these tables, if memory allows them.
    fn price(&self, parts: &[Pattern]) -> Option<f64> {
        let is_stored = |part: &Pattern| self.cache.is_some_and(|cache| cache.holds(part));
        let price = |part: &Pattern| {
            if is_stored(part) {
                part.bitmap_bytes() * SECONDS_PER_LOADED_BYTE
            } else {
                part.seconds()
            }
        };
        (peak_bytes(parts) <= self.free).then(|| parts.iter().map(price).sum())
    }

    /// How many boards the perimeter may hold. It takes at most half of the free memory.
    fn perimeter_room(&self) -> f64 {
        self.perimeter.map_or(0.0, |perimeter| perimeter.boards())
            + self.free / 2.0 / PerimeterBuilder::BYTES_PER_BOARD
    }

    /// Growth to at most `boards`, if that is at least one more level.
    fn grow_perimeter(&self, demand: Demand, boards: f64) -> Option<Upgrade<'a>> {
        let (builder, perimeter, boards) = (
            self.perimeter?,
            self.tables.perimeter.as_ref()?,
            boards.min(self.perimeter_room()),
        );
        let grows = perimeter.can_grow()
            && perimeter.radius() < demand.max_steps
            && builder.boards_within(perimeter.radius() + 1) <= boards;
        grows.then_some(Upgrade::Perimeter {
            radius: demand.max_steps,
            boards,
        })
    }

    /// A perimeter that holds every board within the step limit.
    fn whole_perimeter(&self, demand: Demand, worth: f64) -> Option<Offer<'a>> {
        let (boards, room) = (
            self.perimeter?.boards_within(demand.max_steps),
            self.perimeter_room(),
        );
        let upgrade = self
            .grow_perimeter(demand, room)
            .filter(|_| boards <= room)?;
        Some(Offer {
            upgrade,
            price: boards * PerimeterBuilder::SECONDS_PER_BOARD,
            worth,
        })
    }

    /// A perimeter eight times as large, where that shortens searches much. With one blank on a
    /// rectangle the heuristics are nearly exact close to the goal, so it helps only shallow cases.
    fn wider_perimeter(&self, demand: Demand, worth: f64) -> Option<Offer<'a>> {
        let (boards, radius) = (
            8.0 * self.perimeter?.boards(),
            self.tables.perimeter.as_ref()?.radius(),
        );
        let helps = self.puzzle.blanks() > 1
            || !self.puzzle.shape().is_rectangle()
            || self.cost.depth <= radius + 8;
        let upgrade = self.grow_perimeter(demand, boards).filter(|_| helps)?;
        Some(Offer {
            upgrade,
            price: 2.0 * boards * PerimeterBuilder::SECONDS_PER_BOARD,
            worth,
        })
    }

    /// Pruning saves only a share of the search, and a smaller share on a smaller board.
    fn longer_pruning(&self, worth: f64) -> Option<Offer<'a>> {
        let length = [8, 11, 13]
            .into_iter()
            .find(|&length| length > self.tables.pruning_length)?;
        let cells = self.puzzle.cells() as f64;
        let paths = (3.0 - 3.3 / cells.sqrt()).powi(length as i32) * 2.0;
        let fits = paths * (cells + 64.0) * 2.0 * rayon::current_num_threads() as f64 <= self.free;
        let share = if self.puzzle.is_packable() { 0.03 } else { 0.2 };
        let offer = Offer {
            upgrade: Upgrade::Pruning(length),
            price: paths * cells * 5e-7 / share,
            worth,
        };
        (self.puzzle.blanks() == 1 && fits).then_some(offer)
    }
}
