//! One repeat of multilevel splitting.
//!
//! A game is a series of climbs from calm, and ends with the first climb that does not come back.
//! So lines per game are the lines played per climb, over the chance that a climb ends in death.
//! That chance is tiny, but it is the product of the chances of getting from each level to the
//! next, and those are easy to measure.

use serde::{Deserialize, Serialize};

use super::danger::{DEATH, Levels};
use crate::{
    Result,
    game::{Game, Rules},
    measure::{
        Job, JobControl,
        jobs::schedule::{self, GameSchedule},
    },
    player::{Model, Player},
    random::{self, Purpose, Series, Stream},
};

/// The pieces of trials still under way are counted, so stored runs depend on this number.
pub(super) const GAMES_AT_ONCE: usize = 24;
/// Pieces that a stage may spend for each state it is to keep. Most need a few hundred.
pub(super) const PATIENCE: u64 = 20_000;

/// Climbs that each game makes before any counts. A first climb starts from an empty board, so it
/// takes longer than most and arrives in better shape.
const WARM_UP_CLIMBS: usize = 1;

/// What one repeat found.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Repeat {
    pub lines_per_climb: f64,
    /// The chance that a climb ends in death.
    pub death_chance: f64,
    /// False if a stage ran out of patience, so that the chance is only an upper bound.
    pub complete: bool,
    pub pieces: u64,
}

/// One repeat, which keeps `states` games at each level.
#[derive(Serialize, Deserialize)]
pub(crate) struct RepeatJob {
    pub model: Model,
    pub levels: Levels,
    pub states: u32,
    pub seed: u64,
}

impl Job for RepeatJob {
    const KIND: &str = "splitting";
    type Outcome = Repeat;

    fn players(&mut self) -> Vec<&mut Model> {
        vec![&mut self.model]
    }

    fn run(&self, control: &JobControl) -> Result<Repeat> {
        repeat(&self.model, &self.levels, self.states, self.seed, control)
    }
}

fn repeat(
    model: &Model,
    levels: &Levels,
    states: u32,
    seed: u64,
    control: &JobControl,
) -> Result<Repeat> {
    let (mut player, states) = (Player::new(model), states as usize);
    let mut climbs = Climbs::new(model.game, levels, states, seed);
    let pieces = schedule::play(&mut player, &mut climbs, control)?;
    let lines_per_climb = climbs.lines as f64 / climbs.kept.len().max(1) as f64;
    let complete = climbs.kept.len() >= states;
    let mut repeat = Repeat { lines_per_climb, death_chance: 1.0, complete, pieces };

    let mut pool = climbs.kept;
    for (stage, &goal) in (1..).zip(levels.rising[1..].iter().chain(&[DEATH])) {
        if !repeat.complete {
            break;
        }
        let forks = Forks::new(&pool, player.sees_preview(), seed, stage);
        let patience = PATIENCE * states as u64;
        let mut trials = Trials {
            levels,
            goal,
            forks,
            wanted: states,
            patience,
            started: 0,
            reached: Vec::new(),
        };
        repeat.pieces += schedule::play(&mut player, &mut trials, control)?;

        let Trials { mut reached, started, .. } = trials;
        repeat.complete = reached.len() >= states;
        if !repeat.complete {
            repeat.death_chance *= ((reached.len() + 1) as f64 / started as f64).min(1.0);
            break;
        }
        // Trials count in the order they began, or quick ones would be favoured. Leaving out the
        // last success, which ended the stage, makes the share unbiased.
        reached.sort_by_key(|&(trial, _)| trial);
        repeat.death_chance *= (states - 1) as f64 / reached[states - 1].0 as f64;
        pool = reached.into_iter().take(states - 1).map(|(_, game)| game).collect();
    }
    Ok(repeat)
}

/// Ordinary play, keeping the states in which games climb from calm to the first level.
pub(super) struct Climbs<'a> {
    rules: Rules,
    levels: &'a Levels,
    seed: u64,
    /// Each game side by side makes the same number of climbs, and plays the last one out.
    climbs_each: usize,
    patience: u64,
    walkers: usize,
    games: u64,
    pub kept: Vec<Game>,
    pub lines: u64,
    pub deaths: usize,
}

#[derive(Default)]
pub(super) struct Walker {
    climbing: bool,
    /// Those that have ended.
    climbs: usize,
    /// Since the warm-up. A game too safe ever to end that keeps them all, for the lower bound.
    lines: u64,
}

impl<'a> Climbs<'a> {
    pub fn new(rules: Rules, levels: &'a Levels, states: usize, seed: u64) -> Self {
        let (climbs_each, patience) = (states.div_ceil(GAMES_AT_ONCE), PATIENCE * states as u64);
        Self {
            rules,
            levels,
            seed,
            climbs_each,
            patience,
            walkers: 0,
            games: 0,
            kept: Vec::new(),
            lines: 0,
            deaths: 0,
        }
    }

    fn new_game(&mut self) -> Game {
        self.games += 1;
        Game::start(&self.rules, Series::FIRST_STAGE.seed(self.seed, self.games))
    }
}

impl GameSchedule for Climbs<'_> {
    type Note = Walker;
    const AT_ONCE: usize = GAMES_AT_ONCE;

    fn start(&mut self) -> Option<(Game, Walker)> {
        self.walkers += 1;
        (self.walkers <= GAMES_AT_ONCE).then(|| (self.new_game(), Walker::default()))
    }

    #[inline]
    fn goes_on(&mut self, game: &mut Game, walker: &mut Walker) -> bool {
        let danger = self.levels.danger.of(game);
        let counts = walker.climbs >= WARM_UP_CLIMBS;
        if danger >= self.levels.rising[0] && !walker.climbing {
            walker.climbing = true;
            self.kept.extend(counts.then(|| game.clone()));
        }
        walker.lines += game.take_lines();
        if walker.climbing && (danger <= self.levels.calm || danger == DEATH) {
            let lines = if counts { walker.lines } else { 0 };
            *walker = Walker { climbing: false, climbs: walker.climbs + 1, lines };
        }
        if game.is_over() {
            self.deaths += usize::from(counts);
            *game = self.new_game();
        }
        self.patience = self.patience.saturating_sub(1);
        let goes_on = walker.climbs < WARM_UP_CLIMBS + self.climbs_each && self.patience > 0;
        if !goes_on {
            self.lines += walker.lines;
        }
        goes_on
    }
}

/// States drawn from a pool, each given a future of its own.
pub(super) struct Forks<'a> {
    pool: &'a [Game],
    lookahead: bool,
    stream: Stream,
}

impl<'a> Forks<'a> {
    pub fn new(pool: &'a [Game], lookahead: bool, seed: u64, stage: u64) -> Self {
        Self {
            pool,
            lookahead,
            stream: random::stream(random::derive(seed, Purpose::Trial, stage, 0)),
        }
    }

    pub fn draw(&mut self) -> Game {
        let state = &self.pool[random::below(&mut self.stream, self.pool.len())];
        state.fork(rand::Rng::next_u64(&mut self.stream), self.lookahead)
    }
}

/// Plays on from one level until `wanted` trials have reached the next. A fixed number of
/// successes, unlike a fixed number of trials, never leaves a level empty.
struct Trials<'a> {
    levels: &'a Levels,
    goal: u16,
    forks: Forks<'a>,
    wanted: usize,
    patience: u64,
    started: usize,
    /// The trials that got there, by number.
    reached: Vec<(usize, Game)>,
}

impl GameSchedule for Trials<'_> {
    type Note = usize;
    const AT_ONCE: usize = GAMES_AT_ONCE;

    fn start(&mut self) -> Option<(Game, usize)> {
        while self.reached.len() < self.wanted && self.patience > 0 {
            let (game, trial) = (self.forks.draw(), self.started);
            self.started += 1;
            // A state may have jumped past this level, or died, on its way to the last.
            if self.levels.danger.of(&game) < self.goal {
                return Some((game, trial));
            }
            self.reached.push((trial, game));
        }
        None
    }

    #[inline]
    fn goes_on(&mut self, game: &mut Game, &mut trial: &mut usize) -> bool {
        let danger = self.levels.danger.of(game);
        if danger >= self.goal {
            self.reached.push((trial, game.clone()));
        }
        self.patience = self.patience.saturating_sub(1);
        self.levels.calm < danger && danger < self.goal && self.patience > 0
    }
}
