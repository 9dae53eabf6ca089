//! A board as text: a drawing in `.` and `#`, or a matrix of 0 and 1.

use crate::settings::without_python_words;

/// The cells of one row, from the left.
pub(super) struct Row {
    /// Where it is in the text, counted from 1.
    pub line: usize,
    pub filled: Vec<bool>,
}

/// The rows in the order of the text, which has the top one first.
pub(super) fn rows(text: &str) -> Result<Vec<Row>, String> {
    let is_matrix = !text.contains('#') && text.contains(['0', '1']) || text.contains("False");
    let mut rows = Vec::new();
    for (line, text) in (1..).zip(text.lines()) {
        // Python prints a list of rows on one line.
        for text in without_python_words(text).split(']') {
            let filled = if is_matrix { matrix_row(text) } else { drawn_row(text) };
            let filled = filled.map_err(|problem| format!("line {line}: {problem}"))?;
            rows.extend((!filled.is_empty()).then_some(Row { line, filled }));
        }
    }
    // Programs often keep the floor first, and no game leaves cells over an empty row.
    let is_empty = |row: &&Row| !row.filled.contains(&true);
    match rows.iter().skip_while(is_empty).find(is_empty) {
        Some(Row { line, .. }) if is_matrix => Err(format!(
            "line {line}: an empty row lies under filled cells; put the top row first, and write \
             0 for an empty cell"
        )),
        _ => Ok(rows),
    }
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || ",;[()\"'".contains(c)
}

fn drawn_row(text: &str) -> Result<Vec<bool>, String> {
    let cell = |mark| match mark {
        '.' | '#' => Ok(mark == '#'),
        _ => Err(format!("{mark:?} is neither `.` nor `#`")),
    };
    text.chars().filter(|&c| !is_gap(c)).map(cell).collect()
}

fn matrix_row(text: &str) -> Result<Vec<bool>, String> {
    let mut words: Vec<_> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
    // The digits may have nothing between them.
    if let [word] = words[..] {
        words = word.split_inclusive(|_| true).collect();
    }
    let cell = |word: &str| match (word, word.parse::<f64>()) {
        ("False", _) | (_, Ok(0.0)) => Ok(false),
        ("True", _) | (_, Ok(1.0)) => Ok(true),
        _ => Err(format!("`{:.20}` is neither 0 nor 1", word.escape_debug().to_string())),
    };
    words.into_iter().map(cell).collect()
}
