//! What a player sees of a placement.
//!
//! A vector lane is one candidate placement. [`Batch`] fills the lanes, and each feature is a small
//! function of [`Afterstates`], named in the catalogue.

mod afterstates;
mod batch;
mod catalogue;
mod clears;
mod counted;
mod counters;
mod cycles;
mod drops;
mod formula;
mod heights;
mod holes;
mod lane_clears;
mod layout;
mod list;
mod modern;
mod names;
mod pairs;
mod placed;
mod queue;
#[cfg(test)]
pub(crate) mod reference;
mod rows;
mod sites;
mod sketch;
mod surface;
mod tables;
mod wells;

use afterstates::Afterstates;
pub use afterstates::Measured;
pub(crate) use batch::Batch;
pub use catalogue::Feature;
pub(crate) use counted::{Earned, Origin};
pub(crate) use drops::{Drops, MAX_DROPS};
pub(crate) use formula::{FeatureFormula, GUIDE as FORMULA_GUIDE};
pub(crate) use lane_clears::LaneClears;
pub(crate) use layout::{Layout, Place};
use list::List;
pub(crate) use pairs::Pairs;
pub(crate) use sites::{SITES, SiteInput};
pub(crate) use sketch::Sketch;
