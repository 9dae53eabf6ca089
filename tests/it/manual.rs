//! The manual's commands work, and its links lead somewhere.

use std::{fs, path::Path};

/// The text of a file of the repository.
fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// Stands before a page's commands. It gives them a small budget, and `watch` a file for a terminal.
#[cfg(unix)]
const PRELUDE: &str = r#"
set -ex
cargo() { test "$*" = "install --locked --path ."; }
evomino() {
    small="--set champion={max_pieces=300,validation_games=2,playoff_games=2,test_games=4}"
    case "$*" in
        run | 'run '*) set -- "$@" $small --set generations=2 --set start_pieces=50 --set fitness.max_pieces=50 ;;
        compare*) set -- "$@" $small --set seeds=2 --set generations=2 ;;
        inspect*) set -- "$@" --positions 50 --games 10 --pieces 10000 ;;
        eval*--splitting*) set -- "$@" --set height=6 ;;
        watch*--gif*) ;;
        watch*) set -- "$@" --gif screen.gif ;;
    esac
    "$EVOMINO" "$@"
}
"#;

/// Runs a page's shell commands in order, and saves each file as the page says to.
#[cfg(unix)]
fn follow(page: &str) -> crate::sandbox::Sandbox {
    let (text, mut script) = (read(page), PRELUDE.to_owned());
    let parts: Vec<&str> = text.split("```").collect();
    for [before, block] in parts.as_chunks::<2>().0 {
        match block.split_once('\n').unwrap() {
            ("sh", commands) => script += commands,
            ("toml", settings) => {
                let name = before.rsplit('`').nth(1).expect("the file has a name");
                script += &format!("cat > {name} <<'END'\n{settings}END\n");
            }
            // Output, and what Python's tests run.
            (language, _) => assert!(["text", "python"].contains(&language), "{language}"),
        }
    }
    let sandbox = crate::sandbox::Sandbox::new();
    sandbox.write("start/script.sh", script);
    let mut shell = std::process::Command::new("sh");
    shell.arg("script.sh").env("EVOMINO", env!("CARGO_BIN_EXE_evomino"));
    let output = shell.current_dir(sandbox.path("start")).output().unwrap();
    crate::sandbox::Outcome::from(output).expect(0, &[]);
    sandbox
}

#[cfg(unix)]
#[test]
fn the_tutorial_leads_to_a_figure() {
    assert!(follow("docs/tutorial.md").path("tetris/figure.pdf").exists());
}

#[cfg(unix)]
#[test]
fn every_recipe_works() {
    assert!(follow("docs/recipes.md").path("start/runs.csv").exists());
}

/// The name by which a link goes to a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&c| c.is_alphanumeric() || "-_".contains(c)).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let others = ["README.md", "CHANGELOG.md", "results/README.md"].map(|page| root.join(page));
    for page in docs.chain(others).filter(|path| path.extension().is_some_and(|it| it == "md")) {
        let text = read(&page);
        let prose: String = text.split("```").step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_heading = |line: &str| line.starts_with('#') && anchor(line) == heading;
            let leads =
                target.exists() && (heading.is_empty() || read(&target).lines().any(is_heading));
            assert!(leads, "{link} in {}", page.display());
        }
    }
}
