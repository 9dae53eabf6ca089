//! Work as plain data.

use serde::{Serialize, de::DeserializeOwned};

use super::JobControl;
use crate::{Result, player::Model};

/// A piece of work that carries its own models and seeds, so it gives the same outcome wherever
/// and whenever it runs.
pub(crate) trait Job: Serialize + DeserializeOwned + Sync {
    /// What a worker on another machine knows this type by. `train/worker.rs` lists them all.
    const KIND: &str;
    type Outcome: Serialize + DeserializeOwned + Send + Sync;

    fn run(&self, control: &JobControl) -> Result<Self::Outcome>;

    /// Those of its models that may have a scorer of the caller's, whose code does not travel with it.
    fn players(&mut self) -> Vec<&mut Model> {
        Vec::new()
    }
}
