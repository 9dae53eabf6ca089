//! The pilot run, which picks the levels for splitting.

use serde::{Deserialize, Serialize};

use super::{
    danger::{DEATH, Danger, Levels},
    repeat::{Climbs, Forks, GAMES_AT_ONCE, PATIENCE},
};
use crate::{
    Result,
    game::{Game, Rules},
    measure::{
        Job, JobControl,
        jobs::schedule::{self, GameSchedule},
    },
    player::{Model, Player},
    random::Series,
};

/// Pieces of ordinary play in each game side by side, to see which dangers are usual.
const SURVEY_PIECES: u64 = 500;
/// The share of ordinary play at or below calm, and below the first level.
const USUAL_SHARES: [f64; 2] = [0.5, 0.95];
/// States that the pilot keeps at each level, and the trials that it starts for each of them.
const STATES: usize = 60;
const TRIALS_PER_STATE: usize = 4;

/// What a pilot run found.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Pilot {
    pub levels: Levels,
    /// Most climbs end in death, so plain games tell as much.
    pub weak: bool,
    pub pieces: u64,
}

/// Finds levels for splitting.
#[derive(Serialize, Deserialize)]
pub(crate) struct PilotJob {
    model: Model,
    danger: Danger,
    seed: u64,
}

impl PilotJob {
    /// The pilot run of the estimate that has this `seed`.
    pub fn new(model: &Model, danger: Danger, seed: u64) -> Self {
        Self { model: model.clone(), danger, seed: Series::PILOT.seed(seed, 0) }
    }
}

impl Job for PilotJob {
    const KIND: &str = "pilot";
    type Outcome = Pilot;

    fn players(&mut self) -> Vec<&mut Model> {
        vec![&mut self.model]
    }

    fn run(&self, control: &JobControl) -> Result<Pilot> {
        pilot(&self.model, self.danger, self.seed, control)
    }
}

/// Places each level where about a quarter of the trials from the one before arrive.
fn pilot(model: &Model, danger: Danger, seed: u64, control: &JobControl) -> Result<Pilot> {
    let mut player = Player::new(model);
    let mut survey = Survey { rules: model.game, danger, seed, started: 0, dangers: Vec::new() };
    let mut pieces = schedule::play(&mut player, &mut survey, control)?;
    survey.dangers.sort_unstable();
    let usual = |share| survey.dangers.get((survey.dangers.len() as f64 * share) as usize).copied();
    let [calm, first] = USUAL_SHARES.map(|share| usual(share).unwrap_or(0));
    let mut levels = Levels { danger, calm, rising: vec![first.max(calm + 1)] };

    let mut climbs = Climbs::new(model.game, &levels, 2 * STATES, seed);
    pieces += schedule::play(&mut player, &mut climbs, control)?;
    let (weak, mut pool) = (2 * climbs.deaths > climbs.kept.len(), climbs.kept);

    while let Some(&level) = levels.rising.last().filter(|_| !pool.is_empty()) {
        let forks = Forks::new(&pool, player.sees_preview(), seed, levels.rising.len() as u64);
        let patience = PATIENCE * STATES as u64;
        let mut scouts =
            Scouts { levels: &levels, level, forks, patience, started: 0, trails: Vec::new() };
        pieces += schedule::play(&mut player, &mut scouts, control)?;

        let peak = |trail: &Vec<Game>| trail.last().map_or(level, |game| danger.of(game));
        let mut peaks: Vec<_> = scouts.trails.iter().map(peak).collect();
        peaks.sort_unstable();
        let next = match peaks.get(peaks.len().saturating_sub(STATES)) {
            None | Some(&DEATH) => break,
            Some(&next) => next,
        };
        let arrival = |trail: Vec<Game>| trail.into_iter().find(|game| danger.of(game) >= next);
        pool = scouts.trails.into_iter().filter_map(arrival).collect();
        levels.rising.push(next);
    }
    Ok(Pilot { levels, weak, pieces })
}

/// Ordinary play, noting the danger after each move.
struct Survey {
    rules: Rules,
    danger: Danger,
    seed: u64,
    started: usize,
    dangers: Vec<u16>,
}

impl GameSchedule for Survey {
    type Note = ();
    const AT_ONCE: usize = GAMES_AT_ONCE;

    fn start(&mut self) -> Option<(Game, ())> {
        self.started += 1;
        let seed = Series::SURVEY.seed(self.seed, self.started as u64);
        (self.started <= GAMES_AT_ONCE).then(|| (Game::start(&self.rules, seed), ()))
    }

    fn goes_on(&mut self, game: &mut Game, (): &mut ()) -> bool {
        self.dangers.extend(Some(self.danger.of(game)).filter(|&danger| danger != DEATH));
        !game.is_over() && game.pieces() < SURVEY_PIECES
    }
}

/// Plays on from one level to calm or death, to see how high trials get.
struct Scouts<'a> {
    levels: &'a Levels,
    level: u16,
    forks: Forks<'a>,
    patience: u64,
    started: usize,
    /// For each trial that rose above the level, the states in which it set a new high.
    trails: Vec<Vec<Game>>,
}

impl Scouts<'_> {
    /// Adds a new high to the trail, and says whether the trial goes on.
    fn follow(&mut self, game: &Game, trail: &mut Vec<Game>) -> bool {
        let danger = self.levels.danger.of(game);
        if danger > trail.last().map_or(self.level, |high| self.levels.danger.of(high)) {
            trail.push(game.clone());
        }
        self.patience = self.patience.saturating_sub(1);
        let goes_on = self.levels.calm < danger && danger != DEATH && self.patience > 0;
        if !goes_on && !trail.is_empty() {
            self.trails.push(std::mem::take(trail));
        }
        goes_on
    }
}

impl GameSchedule for Scouts<'_> {
    type Note = Vec<Game>;
    const AT_ONCE: usize = GAMES_AT_ONCE;

    fn start(&mut self) -> Option<(Game, Vec<Game>)> {
        while (self.started < STATES * TRIALS_PER_STATE || self.trails.len() < STATES)
            && self.patience > 0
        {
            self.started += 1;
            let (game, mut trail) = (self.forks.draw(), Vec::new());
            if self.follow(&game, &mut trail) {
                return Some((game, trail));
            }
        }
        None
    }

    fn goes_on(&mut self, game: &mut Game, trail: &mut Vec<Game>) -> bool {
        self.follow(game, trail)
    }
}
