//! What the page may ask, and the envelope of every answer.

use serde::Deserialize;
use serde_json::{Value, json};

use super::recipe::{Order, Recipe};
use crate::{Error, Result, game::Key};

/// Room for the largest built-in model, twice over.
pub(super) const MAX_MESSAGE_BYTES: usize = 8 << 20;

/// A message of the page. Its `to` names the part that answers, and its `ask` the question.
#[derive(Deserialize)]
#[serde(tag = "to", rename_all = "snake_case")]
pub(super) enum Message {
    Studio(StudioAsk),
    Workshop(WorkshopAsk),
}

/// What is answered at once. A model is the text of its file, and a seed is text too, since it has
/// more digits than the page's numbers. A `slot` is the page's own name for a show or a bout.
#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub(super) enum StudioAsk {
    Catalogue,
    Settings { recipe: Recipe },
    Builtin { name: String },
    Read { model: String },
    Crowd { slot: String, models: Vec<String>, seed: String, cap: u64 },
    Star { slot: String, model: String, seed: String, cap: u64 },
    Advance { slot: String, beats: u32, pieces: u32 },
    Bout { slot: String, model: String, seed: String, is_match: bool },
    Play { slot: String, presses: Vec<Key>, milliseconds: u32, hint: bool },
}

/// What concerns training. A `folder` is one that `Runs` lists.
#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub(super) enum WorkshopAsk {
    /// A run pauses once it has finished `until` generations.
    Start {
        order: Order,
        until: Option<u64>,
    },
    Pace {
        job: u64,
        until: Option<u64>,
    },
    Stop {
        job: u64,
    },
    News {
        job: u64,
        since: usize,
    },
    /// The next step of a browser's job, which has no thread to take it on.
    Step,
    Runs,
    Open {
        folder: String,
    },
    Continue {
        folder: String,
        more: u64,
    },
    Curves {
        folder: String,
    },
}

/// Reads a message, and wraps its answer as `{"answer": …}` or `{"error": "…"}`.
pub(super) fn reply(text: &str, answer: impl FnOnce(Message) -> Result<Value>) -> String {
    let message = match text.len() {
        ..=MAX_MESSAGE_BYTES => serde_json::from_str(text)
            .map_err(|cause| Error::Input(format!("this is no message of the lab: {cause}"))),
        _ => Err(too_large()),
    };
    match message.and_then(answer) {
        Ok(answer) => json!({ "answer": answer }),
        Err(error) => json!({ "error": error.to_string() }),
    }
    .to_string()
}

pub(super) fn too_large() -> Error {
    Error::Input(format!("the lab takes at most {} MB at once", MAX_MESSAGE_BYTES >> 20))
}
