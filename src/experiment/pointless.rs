//! Settings that could be played, but whose results would not mean what they seem to. They are
//! refused before a run starts. What earlier versions stored with them still opens.

use super::Experiment;
use crate::{
    error::Invalid,
    game::{Randomizer, Reach, Rules, Scoring},
    measure::{Quantity, Statistic},
};

pub(super) fn check(run: &Experiment) -> Result<(), Invalid> {
    // The main settings come first, since a stage has their objective unless it sets its own.
    let mut contests: Vec<_> = run.contests().enumerate().collect();
    contests.rotate_right(usize::from(!run.stages.is_empty()));
    for (index, stage) in contests {
        let table = run.table_of(index + 1);
        let cap = stage.fitness.highest_cap(&stage.rules);
        let objectives = stage.fitness.objective.quantities();
        check_measurable(&format!("{table}.objective"), objectives, &stage.rules, cap)?;
        let behaviours = run.method.grid().map_or(&[][..], |grid| &grid.behaviours);
        check_measurable("evolution.map_elites.behaviours", behaviours, &stage.rules, cap)?;
    }
    let metric = run.champion.metric.quantity();
    check_measurable("champion.metric", metric.as_slice(), &run.game, run.champion.max_pieces)?;
    check_last_board(run)
}

/// Refuses the formulas of `key` if one uses a statistic that would be the same for every player.
pub(crate) fn check_measurable(
    key: &str,
    formulas: &[Quantity],
    rules: &Rules,
    cap: u64,
) -> Result<(), Invalid> {
    let is_used = |statistic: &&Statistic| formulas.iter().any(|formula| formula.uses(**statistic));
    for &statistic in Statistic::ALL.iter().filter(is_used) {
        if let Some(reason) = why_constant(statistic, rules, cap) {
            let problem =
                format!("`{}` would be the same for all, since {reason}", statistic.name());
            return Err(Invalid::new(key, problem));
        }
    }
    Ok(())
}

fn why_constant(statistic: Statistic, rules: &Rules, cap: u64) -> Option<String> {
    match statistic {
        Statistic::Level | Statistic::TransitionScore => {
            let Some(levels) = rules.parts().levels else {
                return Some(
                    "these rules have no levels; `game.scoring` = \"nes\" has them".into(),
                );
            };
            let needed = levels.lines_at(levels.first + 1);
            let most = cap.saturating_mul(4) / u64::from(rules.width);
            // The last move may clear three lines more than the limit.
            let most = rules.max_lines.map_or(most, |limit| most.min(u64::from(limit) + 3));
            (most < needed).then(|| {
                format!(
                    "the level first rises at {needed} lines, and no game can clear over {most}"
                )
            })
        }
        _ if statistic.is_of_attack() && !rules.has_attack() => {
            Some("these rules have no attack; `game.placements` = \"srs\" has it".into())
        }
        Statistic::TSpins if matches!(rules.placements, Reach::Drop | Reach::Nes) => {
            Some("a T spins only where `game.placements` is \"srs\" or \"keys\"".into())
        }
        Statistic::Maxouts if rules.scoring != Scoring::Nes => {
            Some("a maxout belongs to `game.scoring` = \"nes\"".into())
        }
        Statistic::Maxouts => (rules.max_score.filter(|&limit| limit < Scoring::MAXOUT))
            .map(|limit| format!("`game.max_score` stops the score at {limit}")),
        Statistic::Tetrises | Statistic::TetrisShare if rules.pieces == Randomizer::Sz => {
            Some("S and Z cannot clear four rows".into())
        }
        _ => None,
    }
}

/// Refuses a run whose generations end on another board than the one that judges it.
fn check_last_board(run: &Experiment) -> Result<(), Invalid> {
    let Some((limit, staged)) = run.cut_short() else { return Ok(()) };
    let height = run.stage(run.stage_of(limit)).rules.height;
    if height == run.game.height {
        return Ok(());
    }
    let problem = format!(
        "the run would end after {limit}, on {height} rows, and be judged on {}; it needs more than \
         the {staged} of its stages, or shorter stages, or `stages` = []",
        run.game.height
    );
    Err(Invalid::new("training.generations", problem))
}
