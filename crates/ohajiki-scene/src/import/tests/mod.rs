mod lammps;
mod sheet;
mod xyz;

use ohajiki::{Ball, Bounds, Color, Decimal, Scene};

use super::Particles;
use crate::input::Input;
use crate::{Document, Error, Scalar, Source};

fn open(name: &str, text: impl AsRef<[u8]>, frame: Option<i64>) -> Result<Particles, Error> {
    Particles::open(&Input::in_memory(name, text.as_ref()), None, frame)
}

/// The scene and the warnings of a file with these `settings`, which are as `--set` takes them.
fn load<T: Scalar, const D: usize>(
    name: &str,
    contents: impl AsRef<[u8]>,
    settings: &[&str],
) -> Result<(Scene<T, D>, String), Error> {
    let source = Source::from_bytes(name, contents.as_ref())?;
    let source = settings.iter().try_fold(source, |source, setting| source.with_override(setting))?;
    let document = Document::parse(&source)?;
    let import = document.import()?;
    assert_eq!(document.dimensions(import.as_ref())?, D);
    let reading = document.read(import.as_ref())?;
    Ok((reading.scene, reading.warnings.join("\n")))
}

#[track_caller]
fn with<const D: usize>(
    name: &str,
    contents: impl AsRef<[u8]>,
    settings: &[&str],
) -> (Scene<f64, D>, String) {
    load(name, contents, settings).unwrap()
}

/// The scene of a file that gives no warning.
#[track_caller]
fn read<const D: usize>(name: &str, contents: impl AsRef<[u8]>) -> Scene<f64, D> {
    let (scene, warnings) = with(name, contents, &[]);
    assert_eq!(warnings, "");
    scene
}

#[track_caller]
fn refusal<const D: usize>(name: &str, contents: impl AsRef<[u8]>, settings: &[&str]) -> String {
    load::<f64, D>(name, contents, settings).unwrap_err().to_string()
}

/// One value of each ball.
fn each<V, const D: usize>(scene: &Scene<f64, D>, value: fn(&Ball<f64, D>) -> V) -> Vec<V> {
    scene.balls.iter().map(value).collect()
}

fn names<const D: usize>(scene: &Scene<f64, D>) -> Vec<&str> {
    scene.balls.iter().map(|ball| ball.name.as_deref().unwrap_or("")).collect()
}

#[test]
fn an_algs4_file_is_disks_in_the_solid_unit_box() {
    let scene = read::<2>("a.TXT", "1\r\n .25 0.5\t1.5E-2 0 .125 3 255 0 51\r\n\r\n");
    let ball = Ball::at([0.25, 0.5]).with_velocity([0.015, 0.0]).with_radius(0.125).with_mass(3.0);
    assert_eq!(scene.balls, [ball.with_color(Color([255, 0, 51, 255]))]);
    assert_eq!(scene.bounds, Some(Bounds::solid([0.0; 2], [1.0; 2])));
}

#[test]
fn numbers_keep_every_digit_of_their_text() {
    let long = "0.1234567890123456789012345678901";
    let text = format!("1\n{long} 2 2\na {long} 0 0 0.01\n");
    let (scene, _) = load::<Decimal, 3>("a.sph", text, &["arithmetic=decimal:40"]).unwrap();
    assert_eq!(scene.balls[0].position[0].to_string(), long);
    assert_eq!(scene.bounds.unwrap().max[0].to_string(), long);
}

#[test]
fn frames_count_from_the_start_or_from_the_end() {
    let files = [
        ("a.csv", "time,x,y,z\n0,10,0,0\n0,1,1,1\n0.5,11,0,0\n0.5,1,1,1\n1,12,0,0\n1,1,1,1\n"),
        ("a.csv", "t,x,y,z\n1,12,0,0\n0,10,0,0\n0.5,11,0,0\n0.0,1,1,1\n1,1,1,1\n0.5,1,1,1\n"),
        ("a.dump", &[10, 11, 12].map(|x| lammps::dump("pp pp pp", "x y z", &[&format!("{x} 2 0")])).concat()),
        ("a.xyz", "1\n\nH 10 0 0\n1\n\nH 11 0 0\n1\n\nH 12 0 0\n"),
        ("a.sph", "1\n20 9 9\na 10 0 0 1\n&1\n20 9 9\na 11 0 0 1\n& 1\n20 9 9\na 12 0 0 1\n"),
    ];
    for (name, text) in files {
        for (frame, x) in [(0, 10.0), (1, 11.0), (-3, 10.0), (-2, 11.0), (-1, 12.0)] {
            assert_eq!(with::<3>(name, text, &[&format!("import.frame={frame}")]).0.balls[0].position[0], x);
        }
        for frame in [3, -4] {
            assert!(open(name, text, Some(frame)).unwrap_err().to_string().contains("from 0 to 2"));
        }
    }
}

#[test]
fn only_sph_files_start_warm_without_velocities() {
    let energy = |scene: Scene<f64, 3>| scene.balls.iter().map(Ball::kinetic_energy).sum::<f64>();
    assert!((energy(read("a.sph", "2\n9 9 9\na 1 1 1 0.5\nb 3 3 3 0.4\n")) - 3.0).abs() < 1e-14);
    assert_eq!(energy(read("a.xyz", "2\n\na 1 1 1\nb 3 3 3\n")), 0.0);
}

#[test]
fn a_bad_file_gets_its_line_and_cause() {
    let longest = "c".repeat(1 << 20);
    assert_eq!(open("a.xyz", format!("1\n{longest}\nH 0 0 0\n"), None).unwrap().len(), 1);
    let cases = [
        ("a.txt", "3\n.1 .3 0 0 .05 1 5 5 5\n", 2, "count is 3"),
        ("a.txt", "0\n.1 .3 0 0 .05 1 5 5 5\n", 2, "more lines"),
        ("a.txt", "1\n.1 nan 0 0 .05 1 5 5 5\n", 2, "not a number"),
        ("a.txt", "99999999999999\n", 1, "limit"),
        ("a.csv", "x,y\r\n\r\n1,2\r\n1,5,2,5", 4, "decimals with a point"),
        ("a.csv", "x;y\n1.234;2\n1,5;2\n", 3, "decimal mark"),
        ("a.csv", "x,y\n\"1,234\",2\n", 2, "thousands"),
        ("a.tsv", "x\ty\n1\t2\n1,234\t2\n", 3, "thousands"),
        ("a.csv", "x;y\n1.23,4;2\n", 2, "not a number"),
        ("a.csv", "x,y,radious\n1,2,3\n", 1, "did you mean radius"),
        ("a.csv", "x (m),y (m),radius (mm)\n1,2,3\n", 1, "unit"),
        ("a.csv", "name,x,y\na,1,2\nb,3,4\nTotal,4,6\n", 4, "no ball"),
        ("a.csv", "x,y,note\n1,2,\"5 inch\n3,4,a\n5,6,b", 2, "never closed"),
        ("a.csv", "x,y,mass\n1,2,1e400\n", 2, "not a number"),
        ("a.csv", &format!("x,y,note\n1,2,{longest}\n"), 2, "1 MiB"),
        ("a.xyz", &format!("1\n{longest}.\nH 0 0 0\n"), 2, "1 MiB"),
        ("a.xyz", "1\nno names\n7 0 0 1 1 0.5\n", 3, "Properties"),
        ("a.xyz", "1\nLattice=\"4 0 0 1 4 0 0 0 4\"\nH 0 0 0\n", 2, "tilted"),
        ("a.xyz", "1\n\nH 0 0 0\n2\n\nH 0 0 0\n", 6, "import.frame = 0"),
        ("a.data", &lammps::DATA.replace("0 0 0 xy", "0 0.5 0 xy"), 6, "tilted"),
        ("a.data", &lammps::DATA.replace("# sphere", "# peri"), 8, "atom_style sphere"),
        ("a.data", &lammps::DATA.replace("# sphere", "# atomic"), 10, "id type x y z"),
        ("a.data", &lammps::DATA.replace("2 atoms", "2 atoms\n1 ellipsoids"), 3, "ellipsoids"),
        ("a.dump", &lammps::dump("pp pp pp", "id x y z", &["1 2 3"]), 10, "names 4 columns"),
        ("a.dump", &lammps::dump("pp pp pp", "id vx vy", &["1 2 3"]), 9, "columns named x and y"),
        ("a.dump", &lammps::dump("pp pp up", "x y z", &["1 2 3"]), 5, "p, f, s and m"),
        ("a.dump", &(lammps::dump("pp pp pp", "x y z", &["1 2 3"]) + "ITEM: TIMESTEP\n5\n"), 12, "frame = 0"),
        ("a.dump", "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ENTRIES\n0\n", 3, "atom or custom"),
        ("a.data", &lammps::DATA.replace("2 atoms", "1 atoms"), 11, "more rows"),
    ];
    for (name, text, line, cause) in cases {
        let error = open(name, text, None).unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(cause), "{text:?}: {error}");
    }
}

#[test]
fn a_flat_file_is_2d_in_a_box_under_two_diameters_deep() {
    let file = |depth: f64, z: f64, vz: f64| {
        let header = format!("Lattice=\"9 0 0 0 9 0 0 0 {depth}\" Properties=pos:R:3:velo:R:3");
        format!("3\n{header}\n1 1 0 1 0 0\n4 1 0 0 0 0\n4 4 {z} 0 0 {vz}\n")
    };
    assert_eq!(read::<2>("a.xyz", file(1.99, 1e-16, 0.0)).bounds, Some(Bounds::periodic([0.0; 2], [9.0; 2])));
    assert!(with::<3>("a.xyz", file(2.0, 0.0, 0.0), &[]).1.contains("import.dimensions"));
    read::<3>("a.xyz", file(1.99, 0.01, 0.0));
    read::<3>("a.xyz", file(1.99, 0.0, 0.01));
    read::<3>("a.xyz", file(1.99, 0.0, 0.0).replace("Properties", "dimensions=3 Properties"));
    with::<2>("a.xyz", file(2.0, 0.0, 0.0), &["import.radius=0.6"]);
    // OVITO gives a 2D system the depth 1, however small its disks are.
    with::<2>("a.xyz", file(1.0, 0.0, 0.0), &["import.radius=0.01"]);
    // The scene has the last word.
    with::<2>("a.xyz", "2\n\nX 0 0 7\nX 2 0 7\n", &["import.dimensions=2"]);
    with::<2>("a.xyz", file(9.0, 0.0, 0.0), &["import.dimensions=2"]);
    assert_eq!(with::<3>("a.xyz", file(1.5, 0.0, 0.0), &["import.dimensions=3"]).1, "");
    with::<3>("a.xyz", file(1.5, 0.0, 0.0), &["gravity=[0, 0, -1]"]);
    assert_eq!(
        with::<3>("a.csv", "x,y\n1,2\n", &["import.dimensions=3"]).0.balls[0].position,
        [1.0, 2.0, 0.0]
    );
    assert!(refusal::<2>("a.xyz", file(9.0, 1.0, 0.0), &["import.dimensions=2"]).contains("line 5"));
    assert!(refusal::<3>("a.xyz", file(0.0, 0.0, 0.0), &["import.dimensions=3"]).contains("no depth"));
    assert!(refusal::<3>("a.csv", "x,y\n1,2\n", &["import.dimensions=4"]).contains("2 or 3"));
}

#[test]
fn the_format_is_told_by_a_word_of_the_name_or_by_the_scene() {
    for name in
        ["data.melt", "DATA.5000", "in.data.2", "old.d/data", "dump1000.chute", "a.lmp", "a.lammpstrj"]
    {
        assert_eq!(read::<3>(name, lammps::DATA).balls.len(), 2, "{name}");
    }
    assert_eq!(read::<2>("data.csv", "x,y\n1,2\n").balls.len(), 1);
    for (name, format) in [("a.txt", "csv"), ("start", "CSV"), ("a.dat", ".tsv")] {
        assert_eq!(with::<2>(name, "x y\n1 2\n", &[&format!("import.format={format}")]).0.balls.len(), 1);
    }
    for scene in ["# A scene\n\n[[ball]]\nposition = [1, 2]", "title = 'a'\nball = [{position = [1, 2]}]"] {
        assert_eq!(read::<2>("data.scene", scene).balls.len(), 1);
    }
    assert!(refusal::<2>("start", "x y\n1 2\n", &[]).contains("import.format"));
    assert!(refusal::<2>("a.xyz.gz", b"\x1f\x8b", &[]).contains("unpack"));
    assert!(refusal::<2>("a.csv", "x y\n1 2\n", &["import.format=lamps"]).contains("`lammps`"));
}

#[test]
fn a_species_gets_its_mass_before_its_temperature() {
    let file = "3\n9 9 9\na 1 1 1 0.5\nA 3 3 3 0.4\nA 5 5 5 0.4\n";
    let (scene, _) = with::<3>("a.sph", file, &["species.A.mass=100"]);
    assert_eq!(each(&scene, |ball| ball.mass), [1.0, 100.0, 100.0]);
    assert!((scene.balls.iter().map(Ball::kinetic_energy).sum::<f64>() - 4.5).abs() < 1e-13);
}

#[test]
fn a_file_that_is_cut_short_or_lacks_a_word_is_read_or_refused() {
    let mut refused = 0;
    for seed in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fuzz/seeds")).unwrap() {
        let path = seed.unwrap().path();
        let Some(format) = super::Format::of_extension(&path) else { continue };
        let read = |text: &str| Particles::open(&Input::in_memory("a", text.as_bytes()), Some(format), None);
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(read(&text).is_ok(), "{}", path.display());
        let words: Vec<_> = text.split_inclusive([' ', ',', '\n']).collect();
        for k in 0..words.len() {
            let (start, end) = (words[..k].concat(), words[k + 1..].concat());
            refused +=
                [read(&start), read(&(start.clone() + &end))].iter().filter(|read| read.is_err()).count();
        }
    }
    assert!(refused > 100);
}
