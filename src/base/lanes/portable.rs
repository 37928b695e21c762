//! A vector of one lane, in plain Rust, for any processor.

use super::{Kernel, Lanes, operators};

#[derive(Clone, Copy)]
struct Portable(u32);

pub(super) fn run(kernel: impl Kernel) {
    kernel.run::<Portable>();
}

operators! {
    Portable,
    Add::add = |left, right| left.wrapping_add(right);
    Sub::sub = |left, right| left.wrapping_sub(right);
    Mul::mul = |left, right| left.wrapping_mul(right);
    BitAnd::bitand = |left, right| left & right;
    BitOr::bitor = |left, right| left | right;
    BitXor::bitxor = |left, right| left ^ right;
    Shl::shl = |left, right| left.unbounded_shl(right);
    Shr::shr = |left, right| left.unbounded_shr(right);
}

impl Portable {
    /// Replaces each byte by the entry of `table` that it numbers.
    #[inline(always)]
    fn translate(self, table: &[u8; 64]) -> Self {
        let mut bytes = self.0.to_le_bytes();
        for byte in &mut bytes {
            *byte = table[usize::from(*byte % 64)];
        }
        Self(u32::from_le_bytes(bytes))
    }
}

impl Lanes for Portable {
    const COUNT: usize = 1;
    type Mask = bool;

    #[inline(always)]
    fn splat(value: u32) -> Self {
        Self(value)
    }

    #[inline(always)]
    fn load(from: &[u32]) -> Self {
        Self(from[0])
    }

    #[inline(always)]
    fn store(self, to: &mut [u32]) {
        to[0] = self.0;
    }

    #[inline(always)]
    fn equals(self, other: Self) -> bool {
        self.0 == other.0
    }

    #[inline(always)]
    fn is_less(self, other: Self) -> bool {
        self.0.cast_signed() < other.0.cast_signed()
    }

    #[inline(always)]
    fn select(mask: bool, if_yes: Self, if_no: Self) -> Self {
        std::hint::select_unpredictable(mask, if_yes, if_no)
    }

    #[inline(always)]
    fn bits(mask: bool) -> u32 {
        mask.into()
    }

    #[inline(always)]
    fn numbers_of(_: u32) -> Self {
        Self(0)
    }

    #[inline(always)]
    fn permute(self, _: Self) -> Self {
        self
    }

    #[inline(always)]
    fn trailing_zeros(self) -> Self {
        Self(self.0.trailing_zeros())
    }

    #[inline(always)]
    fn look_up(self, table: &[u32; 64], _: usize) -> Self {
        Self(table[self.0 as usize % 64])
    }

    #[inline(always)]
    fn gather(self, table: &[u32]) -> Self {
        Self(table.get(self.0 as usize).copied().unwrap_or(0))
    }

    #[inline(always)]
    fn look_up_bytes(self, table: &[u8; 64], _: usize) -> Self {
        self.translate(table)
    }

    #[inline(always)]
    fn pick_bytes(self, words: &[Self]) -> Self {
        let mut table = [0; 64];
        for (bytes, word) in table.chunks_exact_mut(4).zip(words) {
            bytes.copy_from_slice(&word.0.to_le_bytes());
        }
        self.translate(&table)
    }

    #[inline(always)]
    fn equal_bytes(self, other: Self) -> Self {
        const LOW_SEVEN: u32 = 0x7f7f_7f7f;
        let differences = self.0 ^ other.0;
        // The sum carries into the top bit of each byte that has any of its other bits set.
        let is_different = ((differences & LOW_SEVEN) + LOW_SEVEN) | differences;
        Self(((!is_different & !LOW_SEVEN) >> 7) * 255)
    }
}
