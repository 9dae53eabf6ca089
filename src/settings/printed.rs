//! Numbers as Python, NumPy and PyTorch print them.

/// What is printed before a parenthesis, apart from a module's name and a number of bits.
const TYPES: [&str; 6] = ["array", "matrix", "tensor", "float", "int", "uint"];
/// What is printed after the numbers of an array.
const REMARKS: [&str; 6] = ["dtype=", "dtype:", "shape=", "device=", "requires_grad=", "grad_fn="];

/// The line with only its numbers and brackets: `w = np.array([1., 2.], dtype=float32)` becomes
/// `[1., 2.], )`. Any other word stays, for the caller to refuse.
pub(crate) fn without_python_words(line: &str) -> String {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_.".contains(c);
    let mut plain = String::new();
    for part in line.split_inclusive(['(', ')']) {
        let (text, parenthesis) = part.split_at(part.trim_end_matches(['(', ')']).len());
        let before_name = text.trim_end_matches(is_in_name);
        let name = text[before_name.len()..].rsplit('.').next().unwrap_or_default();
        let is_type = TYPES.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit()));
        let is_call = is_type && parenthesis == "(";
        plain += match REMARKS.iter().filter_map(|remark| text.find(remark)).min() {
            Some(start) => &text[..start],
            None if is_call => before_name,
            None => text,
        };
        plain += if is_call { " " } else { parenthesis };
    }
    match plain.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
        Some((name, value)) if name.chars().all(is_in_name) && value.starts_with(['[', '(']) => {
            value.into()
        }
        _ => plain,
    }
}
