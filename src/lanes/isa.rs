//! An instruction set as a type, and code that is compiled for one.

pub(crate) use fearless_simd::Simd as Isa;

/// Runs `work` as a function of its own, compiled with the instructions of `isa`.
#[inline(never)]
pub(crate) fn compiled_for<S: Isa, R>(isa: S, work: impl FnOnce() -> R) -> R {
    isa.vectorize(work)
}
