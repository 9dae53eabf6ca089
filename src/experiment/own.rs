//! What an experiment says of the parts that its caller supplies.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{BuiltIn, Experiment, OptimizerKind, Values};
use crate::{
    Result,
    error::Invalid,
    scorer::{ScorerSettings, Scorers},
    settings::Override,
};

/// What a scorer of the caller's leaves of a built-in network.
fn no_network() -> [(&'static str, Value); 6] {
    [
        ("player.hidden", json!([])),
        ("player.graph", json!([])),
        ("player.column_units", json!(0)),
        ("player.row_units", json!(0)),
        ("player.skip", json!(false)),
        ("player.preview", json!(false)),
    ]
}

impl Experiment {
    /// The same experiment with a scorer of your own in place of its network. This is how an arm of a
    /// study gets one, whose code then comes from [`Options`](crate::Options).
    pub fn with_scorer(&self, scorer: &ScorerSettings) -> Result<Self> {
        let keys = [("player.scorer", json!(scorer))].into_iter().chain(no_network());
        self.with(&keys.map(|(key, value)| Override::new(key, value)).collect::<Vec<_>>())
    }

    /// The `changes` with the name of any scorer of the caller's first, and without what only
    /// follows from that scorer.
    pub(crate) fn naming_its_scorer(&self, mut changes: Values) -> Values {
        let Some(scorer) = &self.player.scorer else { return changes };
        let network = no_network();
        changes.retain(|key, _| match key.strip_prefix("player.scorer.") {
            Some(key) => key.starts_with("settings.") && key != "settings.structure",
            None => network.iter().all(|(replaced, _)| replaced != key),
        });
        [("player.scorer".into(), json!(scorer.name))].into_iter().chain(changes).collect()
    }

    /// The table `[evolution.custom]`: the settings of your own optimizer or operators.
    pub fn custom_settings(&self) -> &BTreeMap<String, Value> {
        &self.evolution.custom
    }

    /// The same with the code of its scorer, if that is the caller's. It fails without any.
    pub(crate) fn supplied_by(&self, scorers: &Scorers) -> Result<Self> {
        let mut supplied = self.clone();
        if let Some(scorer) = &mut supplied.player.scorer {
            *scorer = scorers.supply(scorer)?;
            scorer.check()?;
        }
        Ok(supplied)
    }

    /// Whether it is the genetic algorithm with an operator of the caller's.
    pub(crate) fn has_own_operators(&self) -> bool {
        matches!(self.method.built_in(), Some(BuiltIn::Ga(ga)) if ga.has_own_operators())
    }

    /// Whether the caller supplies the optimizer, or a part of it.
    pub(crate) fn has_own_search(&self) -> bool {
        self.method.kind() == OptimizerKind::Custom || self.has_own_operators()
    }

    /// Whether only a program that supplies some code can train it.
    pub(crate) fn has_own_parts(&self) -> bool {
        self.has_own_search() || self.player.scorer.is_some()
    }

    pub(super) fn check_own_parts(&self) -> Result<(), Invalid> {
        if !self.evolution.custom.is_empty() && !self.has_own_search() {
            let problem = "these settings would have no effect, since only an optimizer or an \
                           operator of your own reads them";
            return Err(Invalid::new("evolution.custom", problem));
        }
        let needs_layers = self.method.learning().is_some() || self.method.traits().grows_graphs;
        if self.player.scorer.is_some() && needs_layers {
            let problem =
                "changes the layers of a built-in network, and so takes no scorer of your own";
            return Err(self.method.refusal("player.scorer", problem));
        }
        Ok(())
    }

    /// Takes over the `[evolution.custom]` of a `stored` run, unless a value differs. An object may
    /// tell fewer of its settings than its class, and runs before version 0.4.0 stored none.
    pub(super) fn keep_custom_settings_of(&mut self, stored: &Self) {
        let (ours, theirs) = (&self.evolution.custom, &stored.evolution.custom);
        if ours.iter().all(|(key, value)| theirs.get(key).is_none_or(|stored| stored == value)) {
            self.evolution.custom = theirs.clone();
        }
    }
}
