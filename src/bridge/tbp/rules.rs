//! The game that the protocol takes for granted.

use crate::{
    game::{Match, Rules},
    player::Model,
};

/// The protocol's board and movement, with all that it leaves open as it is in `rules`.
pub(crate) fn fixed_rules(rules: Rules) -> Rules {
    let Rules { pieces, hold, previews, attack, garbage, .. } = rules;
    Rules { pieces, hold, previews, attack, garbage, ..Rules::modern() }
}

/// The rules that a model plays by, where a classic one gets the common modern ones. A network with
/// an output for each next piece cannot use the hold.
pub(crate) fn rules_for(model: &Model) -> Rules {
    let own = if Match::is_in_turns(model.rules()) { model.game } else { Rules::modern() };
    Rules { hold: !model.player().preview, ..fixed_rules(own) }
}
