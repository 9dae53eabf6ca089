//! A scorer and operators of the caller's, through the library.

use std::sync::Arc;

use evomino::{
    Error, Evaluation, Experiment, Game, Model, Operators, Options, OwnScorer, Player, Result,
    ScorerBatch, ScorerSettings, StudyBuilder,
};

use crate::sandbox::{SMALL, Sandbox};

/// It adds in the engine's own order, and so gives the same bits as the built-in linear scorer.
struct Linear(usize);

impl OwnScorer for Linear {
    fn settings(&self) -> ScorerSettings {
        ScorerSettings::new("linear", self.0).with("inputs", self.0)
    }

    fn score(&self, batch: ScorerBatch, scores: &mut [f32]) -> Result<()> {
        for ((weights, inputs), score) in batch.each_row().zip(scores) {
            *score =
                weights.iter().zip(inputs).fold(0.0, |sum, (weight, input)| sum + weight * input);
        }
        Ok(())
    }
}

struct Failing;

impl OwnScorer for Failing {
    fn settings(&self) -> ScorerSettings {
        Linear(5).settings()
    }

    fn score(&self, _: ScorerBatch, _: &mut [f32]) -> Result<()> {
        Err(Error::Failed("no licence".into()))
    }
}

fn linear(overrides: &[&str]) -> Experiment {
    let mut experiment =
        Experiment::from_toml(&format!("player = {{ hidden = [], inputs = 'raw' }}{SMALL}"))
            .unwrap();
    experiment.set(overrides).unwrap();
    experiment
}

fn with_scorer<'a>(threads: usize) -> Options<'a> {
    Options::default().threads(threads).plots(false).scorer(Arc::new(Linear(5)))
}

#[test]
fn a_scorer_of_ones_own_plays_as_the_built_in_one_under_any_rules_and_search() {
    let variants: [&[&str]; 9] = [
        &["player.lookahead=0"],
        &["player.lookahead=1", "player.lookahead_value=last"],
        &["player.lookahead=1", "player.shortlist=3"],
        &["player.lookahead=0", "player.search=1"],
        &["player.lookahead=1", "player.avoid_fatal=false", "game.width=7"],
        &["game.placements=srs", "game.hold=true", "game.garbage_rate=0.2"],
        &["game.placements=srs", "game.previews=3", "player.lookahead=3"],
        &["game.placements=nes", "game.scoring=nes", "game.height=20", "game.reaction_frames=9"],
        &["game.placements=keys", "game.scoring=block_battle", "game.solid_rows_every=15"],
    ];
    let members: Vec<_> =
        (1..8).map(|it| vec![-0.3, 0.1 * it as f32, -0.2, 0.1, -0.4 * it as f32]).collect();
    for overrides in variants {
        let experiment =
            linear(&[overrides, &["fitness.games=2", "fitness.max_pieces=40"]].concat());
        let observe = |options| evomino::observe(&experiment, &members, None, 1, options).unwrap();
        assert_eq!(
            observe(with_scorer(2)),
            observe(Options::default().threads(1)),
            "{overrides:?}"
        );
    }
}

#[test]
fn a_run_with_ones_own_parts_resumes_and_reproduces_and_needs_them_for_that() {
    let sandbox = Sandbox::new();
    let own = |threads| {
        let nudge = |child: &[f64], seed: u64| {
            let step =
                |(at, weight): (usize, &f64)| weight + 0.1 * (seed >> (8 + at) & 1) as f64 - 0.05;
            Ok(child.iter().enumerate().map(step).collect())
        };
        with_scorer(threads).operators(Operators::default().mutate(nudge))
    };
    evomino::run(&linear(&[]), sandbox.path("straight"), own(1)).unwrap();
    evomino::run(&linear(&["training.generations=2"]), sandbox.path("resumed"), own(2)).unwrap();
    evomino::resume(sandbox.path("resumed"), Some(5), own(3)).unwrap();
    for name in ["generations.csv", "leaders.csv", "champion.json", "games.csv", "summary.json"] {
        assert_eq!(
            sandbox.read(&format!("straight/{name}")),
            sandbox.read(&format!("resumed/{name}"))
        );
    }
    assert_eq!(evomino::reproduce(sandbox.path("resumed"), own(2)).unwrap().difference, None);

    let refusal = evomino::reproduce(sandbox.path("resumed"), with_scorer(1)).unwrap_err();
    assert!(refusal.to_string().contains("`evolution.ga.mutation` is \"custom\""), "{refusal}");
    sandbox.run("eval resumed").expect(2, &["needs the scorer `linear`"]);
    sandbox.ok("plot resumed");
}

#[test]
fn no_result_comes_of_a_scorer_that_is_missing_or_fails() {
    let experiment = linear(&[]).with_scorer(&Linear(5).settings()).unwrap();
    let bare = Model::from_json(&experiment.model(vec![-1.0; 5]).unwrap().to_json()).unwrap();
    let failing = bare.with_scorer(Arc::new(Failing)).unwrap();
    for (model, says) in [(bare, "needs the scorer"), (failing, "`linear` failed: no licence")] {
        let game = Game::new(model.rules(), 1).unwrap();
        let errors = [
            Player::new(&model).choose(&game).unwrap_err(),
            Player::new(&model).explain(&game).unwrap_err(),
            model.scores(&[0.0; 5]).unwrap_err(),
            evomino::evaluate(&model, &Evaluation::games(2), Options::default()).unwrap_err(),
        ];
        assert!(errors.iter().all(|error| error.to_string().contains(says)), "{errors:?}");
    }
    let short = Options::default().operators(Operators::default().crossover(|_, _| Ok(vec![0.0])));
    let error = evomino::run(&linear(&[]), Sandbox::new().path("run"), short).unwrap_err();
    assert!(error.to_string().contains("got 1 weights from `crossover`"), "{error}");
}

#[test]
fn a_sweep_over_a_scorers_setting_stores_the_weights_that_each_has() {
    let experiment =
        linear(&["training.generations=1"]).with_scorer(&Linear(5).settings()).unwrap();
    let study = StudyBuilder::default().arm("own", experiment).seeds(1);
    let study = study.sweep("player.scorer.settings.inputs", [2, 4]).build().unwrap();
    let options = Options::default().plots(false).scorer_factory(|wanted| {
        Ok(Arc::new(Linear(wanted.settings["inputs"].as_u64().unwrap() as usize)))
    });
    let sandbox = Sandbox::new();
    evomino::compare(&study, sandbox.path("study"), options).unwrap();
    let champion = Model::load(sandbox.path("study/runs/2-own-inputs-4/seed-1")).unwrap();
    assert_eq!(champion.weights().len(), 4);
}
