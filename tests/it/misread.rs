//! Input that could be misread, and output that could destroy something.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn with_samples() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_sample("faults", ".");
    sandbox
}

/// The model that `import ARGUMENTS` writes, having said these things.
#[track_caller]
fn imported(sandbox: &Sandbox, arguments: &str, says: &[&str]) -> Value {
    sandbox.run(&format!("import {arguments} --out m.json")).expect(0, says);
    serde_json::from_str(&sandbox.read("m.json")).unwrap()
}

#[test]
fn a_count_with_a_thousands_point_is_refused_wherever_it_stands() {
    let sandbox = with_samples();
    sandbox.write("count.json", r#"{"fitness": {"max_pieces": 32.000}}"#);
    sandbox.write("study.toml", "sweep.fitness.games = [2, 32.000]\n[[arms]]\nexperiment = 'lee'");
    sandbox.write("arm.toml", "[[arms]]\nexperiment = 'lee'\n[[arms]]\nexperiment.seed = 32.000");
    sandbox.write("properties", "population_size=32.000");
    sandbox
        .write("log", include_str!("../data/import/tetro-weights.txt").replace("2480", "32.000"));
    for line in [
        "run dotted-count.toml",
        "run count.json",
        "run tiny.toml --set fitness.max_pieces=32.000",
        "eval lee --games 32.000",
        "compare study.toml",
        "compare arm.toml",
        "import properties --out e.toml",
        "import log --out m.json",
    ] {
        sandbox.run(line).expect(2, &["`32.000` is ambiguous"]);
    }
}

#[test]
fn a_feature_file_of_mdptetris_names_its_own_features() {
    let sandbox = with_samples();
    for (options, height) in [("", 20), ("--preset cross-entropy", 10)] {
        let model = imported(&sandbox, &format!("mdptetris.dat {options}"), &[]);
        let features = json!(["landing_height", "row_transitions", "holes"]);
        assert_eq!(model["player"]["features"], features);
        assert_eq!(model["weights"], json!([-2.0, -1.5, -5.0]));
        assert_eq!(model["game"]["height"], height);
    }

    let bcts = sandbox.json("models bcts");
    let entries = [1, 2, 3, 4, 5, 6, -1, -2].iter().zip(bcts["weights"].as_array().unwrap());
    let entries: String = entries.map(|(id, weight)| format!("{id} {weight}\n")).collect();
    sandbox.write("du.dat", format!("0\n-1\n8\n{entries}"));
    let model = imported(&sandbox, "du.dat", &[]);
    assert!(["game", "player", "weights"].iter().all(|key| model[key] == bcts[key]), "{model}");

    sandbox.write("columns.dat", "1 1 7\n0 9 1\n8 -1 1\n8 -2 1\n13 2 1\n8 -3 1\n8 -4 1\n13 4 1");
    let model = imported(&sandbox, "columns.dat", &["constant", "variances", "reward", "4 wide"]);
    assert_eq!(model["player"]["features"], json!(["column_heights", "lines_cleared"]));
    assert_eq!(model["weights"], json!([-1.0, -2.0, -3.0, -4.0, 7.0]));
    assert_eq!(model["player"]["avoid_fatal"], false);

    for (contents, says) in [
        ("0\n-1\n3\n5 -4\n11 -1\n-4 -1", "`weighted_cells` (11), `surrounded_holes` (-4)"),
        ("0\n-1\n3\n5 -4\n1 -1", "promises 3 features, but 2 follow"),
        ("0\n-1\n1\n50 -4", "no feature 50"),
    ] {
        sandbox.write("bad.dat", contents);
        sandbox.run("import bad.dat --out m.json").expect(2, &[says]);
    }
}

#[test]
fn weights_are_read_in_any_list_syntax_and_without_their_numbering() {
    let sandbox = with_samples();
    for list in [
        &sandbox.read("numpy.txt"),
        "[-0.5   0.75\n -0.4  -0.2 ]",
        "w = np.array([-0.5, 0.75, -0.4, -0.2], dtype=np.float32)",
        "[np.float32(-0.5), np.float32(0.75), np.float32(-0.4), np.float32(-0.2)]",
        "(1) -0.5\n(2) 0.75\n(3) -0.4\n(4) -0.2",
        "tensor([-0.5000,  0.7500, -0.4000, -0.2000], device='cuda:0',\n  requires_grad=True)",
        "1. -0.5\n2. 0.75\n3. -0.4\n4. -0.2",
        "1) -0.5 2) 0.75 3) -0.4 4) -0.2",
        "0: -0.5\n1: 0.75\n2: -0.4\n3: -0.2",
        "0   -0.50\n1    0.75\n2   -0.40\n3   -0.20\ndtype: float64",
        ",0\n0,-0.5\n1,0.75\n2,-0.4\n3,-0.2",
        "[1] -0.5 0.75 -0.4\n[4] -0.2",
        "aggregate_height,lines_cleared,holes,bumpiness\n-0.5,0.75,-0.4,-0.2",
        "sep=;\nRun 3 of 2024\n-0.5;0.75;-0.4;-0.2",
        "const W: [f32; 4] = [-0.5, 0.75_f32, -0.4, -0.2];",
        "std::array<float,4> w{\n-0.5f, // height\n0.75f,\n-0.4f, // holes\n-0.2f,\n};",
        "w := [4]float64{-0.5, 0.75, -0.4, -0.2}",
        "w <- c(-0.5, 0.75, -0.4, -0.2)",
        "w = [-0.5; 0.75; -0.4; -0.2];",
        "{\"weights\": [[-0.5], [0.75], [-0.4], [-0.2]]}",
    ] {
        sandbox.write("list", list);
        let weights = &imported(&sandbox, "list --preset lee", &[])["weights"];
        assert_eq!(weights, &json!([-0.5, 0.75, -0.4, -0.2]), "{list}");
    }
    for (list, says) in [
        ("1 -0.5\n2 0.75", "2 weights, not counting its numbering"),
        ("1 -0.5\n2 0.75\n4 -0.4\n5 -0.2", "4 follows 2"),
        ("1,5\n2,5\n3,5\n4,5", "one number or two"),
        ("(0.5),0.75,(0.4),(0.2)", "may mean a negative number"),
        ("#N/A,0.5,0.5,0.5\n-0.5,0.75,-0.4,-0.2", "`#N/A`"),
        ("[-0.5 0.75 ... -0.4 -0.2]", "not printed"),
        ("bumpiness,holes,height,lines\n-1.0,-1.0,-1.0,1.0", "no weight for `aggregate_height`"),
        ("height lines holes bumpiness\n-0.5 0.75 -0.4 -0.2", "no weight for `aggregate_height`"),
        ("names = ['holes',\n'lines_cleared']\nw = [-0.5, 0.75, -0.4, -0.2]", "another order"),
        ("[-0.5, 0.75, -0.4, -0.", "never closed"),
        ("1,-0.5,,-0.4,-0.2", "a number is missing"),
        ("0.5\nw = [-0.5, 0.75, -0.4, -0.2]", "`0.5` is outside the lists"),
        ("lines,0.75\nheight,-0.5\ngaps,-0.4\nbumps,-0.2", "`lines` is not a feature"),
        (
            "height = -0.5\nlines = 0.75\nholes = -0.4\nbumpiness = -0.2",
            "no weight for `aggregate_height`",
        ),
        (&sandbox.read("by-name.json").replace("holes", "max_height"), "`max_height`"),
        (&sandbox.read("by-name.json").replace('}', ", \"holes\": 1}"), "`holes` is given 2 times"),
        (&sandbox.read("labelled.csv").replace("0.75", ""), "line 3: a number is missing"),
        (&sandbox.read("labelled.csv").replace("0.75,", ""), "line 3: 4 columns"),
        (&sandbox.read("labelled.csv").replace(',', ";").replace('.', ","), "one number or two"),
        ("tests,w0,w1,w2,w3,w4\n1,1,2,3,4,5", "5 weights"),
    ] {
        sandbox.write("list", list);
        sandbox.run("import list --preset lee --out m.json").expect(2, &[says]);
    }
    // Eight numbers a line, but not Hard Drop's.
    sandbox.write("list", format!("[{0}\n {0}]", "0.5 ".repeat(8)));
    sandbox.run("import list --out m.json").expect(2, &["--preset"]);
}

#[test]
fn named_weights_are_put_in_the_players_order() {
    let sandbox = with_samples();
    for named in [
        &sandbox.read("by-name.json"),
        "fitness = 7.5\n[weights]\nholes = -0.375\nbumpiness = -0.125\nlinesCleared = 0.75\naggregateHeight = -0.5",
        ",feature,weight\n0,Holes,-0.375\n1,Bumpiness,-0.125\n2,Lines cleared,0.75\n3,Aggregate height,-0.5",
        "sep=;\nholes;note;bumpiness;lines_cleared;aggregate_height\n-0.375;\"a; b\";-0.125;0.75;-0.5\n;;;;",
        "   holes  bumpiness  lines_cleared  aggregate_height\n0 -0.375 -0.125 0.75 -0.5",
        "cell,x,y,lines,score,fitness,tests,w0,w1,w2,w3\n7,1,7,2.5,90,2.5,1,-0.5,0.75,-0.375,-0.125",
    ] {
        sandbox.write("named", named);
        let weights = &imported(&sandbox, "named --preset lee", &[])["weights"];
        assert_eq!(weights, &json!([-0.5, 0.75, -0.375, -0.125]), "{named}");
    }
    let weights = |arguments: &str| imported(&sandbox, arguments, &[])["weights"].take();
    assert_eq!(
        weights("labelled.csv --preset lee --record 2"),
        json!([-0.625, 0.5, -0.375, -0.25])
    );
    assert_eq!(weights("array.txt --preset lee"), json!([-0.5, 0.75, -0.25, -0.125]));
    for list in [
        "{\"holes\": 3, \"tetris_ready\": [\n1,\n2]}",
        "tetris_ready[1] 2\nholes 3\ntetris_ready[0] 1",
    ] {
        sandbox.write("named", list);
        let arguments = "named --preset lee --set player.features=tetris_ready,holes";
        assert_eq!(weights(arguments), json!([1.0, 2.0, 3.0]));
    }
    sandbox.run("import by-name.json --preset neuro --out m.json").expect(2, &["a network"]);
}

#[test]
fn a_space_that_cannot_be_seen_is_named() {
    let sandbox = with_samples();
    sandbox.write("no-break.json", "{\"game\":\u{a0}{}}");
    for file in ["no-break.toml", "no-break.json"] {
        sandbox.run(&format!("run {file}")).expect(2, &["a no-break space (U+00A0)"]);
    }
}

#[test]
fn a_table_has_a_row_for_each_member() {
    let sandbox = with_samples();
    for table in [
        &sandbox.read("rows.csv"),
        &format!("0,1,2,3\n{}", sandbox.read("rows.csv")),
        "array([[1., 2., 3.,\n  4.],\n [2., 2., 3.,\n  4.],\n [-0.7, 0.25, -0.9,\n  -0.3]])",
        "[array([1, 2, 3, 4], dtype=int64), array([1, 2, 3, 4]), array([-0.7, 0.25, -0.9, -0.3])]",
        "generation,w0,w1,w2,w3\n1,1,2,3,4\n2,1,2,3,4\n3,-0.7,0.25,-0.9,-0.3",
    ] {
        sandbox.write("table", table);
        let model = imported(&sandbox, "table --preset lee --record 3", &["record 3 of 3"]);
        assert_eq!(model["weights"], json!([-0.7, 0.25, -0.9, -0.3]), "{table}");
        sandbox.run("import table --preset lee --out m.json").expect(2, &["add --record"]);
    }
    sandbox.write("table", sandbox.read("rows.csv").replace(",-0.1", ""));
    sandbox.run("import table --preset lee --record 3 --out m.json").expect(2, &["line 2"]);
}

#[test]
fn overrides_come_before_weights_are_counted() {
    let line = "five.txt --preset neuro --set player.hidden=[] --set description=mine";
    let model = imported(&with_samples(), line, &[]);
    assert_eq!(model["weights"], json!([-0.25, 0.5, -0.125, 0.0625, -1.0]));
    assert_eq!((&model["player"]["hidden"], &model["description"]), (&json!([]), &json!("mine")));
}

#[test]
fn an_import_reads_back_under_either_extension() {
    let sandbox = with_samples();
    let [toml, json] = ["toml", "json"].map(|extension| {
        let line = format!("import properties.txt --out e.{extension}");
        sandbox.run(&line).expect(0, &["`crossover_rate` (line 5)", "retired"]);
        sandbox.ok(&format!("import numpy.txt --preset lee --out m.{extension}"));
        (
            evomino::Experiment::from_file(sandbox.path(&format!("e.{extension}"))).unwrap(),
            evomino::Model::load(sandbox.path(&format!("m.{extension}"))).unwrap(),
        )
    });
    assert_eq!(toml, json);
    assert!(sandbox.read("e.toml").contains("population = 20\n"));
}

#[test]
fn a_board_of_numbers_is_explained_as_its_drawing_is() {
    let sandbox = with_samples();
    sandbox.write("drawn.txt", "##.......#\n####.#####");
    let explain = |file| sandbox.json(&format!("explain lee --board {file} --piece T"));
    assert_eq!(explain("board.txt"), explain("drawn.txt"));
    sandbox.write("drawn.txt", "##........\n###..###..\n#########.");
    assert_eq!(explain("one-line.txt"), explain("drawn.txt"));
    assert_eq!(explain("piece-numbers.txt"), explain("drawn.txt"));
}

#[test]
fn no_output_replaces_an_input_and_any_other_replacement_is_announced() {
    let sandbox = with_samples();
    sandbox.write("m.json", sandbox.ok("models lee").stdout);
    sandbox.copy_sample("run-v1", "run");
    sandbox.copy_sample("study-v1", "study");
    let read_all = || {
        let files = ["m.json", "tiny.toml"].map(|name| sandbox.read(name));
        (files, sandbox.snapshot("run"), sandbox.snapshot("study"))
    };
    let before = read_all();
    for (line, says) in [
        ("eval lee m.json --csv run/../m.json", "an input"),
        ("watch m.json --gif m.json", "an input"),
        ("import mdptetris.dat --preset tiny.toml --out tiny.toml", "an input"),
        ("eval run --csv run/games.csv", "belongs to the run"),
        ("watch lee --gif run/checkpoint.bin", "belongs to the run"),
        ("import mdptetris.dat --out run/champion.json", "belongs to the run"),
        ("eval lee --csv study/runs.csv", "belongs to the study"),
    ] {
        sandbox.run(line).expect(2, &[says]);
    }
    assert!(before == read_all());

    for line in [
        "eval run --games 1 --max-pieces 9 --csv run/mine.csv",
        "watch lee --max-pieces 1 --gif a.gif",
        "import mdptetris.dat --out a.json",
        "plot run --out plots",
    ] {
        assert!(!sandbox.ok(line).stderr.contains("replaced"), "{line}");
        sandbox.run(&format!("{line} --quiet --json")).expect(0, &["replaced"]);
    }
}

#[test]
fn weights_that_overflow_the_score_draw_a_warning() {
    let sandbox = with_samples();
    sandbox.write("huge.txt", "-1e38 1e38 -1e38 -1e38");
    imported(&sandbox, "huge.txt --preset lee", &["score overflows"]);
    sandbox.run("eval m.json --games 1 --max-pieces 9").expect(0, &["m.json", "score overflows"]);

    let start = format!("training.start={}", sandbox.path("m.json").display());
    let experiment = evomino::Experiment::load_with("lee", &[start]).unwrap();
    assert!(experiment.warnings().iter().any(|warning| warning.contains("score overflows")));
}

#[test]
fn a_study_given_to_run_points_to_compare() {
    let sandbox = with_samples();
    sandbox.copy_sample("study-v1", "study");
    for study in ["idle-sweep.toml", "study", "study/study.toml"] {
        sandbox.run(&format!("run {study}")).expect(2, &["a study", "`evomino compare`"]);
    }
}
