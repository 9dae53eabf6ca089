//! The numbers in a list that only count its items.

use super::lines::{Fault, Line, has_decimal_comma};

/// The items of a numbered list, or `None` if the lines are not numbered.
pub(super) fn without_numbering<'a>(lines: &[Line<'a>]) -> Result<Option<Vec<Line<'a>>>, Fault> {
    if let [line] = lines {
        return Ok(items_on_one_line(line));
    }
    let Some(items) = lines.iter().map(numbered).collect::<Option<Vec<_>>>() else {
        return Ok(None);
    };
    let length = |item: &Line| item.numbers().map_or(0, |numbers| numbers.len());
    // R starts each line with the position of its first number.
    let skip = items.array_windows().find(|[(number, item), (next, _)]| {
        ![1, length(item)].map(Some).contains(&next.checked_sub(*number))
    });
    let are_pairs = items.len() > 2 && items.iter().all(|(_, item)| length(item) == 1);
    match skip {
        None => Ok(Some(items.into_iter().map(|(_, item)| item).collect())),
        Some([(number, _), (next, item)]) if are_pairs => Err(item.fault(format_args!(
            "the lines look numbered, but {next} follows {number}; if these are weights, write \
             them as {number}.0 and {next}.0"
        ))),
        Some(_) => Ok(None),
    }
}

/// Skips the `0, 1, 2, ...` that pandas writes over the columns of a table.
pub(super) fn without_column_numbers<'a, 'b>(
    lines: &'a [Line<'b>],
    weight_count: usize,
) -> &'a [Line<'b>] {
    let [first, rest @ ..] = lines else { return lines };
    let numbers = first.numbers().unwrap_or_default();
    let is_counting = !first.text.contains(['.', '['])
        && numbers.iter().enumerate().all(|(index, &number)| number == index as f32);
    let heads_rows = numbers.len() == weight_count && !rest.is_empty();
    let heads_a_column = numbers.len() == 1 && matches!(without_numbering(rest), Ok(Some(_)));
    if is_counting && (heads_rows || heads_a_column) { rest } else { lines }
}

/// Parts a line such as `3. -0.5`, `3) -0.5`, `[3] -0.5` or `3,-0.5` into its number and its item.
fn numbered<'a>(line: &Line<'a>) -> Option<(usize, Line<'a>)> {
    let is_gap = |c: char| c.is_whitespace() || ",;".contains(c);
    let (label, text) = line.text.split_once(is_gap)?;
    let is_decimal = line.text.split([' ', '\t', ';']).next().is_some_and(has_decimal_comma);
    let text = text.trim_start_matches(is_gap);
    (!is_decimal && !text.is_empty()).then_some((number_of(label)?, Line { text, ..*line }))
}

fn number_of(label: &str) -> Option<usize> {
    let bracketed = label.strip_prefix('[').and_then(|label| label.strip_suffix(']'));
    let digits = bracketed.unwrap_or(label).trim_start_matches(['(', '"']);
    digits.trim_end_matches(['.', ')', ':', '"']).parse().ok()
}

/// Reads `1. -0.5 2. 0.75 3. -0.4`, and R's `[1] -0.5 0.75`.
fn items_on_one_line<'a>(line: &Line<'a>) -> Option<Vec<Line<'a>>> {
    if let Some(text) = line.text.strip_prefix("[1] ").filter(|text| !text.contains('[')) {
        return Some(vec![Line { text, ..*line }]);
    }
    let words: Vec<_> = line.text.split_whitespace().collect();
    let (pairs @ [[first, _], _, _, ..], []) = words.as_chunks() else { return None };
    let first = number_of(first).filter(|&first| first <= 1)?;
    let item = |(&[label, text], number): (&[&'a str; 2], usize)| {
        (number_of(label) == Some(number)).then_some(Line { text, ..*line })
    };
    pairs.iter().zip(first..).map(item).collect()
}
