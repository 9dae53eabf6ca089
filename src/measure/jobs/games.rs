//! Plain games, from an empty board to death or the cap.

use std::slice;

use serde::{Deserialize, Serialize};

use super::{
    Evaluator, Job, JobControl,
    schedule::{self, GameSchedule},
};
use crate::{
    Result,
    game::{Game, Rules},
    measure::statistics::{GameRecord, Measurement, Tally},
    player::{Model, Player},
};

/// The most weights in a job of several models, which keeps them all in the second-level cache.
const WEIGHTS_PER_JOB: usize = 1 << 15;
/// So many games fill one batch of the kernel. Several batches in a row are quicker still, since only
/// the last is partly empty.
const GAMES_PER_BATCH: usize = 12;
const GAMES_AT_ONCE: usize = 8 * GAMES_PER_BATCH;
/// A job grows past a batch only while each worker is left so many, and so all end at about one time.
const JOBS_PER_WORKER: usize = 8;

impl Evaluator {
    /// Plays each model on each seed.
    pub fn play_each(
        &self,
        models: &[Model],
        seeds: &[u64],
        max_pieces: u64,
    ) -> Result<Vec<Vec<GameRecord>>> {
        self.follow_each(models, seeds, max_pieces, false)
    }

    /// The same. If it `follows` the games move by move, their records have every statistic.
    pub fn follow_each(
        &self,
        models: &[Model],
        seeds: &[u64],
        max_pieces: u64,
        follows: bool,
    ) -> Result<Vec<Vec<GameRecord>>> {
        self.of_distinct(models, seeds, |distinct| {
            let mut jobs = Vec::new();
            for alike in distinct.chunk_by(|a, b| a.is_like(b)) {
                let (members, games) = self.job_size(alike[0], distinct.len(), seeds.len());
                for models in alike.chunks(members) {
                    jobs.extend(seeds.chunks(games).map(|seeds| GamesJob {
                        models: models.iter().copied().cloned().collect(),
                        seeds: seeds.into(),
                        max_pieces,
                        follows,
                    }));
                }
            }
            jobs
        })
    }

    /// Plays one model on each seed.
    pub fn play(&self, model: &Model, seeds: &[u64], max_pieces: u64) -> Result<Vec<GameRecord>> {
        Ok(self.play_each(slice::from_ref(model), seeds, max_pieces)?.remove(0))
    }

    /// Plays one model on each seed, for all that the games say about it.
    pub fn measure(&self, model: &Model, seeds: &[u64], max_pieces: u64) -> Result<Measurement> {
        let games = self.follow_each(slice::from_ref(model), seeds, max_pieces, true)?.remove(0);
        Ok(Measurement::of(games, &model.game))
    }

    /// The most members in one job, and the most games of each.
    fn job_size(&self, model: &Model, members: usize, seeds: usize) -> (usize, usize) {
        if let Some(games) = games_in_step(model) {
            return ((games / seeds.max(1)).max(1), games);
        }
        match self.members_per_job(model, members, seeds) {
            1 => (1, self.games_per_job(model, members * seeds)),
            members => (members, usize::MAX),
        }
    }

    /// Small jobs keep every worker busy to the end, but without lookahead a job needs many games
    /// to fill its vectors.
    fn games_per_job(&self, model: &Model, games: usize) -> usize {
        let share = games.div_ceil(self.workers());
        let least = match model.strategy.looks_further() {
            true => 1,
            false => (share / JOBS_PER_WORKER).clamp(GAMES_PER_BATCH, GAMES_AT_ONCE).min(share),
        };
        (share / 32).max(least).max(1)
    }

    /// Members with few games fill vectors together. In a large population they also share a job
    /// so that they share its working memory, which takes time to set up and fragments the heap.
    fn members_per_job(&self, model: &Model, members: usize, seeds: usize) -> usize {
        let share = members.div_ceil(self.workers());
        let games = (share * seeds / JOBS_PER_WORKER).clamp(2 * GAMES_PER_BATCH, GAMES_AT_ONCE);
        let wanted = if plays_mixed(model, seeds) { games / seeds.max(1) } else { 1 };
        let even = share.div_ceil(share.div_ceil(wanted));
        even.max(share / 128).min(WEIGHTS_PER_JOB / model.weights().len()).max(1)
    }
}

/// Whether members like `model`, with so many games each, are quicker side by side than in turn.
fn plays_mixed(model: &Model, games: usize) -> bool {
    games <= GAMES_PER_BATCH / 2 && !model.strategy.looks_further() && !model.player.has_tables()
}

/// How many games a scorer of the caller's takes in one call. The last bits of a matrix product can
/// depend on its shape, so this must not depend on the number of workers.
fn games_in_step(model: &Model) -> Option<usize> {
    const MOST_GAMES: usize = 4096;
    /// Those of a piece on the usual board.
    const MOVES: usize = 34;
    /// Of the inputs, and of the weights that meet them. A larger scorer thus has more jobs to share out.
    const MOST_NUMBERS: usize = 1 << 21;
    model.strategy.is_scored_in_step().then(|| {
        let moves = if model.strategy.looks_further() { MOVES * MOVES } else { MOVES };
        (MOST_NUMBERS / (moves * model.input_count() + model.weights().len())).clamp(1, MOST_GAMES)
    })
}

/// A game for each model and seed. The models differ in their weights alone.
#[derive(Serialize, Deserialize)]
pub(crate) struct GamesJob {
    pub models: Vec<Model>,
    pub seeds: Vec<u64>,
    pub max_pieces: u64,
    pub follows: bool,
}

impl Job for GamesJob {
    const KIND: &str = "games";
    type Outcome = Vec<GameRecord>;

    fn players(&mut self) -> Vec<&mut Model> {
        self.models.iter_mut().collect()
    }

    fn run(&self, control: &JobControl) -> Result<Vec<GameRecord>> {
        match self.models.first().and_then(|model| model.player.scorer.as_ref()) {
            Some(own) => own.host(|| self.play(control)),
            None => self.play(control),
        }
    }
}

impl GamesJob {
    fn play(&self, control: &JobControl) -> Result<Vec<GameRecord>> {
        let Self { models, seeds, max_pieces, follows } = self;
        let Some((first, others)) = models.split_first() else { return Ok(Vec::new()) };
        let unplayed = |&seed| GameRecord { seed, ..GameRecord::default() };
        let mut records: Vec<_> = models.iter().flat_map(|_| seeds).map(unplayed).collect();
        let mut player = Player::new(first);
        others.iter().for_each(|model| player.add_member(model));

        let in_step = games_in_step(first);
        let mixed = !others.is_empty() && (in_step.is_some() || plays_mixed(first, seeds.len()));
        let at_once = if mixed { records.len() } else { seeds.len() };
        for (member, records) in records.chunks_mut(at_once.max(1)).enumerate() {
            let (rules, games_each) = (first.game, mixed.then_some(seeds.len()));
            let (max_pieces, follows) = (*max_pieces, *follows);
            let mut games =
                Games { rules, max_pieces, follows, records, games_each, in_step, started: 0 };
            player.select(member);
            schedule::play(&mut player, &mut games, control)?;
        }
        Ok(records)
    }
}

struct Games<'a> {
    rules: Rules,
    max_pieces: u64,
    records: &'a mut [GameRecord],
    follows: bool,
    /// How many of the records each member has, if they are not all the selected member's.
    games_each: Option<usize>,
    in_step: Option<usize>,
    started: usize,
}

impl GameSchedule for Games<'_> {
    /// The index of the game's record, and its tally if it is followed.
    type Note = (usize, Option<Box<Tally>>);
    const AT_ONCE: usize = GAMES_AT_ONCE;

    fn at_once(&self) -> usize {
        self.in_step.unwrap_or(Self::AT_ONCE)
    }

    fn start(&mut self) -> Option<(Game, Self::Note)> {
        let seed = self.records.get(self.started).filter(|_| self.max_pieces > 0)?.seed;
        self.started += 1;
        let game = Game::start(&self.rules, seed);
        let tally = self.follows.then(|| Box::new(Tally::new(&game)));
        Some((game, (self.started - 1, tally)))
    }

    fn member(&self, (index, _): &Self::Note) -> Option<usize> {
        self.games_each.map(|games| index / games)
    }

    #[inline]
    fn goes_on(&mut self, game: &mut Game, (index, tally): &mut Self::Note) -> bool {
        if let Some(tally) = tally {
            tally.follow(game);
        }
        if !game.is_over() && game.pieces() < self.max_pieces {
            return true;
        }
        let record = &mut self.records[*index];
        *record = match tally {
            Some(tally) => tally.record(game, record.seed),
            None => GameRecord::of(game, record.seed),
        };
        false
    }
}
