//! The names of a study's figures, and whose figures a folder holds.

use std::path::{Path, PathBuf};

use super::Study;
use crate::{
    settings::slug,
    store::{PLAIN, names::EXPERIMENT},
};

impl Study {
    /// The name of every figure that the study may have.
    pub(crate) fn figures(&self) -> Vec<String> {
        let curves =
            ["generation", "pieces", "placements"].map(|axis| format!("learning_by_{axis}"));
        let sweeps =
            self.factors().into_iter().filter_map(|it| it.key).map(|key| sweep_figure(&key));
        ["intervals", "ratios", "survival", "transfer"]
            .map(String::from)
            .into_iter()
            .chain(curves)
            .chain(sweeps)
            .collect()
    }
}

/// The name of the figure that plots the arms against a swept key.
pub(crate) fn sweep_figure(key: &str) -> String {
    format!("by_{}", slug(key).replace('-', "_"))
}

/// Whether `dir` is the folder of a run or a study.
pub(crate) fn holds_results(dir: &Path) -> bool {
    dir.join(EXPERIMENT).exists() || Study::is_in(dir)
}

/// The folder whose figures would be those in `dir`.
pub(crate) fn home_of_figures(dir: &Path) -> PathBuf {
    let real = dir.canonicalize().unwrap_or_else(|_| dir.into());
    real.parent().filter(|_| real.ends_with(PLAIN) && !holds_results(dir)).unwrap_or(dir).into()
}
