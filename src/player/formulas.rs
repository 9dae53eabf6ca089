//! The table `[player.formulas]`, and the features that name its entries.

use super::PlayerSettings;
use crate::{
    error::Invalid,
    features::{Feature, FeatureFormula},
    settings::{canonical, nearest},
};

const MAX_FORMULAS: usize = 64;

impl PlayerSettings {
    /// `None` for a feature of the catalogue.
    pub(crate) fn formula_text(&self, feature: Feature) -> Option<&str> {
        let mut formulas = self.formulas.iter();
        formulas.find(|(name, _)| canonical(name) == feature.name()).map(|(_, text)| &**text)
    }

    /// The names of those that `features` does not name.
    pub(crate) fn unused_formulas(&self) -> impl Iterator<Item = String> {
        let names = self.formulas.keys().map(|name| canonical(name));
        names.filter(|name| self.features.iter().all(|feature| feature.name() != name))
    }

    pub(super) fn check_formulas(&self) -> Result<(), Invalid> {
        if self.formulas.len() > MAX_FORMULAS {
            return Err(Invalid::new("formulas", format!("there may be at most {MAX_FORMULAS}")));
        }
        let mut defined = Vec::new();
        for (name, text) in &self.formulas {
            let key = format!("formulas.{:.40}", name.escape_debug().to_string());
            let invalid = |problem: String| Invalid::new(&*key, problem);
            let feature = Feature::named(name).map_err(invalid)?;
            if !feature.is_formula() || defined.contains(&feature) {
                return Err(invalid("another feature has this name, so choose a new one".into()));
            }
            FeatureFormula::read(text).map_err(invalid)?;
            defined.push(feature);
        }
        let is_unknown = |feature: &&Feature| feature.is_formula() && !defined.contains(feature);
        let Some(unknown) = self.features.iter().find(is_unknown) else { return Ok(()) };
        let known = Feature::ALL.iter().chain(&defined).map(|feature| feature.name());
        let guess = nearest(unknown.name(), known).map(|name| format!("did you mean `{name}`? "));
        let problem = format!(
            "unknown feature `{}`; {}`evomino features` lists them, and shows how to add your own",
            unknown.name(),
            guess.unwrap_or_default()
        );
        Err(Invalid::new("features", problem))
    }
}
