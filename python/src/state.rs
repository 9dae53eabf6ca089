//! What lies around a game's board, for Python.

use evomino::{Game, Piece, Situation};
use pyo3::prelude::*;

/// It becomes a dict. Each piece is a letter.
#[derive(IntoPyObject)]
pub struct State {
    piece: String,
    queue: String,
    hold: Option<String>,
    clears_in_a_row: u8,
    back_to_back: bool,
    waiting_garbage: u8,
    attack: u64,
}

impl State {
    pub fn of(game: &Game) -> Self {
        let situation = Situation::of(game);
        Self {
            piece: game.piece().to_string(),
            queue: situation.queue.iter().map(Piece::to_string).collect(),
            hold: situation.hold.as_ref().map(Piece::to_string),
            clears_in_a_row: situation.clears_in_a_row,
            back_to_back: situation.back_to_back,
            waiting_garbage: situation.waiting_garbage,
            attack: game.feats().attack,
        }
    }
}

/// A [`Situation`] as a dict, with letters for pieces.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Around {
    queue: String,
    hold: Option<String>,
    clears_in_a_row: u8,
    back_to_back: bool,
    waiting_garbage: u8,
}

impl Around {
    pub fn situation(&self) -> evomino::Result<Situation> {
        let mut situation = Situation::default();
        situation.queue = Piece::queue(&self.queue)?;
        situation.hold = self.hold.as_deref().map(str::parse).transpose()?;
        situation.clears_in_a_row = self.clears_in_a_row;
        situation.back_to_back = self.back_to_back;
        situation.waiting_garbage = self.waiting_garbage;
        Ok(situation)
    }
}

/// What [`State`] has for many games, as flat lists of numbers. A piece is its place in [`Piece::ALL`], and an
/// empty hold is the number after those.
pub fn columns(games: &[Game]) -> [(&'static str, Vec<i64>); 7] {
    let situations: Vec<_> = games.iter().map(Situation::of).collect();
    let each = |number: fn(&Situation) -> i64| situations.iter().map(number).collect();
    let queues = situations.iter().flat_map(|situation| &situation.queue);
    [
        ("piece", games.iter().map(|game| game.piece() as i64).collect()),
        ("queue", queues.map(|&piece| piece as i64).collect()),
        ("hold", each(|game| game.hold.map_or(Piece::ALL.len() as i64, |piece| piece as i64))),
        ("clears_in_a_row", each(|game| game.clears_in_a_row.into())),
        ("back_to_back", each(|game| game.back_to_back.into())),
        ("waiting_garbage", each(|game| game.waiting_garbage.into())),
        ("attack", games.iter().map(|game| game.feats().attack as i64).collect()),
    ]
}
