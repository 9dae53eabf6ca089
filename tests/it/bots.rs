//! Matches in turns, and the Tetris Bot Protocol from both ends.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Outcome, Sandbox};

/// Rules under which classic players, who clear single lines, hurt each other.
const SPITEFUL: &str = "--set game.placements=srs --set game.hold=true --set game.pieces=bag \
                        --set game.previews=3 --set game.attack.lines=[1,3,5,8]";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn swapped_seats_give_neither_name_an_edge_on_any_threads() {
    let sandbox = Sandbox::new();
    let line = |names| format!("versus {names} {SPITEFUL} --set game.garbage_rate=2 --matches 20");
    let first = sandbox.json(&line("dt-20 bcts --threads 1"));
    let second = sandbox.json(&line("bcts dt-20 --threads 3"));
    assert_eq!([&first["wins"], &first["losses"]], [&second["losses"], &second["wins"]]);
    assert_eq!(first["mean_rounds"], second["mean_rounds"]);
    assert_eq!(first["attack_per_piece"][0], second["attack_per_piece"][1]);
    assert!(number(&first["wins"]) > 0.0 && number(&first["attack_per_piece"][0]) > 0.4, "{first}");
    assert!(first["rules"]["garbage_rate"].is_null());
}

#[test]
fn the_rules_are_those_of_the_first_model_that_has_attack() {
    let sandbox = Sandbox::new();
    let theirs = "--set-opponent game.placements=srs --set-opponent game.previews=4 \
                  --set-opponent player.lookahead=4";
    let line = |set: &str| format!("versus lee dt-20 {set} --matches 2 --max-pieces 20");
    assert_eq!(sandbox.json(&line(""))["rules"]["scoring"], "block_battle");
    let guest = sandbox.json(&line(theirs));
    assert_eq!([&guest["rules"]["previews"], &guest["capped"], &guest["draws"]], [4, 2, 2]);
    assert_eq!(guest["mean_rounds"], 20.0);
    sandbox.run(&line(theirs)).expect(0, &["lee has other rules", "those of dt-20"]);
    sandbox.run(&line(&format!("{SPITEFUL} {theirs}"))).expect(2, &["rules are fixed"]);

    // A model that looks four pieces ahead can meet one whose rules show three.
    let mut deep = evomino::Model::builtin("dt-20").unwrap();
    deep.set(&["game.placements=srs", "game.previews=4", "player.lookahead=4"]).unwrap();
    sandbox.write("deep.json", deep.to_json());
    let met = sandbox.json(&format!("versus lee deep.json {SPITEFUL} --matches 2 --max-pieces 9"));
    assert_eq!(met["rules"]["previews"], 3);
}

#[test]
fn the_page_of_a_match_in_turns_ends_as_the_match_does() {
    let sandbox = Sandbox::new();
    let line = format!("versus dt-20 tetro {SPITEFUL}");
    let standings = sandbox.json(&format!("{line} --matches 1"));
    assert_eq!(standings["draws"], 0);
    sandbox.ok(&format!("{line} --html match.html"));
    let won = format!("won in round {}\"", number(&standings["mean_rounds"]));
    assert!(sandbox.read("match.html").contains(&won), "{standings}");
    sandbox.ok(&format!("{line} --max-pieces 5 --html short.html"));
    assert!(sandbox.read("short.html").contains("the cap ended the game at piece 5"));
}

#[test]
fn the_learned_player_attacks_more_than_the_evolved_one_under_a_cap_that_suits_both() {
    let sandbox = Sandbox::new();
    let [learned, evolved] = ["neural-modern", "evolved-modern"].map(|model| {
        let report = sandbox.json(&format!("eval {model} --set player.beam=8 --games 2"));
        assert_eq!(report["max_pieces"], 1000);
        number(&report["statistics"]["attack_per_piece"])
    });
    assert!(learned > evolved + 0.05, "{learned} {evolved}");
}

#[test]
fn players_evolve_by_wins_under_modern_rules() {
    let sandbox = Sandbox::new();
    let settings = "
        game = { placements = 'srs', hold = true, attack.lines = [1, 3, 5, 8] }
        player = { hidden = [], lookahead = 0 }
        fitness = { objective = 'wins', games = 2, start_pieces = 100, max_pieces = 100 }
        training.generations = 5
        evolution.population = 16
        champion = { opponent = 'genetic-tetris', validation_games = 2, playoff_games = 2, test_games = 6, max_pieces = 100 }";
    sandbox.write("wins.toml", settings);
    assert!(sandbox.json("run wins.toml --out run --no-plots")["wins"].is_number());
    sandbox.ok("reproduce run");
}

/// A `start` whose columns have these heights.
fn start(heights: [usize; 10], queue: &str) -> Value {
    let board: Vec<_> = (0..40).map(|y| heights.map(|top| (y < top).then_some("G"))).collect();
    let queue: Vec<_> = queue.chars().collect();
    json!({"type": "start", "hold": null, "queue": queue, "combo": 0, "back_to_back": false, "board": board})
}

fn stated(piece: &str, orientation: &str, x: i64, y: i64) -> Value {
    json!({"location": {"type": piece, "orientation": orientation, "x": x, "y": y}, "spin": "none"})
}

/// What `evomino tbp` does with these lines, and its messages after `info`.
fn talk(arguments: &str, lines: &[String]) -> (Outcome, Vec<Value>) {
    let sandbox = Sandbox::new();
    sandbox.write("input", lines.join("\r\n"));
    let input = fs::File::open(sandbox.path("input")).unwrap();
    let output = sandbox.command(&format!("tbp {arguments}")).stdin(input).output().unwrap();
    let outcome = Outcome::from(output);
    let mut said = outcome.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    assert_eq!(said.next().expect(&outcome.stderr)["type"], "info");
    let said = said.collect();
    (outcome, said)
}

#[test]
fn the_bot_copes_with_what_hosts_do() {
    let suggest = || json!({"type": "suggest", "opponents": []});
    let script = [
        json!({"type": "rules", "randomizer": "general_bag"}),
        json!({"type": "garbage", "rows": 3}),
        start([0; 10], "TSZ"),
        // A second start, with a stack far above the visible rows and a queue of one.
        start([36, 4, 4, 4, 4, 4, 4, 4, 4, 0], "I"),
        suggest(),
        // The same well, with the other name of an upright I.
        json!({"type": "play", "move": stated("I", "west", 9, 1)}),
        json!({"type": "new_piece", "piece": "O"}),
        suggest(),
        json!({"type": "stop"}),
        start([0, 0, 0, 0, 25, 0, 0, 0, 0, 0], "TSZIOJLTSZIOJL"),
        suggest(),
        json!({"type": "quit"}),
        suggest(),
    ];
    let lines = script.map(|message| message.to_string());
    for model in ["", "dt-20 --set player.lookahead=6", "neural-battle", "neural-10", "nes"] {
        let (outcome, said) = talk(model, &lines);
        outcome.expect(0, &[]);
        let [ready, well, floor, blocked] = &said[..] else { panic!("{said:?}") };
        assert_eq!((&ready["type"], &blocked["moves"]), (&json!("ready"), &json!([])));
        assert!(well["moves"].as_array().unwrap().contains(&stated("I", "east", 9, 2)), "{model}");
        let places = floor["moves"].as_array().unwrap();
        assert!(
            places.len() == 8 && places.iter().all(|each| each["location"]["y"] == 0),
            "{floor}"
        );
    }
}

#[test]
fn a_bad_message_ends_the_bot_with_its_cause() {
    let good = start([1, 0, 0, 0, 0, 0, 0, 0, 0, 0], "TS");
    let with = |key: &str, value: Value| {
        let mut message = good.clone();
        message[key] = value;
        message.to_string()
    };
    let play = |stated: Value| json!({"type": "play", "move": stated}).to_string();
    for (line, cause) in [
        ("{\"type\":".into(), "not JSON"),
        ("[1]".into(), "`type`"),
        ("x".repeat(2 << 20), "longer than"),
        (with("board", json!([])), "0 rows"),
        (with("board", start([1; 10], "T")["board"].take()), "row 0 is full"),
        (with("queue", json!(["T", "X"])), "`queue` of `start`"),
        (with("queue", json!([])), "a piece in the queue"),
        (with("combo", json!(-1)), "`combo`"),
        (with("randomizer", json!({"type": "seven_bag"})), "bag_state"),
        (with("type", json!("stop")), "needs a `start`"),
        (play(stated("O", "north", 4, 0)), "the hold gives no O"),
        (play(stated("T", "north", 1, 0)), "overlaps"),
        (play(stated("T", "north", 4, 7)), "rests on nothing"),
        (play(stated("S", "north", 9, 0)), "off the board"),
    ] {
        let (outcome, said) =
            talk("dt-20", &[good.to_string(), line, json!({"type": "suggest"}).to_string()]);
        outcome.expect(2, &[cause]);
        assert!(said.len() == 1 && said[0]["type"] == "error", "{said:?}");
    }
}

fn host(sandbox: &Sandbox, arguments: &str, bot: &str) -> Outcome {
    let line = format!("versus dt-20 {arguments} --think-ms 0 --json");
    sandbox.command(&line).args(["--bot", bot]).output().unwrap().into()
}

#[test]
fn a_hosted_bot_plays_as_its_model_does() {
    let sandbox = Sandbox::new();
    // The bot cannot see waiting garbage, which matters to a player only as it looks ahead.
    let sight = "player.lookahead=0";
    let bot = format!("'{}' tbp lee --set {sight}", env!("CARGO_BIN_EXE_evomino"));
    for previews in [1, 5] {
        let rules =
            format!("{SPITEFUL} --set game.scoring=guideline --set game.previews={previews}");
        let rules = format!("{rules} --matches 4 --max-pieces 150");
        let hosted = host(&sandbox, &rules, &bot).expect(0, &[]);
        let hosted: Value = serde_json::from_str(&hosted.stdout).unwrap();
        let direct = sandbox.json(&format!("versus dt-20 lee {rules} --set-opponent {sight}"));
        for key in ["wins", "losses", "mean_rounds", "mean_points", "attack_per_piece"] {
            assert_eq!(hosted[key], direct[key], "{key}");
        }
        assert_eq!(number(&hosted["bot"]["moves_played"]), 4.0 * number(&direct["mean_rounds"]));
        assert_eq!([&hosted["bot"]["illegal_suggestions"], &hosted["bot"]["forfeits"]], [0, 0]);
    }
}

#[test]
fn with_garbage_hidden_a_model_knows_what_it_would_as_a_bot() {
    let sandbox = Sandbox::new();
    let program = format!("'{}' tbp", env!("CARGO_BIN_EXE_evomino"));
    let play = |model: &str, bot: &str, option: &str| -> Value {
        let narrow = "--set player.beam=2";
        let line = format!("versus {model} {narrow} {option} --matches 4 --think-ms 0 --json");
        let bot = format!("{program} {bot} {narrow}");
        let outcome = Outcome::from(sandbox.command(&line).args(["--bot", &bot]).output().unwrap());
        serde_json::from_str(&outcome.expect(0, &[]).stdout).unwrap()
    };
    let blind = play("neural-modern", "evolved-modern", "--hide-garbage");
    let swapped = play("evolved-modern", "neural-modern", "--hide-garbage");
    assert_eq!(blind["attack_per_piece"][0], swapped["attack_per_piece"][1]);
    assert_eq!(blind["hide_garbage"], true);
    let seeing = play("neural-modern", "evolved-modern", "");
    assert_ne!(blind["attack_per_piece"], seeing["attack_per_piece"]);
}

#[cfg(unix)]
#[test]
fn a_bot_that_crashes_stalls_or_floods_forfeits_and_is_started_again() {
    let sandbox = Sandbox::new();
    let suggestion = |moves: Value| format!("'{}'", json!({"type": "suggestion", "moves": moves}));
    let floating = suggestion(json!([stated("T", "north", 4, 9), 7]));
    for (when_asked, cause, illegal) in [
        ("echo 'out of memory' >&2; exit 3".into(), "3); it last wrote: out of memory", 0),
        ("sleep 1000".into(), "no `suggestion` within", 0),
        ("yes '{\"type\":\"chatter\"}'".into(), "no `suggestion` within", 0),
        ("yes noise >&2".into(), "it last wrote: noise", 0),
        ("cat /dev/zero".into(), "longer than", 0),
        ("yes '{\"type\":\"ready\"}'".into(), "`ready` out of turn", 0),
        (format!("echo {}", suggestion(json!("left"))), "`moves` of `suggestion`", 0),
        (format!("echo {floating}"), "no legal move", 4),
        (format!("echo {}", suggestion(json!([]))), "", 0),
    ] {
        let script = format!(
            r#"echo started >> "$1"; echo 'A banner'; echo '{{"type":"info","name":"mock"}}'
            while read -r line; do case $line in
                *'"rules"'*) echo '{{"type":"ready"}}';;
                *'"suggest"'*) {when_asked};;
            esac; done"#
        );
        sandbox.write("a mock", script);
        sandbox.write("$log; x", "");
        let timeout =
            if cause.contains("within") || cause.contains("noise") { 1000 } else { 60_000 };
        let arguments = format!("--matches 2 --timeout-ms {timeout}");
        let outcome = host(&sandbox, &arguments, r"sh 'a mock' $log;\ x").expect(0, &[cause]);
        let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
        let (forfeits, starts) = if cause.is_empty() { (0, 1) } else { (2, 2) };
        let counts = ["moves_played", "illegal_suggestions", "forfeits", "resignations"];
        assert_eq!(counts.map(|key| &report["bot"][key]), [0, illegal, forfeits, 2 - forfeits]);
        assert_eq!(report["wins"], 2);
        assert_eq!(sandbox.read("$log; x").lines().count(), starts);
    }
}

#[cfg(unix)]
#[test]
fn a_bot_that_has_no_move_yet_is_asked_again() {
    let sandbox = Sandbox::new();
    let on_the_floor =
        ["I", "J", "L", "O", "S", "T", "Z"].map(|piece| stated(piece, "north", 4, 0));
    let script = format!(
        r#"echo '{{"type":"info"}}'; read -r rules; echo '{{"type":"ready"}}'; read -r start
        for moves in '[]' '[]' '{}'; do
            read -r suggest; printf '{{"type":"suggestion","moves":%s}}\n' "$moves"
        done; cat > /dev/null"#,
        json!(on_the_floor)
    );
    sandbox.write("slow", script);
    let outcome = host(&sandbox, "--matches 1 --max-pieces 1", "sh slow").expect(0, &[]);
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!([&report["bot"]["moves_played"], &report["capped"]], [1, 1]);
}

#[cfg(unix)]
#[test]
fn a_command_that_is_no_bot_is_named() {
    let sandbox = Sandbox::new();
    let refusal = r#"echo '{"type":"info"}'; read -r rules
                     echo '{"type":"error","reason":"unsupported_rules"}'"#;
    sandbox.write("refusal", refusal);
    for (bot, status, cause) in [
        ("", 2, "empty"),
        ("'sh", 2, "quote"),
        ("./missing", 2, "./missing"),
        ("true", 1, "the bot exited"),
        ("sh refusal", 1, "unsupported_rules"),
    ] {
        host(&sandbox, "--timeout-ms 1000", bot).expect(status, &[cause]);
    }
    sandbox.run("versus dt-20 --set game.width=8 --bot true").expect(2, &["rules are fixed"]);
    sandbox.run("versus dt-20 lee --think-ms 5").expect(2, &["--think-ms"]);
}
