//! An inspection as a page, as a part of a run's report, and as JSON.

mod figures;
mod words;

use maud::{Markup, html};
use serde_json::{Value, json};

use self::figures::{IMPORTANCE, PATTERNS, importance};
pub(crate) use self::words::{importance_table, summary};
pub(super) use self::{figures::patterns, words::headline};
use super::{
    Paper,
    page::{Page, Plot},
};
use crate::{
    inspect::{Inspection, Loss, UnitState},
    player::PlayerSettings,
};

/// A page of its own.
pub(crate) fn page(inspection: &Inspection, name: &str, paper: Paper) -> Page {
    Page {
        title: format!("Inside {name}"),
        verdict: summary(inspection),
        tables: vec![importance_table(inspection)],
        plots: Plot::fitted(paper, |paper| {
            let first = importance(inspection, name, paper);
            [first].into_iter().chain(patterns(inspection, name, paper)).collect()
        }),
        ..Page::default()
    }
}

/// The figures that [`page`] may have.
pub(crate) fn figure_names(player: &PlayerSettings) -> &'static [&'static str] {
    if player.has_tables() || player.has_shared_units() {
        &[IMPORTANCE, PATTERNS]
    } else {
        &[IMPORTANCE]
    }
}

/// What `inspect --json` prints.
pub(crate) fn as_json(inspection: &Inspection, name: &str) -> Value {
    let by_feature = |read: fn(&Loss) -> Value| -> Value {
        inspection.importance.iter().map(|(feature, loss)| (feature, read(loss))).collect()
    };
    json!({
        "model": name,
        "rules": inspection.rules,
        "positions": inspection.positions,
        "linear_share": inspection.linear_share,
        "linear_loss": inspection.linear_loss.map(|loss| loss.share),
        "linear_loss_ci": inspection.linear_loss.and_then(|loss| loss.interval),
        "dead_units": inspection.units_that_are(UnitState::Dead).count(),
        "always_on_units": inspection.units_that_are(UnitState::AlwaysOn).count(),
        "units": inspection.units,
        "importance": by_feature(|loss| json!(loss.share)),
        "importance_ci": by_feature(|loss| json!(loss.interval)),
        "prefers": inspection.preferences,
        "play": inspection.trials,
        "patterns": inspection.patterns,
    })
}

/// A part of a run's report.
pub(super) fn section(inspection: &Inspection) -> Markup {
    html! {
        h2 { "Inside the champion" }
        @for paragraph in summary(inspection) { p { (paragraph) } }
        (importance_table(inspection))
        p { "This was a brief look. " code { "evomino inspect champion.json" } " plays more games, and so can afford a higher board, where a feature may be worth more or less." }
    }
}
