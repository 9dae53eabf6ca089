//! Choosing the instruction set at run time.

use std::sync::LazyLock;

use super::{Bits, Bits16, compiled_for};
use crate::{Error, Result};

/// Names a lower level than the best, to check that results do not depend on it.
const VARIABLE: &str = "EVOMINO_SIMD";

const USUAL_WIDTH: usize = 10;

/// An instruction set that this processor has.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Level {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Sse4(fearless_simd::Sse4_2),
    /// What every processor of the target has: SSE2, NEON, or plain arithmetic.
    Baseline,
}

/// Work that is generic over the instruction set.
pub(crate) trait WithIsa {
    type Output;

    /// `Low` is the kind of column for low stacks, and `WIDTH` a board width that is worth code of its
    /// own, or else zero. The levels of old processors do without, to shorten the build.
    fn run<Low: Bits, const WIDTH: usize>(self, isa: Low::Isa) -> Self::Output;
}

/// Work that names no instruction set.
struct Plain<F>(F);

impl<R, F: FnOnce() -> R> WithIsa for Plain<F> {
    type Output = R;

    fn run<Low: Bits, const WIDTH: usize>(self, isa: Low::Isa) -> R {
        compiled_for(isa, self.0)
    }
}

impl Level {
    /// Every level of this processor, the best first.
    pub fn available() -> Vec<Self> {
        let mut levels = Vec::new();
        #[cfg(target_arch = "x86_64")]
        {
            let detected = fearless_simd::Level::new();
            levels.extend(detected.as_avx512().map(Self::Avx512));
            levels.extend(detected.as_avx2().map(Self::Avx2));
            levels.extend(detected.as_sse4_2().map(Self::Sse4));
        }
        levels.push(Self::Baseline);
        levels
    }

    /// The level that the environment names, or else the best.
    pub fn in_use() -> Self {
        static LEVEL: LazyLock<Level> =
            LazyLock::new(|| Level::requested().unwrap_or(Level::available()[0]));
        *LEVEL
    }

    fn requested() -> Result<Self> {
        let levels = Self::available();
        let name = std::env::var_os(VARIABLE).unwrap_or_default();
        let named = |level: &Self| name.is_empty() || name.eq_ignore_ascii_case(level.name());
        levels.into_iter().find(named).ok_or_else(|| {
            let choices = available_levels().join(", ");
            Error::Input(format!("{VARIABLE} is {name:?}, but this processor has only {choices}"))
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Sse4(_) => "sse4.2",
            Self::Baseline => "baseline",
        }
    }

    /// Runs ordinary code that the compiler can turn into this level's vector instructions. It must
    /// be inlined, as for [`compiled_for`].
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        self.dispatch(Plain(work))
    }

    pub fn dispatch<W: WithIsa>(self, work: W) -> W::Output {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(isa) => work.run::<Bits16<_>, USUAL_WIDTH>(isa),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(isa) => work.run::<Bits16<_>, USUAL_WIDTH>(isa),
            #[cfg(target_arch = "x86_64")]
            Self::Sse4(isa) => work.run::<Bits16<_>, 0>(isa),
            #[cfg(target_arch = "x86_64")]
            Self::Baseline => {
                let sse2 = fearless_simd::Level::baseline().as_sse2();
                work.run::<super::Bits32<_>, 0>(sse2.expect("every x86-64 processor has SSE2"))
            }
            #[cfg(not(target_arch = "x86_64"))]
            Self::Baseline => {
                fearless_simd::dispatch!(fearless_simd::Level::new(), isa => work.run::<Bits16<_>, USUAL_WIDTH>(isa))
            }
        }
    }
}

/// The name of the level in use.
pub(crate) fn level_name() -> &'static str {
    Level::in_use().name()
}

/// The names of this processor's levels, the best first.
fn available_levels() -> Vec<&'static str> {
    Level::available().into_iter().map(Level::name).collect()
}

/// Refuses a level in the environment that this processor does not have.
pub(crate) fn check_level() -> Result<()> {
    Level::requested().map(drop)
}
