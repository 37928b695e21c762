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

/// One step in picking a permutation from a group: the choice of the image of one point.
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

    /// Whether the group has this permutation.
    pub(super) fn contains(self, permutation: &[u32]) -> bool {
        match self {
            Self::Trivial => permutation.is_sorted(),
            // A rotation counts up by one, except where it wraps round to 0.
            Self::Cyclic => permutation
                .windows(2)
                .all(|pair| pair[1] == pair[0] + 1 || pair[1] == 0),
            Self::Alternating => !is_odd(permutation),
            Self::Symmetric => true,
        }
    }

    /// The permutation in the group that `choices` select. They name each point once.
    ///
    /// The caller keeps a list of the images that no point has yet. `take(rank)` must remove the
    /// image at that index from the list, and return it.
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
                    // These two rotations bring that image to index `first.point`.
                    permutation.rotate_left(take(first.rank) as usize);
                    permutation.rotate_right(first.point);
                }
            }
            Self::Alternating | Self::Symmetric => {
                for choice in choices {
                    permutation[choice.point] = take(choice.rank);
                }
                // In the alternating group the last two points have no choice: their images go in
                // the order that makes the permutation even.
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
