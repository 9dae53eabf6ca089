use std::io::Cursor;

use super::*;

fn chart(title: &str, values: &[f64]) -> Picture {
    let points: Vec<Point> = values.iter().enumerate().map(|(x, &y)| (x as f64, y)).collect();
    let band = Shape::Band(points.iter().map(|&(x, y)| (x, y, 2.0 * y)).collect(), 0.2);
    let pen = palette::series_pen(0);
    let series = [band, Shape::Line(points)].map(|shape| Series::new("", shape, pen)).into();
    Chart {
        title: title.into(),
        subtitle: String::new(),
        x_label: "x".into(),
        x_spacing: Spacing::Whole,
        panels: vec![Panel { label: "y".into(), spacing: Spacing::Log, height: 80.0, series }],
        dividers: Vec::new(),
        note: String::new(),
    }
    .draw(Paper::SCREEN)
}

#[test]
fn any_values_leave_a_visible_curve_and_none_leave_none() {
    let jagged: Vec<f64> = (0..300).map(|n| f64::from(n % 7 * n)).collect();
    let cases: [&[f64]; 7] = [
        &[],
        &[5.0],
        &[0.0, 0.0],
        &[-3.0, -3.0],
        &[-1e9, 0.0, 1e-3],
        &[f64::NAN, 1.0, 2.0],
        &jagged,
    ];
    for values in cases {
        let png = chart("", values).to_png().unwrap();
        let mut reader = png::Decoder::new(Cursor::new(png)).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        let palette::Colour(red, green, blue) = palette::BLUE;
        let has_curve = pixels.chunks(3).any(|pixel| pixel == [red, green, blue]);
        assert_eq!(has_curve, !values.is_empty(), "{values:?}");
    }
}

#[test]
fn a_plain_figure_loses_its_title_and_the_room_for_it() {
    let titled = chart("The title", &[1.0, 2.0]);
    let plain = titled.clone().plain();
    assert!(titled.to_svg().unwrap().contains("The title"));
    assert!(!plain.to_svg().unwrap().contains("The title"));
    assert_eq!((plain.height, plain.marks.len()), (titled.height - 26.0, titled.marks.len() - 1));
}

#[test]
fn a_pdf_embeds_its_font_and_is_the_same_each_time() {
    let pdf = chart("Title", &[1.0, 2.0]).to_pdf().unwrap();
    assert!(pdf.starts_with(b"%PDF-") && String::from_utf8_lossy(&pdf).contains("DejaVuSans"));
    assert_eq!(pdf, chart("Title", &[1.0, 2.0]).to_pdf().unwrap());
}

#[test]
fn text_cannot_break_an_svg_or_run_off_it() {
    let svg = chart("a\u{1}</text>&", &[1.0]).to_svg().unwrap();
    assert!(svg.starts_with(r#"<svg width="760" "#) && svg.contains("a &lt;/text&gt;&amp;"));

    let short = Type::LABEL.shorten(&format!("first {} last", "é".repeat(500)), 200.0);
    assert!(short.starts_with("first") && short.ends_with("last"));
    assert!(Type::LABEL.width(&short) <= 200.0);
}

#[test]
fn what_the_font_cannot_draw_is_transliterated() {
    let (title, spelt) = (chart("σé 神经网络", &[1.0]), chart("σé Shen Jing Wang Luo", &[1.0]));
    assert!(title.to_png().unwrap() == spelt.to_png().unwrap());
    assert!(title.to_pdf().unwrap() == spelt.to_pdf().unwrap());
    assert!(title.to_svg().unwrap().contains("神经网络"));
    assert!(
        ALPHABET.warning(title.texts()).unwrap().contains("`神经网络` as `Shen Jing Wang Luo`")
    );
    assert_eq!(ALPHABET.warning(spelt.texts()), None);
}

#[test]
fn a_figure_of_any_length_is_cut_to_a_bounded_size() {
    let mut picture = Picture::new(Paper::SCREEN, "Title", "");
    for line in 0..10_000 {
        picture.note(&format!("line {line}"));
    }
    let picture = picture.bounded();
    assert!(picture.size().1 <= 6000);
    assert!(picture.texts().any(|text| text == "line 300"));
    assert_eq!(picture.plain().texts().count(), 1, "only the word of the cut is no caption");
}
