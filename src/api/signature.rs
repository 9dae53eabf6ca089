//! A checksum of fixed work, by which two builds can tell whether they give the same results.

use serde::Serialize;

use super::Options;
use crate::{
    Result, codec,
    experiment::Experiment,
    features::{Feature, Measured},
    game::{Game, Input, Randomizer, Reach, Rules, TopOut},
    measure::{Danger, EnsembleJob, Evaluator, Splitting},
    player::{Inputs, Model, Player, PlayerSettings},
    random,
    scorer::Activation,
    train::{Context, Training},
};

/// A piece of fixed work, and what came of it.
type Part = fn(&Evaluator) -> Result<Vec<u8>>;

/// What the signature covers. Each new way to play, measure or train gets a part here.
const PARTS: &[(&str, Part)] = &[
    ("straight drops", straight_drops),
    ("networks", networks),
    ("listed moves", listed_moves),
    ("NES", nes),
    ("modern", modern),
    ("matches", matches),
    ("features", |_| features(&Feature::ALL[..FEATURES])),
    ("estimates", estimates),
    ("genetic algorithm", |evaluator| training(evaluator, "fitness.contenders = 0.3")),
    ("tournaments", |evaluator| training(evaluator, TOURNAMENTS)),
    ("cross-entropy", |evaluator| training(evaluator, "evolution.optimizer = 'cross_entropy'")),
    ("CMA-ES", |evaluator| training(evaluator, "evolution.optimizer = 'cma_es'")),
    ("diagonal CMA-ES", |evaluator| training(evaluator, DIAGONAL_CMA_ES)),
    ("search", search),
    ("learning", learning),
    ("learning for points", |evaluator| training(evaluator, POINTS)),
    ("learning to attack", |evaluator| training(evaluator, ATTACK)),
    ("OpenAI-ES", |evaluator| training(evaluator, "evolution.optimizer = 'openai_es'")),
    ("NEAT", |evaluator| training(evaluator, NEAT)),
    ("MAP-Elites", |evaluator| training(evaluator, "evolution.optimizer = 'map_elites'")),
    ("NSGA-II", |evaluator| training(evaluator, "fitness.objective = ['score', 'pieces']")),
    ("CR-FM-NES, a column network and a formula", |evaluator| training(evaluator, COLUMNS)),
    ("a teacher, and a population of learners", |evaluator| training(evaluator, TAUGHT_LEARNERS)),
];

/// How many features, from the start of the catalogue, the parts cover.
const FEATURES: usize = 66;

const TOURNAMENTS: &str = "[evolution.ga]
init = 'normal'
selection = 'tournament'
crossover = 'weighted_mean'
mutation = 'uniform'
unit_length = true";

const DIAGONAL_CMA_ES: &str = "[evolution]
optimizer = 'cma_es'
leader = 'mean'
cma_es.covariance = 'diagonal'";

const NEAT: &str = "player = { hidden = [], activation = 'tanh' }
evolution = { optimizer = 'neat', neat = { add_unit = 0.3, add_link = 0.5 } }";

const COLUMNS: &str = "evolution = { optimizer = 'cr_fm_nes', leader = 'average' }
[player]
features = ['holes', 'mine']
formulas.mine = 'sum_cells(hole / row) + max_columns(height) ^ 0.5'
column_units = 3
row_units = 2";

const TAUGHT_LEARNERS: &str = "teacher = 'neural-8'
fitness.objective = 'regret'
evolution = { optimizer = 'pbt', generations = 2, learning = { backups = 64, games = 16 } }";

const POINTS: &str = "game = { placements = 'keys', scoring = 'block_battle', max_lines = 9 }
player = { features = ['well_patterns', 'context'], hidden = [5], lookahead = 0, preview = true }
training.generations = 2
learning = { objective = 'points', backups = 300, games = 16 }";

const ATTACK: &str = "game = { placements = 'srs', hold = true, previews = 3 }
training.generations = 2
learning = { objective = 'attack', backups = 300, games = 16, steps = 2 }
[player]
features = ['notch_patterns', 'modern_context', 'queue_patterns']
hidden = [5]
quantised = true";

const LEARNING: &str = "game = { width = 4, height = 5 }
player = { features = ['holes', 'surface_patterns'], hidden = [5, 3], skip = true, lookahead = 0 }
evolution.optimizer = 'learning'
learning = { backups = 2000, games = 16, steps = 4, explorers = 0.25, contrast = 2 }";

/// A checksum of a little of each kind of work: play under each kind of movement, matches, every
/// feature, search, estimates, each optimizer and learning.
///
/// Builds of one version that differ in it give different results. That they agree is good
/// evidence that they give the same, but no proof. It changes when a version rightly changes a
/// result, or covers more.
pub fn signature() -> Result<String> {
    let evaluator = Options::default().threads(1).evaluator()?;
    let mut checksum = crc32fast::Hasher::new();
    for (name, part) in PARTS {
        checksum.update(name.as_bytes());
        checksum.update(&part(&evaluator)?);
    }
    Ok(format!("{:08x}", checksum.finalize()))
}

fn encode(outcome: impl Serialize) -> Result<Vec<u8>> {
    codec::encode(&outcome)
}

/// A built-in model under other rules.
fn builtin(name: &str, change: impl FnOnce(Rules) -> Rules) -> Result<Model> {
    let model = Model::builtin(name).expect("the parts name only built-in models");
    model.with_rules(change(model.game))
}

fn straight_drops(evaluator: &Evaluator) -> Result<Vec<u8>> {
    let models = [
        builtin("dt-10", |rules| Rules { height: 8, ..rules })?,
        builtin("tetro", |rules| Rules { height: 9, ..rules })?,
        builtin("lee", |rules| Rules { width: 13, height: 6, ..rules })?,
        builtin("evomino-20", |rules| Rules { height: 28, ..rules })?,
    ];
    encode(evaluator.play_each(&models, &[0, 1], 300)?)
}

/// The scores of a first move, for each activation.
fn networks(_: &Evaluator) -> Result<Vec<u8>> {
    let (rules, mut stream, mut scores) = (Rules::default(), random::stream(0), Vec::new());
    for activation in [Activation::Relu, Activation::Tanh, Activation::Sigmoid] {
        let settings =
            PlayerSettings { hidden: vec![6, 3], activation, skip: true, ..Default::default() };
        let weights =
            (0..settings.weight_count(&rules)).map(|_| random::unit(&mut stream) as f32 - 0.5);
        let mut player = Player::new(&Model::new(rules, settings, weights.collect())?);
        let moves = player.explain(&Game::new(&rules, 0)?)?.placements;
        scores.extend(moves.iter().map(|made| (made.score, made.value)));
    }
    encode(scores)
}

fn listed_moves(evaluator: &Evaluator) -> Result<Vec<u8>> {
    let (placements, top_out) = (Reach::Keys, TopOut::OverflowAfterClears);
    let models = [
        builtin("dt-10", |rules| Rules { placements, top_out, width: 7, height: 8, ..rules })?,
        builtin("bcts", |rules| Rules { solid_rows_every: 9, pieces: Randomizer::Sz, ..rules })?,
        builtin("block-battle", |rules| rules)?,
    ];
    encode(evaluator.play_each(&models, &[0, 1], 100)?)
}

fn nes(evaluator: &Evaluator) -> Result<Vec<u8>> {
    let models = [
        builtin("nes", |rules| rules)?,
        builtin("genetic-tetris", |rules| Rules { input: Input::Tapping, level: 29, ..rules })?,
    ];
    encode(evaluator.play_each(&models, &[0, 1], 100)?)
}

/// A beam search, with kicks, spins, the hold and garbage.
fn modern(evaluator: &Evaluator) -> Result<Vec<u8>> {
    let model = builtin("evolved-modern", |rules| Rules { garbage_rate: 0.5, ..rules })?;
    encode(evaluator.play(&model, &[0, 1], 60)?)
}

fn matches(evaluator: &Evaluator) -> Result<Vec<u8>> {
    let [model, opponent] =
        ["block-battle", "dt-20"].map(|name| builtin(name, |_| Rules::block_battle()));
    let played = evaluator.matches(&[model?], &opponent?, &[0, 1], 100)?;
    let figures = played[0].iter().map(|record| (record.verdict, record.rounds(), record.points));
    encode(vec![figures.collect::<Vec<_>>()])
}

/// The values for every move of a good game, since a poor one leaves many features at zero.
fn features(features: &[Feature]) -> Result<Vec<u8>> {
    let guide = builtin("block-battle", |rules| rules)?;
    let (mut player, mut found) = (Player::new(&guide), Vec::new());
    for measured in [Measured::AfterClear, Measured::BeforeClear] {
        let (features, inputs) = (features.to_vec(), Inputs::Scaled);
        let settings =
            PlayerSettings { features, measured, inputs, lookahead: 0, ..Default::default() };
        let weights = vec![0.5; settings.weight_count(&guide.game)];
        let mut probe = Player::new(&Model::new(guide.game, settings, weights)?);
        let mut game = Game::new(&guide.game, measured as u64)?;
        while game.pieces() < 100 && !game.is_over() {
            for made in probe.explain(&game)?.placements {
                found.extend(encode((made.score, made.features))?);
            }
            game.play(player.choose(&game)?)?;
        }
    }
    Ok(found)
}

fn estimates(evaluator: &Evaluator) -> Result<Vec<u8>> {
    let estimate = |(height, danger)| {
        let model = builtin("dt-10", |rules| Rules { height, ..rules })?;
        evaluator.estimate(&model, &model, &Splitting { danger, precision: 1.0, max_pieces: 1 }, 0)
    };
    // In the last, the player seldom gets back to calm, so plain games stand in.
    let cases = [(6, Danger::Clutter), (4, Danger::MaxHeight), (4, Danger::FilledCells)];
    encode(cases.map(estimate).into_iter().collect::<Result<Vec<_>>>()?)
}

fn search(evaluator: &Evaluator) -> Result<Vec<u8>> {
    let mut model =
        builtin("dellacherie", |rules| Rules { height: 6, pieces: Randomizer::Bag, ..rules })?;
    // Shorter than the beam, and drawn up by another player, so that it changes the game.
    model.set(&["player.search=1", "player.shortlist=2"])?;
    encode(evaluator.play(&model, &[0], 200)?)
}

/// A moment of learning, and a repeat of splitting by the value that it gives.
fn learning(evaluator: &Evaluator) -> Result<Vec<u8>> {
    let experiment = Experiment::from_toml(LEARNING)?;
    let context = Context { evaluator, notify: &|_| {} };
    let leader = Training::new(&experiment, Default::default(), None)?.step(context)?.leader;
    encode((leader.weights(), evaluator.run_one(EnsembleJob::new(&leader, &leader, 1.0, 0))?))
}

/// The fitness and the leader of each generation of a tiny run with these settings.
fn training(evaluator: &Evaluator, settings: &str) -> Result<Vec<u8>> {
    let mut experiment = Experiment::from_toml(settings)?;
    experiment.set(&["game.height=6", "player.lookahead=0", "evolution.population=12"])?;
    let (context, mut found) = (Context { evaluator, notify: &|_| {} }, Vec::new());
    let mut training = Training::new(&experiment, Default::default(), None)?;
    while training.stop().is_none() {
        let report = training.step(context)?;
        found.extend(encode((report.row.mean_fitness, report.pieces, report.leader.weights()))?);
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_feature_is_covered() {
        assert_eq!(FEATURES, Feature::ALL.len(), "the signature must cover a new feature");
    }
}
