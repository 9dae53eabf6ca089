//! `evomino explain`.

use std::{path::PathBuf, str::FromStr};

use serde_json::{Value, json};

use super::{
    args::{Format, ModelChoice},
    output,
    review::{rank, review},
};
use crate::{
    Error, Result,
    game::{Board, Piece},
    player::{Explanation, Reasoner},
    settings::read_text,
};

const MAX_BOARD_BYTES: u64 = 1 << 16;

/// Review a move: draw the best placements, and say which features decide between them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino explain dellacherie --board board.txt --piece T
  evomino explain dt-20 --board board.txt --piece T --move 4,2")]
pub(super) struct Args {
    /// A built-in model (see `evomino models`), a model file or a run folder
    model: PathBuf,
    /// Rows of `.` and `#`, or of numbers with 0 for empty, top row first; rows left out at the top are empty
    #[arg(long, value_name = "FILE")]
    board: PathBuf,
    /// The piece to place: I, J, L, O, S, T or Z
    #[arg(long, value_name = "P")]
    piece: Piece,
    /// The next piece, for a player with lookahead
    #[arg(long, value_name = "P")]
    next: Option<Piece>,
    /// Your own move: its leftmost column from 1, its clockwise turns, and for a tuck its lowest row
    #[arg(long = "move", value_name = "COLUMN,TURNS[,ROW]")]
    own_move: Option<OwnMove>,
    #[command(flatten)]
    choice: ModelChoice,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn execute(self) -> Result<()> {
        let model = self.choice.load(&self.model)?;
        let explanation = Board::parse(&read_text(&self.board, MAX_BOARD_BYTES)?, &model.game)
            .and_then(|board| Ok((board, model.explain(&board, self.piece, self.next)?)));
        let (board, explanation) = explanation
            .map_err(|problem| Error::Input(format!("{}: {problem}", self.board.display())))?;
        match (model.strategy.sees_preview(), self.next) {
            (true, None) => output::note("note: without --next, this player cannot look ahead"),
            (false, Some(_)) => output::note("note: this player has no lookahead to use --next"),
            _ => {}
        }

        let own = self.own_move.map(|own| own.among(&explanation, self.piece)).transpose()?;
        if !self.format.json {
            return output::print(&review(&model, &board, &explanation, own));
        }
        let mut json = json!(explanation);
        if let Some(index) = own {
            let moves = [explanation.chosen, index].map(|index| &explanation.placements[index]);
            let reasons = Reasoner::new(&model).compare(&explanation, &moves);
            let effects: Value =
                reasons.rows.into_iter().map(|row| (row.name, row.effects[1])).collect();
            json["move"] = json!({
                "index": index,
                "rank": rank(&explanation, index),
                "gap": reasons.rivals[1].gap,
                "effects": effects,
            });
        }
        output::print_json(&json)
    }
}

/// A move as a person names it. Columns and rows count from 1.
#[derive(Clone, Copy)]
enum OwnMove {
    Skip,
    At { column: u8, turns: u8, row: Option<u8> },
}

impl FromStr for OwnMove {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Option<Vec<u8>> = text.split(',').map(|it| it.trim().parse().ok()).collect();
        match numbers.as_deref() {
            _ if text.trim().eq_ignore_ascii_case("skip") => Ok(Self::Skip),
            Some(&[column @ 1..=u8::MAX, ref rest @ ..]) if rest.len() <= 2 => Ok(Self::At {
                column,
                turns: rest.first().copied().unwrap_or(0),
                row: rest.get(1).copied(),
            }),
            _ => Err("write COLUMN,TURNS such as 4,1; the leftmost column is 1"),
        }
    }
}

impl OwnMove {
    /// Its index. Without a row, it is the highest of its column, where a plain drop lands.
    fn among(self, explanation: &Explanation, piece: Piece) -> Result<usize> {
        let mut moves = explanation.placements.iter().map(|it| it.made.placement());
        let found = moves.position(|placement| match (self, placement) {
            (Self::At { column, turns, row }, Some(at)) => {
                (at.x + 1, at.turns % piece.distinct_rotations())
                    == (column, turns % piece.distinct_rotations())
                    && row.is_none_or(|row| row == at.y + 1)
            }
            (own, placement) => matches!(own, Self::Skip) && placement.is_none(),
        });
        let advice = "name the leftmost column that it fills; without --move, every move is listed";
        found
            .ok_or_else(|| Error::Input(format!("--move: this {piece} has no such move; {advice}")))
    }
}
