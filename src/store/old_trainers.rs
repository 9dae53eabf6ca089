//! The trainers' state in its earlier versions, and the way from those to the present ones.

use serde::Deserialize;

use crate::{
    Error, Result, codec,
    experiment::{Experiment, Method},
    learn::{Hyperparameters, PerWeight, SavedGame, SavedLearner},
    train::{LearningState, PbtMember, PbtState, SavedTrainer, TrainerKind},
};

/// Checkpoints before format 4 held bare bytes, which are version 1 of their experiment's trainer.
pub(super) fn unversioned(bytes: Vec<u8>, experiment: &Experiment) -> SavedTrainer {
    let kind = match experiment.method {
        Method::Evolve(_) => TrainerKind::Evolution,
        Method::Learn(_) => TrainerKind::Learning,
        Method::Pbt(_) => TrainerKind::Pbt,
    };
    SavedTrainer { kind, version: 1, bytes }
}

/// Brings a state to the present version of its kind.
pub(super) fn upgraded(saved: SavedTrainer, experiment: &Experiment) -> Result<SavedTrainer> {
    match (saved.kind, saved.version) {
        (TrainerKind::Learning, 1) => {
            SavedTrainer::of(&LearningState { learner: learner_v1(&saved.bytes, experiment)? })
        }
        (TrainerKind::Pbt, 1) => {
            let PbtV1 { members, ranking, leader, cap } = codec::decode(&saved.bytes)?;
            let member = |MemberV1 { settings, learner }| {
                Ok(PbtMember { settings, learner: learner_v1(&learner, experiment)? })
            };
            let members = members.into_iter().map(member).collect::<Result<_>>()?;
            SavedTrainer::of(&PbtState { members, ranking, leader, cap })
        }
        _ => Ok(saved),
    }
}

#[derive(Deserialize)]
struct PbtV1 {
    members: Vec<MemberV1>,
    ranking: Vec<usize>,
    leader: Vec<f32>,
    cap: u64,
}

#[derive(Deserialize)]
struct MemberV1 {
    settings: Hyperparameters,
    learner: Vec<u8>,
}

#[derive(Deserialize)]
struct LearnerV1 {
    weights: NetworkV1,
    squares: NetworkV1,
    warm: bool,
    games: Vec<SavedGame>,
}

/// Weights by input. In each layer and on the linear path, place 0 is unused and the bias is last.
#[derive(Deserialize)]
struct NetworkV1 {
    _activation: u32,
    layers: Vec<LayerV1>,
    linear: Vec<f32>,
}

#[derive(Deserialize)]
struct LayerV1 {
    units: usize,
    /// For each sixteen units, a row for each place.
    planes: Vec<Vec<[f32; 16]>>,
}

/// No bytes stood for no learner. The weights of any column and row units, and then their squares,
/// followed the encoded rest as raw floats.
fn learner_v1(bytes: &[u8], experiment: &Experiment) -> Result<Option<SavedLearner>> {
    if bytes.is_empty() {
        return Ok(None);
    }
    let shared = experiment.first_model()?.scorer.architecture().shared.weight_count();
    let length = bytes.len().checked_sub(2 * shared * size_of::<f32>());
    let (encoded, raw) =
        bytes.split_at(length.ok_or_else(|| Error::Input("its learner is cut short".into()))?);
    let LearnerV1 { weights, squares, warm, games } = codec::decode(encoded)?;
    let floats: Vec<f32> = raw.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let (shared_weights, shared_squares) = floats.split_at(shared);
    let (weights, squares) = (weights.by_unit(shared_weights), squares.by_unit(shared_squares));
    Ok(Some(SavedLearner { weights, squares, warm, games }))
}

impl NetworkV1 {
    fn by_unit(&self, shared: &[f32]) -> PerWeight {
        let mut values = Vec::new();
        for layer in &self.layers {
            let units = layer.planes.iter().flat_map(|rows| (0..16).map(move |unit| (rows, unit)));
            for (rows, unit) in units.take(layer.units) {
                values.extend(rows.iter().skip(1).map(|row| row[unit]));
            }
        }
        if let [_, inputs @ .., _] = &self.linear[..] {
            values.extend(inputs);
        }
        values.extend(shared);
        PerWeight { values, linear_bias: self.linear.last().copied() }
    }
}
