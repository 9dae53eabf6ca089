//! A game in progress, as text.

use serde::{Deserialize, Serialize};

use super::{Board, Chain, Drawn, Feats, Game, Memory, Position, Queue, Rules, Streak, state::End};
use crate::{Error, Result, json, random::Stream};

/// Format 2 added `modern`.
const FORMAT: u32 = 2;
/// No game comes near this tally, and none can overflow from it.
const MAX_TALLY: u64 = 1 << 62;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    format: u32,
    game: Rules,
    /// From the left, each with the floor as its lowest bit.
    columns: Vec<u32>,
    /// The rows that solid ones have left.
    height: u8,
    piece: String,
    preview: String,
    streak: SavedStreak,
    level: u8,
    stream: Stream,
    /// The randomizer before the piece in hand was drawn, before the preview, and after it.
    memories: [Memory; 3],
    end: Option<End>,
    lines: u64,
    score: u64,
    pieces: u64,
    #[serde(default)]
    modern: SavedModern,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedModern {
    /// The previews after the first, each with the randomizer after it.
    later: Vec<(String, Memory)>,
    hold: Option<String>,
    clears_in_a_row: u8,
    back_to_back: bool,
    waiting: u8,
    garbage_seed: u64,
    feats: Feats,
}

/// A [`Streak`] as it is stored, without its chain, so that the engine's own may change.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedStreak {
    last_clear: u8,
    combo: u8,
    skips: u8,
}

impl From<Streak> for SavedStreak {
    fn from(Streak { last_clear, combo, skips, chain: _ }: Streak) -> Self {
        Self { last_clear, combo, skips }
    }
}

impl From<SavedStreak> for Streak {
    fn from(SavedStreak { last_clear, combo, skips }: SavedStreak) -> Self {
        Self { last_clear, combo, skips, chain: Chain::default() }
    }
}

impl Game {
    /// The whole game, with the pieces to come.
    ///
    /// ```
    /// use evomino::{Game, Rules};
    ///
    /// let mut game = Game::new(&Rules::default(), 7)?;
    /// let mut copy = Game::from_json(&game.to_json())?;
    /// assert_eq!(game.play_nth(3)?, copy.play_nth(3)?);
    /// assert_eq!((game.board(), game.preview()), (copy.board(), copy.preview()));
    /// # Ok::<(), evomino::Error>(())
    /// ```
    pub fn to_json(&self) -> String {
        let Position {
            board,
            piece,
            memory,
            queue,
            hold,
            streak,
            waiting,
            level,
            lines,
            score,
            pieces,
        } = self.position;
        let queue: Vec<_> = queue.iter().collect();
        let (next, later) = queue.split_first().expect("a game always shows a preview");
        let columns = &board.columns()[..board.width().into()];
        let saved = Saved {
            format: FORMAT,
            game: self.written,
            columns: columns.iter().map(|column| column.reverse_bits()).collect(),
            height: board.height(),
            piece: piece.to_string(),
            preview: next.piece.to_string(),
            streak: streak.into(),
            level,
            stream: self.stream.clone(),
            memories: [self.earlier, memory, next.memory],
            end: self.end,
            lines,
            score,
            pieces,
            modern: SavedModern {
                later: later.iter().map(|drawn| (drawn.piece.to_string(), drawn.memory)).collect(),
                hold: hold.map(|piece| piece.to_string()),
                clears_in_a_row: streak.chain.clears,
                back_to_back: streak.chain.back_to_back,
                waiting,
                garbage_seed: self.garbage_seed,
                feats: self.feats,
            },
        };
        json::compact(&saved).expect("a game has only strings for keys")
    }

    /// Reads what [`Self::to_json`] wrote.
    pub fn from_json(text: &str) -> Result<Self> {
        let damaged = |how: &str| Error::Input(format!("the saved game is damaged: {how}"));
        let unreadable = |cause: serde_json::Error| damaged(&cause.to_string());
        let value: serde_json::Value = serde_json::from_str(text).map_err(unreadable)?;
        if !(1..=FORMAT).any(|format| value["format"] == format) {
            let format = &value["format"];
            return Err(Error::Input(format!(
                "the saved game has format {format}, and this version reads up to {FORMAT}"
            )));
        }
        let saved = Saved::deserialize(value).map_err(unreadable)?;
        let Saved { game: written, level, memories, end, lines, score, pieces, modern, .. } = saved;
        let rules = written.resolve().map_err(|invalid| invalid.within("game"))?;
        if saved.columns.len() != usize::from(rules.width) || saved.height > rules.height {
            return Err(damaged("its board is not the size that its rules give"));
        }
        let columns: Vec<u32> = saved.columns.iter().map(|column| column.reverse_bits()).collect();
        let board = Board::of_columns(&columns, saved.height);
        let has_full_row = columns.iter().fold(!0, |full, column| full & column) != 0;
        let is_possible = (end.is_some() || !board.overflows(rules.end.top_out) && !has_full_row)
            && memories
                .iter()
                .chain(modern.later.iter().map(|(_, memory)| memory))
                .all(|memory| memory.0 < 1 << 7)
            && modern.later.len() + 1 == usize::from(rules.queue.previews)
            && (rules.queue.has_hold || modern.hold.is_none())
            && score <= rules.points.highest().min(MAX_TALLY)
            && [
                lines,
                pieces,
                modern.feats.attack,
                modern.feats.t_spins,
                modern.feats.perfect_clears,
            ]
            .iter()
            .all(|&count| count <= MAX_TALLY);
        if !is_possible {
            return Err(damaged("no game comes to this state"));
        }
        let [earlier, memory, last] = memories;
        let mut queue = Queue::of(Drawn { piece: saved.preview.parse()?, memory: last });
        for (piece, memory) in modern.later {
            queue.push(Drawn { piece: piece.parse()?, memory });
        }
        let chain = Chain { clears: modern.clears_in_a_row, back_to_back: modern.back_to_back };
        let position = Position {
            board,
            piece: saved.piece.parse()?,
            memory,
            queue,
            hold: modern.hold.map(|piece| piece.parse()).transpose()?,
            streak: Streak { chain, ..saved.streak.into() },
            waiting: modern.waiting,
            level,
            lines,
            score,
            pieces,
        };
        let SavedModern { garbage_seed, feats, .. } = modern;
        Ok(Self {
            written,
            rules,
            position,
            stream: saved.stream,
            earlier,
            garbage_seed,
            feats,
            end,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Randomizer;

    #[test]
    fn a_game_that_is_saved_at_every_move_goes_as_one_that_never_is() {
        let bag = Rules { pieces: Randomizer::Bag, ..Rules::default() };
        let modern = Rules { garbage_rate: 0.1, ..Rules::modern() };
        for rules in [bag, bag.on_the_nes(), Rules::block_battle(), modern] {
            let mut game = Game::start(&rules, 5);
            let mut saved = game.clone();
            while !game.is_over() {
                let lowest = |(_, board): &(usize, Board)| board.aggregate_height();
                let afterstates = game.afterstates().into_iter().enumerate();
                let (index, _) = afterstates.min_by_key(lowest).unwrap();
                game.play(game.moves()[index]).unwrap();
                saved.play_nth(index).unwrap();
                saved = Game::from_json(&saved.to_json()).unwrap();
                assert_eq!(format!("{saved:?}"), format!("{game:?}"));
            }
            assert!(game.lines() > 0);
        }
    }

    #[test]
    fn an_impossible_game_is_refused() {
        let text = Game::start(&Rules::default(), 0).to_json();
        for (old, new, message) in [
            ("\"format\":2", "\"format\":3", "has format 3"),
            ("\"columns\":[0,", "\"columns\":[", "not the size"),
            ("\"columns\":[0,", "\"columns\":[2000000,", "no game comes"),
            ("\"memories\":[0,", "\"memories\":[128,", "no game comes"),
            ("}", "", "is damaged"),
        ] {
            let error = Game::from_json(&text.replace(old, new)).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
