//! What a score means. The kernel, lookahead and search ask here, and know no meaning themselves.

use super::{LookaheadValue, Output, attack, points, worth::Worth};
use crate::{
    game::{Clear, Position, Ruleset},
    lanes::{Bits, FLOAT_LANES, Floats, Isa, Level, WithIsa},
};

/// An output is held within this before it becomes a cost, so that sums of costs stay finite.
const LARGEST_LOGARITHM: f32 = 20.0;
/// A risk below e to minus this would round to none.
const LARGEST_LOG_RISK: f64 = 700.0;
/// Chances are rounded to one part in so many, so that equal ones tie whatever the order that they
/// were summed in.
const CHANCE_STEPS: f64 = 1e12;

/// An [`Output`], with whatever else decides how its scores combine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Meaning {
    Preference(LookaheadValue),
    Value,
    LogRisk,
    LostPoints,
    Attack,
}

/// What a move is worth by the rules alone, given the position before it.
pub(super) type Pricing = fn(&Ruleset, &Position, Clear) -> Worth;

/// How a line of play is expected to go.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Outlook {
    /// The chance of dying within the search. No score makes up for it, since a preference has no
    /// unit in which to put a price on death. A risk has death in its value instead.
    pub death: f64,
    /// The mean over the lines that survive.
    pub value: f64,
}

impl Outlook {
    /// A line that ends with a move of this score.
    pub fn leaf(score: f32) -> Self {
        Self { death: 0.0, value: score.into() }
    }

    pub fn beats(self, other: Self) -> bool {
        (-self.death, self.value) > (-other.death, other.value)
    }
}

impl Meaning {
    pub(super) fn of(output: Output, lookahead_value: LookaheadValue) -> Self {
        match output {
            Output::Preference => Self::Preference(lookahead_value),
            Output::Value => Self::Value,
            Output::LogRisk => Self::LogRisk,
            Output::LostPoints => Self::LostPoints,
            Output::Attack => Self::Attack,
        }
    }

    /// How the rules price a move, if the scorer judges only the board that it leaves. A move's
    /// score is then its price, [combined](Worth::combine) with the [board's](Self::of_board) worth.
    pub(super) fn pricing(self) -> Option<Pricing> {
        match self {
            Self::Preference(_) | Self::Value | Self::LogRisk => None,
            Self::LostPoints => Some(points::lost_points),
            Self::Attack => Some(attack::worth),
        }
    }

    /// Whether it has a [pricing](Self::pricing).
    pub fn is_priced(self) -> bool {
        self.pricing().is_some()
    }

    /// What boards with these outputs are worth, in the unit of the [pricing](Self::pricing).
    #[inline(always)]
    pub(super) fn of_board<S: Isa>(self, outputs: Floats<S>) -> Floats<S> {
        match self {
            Self::LostPoints => {
                let zero = outputs.all(0.0);
                zero - (zero - outputs.clamp(-LARGEST_LOGARITHM, LARGEST_LOGARITHM)).exp()
            }
            Self::Preference(_) | Self::Value | Self::LogRisk | Self::Attack => outputs,
        }
    }

    /// The same for one output.
    pub(super) fn of_one_board(self, output: f32) -> f32 {
        Level::in_use().dispatch(OneBoard(self, output))
    }

    /// Which scores along a line of play count, where the rules price no move. A learned score
    /// covers all that follows by itself, so there only the last one does.
    pub fn scores_along_line(self) -> Option<LookaheadValue> {
        match self {
            Self::Preference(which) => Some(which),
            _ => (!self.is_priced()).then_some(LookaheadValue::Last),
        }
    }

    /// How a move with this score combines with what follows it.
    pub(super) fn worth(
        self,
        rules: &Ruleset,
        before: &Position,
        clear: Clear,
        score: f32,
    ) -> Worth {
        match self.pricing() {
            Some(price) => price(rules, before, clear),
            None => Worth { own: if self.sums_scores() { score } else { 0.0 }, carry: 1.0 },
        }
    }

    /// The value of a fatal move. Nothing follows it, so its own score stands in for those of the
    /// `later` moves.
    pub(super) fn of_fatal_move(self, score: f32, later: u8) -> f64 {
        f64::from(score) * if self.sums_scores() { f64::from(later + 1) } else { 1.0 }
    }

    /// The outlook of a piece that has no move to survive with.
    pub(super) fn death(self) -> Outlook {
        Outlook { death: if self == Self::LogRisk { 0.0 } else { 1.0 }, value: 0.0 }
    }

    /// The outlook before a draw, given the chance and the outlook of each piece.
    pub(super) fn expect(self, pieces: impl Iterator<Item = (f64, Outlook)>) -> Outlook {
        if self == Self::LogRisk {
            let risk = |outlook: Outlook| libm::exp(-outlook.value.clamp(0.0, LARGEST_LOG_RISK));
            let mean: f64 = pieces.map(|(chance, outlook)| chance * risk(outlook)).sum();
            return Outlook { death: 0.0, value: -libm::log(mean) };
        }
        let (mut death, mut alive, mut sum) = (0.0, 0.0, 0.0);
        for (chance, outlook) in pieces {
            death += chance * outlook.death;
            alive += chance * (1.0 - outlook.death);
            sum += chance * (1.0 - outlook.death) * outlook.value;
        }
        let death = (death * CHANCE_STEPS).round() / CHANCE_STEPS;
        Outlook { death, value: if death < 1.0 { sum / alive } else { 0.0 } }
    }

    /// Whether the scores of the moves along a line of play add up.
    pub fn sums_scores(self) -> bool {
        self.scores_along_line() == Some(LookaheadValue::Summed)
    }
}

struct OneBoard(Meaning, f32);

impl WithIsa for OneBoard {
    type Output = f32;

    fn run<Low: Bits, const WIDTH: usize>(self, isa: Low::Isa) -> f32 {
        let (Self(meaning, output), mut lanes) = (self, [0.0; FLOAT_LANES]);
        meaning.of_board(Floats::splat(isa, output)).store(&mut lanes);
        lanes[0]
    }
}
