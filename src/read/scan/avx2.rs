//! The scans of tokens for processors with AVX2, which look at a block of 32 bytes at a time.
//!
//! A *token* is a run of bytes above the space, and any other byte is a *gap*. A *mask* has a bit
//! for each byte of a block, with the first byte in its lowest bit. A *word* is eight bytes in a
//! `u64`, with the first byte lowest.

use std::arch::x86_64::*;

use bytemuck::{cast, pod_read_unaligned};

use super::{skip_tokens_from, token_start, token_value, token_values_portable};
use crate::engine::puzzle::ones;

/// How many values are gathered before they are copied to the result.
const STAGED_VALUES: usize = 256;

/// Ten times each digit, as a table for a shuffle, which needs it in each half of a vector.
const TEN_TIMES: [[u8; 16]; 2] = [[0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 0, 0, 0, 0, 0, 0]; 2];

/// For each mask of eight bytes, the shuffle that moves the chosen ones to the front. Its bytes are
/// the positions of the mask's set bits, so `0b1010` gives 1 and then 3.
const COMPRESS: [u64; 256] = {
    let mut table = [0; 256];
    let mut mask = 1_usize;
    while mask < 256 {
        // The position of the lowest set bit goes before the shuffle of the mask without it.
        table[mask] = table[mask & (mask - 1)] << 8 | mask.trailing_zeros() as u64;
        mask += 1;
    }
    table
};

/// The first 32 bytes as a vector.
#[inline(always)]
fn load(bytes: &[u8]) -> __m256i {
    pod_read_unaligned(&bytes[..32])
}

/// The mask of the bytes that are at most `most`.
#[target_feature(enable = "avx2")]
fn at_most(bytes: __m256i, most: u8) -> u32 {
    let capped = _mm256_min_epu8(bytes, _mm256_set1_epi8(most as i8));
    _mm256_movemask_epi8(_mm256_cmpeq_epi8(capped, bytes)) as u32
}

/// The mask of those of the first 32 bytes that are the last of a token. It needs 33 bytes.
#[target_feature(enable = "avx2")]
fn token_ends(bytes: &[u8]) -> u32 {
    !at_most(load(bytes), b' ') & at_most(load(&bytes[1..]), b' ')
}

/// Passes over up to `limit` tokens. Returns how many, and where the last of them ends.
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn skip_tokens(text: &[u8], limit: usize) -> (usize, usize) {
    let mut count = 0;
    let mut last_end = 0;
    let mut at = 0;
    // Each round takes two blocks, and looks at the byte after them.
    while let Some(blocks) = text.get(at..at + 65) {
        let ends = u64::from(token_ends(blocks)) | u64::from(token_ends(&blocks[32..])) << 32;
        if count + ends.count_ones() as usize > limit {
            break;
        }
        count += ends.count_ones() as usize;
        if ends != 0 {
            // The highest set bit is the last byte of the last token.
            last_end = at + 64 - ends.leading_zeros() as usize;
        }
        at += 64;
    }
    // The bytes that are left, or the round that would pass the limit, go a byte at a time.
    skip_tokens_from(text, at, (count, last_end), limit)
}

/// The [`token_value`] of every token, where the end of `text` ends a token too.
///
/// A token belongs to the block of its last byte. A block whose tokens all have one or two digits
/// is read at once, and any other is read eight tokens at a time.
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn token_values(text: &[u8]) -> Vec<u32> {
    // Blocks look up to eight bytes back, so the first few tokens take the portable path.
    let Some(gap) = text.iter().skip(8).position(|&byte| byte <= b' ') else {
        return token_values_portable(text).collect();
    };
    let mut at = 8 + gap;
    let mut values = Vec::with_capacity(text.len() / 2 + 1);
    values.extend(token_values_portable(&text[..at]));

    // Values wait here, where whole vectors can be stored past the last of them.
    let mut staged = [0_u32; STAGED_VALUES + 32];
    let mut count = 0;
    // The window is the block at `at`, with seven bytes before it and one after it.
    while let Some(window) = text.get(at - 7..at + 33) {
        // Both of these look at the byte that is `back` places before each byte of the block.
        let digits =
            |back: usize| _mm256_sub_epi8(load(&window[7 - back..]), _mm256_set1_epi8(b'0' as i8));
        let gaps = |back: usize| at_most(load(&window[7 - back..]), b' ');
        let ends = token_ends(&window[7..]);
        let units = digits(0);
        let tens = digits(1);
        // These are the digits that follow a gap, or follow a gap and one digit.
        let short_ends = at_most(units, 9) & (gaps(1) | (at_most(tens, 9) & gaps(2)));
        if ends & !short_ends == 0 {
            // A gap is below '0', so in `tens` it is negative, and the shuffle gives 0 for it.
            let ten_times = _mm256_shuffle_epi8(cast(TEN_TIMES), tens);
            // Each byte that ends a token now holds that token's value.
            let numbers: [u64; 4] = cast(_mm256_add_epi8(units, ten_times));
            // Of each eight bytes, those that end a token are packed together and widened.
            for (numbers, ends) in numbers.into_iter().zip(ends.to_le_bytes()) {
                let shuffle = cast([COMPRESS[usize::from(ends)], 0]);
                let packed = _mm_shuffle_epi8(cast([numbers, 0]), shuffle);
                let widened: [u32; 8] = cast(_mm256_cvtepu8_epi32(packed));
                // All eight are stored, and those past the new `count` are overwritten later.
                staged[count..count + 8].copy_from_slice(&widened);
                count += ends.count_ones() as usize;
            }
        } else {
            let mut ends_left = ends;
            while ends_left != 0 {
                let ends_of_round = ends_left;
                let tokens = (ends_left.count_ones() as usize).min(8);
                // Each word is the eight bytes up to a token's end. With no ends left, `last` is
                // 32, which is still within the window, and that word is ignored.
                let mut words = [0; 8];
                for word in &mut words {
                    let last = ends_left.trailing_zeros() as usize;
                    *word = pod_read_unaligned(&window[last..][..8]);
                    // This clears the lowest set bit.
                    ends_left &= ends_left.wrapping_sub(1);
                }
                let (numbers, unread) = numbers_in(words);
                staged[count..count + 8].copy_from_slice(&numbers);
                // If any token is no plain number of up to seven digits, all are read one by one.
                let words_in_use: u32 = (1 << tokens) - 1;
                if unread & words_in_use != 0 {
                    let slots = staged[count..count + tokens].iter_mut();
                    for (value, last) in slots.zip(ones(ends_of_round.into())) {
                        let end = at + last + 1;
                        *value = token_value(&text[token_start(text, end)..end]);
                    }
                }
                count += tokens;
            }
        }
        if count >= STAGED_VALUES {
            values.extend_from_slice(&staged[..count]);
            count = 0;
        }
        at += 32;
    }
    values.extend_from_slice(&staged[..count]);

    // The last tokens take the portable path too. The first of them may start in the last block.
    if text.get(at).is_some_and(|&byte| byte > b' ') {
        at = token_start(text, at);
    }
    values.extend(token_values_portable(&text[at..]));
    values
}

/// The number that ends each word of eight bytes. The mask has a bit for each word that is unread,
/// because it does not end in a gap and some digits.
#[target_feature(enable = "avx2")]
#[inline]
fn numbers_in(words: [u64; 8]) -> ([u32; 8], u32) {
    let [first_words, last_words]: [__m256i; 2] = cast(words);
    let (first_halves, first_unread) = halves_of_numbers(first_words);
    let (last_halves, last_unread) = halves_of_numbers(last_words);
    // A number is 10,000 times its first half, plus its second. The constant is those two factors,
    // in 16 bits each.
    let halves = _mm256_packus_epi32(first_halves, last_halves);
    let numbers = _mm256_madd_epi16(halves, _mm256_set1_epi32(1 << 16 | 10_000));
    // Packing has interleaved the two vectors, so the middle quarters are swapped back.
    let in_order = _mm256_permute4x64_epi64::<0b11_01_10_00>(numbers);
    (cast(in_order), first_unread | last_unread << 4)
}

/// The number that ends each of four words, as two halves of four digits. The mask has a bit for
/// each word that is unread, because it does not end in a gap and some digits.
#[target_feature(enable = "avx2")]
#[inline]
fn halves_of_numbers(words: __m256i) -> (__m256i, u32) {
    // This gives all ones in each byte that is above `most`, and zeros in the others.
    let above = |bytes, most: u8| {
        let raised = _mm256_max_epu8(bytes, _mm256_set1_epi8(most as i8 + 1));
        _mm256_cmpeq_epi8(raised, bytes)
    };
    let digits = _mm256_sub_epi8(words, _mm256_set1_epi8(b'0' as i8));
    // `before` covers the last byte that is no digit, and all that come before it. Each shift
    // spreads it towards the start of the word.
    let mut before = above(digits, 9);
    before = _mm256_or_si256(before, _mm256_srli_epi64::<8>(before));
    before = _mm256_or_si256(before, _mm256_srli_epi64::<16>(before));
    before = _mm256_or_si256(before, _mm256_srli_epi64::<32>(before));
    let last_non_digit = _mm256_andnot_si256(_mm256_srli_epi64::<8>(before), before);
    let gap_before_number = _mm256_andnot_si256(above(words, b' '), last_non_digit);
    let is_unread = _mm256_cmpeq_epi64(gap_before_number, _mm256_setzero_si256());
    // Neighbours are joined into numbers of two digits, with the factors 10 and 1, and then of
    // four, with the factors 100 and 1.
    let number_digits = _mm256_andnot_si256(before, digits);
    let pairs = _mm256_maddubs_epi16(number_digits, _mm256_set1_epi16(1 << 8 | 10));
    let halves = _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100));
    (halves, _mm256_movemask_pd(cast(is_unread)) as u32)
}
