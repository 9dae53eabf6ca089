//! Fitness from ordinary games, in the simulator or on a cartridge.

use super::{ContestRound, MemberTotals, emulated};
use crate::{
    Result,
    bridge::Cartridge,
    game::Rules,
    measure::{Evaluator, Quantity, Statistics, Summary},
};

pub(super) fn play(
    quantities: &[Quantity],
    rom: Option<&Cartridge>,
    round: &ContestRound,
    evaluator: &Evaluator,
    all_totals: &mut [MemberTotals],
) -> Result<()> {
    let follows = round.follows || quantities.iter().any(Quantity::needs_moves);
    let played = match rom {
        Some(rom) => emulated::play(round, rom, evaluator)?,
        None => evaluator.follow_each(round.members, round.seeds, round.cap, follows)?,
    };
    for (games, totals) in played.into_iter().zip(all_totals) {
        totals.capped += Summary::capped(&games);
        totals.pieces += games.iter().map(|game| game.pieces).sum::<u64>();
        totals.records.extend(games);
    }
    Ok(())
}

pub(super) fn fitness(quantities: &[Quantity], totals: &MemberTotals, rules: &Rules) -> Vec<f64> {
    let statistics = Statistics::of(&totals.records, rules);
    quantities.iter().map(|quantity| quantity.of(&statistics)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::{Ending, GameRecord};

    #[test]
    fn each_objective_reads_the_same_games_its_own_way() {
        let game = |lines, ended| GameRecord::new(0, lines, 100 * lines, 9, ended);
        let records =
            vec![game(10, Ending::Died), game(40, Ending::Capped), game(40, Ending::Capped)];
        let (texts, expected): (Vec<_>, Vec<_>) = [
            ("score", 3000.0),
            ("Lines-Per-Death", 45.0),
            ("pieces", 9.0),
            ("median_score - 300 * deaths", 3900.0),
            ("lines / maxouts", 3e13),
        ]
        .into_iter()
        .unzip();
        let quantities: Vec<Quantity> =
            texts.into_iter().map(|text| text.to_owned().try_into().unwrap()).collect();
        let totals = MemberTotals { records, ..MemberTotals::default() };
        assert_eq!(fitness(&quantities, &totals, &Rules::default()), expected);
    }
}
