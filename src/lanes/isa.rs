//! An instruction set as a type, and code that is compiled for one.

use std::mem::MaybeUninit;

pub(crate) use fearless_simd::Simd as Isa;

/// The most whole numbers that a vector has at any level.
pub(crate) const MAX_LANES: usize = 32;
/// The floats that a scorer works on at once, at every level. More would leave more lanes idle, and
/// fewer would load each weight more often.
pub(crate) const FLOAT_LANES: usize = 16;

/// Runs `work` as a function of its own, compiled with the instructions of `isa`.
#[inline(never)]
pub(crate) fn compiled_for<S: Isa, R>(isa: S, work: impl FnOnce() -> R) -> R {
    isa.vectorize(
        #[inline(always)]
        || {
            // The compiler aligns the stack for such a value, but not for vectors that it spills.
            // Those would straddle lines of the cache, or not, by the depth of the call.
            std::hint::black_box(&MaybeUninit::<CacheLine>::uninit());
            work()
        },
    )
}

#[repr(align(64))]
struct CacheLine(#[expect(dead_code)] u8);
