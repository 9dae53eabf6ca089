//! The lab inside a browser, which has no thread, no folder and little memory.

use std::sync::OnceLock;

use serde_json::{Value, json};

use super::{
    memory::MemoryJob,
    message::{Message, WorkshopAsk, reply},
    news::News,
    recipe::Work,
    studio::Studio,
};
use crate::{Error, Result, experiment::Experiment, player::Model, report::wording::grouped};

const MAX_POPULATION: u64 = 5000;
const MAX_WEIGHTS: u64 = 100_000;
const MAX_WEIGHTS_A_GENERATION: u64 = 2_000_000;
const MAX_GAMES_A_GENERATION: u64 = 50_000;
const MAX_PLACEMENTS_A_MOVE: u64 = 50_000;
const MAX_GENERATIONS: u64 = 20_000;

static POST: OnceLock<fn(&str)> = OnceLock::new();

/// Answers the lab's page in one worker. A page has one for its boards, and one for each job.
pub struct BrowserLab {
    studio: Studio,
    job: Option<MemoryJob>,
}

impl BrowserLab {
    /// `post` passes an item of news on to the page, even in the middle of a step. `fetch` gives the
    /// file of a built-in model that is too large to be part of the engine.
    pub fn new(post: fn(&str), fetch: fn(&str) -> Option<String>) -> Self {
        POST.get_or_init(|| post);
        Model::fetch_large_builtins_with(fetch);
        Self { studio: Studio::new(check_size), job: None }
    }

    /// The answer to a message. Both are JSON.
    pub fn answer(&mut self, message: &str) -> String {
        reply(message, |message| match message {
            Message::Studio(ask) => self.studio.answer(ask),
            Message::Workshop(ask) => self.work(ask),
        })
    }

    fn work(&mut self, ask: WorkshopAsk) -> Result<Value> {
        match (ask, &mut self.job) {
            (WorkshopAsk::Start { order, .. }, job) => {
                let work = order.check()?;
                match &work {
                    Work::Run(experiment) => check_size(experiment)?,
                    Work::Race(study) => {
                        study.arms.iter().try_for_each(|arm| check_size(&arm.experiment))?;
                    }
                }
                *job = Some(MemoryJob::new(work, tell)?);
                Ok(Value::Null)
            }
            (WorkshopAsk::Step, Some(job)) => {
                let outcome = job.step();
                let has_more = matches!(outcome, Ok(true));
                if !has_more {
                    tell(News::Ended { error: outcome.err().map(|error| error.to_string()) });
                }
                Ok(has_more.into())
            }
            _ => Err(Error::Input("only `evomino lab` has a folder of runs".into())),
        }
    }
}

fn tell(news: News) {
    if let Some(post) = POST.get() {
        post(&json!(news).to_string());
    }
}

/// Refuses settings that would exhaust a browser's memory, or its user's patience.
fn check_size(experiment: &Experiment) -> Result<()> {
    let population = experiment.method.population().unwrap_or(1) as u64;
    let weights = experiment.weight_count() as u64;
    let games = experiment.contests().map(|stage| {
        let second_round =
            if stage.fitness.contenders > 0.0 { stage.fitness.contender_games } else { 0 };
        population * stage.fitness.games
            + (population as f64 * stage.fitness.contenders) as u64 * second_round
    });
    let champion = &experiment.champion;
    let judged = [champion.validation_games, champion.playoff_games, champion.test_games];
    let placements = experiment.player.placements_in(&experiment.game, 1);
    let sizes = [
        (population, MAX_POPULATION, "members"),
        (weights, MAX_WEIGHTS, "weights in a player"),
        (population * weights, MAX_WEIGHTS_A_GENERATION, "weights in a generation"),
        (games.chain(judged).max().unwrap_or(0), MAX_GAMES_A_GENERATION, "games at a time"),
        (placements, MAX_PLACEMENTS_A_MOVE, "placements to score for each move"),
        (experiment.generations().unwrap_or(0), MAX_GENERATIONS, "generations"),
    ];
    let Some((size, limit, what)) = sizes.into_iter().find(|(size, limit, _)| size > limit) else {
        return Ok(());
    };
    Err(Error::Input(format!(
        "these settings are too large for a browser: they have {} {what}, and the limit here is {}. \
         Lower them, or save the experiment and run it with `evomino run` or `evomino lab`",
        grouped(size),
        grouped(limit)
    )))
}
