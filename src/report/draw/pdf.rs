//! Turns a picture into a PDF of one page. Text stays text, and the glyphs that it needs are embedded.

use std::collections::BTreeMap;

use ab_glyph::{Font, GlyphId};
use miniz_oxide::deflate::compress_to_vec_zlib;
use pdf_writer::{
    Chunk, Content, Filter, Finish, Name, Pdf, Rect, Ref, Str,
    types::{CidFontType, FontFlags, LineJoinStyle, SystemInfo, UnicodeCmap},
};
use subsetter::GlyphRemapper;

use super::{
    font::{self, FONT},
    palette::{self, Colour},
    picture::{Area, Mark, Picture, Point, Type},
    render::failure,
};
use crate::Result;

const FONT_KEY: Name = Name(b"F");
/// Text is given as the numbers of its glyphs, and not in an encoding.
const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

impl Picture {
    pub fn to_pdf(&self) -> Result<Vec<u8>> {
        let (width, height) = self.size();
        let (width, height) = (f64::from(width), f64::from(height));
        let scale = self.paper.scale().unwrap_or(1.0);
        let mut sheet = Sheet::new(height, scale);
        let area = Area { left: 0.0, right: width, top: 0.0, bottom: height };
        sheet.draw(&Mark::Block { area, colour: palette::WHITE });
        self.marks.iter().for_each(|mark| sheet.draw(mark));

        let mut pdf = Pdf::new();
        let mut next = Ref::new(1);
        let [catalog, pages, page, content] = [(); 4].map(|()| next.bump());
        let font = sheet.subset.embed(&mut pdf, next)?;
        pdf.catalog(catalog).pages(pages);
        pdf.pages(pages).kids([page]).count(1);
        compressed(&mut pdf, content, &sheet.content.finish());

        let mut page = pdf.page(page);
        page.parent(pages).contents(content);
        page.media_box(Rect::new(0.0, 0.0, (scale * width) as f32, (scale * height) as f32));
        let mut resources = page.resources();
        resources.fonts().pair(FONT_KEY, font);
        let mut states = resources.ext_g_states();
        for (key, opacity) in &sheet.opacities {
            states.insert(Name(key.as_bytes())).dict().pair(Name(b"ca"), *opacity);
        }
        states.finish();
        resources.finish();
        page.finish();
        Ok(pdf.finish())
    }
}

/// What has been drawn so far, and the resources that it names.
struct Sheet {
    content: Content,
    subset: Subset,
    opacities: BTreeMap<String, f32>,
}

impl Sheet {
    /// `scale` is the points of a unit.
    fn new(height: f64, scale: f64) -> Self {
        let mut content = Content::new();
        // A PDF measures upwards, and a picture downwards.
        content.transform([scale, 0.0, 0.0, -scale, 0.0, scale * height].map(|entry| entry as f32));
        content.set_line_join(LineJoinStyle::RoundJoin);
        let subset = Subset { numbers: GlyphRemapper::new(), characters: BTreeMap::new() };
        Self { content, subset, opacities: BTreeMap::new() }
    }

    fn draw(&mut self, mark: &Mark) {
        self.content.save_state();
        match mark {
            Mark::Stroke { points, colour, width } => {
                self.content.set_line_width(*width as f32);
                self.ink(*colour).path(points).stroke();
            }
            Mark::Fill { points, colour, opacity } => {
                let key = format!("A{opacity}");
                self.content.set_parameters(Name(key.as_bytes()));
                self.opacities.insert(key, *opacity as f32);
                self.ink(*colour).path(points).fill_nonzero();
            }
            &Mark::Block { area: Area { left, right, top, bottom }, colour } => {
                let corners = [(left, top), (right, top), (right, bottom), (left, bottom)];
                self.ink(colour).path(&corners).fill_nonzero();
            }
            Mark::Disc { centre, radius, colour } => self.ink(*colour).disc(*centre, *radius),
            Mark::Text { text, at, style } => self.ink(style.colour).text(text, *at, *style),
        }
        self.content.restore_state();
    }

    fn ink(&mut self, Colour(red, green, blue): Colour) -> &mut Self {
        let [red, green, blue] = [red, green, blue].map(|channel| f32::from(channel) / 255.0);
        self.content.set_fill_rgb(red, green, blue).set_stroke_rgb(red, green, blue);
        self
    }

    fn path(&mut self, points: &[Point]) -> &mut Content {
        for (index, &(x, y)) in points.iter().enumerate() {
            let step = if index == 0 { Content::move_to } else { Content::line_to };
            step(&mut self.content, x as f32, y as f32);
        }
        &mut self.content
    }

    fn disc(&mut self, (x, y): Point, radius: f64) {
        /// How far the control points of a Bézier curve lie from the ends of a quarter circle.
        const REACH: f32 = 0.552_284_8;
        self.content.transform([radius, 0.0, 0.0, radius, x, y].map(|entry| entry as f32));
        self.content.move_to(1.0, 0.0);
        for (x, y) in [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)] {
            let (far_x, far_y) = (REACH * x, REACH * y);
            self.content.cubic_to(x - far_y, y + far_x, far_x - y, far_y + x, -y, x);
        }
        self.content.fill_nonzero();
    }

    fn text(&mut self, text: &str, (x, y): Point, style: Type) {
        let (along, down) = style.origin(text);
        let matrix = match style.turned {
            false => [1.0, 0.0, 0.0, -1.0, x + along, y + down],
            true => [0.0, -1.0, -1.0, 0.0, x + down, y - along],
        };
        self.content.begin_text().set_font(FONT_KEY, style.size as f32);
        self.content.set_text_matrix(matrix.map(|entry| entry as f32));
        let mut line = self.content.show_positioned();
        let mut items = line.items();
        for (character, glyph, kerning) in font::glyphs(text) {
            if kerning != 0.0 {
                items.adjust(-thousandths(kerning));
            }
            items.show(Str(&self.subset.number(character, glyph).to_be_bytes()));
        }
        items.finish();
        line.finish();
        self.content.end_text();
    }
}

/// The glyphs in use, numbered afresh, and the character that each number stands for.
struct Subset {
    numbers: GlyphRemapper,
    characters: BTreeMap<u16, char>,
}

impl Subset {
    fn number(&mut self, character: char, glyph: GlyphId) -> u16 {
        let number = self.numbers.remap(glyph.0);
        self.characters.insert(number, character);
        number
    }

    /// Writes the font as objects from `next` on, and returns the one that a page names.
    fn embed(&self, pdf: &mut Chunk, mut next: Ref) -> Result<Ref> {
        let [font, glyphs, descriptor, file, unicode] = [(); 5].map(|()| next.bump());
        let outlines = subsetter::subset(FONT.font_data(), 0, &self.numbers).map_err(failure)?;
        compressed(pdf, file, &outlines);
        // Six capitals tell this subset from those of a paper's other figures.
        let hash = crc32fast::hash(&outlines);
        let tag: String = (0..6).map(|n| char::from(b'A' + (hash >> (4 * n) & 15) as u8)).collect();
        let name = format!("{tag}+DejaVuSans");
        let name = Name(name.as_bytes());

        pdf.type0_font(font)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(glyphs)
            .to_unicode(unicode);
        let width = |glyph| thousandths(FONT.h_advance_unscaled(GlyphId(glyph)));
        pdf.cid_font(glyphs)
            .subtype(CidFontType::Type2)
            .base_font(name)
            .system_info(IDENTITY)
            .font_descriptor(descriptor)
            .cid_to_gid_map_predefined(Name(b"Identity"))
            .widths()
            .consecutive(0, self.numbers.remapped_gids().map(width));
        let [ascent, descent] = [FONT.ascent_unscaled(), FONT.descent_unscaled()].map(thousandths);
        pdf.font_descriptor(descriptor)
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            // DejaVu Sans's own measures.
            .bbox(Rect::new(-1021.0, -463.0, 1794.0, 1233.0))
            .cap_height(729.0)
            .stem_v(90.0)
            .italic_angle(0.0)
            .ascent(ascent)
            .descent(descent)
            .font_file2(file);

        let mut map = UnicodeCmap::new(Name(b"Characters"), IDENTITY);
        self.characters.iter().for_each(|(&number, &character)| map.pair(number, character));
        compressed(pdf, unicode, &map.finish());
        Ok(font)
    }
}

/// A length in the font's own units, as thousandths of an em.
fn thousandths(length: f32) -> f32 {
    1000.0 * length / font::em()
}

fn compressed(pdf: &mut Chunk, id: Ref, bytes: &[u8]) {
    pdf.stream(id, &compress_to_vec_zlib(bytes, 6)).filter(Filter::FlateDecode);
}
