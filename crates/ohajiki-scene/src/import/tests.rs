use std::f64::consts::PI;

use ohajiki::{Ball, Bounds, Color, Decimal, Real, Scene};

use super::*;

fn open(name: &str, text: impl AsRef<[u8]>, frame: Option<i64>) -> Result<Particles, Error> {
    Particles::open(&Input::in_memory(name, text.as_ref()), frame)
}

fn scene_of<T: Real, const D: usize>(particles: &Particles) -> Scene<T, D> {
    assert_eq!(particles.dimensions(), D);
    let mut scene = Scene::new();
    let defaults = Defaults { radius: None, mass: None, temperature: None, seed: 0 };
    particles.add_to(&mut scene, &defaults, 40).unwrap();
    scene
}

fn read<const D: usize>(name: &str, text: impl AsRef<[u8]>) -> Scene<f64, D> {
    scene_of(&open(name, text, None).unwrap())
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
    let particles = open("a.sph", format!("1\n{long} 1 1\na {long} 0 0 0.01\n"), None).unwrap();
    let scene = scene_of::<Decimal, 3>(&particles);
    assert_eq!(scene.balls[0].position[0].to_string(), long);
    assert_eq!(scene.bounds.unwrap().max[0].to_string(), long);
}

#[test]
fn a_table_is_the_same_however_it_was_saved() {
    let expected =
        [Ball::at([0.0, -1.5]).with_velocity([2.25, 0.0]), Ball::at([3.0, 4.0]).with_mass(f64::INFINITY)];
    let utf16: Vec<u8> = "\u{feff}x\ty\tvx\tmass\n0\t−1,5\t2,25\t1\n3\t4\t0\tinf"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for text in [
        &b"x,y,vx,mass\n0,-1.5,2.25,1\n3,4,0,inf\n"[..],
        b"\xef\xbb\xbfMy balls;;;\r\n\r\n X ; Y ; V_x ; Mass\r\n0;-1,5;2,25;1\r\n;;;\r\n3;4;;Inf\r\n",
        b"\"Position X [m]\",\"Position Y [m]\",notes,vx,m\r0,\"-1,5\",\"a,\rb\",\"2,25\",1\r3,4,,0,inf",
        b"# x  y  vx mass\n  0 -1.5 2.25 1\n  3  4   0    inf\n",
        &utf16,
    ] {
        assert_eq!(read::<2>("a.csv", text).balls, expected, "{}", String::from_utf8_lossy(text));
    }
}

#[test]
fn grouped_thousands_are_read_where_they_can_mean_one_thing() {
    for row in ["\"1,234.5\",0", "\"1.234,5\",0", "\"1\u{a0}234,5\",0", "1'234.5,0"] {
        assert_eq!(read::<2>("a.csv", format!("x,y\n{row}")).balls[0].position, [1234.5, 0.0]);
    }
}

#[test]
fn frames_count_from_the_start_or_from_the_end() {
    let files = [
        ("a.csv", "time,x,y,z\n0,10,0,0\n0,1,1,1\n0.5,11,0,0\n0.5,1,1,1\n1,12,0,0\n1,1,1,1\n"),
        ("a.xyz", "1\n\nH 10 0 0\n1\n\nH 11 0 0\n1\n\nH 12 0 0\n"),
        ("a.sph", "1\n20 9 9\na 10 0 0 1\n&1\n20 9 9\na 11 0 0 1\n&1\n20 9 9\na 12 0 0 1\n"),
    ];
    for (name, text) in files {
        for (frame, x) in [(None, 12.0), (Some(0), 10.0), (Some(1), 11.0), (Some(-3), 10.0), (Some(-1), 12.0)]
        {
            assert_eq!(scene_of::<f64, 3>(&open(name, text, frame).unwrap()).balls[0].position[0], x);
        }
        for frame in [3, -4] {
            assert!(open(name, text, Some(frame)).unwrap_err().to_string().contains("from 0 to 2"));
        }
    }
}

#[test]
fn a_table_that_ends_in_mid_frame_needs_its_frame_named() {
    let text = "time,x,y\n0,0,0\n0,2,0\n1,0,1\n";
    assert!(open("a.csv", text, None).unwrap_err().to_string().contains("1 of 2 balls"));
    assert_eq!([0, 1, -2].map(|frame| open("a.csv", text, Some(frame)).unwrap().len()), [2, 1, 2]);
}

#[test]
fn extended_xyz_gives_its_box_and_turns_momenta_into_velocities() {
    let header = "Lattice=\"4 0 0 0 5 0 0 0 6\" Origin = [-1, 0, 0] note=\"a=b\" pbc=\"T F T\" \
                  Properties=species:S:1:pos:R:3:forces:R:3:masses:R:1:momenta:R:3";
    let scene = read::<3>("a.xyz", format!("1\n{header}\nAr 1 2 3 9 9 9 4 2 0 -8\n"));
    let ball = Ball::at([1.0, 2.0, 3.0]).with_velocity([0.5, 0.0, -2.0]).with_mass(4.0).with_name("Ar");
    assert_eq!(scene.balls, [ball]);
    let mut bounds = Bounds::periodic([-1.0, 0.0, 0.0], [3.0, 5.0, 6.0]);
    bounds.periodic[1] = false;
    assert_eq!(scene.bounds, Some(bounds));
}

const DATA: &str = "7 atoms in a title\n2 atoms\n0 9 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\n0 0 0 xy xz yz\n\n\
                    Atoms # sphere\n\n8 2 2 3 5 5 5 0 0 1\n3 1 0 7 1 1 1 0 0 0\n\nVelocities\n\n3 1 0 0 0 0 0\n8 2 0 0 0 0 0\n";

#[test]
fn lammps_atoms_come_in_the_order_of_their_ids_with_the_mass_of_their_density() {
    let [point, sphere] = &read::<3>("a.data", DATA).balls[..] else { panic!() };
    assert_eq!((point.position[0], point.velocity[0], point.radius, point.mass), (1.0, 1.0, 0.0, 7.0));
    assert_eq!((sphere.position[0], sphere.velocity[0], sphere.radius), (5.0, 2.0, 1.0));
    assert!((sphere.mass - 4.0 * PI).abs() < 1e-14);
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
        ("a.data", &DATA.replace("0 0 0 xy", "0 0.5 0 xy"), 6, "tilted"),
        ("a.data", &DATA.replace("# sphere", "# full"), 8, "atom_style sphere"),
        ("a.data", &DATA.replace("2 atoms", "1 atoms"), 11, "more rows"),
    ];
    for (name, text, line, cause) in cases {
        let error = open(name, text, None).unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(cause), "{text:?}: {error}");
    }
}
