//! The heuristic from [pattern databases](super::databases): the greatest of their sums.
//!
//! A table has one bit for each state, so a sum must be followed through every move to be known.
//! That is worth a read only while it may still become the greatest. So a node drops each sum that
//! has fallen too far behind for the little that is left of its subtree. Near the root all sums
//! count, and near the leaves, where most nodes are, only the best few.
//!
//! A *term* is one table in one view of the board, and a *sum* adds up terms that cover each tile
//! once. So a move changes one term of each sum, by one. The *standings* say how far each sum is
//! behind the greatest: those in *place* `n` are `2 * n` behind. A node's steps *to spare* are
//! those that it has left beyond its greatest sum.

use std::array;

use super::databases::Term;
use super::node::Node;
use super::standings::{Standings, Sums};
use super::{Heuristic, PatternDatabases};
use crate::base::cpu::prefetch;
use crate::engine::puzzle::{Slide, ones};
use crate::engine::search::bitmap::{CellSet, Entry, PatternTable};

/// A bit for each term.
type Terms = u32;

/// The heuristic from at most `TERMS` terms. An index that is taken modulo `TERMS` needs no bounds
/// check.
pub(super) struct Additive<'a, const TERMS: usize> {
    databases: &'a PatternDatabases,
    terms: [TermTable<'a>; TERMS],
    /// The terms that have each tile in their pattern.
    terms_of_tile: [Terms; 64],
    /// The terms that are in any of a set of [`Sums`]. The first table is indexed by the set's low
    /// byte, and the second by its high byte.
    terms_of_sums: [[Terms; 256]; 2],
    /// A mask of the places in the standings that a node keeps, indexed by half its steps to spare.
    kept_places: [u128; 16],
    /// Whether there are just two sums, with no term in common, so that each move changes just two
    /// terms.
    has_pairs: bool,
}

/// All that a look-up needs of one term.
struct TermTable<'a> {
    table: PatternTable<'a>,
    /// The images of the cells in its view.
    cells: [u8; 64],
    /// The sums that it is in.
    sums: Sums,
}

/// What the heuristic keeps in each node.
#[derive(Clone, Copy)]
pub(super) struct AdditiveState<const TERMS: usize> {
    /// The entry of each term. Those that are only in dropped sums are stale.
    terms: [Entry; TERMS],
    standings: Standings,
    /// The greatest sum.
    bound: u16,
    /// While a move is being made, the sums that are known to have risen by it.
    risen: Sums,
    /// While a move is being made, the term that was probed first.
    first_term: u8,
}

/// One term after a move. Its distance has risen or fallen by one.
#[derive(Clone, Copy)]
pub(super) struct TermProbe<'a> {
    /// It is the entry before the move until the probe is fetched, and has that entry's distance
    /// until the probe is read.
    entry: Entry,
    /// Fetching finds the record of the entry's cells, and then the byte that has its bit.
    set: &'a CellSet,
    byte: &'a u8,
    term: u8,
    /// The cells of the move. Fetching turns `from` into a cell of the term's view.
    from: u8,
    to: u8,
    /// The place of its node among those that are being completed.
    node: u16,
    /// The greatest sum before the move.
    bound: u16,
    /// Reading finds whether the distance has risen.
    has_risen: bool,
}

impl Default for TermProbe<'_> {
    #[inline(always)]
    fn default() -> Self {
        Self {
            entry: Entry::default(),
            set: &CellSet::PLACEHOLDER,
            byte: &0,
            term: 0,
            from: 0,
            to: 0,
            node: 0,
            bound: 0,
            has_risen: false,
        }
    }
}

impl TermProbe<'_> {
    /// A probe of one `term` of a `state`, for a move that is about to be made.
    #[inline(always)]
    fn new<const TERMS: usize>(state: &AdditiveState<TERMS>, term: u32, slide: &Slide) -> Self {
        Self {
            entry: state.terms[term as usize % TERMS],
            term: term as u8,
            from: slide.from,
            to: slide.to,
            bound: state.bound,
            ..Self::default()
        }
    }
}

impl<'a> TermTable<'a> {
    /// The term at `index`. An index beyond the last term gives padding, which is in no sum.
    fn new(databases: &'a PatternDatabases, index: usize) -> Self {
        let term = &databases.terms[index % databases.terms.len()];
        let mut sums = 0;
        for (sum, terms) in databases.sums.iter().enumerate() {
            if terms >> index & 1 == 1 {
                sums |= 1 << sum;
            }
        }
        Self {
            table: PatternTable::new(&term.table),
            cells: term.view.image,
            sums,
        }
    }
}

/// The terms that have `tile` in their pattern.
fn terms_with_tile(terms: &[Term], tile: usize) -> Terms {
    let with_tile = (0..terms.len()).filter(|&term| terms[term].slots[tile].is_some());
    with_tile.map(|term| 1 << term).sum()
}

/// The terms of those `sums` that have a bit in `chosen`.
fn terms_in_sums(sums: &[Terms], chosen: usize) -> Terms {
    let chosen_sums = ones(chosen as u64).filter_map(|sum| sums.get(sum));
    chosen_sums.fold(0, |all, terms| all | terms)
}

/// How many places of the standings of this many `sums` are worth keeping, for a node that has
/// `spare_pairs` pairs of steps to spare.
fn places_worth_keeping(sums: usize, spare_pairs: usize) -> usize {
    // A second sum always pays.
    if sums <= 2 {
        return Standings::PLACES;
    }
    // A node keeps the sums that are at most 2 behind, and 2 more for every 4 steps to spare.
    2 + spare_pairs / 2
}

impl<'a, const TERMS: usize> Additive<'a, TERMS> {
    pub(super) fn new(databases: &'a PatternDatabases) -> Self {
        let PatternDatabases { terms, sums, .. } = databases;
        let has_pairs = match sums[..] {
            [one, other] => one & other == 0 && (one | other).count_ones() as usize == terms.len(),
            _ => false,
        };
        Self {
            databases,
            terms: array::from_fn(|index| TermTable::new(databases, index)),
            terms_of_tile: array::from_fn(|tile| terms_with_tile(terms, tile)),
            terms_of_sums: [
                array::from_fn(|low_byte| terms_in_sums(sums, low_byte)),
                array::from_fn(|high_byte| terms_in_sums(sums, high_byte << 8)),
            ],
            kept_places: array::from_fn(|spare_pairs| {
                Standings::mask_of_first(places_worth_keeping(sums.len(), spare_pairs))
            }),
            has_pairs,
        }
    }

    /// Those terms of `sums` that a move of `tile` changes.
    #[inline(always)]
    fn changed_terms(&self, sums: Sums, tile: u8) -> Terms {
        let [low, high] = sums.to_le_bytes();
        let of_low = self.terms_of_sums[0][usize::from(low)];
        let of_high = self.terms_of_sums[1][usize::from(high)];
        (of_low | of_high) & self.terms_of_tile[usize::from(tile % 64)]
    }

    #[inline(always)]
    fn term_of(&self, probe: &TermProbe) -> &TermTable<'a> {
        &self.terms[usize::from(probe.term) % TERMS]
    }

    /// Gives a state the entry that a probe has read, and returns the sums that have risen by it.
    #[inline(always)]
    fn store(&self, state: &mut AdditiveState<TERMS>, probe: &TermProbe) -> Sums {
        state.terms[usize::from(probe.term) % TERMS] = probe.entry;
        // This gives the term's sums if it has risen, and else none, without a branch.
        self.term_of(probe).sums * Sums::from(probe.has_risen)
    }

    /// Ends a move, once all its terms have been stored. It updates the greatest sum and the
    /// standings, given the sums that have `risen`, and drops the sums that are too far behind.
    #[inline(always)]
    fn finish(&self, state: &mut AdditiveState<TERMS>, risen: Sums, steps_left: u32) {
        let has_bound_risen = state.standings.greatest() & risen != 0;
        // This adds one if a greatest sum has risen, and else subtracts one.
        state.bound = (state.bound + 2 * u16::from(has_bound_risen)).saturating_sub(1);
        let spare_pairs = steps_left.saturating_sub(state.bound.into()) as usize / 2;
        // With so few terms, every sum is kept.
        let kept_places = if TERMS <= 4 {
            u128::MAX
        } else {
            self.kept_places[spare_pairs.min(15)]
        };
        state.standings = state.standings.after(risen).keep(kept_places);
    }

    /// Completes nodes that each need exactly one more probe, so that one pass can finish them.
    #[inline(always)]
    fn complete_pairs<const CELLS: usize>(
        &self,
        nodes: &mut [Node<AdditiveState<TERMS>, CELLS>],
        slides: &[Slide],
        probes: &mut Vec<TermProbe<'a>>,
    ) {
        probes.extend(nodes.iter().zip(slides).map(|(node, slide)| {
            let both_terms = self.terms_of_tile[usize::from(slide.tile % 64)];
            let other_term = both_terms ^ (1 << node.heuristic.first_term);
            TermProbe::new(&node.heuristic, other_term.trailing_zeros(), slide)
        }));
        self.fetch(probes);
        for (node, probe) in nodes.iter_mut().zip(probes.iter()) {
            // Reading a copy saves writing the probe back to memory.
            let mut probe = *probe;
            Self::read(&mut probe);
            let state = &mut node.heuristic;
            let risen = state.risen | self.store(state, &probe);
            self.finish(state, risen, node.steps_left);
        }
    }

    /// Completes nodes that may each need any number of probes.
    #[inline(always)]
    fn complete_any<const CELLS: usize>(
        &self,
        nodes: &mut [Node<AdditiveState<TERMS>, CELLS>],
        slides: &[Slide],
        probes: &mut Vec<TermProbe<'a>>,
    ) {
        for (at, (node, slide)) in nodes.iter().zip(slides).enumerate() {
            let state = &node.heuristic;
            let changed_terms = self.changed_terms(state.standings.all(), slide.tile);
            let other_terms = changed_terms & !(1 << state.first_term);
            for term in ones(other_terms.into()) {
                probes.push(TermProbe {
                    node: at as u16,
                    ..TermProbe::new(state, term as u32, slide)
                });
            }
        }
        self.fetch(probes);
        for probe in probes.iter() {
            // Reading a copy saves writing the probe back to memory.
            let mut probe = *probe;
            let state = &mut nodes[usize::from(probe.node)].heuristic;
            Self::read(&mut probe);
            state.risen |= self.store(state, &probe);
        }
        for node in nodes {
            let risen = node.heuristic.risen;
            self.finish(&mut node.heuristic, risen, node.steps_left);
        }
    }
}

impl<'a, const TERMS: usize> Heuristic for Additive<'a, TERMS> {
    type State = AdditiveState<TERMS>;
    type Probe = TermProbe<'a>;

    #[inline(always)]
    fn start(&self, tiles: &[u8]) -> AdditiveState<TERMS> {
        let blank = tiles.iter().position(|&tile| tile == 0).unwrap_or(0);
        let mut entries = [Entry::default(); TERMS];
        let mut distances = [0; TERMS];
        for (at, term) in self.databases.terms.iter().enumerate() {
            // The table has its own *standard* cells, and knows a tile by its slot in the pattern.
            let state = term.table.space().state(|standard_cell| {
                let tile = tiles[usize::from(term.view.source[standard_cell])];
                term.slots[usize::from(tile)]
            });
            let standard_blank = term.view.image[blank].into();
            (entries[at], distances[at]) = self.terms[at].table.look_up(state, standard_blank);
        }
        let value_of = |&sum: &Terms| -> u32 { ones(sum.into()).map(|term| distances[term]).sum() };
        let values = self.databases.sums.iter().map(value_of);
        let bound = values.clone().max().unwrap_or(0);
        AdditiveState {
            terms: entries,
            standings: Standings::new(values, bound),
            bound: bound as u16,
            risen: 0,
            first_term: 0,
        }
    }

    #[inline(always)]
    fn bound(state: &AdditiveState<TERMS>) -> u32 {
        state.bound.into()
    }

    /// A term of a greatest sum is probed first, as that cuts most moves off.
    #[inline(always)]
    fn prepare(
        &self,
        probe: &mut TermProbe<'a>,
        state: &AdditiveState<TERMS>,
        _: &[u8],
        slide: &Slide,
    ) {
        let terms = self.changed_terms(state.standings.greatest(), slide.tile);
        *probe = TermProbe::new(state, terms.trailing_zeros(), slide);
    }

    #[inline(always)]
    fn fetch(&self, probes: &mut [TermProbe<'a>]) {
        // Each stage is a chain of dependent reads. In loops this short, the processor overlaps
        // several.
        for probe in probes.iter_mut() {
            let term = self.term_of(probe);
            let from = term.cells[usize::from(probe.from % 64)];
            let to = term.cells[usize::from(probe.to % 64)];
            probe.entry = term.table.slide(probe.entry, from.into(), to.into());
            probe.from = from;
        }
        for probe in probes.iter_mut() {
            probe.set = self.term_of(probe).table.set(probe.entry);
            prefetch(probe.set);
        }
        for probe in probes.iter_mut() {
            let table = &self.term_of(probe).table;
            probe.byte = table.byte(probe.entry, probe.set, probe.from.into());
        }
        // A prefetch that misses the TLB holds up all behind it, so they are made back to back.
        for probe in probes.iter() {
            prefetch(probe.byte);
        }
    }

    #[inline(always)]
    fn read(probe: &mut TermProbe<'a>) -> u32 {
        (probe.has_risen, probe.entry) = probe.entry.read(*probe.byte);
        // The probed term is in a greatest sum, which is now one more or one less than before.
        (u32::from(probe.bound) + 2 * u32::from(probe.has_risen)).saturating_sub(1)
    }

    #[inline(always)]
    fn apply(&self, state: &mut AdditiveState<TERMS>, probe: &TermProbe<'a>) {
        state.risen = self.store(state, probe);
        state.first_term = probe.term;
    }

    #[inline(always)]
    fn complete<const CELLS: usize>(
        &self,
        nodes: &mut [Node<AdditiveState<TERMS>, CELLS>],
        slides: &[Slide],
        probes: &mut Vec<TermProbe<'a>>,
    ) {
        probes.clear();
        if TERMS <= 4 && self.has_pairs {
            self.complete_pairs(nodes, slides, probes);
        } else {
            self.complete_any(nodes, slides, probes);
        }
    }
}
