//! The players in a plan. They are compared by how they play, and not by how they were written.

use super::Method;
use crate::{
    Result,
    error::Invalid,
    game::Rules,
    player::{Model, PlayerSettings},
    scorer::Activation,
};

/// The rules, and a player that has no weights yet.
#[derive(Debug, Clone)]
pub(crate) struct Setup {
    pub rules: Rules,
    player: PlayerSettings,
    growth: Option<Growth>,
}

/// How an optimizer grows graphs from a linear player without tables.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Growth {
    activation: Activation,
}

impl Growth {
    fn of(player: &PlayerSettings, method: &Method) -> Result<Self, Invalid> {
        let (key, problem) = if !player.hidden.is_empty() {
            ("player.hidden", "starts without hidden units and grows its own, so this must be []")
        } else if !player.graph.is_empty() {
            ("player.graph", "grows its own")
        } else if player.has_shared_units() {
            let key =
                if player.column_units > 0 { "player.column_units" } else { "player.row_units" };
            (key, "grows units of its own, and shares none among columns or rows")
        } else if player.has_tables() {
            ("player.features", "has a link for each input, and so takes no tables")
        } else {
            return Ok(Self { activation: player.activation });
        };
        Err(method.refusal(key, problem))
    }
}

impl Setup {
    pub(super) fn of(
        rules: Rules,
        player: PlayerSettings,
        method: &Method,
    ) -> Result<Self, Invalid> {
        let growth = method.traits().grows_graphs.then(|| Growth::of(&player, method));
        Ok(Self { rules, player, growth: growth.transpose()? })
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
            && self.growth == other.growth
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
