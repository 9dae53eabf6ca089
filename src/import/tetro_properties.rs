//! Tetro's `properties.txt`: `key=value` lines that set the board and the genetic algorithm.

use super::lines::{Fault, Line, excerpt};
use crate::{
    experiment::{BuiltIn, Experiment},
    settings::{canonical, nearest},
};

/// Each property, and the setting that it becomes.
const KEYS: [(&str, &str); 5] = [
    ("grid_width", "game.width"),
    ("grid_height", "game.height"),
    ("population_size", "evolution.population"),
    ("selection_size", "evolution.ga.parent_share"),
    ("mutate_rate", "evolution.ga.mutation_rate"),
];

/// A property of Tetro's early versions, which it no longer reads.
const RETIRED: &str = "crossover_rate";

pub(super) fn is_properties(lines: &[Line]) -> bool {
    lines
        .iter()
        .filter_map(|line| line.text.split_once('='))
        .any(|(key, _)| position(key).is_some())
}

/// The `tetro` preset with these properties. Those left out keep the preset's values.
pub(super) fn read(
    lines: &[Line],
    mut experiment: Experiment,
    notes: &mut Vec<String>,
) -> Result<Experiment, Fault> {
    let given = values(lines, notes)?;
    let [width, height, population, selection, rate] = given;
    let (Some(BuiltIn::Ga(mut ga)), Some(usual_members)) =
        (experiment.method.built_in().cloned(), experiment.method.population())
    else {
        return Err(Fault(
            "these are settings of a genetic algorithm, which the preset is not".into(),
        ));
    };
    let usual_parents = (ga.parent_share * usual_members as f64).round() as usize;
    let game = &mut experiment.game;

    game.width = count(width)?.unwrap_or(game.width);
    game.height = count(height)?.unwrap_or(game.height);
    let members = count(population)?.unwrap_or(usual_members);
    let parents = count(selection)?.unwrap_or(usual_parents.min(members));
    if let Some((line, _)) = selection.filter(|_| members >= 2 && !(2..=members).contains(&parents))
    {
        return Err(line.fault(format_args!(
            "{parents} parents cannot come from {members} members; use 2 to {members}"
        )));
    }
    ga.parent_share = parents as f64 / members as f64;
    let rate = rate.map_or(ga.mutation_rate, |(_, rate)| rate);
    ga.mutation_rate = rate;

    experiment.set_ga(ga, members).map_err(|invalid| {
        let source = KEYS.iter().zip(given).find(|((_, setting), _)| *setting == invalid.key);
        match source {
            Some(((key, _), Some((line, _)))) => {
                line.fault(format_args!("`{key}`: {}", invalid.problem))
            }
            _ => Fault(invalid.to_string()),
        }
    })?;
    let Experiment { game, .. } = &experiment;
    notes.push(format!(
        "read a board of {}x{}, with {members} members, {parents} parents and a mutation rate of {rate}",
        game.width, game.height
    ));
    Ok(experiment)
}

/// A property's value with its line, if the file has it.
type Given<'a> = Option<(Line<'a>, f64)>;

/// The properties in the order of [`KEYS`].
fn values<'a>(lines: &[Line<'a>], notes: &mut Vec<String>) -> Result<[Given<'a>; 5], Fault> {
    let mut given = [None; 5];
    for &line in lines {
        let (key, value) = line.text.split_once('=').ok_or_else(|| {
            line.fault(format_args!("expected key=value, not `{}`", excerpt(line.text)))
        })?;
        if canonical(key) == RETIRED {
            notes.push(format!(
                "left out `{RETIRED}` (line {}), a key that Tetro has retired",
                line.number
            ));
            continue;
        }
        let index = position(key).ok_or_else(|| line.fault(unknown(key.trim())))?;
        let value = value.trim().trim_matches(['"', '\'']);
        let is_rate = KEYS[index].0.ends_with("rate");
        let value = if is_rate { line.number_in(value) } else { line.count_in(value) }?;
        if let Some((earlier, old)) = given[index].replace((line, value))
            && old != value
        {
            let (key, earlier) = (KEYS[index].0, earlier.number);
            return Err(
                line.fault(format_args!("`{key}` is {value} here, but {old} on line {earlier}"))
            );
        }
    }
    Ok(given)
}

fn position(key: &str) -> Option<usize> {
    let key = canonical(key);
    KEYS.iter().position(|&(known, _)| known == key)
}

fn unknown(key: &str) -> String {
    let keys = KEYS.map(|(key, _)| key);
    let hint = match nearest(key, keys) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("the keys are {}", keys.join(", ")),
    };
    format!("unknown key `{}`; {hint}", excerpt(key))
}

fn count<T: std::str::FromStr>(given: Given) -> Result<Option<T>, Fault> {
    // A float prints without a point exactly when it is whole.
    let read = |(line, value): (Line, f64)| {
        let problem = format!("`{}` needs a whole number within range", excerpt(line.text));
        value.to_string().parse().map_err(|_| line.fault(problem))
    };
    given.map(read).transpose()
}
