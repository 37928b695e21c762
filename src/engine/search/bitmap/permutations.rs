//! Ranks permutations in lexicographic order, and says what moving one item does to a rank.

pub(super) fn factorial(n: usize) -> usize {
    (1..=n).product()
}

/// The lexicographic rank of a permutation of `0..items.len()`.
#[inline(always)]
pub(super) fn rank_of(items: &[u8]) -> usize {
    let mut rank = 0;
    let mut used = 0_u32;
    for (place, &item) in items.iter().enumerate() {
        // This counts the items that are less than this one, and come after it.
        let lesser_unused = (!used & ((1 << item) - 1)).count_ones() as usize;
        rank = rank * (items.len() - place) + lesser_unused;
        used |= 1 << item;
    }
    rank
}

/// The permutation of `0..length` that has this lexicographic rank.
pub(super) fn with_rank(mut rank: usize, length: usize) -> Vec<u8> {
    let mut unused: Vec<u8> = (0..length as u8).collect();
    let mut items = Vec::with_capacity(length);
    for items_after in (0..length).rev() {
        let ranks_per_item = factorial(items_after);
        items.push(unused.remove(rank / ranks_per_item));
        rank %= ranks_per_item;
    }
    items
}

/// The rank of the permutation that has `rank`, once its two highest items are swapped.
pub(super) fn swapped_rank(rank: usize, length: usize) -> usize {
    let highest = length as u8 - 1;
    let mut items = with_rank(rank, length);
    for item in &mut items {
        if *item == highest {
            *item = highest - 1;
        } else if *item == highest - 1 {
            *item = highest;
        }
    }
    rank_of(&items)
}

/// The items after the one at place `from` has been taken out, and put back at place `to`.
pub(super) fn rotated<T: Copy>(items: &[T], from: usize, to: usize) -> Vec<T> {
    let mut items = items.to_vec();
    let moved = items.remove(from);
    items.insert(to, moved);
    items
}

/// For each rotation of `length` items, the rank that each of `ranks` becomes. A rotation is
/// numbered `from * length + to`. Rotation 0 changes nothing, and exists even with no items.
pub(super) fn rotation_tables(length: usize, ranks: &[usize]) -> Vec<Vec<usize>> {
    let permutations: Vec<Vec<u8>> = ranks.iter().map(|&rank| with_rank(rank, length)).collect();
    let mut tables = vec![ranks.to_vec()];
    for rotation in 1..length * length {
        let from = rotation / length;
        let to = rotation % length;
        let new_ranks = permutations
            .iter()
            .map(|items| rank_of(&rotated(items, from, to)));
        tables.push(new_ranks.collect());
    }
    tables
}
