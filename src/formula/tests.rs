use super::{Formula, LARGEST};

const NAMES: [&str; 3] = ["score", "deaths", "holes_made"];

fn value(text: &str) -> f64 {
    Formula::over(text, &NAMES).unwrap().value(|index| [1200.0, 0.5, 3.0][index])
}

fn error(text: &str) -> String {
    Formula::over(text, &NAMES).unwrap_err()
}

#[test]
fn formulas_are_read_as_people_type_them() {
    for (text, expected) in [
        ("score - 2000 * deaths - 50 * holes_made", 50.0),
        ("Score − 2_000 × DEATHS\r\n\t- 5e1*holes_made", 50.0),
        ("Holes-Made", 3.0),
        ("8 / 4 / 2 + .5 + 25E-2", 1.75),
        ("-2^2", -4.0),
        ("2 ** 3 ** 2", 512.0),
        ("2^-1 * +4", 2.0),
        ("1 + 2 < 4", 1.0),
        ("(3 <= 3) + (3 ≥ 4) + (1 == 1) + (1 != 1) + (2 > 1)", 3.0),
        ("min(3,2) + max(1, 5, 4) + abs(-1) + sqrt(16) + ln(1)", 12.0),
    ] {
        assert_eq!(value(text), expected, "{text}");
    }
}

#[test]
fn no_value_is_nan_or_infinite() {
    for text in ["0 / 0", "(-8) ^ 0.5", "sqrt(-1)", "-0", "9^999 - 9^999"] {
        assert_eq!(value(text).to_bits(), 0, "{text}");
    }
    assert_eq!(value("-1e30 * 1e30"), -LARGEST);
    assert_eq!(value("ln(0)"), value("ln(-5)"));
    assert!((value("ln(0)") + 69.08).abs() < 0.01);
    let score = Formula::over("score", &NAMES).unwrap();
    assert_eq!([score.value(|_| f64::NAN), score.value(|_| f64::INFINITY)], [0.0, LARGEST]);
}

#[test]
fn dividing_by_zero_outranks_any_other_divisor_and_keeps_the_order_of_numerators() {
    for text in ["score / deaths", "score * deaths^-1", "score * deaths^-0.1", "score * deaths^-2"]
    {
        let formula = Formula::over(text, &NAMES).unwrap();
        let of = |score: f64, deaths: f64| formula.value(|index| [score, deaths][index]);
        let rising = [
            of(-2.0, 0.0),
            of(-1e5, 1e-6),
            of(0.0, 0.0),
            of(1e5, 1e-6),
            of(2.0, 0.0),
            of(3.0, 0.0),
        ];
        assert!(rising.is_sorted_by(|a, b| a < b), "{text}: {rising:?}");
    }
    assert_eq!(["3 / 0", "0 ^ -1", "-3 / 0", "1e30 / 0"].map(value), [3e12, 1e12, -3e12, LARGEST]);
}

#[test]
fn a_formula_knows_whether_it_divides_by_zero() {
    for (text, may, does) in [
        ("score / deaths", true, true),
        ("1 + sqrt(deaths ^ -2)", true, true),
        ("min(score / deaths, 1000)", true, false),
        ("holes_made / deaths", true, false),
        ("score / (1 - deaths)", true, false),
        ("score / (2 * deaths + 0.1) / max(holes_made, 1) / -3", false, false),
        ("score ^ 2 * (1 + deaths) ^ -1 / sqrt(1 + deaths ^ 2)", false, false),
    ] {
        let formula = Formula::over(text, &NAMES).unwrap();
        assert_eq!(formula.may_divide_by_zero(|_| 0.0), may, "{text}");
        assert_eq!(formula.divides_by_zero(|index| [5.0, 0.0, 0.0][index]), does, "{text}");
    }
}

#[test]
fn a_formula_knows_its_text_and_its_variables() {
    let formula = Formula::over("holes_made / ln(Score) + score", &NAMES).unwrap();
    assert_eq!(formula.to_string(), "holes_made / ln(Score) + score");
    assert_eq!(formula.variables().collect::<Vec<_>>(), [0, 2]);
    assert_eq!(formula.as_variable(), None);
    assert_eq!(Formula::over(" (deaths)", &NAMES).unwrap().as_variable(), Some(1));
}

#[test]
fn a_mistake_is_named_and_pointed_at() {
    assert_eq!(
        error("2 ×\nscoer"),
        "unknown name `scoer`; did you mean `score`?\n    2 × scoer\n        ^"
    );
    for (text, place, cause) in [
        (" ", 0, "empty"),
        ("score +", 7, "a number or a name is missing"),
        ("2 score", 2, "an operator"),
        ("(score", 6, "closing bracket"),
        ("score)", 5, "never opened"),
        ("score - 2,000", 9, "no comma"),
        ("min(score, 2,500)", 12, "no comma"),
        ("1.2.3", 0, "not a number"),
        ("1e31", 0, "at most 1e30"),
        ("deaths = 0", 7, "`==`"),
        ("0 < deaths < 1", 11, "do not chain"),
        ("score(2)", 0, "not a function"),
        ("1 + max(2)", 4, "takes 2 arguments"),
        ("sqrt", 0, "takes one argument"),
        ("log(score)", 0, "`ln`"),
        ("qqq", 0, "the names are score, deaths"),
        ("5 % 2", 2, "`%` has no meaning"),
    ] {
        let message = error(text);
        assert!(message.contains(cause), "{message}");
        assert_eq!(message.lines().last().unwrap().len(), 5 + place, "{message}");
    }
}

#[test]
fn size_and_nesting_are_limited() {
    let nested = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(value(&nested(32)), 1.0);
    for text in [nested(33), "-".repeat(900) + "1", "2^".repeat(400) + "1"] {
        assert!(error(&text).contains("at most 32 deep"));
    }
    assert_eq!(value(&"+1".repeat(500)), 500.0);
    let message = error(&"+1".repeat(100_000));
    assert!(message.contains("at most 1000 characters") && message.len() < 300, "{message}");
}
