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
    game::{Board, Fumen, Piece, Position},
    player::{Explanation, Model, Reasoner, Situation},
    settings::{read_standard_input, read_text},
};

const MAX_BOARD_BYTES: u64 = 1 << 16;

/// Review a move: draw the best placements, and say which features decide between them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  evomino explain dellacherie --board board.txt --piece T
  evomino explain dt-20 --board board.txt --piece T --move 4,2
  evomino explain evolved-modern --board v115@HhB8HeA8CeH8AeG8JeAgH --piece S --hold T --next ZIOLJ")]
pub(super) struct Args {
    /// A built-in model (see `evomino models`), a model file or a run folder
    model: PathBuf,
    /// A file with rows of `.` and `#`, or of numbers with 0 for empty, top row first; rows left out
    /// at the top are empty. Or a fumen, bare or within an address. Or `-` for the standard input
    #[arg(long, value_name = "BOARD")]
    board: PathBuf,
    /// The piece to place: I, J, L, O, S, T or Z
    #[arg(long, value_name = "P")]
    piece: Piece,
    /// The next piece or a queue such as TSZIO, for a player with lookahead or an empty hold
    #[arg(long, value_name = "QUEUE")]
    next: Option<Queue>,
    /// The piece in the hold
    #[arg(long, value_name = "P")]
    hold: Option<Piece>,
    /// How many of the last moves in a row have cleared lines
    #[arg(long, value_name = "N", default_value_t = 0)]
    clears_in_a_row: u8,
    /// The last clear was a tetris or a spin
    #[arg(long)]
    back_to_back: bool,
    /// The rows of garbage that are about to rise, in modern Tetris
    #[arg(long, value_name = "N", default_value_t = 0)]
    waiting_garbage: u8,
    /// Your own move: its leftmost column from 1, its clockwise turns, and for a tuck its lowest
    /// row. Begin with `hold,` for a move through the hold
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
        let situation = Situation {
            queue: self.next.clone().map_or(Vec::new(), |queue| queue.0),
            hold: self.hold,
            clears_in_a_row: self.clears_in_a_row,
            back_to_back: self.back_to_back,
            waiting_garbage: self.waiting_garbage,
        };
        situation.check(&model.game.parts())?;
        let (source, text) = self.read_board()?;
        let explanation = Board::parse(&text, &model.game)
            .and_then(|board| model.explain_in(&board, self.piece, &situation))
            .map_err(|problem| Error::Input(format!("{source}: {problem}")))?;
        if let Ok(Fumen { pages: pages @ 2.., .. }) = Fumen::read(&text) {
            output::note(&format!("note: this is the first of the fumen's {pages} pages"));
        }
        if let Some(note) = note_on_queue(&model, &situation, &explanation.position) {
            output::note(&format!("note: {note}"));
        }

        let own = self.own_move.map(|own| own.among(&explanation)).transpose()?;
        if !self.format.json {
            return output::print(&review(&model, &explanation, own));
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

    /// What errors call the board, and its text.
    fn read_board(&self) -> Result<(String, String)> {
        let given = self.board.to_string_lossy().into_owned();
        if given == "-" {
            Ok(("the standard input".into(), read_standard_input(MAX_BOARD_BYTES)?))
        } else if Fumen::is_in(&given) && !self.board.exists() {
            Ok(("--board".into(), given))
        } else {
            Ok((given, read_text(&self.board, MAX_BOARD_BYTES)?))
        }
    }
}

/// Says so if the player uses another number of the next pieces than it is given.
fn note_on_queue(model: &Model, situation: &Situation, position: &Position) -> Option<String> {
    let for_hold = position.spare_previews(&model.game.parts());
    let used = (model.strategy.previews_seen() + for_hold).min(model.game.previews);
    Some(match (situation.queue.len(), usize::from(used)) {
        (given, used) if given == used => return None,
        (_, 0) => "this player has no lookahead to use --next".into(),
        (0, _) if model.strategy.sees_preview() => {
            "without --next, this player cannot look ahead".into()
        }
        (0, _) => "without --next or --hold, this player cannot use the hold".into(),
        (given, used) => {
            format!("this player uses {used} of the next pieces, and --next has {given}")
        }
    })
}

/// Letters, the next piece first.
#[derive(Clone)]
struct Queue(Vec<Piece>);

impl FromStr for Queue {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Piece::queue(text).map(Self)
    }
}

/// A move as a person names it. Columns and rows count from 1.
#[derive(Clone, Copy)]
enum OwnMove {
    Skip,
    At { by_hold: bool, column: u8, turns: u8, row: Option<u8> },
}

impl FromStr for OwnMove {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_lowercase();
        let after_hold = text.strip_prefix("hold,");
        let numbers =
            after_hold.unwrap_or(&text).split(',').map(|part| part.trim().parse::<u8>().ok());
        match numbers.collect::<Option<Vec<_>>>().as_deref() {
            _ if text == "skip" => Ok(Self::Skip),
            Some(&[column @ 1..=u8::MAX, ref rest @ ..]) if rest.len() <= 2 => Ok(Self::At {
                by_hold: after_hold.is_some(),
                column,
                turns: rest.first().copied().unwrap_or(0),
                row: rest.get(1).copied(),
            }),
            _ => Err("write COLUMN,TURNS such as 4,1; the leftmost column is 1"),
        }
    }
}

impl OwnMove {
    /// Its index. Without a row, it is the highest of its column, where a plain drop lands. A place
    /// with several kinds of spin gives the best.
    fn among(self, explanation: &Explanation) -> Result<usize> {
        let position = &explanation.position;
        let mut moves = explanation.placements.iter().map(|explained| explained.made);
        let found = moves.position(|made| match (self, made.placement()) {
            (Self::At { by_hold, column, turns, row }, Some(at)) => {
                let distinct = at.piece.distinct_rotations();
                by_hold == position.needs_hold(made)
                    && (at.x + 1, at.turns % distinct) == (column, turns % distinct)
                    && row.is_none_or(|row| row == at.y + 1)
            }
            (own, placement) => matches!(own, Self::Skip) && placement.is_none(),
        });
        let problem = match self {
            Self::At { by_hold: true, .. } => "the hold gives no such move".into(),
            _ => format!("this {} has no such move", position.piece),
        };
        let advice = "name the leftmost column that it fills; without --move, every move is listed";
        found.ok_or_else(|| Error::Input(format!("--move: {problem}; {advice}")))
    }
}
