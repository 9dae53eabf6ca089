//! A formula's arithmetic, on a long array of vectors at a time.
//!
//! Each step is rounded to `f32`. The short cuts give the same numbers as the long way, so a
//! placement's value does not depend on the others in its batch.

use super::numbers::Number;
use crate::{
    formula::{Binary, Tree, Unary},
    lanes::{Isa, compiled_for},
};

/// A power by a written whole number up to this is repeated multiplication.
const MULTIPLIED_POWERS: f64 = 8.0;

/// How many factors a power has, if it is repeated multiplication.
pub(super) fn factors<V>(operator: Binary, exponent: &Tree<V>) -> Option<u8> {
    match (operator, exponent) {
        (Binary::Power, &Tree::Number(n @ 1.0..=MULTIPLIED_POWERS)) if n.fract() == 0.0 => {
            Some(n as u8)
        }
        _ => None,
    }
}

/// The number that a part of a formula has in every lane, or else `None` for its place on the stack.
pub(super) type Value = Option<f32>;

/// Runs `$body` with `$operator` as a constant, so that its loops have no branch.
macro_rules! with_constant {
    ($operator:ident, $body:expr) => {
        with_constant!($operator, $body; Add Subtract Multiply Divide Power Min Max Less AtMost Greater AtLeast Equal Unequal)
    };
    ($operator:ident, $body:expr; $($name:ident)+) => {
        match $operator {$(
            Binary::$name => {
                let $operator = Binary::$name;
                $body
            }
        )+}
    };
}

/// Arrays of one length, end to end.
pub(super) struct Stack<S: Isa, N> {
    isa: S,
    length: usize,
    numbers: Vec<N>,
}

impl<S: Isa, N: Number<S>> Stack<S, N> {
    pub fn new(isa: S) -> Self {
        Self { isa, length: 0, numbers: Vec::new() }
    }

    /// The array at `depth`, with whatever was there before.
    pub fn at(&mut self, depth: usize) -> &mut [N] {
        let end = (depth + 1) * self.length;
        if self.numbers.len() < end {
            self.numbers.resize(end, N::all(self.isa, 0.0));
        }
        &mut self.numbers[end - self.length..end]
    }

    /// The same, once it holds `value`.
    pub fn spread(&mut self, value: Value, depth: usize) -> &mut [N] {
        let (isa, array) = (self.isa, self.at(depth));
        if let Some(number) = value {
            compiled_for(
                isa,
                #[inline(always)]
                || array.fill(N::all(isa, number)),
            );
        }
        array
    }

    /// Works out a tree at depth 0, in arrays of this `length`. `variable` gives a name's value, and is
    /// handed the array for it.
    pub fn evaluate<V>(
        &mut self,
        tree: &Tree<V>,
        length: usize,
        variable: &mut dyn FnMut(&V, &mut [N]) -> Value,
    ) -> Value {
        self.length = length;
        self.evaluate_at(0, tree, variable)
    }

    fn evaluate_at<V>(
        &mut self,
        depth: usize,
        tree: &Tree<V>,
        variable: &mut dyn FnMut(&V, &mut [N]) -> Value,
    ) -> Value {
        match tree {
            Tree::Number(number) => Some(*number as f32),
            Tree::Variable(name) => variable(name, self.at(depth)),
            Tree::Unary(operator, x) => match (self.evaluate_at(depth, x, variable), operator) {
                (Some(x), _) => Some(operator.of(x.into()) as f32),
                (None, Unary::Abs) => {
                    let (isa, array) = (self.isa, self.at(depth));
                    compiled_for(
                        isa,
                        #[inline(always)]
                        || {
                            for x in array {
                                *x = x.size()
                            }
                        },
                    );
                    None
                }
                // The dialect has no other function of one number.
                (None, _) => self.apply(depth, Binary::Multiply, None, Some(-1.0)),
            },
            Tree::Binary(operator, a, b) => {
                let a = self.evaluate_at(depth, a, variable);
                if (*operator, a) == (Binary::Multiply, Some(0.0)) {
                    return a;
                }
                let Some(factors) = factors(*operator, b) else {
                    let b = self.evaluate_at(depth + 1, b, variable);
                    return self.apply(depth, *operator, a, b);
                };
                self.at(depth + 1);
                let (start, end) = (depth * self.length, (depth + 1) * self.length);
                self.numbers.copy_within(start..end, end);
                (1..factors).fold(a, |product, _| self.apply(depth, Binary::Multiply, product, a))
            }
        }
    }

    /// Of the values at `depth` and after it. The result takes the place of the first.
    fn apply(&mut self, depth: usize, operator: Binary, a: Value, b: Value) -> Value {
        if let (Some(a), Some(b)) = (a, b) {
            return Some(operator.of(a.into(), b.into()) as f32);
        }
        self.spread(a, depth);
        self.at(depth + 1);
        let (isa, (left, right)) =
            (self.isa, self.numbers[depth * self.length..].split_at_mut(self.length));
        compiled_for(
            isa,
            #[inline(always)]
            || {
                let Some(b) = b else {
                    return with_constant!(
                        operator,
                        for (a, &b) in left.iter_mut().zip(&*right) {
                            *a = N::apply(isa, operator, *a, b);
                        }
                    );
                };
                let b = N::all(isa, b);
                with_constant!(
                    operator,
                    for a in left {
                        *a = N::apply(isa, operator, *a, b);
                    }
                )
            },
        );
        None
    }

    /// Adds the result's runs of equal length to the `totals`, or takes their maxima.
    pub fn fold(&mut self, result: Value, is_sum: bool, totals: &mut [N]) {
        if is_sum && result == Some(0.0) {
            return;
        }
        let (isa, array) = (self.isa, &*self.spread(result, 0));
        compiled_for(
            isa,
            #[inline(always)]
            || {
                for (run, out) in array.chunks_exact(array.len() / totals.len()).zip(totals) {
                    let mut total = if is_sum { *out } else { run[0] };
                    for &value in run {
                        total = match is_sum {
                            true => N::apply(isa, Binary::Add, total, value),
                            false => N::apply(isa, Binary::Max, total, value),
                        };
                    }
                    *out = total;
                }
            },
        );
    }
}
