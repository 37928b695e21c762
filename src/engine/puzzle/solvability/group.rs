//! The four kinds of permutation group that sliding tiles can form.

use crate::engine::puzzle::parity::is_odd;

/// A group of permutations of the points `0..degree`. A permutation is the image of each point.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Group {
    Trivial,
    /// The rotations.
    Cyclic,
    /// The even permutations.
    Alternating,
    Symmetric,
}

impl Group {
    /// How many images a point can have, once those of `fixed` other points are chosen.
    pub(super) fn orbit_size(self, degree: usize, fixed: usize) -> usize {
        match self {
            Self::Cyclic if fixed == 0 => degree,
            Self::Alternating if degree - fixed > 2 => degree - fixed,
            Self::Symmetric => degree - fixed,
            _ => 1,
        }
    }

    pub(super) fn order(self, degree: usize) -> f64 {
        (0..degree)
            .map(|fixed| self.orbit_size(degree, fixed) as f64)
            .product()
    }

    /// Whether the group has every permutation, as a small one of any kind may.
    pub(super) fn is_symmetric(self, degree: usize) -> bool {
        (0..degree).all(|fixed| self.orbit_size(degree, fixed) == degree - fixed)
    }

    pub(super) fn contains(self, permutation: &[u32]) -> bool {
        match self {
            Self::Trivial => permutation.is_sorted(),
            Self::Cyclic => permutation
                .windows(2)
                .all(|pair| pair[1] == pair[0] + 1 || pair[1] == 0),
            Self::Alternating => !is_odd(permutation),
            Self::Symmetric => true,
        }
    }

    /// The element that `choices` select. They name each point once, with a rank below its
    /// [`Self::orbit_size`]. `take` removes the image of that rank from those that are left.
    pub(super) fn element(
        self,
        choices: &[(usize, usize)],
        mut take: impl FnMut(usize) -> u32,
    ) -> Vec<u32> {
        let mut permutation = Vec::from_iter(0..choices.len() as u32);
        match (self, choices) {
            (Self::Trivial, _) | (_, []) => {}
            (Self::Cyclic, &[(point, rank), ..]) => {
                permutation.rotate_left(take(rank) as usize);
                permutation.rotate_right(point);
            }
            (Self::Alternating | Self::Symmetric, _) => {
                choices
                    .iter()
                    .for_each(|&(point, rank)| permutation[point] = take(rank));
                // The last two points of an even permutation have no choice.
                if let &[.., (one, _), (other, _)] = choices
                    && !self.contains(&permutation)
                {
                    permutation.swap(one, other);
                }
            }
        }
        permutation
    }
}
