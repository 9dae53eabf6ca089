//! Figures for a paper, and plots that must not mislead.

use std::{collections::BTreeSet, fs, path::Path};

use crate::sandbox::Sandbox;

#[test]
fn figures_are_exported_alone_or_together() {
    let sandbox = Sandbox::new();
    sandbox.ok("run small.toml --out run");
    let is_pdf = |path: &str| fs::read(sandbox.path(path)).unwrap().starts_with(b"%PDF-");
    sandbox.ok("plot run --format pdf");
    sandbox.ok("plot run --out one.pdf");
    assert!(is_pdf("run/fitness.pdf") && is_pdf("run/weights.pdf") && is_pdf("one.pdf"));

    let titled = sandbox.read("run/weights.svg");
    sandbox.ok("plot run --plain --format svg --figure weights");
    let plain = sandbox.read("run/plain/weights.svg");
    assert!(
        titled.contains("The champion of")
            && !plain.contains("The champion of")
            && plain.contains("holes")
    );
    assert_eq!(sandbox.read("run/weights.svg"), titled);

    sandbox.run("plot run --figure wieghts --out two.pdf").expect(2, &["`weights`"]);
    sandbox.run("plot run --format png --out two.pdf").expect(2, &["two.pdf", "png"]);
    sandbox.run("plot run --out two.eps").expect(2, &[".pdf, .svg or .png"]);
    sandbox.run("plot run run --format png --out run").expect(2, &["a report of its own"]);
    assert!(!sandbox.path("two.pdf").exists() && !sandbox.path("two.eps").exists());
}

#[test]
fn the_champion_is_marked_and_a_fixed_cap_gets_no_panel() {
    let sandbox = Sandbox::new();
    // The champion is the last leader, and the log has no validation of it.
    let fixed = "--set fitness.start_pieces=120 --set champion.validate_every=9 --set champion.metric=score";
    assert_eq!(
        sandbox.json(&format!("run small.toml {fixed} --set training.generations=8 --out run"))["champion_generation"],
        8
    );
    let plot = sandbox.read("run/fitness.svg");
    assert!(plot.contains("\nchampion\n") && !plot.contains("pieces per game"));
}

#[test]
fn a_verdict_begins_with_its_ratio_and_a_tie_is_a_bound() {
    let study = Path::new(env!("CARGO_MANIFEST_DIR")).join("results/learned-layer");
    let files = evomino::StudyFiles::load(study).unwrap();
    let verdict = &files.compare().verdicts[1];
    let [low, high] = verdict.ratio_ci.unwrap();
    let bound = (100.0 * (high.max(1.0 / low) - 1.0)).ceil();
    let sentence = &files.conclusions()[1];
    assert!(low < verdict.ratio.unwrap() && verdict.ratio.unwrap() < high);
    assert!(
        sentence.starts_with("evolved network features=dt has ")
            && sentence.contains(&format!("within {bound}% of each other")),
        "{sentence}"
    );
    assert!(
        files.to_latex().contains("evolved network features=dt & evolved linear features=dt & ")
    );
}

#[test]
fn a_tie_at_the_cap_is_not_called_a_bound() {
    let sandbox = Sandbox::new();
    let capped = "--seeds 2 --set metric=lines --set champion.max_pieces=12";
    let text = sandbox.ok(&format!("compare small.toml small.toml {capped} --out study")).stdout;
    assert!(text.contains("reached the cap") && !text.contains("within"), "{text}");
}

#[test]
fn a_report_is_not_drawn_over_that_of_another_run() {
    let sandbox = Sandbox::new();
    sandbox.ok("run small.toml --out a");
    sandbox.ok("run small.toml --out b --seed 9");
    let report = sandbox.read("b/report.html");
    sandbox.run("plot a --out b").expect(2, &["has a report of its own"]);
    sandbox.ok("plot b --out a/../b");
    assert_eq!(sandbox.read("b/report.html"), report);
}

#[test]
fn a_resumed_run_heads_its_columns() {
    let sandbox = Sandbox::new();
    sandbox.ok("run small.toml --out run --set training.generations=2");
    let shown = sandbox.ok("resume run --generations 4").stderr;
    assert_eq!(shown.matches(" median ").count(), 1, "{shown}");
}

#[test]
fn a_figure_has_the_width_that_is_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.ok("run small.toml --no-plots --out run");
    for format in ["pdf", "svg", "png"] {
        sandbox.ok(&format!("plot run --width 3.33in --out one.{format}"));
    }
    let pdf = fs::read(sandbox.path("one.pdf")).unwrap();
    assert!(String::from_utf8_lossy(&pdf).contains("/MediaBox [0 0 239.76 "));
    assert!(sandbox.read("one.svg").starts_with(r#"<svg width="239.76pt" "#));
    let png = fs::read(sandbox.path("one.png")).unwrap();
    let png = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
    let metres = f64::from(png.info().width) / f64::from(png.info().pixel_dims.unwrap().xppu);
    assert!((metres / 0.0254 - 3.33).abs() < 0.001);
    sandbox.run("plot run --width 3.33 --out two.pdf").expect(2, &["--width", "3.33in"]);
}

#[test]
fn a_gif_shows_generations_side_by_side_and_is_named_as_one() {
    let sandbox = Sandbox::new();
    sandbox.ok("run small.toml --no-plots --out run");
    let games = sandbox.json("watch run --generations 1,3,champion --gif a.gif");
    assert_eq!(games[1], sandbox.json("watch run --generation 3 --gif b.gif"));
    assert_eq!(games[2], sandbox.json("watch run --gif b.gif"));
    assert_eq!(sandbox.json("watch lee dt-10 --gif b.gif")[1]["pieces"], 50);
    for line in ["watch lee --gif a.mp4", "watch lee --html a.gif", "eval lee --csv a.xlsx"] {
        sandbox.run(line).expect(2, &["must end in"]);
    }
}

#[test]
fn the_figures_of_a_sweep_are_found_by_short_keys_and_fit_a_column() {
    let sandbox = Sandbox::new();
    let study = "seeds = 3
        set = { height = 6, lookahead = 0, champion.max_pieces = 100_000 }
        sweep.mutation_rate = [0.01, 0.07, 0.23, 0.4]
        arms = [
            { name = 'crossover', experiment = 'small.toml' },
            { name = 'no crossover', experiment = 'small.toml', set.crossover = 'none' },
        ]";
    sandbox.write("q.toml", study);
    sandbox.ok("compare q.toml --no-plots --out q");
    let draw = |figure: &str| {
        let plot = format!("plot q --figure {figure} --plain --width 3.33in --out one.svg");
        assert!(!sandbox.ok(&plot).stderr.contains("--figure"));
        sandbox.read("one.svg")
    };

    let sweep = draw("by_evolution_ga_mutation_rate");
    assert_eq!(sweep, draw("by_mutation_rate"));
    assert_eq!(sweep, draw("by_ga.mutation_rate"));
    assert!(sweep.contains("\n0.07\n") && sweep.contains("\n0.23\n"));
    // Each of the eight bars is an upright line in its arm's colour, and has a place of its own.
    let upright = |line: &str| {
        let points = line.split("points=\"").nth(1)?.split('"').next()?;
        let xs: Vec<_> = points.split_whitespace().map(|it| it.split(',').next()).collect();
        let is_arm = ["#0072B2", "#D55E00"].iter().any(|colour| line.contains(colour));
        (is_arm && xs.len() == 2 && xs[0] == xs[1]).then(|| xs[0].map(String::from))
    };
    assert_eq!(sweep.lines().filter_map(upright).collect::<BTreeSet<_>>().len(), 8);

    let ratios = draw("ratios");
    let height = ratios.split("height=\"").nth(1).unwrap().split("pt").next().unwrap();
    assert!(height.parse::<f64>().unwrap() < 6.0 * 72.0, "{height}");
    assert!(ratios.contains("\nno crossover, 0.07\n"));

    let unnamed = sandbox.run("plot q --out one.svg");
    unnamed.expect(0, &["the figure `intervals`", "`ratios`", "`survival`"]);
}
