//! Shares the time of a long case between its proof and its passes.
//!
//! The *proof* is the exact search, which raises the case's lower bound. A *pass* is one try of the
//! approximate search, which may lower its upper bound. A solution that meets the lower bound saves
//! the search of that bound, which would take longer than all before it. So passes pay even if only
//! the optimum is wanted.
//!
//! A case is *anytime* if its shortest solution so far is an answer too, once its time is up. Its
//! passes then get the time that its proof could not use.

use super::upper_bound::UpperBound;
use crate::engine::puzzle::{Metric, Puzzle};
use crate::engine::search::Case;
use crate::engine::search::approximate::Pass;

/// Beside a proof, a beam's width is the nodes that each thread of the proof has generated, divided
/// by this and by the bound. The pass then takes about half as long as those nodes did.
const NODES_PER_BEAM_NODE: u64 = 8;
/// No beam is run beside a proof until it can be this wide.
const MIN_WIDTH: usize = 500;
const MAX_WIDTH: usize = 300_000;
/// The proof of an anytime case first gets this many nodes. They finish most cases, and tell how
/// long the others would take.
const TRIAL_NODES: u64 = 1 << 19;
/// About how long one thread takes for a node, until enough have been timed.
const USUAL_SECONDS_PER_NODE: f64 = 3e-8;
/// A proof is within reach if it seems to need at most this many times the time that is left. It
/// ends much sooner if the solution so far is not the shortest.
const REACH: f64 = 4.0;
/// A proof is hopeless if it seems to need this many times the time that is left.
const HOPELESS: f64 = 1e4;
/// A proof that is out of reach but not hopeless gets this share of the time. That raises the bound
/// by most of what all the time would, and lets the planner find out if tables bring it in reach.
const SHARE_OUT_OF_REACH: f64 = 0.1;
/// With no time limit, nobody is taken to wait for longer than this year.
const MAX_SECONDS: f64 = 3e7;

/// What is done next for a case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Turn {
    /// A round of the proof.
    Proof,
    /// The quickest passes, which give it a solution.
    Begin,
    Pass(Pass),
    /// What can still be done for its solution, after which it is given up.
    Finish,
}

/// How likely a proof is to end in time.
#[derive(PartialEq)]
enum Outlook {
    WithinReach,
    OutOfReach,
    Hopeless,
}

/// All that the choice of a turn depends on, besides the turns so far.
#[derive(Clone, Copy)]
pub(super) struct Situation<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) case: &'a Case,
    pub(super) upper_bound: &'a UpperBound,
    /// Whether the puzzle is small enough for tables that speed its search up.
    pub(super) can_have_databases: bool,
    /// Bytes that a pass may take.
    pub(super) memory: u64,
}

/// The turns that one case has had.
#[derive(Default)]
pub(super) struct Schedule {
    pub(super) is_anytime: bool,
    /// The time and the nodes of the rounds of its proof with its current tables.
    proof_seconds: f64,
    proof_nodes: u64,
    /// Its bound when a pass was last run beside the proof.
    bound_at_last_pass: u32,
}

impl Schedule {
    pub(super) fn anytime() -> Self {
        Self {
            is_anytime: true,
            ..Self::default()
        }
    }

    /// Records a round of the proof.
    pub(super) fn add_proof(&mut self, seconds: f64, nodes: u64) {
        self.proof_seconds += seconds;
        self.proof_nodes += nodes;
    }

    /// Gives the proof its share of the time afresh, for tables that it has not been tried with.
    pub(super) fn forget_proof(&mut self) {
        self.proof_seconds = 0.0;
        self.proof_nodes = 0;
    }

    /// The longest that a round of search for `case` may last, so that its passes get their turn.
    pub(super) fn max_round_seconds(&self, case: &Case) -> f64 {
        if self.is_anytime {
            proof_allowance(case) / 4.0
        } else {
            f64::INFINITY
        }
    }

    /// Chooses the next turn of a case that has not ended.
    pub(super) fn next_turn(&mut self, situation: Situation) -> Turn {
        let Situation {
            puzzle,
            case,
            upper_bound,
            memory,
            ..
        } = situation;
        if !self.is_anytime {
            return self.beside_proof(situation);
        }
        let has_allowance = self.proof_seconds < proof_allowance(case) && !case.time.is_spent();
        if !upper_bound.has_begun() {
            let is_on_trial = has_allowance && case.nodes < TRIAL_NODES;
            return if is_on_trial {
                Turn::Proof
            } else {
                Turn::Begin
            };
        }
        let outlook = self.outlook(situation);
        if outlook == Outlook::WithinReach {
            return self.beside_proof(situation);
        }
        let is_proof_behind = self.proof_seconds < upper_bound.seconds;
        if outlook == Outlook::OutOfReach && has_allowance && is_proof_behind {
            return Turn::Proof;
        }
        match upper_bound.next_pass(puzzle, &case.time, memory) {
            Some(pass) => Turn::Pass(pass),
            // On any other puzzle the solution may be far too long, and the outlook far too dark.
            None if outlook == Outlook::Hopeless
                && puzzle.is_plain_rectangle()
                && puzzle.is_classic() =>
            {
                Turn::Finish
            }
            None => Turn::Proof,
        }
    }

    /// The turn of a case whose proof has the lead. At each bound, it gets the pass that its proof
    /// has paid for.
    fn beside_proof(&mut self, situation: Situation) -> Turn {
        let Situation {
            puzzle,
            case,
            upper_bound,
            memory,
            ..
        } = situation;
        // No pass can save any search for the canonical solution, and passes count single moves.
        let is_of_use =
            (self.is_anytime || !case.is_canonical) && puzzle.metric() == Metric::Single;
        let width = paid_width(case);
        if !is_of_use || width < MIN_WIDTH || self.bound_at_last_pass == case.bound {
            return Turn::Proof;
        }
        self.bound_at_last_pass = case.bound;
        let pass = Pass::with_beam_width(width, puzzle.cells());
        if upper_bound.may_run(pass, puzzle, &case.time, memory) {
            Turn::Pass(pass)
        } else {
            Turn::Proof
        }
    }

    /// How long all threads take for a node of the proof.
    fn seconds_per_node(&self) -> f64 {
        if self.proof_nodes < TRIAL_NODES {
            USUAL_SECONDS_PER_NODE / rayon::current_num_threads() as f64
        } else {
            self.proof_seconds / self.proof_nodes as f64
        }
    }

    fn outlook(&self, situation: Situation) -> Outlook {
        let case = situation.case;
        let shortest = situation.upper_bound.steps().unwrap_or(u32::MAX);
        let nodes = case.nodes_to_search(case.max_steps.min(shortest));
        let seconds = nodes * self.seconds_per_node();
        let shortfall = seconds / case.time.seconds_left().min(MAX_SECONDS);
        // With databases, the first bounds grow far faster than the later ones, and each new table
        // changes the estimate. So it cannot show that the proof is hopeless.
        if shortfall <= REACH {
            Outlook::WithinReach
        } else if shortfall <= HOPELESS || situation.can_have_databases {
            Outlook::OutOfReach
        } else {
            Outlook::Hopeless
        }
    }
}

/// The seconds that the proof of a case gets if it is out of reach.
fn proof_allowance(case: &Case) -> f64 {
    SHARE_OUT_OF_REACH * (case.time.seconds() + case.time.seconds_left())
}

/// How wide a beam the proof of a case has paid for so far.
fn paid_width(case: &Case) -> usize {
    let nodes = case.nodes.max(case.position.nodes_so_far());
    // One thread has to run both beams, so it gets those of two.
    let threads = rayon::current_num_threads().max(2) as u64;
    let width = nodes / threads / NODES_PER_BEAM_NODE / u64::from(case.bound.max(1));
    (width as usize).min(MAX_WIDTH)
}
