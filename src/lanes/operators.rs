//! Arithmetic for the wrappers around vectors.

/// Forwards operators to the vector inside a wrapper.
macro_rules! operators {
    ($wrapper:ident: $($operator:ident $method:ident),+) => {$(
        impl<S: Isa> std::ops::$operator for $wrapper<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(std::ops::$operator::$method(self.0, other.0))
            }
        }
    )+};
}

/// The same for a wrapper around two vectors.
macro_rules! pair_operators {
    ($wrapper:ident: $($operator:ident $method:ident),+) => {$(
        impl<S: Isa> std::ops::$operator for $wrapper<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                use std::ops::$operator as Operator;
                Self(Operator::$method(self.0, other.0), Operator::$method(self.1, other.1))
            }
        }
    )+};
}
pub(super) use {operators, pair_operators};
