//! A study: several experiments, the arms, each run over the same seeds and then judged.

mod comparison;
mod file;
mod overrides;
mod play;
mod run;
mod tables;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use serde::Serialize;

pub(crate) use self::{
    comparison::{ArmResult, Comparison, PairResult, StudyFiles},
    play::{CellEvent, play_cells},
    run::StudyRun,
};
use super::{
    Criterion, Experiment,
    folder::{EXPERIMENT, slug},
};
use crate::Result;

/// The file that makes a folder a study's.
pub(crate) const STUDY: &str = "study.toml";
const MAX_ARMS: usize = 64;

/// A study with its files read and its sweeps expanded, so that it depends on nothing else.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Study {
    pub name: String,
    pub description: String,
    /// How many runs each arm gets.
    pub seeds: usize,
    pub first_seed: u64,
    pub criterion: Criterion,
    pub arms: Vec<Arm>,
    /// The arms to judge against each other, as indices.
    pub pairs: Vec<[usize; 2]>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Arm {
    pub name: String,
    pub experiment: Experiment,
}

/// One arm at one seed: an ordinary run.
#[derive(Debug, Clone)]
pub(crate) struct Cell {
    pub arm: usize,
    pub experiment: Experiment,
    pub dir: PathBuf,
}

impl Study {
    pub fn is_in(dir: &Path) -> bool {
        dir.join(STUDY).is_file() && !dir.join(EXPERIMENT).exists()
    }

    /// The runs of the study in `dir`, seed by seed, so that a stopped study has favoured no arm.
    pub fn cells<'a>(&'a self, dir: &'a Path) -> impl Iterator<Item = Cell> + 'a {
        (self.first_seed..).take(self.seeds).flat_map(move |seed| {
            self.arms.iter().enumerate().map(move |(index, arm)| {
                let folder = format!("{}-{}", index + 1, slug(&arm.name));
                Cell {
                    arm: index,
                    experiment: Experiment { seed, ..arm.experiment.clone() },
                    dir: dir.join("runs").join(folder).join(format!("seed-{seed}")),
                }
            })
        })
    }

    /// The training pieces that every run may use, if that is the same for all.
    pub fn budget(&self) -> Option<u64> {
        let budget = self.arms[0].experiment.evolution.max_pieces;
        budget.filter(|_| self.arms.iter().all(|arm| arm.experiment.evolution.max_pieces == budget))
    }

    /// Where this study goes unless told otherwise: `results/runs/NAME-HASH`.
    pub fn default_folder(&self) -> Result<PathBuf> {
        let hash = crc32fast::hash(self.identity()?.as_bytes());
        Ok(Path::new("results").join("runs").join(format!("{}-{hash:08x}", slug(&self.name))))
    }

    /// What makes two studies the same one: their runs, however many and however long.
    fn identity(&self) -> Result<String> {
        let mut identity = format!("{}\n", self.first_seed);
        for arm in &self.arms {
            identity += &format!("{}\n{}", arm.name, arm.experiment.identity()?);
        }
        Ok(identity)
    }
}
