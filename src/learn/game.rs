//! A training game: it visits boards, and backs up each one.

use std::mem;

use serde::{Deserialize, Serialize};

use super::{settings::LearningSettings, value::Valuation};
use crate::{
    Result,
    game::{Board, Chance, Memory, Piece, Position, Rules, Streak},
    player::{AVOIDED, Kernel},
    random::{self, Stream},
};

/// A move this many temperatures below the best is all but never drawn, and saves an `exp`.
const HOPELESS: f64 = 8.0;

/// The share of the board that the highest explorer keeps covered.
const HIGHEST_FLOOR: f64 = 0.7;

/// What the value of one placement should be.
pub(super) struct Sample {
    /// As the kernel measured them.
    pub inputs: Vec<i16>,
    pub target: f32,
}

/// A game between two moves, with the next piece not yet drawn.
pub(super) struct TrainingGame {
    /// Its piece plays no part.
    position: Position,
    memory: Memory,
    /// The inputs of the last move. At the start there are none.
    inputs: Vec<i16>,
    /// What that move earned.
    reward: f64,
    stream: Stream,
    /// An explorer meets pieces as they really come, and not as the value fears them.
    pub is_explorer: bool,
    /// Those of the present round.
    pub samples: Vec<Sample>,
    /// Whether the last piece had several moves, and the scorer told some of them apart.
    pub discerned: bool,
}

/// A training game between two generations.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedGame {
    board: String,
    streak: Streak,
    memory: Memory,
    inputs: Vec<i16>,
    reward: f64,
}

/// What all games of a round share.
#[derive(Clone, Copy)]
pub(super) struct Round<'a> {
    pub rules: &'a Rules,
    pub settings: &'a LearningSettings,
    pub valuation: Valuation,
}

/// One backup, and the move that followed it.
struct Step {
    inputs: Vec<i16>,
    target: f64,
    /// The value of the move, if it was the best one.
    followed: Option<f64>,
}

impl TrainingGame {
    pub fn new(rules: &Rules, stream: Stream) -> Self {
        Self {
            position: Position::new(rules, Board::empty(rules), Piece::I),
            memory: Memory::default(),
            inputs: Vec::new(),
            reward: 0.0,
            stream,
            is_explorer: false,
            samples: Vec::new(),
            discerned: false,
        }
    }

    pub fn restore(saved: SavedGame, rules: &Rules, stream: Stream) -> Result<Self> {
        let SavedGame { board, streak, memory, inputs, reward } = saved;
        let position =
            Position { streak, ..Position::new(rules, Board::parse(&board, rules)?, Piece::I) };
        Ok(Self { position, memory, inputs, reward, ..Self::new(rules, stream) })
    }

    pub fn save(self) -> SavedGame {
        let Self { position, memory, inputs, reward, .. } = self;
        SavedGame {
            board: position.board.to_string(),
            streak: position.streak,
            memory,
            inputs,
            reward,
        }
    }

    /// Makes a round's moves, and leaves their samples.
    pub fn play(&mut self, kernel: &mut dyn Kernel, round: Round) {
        let steps: Vec<Step> =
            (0..round.settings.steps).map(|_| self.step(kernel, round)).collect();
        // A backup knows more than the value that the backup before it used, so the difference is
        // passed back. News then travels several pieces in a round instead of one.
        let mut later: Option<f64> = None;
        for Step { inputs, mut target, followed } in steps.into_iter().rev() {
            if let Some((later, used)) = later.zip(followed) {
                target += round.settings.trace * round.valuation.carry() * (later - used);
            }
            later = Some(target.min(round.valuation.cap));
            if !inputs.is_empty() {
                self.samples.push(Sample { inputs, target: target as f32 });
            }
        }
    }

    fn step(
        &mut self,
        kernel: &mut dyn Kernel,
        Round { rules, settings, valuation }: Round,
    ) -> Step {
        let chances: Vec<Chance> = rules.pieces.chances(self.memory).collect();
        let positions: Vec<Position> =
            chances.iter().map(|it| Position { piece: it.piece, ..self.position }).collect();
        let mut step =
            Step { inputs: mem::take(&mut self.inputs), target: self.reward, followed: None };
        let mut pick = |scores: &[&[f32]]| {
            let best = |index: usize| match rules
                .blocks_spawn(&self.position.board, chances[index].piece)
            {
                true => AVOIDED,
                false => scores[index]
                    .iter()
                    .fold(AVOIDED, |best, &score| if score > best { score } else { best }),
            };
            let backup =
                valuation.back_up((0..chances.len()).map(|it| (chances[it].chance, best(it))));
            step.target += backup.value;
            let drawn = match self.is_explorer {
                true => random::weighted(&mut self.stream, chances.iter().map(|it| it.chance)),
                false => backup.draw_piece(&mut self.stream),
            };
            let best = Some(best(drawn)).filter(|&best| best != AVOIDED)?;
            let index = softmax(scores[drawn], best, settings.temperature, &mut self.stream);
            step.followed = (scores[drawn][index] == best).then(|| valuation.held(best));
            self.discerned = scores[drawn].iter().any(|&score| AVOIDED < score && score < best);
            self.memory = chances[drawn].memory;
            Some((drawn, index))
        };
        match kernel.pick(&positions, &mut pick, &mut self.inputs) {
            Some(made) => {
                let (lock, _) = self.position.make(rules, made);
                self.reward = valuation.reward(lock.lines, &self.position.board);
            }
            None => {
                self.position = Position::new(rules, Board::empty(rules), Piece::I);
                self.memory = Memory::default();
            }
        }
        step
    }
}

/// Keeps each explorer above a stack height of its own: one that has sunk below it goes on from the
/// board of another that has not.
///
/// Ordinary training games go where the value sees danger, so they never show it a trap that it
/// cannot see. Explorers get to high stacks the way that real games do.
pub(super) fn keep_high(explorers: &mut [TrainingGame], rules: &Rules) {
    let heights: Vec<u16> =
        explorers.iter().map(|it| it.position.board.aggregate_height()).collect();
    let cells = f64::from(rules.width) * f64::from(rules.height);
    for index in 0..explorers.len() {
        let floor = (cells * HIGHEST_FLOOR * index as f64 / explorers.len() as f64) as u16;
        if heights[index] >= floor {
            continue;
        }
        let above: Vec<usize> =
            (0..heights.len()).filter(|&other| heights[other] >= floor).collect();
        // The lowest of a few, or the highest stacks would crowd out all others.
        let mut draw = || above.get(random::below(&mut explorers[index].stream, above.len()));
        let Some(&other) =
            [draw(), draw(), draw()].into_iter().flatten().min_by_key(|&&it| heights[it])
        else {
            continue;
        };
        let TrainingGame { position, memory, ref inputs, reward, .. } = explorers[other];
        let (inputs, game) = (inputs.clone(), &mut explorers[index]);
        (game.position, game.memory, game.inputs, game.reward) = (position, memory, inputs, reward);
    }
}

/// The index of a move, drawn in proportion to e to its score over the temperature.
fn softmax(scores: &[f32], best: f32, temperature: f64, stream: &mut Stream) -> usize {
    let weight = |&score: &f32| match f64::from(best - score) {
        0.0 => 1.0,
        gap if gap < HOPELESS * temperature => libm::exp(-gap / temperature),
        _ => 0.0,
    };
    random::weighted(stream, scores.iter().map(weight))
}
