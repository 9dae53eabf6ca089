//! `manifest.json`: the facts about a run that depend on the machine, and its files' checksums.

use std::{collections::BTreeMap, path::Path};

use serde::{Deserialize, Serialize};

use super::{
    Folder,
    folder::stored_experiment,
    log::Mark,
    names::{MANIFEST, RESULTS, is_written},
    tables,
};
use crate::{
    Result,
    experiment::{Experiment, Past},
    json, lanes, settings,
};

const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 1 << 20;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Manifest {
    format: u32,
    /// Of the program that last worked on the run.
    version: String,
    platform: String,
    simd: String,
    pub finished: bool,
    pub generations: u64,
    /// In the last generation. A custom optimizer decides this, whatever the settings say.
    pub members: Option<usize>,
    /// Summed over the times that the run was started and ended cleanly.
    pub seconds: f64,
    pub(super) files: BTreeMap<String, Mark>,
    /// There if the run was begun in an earlier format, since extending it rewrites its settings.
    #[serde(flatten)]
    pub past: Option<Past>,
}

impl Manifest {
    /// Nothing depends on a manifest that cannot be worked out again, so a lost or damaged one
    /// reads as empty.
    pub fn read(dir: &Path) -> Self {
        let text = settings::read_text(dir.join(MANIFEST), MAX_BYTES).unwrap_or_default();
        serde_json::from_str(&text).unwrap_or_default()
    }

    /// The `past` of the run in `dir`, whether or not its settings have been rewritten.
    pub fn past_of(dir: &Path) -> Option<Past> {
        let of_settings = stored_experiment(dir).ok().and_then(|settings| settings.origin.past);
        Self::read(dir).past.into_iter().chain(of_settings).reduce(Past::joined)
    }

    /// Writes the manifest, with checksums if the run has finished.
    pub(super) fn write(&mut self, folder: &Folder, experiment: &Experiment) -> Result<()> {
        self.format = FORMAT;
        self.version = env!("CARGO_PKG_VERSION").into();
        self.platform = format!("{}-{}", std::env::consts::ARCH, std::env::consts::OS);
        self.simd = lanes::level_name().into();
        self.files.clear();
        for name in RESULTS.into_iter().filter(|name| self.finished && is_written(name, experiment))
        {
            self.files.insert(name.into(), Mark::of(&tables::read_clean(&folder.path(name))?));
        }
        folder.write(MANIFEST, json::pretty(self)?)
    }
}
