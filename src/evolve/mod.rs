//! Optimizers behind one ask/tell trait. Nothing here knows Tetris.

mod damping;
mod evolver;
mod generation;
mod genome;
mod optimizer;
mod population;
#[cfg(test)]
mod problems;
mod scale;
mod settings;
#[cfg(test)]
mod tests;

pub(crate) mod cma_es;
pub(crate) mod cr_fm_nes;
pub(crate) mod cross_entropy;
pub(crate) mod ga;
pub(crate) mod map_elites;
pub(crate) mod neat;
pub(crate) mod nsga2;
pub(crate) mod openai_es;

/// The one list of the built-in optimizers, which is handed to the macro `$user`. Each has a variant
/// of `OptimizerKind`, a module that its table is named after, and settings that are a [`EvolverSettings`].
macro_rules! with_optimizers {
    ($user:ident) => {
        $user! {
            Ga: ga::GaSettings,
            CrossEntropy: cross_entropy::CrossEntropySettings,
            CmaEs: cma_es::CmaEsSettings,
            OpenaiEs: openai_es::OpenAiEsSettings,
            Neat: neat::NeatSettings,
            MapElites: map_elites::MapElitesSettings,
            CrFmNes: cr_fm_nes::CrFmNesSettings,
            Nsga2: nsga2::Nsga2Settings,
        }
    };
}

pub(crate) use with_optimizers;

pub(crate) use self::{
    damping::{Damping, UNDAMPED_GENERATIONS},
    evolver::{Custom, Evolver},
    genome::Genome,
    population::{diversity, ranking},
    settings::{EvolverSettings, Traits},
};
pub use self::{
    generation::{Elite, Fitness, Generation, Progress},
    optimizer::Optimizer,
};
