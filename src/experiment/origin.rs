//! Where an experiment's settings came from: which were set, and which follow from others.

use serde::{Deserialize, Serialize};

use super::manner::Manner;
use crate::{Result, settings::Document};

pub(super) const OPTIMIZER: &str = "evolution.optimizer";
pub(super) const STAGES: &str = "stages";
pub(super) const STAGE_BUDGET: &str = "training.stage_budget";
pub(super) const INPUTS: &str = "player.inputs";

/// The keys whose defaults follow from other settings. Each may build on those before it.
pub(super) const IMPLIED_KEYS: [&str; 20] = [
    OPTIMIZER,
    "game.top_out",
    INPUTS,
    "player.measured",
    "player.shortlist",
    "player.lookahead_value",
    "player.search",
    "player.beam",
    "player.avoid_fatal",
    "player.output",
    "training.hidden_spread",
    "training.generations",
    STAGE_BUDGET,
    "evolution.leader",
    "champion.metric",
    "champion.max_pieces",
    "learning.schedule",
    "learning.discount",
    "learning.max_value",
    "learning.death_cost",
];

/// The table of a stored experiment that holds its [`Record`].
const TABLE: &str = "origin";

/// Where the settings came from, which never makes two experiments unequal.
#[derive(Debug, Clone, Default)]
pub(crate) struct Origin {
    /// The file that they were read from, if that had no keys.
    pub empty_file: Option<String>,
    /// The keys that were left out, and so follow any later change to the others.
    pub implied: Vec<&'static str>,
    /// The same for keys that were left out once, and have been read with the values they got then.
    pub implied_earlier: Vec<&'static str>,
    /// The keys that are still a preset's, of those that yield to a user's choice of another or
    /// stretch with the budget.
    pub suggested: Vec<&'static str>,
    /// The keys that overrides have changed since the settings were read.
    pub overridden: Vec<String>,
    /// How the model plays that gave `training.start_weights`.
    pub start: Option<Manner>,
    /// There if they were stored in an earlier format.
    pub past: Option<Past>,
}

/// What is known of results that an earlier version began. Only `store` looks inside.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Past {
    /// The format of the settings then. A manifest that names none is of a run of the first.
    #[serde(default = "first_format")]
    pub first_format: u32,
    /// The faults of that time that bear on the results.
    pub faults: Vec<String>,
}

fn first_format() -> u32 {
    1
}

/// What is stored of an [`Origin`], so that a change to a run's settings gives what the same change
/// to its source would have.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Record {
    pub implied: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub suggested: Vec<String>,
    /// Of the settings beside it. Someone who edits those means what they now say.
    pub checksum: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<Manner>,
}

impl Origin {
    /// From now on, `key` counts as one that was set.
    pub fn fix(&mut self, key: &str) {
        for keys in [&mut self.implied, &mut self.implied_earlier, &mut self.suggested] {
            keys.retain(|&other| other != key);
        }
    }

    /// Whether nobody chose the value of `key`.
    pub(super) fn is_implied(&self, key: &str) -> bool {
        self.implied.contains(&key) || self.implied_earlier.contains(&key)
    }

    /// The record to keep beside these `settings`.
    pub(super) fn record(&self, settings: &Document) -> Record {
        let sorted = |keys: Vec<&str>| {
            let mut keys: Vec<String> = keys.into_iter().map(String::from).collect();
            keys.sort();
            keys
        };
        Record {
            implied: sorted([&self.implied[..], &self.implied_earlier].concat()),
            suggested: sorted(self.suggested.clone()),
            checksum: settings.checksum(),
            start: self.start,
        }
    }
}

impl Record {
    /// Takes the record out of a document. There is none if the rest has been edited since.
    pub fn take_from(document: &mut Document) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Stored {
            origin: Record,
        }
        if document.get(TABLE).is_none() {
            return Ok(None);
        }
        let Stored { origin } = document.parse()?;
        document.remove(TABLE);
        Ok((origin.checksum == document.checksum()).then_some(origin))
    }
}
