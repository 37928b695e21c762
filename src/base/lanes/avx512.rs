//! A vector of 16 lanes, for x86-64 processors with AVX-512.
//!
//! An `unsafe` block with no comment only needs the instructions to exist, which the
//! [parent module](super#safety) shows.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

use std::arch::x86_64::*;

use super::{Kernel, Lanes, operators};
use crate::base::cpu::has_avx2;

#[derive(Clone, Copy)]
struct Avx512(__m512i);

pub(super) fn is_available() -> bool {
    has_avx2()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512cd")
}

pub(super) fn run(kernel: impl Kernel) {
    #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn with_avx512(kernel: impl Kernel) {
        kernel.run::<Avx512>();
    }
    assert!(is_available());
    unsafe { with_avx512(kernel) }
}

operators! {
    Avx512,
    Add::add = |left, right| unsafe { _mm512_add_epi32(left, right) };
    Sub::sub = |left, right| unsafe { _mm512_sub_epi32(left, right) };
    Mul::mul = |left, right| unsafe { _mm512_mullo_epi32(left, right) };
    BitAnd::bitand = |left, right| unsafe { _mm512_and_si512(left, right) };
    BitOr::bitor = |left, right| unsafe { _mm512_or_si512(left, right) };
    BitXor::bitxor = |left, right| unsafe { _mm512_xor_si512(left, right) };
    Shl::shl = |left, right| unsafe { _mm512_sllv_epi32(left, right) };
    Shr::shr = |left, right| unsafe { _mm512_srlv_epi32(left, right) };
}

impl Avx512 {
    /// Replaces each lane by its entry among the first 32 of a `table`.
    #[inline(always)]
    fn look_up_in_32(self, table: &[u32]) -> Self {
        let first = Self::load(table);
        let second = Self::load(&table[16..]);
        Self(unsafe { _mm512_permutex2var_epi32(first.0, self.0, second.0) })
    }
}

impl Lanes for Avx512 {
    const COUNT: usize = 16;
    type Mask = __mmask16;

    #[inline(always)]
    fn splat(value: u32) -> Self {
        Self(unsafe { _mm512_set1_epi32(value.cast_signed()) })
    }

    #[inline(always)]
    fn load(from: &[u32]) -> Self {
        // SAFETY: the slice has a number for each lane.
        Self(unsafe { _mm512_loadu_si512(from[..16].as_ptr().cast()) })
    }

    #[inline(always)]
    fn store(self, to: &mut [u32]) {
        // SAFETY: the slice has a number for each lane.
        unsafe { _mm512_storeu_si512(to[..16].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn equals(self, other: Self) -> __mmask16 {
        unsafe { _mm512_cmpeq_epi32_mask(self.0, other.0) }
    }

    #[inline(always)]
    fn is_less(self, other: Self) -> __mmask16 {
        unsafe { _mm512_cmplt_epi32_mask(self.0, other.0) }
    }

    #[inline(always)]
    fn select(mask: __mmask16, if_yes: Self, if_no: Self) -> Self {
        Self(unsafe { _mm512_mask_blend_epi32(mask, if_no.0, if_yes.0) })
    }

    #[inline(always)]
    fn bits(mask: __mmask16) -> u32 {
        mask.into()
    }

    #[inline(always)]
    fn numbers_of(bits: u32) -> Self {
        let numbers = Self::numbers().0;
        Self(unsafe { _mm512_mask_compress_epi32(numbers, bits as u16, numbers) })
    }

    #[inline(always)]
    fn permute(self, sources: Self) -> Self {
        Self(unsafe { _mm512_permutexvar_epi32(sources.0, self.0) })
    }

    #[inline(always)]
    fn trailing_zeros(self) -> Self {
        let lowest_bit = self & (Self::splat(0) - self);
        Self(unsafe { _mm512_lzcnt_epi32(lowest_bit.0) }) ^ 31
    }

    #[inline(always)]
    fn look_up(self, table: &[u32; 64], len: usize) -> Self {
        if len <= 16 {
            return Self::load(table).permute(self);
        }
        let from_first_half = self.look_up_in_32(table);
        if len <= 32 {
            return from_first_half;
        }
        let from_second_half = self.look_up_in_32(&table[32..]);
        Self::select((self & 32).is_zero(), from_first_half, from_second_half)
    }

    #[inline(always)]
    fn gather(self, table: &[u32]) -> Self {
        let last = i32::try_from(table.len().wrapping_sub(1)).expect("the table can be indexed");
        // SAFETY: every index is lowered to at most that of the last entry.
        Self(unsafe {
            let indices = _mm512_min_epu32(self.0, _mm512_set1_epi32(last));
            _mm512_i32gather_epi32::<4>(indices, table.as_ptr().cast())
        })
    }

    #[inline(always)]
    fn look_up_bytes(self, table: &[u8; 64], len: usize) -> Self {
        // One instruction looks up 16 entries, so each later 16 overwrite the bytes that reach
        // them.
        let mut found = self.0;
        for part in 0..len.div_ceil(16) {
            let entries = bytemuck::pod_read_unaligned(&table[16 * part..][..16]);
            found = unsafe {
                let reaches_part =
                    _mm512_cmpge_epu8_mask(self.0, _mm512_set1_epi8(16 * part as i8));
                let entries = _mm512_broadcast_i32x4(entries);
                _mm512_mask_shuffle_epi8(found, reaches_part, entries, self.0)
            };
        }
        Self(found)
    }

    #[inline(always)]
    fn pick_bytes(self, words: &[Self]) -> Self {
        // The instruction picks among the 16 bytes of four lanes, so each lane adds its own start.
        let lane_starts = (Self::numbers() & 3) * 0x0404_0404;
        let sources = (self & 0x0303_0303) | lane_starts;
        let mut found = self.0;
        for (index, word) in words.iter().enumerate() {
            found = unsafe {
                let reaches_word =
                    _mm512_cmpge_epu8_mask(self.0, _mm512_set1_epi8(4 * index as i8));
                _mm512_mask_shuffle_epi8(found, reaches_word, word.0, sources.0)
            };
        }
        Self(found)
    }

    #[inline(always)]
    fn equal_bytes(self, other: Self) -> Self {
        Self(unsafe { _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(self.0, other.0)) })
    }
}
