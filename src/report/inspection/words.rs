//! An inspection in sentences and a table.

use crate::{
    inspect::{Inspection, Loss, UnitState},
    report::{
        TextTable,
        wording::{capitalised, counted, grouped, rounded},
    },
};

/// More units than this are counted, and not listed.
const MOST_UNITS: usize = 12;

/// The few features that surely matter most, in a sentence.
pub(in crate::report) fn headline(inspection: &Inspection) -> Option<String> {
    let sure = inspection.importance.iter().filter(|(_, loss)| Play::of(loss) == Some(Play::Worse));
    let part = |(name, loss): &(String, Loss)| {
        let wish = inspection.preferences.get(name).map(|wish| format!(" (it prefers {wish})"));
        (format!("{name}{}", wish.unwrap_or_default()), format!("{:.0}%", 100.0 * loss.share))
    };
    let (parts, shares): (Vec<String>, Vec<String>) = sure.take(3).map(part).unzip();
    (!parts.is_empty()).then(|| {
        let (parts, shares, result) = (parts.join(", "), shares.join(", "), measured(inspection));
        format!(
            "It cares most about {parts}. Blind to each in turn, it loses {shares} of its {result}."
        )
    })
}

/// "lines on 10x8". Importance depends on the board, so no figure of it goes without.
pub(super) fn measured(inspection: &Inspection) -> String {
    let rules = &inspection.trials.rules;
    format!("{} on {}x{}", unit(inspection), rules.width, rules.height)
}

/// Paragraphs, of which the last introduces [`importance_table`].
pub(crate) fn summary(inspection: &Inspection) -> Vec<String> {
    let mut paragraphs = match inspection.linear_loss {
        _ if inspection.is_constant => {
            vec!["The scorer gives every placement the same score.".into()]
        }
        None => vec!["The scorer is linear: a weighted sum of its inputs.".into()],
        Some(loss) => vec![linearity(inspection, loss)],
    };
    paragraphs.extend((!inspection.units.is_empty()).then(|| units(inspection)));
    paragraphs.push(trials(inspection) + &better_without(inspection).unwrap_or_default());
    paragraphs
}

/// A sentence to follow another, on the features that surely do harm.
fn better_without(inspection: &Inspection) -> Option<String> {
    let harmful =
        inspection.importance.iter().filter(|(_, loss)| Play::of(loss) == Some(Play::Better));
    let names: Vec<&str> = harmful.map(|(name, _)| name.as_str()).collect();
    (!names.is_empty())
        .then(|| format!(" There, it plays better without {}.", names.join(", or without ")))
}

/// How a player does without a feature.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Play {
    Worse,
    Better,
    Same,
    WithinChance,
}

impl Play {
    fn of(loss: &Loss) -> Option<Self> {
        Some(match loss.interval? {
            [low, _] if low > 0.0 => Self::Worse,
            [_, high] if high < 0.0 => Self::Better,
            [low, high] if low == high => Self::Same,
            _ => Self::WithinChance,
        })
    }

    fn words(self) -> &'static str {
        match self {
            Self::Worse => "worse",
            Self::Better => "better",
            Self::Same => "the same",
            Self::WithinChance => "within chance",
        }
    }
}

fn linearity(inspection: &Inspection, loss: Loss) -> String {
    let share = inspection.linear_share;
    // Most placements are plainly bad, so a sum can fit the scores well and yet play badly.
    let keeps_most = loss.interval.is_none_or(|[least, _]| least < 0.2) && loss.share < 0.5;
    let judgement = if share >= 0.99 && keeps_most { "The network is almost linear. " } else { "" };
    let in_play = loss.interval.map(|[low, high]| {
        let [kept, low, high] = [loss.share, high, low].map(|lost| percent(1.0 - lost));
        format!(
            " Played in the network's place, that sum gets {kept} of its {} \
             (95% interval {low} to {high}).",
            unit(inspection)
        )
    });
    format!(
        "{judgement}A weighted sum of the inputs explains {:.2}% of the variance of the scores, \
         in a sample of {}.{}",
        (1e4 * share).floor() / 100.0,
        counted(inspection.positions, "position"),
        in_play.unwrap_or_default()
    )
}

fn units(inspection: &Inspection) -> String {
    let is_deep = inspection.units.iter().any(|unit| unit.layer > 1);
    let those = |state| {
        let names: Vec<String> =
            inspection
                .units_that_are(state)
                .map(|it| {
                    if is_deep { format!("{}.{}", it.layer, it.unit) } else { it.unit.to_string() }
                })
                .collect();
        match names.len() {
            0 => "none is".into(),
            1 => format!("1 (unit {}) is", names[0]),
            count @ ..=MOST_UNITS => format!("{count} (units {}) are", names.join(", ")),
            count => format!("{count} are"),
        }
    };
    let shares = (inspection.units.len() <= MOST_UNITS).then(|| {
        let shares: Vec<_> = inspection.units.iter().map(|it| percent(it.active_share)).collect();
        format!(" In order, the units are active for {} of the placements.", shares.join(", "))
    });
    let shares = shares.unwrap_or_default();
    format!(
        "Of its {}, {} dead and {} always on. A dead unit's output hardly ever changes, and one \
         that is always on is only a weighted sum.{shares}",
        counted(inspection.units.len() as u64, "hidden unit"),
        those(UnitState::Dead),
        those(UnitState::AlwaysOn)
    )
}

pub(super) fn trials(inspection: &Inspection) -> String {
    let (trials, unit) = (&inspection.trials, unit(inspection));
    let board = match trials.rules == inspection.rules {
        true if trials.is_task => {
            format!("its own board, for {}", counted(trials.max_pieces, "piece"))
        }
        true => "its own board".into(),
        false => format!("a board lowered to {} rows, so that games end", trials.rules.height),
    };
    let search = match inspection {
        Inspection { searches: true, .. } => ", and without its search",
        Inspection { is_narrowed: true, .. } => ", and with a smaller beam",
        _ => "",
    };
    let capped = (trials.capped > 0 && !trials.is_task).then(|| {
        format!(
            " The cap of {} pieces stopped {} of them, which hides part of each loss.",
            grouped(trials.max_pieces),
            trials.capped
        )
    });
    let next = match trials.mean != 0.0 {
        true => "Each feature was then held at its mean in turn, on the same pieces.",
        false => "It has nothing to lose, so the worth of its features cannot be measured.",
    };
    format!(
        "On {board}{search}, the player's mean {unit} in {} came to {}.{} {next}",
        counted(trials.games, "game"),
        rounded(trials.mean),
        capped.unwrap_or_default()
    )
}

pub(crate) fn importance_table(inspection: &Inspection) -> TextTable {
    let row = |(name, loss): &(String, Loss)| {
        let cells = [
            Some(name.clone()),
            inspection.preferences.get(name).map(|&wish| wish.into()),
            Play::of(loss).map(|play| play.words().into()),
            loss.interval.map(|_| change(loss.share)),
            loss.interval.map(|[least, most]| [most, least].map(change).join(" to ")),
        ];
        cells.map(|cell| cell.unwrap_or("-".into())).into()
    };
    let result = capitalised(&measured(inspection));
    let headings = ["Feature", "Prefers", "Play without it", &result, "95% interval"];
    TextTable {
        headings: headings.map(String::from).into(),
        rows: inspection.importance.iter().map(row).collect(),
    }
}

/// A share that is lost, as a change with its sign.
fn change(lost: f64) -> String {
    format!("{}{}", if lost < 0.0 { "+" } else { "" }, percent(-lost))
}

fn unit(inspection: &Inspection) -> String {
    let metric = &inspection.trials.metric;
    metric.as_statistic().map_or_else(|| metric.label(), |it| it.name().replace('_', " "))
}

fn percent(share: f64) -> String {
    // Adding zero turns a rounded -0 into 0.
    format!("{:.1}%", (1000.0 * share).round() / 10.0 + 0.0).replace('-', "−")
}
