//! What every way of training has in common.

use super::{Context, Event, GenerationRow, MemberRow, SavedTrainer};
use crate::{Result, evolve::Elite, player::Model};

/// Improves a player, a generation at a time. Validation, the champion, checkpoints, plots and
/// studies serve every trainer alike.
pub(crate) trait Trainer {
    /// Says which stage the next generation belongs to, and whether that is its first.
    fn enter_stage(&mut self, _stage: usize, _is_new: bool) {}

    /// Trains for one generation, counted from 1. All randomness must derive from the experiment's
    /// seed and `generation`. After an error the trainer is of no further use.
    fn step(&mut self, generation: u64, context: Context) -> Result<GenerationReport>;

    /// The players that it keeps side by side, each the best of its kind.
    fn archive(&self) -> Vec<Elite> {
        Vec::new()
    }

    /// All that one generation hands to the next, for a checkpoint.
    fn save(&self) -> Result<SavedTrainer>;

    /// Continues exactly where a trainer of the same experiment was saved.
    fn restore(&mut self, saved: &SavedTrainer) -> Result<()>;
}

/// What came of one generation.
pub(crate) struct GenerationReport {
    /// The player that stands for the generation, under the main rules.
    pub leader: Model,
    /// How many players were trained.
    pub members: usize,
    /// The training pieces to count against the budget.
    pub pieces: u64,
    /// The placements that were scored for those pieces.
    pub placements: u64,
    /// The columns that describe training. The loop fills in the counters and the validation.
    pub row: GenerationRow,
    /// Empty unless the run keeps its members.
    pub member_rows: Vec<MemberRow>,
    pub warnings: Vec<String>,
}

impl GenerationReport {
    /// Tells the listener that the generation has ended.
    pub fn announce(&self, context: Context) {
        (context.notify)(Event::Finished { row: &self.row, leader: &self.leader });
        self.warnings.iter().for_each(|warning| (context.notify)(Event::Warning(warning)));
    }
}
