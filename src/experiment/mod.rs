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
mod manner;
mod method;
mod origin;
mod pointless;
mod presets;
mod settings;
mod teacher;
#[cfg(test)]
mod tests;
mod training;
mod warnings;

pub(crate) use self::{
    champion::{ChampionSettings, UseSplitting},
    document::{Author, PATHS, Reading},
    evolution::{BuiltIn, Leader, OptimizerKind},
    fitness::FitnessSettings,
    goal::{Metric, ObjectiveKind},
    idle::idle_differences,
    keys::is_table,
    limits::MAX_INTEGER,
    method::{Method, OptimizerChoice, Pbt},
    origin::Past,
    pointless::check_measurable,
    presets::{PRESETS, preset_hint, preset_text},
    settings::{FORMAT, StageSettings},
    teacher::Teacher,
};
pub use self::{extension::Extension, settings::Experiment};
