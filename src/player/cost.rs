//! How many placements a player scores, which is what a fair budget counts.
//!
//! The counts are those of straight drops on an open board, averaged over the pieces. They follow
//! from the settings alone, so a faster kernel never moves the end of a stored run.

use super::{Output, PlayerSettings};
use crate::game::{Memory, Placement, Rules};

/// How many kinds of piece may come, and their drops together.
fn pieces_and_drops(rules: &Rules) -> (f64, f64) {
    let pieces = rules.pieces.chances(Memory::default());
    let drops = pieces.map(|next| Placement::drops(next.piece, rules.width).count() as f64);
    drops.fold((0.0, 0.0), |(pieces, all), drops| (pieces + 1.0, all + drops))
}

impl PlayerSettings {
    /// A backup scores every placement of every piece, but for one of attack, which knows its piece.
    pub(crate) fn placements_in_backups(&self, rules: &Rules, backups: u64) -> u64 {
        match self.output {
            Output::Attack => {
                Self { lookahead: 0, search: 0, ..self.clone() }.placements_in(rules, backups)
            }
            _ => backups * pieces_and_drops(rules).1 as u64,
        }
    }

    /// The placements that are scored in playing so many pieces.
    pub(crate) fn placements_in(&self, rules: &Rules, pieces: u64) -> u64 {
        let ((kinds, all), beam) = (pieces_and_drops(rules), f64::from(self.beam));
        // The hold offers a second piece.
        let drops = all / kinds * if rules.hold { 2.0 } else { 1.0 };
        let unseen = (0..self.search).fold(0.0, |deeper, _| kinds * (drops + beam * deeper));
        let each = match (self.lookahead, self.search) {
            // The last piece is one pass for all previews.
            (0, _) if self.preview => drops + beam * unseen / kinds,
            (0, _) => drops + beam * unseen,
            (1, 0) => drops + drops * drops,
            (pieces, 0) => drops + f64::from(pieces) * beam * drops,
            _ => drops + drops * drops + beam * (drops + beam * unseen),
        };
        (each * pieces as f64).round() as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Randomizer;

    #[test]
    fn lookahead_search_and_backups_cost_what_they_score() {
        let rules = Rules::default();
        let cost = |lookahead, search| {
            let player = PlayerSettings { lookahead, search, beam: 3, ..Default::default() };
            player.placements_in(&rules, 49)
        };
        // The seven pieces have 162 drops.
        assert_eq!(cost(0, 0), 7 * 162);
        assert_eq!(cost(1, 0), 7 * 162 + 162 * 162);
        assert_eq!(cost(0, 1), 7 * 162 + 49 * 3 * 162);
        assert_eq!(cost(0, 2), 7 * 162 + 49 * 3 * (162 + 7 * 3 * 162));
        assert_eq!(PlayerSettings::default().placements_in_backups(&rules, 10), 1620);
        assert_eq!(
            PlayerSettings::default()
                .placements_in_backups(&Rules { pieces: Randomizer::Sz, ..rules }, 1),
            34
        );
    }
}
