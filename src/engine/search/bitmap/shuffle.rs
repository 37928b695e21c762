//! Fixed shuffles of the 128 bits of a word.

use super::Word;

/// A shuffle: bit `i` of the result is bit `sources[i]` of the word.
pub(super) struct Shuffle {
    /// For each group of four bits and each value of it, the result's bits that it sets.
    by_nibble: [[Word; 16]; 32],
    /// For each bit of the result, the byte it comes from and its mask in that byte.
    #[cfg(target_arch = "x86_64")]
    by_bit: [[u8; 128]; 2],
}

impl Shuffle {
    pub(super) fn new(sources: &[u8; 128]) -> Self {
        let mut by_nibble = [[0; 16]; 32];
        for (bit, &source) in sources.iter().enumerate() {
            for (value, result) in by_nibble[usize::from(source / 4)].iter_mut().enumerate() {
                *result |= ((value >> (source % 4) & 1) as Word) << bit;
            }
        }
        Self {
            by_nibble,
            #[cfg(target_arch = "x86_64")]
            by_bit: [
                sources.map(|source| source / 8),
                sources.map(|source| 1 << (source % 8)),
            ],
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
        for (word, target) in words.iter().zip(targets).filter(|(word, _)| **word != 0) {
            for (byte, tables) in word
                .to_le_bytes()
                .into_iter()
                .zip(self.by_nibble.chunks_exact(2))
            {
                *target |= tables[0][usize::from(byte & 15)] | tables[1][usize::from(byte >> 4)];
            }
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    #[inline]
    fn merge_avx2(&self, words: &[Word], targets: &mut [Word]) {
        use bytemuck::cast;
        use std::arch::x86_64::*;

        let [bytes, masks]: [[__m256i; 4]; 2] = cast(self.by_bit);
        for (word, target) in words
            .iter()
            .zip(bytemuck::cast_slice_mut::<Word, [u32; 4]>(targets))
        {
            let word = _mm256_broadcastsi128_si256(cast(*word));
            for quarter in 0..4 {
                // One lane for each bit of the result: fetch its byte, test its bit, gather the tests.
                let bits =
                    _mm256_and_si256(_mm256_shuffle_epi8(word, bytes[quarter]), masks[quarter]);
                target[quarter] |=
                    _mm256_movemask_epi8(_mm256_cmpeq_epi8(bits, masks[quarter])) as u32;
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
        let words: Vec<Word> = (0..300).map(|n| 3_u128.wrapping_pow(n * n)).collect();
        let expected: Vec<Word> = words
            .iter()
            .map(|word| {
                (0..128)
                    .map(|bit| (word >> sources[bit] & 1) << bit)
                    .sum::<Word>()
                    | 1
            })
            .collect();
        for merge in [Shuffle::merge, Shuffle::merge_portable] {
            let mut targets = vec![1; words.len()];
            merge(&shuffle, &words, &mut targets);
            assert_eq!(targets, expected);
        }
    }
}
