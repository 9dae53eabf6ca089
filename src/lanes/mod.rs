//! Vectors of sixteen lanes. Nothing outside this module knows an instruction set.
//!
//! Every operation gives the same bits at every level. Code that uses them must be inlined into
//! [`compiled_for`], or it is compiled without the level's instructions and runs many times slower:
//! hence `#[inline(always)]`, and loops rather than closures.

mod bits;
mod floats;
mod ints;
mod level;

pub(crate) use bits::{Bits, Bits16, Bits32, Int};
pub(crate) use fearless_simd::Simd as Isa;
pub(crate) use floats::Floats;
pub(crate) use ints::{Flags, Ints};
pub(crate) use level::{Level, WithIsa, check_level, level_name};

pub(crate) const LANES: usize = 16;

/// Runs `work` as a function of its own, compiled with the instructions of `isa`.
#[inline(never)]
pub(crate) fn compiled_for<S: Isa, R>(isa: S, work: impl FnOnce() -> R) -> R {
    isa.vectorize(work)
}

/// Forwards operators to the vector inside a wrapper.
macro_rules! operators {
    ($wrapper:ident: $($operator:ident $method:ident),+) => {$(
        impl<S: Isa> std::ops::$operator for $wrapper<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(std::ops::$operator::$method(self.0, other.0))
            }
        }
    )+};
}
use operators;
