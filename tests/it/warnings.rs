//! Settings that are valid, but do not do what they seem to.

use crate::sandbox::Sandbox;

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("tiny.toml", include_str!("../data/faults/tiny.toml"));
    sandbox
}

#[test]
fn a_sweep_of_an_idle_key_is_warned_of() {
    let sandbox = sandbox();
    sandbox.write("sweep.toml", include_str!("../data/faults/idle-sweep.toml"));
    let says = [
        "warning: In every arm, `evolution.ga.tournament_size` has no effect",
        "differ only in `evolution.ga.tournament_size`",
    ];
    sandbox.run("compare sweep.toml --seeds 1 --quiet --json").expect(0, &says);
    let in_use = sandbox.ok("compare sweep.toml --seeds 1 --set evolution.ga.selection=tournament");
    assert!(!in_use.stderr.contains("tournament_size`"), "{}", in_use.stderr);
}

#[test]
fn stages_that_are_never_reached_are_refused_on_another_board_and_else_warned_of() {
    let sandbox = sandbox();
    sandbox.write("long.toml", include_str!("../data/faults/long-stages.toml"));
    let run = "run long.toml --set evolution.population=4 --out run --quiet";
    sandbox.run(run).expect(2, &["`training.generations`", "on 4 rows", "judged on 6"]);
    let says = ["`training.generations` is 10", "never reaches stage 2 or the main settings"];
    sandbox.run(&format!("{run} --set stages.0={{height=6,games=2}}")).expect(0, &says);
    sandbox.run("resume run --json").expect(0, &says);
    assert!(!sandbox.ok("resume run --generations 21").stderr.contains("never reaches"));
}

#[test]
fn an_empty_file_is_warned_of() {
    let sandbox = sandbox();
    sandbox.write("empty.toml", "# To do\n");
    let small = "--set game.height=5 --set evolution.population=4";
    let says = ["empty.toml has no settings"];
    sandbox.run(&format!("run empty.toml {small} --quiet")).expect(0, &says);
    sandbox.run(&format!("compare empty.toml tiny.toml {small} --seeds 1")).expect(0, &says);
}

#[test]
fn an_idle_override_of_a_model_is_warned_of() {
    let sandbox = sandbox();
    let eval = "eval dellacherie --games 2 --set game.height=5 --quiet";
    assert_eq!(sandbox.ok(eval).stderr, "");
    let says = ["dellacherie: `game.tap_frames`, `player.activation` have no effect"];
    let idle = "--set player.activation=tanh --set Game.tap-frames=3";
    sandbox.run(&format!("{eval} {idle}")).expect(0, &says);
}
