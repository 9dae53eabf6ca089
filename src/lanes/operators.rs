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
pub(super) use operators;
