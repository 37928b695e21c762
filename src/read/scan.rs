//! Vectorised scans of text: tokens, the numbers they spell, and lines.
//!
//! A token is a run of bytes above the space. It counts once a byte that ends it has been seen.

use std::ops::Range;

use crate::base::text::whole_part;

/// The value of a token that is no number, and of `-1`.
pub(super) const NOT_A_NUMBER: u32 = u32::MAX;
pub(super) const MINUS_ONE: u32 = u32::MAX - 1;

/// The tile that a word names: a whole number, perhaps written `+3`, `03`, `3.0` or `3.0e+00`, or `x` or `_` for
/// a blank.
pub(super) fn tile(word: &[u8]) -> Option<u32> {
    if matches!(word, b"x" | b"X" | b"_") {
        return Some(0);
    }
    let digits = whole_part(word.strip_prefix(b"+").unwrap_or(word));
    let add = |value: u32, digit: &u8| {
        value
            .checked_mul(10)?
            .checked_add(char::from(*digit).to_digit(10)?)
    };
    let value = digits
        .iter()
        .try_fold(0, add)
        .or_else(|| with_exponent(word));
    value.filter(|&value| value < MINUS_ONE && !digits.is_empty())
}

/// A whole number as `numpy.savetxt` writes it. The exponent must have its sign, because `1e2` may be three cells.
#[cold]
fn with_exponent(word: &[u8]) -> Option<u32> {
    let text = str::from_utf8(word)
        .ok()
        .filter(|text| text.contains("e+") || text.contains("E+"))?;
    let number: f64 = text.parse().ok()?;
    let whole = number as u32;
    (f64::from(whole) == number).then_some(whole)
}

pub(super) fn token_value(token: &[u8]) -> u32 {
    tile(token).unwrap_or(if token == b"-1" {
        MINUS_ONE
    } else {
        NOT_A_NUMBER
    })
}

/// The first token at or after `from`.
pub(super) fn next_token(text: &[u8], from: usize) -> Option<Range<usize>> {
    let start = from + text[from..].iter().position(|&byte| byte > b' ')?;
    Some(start..start + text[start..].iter().position(|&byte| byte <= b' ')?)
}

/// Where the token that ends at `end` starts.
pub(super) fn token_start(text: &[u8], end: usize) -> usize {
    text[..end]
        .iter()
        .rposition(|&byte| byte <= b' ')
        .map_or(0, |gap| gap + 1)
}

/// Passes over up to `limit` tokens. Returns how many, and where the last of them ends.
pub(super) fn skip_tokens(text: &[u8], limit: usize) -> (usize, usize) {
    #[cfg(target_arch = "x86_64")]
    if crate::base::cpu::has_avx2() {
        // SAFETY: `has_avx2` found every feature that the function enables.
        #[allow(unsafe_code)]
        return unsafe { avx2::skip_tokens(text, limit) };
    }
    skip_tokens_from(text, 0, (0, 0), limit)
}

/// Goes on from the byte `from`, with `skipped` as the result so far.
fn skip_tokens_from(
    text: &[u8],
    from: usize,
    mut skipped: (usize, usize),
    limit: usize,
) -> (usize, usize) {
    for (pair, end) in text[from..].windows(2).zip(from + 1..) {
        if skipped.0 == limit {
            break;
        }
        if (pair[0] > b' ') & (pair[1] <= b' ') {
            skipped = (skipped.0 + 1, end);
        }
    }
    skipped
}

/// The [`token_value`] of every token, where the end of `text` ends a token too.
pub(super) fn token_values(text: &[u8]) -> Vec<u32> {
    #[cfg(target_arch = "x86_64")]
    if crate::base::cpu::has_avx2() {
        // SAFETY: `has_avx2` found every feature that the function enables.
        #[allow(unsafe_code)]
        return unsafe { avx2::token_values(text) };
    }
    token_values_portable(text).collect()
}

fn token_values_portable(text: &[u8]) -> impl Iterator<Item = u32> {
    text.split(|&byte| byte <= b' ')
        .filter(|token| !token.is_empty())
        .map(token_value)
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::{cast, pod_read_unaligned};

    use super::{skip_tokens_from, token_start, token_value, token_values_portable};
    use crate::engine::puzzle::ones;

    /// For each mask of eight bytes, the shuffle that moves the chosen ones to the front.
    const COMPRESS: [u64; 256] = {
        let mut table = [0; 256];
        let mut mask = 1_usize;
        while mask < 256 {
            table[mask] = table[mask & (mask - 1)] << 8 | mask.trailing_zeros() as u64;
            mask += 1;
        }
        table
    };

    #[inline(always)]
    fn load(bytes: &[u8]) -> __m256i {
        pod_read_unaligned(&bytes[..32])
    }

    /// A bit for each of the bytes that is at most `most`.
    #[target_feature(enable = "avx2")]
    fn at_most(bytes: __m256i, most: u8) -> u32 {
        _mm256_movemask_epi8(_mm256_cmpeq_epi8(
            _mm256_min_epu8(bytes, _mm256_set1_epi8(most as i8)),
            bytes,
        )) as u32
    }

    /// A bit for each of the first 32 bytes that is the last of a token.
    #[target_feature(enable = "avx2")]
    fn token_ends(bytes: &[u8]) -> u32 {
        !at_most(load(bytes), b' ') & at_most(load(&bytes[1..]), b' ')
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    pub(super) fn skip_tokens(text: &[u8], limit: usize) -> (usize, usize) {
        let (mut count, mut end, mut at) = (0, 0, 0);
        while let Some(block) = text.get(at..at + 65) {
            let ends = u64::from(token_ends(block)) | u64::from(token_ends(&block[32..])) << 32;
            if count + ends.count_ones() as usize > limit {
                break;
            }
            count += ends.count_ones() as usize;
            end = if ends == 0 {
                end
            } else {
                at + 64 - ends.leading_zeros() as usize
            };
            at += 64;
        }
        skip_tokens_from(text, at, (count, end), limit)
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    pub(super) fn token_values(text: &[u8]) -> Vec<u32> {
        // A token belongs to the block of its last byte. Blocks look up to eight bytes back, so
        // the first few tokens, like the last, take the portable path.
        let Some(first) = text
            .iter()
            .skip(8)
            .position(|&byte| byte <= b' ')
            .map(|gap| gap + 8)
        else {
            return token_values_portable(text).collect();
        };
        let mut values = Vec::with_capacity(text.len() / 2 + 1);
        values.extend(token_values_portable(&text[..first]));
        // Values wait here, where whole vectors can be stored past the last of them.
        let (mut staged, mut count, mut at) = ([0_u32; 256 + 32], 0, first);
        while let Some(wide) = text.get(at - 7..at + 33) {
            let block = &wide[5..];
            let digits = |back: usize| {
                _mm256_sub_epi8(load(&block[2 - back..]), _mm256_set1_epi8(b'0' as i8))
            };
            let gaps = |back: usize| at_most(load(&block[2 - back..]), b' ');
            let (ends, units, tens) = (token_ends(&block[2..]), digits(0), digits(1));
            let is_short = at_most(units, 9) & (gaps(1) | (at_most(tens, 9) & gaps(2)));
            if ends & !is_short == 0 {
                // Every token has one or two digits. As a gap is below '0', its lane is negative.
                let ten_times =
                    cast([[0_u8, 10, 20, 30, 40, 50, 60, 70, 80, 90, 0, 0, 0, 0, 0, 0]; 2]);
                let numbers: [u64; 4] =
                    cast(_mm256_add_epi8(units, _mm256_shuffle_epi8(ten_times, tens)));
                for (numbers, ends) in numbers.into_iter().zip(ends.to_le_bytes()) {
                    let chosen = _mm_shuffle_epi8(
                        cast([numbers, 0]),
                        cast([COMPRESS[usize::from(ends)], 0]),
                    );
                    staged[count..count + 8]
                        .copy_from_slice(&cast::<_, [u32; 8]>(_mm256_cvtepu8_epi32(chosen)));
                    count += ends.count_ones() as usize;
                }
            } else {
                let mut rest = ends;
                while rest != 0 {
                    let (tokens, before) = ((rest.count_ones() as usize).min(8), rest);
                    let mut words = [0; 8];
                    for word in &mut words {
                        *word = pod_read_unaligned(&wide[rest.trailing_zeros() as usize..][..8]);
                        rest &= rest.wrapping_sub(1);
                    }
                    let (numbers, unread) = numbers_in(words);
                    staged[count..count + 8].copy_from_slice(&numbers);
                    if unread & ((1 << tokens) - 1) != 0 {
                        for (value, last) in staged[count..count + tokens]
                            .iter_mut()
                            .zip(ones(before.into()))
                        {
                            let end = at + last + 1;
                            *value = token_value(&text[token_start(text, end)..end]);
                        }
                    }
                    count += tokens;
                }
            }
            if count >= 256 {
                values.extend_from_slice(&staged[..std::mem::take(&mut count)]);
            }
            at += 32;
        }
        values.extend_from_slice(&staged[..count]);
        let rest = if text.get(at).is_some_and(|&byte| byte > b' ') {
            token_start(text, at)
        } else {
            at
        };
        values.extend(token_values_portable(&text[rest..]));
        values
    }

    /// The number that ends each word, and a bit for each word that does not end in a gap and some digits.
    #[target_feature(enable = "avx2")]
    #[inline]
    fn numbers_in(words: [u64; 8]) -> ([u32; 8], u32) {
        let read = |bytes: __m256i| {
            let digits = _mm256_sub_epi8(bytes, _mm256_set1_epi8(b'0' as i8));
            let above = |bytes, most: u8| {
                _mm256_cmpeq_epi8(
                    _mm256_max_epu8(bytes, _mm256_set1_epi8(most as i8 + 1)),
                    bytes,
                )
            };
            // `before` covers the last byte that is no digit, and all that come before it.
            let mut before = above(digits, 9);
            before = _mm256_or_si256(before, _mm256_srli_epi64::<8>(before));
            before = _mm256_or_si256(before, _mm256_srli_epi64::<16>(before));
            before = _mm256_or_si256(before, _mm256_srli_epi64::<32>(before));
            let last = _mm256_andnot_si256(_mm256_srli_epi64::<8>(before), before);
            let is_unread = _mm256_cmpeq_epi64(
                _mm256_andnot_si256(above(bytes, b' '), last),
                _mm256_setzero_si256(),
            );
            // Neighbours are joined into numbers of two digits, and then of four.
            let pairs = _mm256_maddubs_epi16(
                _mm256_andnot_si256(before, digits),
                _mm256_set1_epi16(0x010a),
            );
            (
                _mm256_madd_epi16(pairs, _mm256_set1_epi32(0x0001_0064)),
                _mm256_movemask_pd(cast(is_unread)) as u32,
            )
        };
        let [low, high]: [__m256i; 2] = cast(words);
        let ((low, low_unread), (high, high_unread)) = (read(low), read(high));
        let numbers = _mm256_madd_epi16(
            _mm256_packus_epi32(low, high),
            _mm256_set1_epi32(0x0001_2710),
        );
        (
            cast(_mm256_permute4x64_epi64::<0b11_01_10_00>(numbers)),
            low_unread | high_unread << 4,
        )
    }
}

/// How many lines end in `text`. LF, CR and CRLF each end one.
pub(super) fn count_lines(text: &[u8]) -> u64 {
    let lone_returns =
        memchr::memchr_iter(b'\r', text).filter(|&at| text.get(at + 1) != Some(&b'\n'));
    (memchr::memchr_iter(b'\n', text).count() + lone_returns.count()) as u64
}

/// Each line that ends in `text`, without its ending.
pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    memchr::memchr2_iter(b'\n', b'\r', text).filter_map(move |end| {
        let line = std::mem::replace(&mut start, end + 1)..end;
        let is_second_of_pair = line.is_empty() && end > 0 && text[end - 1..=end] == *b"\r\n";
        (!is_second_of_pair).then_some(line)
    })
}

/// The text up to the end of its last whole line.
pub(super) fn whole_lines(text: &[u8]) -> &[u8] {
    &text[..memchr::memrchr2(b'\n', b'\r', text).map_or(0, |end| end + 1)]
}

/// A line without its `#` comment.
#[inline]
pub(super) fn uncommented(line: &[u8]) -> &[u8] {
    &line[..memchr::memchr(b'#', line).unwrap_or(line.len())]
}

/// Whether a byte is one that an empty row of a spreadsheet leaves, or is DOS's end of file.
pub(super) fn is_filler(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';' | b'"' | 0x1A)
}

/// Whether a line is more than an empty row or a `#` comment.
#[inline]
pub(super) fn has_content(line: &[u8]) -> bool {
    line.iter()
        .find(|&&byte| !is_filler(byte))
        .is_some_and(|&byte| byte != b'#')
}

/// Where the first line starts that is more than an empty row or a `#` comment, or 0 if there is none.
pub(super) fn first_content(text: &[u8]) -> usize {
    lines(text)
        .find(|line| has_content(&text[line.clone()]))
        .map_or(0, |line| line.start)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::testing::seeded;

    fn text() -> impl Strategy<Value = Vec<u8>> {
        let word = prop_oneof![30 => "[0-9]{1,2}", 2 => "[0-9]{3,11}", 1 => "[0-9x_+./:é-]{1,9}", 1 => "[0-9]{40}"];
        let words = prop::collection::vec((word, "[ \n]|[ \t\r\n\0]{1,70}?"), 0..200);
        let short = "([0-9]{1,2}[ \n]){0,400}[0-9]?".prop_map(String::into_bytes);
        let mixed = words.prop_map(|words| {
            words
                .into_iter()
                .flat_map(|(word, gap)| (word + &gap).into_bytes())
                .collect()
        });
        prop_oneof![short, mixed, prop::collection::vec(any::<u8>(), 0..300)]
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn the_vector_paths_agree_with_the_portable_ones(text in text(), limit in 0..300_usize) {
            prop_assert_eq!(token_values(&text), token_values_portable(&text).collect::<Vec<_>>());
            prop_assert_eq!(skip_tokens(&text, limit), skip_tokens_from(&text, 0, (0, 0), limit));
        }

        #[test]
        fn numbers_are_read_as_the_standard_library_reads_them(word in "[0-9]{1,12}") {
            prop_assert_eq!(tile(word.as_bytes()), word.parse().ok().filter(|&value| value < MINUS_ONE));
        }
    }

    #[test]
    fn each_kind_of_line_end_counts_once() {
        let text = b"a\r\nb\rc\n\r\n\nd";
        assert_eq!(count_lines(text), 5);
        assert_eq!(
            lines(text).map(|line| line.len()).collect::<Vec<_>>(),
            [1, 1, 1, 0, 0]
        );
    }
}
