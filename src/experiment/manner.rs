//! What a run takes from its start beside the weights.

use serde::{Deserialize, Serialize};

use crate::{
    features::Measured,
    player::{LookaheadValue, Output, PlayerSettings},
};

/// All that decides a model's moves beside its scorer and the use of the preview.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Manner {
    pub measured: Measured,
    pub shortlist: u16,
    pub lookahead_value: LookaheadValue,
    pub avoid_fatal: bool,
    pub search: u8,
    pub beam: u8,
    pub output: Output,
}

impl Manner {
    pub fn of(player: &PlayerSettings) -> Self {
        // Every key is named, so that a new one cannot be forgotten here.
        let PlayerSettings {
            measured,
            shortlist,
            lookahead_value,
            avoid_fatal,
            search,
            beam,
            output,
            // The weights are carried over to these, or refused.
            features: _,
            formulas: _,
            scorer: _,
            inputs: _,
            hidden: _,
            graph: _,
            column_units: _,
            row_units: _,
            activation: _,
            skip: _,
            quantised: _,
            preview: _,
            // An experiment looks ahead unless it says otherwise, which weakens no start.
            lookahead: _,
        } = *player;
        Self { measured, shortlist, lookahead_value, avoid_fatal, search, beam, output }
    }
}

impl Default for Manner {
    fn default() -> Self {
        Self::of(&PlayerSettings::default())
    }
}
