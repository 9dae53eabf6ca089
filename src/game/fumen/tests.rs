use super::*;
use crate::random::{self, Stream, below};

const SPIN_DOUBLE: &str = "v115@HhB8HeA8CeH8AeG8JeFKJ";

fn rows(text: &str) -> Vec<String> {
    let mark = |&is_filled: &bool| if is_filled { '#' } else { '.' };
    let cells = Fumen::read(text).unwrap().cells;
    cells.chunks(WIDTH).map(|row| row.iter().map(mark).collect()).collect()
}

#[test]
fn a_fumen_is_read_bare_or_within_an_address() {
    assert!(rows("v115@vhAAgH").is_empty());
    for text in [
        SPIN_DOUBLE,
        " m115@HhB8HeA8Ce?H8AeG8\nJeFKJ\n",
        "https://example.org/fumen/?v115@HhB8HeA8CeH8AeG8JeFKJ#english.js",
        "https://example.org/#?d=v115%40HhB8HeA8Ce%3FH8AeG8JeFKJ&view=list",
    ] {
        assert_eq!(rows(text), ["##........", "#...######", "##.#######"], "{text}");
    }
}

#[test]
fn damage_is_named() {
    for (text, cause) in [
        ("v110@7eAA4G", "version 110"),
        ("v115@", "page 1 of the fumen is cut short"),
        ("v115@vhBAgH", "page 2 of the fumen is cut short"),
        ("v115@vhAAgH!", "'!'"),
        ("v115@vhAAgH%4", "`%`"),
        ("v115@bhD8AeE8JeVUJ", "under the floor"),
        ("v115@//", "colour"),
        ("v115@AevhAAgH", "more cells"),
        ("v115@AAuhAgH", "removes a cell"),
        ("v115@vhA///", "flag"),
    ] {
        assert!(Fumen::read(text).unwrap_err().contains(cause), "{text}");
    }
}

fn write(text: &mut String, number: usize, length: u32) {
    text.extend((0..length).map(|place| DIGITS.as_bytes()[number >> (6 * place) & 63] as char));
}

/// A sound fumen, and what it says.
fn random_fumen(stream: &mut Stream) -> (String, Fumen) {
    let (mut text, mut first) = (String::from("v115@"), Vec::new());
    let (pages, mut unchanged) = (1 + below(stream, 5), 0);
    for page in 0..pages {
        let mut colours = vec![0; CELLS];
        if unchanged > 0 {
            unchanged -= 1;
        } else if below(stream, 4) == 0 {
            unchanged = below(stream, pages - page);
            text += "vh";
            write(&mut text, unchanged, 1);
        } else {
            let top = below(stream, CELLS);
            colours[top..].fill_with(|| below(stream, 2) * below(stream, 9));
            colours[top] = 8;
            for run in colours.chunk_by(|a, b| a == b) {
                write(&mut text, 240 * (run[0] + 8) + run.len() - 1, 2);
            }
        }
        let flags = below(stream, 32);
        write(&mut text, below(stream, 32 * 230) + 7680 * flags, 3);
        if flags & 8 != 0 {
            let length = below(stream, 12);
            write(&mut text, length, 2);
            (0..length.div_ceil(4)).for_each(|_| write(&mut text, below(stream, 1 << 26), 5));
        }
        if page == 0 {
            first = colours[..230].iter().map(|&colour| colour > 0).collect();
        }
    }
    let top = first.iter().position(|&is_filled| is_filled).unwrap_or(230) / 10 * 10;
    (text, Fumen { cells: first.split_off(top), pages })
}

fn mutate(text: &str, stream: &mut Stream) -> String {
    let pieces = ["vh", "/", "A", "?", "%", "%40", "%2B", "&", "#", "é", "😀", "v115@", "d", "\0"];
    let mut marks: Vec<char> = text.chars().collect();
    for _ in 0..=below(stream, 4) {
        let start = below(stream, marks.len() + 1);
        let length = if below(stream, 8) == 0 { marks.len() } else { below(stream, 3) };
        let new = match below(stream, 3) {
            0 => "",
            1 => pieces[below(stream, pieces.len())],
            _ => &DIGITS[below(stream, 64)..][..1],
        };
        marks.splice(start..marks.len().min(start + length), new.chars());
    }
    marks.into_iter().collect()
}

/// Returns how many of the mutants are still sound.
fn fuzz(seed: u64, rounds: usize) -> usize {
    let (stream, mut sound) = (&mut random::stream(seed), 0);
    for _ in 0..rounds {
        let (text, written) = random_fumen(stream);
        assert_eq!(Fumen::read(&text), Ok(written), "{text}");
        for _ in 0..9 {
            if let Ok(Fumen { cells, .. }) = Fumen::read(&mutate(&text, stream)) {
                assert!(cells.len() % WIDTH == 0 && cells.len() <= CELLS_ABOVE_FLOOR);
                sound += 1;
            }
        }
    }
    sound
}

#[test]
fn sound_fumens_read_back_and_no_mutant_panics() {
    assert!((1..9 * 500).contains(&fuzz(1, 500)));
}
