//! The questions that are answered at once, in the same way under either carrier.

use std::collections::VecDeque;

use serde_json::{Value, json};

use super::{
    bout::Bout,
    herald::MOST_SHOWN,
    message::{MAX_MESSAGE_BYTES, StudioAsk},
    recipe::{Recipe, knobs_of},
    show::{Crowd, Star},
};
use crate::{
    Error, Result,
    error::Invalid,
    experiment::{Experiment, PRESET_GROUPS},
    features::Feature,
    game::Match,
    player::Model,
    replay::Layout,
    report::wording::{self, counted},
    settings::Document,
};

const FIRST_RIVAL: &str = "dt-20";
const FIRST_OPPONENT: &str = "evolved-modern";
/// A page has three. The one that was used longest ago makes way for a new one.
const MOST_SLOTS: usize = 24;
/// So that no answer takes long.
const MOST_STEPS: u32 = 100;

pub(super) struct Studio {
    /// Refuses what the carrier cannot train.
    check_size: fn(&Experiment) -> Result<()>,
    slots: VecDeque<(String, Act)>,
}

enum Act {
    Crowd(Crowd),
    Star(Box<Star>),
    Bout(Box<Bout>),
}

impl Studio {
    pub fn new(check_size: fn(&Experiment) -> Result<()>) -> Self {
        Self { check_size, slots: VecDeque::new() }
    }

    pub fn answer(&mut self, ask: StudioAsk) -> Result<Value> {
        match ask {
            StudioAsk::Catalogue => catalogue(),
            StudioAsk::Settings { recipe } => self.settings(&recipe.experiment()?),
            StudioAsk::Builtin { name } => {
                let missing =
                    || Error::Input(format!("the built-in model `{name}` is not to be had"));
                Ok(describe(&Model::builtin(&name).ok_or_else(missing)?))
            }
            StudioAsk::Read { model } => Ok(describe(&read_model(&model)?)),
            StudioAsk::Crowd { slot, models, seed, cap } => {
                Invalid::unless_in("models", models.len(), 1..=MOST_SHOWN)?;
                let models = models.iter().map(|text| read_model(text));
                let models = models.collect::<Result<Vec<_>>>()?;
                let crowd = Crowd::new(&models, read_seed(&seed)?, cap);
                Ok(self.open(slot, &models[0], Act::Crowd(crowd)))
            }
            StudioAsk::Star { slot, model, seed, cap } => {
                let model = read_model(&model)?;
                let star = Star::new(&model, read_seed(&seed)?, cap);
                Ok(self.open(slot, &model, Act::Star(Box::new(star))))
            }
            StudioAsk::Bout { slot, model, seed, is_match } => {
                let model = read_model(&model)?;
                let bout = Bout::new(&model, read_seed(&seed)?, is_match)?;
                Ok(self.open(slot, &model, Act::Bout(Box::new(bout))))
            }
            StudioAsk::Advance { slot, beats, pieces } => {
                Invalid::unless_in("steps", beats.max(pieces), 0..=MOST_STEPS)?;
                Ok(match self.find(&slot) {
                    Some(Act::Crowd(crowd)) => crowd.advance(pieces),
                    Some(Act::Star(star)) => star.advance(beats, pieces),
                    _ => Value::Null,
                })
            }
            StudioAsk::Play { slot, presses, milliseconds, hint } => {
                Invalid::unless_in("presses", presses.len(), 0..=MOST_STEPS as usize)?;
                Ok(match self.find(&slot) {
                    Some(Act::Bout(bout)) => bout.play(&presses, milliseconds, hint),
                    _ => Value::Null,
                })
            }
        }
    }

    fn settings(&self, experiment: &Experiment) -> Result<Value> {
        let weights = counted(experiment.weight_count() as u64, "weight");
        Ok(json!({
            "name": experiment.name,
            "summary": format!("{}, {weights}", wording::capitalised(&wording::player(experiment))),
            "text": experiment.to_toml()?,
            "knobs": knobs_of(experiment)?,
            "layout": Layout::of(&experiment.game),
            "warnings": experiment.warnings(),
            "refusal": (self.check_size)(experiment).err().map(|error| error.to_string()),
        }))
    }

    /// Puts `act` in a slot, and says how its boards are laid out.
    fn open(&mut self, slot: String, model: &Model, act: Act) -> Value {
        self.slots.retain(|(name, _)| *name != slot);
        self.slots.truncate(MOST_SLOTS - 1);
        self.slots.push_front((slot, act));
        json!(Layout::of(model.rules()))
    }

    /// `None` if it has made way, which the page is told by an answer of null.
    fn find(&mut self, slot: &str) -> Option<&mut Act> {
        let place = self.slots.iter().position(|(name, _)| name == slot)?;
        let found = self.slots.remove(place)?;
        self.slots.push_front(found);
        self.slots.front_mut().map(|(_, act)| act)
    }
}

fn catalogue() -> Result<Value> {
    let mut presets = Vec::new();
    for (group, members) in PRESET_GROUPS {
        for (name, text) in *members {
            let description = Document::from_toml(text, name)?.remove("description");
            presets.push(json!({ "name": name, "description": description, "group": group }));
        }
    }
    let feature = |it: &Feature| json!({ "name": it.name(), "description": it.description() });
    Ok(json!({
        "version": env!("CARGO_PKG_VERSION"),
        "presets": presets,
        "features": Feature::ALL.iter().map(feature).collect::<Vec<_>>(),
        "models": Model::builtin_names().collect::<Vec<_>>(),
        "recipe": Recipe::first(),
        "race": Recipe::first_race(),
        "rival": FIRST_RIVAL,
        "opponent": FIRST_OPPONENT,
        "crowd": MOST_SHOWN,
        "max_bytes": MAX_MESSAGE_BYTES,
    }))
}

fn describe(model: &Model) -> Value {
    json!({
        "name": model.name(),
        "description": model.description(),
        "rules": model.rules().to_string(),
        "has_matches": Match::suits(model.rules()).is_ok(),
        "model": json!(model).to_string(),
    })
}

/// A model file in either syntax. One that lacks its scorer's code is refused, since it would play blind.
fn read_model(text: &str) -> Result<Model> {
    let text = text.trim_start_matches('\u{feff}');
    let model = Model::from_document(&match text.trim_start().starts_with('{') {
        true => Document::from_json(text, "the model")?,
        false => Document::from_toml(text, "the model")?,
    })?;
    model.check_scorer().map(|()| model)
}

fn read_seed(text: &str) -> Result<u64> {
    let problem = || Error::Input(format!("a seed is a whole number from 0 to {}", u64::MAX));
    text.trim().parse().map_err(|_| problem())
}
