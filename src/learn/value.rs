//! The backup: what a board is worth, given the best move of each piece that may come.

use super::{
    plan::{Aim, LearningPlan},
    settings::Reward,
};
use crate::{
    game::Board,
    player::{AVOIDED, worth_of_attack},
    random::{self, Stream},
};

/// Each so many holes cut the reward for few holes by a factor of e.
const HOLES_PER_E: f64 = 33.0;

/// The meaning of a value, at one point of the schedule.
#[derive(Debug, Clone, Copy)]
pub(super) struct Valuation {
    aim: Aim,
    pub discount: f64,
    pub cap: f64,
}

/// A board's value, and how much each piece had to do with it.
pub(super) struct Backup {
    pub value: f64,
    /// The best score of each piece.
    pub bests: [f32; 7],
    /// In proportion to the value's slope in each piece's best score.
    weights: [f64; 7],
}

impl Valuation {
    pub fn new(plan: &LearningPlan, progress: f64) -> Self {
        Self { aim: plan.aim, discount: plan.discount, cap: plan.cap_at(progress) }
    }

    /// What a move earned, given its lines and the board that it left.
    pub fn reward(&self, lines: u8, board: &Board) -> f64 {
        match self.aim {
            Aim::Survival { .. } | Aim::Points { .. } | Aim::Attack => 0.0,
            Aim::Reward(Reward::Lines) => lines.into(),
            Aim::Reward(Reward::Pieces) => 1.0,
            Aim::Reward(Reward::FewHoles) => {
                libm::exp(-f64::from(board.aggregate_height() - board.filled_cells()) / HOLES_PER_E)
            }
        }
    }

    /// A score as a value. Death is worth 0.
    pub fn held(&self, score: f32) -> f64 {
        f64::from(score).clamp(0.0, self.cap)
    }

    /// `pieces` gives each one's chance and its best score.
    pub fn back_up(&self, pieces: impl Iterator<Item = (f64, f32)>) -> Backup {
        let (mut bests, mut weights, mut mean) = ([AVOIDED; 7], [0.0; 7], 0.0);
        for (piece, (chance, best)) in pieces.enumerate() {
            bests[piece] = best;
            weights[piece] = match self.aim {
                Aim::Survival { .. } => chance * libm::exp(-self.held(best)),
                _ => chance,
            };
            mean += chance * self.held(best);
        }
        let value = match self.aim {
            // The logarithm keeps one risk in a billion as distinct as one in ten.
            Aim::Survival { .. } => -libm::log(self.discount * weights.iter().sum::<f64>()),
            _ => self.discount * mean,
        };
        Backup { value, bests, weights }
    }

    /// How much of an error in the next board's value carries over to this one's.
    pub fn carry(&self) -> f64 {
        match self.aim {
            Aim::Survival { .. } => 1.0,
            Aim::Attack => self.discount * f64::from(worth_of_attack(0).carry),
            Aim::Reward(_) | Aim::Points { .. } => self.discount,
        }
    }

    /// The value that a move with this score and so much `attack` took its board to have.
    pub fn of_board(&self, score: f32, attack: u8) -> f64 {
        let price = worth_of_attack(attack);
        self.held(if self.aim == Aim::Attack { (score - price.own) / price.carry } else { score })
    }
}

impl Backup {
    /// The index of the next piece of a training game. Under the survival target the dangerous
    /// pieces come more often, so that games head for death the way that real losses do.
    pub fn draw_piece(&self, stream: &mut Stream) -> usize {
        random::weighted(stream, self.weights.iter().copied())
    }
}
