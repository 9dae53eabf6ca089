//! Tables for LaTeX.

use super::TextTable;

impl TextTable {
    /// A `tabular` with the rules of the package `booktabs`. The first `names` columns are flush left,
    /// and the others flush right.
    pub(super) fn to_latex(&self, names: usize) -> String {
        let line = |cells: &Vec<String>| {
            let line = cells.iter().map(|cell| escaped(cell)).collect::<Vec<_>>().join(" & ");
            // Either would be read as part of the line break before it.
            let guard = if line.starts_with(['[', '*']) { "{}" } else { "" };
            format!("{guard}{line} \\\\\n")
        };
        let columns = "l".repeat(names) + &"r".repeat(self.headings.len() - names);
        let (head, rows) = (line(&self.headings), self.rows.iter().map(line).collect::<String>());
        format!(
            "\\begin{{tabular}}{{{columns}}}\n\\toprule\n{head}\\midrule\n{rows}\\bottomrule\n\\end{{tabular}}\n"
        )
    }
}

fn escaped(text: &str) -> String {
    let escape = |character: char| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '<' | '>' | '|' => format!("${character}$"),
        '−' => "$-$".into(),
        _ => character.into(),
    };
    text.chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text() {
        let cells = |texts: [&str; 2]| texts.map(String::from).to_vec();
        let table = TextTable {
            headings: cells(["Arm", "95%"]),
            rows: vec![cells([r"[a_b] & \input{x}", "< 1"])],
        };
        let latex = table.to_latex(1);
        assert!(
            latex.starts_with("\\begin{tabular}{lr}\n\\toprule\nArm & 95\\% \\\\\n"),
            "{latex}"
        );
        assert!(latex.contains(r"{}[a\_b] \& \textbackslash{}input\{x\} & $<$ 1 \\"), "{latex}");
    }
}
