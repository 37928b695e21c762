//! Permutation groups, by the Schreier–Sims method.

/// The image of each point.
pub(super) type Permutation = Vec<u8>;

/// A group as a chain of stabilisers: level `k` holds the elements that fix every point below `k`.
pub(super) struct Group {
    levels: Vec<Level>,
}

struct Level {
    generators: Vec<Permutation>,
    /// For each point that the level can send `k` to, an element that does, and its inverse.
    cosets: Vec<Option<(Permutation, Permutation)>>,
}

/// `second` after `first`.
fn compose(first: &[u8], second: &[u8]) -> Permutation {
    first.iter().map(|&point| second[usize::from(point)]).collect()
}

fn inverse(element: &[u8]) -> Permutation {
    let mut inverse = vec![0; element.len()];
    element.iter().enumerate().for_each(|(point, &image)| inverse[usize::from(image)] = point as u8);
    inverse
}

impl Group {
    pub(super) fn trivial(points: usize) -> Self {
        let identity: Permutation = (0..points as u8).collect();
        let level = |k| Level {
            generators: Vec::new(),
            cosets: (0..points)
                .map(|point| (point == k).then(|| (identity.clone(), identity.clone())))
                .collect(),
        };
        Self { levels: (0..points).map(level).collect() }
    }

    /// For each level, how many images its point has. The product is the group's order.
    pub(super) fn orbit_sizes(&self) -> impl Iterator<Item = usize> {
        self.levels.iter().map(|level| level.cosets.iter().flatten().count())
    }

    pub(super) fn contains(&self, element: &mut [u8]) -> bool {
        self.sifts_from(0, element)
    }

    /// `values` after one member of the group. For each point in turn, `choose` is told how many
    /// values the point can still get, and answers with the rank of one. So the result depends on
    /// the group alone, not on how its chain was built.
    pub(super) fn rearrange(&self, mut values: Vec<u8>, mut choose: impl FnMut(usize) -> usize) -> Vec<u8> {
        for (k, level) in self.levels.iter().enumerate() {
            let mut options: Vec<&Permutation> = level.cosets.iter().flatten().map(|(by, _)| by).collect();
            options.sort_unstable_by_key(|by| values[usize::from(by[k])]);
            values = compose(options[choose(options.len())], &values);
        }
        values
    }

    /// Enlarges the group to hold `element`.
    pub(super) fn insert(&mut self, element: Permutation) {
        self.add_generator(0, element);
    }

    /// Undoes `element` one point at a time. Only a member comes all the way to the identity.
    fn sifts_from(&self, first: usize, element: &mut [u8]) -> bool {
        for (k, level) in self.levels.iter().enumerate().skip(first) {
            let Some((_, undo)) = &level.cosets[usize::from(element[k])] else { return false };
            element[k..].iter_mut().for_each(|image| *image = undo[usize::from(*image)]);
        }
        true
    }

    fn add_generator(&mut self, k: usize, generator: Permutation) {
        if self.sifts_from(k, &mut generator.clone()) {
            return;
        }
        let level = &mut self.levels[k];
        let mut pending: Vec<_> =
            level.cosets.iter().flatten().map(|(by, _)| compose(by, &generator)).collect();
        level.generators.push(generator);
        // Every product of a coset's element and a generator opens a new coset, or else differs
        // from a known one by an element of the next level (Schreier's lemma).
        while let Some(element) = pending.pop() {
            let level = &mut self.levels[k];
            match &mut level.cosets[usize::from(element[k])] {
                Some((_, undo)) => {
                    let rest = compose(&element, undo);
                    self.add_generator(k + 1, rest);
                }
                vacant => {
                    pending.extend(level.generators.iter().map(|generator| compose(&element, generator)));
                    let undo = inverse(&element);
                    *vacant = Some((element, undo));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_does_not_depend_on_the_generators() {
        let choices = |generators: &[[u8; 5]]| {
            let mut group = Group::trivial(5);
            generators.iter().for_each(|generator| group.insert(generator.to_vec()));
            let choice = |mut rank: usize| {
                group.rearrange(vec![9, 3, 7, 1, 5], |options| {
                    let digit = rank % options;
                    rank /= options;
                    digit
                })
            };
            (0..60).map(choice).collect::<Vec<_>>()
        };
        // Both sets generate the 60 even permutations.
        let mut all = choices(&[[1, 2, 0, 3, 4], [1, 2, 3, 4, 0]]);
        assert_eq!(all, choices(&[[0, 1, 3, 4, 2], [0, 3, 1, 2, 4], [2, 0, 1, 3, 4]]));
        all.sort();
        all.dedup();
        assert_eq!(all.len(), 60);
    }
}
