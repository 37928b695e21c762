//! Fixed shuffles of the 128 bits of a word.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{
    __m256i, _mm256_and_si256, _mm256_broadcastsi128_si256, _mm256_cmpeq_epi8,
    _mm256_movemask_epi8, _mm256_shuffle_epi8,
};

use super::Word;

/// A shuffle: bit `i` of the result is bit `sources[i]` of the word.
pub(super) struct Shuffle {
    /// For each group of four bits and each value of it, the result's bits that it sets.
    by_nibble: [[Word; 16]; 32],
    /// For each bit of the result, the byte of the word that it comes from.
    #[cfg(target_arch = "x86_64")]
    source_bytes: [u8; 128],
    /// For each bit of the result, the mask of its source in that byte.
    #[cfg(target_arch = "x86_64")]
    source_masks: [u8; 128],
}

impl Shuffle {
    pub(super) fn new(sources: &[u8; 128]) -> Self {
        let mut by_nibble = [[0; 16]; 32];
        for (bit, &source) in sources.iter().enumerate() {
            let results = &mut by_nibble[usize::from(source / 4)];
            for (nibble, result) in results.iter_mut().enumerate() {
                let source_bit = nibble >> (source % 4) & 1;
                *result |= (source_bit as Word) << bit;
            }
        }
        Self {
            by_nibble,
            #[cfg(target_arch = "x86_64")]
            source_bytes: sources.map(|source| source / 8),
            #[cfg(target_arch = "x86_64")]
            source_masks: sources.map(|source| 1 << (source % 8)),
        }
    }

    /// ORs each of `words`, shuffled, into the same place of `targets`.
    #[inline(always)]
    pub(super) fn merge(&self, words: &[Word], targets: &mut [Word]) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has AVX2.
            #[allow(unsafe_code)]
            return unsafe { self.merge_avx2(words, targets) };
        }
        self.merge_portable(words, targets);
    }

    fn merge_portable(&self, words: &[Word], targets: &mut [Word]) {
        for (&word, target) in words.iter().zip(targets) {
            if word == 0 {
                continue;
            }
            let bytes = word.to_le_bytes();
            for (byte, tables) in bytes.into_iter().zip(self.by_nibble.chunks_exact(2)) {
                let from_low_nibble = tables[0][usize::from(byte & 15)];
                let from_high_nibble = tables[1][usize::from(byte >> 4)];
                *target |= from_low_nibble | from_high_nibble;
            }
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    #[inline]
    fn merge_avx2(&self, words: &[Word], targets: &mut [Word]) {
        let bytes: [__m256i; 4] = bytemuck::cast(self.source_bytes);
        let masks: [__m256i; 4] = bytemuck::cast(self.source_masks);
        let targets: &mut [[u32; 4]] = bytemuck::cast_slice_mut(targets);
        for (&word, target) in words.iter().zip(targets) {
            let word = _mm256_broadcastsi128_si256(bytemuck::cast(word));
            for quarter in 0..4 {
                // Each bit of the result has a lane, which fetches its byte and tests its bit.
                let fetched = _mm256_shuffle_epi8(word, bytes[quarter]);
                let masked = _mm256_and_si256(fetched, masks[quarter]);
                let is_set = _mm256_cmpeq_epi8(masked, masks[quarter]);
                target[quarter] |= _mm256_movemask_epi8(is_set) as u32;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_paths_move_each_bit_to_its_place() {
        let sources = std::array::from_fn(|bit| ((bit * 37 + 11) % 128) as u8);
        let shuffle = Shuffle::new(&sources);
        let shuffled =
            |word: Word| -> Word { (0..128).map(|bit| (word >> sources[bit] & 1) << bit).sum() };
        let words: Vec<Word> = (0..300).map(|n| 3_u128.wrapping_pow(n * n)).collect();
        // Each target starts as 1, and must keep that bit.
        let expected: Vec<Word> = words.iter().map(|&word| shuffled(word) | 1).collect();
        for merge in [Shuffle::merge, Shuffle::merge_portable] {
            let mut targets = vec![1; words.len()];
            merge(&shuffle, &words, &mut targets);
            assert_eq!(targets, expected);
        }
    }
}
