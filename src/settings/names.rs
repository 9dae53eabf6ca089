//! Matching the names that people type against the names that exist.

/// The one spelling of a name: trimmed, in lower case, with `_` for `-` and for spaces.
pub(crate) fn canonical(name: &str) -> String {
    // Nearly every name is so already, and reading a file asks thousands of times.
    if name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_')) {
        return name.into();
    }
    name.split_whitespace().collect::<Vec<_>>().join("_").to_lowercase().replace('-', "_")
}

/// The choice that `word` most resembles, unless it resembles none.
pub(crate) fn nearest<'a>(
    word: &str,
    choices: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const LEAST_LIKENESS: f64 = 0.4;
    // Edit distance is quadratic, and no name is this long.
    let word: String = canonical(word).chars().take(64).collect();
    choices
        .into_iter()
        .map(|choice| (choice, likeness(&word, &canonical(choice))))
        .filter(|&(_, likeness)| likeness >= LEAST_LIKENESS)
        .reduce(|best, next| if next.1 > best.1 { next } else { best })
        .map(|(choice, _)| choice)
}

/// From 0 to 1. An abbreviation such as `pop` is many edits from its word, but still close.
pub(super) fn likeness(word: &str, choice: &str) -> f64 {
    if is_reworded(word, choice) {
        return 0.99;
    }
    let by_edits = strsim::normalized_damerau_levenshtein(word, choice);
    let overlaps =
        word.len().min(choice.len()) >= 3 && (choice.contains(word) || word.contains(choice));
    if overlaps { 0.5 + by_edits / 2.0 } else { by_edits }
}

/// Whether two names differ only by a last word of the same meaning.
fn is_reworded(word: &str, choice: &str) -> bool {
    const SYNONYMS: [(&str, &[&str]); 2] = [
        ("rate", &["probability", "prob", "chance", "p"]),
        ("scale", &["size", "strength", "power", "sigma", "std"]),
    ];
    word.rsplit_once('_').zip(choice.rsplit_once('_')).is_some_and(|((a, theirs), (b, ours))| {
        a == b && SYNONYMS.iter().any(|(name, others)| *name == ours && others.contains(&theirs))
    })
}

/// The choice that `word` spells, in whatever case and with whatever separators.
pub(super) fn spelt_by<'a>(word: &str, choices: &[&'a str]) -> Option<&'a str> {
    let exact = choices.iter().copied().find(|&choice| choice == word);
    exact.or_else(|| choices.iter().copied().find(|choice| canonical(choice) == canonical(word)))
}

/// The steps of a dotted key. `stages[0].Height` and `stages.0.height` are the same key.
pub(super) fn steps(key: &str) -> Vec<String> {
    key.replace(']', "").split(['.', '[']).map(canonical).collect()
}

/// A name as part of a folder's.
pub(crate) fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String = words.collect::<Vec<_>>().join("-").chars().take(40).collect();
    if slug.is_empty() { "run".into() } else { slug }
}

/// Whether a dotted key is `outer`, or lies in the table of that name.
pub(crate) fn is_within(key: &str, outer: &str) -> bool {
    key.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
