//! What the Python package is built on. Like `cli`, it is no part of the library's promises.
//!
//! Models cross as their JSON and experiments as their TOML, so the other side holds plain text.

mod call;
mod environment;
mod lookup;

pub use self::{
    call::{Call, Status},
    environment::Environment,
    lookup::{
        blank_model, describe, find_experiment, find_model, input_names, parse_model, reweigh,
        run_folder, signature, study_folder,
    },
};
pub use crate::measure::{Remote, Reply, Ticket};
