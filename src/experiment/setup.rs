//! The players in a plan. They are compared by how they play, and not by how they were written.

use super::Method;
use crate::{
    Result,
    game::Rules,
    player::{Model, PlayerSettings},
    scorer::Activation,
};

/// The rules, and a player that has no weights yet.
#[derive(Debug, Clone)]
pub(crate) struct Setup {
    pub rules: Rules,
    player: PlayerSettings,
    /// That of the units that the optimizer grows, if it grows any.
    grown_activation: Option<Activation>,
}

impl Setup {
    pub(super) fn new(rules: Rules, player: PlayerSettings, method: &Method) -> Self {
        let grown_activation = method.traits().grows_graphs.then_some(player.activation);
        Self { rules, player, grown_activation }
    }

    pub fn weight_count(&self) -> usize {
        self.player.weight_count(&self.rules)
    }

    /// The player with all its weights at 0.
    pub fn blank(&self) -> Result<Model> {
        Model::new(self.rules, self.player.clone(), vec![0.0; self.weight_count()])
    }
}

impl PartialEq for Setup {
    fn eq(&self, other: &Self) -> bool {
        self.rules.parts() == other.rules.parts()
            && self.player.strategy() == other.player.strategy()
            && self.grown_activation == other.grown_activation
    }
}

/// A finished player that others are measured against, under the rules of their [`Setup`].
#[derive(Debug, Clone)]
pub(crate) struct Rival(pub Model);

impl PartialEq for Rival {
    fn eq(&self, Self(other): &Self) -> bool {
        self.0.strategy == other.strategy && self.0.weights() == other.weights()
    }
}
