//! The shortest solution of a case so far, and passes of the approximate search that fit its time.
//!
//! A *pass* is one try with beams of one width. One that the time limit cuts off is lost, so each
//! is chosen by how long the one before it took.

use std::time::Duration;

use crate::base::Observer;
use crate::engine::puzzle::{KnownSolution, Puzzle, Replay, Step};
use crate::engine::search::TimeBudget;
use crate::engine::search::approximate::{Effort, Meter, Pass, Shortest, Stopped, pass_bytes};

/// Each pass is this many times as wide as the one before, while there is time for several.
const GROWTH: f64 = 3.0;
/// A pass that is not this many times as wide as the one before is not worth its time.
const MIN_GROWTH: f64 = 1.5;
/// A pass is planned to take at most this share of the time that is left, as a wider beam takes
/// longer for each node.
const SHARE_OF_TIME_LEFT: f64 = 0.75;

/// A case, as the passes need it.
#[derive(Clone, Copy)]
pub(super) struct PassCase<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) tiles: &'a [u32],
    /// No solution is shorter.
    pub(super) lower_bound: u32,
    pub(super) time: &'a TimeBudget,
    /// The case's number, as it is shown to people.
    pub(super) number: u64,
    pub(super) observer: &'a dyn Observer,
}

/// What the passes have found for one case, and what they have cost.
#[derive(Default)]
pub(super) struct UpperBound {
    shortest: Shortest,
    /// The length of a known solution, if any shorter one is all that is wanted.
    to_beat: Option<u32>,
    has_begun: bool,
    last_pass_seconds: f64,
    pub(super) seconds: f64,
    pub(super) nodes: u64,
}

impl UpperBound {
    /// Starts from a `known` solution of the board `tiles`.
    pub(super) fn given(puzzle: &Puzzle, tiles: &[u32], known: &KnownSolution) -> Self {
        Self {
            shortest: Shortest::given(puzzle, tiles, &known.path),
            to_beat: known.is_only_to_beat.then_some(known.path.len() as u32),
            ..Self::default()
        }
    }

    /// The length of the shortest solution so far.
    pub(super) fn steps(&self) -> Option<u32> {
        self.shortest.steps()
    }

    pub(super) fn into_path(self) -> Option<Vec<Step>> {
        self.shortest.into_path()
    }

    /// Whether a solution has been found that makes any further search needless, though it may not
    /// be the shortest.
    pub(super) fn is_short_enough(&self) -> bool {
        matches!((self.steps(), self.to_beat), (Some(steps), Some(to_beat)) if steps < to_beat)
    }

    /// Whether any pass has been tried.
    pub(super) fn has_begun(&self) -> bool {
        self.has_begun
    }

    /// Runs the passes of a level. Returns whether they came to their end.
    pub(super) fn run_level(&mut self, case: PassCase, effort: Effort) -> bool {
        self.run(case, |shortest, meter| {
            shortest.search(case.puzzle, case.tiles, effort, meter)
        })
    }

    /// Runs the quickest level. If there is no solution yet, the time limit does not stop it.
    pub(super) fn begin(&mut self, case: PassCase) {
        if self.steps().is_some() {
            self.run_level(case, Effort::LEAST);
            return;
        }
        let time = &TimeBudget::new(None, 0.0);
        self.run_level(PassCase { time, ..case }, Effort::LEAST);
        case.time.charge(Duration::from_secs_f64(time.seconds()));
    }

    pub(super) fn run_pass(&mut self, case: PassCase, pass: Pass) {
        self.run(case, |shortest, meter| {
            shortest.run_pass(case.puzzle, case.tiles, pass, meter)
        });
    }

    /// Solves stretches of the solution again with ever wider beams, until the time is up. It is
    /// for when no pass fits, as it loses nothing by being cut off.
    pub(super) fn finish(&mut self, case: PassCase, memory: u64) {
        let mut pass = self.shortest.widest_pass();
        while !case.time.is_spent() && !self.is_short_enough() && !case.observer.should_stop() {
            pass = pass.widened(GROWTH);
            if pass > Pass::widest(case.puzzle.cells()) || pass_bytes(case.puzzle, pass) > memory {
                return;
            }
            self.run(case, |shortest, meter| {
                shortest.solve_stretches(case.puzzle, case.tiles, pass, meter)
            });
        }
    }

    /// Uses a case's time for passes alone, in at most `memory` bytes. It ends early if wider ones
    /// would gain nothing.
    pub(super) fn use_up_time(&mut self, case: PassCase, memory: u64) {
        if !self.is_short_enough() {
            self.begin(case);
        }
        while !self.is_short_enough()
            && self.steps() != Some(case.lower_bound)
            && !case.observer.should_stop()
            && let Some(pass) = self.next_pass(case.puzzle, case.time, memory)
        {
            self.run_pass(case, pass);
        }
        self.finish(case, memory);
    }

    /// The pass that makes the most of the `time`, if a wider one than the last still fits.
    pub(super) fn next_pass(
        &self,
        puzzle: &Puzzle,
        time: &TimeBudget,
        memory: u64,
    ) -> Option<Pass> {
        let max_growth = self.max_growth(time);
        // If there is no time for two more passes, the next one takes it all.
        let has_time_for_two = max_growth > GROWTH * (1.0 + GROWTH);
        let growth = if has_time_for_two { GROWTH } else { max_growth };
        let mut pass = self.shortest.widest_pass().widened(growth);
        pass = pass.min(Pass::widest(puzzle.cells()));
        while self.is_wider(pass) && pass_bytes(puzzle, pass) > memory {
            pass = pass.widened(1.0 / MIN_GROWTH);
        }
        self.is_wider(pass).then_some(pass)
    }

    /// Whether a pass is wider than the last by enough, and fits the `time` and the `memory`.
    pub(super) fn may_run(
        &self,
        pass: Pass,
        puzzle: &Puzzle,
        time: &TimeBudget,
        memory: u64,
    ) -> bool {
        let widest_in_time = self.shortest.widest_pass().widened(self.max_growth(time));
        self.is_wider(pass) && pass <= widest_in_time && pass_bytes(puzzle, pass) <= memory
    }

    fn is_wider(&self, pass: Pass) -> bool {
        pass >= self.shortest.widest_pass().widened(MIN_GROWTH)
    }

    /// How many times as wide as the last pass the next can be, and still end in time.
    fn max_growth(&self, time: &TimeBudget) -> f64 {
        SHARE_OF_TIME_LEFT * time.seconds_left() / self.last_pass_seconds.max(f64::MIN_POSITIVE)
    }

    /// Does some `work` on the case's time, and replays the solution that it leaves. Returns
    /// whether the work came to its end.
    fn run(
        &mut self,
        case: PassCase,
        work: impl FnOnce(&mut Shortest, &Meter) -> Result<(), Stopped>,
    ) -> bool {
        let seconds_before = case.time.seconds();
        let meter = Meter::new(
            case.observer,
            case.time.start(),
            case.number,
            case.lower_bound,
        );
        let outcome = work(&mut self.shortest, &meter);
        self.nodes += meter.stop();
        self.has_begun = true;
        self.last_pass_seconds = case.time.seconds() - seconds_before;
        self.seconds += self.last_pass_seconds;
        if let Some(path) = self.shortest.path() {
            let is_solution = Replay::default().solves(case.puzzle, case.tiles, path);
            assert!(
                is_solution,
                "case {} got moves that do not solve it",
                case.number
            );
        }
        outcome.is_ok()
    }
}
