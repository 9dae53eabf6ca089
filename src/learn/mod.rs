//! Value learning: weights that are learned by gradient, from exact backups over the pieces.
//!
//! A `game` backs up the boards that it visits, which gives samples of what their `value` should
//! be. The `gradient` of each sample's error moves the weights. A `learner` takes turns at the two.

mod afterstate;
mod attack;
mod game;
mod gradient;
mod learner;
mod pbt;
mod plan;
mod points;
mod regret;
mod saved;
mod settings;
mod shared;
mod start;
#[cfg(test)]
mod tests;
mod value;

pub(crate) use self::{
    game::SavedGame,
    learner::LearningJob,
    pbt::{Hyperparameters, PbtSettings},
    plan::LearningPlan,
    regret::RegretJob,
    saved::{PerWeight, SavedLearner},
    settings::LearningSettings,
};
