//! The names that a file may give to a player's weights.

use super::lines::is_word;
use crate::features::Feature;

/// `aggregate_height`, `Aggregate height` and `aggregateHeight` are one name.
pub(super) fn key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// `step_counts` for `step_counts[0]`.
pub(super) fn feature_of(name: &str) -> &str {
    name.split('[').next().unwrap_or(name)
}

/// Whether a name says that it holds weights, as `best_weights` does.
pub(super) fn says_weights(name: &str) -> bool {
    key(name).contains("weight")
}

/// The player's inputs, and how many weights it has.
pub(super) struct Names {
    pub inputs: Vec<String>,
    pub weights: usize,
}

impl Names {
    /// The key of the feature that this names: one of the catalogue, or a formula of the player's.
    /// The word "weight" may come before or after it.
    pub fn feature(&self, name: &str) -> Option<String> {
        let name = key(feature_of(name));
        let before = ["", "weights", "weight", "w"].map(|word| name.strip_prefix(word));
        let after = ["weights", "weight", "w"].map(|word| name.strip_suffix(word));
        let is_known = |bare: &&str| {
            let own = self.inputs.iter().map(String::as_str).filter(|input| !input.contains('['));
            let mut known = Feature::ALL.iter().map(|feature| feature.name()).chain(own);
            is_word(bare) && known.any(|known| key(known) == *bare)
        };
        before.into_iter().chain(after).flatten().find(is_known).map(String::from)
    }

    /// The problem, with what would fit.
    pub fn mismatch(&self, problem: impl std::fmt::Display) -> String {
        if self.inputs.len() != self.weights {
            return format!(
                "{problem}; the player is a network, so list its weights without names"
            );
        }
        let mut features: Vec<_> = self.inputs.iter().map(|input| feature_of(input)).collect();
        features.dedup();
        let features = features.join(", ");
        format!("{problem}; the player has {features}, which --set player.features=... changes")
    }
}
