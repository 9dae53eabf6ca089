//! An experiment: every setting that decides a run's results, and nothing about the machine.

mod champion;
mod check;
mod document;
mod evolution;
mod extension;
mod fitness;
mod idle;
mod limits;
mod presets;
mod settings;
mod teacher;
#[cfg(test)]
mod tests;
mod warnings;

pub(crate) use self::{
    champion::{ChampionSettings, Metric, UseSplitting},
    evolution::{Leader, OptimizerKind},
    fitness::{FitnessSettings, ObjectiveKind},
    limits::MAX_INTEGER,
    presets::{PRESETS, preset_hint, preset_text},
    settings::StageSettings,
    teacher::Teacher,
};
pub use self::{extension::Extension, settings::Experiment};
