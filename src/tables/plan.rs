//! The one place that chooses a method.
//!
//! Every puzzle starts on search with next to no tables. The time that search takes is booked, and
//! projected over the cases still to come. A table is built, or loaded, once it costs less than it
//! should save. So a few cases never wait for a large table, and many are never left without one.
//! The choice changes how long answers take, never what they are.

use super::partitions::ladder;
use super::{Cache, Kit};
use crate::puzzle::Puzzle;
use crate::search::{BallBuilder, Links, Pattern};

/// The first ball, which is built before anything is measured.
const FIRST_BALL_BOARDS: f64 = 500.0;
/// Beside a complete table a ball only shortens walks, which is not worth leaving the CPU's cache.
const MAX_SHORTCUT_BOARDS: f64 = 1.5e6;
/// Like every price, this is in seconds of one core on the machine of `docs/performance.md`, and
/// need only be roughly right.
const SECONDS_PER_LOADED_BYTE: f64 = 3e-10;
/// A table that only speeds search up may cost this many times the search that speaks for it.
const TRUST: f64 = 30.0;

/// What a batch still wants of one puzzle.
#[derive(Clone, Copy)]
pub(crate) struct Demand {
    /// About how many cases are to come; once search has begun, how many of them need it.
    pub(crate) cases: f64,
    /// The longest solution that matters, and whether its moves do.
    pub(crate) max_steps: u32,
    pub(crate) with_moves: bool,
}

/// The search done with the tables as they are.
#[derive(Default)]
pub(super) struct Ledger {
    /// Seconds of one core.
    pub(super) seconds: f64,
    pub(super) finished: usize,
    /// How deep the case that was searched last is known to be.
    pub(super) depth: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Upgrade {
    /// Grow the ball to this radius, or until it has about this many boards.
    Ball {
        radius: u32,
        boards: f64,
    },
    Links,
    Complete,
    /// The partition at this place in the ladder.
    Patterns(usize),
    /// Prune redundant paths up to this length.
    Pruning(usize),
}

/// The tables that a puzzle could have.
pub(super) struct Options {
    pub(super) complete: Option<Pattern>,
    pub(super) ladder: Vec<Vec<Pattern>>,
}

impl Options {
    pub(super) fn of(frame: Option<&Puzzle>) -> Self {
        let complete = frame.filter(|frame| frame.is_packable()).and_then(Pattern::complete);
        Self { complete, ladder: frame.map(ladder).unwrap_or_default() }
    }
}

/// All that the choice depends on.
pub(super) struct Situation<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) options: &'a Options,
    pub(super) kit: &'a Kit,
    pub(super) ball: Option<&'a BallBuilder>,
    pub(super) ledger: &'a Ledger,
    pub(super) cache: Option<&'a Cache>,
    /// Bytes that no table holds yet.
    pub(super) free: f64,
}

/// The most memory that building these tables takes at once.
pub(super) fn peak_bytes(parts: &[Pattern]) -> f64 {
    let largest = parts.iter().map(Pattern::bitmap_bytes).fold(0.0, f64::max);
    largest + parts.iter().map(|part| part.bitmap_bytes() + part.index_bytes()).sum::<f64>()
}

impl Situation<'_> {
    pub(super) fn choose(&self, demand: Demand) -> Option<Upgrade> {
        if self.ball.is_some() && self.kit.ball.is_none() {
            return Some(Upgrade::Ball { radius: demand.max_steps, boards: FIRST_BALL_BOARDS });
        }
        if self.kit.settles_all(demand.max_steps) {
            return self.shorter_walks(demand);
        }
        // The case in hand will cost a few times what it has so far, and others as those finished did.
        let Ledger { seconds, finished, .. } = *self.ledger;
        let saving = seconds * (2.0 + 0.7 * demand.cases / (finished + 4) as f64);
        let trusted = saving.min(TRUST * seconds);

        // Each offer has a price and a budget, and the strongest are first. Two end all search.
        let whole_ball = self.ball.map(|ball| ball.boards_within(demand.max_steps));
        let mut offers = vec![
            whole_ball.filter(|&boards| boards <= self.ball_room()).and_then(|boards| {
                Some((
                    self.grow_ball(demand, self.ball_room())?,
                    boards * BallBuilder::SECONDS_PER_BOARD,
                    saving,
                ))
            }),
            self.options
                .complete
                .as_ref()
                .and_then(|all| Some((Upgrade::Complete, self.price(std::slice::from_ref(all))?, saving))),
        ];
        offers.sort_by(|a, b| {
            a.map(|offer| offer.1).partial_cmp(&b.map(|offer| offer.1)).expect("prices are numbers")
        });
        let rungs =
            self.options.ladder.iter().enumerate().skip(self.kit.rung.map_or(0, |rung| rung + 1)).rev();
        offers
            .extend(rungs.map(|(rung, parts)| Some((Upgrade::Patterns(rung), self.price(parts)?, trusted))));
        offers.push(self.wider_ball(demand, trusted));
        offers.push(self.longer_pruning(trusted));

        // An offer is passed over if a stronger one costs not much more.
        let mut stronger = f64::INFINITY;
        offers.into_iter().flatten().find_map(|(upgrade, price, budget)| {
            let is_good = price <= budget && 4.0 * price < stronger;
            stronger = stronger.min(price);
            is_good.then_some(upgrade)
        })
    }

    /// With no search left to save, what remains is to walk fewer steps through the tables.
    fn shorter_walks(&self, demand: Demand) -> Option<Upgrade> {
        let ball = self.kit.ball.as_ref()?;
        if ball.settles_all(demand.max_steps) {
            let bytes = Links::bytes_for(ball).filter(|_| demand.with_moves && self.kit.links.is_none())?;
            // Half of the places are empty, and a path is about half as long as the radius.
            let repays = demand.cases * f64::from(ball.radius()) > 2.0 * ball.places() as f64;
            return (repays && bytes as f64 <= self.free).then_some(Upgrade::Links);
        }
        // A ball gives lengths at one look, but spares a path nothing unless it is whole.
        let boards = demand.cases.min(MAX_SHORTCUT_BOARDS);
        let whole = self.ball?.boards_within(demand.max_steps) <= boards.min(self.ball_room());
        let is_much_larger = boards >= 8.0 * self.ball?.boards() as f64;
        if whole {
            self.grow_ball(demand, self.ball_room())
        } else {
            self.grow_ball(demand, boards).filter(|_| is_much_larger && !demand.with_moves)
        }
    }

    /// The seconds it takes to have these tables, if memory allows them.
    fn price(&self, parts: &[Pattern]) -> Option<f64> {
        let is_stored = |part: &Pattern| self.cache.is_some_and(|cache| cache.holds(part));
        let price = |part: &Pattern| {
            if is_stored(part) { part.bitmap_bytes() * SECONDS_PER_LOADED_BYTE } else { part.seconds() }
        };
        (peak_bytes(parts) <= self.free).then(|| parts.iter().map(price).sum())
    }

    /// How many boards the ball may hold. It takes at most half of what is free.
    fn ball_room(&self) -> f64 {
        self.ball.map_or(0.0, |ball| ball.boards() as f64) + self.free / 2.0 / BallBuilder::BYTES_PER_BOARD
    }

    /// Growth to at most `boards`, if that is at least one more level.
    fn grow_ball(&self, demand: Demand, boards: f64) -> Option<Upgrade> {
        let (builder, ball, boards) = (self.ball?, self.kit.ball.as_ref()?, boards.min(self.ball_room()));
        let grows = ball.can_grow()
            && ball.radius() < demand.max_steps
            && builder.boards_within(ball.radius() + 1) <= boards;
        grows.then_some(Upgrade::Ball { radius: demand.max_steps, boards })
    }

    /// A ball eight times as large, where that shortens searches much. With one blank on a
    /// rectangle, estimates are nearly exact close to the goal, so it does so for shallow cases only.
    fn wider_ball(&self, demand: Demand, budget: f64) -> Option<(Upgrade, f64, f64)> {
        let (boards, radius) = (8.0 * self.ball?.boards() as f64, self.kit.ball.as_ref()?.radius());
        let helps = self.puzzle.blanks() > 1
            || !self.puzzle.shape().is_rectangle()
            || self.ledger.depth <= radius + 8;
        Some((
            self.grow_ball(demand, boards).filter(|_| helps)?,
            2.0 * boards * BallBuilder::SECONDS_PER_BOARD,
            budget,
        ))
    }

    /// Pruning saves a part of the search only, and a smaller part on a smaller board.
    fn longer_pruning(&self, budget: f64) -> Option<(Upgrade, f64, f64)> {
        let length = [8, 11, 13].into_iter().find(|&length| length > self.kit.pruned)?;
        let cells = self.puzzle.cells() as f64;
        let paths = (3.0 - 3.3 / cells.sqrt()).powi(length as i32) * 2.0;
        let fits = paths * (cells + 64.0) * 2.0 * rayon::current_num_threads() as f64 <= self.free;
        let share = if self.puzzle.is_packable() { 0.03 } else { 0.2 };
        (self.puzzle.blanks() == 1 && fits).then_some((
            Upgrade::Pruning(length),
            paths * cells * 5e-7 / share,
            budget,
        ))
    }
}
