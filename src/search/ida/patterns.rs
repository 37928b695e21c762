//! Additive pattern databases: the tiles are split into patterns, and each table counts the moves
//! of its own tiles only, so the counts add up to a lower bound. A symmetric goal gives a second
//! sum from the same tables, and the greater is used.

use super::Estimate;
use crate::cpu::prefetch;
use crate::puzzle::Move;
use crate::search::bitmap::Spot;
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

/// The estimate from at most `PARTS` tables.
pub(super) struct Sum<'a, const PARTS: usize> {
    patterns: &'a Patterns,
    /// The same in arrays, which need no bounds checks. Spare places repeat the last.
    tables: [&'a Table; PARTS],
    sights: [&'a Sight; VIEWS],
}

impl<'a, const PARTS: usize> Sum<'a, PARTS> {
    pub(super) fn new(patterns: &'a Patterns) -> Self {
        let Patterns { tables, sights } = patterns;
        Self {
            patterns,
            tables: std::array::from_fn(|part| &tables[part.min(tables.len() - 1)]),
            sights: std::array::from_fn(|view| &sights[view.min(sights.len() - 1)]),
        }
    }
}

/// By view: each pattern's state and distance, and the sum of those distances.
#[derive(Clone, Copy)]
pub(super) struct Tally<const PARTS: usize> {
    spots: [[Spot; PARTS]; VIEWS],
    /// Only their two lowest bits matter, so they may wrap.
    distances: [[u8; PARTS]; VIEWS],
    sums: [u16; VIEWS],
}

/// The pattern that a move changes in one view. Its distance rises or falls by one.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    /// The pattern's state: before the move until it is fetched, and then after.
    spot: Spot,
    /// The entry is the bit `mask` of `byte`. It falls if that bit is as in `if_nearer`.
    byte: &'a u8,
    mask: u8,
    if_nearer: u8,
    view: u8,
    part: u8,
    /// The cells of the move, in that view.
    from: u8,
    to: u8,
    /// The view's sum before the move.
    sum: u16,
}

impl Default for Reading<'_> {
    fn default() -> Self {
        Self {
            spot: Spot::default(),
            byte: &0,
            mask: 0,
            if_nearer: 0,
            view: 0,
            part: 0,
            from: 0,
            to: 0,
            sum: 0,
        }
    }
}

impl<'a, const PARTS: usize> Estimate for Sum<'a, PARTS> {
    type State = Tally<PARTS>;
    type Probe = Reading<'a>;

    #[inline(always)]
    fn probes_twice(&self) -> bool {
        self.patterns.sights.len() > 1
    }

    #[inline(always)]
    fn start(&self, tiles: &[u8]) -> Tally<PARTS> {
        let mut tally = Tally {
            spots: [[Spot::default(); PARTS]; VIEWS],
            distances: [[0; PARTS]; VIEWS],
            sums: [0; VIEWS],
        };
        let blank = tiles.iter().position(|&tile| tile == 0).unwrap_or(0);
        for (view, sight) in self.patterns.sights.iter().enumerate() {
            for (part, table) in self.patterns.tables.iter().enumerate() {
                let spot = table.space().spot(|cell| {
                    let (owner, slot) =
                        sight.owners[usize::from(tiles[usize::from(sight.view.source[cell])])];
                    (usize::from(owner) == part).then_some(slot)
                });
                let distance = table.distance(spot, sight.view.image[blank].into());
                (tally.spots[view][part], tally.distances[view][part]) = (spot, distance as u8);
                tally.sums[view] += distance as u16;
            }
        }
        tally
    }

    #[inline(always)]
    fn bound(tally: &Tally<PARTS>) -> u32 {
        tally.sums[0].max(tally.sums[1]).into()
    }

    #[inline(always)]
    fn probe(&self, tally: &Tally<PARTS>, _: &[u8], step: &Move, is_second: bool) -> Reading<'a> {
        let view = usize::from((tally.sums[1] > tally.sums[0]) != is_second);
        let sight = self.sights[view];
        let part = usize::from(sight.owners[usize::from(step.tile % 64)].0) % PARTS;
        let [from, to] = [step.from, step.to].map(|cell| sight.view.image[usize::from(cell % 64)]);
        let nearer = tally.distances[view][part].wrapping_sub(1);
        Reading {
            spot: tally.spots[view][part],
            if_nearer: u8::from(Table::bit_for(nearer.into())).wrapping_neg(),
            view: view as u8,
            part: part as u8,
            from,
            to,
            sum: tally.sums[view],
            ..Reading::default()
        }
    }

    /// Each stage is a chain of dependent reads. In loops this short, the processor overlaps several.
    #[inline(always)]
    fn fetch(&self, readings: &mut [Reading<'a>]) {
        for reading in &mut *readings {
            let space = self.tables[usize::from(reading.part) % PARTS].space();
            reading.spot = space.slide(reading.spot, reading.from.into(), reading.to.into());
        }
        for reading in &mut *readings {
            let table = self.tables[usize::from(reading.part) % PARTS];
            let index = table.space().index(reading.spot, reading.from.into());
            (reading.byte, reading.mask) = (table.byte(index), 1 << (index % 8));
        }
        readings.iter().for_each(|reading| prefetch(reading.byte));
    }

    #[inline(always)]
    fn read(reading: &Reading<'a>) -> u32 {
        u32::from(reading.sum) + 2 * u32::from((reading.byte ^ reading.if_nearer) & reading.mask != 0) - 1
    }

    #[inline(always)]
    fn apply(tally: &mut Tally<PARTS>, reading: &Reading<'a>) {
        let (view, part) = (usize::from(reading.view) % VIEWS, usize::from(reading.part) % PARTS);
        let (sum, distance) = (Self::read(reading) as u16, &mut tally.distances[view][part]);
        *distance = distance.wrapping_add(sum.wrapping_sub(reading.sum) as u8);
        (tally.spots[view][part], tally.sums[view]) = (reading.spot, sum);
    }
}
