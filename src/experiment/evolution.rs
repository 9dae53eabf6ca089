//! `[evolution]`: the optimizer and its population.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize, Serializer, ser::SerializeMap};

use crate::{
    evolve::{self, Traits},
    learn::PbtSettings,
};

/// Gives each built-in optimizer a name and a table.
macro_rules! evolution_settings {
    ($($kind:ident: $table:ident::$settings:ident,)+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum OptimizerKind {
            $($kind,)+
            /// Value learning, by gradient.
            Learning,
            /// Population-based training: several learners, of which the weak take over from the
            /// strong.
            Pbt,
            /// Supplied by a program that uses the library.
            Custom,
        }

        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub(crate) struct EvolutionSettings {
            pub optimizer: OptimizerKind,
            pub population: usize,
            pub leader: Leader,
            /// Whether every member's outcome and parents go into `members.csv`.
            pub keep_members: bool,
            $(
                #[serde(skip_serializing_if = "Option::is_none")]
                pub $table: Option<evolve::$table::$settings>,
            )+
            #[serde(skip_serializing_if = "Option::is_none")]
            pub pbt: Option<PbtSettings>,
            /// The settings of the caller's own optimizer or operators, which only the caller reads.
            #[serde(skip_serializing_if = "BTreeMap::is_empty")]
            pub custom: BTreeMap<String, serde_json::Value>,
        }

        /// A built-in optimizer with its table.
        #[derive(Debug, Clone, PartialEq)]
        pub(crate) enum BuiltIn {
            $($kind(evolve::$table::$settings),)+
        }

        impl BuiltIn {
            pub fn kind(&self) -> OptimizerKind {
                match self { $(Self::$kind(_) => OptimizerKind::$kind,)+ }
            }

            pub fn settings(&self) -> &dyn evolve::EvolverSettings {
                match self { $(Self::$kind(settings) => settings,)+ }
            }
        }

        impl Default for EvolutionSettings {
            fn default() -> Self {
                Self {
                    optimizer: OptimizerKind::Ga,
                    population: 200,
                    leader: Leader::Best,
                    keep_members: false,
                    $($table: None,)+
                    pbt: None,
                    custom: BTreeMap::new(),
                }
            }
        }

        impl EvolutionSettings {
            /// The built-in optimizer that is named, if one is.
            pub fn built_in(&self) -> Option<BuiltIn> {
                match self.optimizer {
                    $(OptimizerKind::$kind => Some(BuiltIn::$kind(table(&self.$table))),)+
                    OptimizerKind::Learning | OptimizerKind::Pbt | OptimizerKind::Custom => None,
                }
            }

            /// Fills in the optimizer's table, and leaves out the keys that a run would belie.
            pub(super) fn serialize_true<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                let mut keys = out.serialize_map(None)?;
                keys.serialize_entry("optimizer", &self.optimizer)?;
                if self.optimizer != OptimizerKind::Custom {
                    keys.serialize_entry("population", &self.population)?;
                }
                keys.serialize_entry("leader", &self.leader)?;
                if self.optimizer != OptimizerKind::Pbt {
                    keys.serialize_entry("keep_members", &self.keep_members)?;
                }
                match self.optimizer {
                    $(OptimizerKind::$kind => keys.serialize_entry(stringify!($table), &table(&self.$table))?,)+
                    OptimizerKind::Pbt => keys.serialize_entry("pbt", &table(&self.pbt))?,
                    OptimizerKind::Learning | OptimizerKind::Custom => {}
                }
                if !self.custom.is_empty() {
                    keys.serialize_entry("custom", &self.custom)?;
                }
                keys.end()
            }

            pub(super) fn fill_optimizer_table(&mut self) {
                match self.optimizer {
                    $(OptimizerKind::$kind => self.$table = Some(table(&self.$table)),)+
                    OptimizerKind::Pbt => self.pbt = Some(table(&self.pbt)),
                    OptimizerKind::Learning | OptimizerKind::Custom => {}
                }
            }

            /// The optimizers whose tables are there.
            pub(super) fn tables(&self) -> impl Iterator<Item = OptimizerKind> {
                let methods = [$(self.$table.as_ref().map(|_| OptimizerKind::$kind),)+];
                methods.into_iter().flatten().chain(self.pbt.as_ref().map(|_| OptimizerKind::Pbt))
            }
        }
    };
}

evolve::with_optimizers!(evolution_settings);

impl fmt::Display for OptimizerKind {
    /// The name of the optimizer, and of its table.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl OptimizerKind {
    /// Whether it takes the table `[learning]`.
    pub(super) fn learns(self) -> bool {
        matches!(self, Self::Learning | Self::Pbt)
    }
}

/// Whose weights stand for a generation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Leader {
    /// The fittest member's.
    Best,
    /// The optimizer's mean, once it has learnt from the generation.
    Mean,
    /// A running average of that mean, mostly over the last tenth of the generations so far.
    Average,
}

impl EvolutionSettings {
    pub fn traits(&self) -> Traits {
        self.built_in().map(|optimizer| optimizer.settings().traits()).unwrap_or_default()
    }

    /// The best of many noisy results is mostly luck, so a mean leads wherever there is one.
    pub(super) fn usual_leader(&self) -> Leader {
        if self.traits().has_mean { Leader::Mean } else { Leader::Best }
    }

    /// A single learner has no use for this table, and its file leaves it out.
    pub(super) fn is_unused(&self) -> bool {
        self.optimizer == OptimizerKind::Learning
    }
}

fn table<T: Clone + Default>(given: &Option<T>) -> T {
    given.clone().unwrap_or_default()
}
