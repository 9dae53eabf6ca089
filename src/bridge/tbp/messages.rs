//! The messages of both directions, each a line of JSON.

use std::io::{BufRead, Read};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{
    matrix::Matrix,
    moves::{Letter, StatedMove},
};
use crate::game::{Chain, Piece, Randomizer};

/// A `start` takes about 2,200.
const MAX_LINE_BYTES: usize = 1 << 20;
/// The most characters of another program's text that are shown.
const MAX_SHOWN: usize = 200;

/// What a host tells a bot.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum HostMessage {
    /// How pieces are drawn. A bot learns more from `Start`, so it is not read.
    Rules(Option<Randomizer>),
    Start(Situation),
    Suggest,
    Play(StatedMove),
    NewPiece(Piece),
    Stop,
    Quit,
}

/// All that a bot is told of a game.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Situation {
    pub matrix: Matrix,
    /// From the piece in hand.
    pub queue: Vec<Piece>,
    pub hold: Option<Piece>,
    pub chain: Chain,
    /// What is left in the bag after the queue, if pieces come from a bag of seven.
    pub bag: Option<Vec<Piece>>,
}

/// What a bot tells its host.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum BotMessage {
    Info {
        name: String,
        version: String,
    },
    Ready,
    Error {
        reason: String,
    },
    /// From the best. One that cannot be read is `None`, since the host may take a later one.
    Suggestion(Vec<Option<StatedMove>>),
}

/// The next line, or `None` at the end of the input.
pub(super) fn read_line(input: &mut impl BufRead) -> Result<Option<Vec<u8>>, String> {
    let mut line = Vec::new();
    match input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line) {
        Err(cause) => Err(cause.to_string()),
        Ok(0) => Ok(None),
        Ok(1..=MAX_LINE_BYTES) => Ok(Some(line)),
        Ok(_) => Err(format!("a line is longer than {MAX_LINE_BYTES} bytes")),
    }
}

/// Another program's text, made short and safe for a terminal.
pub(super) fn shown(text: &str) -> String {
    let plain = |character: char| if character.is_control() { ' ' } else { character };
    text.trim().chars().take(MAX_SHOWN).map(plain).collect()
}

/// A line that is a JSON object with a `type`.
pub(super) struct Envelope {
    kind: String,
    fields: Value,
}

impl Envelope {
    pub fn open(line: &[u8]) -> Result<Self, String> {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
        let fields: Value =
            serde_json::from_slice(line).map_err(|cause| format!("it is not JSON: {cause}"))?;
        let kind = fields["type"].as_str().ok_or("it is not an object with a `type`")?.into();
        Ok(Self { kind, fields })
    }

    /// A missing field reads as null.
    fn read<T: DeserializeOwned>(&self, path: &str) -> Result<T, String> {
        let value = path.split('.').fold(&self.fields, |value, key| &value[key]);
        T::deserialize(value).map_err(|cause| match value {
            Value::Null => self.fault(path, "it is missing"),
            _ => self.fault(path, &cause.to_string()),
        })
    }

    fn pieces(&self, path: &str) -> Result<Vec<Piece>, String> {
        Ok(self.read::<Vec<Letter>>(path)?.into_iter().map(|Letter(piece)| piece).collect())
    }

    fn text(&self, key: &str) -> String {
        shown(self.fields[key].as_str().unwrap_or_default())
    }

    fn fault(&self, path: &str, problem: &str) -> String {
        format!("`{path}` of `{}`: {}", self.kind, shown(problem))
    }
}

impl HostMessage {
    /// A message of an unknown type is `None`.
    pub fn of(envelope: &Envelope) -> Result<Option<Self>, String> {
        Ok(Some(match envelope.kind.as_str() {
            "rules" => Self::Rules(None),
            "start" => Self::Start(Situation::of(envelope)?),
            "suggest" => Self::Suggest,
            "play" => Self::Play(envelope.read("move")?),
            "new_piece" => Self::NewPiece(envelope.read::<Letter>("piece")?.0),
            "stop" => Self::Stop,
            "quit" => Self::Quit,
            _ => return Ok(None),
        }))
    }

    pub fn to_json(&self) -> Value {
        match self {
            Self::Rules(randomizer) => {
                let randomizer = match randomizer {
                    Some(Randomizer::Bag) => "seven_bag",
                    Some(Randomizer::Uniform) => "uniform",
                    _ => "unknown",
                };
                json!({"type": "rules", "randomizer": randomizer})
            }
            Self::Start(situation) => situation.to_json(),
            Self::Suggest => json!({"type": "suggest"}),
            Self::Play(stated) => json!({"type": "play", "move": stated}),
            Self::NewPiece(piece) => json!({"type": "new_piece", "piece": Letter(*piece)}),
            Self::Stop => json!({"type": "stop"}),
            Self::Quit => json!({"type": "quit"}),
        }
    }
}

impl Situation {
    fn of(envelope: &Envelope) -> Result<Self, String> {
        let has_bag = envelope.fields["randomizer"]["type"] == "seven_bag";
        Ok(Self {
            matrix: Matrix::of_cells(&envelope.read::<Vec<_>>("board")?)
                .map_err(|problem| envelope.fault("board", &problem))?,
            queue: envelope.pieces("queue")?,
            hold: envelope.read::<Option<Letter>>("hold")?.map(|Letter(piece)| piece),
            chain: Chain {
                clears: envelope.read::<u64>("combo")?.try_into().unwrap_or(u8::MAX),
                back_to_back: envelope.read("back_to_back")?,
            },
            bag: has_bag.then(|| envelope.pieces("randomizer.bag_state")).transpose()?,
        })
    }

    fn to_json(&self) -> Value {
        let letters = |pieces: &[Piece]| pieces.iter().copied().map(Letter).collect::<Vec<_>>();
        let randomizer = match &self.bag {
            Some(bag) => json!({"type": "seven_bag", "bag_state": letters(bag)}),
            None => json!({"type": "unknown"}),
        };
        json!({
            "type": "start",
            "hold": self.hold.map(Letter),
            "queue": letters(&self.queue),
            "combo": self.chain.clears,
            "back_to_back": self.chain.back_to_back,
            "randomizer": randomizer,
            "board": self.matrix.cells(),
        })
    }
}

impl BotMessage {
    /// A message of an unknown type is `None`.
    pub fn of(envelope: &Envelope) -> Result<Option<Self>, String> {
        Ok(Some(match envelope.kind.as_str() {
            "info" => Self::Info { name: envelope.text("name"), version: envelope.text("version") },
            "ready" => Self::Ready,
            "error" => Self::Error { reason: envelope.text("reason") },
            "suggestion" => {
                let moves = envelope.read::<Vec<Value>>("moves")?.into_iter();
                Self::Suggestion(moves.map(|stated| serde_json::from_value(stated).ok()).collect())
            }
            _ => return Ok(None),
        }))
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Info { .. } => "info",
            Self::Ready => "ready",
            Self::Error { .. } => "error",
            Self::Suggestion(_) => "suggestion",
        }
    }

    pub fn to_json(&self) -> Value {
        let kind = self.kind();
        match self {
            Self::Info { name, version } => json!({
                "type": kind, "name": name, "version": version, "author": "evomino", "features": [],
            }),
            Self::Ready => json!({"type": kind}),
            Self::Error { reason } => json!({"type": kind, "reason": reason}),
            Self::Suggestion(moves) => json!({"type": kind, "moves": moves}),
        }
    }
}
