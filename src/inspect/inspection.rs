//! An inspection as a whole.

use std::collections::BTreeMap;

use super::{
    importance::{self, Loss, Task, Trials},
    line::Line,
    patterns::{self, TablePatterns},
    sample::Sample,
    shapes,
    units::{self, UnitState, UnitUse},
};
use crate::{
    Result,
    error::Invalid,
    features::SITES,
    game::Rules,
    measure::Evaluator,
    player::{LookaheadValue, Model, Output, PlayerSettings},
    scorer::{Activation, not_zero},
};

/// A beam is cut to this depth and width, which are enough for T-spins.
const MOST_LOOKAHEAD: u8 = 3;
const MOST_BEAM: u8 = 4;

/// How closely to look.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Inspecting {
    /// From the model's own games.
    pub positions: u64,
    /// For the model, and for each changed copy.
    pub games: u64,
    /// About how many pieces all those games may take. The board is lowered until they fit.
    pub pieces: u64,
    pub seed: u64,
}

/// What a model's scorer does. The model plays without search, which would take far too long.
#[derive(Debug, Clone)]
pub(crate) struct Inspection {
    /// The model's own, under which the positions were taken.
    pub rules: Rules,
    /// Whether the model has a search, which was left out.
    pub searches: bool,
    /// Whether it has a beam, which was made smaller.
    pub is_narrowed: bool,
    pub positions: u64,
    /// Whether every placement in them got the same score.
    pub is_constant: bool,
    /// The share of the variance of the scores that a weighted sum of the inputs explains.
    pub linear_share: f64,
    /// The cost of playing by that sum. `None` if the scorer is linear anyway.
    pub linear_loss: Option<Loss>,
    pub units: Vec<UnitUse>,
    /// The cost of holding each feature at its mean, or of losing the column or row units, the dearest first.
    pub importance: Vec<(String, Loss)>,
    /// "more" or "less", for each feature that is one number: its sign in the nearest weighted sum.
    pub preferences: BTreeMap<String, &'static str>,
    pub trials: Trials,
    pub patterns: Vec<TablePatterns>,
}

impl Inspecting {
    pub const DEFAULT: Self = Self { positions: 3000, games: 400, pieces: 20_000_000, seed: 1 };

    /// Less for a model with lookahead, whose pieces take longer, and far longer under modern rules.
    pub fn usual(model: &Model) -> Self {
        match (model.player.lookahead, model.game.is_modern()) {
            (0, _) => Self::DEFAULT,
            (_, false) => Self { pieces: 4_000_000, ..Self::DEFAULT },
            (_, true) => Self { games: 40, pieces: 400_000, ..Self::DEFAULT },
        }
    }

    pub fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_in("positions", self.positions, 10..=30_000)?;
        Invalid::unless_in("games", self.games, 2..=100_000)?;
        Invalid::unless_in("pieces", self.pieces, 0..=1_000_000_000_000)
    }

    pub fn inspect(
        &self,
        model: &Model,
        task: Option<Task>,
        evaluator: &Evaluator,
    ) -> Result<Inspection> {
        model.check_built_in("an inspection")?;
        let (rules, searches) = (model.game, model.player.search > 0);
        let PlayerSettings { lookahead, beam, .. } = *model.player();
        let is_narrowed = lookahead > MOST_LOOKAHEAD || lookahead > 1 && beam > MOST_BEAM;
        let model = &model.without_search(MOST_LOOKAHEAD, MOST_BEAM);
        let sample = Sample::of(model, self.positions, self.seed, &evaluator.control)?;
        let shape = model.scorer.architecture();
        let line = shape.has_hidden_units().then(|| nearest_line(model, &sample)).transpose()?;
        let linear_share = line.as_ref().map_or(1.0, |line| line.1);

        let places = model.strategy.layout(&rules).places;
        let held = places.iter().map(|place| {
            let weights = model.scorer.weights_holding(place.inputs.clone(), &sample.means);
            // Huge weights can push a bias past what a model may hold.
            model.with_weights(
                weights.iter().map(|&it| if it.is_finite() { it } else { 0.0 }).collect(),
            )
        });
        let mut changed = held.collect::<Result<Vec<_>>>()?;
        let mut names: Vec<String> = places.iter().map(|it| it.feature.name().into()).collect();
        for kind in (0..SITES.len()).filter(|&kind| shape.shared.0[kind].units > 0) {
            changed.push(model.with_weights(model.scorer.weights_without_shared(kind))?);
            names.push(format!("{} units", SITES[kind].0));
        }
        let weights = line.as_ref().map_or(model, |line| &line.0).weights();
        let single = places.iter().filter(|it| it.feature.list_length(&rules).is_none());
        let signs =
            single.map(|it| (it.feature.name(), weights[it.inputs.start])).filter(|it| it.1 != 0.0);
        let preferences =
            signs.map(|(name, it)| (name.into(), if it > 0.0 { "more" } else { "less" })).collect();
        changed.extend(line.map(|line| line.0));
        let (trials, losses) = importance::losses(
            model,
            &changed,
            task.or(importance::task_of_attacker(model)),
            (self.games, self.pieces, self.seed),
            evaluator,
        )?;
        let linear_loss = losses.get(names.len()).copied();
        let mut importance: Vec<_> = names.into_iter().zip(losses).collect();
        importance.sort_by(|a, b| b.1.share.total_cmp(&a.1.share));
        Ok(Inspection {
            rules,
            searches,
            is_narrowed,
            positions: self.positions,
            is_constant: sample.scores.is_sorted_by(|a, b| a == b),
            linear_share,
            linear_loss,
            units: units::survey(&model.scorer, &sample),
            importance,
            preferences,
            trials,
            patterns: [patterns::survey(model, &sample), shapes::survey(model, &sample)].concat(),
        })
    }
}

/// The weighted sum that comes closest to a network, and the share of its variance that it explains.
/// That of a column network weighs every column alike, and every row.
fn nearest_line(model: &Model, sample: &Sample) -> Result<(Model, f64)> {
    let (player, shape) = (model.player(), model.scorer.architecture());
    // The sum must look ahead as the network does, whatever its output meant.
    let lookahead_value = if model.strategy.meaning.sums_scores() {
        LookaheadValue::Summed
    } else {
        LookaheadValue::Last
    };
    let linear = PlayerSettings {
        hidden: Vec::new(),
        graph: Vec::new(),
        column_units: player.column_units.min(1),
        row_units: player.row_units.min(1),
        activation: Activation::Identity,
        skip: false,
        preview: false,
        output: Output::Preference,
        lookahead_value,
        ..player.clone()
    };
    let shared = linear.strategy().architecture(&model.game).shared;
    let (units, count) = (shared.units(), shape.inputs + shared.weight_count());
    let by_weight = |index: usize| {
        let (all, mut sums) = (sample.dense(index), vec![0.0; count]);
        sums[..shape.inputs].copy_from_slice(&all[..shape.inputs]);
        for unit in &units {
            let own = &mut sums[shape.inputs..][unit.weights.clone()];
            for (site, _) in unit.sites(&all[shape.inputs..]) {
                own.iter_mut().zip(site.iter().chain([&1.0])).for_each(|(sum, it)| *sum += it);
            }
        }
        not_zero(&sums).collect()
    };
    let Line { mut weights, share } = match units.is_empty() {
        true => Line::fit(sample, &sample.inputs, count),
        false => {
            Line::fit(sample, &(0..sample.inputs.len()).map(by_weight).collect::<Vec<_>>(), count)
        }
    };
    units.iter().for_each(|unit| weights[shape.inputs + unit.output] = 1.0);
    Ok((Model::new(model.game, linear, weights)?, share))
}

impl Inspection {
    pub fn units_that_are(&self, state: UnitState) -> impl Iterator<Item = &UnitUse> {
        self.units.iter().filter(move |unit| unit.state == state)
    }
}
