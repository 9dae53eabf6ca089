//! What members are rewarded for, and what players are judged by.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{
    measure::{Quantity, Statistic},
    settings::{canonical, nearest},
};

const MAX_OBJECTIVES: usize = 8;

/// What a member is rewarded for, as `fitness.objective` names it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum ObjectiveKind {
    /// One or more formulas over the statistics of its games.
    Games(Vec<Quantity>),
    /// The logarithm of the lines per game that multilevel splitting estimates.
    Splitting,
    /// The share of matches won against the previous generation's leader. A draw is half a win.
    Wins,
    /// Minus the mean amount by which the teacher values a member's move below the best one.
    Regret,
}

impl ObjectiveKind {
    const WORDS: [(&str, Self); 3] =
        [("splitting", Self::Splitting), ("wins", Self::Wins), ("regret", Self::Regret)];

    /// The unit of its fitness, for an axis or a heading.
    pub fn label(&self) -> String {
        match self {
            Self::Games(quantities) => quantities[0].label(),
            Self::Splitting => "log10 lines per game".into(),
            Self::Wins => "share won against the last leader".into(),
            Self::Regret => "minus the regret per move".into(),
        }
    }

    /// Whether fitness spans orders of magnitude, and so wants a logarithmic axis.
    pub fn spans_magnitudes(&self) -> bool {
        matches!(self, Self::Games(_))
    }

    /// Whether its games end at a cap.
    pub fn has_cap(&self) -> bool {
        match self {
            Self::Games(_) | Self::Wins => true,
            Self::Splitting | Self::Regret => false,
        }
    }

    /// There are none unless members play ordinary games.
    pub fn quantities(&self) -> &[Quantity] {
        if let Self::Games(quantities) = self { quantities } else { &[] }
    }
}

/// A formula, or else an error that also thinks of the `words` that may stand in its place.
fn formula(text: &str, words: &[&str]) -> Result<Quantity, String> {
    let names = words.iter().chain(Statistic::NAMES).copied();
    Quantity::try_from(text.to_owned()).map_err(|problem| match nearest(text, names) {
        Some(word) if words.contains(&word) => format!("unknown choice; did you mean `{word}`?"),
        _ => problem,
    })
}

impl Serialize for ObjectiveKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (Self::WORDS.into_iter().find(|(_, kind)| kind == self), self.quantities()) {
            (Some((word, _)), _) => word.serialize(serializer),
            (None, [only]) => only.serialize(serializer),
            (None, several) => several.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for ObjectiveKind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Objectives)
    }
}

struct Objectives;

impl<'de> de::Visitor<'de> for Objectives {
    type Value = ObjectiveKind;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a formula in quotes, such as \"score\", or a list of them")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<ObjectiveKind, E> {
        let words = ObjectiveKind::WORDS.map(|(word, _)| word);
        match ObjectiveKind::WORDS.into_iter().find(|(word, _)| *word == canonical(text)) {
            Some((_, kind)) => Ok(kind),
            None => Ok(ObjectiveKind::Games(vec![formula(text, &words).map_err(E::custom)?])),
        }
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, items: A) -> Result<ObjectiveKind, A::Error> {
        let quantities = Vec::deserialize(de::value::SeqAccessDeserializer::new(items))?;
        if !(1..=MAX_OBJECTIVES).contains(&quantities.len()) {
            return Err(de::Error::custom(format!(
                "there must be 1 to {MAX_OBJECTIVES} objectives"
            )));
        }
        Ok(ObjectiveKind::Games(quantities))
    }
}

/// What makes one player better than another, in choosing a champion and in judging a study.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) enum Metric {
    /// By splitting where there is such an estimate, and only a bound where the games cannot tell.
    LinesPerDeath,
    /// This and the next are the means that every validation has.
    Lines,
    Score,
    /// The share of the matches won against `champion.opponent`. A draw is half a win.
    Wins,
    /// Any other formula over the statistics of the games.
    Formula(Quantity),
}

impl From<Quantity> for Metric {
    fn from(quantity: Quantity) -> Self {
        match quantity.as_statistic() {
            Some(Statistic::LinesPerDeath) => Self::LinesPerDeath,
            Some(Statistic::Lines) => Self::Lines,
            Some(Statistic::Score) => Self::Score,
            _ => Self::Formula(quantity),
        }
    }
}

impl TryFrom<String> for Metric {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if canonical(&text) == "wins" {
            Ok(Self::Wins)
        } else {
            Ok(formula(&text, &["wins"])?.into())
        }
    }
}

impl From<Metric> for String {
    fn from(metric: Metric) -> Self {
        metric.quantity().map_or("wins".into(), Self::from)
    }
}

impl Metric {
    /// What it measures of a player's own games.
    pub fn quantity(&self) -> Option<Quantity> {
        match self {
            Self::LinesPerDeath => Some(Statistic::LinesPerDeath.into()),
            Self::Lines => Some(Statistic::Lines.into()),
            Self::Score => Some(Statistic::Score.into()),
            Self::Wins => None,
            Self::Formula(quantity) => Some(quantity.clone()),
        }
    }

    pub fn label(&self) -> String {
        match self.quantity() {
            _ if *self == Self::LinesPerDeath => Statistic::LinesPerDeath.label().into(),
            Some(quantity) => quantity.label(),
            None => "share of matches won".into(),
        }
    }

    /// Whether the goal is to last, so that a cap hides a part of it. Otherwise it ends the task.
    pub fn is_survival(&self) -> bool {
        let statistic = self.quantity().and_then(|quantity| quantity.as_statistic());
        matches!(statistic, Some(Statistic::LinesPerDeath | Statistic::Lines | Statistic::Pieces))
    }

    /// The one that all of these are, if they agree.
    pub fn common_to<'a>(mut all: impl Iterator<Item = &'a Self>) -> Option<Self> {
        let first = all.next()?;
        all.all(|other| other == first).then(|| first.clone())
    }
}
