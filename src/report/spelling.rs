//! Text in ASCII, where a font has no letters for it.

/// The characters that some files can show.
pub(super) struct Alphabet {
    pub files: &'static str,
    pub has: fn(char) -> bool,
}

impl Alphabet {
    /// The text, with whatever the alphabet lacks transliterated.
    pub fn spell(&self, text: &str) -> String {
        let mut spelt = String::new();
        let mut rest = text;
        for word in self.lacking(text) {
            let (before, after) = rest.split_once(word).expect("the words come in order");
            spelt += before;
            spelt += &deunicode::deunicode(word);
            rest = after;
        }
        spelt + rest
    }

    /// Says how the texts are transliterated, if any is.
    pub fn warning<'a>(&self, texts: impl IntoIterator<Item = &'a str>) -> Option<String> {
        let mut words: Vec<&str> = texts.into_iter().flat_map(|text| self.lacking(text)).collect();
        words.sort_by(Ord::cmp);
        words.dedup();
        let pair = |word: &&str| format!("`{word}` as `{}`", self.spell(word));
        let pairs = words.iter().map(pair).collect::<Vec<_>>().join(", ");
        (!words.is_empty())
            .then(|| format!("For want of the letters, {} will show {pairs}.", self.files))
    }

    /// Each stretch of characters that the alphabet lacks.
    fn lacking<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let has = self.has;
        text.split(move |c: char| c.is_control() || has(c)).filter(|word| !word.is_empty())
    }
}
