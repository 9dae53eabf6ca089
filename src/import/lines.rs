//! Numbered lines of text, and the numbers on them.

use crate::settings::{Cell, Printed, doubt_about_count};

/// What is wrong with a file, before it is known which file.
#[derive(Debug)]
pub(super) struct Fault(pub String);

/// A line that says something: trimmed, without its `#` or `//` comment, and not blank.
#[derive(Debug, Clone, Copy)]
pub(super) struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'a str,
}

pub(super) fn lines(text: &str) -> Vec<Line<'_>> {
    let numbered = text
        .lines()
        .zip(1..)
        .map(|(line, number)| Line { number, text: before_comment(line).trim() });
    numbered.filter(|line| !line.text.is_empty()).collect()
}

/// A spreadsheet's `#N/A` or `#DIV/0!` is no comment. Dropping its row would renumber the records.
fn before_comment(line: &str) -> &str {
    const ERRORS: [&str; 6] = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"];
    let line = line.split("//").next().unwrap_or(line);
    let is_comment = |&start: &usize| !ERRORS.iter().any(|error| line[start..].starts_with(error));
    &line[..line.match_indices('#').map(|(start, _)| start).find(is_comment).unwrap_or(line.len())]
}

/// The lines as cells. Punctuation that could be part of a number is refused.
pub(super) fn printed<'a>(lines: &[Line<'a>]) -> Result<Printed<'a>, Fault> {
    lines.iter().try_for_each(Line::check_punctuation)?;
    Printed::read(lines.iter().map(|line| (line.number, line.text)), is_number).map_err(Fault)
}

/// One set of weights, in the player's order.
pub(super) struct Record {
    /// Where the file has it: its line, and any name.
    pub origin: String,
    pub weights: Vec<f32>,
}

impl Record {
    pub fn of<'a>(
        name: &str,
        values: impl Iterator<Item = Line<'a>> + Clone,
    ) -> Result<Self, Fault> {
        let line = values.clone().map(|value| value.number).min().unwrap_or(1);
        let name = if name.is_empty() { String::new() } else { format!("`{name:.40}` on ") };
        let weights = values.map(|value| value.number_in(value.text)).collect::<Result<_, _>>()?;
        Ok(Self { origin: format!("{name}line {line}"), weights })
    }
}

/// A number, with a true minus sign as papers print it, or a type's suffix as in `0.5f`.
fn number<F: std::str::FromStr>(text: &str) -> Option<F> {
    let text = text.replace('\u{2212}', "-").replace('_', "");
    let mut bare =
        ["", "f", "F", "d", "L", "f32", "f64"].iter().filter_map(|it| text.strip_suffix(it));
    bare.find_map(|bare| bare.parse().ok())
}

pub(super) fn is_number(text: &str) -> bool {
    number::<f32>(text).is_some()
}

pub(super) fn is_word(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && !is_number(text)
}

impl<'a> Line<'a> {
    pub fn of(cell: &Cell<'a>) -> Self {
        Self { number: cell.line, text: cell.text }
    }

    pub fn fault(&self, problem: impl std::fmt::Display) -> Fault {
        Fault(format!("line {}: {problem}", self.number))
    }

    /// What follows `label` and a colon, if the line starts with them in any letter case.
    pub fn after_label(&self, label: &str) -> Option<&'a str> {
        let (name, rest) = self.text.split_once(':')?;
        let is_label = name.split_whitespace().map(str::to_lowercase).eq(label.split(' '));
        is_label.then(|| rest.trim())
    }

    /// The numbers on a line that has nothing else.
    pub fn numbers(&self) -> Result<Vec<f32>, Fault> {
        printed(&[*self])?.cells.iter().map(|cell| self.number_in(cell.text)).collect()
    }

    /// What parts the columns under this heading, unless it is spaces.
    pub fn separator(&self) -> Option<u8> {
        b";,|\t".iter().copied().find(|&separator| self.text.contains(char::from(separator)))
    }

    /// The fields of this line, as a row of the table under `heading`.
    pub fn fields(&self, heading: &Line) -> Vec<&'a str> {
        let bare = |field: &'a str| field.trim().trim_matches('"');
        let Some(separator) = heading.separator() else {
            return self.text.split_whitespace().map(bare).collect();
        };
        let mut is_quoted = false;
        let is_end = |c| {
            is_quoted ^= c == '"';
            c == char::from(separator) && !is_quoted
        };
        self.text.split(is_end).map(bare).collect()
    }

    fn check_punctuation(&self) -> Result<(), Fault> {
        let words = self.text.split(|c: char| c.is_whitespace() || "[](){};:=\"".contains(c));
        if let Some(word) =
            words.map(|word| word.trim_matches(',')).find(|it| has_decimal_comma(it))
        {
            return Err(self.decimal_comma(word));
        }
        let is_accounting = |word: &&str| {
            let inside = word.strip_prefix('(').and_then(|word| word.strip_suffix(')'));
            inside.is_some_and(|it| is_number(it) && it.contains('.') && !it.starts_with('-'))
        };
        match self.text.split([',', ';', '"', ' ', '\t']).find(is_accounting) {
            Some(word) => Err(self.fault(format_args!(
                "a spreadsheet's `{}` may mean a negative number; leave out the parentheses, and \
                 write any minus sign",
                excerpt(word)
            ))),
            None => Ok(()),
        }
    }

    fn decimal_comma(&self, word: &str) -> Fault {
        self.fault(format_args!(
            "`{}` could be one number or two; write decimals with a point, and put a space between \
             numbers",
            excerpt(word)
        ))
    }

    /// Reads `field` as a count, whose point must not be one that could mark thousands.
    pub fn count_in(&self, field: &str) -> Result<f64, Fault> {
        doubt_about_count(field).map_or_else(|| self.number_in(field), |it| Err(self.fault(it)))
    }

    /// Reads `field`, a part of this line, as one finite number.
    pub fn number_in<F: std::str::FromStr + Into<f64> + Copy>(
        &self,
        field: &str,
    ) -> Result<F, Fault> {
        number::<F>(field).filter(|&number| number.into().is_finite()).ok_or_else(|| match field {
            "" => self.fault("a number is missing"),
            "..." => {
                self.fault("`...` stands for numbers that were not printed; use numpy.savetxt")
            }
            _ if has_decimal_comma(field) => self.decimal_comma(field),
            _ => self.fault(format_args!("`{}` is not a finite number", excerpt(field))),
        })
    }
}

fn has_decimal_comma(word: &str) -> bool {
    word.split_once(',').is_some_and(|(whole, fraction)| {
        is_number(whole)
            && !whole.contains('.')
            && !fraction.contains(['.', ','])
            && fraction.starts_with(|c: char| c.is_ascii_digit())
    })
}

/// Enough of `text` to recognise it in a message.
pub(super) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

/// The index of record number `wanted`, which counts from 1, among `count` records.
pub(super) fn record_index(wanted: usize, count: usize) -> Result<usize, Fault> {
    (1..=count).contains(&wanted).then(|| wanted - 1).ok_or_else(|| {
        Fault(format!("there is no record {wanted}: the complete ones are 1 to {count}"))
    })
}
