//! A vector of 4 lanes, for 64-bit Arm processors.
//!
//! An `unsafe` block with no comment only needs the instructions to exist, which the
//! [parent module](super#safety) shows.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

use std::arch::aarch64::*;

use super::{Kernel, Lanes, SET_BITS, operators};

#[derive(Clone, Copy)]
struct Neon(uint32x4_t);

/// Every system that Rust supports on these processors is built with NEON.
pub(super) fn is_available() -> bool {
    cfg!(target_feature = "neon")
}

pub(super) fn run(kernel: impl Kernel) {
    assert!(is_available());
    kernel.run::<Neon>();
}

operators! {
    Neon,
    Add::add = |left, right| unsafe { vaddq_u32(left, right) };
    Sub::sub = |left, right| unsafe { vsubq_u32(left, right) };
    Mul::mul = |left, right| unsafe { vmulq_u32(left, right) };
    BitAnd::bitand = |left, right| unsafe { vandq_u32(left, right) };
    BitOr::bitor = |left, right| unsafe { vorrq_u32(left, right) };
    BitXor::bitxor = |left, right| unsafe { veorq_u32(left, right) };
    Shl::shl = |left, right| unsafe { vshlq_u32(left, shift_counts(right)) };
    Shr::shr = |left, right| unsafe { vshlq_u32(left, vnegq_s32(shift_counts(right))) };
}

/// A shift reads only the lowest byte of its count, as a signed number, so counts are capped.
#[inline(always)]
fn shift_counts(counts: uint32x4_t) -> int32x4_t {
    unsafe { vreinterpretq_s32_u32(vminq_u32(counts, vdupq_n_u32(32))) }
}

impl Neon {
    #[inline(always)]
    fn bytes(self) -> uint8x16_t {
        unsafe { vreinterpretq_u8_u32(self.0) }
    }

    #[inline(always)]
    fn from_bytes(bytes: uint8x16_t) -> Self {
        Self(unsafe { vreinterpretq_u32_u8(bytes) })
    }

    /// Turns the index of a number into the indices of its four bytes.
    #[inline(always)]
    fn byte_indices(self) -> Self {
        self * 0x0404_0404 + 0x0302_0100
    }

    /// Replaces each byte by its entry among the first `len` of a `table` of at least 64.
    #[inline(always)]
    fn translate(self, table: &[u8], len: usize) -> Self {
        let mut found = Self::splat(0).bytes();
        // One instruction looks up 64 entries, and leaves alone each byte that is out of its range.
        for part in 0..len.div_ceil(64) {
            // SAFETY: the slice has the 64 bytes that are loaded.
            found = unsafe {
                let entries = vld1q_u8_x4(table[64 * part..][..64].as_ptr());
                let indices = vsubq_u8(self.bytes(), vdupq_n_u8(64 * part as u8));
                vqtbx4q_u8(found, entries, indices)
            };
        }
        Self::from_bytes(found)
    }
}

impl Lanes for Neon {
    const COUNT: usize = 4;
    /// A lane is all ones for yes.
    type Mask = uint32x4_t;

    #[inline(always)]
    fn splat(value: u32) -> Self {
        Self(unsafe { vdupq_n_u32(value) })
    }

    #[inline(always)]
    fn load(from: &[u32]) -> Self {
        // SAFETY: the slice has a number for each lane.
        Self(unsafe { vld1q_u32(from[..4].as_ptr()) })
    }

    #[inline(always)]
    fn store(self, to: &mut [u32]) {
        // SAFETY: the slice has a number for each lane.
        unsafe { vst1q_u32(to[..4].as_mut_ptr(), self.0) }
    }

    #[inline(always)]
    fn equals(self, other: Self) -> uint32x4_t {
        unsafe { vceqq_u32(self.0, other.0) }
    }

    #[inline(always)]
    fn is_less(self, other: Self) -> uint32x4_t {
        unsafe {
            vcltq_s32(
                vreinterpretq_s32_u32(self.0),
                vreinterpretq_s32_u32(other.0),
            )
        }
    }

    #[inline(always)]
    fn select(mask: uint32x4_t, if_yes: Self, if_no: Self) -> Self {
        Self(unsafe { vbslq_u32(mask, if_yes.0, if_no.0) })
    }

    #[inline(always)]
    fn bits(mask: uint32x4_t) -> u32 {
        let own_bits = Self(mask) & Self::load(&[1, 2, 4, 8]);
        unsafe { vaddvq_u32(own_bits.0) }
    }

    #[inline(always)]
    fn numbers_of(bits: u32) -> Self {
        let list = SET_BITS[bits as usize % 16];
        Self(unsafe { vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(list)))) })
    }

    #[inline(always)]
    fn permute(self, sources: Self) -> Self {
        Self::from_bytes(unsafe { vqtbl1q_u8(self.bytes(), sources.byte_indices().bytes()) })
    }

    #[inline(always)]
    fn trailing_zeros(self) -> Self {
        let lowest_bit = self & (Self::splat(0) - self);
        Self(unsafe { vclzq_u32(lowest_bit.0) }) ^ 31
    }

    #[inline(always)]
    fn look_up(self, table: &[u32; 64], len: usize) -> Self {
        let bytes = bytemuck::cast_slice(table);
        self.byte_indices().translate(bytes, 4 * len)
    }

    #[inline(always)]
    fn gather(self, table: &[u32]) -> Self {
        let mut lanes = [0; 4];
        self.store(&mut lanes);
        for lane in &mut lanes {
            *lane = table.get(*lane as usize).copied().unwrap_or(0);
        }
        Self::load(&lanes)
    }

    #[inline(always)]
    fn look_up_bytes(self, table: &[u8; 64], len: usize) -> Self {
        self.translate(table, len)
    }

    #[inline(always)]
    fn pick_bytes(self, words: &[Self]) -> Self {
        // Each word has 16 bytes in all its lanes, and the words are taken as one table of those.
        let word_starts = (self & 0x3c3c_3c3c) << 2;
        let lane_starts = Self::numbers() * 0x0404_0404;
        let sources = (word_starts | lane_starts | (self & 0x0303_0303)).bytes();
        let mut found = Self::splat(0).bytes();
        for (index, word) in words.iter().enumerate() {
            found = unsafe {
                let in_word = vsubq_u8(sources, vdupq_n_u8(16 * index as u8));
                vqtbx1q_u8(found, word.bytes(), in_word)
            };
        }
        Self::from_bytes(found)
    }

    #[inline(always)]
    fn equal_bytes(self, other: Self) -> Self {
        Self::from_bytes(unsafe { vceqq_u8(self.bytes(), other.bytes()) })
    }
}
