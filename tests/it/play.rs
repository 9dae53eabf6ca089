//! Games, players and models, as a program that uses the library sees them.

use evomino::{
    Board, Feature, Game, Model, Move, Piece, Player, PlayerSettings, Reach, Result, Rules, TopOut,
};

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

fn builtin(name: &str) -> Model {
    Model::builtin(name).unwrap()
}

#[test]
fn serde_refuses_a_model_with_too_few_weights() {
    let text = r#"{"weights": [1, 2, 3]}"#;
    let cause = "`weights`: 3 given, but 5 inputs with `hidden` = [4] need 29";
    assert!(serde_json::from_str::<Model>(text).unwrap_err().to_string().contains(cause));
    assert_refused(Model::from_json(text), cause);
    let model = builtin("neuro");
    assert_eq!(serde_json::from_str::<Model>(&model.to_json()).unwrap(), model);
}

#[test]
fn other_weights_share_the_settings_and_lose_the_name() {
    let model = builtin("lee");
    let other = model.with_weights(vec![1.0; 4]).unwrap();
    assert!(std::ptr::eq(model.player(), other.player()));
    assert_eq!((other.name(), other.description(), other.weights()), ("", "", &[1.0; 4][..]));
    assert_refused(model.with_weights(vec![f32::NAN; 4]), "not finite");
}

#[test]
fn absurd_values_are_refused() {
    let mut player = PlayerSettings::default();
    player.features = Feature::ALL.to_vec();
    for width in [0, 3, 200] {
        let mut rules = Rules::default();
        rules.width = width;
        assert_refused(Game::new(&rules, 0), "game.width");
        assert_refused(Board::parse("", &rules), "game.width");
        assert_refused(builtin("lee").with_rules(rules), "game.width");
        let weights = vec![0.0; player.weight_count(&rules)];
        assert_refused(Model::new(rules, player.clone(), weights), "game.width");
    }
    (player.hidden, player.skip) = (vec![usize::MAX; 3], true);
    assert_eq!(player.weight_count(&Rules::default()), usize::MAX);
    assert_refused(Model::new(Rules::default(), player, vec![]), "player.hidden");
}

#[test]
fn moves_that_do_not_suit_the_game_are_refused() {
    let model = builtin("dellacherie");
    let (mut player, mut game) = (Player::new(&model), Game::new(model.rules(), 0).unwrap());
    let stale = game.moves()[0];
    game.play(stale).unwrap();
    assert_refused(game.play(stale), "not a legal move");
    assert_refused(game.play(Move::Skip), "not a legal move");
    assert_eq!(game.pieces(), 1);
    assert_refused(Player::new(&builtin("nes")).choose(&game), "rules");

    while let Some(&first) = game.moves().first() {
        game.play(first).unwrap();
    }
    assert_refused(game.play(stale), "over");
    assert_refused(player.choose(&game), "over");
    assert_refused(player.explain(&game), "over");
    assert_refused(model.explain(game.board(), Piece::T, None), "over");
}

#[test]
fn a_board_that_does_not_suit_the_model_is_refused() {
    let model = builtin("nes");
    let tall = Board::parse(&".#########\n".repeat(20), model.rules()).unwrap();
    assert_refused(model.explain(&tall, Piece::T, None), "cannot enter");
    let mut rules = *model.rules();
    rules.width = 6;
    assert_refused(model.explain(&Board::parse("", &rules).unwrap(), Piece::T, None), "6x20");
}

#[test]
fn an_explanation_lists_the_legal_moves_to_the_end_of_any_game() {
    let mut rules = Rules::default();
    for case in 0..108 {
        (rules.width, rules.height) = [(4, 4), (16, 28), (5, 28), (16, 4)][case % 4];
        rules.placements = [Reach::Drop, Reach::Keys, Reach::Nes][case / 4 % 3];
        rules.top_out =
            [TopOut::Overflow, TopOut::OverflowAfterClears, TopOut::BlockedSpawn][case / 12 % 3];
        rules.solid_rows_every = [0, 1, 7][case / 36];
        let model = builtin("neuro").with_rules(rules).unwrap();
        let (mut player, mut game) = (Player::new(&model), Game::new(&rules, case as u64).unwrap());
        while !game.is_over() {
            let (explanation, moves) = (player.explain(&game).unwrap(), game.moves());
            assert!(explanation.placements.iter().map(|each| &each.made).eq(&moves), "{rules}");
            assert_eq!(player.choose(&game).unwrap(), moves[explanation.chosen]);
            game.play(moves[game.pieces() as usize * 7 % moves.len()]).unwrap();
        }
    }
}
