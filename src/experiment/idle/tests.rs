//! Holds the rules to real runs: an idle key changes no result, and the same key in use changes some.

use super::idle_differences;
use crate::{
    experiment::{Experiment, presets::presets},
    measure::{Evaluator, JobControl},
    train::{Context, GenerationRow, Training},
};

const TINY: &str = "
game = { width = 6, height = 6 }
player = { features = ['holes', 'bumpiness', 'max_height'], hidden = [], lookahead = 0 }
fitness = { start_pieces = 6, max_pieces = 60 }
evolution.population = 10
training.generations = 4
champion = { validation_games = 3, test_games = 5, max_pieces = 60 }
";

const LEARN: &str = "evolution.optimizer=learning learning={backups=512,games=16}";
const FINE_GRID: &str =
    "evolution.optimizer=map_elites evolution.map_elites={cells=[200,2],ranges=[[1,3],[0,1]]}";

/// A change to one key, settings under which it is idle, and more under which it matters.
#[rustfmt::skip]
const CASES: &[(&str, &str, &str)] = &[
    ("game.level=9", "", "game.scoring=nes"),
    ("game.input=tapping", "game={width=10,height=12,level=19,tap_frames=20}", "game.placements=nes"),
    ("game.tap_frames=20", "game={width=10,height=12,level=19,placements=nes}", "game.input=tapping"),
    ("player.activation=tanh", "", "player.hidden=[2]"),
    ("player.lookahead_value=last", "", "stages=[{generations=2,lookahead=1}]"),
    ("player.beam=2", "", "player.search=1"),
    ("teacher=neural-10", "game={width=10,height=8} teacher=neural-8", "fitness.objective=regret"),
    ("fitness.games=2", LEARN, "evolution.optimizer=ga"),
    ("fitness.states=20", "", "stages=[{generations=1,objective=splitting}]"),
    ("fitness.max_pieces=9", "fitness.objective=splitting evolution.population=3", "fitness.objective=score"),
    ("fitness.start_pieces=8", "evolution.optimizer=map_elites", "evolution.optimizer=ga"),
    ("fitness.contender_games=2", "", "fitness.contenders=0.5"),
    ("evolution.population=11", LEARN, "evolution.optimizer=ga"),
    ("evolution.leader=mean", "evolution={optimizer=map_elites,leader=best}", "evolution.optimizer=cma_es"),
    ("evolution.ga.tournament_size=6", "", "evolution.ga.selection=tournament"),
    ("evolution.ga.crossover_within=group", "evolution.ga.crossover=uniform", "evolution.ga.crossover=one_point"),
    ("evolution.ga.mutation_scale=0.5", "evolution.ga.mutation=redraw", "evolution.ga.mutation=normal"),
    ("evolution.ga.start_spread=0.5", "", "training.start_weights=[-0.9,-0.2,-0.3]"),
    ("learning.reward=few_holes", LEARN, "learning.objective=reward"),
    ("learning.trace=0.1", LEARN, "learning.steps=4"),
    ("champion.playoff_games=2", "evolution.optimizer=cma_es champion.finalists=1", "champion.finalists=3"),
    ("champion.playoff_games=0", "seed=2 training.generations=8 evolution.population=200 champion.finalists=1 champion.validation_games=1", FINE_GRID),
    ("champion.precision=0.04", "training.generations=2", "champion.splitting=always"),
    ("champion.validation_precision=0.04", "training.generations=2 champion.splitting=auto", "champion.splitting=always"),
];

fn tiny(settings: &[&str]) -> Experiment {
    let mut experiment = Experiment::from_toml(TINY).unwrap();
    for words in settings {
        experiment.set(&Vec::from_iter(words.split_whitespace())).unwrap();
    }
    experiment
}

/// All that a run finds. Its files also repeat some settings, which are left out: the cap, whether
/// or not it applies, and as many finalists as were asked for.
fn results(experiment: &Experiment) -> String {
    let evaluator = &Evaluator::on_threads(Some(1), JobControl::default()).unwrap();
    let context = Context { evaluator, notify: &|_| {} };
    let (mut training, mut found) =
        (Training::new(experiment, Default::default(), None).unwrap(), String::new());
    while training.stop().is_none() {
        let step = training.step(context).unwrap();
        let row = GenerationRow { max_pieces: 0, ..step.row };
        found += &format!("{row:?} {:?}\n", step.leader.weights());
    }
    let champion = training.finish(context).unwrap();
    let (validation, games) = (champion.finalists[0].validation, champion.test.games());
    found
        + &format!(
            "{} {validation:?} {games:?} {:?}",
            champion.champion_generation, champion.estimate
        )
}

#[test]
fn a_key_is_called_idle_just_when_it_changes_no_result() {
    let mut wrong = Vec::new();
    for &(change, idle, more) in CASES {
        let (changed, _) = change.split_once('=').unwrap();
        for (more, is_idle) in [("", true), (more, false)] {
            let (before, after) = (tiny(&[idle, more]), tiny(&[idle, more, change]));
            let warning = super::warning(&after, |key| key.starts_with(changed));
            let twins = idle_differences(&after, &before).is_some();
            let seen = [warning.is_some(), twins, results(&before) == results(&after)];
            if seen != [is_idle; 3] {
                wrong.push(format!("{change} under `{idle} {more}`: {seen:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "[called idle, called twins, same results] of {wrong:#?}");
}

#[test]
fn no_preset_draws_a_warning() {
    for (name, _) in presets() {
        assert_eq!(Experiment::preset(name).unwrap().warnings(), [""; 0], "{name}");
    }
}

#[test]
fn idle_keys_share_a_warning() {
    let warnings = tiny(&["player.skip=true player.activation=tanh"]).warnings();
    let expected = "`player.activation`, `player.skip` have no effect under the other settings";
    assert_eq!(warnings, [expected]);
}

#[test]
fn a_key_of_learning_that_repeats_what_the_rules_imply_is_not_called_idle() {
    let learning = tiny(&[LEARN]).learning.unwrap();
    let (discount, max_value) = (learning.discount.unwrap(), learning.max_value.unwrap());
    let chosen = format!("learning.discount={discount} learning.max_value={max_value}");
    assert_eq!(super::warning(&tiny(&[LEARN, &chosen]), |key| key.starts_with("learning")), None);
}

#[test]
fn custom_optimizers_are_never_twins() {
    let custom = tiny(&["evolution.optimizer=custom"]);
    assert!(custom.warnings()[0].contains("`evolution.population`"));
    assert_eq!(idle_differences(&custom, &custom), None);
    assert_eq!(idle_differences(&tiny(&[]), &tiny(&["name=other"])), Some(Vec::new()));
}

#[test]
fn stages_may_fill_a_chosen_number_of_generations_but_not_overrun_it() {
    let warnings = |generations: &str, stages: &[u64]| {
        let stages: Vec<_> =
            stages.iter().map(|n| format!("{{generations={n},games=2}}")).collect();
        let stages = stages.join(",");
        tiny(&[&format!("training.generations={generations} stages=[{stages}]")])
            .warnings()
            .concat()
    };
    assert!(warnings("4", &[2, 3]).contains("never reaches the main settings"));
    assert!(warnings("4", &[4, 1, 1]).contains("never reaches stages 2 to 3 or the main"));
    let by_default = Experiment::from_toml("stages = [{ generations = 10, games = 2 }]").unwrap();
    assert!(by_default.warnings().concat().contains("never reaches the main settings"));
    assert_eq!(warnings("5", &[2, 3]) + &warnings("unlimited", &[20]), "");
}
