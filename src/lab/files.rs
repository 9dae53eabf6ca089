//! The files of the page, which are part of the program. No request reaches the disk.

macro_rules! embedded {
    ($($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!("../../web/page/", $name)))),+]
    };
}

pub(super) const FILES: &[(&str, &str)] = embedded![
    "index.html",
    "look.css",
    "board.css",
    "lab.css",
    "address.js",
    "board.js",
    "carrier.js",
    "chart.js",
    "dom.js",
    "evolve.js",
    "family.js",
    "field.js",
    "history.js",
    "job.js",
    "knobs.js",
    "main.js",
    "network.js",
    "play.js",
    "race.js",
    "reasons.js",
    "runs.js",
    "shell.js",
    "show.js",
    "standings.js",
    "weights.js",
];

/// The media type and the text of the file at the `path` of an address.
pub(super) fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let &(name, text) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "text/javascript; charset=utf-8",
    };
    Some((kind, text))
}
