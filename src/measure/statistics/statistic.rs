//! What a player did in its games. Each statistic is defined here, for formulas, tables and reports.

use serde::Serialize;

use super::{
    Ending, GameRecord, Summary,
    compare::Figure,
    knows_lines_per_death,
    stats::{mean, median, share_interval, standard_deviation, t_quantile},
};
use crate::game::{Rules, Scoring};

macro_rules! statistics {
    ($($(#[$doc:meta])+ $name:ident: $variant:ident = $label:literal,)+) => {
        /// One of the [`Statistics`].
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Statistic {
            $($variant,)+
        }

        impl Statistic {
            pub const ALL: &[Self] = &[$(Self::$variant),+];
            pub const NAMES: &[&str] = &[$(stringify!($name)),+];

            /// For an axis or a table.
            pub fn label(self) -> &'static str {
                match self { $(Self::$variant => $label,)+ }
            }
        }

        /// What a player did in some games. A figure of one game is averaged over them. It is `None`
        /// if the games do not tell it.
        #[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
        #[non_exhaustive]
        pub struct Statistics {
            $($(#[$doc])+ pub $name: Option<f64>,)+
            /// All lines over one more than the deaths, which a formula has for lines per death.
            #[serde(skip)]
            pub(crate) lines_per_life: f64,
        }

        impl Statistics {
            pub(crate) fn of(games: &[GameRecord], rules: &Rules) -> Self {
                let (deaths, lines) = deaths_and_lines(games);
                Self {
                    $($name: Statistic::$variant.of(games, rules),)+
                    lines_per_life: lines as f64 / (deaths + 1) as f64,
                }
            }

            pub(crate) fn get(&self, statistic: Statistic) -> Option<f64> {
                match statistic { $(Statistic::$variant => self.$name,)+ }
            }
        }
    };
}

statistics! {
    /// The pieces placed.
    pieces: Pieces = "pieces per game",
    /// The rows cleared.
    lines: Lines = "lines per game",
    /// The points, by the rules' scoring.
    score: Score = "points per game",
    /// The share of the games that died.
    deaths: Deaths = "share of the games that died",
    /// The moves that cleared one row.
    singles: Singles = "singles per game",
    /// Those that cleared two.
    doubles: Doubles = "doubles per game",
    /// Those that cleared three.
    triples: Triples = "triples per game",
    /// Those that cleared four.
    tetrises: Tetrises = "tetrises per game",
    /// The level at the end.
    level: Level = "last level",
    /// The most pieces in a row without an I.
    longest_drought: LongestDrought = "longest drought",
    /// The mean height of a column after a move.
    stack_height: StackHeight = "mean column height",
    /// The mean rise in holes with a move. A fall counts as 0.
    holes_made: HolesMade = "holes made per piece",
    /// The share of all lines that came from tetrises.
    tetris_share: TetrisShare = "share of the lines from tetrises",
    /// All lines over all deaths, if any game died and the cap was long enough.
    lines_per_death: LinesPerDeath = "lines per death",
    /// The share of the games that scored 999,999 or more.
    maxouts: Maxouts = "share of maxouts",
    /// The mean score at the first change of level, in the games that had one.
    transition_score: TransitionScore = "points at the first level change",
    /// The median of the scores.
    median_score: MedianScore = "median points",
    /// The rows of attack, before cancelling.
    attack: Attack = "attack per game",
    /// All attack over all pieces.
    attack_per_piece: AttackPerPiece = "attack per piece",
    /// The T-spins that cleared lines, full or mini.
    t_spins: TSpins = "T-spins per game",
    /// The clears that emptied the board.
    perfect_clears: PerfectClears = "perfect clears per game",
    /// The most clears in a row, not counting the first.
    longest_combo: LongestCombo = "longest combo",
}

impl Statistic {
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Whether games must be followed move by move for it.
    pub fn needs_moves(self) -> bool {
        use Statistic::*;
        !matches!(self, Pieces | Lines | Score | Deaths | LinesPerDeath | Maxouts | MedianScore)
            && !self.is_of_attack()
    }

    /// Whether only a game of attack has it.
    pub fn is_of_attack(self) -> bool {
        use Statistic::*;
        matches!(self, Attack | AttackPerPiece | TSpins | PerfectClears | LongestCombo)
    }

    /// Its value in each game that has one, if it is a mean of those.
    fn values(self, games: &[GameRecord]) -> Vec<f64> {
        let count = |count: Option<u64>| count.map(|count| count as f64);
        let value = |game: &GameRecord| match self {
            Self::Pieces => Some(game.pieces as f64),
            Self::Lines => Some(game.lines as f64),
            Self::Score => Some(game.score as f64),
            Self::Deaths => Some((game.ended == Ending::Died).into()),
            Self::Singles => count(game.singles),
            Self::Doubles => count(game.doubles),
            Self::Triples => count(game.triples),
            Self::Tetrises => count(game.tetrises),
            Self::Level => game.level.map(f64::from),
            Self::LongestDrought => count(game.longest_drought),
            Self::StackHeight => game.stack_height,
            Self::HolesMade => game.holes_made,
            Self::Maxouts => Some((game.score >= Scoring::MAXOUT.into()).into()),
            Self::TransitionScore => count(game.transition_score),
            Self::Attack => count(game.attack),
            Self::TSpins => count(game.t_spins),
            Self::PerfectClears => count(game.perfect_clears),
            Self::LongestCombo => game.longest_combo.map(f64::from),
            Self::TetrisShare | Self::AttackPerPiece | Self::LinesPerDeath | Self::MedianScore => {
                None
            }
        };
        games.iter().filter_map(value).collect()
    }

    fn of(self, games: &[GameRecord], rules: &Rules) -> Option<f64> {
        let (deaths, lines) = deaths_and_lines(games);
        match self {
            _ if games.is_empty() => None,
            Self::TetrisShare => {
                let tetrises = games.iter().map(|game| game.tetrises).sum::<Option<u64>>()?;
                Some((4 * tetrises) as f64 / lines.max(1) as f64)
            }
            Self::AttackPerPiece => {
                let attack = games.iter().map(|game| game.attack).sum::<Option<u64>>()?;
                Some(
                    attack as f64 / games.iter().map(|game| game.pieces).sum::<u64>().max(1) as f64,
                )
            }
            Self::LinesPerDeath => {
                let is_known = knows_lines_per_death(rules, games.len() as u64, deaths, lines);
                (is_known && deaths > 0).then(|| lines as f64 / deaths as f64)
            }
            Self::MedianScore => Some(median(Self::Score.values(games)).0),
            _ => Some(self.values(games)).filter(|it| !it.is_empty()).map(|it| mean(&it)),
        }
    }

    /// Whether it tells only how long the cap let these games go on, and so is a lower bound.
    pub fn is_bound(self, games: &[GameRecord], rules: &Rules) -> bool {
        let (capped, all) = (Summary::capped(games), games.len() as u64);
        // Points of any other kind tell players apart under one cap.
        let highest = rules.parts().points.highest();
        let scores_lines =
            rules.scoring == Scoring::Lines && games.iter().all(|game| game.score < highest);
        match self {
            Self::Pieces | Self::Lines => capped == all,
            Self::Score => scores_lines && capped == all,
            Self::MedianScore => scores_lines && 2 * capped > all,
            _ => false,
        }
    }

    /// Its value as a study takes it, if the games tell it.
    pub fn figure(self, games: &[GameRecord], rules: &Rules) -> Option<Figure> {
        Some(Figure { value: self.of(games, rules)?, is_bound: self.is_bound(games, rules) })
    }

    /// Its 95% interval, if there are games enough and it is more than a bound.
    pub fn interval(self, games: &[GameRecord], rules: &Rules) -> Option<[f64; 2]> {
        let value = self.figure(games, rules).filter(|figure| !figure.is_bound)?.value;
        let values = self.values(games);
        let around = |errors: &[f64], most: f64| {
            let count = errors.len() as f64;
            let error = standard_deviation(errors) / count.sqrt();
            let margin = (count > 1.0).then(|| t_quantile(0.975, count - 1.0) * error)?;
            Some([value - margin, value + margin].map(|end| end.clamp(0.0, most)))
        };
        // A ratio of sums errs by what each game has beyond its share.
        let of_ratio = |factor: f64, part: Self, whole: Self| {
            let (parts, wholes) = (part.values(games), whole.values(games));
            let scale = mean(&wholes).max(f64::MIN_POSITIVE);
            let beyond = |(part, whole): (f64, f64)| (factor * part - value * whole) / scale;
            parts.into_iter().zip(wholes).map(beyond).collect::<Vec<_>>()
        };
        let summary = || Summary::of(games, rules);
        match self {
            Self::Lines => Some(summary().mean_lines_ci),
            Self::Score => Some(summary().possible_score_ci(rules)),
            Self::LinesPerDeath => {
                let (low, high) = summary().lines_per_death_ci;
                Some([low, high?])
            }
            Self::MedianScore => median(Self::Score.values(games)).1,
            Self::Deaths | Self::Maxouts => {
                Some(share_interval(values.iter().sum::<f64>() as u64, values.len() as u64))
            }
            Self::TetrisShare => around(&of_ratio(4.0, Self::Tetrises, Self::Lines), 1.0),
            Self::AttackPerPiece => {
                around(&of_ratio(1.0, Self::Attack, Self::Pieces), f64::INFINITY)
            }
            _ => around(&values, f64::INFINITY),
        }
    }

    /// Whether it says anything under these rules.
    pub fn applies_to(self, rules: &Rules) -> bool {
        match self {
            Self::Level => rules.has_levels(),
            // The guideline's first change of level is like any other.
            Self::TransitionScore => rules.has_levels() && rules.scoring != Scoring::Guideline,
            Self::Maxouts => rules.scoring == Scoring::Nes,
            _ if self.is_of_attack() => rules.has_attack(),
            _ => true,
        }
    }
}

fn deaths_and_lines(games: &[GameRecord]) -> (u64, u64) {
    let deaths = games.iter().filter(|game| game.ended == Ending::Died).count();
    (deaths as u64, games.iter().map(|game| game.lines).sum())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random;

    #[test]
    fn the_interval_of_the_tetris_share_covers_it() {
        let (stream, rules) = (&mut random::stream(0), Rules::default());
        let covers = |_: &u32| {
            // Games of any length, in which a third of the clears are tetrises and the rest singles.
            let game = |_| {
                let clears = 1 + random::below(stream, 100) as u64;
                let tetrises = (0..clears).filter(|_| random::below(stream, 3) == 0).count() as u64;
                let game = GameRecord::new(0, clears + 3 * tetrises, 0, 0, Ending::Died);
                GameRecord { tetrises: Some(tetrises), ..game }
            };
            let games: Vec<_> = (0..30).map(game).collect();
            let [low, high] = Statistic::TetrisShare.interval(&games, &rules).unwrap();
            (low..high).contains(&(2.0 / 3.0))
        };
        assert!((930..970).contains(&(0..1000).filter(covers).count()));
    }
}
