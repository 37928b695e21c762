//! What the processor offers beyond the build's baseline, chosen at run time.
#![allow(unsafe_code)]

/// Whether the processor has AVX2 and the bit instructions of the same generation.
#[cfg(target_arch = "x86_64")]
#[inline]
pub(crate) fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

/// Runs `work` compiled for the best instructions that the processor has.
///
/// Only code inlined into `work` gains, so mark it and its callees `#[inline(always)]`.
#[inline(always)]
pub(crate) fn accelerated<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `has_avx2` found every feature that `with_avx2` enables.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// Starts to bring `target` into the cache, so that a later read need not wait.
#[inline(always)]
pub(crate) fn prefetch<T>(target: &T) {
    let address = std::ptr::from_ref(target);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch has no effect that a program can observe.
    unsafe {
        std::arch::x86_64::_mm_prefetch(address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch writes no register or memory, and cannot fault.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{0}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    // On any other processor nothing is done, and `address` would be unused.
    let _ = address;
}
