//! Modern Tetris, and each of its rules alone, through everything that trains and measures.

use evomino::{Evaluation, Game, Model, Options, Player};

use crate::sandbox::Sandbox;

const TINY: &str = "--no-plots --set training.generations=2 --set evolution.population=8 \
    --set fitness.max_pieces=20 --set champion.max_pieces=30 --set champion.validation_games=2 \
    --set champion.playoff_games=2 --set champion.test_games=2";

fn model(name: &str, overrides: &[&str]) -> Model {
    let mut model = Model::load(name).unwrap();
    model.set(overrides).unwrap();
    model
}

fn mean_lines(model: &Model) -> f64 {
    evomino::evaluate(model, &Evaluation::games(200), Options::default()).unwrap().mean_lines()
}

#[test]
fn each_rule_alone_helps_or_hurts_a_classic_player() {
    let low = |more: &[&str]| mean_lines(&model("dt-10", &[&["game.height=6"], more].concat()));
    let plain = low(&[]);
    assert_eq!(low(&["game.previews=7"]), plain, "previews that are not used change nothing");
    assert_eq!(low(&["game.scoring=guideline"]), plain);
    assert!(low(&["game.hold=true"]) > 2.0 * plain);
    assert!(low(&["game.top_out=lock_out"]) > low(&["game.top_out=blocked_spawn"]));
    assert!(low(&["game.placements=srs"]) > 1.3 * low(&["game.placements=keys"]));
    assert!(low(&["game.garbage_rate=0.5"]) < plain / 2.0);
    let one_ahead = low(&["player.lookahead=1", "game.width=6"]);
    assert!(
        low(&["player.lookahead=3", "game.previews=3", "player.beam=8", "game.width=6"])
            > one_ahead
    );
}

#[test]
fn the_pieces_are_the_same_whatever_is_shown_or_held() {
    let in_order = |overrides: &[&str]| {
        let model = model("dt-20", overrides);
        let (mut game, mut player) = (Game::new(model.rules(), 3).unwrap(), Player::new(&model));
        let mut pieces = [vec![game.piece()], game.queue()].concat();
        while pieces.len() < 40 {
            let had_hold = game.hold().is_some();
            game.play(player.choose(&game).unwrap()).unwrap();
            let new = 1 + usize::from(game.hold().is_some() && !had_hold);
            pieces.extend(game.queue().iter().rev().take(new).rev());
        }
        pieces[..40].to_vec()
    };
    assert_eq!(in_order(&["game.previews=4", "game.hold=true"]), in_order(&[]));
}

#[test]
fn the_evolved_player_attacks_by_spins_and_cancels_garbage() {
    let model = model("evolved-modern", &["player.lookahead=3", "game.garbage_rate=0.25"]);
    let (mut game, mut player) = (Game::new(model.rules(), 1).unwrap(), Player::new(&model));
    let mut risen = 0;
    while game.pieces() < 400 {
        let cells = |game: &Game| {
            let all = (0..10).flat_map(|x| (0..28).map(move |y| (x, y)));
            all.filter(|&(x, y)| game.board().is_filled(x, y)).count()
        };
        let before = cells(&game);
        let lines = usize::from(game.play(player.choose(&game).unwrap()).unwrap());
        risen += (cells(&game) + 10 * lines - before - 4) / 9;
    }
    let feats = game.feats();
    assert!(feats.attack > 240 && feats.t_spins > 30, "{feats:?}");
    // A hundred rows have arrived.
    assert!((20..95).contains(&risen), "{risen}");
}

#[test]
fn every_method_trains_resumes_and_reproduces_in_the_modern_game() {
    let sandbox = Sandbox::new();
    let learning = "--set evolution.optimizer=learning --set learning.backups=300 \
        --set learning.games=8 --set player.hidden=[8] --set player.lookahead=2";
    // These two end with a thousand games for each of their best players.
    let retested =
        "--set player.lookahead=0 --set fitness.max_pieces=6 --set champion.max_pieces=6";
    for (name, method) in [
        ("ga", "--set evolution.optimizer=ga --set player.hidden=[2]"),
        ("cma", "--set game.garbage_rate=0.4"),
        ("columns", "--set evolution.optimizer=cr_fm_nes --set player.column_units=2"),
        ("es", "--set evolution.optimizer=openai_es --set player.shortlist=9"),
        ("entropy", "--set evolution.optimizer=cross_entropy"),
        ("neat", "--set evolution.optimizer=neat"),
        ("elites", &format!("{retested} --set evolution.optimizer=map_elites")),
        (
            "front",
            &format!(
                "{retested} --set evolution.optimizer=nsga2 --set fitness.objective=[attack,t_spins]"
            ),
        ),
        ("survival", learning),
        (
            "attack",
            &format!(
                "{learning} --set learning.objective=attack --set learning.steps=3 \
                --set player.features=[holes,queue_patterns] --set player.quantised=true"
            ),
        ),
        (
            "points",
            &format!("{learning} --set learning.objective=points --set game.garbage_rate=0.2"),
        ),
    ] {
        sandbox.ok(&format!("run modern --out {name} {TINY} {method}"));
        sandbox.ok(&format!("resume {name} --generations 3 --no-plots"));
        sandbox.ok(&format!("reproduce {name}"));
        assert_eq!(sandbox.numbers(&format!("{name}/games.csv"), "attack").len(), 2, "{name}");
    }
}

#[test]
fn settings_that_cannot_be_played_are_refused_by_their_key() {
    for (name, overrides, key) in [
        ("dt-10", &["player.lookahead=2"][..], "game.previews"),
        ("dt-10", &["game.previews=8"], "game.previews"),
        ("dt-10", &["game.garbage_rate=-1"], "game.garbage_rate"),
        ("dt-10", &["game.attack.lines=[0,1,2,99]"], "game.attack.lines"),
        ("dt-10", &["game.attack.lines=[0,1,2]"], "game.attack.lines"),
        ("dt-10", &["game.attack.combo=[]"], "game.attack.combo"),
        ("dt-10", &["game.garbage.messiness=2"], "game.garbage.messiness"),
        ("evolved-modern", &["player.search=1"], "player.lookahead"),
        ("neural-nes", &["game.hold=true"], "player.preview"),
    ] {
        let error = Model::load(name).unwrap().set(overrides).unwrap_err().to_string();
        assert!(error.contains(key), "{error}");
    }
}

#[test]
fn an_attack_table_is_stored_with_its_model_and_counts() {
    let own = model("evolved-modern", &["game.attack.combo=[0,3]", "game.garbage.at_once=8"]);
    assert_eq!(Model::from_json(&own.to_json()).unwrap(), own);
    let attack = |overrides: &[&str]| {
        let model = model("dt-20", &[&["game.placements=srs"], overrides].concat());
        let mut evaluation = Evaluation::games(2);
        evaluation.max_pieces = 100;
        let result = evomino::evaluate(&model, &evaluation, Options::default()).unwrap();
        (result.statistics().attack.unwrap(), result.mean_lines())
    };
    let (attack, lines) = attack(&[
        "game.attack={lines=[1,2,3,4],minis=[1,2],spins=[1,2,3],back_to_back=0,combo=[0]}",
        "game.attack={perfect_clear=0,perfect_clear_adds=true}",
    ]);
    assert_eq!(attack, lines);
}

#[test]
fn a_chain_is_kept_in_a_game_without_attack() {
    let model = model("evolved-modern", &["game.placements=drop", "game.scoring=classic"]);
    let (mut game, mut player) = (Game::new(model.rules(), 1).unwrap(), Player::new(&model));
    while game.play(player.choose(&game).unwrap()).unwrap() < 4 {}
    let explanation = player.explain(&game).unwrap();
    let value = |placement: &evomino::ExplainedMove, name: &str| {
        placement.features.iter().find(|(feature, _)| feature.name() == name).unwrap().1.clone()
    };
    let mut placements = explanation.placements.iter();
    let quiet = placements.find(|each| value(each, "clear_kinds") == [0.0; 8]).unwrap();
    assert_eq!(value(quiet, "back_to_back"), [1.0]);
}

#[test]
fn a_player_that_reads_the_queue_is_credited_with_no_attack_that_it_cannot_make() {
    let sandbox = Sandbox::new();
    sandbox.ok("run learn-modern --out run --no-plots --set training.generations=1 \
        --set learning.backups=20000 --set player.hidden=[8] --set player.lookahead=1 \
        --set champion.max_pieces=5");
    sandbox.write("board.txt", "..........");
    let said = sandbox.ok("explain run --board board.txt --piece T --next IOSZL").stdout;
    // Two pieces clear nothing here, so all that is left to this row is a little discount.
    let row = said.lines().find(|line| line.starts_with("attack")).unwrap();
    let effects: Vec<f32> = row.split(['(', ')']).filter_map(|part| part.parse().ok()).collect();
    assert!(effects.len() == 2 && effects.iter().all(|effect| effect.abs() < 0.01), "{row}");
}
