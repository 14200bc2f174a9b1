//! Pictures, films and plots of ohajiki's simulations.
//!
//! Any sequence of [`Frame`]s, from the engine or from a program's own physics, becomes an SVG, a PNG,
//! a GIF, an MP4, or an HTML page that plays offline.
//!
//! ```
//! use ohajiki::{Ball, Bounds, Scene};
//! use ohajiki_render::{Frame, Options};
//!
//! let room: Scene = Scene::new().with_bounds(Bounds::solid([-3.0, -2.0], [3.0, 2.0]));
//! let frames = (0..50).map(|step| {
//!     let time = f64::from(step) / 25.0;
//!     Frame::new(time, &room.clone().with_ball(Ball::at([time.cos(), time.sin()])))
//! });
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! ohajiki_render::save("orbit.gif", &Options::default().with_width(300).with_trails(true), frames)?;
//! # Ok::<(), ohajiki_render::Error>(())
//! ```

// WebAssembly has no files or threads, so there this crate only feeds the player.
#![cfg_attr(target_family = "wasm", allow(dead_code))]

mod camera;
mod error;
mod figure;
#[cfg(not(target_family = "wasm"))]
mod film;
mod frame;
#[cfg(not(target_family = "wasm"))]
mod gif;
mod labels;
#[cfg(feature = "internal")]
#[doc(hidden)]
pub mod live;
mod look;
mod markings;
#[cfg(not(target_family = "wasm"))]
mod mp4;
mod options;
mod outline;
mod packet;
mod page;
mod paint;
mod palette;
mod picture;
mod plot;
#[cfg(not(target_family = "wasm"))]
mod raster;
mod readouts;
mod sensors;
mod shading;
mod shapes;
mod sprite;
mod stage;
mod staging;
mod strings;
mod survey;
mod svg;
mod table;
mod ticks;
mod trails;
mod view;

pub use error::Error;
#[cfg(not(target_family = "wasm"))]
pub use film::{Film, html, save, write};
pub use frame::Frame;
pub use options::{Format, Options};
#[doc(hidden)]
pub use palette::SpeciesColors;
pub use plot::{Axis, Plot, Series};
pub use shading::ColorBy;
pub use view::View;
