//! Imports run one way: between the folders of `src/`, and between any two files.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

/// Each line may import only from itself and from those before it.
const LAYERS: &[&[&str]] = &[
    &["error", "codec", "json", "random"],
    &["settings"],
    &["formula"],
    &["lanes"],
    &["game"],
    &["features"],
    &["scorer"],
    &["player"],
    &["bridge"],
    &["measure"],
    &["inspect"],
    &["evolve"],
    &["learn"],
    &["experiment"],
    &["train"],
    &["store"],
    &["study"],
    &["import"],
    &["replay"],
    &["report"],
    &["viewer"],
    &["api"],
    &["lab"],
    &["cli"],
];

/// A path such as `game::board`, a name at a time.
type Names = Vec<String>;

/// Every module outside the tests, with each name that it imports and the path to that name.
struct Modules(BTreeMap<Names, Vec<(String, Names)>>);

impl Modules {
    fn read(&mut self, path: &Path, mut module: Names) {
        match path.file_stem().unwrap().to_str().unwrap() {
            "tests" | "snapshots" | "main" => return,
            "src" | "lib" | "mod" => {}
            name => module.push(name.into()),
        }
        if path.is_dir() {
            for entry in fs::read_dir(path).unwrap() {
                self.read(&entry.unwrap().path(), module.clone());
            }
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            self.0.insert(module, imports(&fs::read_to_string(path).unwrap()));
        }
    }

    /// The module that defines what `path` names in `module`, unless another crate does.
    fn home(&self, module: &[String], path: &[String]) -> Option<Names> {
        let is_ours = ["crate", "super", "self"].contains(&path[0].as_str())
            || self.0.contains_key(&[module, &path[..1]].concat());
        if is_ours { self.follow(module, path) } else { None }
    }

    fn follow(&self, module: &[String], path: &[String]) -> Option<Names> {
        let Some((name, rest)) = path.split_first() else { return Some(module.to_vec()) };
        let child = [module, &path[..1]].concat();
        match name.as_str() {
            "crate" => self.follow(&[], rest),
            "super" => self.follow(&module[..module.len() - 1], rest),
            "self" => self.follow(module, rest),
            _ if self.0.contains_key(&child) => self.follow(&child, rest),
            _ => match self.0[module].iter().find(|(imported, _)| imported == name) {
                Some((_, source)) => self.home(module, &[source, rest].concat()),
                None => Some(module.to_vec()),
            },
        }
    }
}

/// The names that the `use` items of a file bring in, each with its whole path.
fn imports(source: &str) -> Vec<(String, Names)> {
    let mut lines = source.lines().map(str::trim).take_while(|&line| line != "mod tests {");
    let mut found = Vec::new();
    while let Some(line) = lines.next() {
        let starts = ["use ", "pub use ", "pub(crate) use ", "pub(super) use "];
        let Some(tree) = starts.iter().find_map(|start| line.strip_prefix(start)) else { continue };
        let mut tree = tree.to_owned();
        while !tree.contains(';') {
            tree += lines.next().unwrap();
        }
        // The text before each brace that is still open.
        let mut prefixes = Vec::new();
        for part in tree.split_inclusive(['{', '}', ',', ';']) {
            let (text, end) = part.split_at(part.len() - 1);
            let text = text.trim();
            if end == "{" {
                prefixes.push(text);
            } else if !text.is_empty() {
                let (text, alias) =
                    text.split_once(" as ").map_or((text, None), |(a, b)| (a, Some(b)));
                let path: Names =
                    (prefixes.concat() + text).split("::").map(String::from).collect();
                found.push((alias.unwrap_or(&path[path.len() - 1]).to_owned(), path));
            }
            if end == "}" {
                prefixes.pop();
            }
        }
    }
    found
}

/// Each module with each other one that it imports from. A re-export is an import too.
fn dependencies() -> BTreeSet<(Names, Names)> {
    let mut modules = Modules(BTreeMap::new());
    modules.read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new());
    let mut pairs = BTreeSet::new();
    for (module, imports) in &modules.0 {
        let homes = imports.iter().filter_map(|(_, path)| modules.home(module, path));
        pairs.extend(homes.filter(|home| home != module).map(|home| (module.clone(), home)));
    }
    let known = (vec!["game".into(), "board".into()], vec!["error".into()]);
    assert!(pairs.contains(&known), "names are not followed through lib.rs");
    pairs
}

#[test]
fn no_two_files_import_each_other() {
    let pairs = dependencies();
    let circles = pairs.iter().filter(|(a, b)| a < b && pairs.contains(&(b.clone(), a.clone())));
    let circles: Vec<_> =
        circles.map(|(a, b)| format!("{} and {}", a.join("::"), b.join("::"))).collect();
    assert!(circles.is_empty(), "these import each other: {circles:#?}");
}

#[test]
fn folders_import_only_from_earlier_ones() {
    let layer =
        |module: &Names| LAYERS.iter().position(|layer| layer.contains(&module[0].as_str()));
    let mut faults = BTreeSet::new();
    for (from, to) in dependencies().iter().filter(|(from, to)| !from.is_empty() && !to.is_empty())
    {
        if layer(from).is_none() {
            faults.insert(format!("{} has no place in the order", from[0]));
        } else if layer(from) < layer(to) {
            faults.insert(format!("{} imports from {}", from.join("::"), to.join("::")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
