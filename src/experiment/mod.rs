//! An experiment: every setting that decides a run's results, and nothing about the machine.

mod champion;
mod check;
mod contest;
mod course;
mod differences;
mod document;
mod evolution;
mod extension;
mod fitness;
mod goal;
mod idle;
mod implied;
mod judging;
mod keys;
mod limits;
mod manner;
mod method;
mod origin;
mod own;
mod plan;
mod pointless;
mod presets;
mod settings;
mod setup;
mod stretch;
mod teacher;
#[cfg(test)]
mod tests;
mod training;
mod warnings;

pub(crate) use self::{
    champion::{ChampionSettings, UseSplitting},
    contest::{Cap, Contest, Objective, SecondRound},
    course::{Course, EvolutionPlan, PbtPlan, Retest},
    differences::{Profile, Values, brief_pairs, contrasts, differing_keys, in_words},
    document::{Author, PATHS, Reading},
    evolution::{BuiltIn, Leader, OptimizerKind},
    fitness::FitnessSettings,
    goal::{Metric, ObjectiveKind},
    idle::idle_differences,
    judging::{Judging, Merit, Trial},
    keys::is_table,
    limits::MAX_INTEGER,
    method::{Method, OptimizerChoice, Pbt},
    origin::Past,
    plan::TrainingPlan,
    pointless::check_measurable,
    presets::{PRESET_GROUPS, preset_hint, preset_text},
    settings::{FORMAT, StageSettings},
    teacher::Teacher,
};
pub use self::{extension::Extension, settings::Experiment};
