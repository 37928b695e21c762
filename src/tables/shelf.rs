//! One puzzle's tables in memory, and their growth.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use super::cache::obtain;
use super::plan::{Ledger, Options, Situation, Upgrade, peak_bytes};
use super::{Cache, Demand, announced};
use crate::puzzle::Puzzle;
use crate::search::{Ball, BallBuilder, Links, Pattern, Patterns, Pruning, Searcher, Table, View, searcher};
use crate::sync::lock;
use crate::{Error, Observer, Result};

/// `tables build` prefers patterns to a complete table larger than this.
const MAX_PREBUILT_COMPLETE_BYTES: f64 = 1e9;

/// The tables of a puzzle at one moment. An upgrade makes a new kit.
#[derive(Clone, Default)]
pub(crate) struct Kit {
    pub(crate) ball: Option<Arc<Ball>>,
    pub(crate) links: Option<Arc<Links>>,
    pub(crate) complete: Option<Arc<Table>>,
    patterns: Option<Arc<Patterns>>,
    pruning: Option<Arc<Pruning>>,
    /// The patterns' place in the ladder, and the length of the paths that are pruned.
    pub(super) rung: Option<usize>,
    pub(super) pruned: usize,
}

impl Kit {
    /// Whether no case needs a search.
    pub(crate) fn settles_all(&self, max_steps: u32) -> bool {
        self.complete.is_some() || self.ball.as_ref().is_some_and(|ball| ball.settles_all(max_steps))
    }
}

pub(crate) struct Shelf {
    pub(crate) puzzle: Puzzle,
    /// How the puzzle looks to its bitmap tables. Empty if it is too large for any.
    pub(crate) views: Vec<View>,
    options: Options,
    kit: Mutex<Arc<Kit>>,
    workshop: Mutex<Workshop>,
    /// The bytes that its tables hold.
    held: AtomicU64,
}

struct Workshop {
    /// Only a packable puzzle has a ball.
    ball: Option<BallBuilder>,
    ledger: Ledger,
}

impl Shelf {
    pub(crate) fn new(puzzle: &Puzzle) -> Self {
        let (frame, views) = (puzzle.cells() <= Pattern::MAX_CELLS).then(|| View::all(puzzle)).unzip();
        let ball = puzzle.is_packable().then(|| BallBuilder::new(puzzle));
        Self {
            puzzle: puzzle.clone(),
            views: views.unwrap_or_default(),
            options: Options::of(frame.as_ref()),
            kit: Mutex::default(),
            workshop: Mutex::new(Workshop { ball, ledger: Ledger::default() }),
            held: 0.into(),
        }
    }

    pub(crate) fn kit(&self) -> Arc<Kit> {
        lock(&self.kit).clone()
    }

    /// Gives `work` the best search that a kit allows.
    pub(crate) fn search<T>(&self, kit: &Kit, work: impl FnOnce(&dyn Searcher) -> Result<T>) -> Result<T> {
        let pruning = match &kit.pruning {
            Some(pruning) => pruning,
            // Two moves are enough to rule out taking a step back.
            None => &Pruning::new(&self.puzzle, 2, &())?,
        };
        work(&*searcher(&self.puzzle, kit.patterns.as_deref(), pruning, kit.ball.as_deref()))
    }

    pub(crate) fn held(&self) -> u64 {
        self.held.load(Ordering::Relaxed)
    }

    /// Books search time, in seconds of one core, the cases it finished, and the first one's bound.
    pub(crate) fn book(&self, seconds: f64, finished: usize, depth: u32) {
        let ledger = &mut lock(&self.workshop).ledger;
        ledger.seconds += seconds;
        ledger.finished += finished;
        ledger.depth = depth;
    }

    /// The search time booked since the last upgrade.
    pub(crate) fn booked(&self) -> f64 {
        lock(&self.workshop).ledger.seconds
    }

    fn choose(
        &self,
        workshop: &Workshop,
        demand: Demand,
        cache: Option<&Cache>,
        free: u64,
    ) -> Option<Upgrade> {
        let (Self { puzzle, options, .. }, Workshop { ball, ledger }) = (self, workshop);
        Situation { puzzle, options, kit: &self.kit(), ball: ball.as_ref(), ledger, cache, free: free as f64 }
            .choose(demand)
    }

    pub(crate) fn wants_upgrade(&self, demand: Demand, cache: Option<&Cache>, free: u64) -> bool {
        self.choose(&lock(&self.workshop), demand, cache, free).is_some()
    }

    /// Makes the upgrade that the demand repays, if any, on the current rayon pool. That pool's
    /// threads must have no other work, or they could steal a task that waits for this one.
    pub(crate) fn upgrade(
        &self,
        demand: Demand,
        cache: Option<&Cache>,
        free: u64,
        observer: &dyn Observer,
    ) -> Result<()> {
        let mut workshop = lock(&self.workshop);
        let Some(upgrade) = self.choose(&workshop, demand, cache, free) else { return Ok(()) };
        let mut kit = Kit::clone(&self.kit());
        match (upgrade, &mut workshop.ball, &self.options.complete) {
            (Upgrade::Ball { radius, boards }, Some(builder), _) => {
                kit.links = None;
                let name = format!("the {} boards near the goal", self.puzzle.shape());
                let expected = builder.boards_within(radius).min(boards);
                let (bytes, seconds) =
                    (expected * BallBuilder::BYTES_PER_BOARD, expected * BallBuilder::SECONDS_PER_BOARD);
                kit.ball = Some(
                    announced(&name, bytes, seconds, None, observer, || {
                        builder.grow(radius, boards, observer)
                    })?
                    .into(),
                );
            }
            (Upgrade::Links, ..) => {
                let (ball, name) = (
                    kit.ball.clone().expect("links are of a ball"),
                    format!("the {} paths home", self.puzzle.shape()),
                );
                let (bytes, seconds) = (
                    Links::bytes_for(&ball).unwrap_or(0) as f64,
                    ball.places() as f64 * Links::SECONDS_PER_PLACE,
                );
                kit.links = Some(
                    announced(&name, bytes, seconds, None, observer, || {
                        Links::new(&self.puzzle, &ball, observer)
                    })?
                    .into(),
                );
            }
            (Upgrade::Complete, _, Some(all)) => {
                kit.complete = Some(obtain(cache, all, None, false, observer)?.into());
                (kit.patterns, kit.rung) = (None, None);
            }
            (Upgrade::Patterns(rung), ..) => {
                let parts = &self.options.ladder[rung];
                kit.patterns = Some(
                    Patterns::new(parts, obtain_all(cache, parts, false, observer)?, &self.views).into(),
                );
                kit.rung = Some(rung);
            }
            (Upgrade::Pruning(length), ..) => {
                let name = format!("the {} duplicate paths", self.puzzle.shape());
                let build = || Pruning::new(&self.puzzle, length, observer);
                (kit.pruning, kit.pruned) =
                    (Some(announced(&name, 0.0, 0.0, None, observer, build)?.into()), length);
            }
            _ => unreachable!("the plan offers only what the puzzle can have"),
        }
        // Pruning is a small gain, so what was measured before it still stands.
        if !matches!(upgrade, Upgrade::Pruning(_)) {
            workshop.ledger = Ledger::default();
        }
        let parts = kit.rung.map_or(&[][..], |rung| &self.options.ladder[rung]);
        let tables = parts.iter().chain(self.options.complete.iter().filter(|_| kit.complete.is_some()));
        let ball =
            workshop.ball.as_ref().map_or(0.0, |ball| ball.boards() as f64 * BallBuilder::BYTES_PER_BOARD);
        let links =
            kit.links.as_ref().and(kit.ball.as_deref()).and_then(Links::bytes_for).unwrap_or(0) as f64;
        let held = ball + links + tables.map(|part| part.bitmap_bytes() + part.index_bytes()).sum::<f64>();
        self.held.store(held as u64, Ordering::Relaxed);
        *lock(&self.kit) = kit.into();
        Ok(())
    }

    /// Stores the strongest tables that the puzzle can have.
    pub(crate) fn store_strongest(&self, cache: &Cache, memory: u64, observer: &dyn Observer) -> Result<()> {
        let complete =
            self.options.complete.as_ref().filter(|all| all.bitmap_bytes() <= MAX_PREBUILT_COMPLETE_BYTES);
        let shape = self.puzzle.shape();
        let Some(parts) =
            complete.map(std::slice::from_ref).or(self.options.ladder.last().map(Vec::as_slice))
        else {
            let limit = Pattern::MAX_CELLS;
            return Err(Error::Usage(format!(
                "{shape} has no tables: they need a tile, and at most {limit} cells"
            )));
        };
        let needed = peak_bytes(parts);
        if needed > memory as f64 {
            return Err(Error::Memory {
                work: format!("building the {shape} tables"),
                needed,
                allowed: memory,
            });
        }
        obtain_all(Some(cache), parts, true, observer).map(drop)
    }
}

fn obtain_all(
    cache: Option<&Cache>,
    parts: &[Pattern],
    must_store: bool,
    observer: &dyn Observer,
) -> Result<Vec<Table>> {
    let mut tables: Vec<Table> = Vec::new();
    for part in parts {
        tables.push(obtain(cache, part, tables.last().map(Table::space), must_store, observer)?);
    }
    Ok(tables)
}
