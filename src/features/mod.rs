//! What a player sees of a placement.
//!
//! A vector lane is one candidate placement. [`Batch`] fills the lanes, and each feature is a small
//! function of [`Afterstates`], named in the catalogue.

mod afterstates;
mod batch;
mod battle;
mod catalogue;
mod context;
mod counters;
mod drops;
mod formula;
mod heights;
mod holes;
mod layout;
mod list;
mod names;
mod pairs;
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
pub(crate) use drops::{Drops, MAX_DROPS};
pub(crate) use formula::{FeatureFormula, GUIDE as FORMULA_GUIDE};
pub(crate) use layout::{Layout, Place};
use list::List;
pub(crate) use pairs::Pairs;
pub(crate) use sites::{SITES, SiteInput};
pub(crate) use sketch::Sketch;
