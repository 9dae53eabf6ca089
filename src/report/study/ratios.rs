//! Each pair's ratio, which shows differences that an axis over all the arms would hide.

use std::collections::BTreeSet;

use super::style::{EDGE_NOTE, Style, held_ends, subtitle};
use crate::{
    report::{
        draw::{Align, Area, Axis, Paper, Pen, Picture, Rows, Spacing, Type, palette},
        page::Plot,
        wording::rounded,
    },
    study::{Comparison, Study, Verdict},
};

/// More rows than this are no longer a figure. The table has them all.
const MOST_PAIRS: usize = 64;
/// For [`held_ends`], around a ratio.
const WIDEST_RATIO: f64 = 10.0;
/// The room for the ratios as numbers.
const NUMBERS: f64 = 48.0;
/// The height of a row among many.
const LEAST_HEIGHT: f64 = 16.0;

/// `None` unless some pair has an interval.
pub(super) fn plot(study: &Study, comparison: &Comparison, paper: Paper) -> Option<Plot> {
    let pairs = comparison.verdicts.iter().zip(&study.pairs);
    let mut rows: Vec<_> =
        pairs.filter_map(|(it, &arms)| Some((it, arms, it.ratio?, it.ratio_ci?))).collect();
    if !(1..=MOST_PAIRS).contains(&rows.len()) {
        return None;
    }
    let mut picture = Picture::new(paper, &format!("{}: ratios", study.name), &subtitle(study));

    let ends = rows.iter().flat_map(|&(_, _, ratio, ends)| held_ends(ends, ratio, WIDEST_RATIO));
    let axis = Axis::fit(ends.chain([1.0]), Spacing::Log);
    let bases: BTreeSet<usize> = rows.iter().map(|&(_, [_, base], ..)| base).collect();
    let baseline = (bases.len() == 1).then_some(&rows[0].0.b);
    // Where pairs share several baselines, each is named once, in a heading above its pairs.
    let is_grouped = (2..rows.len()).contains(&bases.len());
    if is_grouped {
        rows.sort_by_key(|&(_, [_, base], ..)| base);
    }
    let (mut names, mut places, mut headings) = (Vec::new(), Vec::new(), Vec::new());
    for (index, &(Verdict { a, b, .. }, ..)) in rows.iter().enumerate() {
        if is_grouped && (index == 0 || rows[index - 1].0.b != *b) {
            headings.push((names.len(), format!("Against {b}")));
            names.push(String::new());
        }
        places.push(names.len());
        names.push(match baseline {
            Some(_) => a.clone(),
            None if is_grouped => without_keys(a, b),
            None => name_of(a, b),
        });
    }
    let over = baseline.map(|name| format!(" to {name}"));
    let label = format!("Ratio of {}{}", study.metric.label(), over.unwrap_or_default());
    let height = paper.height((300.0 / rows.len() as f64).min(60.0)).max(LEAST_HEIGHT);
    let frame = Rows { labels: &names, height, spare: NUMBERS, axis, axis_label: &label }
        .draw(&mut picture);
    let (area, edge) = (frame.area, frame.area.right + NUMBERS);
    picture.line(&[area.top, area.bottom].map(|y| (frame.x(1.0), y)), Pen::new(palette::INK, 1.0));

    for (row, heading) in headings {
        let (left, y, half) = (paper.margin(), frame.y(row), LEAST_HEIGHT / 2.0);
        let band = Area { left, right: edge, top: y - half, bottom: y + half };
        picture.block(band, palette::tint(palette::INK, 0.08));
        let heading = Type::SMALL.shorten(&heading, paper.room() - 8.0);
        picture.text(&heading, (left + 4.0, y), Type::SMALL);
    }

    let style = Style::of(study);
    for (row, &(verdict, [arm, _], ratio, ends)) in places.into_iter().zip(&rows) {
        let (y, colour) = (frame.y(row), style.pen(arm).colour);
        picture.line(&ends.map(|end| (frame.x(end), y)), Pen::new(colour, 2.0));
        picture.marker(style.marker(arm), (frame.x(ratio), y), 3.75, colour);
        let star = if verdict.winner.is_some() { "*" } else { "" };
        picture.text(&rounded(ratio), (edge - 8.0, y), Type::SMALL.aligned(Align::End));
        picture.text(star, (edge - 7.0, y), Type::SMALL);
    }
    picture.note("The ratio of two arms' interquartile means, with its 95% interval.");
    if rows.iter().any(|row| row.0.winner.is_some()) {
        picture.note("A star marks a pair that has a winner.");
    }
    if rows.iter().flat_map(|row| row.3).any(|end| !axis.holds(end)) {
        picture.note(EDGE_NOTE);
    }
    if rows.len() < comparison.verdicts.len() {
        picture.note("Pairs whose ratio has no interval are left out.");
    }
    Some(Plot::new("ratios", "The ratio of each pair of arms, with its interval", picture))
}

/// "small, 0.2" for `small rate=0.2`, under a `heading` that has said `rate=`.
fn without_keys(name: &str, heading: &str) -> String {
    let is_said = |key: &str| heading.split(' ').any(|word| word.starts_with(&format!("{key}=")));
    let words = name.split(' ').enumerate().map(|(index, word)| match word.split_once('=') {
        _ if index == 0 => word.to_owned(),
        Some((key, value)) if is_said(key) => format!(",\n{value}"),
        _ => format!(" {word}"),
    });
    words.collect()
}

/// "a / b", with the words that both begin or end with said only once. It may break between them.
fn name_of(a: &str, b: &str) -> String {
    let [a, b]: [Vec<&str>; 2] = [a, b].map(|name| name.split(' ').collect());
    let most = a.len().min(b.len()) - 1;
    let start = a.iter().zip(&b).take(most).take_while(|(a, b)| a == b).count();
    let ends = a.iter().rev().zip(b.iter().rev());
    let end = ends.take(most - start).take_while(|(a, b)| a == b).count();
    let shared = [&a[..start], &a[a.len() - end..]].concat().join(" ");
    let [a, b] = [a, b].map(|words| words[start..words.len() - end].join(" "));
    if shared.is_empty() { format!("{a} /\n{b}") } else { format!("{shared}:\n{a} /\n{b}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shared_words_are_said_once() {
        assert_eq!(
            name_of("ga network height=8", "ga linear height=8"),
            "ga height=8:\nnetwork /\nlinear"
        );
        assert_eq!(name_of("lee without holes", "lee"), "lee without holes /\nlee");
    }
}
