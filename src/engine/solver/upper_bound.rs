//! A beam search beside a long optimal one. If only the length is wanted, a solution that is as short as the
//! bound saves the search of that bound, which would take longer than all before it.

use crate::base::Observer;
use crate::engine::puzzle::{Puzzle, Replay, Step};
use crate::engine::search::approximate::{Meter, beam_bytes, beam_solution};
use crate::engine::search::{Case, Outcome};

/// The beam is as wide as the nodes of the optimal search so far, divided by this and by the bound. It then
/// takes about a third of their time.
const NODES_PER_BEAM_NODE: u64 = 8;
const WIDTHS: (usize, usize) = (500, 300_000);

#[derive(Default)]
pub(super) struct UpperBound {
    shortest: Option<Vec<Step>>,
    /// How many beams have been run, and the bound at which the last was.
    beams: u32,
    bound: u32,
}

impl UpperBound {
    /// Solves the case if a beam meets its bound. It runs one for each bound, in `memory` bytes.
    pub(super) fn try_to_meet(
        &mut self,
        puzzle: &Puzzle,
        case: &mut Case,
        memory: u64,
        observer: &dyn Observer,
    ) {
        let meets = |path: &mut Vec<Step>| {
            path.len() == case.bound as usize && case.bound <= case.max_steps
        };
        let nodes = case.nodes.max(case.position.nodes_so_far());
        let width =
            ((nodes / NODES_PER_BEAM_NODE / u64::from(case.bound.max(1))) as usize).min(WIDTHS.1);
        let is_due =
            self.bound < case.bound && width >= WIDTHS.0 && beam_bytes(puzzle, width) <= memory;
        if is_due && !self.shortest.as_mut().is_some_and(meets) {
            let (mut meter, start) = (
                Meter::new(observer, case.time.start(), 0, 0),
                Vec::from_iter(case.tiles.iter().map(|&tile| tile.into())),
            );
            // The two directions fail on different boards.
            let path = beam_solution(puzzle, &case.tiles, width, self.beams % 2 == 1, &mut meter);
            let path = path
                .ok()
                .flatten()
                .filter(|path| Replay::default().solves(puzzle, &start, path));
            meter.stop();
            self.shortest = self
                .shortest
                .take()
                .into_iter()
                .chain(path)
                .min_by_key(Vec::len);
            (self.beams, self.bound) = (self.beams + 1, case.bound);
        }
        case.outcome = self.shortest.take_if(meets).map(Outcome::Found);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::search::TimeBudget;

    #[test]
    fn a_beam_ends_a_search_only_at_its_own_length() {
        let puzzle: Puzzle = "1 2 3/4 5 6/7 8 0".parse().unwrap();
        // This board is known to be 31 steps from the goal.
        let (board, time) = (
            vec![8, 6, 7, 2, 5, 4, 3, 0, 1],
            TimeBudget::new(None, 0.0).into(),
        );
        let (mut case, mut upper_bound) = (Case::new(board, 29, 99, time), UpperBound::default());
        case.nodes = 1 << 22;
        upper_bound.try_to_meet(&puzzle, &mut case, u64::MAX, &());
        assert!(case.outcome.is_none());
        case.raise_to(31);
        upper_bound.try_to_meet(&puzzle, &mut case, u64::MAX, &());
        assert!(matches!(case.outcome, Some(Outcome::Found(path)) if path.len() == 31));
    }
}
