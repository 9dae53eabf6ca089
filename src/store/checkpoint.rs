//! The checkpoint file: a tag, a format version, a checksum and the encoded state.

use std::{fs, path::Path};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    checkpoint_v1, folder,
    log::Mark,
    names::{CHECKPOINT, PREVIOUS_CHECKPOINT},
    old_trainers,
};
use crate::{
    Result, codec,
    experiment::Experiment,
    player::Model,
    settings::Document,
    train::{Finalist, RunState, SavedTrainer, Snapshot, Validation},
};

const TAG: &[u8; 8] = b"evomino\0";
const FORMAT: u32 = 4;
const MAX_BYTES: u64 = 1 << 30;

/// All that a run needs to go on after a generation.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Checkpoint {
    pub experiment: Experiment,
    pub snapshot: Snapshot,
    /// How far each of the logs had come.
    pub(super) logs: [Mark; 3],
}

/// A checkpoint as it is encoded. Settings and models are in their own files' formats, so that a
/// new key or scorer leaves this one as it is. Earlier formats differ in the parameters.
#[derive(Serialize, Deserialize)]
struct Stored<V = Totals, T = SavedTrainer, S = u64> {
    settings: String,
    generations: u64,
    stage: S,
    pieces: u64,
    placements: u64,
    /// Each once, since a leader is often a finalist too. The rest refer to them by index.
    models: Vec<String>,
    leader: Option<usize>,
    validated: Option<StoredFinalist<V>>,
    finalists: Vec<StoredFinalist<V>>,
    trainer: T,
    logs: [Mark; 3],
}

/// The stage of the last generation. Before format 4 it followed from the generation alone.
trait StoredStage: DeserializeOwned {
    fn or(&self, by_generation: usize) -> usize;
}

impl StoredStage for u64 {
    fn or(&self, _: usize) -> usize {
        *self as usize
    }
}

impl StoredStage for () {
    fn or(&self, by_generation: usize) -> usize {
        by_generation
    }
}

#[derive(Serialize, Deserialize)]
struct StoredFinalist<V> {
    generation: u64,
    model: usize,
    validation: V,
}

/// A [`Validation`] as it is encoded.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Totals {
    games: u64,
    deaths: u64,
    lines: u64,
    score: u64,
    estimate: Option<f64>,
    metric: Option<f64>,
}

impl From<Validation> for Totals {
    fn from(Validation { games, deaths, lines, score, estimate, metric }: Validation) -> Self {
        Self { games, deaths, lines, score, estimate, metric }
    }
}

impl From<Totals> for Validation {
    fn from(Totals { games, deaths, lines, score, estimate, metric }: Totals) -> Self {
        Self { games, deaths, lines, score, estimate, metric }
    }
}

impl Checkpoint {
    /// That of a run without logs.
    pub fn new(experiment: &Experiment, snapshot: Snapshot) -> Self {
        Self { experiment: experiment.clone(), snapshot, logs: Default::default() }
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let body = codec::encode(&self.to_stored()?)?;
        let checksum = crc32fast::hash(&body);
        Ok([&TAG[..], &FORMAT.to_le_bytes(), &checksum.to_le_bytes(), &body].concat())
    }

    /// The newest checkpoint in `dir` that can be read.
    pub fn newest(dir: &Path) -> Option<Self> {
        [CHECKPOINT, PREVIOUS_CHECKPOINT].iter().find_map(|name| Self::read(&dir.join(name)).ok())
    }

    /// The error says what is wrong with the file.
    pub fn read(path: &Path) -> Result<Self, String> {
        let unreadable = |cause| format!("cannot be read: {cause}");
        if fs::metadata(path).map_err(unreadable)?.len() > MAX_BYTES {
            return Err("is too large to be a checkpoint".into());
        }
        Self::from_bytes(&fs::read(path).map_err(unreadable)?)
    }

    /// The error says what is wrong with the bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |how: &str| format!("is damaged ({how})");
        let rest = bytes.strip_prefix(TAG).ok_or_else(|| damaged("it has no header"))?;
        let (format, rest) = rest.split_first_chunk().ok_or_else(|| damaged("it is cut short"))?;
        let (checksum, body) =
            rest.split_first_chunk().ok_or_else(|| damaged("it is cut short"))?;
        let decode: fn(_) -> _ = match u32::from_le_bytes(*format) {
            1 => Self::from_format_1,
            2 => {
                |body| Self::decode::<checkpoint_v1::Totals, _, ()>(body, old_trainers::unversioned)
            }
            3 => |body| Self::decode::<Totals, _, ()>(body, old_trainers::unversioned),
            FORMAT => |body| Self::decode::<Totals, _, u64>(body, |trainer, _| trainer),
            other => {
                return Err(format!("has format {other}, and this version reads up to {FORMAT}"));
            }
        };
        if u32::from_le_bytes(*checksum) != crc32fast::hash(body) {
            return Err(damaged("its checksum is wrong"));
        }
        decode(body).map_err(|cause| damaged(&cause.to_string()))
    }

    fn to_stored(&self) -> Result<Stored> {
        let RunState { generations, stage, pieces, placements, leader, validated, finalists } =
            &self.snapshot.state;
        let mut models: Vec<String> = Vec::new();
        let mut index_of = |model: &Model| {
            let file = model.to_json();
            models.iter().position(|other| *other == file).unwrap_or_else(|| {
                models.push(file);
                models.len() - 1
            })
        };
        let leader = leader.as_ref().map(&mut index_of);
        let mut store = |finalist: &Finalist| StoredFinalist {
            generation: finalist.generation,
            model: index_of(&finalist.model),
            validation: finalist.validation.into(),
        };
        Ok(Stored {
            settings: self.experiment.identity()?,
            generations: *generations,
            stage: *stage as u64,
            pieces: *pieces,
            placements: *placements,
            leader,
            validated: validated.as_ref().map(&mut store),
            finalists: finalists.iter().map(store).collect(),
            models,
            trainer: self.snapshot.trainer.clone(),
            logs: self.logs,
        })
    }

    fn decode<
        V: DeserializeOwned + Copy + Into<Validation>,
        T: DeserializeOwned,
        S: StoredStage,
    >(
        body: &[u8],
        versioned: fn(T, &Experiment) -> SavedTrainer,
    ) -> Result<Self> {
        let stored: Stored<V, T, S> = codec::decode(body)?;
        let experiment = read_settings(&stored.settings)?;
        // The rules and the player are the experiment's, which may have been migrated.
        let model = |index: usize| {
            let model = Model::from_json(stored.models.get(index).map_or("", String::as_str))?;
            experiment.first_model()?.with_graph(&model.player.graph, model.weights().into())
        };
        let finalist = |&StoredFinalist::<V> { generation, model: index, validation }| {
            model(index).map(|model| Finalist { generation, model, validation: validation.into() })
        };
        let state = RunState {
            generations: stored.generations,
            stage: stored.stage.or(experiment.stage_of(stored.generations)),
            pieces: stored.pieces,
            placements: stored.placements,
            leader: stored.leader.map(model).transpose()?,
            validated: stored.validated.as_ref().map(finalist).transpose()?,
            finalists: stored.finalists.iter().map(finalist).collect::<Result<_>>()?,
        };
        let trainer = old_trainers::upgraded(versioned(stored.trainer, &experiment), &experiment)?;
        Ok(Self { experiment, snapshot: Snapshot { state, trainer }, logs: stored.logs })
    }

    fn from_format_1(body: &[u8]) -> Result<Self> {
        let old: checkpoint_v1::Checkpoint = codec::decode(body)?;
        let (experiment, logs) =
            (read_settings(&old.settings)?, [old.logs[0], old.logs[1], Mark::default()]);
        let snapshot = old.upgrade(&experiment)?;
        Ok(Self { experiment, snapshot, logs })
    }
}

fn read_settings(toml: &str) -> Result<Experiment> {
    folder::read_stored(Document::from_toml(toml, "its settings")?, Path::new(""))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::train::TrainerKind;

    #[test]
    fn any_changed_byte_and_any_cut_is_noticed() {
        let experiment = Experiment::from_toml("training.generations = 'unlimited'").unwrap();
        let model = experiment.model(vec![0.5; 29]).unwrap();
        let finalist = Finalist { generation: 2, model, validation: Validation::default() };
        let state = RunState {
            leader: Some(experiment.model(vec![-1.0; 29]).unwrap()),
            validated: Some(finalist.clone()),
            finalists: vec![finalist],
            ..RunState::default()
        };
        let trainer =
            SavedTrainer { kind: TrainerKind::Evolution, version: 1, bytes: vec![1, 2, 3] };
        let checkpoint = Checkpoint::new(&experiment, Snapshot { state, trainer });
        let bytes = checkpoint.to_bytes().unwrap();
        assert_eq!(Checkpoint::from_bytes(&bytes), Ok(checkpoint));
        for index in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[index] ^= 4;
            assert!(Checkpoint::from_bytes(&changed).is_err());
            assert!(Checkpoint::from_bytes(&bytes[..index]).is_err());
        }
    }
}
