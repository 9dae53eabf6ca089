//! Vectors. Nothing outside this module knows an instruction set.
//!
//! Features are measured in whole numbers, in as many lanes as a register holds: 8, 16 or 32. They
//! are stored in [`Plane`]s, from which a scorer reads sixteen [`Floats`] at a time.
//!
//! Every operation gives the same bits at every level. Code that uses them must be inlined into
//! [`compiled_for`], or it is compiled without the level's instructions and runs many times slower:
//! hence `#[inline(always)]`, and loops rather than closures.

mod bits;
mod bits16;
mod bits32;
mod bytes;
mod columns;
mod float_pair;
mod floats;
mod ints;
mod isa;
mod level;
mod operators;
mod plane;
mod shorts;

pub(crate) use bits::{Bits, Int};
pub(crate) use bits16::Bits16;
pub(crate) use bits32::Bits32;
pub(crate) use bytes::BytePairs;
pub(crate) use columns::Columns;
pub(crate) use float_pair::FloatPair;
pub(crate) use floats::Floats;
pub(crate) use ints::{Flags, Ints};
pub(crate) use isa::{FLOAT_LANES, Isa, MAX_LANES, compiled_for};
pub(crate) use level::{Level, WithIsa, check_level, level_name};
pub(crate) use plane::{BATCH_LANES, Plane};
pub(crate) use shorts::{SHORT_LANES, Shorts};
