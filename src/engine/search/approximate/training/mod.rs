//! Fits the weights of the score to generated boards. `scripts/train-score.sh` runs it.
//!
//! A narrow beam solves a board with the weights so far. At each depth, one node of the beam lies
//! on the solution. The weights are moved so that a softmax over the beam's scores would pick that
//! node more often. Better weights find shorter solutions, which in turn teach better weights.

mod boards;
mod features;

use std::fs;
use std::path::Path;

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::beam::Beam;
use super::meter::Meter;
use super::score::{Node, Score};
use super::weights::{CONFLICT, DISTANCE, FINENESS, Family, SQUARES, Weights};
use super::whole_board::{Attempt, Extent, search_with};
use crate::engine::puzzle::{Puzzle, RandomStream};
use crate::engine::search::TimeBudget;
use boards::random_case;
use features::{Features, PairParameters};

/// How many points of the score make one unit of the softmax's exponent.
const POINTS: f32 = 32.0;
const WIDTH: usize = 128;
const BOARDS_PER_ROUND: u64 = 8;
/// How many nodes of each level stand for the whole softmax.
const SAMPLES: usize = 2;
/// How many moves before a stall are left out.
const TRAPPED_MOVES: usize = 30;
/// How much the board at which a beam has stalled counts.
const TRAP_WEIGHT: f32 = 20.0;

struct Trainer {
    pairs: PairParameters,
    /// One for each weight of a single tile, and then those of the pairs.
    parameters: Vec<f32>,
}

impl Trainer {
    /// Starts from distance, squared distance and conflicts alone.
    fn new() -> Self {
        let pairs = PairParameters::new();
        let mut parameters = vec![0.0; pairs.end];
        parameters[CONFLICT] = 1.2;
        parameters[DISTANCE] = 0.4;
        parameters[SQUARES] = 0.25;
        Self { pairs, parameters }
    }

    /// The parameters, rounded to the integers that the score uses.
    fn weights(&self) -> Box<Weights> {
        let mut weights = Box::new(Weights::zeroed());
        for (weight, parameter) in weights.singles.iter_mut().zip(&self.parameters) {
            let rounded = (parameter * POINTS * FINENESS as f32).round() as i16;
            *weight = rounded.to_le_bytes();
        }
        let weight_rows = weights.pairs.as_flattened_mut();
        let index_rows = self.pairs.indices.as_flattened();
        for (row, indices) in weight_rows.iter_mut().zip(index_rows) {
            for (weight, &index) in row.iter_mut().zip(indices) {
                *weight = (self.parameters[index] * POINTS).round() as i8;
            }
        }
        weights
    }

    /// Descends the gradient by Adam (Kingma and Ba, 2015), with a step that shrinks to nothing.
    fn train(&mut self, family: Family, rounds: u64, first_step: f32) {
        // These are running means of each parameter's gradient, and of its square.
        let mut means = vec![0.0_f32; self.parameters.len()];
        let mut squares = vec![0.0_f32; self.parameters.len()];
        // This is the share of the squares that is still their initial 0.
        let mut bias = 1.0_f32;
        for round in 0..rounds {
            let weights = self.weights();
            let gradients: Vec<Vec<f32>> = (0..BOARDS_PER_ROUND)
                .into_par_iter()
                .map(|board| self.gradient_of_board(&weights, family, round, board))
                .collect();
            let warm_up = (round as f32 / 20.0).min(1.0);
            let cool_down = 1.0 - round as f32 / rounds as f32;
            let step = first_step * warm_up * cool_down;
            bias *= 0.995;
            for (index, parameter) in self.parameters.iter_mut().enumerate() {
                let gradient: f32 = gradients.iter().map(|gradient| gradient[index]).sum();
                means[index] += 0.3 * (gradient - means[index]);
                squares[index] += 0.005 * (gradient * gradient - squares[index]);
                // Squared distances are large, so their weight moves more slowly.
                let step = if index == SQUARES { step / 8.0 } else { step };
                let spread = (squares[index] / (1.0 - bias)).sqrt();
                *parameter -= step * means[index] / (spread + 1.0);
            }
        }
    }

    /// Draws one `board` of a `round`, and gives the gradient of the loss over its search.
    fn gradient_of_board(
        &self,
        weights: &Weights,
        family: Family,
        round: u64,
        board: u64,
    ) -> Vec<f32> {
        let stream = |number| RandomStream::new([family as u64, round, board, number]);
        let (puzzle, tiles) = random_case(family, &mut stream(0));
        if puzzle.cells() <= 64 {
            self.gradient::<64>(&puzzle, weights, tiles, &mut stream(1))
        } else {
            self.gradient::<256>(&puzzle, weights, tiles, &mut stream(1))
        }
    }

    /// The gradient of the loss over the search of a board of up to `N` cells.
    fn gradient<const N: usize>(
        &self,
        puzzle: &Puzzle,
        weights: &Weights,
        mut tiles: Vec<u16>,
        random: &mut RandomStream,
    ) -> Vec<f32> {
        let score = Score::<N>::new(puzzle, weights);
        let (attempt, samples_by_depth) = sampled_search(puzzle, &score, &tiles, random);
        let features = Features::new(&self.pairs, puzzle, &score);
        let mut gradient = vec![0.0; self.parameters.len()];
        for (depth, [from, to]) in attempt.path.into_iter().enumerate() {
            tiles.swap(from.into(), to.into());
            let Some(samples) = samples_by_depth.get(depth) else {
                continue;
            };
            // Descending lowers the score of the board on the path, and raises those of the
            // samples, which stand for the boards that the softmax picks now.
            features.visit(&tiles, |index, times| gradient[index] += times);
            for sample in samples {
                features.visit(&sample[..tiles.len()], |index, times| {
                    gradient[index] -= times / SAMPLES as f32;
                });
            }
        }
        // A board at which the beam has stalled should score worse against the goal. If the beam
        // has reached the goal, the two visits cancel.
        let goal: Vec<u16> = puzzle.small_goal().into_iter().map(u16::from).collect();
        let misplaced = tiles
            .iter()
            .zip(&goal)
            .filter(|(tile, wanted)| tile != wanted)
            .count();
        let share = TRAP_WEIGHT / misplaced.max(1) as f32;
        features.visit(&goal, |index, times| gradient[index] += share * times);
        features.visit(&tiles, |index, times| gradient[index] -= share * times);
        gradient
    }
}

/// Some boards of one level of a beam.
type Samples<const N: usize> = [[u16; N]; SAMPLES];

/// Searches a board, and draws samples from each level of the beam. It keeps those of the levels at
/// which the path is an example to follow, which leaves out the last moves before a stall.
fn sampled_search<const N: usize>(
    puzzle: &Puzzle,
    score: &Score<N>,
    tiles: &[u16],
    random: &mut RandomStream,
) -> (Attempt, Vec<Samples<N>>) {
    let time = TimeBudget::new(None, 0.0);
    let meter = Meter::new(&(), time.start(), 1, 0);
    let mut samples = Vec::new();
    let sample_level = |beam: &Beam<Node<N>>| samples.push(sample_softmax(beam, random));
    let attempt = search_with(
        puzzle,
        score,
        tiles,
        Extent::of_width(WIDTH),
        &meter,
        sample_level,
    )
    .expect("nothing stops it");
    // The last moves before a stall lead into a trap.
    let trapped_moves = if attempt.is_solved { 0 } else { TRAPPED_MOVES };
    samples.truncate(attempt.path.len().saturating_sub(trapped_moves));
    (attempt, samples)
}

/// Draws boards from a beam's candidates, by a softmax over their scores.
fn sample_softmax<const N: usize>(beam: &Beam<Node<N>>, random: &mut RandomStream) -> Samples<N> {
    let scores = beam.candidates.iter().map(|candidate| candidate.score);
    let lowest = scores.clone().min().unwrap_or(0);
    let mut total = 0.0;
    let mut running_totals = Vec::new();
    for score in scores {
        total += ((lowest - score) as f32 / POINTS).exp();
        running_totals.push(total);
    }
    let mut samples = [[0; N]; SAMPLES];
    for tiles in &mut samples {
        let drawn = total * random.below(1 << 20) as f32 / (1 << 20) as f32;
        let candidate = beam.candidates[running_totals.partition_point(|&sum| sum < drawn)];
        *tiles = beam.nodes[candidate.parent as usize].tiles;
        tiles.swap(candidate.from.into(), candidate.to.into());
    }
    samples
}

/// The total length of the paths for 20 boards that training does not see. A stall adds 100.
fn total_steps(weights: &Weights) -> usize {
    let time = TimeBudget::new(None, 0.0);
    let mut total = 0;
    for seed in 1..=20 {
        let (puzzle, tiles) = random_case(Family::Small, &mut RandomStream::new([seed; 4]));
        let meter = Meter::new(&(), time.start(), 1, 0);
        let score = Score::<64>::new(&puzzle, weights);
        let attempt = search_with(
            &puzzle,
            &score,
            &tiles,
            Extent::of_width(WIDTH),
            &meter,
            |_| {},
        )
        .unwrap();
        total += attempt.path.len();
        if !attempt.is_solved {
            total += 100;
        }
    }
    total
}

#[test]
fn training_shortens_the_solutions_of_other_boards() {
    let mut trainer = Trainer::new();
    let before = total_steps(&trainer.weights());
    trainer.train(Family::Small, 40, 0.01);
    assert!(total_steps(&trainer.weights()) < before * 19 / 20);
}

#[test]
#[ignore = "it rewrites the weights in the source tree"]
fn write_weights() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = root.join("src/engine/search/approximate/weights");
    let mut trainer = Trainer::new();
    // Each family starts from the weights of the one before.
    for (family, rounds, first_step, file) in [
        (Family::Small, 5000, 0.01, "small.bin"),
        (Family::Large, 1000, 0.005, "large.bin"),
        (Family::Other, 5000, 0.01, "other.bin"),
    ] {
        trainer.train(family, rounds, first_step);
        fs::write(folder.join(file), bytemuck::bytes_of(&*trainer.weights())).unwrap();
    }
}
