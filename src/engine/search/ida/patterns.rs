//! The heuristic from [pattern databases](super::databases): the greatest of their sums.
//!
//! A table has one bit for each state, so a sum must be followed through every move to be known. That is
//! worth a read only while it may still become the greatest. So a node drops each sum that has fallen too
//! far behind for the little that is left of its subtree. Near the root all sums count, and near the
//! leaves, where most nodes are, only the best few.

use std::array::from_fn;

use super::databases::Term;
use super::node::Node;
use super::{Heuristic, PatternDatabases};
use crate::base::cpu::prefetch;
use crate::engine::puzzle::{Slide, ones};
use crate::engine::search::bitmap::{CellSet, Entry, PatternTable};

/// A bit for each sum.
type Sums = u16;

/// The sums by how far each is behind the greatest. Bits `16 * n` and up are those that are `2 * n` behind.
#[derive(Clone, Copy, Default)]
struct Standings(u128);

impl Standings {
    const PLACES: usize = 8;

    #[inline(always)]
    fn greatest(self) -> Sums {
        self.0 as Sums
    }

    #[inline(always)]
    fn all(self) -> Sums {
        let half = self.0 as u64 | (self.0 >> 64) as u64;
        let quarter = half | half >> 32;
        (quarter | quarter >> 16) as Sums
    }

    /// The standings after the `risen` sums have gone up by one, and the others down.
    #[inline(always)]
    fn after(self, risen: Sums) -> Self {
        let in_every_place = u64::from(risen) * 0x0001_0001_0001_0001;
        let up = self.0 & (u128::from(in_every_place) << 64 | u128::from(in_every_place));
        let down = self.0 ^ up;
        Self(std::hint::select_unpredictable(
            self.greatest() & risen != 0,
            up | down << 16,
            up >> 16 | down,
        ))
    }
}

/// All that a look-up needs of one term.
struct TermTable<'a> {
    table: PatternTable<'a>,
    /// The images of the cells in its view.
    cells: [u8; 64],
    /// The sums that it is in.
    sums: Sums,
}

/// The heuristic from at most `TERMS` terms.
pub(super) struct Additive<'a, const TERMS: usize> {
    databases: &'a PatternDatabases,
    terms: [TermTable<'a>; TERMS],
    /// A bit for each term that has a tile, and for each that is in the low or the high byte of some sums.
    terms_of_tile: [u32; 64],
    terms_of_sums: [[u32; 256]; 2],
    /// The places in the standings that are kept, by half of the steps that a node has to spare.
    kept: [u128; 16],
    /// Whether there is one partition in two views, so that each move changes just two terms.
    has_pairs: bool,
}

impl<'a, const TERMS: usize> Additive<'a, TERMS> {
    pub(super) fn new(databases: &'a PatternDatabases) -> Self {
        let PatternDatabases { terms, sums, .. } = databases;
        let term = |index: usize| {
            let Term { table, view, .. } = &terms[index % terms.len()];
            let sums = (0..sums.len())
                .map(|sum| Sums::from(sums[sum] >> index & 1 == 1) << sum)
                .sum();
            TermTable {
                table: PatternTable::new(table),
                cells: view.image,
                sums,
            }
        };
        let terms_of_byte = |first: usize, byte: usize| {
            ones(byte as u64)
                .filter_map(|sum| sums.get(first + sum))
                .fold(0, |all, terms| all | terms)
        };
        // A second sum always pays. Of more, a node keeps those that are at most 2 behind, and 2 more for
        // every 4 steps that it has to spare.
        let places = |spare: usize| {
            if sums.len() <= 2 {
                Standings::PLACES
            } else {
                2 + spare / 2
            }
        };
        Self {
            databases,
            has_pairs: sums.len() == 2
                && sums[0] & sums[1] == 0
                && (sums[0] | sums[1]).count_ones() as usize == terms.len(),
            terms: from_fn(term),
            terms_of_tile: from_fn(|tile| {
                (0..terms.len())
                    .map(|at| u32::from(terms[at].slots[tile].is_some()) << at)
                    .sum()
            }),
            terms_of_sums: [0, 8].map(|first| from_fn(|byte| terms_of_byte(first, byte))),
            kept: from_fn(|spare| {
                u128::MAX >> (16 * Standings::PLACES.saturating_sub(places(spare)))
            }),
        }
    }

    /// The terms of some sums that a move of `tile` changes.
    #[inline(always)]
    fn terms_of(&self, sums: Sums, tile: u8) -> u32 {
        let [low, high] = sums.to_le_bytes().map(usize::from);
        (self.terms_of_sums[0][low] | self.terms_of_sums[1][high])
            & self.terms_of_tile[usize::from(tile % 64)]
    }

    #[inline(always)]
    fn probe(state: &AdditiveState<TERMS>, term: u32, step: &Slide, node: usize) -> TermProbe<'a> {
        let (entry, Slide { from, to, .. }) = (state.terms[term as usize % TERMS], *step);
        TermProbe {
            entry,
            set: &CellSet::FIRST,
            byte: &0,
            term: term as u8,
            from,
            to,
            rises: false,
            node: node as u16,
            bound: state.bound,
        }
    }

    /// Ends a move, once all its terms have been stored.
    #[inline(always)]
    fn finish(&self, state: &mut AdditiveState<TERMS>, risen: Sums, steps_left: u32) {
        state.bound = (state.bound + 2 * u16::from(state.standings.greatest() & risen != 0))
            .saturating_sub(1);
        let spare = steps_left.saturating_sub(state.bound.into()) as usize / 2;
        let kept = if TERMS <= 4 {
            u128::MAX
        } else {
            self.kept[spare.min(15)]
        };
        state.standings = Standings(state.standings.after(risen).0 & kept);
    }

    /// Gives a state the entry that a probe has read, and returns the sums that have risen by it.
    #[inline(always)]
    fn store(&self, state: &mut AdditiveState<TERMS>, probe: &TermProbe) -> Sums {
        let term = usize::from(probe.term) % TERMS;
        state.terms[term] = probe.entry;
        self.terms[term].sums * Sums::from(probe.rises)
    }
}

#[derive(Clone, Copy)]
pub(super) struct AdditiveState<const TERMS: usize> {
    /// Those that are only in dropped sums are stale.
    terms: [Entry; TERMS],
    standings: Standings,
    /// The greatest sum.
    bound: u16,
    /// While a move is being made: the sums that have risen, and the term that was probed first.
    risen: Sums,
    first_term: u8,
}

/// One term after a move. Its distance has risen or fallen by one.
#[derive(Clone, Copy)]
pub(super) struct TermProbe<'a> {
    /// It is the entry before the move until the probe is fetched, and has that distance until it is read.
    entry: Entry,
    set: &'a CellSet,
    byte: &'a u8,
    term: u8,
    from: u8,
    to: u8,
    /// The place of its node among those that are being completed.
    node: u16,
    /// The greatest sum before the move.
    bound: u16,
    rises: bool,
}

impl Default for TermProbe<'_> {
    fn default() -> Self {
        Self {
            entry: Entry::default(),
            set: &CellSet::FIRST,
            byte: &0,
            term: 0,
            from: 0,
            to: 0,
            node: 0,
            bound: 0,
            rises: false,
        }
    }
}

impl<'a, const TERMS: usize> Heuristic for Additive<'a, TERMS> {
    type State = AdditiveState<TERMS>;
    type Probe = TermProbe<'a>;

    #[inline(always)]
    fn start(&self, tiles: &[u8]) -> AdditiveState<TERMS> {
        let blank = tiles.iter().position(|&tile| tile == 0).unwrap_or(0);
        let (mut terms, mut distances) = ([Entry::default(); TERMS], [0; TERMS]);
        for (at, term) in self.databases.terms.iter().enumerate() {
            let slot_on =
                |cell: usize| term.slots[usize::from(tiles[usize::from(term.view.source[cell])])];
            let state = term.table.space().state(slot_on);
            (terms[at], distances[at]) = self.terms[at]
                .table
                .look_up(state, term.view.image[blank].into());
        }
        let sums = || {
            self.databases
                .sums
                .iter()
                .map(|&sum| ones(sum.into()).map(|term| distances[term]).sum::<u32>())
        };
        let bound = sums().max().unwrap_or(0);
        let place = |(sum, index)| {
            1_u128
                .checked_shl((bound - sum) / 2 * 16 + index)
                .unwrap_or(0)
        };
        let standings = Standings(sums().zip(0..).map(place).sum());
        AdditiveState {
            terms,
            standings,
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
        step: &Slide,
    ) {
        *probe = Self::probe(
            state,
            self.terms_of(state.standings.greatest(), step.tile)
                .trailing_zeros(),
            step,
            0,
        );
    }

    #[inline(always)]
    fn fetch(&self, probes: &mut [TermProbe<'a>]) {
        // Each stage is a chain of dependent reads. In loops this short, the processor overlaps several.
        for probe in &mut *probes {
            let TermTable { table, cells, .. } = &self.terms[usize::from(probe.term) % TERMS];
            let [from, to] = [probe.from, probe.to].map(|cell| cells[usize::from(cell % 64)]);
            (probe.entry, probe.from) = (table.slide(probe.entry, from.into(), to.into()), from);
        }
        for probe in &mut *probes {
            probe.set = self.terms[usize::from(probe.term) % TERMS]
                .table
                .set(probe.entry);
            prefetch(probe.set);
        }
        for probe in &mut *probes {
            let table = &self.terms[usize::from(probe.term) % TERMS].table;
            probe.byte = table.byte(probe.entry, probe.set, probe.from.into());
        }
        // A prefetch that misses the TLB holds up all behind it, so they are made back to back.
        probes.iter().for_each(|probe| prefetch(probe.byte));
    }

    #[inline(always)]
    fn read(probe: &mut TermProbe<'a>) -> u32 {
        (probe.rises, probe.entry) = probe.entry.read(*probe.byte);
        (u32::from(probe.bound) + 2 * u32::from(probe.rises)).saturating_sub(1)
    }

    #[inline(always)]
    fn apply(&self, state: &mut AdditiveState<TERMS>, probe: &TermProbe<'a>) {
        (state.risen, state.first_term) = (self.store(state, probe), probe.term);
    }

    #[inline(always)]
    fn complete<const CELLS: usize>(
        &self,
        nodes: &mut [Node<AdditiveState<TERMS>, CELLS>],
        steps: &[Slide],
        probes: &mut Vec<TermProbe<'a>>,
    ) {
        probes.clear();
        // With one more probe for each node, the passes below become a single one.
        if TERMS <= 4 && self.has_pairs {
            probes.extend(nodes.iter().zip(steps).map(
                |(
                    Node {
                        heuristic: state, ..
                    },
                    step,
                )| {
                    let other =
                        self.terms_of_tile[usize::from(step.tile % 64)] ^ 1 << state.first_term;
                    Self::probe(state, other.trailing_zeros(), step, 0)
                },
            ));
            self.fetch(probes);
            for (
                Node {
                    heuristic: state,
                    steps_left,
                    ..
                },
                &(mut probe),
            ) in nodes.iter_mut().zip(&*probes)
            {
                Self::read(&mut probe);
                let risen = state.risen | self.store(state, &probe);
                self.finish(state, risen, *steps_left);
            }
            return;
        }
        for (
            at,
            (
                Node {
                    heuristic: state, ..
                },
                step,
            ),
        ) in nodes.iter().zip(steps).enumerate()
        {
            let others = self.terms_of(state.standings.all(), step.tile) & !(1 << state.first_term);
            for term in ones(others.into()) {
                probes.push(Self::probe(state, term as u32, step, at));
            }
        }
        self.fetch(probes);
        for probe in probes {
            let (mut probe, state) = (*probe, &mut nodes[usize::from(probe.node)].heuristic);
            Self::read(&mut probe);
            state.risen |= self.store(state, &probe);
        }
        for Node {
            heuristic: state,
            steps_left,
            ..
        } in nodes
        {
            self.finish(state, state.risen, *steps_left);
        }
    }
}
