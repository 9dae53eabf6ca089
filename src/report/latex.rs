//! Tables for LaTeX.

use super::{TextTable, spelling::Alphabet};

/// What pdfLaTeX can set without a package.
pub(super) const ALPHABET: Alphabet = Alphabet {
    files: "LaTeX tables",
    has: |character| {
        let is_latin = character < 'ƀ' && !"«»ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ".contains(character);
        is_latin || "–—‘’“”…".contains(character) || math(character).is_some()
    },
};

impl TextTable {
    /// A `tabular` with the rules of the package `booktabs`. The first `names` columns are flush left,
    /// and the others flush right.
    pub(super) fn to_latex(&self, names: usize) -> String {
        self.tabular(&("l".repeat(names) + &"r".repeat(self.headings.len() - names)))
    }

    /// The same for long texts, which wrap in all columns but the first.
    pub(super) fn to_wrapped_latex(&self) -> String {
        let others = self.headings.len() - 1;
        let column = format!("p{{{}\\linewidth}}", 0.5 / others as f64);
        self.tabular(&format!("l{}", column.repeat(others)))
    }

    fn tabular(&self, columns: &str) -> String {
        let line = |cells: &Vec<String>| {
            let line = cells.iter().map(|cell| escaped(cell)).collect::<Vec<_>>().join(" & ");
            // Either would be read as part of the line break before it.
            let guard = if line.starts_with(['[', '*']) { "{}" } else { "" };
            format!("{guard}{line} \\\\\n")
        };
        let (head, rows) = (line(&self.headings), self.rows.iter().map(line).collect::<String>());
        let warning = ALPHABET.warning(self.texts()).map(|text| format!("% {text}\n"));
        warning.unwrap_or_default()
            + &format!(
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
        '"' => r#"\texttt{"}"#.into(),
        // After `!` or `?`, it would make a ligature.
        '`' => "{}`".into(),
        _ if character.is_control() => " ".into(),
        _ => math(character).map_or_else(|| character.into(), |symbol| format!("${symbol}$")),
    };
    ALPHABET.spell(text).chars().map(escape).collect()
}

/// How a Greek letter or a symbol is written in a formula.
fn math(character: char) -> Option<&'static str> {
    const SYMBOLS: &str = r"
        α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ϑ\vartheta ι\iota
        κ\kappa λ\lambda μ\mu µ\mu ν\nu ξ\xi οo π\pi ρ\rho ς\varsigma σ\sigma τ\tau υ\upsilon
        φ\varphi ϕ\phi χ\chi ψ\psi ω\omega ά\acute\alpha έ\acute\varepsilon ή\acute\eta ί\acute\iota
        ό\acute{o} ύ\acute\upsilon ώ\acute\omega Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma
        Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega Α\mathrm{A} Β\mathrm{B} Ε\mathrm{E} Ζ\mathrm{Z} Η\mathrm{H}
        Ι\mathrm{I} Κ\mathrm{K} Μ\mathrm{M} Ν\mathrm{N} Ο\mathrm{O} Ρ\mathrm{P} Τ\mathrm{T} Χ\mathrm{X}
        << >> || −- ±\pm ×\times ·\cdot ≤\leq ≥\geq ≠\neq ≈\approx ∞\infty √\surd →\to ←\gets";
    SYMBOLS.split_whitespace().find_map(|entry| entry.strip_prefix(character))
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

    #[test]
    fn any_script_becomes_what_pdflatex_can_set() {
        assert_eq!(escaped("σ ≤ 0.1, Gödel"), r"$\sigma$ $\leq$ 0.1, Gödel");
        assert_eq!(escaped("神经网络 сеть Wałęsa"), "Shen Jing Wang Luo set' Wałesa");
        // The transliteration is text too.
        assert_eq!(escaped("５％"), r"5\%");
    }
}
