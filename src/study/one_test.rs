//! One metric and one test for all arms, without which a verdict would compare the tests.

use super::{pairs::Pair, settings::Arm};
use crate::{
    error::Invalid,
    experiment::{ChampionSettings, Experiment, Metric, check_measurable},
    settings::is_within,
};

type Count = fn(&mut ChampionSettings) -> &mut u64;

/// Gives every arm the highest cap and the most test games that any has. The `named` metric must
/// be one that this test can measure.
pub(super) fn share_test(arms: &mut [Arm], named: Option<&Metric>) -> Result<(), Invalid> {
    let keys: [(&str, Count); 2] = [
        ("champion.max_pieces", |it| &mut it.max_pieces),
        ("champion.test_games", |it| &mut it.test_games),
    ];
    for (key, count) in keys {
        let most = arms.iter_mut().map(|arm| *count(&mut arm.experiment.champion)).max();
        for arm in arms.iter_mut() {
            let own = std::mem::replace(count(&mut arm.experiment.champion), most.unwrap_or(1));
            if Some(own) != most && arm.swept.keys().any(|swept| is_within(key, swept)) {
                return Err(Invalid::new(key, "all arms take one test, so this cannot be swept"));
            }
        }
    }
    if arms.iter().any(|arm| arm.experiment.champion.test_games == 0) {
        let problem = "a study judges its arms by their test games, so it needs some";
        return Err(Invalid::new("champion.test_games", problem));
    }
    let formula = named.and_then(Metric::quantity);
    arms.iter().try_for_each(|arm| {
        let Experiment { game, champion, .. } = &arm.experiment;
        check_measurable("metric", formula.as_slice(), game, champion.max_pieces)
    })
}

/// The metric that is `named`, or else the one that every arm chooses its champion by.
pub(super) fn metric_of(
    named: Option<Metric>,
    arms: &[Arm],
    pairs: &[Pair],
) -> Result<Metric, Invalid> {
    let champions = || arms.iter().map(|arm| &arm.experiment.champion);
    let invalid = |problem: String| Invalid::new("metric", problem);
    let is_named = named.is_some();
    let metric =
        named.or(Metric::common_to(champions().map(|it| &it.metric))).ok_or_else(|| {
            let goal = |arm: &Arm| {
                format!("`{}` for {}", arm.name, arm.experiment.champion.metric.label())
            };
            let first = &arms[0].experiment.champion;
            let other = arms.iter().find(|arm| arm.experiment.champion.metric != first.metric);
            let goals = [&arms[0], other.unwrap_or(&arms[0])].map(goal).join(" and ");
            invalid(format!(
                "the arms have different goals ({goals}), so name the one to judge them by, as in \
             `--set metric=lines_per_death`"
            ))
        })?;
    let opponent = &arms[0].experiment.champion.opponent;
    if metric == Metric::Wins
        && champions().any(|it| it.metric != metric || it.opponent != *opponent)
    {
        let problem =
            "every arm needs `champion.metric` = \"wins\", and the same `champion.opponent`";
        return Err(invalid(problem.into()));
    }
    let scoring = |arm: usize| arms[arm].experiment.game.scoring;
    match pairs.iter().find(|&&[a, b]| metric == Metric::Score && scoring(a) != scoring(b)) {
        Some(&[a, b]) if !is_named => Err(invalid(format!(
            "`{}` and `{}` count points differently; give them one `game.scoring`, or name a metric",
            arms[a].name, arms[b].name
        ))),
        _ => Ok(metric),
    }
}
