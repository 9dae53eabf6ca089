//! An experiment as a page or a link gives it: a preset or a text, and the knobs that were turned.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    Error, Result,
    error::Invalid,
    experiment::{Author, Experiment, preset_text},
    settings::{Document, Override},
    study::{Study, StudyBuilder},
};

const FIRST_PRESET: &str = "neuro";
const MAX_SEEDS: usize = 100;

/// It can name no file, since a link may come from anyone.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Recipe {
    preset: Option<String>,
    /// An experiment file, which takes the preset's place.
    text: Option<String>,
    /// By name, as they were typed.
    knobs: BTreeMap<String, String>,
}

/// Some work that the page asks for.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Order {
    Run(Recipe),
    Race { sides: [Recipe; 2], seeds: usize },
}

/// An [`Order`] that has been checked.
pub(super) enum Work {
    Run(Box<Experiment>),
    Race(Study),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Number,
    /// Numbers with commas between.
    Layers,
    /// Names with commas between.
    Features,
}

#[derive(Serialize)]
struct Knob {
    name: &'static str,
    label: &'static str,
    help: &'static str,
    kind: Kind,
    /// It sets the first of these that the experiment has.
    #[serde(skip)]
    keys: &'static [&'static str],
}

const KNOBS: [Knob; 9] = [
    Knob {
        name: "population",
        label: "Population",
        help: "How many players compete in each generation.",
        kind: Kind::Number,
        keys: &["evolution.population"],
    },
    Knob {
        name: "mutation",
        label: "Mutation",
        help: "Each weight's chance to change, or a step size.",
        kind: Kind::Number,
        keys: &[
            "evolution.ga.mutation_rate",
            "evolution.neat.mutation_scale",
            "evolution.nsga2.mutation_rate",
            "evolution.cma_es.sigma",
            "evolution.cr_fm_nes.sigma",
            "evolution.openai_es.sigma",
            "evolution.map_elites.sigma",
        ],
    },
    Knob {
        name: "hidden",
        label: "Hidden units",
        help: "0 is a weighted sum. Two layers are 8, 4.",
        kind: Kind::Layers,
        keys: &["player.hidden"],
    },
    Knob {
        name: "lookahead",
        label: "Lookahead",
        help: "1 also tries the next piece: stronger, but slower.",
        kind: Kind::Number,
        keys: &["player.lookahead"],
    },
    Knob {
        name: "width",
        label: "Board width",
        help: "Columns to fill for a line.",
        kind: Kind::Number,
        keys: &["game.width"],
    },
    Knob {
        name: "height",
        label: "Board height",
        help: "A low board is harder, and trains faster.",
        kind: Kind::Number,
        keys: &["game.height"],
    },
    Knob {
        name: "generations",
        label: "Generations",
        help: "Rounds of playing, selecting and breeding.",
        kind: Kind::Number,
        keys: &["training.generations"],
    },
    Knob {
        name: "seed",
        label: "Seed",
        help: "The same seed repeats a run exactly.",
        kind: Kind::Number,
        keys: &["seed"],
    },
    Knob {
        name: "features",
        label: "Features",
        help: "What a player sees of the board after a move.",
        kind: Kind::Features,
        keys: &["player.features"],
    },
];

impl Knob {
    fn named(name: &str) -> Result<&'static Self> {
        let found = KNOBS.iter().find(|knob| knob.name == name);
        found.ok_or_else(|| Error::Input(format!("there is no knob named `{name}`")))
    }

    fn key_in(&self, settings: &Document) -> Option<&'static str> {
        self.keys.iter().copied().find(|key| settings.get(key).is_some())
    }

    fn turned_to(&self, typed: &str, settings: &Document) -> Result<Vec<Override>> {
        let idle = || Error::Input(format!("these settings have no use for the {}", self.name));
        let key = self.key_in(settings).ok_or_else(idle)?;
        let items = || typed.split([',', ' ']).filter(|item| !item.is_empty()).collect::<Vec<_>>();
        Override::parse(&match self.kind {
            Kind::Number => format!("{key}={typed}"),
            Kind::Layers if items() == ["0"] => format!("{key}=[]"),
            Kind::Layers | Kind::Features => format!("{key}=[{}]", items().join(", ")),
        })
    }

    /// Its position, as it would be typed.
    fn text_of(value: &Value) -> String {
        match value {
            Value::Array(items) if items.is_empty() => "0".into(),
            Value::Array(items) => items.iter().map(Self::text_of).collect::<Vec<_>>().join(", "),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        }
    }
}

/// Every knob, with its key and its position in `experiment`. One that cannot act has neither.
pub(super) fn knobs_of(experiment: &Experiment) -> Result<Vec<Value>> {
    let settings = Document::of(experiment, &experiment.name)?;
    let describe = |knob: &Knob| {
        let mut described = json!(knob);
        let key = knob.key_in(&settings);
        described["key"] = json!(key);
        described["value"] = json!(key.and_then(|key| settings.get(key)).map(Knob::text_of));
        described
    };
    Ok(KNOBS.iter().map(describe).collect())
}

impl Recipe {
    /// What a newcomer starts with.
    pub fn first() -> Self {
        Self { preset: Some(FIRST_PRESET.into()), ..Self::default() }
    }

    /// Linear against neural, on a board low enough for many seeds.
    pub fn first_race() -> Value {
        let side = |preset| json!({ "preset": preset, "knobs": { "height": "8" } });
        json!({ "sides": [side("linear"), side(FIRST_PRESET)], "seeds": 10 })
    }

    pub fn experiment(&self) -> Result<Experiment> {
        // The page has no `--set` to blame.
        self.read().map_err(|error| {
            Error::Input(error.to_string().replace(" with --set", "").replace("--set ", ""))
        })
    }

    fn read(&self) -> Result<Experiment> {
        let preset = self.preset.as_deref().unwrap_or(FIRST_PRESET);
        let (document, author) = match &self.text {
            Some(text) => (Document::from_toml(text, "the experiment")?, Author::User),
            None => (Document::from_toml(preset_text(preset)?, preset)?, Author::Preset),
        };
        let plain = Experiment::self_contained(document.clone(), author, &[])?;
        let (settings, mut overrides) = (Document::of(&plain, preset)?, Vec::new());
        for (name, typed) in &self.knobs {
            overrides.extend(Knob::named(name)?.turned_to(typed, &settings)?);
        }
        if overrides.is_empty() {
            return Ok(plain);
        }
        Experiment::self_contained(document, author, &overrides)
    }
}

impl Order {
    pub fn check(&self) -> Result<Work> {
        let (sides, seeds) = match self {
            Self::Run(recipe) => return Ok(Work::Run(Box::new(recipe.experiment()?))),
            Self::Race { sides, seeds } => (sides, *seeds),
        };
        Invalid::unless_in("seeds", seeds, 1..=MAX_SEEDS)?;
        let [a, b] = [sides[0].experiment()?, sides[1].experiment()?];
        let names = match a.name == b.name {
            true => ["A", "B"].map(|side| format!("{} {side}", a.name)),
            false => [a.name.clone(), b.name.clone()],
        };
        let study = StudyBuilder::default().seeds(seeds).set(&format!("first_seed={}", a.seed));
        study.arm(&names[0], a).arm(&names[1], b).build().map(Work::Race)
    }
}
