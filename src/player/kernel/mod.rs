//! What scores moves in vectors. It is the only part of a player that is compiled for each
//! instruction set.
//!
//! It is given [`Request`]s and their [`Moves`]. The `packer` puts those in lanes and has them
//! measured, and `vector` scores them into a [`ScoreTable`]. `paired` is a short cut for lookahead.
//! `own` has a scorer of the caller's score them instead.

mod largest;
mod own;
mod packer;
mod paired;
mod request;
mod table;
mod vector;

pub(super) use self::{
    largest::first_largest_of_each,
    own::compile,
    request::{MoveLists, Moves},
    vector::Kernel,
};
pub(crate) use self::{
    packer::MeasuredBatch,
    request::{KernelSource, Request},
    table::{AVOIDED, BestMove, ScoreTable},
};
