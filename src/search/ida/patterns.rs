//! Additive pattern databases: the tiles are split into patterns, and each table counts the moves
//! of its own tiles only, so the counts add up to a lower bound. A symmetric goal gives a second
//! sum from the same tables, and the greater is used.

use std::array::from_fn;

use super::Estimate;
use crate::cpu::prefetch;
use crate::puzzle::Slide;
use crate::search::bitmap::{Set, Spot};
use crate::search::{Pattern, Table, View};

const VIEWS: usize = 2;

/// Tables that cover each tile of a puzzle once.
pub(crate) struct Patterns {
    tables: Vec<Table>,
    sights: Vec<Sight>,
}

/// A view, with the table of each tile and the tile's rank in that table's pattern.
struct Sight {
    view: View,
    owners: [(u8, u8); 64],
}

impl Patterns {
    pub(crate) const MAX_LEN: usize = 9;

    pub(crate) fn new(parts: &[Pattern], tables: Vec<Table>, views: &[View]) -> Self {
        let owner = |home| parts.iter().zip(0..).find_map(|(part, table)| Some((table, part.slot(home)?)));
        let sight = |view: &View| {
            let mut owners = view.home.map(|home| owner(home).unwrap_or_default());
            owners[0] = (u8::MAX, 0);
            Sight { view: view.clone(), owners }
        };
        Self { tables, sights: views.iter().take(VIEWS).map(sight).collect() }
    }

    pub(super) fn len(&self) -> usize {
        self.tables.len()
    }
}

/// The estimate from at most `TERMS / 2` tables. Term `2 * part + view` is one table in one view.
pub(super) struct Sum<'a, const TERMS: usize> {
    patterns: &'a Patterns,
    /// The same in arrays that need no bounds checks: each term's table, and by view, each tile's
    /// term and each cell's image.
    tables: [&'a Table; TERMS],
    terms: [[u8; 256]; VIEWS],
    images: [[u8; 256]; VIEWS],
}

impl<'a, const TERMS: usize> Sum<'a, TERMS> {
    pub(super) fn new(patterns: &'a Patterns) -> Self {
        let Patterns { tables, sights } = patterns;
        let sight = |view: usize| &sights[view % sights.len()];
        Self {
            patterns,
            tables: from_fn(|term| &tables[term / VIEWS % tables.len()]),
            terms: from_fn(|view| {
                from_fn(|tile| (usize::from(sight(view).owners[tile % 64].0) * VIEWS + view) as u8)
            }),
            images: from_fn(|view| from_fn(|cell| sight(view).view.image[cell % 64])),
        }
    }
}

/// Each term's state and distance, and each view's sum.
#[derive(Clone, Copy)]
pub(super) struct Tally<const TERMS: usize> {
    spots: [Spot; TERMS],
    /// Only their two lowest bits matter, so they may wrap.
    distances: [u8; TERMS],
    sums: [u16; VIEWS],
}

/// The term that a move changes in one view. Its distance rises or falls by one.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    /// The term's state, from before the move until it is fetched.
    spot: Spot,
    /// Its set and its entry after the move.
    set: &'a Set,
    byte: &'a u8,
    bit: u8,
    term: u8,
    /// The cells of the move, in that view.
    from: u8,
    to: u8,
    /// The term's distance and the view's sum, from before the move until it is read.
    distance: u8,
    sum: u16,
}

impl Default for Reading<'_> {
    fn default() -> Self {
        Self {
            spot: Spot::default(),
            set: &Set::FIRST,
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

impl<'a, const TERMS: usize> Estimate for Sum<'a, TERMS> {
    type State = Tally<TERMS>;
    type Probe = Reading<'a>;

    #[inline(always)]
    fn probes_twice(&self) -> bool {
        self.patterns.sights.len() > 1
    }

    #[inline(always)]
    fn start(&self, tiles: &[u8]) -> Tally<TERMS> {
        let mut tally = Tally { spots: [Spot::default(); TERMS], distances: [0; TERMS], sums: [0; VIEWS] };
        let blank = tiles.iter().position(|&tile| tile == 0).unwrap_or(0);
        for (view, sight) in self.patterns.sights.iter().enumerate() {
            for (part, table) in self.patterns.tables.iter().enumerate() {
                let spot = table.space().spot(|cell| {
                    let (owner, slot) =
                        sight.owners[usize::from(tiles[usize::from(sight.view.source[cell])])];
                    (usize::from(owner) == part).then_some(slot)
                });
                let (term, distance) =
                    (part * VIEWS + view, table.distance(spot, sight.view.image[blank].into()));
                (tally.spots[term], tally.distances[term]) = (spot, distance as u8);
                tally.sums[view] += distance as u16;
            }
        }
        tally
    }

    #[inline(always)]
    fn bound(tally: &Tally<TERMS>) -> u32 {
        tally.sums[0].max(tally.sums[1]).into()
    }

    #[inline(always)]
    fn aim(&self, reading: &mut Reading<'a>, tally: &Tally<TERMS>, _: &[u8], step: &Slide, is_second: bool) {
        let view = usize::from((tally.sums[1] > tally.sums[0]) != is_second);
        let term = usize::from(self.terms[view][usize::from(step.tile)]) % TERMS;
        reading.spot = tally.spots[term];
        reading.term = term as u8;
        reading.from = self.images[view][usize::from(step.from)];
        reading.to = self.images[view][usize::from(step.to)];
        reading.distance = tally.distances[term];
        reading.sum = tally.sums[view];
    }

    /// Each stage is a chain of dependent reads. In loops this short, the processor overlaps several.
    #[inline(always)]
    fn fetch(&self, readings: &mut [Reading<'a>]) {
        for reading in &mut *readings {
            let space = self.tables[usize::from(reading.term) % TERMS].space();
            reading.spot = space.slide(reading.spot, reading.from.into(), reading.to.into());
        }
        for reading in &mut *readings {
            reading.set = self.tables[usize::from(reading.term) % TERMS].space().set(&reading.spot);
            prefetch(reading.set);
        }
        for reading in &mut *readings {
            let table = self.tables[usize::from(reading.term) % TERMS];
            (reading.byte, reading.bit) = table.entry(&reading.spot, reading.set, reading.from.into());
        }
        // A prefetch that misses the TLB holds up all behind it, so they are made back to back.
        readings.iter().for_each(|reading| prefetch(reading.byte));
    }

    #[inline(always)]
    fn read(reading: &mut Reading<'a>) -> u32 {
        let is_set = u32::from(*reading.byte) >> reading.bit & 1 == 1;
        let rises = is_set == Table::bit_for(u32::from(reading.distance) + 1);
        let change = (2 * u16::from(rises)).wrapping_sub(1);
        reading.distance = reading.distance.wrapping_add(change as u8);
        reading.sum = reading.sum.wrapping_add(change);
        reading.sum.into()
    }

    #[inline(always)]
    fn apply(tally: &mut Tally<TERMS>, reading: &Reading<'a>) {
        let term = usize::from(reading.term) % TERMS;
        tally.spots[term] = reading.spot;
        tally.distances[term] = reading.distance;
        tally.sums[term % VIEWS] = reading.sum;
    }
}
