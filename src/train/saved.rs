//! What each trainer saves, and the version that says how to read it.
//!
//! A change to one of these types needs a higher version, and an upgrade in `store/old_trainers.rs`.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    Error, Result, codec,
    learn::{Hyperparameters, SavedLearner},
    scorer::Topology,
};

/// The encoded state of any trainer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedTrainer {
    pub kind: TrainerKind,
    /// Each kind counts its own.
    pub version: u32,
    pub bytes: Vec<u8>,
}

/// Checkpoints store a kind by its place here, so a new one goes last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum TrainerKind {
    Evolution,
    Learning,
    Pbt,
}

/// The present form of one trainer's state.
pub(crate) trait TrainerState: Serialize + DeserializeOwned {
    const KIND: TrainerKind;
    const VERSION: u32;
}

impl SavedTrainer {
    pub fn of<State: TrainerState>(state: &State) -> Result<Self> {
        Ok(Self { kind: State::KIND, version: State::VERSION, bytes: codec::encode(state)? })
    }

    pub fn read<State: TrainerState>(&self) -> Result<State> {
        if self.kind != State::KIND {
            return Err(Error::Input("the saved state is that of another method".into()));
        }
        if self.version != State::VERSION {
            return Err(Error::Input(format!(
                "the trainer's saved state has version {}, and this version of evomino reads up to {}",
                self.version,
                State::VERSION
            )));
        }
        codec::decode(&self.bytes)
    }
}

/// A member's own topology, if it has one, and its weights.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Genotype {
    pub topology: Topology,
    pub weights: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct EvolutionState {
    /// The cap as grown so far.
    pub cap: u64,
    pub leader: Option<Genotype>,
    /// The version covers what the built-in optimizers put here.
    pub optimizer: Vec<u8>,
}

impl TrainerState for EvolutionState {
    const KIND: TrainerKind = TrainerKind::Evolution;
    const VERSION: u32 = 1;
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct LearningState {
    /// There is none before the first generation.
    pub learner: Option<SavedLearner>,
}

impl TrainerState for LearningState {
    const KIND: TrainerKind = TrainerKind::Learning;
    const VERSION: u32 = 2;
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct PbtState {
    pub members: Vec<PbtMember>,
    /// Of the last generation: the members from best to worst, and the leader's weights.
    pub ranking: Vec<usize>,
    pub leader: Vec<f32>,
    /// The cap as grown so far.
    pub cap: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PbtMember {
    pub settings: Hyperparameters,
    /// There is none at the start, nor once its learning has diverged.
    pub learner: Option<SavedLearner>,
}

impl TrainerState for PbtState {
    const KIND: TrainerKind = TrainerKind::Pbt;
    const VERSION: u32 = 2;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_state_of_another_kind_or_a_later_version_is_not_misread() {
        let saved = SavedTrainer::of(&LearningState::default()).unwrap();
        assert!(saved.read::<LearningState>().is_ok());
        let other = SavedTrainer { kind: TrainerKind::Pbt, ..saved.clone() };
        let later = SavedTrainer { version: LearningState::VERSION + 1, ..saved };
        assert!(other.read::<LearningState>().is_err() && later.read::<LearningState>().is_err());
    }
}
