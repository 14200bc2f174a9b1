use std::f64::consts::PI;

use ohajiki::{Ball, Bounds};

use super::{each, names, read, refusal, with};

pub(super) const DATA: &str = "7 atoms in a title\n2 atoms\n0 9 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\n0 0 0 xy xz yz\n\n\
                    Atoms # sphere\n\n8 2 2 3 5 5 5 0 0 1\n3 1 0 7 1 1 1 0 0 0\n\nVelocities\n\n3 1 0 0 0 0 0\n8 2 0 0 0 0 0\n";

#[test]
fn lammps_atoms_come_in_the_order_of_their_ids_with_the_mass_of_their_density() {
    let [point, sphere] = &read::<3>("a.data", DATA).balls[..] else { panic!() };
    assert_eq!((point.position[0], point.velocity[0], point.radius, point.mass), (1.0, 1.0, 0.0, 7.0));
    assert_eq!((sphere.position[0], sphere.velocity[0], sphere.radius), (5.0, 2.0, 1.0));
    assert!((sphere.mass - 4.0 * PI).abs() < 1e-14);
}

/// A data file of two atoms, with `more` between its header and its Atoms.
fn data(more: &str, style: &str, rows: [&str; 2]) -> String {
    format!(
        "\n2 atoms\n0 9 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\n{more}\n\nAtoms # {style}\n\n{}\n",
        rows.join("\n")
    )
}

/// A frame of a dump, whose box runs from (0, 1, −2) to (16, 9, 6).
pub(super) fn dump(sides: &str, headings: &str, rows: &[&str]) -> String {
    let (count, rows) = (rows.len(), rows.join("\n"));
    format!(
        "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{count}\nITEM: BOX BOUNDS {sides}\n0 16\n1 9\n-2 6\n\
         ITEM: ATOMS {headings}\n{rows}\n"
    )
}

#[test]
fn every_style_with_spheres_gives_the_same_balls() {
    let expected = read::<3>("a.data", data("", "sphere", ["1 2 1.5 0.25 2 3 1", "2 1 1 4 5 6 4"])).balls;
    assert_eq!((expected[0].radius, expected[1].position.0), (0.75, [5.0, 6.0, 4.0]));
    let masses = "\nMasses\n\n1 3\n2 3";
    for (more, style, rows) in [
        ("", "sphere/kk", ["1 2 1.5 0.25 2 3 1", "2 1 1 4 5 6 4"]),
        ("", "bpm/sphere", ["1 7 2 1.5 0.25 2 3 1", "2 7 1 1 4 5 6 4"]),
        (masses, "hybrid sphere/kk bond", ["1 2 2 3 1 1.5 0.25 7", "2 1 5 6 4 1 4 7"]),
        (masses, "hybrid dipole full sphere 1", ["1 2 2 3 1 1 0 0 1 7 1.5 0.25", "2 1 5 6 4 1 0 0 1 7 1 4"]),
        (masses, "hybrid", ["1 2 2 3 1 1.5 0.25 0 0 0 0", "2 1 5 6 4 1 4 0 1 1 1"]),
        (masses, "hybrid", ["1 2 2 3 1 -1 1.5 0.25", "2 1 5 6 4 1 1 4"]),
        ("1 bond types", "hybrid", ["1 2 2 3 1 7 1.5 0.25 0 0 0", "2 1 5 6 4 7 1 4 0 0 0"]),
    ] {
        let (scene, warnings) = with::<3>("a.data", data(more, style, rows), &[]);
        assert_eq!(
            (scene.balls, warnings.contains("sub-styles")),
            (expected.clone(), style == "hybrid"),
            "{rows:?}"
        );
    }
    let charged = data(masses, "hybrid", ["1 2 2 3 1 0.5 1.5 0.25", "2 1 5 6 4 0.5 1 4"]);
    assert!(refusal::<3>("a.data", charged, &[]).contains("Atoms # hybrid sphere bond"));
}

#[test]
fn atoms_without_sizes_need_a_radius_and_have_the_masses_of_their_types() {
    let more =
        "\nAtom Type Labels\n\n1 Ar\n2 He\n\nMasses\n\nAr 40 # argon\n2 4\n\nPair Coeffs # lj/cut\n\nAr 1 1";
    let text = data(more, "full", ["2 1 1 0.5 5 6 4", "1 1 He 0.5 2 3 1"]);
    assert!(refusal::<3>("a.data", &text, &[]).contains("import.radius"));
    let (scene, _) = with::<3>("a.data", &text, &["import.radius=0.25"]);
    assert_eq!(each(&scene, |ball| (ball.mass, ball.radius)), [(4.0, 0.25), (40.0, 0.25)]);
}

#[test]
fn a_type_is_set_by_its_label_or_by_its_number() {
    let labels = "\nAtom Type Labels\n\n1 small\n2 Big";
    for text in [
        data(labels, "sphere", ["1 2 0 1 2 3 1", "2 1 0 1 5 6 4"]),
        data(labels, "sphere", ["1 Big 0 1 2 3 1", "2 small 0 1 5 6 4"]),
        dump("pp pp pp", "type typelabel x y z", &["2 Big 2 3 1", "1 small 5 6 4"]),
    ] {
        assert_eq!(names(&read::<3>("data.a", &text)), ["Big", "small"]);
        for setting in ["species.2.mass=9", "species.Big.mass=9"] {
            assert_eq!(each(&with::<3>("data.a", &text, &[setting]).0, |ball| ball.mass), [9.0, 1.0]);
        }
        assert!(with::<3>("data.a", &text, &["ball.1.mass=9"]).1.contains("species.1.mass"));
        assert!(refusal::<3>("data.a", &text, &["species.3.mass=9"]).contains("Big, small"));
    }
}

#[test]
fn flat_data_is_2d_whatever_its_thin_box() {
    for side in ["", "-0.79 0.79 zlo zhi", "-0.1 0.2 zlo zhi", "0 1 zlo zhi"] {
        let text = data("", "sphere", ["1 2 1 1 2 3 0", "2 1 1 1 5 6 0"]).replace("0 9 zlo zhi", side);
        assert_eq!(read::<2>("a.data", text).bounds, Some(Bounds::periodic([0.0; 2], [9.0; 2])), "{side}");
    }
    let scaled = dump("pp pp pp", "xs ys zs", &["0.5 0.5 0.333333"]).replace("-2 6", "-0.1 0.2");
    assert_eq!(read::<2>("a.dump", scaled).balls[0].position, [8.0, 5.0]);
}

#[test]
fn a_dump_gives_the_same_balls_in_every_form() {
    let expected = [
        Ball::at([4.0, 3.0, 1.0])
            .with_velocity([1.0, 0.0, -2.0])
            .with_radius(0.75)
            .with_mass(2.0)
            .with_name("2"),
        Ball::at([8.0, 7.0, 4.0]).with_name("1"),
    ];
    let mut bounds = Bounds::periodic([0.0, 1.0, -2.0], [16.0, 9.0, 6.0]);
    bounds.periodic[2] = false;
    let plain = dump(
        "pp pp ff",
        "id type radius mass x y z vx vy vz c_ke[1]",
        &["9 1 0.5 1 8 7 4 0 0 0 nan", "3 2 0.75 2 4 3 1 1 0 -2 5"],
    );
    let boxed = |form: &str| plain.replace("pp pp ff\n0 16\n1 9\n-2 6", form);
    for text in [
        format!("ITEM: UNITS\nlj\nITEM: TIME\n0.5\n{plain}"),
        dump("pp pp ff", "x y z", &[]) + &plain,
        boxed("xy xz yz pp pp ff\n0 16 0\n1 9 6e-17\n-2 6 0"),
        boxed("abc origin pp pp ff\n16 0 0 0\n0 8 0 1\n0 0 8 -2"),
        dump(
            "pp pp ff",
            "vz vy vx zsu ys xs xu mass diameter type",
            &["-2 0 1 0.375 0.25 0.25 4 2 1.5 2", "0 0 0 0.75 0.75 0.5 8 1 1 1"],
        ),
        plain.clone(),
    ] {
        let scene = read::<3>("a.lammpstrj", &text);
        assert_eq!((&scene.balls[..], scene.bounds), (&expected[..], Some(bounds.clone())), "{text}");
    }
    assert!(
        refusal::<3>("a.dump", boxed("xy xz yz pp pp ff\n0 17 1\n1 9 0\n-2 6 0"), &[]).contains("tilted")
    );
}

#[test]
fn a_shrink_wrapped_side_clears_the_balls() {
    let file = |sides| dump(sides, "x y z radius", &["4 3 6 0.75", "8 7 4 0.5"]);
    let (scene, warnings) = with::<3>("a.dump", file("pp pp fm"), &[]);
    let bounds = scene.bounds.unwrap();
    assert!((bounds.min[2], bounds.max[2]) == (-2.0, 6.75) && warnings.contains("shrink-wrapped"));
    assert_eq!(read::<3>("a.dump", file("ss ss ss")).bounds, None);
}
