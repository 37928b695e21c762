//! Fits the weights of the score to generated boards. `scripts/train-score.sh` runs it.
//!
//! A narrow beam solves a board with the weights so far. At each depth, one node of the beam lies on
//! the solution. The weights are moved so that a softmax over the beam's scores would pick that node
//! more often. Better weights find shorter solutions, which in turn teach better weights.

use std::collections::BTreeMap;

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::meter::Meter;
use super::score::*;
use super::whole_board::{Attempt, search, search_with};
use crate::engine::puzzle::{Goal, Puzzle, RandomStream, Shape, narrow};
use crate::engine::search::TimeBudget;

/// How many points of the score make one unit of the softmax's exponent.
const POINTS: f32 = 32.0;
const WIDTH: usize = 128;
const BOARDS_PER_ROUND: u64 = 8;
/// How many nodes of each level stand for the whole softmax.
const SAMPLES: usize = 2;
/// How many moves before a stall are left out, and how much the board at which it stalled counts.
const TRAPPED_MOVES: usize = 30;
const TRAP_WEIGHT: f32 = 20.0;

struct Trainer {
    /// The parameter behind each weight of a pair. Pairs that are turns or mirror images of each other,
    /// or the same two tiles in the other order, share one. The weights of single tiles come first.
    pair_parameters: Vec<[[usize; DISPLACEMENTS]; 2 * NEAR.len()]>,
    parameters: Vec<f32>,
}

impl Trainer {
    /// Starts from distance, squared distance and conflicts alone.
    fn new() -> Self {
        let range = || -MAX_DISPLACEMENT..=MAX_DISPLACEMENT;
        let displacements =
            Vec::from_iter(range().flat_map(|rows| range().map(move |cols| [rows, cols])));
        let mut indices = BTreeMap::new();
        let mut parameter = |own: [i32; 2], near: usize, other: [i32; 2]| {
            let offset = NEAR[near % NEAR.len()];
            let orders = [
                [own, offset, other],
                [other, offset.map(|length| -length), own],
            ];
            let images = (0..8).flat_map(|symmetry| {
                orders.map(|order| order.map(|vector| image(vector, symmetry)))
            });
            let next = SINGLE_WEIGHTS + indices.len();
            *indices
                .entry((near / NEAR.len(), images.min()))
                .or_insert(next)
        };
        let pair_parameters = Vec::from_iter(displacements.iter().map(|&own| {
            std::array::from_fn(|near| {
                std::array::from_fn(|other| parameter(own, near, displacements[other]))
            })
        }));
        let mut parameters = vec![0.0; SINGLE_WEIGHTS + indices.len()];
        (
            parameters[CONFLICT],
            parameters[DISTANCE],
            parameters[SQUARES],
        ) = (1.2, 0.4, 0.25);
        Self {
            pair_parameters,
            parameters,
        }
    }

    fn weights(&self) -> Box<Weights> {
        let mut weights = Box::new(Weights::zeroed());
        for (weight, parameter) in weights.singles.iter_mut().zip(&self.parameters) {
            *weight = ((parameter * POINTS * FINENESS as f32).round() as i16).to_le_bytes();
        }
        for (weights, indices) in weights
            .pairs
            .as_flattened_mut()
            .iter_mut()
            .zip(self.pair_parameters.as_flattened())
        {
            for (weight, &index) in weights.iter_mut().zip(indices) {
                *weight = (self.parameters[index] * POINTS).round() as i8;
            }
        }
        weights
    }

    /// Descends the gradient by Adam (Kingma and Ba, 2015), with a step that shrinks to nothing.
    fn train(&mut self, family: Family, rounds: u64, first_step: f32) {
        let (mut means, mut squares) = (
            vec![0.0; self.parameters.len()],
            vec![0.0; self.parameters.len()],
        );
        let mut bias = 1.0;
        for round in 0..rounds {
            let weights = self.weights();
            let gradient_of = |board| {
                let (puzzle, tiles) = draw(
                    family,
                    &mut RandomStream::new([family as u64, round, board, 0]),
                );
                let random = &mut RandomStream::new([family as u64, round, board, 1]);
                match puzzle.cells() {
                    ..=64 => self.gradient(
                        &puzzle,
                        &Score::<64>::new(&puzzle, &weights),
                        &tiles,
                        random,
                    ),
                    _ => self.gradient(
                        &puzzle,
                        &Score::<256>::new(&puzzle, &weights),
                        &tiles,
                        random,
                    ),
                }
            };
            let gradients: Vec<Vec<f32>> = (0..BOARDS_PER_ROUND)
                .into_par_iter()
                .map(gradient_of)
                .collect();
            let step =
                first_step * (round as f32 / 20.0).min(1.0) * (1.0 - round as f32 / rounds as f32);
            bias *= 0.995;
            for (index, parameter) in self.parameters.iter_mut().enumerate() {
                let gradient: f32 = gradients.iter().map(|gradient| gradient[index]).sum();
                means[index] += 0.3 * (gradient - means[index]);
                squares[index] += 0.005 * (gradient * gradient - squares[index]);
                // Squared distances are large, so their weight moves more slowly.
                let step = if index == SQUARES { step / 8.0 } else { step };
                *parameter -=
                    step * means[index] / ((squares[index] / (1.0_f32 - bias)).sqrt() + 1.0);
            }
        }
    }

    /// The gradient of the loss over one search.
    fn gradient<const N: usize>(
        &self,
        puzzle: &Puzzle,
        score: &Score<N>,
        tiles: &[u8],
        random: &mut RandomStream,
    ) -> Vec<f32> {
        let (time, mut samples) = (TimeBudget::new(None, 0.0), Vec::new());
        let attempt = search_with(
            puzzle,
            score,
            tiles,
            WIDTH,
            &mut Meter::new(&(), time.start(), 1, 0),
            |beam| {
                let lowest = beam
                    .candidates
                    .iter()
                    .map(|candidate| candidate.score)
                    .min()
                    .unwrap_or(0);
                let odds = beam
                    .candidates
                    .iter()
                    .map(|candidate| ((lowest - candidate.score) as f32 / POINTS).exp());
                let totals = Vec::from_iter(odds.scan(0.0, |total, odds| {
                    *total += odds;
                    Some(*total)
                }));
                samples.push([(); SAMPLES].map(|()| {
                    let drawn =
                        totals[totals.len() - 1] * random.below(1 << 20) as f32 / (1 << 20) as f32;
                    let candidate = beam.candidates[totals.partition_point(|&total| total < drawn)];
                    let mut tiles = beam.nodes[candidate.parent as usize].tiles;
                    tiles.swap(candidate.from.into(), candidate.to.into());
                    tiles
                }));
            },
        );
        let Attempt { path, is_solved } = attempt.expect("nothing stops it");
        let (features, mut gradient) = (
            Features::new(self, puzzle, score),
            vec![0.0; self.parameters.len()],
        );
        let mut tiles = tiles.to_vec();
        // The last moves before a stall lead into a trap, and are no example to follow.
        samples.truncate(if is_solved {
            path.len()
        } else {
            path.len().saturating_sub(TRAPPED_MOVES)
        });
        for (depth, [from, to]) in path.into_iter().enumerate() {
            tiles.swap(from.into(), to.into());
            let Some(samples) = samples.get(depth) else {
                continue;
            };
            features.of(&tiles, |index, times| gradient[index] += times);
            for sample in samples {
                features.of(&sample[..tiles.len()], |index, times| {
                    gradient[index] -= times / SAMPLES as f32
                });
            }
        }
        // The trap itself should score worse against the goal.
        let goal = puzzle.small_goal();
        let share = TRAP_WEIGHT
            / tiles
                .iter()
                .zip(&goal)
                .filter(|(tile, wanted)| tile != wanted)
                .count()
                .max(1) as f32;
        features.of(&goal, |index, times| gradient[index] += share * times);
        features.of(&tiles, |index, times| gradient[index] -= share * times);
        gradient
    }
}

/// A vector under one of the eight symmetries of a square.
fn image([rows, cols]: [i32; 2], symmetry: u8) -> [i32; 2] {
    let [rows, cols] = [
        if symmetry & 1 == 0 { rows } else { -rows },
        if symmetry & 2 == 0 { cols } else { -cols },
    ];
    if symmetry & 4 == 0 {
        [rows, cols]
    } else {
        [cols, rows]
    }
}

/// The terms of a whole board's score.
struct Features<'a, const N: usize> {
    trainer: &'a Trainer,
    score: &'a Score<'a, N>,
    terms: TileTerms,
    near: Vec<[Option<usize>; 12]>,
    goal_cells: [usize; N],
}

impl<'a, const N: usize> Features<'a, N> {
    fn new(trainer: &'a Trainer, puzzle: &Puzzle, score: &'a Score<'a, N>) -> Self {
        let mut goal_cells = [0; N];
        puzzle
            .goal_numbers()
            .iter()
            .enumerate()
            .for_each(|(cell, &tile)| goal_cells[tile as usize] = cell);
        let near = (0..puzzle.cells()).map(|cell| near(puzzle, cell)).collect();
        Self {
            trainer,
            score,
            terms: TileTerms::new(puzzle),
            near,
            goal_cells,
        }
    }

    /// Gives `add` each parameter of the score, and how many times it counts.
    fn of(&self, tiles: &[u8], mut add: impl FnMut(usize, f32)) {
        let node = self.score.node(tiles);
        for (cell, &tile) in tiles.iter().enumerate().filter(|(_, tile)| **tile != 0) {
            let terms = self.terms.of(cell, self.goal_cells[usize::from(tile)]);
            terms
                .into_iter()
                .for_each(|(index, times)| add(index, times as f32));
            // Both tiles of a conflict see it. Of a pair, only the earlier tile adds the weight.
            let conflicts = [0, 1].map(|axis| self.score.conflicts(&node, tile, cell as u8, axis));
            add(CONFLICT, (conflicts[0] + conflicts[1]) as f32 / 2.0);
            let pairs = &self.trainer.pair_parameters[usize::from(node.by_cell[cell])];
            for at in NEAR.len() / 2..NEAR.len() {
                let on_board = self.near[cell][at].map_or(u8::MAX, |other| node.by_cell[other]);
                let in_goal =
                    node.by_tile[usize::from(self.score.near_in_goal[usize::from(tile)][at])];
                pairs[at]
                    .get(usize::from(on_board))
                    .inspect(|&&index| add(index, 1.0));
                pairs[NEAR.len() + at]
                    .get(usize::from(in_goal))
                    .inspect(|&&index| add(index, 1.0));
            }
        }
    }
}

/// A puzzle of the family, and a board that is either uniform or a long random walk from the goal.
fn draw(family: Family, random: &mut RandomStream) -> (Puzzle, Vec<u8>) {
    loop {
        let mut between = |low: usize, high: usize| low + random.below(high + 1 - low);
        let [rows, cols] = match (family, between(0, 7)) {
            (Family::Small, 0) => [between(2, 4), between(5, 14)],
            (Family::Small, _) => [between(5, 7), between(5, 8)],
            (Family::Large, 0) => [between(3, 7), between(12, 24)],
            (Family::Large, _) => [between(8, 13), between(9, 13)],
            (Family::Other, _) => [between(3, 6), between(4, 7)],
        };
        let [walls, blanks] = match (family, between(0, 3)) {
            (Family::Other, 0) => [between(0, 3), between(2, 4)],
            (Family::Other, _) => [between(1, rows * cols / 6), 1],
            _ => [0, 1],
        };
        let mut cells = Vec::from_iter((0..rows * cols).map(|place| (place / cols, place % cols)));
        (0..walls).for_each(|_| _ = cells.remove(random.below(cells.len())));
        // Most goals have their blanks last.
        let mut places = Vec::from_iter((0..cells.len()).rev());
        if random.below(4) == 0 {
            random.shuffle(&mut places);
        }
        let puzzle = Puzzle::new(Shape::of_cells(&cells).unwrap(), &Goal::Last)
            .unwrap()
            .with_blanks_at(&places[..blanks]);
        let mut tiles = puzzle.small_goal();
        if random.below(2) == 0 {
            let mut uniform = puzzle.goal();
            puzzle.draw(true, random, &mut uniform);
            tiles = narrow(&uniform);
        } else {
            puzzle.random_walk(
                (tiles.len().pow(2) * (1 + random.below(16)) / 8) as u32,
                random,
                &mut tiles,
            );
        }
        if Family::of(&puzzle) == family && tiles != puzzle.small_goal() {
            return (puzzle, tiles);
        }
    }
}

#[test]
fn training_shortens_the_solutions_of_other_boards() {
    let total_steps = |trainer: &Trainer| {
        let (weights, time) = (trainer.weights(), TimeBudget::new(None, 0.0));
        let steps = |seed| {
            let (puzzle, tiles) = draw(Family::Small, &mut RandomStream::new([seed; 4]));
            let attempt = search(
                &puzzle,
                &tiles,
                &weights,
                WIDTH,
                &mut Meter::new(&(), time.start(), 1, 0),
            );
            attempt
                .map(|Attempt { path, is_solved }| path.len() + if is_solved { 0 } else { 100 })
                .unwrap()
        };
        (1..=20).map(steps).sum::<usize>()
    };
    let mut trainer = Trainer::new();
    let before = total_steps(&trainer);
    trainer.train(Family::Small, 40, 0.01);
    assert!(total_steps(&trainer) < before * 19 / 20);
}

#[test]
#[ignore = "it rewrites the weights in the source tree"]
fn write_weights() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("src/engine/search/approximate/weights");
    let mut trainer = Trainer::new();
    // Each family starts from the weights of the one before.
    for (family, rounds, first_step, file) in [
        (Family::Small, 5000, 0.01, "small.bin"),
        (Family::Large, 1000, 0.005, "large.bin"),
        (Family::Other, 5000, 0.01, "other.bin"),
    ] {
        trainer.train(family, rounds, first_step);
        std::fs::write(folder.join(file), bytemuck::bytes_of(&*trainer.weights())).unwrap();
    }
}
