//! Encodes canvases as a looping GIF, storing only what changes from frame to frame.

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use super::canvas::{self, Canvas, TRANSPARENT};

pub struct GifWriter {
    encoder: Encoder<Vec<u8>>,
    /// What a viewer shows after the frames so far.
    shown: Vec<u8>,
}

impl GifWriter {
    /// A writer for canvases of the size of `first`.
    pub fn new(first: &Canvas) -> Result<Self, EncodingError> {
        let (width, height) = (first.width as u16, (first.pixels.len() / first.width) as u16);
        let mut encoder = Encoder::new(Vec::new(), width, height, &canvas::palette())?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self { encoder, shown: vec![TRANSPARENT; first.pixels.len()] })
    }

    pub fn add(&mut self, canvas: &Canvas, centiseconds: u16) -> Result<(), EncodingError> {
        let rows = || self.shown.chunks(canvas.width).zip(canvas.pixels.chunks(canvas.width));
        let changes =
            rows().enumerate().filter(|(_, (old, new))| old != new).map(|(y, (old, new))| {
                let differs = |&x: &usize| old[x] != new[x];
                let mut changed = (0..canvas.width).filter(differs);
                let left = changed.next().unwrap_or(0);
                (left, y, changed.next_back().unwrap_or(left), y)
            });
        // A frame in which nothing changes still has to exist, for its delay.
        let (left, top, right, bottom) =
            changes.reduce(|a, b| (a.0.min(b.0), a.1, a.2.max(b.2), b.3)).unwrap_or_default();
        let patch = rows().take(bottom + 1).skip(top).flat_map(|(old, new)| {
            (left..=right).map(|x| if old[x] == new[x] { TRANSPARENT } else { new[x] })
        });
        let frame = Frame {
            delay: centiseconds,
            dispose: DisposalMethod::Keep,
            transparent: Some(TRANSPARENT),
            left: left as u16,
            top: top as u16,
            width: (right - left + 1) as u16,
            height: (bottom - top + 1) as u16,
            buffer: patch.collect(),
            ..Frame::default()
        };
        self.encoder.write_frame(&frame)?;
        self.shown.copy_from_slice(&canvas.pixels);
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<u8>, EncodingError> {
        self.encoder.into_inner()
    }
}
