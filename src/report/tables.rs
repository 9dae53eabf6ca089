//! A player's weights: those of its ordinary features and shared units, and under them a map of each table.

use super::{
    draw::{Area, Paper, Picture, Type},
    key::{SIGNED, UNSIGNED, largest, shade, shade_key},
    weights::WeightPlot,
};
use crate::{
    features::{Feature, Place},
    player::Model,
};

/// A table with no shape of its own is wrapped at this many entries.
const WRAP: usize = 128;

pub(super) fn draw(model: &Model, title: &str, subtitle: &str, paper: Paper) -> Picture {
    if model.player.scorer.is_some() {
        let names: Vec<_> = (0..model.weights().len()).map(|index| format!("w{index}")).collect();
        let plot = WeightPlot { inputs: &names, scorer: &model.scorer, shared_units: 0 };
        return plot.draw_flat(Picture::new(paper, title, subtitle));
    }
    let places = model.strategy.layout(&model.game).places;
    let (tables, ordinary): (Vec<Place>, _) =
        places.into_iter().partition(|it| it.feature.is_table());
    let mut picture = if ordinary.is_empty() && !model.player.has_shared_units() {
        Picture::new(paper, title, subtitle)
    } else {
        let inputs = ordinary.iter().flat_map(|place| place.inputs.clone());
        let scorer =
            &model.scorer.with_inputs(&inputs.map(|input| vec![(input, 1.0)]).collect::<Vec<_>>());
        let names = ordinary.iter().flat_map(|place| place.feature.input_names(&model.game));
        let inputs: Vec<_> = names.chain(model.strategy.shared_unit_names(&model.game)).collect();
        let shared_units = model.scorer.architecture().shared.unit_count();
        WeightPlot { inputs: &inputs, scorer, shared_units }.draw(title, subtitle, paper)
    };
    if tables.is_empty() {
        return picture;
    }

    let (sizes, meaning) = entry_sizes(model);
    let largest = largest(tables.iter().flat_map(|place| &sizes[place.inputs.clone()]));
    for Place { feature, inputs, .. } in tables {
        let width = usize::from(model.game.width);
        let (columns, arrangement) = match feature {
            Feature::Cells => (width, "as on the board"),
            Feature::RowPatterns => (WRAP, "by a row's cells, and then by its height and fill"),
            _ => (inputs.len() / width, "a line for each column of the board"),
        };
        picture.extend(10.0);
        let text = format!("{}: {} entries, {arrangement}", feature.name(), inputs.len());
        picture.paragraph(&text, Type::SMALL);
        picture.extend(3.0);
        let mut rows: Vec<&[f32]> = sizes[inputs].chunks(columns).collect();
        if feature == Feature::Cells {
            rows.reverse();
        }
        draw_map(&mut picture, &rows, largest);
    }
    shade_key(
        &mut picture,
        largest,
        if model.scorer.layers().is_empty() { SIGNED } else { UNSIGNED },
    );
    picture.note(&format!("Each square is an entry of a table, and shows {meaning}."));
    picture
}

/// One number for each input, and what it is.
fn entry_sizes(model: &Model) -> (Vec<f32>, &'static str) {
    let Some(&first) = model.scorer.layers().first() else {
        return (model.scorer.linear_path().to_vec(), "its weight");
    };
    let mut squares = vec![0.0; first.inputs];
    for unit in first.units() {
        squares.iter_mut().zip(unit.weights).for_each(|(sum, weight)| *sum += weight * weight);
    }
    let sizes = squares.into_iter().map(|sum| (sum / first.units().len() as f32).sqrt());
    (sizes.collect(), "the root mean square of its weights in the first layer")
}

fn draw_map(picture: &mut Picture, rows: &[&[f32]], largest: f64) {
    let room = picture.extend(0.0);
    let side = ((room.right - room.left) / rows[0].len() as f64).min(12.0);
    let area = picture.extend(side * rows.len() as f64);
    for (y, row) in rows.iter().enumerate() {
        for (x, &size) in row.iter().enumerate() {
            let (left, top) = (area.left + side * x as f64, area.top + side * y as f64);
            let square = Area { left, right: left + side, top, bottom: top + side };
            picture.block(square, shade(f64::from(size) / largest));
        }
    }
}
