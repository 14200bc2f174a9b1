//! Changing a simulation while it runs.

use ohajiki::{Ball, Cloth, Command, Decimal, Error, Real, Scene, Shot, Simulation, Vector, Wall};

use crate::support::{assert_alike, assert_ball, random_box, row, run};

#[test]
fn after_a_command_a_run_goes_on_as_a_fresh_one_of_its_scene_would() {
    let commands = [
        Command::Push { ball: 3, impulse: Vector([1.0, 2.0]) },
        Command::SetVelocity { ball: 4, velocity: Vector([0.0, 3.0]) },
        Command::RemoveBall(7),
        Command::AddBall(Ball::at([0.01, 0.01]).with_radius(0.005).with_velocity([1.0, 0.7])),
        Command::Move { ball: 59, position: Vector([11.99, 11.99]) },
        Command::AddWall(Wall::peg([0.0, 12.0], 0.05)),
        Command::ScaleVelocities(0.5),
        Command::RemoveWall(0),
    ];
    let mut simulation = run(random_box(1, 60, 12.0), 1.0);
    for command in commands {
        let before = simulation.scene();
        simulation.apply(command).unwrap();
        assert_ne!(simulation.scene(), before);
        let fresh = run(simulation.scene(), 1.0);
        simulation.advance_to(simulation.time() + 1.0).unwrap();
        assert_alike(simulation.balls(), &fresh.scene().balls, 1e-10);
    }
}

#[test]
fn an_invalid_command_changes_nothing() {
    let mut simulation = run(row(&[(0.0, 1.0), (5.0, 0.0)]), 1.0);
    let state = simulation.state();
    let commands = [
        Command::Push { ball: 2, impulse: Vector([1.0, 0.0]) },
        Command::SetVelocity { ball: 0, velocity: Vector([f64::NAN, 0.0]) },
        Command::Move { ball: 0, position: Vector([4.5, 0.0]) },
        Command::AddBall(Ball::at([1.5, 0.0]).with_name("late")),
        Command::AddBall(Ball::at([9.0, 0.0]).with_mass(0.0)),
        Command::AddWall(Wall::segment([5.0, -1.0], [5.2, 1.0])),
        Command::AddWall(Wall::half_space([1.0, 0.0], [3.0, 0.0])),
        Command::RemoveWall(0),
        Command::ScaleVelocities(f64::INFINITY),
        Command::Strike(Shot::new(1.0, 0.0)),
        Command::SetSpin { ball: 0, spin: Vector([1.0; 3]) },
    ];
    for command in commands {
        assert!(matches!(simulation.apply(command.clone()), Err(Error::Invalid { .. })), "{command:?}");
        assert_eq!(simulation.state(), state);
    }
    assert!(simulation.advance_to(0.5).is_err() && simulation.advance_to(f64::NAN).is_err());
}

#[test]
fn names_follow_their_balls() {
    let mut scene = row(&[(0.0, 0.0), (2.0, 0.0), (4.0, 0.0)]);
    (scene.balls[0].name, scene.balls[2].name) = (Some("a".into()), Some("c".into()));
    let mut simulation = run(scene, 0.0);
    simulation.remove_ball(0).unwrap();
    simulation.add_ball(Ball::at([6.0, 0.0])).unwrap();
    assert_eq!(simulation.balls().map(|ball| ball.name).collect::<Vec<_>>(), [None, Some("c".into()), None]);
}

#[test]
fn a_ball_falls_when_its_floor_is_removed() {
    let scene =
        row(&[(0.0, 0.0)]).with_wall(Wall::half_space([0.0, 1.0], [0.0, -0.5])).with_gravity([0.0, -2.0]);
    let mut simulation = run(scene, 1.0);
    simulation.remove_wall(0).unwrap();
    simulation.advance_to(2.0).unwrap();
    assert_ball(&simulation, 0, [0.0, -1.0], [0.0, -2.0]);
}

#[test]
fn a_ball_on_cloth_stops_once_its_velocity_and_its_spin_are_zero() {
    let scene = row(&[(0.0, 0.0)]).with_cloth(Cloth::new(0.2, 0.05)).with_shot(Shot::new(3.0, 0.0));
    let mut simulation = run(scene, 1.0);
    let place = simulation.ball(0).unwrap().position.0;
    simulation.set_velocity(0, [0.0; 2]).unwrap();
    assert!(!simulation.is_at_rest());
    simulation.apply(Command::SetSpin { ball: 0, spin: Vector::zero() }).unwrap();
    simulation.advance_to(9.0).unwrap();
    assert_ball(&simulation, 0, place, [0.0; 2]);
}

#[test]
fn a_state_whose_balls_share_a_centre_is_refused() {
    let mut state = run(row(&[(0.0, 1.0), (5.0, 1.0)]), 1.0).state();
    state.scene.balls[1].position = state.scene.balls[0].position;
    assert!(Simulation::restore(state).unwrap_err().to_string().contains("same centre"));
}

#[test]
fn a_decimal_beyond_the_range_of_f64_is_out_of_range() {
    for (mass, rule) in [("1e400", "no larger"), ("1e-400", "no smaller"), ("-1e-400", "above 0")] {
        let ball = Ball::at([Decimal::zero(), Decimal::zero()]).with_mass(Decimal::parse(mass, 15).unwrap());
        let message = Simulation::new(Scene::new().with_ball(ball)).unwrap_err().to_string();
        assert!(message.contains(rule) && message.contains("400"), "{message}");
    }
}

#[test]
fn an_advance_that_would_cross_a_periodic_box_too_often_is_refused_and_changes_nothing() {
    let mut simulation =
        run(row(&[(1.0, 0.0)]).with_bounds(ohajiki::Bounds::periodic([-4.0; 2], [4.0; 2])), 1.0);
    simulation.set_velocity(0, [1e11, 0.0]).unwrap();
    let before = simulation.state();
    assert!(simulation.advance_to(2.0).unwrap_err().to_string().contains("periodic box"));
    assert_eq!(simulation.state(), before);
    simulation.advance_to(1.0 + 0.5f64.powi(20)).unwrap();
    assert_eq!(simulation.images().next(), Some([11921, 0]));
}
