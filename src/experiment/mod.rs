//! An experiment: every setting that decides a run's results, and nothing about the machine.

mod champion;
mod check;
mod document;
mod evolution;
mod extension;
mod fitness;
mod goal;
mod idle;
mod implied;
mod keys;
mod limits;
mod presets;
mod settings;
mod teacher;
#[cfg(test)]
mod tests;
mod training;
mod warnings;

pub(crate) use self::{
    champion::{ChampionSettings, UseSplitting},
    document::PATHS,
    evolution::{Leader, OptimizerKind},
    fitness::FitnessSettings,
    goal::{Metric, ObjectiveKind},
    implied::SUGGESTED,
    limits::MAX_INTEGER,
    presets::{PRESETS, preset_hint, preset_text},
    settings::{FORMAT, Past, StageSettings},
    teacher::Teacher,
};
pub use self::{extension::Extension, settings::Experiment};
