//! Numbered lines of text, and the numbers on them.

use crate::settings::doubt_about_count;

/// What is wrong with a file, before it is known which file.
#[derive(Debug)]
pub(super) struct Fault(pub String);

/// A line that says something: trimmed, without its `#` comment, and not blank.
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
    let is_comment = |&start: &usize| !ERRORS.iter().any(|error| line[start..].starts_with(error));
    &line[..line.match_indices('#').map(|(start, _)| start).find(is_comment).unwrap_or(line.len())]
}

impl<'a> Line<'a> {
    pub fn fault(&self, problem: impl std::fmt::Display) -> Fault {
        Fault(format!("line {}: {problem}", self.number))
    }

    /// What follows `label` and a colon, if the line starts with them in any letter case.
    pub fn after_label(&self, label: &str) -> Option<&'a str> {
        let (name, rest) = self.text.split_once(':')?;
        let is_label = name.split_whitespace().map(str::to_lowercase).eq(label.split(' '));
        is_label.then(|| rest.trim())
    }

    /// The numbers on the line, parted by spaces, commas or semicolons, in brackets or not.
    pub fn numbers(&self) -> Result<Vec<f32>, Fault> {
        let is_gap = |c: char| c.is_whitespace() || "[]();\"".contains(c);
        let mut enclosed = self.text.split('(').skip(1).filter_map(|rest| rest.split_once(')'));
        if let Some((size, _)) = enclosed.find(|(inside, _)| is_size(inside)) {
            return Err(self.fault(format_args!(
                "a spreadsheet's `({})` may mean a negative number; leave out the parentheses, and \
                 write any minus sign",
                excerpt(size)
            )));
        }
        let mut numbers = Vec::new();
        for word in self.text.split(is_gap).map(|word| word.trim_matches(',')) {
            if has_decimal_comma(word) {
                return Err(self.fault(format_args!(
                    "`{}` could be one number or two; write decimals with a point, and put a \
                     space between numbers",
                    excerpt(word)
                )));
            }
            for field in word.split(',').filter(|_| !word.is_empty()) {
                numbers.push(self.number_in(field)?);
            }
        }
        Ok(numbers)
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
        // Papers and web pages print a true minus sign.
        let number = field.replace('\u{2212}', "-").replace('_', "").parse::<F>().ok();
        number.filter(|&number| number.into().is_finite()).ok_or_else(|| match field {
            "" => self.fault("a number is missing"),
            "..." => {
                self.fault("`...` stands for numbers that were not printed; use numpy.savetxt")
            }
            _ => self.fault(format_args!("`{}` is not a finite number", excerpt(field))),
        })
    }
}

fn is_size(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit()) && word.parse::<f32>().is_ok()
}

pub(super) fn has_decimal_comma(word: &str) -> bool {
    word.split_once(',').is_some_and(|(whole, fraction)| {
        !whole.contains('.')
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
