//! The gap between the move that is played and others, as reasons that add up to it.

use super::{ExplainedMove, Model, Setback};
use crate::game::Move;

/// Some moves set against the one that is played. A [`Reasoner`](super::Reasoner) gives them.
pub(crate) struct Reasons {
    /// The first is the move that is played.
    pub rivals: Vec<Rival>,
    /// For each rival, the effects of these add up to its gap.
    pub rows: Vec<Reason>,
}

/// A move beside the one that is played.
pub(crate) struct Rival {
    pub made: Move,
    pub value: f32,
    /// Its value less that of the move that is played. If search followed only one of the two, both
    /// are valued by the pieces in sight.
    pub gap: f32,
    pub setback: Option<Setback>,
}

/// A feature, or another part of a value.
pub(crate) struct Reason {
    pub name: String,
    /// For each rival, the feature's value in each placement that is scored. There are none unless
    /// the feature is one number.
    pub values: Vec<Vec<f64>>,
    /// For each rival, its part of the gap.
    pub effects: Vec<f32>,
}

impl Rival {
    pub(super) fn new(
        model: &Model,
        rival: &ExplainedMove,
        played: &ExplainedMove,
        gap: f32,
    ) -> Self {
        let setback = match rival.setback(played) {
            Some(Setback::NotSearched) if model.player().lookahead > 1 => Some(Setback::Pruned),
            // The beam has the best moves, but for those that doom the next piece.
            Some(Setback::NotSearched) if gap > 0.0 => Some(Setback::Risky),
            other => other,
        };
        Self { made: rival.made, value: rival.value, gap, setback }
    }
}

impl Reason {
    /// One that has no values to show.
    pub(super) fn of_effects(name: &str, effects: Vec<f32>) -> Self {
        Self { name: name.into(), values: vec![Vec::new(); effects.len()], effects }
    }

    /// The largest size of its effects.
    fn weight(&self) -> f32 {
        self.effects.iter().fold(0.0, |largest, effect| effect.abs().max(largest))
    }
}

impl Reasons {
    /// The sentences that say how to read a [table](Self::table) of `model`, which may or may not
    /// see the next piece.
    pub fn legend(model: &Model, sees_next: bool) -> Vec<&'static str> {
        let player = model.player();
        let lookahead = match model.strategy.meaning.sums_scores() {
            true => "In 3 → 2, the second figure is that of the next piece's best placement.",
            false => {
                "A player that scores only its last board shows the features after the next piece."
            }
        };
        let sentences = [
            Some(
                "Brackets set a move against the one that is played. The rows add up to the value's gap.",
            ),
            (player.lookahead > 0 && sees_next).then_some(lookahead),
            (player.search > 0)
                .then_some("A move that was not searched is judged by the pieces in sight."),
            (player.lookahead > 1 && sees_next).then_some(
                "A pruned move began no line that stayed in the beam, and is judged by two pieces.",
            ),
        ];
        sentences.into_iter().flatten().collect()
    }

    /// At most so many rows, the weightiest first. The last one stands for all that do not fit.
    pub fn merged_to(mut self, most_rows: usize) -> Self {
        self.rows.retain(|row| row.weight() > 0.0);
        self.rows.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
        if self.rows.len() > most_rows {
            let rest = self.rows.split_off(most_rows - 1);
            let total = |rival| rest.iter().map(|row| row.effects[rival]).sum();
            let effects = (0..self.rivals.len()).map(total).collect();
            self.rows.push(Reason::of_effects(&format!("{} others", rest.len()), effects));
        }
        self
    }

    /// A row for the values and one for each reason, with a label and then a cell for each rival,
    /// such as `3 (-1.2)`. The brackets under a gap add up to it as they are printed.
    pub fn table(&self) -> Vec<Vec<String>> {
        let names = self.rows.iter().map(|row| row.name.as_str());
        let mut table: Vec<_> =
            ["value"].into_iter().chain(names).map(|n| vec![n.into()]).collect();
        for (column, rival) in self.rivals.iter().enumerate() {
            let effects: Vec<f64> =
                self.rows.iter().map(|row| row.effects[column].into()).collect();
            let sum = RoundedSum::of(rival.gap.into(), &effects);
            let value = rival.setback.map_or(brief(rival.value.into()), |it| it.word().into());
            let is_played = rival.made == self.rivals[0].made;
            table[0].push(if is_played { value } else { sum.beside(&value, sum.total) });
            for ((cells, row), &part) in table[1..].iter_mut().zip(&self.rows).zip(&sum.parts) {
                let values: Vec<String> = row.values[column].iter().copied().map(brief).collect();
                let values = values.join(" → ");
                cells.push(if part == 0 { values } else { sum.beside(&values, part) });
            }
        }
        table
    }
}

/// A total and its parts as whole numbers of one decimal place, so that they still add up.
struct RoundedSum {
    /// That place, as a power of ten.
    place: i32,
    total: i64,
    parts: Vec<i64>,
}

impl RoundedSum {
    /// The largest number keeps three digits, or up to five if the total needs that to keep two.
    fn of(total: f64, parts: &[f64]) -> Self {
        let power = |size: f64| libm::log10(size).floor().clamp(-50.0, 50.0) as i32;
        let largest = power(parts.iter().fold(total.abs(), |most, part| part.abs().max(most)));
        let needed = if total == 0.0 { largest } else { power(total.abs()) - 1 };
        let place = needed.clamp(largest - 4, largest - 2);
        let in_units = |number: f64| (number / libm::exp10(place.into())).clamp(-1e5, 1e5);
        let total = in_units(total).round() as i64;
        let mut rounded: Vec<i64> = parts.iter().map(|&it| in_units(it).round() as i64).collect();
        let missing = total - rounded.iter().sum::<i64>();
        for _ in 0..missing.abs() {
            // The part that rounding has moved furthest the other way takes the unit.
            let error = |index: usize| {
                (in_units(parts[index]) - rounded[index] as f64) * missing.signum() as f64
            };
            let acting = (0..parts.len()).filter(|&index| parts[index] != 0.0);
            let Some(index) = acting.max_by(|&a, &b| error(a).total_cmp(&error(b))) else { break };
            rounded[index] += missing.signum();
        }
        Self { place, total, parts: rounded }
    }

    /// `text`, and so many units in brackets.
    fn beside(&self, text: &str, units: i64) -> String {
        let sign = if units > 0 { "+" } else { "" };
        format!("{text} ({sign}{})", plain(&format!("{units}e{}", self.place))).trim().into()
    }
}

/// Three significant digits.
fn brief(number: f64) -> String {
    plain(&format!("{number:.2e}"))
}

/// A number without zeros at its end, and without its exponent unless it is very large or small.
fn plain(scientific: &str) -> String {
    let number: f64 = scientific.parse().unwrap_or(f64::NAN);
    let is_usual = number == 0.0 || (1e-4..1e7).contains(&number.abs());
    if is_usual { number.to_string() } else { format!("{number:e}") }
}
