//! A training game: it visits boards, and backs up each one.

use std::mem;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{
    afterstate::{Afterstate, Round, highest, tells_apart},
    attack,
    plan::Aim,
};
use crate::{
    Result,
    game::{Board, Memory, Position, Rules, Ruleset, SavedStreak},
    player::{AVOIDED, MoveScorer},
    random::{self, Stream},
};

/// A move this many temperatures below the best is all but never drawn, and saves an `exp`.
const HOPELESS: f64 = 8.0;

/// A rival is drawn at this many times the temperature, and only if it is this many below the best.
const RIVAL_HEAT: f64 = 4.0;
const RIVAL_GAP: f64 = 20.0;

/// The share of the board that the highest explorer keeps covered.
const HIGHEST_FLOOR: f64 = 0.7;

/// What the value of one placement should be.
pub(super) struct Sample {
    /// As the kernel measured them.
    pub inputs: Vec<i16>,
    pub target: Target,
}

pub(super) enum Target {
    One {
        value: f32,
        rival: Option<Rival>,
    },
    /// Under the objective "points": that of each output, if it has one.
    ByOutput([Option<f32>; 7]),
}

/// Another placement of the same piece.
pub(super) struct Rival {
    pub inputs: Vec<i16>,
    /// How much higher its value should be.
    pub lead: f32,
}

/// A game between two moves, with the next piece not yet drawn.
pub(super) struct TrainingGame {
    pub last: Afterstate,
    /// Under the objective "points", the index among its chances of the preview that the last move saw.
    pub coming: Option<usize>,
    /// A move that the last one was preferred to. It is not saved.
    rival: Option<Afterstate>,
    pub stream: Stream,
    /// An explorer meets pieces as they really come, and not as the value fears them.
    pub is_explorer: bool,
    /// For a learner of attack: how hard this game is attacked, from 0 to 1.
    pub pressure: f64,
    /// Those of the present round.
    pub samples: Vec<Sample>,
    /// Whether the last piece had several moves, and the scorer told some of them apart.
    pub discerned: bool,
}

/// A training game between two generations. Its counters are left out, since they change no move. Where
/// they do, as under the objective "points" and modern rules, games are not saved.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedGame {
    board: String,
    streak: SavedStreak,
    memory: Memory,
    inputs: Vec<i16>,
    reward: f64,
}

/// One backup, and the move that followed it.
struct Lesson {
    inputs: Vec<i16>,
    target: f64,
    rival: Option<Rival>,
    /// The value of the move, if it was the best one.
    followed: Option<f64>,
}

impl TrainingGame {
    pub fn new(rules: &Rules, stream: Stream) -> Self {
        Self {
            last: Afterstate::start(&rules.parts()),
            coming: None,
            rival: None,
            stream,
            is_explorer: false,
            pressure: 0.0,
            samples: Vec::new(),
            discerned: false,
        }
    }

    pub fn restore(saved: SavedGame, rules: &Rules, stream: Stream) -> Result<Self> {
        let SavedGame { board, streak, memory, inputs, reward } = saved;
        let board = Board::parse(&board, rules)?;
        let position =
            Position { board, streak: streak.into(), memory, ..Position::start(&rules.parts()) };
        Ok(Self {
            last: Afterstate { position, inputs, reward, attack: 0 },
            ..Self::new(rules, stream)
        })
    }

    pub fn save(self) -> SavedGame {
        let Afterstate { position, inputs, reward, .. } = self.last;
        let Position { board, streak, memory, .. } = position;
        SavedGame { board: board.to_string(), streak: streak.into(), memory, inputs, reward }
    }

    /// Makes a round's moves, and leaves their samples.
    pub fn play(&mut self, scorer: &mut MoveScorer, round: &Round) {
        let lessons: SmallVec<[Lesson; 1]> =
            (0..round.plan.steps).map(|_| self.step(scorer, round)).collect();
        // A backup knows more than the value that the backup before it used, so the difference is
        // passed back. News then travels several pieces in a round instead of one.
        let mut later: Option<f64> = None;
        for Lesson { inputs, mut target, rival, followed } in lessons.into_iter().rev() {
            if let Some((later, used)) = later.zip(followed) {
                target += round.plan.trace * round.valuation.carry() * (later - used);
            }
            later = Some(target.min(round.valuation.cap));
            if !inputs.is_empty() {
                self.samples
                    .push(Sample { inputs, target: Target::One { value: target as f32, rival } });
            }
        }
    }

    fn step(&mut self, scorer: &mut MoveScorer, round: &Round) -> Lesson {
        let Round { rules, plan, valuation, .. } = round;
        if plan.aim == Aim::Attack {
            if attack::is_restarted(&mut self.stream) {
                (self.last, self.rival) = (Afterstate::start(rules), None);
            }
            let rows = attack::incoming_rows(self.pressure, &mut self.stream);
            for afterstate in std::iter::once(&mut self.last).chain(&mut self.rival) {
                afterstate.position.waiting = afterstate.position.waiting.saturating_add(rows);
            }
        }
        let deals = self.last.deals(round, &mut self.stream);
        let table = deals.score(scorer);
        let backup = deals.back_up(table, round);
        let target = self.last.reward + backup.value;

        let stream = &mut self.stream;
        let deal = match self.is_explorer {
            true => random::weighted(stream, deals.chances.iter().map(|piece| piece.chance)),
            false => backup.draw_piece(stream),
        };
        let (scores, best) = (table.scores(deal, 0), backup.bests[deal]);
        let chosen = (best != AVOIDED).then(|| softmax(scores, best, plan.temperature, stream));
        let is_best = chosen.is_some_and(|index| scores[index] == best);
        let passed_over = chosen
            .filter(|_| plan.contrast > 0.0)
            .and_then(|chosen| rival_of(chosen, scores, plan.temperature, stream));
        if chosen.is_some() {
            self.discerned = tells_apart(scores);
        }

        let indices: SmallVec<[usize; 2]> = chosen.into_iter().chain(passed_over).collect();
        let mut afterstates = deals.follow(scorer, deal, &indices, round, stream).into_iter();
        let (next, next_rival) = (afterstates.next(), afterstates.next());
        let followed =
            next.as_ref().filter(|_| is_best).map(|next| valuation.of_board(best, next.attack));
        let rival = mem::replace(&mut self.rival, next_rival).map(|rival| {
            let deals = rival.deals(round, stream);
            let its_target = rival.reward + deals.back_up(deals.score(scorer), round).value;
            Rival { inputs: rival.inputs, lead: (its_target - target) as f32 }
        });
        Lesson { inputs: self.go_on(next, rules), target, rival, followed }
    }

    /// Goes on from the `next` afterstate, or starts again. Returns the inputs of the last one.
    pub fn go_on(&mut self, next: Option<Afterstate>, rules: &Ruleset) -> Vec<i16> {
        mem::replace(&mut self.last, next.unwrap_or_else(|| Afterstate::start(rules))).inputs
    }
}

/// Keeps each explorer above a stack height of its own: one that has sunk below it goes on from the
/// board of another that has not.
///
/// Ordinary training games go where the value sees danger, so they never show it a trap that it
/// cannot see. Explorers get to high stacks the way that real games do.
pub(super) fn keep_high(explorers: &mut [TrainingGame], rules: &Rules) {
    let heights: Vec<u16> =
        explorers.iter().map(|game| game.last.position.board.aggregate_height()).collect();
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
            [draw(), draw(), draw()].into_iter().flatten().min_by_key(|&&other| heights[other])
        else {
            continue;
        };
        explorers[index].last = explorers[other].last.clone();
        (explorers[index].rival, explorers[index].coming) = (None, explorers[other].coming);
    }
}

/// A good move other than the `chosen` one, if there is any.
fn rival_of(chosen: usize, scores: &[f32], temperature: f64, stream: &mut Stream) -> Option<usize> {
    let mut others = scores.to_vec();
    others[chosen] = AVOIDED;
    let second = highest(&others);
    (f64::from(highest(scores) - second) < RIVAL_GAP * temperature)
        .then(|| softmax(&others, second, RIVAL_HEAT * temperature, stream))
}

/// The index of a move, drawn in proportion to e to its score over the temperature.
pub(super) fn softmax(scores: &[f32], best: f32, temperature: f64, stream: &mut Stream) -> usize {
    let weight = |&score: &f32| match f64::from(best - score) {
        0.0 => 1.0,
        gap if gap < HOPELESS * temperature => libm::exp(-gap / temperature),
        _ => 0.0,
    };
    let weights: SmallVec<[f64; 64]> = scores.iter().map(weight).collect();
    random::weighted(stream, weights.iter().copied())
}
