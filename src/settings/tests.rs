use serde::{Deserialize, Serialize};
use serde_json::json;

use super::*;
use crate::error::Invalid;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Sample {
    name: String,
    seed: u64,
    max_pieces: u32,
    rate: f64,
    skip: bool,
    start: Option<String>,
    weights: Vec<f32>,
    player: Player,
    stages: Vec<Stage>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Player {
    features: Vec<Feature>,
    hidden: Vec<usize>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stage {
    height: u8,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Feature {
    Holes,
    MaxHeight,
}

fn toml(text: &str) -> Result<Sample> {
    Document::from_toml(text, "a.toml")?.parse()
}

fn json(text: &str) -> Result<Sample> {
    Document::from_json(text, "a.json")?.parse()
}

fn set(assignments: &[&str]) -> Result<Sample> {
    let mut document = Document::from_toml("Max-Pieces = 5\nplayer.hidden = [4]", "a.toml")?;
    assignments.iter().try_for_each(|assignment| document.set(assignment))?;
    document.parse()
}

fn file(bytes: &[u8]) -> Result<Sample> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mon expérience.txt");
    std::fs::write(&path, bytes).unwrap();
    Document::read(&path, Syntax::Toml)?.parse()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, words: &str) {
    match result {
        Err(Error::Input(message)) => assert!(message.contains(words), "{message}"),
        other => panic!("expected bad input, got {other:?}"),
    }
}

#[test]
fn names_match_in_any_spelling() {
    let sample = toml("MAX-pieces = 3\n[' Player ']\nfeatures = [' Max-Height', 'max height']");
    let sample = sample.unwrap();
    assert_eq!(sample.max_pieces, 3);
    assert_eq!(sample.player.features, [Feature::MaxHeight, Feature::MaxHeight]);
}

#[test]
fn a_key_given_twice_is_refused() {
    let twice = "the key `max_pieces` is given twice";
    assert_refused(toml("max_pieces = 1\nMax-Pieces = 2"), &format!("line 2, column 1: {twice}"));
    assert_refused(json(r#"{"max_pieces": 1, "max_pieces": 2}"#), twice);
    assert_refused(json(r#"{"max_pieces": 1, "MAX_PIECES": 2}"#), twice);
}

#[test]
fn unknown_names_point_to_the_nearest() {
    let key = "a.toml: `player.hiden`: unknown key; did you mean `hidden`?";
    assert_refused(toml("player.hiden = []"), key);
    let choice = "`player.features.1`: unknown choice `hoels`; did you mean `holes`?";
    assert_refused(toml("player.features = ['holes', 'hoels']"), choice);
    assert_refused(toml("player.zzz = 1"), "the choices are: features, hidden");
    assert_eq!(nearest("gen", ["games", "generations"]), Some("generations"));
    assert_eq!(nearest("xyz", ["games", "generations"]), None);
}

#[test]
fn counts_take_any_exact_notation() {
    for count in ["10000", "10_000", "1e4", "1.0E4", "10000.0", "\" 10_000 \""] {
        assert_eq!(toml(&format!("max_pieces = {count}")).unwrap().max_pieces, 10_000);
        assert_eq!(json(&format!(r#"{{"max_pieces": {count}}}"#)).unwrap().max_pieces, 10_000);
        assert_eq!(set(&[&format!("max_pieces={count}")]).unwrap().max_pieces, 10_000);
    }
    for count in ["1.5", "-1", "1e10", "nan", "inf", "1e-3", "99999999999999999999999", "true"] {
        let range = "`max_pieces`: expected a whole number from 0 to 4294967295";
        assert_refused(toml(&format!("max_pieces = {count}")), range);
        assert_refused(set(&[&format!("max_pieces={count}")]), range);
    }
    assert_eq!(json(r#"{"name": "\"1_0\\", "seed": 1_0}"#).unwrap().name, r#""1_0\"#);
}

#[test]
fn numbers_must_be_finite() {
    for number in ["nan", "-inf", "1e999"] {
        assert_refused(toml(&format!("rate = {number}")), "`rate`: expected a finite number");
    }
    assert_refused(set(&["rate=NaN"]), "--set `rate`: expected a finite number");
    assert_refused(json(r#"{"weights": [1, NaN]}"#), "`weights.1`");
    assert_refused(json(r#"{"weights": [1, 1e39]}"#), "`weights.1`: expected a finite number");
}

#[test]
fn wrong_types_say_what_was_expected() {
    assert_refused(toml("name = 3"), "`name`: expected text in quotes, found 3");
    assert_refused(toml("skip = 'maybe'"), "`skip`: expected true or false, found \"maybe\"");
    assert_refused(toml("rate = []"), "`rate`: expected a number, found a list");
    assert_refused(toml("player = [1]"), "`player`: expected a table of keys");
    assert_refused(toml("player.hidden = 4"), "`player.hidden`: expected a list");
    assert_refused(toml("player.features = [1]"), "expected one of holes, max_height, found 1");
    assert_refused(toml("[[stages]]"), "`stages.0`: the key `height` is missing");
    assert_refused(json("[1, 2]"), ": expected a table of keys, found a list");
}

#[test]
fn syntax_errors_give_line_and_column() {
    assert_refused(toml("seed = 1\nname = 'é' x"), "a.toml: line 2, column 12");
    assert_refused(json("{\n \"seed\": 1_000 , ?}"), "a.json: line 2, column 18");
    assert_refused(json("{} {}"), "line 1, column 4");
}

#[test]
fn every_seed_survives() {
    for seed in [0, (1 << 53) + 1, 1 << 63, u64::MAX] {
        let sample = Sample { seed, ..Sample::default() };
        assert_eq!(toml(&to_toml(&sample).unwrap()).unwrap(), sample);
        assert_eq!(Document::of(&sample, "sample").unwrap().parse::<Sample>().unwrap(), sample);
        assert_eq!(set(&[&format!("seed={seed}")]).unwrap().seed, seed);
    }
    assert_refused(toml("seed = 9007199254740993.0"), "expected a whole number");
    assert_refused(json(r#"{"seed": 18446744073709551616}"#), "expected a whole number");
}

#[test]
fn weights_survive_bit_for_bit() {
    let awkward = [7.038531e-26, -0.0, 0.1, f32::MAX, f32::MIN_POSITIVE, 1e-45, 16_777_216.0];
    let spread = (0..u32::MAX).step_by(400_009).map(f32::from_bits).filter(|w| w.is_finite());
    let sample = Sample { weights: spread.chain(awkward).collect(), ..Sample::default() };
    let bits = |sample: &Sample| sample.weights.iter().map(|w| w.to_bits()).collect::<Vec<_>>();
    let written = to_toml(&sample).unwrap();
    assert!(written.contains(" 0.1,"));
    assert!(bits(&toml(&written).unwrap()) == bits(&sample));
    assert!(bits(&json(&serde_json::to_string(&sample).unwrap()).unwrap()) == bits(&sample));
    assert!(bits(&json(&json!(sample).to_string()).unwrap()) == bits(&sample));
}

#[test]
fn set_takes_toml_or_bare_words() {
    let both = [Feature::Holes, Feature::MaxHeight];
    for list in ["[holes,max_height]", "['holes', max-height, ]", "holes,max_height"] {
        assert_eq!(set(&[&format!("player.features={list}")]).unwrap().player.features, both);
    }
    for name in ["123", "1.50", "1e4", "true", "two words", "a=b", "[draft]", "2024-01-01", ""] {
        assert_eq!(set(&[&format!("name={name}")]).unwrap().name, name);
    }
    assert_eq!(set(&["name=\"quoted\""]).unwrap().name, "quoted");
    assert_eq!(set(&["player.hidden=[]"]).unwrap().player.hidden, [0; 0]);
    assert_eq!(set(&["player.hidden=8"]).unwrap().player.hidden, [8]);
    assert_eq!(set(&["player.hidden[1]=2"]).unwrap().player.hidden, [4, 2]);
    assert_eq!(set(&["stages.0.height=8"]).unwrap().stages, [Stage { height: 8 }]);
    assert_eq!(set(&["player={features=[holes], hidden=[1,2]}"]).unwrap().player.hidden, [1, 2]);
    assert_eq!(set(&["max_pieces=6", " MAX_PIECES = 7"]).unwrap().max_pieces, 7);
    assert_eq!(set(&["start=a.json", "start=null"]).unwrap().start, None);
    assert!(set(&["skip=True"]).unwrap().skip);
}

#[test]
fn a_table_in_a_set_changes_only_its_own_keys() {
    let player = set(&["player={features=[holes]}"]).unwrap().player;
    assert_eq!((player.features, player.hidden), (vec![Feature::Holes], vec![4]));
    let player = set(&["player.features=holes", "player={hidden=[2]}"]).unwrap().player;
    assert_eq!((player.features, player.hidden), (vec![Feature::Holes], vec![2]));
    assert_eq!(set(&["player={}"]).unwrap().player.hidden, [0; 0]);
    assert_refused(set(&["player={hiden=[2]}"]), "--set `player.hiden`: unknown key");
}

#[test]
fn a_bad_set_is_blamed_on_set() {
    assert_refused(set(&["seed"]), "--set seed: expected key=value");
    assert_refused(set(&["player..hidden=1"]), "expected a dotted key");
    assert_refused(set(&["player.hidden="]), "expected a list");
    assert_refused(set(&["player.hidden=[1,2"]), "expected a list");
    assert_refused(set(&["player.hidden.9=1"]), "`player.hidden` is a list of 1");
    assert_refused(set(&["max_pieces.x=1"]), "`max_pieces` is a single value");
    assert_refused(set(&["sead=1"]), "--set `sead`: unknown key; did you mean `seed`?");
    assert_refused(set(&["playr.hidden=[]"]), "a.toml with --set: `playr`: unknown key");

    let mut document = Document::from_toml("", "a.toml").unwrap();
    document.set("game.width=99").unwrap();
    let blame = |key| document.blame(Invalid::new(key, "no")).to_string();
    assert_eq!(blame("game.width"), "--set `game.width`: no");
    assert_eq!(blame("game.height"), "a.toml: `game.height`: no");
}

#[test]
fn values_are_found_and_removed_in_any_spelling() {
    let mut document = Document::from_toml("[[Stages]]\nMax-Pieces = 3", "a.toml").unwrap();
    document.set_value("stages.0.max_pieces", json!(4)).unwrap();
    assert_eq!(document.get("stages"), Some(&json!([{"Max-Pieces": 4}])));
    assert_eq!(document.remove("stages.0.max_pieces"), Some(json!(4)));
    assert_eq!(document.get("stages.0.max_pieces"), None);
}

#[test]
fn files_are_read_in_any_usual_encoding() {
    let text = "\u{feff}# a\r\nname = 'é𝄞'\r\n";
    let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [&text.as_bytes()[3..], text.as_bytes(), &little, &big] {
        assert_eq!(file(bytes).unwrap().name, "é𝄞");
    }
    assert_refused(file(&little[2..]), "UTF-16 with a byte-order mark");
    assert_refused(file(b"seed = 1\nname = '\xe9'"), "expérience.txt: line 2 is not UTF-8");
    assert_refused(file(b"\xff\xfea\0b"), "not UTF-8, or UTF-16");
    assert_refused(file(&[0; 8]), "not UTF-8, or UTF-16");
}

#[test]
fn the_extension_decides_the_syntax_and_else_the_kind_of_file() {
    let folder = tempfile::tempdir().unwrap();
    let reads = |name: &str, usual| {
        std::fs::write(folder.path().join(name), r#"{"name": "a"}"#).unwrap();
        Document::read(folder.path().join(name), usual).is_ok()
    };
    assert!(reads("a.JSON", Syntax::Toml) && reads("a.txt", Syntax::Json));
    assert!(!reads("a.toml", Syntax::Json) && !reads("a.txt", Syntax::Toml));
}

#[test]
fn what_is_no_small_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("five");
    assert_refused(read_text(&path, 5), "five: ");
    std::fs::write(&path, "12345").unwrap();
    assert_eq!(read_text(&path, 5).unwrap(), "12345");
    assert_refused(read_text(&path, 4), "larger than the limit of 4 bytes");
    assert_refused(read_text(folder.path(), 5), "it is a folder");
    #[cfg(unix)]
    assert_refused(Document::read("/dev/zero", Syntax::Toml), "larger than the limit");
}

#[test]
fn a_count_whose_point_may_mark_thousands_is_refused() {
    let sources = |key: &str, value: &str| {
        let in_json = format!(r#"{{"name": "\" 1.000 ", "{key}": {value}}}"#);
        [toml(&format!("{key} = {value}")), json(&in_json), set(&[&format!("{key}={value}")])]
    };
    for count in ["32.000", "1.500", "1.125", "\"32.000\"", "\"32,000\"", "\"1.000.000\""] {
        for read in sources("max_pieces", count) {
            assert_refused(read, "is ambiguous");
        }
    }
    for count in ["32.0", "32.00", "32.0000", "3.200e1"] {
        assert!(sources("max_pieces", count).into_iter().all(|it| it.unwrap().max_pieces == 32));
    }
    assert!(sources("rate", "1.500").into_iter().all(|read| read.unwrap().rate == 1.5));
    assert_eq!(json(r#"{"name": "\" 1.000 "}"#).unwrap().name, "\" 1.000 ");
    assert_refused(set(&["player.hidden=8,1.000"]), "such as 1 or 1_000");
}

#[test]
fn deep_nesting_is_refused() {
    let lists = |inner| format!("{}{inner}{}", "[".repeat(20_000), "]".repeat(20_000));
    let dotted = ["a"; 20_000].join(".");
    let inline = format!("{{{} = ", ["a"; 70].join("."));
    assert_refused(json(&lists("1")), "a.json: line 1");
    assert_refused(toml(&format!("a = {}", lists("1"))), "a.toml: ");
    assert_refused(toml(&format!("{dotted} = 1")), "a.toml: ");
    assert_refused(toml(&format!("[{dotted}]")), "a.toml: ");
    assert_refused(toml(&format!("a = {}1{}", inline.repeat(70), "}".repeat(70))), "a.toml: ");
    assert_refused(set(&[&format!("a={}", lists("word"))]), "nested more than 64 deep");
    assert_refused(set(&[&format!("{dotted}=1")]), "expected a dotted key");
}
