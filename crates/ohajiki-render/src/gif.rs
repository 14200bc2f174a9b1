//! GIF, in which each picture holds only what has changed.

use std::cmp::Reverse;
use std::io::{self, Write};

use foldhash::HashMap;
use rayon::prelude::*;
use resvg::tiny_skia::Pixmap;

use crate::error::Error;

type Rgb = [u8; 3];

/// A GIF being written. Its bytes are passed on after each batch.
pub(crate) struct Gif {
    encoder: gif::Encoder<Vec<u8>>,
    fps: f64,
    count: usize,
    last: Option<Pixmap>,
}

impl Gif {
    pub fn new([width, height]: [u32; 2], fps: f64) -> Result<Self, Error> {
        let mut encoder =
            gif::Encoder::new(Vec::new(), width as u16, height as u16, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, fps, count: 0, last: None })
    }

    pub fn write(&mut self, mut pictures: Vec<Pixmap>, output: &mut dyn Write) -> Result<(), Error> {
        let before = |k: usize| if k == 0 { self.last.as_ref() } else { Some(&pictures[k - 1]) };
        let frames: Vec<_> =
            (0..pictures.len()).into_par_iter().map(|k| change(before(k), &pictures[k])).collect();
        // Delays are whole hundredths of a second. Rounding the clock, and not each delay, keeps the film's length.
        let clock = |count: usize| (100.0 * count as f64 / self.fps).round();
        for mut frame in frames {
            frame.delay = (clock(self.count + 1) - clock(self.count)) as u16;
            self.encoder.write_lzw_pre_encoded_frame(&frame).map_err(io::Error::other)?;
            self.count += 1;
        }
        self.last = pictures.pop().or(self.last.take());
        Ok(output.write_all(&std::mem::take(self.encoder.get_mut()))?)
    }

    pub fn finish(self, output: &mut dyn Write) -> Result<(), Error> {
        Ok(output.write_all(&self.encoder.into_inner().map_err(io::Error::other)?)?)
    }
}

/// The rectangle in which `picture` differs from the one before, transparent where it does not.
fn change(before: Option<&Pixmap>, picture: &Pixmap) -> gif::Frame<'static> {
    let (pixels, stride) = (picture.data().as_chunks::<4>().0, picture.width() as usize);
    let old = before.map(|before| before.data().as_chunks::<4>().0);
    let mut changed = Vec::new();
    for (y, row) in pixels.chunks(stride).enumerate() {
        let old_row = old.map(|old| &old[y * stride..][..stride]);
        if old_row != Some(row) {
            let differing =
                row.iter().enumerate().filter(|&(x, pixel)| old_row.is_none_or(|old| old[x] != *pixel));
            changed.extend(differing.map(|(x, &[red, green, blue, _])| (x, y, [red, green, blue])));
        }
    }
    let range = |values: &mut dyn Iterator<Item = usize>| {
        let (low, high) = values
            .map(|value| (value, value))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or_default();
        (low, high - low + 1)
    };
    let (left, width) = range(&mut changed.iter().map(|pixel| pixel.0));
    let (top, height) = range(&mut changed.iter().map(|pixel| pixel.1));

    let (palette, entries) = palette(changed.chunk_by(|a, b| a.2 == b.2).map(|run| (run[0].2, run.len())));
    let mut indices = vec![0; width * height];
    // Neighbours are mostly of one colour, so each run of them is looked up once.
    for run in changed.chunk_by(|a, b| a.2 == b.2) {
        let entry = entries[&run[0].2];
        run.iter().for_each(|(x, y, _)| indices[(y - top) * width + x - left] = entry);
    }
    let mut frame =
        gif::Frame::from_palette_pixels(width as u16, height as u16, indices, palette.concat(), Some(0));
    (frame.left, frame.top, frame.dispose) = (left as u16, top as u16, gif::DisposalMethod::Keep);
    frame.make_lzw_pre_encoded();
    frame
}

/// At most 256 colours, of which the first stands for transparent, and the entry for each colour of `runs`.
///
/// The commonest colours are kept as they are, or a ball would leave a stain on the background.
/// The others are taken in order of use, each if it is far enough from all that were taken before.
fn palette(runs: impl Iterator<Item = (Rgb, usize)>) -> (Vec<Rgb>, HashMap<Rgb, u8>) {
    const EXACT: usize = 12;
    let mut counts = HashMap::default();
    runs.for_each(|(color, length)| *counts.entry(color).or_insert(0) += length);
    let mut colors: Vec<Rgb> = counts.keys().copied().collect();
    colors.sort_by_cached_key(|color| (Reverse(counts[color]), *color));

    let distance = |a: &Rgb, b: &Rgb| (0..3).map(|k| u32::from(a[k].abs_diff(b[k])).pow(2)).sum::<u32>();
    let spaced = |apart: u32| {
        let mut taken: Vec<Rgb> = Vec::new();
        for color in &colors {
            if taken.len() < EXACT || taken.iter().all(|other| distance(color, other) > apart) {
                if taken.len() == 255 {
                    return None;
                }
                taken.push(*color);
            }
        }
        Some(taken)
    };
    let mut taken = (7..).find_map(|power| spaced(1 << power)).expect("few colours are far enough apart");
    let nearest =
        |color: &Rgb| (0..taken.len()).min_by_key(|&k| distance(color, &taken[k])).map_or(0, |k| k as u8 + 1);
    let entries = colors.iter().map(|color| (*color, nearest(color))).collect();
    taken.insert(0, [0; 3]);
    (taken, entries)
}
