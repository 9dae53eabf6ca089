//! The last test of the members that a method keeps side by side, on the same validation seeds, so
//! that none owes its place to lucky training games.

use crate::{
    Result,
    evolve::{nsga2::dominates, ranking},
    experiment::{Judging, Retest},
    measure::{Evaluator, Statistics},
    player::Model,
    random::{self, Purpose},
};

/// The most games whose records are held at once, unless one member alone plays more.
const GAMES_AT_ONCE: u64 = 100_000;
/// On a few dozen games, a worse member often passes for the best, or for a compromise. So the most
/// promising few, and all that may be on a front, get a second look of up to this many games each.
const SECOND_GAMES: u64 = 1000;
const PROMISING: usize = 8;
/// The second look takes about as many pieces as the first, or this many if that is more.
const SECOND_PIECES: f64 = 1e6;

/// A player that no other beats in every objective.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct FrontMember {
    /// Its result in each of `fitness.objective`, on validation seeds.
    pub objectives: Vec<f64>,
    /// The player.
    pub model: Model,
}

/// How a member did under the cap of training.
#[derive(Clone)]
pub(super) struct Retested {
    pub member: FrontMember,
    /// In `champion.metric`, or in the first objective if a player's own games cannot tell that.
    merit: f64,
    pieces_per_game: f64,
}

/// Plays each model on as many games as a finalist plays in all, and looks again at those that may
/// be the best. It returns only these.
pub(super) fn retest(
    models: Vec<Model>,
    retest: &Retest,
    judging: &Judging,
    evaluator: &Evaluator,
) -> Result<Vec<Retested>> {
    let games = retest.games;
    let all = retest_on(games, models, retest, judging, evaluator)?;
    let mut chosen = best(&all, PROMISING.max(judging.finalists));
    chosen.extend(unbeaten(&all));
    chosen.sort_unstable();
    chosen.dedup();
    let promising: Vec<Retested> = chosen.into_iter().map(|index| all[index].clone()).collect();

    let cost = |members: &[Retested]| members.iter().map(|one| one.pieces_per_game).sum::<f64>();
    let budget = SECOND_PIECES.max(games as f64 * cost(&all));
    let more_games = SECOND_GAMES.min((budget / cost(&promising)) as u64);
    if promising.len() < 2 || more_games <= games {
        return Ok(promising);
    }
    let models = promising.into_iter().map(|one| one.member.model).collect();
    retest_on(more_games, models, retest, judging, evaluator)
}

/// Whether a retest measures just what the champion is chosen by.
pub(super) fn measures_metric(retest: &Retest, judging: &Judging) -> bool {
    judging.merit.quantity().is_some()
        && judging.cap == retest.cap
        && judging.validation.splitting.is_none()
}

fn retest_on(
    games: u64,
    models: Vec<Model>,
    retest: &Retest,
    judging: &Judging,
    evaluator: &Evaluator,
) -> Result<Vec<Retested>> {
    let (quantities, metric) = (&retest.objectives, judging.merit.quantity());
    let seeds = random::seeds(judging.seed, Purpose::Validation, 0, 0..games);
    let mut retested = Vec::new();
    for batch in models.chunks((GAMES_AT_ONCE / games).max(1) as usize) {
        let played = evaluator.follow_each(batch, &seeds, retest.cap, true)?;
        for (model, records) in batch.iter().zip(played) {
            let statistics = Statistics::of(&records, &model.game);
            let objectives: Vec<f64> =
                quantities.iter().map(|quantity| quantity.of(&statistics)).collect();
            let merit = metric.map_or(objectives[0], |metric| metric.of(&statistics));
            let pieces: u64 = records.iter().map(|record| record.pieces).sum();
            retested.push(Retested {
                member: FrontMember { objectives, model: model.clone() },
                merit,
                pieces_per_game: pieces as f64 / games as f64,
            });
        }
    }
    Ok(retested)
}

/// The places of so many of the members, the best first.
pub(super) fn best(all: &[Retested], count: usize) -> Vec<usize> {
    let merits: Vec<f64> = all.iter().map(|one| one.merit).collect();
    ranking(&merits).into_iter().take(count).collect()
}

/// The members that no other beats in every objective, in rising order of the first.
pub(super) fn front(all: &[Retested]) -> Vec<Retested> {
    let mut front: Vec<Retested> =
        unbeaten(all).into_iter().map(|index| all[index].clone()).collect();
    front.sort_by(|a, b| a.member.objectives[0].total_cmp(&b.member.objectives[0]));
    front
}

/// The places of those members. Of several with equal results, only the first counts.
fn unbeaten(all: &[Retested]) -> Vec<usize> {
    let objectives = |index: usize| &all[index].member.objectives;
    let mut front = Vec::new();
    for index in 0..all.len() {
        let own = objectives(index);
        if !front
            .iter()
            .map(|&other| objectives(other))
            .any(|other| other == own || dominates(other, own))
        {
            front.retain(|&other| !dominates(own, objectives(other)));
            front.push(index);
        }
    }
    front
}
