use ohajiki::Ball;

use super::{each, names, open, read, with};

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
        assert_eq!(with::<2>("a.csv", text, &[]).0.balls, expected, "{}", String::from_utf8_lossy(text));
    }
}

#[test]
fn grouped_thousands_are_read_where_they_can_mean_one_thing() {
    for row in ["\"1,234.5\",0", "\"1.234,5\",0", "\"1\u{a0}234,5\",0", "1'234.5,0"] {
        assert_eq!(read::<2>("a.csv", format!("x,y\n{row}")).balls[0].position, [1234.5, 0.0]);
    }
}

#[test]
fn a_table_that_ends_in_mid_frame_needs_its_frame_named() {
    let text = "time,x,y\n0,0,0\n0,2,0\n1,0,1\n";
    assert!(open("a.csv", text, None).unwrap_err().to_string().contains("1 of 2 balls"));
    assert_eq!([0, 1, -2].map(|frame| open("a.csv", text, Some(frame)).unwrap().len()), [2, 1, 2]);
}

/// The x of each ball, and the warnings.
fn xs(text: &str) -> (Vec<f64>, String) {
    let (scene, warnings) = with::<2>("a.csv", text, &[]);
    (each(&scene, |ball| ball.position[0]), warnings)
}

#[test]
fn a_frame_is_its_rows_in_any_order() {
    for text in [
        "particle,frame,x,y\n0,9,0,0\n0,10,1,0\n1,9,5,0\n1,10,6,0\n",
        "frame,x,y\n9,0,0\n10,1,0\n9,5,0\n10,6,0\n",
        "id;time;x;y\na;1,5;1;0\na;0,5;0;0\nb;0,50;5;0\nb;1,50;6;0\n",
        "ball,time,x,y\n0,9,0,0\n1,9,5,0\n2,10,1,0\n3,9,8,0\n3,11,1,0\n2,11,6,0\n",
        "ball,T,x,y\n0,0,0,0\n0,1,1,0\n1,0,5,0\n1,1,6,0\n",
        "time,x,y\n0,0,0\n,5,0\n1,1,0\n,6,0\n",
        "time,x,y\n09:59,0,0\n10:00,1,0\n09:59,5,0\n10:00,6,0\n",
    ] {
        assert_eq!(xs(text).0, [1.0, 6.0], "{text}");
    }
    assert_eq!(xs("particle,frame,x,y\n0,0,0,0\n0,1,1,0\n1,0,5,0\n1,1,6,0\n").1, "");
}

#[test]
fn a_frame_that_may_not_be_all_of_the_balls_is_remarked_on() {
    for (text, expected, words) in [
        ("particle,frame,x,y\n0,0,0,0\n0,1,1,0\n1,0,5,0\n", &[1.0][..], "another has 2"),
        ("time,x,y\n0,0,0\n0,5,0\n1,1,0\n1,6,0\n0,2,0\n0,7,0\n", &[2.0, 7.0], "start again on line 6"),
        ("t,x,y\n0,0,0\n1,1,0\n", &[1.0], "frame 1 of 2, with 1 ball"),
        ("T,X,Y\n0,0,0\n0,5,0\n1,1,0\n1,6,0\n", &[1.0, 6.0], "\"T\" is taken as the time"),
    ] {
        let (found, warnings) = xs(text);
        assert!(found == expected && warnings.contains(words), "{text}: {found:?} {warnings}");
    }
}

#[test]
fn a_temperature_or_a_type_is_no_time() {
    for (header, cells) in [
        ("x,y,T", ["300", "310", "305", "320"]),
        ("x,y,T [K]", ["1", "1", "2", "2"]),
        ("X,Y,T", ["300", "310", "305", "320"]),
        ("x,y,t", ["300", "310", "305", "320"]),
        ("x,y,t", ["a", "a", "b", "b"]),
        ("x,y,id,t", ["1,5", "2,6", "3,6", "4,8"]),
        ("x,y,T,time", ["1,0", "2,0", "3,0", "4,0"]),
    ] {
        let rows: Vec<_> = (0..).zip(cells).map(|(x, cell)| format!("{x},0,{cell}\n")).collect();
        let (found, warnings) = xs(&format!("{header}\n{}", rows.concat()));
        assert!(
            found == [0.0, 1.0, 2.0, 3.0] && warnings.contains("ignored"),
            "{header}: {found:?} {warnings}"
        );
    }
}

#[test]
fn ignored_columns_and_undecodable_names_are_named() {
    assert!(xs(",x,speed,y,u\n0,1,2,3,4\n").1.starts_with("a.csv: the columns \"speed\", \"u\" are ignored"));
    let (scene, warnings) = with::<2>("a.csv", b"x,y,name\n0,0,plain\n2,0,caf\xe9\n", &[]);
    assert_eq!(names(&scene), ["plain", "caf\u{fffd}"]);
    assert!(warnings.contains("ball 1 could not be decoded") && warnings.contains("UTF-8"), "{warnings}");
}
