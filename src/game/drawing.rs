//! A board as text: a drawing in `.` and `#`, a matrix in which 0 is an empty cell, or a fumen.

use super::{
    Rules,
    fumen::{self, Fumen},
};
use crate::settings::{Cell, Printed};

/// Whether each cell is filled, in whole rows from the top.
pub(super) fn cells(text: &str, rules: &Rules) -> Result<Vec<bool>, String> {
    if Fumen::is_in(text) {
        return match usize::from(rules.width) {
            fumen::WIDTH => Ok(Fumen::read(text)?.cells),
            width => Err(format!("a fumen is {} wide, but the board is {width}", fumen::WIDTH)),
        };
    }
    let is_matrix = !text.contains('#') && text.contains(char::is_numeric)
        || text.to_lowercase().contains("false");
    let is_value = if is_matrix { |text: &str| number(text).is_some() } else { is_drawn };
    let (width, height) = (usize::from(rules.width), usize::from(rules.height));
    let mut cells = Vec::new();
    for row in Printed::read((1..).zip(text.lines()), is_value)?.rows()? {
        let read = |cell: &Cell| {
            let marks = if is_matrix { numbered(cell.text) } else { drawn(cell.text) };
            marks.map_err(|problem| format!("line {}: {problem}", cell.line))
        };
        let parts = row.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        let (count, are_rows) = (parts.concat().len(), parts.iter().all(|it| it.len() == width));
        // Any other multiple of the width could be a row of a wider board.
        if count != width && count != width * height && !are_rows {
            return Err(format!(
                "line {}: {count} cells, but the board is {width} wide and has {} in all",
                row[0].line,
                width * height
            ));
        }
        cells.extend(parts.concat());
    }
    // Programs often keep the floor first, and no game leaves cells over an empty row.
    let is_empty = |row: &[bool]| !row.contains(&true);
    if is_matrix && cells.chunks(width).skip_while(|row| is_empty(row)).any(is_empty) {
        return Err(
            "an empty row lies under filled cells; put the top row first, and write 0 for \
                    an empty cell"
                .into(),
        );
    }
    Ok(cells)
}

fn is_drawn(text: &str) -> bool {
    drawn(text).is_ok()
}

fn drawn(text: &str) -> Result<Vec<bool>, String> {
    let cell = |mark| match mark {
        '.' | '#' => Ok(mark == '#'),
        _ => Err(format!("{mark:?} is neither `.` nor `#`")),
    };
    text.chars().map(cell).collect()
}

fn number(text: &str) -> Option<f64> {
    text.to_lowercase().parse::<bool>().map(f64::from).ok().or(text.parse().ok())
}

/// One cell, or several digits with nothing between them. No board is under four cells wide.
fn numbered(text: &str) -> Result<Vec<bool>, String> {
    if text.len() >= 4 && text.bytes().all(|digit| digit.is_ascii_digit()) {
        return Ok(text.bytes().map(|digit| digit != b'0').collect());
    }
    match number(text) {
        // Some programs write -1 for an empty cell, and a fraction for the falling piece.
        Some(number) if number >= 0.0 && number.fract() == 0.0 => Ok(vec![number > 0.0]),
        _ => Err(format!(
            "`{:.20}` is neither 0 nor a piece's number",
            text.escape_debug().to_string()
        )),
    }
}
