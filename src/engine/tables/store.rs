//! One puzzle's tables in memory, and the building of better ones.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use super::cache::obtain;
use super::planner::{Candidates, Planner, Upgrade, held_bytes, peak_bytes};
use super::{Cache, Demand, SearchCost, announced};
use crate::base::sync::lock;
use crate::base::{Error, Observer, Result};
use crate::engine::puzzle::Puzzle;
use crate::engine::search::{
    NextMoves, Pattern, PatternDatabases, Perimeter, PerimeterBuilder, Pruning, Searcher, Table,
    View, searcher,
};

/// `tables build` prefers patterns to a complete table larger than this.
const MAX_PREBUILT_COMPLETE_BYTES: f64 = 1e9;
/// The planner is worth asking again after this many seconds of search.
const SECONDS_BETWEEN_PLANS: f64 = 0.001;

/// The tables of a puzzle at one moment. An upgrade makes a new set.
#[derive(Clone)]
pub(crate) struct TableSet {
    pub(crate) perimeter: Option<Arc<Perimeter>>,
    pub(crate) next_moves: Option<Arc<NextMoves>>,
    pub(crate) complete: Option<Arc<Table>>,
    databases: Option<Arc<PatternDatabases>>,
    pruning: Arc<Pruning>,
    /// The length up to which redundant paths are pruned.
    pub(super) pruning_length: usize,
}

impl TableSet {
    /// Whether no case needs a search.
    pub(crate) fn settles_all(&self, max_steps: u32) -> bool {
        self.complete.is_some()
            || self
                .perimeter
                .as_ref()
                .is_some_and(|perimeter| perimeter.settles_all(max_steps))
    }

    /// The fastest search that these tables of `puzzle` allow.
    pub(crate) fn searcher<'a>(&'a self, puzzle: &'a Puzzle) -> Box<dyn Searcher + 'a> {
        searcher(
            puzzle,
            self.databases.as_deref(),
            &self.pruning,
            self.perimeter.as_deref(),
        )
    }

    /// The pattern of each bitmap table.
    pub(super) fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        let tables = self
            .databases
            .iter()
            .flat_map(|databases| databases.tables());
        tables
            .chain(&self.complete)
            .map(|table| table.space().pattern())
    }
}

/// The tables of one puzzle, which serve every goal with the same layout.
pub(crate) struct TableStore {
    pub(crate) puzzle: Puzzle,
    /// The ways to put the puzzle in standard form. Empty if it is too large for bitmap tables.
    pub(crate) views: Vec<View>,
    candidates: Candidates,
    tables: Mutex<Arc<TableSet>>,
    /// This is locked for as long as a table is being built.
    state: Mutex<PlanningState>,
    /// The bytes that the tables of all the solver's stores hold.
    total_bytes: Arc<AtomicU64>,
}

#[derive(Default)]
struct PlanningState {
    /// Only a packable puzzle has a perimeter.
    perimeter: Option<PerimeterBuilder>,
    /// The search done with the current tables, and the seconds of it since the planner was last asked.
    cost: SearchCost,
    unplanned_seconds: f64,
    /// This store's part of `total_bytes`.
    bytes: u64,
}

impl Drop for TableStore {
    fn drop(&mut self) {
        self.total_bytes
            .fetch_sub(lock(&self.state).bytes, Ordering::Relaxed);
    }
}

impl TableStore {
    pub(crate) fn new(puzzle: &Puzzle, total_bytes: Arc<AtomicU64>) -> Self {
        let (standard, views) = (puzzle.cells() <= Pattern::MAX_CELLS)
            .then(|| View::all(puzzle))
            .unzip();
        let perimeter = puzzle.is_packable().then(|| PerimeterBuilder::new(puzzle));
        let pruning = Pruning::basic(puzzle).into();
        let tables = TableSet {
            perimeter: None,
            next_moves: None,
            complete: None,
            databases: None,
            pruning,
            pruning_length: 2,
        };
        let store = Self {
            puzzle: puzzle.clone(),
            views: views.unwrap_or_default(),
            candidates: Candidates::of(standard.as_ref()),
            tables: Mutex::new(tables.into()),
            state: Mutex::new(PlanningState {
                perimeter,
                ..PlanningState::default()
            }),
            total_bytes,
        };
        store.count_bytes(&mut lock(&store.state));
        store
    }

    pub(crate) fn tables(&self) -> Arc<TableSet> {
        lock(&self.tables).clone()
    }

    /// Tells the planner of more search.
    pub(crate) fn record(&self, more: SearchCost) {
        let PlanningState {
            cost,
            unplanned_seconds,
            ..
        } = &mut *lock(&self.state);
        *cost = SearchCost {
            seconds: cost.seconds + more.seconds,
            finished: cost.finished + more.finished,
            ..more
        };
        *unplanned_seconds += more.seconds;
    }

    /// The seconds of one core that search has taken with the current tables.
    pub(crate) fn search_seconds(&self) -> f64 {
        lock(&self.state).cost.seconds
    }

    /// Whether there has been enough search since the last plan for the next to differ.
    pub(crate) fn is_plan_due(&self) -> bool {
        lock(&self.state).unplanned_seconds >= SECONDS_BETWEEN_PLANS
    }

    /// The upgrade that the demand repays and that fits in `free` bytes, if any.
    pub(crate) fn plan(
        &self,
        demand: Demand,
        cache: Option<&Cache>,
        free: u64,
    ) -> Option<Upgrade<'_>> {
        let (
            Self {
                puzzle, candidates, ..
            },
            mut state,
        ) = (self, lock(&self.state));
        state.unplanned_seconds = 0.0;
        let (perimeter, cost) = (state.perimeter.as_ref(), state.cost);
        Planner {
            puzzle,
            candidates,
            tables: &self.tables(),
            perimeter,
            cost,
            cache,
            free: free as f64,
        }
        .choose(demand)
    }

    /// Builds or loads a table on the current rayon pool. That pool's threads must have no other
    /// work, or they could steal a task that waits for this one.
    pub(crate) fn upgrade(
        &self,
        upgrade: Upgrade,
        cache: Option<&Cache>,
        observer: &dyn Observer,
    ) -> Result<()> {
        let (mut state, shape) = (lock(&self.state), self.puzzle.shape());
        let mut tables = TableSet::clone(&self.tables());
        match upgrade {
            Upgrade::Perimeter { radius, boards } => {
                let builder = state
                    .perimeter
                    .as_mut()
                    .expect("only a packable puzzle is offered a perimeter");
                let (name, expected) = (
                    format!("the {shape} boards near the goal"),
                    builder.boards_within(radius).min(boards),
                );
                let (bytes, seconds) = (
                    expected * PerimeterBuilder::BYTES_PER_BOARD,
                    expected * PerimeterBuilder::SECONDS_PER_BOARD,
                );
                let build = || builder.grow(radius, boards, observer);
                tables.perimeter =
                    Some(announced(&name, bytes, seconds, None, observer, build)?.into());
                tables.next_moves = None;
            }
            Upgrade::NextMoves => {
                let perimeter = tables
                    .perimeter
                    .as_deref()
                    .expect("next moves are offered only for a perimeter");
                let name = format!("the next move of each {shape} board near the goal");
                let bytes = NextMoves::bytes_for(perimeter).unwrap_or(0) as f64;
                let seconds = perimeter.places() as f64 * NextMoves::SECONDS_PER_PLACE;
                let build = || NextMoves::new(&self.puzzle, perimeter, observer);
                tables.next_moves =
                    Some(announced(&name, bytes, seconds, None, observer, build)?.into());
            }
            Upgrade::Complete(all) => {
                tables.complete = Some(obtain(cache, all, None, false, observer)?.into());
                tables.databases = None;
            }
            Upgrade::Patterns(parts) => {
                let held = tables
                    .databases
                    .as_ref()
                    .map_or(&[][..], |databases| databases.tables());
                let built = obtain_all(cache, parts, held, observer)?;
                tables.databases = Some(PatternDatabases::new(built, &self.views).into());
            }
            Upgrade::Pruning(length) => {
                let name = format!("a list of redundant {shape} move sequences");
                let build = || Pruning::new(&self.puzzle, length, observer);
                tables.pruning = announced(&name, 0.0, 0.0, None, observer, build)?.into();
                tables.pruning_length = length;
            }
        }
        // Pruning is a small gain, so what was measured before it still stands.
        if !matches!(upgrade, Upgrade::Pruning(_)) {
            state.cost = SearchCost::default();
        }
        *lock(&self.tables) = tables.into();
        self.count_bytes(&mut state);
        Ok(())
    }

    /// Brings this store's part of `total_bytes` up to date.
    fn count_bytes(&self, state: &mut PlanningState) {
        let tables = self.tables();
        let perimeter = state
            .perimeter
            .as_ref()
            .map_or(0.0, PerimeterBuilder::boards)
            * PerimeterBuilder::BYTES_PER_BOARD;
        let next_moves = tables
            .next_moves
            .as_ref()
            .and(tables.perimeter.as_deref())
            .and_then(NextMoves::bytes_for);
        let bitmaps = held_bytes(&Vec::from_iter(tables.patterns().cloned()));
        let bytes = (perimeter + bitmaps) as u64
            + (next_moves.unwrap_or(0) + tables.pruning.bytes()) as u64;
        self.total_bytes.fetch_add(bytes, Ordering::Relaxed);
        self.total_bytes.fetch_sub(
            std::mem::replace(&mut state.bytes, bytes),
            Ordering::Relaxed,
        );
    }

    /// Stores the strongest tables that the puzzle can have.
    pub(crate) fn store_strongest(
        &self,
        cache: &Cache,
        memory: u64,
        observer: &dyn Observer,
    ) -> Result<()> {
        let complete = self
            .candidates
            .complete
            .as_ref()
            .filter(|all| all.bitmap_bytes() <= MAX_PREBUILT_COMPLETE_BYTES);
        let shape = self.puzzle.shape();
        let Some(parts) = complete.map(std::slice::from_ref).or(self
            .candidates
            .partitions
            .last()
            .map(Vec::as_slice))
        else {
            let limit = Pattern::MAX_CELLS;
            return Err(Error::Usage(format!(
                "{shape} has no tables: they need a tile, and at most {limit} cells"
            )));
        };
        let needed = peak_bytes(parts);
        if needed > memory as f64 {
            return Err(Error::Memory {
                work: format!("building the {shape} tables").into(),
                needed,
                allowed: memory,
            });
        }
        // The catalogue is left out if a search could not hold it.
        let catalogue = &self.candidates.catalogue;
        let has_catalogue =
            complete.is_none() && !catalogue.is_empty() && peak_bytes(catalogue) <= memory as f64;
        let mut last: Option<Table> = None;
        for part in if has_catalogue { catalogue } else { parts } {
            last = Some(obtain(
                Some(cache),
                part,
                last.as_ref().map(Table::space),
                true,
                observer,
            )?);
        }
        Ok(())
    }
}

/// The tables of some patterns, of which those that are `held` already are kept.
fn obtain_all(
    cache: Option<&Cache>,
    parts: &[Pattern],
    held: &[Arc<Table>],
    observer: &dyn Observer,
) -> Result<Vec<Arc<Table>>> {
    let mut tables: Vec<Arc<Table>> = Vec::new();
    for part in parts {
        let sibling = tables
            .iter()
            .map(|table| table.space())
            .find(|space| space.pattern().size() == part.size());
        tables.push(
            match held.iter().find(|table| table.space().pattern() == part) {
                Some(table) => table.clone(),
                None => obtain(cache, part, sibling, false, observer)?.into(),
            },
        );
    }
    Ok(tables)
}
