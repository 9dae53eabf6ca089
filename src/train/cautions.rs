//! Signs that a search has stopped working, each of which is worth one warning.

use super::GenerationRow;
use crate::experiment::Cap;

/// With this share of the games at a cap that cannot grow, most members are tied.
const FLATTENED_SHARE: f64 = 0.5;

#[derive(Default)]
pub(super) struct Cautions {
    /// Those that have not been passed on yet.
    pub warnings: Vec<String>,
    /// The last stage whose cap was warned of.
    flattened_stage: Option<usize>,
    /// The last stage in which members were too safe to measure.
    bounded_stage: Option<usize>,
}

impl Cautions {
    /// Warns, once a stage, if splitting could give some members only a lower bound.
    pub fn check_bounds(&mut self, stage: usize, bounds: usize) {
        if bounds > 0 && self.bounded_stage.replace(stage) != Some(stage) {
            self.warnings.push(format!(
                "{bounds} of the members all but never got past a level of splitting, so their \
                 fitness is only a lower bound and may rank them under worse ones; lower \
                 `game.height`, or try another `fitness.danger`"
            ));
        }
    }

    /// Warns, once a stage, if the cap has left fitness unable to tell members apart. An archive
    /// tells them apart by their behaviour.
    pub fn check_cap(&mut self, stage: usize, cap: &Cap, row: &GenerationRow) {
        if row.max_pieces >= cap.highest()
            && row.coverage.is_none()
            && row.capped_share >= FLATTENED_SHARE
            && self.flattened_stage.replace(stage) != Some(stage)
        {
            self.warnings.push(format!(
                "{:.0}% of the games reached the cap of {} pieces, so fitness no longer shows who \
                 survives longest; raise `fitness.max_pieces`, lower `game.height`, or set \
                 `fitness.objective` to \"splitting\"",
                100.0 * row.capped_share,
                row.max_pieces
            ));
        }
    }
}
