//! Choosing the kernel for a model's rules, board width and instruction set.

use super::{Model, drops::DropKernel, kernel::Kernel, listed::ListKernel};
use crate::{
    game::{Reach, Scoring},
    lanes::{Isa, Level, WithIsa},
};

pub(super) fn compile(model: &Model, level: Level) -> Box<dyn Kernel> {
    level.dispatch(Compile(model))
}

struct Compile<'a>(&'a Model);

impl Compile<'_> {
    fn for_width<S: Isa, const WIDTH: usize>(self, isa: S) -> Box<dyn Kernel> {
        let rules = &self.0.game;
        // Positions can share vectors only if they differ in nothing but their boards and pieces.
        let alike = rules.solid_rows_every == 0 && rules.scoring != Scoring::BlockBattle;
        if alike && rules.placements == Reach::Drop {
            Box::new(DropKernel::<S, WIDTH>::new(isa, self.0))
        } else {
            Box::new(ListKernel::<S, WIDTH>::new(isa, self.0))
        }
    }
}

impl WithIsa for Compile<'_> {
    type Output = Box<dyn Kernel>;

    fn run<S: Isa, const MAINSTREAM: bool>(self, isa: S) -> Box<dyn Kernel> {
        if MAINSTREAM && self.0.game.width == 10 {
            self.for_width::<S, 10>(isa)
        } else {
            self.for_width::<S, 0>(isa)
        }
    }
}
