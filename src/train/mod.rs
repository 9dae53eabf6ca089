//! Training: trainers, objectives, the generation loop, validation and the champion.
//!
//! A [`Trainer`] gives a leader each generation. A [`Training`] validates the leaders, whichever
//! trainer they come from, and its `conclusion` chooses the champion. Nothing here knows a file, a
//! clock or a thread.

mod cautions;
mod champion;
mod conclusion;
mod event;
mod evolution;
mod learning;
mod members;
mod objective;
mod own_parts;
mod pbt;
mod retest;
mod row;
mod saved;
mod scoring;
mod state;
mod trainer;
mod trainers;
mod training;
mod validation;
mod worker;

pub(crate) use self::{
    champion::{Test, test_player},
    conclusion::ChampionSource,
    event::Context,
    members::MemberRow,
    own_parts::OwnParts,
    saved::{
        EvolutionState, Genotype, LearningState, PbtMember, PbtState, SavedTrainer, TrainerKind,
    },
    scoring::fitness_of,
    state::RunState,
    trainer::{GenerationReport, Trainer},
    trainers::trainer_for,
    training::{Snapshot, Stop, Training},
    validation::{Finalist, Validation},
    worker::answer,
};
pub use self::{conclusion::RunResult, event::Event, retest::FrontMember, row::GenerationRow};
