//! Fitness from ordinary games, in the simulator or on a cartridge.

use super::{ContestRound, FitnessObjective, MemberTotals, emulated};
use crate::{
    Result,
    bridge::Cartridge,
    game::Rules,
    measure::{Evaluator, Quantity, Statistics, Summary},
};

pub(super) struct Games {
    pub quantities: Vec<Quantity>,
    pub rules: Rules,
    pub rom: Option<Cartridge>,
}

impl FitnessObjective for Games {
    fn label(&self) -> String {
        self.quantities[0].label()
    }

    fn play(
        &self,
        round: &ContestRound,
        evaluator: &Evaluator,
        all_totals: &mut [MemberTotals],
    ) -> Result<()> {
        let follows = round.follows || self.quantities.iter().any(Quantity::needs_moves);
        let played = match &self.rom {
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

    fn fitness(&self, totals: &MemberTotals) -> Vec<f64> {
        let statistics = Statistics::of(&totals.records, &self.rules);
        self.quantities.iter().map(|quantity| quantity.of(&statistics)).collect()
    }

    fn spans_magnitudes(&self) -> bool {
        true
    }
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
        let quantities = texts.into_iter().map(|it| it.to_owned().try_into().unwrap()).collect();
        let games = Games { quantities, rules: Rules::default(), rom: None };
        assert_eq!(games.fitness(&MemberTotals { records, ..MemberTotals::default() }), expected);
    }
}
