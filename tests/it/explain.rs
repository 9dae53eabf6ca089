//! `explain` under modern rules, and its key presses under any.

use std::{fs::File, iter};

use evomino::{Game, Model, Player, Situation};
use serde_json::{Value, json};

use crate::sandbox::{Outcome, Sandbox};

const MODERN: &str = "dt-20 --set game={placements='srs',hold=true,previews=5,scoring='guideline'}";
const FUMEN: &str = "v115@HhB8HeA8CeH8AeG8JeFKJ";
const DRAWN: &str = "##........\n#...######\n##.#######\n";

fn placements(explained: &Value) -> impl Iterator<Item = &Value> {
    explained["placements"].as_array().unwrap().iter()
}

#[test]
fn a_board_may_be_a_fumen_an_address_or_the_standard_input() {
    let sandbox = Sandbox::new();
    sandbox.write("board.txt", DRAWN);
    sandbox.write("fumen.txt", format!("{FUMEN}\n"));
    let line = |board: &str| format!("explain dt-20 --board {board} --piece T");
    let expected = sandbox.ok(&line("board.txt")).stdout;
    for board in [FUMEN, &format!("https://example.org/?{FUMEN}#english.js"), "fumen.txt"] {
        assert_eq!(sandbox.ok(&line(board)).stdout, expected);
    }
    let input = File::open(sandbox.path("board.txt")).unwrap();
    let piped = Outcome::from(sandbox.command(&line("-")).stdin(input).output().unwrap());
    assert_eq!(piped.stdout, expected);

    sandbox.run(&line("v115@vhBAgHAAA")).expect(0, &["2 pages"]);
    sandbox.run(&line("v115@HhB8")).expect(2, &["--board", "cut short"]);
    sandbox.run(&line(&format!("{FUMEN} --set game.width=8"))).expect(2, &["10 wide"]);
    sandbox.run(&line("board.txt --hold I")).expect(2, &["game.hold"]);
    sandbox.run(&line("board.txt --waiting-garbage 1")).expect(2, &["modern"]);
    sandbox.ok(&line("board.txt --back-to-back --clears-in-a-row 2"));
    sandbox.run(&line("board.txt --next TXI")).expect(2, &["--next", "`X`"]);
}

#[test]
fn a_spin_through_the_hold_has_its_piece_its_kind_and_its_keys() {
    let sandbox = Sandbox::new();
    for held in ["--hold T --next ZIOLJ", "--next TZIOL"] {
        let line = format!("explain {MODERN} --board {FUMEN} --piece S {held} --move hold,2,2,1");
        let explained = sandbox.json(&line);
        let spin = &explained["placements"][explained["move"]["index"].as_u64().unwrap() as usize];
        assert_eq!((&spin["piece"], &spin["spin"]), (&json!("T"), &json!("full")));
        assert_eq!(spin["cells"], json!([[1, 1], [2, 0], [2, 1], [3, 1]]));
        for placement in placements(&explained) {
            assert_eq!(placement["keys"][0] == "hold", placement["piece"] == "T");
        }
        let text = sandbox.ok(&format!("{line} --back-to-back")).stdout;
        assert!(text.contains("back-to-back T-spin double, attack 5"), "{text}");
        assert!(text.lines().all(|line| line.chars().count() <= 100), "{text}");
    }
}

#[test]
fn a_classic_game_is_explained_in_its_own_situation_after_a_clear() {
    let model = Model::load("dellacherie").unwrap();
    let (mut game, mut player) = (Game::new(model.rules(), 1).unwrap(), Player::new(&model));
    let mut longest_chain = 0;
    for _ in 0..100 {
        let situation = Situation::of(&game);
        longest_chain = longest_chain.max(situation.clears_in_a_row);
        let explained = model.explain_in(game.board(), game.piece(), &situation).unwrap();
        assert_eq!(json!(explained), json!(player.explain(&game).unwrap()));
        game.play(explained.placements[explained.chosen].made).unwrap();
    }
    assert!(longest_chain > 1);
}

#[test]
fn every_kind_of_rules_has_keys() {
    let sandbox = Sandbox::new();
    for model in ["dt-20", "block-battle", "nes", MODERN] {
        let line = format!("explain {model} --board {FUMEN} --piece O --move 1,0");
        let explained = sandbox.json(&line);
        let leftmost = placements(&explained).next().unwrap();
        let keys = leftmost["keys"].as_array().unwrap().iter().filter(|&key| key != "down");
        assert!(keys.eq(iter::repeat_n(&"left", 4).chain([&"drop"])), "{model}: {leftmost}");
        assert!(sandbox.ok(&line).stdout.contains("Keys of 1:"));
    }
}

#[test]
fn a_games_situation_gives_the_games_own_explanation() {
    let rules = "game={placements='srs',hold=true,previews=3,garbage_rate=0.3}";
    let player = "player={lookahead=2,features=['holes','attack','waiting_garbage','max_height']}";
    let mut model = Model::load("dt-20").unwrap();
    model.set(&[rules, player, "weights=[-4,3,-1,-1]"]).unwrap();
    let (mut player, mut game) = (Player::new(&model), Game::new(model.rules(), 1).unwrap());
    while !game.is_over() && game.pieces() < 30 {
        let told = model.explain_in(game.board(), game.piece(), &Situation::of(&game)).unwrap();
        assert_eq!(json!(told), json!(player.explain(&game).unwrap()));
        game.play(told.placements[told.chosen].made).unwrap();
    }
    assert!(game.pieces() > 10);
}
