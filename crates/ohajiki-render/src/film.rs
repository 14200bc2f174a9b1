//! Frames in, a file out.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use atomic_write_file::AtomicWriteFile;
use rayon::prelude::*;

use crate::error::Error;
use crate::frame::Frame;
use crate::gif::Gif;
use crate::mp4::Mp4;
use crate::options::{Format, Options};
use crate::page::Recording;
use crate::picture::Sheet;
use crate::raster::rasterize;
use crate::stage::Stage;
use crate::staging::Staged;
use crate::survey::Survey;
use crate::trails::Trails;

/// How long a trail lasts in a GIF or an MP4, in seconds of film.
const TRAIL_SECONDS: f64 = 3.0;

/// Writes `frames` to `path`, in the format that its extension names.
pub fn save(
    path: impl AsRef<Path>,
    options: &Options,
    frames: impl IntoIterator<Item = Frame>,
) -> Result<(), Error> {
    let mut film = Film::create(path, options)?;
    frames.into_iter().try_for_each(|frame| film.push(frame))?;
    film.finish()
}

/// Writes `frames` to `output`.
pub fn write(
    mut output: impl Write,
    format: Format,
    options: &Options,
    frames: impl IntoIterator<Item = Frame>,
) -> Result<(), Error> {
    let mut reel = Reel::new(format, options)?;
    frames.into_iter().try_for_each(|frame| reel.push(frame, &mut output))?;
    reel.finish(&mut output)
}

/// A page that plays `frames` with no server and no network, such as for a notebook's `iframe`.
pub fn html(options: &Options, frames: impl IntoIterator<Item = Frame>) -> Result<String, Error> {
    let mut page = Vec::new();
    write(&mut page, Format::Html, options, frames)?;
    Ok(String::from_utf8(page).expect("a page is made of strings"))
}

/// A file that takes frames one at a time. They are drawn on all cores, and only a few are held at once.
///
/// The file appears, whole, on [`finish`](Self::finish). A film that is dropped leaves nothing behind.
pub struct Film {
    reel: Reel,
    file: BufWriter<AtomicWriteFile>,
}

impl Film {
    /// Starts a file in the format that the extension of `path` names.
    pub fn create(path: impl AsRef<Path>, options: &Options) -> Result<Self, Error> {
        let path = path.as_ref();
        let reel = Reel::new(Format::of(path)?, options)?;
        // A link to a file is followed, and not replaced.
        let target = path.canonicalize().ok().filter(|target| target.is_file());
        Ok(Self { reel, file: BufWriter::new(AtomicWriteFile::open(target.as_deref().unwrap_or(path))?) })
    }

    /// Adds a frame, whose time must not be before the last one's.
    pub fn push(&mut self, frame: Frame) -> Result<(), Error> {
        self.reel.push(frame, &mut self.file)
    }

    /// Ends the film and puts the file in place.
    pub fn finish(mut self) -> Result<(), Error> {
        self.reel.finish(&mut self.file)?;
        Ok(self.file.into_inner().map_err(io::IntoInnerError::into_error)?.commit()?)
    }
}

/// A film in the making, apart from where its bytes go.
struct Reel {
    format: Format,
    options: Options,
    /// The first frame settles the view and the size.
    started: Option<Started>,
}

struct Started {
    sheet: Sheet,
    /// The first frame, if a shape sets out from it.
    departure: Option<Arc<Frame>>,
    last: Staged,
    survey: Survey,
    trails: Trails,
    /// Frames that wait until there are enough for all cores.
    batch: Vec<(Staged, Trails)>,
    encoder: Encoder,
}

enum Encoder {
    Still,
    Gif(Gif),
    Mp4(Mp4),
    Html(Recording),
}

impl Reel {
    fn new(format: Format, options: &Options) -> Result<Self, Error> {
        options.check(format)?;
        Ok(Self { format, options: options.clone(), started: None })
    }

    fn push(&mut self, frame: Frame, output: &mut dyn Write) -> Result<(), Error> {
        let earliest = self.started.as_ref().map_or(f64::MIN, |film| film.last.frame.time);
        if !(earliest..=f64::MAX).contains(&frame.time) {
            return Err(Error::Invalid(format!(
                "a frame at time {} is out of order: give them from first to last",
                frame.time
            )));
        }
        let film = match &mut self.started {
            Some(film) => {
                // Only the last frame of a still is drawn, so that is coloured at the end.
                let (last, color) =
                    (Some(&film.last), self.options.color.filter(|_| !self.format.is_still()));
                film.last = Staged::new(frame, film.last.stage.view, last).shaded(color, last);
                film
            }
            None => self.started.insert(Started::new(frame, self.format, &self.options, output)?),
        };
        if let Encoder::Html(page) = &mut film.encoder {
            return page.write(&film.last, output);
        }
        let still = self.format.is_still();
        if self.options.trails.unwrap_or(still) {
            film.trails
                .extend(&film.last, (!still).then_some((self.options.fps * TRAIL_SECONDS) as usize + 1));
        }
        if still {
            film.survey.take_in(&film.last.frame);
        } else {
            film.batch.push((film.last.clone(), film.trails.clone()));
        }
        if film.batch.len() >= 4 * rayon::current_num_threads() { film.flush(output) } else { Ok(()) }
    }

    fn finish(self, output: &mut dyn Write) -> Result<(), Error> {
        let mut film = self.started.ok_or_else(|| Error::Invalid("there are no frames to draw".into()))?;
        film.flush(output)?;
        match film.encoder {
            Encoder::Gif(gif) => gif.finish(output),
            Encoder::Mp4(mp4) => mp4.finish(output),
            Encoder::Html(page) => page.finish(output),
            Encoder::Still => {
                // Nothing has been drawn yet, so the view can fit all that has happened.
                let view = self.options.view.unwrap_or_else(|| film.survey.view());
                let mut stage = Stage::new(&film.last.frame, view);
                if let Some(first) = film.departure.filter(|_| !film.trails.0.is_empty()) {
                    stage.add_starting_places(&first);
                }
                film.last.stage = stage.into();
                film.last = film.last.shaded(self.options.color, None);
                film.sheet = Sheet::new(&film.last.stage, &self.options);
                let svg = film.sheet.draw(&film.last, &film.trails, true);
                let bytes = match self.format {
                    Format::Png => {
                        rasterize(&svg, film.sheet.pixels)?.encode_png().map_err(io::Error::other)?
                    }
                    _ => svg.into_bytes(),
                };
                Ok(output.write_all(&bytes)?)
            }
        }
    }
}

impl Started {
    fn new(frame: Frame, format: Format, options: &Options, output: &mut dyn Write) -> Result<Self, Error> {
        let survey = Survey::new(&frame);
        let view = options.view.unwrap_or_else(|| survey.view());
        let last = Staged::new(frame, view, None).shaded(options.color, None);
        let sheet = Sheet::new(&last.stage, options);
        let encoder = match format {
            Format::Svg | Format::Png => Encoder::Still,
            Format::Gif => Encoder::Gif(Gif::new(sheet.pixels, options.fps)?),
            Format::Mp4 => Encoder::Mp4(Mp4::new(sheet.pixels, options.fps)?),
            Format::Html => Encoder::Html(Recording::new(&last.stage, options, output)?),
        };
        let departure = last.frame.travels.then(|| last.frame.clone());
        Ok(Self { sheet, departure, last, survey, trails: Trails::default(), batch: Vec::new(), encoder })
    }

    /// Draws the waiting frames.
    fn flush(&mut self, output: &mut dyn Write) -> Result<(), Error> {
        let sheet = self.sheet;
        let draw = |(staged, trails)| rasterize(&sheet.draw(&staged, &trails, false), sheet.pixels);
        let pictures: Vec<_> = self.batch.par_drain(..).map(draw).collect::<Result<_, _>>()?;
        match &mut self.encoder {
            Encoder::Gif(gif) => gif.write(pictures, output),
            Encoder::Mp4(mp4) => mp4.write(&pictures),
            Encoder::Still | Encoder::Html(_) => Ok(()),
        }
    }
}
