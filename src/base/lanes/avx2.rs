//! A vector of 8 lanes, for x86-64 processors with AVX2.
//!
//! An `unsafe` block with no comment only needs the instructions to exist, which the
//! [parent module](super#safety) shows.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

use std::arch::x86_64::*;

use super::{Kernel, Lanes, SET_BITS, operators};
use crate::base::cpu::has_avx2;

#[derive(Clone, Copy)]
struct Avx2(__m256i);

pub(super) fn run(kernel: impl Kernel) {
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn with_avx2(kernel: impl Kernel) {
        kernel.run::<Avx2>();
    }
    assert!(has_avx2());
    unsafe { with_avx2(kernel) }
}

operators! {
    Avx2,
    Add::add = |left, right| unsafe { _mm256_add_epi32(left, right) };
    Sub::sub = |left, right| unsafe { _mm256_sub_epi32(left, right) };
    Mul::mul = |left, right| unsafe { _mm256_mullo_epi32(left, right) };
    BitAnd::bitand = |left, right| unsafe { _mm256_and_si256(left, right) };
    BitOr::bitor = |left, right| unsafe { _mm256_or_si256(left, right) };
    BitXor::bitxor = |left, right| unsafe { _mm256_xor_si256(left, right) };
    Shl::shl = |left, right| unsafe { _mm256_sllv_epi32(left, right) };
    Shr::shr = |left, right| unsafe { _mm256_srlv_epi32(left, right) };
}

impl Avx2 {
    /// Takes a byte from `below` where this vector's is less than `limit`, and else from `rest`.
    #[inline(always)]
    fn split_bytes_at(self, limit: usize, below: Self, rest: Self) -> Self {
        Self(unsafe {
            let is_below = _mm256_cmpgt_epi8(_mm256_set1_epi8(limit as i8), self.0);
            _mm256_blendv_epi8(rest.0, below.0, is_below)
        })
    }

    /// Gives each byte the value of the byte that it numbers in `sources`, within each half.
    #[inline(always)]
    fn shuffle_bytes(self, sources: Self) -> Self {
        Self(unsafe { _mm256_shuffle_epi8(self.0, sources.0) })
    }

    /// The first 16 of some bytes, in both halves of a vector.
    #[inline(always)]
    fn in_both_halves(bytes: &[u8]) -> Self {
        Self(unsafe { _mm256_broadcastsi128_si256(bytemuck::pod_read_unaligned(&bytes[..16])) })
    }
}

impl Lanes for Avx2 {
    const COUNT: usize = 8;
    /// A lane is all ones for yes.
    type Mask = __m256i;

    #[inline(always)]
    fn splat(value: u32) -> Self {
        Self(unsafe { _mm256_set1_epi32(value.cast_signed()) })
    }

    #[inline(always)]
    fn load(from: &[u32]) -> Self {
        // SAFETY: the slice has a number for each lane.
        Self(unsafe { _mm256_loadu_si256(from[..8].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, to: &mut [u32]) {
        // SAFETY: the slice has a number for each lane.
        unsafe { _mm256_storeu_si256(to[..8].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn equals(self, other: Self) -> __m256i {
        unsafe { _mm256_cmpeq_epi32(self.0, other.0) }
    }

    #[inline(always)]
    fn is_less(self, other: Self) -> __m256i {
        unsafe { _mm256_cmpgt_epi32(other.0, self.0) }
    }

    #[inline(always)]
    fn select(mask: __m256i, if_yes: Self, if_no: Self) -> Self {
        Self(unsafe { _mm256_blendv_epi8(if_no.0, if_yes.0, mask) })
    }

    #[inline(always)]
    fn bits(mask: __m256i) -> u32 {
        unsafe { _mm256_movemask_ps(_mm256_castsi256_ps(mask)) }.cast_unsigned()
    }

    #[inline(always)]
    fn numbers_of(bits: u32) -> Self {
        let list = SET_BITS[bits as usize % 256].cast_signed();
        Self(unsafe { _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(list)) })
    }

    #[inline(always)]
    fn permute(self, sources: Self) -> Self {
        Self(unsafe { _mm256_permutevar8x32_epi32(self.0, sources.0) })
    }

    #[inline(always)]
    fn trailing_zeros(self) -> Self {
        let lowest_bit = self & (Self::splat(0) - self);
        // As a float, a power of two has its exponent plus 127 in bits 23 to 30.
        let float = Self(unsafe { _mm256_castps_si256(_mm256_cvtepi32_ps(lowest_bit.0)) });
        ((float >> 23) - 127) & 31
    }

    #[inline(always)]
    fn look_up(self, table: &[u32; 64], len: usize) -> Self {
        // One instruction looks up 8 entries, so each later 8 overwrite the lanes that reach them.
        let mut found = Self::load(table).permute(self);
        for part in 1..len.div_ceil(8) {
            let from_part = Self::load(&table[8 * part..]).permute(self);
            found = Self::select(self.is_less(Self::splat(8 * part as u32)), found, from_part);
        }
        found
    }

    #[inline(always)]
    fn gather(self, table: &[u32]) -> Self {
        let last = i32::try_from(table.len().wrapping_sub(1)).expect("the table can be indexed");
        // SAFETY: every index is lowered to at most that of the last entry.
        Self(unsafe {
            let indices = _mm256_min_epu32(self.0, _mm256_set1_epi32(last));
            _mm256_i32gather_epi32::<4>(table.as_ptr().cast(), indices)
        })
    }

    #[inline(always)]
    fn look_up_bytes(self, table: &[u8; 64], len: usize) -> Self {
        let mut found = Self::in_both_halves(table).shuffle_bytes(self);
        for part in 1..len.div_ceil(16) {
            let from_part = Self::in_both_halves(&table[16 * part..]).shuffle_bytes(self);
            found = self.split_bytes_at(16 * part, found, from_part);
        }
        found
    }

    #[inline(always)]
    fn pick_bytes(self, words: &[Self]) -> Self {
        // A shuffle picks among the 16 bytes of four lanes, so each lane adds its own start.
        let lane_starts = (Self::numbers() & 3) * 0x0404_0404;
        let sources = (self & 0x0303_0303) | lane_starts;
        let mut found = words[0].shuffle_bytes(sources);
        for (index, word) in words.iter().enumerate().skip(1) {
            found = self.split_bytes_at(4 * index, found, word.shuffle_bytes(sources));
        }
        found
    }

    #[inline(always)]
    fn equal_bytes(self, other: Self) -> Self {
        Self(unsafe { _mm256_cmpeq_epi8(self.0, other.0) })
    }
}
