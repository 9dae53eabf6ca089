//! Weights too large for a 32-bit score.

use super::Model;
use crate::game::{Board, Piece};

/// Whether the cell in a column and a row is filled. Between them, these stacks make each kind of
/// feature large: holes and transitions, wells and steps, and height with rows ready to clear.
const STACKS: [fn(u8, u8) -> bool; 3] = [|x, y| (x + y) % 2 == 0, |x, _| x % 2 == 0, |x, _| x > 0];

impl Model {
    /// A warning if some move on a low or a high stack overflows the score. It tries real boards,
    /// since a bound from the weights alone would accuse deep networks that are sound.
    pub(crate) fn overflow_warning(&self) -> Option<String> {
        if self.player.scorer.is_some() {
            return None;
        }
        let (rules, strategy) = (&self.game, &self.strategy);
        let moves = 1 + self.player.lookahead + self.player.search;
        let limit = f32::MAX / if strategy.meaning.sums_scores() { moves.into() } else { 1.0 };
        let overflows = |(is_filled, rows): (fn(u8, u8) -> bool, u8)| {
            let row = |y| (0..rules.width).map(move |x| is_filled(x, y));
            let board = Board::of_cells(&(0..rows).rev().flat_map(row).collect::<Vec<_>>(), rules);
            board.ok().and_then(|board| self.explain(&board, Piece::I, None).ok()).is_some_and(
                |explanation| {
                    explanation
                        .placements
                        .iter()
                        .any(|each| self.scorer.exceeds(limit, &each.inputs))
                },
            )
        };
        let heights = [rules.height.min(4), rules.height.saturating_sub(2)];
        let mut stacks = STACKS.into_iter().flat_map(|stack| heights.map(|rows| (stack, rows)));
        stacks.any(overflows).then(|| {
            "the weights are so large that the score overflows on some boards, where moves are \
             then ranked wrongly; scale them down"
                .into()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{player::PlayerSettings, scorer::Activation};

    #[test]
    fn only_weights_that_overflow_draw_the_warning() {
        assert!(Model::builtins().all(|(_, model)| model.overflow_warning().is_none()));
        // Height, lines, holes and bumpiness.
        let lee = Model::builtin("lee").unwrap();
        let warns = |weights: [f32; 4]| {
            lee.with_weights(weights.into()).unwrap().overflow_warning().is_some()
        };
        assert!(warns([-1e37, 1.0, -1.0, -1.0]) && warns([-1.0, 1.0, -1e37, -1.0]));
        assert!(warns([-1.0, 1e38, -1.0, -1.0]) && warns([-1.0, 1.0, -1.0, -1e37]));
        assert!(!warns([-1e35, 1e37, -1e35, -1e35]));
    }

    #[test]
    fn a_bounded_activation_keeps_large_layers_from_multiplying() {
        for (activation, warns) in [(Activation::Relu, true), (Activation::Tanh, false)] {
            let player = PlayerSettings { activation, ..PlayerSettings::default() };
            let model = Model::new(Default::default(), player, vec![1e20; 29]).unwrap();
            assert_eq!(model.overflow_warning().is_some(), warns);
        }
    }
}
