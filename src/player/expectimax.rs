//! Expectimax with a beam: what a position is worth, over the pieces that are not seen yet.

use super::{
    Output, PlayerSettings,
    kernel::{BestMove, Kernel, ScoredMove},
    points::MoveCost,
};
use crate::game::{Chance, Move, Position, Rules};

/// How a line of play is expected to go.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Outlook {
    /// The chance of dying within the search. No score makes up for it, since a preference has no
    /// unit in which to put a price on death. A risk has death in its value instead.
    pub death: f64,
    /// For a preference, this is the mean over the lines that survive.
    pub value: f64,
}

impl Outlook {
    pub fn beats(self, other: Self) -> bool {
        (-self.death, self.value) > (-other.death, other.value)
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Expectimax {
    rules: Rules,
    pub beam: usize,
    is_risk: bool,
    gives_costs: bool,
    /// Whether the scores are for the next piece, so that one is in hand before each draw.
    has_preview: bool,
    sums_scores: bool,
    avoid_fatal: bool,
}

impl Expectimax {
    pub fn new(rules: Rules, player: &PlayerSettings) -> Self {
        Self {
            rules,
            beam: player.beam.into(),
            is_risk: player.output == Output::LogRisk,
            gives_costs: player.output == Output::LostPoints,
            has_preview: player.preview,
            sums_scores: player.sums_scores(),
            avoid_fatal: player.avoid_fatal,
        }
    }

    /// A line that ends with a move of this score.
    fn leaf(&self, score: f32) -> Outlook {
        Outlook { death: 0.0, value: score.into() }
    }

    fn dead(&self) -> Outlook {
        Outlook { death: if self.is_risk { 0.0 } else { 1.0 }, value: 0.0 }
    }

    /// A move of this score, and what follows it.
    fn after(&self, score: f32, rest: Outlook) -> Outlook {
        if self.sums_scores {
            Outlook { value: f64::from(score) + rest.value, ..rest }
        } else {
            rest
        }
    }

    /// The outlook of a move that leads from one position to another, if `rest` finds that of the latter.
    pub fn follow(
        &self,
        (before, made, after): (&Position, Move, &Position),
        score: f32,
        rest: impl FnOnce(&Position) -> Outlook,
    ) -> Outlook {
        if !self.gives_costs {
            return self.after(score, rest(&self.onward(before, *after)));
        }
        match MoveCost::between(&self.rules, before, made, after) {
            MoveCost { carry: 0.0, .. } => self.leaf(score),
            MoveCost { own, carry } => {
                let rest = rest(after);
                Outlook { value: f64::from(carry) * rest.value - f64::from(own), ..rest }
            }
        }
    }

    /// The position that a move led to, as the next move must see it.
    fn onward(&self, before: &Position, mut after: Position) -> Position {
        after.earlier_lines =
            if self.sums_scores { 0 } else { before.earlier_lines + after.earlier_lines };
        after
    }

    /// The outlook before a piece is drawn, with `unseen` pieces to place, at least one.
    pub fn expect(&self, kernel: &mut dyn Kernel, position: &Position, unseen: u8) -> Outlook {
        let chances = position.chances(&self.rules);
        let drawn = |chance: &Chance| match self.has_preview {
            true => Position { next: Some((chance.piece, chance.memory)), ..*position },
            false => position.dealt(chance),
        };
        // One pass gives the scores for every preview, and the kernel takes their mean itself.
        let is_one_pass = self.has_preview && unseen == 1;
        let positions: Vec<Position> =
            if is_one_pass { vec![*position] } else { chances.iter().map(drawn).collect() };
        let outlooks: Vec<Outlook> = if unseen == 1 {
            // The last pieces share vectors.
            let mut best = vec![BestMove::default(); positions.len()];
            kernel.best(&positions, &mut best);
            let outlook = |(position, best): (&Position, BestMove)| {
                if best.avoided || self.is_blocked(position) {
                    self.dead()
                } else {
                    self.leaf(best.score)
                }
            };
            positions.iter().zip(best).map(outlook).collect()
        } else {
            positions.iter().map(|position| self.best(kernel, position, unseen - 1)).collect()
        };
        self.mean(chances.iter().map(|it| it.chance).zip(outlooks.into_iter().cycle()))
    }

    /// The outlook of the best move in the beam, with `unseen` more pieces to place after it.
    pub fn best(&self, kernel: &mut dyn Kernel, position: &Position, unseen: u8) -> Outlook {
        if self.is_blocked(position) {
            return self.dead();
        }
        let (mut scored, mut afters) = (Vec::new(), Vec::new());
        kernel.all(position, &mut scored, &mut afters);
        let mut afters = afters.into_iter();
        let mut moves: Vec<(f32, Option<(Move, Position)>)> = scored
            .into_iter()
            .filter_map(|ScoredMove { made, score, fatal, shortlisted }| {
                let after = if fatal { None } else { afters.next().map(|after| (made, after)) };
                shortlisted.then_some((score, after))
            })
            .filter(|(_, after)| after.is_some() || !self.avoid_fatal)
            .collect();
        // Adding zero turns -0.0 into 0.0, which `total_cmp` would otherwise tell apart.
        moves.sort_by(|a, b| (b.0 + 0.0).total_cmp(&(a.0 + 0.0)));
        let outlooks = moves.into_iter().take(self.beam).map(|(score, after)| match after {
            Some((made, after)) => {
                self.follow((position, made, &after), score, |it| self.expect(kernel, it, unseen))
            }
            None => self.fatal(score, unseen),
        });
        outlooks
            .reduce(|best, other| if other.beats(best) { other } else { best })
            .unwrap_or(self.dead())
    }

    /// A fatal move of a player that does not avoid them. Nothing follows it, so its own score
    /// stands in for the `later` ones.
    pub fn fatal(&self, score: f32, later: u8) -> Outlook {
        (0..later).fold(self.leaf(score), |rest, _| self.after(score, rest))
    }

    /// Whether the piece cannot enter, for a player that minds.
    pub fn is_blocked(&self, position: &Position) -> bool {
        self.avoid_fatal && position.is_blocked(&self.rules)
    }

    fn mean(&self, outlooks: impl Iterator<Item = (f64, Outlook)>) -> Outlook {
        if self.is_risk {
            let risk: f64 =
                outlooks.map(|(chance, it)| chance * libm::exp(-it.value.clamp(0.0, 700.0))).sum();
            return Outlook { death: 0.0, value: -libm::log(risk) };
        }
        let (mut death, mut alive, mut sum) = (0.0, 0.0, 0.0);
        for (chance, outlook) in outlooks {
            death += chance * outlook.death;
            alive += chance * (1.0 - outlook.death);
            sum += chance * (1.0 - outlook.death) * outlook.value;
        }
        // Rounded, so that equal chances tie whatever the order that they were summed in.
        let death = (death * 1e12).round() / 1e12;
        Outlook { death, value: if death < 1.0 { sum / alive } else { 0.0 } }
    }
}

#[cfg(test)]
mod tests;
