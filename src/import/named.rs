//! Weights that say where they belong: by their feature's name, or by a heading such as `w0`.

use std::collections::{BTreeSet, HashMap};

use super::{
    entries::Entry,
    lines::{Fault, Line, Record},
    names::{Names, feature_of, key},
};

/// Each weight's entry must be there. Further numbers for every name are further records.
pub(super) fn by_feature(
    entries: &[Entry],
    names: &Names,
    notes: &mut Vec<String>,
) -> Result<Vec<Record>, Fault> {
    // A list's name takes its items in turn.
    let mut places: HashMap<String, Vec<usize>> = HashMap::new();
    for (place, input) in names.inputs.iter().enumerate() {
        places.entry(key(feature_of(input))).or_default().push(place);
        places.entry(key(input)).or_insert(vec![place]);
    }
    let (mut columns, mut others) = (vec![Vec::new(); names.inputs.len()], BTreeSet::new());
    for Entry { name, values } in entries {
        let Some(feature) = names.feature(name) else {
            others.extend((!name.is_empty()).then(|| format!("`{name:.40}`")));
            continue;
        };
        let item = key(&name[feature_of(name).len()..]);
        let own = places.get(&(feature + &item)).filter(|_| names.inputs.len() == names.weights);
        let own = own.ok_or_else(|| {
            values[0].fault(names.mismatch(format_args!("`{name}` has no weight of its own")))
        })?;
        for (&value, &place) in values.iter().zip(own.iter().cycle()) {
            columns[place].push(value);
        }
    }
    let others = Vec::from_iter(others).join(", ");
    for (input, column) in names.inputs.iter().zip(&columns) {
        let (count, first, sets) = (column.len(), &names.inputs[0], columns[0].len());
        if count == 0 {
            let unknown = format!(", and no feature among {others:.200}");
            let unknown = if others.is_empty() { "" } else { &unknown };
            let problem = format_args!("there is no weight for `{input}`{unknown}");
            return Err(Fault(names.mismatch(problem)));
        } else if count != sets {
            return Err(Fault(format!("`{input}` is given {count} times, but `{first}` {sets}")));
        }
    }
    notes.extend((!others.is_empty()).then(|| format!("left out {others}")));
    records(&columns)
}

/// From the columns `w0`, `w1` and so on, of which there must be one.
pub(super) fn by_place(mut entries: Vec<Entry>, names: &Names) -> Result<Vec<Record>, Fault> {
    entries.retain(|entry| entry.place().is_some());
    entries.sort_by_key(Entry::place);
    let (given, needed) = (entries.len(), names.weights);
    if given != needed {
        return Err(Fault(format!("the heading has {given} weights, but the player has {needed}")));
    }
    records(&entries.into_iter().map(|entry| entry.values).collect::<Vec<_>>())
}

/// The columns, one for each weight, are of one length.
fn records(columns: &[Vec<Line>]) -> Result<Vec<Record>, Fault> {
    let record = |row: usize| Record::of("", columns.iter().map(|column| column[row]));
    (0..columns[0].len()).map(record).collect()
}
