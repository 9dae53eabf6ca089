//! A formula's parts, and their arithmetic. No value is ever NaN or infinite.

/// Values saturate here and at its negative, which leaves room for their sums and squares.
pub(crate) const LARGEST: f64 = 1e30;

/// A formula whose variables are of type `V`.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Tree<V> {
    Number(f64),
    Variable(V),
    Unary(Unary, Box<Self>),
    Binary(Binary, Box<Self>, Box<Self>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unary {
    Negate,
    Abs,
    /// Reads anything below 1e-30 as 1e-30, so that less never gives more.
    Ln,
    /// Gives 0 for a negative number.
    Sqrt,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    /// Gives 0 for a divisor of 0.
    Divide,
    /// Gives 0 for a negative power of 0, and for a fractional power of a negative number.
    Power,
    Min,
    Max,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
}

/// Adding zero turns -0 into 0, which would otherwise rank and print differently.
pub(super) fn finite(value: f64) -> f64 {
    if value.is_nan() { 0.0 } else { value.clamp(-LARGEST, LARGEST) + 0.0 }
}

impl Unary {
    pub fn of(self, x: f64) -> f64 {
        finite(match self {
            Self::Negate => -x,
            Self::Abs => x.abs(),
            Self::Ln => libm::log(x.max(1.0 / LARGEST)),
            Self::Sqrt => libm::sqrt(x),
        })
    }
}

impl Binary {
    pub fn of(self, a: f64, b: f64) -> f64 {
        finite(match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide if b == 0.0 => 0.0,
            Self::Divide => a / b,
            Self::Power if a == 0.0 && b < 0.0 => 0.0,
            Self::Power => libm::pow(a, b),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Less => f64::from(a < b),
            Self::AtMost => f64::from(a <= b),
            Self::Greater => f64::from(a > b),
            Self::AtLeast => f64::from(a >= b),
            Self::Equal => f64::from(a == b),
            Self::Unequal => f64::from(a != b),
        })
    }
}

impl<V> Tree<V> {
    pub fn unary(operator: Unary, x: Self) -> Self {
        Self::Unary(operator, Box::new(x))
    }

    pub fn binary(operator: Binary, a: Self, b: Self) -> Self {
        Self::Binary(operator, Box::new(a), Box::new(b))
    }

    /// Every use of a variable, from left to right.
    pub fn variables(&self) -> Vec<&V> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Variable(name) => vec![name],
            Self::Unary(_, x) => x.variables(),
            Self::Binary(_, a, b) => [a.variables(), b.variables()].concat(),
        }
    }

    /// The same formula with each variable replaced by its `meaning`.
    pub fn substitute<W, E>(
        &self,
        meaning: &impl Fn(&V) -> Result<Tree<W>, E>,
    ) -> Result<Tree<W>, E> {
        Ok(match self {
            Self::Number(number) => Tree::Number(*number),
            Self::Variable(name) => meaning(name)?,
            Self::Unary(operator, x) => Tree::unary(*operator, x.substitute(meaning)?),
            Self::Binary(operator, a, b) => {
                Tree::binary(*operator, a.substitute(meaning)?, b.substitute(meaning)?)
            }
        })
    }
}
