//! Choosing the kernel for a model's rules, board width and instruction set.

use super::{
    Output, PlayerSettings,
    drops::DropKernel,
    kernel::{Kernel, KernelSource},
    listed::ListKernel,
    move_table::VectorListScorer,
};
use crate::{
    features::Feature,
    game::{Reach, Rules, Scoring},
    lanes::{Bits, Level, WithIsa},
};

pub(crate) fn compile(source: KernelSource, level: Level) -> Box<dyn Kernel> {
    level.dispatch(Compile(source))
}

/// Positions can share vectors only if they differ in nothing but their boards and pieces.
pub(crate) fn shares_vectors(rules: &Rules, player: &PlayerSettings) -> bool {
    let reads_counters =
        player.output == Output::LostPoints || player.features.contains(&Feature::Context);
    !reads_counters
        && !player.preview
        && rules.solid_rows_every == 0
        && rules.scoring != Scoring::BlockBattle
        && rules.placements == Reach::Drop
}

struct Compile<'a>(KernelSource<'a>);

impl Compile<'_> {
    fn for_width<Low: Bits, const WIDTH: usize>(self, isa: Low::Isa) -> Box<dyn Kernel> {
        if shares_vectors(self.0.rules, self.0.player) {
            return Box::new(DropKernel::<Low, WIDTH>::new(isa, self.0));
        }
        let scorer = VectorListScorer::<Low, WIDTH>::new(isa, self.0);
        Box::new(ListKernel::new(Box::new(scorer), self.0))
    }
}

impl WithIsa for Compile<'_> {
    type Output = Box<dyn Kernel>;

    fn run<Low: Bits, const WIDTH: usize>(self, isa: Low::Isa) -> Box<dyn Kernel> {
        if usize::from(self.0.rules.width) == WIDTH {
            self.for_width::<Low, WIDTH>(isa)
        } else {
            self.for_width::<Low, 0>(isa)
        }
    }
}
