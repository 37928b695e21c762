//! Additive pattern databases: the tiles are split into patterns, and each table counts the moves
//! of its own tiles only, so the counts add up to a lower bound. A symmetric goal gives a second
//! sum from the same tables, and the greater is used.

use std::array::from_fn;

use super::Heuristic;
use crate::cpu::prefetch;
use crate::puzzle::Slide;
use crate::search::bitmap::{CellSet, PatternState};
use crate::search::{Table, View};

const VIEWS: usize = 2;

/// Tables that cover each tile of a puzzle once.
pub(crate) struct PatternDatabases {
    tables: Vec<Table>,
    views: Vec<ViewedTiles>,
}

/// A view, with the table of each tile and the tile's rank in that table's pattern.
struct ViewedTiles {
    view: View,
    owners: [(u8, u8); 64],
}

impl PatternDatabases {
    pub(crate) const MAX_LEN: usize = 9;

    pub(crate) fn new(tables: Vec<Table>, views: &[View]) -> Self {
        let owner = |goal_cell| {
            tables
                .iter()
                .zip(0..)
                .find_map(|(table, part)| Some((part, table.space().pattern().slot(goal_cell)?)))
        };
        let viewed = |view: &View| {
            let mut owners = view.goal_cell.map(|goal_cell| owner(goal_cell).unwrap_or_default());
            owners[0] = (u8::MAX, 0);
            ViewedTiles { view: view.clone(), owners }
        };
        Self { views: views.iter().take(VIEWS).map(viewed).collect(), tables }
    }

    pub(crate) fn tables(&self) -> &[Table] {
        &self.tables
    }
}

/// The heuristic from at most `TERMS / 2` tables. Term `2 * part + view` is one table in one view.
pub(super) struct Additive<'a, const TERMS: usize> {
    patterns: &'a PatternDatabases,
    /// These repeat `patterns` in arrays that need no bounds checks. They give each term's table, and
    /// for each view, each tile's term and each cell's image.
    tables: [&'a Table; TERMS],
    terms: [[u8; 256]; VIEWS],
    images: [[u8; 256]; VIEWS],
}

impl<'a, const TERMS: usize> Additive<'a, TERMS> {
    pub(super) fn new(patterns: &'a PatternDatabases) -> Self {
        let PatternDatabases { tables, views } = patterns;
        let viewed = |view: usize| &views[view % views.len()];
        Self {
            patterns,
            tables: from_fn(|term| &tables[term / VIEWS % tables.len()]),
            terms: from_fn(|view| {
                from_fn(|tile| (usize::from(viewed(view).owners[tile % 64].0) * VIEWS + view) as u8)
            }),
            images: from_fn(|view| from_fn(|cell| viewed(view).view.image[cell % 64])),
        }
    }
}

/// Each term's state and distance, and each view's sum.
#[derive(Clone, Copy)]
pub(super) struct AdditiveState<const TERMS: usize> {
    states: [PatternState; TERMS],
    /// Only their two lowest bits matter, so they may wrap.
    distances: [u8; TERMS],
    sums: [u16; VIEWS],
}

/// The term that a move changes in one view. Its distance rises or falls by one.
#[derive(Clone, Copy)]
pub(super) struct TermProbe<'a> {
    /// The term's state. It is that before the move until the probe is fetched.
    pattern_state: PatternState,
    /// Its set and its entry after the move.
    set: &'a CellSet,
    byte: &'a u8,
    bit: u8,
    term: u8,
    /// The cells of the move, in that view.
    from: u8,
    to: u8,
    /// The term's distance and the view's sum. They are those before the move until the probe is read.
    distance: u8,
    sum: u16,
}

impl Default for TermProbe<'_> {
    fn default() -> Self {
        Self {
            pattern_state: PatternState::default(),
            set: &CellSet::FIRST,
            byte: &0,
            bit: 0,
            term: 0,
            from: 0,
            to: 0,
            distance: 0,
            sum: 0,
        }
    }
}

impl<'a, const TERMS: usize> Heuristic for Additive<'a, TERMS> {
    type State = AdditiveState<TERMS>;
    type Probe = TermProbe<'a>;

    #[inline(always)]
    fn probes_twice(&self) -> bool {
        self.patterns.views.len() > 1
    }

    #[inline(always)]
    fn start(&self, tiles: &[u8]) -> AdditiveState<TERMS> {
        let mut state = AdditiveState {
            states: [PatternState::default(); TERMS],
            distances: [0; TERMS],
            sums: [0; VIEWS],
        };
        let blank = tiles.iter().position(|&tile| tile == 0).unwrap_or(0);
        for (view, viewed) in self.patterns.views.iter().enumerate() {
            for (part, table) in self.patterns.tables.iter().enumerate() {
                let pattern_state = table.space().state(|cell| {
                    let (owner, slot) =
                        viewed.owners[usize::from(tiles[usize::from(viewed.view.source[cell])])];
                    (usize::from(owner) == part).then_some(slot)
                });
                let (term, distance) =
                    (part * VIEWS + view, table.distance(pattern_state, viewed.view.image[blank].into()));
                (state.states[term], state.distances[term]) = (pattern_state, distance as u8);
                state.sums[view] += distance as u16;
            }
        }
        state
    }

    #[inline(always)]
    fn bound(state: &AdditiveState<TERMS>) -> u32 {
        state.sums[0].max(state.sums[1]).into()
    }

    #[inline(always)]
    fn prepare(
        &self,
        probe: &mut TermProbe<'a>,
        state: &AdditiveState<TERMS>,
        _: &[u8],
        step: &Slide,
        is_second: bool,
    ) {
        let view = usize::from((state.sums[1] > state.sums[0]) != is_second);
        let term = usize::from(self.terms[view][usize::from(step.tile)]) % TERMS;
        probe.pattern_state = state.states[term];
        probe.term = term as u8;
        probe.from = self.images[view][usize::from(step.from)];
        probe.to = self.images[view][usize::from(step.to)];
        probe.distance = state.distances[term];
        probe.sum = state.sums[view];
    }

    /// Each stage is a chain of dependent reads. In loops this short, the processor overlaps several.
    #[inline(always)]
    fn fetch(&self, probes: &mut [TermProbe<'a>]) {
        for probe in &mut *probes {
            let space = self.tables[usize::from(probe.term) % TERMS].space();
            probe.pattern_state = space.slide(probe.pattern_state, probe.from.into(), probe.to.into());
        }
        for probe in &mut *probes {
            probe.set = self.tables[usize::from(probe.term) % TERMS].space().set(&probe.pattern_state);
            prefetch(probe.set);
        }
        for probe in &mut *probes {
            let table = self.tables[usize::from(probe.term) % TERMS];
            (probe.byte, probe.bit) = table.entry(&probe.pattern_state, probe.set, probe.from.into());
        }
        // A prefetch that misses the TLB delays all that follows it, so they are made in a row.
        probes.iter().for_each(|probe| prefetch(probe.byte));
    }

    #[inline(always)]
    fn read(probe: &mut TermProbe<'a>) -> u32 {
        let is_set = u32::from(*probe.byte) >> probe.bit & 1 == 1;
        let rises = is_set == Table::bit_for(u32::from(probe.distance) + 1);
        let change = (2 * u16::from(rises)).wrapping_sub(1);
        probe.distance = probe.distance.wrapping_add(change as u8);
        probe.sum = probe.sum.wrapping_add(change);
        probe.sum.into()
    }

    #[inline(always)]
    fn apply(state: &mut AdditiveState<TERMS>, probe: &TermProbe<'a>) {
        let term = usize::from(probe.term) % TERMS;
        state.states[term] = probe.pattern_state;
        state.distances[term] = probe.distance;
        state.sums[term % VIEWS] = probe.sum;
    }
}
