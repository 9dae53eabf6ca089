//! Vectors of sixteen lanes. Nothing outside this module knows an instruction set.
//!
//! Every operation gives the same bits at every level. Code that uses them must be inlined into
//! [`compiled_for`], or it is compiled without the level's instructions and runs many times slower:
//! hence `#[inline(always)]`, and loops rather than closures.

mod bits;
mod bytes;
mod floats;
mod ints;
mod isa;
mod level;
mod operators;

pub(crate) use bits::{Bits, Bits16, Bits32, Int};
pub(crate) use bytes::BytePairs;
pub(crate) use floats::Floats;
pub(crate) use ints::{Flags, Ints};
pub(crate) use isa::{Isa, LANES, compiled_for};
pub(crate) use level::{Level, WithIsa, check_level, level_name};
