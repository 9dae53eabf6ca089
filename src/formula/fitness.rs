//! The dialect of fitness: named numbers, with `ln` and `sqrt`.
//!
//! A feature that divides by 0 is 0. Here that would rank a player who never dies last in
//! `lines / deaths`, so a divisor of 0 is read as [`NEAR_ZERO`].

use std::{collections::BTreeSet, fmt};

use super::{Binary, Mistake, Tree, Unary, Word, parse, tree::finite};
use crate::settings::canonical;

/// Below any mean of counts but 0. Quotients by it keep their order, far from where values saturate.
pub(crate) const NEAR_ZERO: f64 = 1e-12;

/// A formula whose variables are indices into a list of names. It is displayed as it was written.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Formula {
    text: String,
    tree: Tree<usize>,
}

impl Formula {
    /// Reads a formula over `names`, which are in lower case. An error has three lines: the cause,
    /// the formula, and a caret under the place.
    pub fn over(text: &str, names: &[&str]) -> Result<Self, String> {
        // A name alone may be spelt like any other choice, such as `lines-per-death`.
        let alone = canonical(text);
        let tree = match names.iter().position(|&name| name == alone) {
            Some(index) => Ok(Tree::Variable(index)),
            None => parse(text).and_then(|tree| resolve(&tree, names)),
        };
        Ok(Self { text: text.into(), tree: tree.map_err(|mistake| mistake.in_text(text))? })
    }

    /// The value, which is finite whatever the variables are. One that is NaN counts as 0.
    pub fn value(&self, variable: impl Fn(usize) -> f64) -> f64 {
        evaluate(&self.tree, &variable).value
    }

    /// Whether that value rests on a division of something by 0, and so only ranks.
    pub fn divides_by_zero(&self, variable: impl Fn(usize) -> f64) -> bool {
        evaluate(&self.tree, &variable).divided_by_zero
    }

    /// Whether any values could make it divide by 0, given the least that each variable can be.
    pub fn may_divide_by_zero(&self, least: impl Fn(usize) -> f64) -> bool {
        may_divide_by_zero(&self.tree, &least)
    }

    /// The indices in use, each once and in rising order.
    pub fn variables(&self) -> impl Iterator<Item = usize> + use<> {
        self.tree.variables().into_iter().copied().collect::<BTreeSet<_>>().into_iter()
    }

    /// The index of the name, if the formula is only that.
    pub fn as_variable(&self) -> Option<usize> {
        if let Tree::Variable(index) = self.tree { Some(index) } else { None }
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.text)
    }
}

struct Evaluated {
    value: f64,
    divided_by_zero: bool,
}

fn evaluate(tree: &Tree<usize>, variable: &impl Fn(usize) -> f64) -> Evaluated {
    let plain = |value| Evaluated { value, divided_by_zero: false };
    match tree {
        Tree::Number(number) => plain(*number),
        Tree::Variable(index) => plain(finite(variable(*index))),
        Tree::Unary(operator, operand) => {
            let operand = evaluate(operand, variable);
            Evaluated { value: operator.of(operand.value), ..operand }
        }
        Tree::Binary(operator, left, right) => {
            let (left, right) = (evaluate(left, variable), evaluate(right, variable));
            let (a, b) = (left.value, right.value);
            let by_zero = match operator {
                Binary::Divide if b == 0.0 && a != 0.0 => Some(operator.of(a, NEAR_ZERO)),
                // A weak power must still lift 0 above all else.
                Binary::Power if a == 0.0 && b < 0.0 => Some(operator.of(NEAR_ZERO, b.min(-1.0))),
                _ => None,
            };
            let value = by_zero.unwrap_or_else(|| operator.of(a, b));
            // As in `min(lines / deaths, 1000)`, where the quotient drops out.
            let is_from = |side: &Evaluated| match operator {
                Binary::Min | Binary::Max => side.divided_by_zero && side.value == value,
                _ => side.divided_by_zero,
            };
            Evaluated {
                value,
                divided_by_zero: by_zero.is_some() || is_from(&left) || is_from(&right),
            }
        }
    }
}

fn may_divide_by_zero(tree: &Tree<usize>, least: &impl Fn(usize) -> f64) -> bool {
    let may_be_zero = |tree: &Tree<usize>| match tree.variables().is_empty() {
        true => evaluate(tree, least).value == 0.0,
        false => lower_bound(tree, least) <= 0.0,
    };
    match tree {
        Tree::Number(_) | Tree::Variable(_) => false,
        Tree::Unary(_, operand) => may_divide_by_zero(operand, least),
        Tree::Binary(operator, left, right) => {
            let may_here = match operator {
                Binary::Divide => may_be_zero(right),
                Binary::Power => may_be_zero(left) && lower_bound(right, least) < 0.0,
                _ => false,
            };
            may_here || may_divide_by_zero(left, least) || may_divide_by_zero(right, least)
        }
    }
}

/// A number that the value is never below. It sees through such guards as `deaths + 1`.
fn lower_bound(tree: &Tree<usize>, least: &impl Fn(usize) -> f64) -> f64 {
    match tree {
        _ if tree.variables().is_empty() => evaluate(tree, least).value,
        Tree::Variable(index) => least(*index),
        Tree::Unary(Unary::Negate, _) | Tree::Number(_) => f64::NEG_INFINITY,
        Tree::Unary(operator, operand) => operator.of(lower_bound(operand, least).max(0.0)),
        Tree::Binary(operator, left, right) => {
            let (a, b) = (lower_bound(left, least), lower_bound(right, least));
            match operator {
                Binary::Add | Binary::Min | Binary::Max => operator.of(a, b),
                Binary::Multiply if a >= 0.0 && b >= 0.0 => a * b,
                Binary::Power if a >= 1.0 && b >= 0.0 => operator.of(a, b),
                Binary::Divide | Binary::Power if a >= 0.0 && b >= 0.0 => 0.0,
                _ => f64::NEG_INFINITY,
            }
        }
    }
}

fn resolve(tree: &Tree<Word>, names: &[&str]) -> Result<Tree<usize>, Mistake> {
    tree.substitute(&|word| {
        let call = |function| Ok(Tree::unary(function, resolve(&word.takes::<1>()?[0], names)?));
        match (word.name.as_str(), names.iter().position(|&name| name == word.name)) {
            (_, Some(index)) => word.takes::<0>().map(|_| Tree::Variable(index)),
            ("ln", _) => call(Unary::Ln),
            ("sqrt", _) => call(Unary::Sqrt),
            ("log", _) => Err(word.mistake("write `ln` for the natural logarithm")),
            _ => Err(word.unknown(&[names, &["ln", "sqrt"]].concat())),
        }
    })
}
