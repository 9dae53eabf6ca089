//! What a formula's names stand for, on the boards of a batch.

use super::{
    dialect::{FeatureFormula, Sites, Term, features_in},
    numbers::Number,
    stack::{Stack, Value, factors},
};
use crate::{
    features::{
        Afterstates, Feature, Layout, List,
        heights::max_height,
        holes::holes_of,
        sites::{column_holes, count_in_row},
    },
    formula::{Binary, Tree},
    lanes::{Bits, FloatPair, Int, Ints, Isa, Plane, compiled_for},
};

/// Measures a player's formulas. They share their working memory, which keeps it in the cache.
pub(in crate::features) struct FormulaMeter<S: Isa> {
    /// Each with the place of its value.
    trees: Vec<(Tree<Term>, usize)>,
    named: Vec<Named>,
    outer: Stack<S, FloatPair<S>>,
    /// For what is inside an aggregate, each with room for the totals.
    wholes: (Stack<S, Ints<S>>, Vec<Ints<S>>),
    floats: (Stack<S, FloatPair<S>>, Vec<FloatPair<S>>),
}

/// A feature that some formula names.
struct Named {
    feature: Feature,
    /// The place of its value, if it is among the player's own features too.
    place: Option<usize>,
    /// In the present batch: its values, and a limit to their size.
    values: Plane,
    bound: f64,
}

struct Boards<'a, B: Bits, const W: usize> {
    vectors: &'a [Afterstates<B, W>],
    named: &'a [Named],
    /// No lane has a cell in this row or above it, so most of a tall board costs nothing.
    top: usize,
}

impl<S: Isa> FormulaMeter<S> {
    /// `formulas` are those of the `layout`, in its order.
    pub fn new(isa: S, formulas: Vec<FeatureFormula>, layout: &Layout) -> Self {
        let mut features: Vec<_> = formulas.iter().flat_map(|it| features_in(&it.0)).collect();
        features.sort_by_key(|feature| feature.name());
        features.dedup();
        let named = |feature| {
            let own = layout.places.iter().find(|place| place.feature == feature);
            let place = own.map(|place| place.values.start);
            Named { feature, place, values: Plane::default(), bound: 0.0 }
        };
        let places = layout.places.iter().filter(|place| place.feature.is_formula());
        Self {
            trees: formulas
                .into_iter()
                .zip(places)
                .map(|(it, at)| (it.0, at.values.start))
                .collect(),
            named: features.into_iter().map(named).collect(),
            outer: Stack::new(isa),
            wholes: (Stack::new(isa), Vec::new()),
            floats: (Stack::new(isa), Vec::new()),
        }
    }

    /// The features that only formulas name and that are [counted](Feature::is_counted), with their
    /// planes. Those must be filled before the formulas are measured.
    pub fn counted(&mut self) -> impl Iterator<Item = (Feature, &mut Plane)> {
        let own = self.named.iter_mut().filter(|it| it.place.is_none() && it.feature.is_counted());
        own.map(|named| (named.feature, &mut named.values))
    }

    /// Puts the [halves](FloatPair::halves) of each formula's value in its two `planes`. Those of the
    /// other features must be filled.
    pub fn measure<B: Bits<Isa = S>, const W: usize>(
        &mut self,
        vectors: &[Afterstates<B, W>],
        planes: &mut [Plane],
    ) {
        if self.trees.is_empty() || vectors.is_empty() {
            return;
        }
        for Named { feature, place, values, bound } in &mut self.named {
            match *place {
                Some(place) => values.clone_from(&planes[place]),
                None => feature.measure(vectors, std::slice::from_mut(values), 0),
            }
            let sizes = values[..vectors.len() * B::LANES].iter().map(|value| value.unsigned_abs());
            *bound = compiled_for(
                vectors[0].isa,
                #[inline(always)]
                || sizes.fold(0, u16::max),
            )
            .into();
        }
        let top = top_of(vectors);
        for formula in 0..self.trees.len() {
            self.measure_one(formula, vectors, top, planes);
        }
    }

    fn measure_one<B: Bits<Isa = S>, const W: usize>(
        &mut self,
        formula: usize,
        vectors: &[Afterstates<B, W>],
        top: usize,
        planes: &mut [Plane],
    ) {
        let (first, (tree, place)) = (&vectors[0], &self.trees[formula]);
        let boards = Boards { vectors, named: &self.named, top };
        let cells = f64::from(first.board_width) * f64::from(first.board_height);
        let value = self.outer.evaluate(tree, vectors.len(), &mut |term, out| {
            let &Term::Aggregate(combine, sites, ref inner) = term else {
                return boards.term(term, None, out);
            };
            let count = if sites == Sites::Cells { cells } else { LONGEST };
            match boards.whole_bound(inner).filter(|bound| bound * count <= i16::MAX.into()) {
                Some(_) => boards.aggregate(combine, sites, inner, &mut self.wholes, out),
                None => boards.aggregate(combine, sites, inner, &mut self.floats, out),
            }
            None
        });
        let result = &*self.outer.spread(value, 0);
        compiled_for(
            first.isa,
            #[inline(always)]
            || {
                for (vector, &value) in result.iter().enumerate() {
                    // Adding zero turns -0 into 0.
                    let halves = (value + FloatPair::splat(first.isa, 0.0)).halves();
                    List::new(&mut planes[*place..], vector * B::LANES).extend(halves);
                }
            },
        );
    }
}

/// No row or column has more cells, even where a piece overflows.
const LONGEST: f64 = 32.0;

fn top_of<B: Bits, const W: usize>(vectors: &[Afterstates<B, W>]) -> usize {
    compiled_for(
        vectors[0].isa,
        #[inline(always)]
        || {
            let mut top = vectors[0].int(0);
            for after in vectors {
                top = top.max(max_height(after));
            }
            (top.largest() as usize).min(B::ROWS.into())
        },
    )
}

impl<B: Bits, const W: usize> Boards<'_, B, W> {
    fn named(&self, feature: Feature) -> &Named {
        self.named.iter().find(|named| named.feature == feature).expect("it is named")
    }

    /// The largest size of a formula's value, if every step on the way is a whole number of 16 bits.
    fn whole_bound(&self, tree: &Tree<Term>) -> Option<f64> {
        let bound = match tree {
            Tree::Number(number) => (number.fract() == 0.0).then_some(*number)?,
            &Tree::Variable(Term::Feature(feature)) => {
                let is_whole = feature.denominator(self.vectors[0].board_width) == 1;
                is_whole.then_some(self.named(feature).bound)?
            }
            Tree::Variable(Term::Aggregate(..)) => return None,
            Tree::Variable(Term::Hole | Term::Filled(..)) => 1.0,
            Tree::Variable(_) => LONGEST,
            Tree::Unary(_, x) => self.whole_bound(x)?,
            Tree::Binary(operator, left, right) => {
                match (operator, self.whole_bound(left)?, self.whole_bound(right)?) {
                    (Binary::Add | Binary::Subtract, a, b) => a + b,
                    (Binary::Multiply, a, b) => a * b,
                    (Binary::Divide | Binary::Power, a, _) => {
                        (0..factors(*operator, right)?).map(|_| a).product()
                    }
                    (Binary::Min | Binary::Max, a, b) => a.max(b),
                    _ => 1.0,
                }
            }
        };
        (bound <= i16::MAX.into()).then_some(bound)
    }

    /// An array holds all the columns of one vector after the other, or all its rows. Cells are
    /// taken a row at a time.
    fn aggregate<N: Number<B::Isa>>(
        &self,
        combine: Binary,
        sites: Sites,
        tree: &Tree<Term>,
        (stack, totals): &mut (Stack<B::Isa, N>, Vec<N>),
        out: &mut [FloatPair<B::Isa>],
    ) {
        let (first, height) = (&self.vectors[0], usize::from(self.vectors[0].board_height));
        let run = if sites == Sites::Rows { height } else { first.width() };
        totals.clear();
        totals.resize(out.len(), N::all(first.isa, 0.0));
        for y in 0..if sites == Sites::Cells { height } else { 1 } {
            let row = (sites == Sites::Cells).then_some(y);
            let value =
                stack.evaluate(tree, run * out.len(), &mut |term, out| self.term(term, row, out));
            stack.fold(value, combine == Binary::Add, totals);
        }
        compiled_for(
            first.isa,
            #[inline(always)]
            || {
                for (out, &total) in out.iter_mut().zip(&*totals) {
                    *out = total.into();
                }
            },
        );
    }

    /// `row` is that of the cells, if the array is of cells. Columns and rows count from 0 here.
    fn term<N: Number<B::Isa>>(&self, term: &Term, row: Option<usize>, out: &mut [N]) -> Value {
        let (first, top) = (&self.vectors[0], self.top);
        let (isa, width, height) = (first.isa, first.width(), usize::from(first.board_height));
        let (run, y) = (out.len() / self.vectors.len(), row.unwrap_or(0));
        macro_rules! measured {
            ($after:pat in $vectors:expr, $site:pat => $value:expr $(; over $over:expr)?) => {{
                compiled_for(
                    isa,
                    #[inline(always)]
                    move || {
                        for (out, $after) in out.chunks_exact_mut(run).zip($vectors) {
                            for ($site, out) in out.iter_mut().enumerate() {
                                *out = N::from($value);
                                $(*out = N::apply(isa, Binary::Divide, *out, N::all(isa, $over));)?
                            }
                        }
                    },
                );
                None
            }};
        }
        let all = self.vectors;
        match *term {
            Term::BoardWidth => Some(width as f32),
            Term::BoardHeight => Some(height as f32),
            Term::Row if row.is_some() => Some((y + 1) as f32),
            Term::Column | Term::Row => measured!(after in all, at => after.int(at as i16 + 1)),
            Term::Feature(feature) => {
                let vectors = self.named(feature).values.chunks_exact(B::LANES);
                match feature.denominator(first.board_width) {
                    1 => measured!(wholes in vectors, _ => Ints::load(isa, wholes)),
                    over => {
                        measured!(wholes in vectors, _ => Ints::load(isa, wholes); over over.into())
                    }
                }
            }
            Term::Aggregate(..) => unreachable!("one never holds another"),
            Term::Height(dx) => measured!(after in all, x => match x.wrapping_add_signed(dx) {
                x if x < after.width() => after.heights()[x],
                _ => after.int(height as i16),
            }),
            Term::ColumnHoles => measured!(after in all, x => column_holes(after, x)),
            Term::RowCells => measured!(after in all, y => {
                if y < top { count_in_row(after.columns(), y) } else { after.int(0) }
            }),
            Term::RowHoles => {
                measured!(after in all, y => if y < top { row_holes(after, y) } else { after.int(0) })
            }
            Term::Hole if y >= top => Some(0.0),
            Term::Hole => measured!(after in all, x => holes_of(after.columns()[x]).cell(y as u32)),
            Term::Filled(dx, dy) => match y.checked_add_signed(dy) {
                None => Some(1.0),
                Some(y) if y >= height || y >= top && dx == 0 => Some(0.0),
                Some(y) => measured!(after in all, x => match x.wrapping_add_signed(dx) {
                    x if x < after.width() && y < top => after.columns()[x].cell(y as u32),
                    x => after.int((x >= after.width()).into()),
                }),
            },
        }
    }
}

/// The columns that reach past the row, less those that fill it.
#[inline(always)]
fn row_holes<B: Bits, const W: usize>(after: &Afterstates<B, W>, y: usize) -> Int<B> {
    let mut covered = after.int(0);
    for height in after.heights() {
        covered += height.above(y as i16).ones();
    }
    covered - count_in_row(after.columns(), y)
}
