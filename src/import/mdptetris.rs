//! The feature files of mdptetris, the platform of Thiery and Scherrer.
//!
//! Three whole numbers come first: the reward, the value of a lost game, and the number of
//! features. Each feature then has a line with its id, its weight and perhaps a variance.

use super::lines::{Fault, Line};
use crate::{
    experiment::Experiment,
    features::Feature,
    game::{Rules, Scoring},
    player::{Model, PlayerSettings},
};

/// Each id, its name in mdptetris, and our feature of the same definition if there is one.
const FEATURES: [(i32, &str, Option<Feature>); 37] = [
    (-14, "diversity", Some(Feature::PatternDiversity)),
    (-13, "next_column_height2", None),
    (-12, "height_square", None),
    (-11, "hole_depths_square", None),
    (-10, "distance_to_top_square", None),
    (-9, "next_column_height_difference2", None),
    (-8, "next_wall_distance_to_top", None),
    (-7, "distance_to_top", None),
    (-6, "well_sums_fast", Some(Feature::TriangularWells)),
    (-5, "next_local_value_function", None),
    (-4, "surrounded_holes", None),
    (-3, "next_wall_height", None),
    (-2, "rows_with_holes", Some(Feature::RowsWithHoles)),
    (-1, "hole_depths", Some(Feature::HoleDepth)),
    (1, "landing_height", Some(Feature::LandingHeight)),
    (2, "eroded_piece_cells", Some(Feature::ErodedCells)),
    (3, "row_transitions", Some(Feature::RowTransitions)),
    (4, "column_transitions", Some(Feature::ColumnTransitions)),
    (5, "holes", Some(Feature::Holes)),
    (6, "well_sums_dellacherie", Some(Feature::CumulativeWells)),
    (7, "wall_height", Some(Feature::MaxHeight)),
    (8, "next_column_height", Some(Feature::ColumnHeights)),
    (9, "next_column_height_difference", Some(Feature::HeightDifferences)),
    (10, "occupied_cells", None),
    (11, "weighted_cells", None),
    (12, "wells", None),
    (13, "rows_eliminated", Some(Feature::LinesCleared)),
    (14, "adjacent_holes", None),
    (15, "max_height_difference", Some(Feature::HeightRange)),
    (16, "max_well_depth", None),
    (17, "height_differences_sum", Some(Feature::Bumpiness)),
    (18, "mean_height", Some(Feature::MeanHeight)),
    (19, "sa_height_differences_sum_change", None),
    (20, "sa_mean_height_change", None),
    (21, "sa_wall_height_change", None),
    (22, "sa_holes_change", None),
    (23, "sa_lines", None),
];
/// The id of the term that is the same for every move.
const CONSTANT: i32 = 0;

/// The weights of each feature, in the order in which the features first appear.
type Weights = Vec<(Feature, Vec<f32>)>;

pub(super) fn is_feature_file(lines: &[Line]) -> bool {
    File::of(lines).is_some()
}

/// The game that mdptetris plays unless told otherwise.
pub(super) fn standard_game() -> Experiment {
    let game = Rules { scoring: Scoring::Lines, ..Rules::default() };
    let mut experiment = Experiment::default();
    (experiment.name, experiment.game) = ("mdptetris".into(), game);
    experiment
}

pub(super) fn read(lines: &[Line], game: Rules, notes: &mut Vec<String>) -> Result<Model, Fault> {
    File::of(lines).ok_or_else(|| Fault("the header is missing".into()))?.model(game, notes)
}

/// A feature file, with its features still unread.
struct File<'a> {
    reward: i32,
    game_over: i32,
    count: i32,
    entries: &'a [Line<'a>],
}

impl<'a> File<'a> {
    /// `None` if the lines are of another format.
    fn of(lines: &'a [Line<'a>]) -> Option<Self> {
        let (mut header, mut entries) = (Vec::new(), lines);
        while header.len() < 3 {
            header.extend(entries.split_off_first()?.numbers().ok()?);
        }
        let header: Vec<_> = header.into_iter().map(whole).collect::<Option<_>>()?;
        let [reward, game_over, count] = header[..] else { return None };
        let ([id, _] | [id, _, _]) = entries.first()?.numbers().ok()?[..] else { return None };
        // A header on one line could be a row of weights, so then its count must be right.
        let fits = lines.len() == entries.len() + 3 || entries.len() == count as usize;
        (fits && whole(id).is_some()).then_some(Self { reward, game_over, count, entries })
    }

    /// The model under `game`, but as wide as any weights for single columns say.
    fn model(&self, mut game: Rules, notes: &mut Vec<String>) -> Result<Model, Fault> {
        let mut weights = self.weights(notes)?;
        self.add_reward(&mut weights, notes)?;
        let width = weights.iter().find_map(|(feature, weights)| match feature {
            Feature::ColumnHeights => Some(weights.len()),
            Feature::HeightDifferences => Some(weights.len() + 1),
            _ => None,
        });
        if let Some(width) = width.filter(|&width| width != usize::from(game.width)) {
            notes.push(format!("the weights for single columns mean a board {width} wide"));
            game.width = width.try_into().unwrap_or(u8::MAX);
        }
        if let Some((feature, own)) =
            weights.iter().find(|(f, own)| own.len() != f.input_count(&game))
        {
            let (given, name, width) = (own.len(), feature.name(), game.width);
            return Err(Fault(format!(
                "{given} weights of `{name}` do not fit a board {width} wide"
            )));
        }
        let (features, weights): (_, Vec<_>) = weights.into_iter().unzip();
        let player = PlayerSettings {
            features,
            hidden: Vec::new(),
            lookahead: 0,
            avoid_fatal: self.avoids_fatal(notes)?,
            ..PlayerSettings::default()
        };
        Ok(Model::new(game, player, weights.concat())?)
    }

    fn weights(&self, notes: &mut Vec<String>) -> Result<Weights, Fault> {
        let (count, given) = (self.count, self.entries.len());
        if given != count as usize {
            let problem = format!("the header promises {count} features, but {given} follow");
            return Err(self.entries[given - 1].fault(problem));
        }
        let (mut weights, mut lacking, mut has_variances) = (Weights::new(), Vec::new(), false);
        for line in self.entries {
            let numbers = line.numbers()?;
            let ([id, weight] | [id, weight, _]) = numbers[..] else {
                return Err(line.fault("expected a feature's id and its weight"));
            };
            has_variances |= numbers.len() == 3;
            match FEATURES.iter().find(|known| Some(known.0) == whole(id)) {
                Some(&(_, _, Some(feature))) => add(&mut weights, feature, weight),
                Some((_, name, None)) => lacking.push((line, format!("`{name}` ({id})"))),
                None if whole(id) == Some(CONSTANT) => {
                    notes.push("left out the constant term, which changes no choice".into());
                }
                None => return Err(line.fault(format_args!("mdptetris has no feature {id}"))),
            }
        }
        if let Some(&(line, _)) = lacking.first() {
            let mut names: Vec<_> = lacking.into_iter().map(|(_, name)| name).collect();
            names.dedup();
            let names = names.join(", ");
            return Err(line.fault(format_args!("evomino has no feature like mdptetris's {names}")));
        }
        notes.extend(has_variances.then(|| "took the means, and left out the variances".into()));
        Ok(weights)
    }

    /// mdptetris adds a move's reward to its score, which here takes a feature.
    fn add_reward(&self, weights: &mut Weights, notes: &mut Vec<String>) -> Result<(), Fault> {
        let (feature, rewards): (_, &[f32]) = match (self.reward, self.game_over) {
            // A point for staying alive is the same for every move that is not avoided.
            (0, _) | (2, -1 | 0) => return Ok(()),
            (1, _) => (Feature::LinesCleared, &[1.0]),
            (2, _) => return Err(Fault("evomino has no reward for staying alive (2)".into())),
            (3, _) => (Feature::ClearSizes, &[1.0; 4]),
            (4, _) => (Feature::ClearSizes, &[1.0, 3.0, 7.0, 13.0]),
            (other, _) => return Err(Fault(format!("mdptetris has no reward {other}"))),
        };
        rewards.iter().for_each(|&reward| add(weights, feature, reward));
        notes.push(format!("the reward for a move was added to `{}`", feature.name()));
        Ok(())
    }

    fn avoids_fatal(&self, notes: &mut Vec<String>) -> Result<bool, Fault> {
        match self.game_over {
            -1 => Ok(true),
            0 => {
                notes.push("the file scores a fatal move as 0; the model avoids it instead".into());
                Ok(true)
            }
            1 => Ok(false),
            other => Err(Fault(format!("the value of a lost game is -1, 0 or 1, not {other}"))),
        }
    }
}

/// A feature that is a list takes its next weight. The weights of any other add up.
fn add(weights: &mut Weights, feature: Feature, weight: f32) {
    let is_list = feature.list_length(&Rules::default()).is_some();
    match weights.iter_mut().find(|(known, _)| *known == feature) {
        Some((_, own)) if is_list => own.push(weight),
        Some((_, own)) => own[0] += weight,
        None => weights.push((feature, vec![weight])),
    }
}

fn whole(number: f32) -> Option<i32> {
    (number.fract() == 0.0).then_some(number as i32)
}
