use ohajiki::{Ball, Bounds};

use super::{each, names, read, refusal, with};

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

#[test]
fn momenta_without_masses_go_with_those_of_the_elements() {
    let file = |column: &str, [a, b]: [&str; 2]| {
        format!("2\nProperties={column}:pos:R:3:momenta:R:3\n{a} 0 0 1 39.948 0 0\n{b} 5 0 0 0 -8.005204 0\n")
    };
    for text in [file("species:S:1", ["Ar", "HE"]), file("Z:I:1", ["18", "2"])] {
        let scene = read::<3>("a.xyz", text);
        assert_eq!(each(&scene, |ball| ball.mass), [39.948, 4.002602]);
        assert_eq!(each(&scene, |ball| ball.velocity.0), [[1.0, 0.0, 0.0], [0.0, -2.0, 0.0]]);
        assert_eq!(names(&scene)[0], "Ar");
    }
    let (scene, _) = with::<3>("a.xyz", file("species:S:1", ["Ar", "He"]), &["import.mass=2"]);
    assert_eq!((scene.balls[0].mass, scene.balls[0].velocity[0]), (2.0, 19.974));
    let (scene, warnings) = with::<3>("a.xyz", file("species:S:1", ["X", "big"]), &[]);
    assert!(each(&scene, |ball| ball.mass) == [1.0; 2] && warnings.contains("ball 1 is of no"), "{warnings}");
    assert_eq!(read::<3>("a.xyz", "1\n\nAr 0 0 0\n").balls[0].mass, 1.0);
}

#[test]
fn fortran_exponents_are_read_in_the_box_and_in_the_columns() {
    let scene = read::<3>("a.xyz", "1\nLattice=\"1.0D+01 0d0 0 0 1D1 0 0 0 10\"\nAr 1.5D+00 2.0d0 .25D-01\n");
    assert_eq!(scene.balls[0].position, [1.5, 2.0, 0.025]);
    assert_eq!(scene.bounds, Some(Bounds::periodic([0.0; 3], [10.0; 3])));
}

#[test]
fn a_plain_file_may_have_more_columns_if_its_first_holds_species() {
    for [a, b] in [["Na", "Cl"], ["11", "11"]] {
        let (scene, warnings) =
            with::<3>("a.xyz", format!("2\ncharges\n{a} 1 2 3 0.8\n{b} 4 5 6 -0.8 7\n"), &[]);
        assert!(scene.balls[1].position == [4.0, 5.0, 6.0] && warnings.contains("ignored"));
    }
    assert!(refusal::<3>("a.xyz", "2\n\n1 1 2 0 0\n2 4 5 0 0\n", &[]).contains("Properties"));
}

#[test]
fn every_form_of_the_comment_line_gives_the_same_box() {
    let lattice = "Lattice=\"4 0 0 0 5 0 0 0 6\"";
    for line in [
        "Lattice=[[4, 0, 0], [0, 5, 0], [0, 0, 6]] pbc=[T, T, T]",
        "Lattice = [ [4,0,0] , [0 ,5 ,0], [0,0,6] ]",
        "Lattice=[4,0,0, 0,5,0, 0,0,6]",
        "Lattice=\"4,0,0, 0,5,0, 0,0,6\"",
        "Lattice=\"4,0 0 0 0 5,0 0 0 0 6,0\"",
        "\"Lattice\"={4 0 0 0 5 0 0 0 6} pbc=True",
        "lattice='4 5 6'",
        "Lattice=\"4 0 0 3e-16 5 0 -2.6e-7 -2.6e-7 6\"",
        &format!(r#"note="a \"test\" with pbc=F" {lattice}"#),
        &format!(r#"folder="C:\\" {lattice} "my pbc=F"=1 tags=["a]", "b pbc=F"]"#),
        &format!("it's a 5\" cube (or [nearly) {lattice}"),
        &format!("lattice=fcc {lattice} origin=\"an old run\" properties=many"),
        &format!("{lattice} Origin=Kyoto"),
        &format!("{lattice} origin=2019"),
    ] {
        let scene = read::<3>("a.xyz", format!("1\n{line}\nX 1 2 3\n"));
        assert_eq!(scene.bounds, Some(Bounds::periodic([0.0; 3], [4.0, 5.0, 6.0])), "{line}");
    }
    assert_eq!(read::<3>("a.xyz", "1\nfcc, lattice=3.6\nX 1 2 3\n").bounds, None);
}
