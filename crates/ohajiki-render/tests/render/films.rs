use std::process::Command;

use ohajiki::{Bounds, Scene};
use ohajiki_render::{Error, Film, Format, Frame, Options, View};

use crate::{Image, RED, WHITE, ball, bytes, frames, marked_box, red_at};

/// What a browser shows for each frame, and for how many hundredths of a second.
fn play_gif(gif: &[u8]) -> Vec<(Image, u16)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(gif).unwrap();
    let width = usize::from(decoder.width());
    let mut screen = Image { width, pixels: vec![[0; 3]; width * usize::from(decoder.height())] };
    let show = |frame: gif::Frame| {
        assert_eq!(frame.dispose, gif::DisposalMethod::Keep);
        let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
        for (k, pixel) in frame.buffer.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] > 0) {
            screen.pixels[(top + k / across) * width + left + k % across] = [pixel[0], pixel[1], pixel[2]];
        }
        (screen.clone(), frame.delay)
    };
    decoder.into_iter().map(Result::unwrap).map(show).collect()
}

#[test]
fn each_frame_of_a_gif_has_the_ball_in_its_place() {
    let options = Options::default().with_width(320).with_fps(30.0);
    let shown = play_gif(&bytes(Format::Gif, &options, frames(marked_box(), 0.15, 30)));
    assert_eq!(shown.len(), 30);
    for (k, (image, _)) in shown.iter().enumerate() {
        image.assert_red_at(red_at(0.15 * k as f64));
    }
    assert_eq!(shown.iter().map(|(_, delay)| delay).sum::<u16>(), 100, "thirty frames last a second");
    assert_eq!(shown[29].0.color_at([3.3, 2.2]), WHITE, "the ball leaves no stain");
}

#[test]
fn a_gif_of_more_colours_than_it_can_hold_stays_close_to_the_png() {
    let rainbow = |shift: u8| {
        let mut scene: Scene = Scene::new();
        let color = |k: u8| [k.wrapping_mul(37), k.wrapping_mul(101), k.wrapping_mul(11)];
        scene.balls.extend((0..100).map(|k| ball([k % 10, k / 10].map(f64::from), color(k + shift))));
        Frame::new(0.0, &scene)
    };
    let options = Options::default().with_width(300);
    let png = Image::of_png(&bytes(Format::Png, &options, [rainbow(1)]));
    let (gif, _) = play_gif(&bytes(Format::Gif, &options, [0, 1, 1].map(rainbow))).pop().unwrap();
    let errors = png.pixels.iter().flatten().zip(gif.pixels.iter().flatten()).map(|(a, b)| a.abs_diff(*b));
    assert!(errors.max().unwrap() <= 45);
}

#[test]
fn each_frame_of_an_mp4_has_the_ball_in_its_place() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("-odd name.MP4");
    ohajiki_render::save(
        &path,
        &Options::default().with_width(320).with_height(240),
        frames(marked_box(), 0.4, 10),
    )
    .unwrap();
    let decoded = Command::new("ffmpeg")
        .arg("-i")
        .arg(&path)
        .args(["-f", "rawvideo", "-pix_fmt", "rgb24", "-"])
        .output()
        .unwrap();
    let pictures = decoded.stdout.as_chunks::<3>().0.chunks(320 * 240);
    assert_eq!(pictures.len(), 10);
    for (k, pixels) in pictures.enumerate() {
        Image { width: 320, pixels: pixels.to_vec() }.assert_red_at(red_at(0.4 * k as f64));
    }
}

#[test]
fn an_mp4_is_h264_whose_tags_give_its_colours_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.mp4");
    let options = Options::default().with_width(320).with_height(240);
    ohajiki_render::save(&path, &options, frames(marked_box(), 0.4, 1)).unwrap();
    let arguments = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-"];
    let decoded = Command::new("ffmpeg").arg("-i").arg(&path).args(arguments).output().unwrap();
    let log = String::from_utf8_lossy(&decoded.stderr);
    assert!(log.contains("Video: h264") && log.contains("yuv420p(tv, bt709/bt709/iec61966-2-1"), "{log}");
    let found = Image { width: 320, pixels: decoded.stdout.as_chunks().0.to_vec() }.color_at(red_at(0.0));
    // With the matrix of BT.601 at one end, the red would be off by 12.
    assert!((0..3).all(|k| found[k].abs_diff(RED[k]) <= 5), "{found:?}");
}

#[test]
fn a_film_is_written_as_its_frames_come() {
    /// Notes how many frames had been asked for when it first got bytes.
    struct Spy<'a>(&'a std::cell::Cell<u32>, Option<u32>);
    impl std::io::Write for Spy<'_> {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            self.1.get_or_insert(self.0.get());
            Ok(bytes.len())
        }
        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    for format in [Format::Gif, Format::Html] {
        pool.install(|| {
            let asked = std::cell::Cell::new(0);
            let mut spy = Spy(&asked, None);
            let frames = frames(marked_box(), 0.1, 30).inspect(|_| asked.update(|count| count + 1));
            ohajiki_render::write(&mut spy, format, &Options::default().with_width(100), frames).unwrap();
            assert!(spy.1.unwrap() <= 8, "{format:?}");
        });
    }
}

#[test]
fn a_film_that_is_given_up_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("film.html");
    std::fs::write(&path, "old").unwrap();
    let mut film = Film::create(&path, &Options::default()).unwrap();
    film.push(Frame::new(1.0, &marked_box())).unwrap();
    assert!(matches!(film.push(Frame::new(0.5, &marked_box())), Err(Error::Invalid(_))));
    drop(film);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    let usual = Options::default;
    let flat = View::new([0.0, 0.0], [1.0, 0.0]);
    for options in [
        usual().with_width(0),
        usual().with_height(5000),
        usual().with_fps(60.0),
        usual().with_speed(f64::NAN),
        usual().with_view(flat),
    ] {
        assert!(matches!(options.check(Format::Gif), Err(Error::Invalid(_))), "{options:?}");
    }
    assert!(matches!(ohajiki_render::html(&usual(), []), Err(Error::Invalid(_))));
    assert!(matches!(Format::of("film.jpg".as_ref()), Err(Error::Invalid(_))));
}

#[test]
fn in_open_space_the_view_follows_the_balls() {
    let flight =
        |speed| frames(Scene::new().with_ball(ball([0.0, 0.0], RED).with_velocity([speed, 0.0])), 1.0, 3);
    let shows_the_end = |speed, options: Options| {
        let (last, _) = play_gif(&bytes(Format::Gif, &options, flight(speed))).pop().unwrap();
        !last.find(RED).is_empty()
    };
    let following = |speed| Options::default().with_view(View::around(flight(speed)));
    assert!(shows_the_end(10.0, following(10.0)));
    assert!(!shows_the_end(10.0, Options::default()), "a film fits its first frame by default");
    assert!(!shows_the_end(100.0, following(100.0)), "the ball would be too small");
    let still = Image::of_png(&bytes(Format::Png, &Options::default(), flight(100.0)));
    assert!(!still.find(RED).is_empty(), "a still shows the end, however far");
}

#[test]
fn a_box_is_shown_whole_unless_the_balls_move_well_inside_it() {
    let sides = ([-10.0, -10.0], [10.0, 10.0]);
    let view = |speed: f64| {
        let ball = ball([0.0, 0.0], RED).with_velocity([speed, 0.0]);
        View::around(frames(
            Scene::new().with_bounds(Bounds::solid(sides.0, sides.1)).with_ball(ball),
            1.0,
            5,
        ))
    };
    assert_eq!([view(0.0), view(2.3)], [View::new(sides.0, sides.1); 2]);
    assert_eq!(view(1.0), View::new([-1.5, -1.5], [5.5, 1.5]), "the path, with a diameter to spare");
}
