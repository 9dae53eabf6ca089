//! Turns a picture into PNG and SVG, through plotters.

use plotters::{
    coord::Shift,
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::{
    font,
    picture::{Align, Mark, Picture, Point, Type},
};
use crate::{Error, Result};

/// Plotters draws on whole dots and hardly smooths edges, so it gets this many for a unit. A bitmap
/// for a screen is then halved.
const DOTS_PER_UNIT: f64 = 4.0;

#[derive(Clone, Copy, PartialEq)]
enum Medium {
    Bitmap,
    Vector,
}

type Painted<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

impl Picture {
    pub fn to_svg(&self) -> Result<String> {
        let (width, height) = self.size();
        let scale = DOTS_PER_UNIT as u32;
        let mut svg = String::new();
        let backend = SVGBackend::with_string(&mut svg, (width * scale, height * scale));
        self.paint(backend, Medium::Vector).map_err(failure)?;
        // The view box stays in dots, and only the size on the page changes.
        let in_dots = format!(r#"width="{}" height="{}""#, width * scale, height * scale);
        let [width, height] = [width, height].map(|units| match self.paper.scale() {
            Some(points) => format!("{:.2}pt", points * f64::from(units)),
            None => units.to_string(),
        });
        let on_page = format!(r#"width="{width}" height="{height}" stroke-linejoin="round""#);
        Ok(svg.replacen(&in_dots, &on_page, 1))
    }

    /// For a screen it has two pixels a unit. For print it has four, which in a paper is 432 an inch.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let (width, height) = self.size();
        let scale = DOTS_PER_UNIT as u32;
        let (width, height) = (width * scale, height * scale);
        let mut pixels = vec![0; width as usize * height as usize * 3];
        let backend = BitMapBackend::with_buffer(&mut pixels, (width, height));
        self.paint(backend, Medium::Bitmap).map_err(failure)?;

        let (pixels, width, height) = match self.paper.scale() {
            Some(_) => (pixels, width, height),
            None => (halve(&pixels, width as usize), width / 2, height / 2),
        };

        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_pixel_dims(self.paper.scale().map(|points| {
            const POINTS_PER_METRE: f64 = 72.0 / 0.0254;
            let density = (DOTS_PER_UNIT / points * POINTS_PER_METRE).round() as u32;
            png::PixelDimensions { xppu: density, yppu: density, unit: png::Unit::Meter }
        }));
        encoder.set_color(png::ColorType::Rgb);
        // The default level takes four times as long, for a file that is a fifth smaller.
        encoder.set_deflate_compression(png::DeflateCompression::Level(1));
        let mut writer = encoder.write_header().map_err(failure)?;
        writer.write_image_data(&pixels).map_err(failure)?;
        writer.finish().map_err(failure)?;
        Ok(bytes)
    }

    pub(super) fn size(&self) -> (u32, u32) {
        (self.paper.width() as u32, (self.height + self.paper.margin() / 2.0).ceil() as u32)
    }

    fn paint<B: DrawingBackend>(&self, backend: B, medium: Medium) -> Painted<B> {
        let sheet = backend.into_drawing_area();
        sheet.fill(&WHITE)?;
        for mark in &self.marks {
            match mark {
                Mark::Stroke { points, colour, width } => {
                    stroke(&sheet, &path(points), *colour, dots(*width), medium)?;
                }
                Mark::Fill { points, colour, opacity } => {
                    sheet.draw(&Polygon::new(path(points), colour.mix(*opacity)))?;
                }
                Mark::Block { area, colour } => {
                    let corners = [at((area.left, area.top)), at((area.right, area.bottom))];
                    sheet.draw(&Rectangle::new(corners, colour.filled()))?;
                }
                Mark::Disc { centre, radius, colour } => {
                    sheet.draw(&Circle::new(at(*centre), dots(*radius), colour.filled()))?;
                }
                Mark::Text { text, at: anchor, style } => match medium {
                    Medium::Bitmap => rasterize(&sheet, text, at(*anchor), *style)?,
                    Medium::Vector => sheet.draw_text(text, &svg_style(*style), at(*anchor))?,
                },
            }
        }
        sheet.present()
    }
}

fn stroke<B: DrawingBackend>(
    sheet: &DrawingArea<B, Shift>,
    path: &[(i32, i32)],
    colour: RGBColor,
    width: i32,
    medium: Medium,
) -> Painted<B> {
    let style = colour.stroke_width(width as u32);
    if medium == Medium::Vector {
        return sheet.draw(&PathElement::new(path, style));
    }
    // On a bitmap, plotters leaves holes where a wide path folds over itself.
    for (index, segment) in path.windows(2).enumerate() {
        sheet.draw(&PathElement::new(segment, style))?;
        if index > 0 {
            sheet.draw(&Circle::new(segment[0], width / 2, colour.filled()))?;
        }
    }
    Ok(())
}

fn rasterize<B: DrawingBackend>(
    sheet: &DrawingArea<B, Shift>,
    text: &str,
    (x, y): (i32, i32),
    style: Type,
) -> Painted<B> {
    let origin = at(style.origin(text));
    let mut painted = Ok(());
    font::rasterize(text, style.size * DOTS_PER_UNIT, |along, down, coverage| {
        let (along, down) = (origin.0 + along, origin.1 + down);
        let pixel = if style.turned { (x + down, y - along) } else { (x + along, y + down) };
        if let Err(error) = sheet.draw_pixel(pixel, &style.colour.mix(f64::from(coverage))) {
            painted = Err(error);
        }
    });
    painted
}

fn svg_style(style: Type) -> TextStyle<'static> {
    // Plotters measures a font by its line, which it takes to be this many ems.
    const LINE: f64 = 1.24;
    let size = style.size * DOTS_PER_UNIT * LINE;
    let turn = if style.turned { FontTransform::Rotate270 } else { FontTransform::None };
    let align = match style.align {
        Align::Start => HPos::Left,
        Align::Middle => HPos::Center,
        Align::End => HPos::Right,
    };
    let font = FontDesc::new(FontFamily::Name(font::FAMILY), size, FontStyle::Normal);
    font.transform(turn).color(&style.colour).pos(Pos::new(align, VPos::Center))
}

fn dots(units: f64) -> i32 {
    (units * DOTS_PER_UNIT).round() as i32
}

fn at((x, y): Point) -> (i32, i32) {
    (dots(x), dots(y))
}

fn path(points: &[Point]) -> Vec<(i32, i32)> {
    points.iter().copied().map(at).collect()
}

/// Averages each 2 x 2 block of an RGB image.
fn halve(pixels: &[u8], width: usize) -> Vec<u8> {
    let mut half = Vec::with_capacity(pixels.len() / 12);
    for rows in pixels.as_chunks::<3>().0.chunks_exact(2 * width) {
        let (upper, lower) = rows.as_chunks::<2>().0.split_at(width / 2);
        half.extend(upper.iter().zip(lower).map(|(&[a, b], &[c, d])| {
            let mean = |channel: usize| {
                [a, b, c, d].iter().map(|it| u16::from(it[channel])).sum::<u16>() / 4
            };
            // Most of a figure is plain.
            if [b, c, d] == [a; 3] { a } else { [0, 1, 2].map(|channel| mean(channel) as u8) }
        }));
    }
    half.into_flattened()
}

pub(super) fn failure(cause: impl std::fmt::Display) -> Error {
    Error::Failed(format!("cannot draw a figure: {cause}"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn halving_averages_each_channel_of_each_block() {
        let upper = [[9, 8, 7], [9, 8, 7], [0, 255, 4], [0, 255, 8]];
        let lower = [[9, 8, 7], [9, 8, 7], [0, 255, 12], [100, 255, 16]];
        assert_eq!(super::halve([upper, lower].concat().as_flattened(), 4), [9, 8, 7, 25, 255, 10]);
    }
}
