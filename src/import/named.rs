//! Weights that say which feature they belong to: each after its name, or in a column under it.

use std::{cmp::Reverse, collections::HashMap};

use super::lines::{Fault, Line, is_number, is_word, weight};
use crate::{features::Feature, settings::Cell};

/// Each set of weights, in the player's order.
pub(super) type Records = Vec<Vec<f32>>;

/// `aggregate_height`, `Aggregate height` and `aggregateHeight` are one name.
fn key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn feature_of(name: &str) -> &str {
    name.split('[').next().unwrap_or(name)
}

/// Whether this heads a weight by its place, as `w0` does in the tables of a run.
fn is_place(name: &str) -> bool {
    key(name).strip_prefix('w').is_some_and(|place| place.parse::<usize>().is_ok())
}

/// The player's inputs, and how many weights it has.
pub(super) struct Names {
    pub inputs: Vec<String>,
    pub weights: usize,
}

impl Names {
    /// Whether this names a feature of the catalogue, or one of the player's formulas.
    fn is_feature(&self, name: &str) -> bool {
        let (name, own) = (key(feature_of(name)), self.inputs.iter().map(String::as_str));
        let mut known = Feature::ALL
            .iter()
            .map(|feature| feature.name())
            .chain(own.filter(|it| !it.contains('[')));
        is_word(&name) && known.any(|known| key(known) == name)
    }

    pub fn mismatch(&self, problem: impl std::fmt::Display) -> String {
        if self.inputs.len() != self.weights {
            return format!(
                "{problem}; the player is a network, so list its weights without names"
            );
        }
        let mut features: Vec<_> = self.inputs.iter().map(|input| feature_of(input)).collect();
        features.dedup();
        let features = features.join(", ");
        format!("{problem}; the player has {features}, which --set player.features=... changes")
    }

    fn disorder(&self, name: &str) -> String {
        self.mismatch(format_args!("`{name}` is of another player, or in another order"))
    }

    /// Where the order of the weights decides, any features that are named must have that order.
    pub fn check_order(&self, cells: &[Cell]) -> Result<(), Fault> {
        let mut named: Vec<_> = cells.iter().filter(|cell| self.is_feature(cell.text)).collect();
        named.dedup_by_key(|cell| key(cell.text));
        let mut rest = self.inputs.iter().map(|input| key(feature_of(input)));
        match named.into_iter().find(|cell| !rest.any(|input| input == key(cell.text))) {
            Some(cell) => Err(Line::of(cell).fault(self.disorder(cell.text))),
            None => Ok(()),
        }
    }

    /// Reads `holes = -0.5` in any punctuation. `None` if no feature's name has numbers after it.
    pub fn pairs(&self, cells: &[Cell], notes: &mut Vec<String>) -> Result<Option<Records>, Fault> {
        let (pairs, others): (Vec<_>, Vec<_>) =
            labelled(cells, self).into_iter().partition(|(name, _)| self.is_feature(name));
        if !pairs.iter().any(|(_, values)| is_number(values[0].text)) {
            return Ok(None);
        }
        // A list's name takes its items in turn. Further numbers for every name are further sets.
        let mut places: HashMap<String, Vec<usize>> = HashMap::new();
        for (place, input) in self.inputs.iter().enumerate() {
            places.entry(key(feature_of(input))).or_default().push(place);
            places.entry(key(input)).or_insert(vec![place]);
        }
        let mut columns = vec![Vec::new(); self.inputs.len()];
        for (name, values) in pairs {
            let Some(own) = places.get(&key(&name)).filter(|_| self.inputs.len() == self.weights)
            else {
                let problem = self.mismatch(format_args!("`{name}` has no weight of its own"));
                return Err(Line::of(&values[0]).fault(problem));
            };
            for (cell, &place) in values.iter().zip(own.iter().cycle()) {
                columns[place].push(weight(cell)?);
            }
        }
        for (input, column) in self.inputs.iter().zip(&columns) {
            let (count, first, sets) = (column.len(), &self.inputs[0], columns[0].len());
            if count == 0 {
                return Err(Fault(self.mismatch(format_args!("there is no weight for `{input}`"))));
            } else if count != sets {
                return Err(Fault(format!(
                    "`{input}` is given {count} times, but `{first}` {sets}"
                )));
            }
        }
        let mut others: Vec<_> = others.iter().map(|(name, _)| format!("`{name:.40}`")).collect();
        others.sort_by(Ord::cmp);
        others.dedup();
        notes.extend((!others.is_empty()).then(|| format!("left out {}", others.join(", "))));
        let record = |set: usize| columns.iter().map(|column| column[set]).collect();
        Ok(Some((0..columns[0].len()).map(record).collect()))
    }

    /// Reads the rows under a heading that names every weight. `None` if no heading is needed to
    /// find the weights, or none tells where they all are.
    pub fn table(&self, lines: &[Line]) -> Result<Option<Records>, Fault> {
        let headings =
            lines.iter().take_while(|line| !line.fields(line).iter().all(|it| is_number(it)));
        let is_name = |field: &&String| self.is_feature(field) || is_place(field);
        let names = |line: &Line| line.fields(line).iter().filter(is_name).count();
        let Some((at, line)) = headings.enumerate().min_by_key(|(_, line)| Reverse(names(line)))
        else {
            return Ok(None);
        };
        let heading = line.fields(line);
        let Some(columns) = self.columns(&heading).map_err(|problem| line.fault(problem))? else {
            return Ok(None);
        };
        let mut records = Vec::new();
        for row in &lines[at + 1..] {
            let fields = row.fields(line);
            if fields.iter().all(String::is_empty) {
                continue;
            }
            // A printed table has no heading over its row labels.
            let skipped = usize::from(line.separator().is_none() && fields.len() > heading.len());
            let (given, headed) = (fields.len(), heading.len());
            if given != headed + skipped {
                return Err(
                    row.fault(format_args!("{given} columns, but the heading has {headed}"))
                );
            }
            let weights = columns.iter().map(|column| row.number_in(&fields[skipped + column]));
            records.push(weights.collect::<Result<_, _>>()?);
        }
        Ok(Some(records))
    }

    /// The column of each weight, if the heading is needed for that and names them all.
    fn columns(&self, heading: &[String]) -> Result<Option<Vec<usize>>, String> {
        let features = || (0..heading.len()).filter(|&at| self.is_feature(&heading[at]));
        let mut columns: Vec<usize> =
            (0..heading.len()).filter(|&at| is_place(&heading[at])).collect();
        columns.sort_by_key(|&at| key(&heading[at])[1..].parse::<usize>().ok());
        if columns.len() < 2 {
            let column = |input: &String| features().find(|&at| key(&heading[at]) == key(input));
            columns = self.inputs.iter().filter_map(column).collect();
            let is_whole = columns.len() == self.weights;
            let is_astray = |at: &usize| match is_whole {
                true => !columns.contains(at),
                false => {
                    heading.len() == self.weights
                        && self.inputs.get(*at).is_some_and(|it| key(it) != key(&heading[*at]))
                }
            };
            if let Some(at) = features().find(is_astray) {
                return Err(self.disorder(&heading[at]));
            } else if !is_whole {
                return Ok(None);
            }
        }
        if columns.len() != self.weights {
            let (given, needed) = (columns.len(), self.weights);
            return Err(format!("the heading has {given} weights, but the player has {needed}"));
        }
        Ok((!columns.iter().copied().eq(0..heading.len())).then_some(columns))
    }
}

/// Each name with the cells after it: those on its line, or in a bracket that opens after it.
fn labelled<'a>(mut cells: &'a [Cell<'a>], names: &Names) -> Vec<(String, &'a [Cell<'a>])> {
    let (mut pairs, mut words) = (Vec::new(), Vec::new());
    while let Some(word) = cells.split_off_first() {
        if !is_word(word.text) {
            continue;
        }
        words.extend(word.text.rsplit('.').next());
        let mut index = String::new();
        match cells.first() {
            Some(next) if word.gap == " " && is_word(next.text) => continue,
            Some(next) if word.gap == "[" && next.gap == "]" => {
                (index, cells) = (format!("[{}]", next.text), &cells[1..]);
            }
            _ => {}
        }
        // The last few words may be one name, as in `double holes` and `rows with holes`.
        let mut endings =
            (words.len().saturating_sub(4)..words.len()).map(|at| words[at..].join(" "));
        let name =
            endings.find(|it| names.is_feature(it)).unwrap_or_else(|| words.join(" ")) + &index;
        words.clear();
        let follows =
            |it: &&Cell| !is_word(it.text) && (it.line == word.line || it.depth > word.depth);
        let values = &cells[..cells.iter().take_while(follows).count()];
        pairs.extend((!values.is_empty()).then_some((name, values)));
    }
    pairs
}
