//! Both ends against each other, and against damaged messages.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{
    Conduct,
    bot::{Bot, Reaction},
    messages::{BotMessage, Envelope, HostMessage},
    opponent::situation_of,
    rules_for,
};
use crate::{
    bridge::as_guest,
    game::{Game, Move, Rules},
    player::Model,
    random::{self, Stream},
};

fn bot(name: &str, set: &[&str]) -> Bot {
    let stored = Model::builtin(name).unwrap();
    let mut model = as_guest(&stored, rules_for(&stored)).unwrap();
    model.set(set).unwrap();
    Bot::new(&model).unwrap()
}

fn pick<'a, T>(items: &'a [T], stream: &mut Stream) -> &'a T {
    &items[random::below(stream, items.len())]
}

/// Each position of a game of random moves.
fn random_game(seed: u64) -> Vec<Game> {
    let rules = Rules { garbage_rate: 0.3, ..Rules::modern() };
    let (mut game, mut stream) = (Game::start(&rules, seed), random::stream(seed));
    let mut positions = Vec::new();
    while !game.is_over() {
        positions.push(game.clone());
        game.play_unchecked(*pick(&game.moves(), &mut stream));
    }
    positions
}

#[test]
fn a_start_gives_the_bot_the_position_and_the_bag_of_its_host() {
    for game in (0..10).flat_map(random_game) {
        let line = HostMessage::Start(situation_of(&game)).to_json().to_string();
        let heard = HostMessage::of(&Envelope::open(line.as_bytes()).unwrap());
        let Ok(Some(HostMessage::Start(situation))) = heard else { panic!("{line}") };
        let (seen, real) = (situation.position(game.rules()).unwrap(), game.position());
        assert_eq!((seen.board, seen.piece, seen.hold), (real.board, real.piece, real.hold));
        assert_eq!((seen.memory, seen.queue), (real.memory, real.queue));
        assert_eq!(seen.streak.chain, real.streak.chain);
    }
}

#[test]
fn a_host_takes_any_equivalent_and_counts_what_it_passes_over() {
    let deals = (0..).map(|seed| Game::start(&Rules::modern(), seed));
    let game = deals.into_iter().find(|game| game.piece().to_string() == "I").unwrap();
    let stated = |orientation: &str, x: i32, y: i32, spin: &str| {
        let location = json!({"type": "I", "orientation": orientation, "x": x, "y": y});
        serde_json::from_value(json!({"location": location, "spin": spin})).ok()
    };
    let suggested = [
        stated("north", 1, 5, "none"),
        stated("up", 1, 0, "none"),
        stated("north", i32::MIN, 0, "none"),
        stated("south", 2, 0, "full"),
        stated("south", 2, 0, "none"),
        stated("north", 0, 0, "none"),
    ];
    let mut conduct = Conduct::default();
    let (played, made) = conduct.judge(&suggested, &game.moves()).unwrap();
    let Move::Lock(placement) = made else { panic!("{made:?}") };
    assert_eq!((Some(played), placement.cells()), (suggested[4], [(0, 0), (1, 0), (2, 0), (3, 0)]));
    assert_eq!((conduct.illegal_suggestions, conduct.wrong_spins), (4, 1));
}

/// Changes one value somewhere in a message, mostly to another that could stand there.
fn mutate(value: &mut Value, stream: &mut Stream) {
    const WORDS: &str = "I J L O S T Z G north east south west none mini full rules start suggest \
                         play new_piece stop quit info ready error suggestion seven_bag é";
    let words: Vec<_> = WORDS.split(' ').collect();
    let number = *pick(
        &[0, 1, 4, 9, 10, 19, 20, 27, 28, 39, 99, 255, -1, i32::MIN.into(), 1i64 << 31],
        stream,
    );
    let (chance, word) = (random::below(stream, 16), *pick(&words, stream));
    match value {
        Value::Array(items) if chance > 0 && !items.is_empty() => {
            let index = random::below(stream, items.len());
            match chance {
                1 => items.truncate(index),
                2 => items.push(items[index].clone()),
                // This lifts a stack, or brings it down.
                3..=5 => items.rotate_right(index),
                _ => mutate(&mut items[index], stream),
            }
        }
        Value::Object(fields) if chance > 0 && !fields.is_empty() => {
            let key = fields.keys().nth(random::below(stream, fields.len())).cloned().unwrap();
            match chance {
                1 => drop(fields.remove(&key)),
                _ => mutate(&mut fields[&key], stream),
            }
        }
        Value::Number(_) if chance > 3 => *value = number.into(),
        Value::String(_) | Value::Null if chance > 7 => *value = word.into(),
        _ => {
            let any =
                [json!(null), json!(true), json!(number), json!(0.5), json!([word]), json!({})];
            *value = pick(&any, stream).clone();
        }
    }
}

/// A message as a line, of which about half are damaged: in their values, or in their bytes.
fn damaged(mut message: Value, stream: &mut Stream) -> Vec<u8> {
    while random::below(stream, 5) < 2 {
        mutate(&mut message, stream);
    }
    let mut line = message.to_string().into_bytes();
    while random::below(stream, 8) == 0 && !line.is_empty() {
        let at = random::below(stream, line.len());
        match random::below(stream, 4) {
            0 => line.truncate(at),
            1 => line[at] = random::below(stream, 256) as u8,
            2 => drop(line.remove(at)),
            _ => {
                let inserted = pick(&["[", "{\"\":", "9", "e9", "\\u"], stream);
                line.splice(at..at, inserted.repeat(1 + random::below(stream, 200)).into_bytes());
            }
        }
    }
    line
}

/// The lines that each end has heard, and those of them that it refused.
#[derive(Debug, Default)]
struct Tally {
    to_bot: u64,
    refused_by_bot: u64,
    to_host: u64,
    refused_by_host: u64,
    legal_moves: u64,
}

/// Has the two ends talk through a line that damages their messages, for so many games.
fn fuzz(seeds: impl Iterator<Item = u64>) -> Tally {
    let mut bots = [
        bot("dt-20", &[]),
        bot("lee", &["player.lookahead=4", "player.beam=2"]),
        bot("dellacherie", &["player.search=1", "player.beam=1"]),
        bot("neural-battle", &["player.search=0"]),
    ];
    let mut tally = Tally::default();
    for seed in seeds {
        let (bot, stream) = (&mut bots[seed as usize % 4], &mut random::stream(seed));
        for game in random_game(seed) {
            let legal = game.moves();
            let stated = super::moves::StatedMove::of(*pick(&legal, stream)).unwrap();
            let script = [
                HostMessage::Rules(None),
                HostMessage::Start(situation_of(&game)),
                HostMessage::Suggest,
                HostMessage::Play(stated),
                HostMessage::NewPiece(game.piece()),
                pick(&[HostMessage::Suggest, HostMessage::Play(stated), HostMessage::Stop], stream)
                    .clone(),
            ];
            for message in script {
                let reaction = bot.hear(&damaged(message.to_json(), stream));
                tally.to_bot += 1;
                tally.refused_by_bot += u64::from(reaction.is_err());
                let answer = match reaction {
                    Ok(Reaction::Answer(answer)) => answer,
                    Err(reason) => BotMessage::Error { reason },
                    Ok(_) => BotMessage::Info { name: "a".into(), version: "1".into() },
                };
                let line = damaged(answer.to_json(), stream);
                let heard = Envelope::open(&line).and_then(|envelope| BotMessage::of(&envelope));
                tally.to_host += 1;
                tally.refused_by_host += u64::from(heard.is_err());
                if let Ok(Some(BotMessage::Suggestion(moves))) = heard
                    && let Some((_, made)) = Conduct::default().judge(&moves, &legal)
                {
                    game.clone().play(made).unwrap();
                    tally.legal_moves += 1;
                }
            }
        }
    }
    tally
}

#[test]
fn damaged_messages_are_refused_or_understood_at_both_ends() {
    let tally = fuzz(0..40);
    assert!((tally.to_bot / 10..tally.to_bot * 2 / 3).contains(&tally.refused_by_bot), "{tally:?}");
    assert!((tally.to_host / 10..tally.to_host / 2).contains(&tally.refused_by_host), "{tally:?}");
    assert!(tally.legal_moves > 100, "{tally:?}");
}

/// Fuzzes for as many seconds as `EVOMINO_FUZZ_SECONDS` says, or for one.
#[test]
#[ignore = "it is meant to run for minutes"]
#[expect(clippy::print_stdout, reason = "the counts are its result")]
fn damaged_messages_at_length() {
    let seconds = std::env::var("EVOMINO_FUZZ_SECONDS").map_or(1, |text| text.parse().unwrap());
    let end = Instant::now() + Duration::from_secs(seconds);
    println!("{:?}", fuzz((40..).take_while(|_| Instant::now() < end)));
}
