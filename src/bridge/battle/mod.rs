//! A bot for AI Block Battle, in the wording of both TheAIGames.com and Riddles.io.

mod field;
#[cfg(test)]
mod tests;

use std::{collections::HashMap, str::FromStr};

use crate::{
    Result,
    game::{Falling, Key, Move, Piece, Position, Rules, Ruleset},
    player::{Model, Player},
};

/// The engine reads no further in a reply.
const MAX_KEYS: usize = 40;
/// The updates that are kept until the next request.
const KEYS: [&str; 8] = [
    "round",
    "this_piece_type",
    "next_piece_type",
    "this_piece_position",
    "field",
    "combo",
    "skips",
    "row_points",
];

/// Follows what the engine says, and answers when it is asked.
pub(crate) struct Bot {
    model: Model,
    name: Option<String>,
    field_size: [Option<String>; 2],
    /// This round's values, by subject and key. An old field is worse than none.
    updates: HashMap<(String, String), String>,
}

/// The reply to an `action` line.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Answer {
    pub moves: String,
    /// Why there are no moves, if the state made no sense.
    pub problem: Option<String>,
}

impl Bot {
    /// Whatever rules the model was evolved under, it plays Block Battle's.
    pub fn new(model: &Model) -> Result<Self> {
        let (name, field_size, updates) = Default::default();
        Ok(Self { model: model.with_rules(Rules::block_battle())?, name, field_size, updates })
    }

    /// Takes in a line, and answers it if it asks for a move. Unknown lines mean nothing.
    pub fn hear(&mut self, line: &str) -> Option<Answer> {
        match line.trim_start_matches('\u{feff}').split_whitespace().collect::<Vec<_>>()[..] {
            ["settings", "your_bot", name] => self.name = Some(name.into()),
            ["settings", "field_width", width] => self.field_size[0] = Some(width.into()),
            ["settings", "field_height", height] => self.field_size[1] = Some(height.into()),
            ["update", subject, key, ref value @ ..] if KEYS.contains(&key) => {
                self.updates.insert((subject.into(), key.into()), value.concat());
            }
            ["action", ..] => {
                let moves = self.moves();
                self.updates.clear();
                let problem = moves.as_ref().err().cloned();
                return Some(Answer { moves: moves.unwrap_or("no_moves".into()), problem });
            }
            _ => {}
        }
        None
    }

    fn update<T: FromStr>(&self, subject: &str, key: &str) -> Result<Option<T>, String> {
        let text = self.updates.get(&(subject.into(), key.into()));
        text.map(|text| parse(key, text)).transpose()
    }

    fn needed<T: FromStr>(&self, subject: &str, key: &str) -> Result<T, String> {
        self.update(subject, key)?.ok_or(format!("no `update {subject} {key}` in this round"))
    }

    /// The rules as the settings have them, and the position of one player.
    fn position(&self, player: &str) -> Result<(Rules, Position), String> {
        let mut rules = self.model.game;
        let sizes = [("field_width", &mut rules.width), ("field_height", &mut rules.height)];
        for ((key, size), text) in sizes.into_iter().zip(&self.field_size) {
            *size = text.as_ref().map_or(Ok(*size), |text| parse(key, text))?;
        }
        let parts = rules.resolve().map_err(|invalid| format!("the field's {invalid}"))?;
        let board = field::parse(&self.needed::<String>(player, "field")?, &rules)?;
        let mut position = Position::new(&parts, board, self.needed("game", "this_piece_type")?);
        let counter =
            |key| Ok::<_, String>(self.update::<u64>(player, key)?.unwrap_or(0).min(255) as u8);
        (position.streak.combo, position.streak.skips) = (counter("combo")?, counter("skips")?);
        position.pieces = self.update::<u64>("game", "round")?.unwrap_or(1).saturating_sub(1);
        Ok((rules, position.with_next(&parts, self.update::<Piece>("game", "next_piece_type")?)))
    }

    fn moves(&self) -> Result<String, String> {
        let name = self.name.as_deref().ok_or("no `settings your_bot` has come")?;
        let (rules, position) = self.position(name)?;
        let parts = rules.parts();
        if position.is_blocked(&parts) {
            return Err("the piece overlaps the stack".into());
        }
        let spawn = Falling::enter(&parts, &position.board, position.piece).placement();
        let expected = format!("{},-1", spawn.x);
        if self.update::<String>("game", "this_piece_position")?.is_some_and(|at| at != expected) {
            return Err(format!("`this_piece_position` is not {expected}"));
        }

        let model = self.model.with_rules(rules).map_err(|error| error.to_string())?;
        let explanation = Player::new(&model).explain_position(&position);
        let mut moves = explanation.ranked();
        // A search does not see a solid row coming.
        moves.sort_by_key(|each| loses(each.made, &parts, position));
        let mut replies = moves.into_iter().map(|each| words(each.made, &parts, &position));
        Ok(replies
            .find(|words| words.len() <= MAX_KEYS)
            .ok_or("every move takes too many keys")?
            .join(","))
    }
}

/// Whether a move ends the game before the next can be made.
fn loses(made: Move, rules: &Ruleset, mut position: Position) -> bool {
    let sees_next = position.queue.first().is_some();
    position.play(rules, made).overflowed || (sees_next && position.is_blocked(rules))
}

fn parse<T: FromStr>(key: &str, text: &str) -> Result<T, String> {
    text.parse().map_err(|_| format!("`{key}` cannot be {text:.20}"))
}

fn words(made: Move, rules: &Ruleset, position: &Position) -> Vec<&'static str> {
    if made == Move::Skip {
        return vec!["skip"];
    }
    made.keys(rules, position).into_iter().map(word).collect()
}

fn word(key: Key) -> &'static str {
    match key {
        Key::Left => "left",
        Key::Right => "right",
        Key::TurnLeft => "turnleft",
        Key::TurnRight => "turnright",
        Key::Down => "down",
        Key::Drop => "drop",
        Key::Hold => unreachable!("Block Battle has no hold"),
    }
}
