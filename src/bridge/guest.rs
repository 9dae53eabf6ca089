//! A model under rules that are not its own.

use crate::{
    Result,
    game::Rules,
    player::{Model, PlayerSettings},
};

/// The same player under `rules`, where it looks no further than their previews.
pub(crate) fn as_guest(model: &Model, rules: Rules) -> Result<Model> {
    if model.player().lookahead <= rules.previews {
        return model.with_rules(rules);
    }
    let player = PlayerSettings { lookahead: rules.previews, ..model.player().clone() };
    let shorter = Model::new(model.game, player, model.weights().into())?;
    shorter.named(model.name(), model.description()).with_rules(rules)
}
