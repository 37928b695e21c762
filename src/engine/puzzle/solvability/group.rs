//! The four kinds of permutation group that sliding tiles can form.

use crate::engine::puzzle::parity::is_odd;

/// A group of permutations of the points `0..degree`. A permutation is the image of each point.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Group {
    /// The identity alone.
    Trivial,
    /// The rotations.
    Cyclic,
    /// The even permutations.
    Alternating,
    /// All permutations.
    Symmetric,
}

/// Chooses the image of a point.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub(super) point: usize,
    /// Which of the images that are left it gets. This is below its [`Group::orbit_size`].
    pub(super) rank: usize,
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

    /// How many permutations the group has.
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

    /// The element that `choices` select. They name each point once. `take` removes the image of a
    /// rank from those that are left, and returns it.
    pub(super) fn element(
        self,
        choices: &[Choice],
        mut take: impl FnMut(usize) -> u32,
    ) -> Vec<u32> {
        let mut permutation: Vec<u32> = (0..choices.len() as u32).collect();
        match self {
            Self::Trivial => {}
            Self::Cyclic => {
                // The image of one point decides a rotation.
                if let Some(first) = choices.first() {
                    permutation.rotate_left(take(first.rank) as usize);
                    permutation.rotate_right(first.point);
                }
            }
            Self::Alternating | Self::Symmetric => {
                for choice in choices {
                    permutation[choice.point] = take(choice.rank);
                }
                // The last two points of an even permutation have no choice.
                if let [.., one, other] = choices
                    && !self.contains(&permutation)
                {
                    permutation.swap(one.point, other.point);
                }
            }
        }
        permutation
    }
}
