//! The rules and every feature again, cell by cell, with no trick. The tests hold the kernel to it.

use super::Feature;
use crate::game::{Board, Levels, MoveKind, Piece, Placement, Reach, Rules, Streak, TopOut};

/// Rows above any board, so that an overflow has somewhere to go.
const SKY: usize = 8;

/// A board as rows of cells, the floor first.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Grid {
    rows: Vec<Vec<bool>>,
    width: usize,
    height: usize,
}

/// A piece locked on a grid.
pub(crate) struct Move {
    /// None for a skip.
    pub cells: Vec<(u8, u8)>,
    pub kind: MoveKind,
    /// The piece that was placed, and the one in the hold afterwards.
    pub piece: Option<Piece>,
    pub hold: Option<Piece>,
    /// The rows of garbage that waited before the move.
    pub waiting: u8,
    /// Before the move.
    pub streak: Streak,
    /// The rules, and the lines and pieces before the move.
    pub time: (Rules, u64, u64),
    pub before_clear: Grid,
    pub after_clear: Grid,
    pub full_rows: Vec<usize>,
    pub fatal: bool,
}

fn count<T>(items: impl IntoIterator<Item = T>, test: impl Fn(T) -> bool) -> i64 {
    items.into_iter().map(|item| i64::from(test(item))).sum()
}

impl Grid {
    pub fn of(board: &Board) -> Self {
        let row = |y| (0..board.width()).map(|x| board.is_filled(x, y)).collect();
        let rows = (0..board.height() + SKY as u8).map(row).collect();
        Self { rows, width: board.width().into(), height: board.height().into() }
    }

    /// Every straight drop of `piece`, found by lowering it a row at a time.
    pub fn drops(&self, piece: Piece, top_out: TopOut) -> Vec<Move> {
        let fits =
            |drop: Placement| drop.cells().iter().all(|&(x, y)| !self.filled(x.into(), y.into()));
        let lock = |drop| {
            let fall = (0..=self.height as u8).rev().map(|y| Placement { y, ..drop });
            let cells = fall.take_while(|&drop| fits(drop)).last().unwrap().cells();
            Move { piece: Some(piece), ..self.lock(cells.into(), top_out) }
        };
        Placement::drops(piece, self.width as u8).map(lock).collect()
    }

    /// Whether `piece` would spawn on a filled cell.
    pub fn blocks(&self, piece: Piece) -> bool {
        let shape = piece.shape(0);
        let (x, y) = ((self.width as u8 - shape.width) / 2, self.height as u8 - shape.height);
        shape.cells().iter().any(|&(dx, dy)| self.filled((x + dx).into(), (y + dy).into()))
    }

    pub fn lock(&self, cells: Vec<(u8, u8)>, top_out: TopOut) -> Move {
        let mut before_clear = self.clone();
        cells.iter().for_each(|&(x, y)| before_clear.rows[usize::from(y)][usize::from(x)] = true);
        let overflows =
            |grid: &Self| grid.rows[self.height..].iter().any(|row| row.contains(&true));
        let clears = matches!(top_out, TopOut::OverflowAfterClears | TopOut::LockOut)
            || !overflows(&before_clear);
        let is_full = |&y: &usize| clears && !before_clear.rows[y].contains(&false);
        let full_rows: Vec<_> = (0..self.rows.len()).filter(is_full).collect();
        let mut after_clear = before_clear.clone();
        for &y in full_rows.iter().rev() {
            after_clear.rows.remove(y);
            after_clear.rows.push(vec![false; self.width]);
        }
        let fatal = match top_out {
            TopOut::LockOut => cells.iter().all(|&(_, y)| usize::from(y) >= self.height),
            _ => overflows(&after_clear),
        };
        let (kind, streak, piece, hold, waiting) = Default::default();
        let time = (Rules::default(), 0, 0);
        Move {
            cells,
            kind,
            piece,
            hold,
            waiting,
            streak,
            time,
            fatal,
            before_clear,
            after_clear,
            full_rows,
        }
    }

    /// The walls and the floor are filled.
    pub fn filled(&self, x: i64, y: i64) -> bool {
        y < 0 || self.rows[y as usize].get(x as usize).copied().unwrap_or(true)
    }

    fn xs(&self) -> std::ops::Range<i64> {
        0..self.width as i64
    }

    fn ys(&self) -> std::ops::Range<i64> {
        0..self.rows.len() as i64 - 1
    }

    fn cells(&self) -> impl Iterator<Item = (i64, i64)> {
        self.xs().flat_map(|x| self.ys().map(move |y| (x, y)))
    }

    pub fn column_height(&self, x: i64) -> i64 {
        self.ys().rev().find(|&y| self.filled(x, y)).map_or(0, |y| y + 1)
    }

    pub fn is_hole(&self, x: i64, y: i64) -> bool {
        !self.filled(x, y) && y < self.column_height(x)
    }

    fn has_hole_in_row(&self, y: i64) -> bool {
        self.xs().any(|x| self.is_hole(x, y))
    }

    fn covers_hole(&self, x: i64, y: i64) -> bool {
        self.filled(x, y) && (0..y).any(|below| self.is_hole(x, below))
    }

    fn is_well(&self, x: i64, y: i64) -> bool {
        !self.filled(x, y) && self.filled(x - 1, y) && self.filled(x + 1, y)
    }

    /// The length of the empty run from a cell down.
    fn fall(&self, x: i64, y: i64) -> i64 {
        (0..=y).rev().take_while(|&y| !self.filled(x, y)).count() as i64
    }

    /// The drops of `piece` that make no hole and stay on the board.
    fn clean_places(&self, piece: Piece) -> i64 {
        let heights: Vec<_> = self.xs().map(|x| self.column_height(x) as u8).collect();
        let clean = |drop: Placement| {
            let cells = drop.cells();
            let mut undersides =
                cells.iter().filter(|&&(x, y)| y == 0 || !cells.contains(&(x, y - 1)));
            usize::from(drop.top()) <= self.height
                && undersides.all(|&(x, y)| heights[usize::from(x)] == y)
        };
        count(Placement::drops(piece, self.width as u8), |drop| {
            let left = heights[usize::from(drop.x)];
            (left.saturating_sub(2)..=left).any(|y| clean(Placement { y, ..drop }))
        })
    }

    fn gaps_in_row(&self, y: i64) -> i64 {
        count(self.xs(), |x| !self.filled(x, y))
    }

    /// For each notch that holds a T with its bar in row `y`: its roofs, and the rows it completes.
    fn t_slots(&self) -> impl Iterator<Item = (i64, [bool; 2])> {
        let inner = self.cells().filter(|&(x, y)| x > 0 && x + 1 < self.xs().end && y > 0);
        inner.filter_map(|(x, y)| {
            let sides = [x - 1, x + 1];
            let notch = self.column_height(x) < y
                && sides.iter().all(|&x| self.filled(x, y - 1) && !self.filled(x, y));
            let open = count(sides, |x| self.column_height(x) == y);
            let roofs = count(sides, |x| self.filled(x, y + 1));
            let clears = [self.gaps_in_row(y - 1) == 1, self.gaps_in_row(y) == 3];
            (notch && open + roofs == 2).then_some((roofs, clears))
        })
    }

    /// The entry of the notch on top of column `x`, if there is one.
    fn notch(&self, x: i64) -> Option<i64> {
        let y = self.column_height(x).min(28);
        let rows = [self.gaps_in_row(y) <= 1, self.gaps_in_row(y + 1) <= 3];
        let cells = [x - 1, x + 1].map(|side| {
            [1, 2, 3].map(|up| self.ys().contains(&(y + up)) && self.filled(side, y + up))
        });
        let entry = rows
            .iter()
            .chain(cells.as_flattened())
            .fold(0, |entry, &bit| 2 * entry + i64::from(bit));
        (self.filled(x - 1, y) && self.filled(x + 1, y)).then_some(entry)
    }

    fn row_patterns(&self, y: i64) -> Vec<i64> {
        let (xs, hole) = (self.xs().collect::<Vec<_>>(), i64::from(self.has_hole_in_row(y)));
        let size = if self.width > 10 { self.width.div_ceil(2) } else { self.width };
        let mut entries = Vec::new();
        for (part, xs) in (0..).zip(xs.chunks(size)) {
            let cells = xs.iter().fold(0, |cells, &x| 2 * cells + i64::from(self.filled(x, y)));
            entries.push(2 * ((part << size) + cells) + hole);
        }
        let (start, width) = ((entries.len() as i64) << size, self.width as i64);
        entries.push(2 * (start + y * (width + 1) + width - self.gaps_in_row(y)) + hole);
        entries
    }

    /// The values of every column, and then of every row.
    pub fn sites(&self) -> Vec<i64> {
        let top = |x| if self.xs().contains(&x) { self.column_height(x) } else { 99 };
        let step = |inner, outer| (top(outer) - top(inner)).clamp(-4, 4);
        let column = |x: i64| {
            let hole = self.ys().rev().find(|&y| self.is_hole(x, y));
            [
                step(x - 1, x - 2),
                step(x, x - 1),
                step(x, x + 1),
                step(x + 1, x + 2),
                (self.height as i64 - top(x)).min(10),
                count(self.ys(), |y| self.is_hole(x, y)),
                hole.map_or(0, |y| top(x) - y - 1),
                (x == 0 || x == self.width as i64 - 1).into(),
                1,
            ]
        };
        let row = |y: i64| match self.xs().any(|x| top(x) > y) {
            false => [0; 5],
            true => [
                self.gaps_in_row(y),
                count(self.xs(), |x| self.filled(x - 1, y) && !self.filled(x, y)),
                self.has_hole_in_row(y).into(),
                (0..y).any(|below| self.has_hole_in_row(below)).into(),
                1,
            ],
        };
        self.xs().flat_map(column).chain((0..self.height as i64).flat_map(row)).collect()
    }

    fn well_depth(&self, x: i64) -> i64 {
        let side = |x| if self.xs().contains(&x) { self.column_height(x) } else { i64::MAX };
        side(x - 1).min(side(x + 1)) - self.column_height(x)
    }
}

impl Move {
    /// A feature's values or a table's active entries, with board features measured on `grid`, one of this move's two.
    pub fn values(&self, feature: Feature, grid: &Grid) -> Vec<f64> {
        let whole = self.whole_values(feature, grid).into_iter().map(|value| value as f64);
        let over = match feature {
            Feature::LandingHeight => 2.0,
            Feature::MeanHeight => grid.width as f64,
            _ => 1.0,
        };
        whole.map(|value| value / over).collect()
    }

    fn whole_values(&self, feature: Feature, grid: &Grid) -> Vec<i64> {
        use Feature::*;
        let (width, height) = (grid.width as i64, grid.height as i64);
        let heights: Vec<_> = grid.xs().map(|x| grid.column_height(x)).collect();
        let steps: Vec<_> = heights.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let (lowest, highest) = (*heights.iter().min().unwrap(), *heights.iter().max().unwrap());
        let piece_rows: Vec<_> = self.cells.iter().map(|&(_, y)| i64::from(y)).collect();
        let lines = self.full_rows.len() as i64;
        let holes = || grid.cells().filter(|&(x, y)| grid.is_hole(x, y));
        let wells = || grid.cells().filter(|&(x, y)| grid.is_well(x, y));
        let histogram = |bins: std::ops::RangeInclusive<i64>, values: &[i64]| {
            bins.clone().map(|bin| count(values, |&value| value.min(*bins.end()) == bin)).collect()
        };

        let (combo, skipped) = (i64::from(self.streak.combo), self.cells.is_empty());
        let points = match (lines, self.kind == MoveKind::Spin) {
            (1, true) => 5,
            (2, true) | (4, _) => 10,
            (2, false) => 3,
            (3, _) => 6,
            _ => 0,
        };

        let (rules, cleared, pieces) = (self.time.0, self.time.1 + lines as u64, self.time.2);
        let speed_at = |lines| match rules.placements {
            Reach::Nes => {
                count([19, 29], |level| Levels::of_the_nes(rules.level).after(lines) >= level)
            }
            _ => 0,
        };

        let (chain, is_empty) =
            (self.streak.chain, !self.after_clear.rows.concat().contains(&true));
        let (is_full, is_mini) = (self.kind == MoveKind::Spin, self.kind == MoveKind::MiniSpin);
        let spun = lines > 0 && (is_full || is_mini);
        let attack = match lines {
            0 => 0,
            _ if is_empty => 10,
            _ => {
                let for_lines = if is_full { 2 * lines } else { lines - i64::from(lines < 4) };
                let for_combo =
                    [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5][usize::from(chain.clears).min(11)];
                for_lines + for_combo + i64::from(chain.back_to_back && (spun || lines == 4))
            }
        };
        let in_a_row = if lines > 0 { i64::from(chain.clears) + 1 } else { 0 };
        let back_to_back = if lines > 0 { spun || lines == 4 } else { chain.back_to_back };
        let garbage_left = (i64::from(self.waiting) - attack).max(0);

        let value = match feature {
            Attack => attack,
            ClearKinds => {
                let plain = (1..=4).map(|size| !spun && lines == size);
                let spins = (1..=3).map(|size| is_full && lines == size);
                return plain.chain([spun && is_mini]).chain(spins).map(i64::from).collect();
            }
            TSpins => spun.into(),
            PerfectClears => (lines > 0 && is_empty).into(),
            ComboClears => (in_a_row > 1).into(),
            WastedT => (self.piece == Some(Piece::T) && !spun).into(),
            WastedI => (self.piece == Some(Piece::I) && lines < 4).into(),
            BackToBack => back_to_back.into(),
            ClearsInARow => in_a_row,
            HoldsT => (self.hold == Some(Piece::T)).into(),
            HoldsI => (self.hold == Some(Piece::I)).into(),
            WaitingGarbage => garbage_left,
            ModernContext => {
                let held = Piece::ALL.iter().position(|&piece| Some(piece) == self.hold);
                let hold = held.map_or(0, |index| index as i64 + 1);
                return vec![
                    2 * hold + i64::from(back_to_back),
                    16 + in_a_row.min(15),
                    32 + garbage_left.min(20),
                ];
            }
            Overhangs => count(holes(), |(x, y)| {
                [x - 1, x + 1]
                    .iter()
                    .any(|&side| grid.xs().contains(&side) && grid.column_height(side) <= y)
            }),
            HeadroomPatterns => {
                let entry =
                    |x| 87 * x + 29 * speed_at(cleared) + (height - grid.column_height(x)).max(0);
                return grid.xs().map(entry).collect();
            }
            WellPatterns => {
                let x = heights.iter().position(|&height| height == lowest).unwrap();
                5 * x as i64 + self.whole_values(TetrisReady, grid)[0]
            }
            Context => {
                let left = |more: &u64| rules.max_lines.is_none_or(|it| cleared + more < it.into());
                let is_calm = |more: &u64| speed_at(cleared + more) == speed_at(cleared);
                let every = u64::from(rules.solid_rows_every);
                let is_clear = |more: &u64| !(pieces + 1 + more).is_multiple_of(every);
                let last_clear = if lines > 0 { lines } else { self.streak.last_clear.into() };
                return vec![
                    (0..31).take_while(left).count() as i64,
                    32 + 16 * speed_at(cleared) + (0..15).take_while(is_calm).count() as i64,
                    80 + (0..15).take_while(is_clear).count() as i64,
                    96 + pieces.checked_div(every).unwrap_or(0) as i64,
                    125 + i64::from(last_clear == 4),
                ];
            }
            Formula(_) => unreachable!("formulas have a plain interpreter of their own"),
            Cells => {
                let all = (0..height).flat_map(|y| grid.xs().map(move |x| (x, y)));
                return all
                    .filter(|&(x, y)| grid.filled(x, y))
                    .map(|(x, y)| y * width + x)
                    .collect();
            }
            HeightPatterns => return grid.xs().map(|x| 33 * x + grid.column_height(x)).collect(),
            SurfacePatterns => {
                let step = |x, side| match grid.xs().contains(&side) {
                    true => (grid.column_height(side) - grid.column_height(x)).clamp(-4, 4) + 4,
                    false => 8,
                };
                return grid.xs().map(|x| 81 * x + 9 * step(x, x - 1) + step(x, x + 1)).collect();
            }
            SlopePatterns => {
                let digit = |step: &i64| step.clamp(&-4, &4) + 4;
                let entry = |(x, three): (i64, &[i64])| {
                    three.iter().fold(x, |entry, step| 9 * entry + digit(step))
                };
                return (0..).zip(steps.windows(3)).map(entry).collect();
            }
            NotchPatterns => return (1..width - 1).filter_map(|x| grid.notch(x)).collect(),
            QueuePatterns => {
                unreachable!("a move here has no queue, so its own tests give examples")
            }
            HolePatterns => {
                let bit =
                    |x, bit| i64::from(grid.is_hole(x, grid.column_height(x) - 2 - bit)) << bit;
                let with_holes = grid.xs().filter(|&x| grid.ys().any(|y| grid.is_hole(x, y)));
                return with_holes
                    .map(|x| 64 * x + (0..6).map(|n| bit(x, n)).sum::<i64>())
                    .collect();
            }
            RowPatterns => {
                return (0..highest.min(height + 4)).flat_map(|y| grid.row_patterns(y)).collect();
            }
            Crowding => (highest - (height - 10)).max(0).pow(2),
            ClearSizes => return (1..=4).map(|size| (lines == size).into()).collect(),
            TetrisReady => {
                let rows = count(lowest..lowest + 4, |y| grid.gaps_in_row(y) <= 1);
                return vec![rows, (rows == 4).into()];
            }
            TSlots => {
                let any = |test: fn((i64, [bool; 2])) -> bool| grid.t_slots().any(test).into();
                return vec![
                    any(|(roofs, [stem, _])| roofs == 0 && stem),
                    any(|(roofs, _)| roofs == 1),
                    any(|(roofs, [stem, bar])| roofs == 1 && (stem || bar)),
                    any(|(roofs, [stem, bar])| roofs == 1 && stem && bar),
                ];
            }
            BattlePoints if !self.after_clear.rows.concat().contains(&true) => 18,
            BattlePoints => points + if lines > 0 { combo } else { 0 },
            Combo if lines == 0 && !skipped => 0,
            Combo => combo + i64::from(points > 0),
            Skips => i64::from(self.streak.skips) + i64::from(points == 10) - i64::from(skipped),
            LandingHeight => {
                piece_rows.iter().min().unwrap_or(&0) + piece_rows.iter().max().unwrap_or(&0)
            }
            LinesCleared => lines,
            ErodedCells => lines * count(piece_rows, |y| self.full_rows.contains(&(y as usize))),
            AggregateHeight | MeanHeight => heights.iter().sum(),
            MaxHeight => highest,
            MinHeight => lowest,
            HeightRange => highest - lowest,
            Bumpiness => steps.iter().map(|step| step.abs()).sum(),
            Holes => holes().count() as i64,
            RowsWithHoles => count(grid.ys(), |y| grid.has_hole_in_row(y)),
            Blockades => count(holes(), |(x, y)| grid.filled(x, y + 1)),
            HoleDepth => count(grid.cells(), |(x, y)| grid.covers_hole(x, y)),
            WellDepths => grid.xs().map(|x| grid.well_depth(x)).filter(|&depth| depth >= 2).sum(),
            RowTransitions => {
                let in_row = |y| count(-1..width, |x| grid.filled(x, y) != grid.filled(x + 1, y));
                (0..height).map(in_row).sum()
            }
            ColumnTransitions => {
                count(grid.cells(), |(x, y)| grid.filled(x, y) != grid.filled(x, y - 1))
            }
            CumulativeWells => wells().map(|(x, y)| grid.fall(x, y)).sum(),
            TriangularWells => {
                let tops_its_run = |&(x, y): &(i64, i64)| {
                    let mut above = (y + 1..grid.ys().end).take_while(|&y| !grid.filled(x, y));
                    !above.any(|y| grid.is_well(x, y))
                };
                wells().filter(tops_its_run).map(|(x, y)| (1..=grid.fall(x, y)).sum::<i64>()).sum()
            }
            PatternDiversity => count(-2..=2, |step| steps.contains(&step)),
            ColumnHeights => return heights,
            HeightDifferences => return steps.iter().map(|step| step.abs()).collect(),
            RowFillCounts => {
                let fill = |y| count(grid.xs(), |x| grid.filled(x, y));
                return histogram(0..=width, &(0..height).map(fill).collect::<Vec<_>>());
            }
            HoleRunCounts => {
                let tops = holes().filter(|&(x, y)| grid.filled(x, y + 1));
                return histogram(1..=5, &tops.map(|(x, y)| grid.fall(x, y)).collect::<Vec<_>>());
            }
            StepCounts => {
                return histogram(0..=4, &steps.iter().map(|step| step.abs()).collect::<Vec<_>>());
            }
            HasHoles => holes().count().min(1) as i64,
            HighestHole => holes().map(|(_, y)| y + 1).max().unwrap_or(0),
            LidGaps => {
                let Some(top) = holes().map(|(_, y)| y).max() else { return vec![0] };
                let in_lid =
                    |y| y > top && grid.xs().any(|x| grid.is_hole(x, top) && grid.filled(x, y));
                count(grid.cells(), |(x, y)| !grid.filled(x, y) && in_lid(y))
            }
            DeepWells => count(grid.xs(), |x| grid.well_depth(x) >= 3),
            DeepWellDepths => {
                grid.xs().map(|x| grid.well_depth(x)).filter(|&depth| depth >= 3).sum()
            }
            MirroredHeights => {
                let pairs =
                    heights.iter().zip(heights.iter().rev()).map(|(left, right)| left + right);
                return pairs.take(grid.width.div_ceil(2)).collect();
            }
            HeadroomCounts => {
                return (0..4)
                    .map(|free| count(&heights, |h| (height - h).max(0) == free))
                    .collect();
            }
            EdgeSteps => return histogram(-2..=2, &[-steps[0], steps[steps.len() - 1]]),
            PieceFits => {
                let [o, s, z] =
                    [Piece::O, Piece::S, Piece::Z].map(|piece| grid.clean_places(piece));
                let fitting = |least| [count([o], |n| n >= least), count([s, z], |n| n >= least)];
                return [fitting(1), fitting(2)].concat();
            }
            OpenLine => {
                let row = grid.ys().find(|&y| !grid.has_hole_in_row(y)).unwrap();
                let empty: Vec<_> = grid.xs().filter(|&x| !grid.filled(x, row)).collect();
                let one_run = empty.windows(2).all(|pair| pair[1] == pair[0] + 1);
                return (1..=4).map(|size| (one_run && empty.len() == size).into()).collect();
            }
        };
        vec![value]
    }
}
