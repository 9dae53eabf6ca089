//! Rows of values, as any program prints them or any language writes them.
//!
//! There is one rule, and it knows no language. A *list* is an innermost pair of brackets that holds
//! several values. If the text has lists, they are its rows, and what surrounds them is syntax, such
//! as `double w[4] =` or `dtype=float32`. Otherwise each line is a row.

use std::ops::Range;

/// A word or a number.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cell<'a> {
    /// Empty where two commas or semicolons have nothing between them.
    pub text: &'a str,
    /// Counted from 1.
    pub line: usize,
    /// The space or punctuation straight after it, if any.
    pub gap: &'a str,
    /// How many brackets are open around it.
    pub depth: usize,
}

impl Cell<'_> {
    /// The number, if it is written as sizes and line numbers are: `4` or `4.`
    pub fn count(&self) -> Option<usize> {
        self.text.strip_suffix('.').unwrap_or(self.text).parse().ok()
    }
}

/// A text, cut into cells.
pub(crate) struct Printed<'a> {
    pub cells: Vec<Cell<'a>>,
    /// Where each list is among the cells.
    pub lists: Vec<Range<usize>>,
    is_value: fn(&str) -> bool,
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || ",;:=|[](){}\"'".contains(c)
}

impl<'a> Printed<'a> {
    /// Reads numbered lines. `is_value` tells the values from the words around them.
    pub fn read(
        lines: impl IntoIterator<Item = (usize, &'a str)>,
        is_value: fn(&str) -> bool,
    ) -> Result<Self, String> {
        let (mut cells, mut lists, mut values) = (Vec::new(), Vec::<Range<usize>>::new(), 0);
        // For each open bracket: its line, and how many cells and values came before it.
        let mut open = Vec::new();
        for (line, text) in lines {
            let mut separators = None;
            for part in text.split_inclusive(is_gap) {
                let (text, gap) = part.split_at(part.trim_end_matches(is_gap).len());
                let is_function = gap == "(" && text.starts_with(char::is_alphabetic);
                if !text.is_empty() && !is_function {
                    let cell = Cell { text, line, gap, depth: open.len() };
                    cells.extend((separators > Some(1)).then_some(Cell { text: "", ..cell }));
                    cells.push(cell);
                    (values, separators) = (values + usize::from(is_value(text)), Some(0));
                }
                match gap {
                    "," | ";" => separators = separators.map(|count| count + 1),
                    "[" | "(" | "{" => open.push((line, cells.len(), values)),
                    "]" | ")" | "}" => {
                        separators = None;
                        if let Some((_, start, before)) = open.pop()
                            && values > before + 1
                            && lists.last().is_none_or(|list| list.end <= start)
                        {
                            lists.push(start..cells.len());
                        }
                    }
                    _ => {}
                }
            }
        }
        match open.pop() {
            Some((line, ..)) => Err(format!("line {line}: a bracket is never closed")),
            None => Ok(Self { cells, lists, is_value }),
        }
    }

    pub fn has_lists(&self) -> bool {
        !self.lists.is_empty()
    }

    /// The lists, or else the lines. Beside lists, the only value that may be passed over is a count.
    pub fn rows(&self) -> Result<Vec<&[Cell<'a>]>, String> {
        if !self.has_lists() {
            return Ok(self.cells.chunk_by(|a, b| a.line == b.line).collect());
        }
        let ends = [0].into_iter().chain(self.lists.iter().map(|list| list.end));
        let starts = self.lists.iter().map(|list| list.start).chain([self.cells.len()]);
        let mut outside = ends.zip(starts).flat_map(|(end, start)| &self.cells[end..start]);
        match outside.find(|cell| (self.is_value)(cell.text) && cell.count().is_none()) {
            Some(Cell { line, text, .. }) => Err(format!(
                "line {line}: `{text:.40}` is outside the lists; move it into one, or take it out"
            )),
            None => Ok(self.lists.iter().map(|list| &self.cells[list.clone()]).collect()),
        }
    }
}
