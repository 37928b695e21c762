//! Additive pattern databases: the tiles are split into patterns, and each table counts the moves
//! of its own tiles only, so the counts add up to a lower bound. A symmetric goal gives a second
//! sum from the same tables, and the greater is used.

use super::Estimate;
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
pub(super) struct Sum<'a, const PARTS: usize>(&'a Patterns);

impl<'a, const PARTS: usize> Sum<'a, PARTS> {
    pub(super) fn new(patterns: &'a Patterns) -> Self {
        Self(patterns)
    }
}

/// The sum in one view.
#[derive(Clone, Copy)]
pub(super) struct Tally<'a, const PARTS: usize> {
    spots: [Spot; PARTS],
    distances: [u16; PARTS],
    /// The part that moved last. Its distance is `low` or two more, as `bit` of `byte` will tell.
    part: u8,
    bit: u8,
    low: u16,
    byte: &'a u8,
    /// The sum of the other parts.
    rest: u16,
}

impl<'a, const PARTS: usize> Sum<'a, PARTS> {
    #[inline(always)]
    fn tally(&self, sight: &Sight, tiles: &[u8]) -> Tally<'a, PARTS> {
        let blank = usize::from(sight.view.image[tiles.iter().position(|&tile| tile == 0).unwrap_or(0)]);
        let (mut spots, mut distances) = ([Spot::default(); PARTS], [0; PARTS]);
        for (part, table) in self.0.tables.iter().enumerate() {
            spots[part] = table.space().spot(|cell| {
                let (owner, slot) = sight.owners[usize::from(tiles[usize::from(sight.view.source[cell])])];
                (usize::from(owner) == part).then_some(slot)
            });
            distances[part] = table.distance(spots[part], blank) as u16;
        }
        let (first, low) = (&self.0.tables[0], distances[0]);
        let index = first.space().index(spots[0], blank);
        let rest = distances[1..].iter().sum();
        Tally { spots, distances, part: 0, bit: index as u8 % 8, low, byte: first.fetch(index), rest }
    }
}

impl<'a, const PARTS: usize> Estimate for Sum<'a, PARTS> {
    type State = [Tally<'a, PARTS>; VIEWS];

    #[inline(always)]
    fn start(&self, tiles: &[u8]) -> Self::State {
        let mut state = [self.tally(&self.0.sights[0], tiles); VIEWS];
        for (tally, sight) in state.iter_mut().zip(&self.0.sights).skip(1) {
            *tally = self.tally(sight, tiles);
        }
        state
    }

    #[inline(always)]
    fn slide(&self, state: &mut Self::State, _: &[u8], step: Move) {
        for (tally, sight) in state.iter_mut().zip(&self.0.sights) {
            let part = usize::from(sight.owners[usize::from(step.tile % 64)].0) % PARTS;
            let from = usize::from(sight.view.image[usize::from(step.from % 64)]);
            let to = usize::from(sight.view.image[usize::from(step.to % 64)]);
            let table = &self.0.tables[part];
            let spot = table.space().slide(tally.spots[part], from, to);
            let index = table.space().index(spot, from);
            tally.spots[part] = spot;
            tally.rest =
                tally.rest + tally.distances[usize::from(tally.part) % PARTS] - tally.distances[part];
            tally.low = tally.distances[part].wrapping_sub(1);
            (tally.part, tally.bit, tally.byte) = (part as u8, index as u8 % 8, table.fetch(index));
        }
    }

    #[inline(always)]
    fn settle(&self, state: &mut Self::State) -> u32 {
        let mut bound = 0;
        for (tally, _) in state.iter_mut().zip(&self.0.sights) {
            let is_low = (tally.byte >> tally.bit & 1 == 1) == Table::bit_for(tally.low.into());
            let distance = tally.low.wrapping_add(2 * u16::from(!is_low));
            tally.distances[usize::from(tally.part) % PARTS] = distance;
            bound = bound.max(tally.rest + distance);
        }
        bound.into()
    }
}
