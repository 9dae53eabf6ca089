//! Fumen, the text in which players pass boards around. The format is that of knewjade/tetris-fumen.

use std::vec;

/// The width of every fumen's field.
pub(super) const WIDTH: usize = 10;
/// Those of 23 rows from the top, and of one more under the floor.
const CELLS: usize = 24 * WIDTH;
const CELLS_ABOVE_FLOOR: usize = CELLS - WIDTH;
/// A cell is 0 if it is empty, and up to this for a colour. A run holds a change plus this.
const LAST_COLOUR: usize = 8;
const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const VERSION: &str = "115";
/// The flags that a page may have, and that of a page with a comment.
const FLAGS: usize = 32;
const HAS_COMMENT: usize = 8;

/// What a fumen says of its first page. A piece that is drawn on that is no part of the board.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Fumen {
    /// Whether each cell is filled, in whole rows from the highest that is not empty.
    pub cells: Vec<bool>,
    pub pages: usize,
}

impl Fumen {
    /// Whether there is a fumen in `text`, bare or within an address, and sound or not.
    pub fn is_in(text: &str) -> bool {
        version_and_rest(text).is_some()
    }

    /// Reads the fumen in `text`. The later pages are only counted, but must be whole.
    pub fn read(text: &str) -> Result<Self, String> {
        let (version, rest) = version_and_rest(text).ok_or("a fumen begins with `v115@`")?;
        if version != VERSION {
            return Err(format!(
                "the fumen has version {version}; save it anew in an editor, to get {VERSION}"
            ));
        }
        let mut reader = Reader { digits: digits(rest)?.into_iter(), unchanged_pages: 0 };
        let damaged = |page: usize| move |fault| format!("page {page} of the fumen {fault}");
        let cells = reader.page().and_then(|changes| board(&changes)).map_err(damaged(1))?;
        let mut pages = 1;
        while reader.digits.len() > 0 || reader.unchanged_pages > 0 {
            pages += 1;
            reader.page().map_err(damaged(pages))?;
        }
        Ok(Self { cells, pages })
    }
}

/// A fumen begins as `v115@` does. Editors put `m` or `d` for `v`, to open another view.
fn version_and_rest(text: &str) -> Option<(&str, &str)> {
    text.match_indices(['v', 'm', 'd', 'V', 'M', 'D']).find_map(|(start, _)| {
        let (version, rest) = text[start + 1..].split_at_checked(VERSION.len())?;
        let rest = rest.strip_prefix('@').or(rest.strip_prefix("%40"))?;
        version.bytes().all(|digit| digit.is_ascii_digit()).then_some((version, rest))
    })
}

/// The digits' values, up to where an address goes on with something else.
fn digits(text: &str) -> Result<Vec<usize>, String> {
    let mut marks = text.chars().take_while(|mark| !matches!(mark, '&' | '#'));
    let mut values = Vec::new();
    while let Some(mut mark) = marks.next() {
        if mark == '%' {
            let mut half = || marks.next()?.to_digit(16);
            let code = half().zip(half()).and_then(|(high, low)| char::from_u32(16 * high + low));
            mark = code.ok_or("the fumen has a `%` without two hexadecimal digits")?;
        }
        if mark != '?' && !mark.is_whitespace() {
            values.push(DIGITS.find(mark).ok_or_else(|| format!("a fumen cannot hold {mark:?}"))?);
        }
    }
    Ok(values)
}

/// The first page's changes are from an empty field.
fn board(changes: &[usize]) -> Result<Vec<bool>, &'static str> {
    if changes.iter().any(|&change| change < LAST_COLOUR) {
        return Err("removes a cell from an empty field");
    }
    let cells: Vec<bool> =
        changes[..CELLS_ABOVE_FLOOR].iter().map(|&change| change > LAST_COLOUR).collect();
    Ok(cells.chunks(WIDTH).skip_while(|row| !row.contains(&true)).flatten().copied().collect())
}

struct Reader {
    digits: vec::IntoIter<usize>,
    /// How many more pages leave out their field.
    unchanged_pages: usize,
}

impl Reader {
    /// The least significant digit comes first.
    fn number(&mut self, length: u32) -> Result<usize, &'static str> {
        (0..length).try_fold(0, |number, place| {
            Ok(number + self.digits.next().ok_or("is cut short")? * DIGITS.len().pow(place))
        })
    }

    /// Returns the change to each cell, plus [`LAST_COLOUR`].
    fn page(&mut self) -> Result<Vec<usize>, &'static str> {
        let changes = self.field()?;
        let action = self.number(3)?;
        let (piece, place, flags) = (action % 8, action / 32 % CELLS, action / 32 / CELLS);
        if flags >= FLAGS {
            return Err("has an unknown flag");
        }
        if piece != 0 && place >= CELLS_ABOVE_FLOOR {
            return Err("has its piece under the floor");
        }
        if flags & HAS_COMMENT != 0 {
            for _ in 0..self.number(2)?.div_ceil(4) {
                self.number(5)?;
            }
        }
        Ok(changes)
    }

    fn field(&mut self) -> Result<Vec<usize>, &'static str> {
        if self.unchanged_pages > 0 {
            self.unchanged_pages -= 1;
            return Ok(vec![LAST_COLOUR; CELLS]);
        }
        let mut changes = Vec::new();
        while changes.len() < CELLS {
            let run = self.number(2)?;
            let (change, length) = (run / CELLS, run % CELLS + 1);
            if change > 2 * LAST_COLOUR {
                return Err("has a cell of no known colour");
            }
            if changes.len() + length > CELLS {
                return Err("has more cells than a field holds");
            }
            if (change, length) == (LAST_COLOUR, CELLS) {
                self.unchanged_pages = self.number(1)?;
            }
            changes.resize(changes.len() + length, change);
        }
        Ok(changes)
    }
}

#[cfg(test)]
mod tests;
