use std::ops::ControlFlow;

use ohajiki::{Ball, Budget, Command, Other, Scene, Stop, Wall};

use crate::{Arithmetic, Error, Observer, Plan, Progress, Run, Source, Stopped};

fn example(name: &str) -> Source {
    Source::open(name).unwrap()
}

#[test]
fn a_clone_and_a_checkpoint_go_on_as_the_run_does() {
    for arithmetic in [Arithmetic::F64, Arithmetic::Decimal(20)] {
        let mut run = Run::start(&example("table-unequal").with_arithmetic(arithmetic)).unwrap();
        run.advance(&7.3.into(), Budget::default()).unwrap();
        let [a, b, c] =
            [run.clone(), Run::from_checkpoint(&run.to_checkpoint()).unwrap(), run].map(|mut run| {
                run.advance(&200.0.into(), Budget::default()).unwrap();
                run.to_checkpoint()
            });
        assert!(a == c && b == c);
    }
}

#[test]
fn the_next_impact_comes_at_its_time_with_its_contacts() {
    let mut run = Run::start(&example("oblique").with_arithmetic(Arithmetic::Decimal(40))).unwrap();
    let one = Budget::default().with_collisions(1).with_record(true);
    assert_eq!(run.advance(&1.0.into(), one).unwrap(), Stop::Until);
    assert_eq!(run.advance(&9.0.into(), one).unwrap(), Stop::Collisions);
    let contacts: Vec<_> =
        run.collisions().map(|event| (event.time.to_f64(), event.ball, event.other)).collect();
    assert_eq!(contacts, [(2.0, 0, Other::Ball(1))]);
}

#[test]
fn a_scene_built_in_code_keeps_its_parts_and_takes_commands() {
    let scene = Scene::new()
        .with_wall(Wall::half_space([0.0, 0.0, 1.0], [0.0, 0.0, -5.0]).with_restitution(0.5))
        .with_ball(Ball::at([0.1, 0.2, 0.3]).with_mass(2.0).with_name("one"));
    let mut run = Run::start(&Source::from_scene(&scene).with_arithmetic(Arithmetic::Decimal(30))).unwrap();
    assert_eq!(run.scene::<3>(), scene);
    assert!(run.apply(Command::Push { ball: 0, impulse: [1.0, 0.0].into() }).is_err());
    run.apply(Command::Push { ball: 0, impulse: [0.4, 0.0, 0.0].into() }).unwrap();
    run.advance(&1.0.into(), Budget::default()).unwrap();
    assert_eq!(run.balls::<2>().next().unwrap().position, [0.3, 0.2]);
}

#[test]
fn text_from_elsewhere_reads_no_file_and_keeps_to_its_limit() {
    let import = Source::from_text("page", "\n[import]\nfile = 'Cargo.toml'");
    let error = Run::start(&import).unwrap_err();
    assert!(error.cause().contains("may not read") && error.line() == Some(2), "{error}");
    assert!(Run::start(&example("gas").with_max_balls(999)).unwrap_err().cause().contains("999"));
    assert_eq!(Run::start(&example("rack").with_max_balls(16)).unwrap().ball_count(), 16);
}

#[derive(Default)]
struct Counter {
    samples: Vec<f64>,
    collisions: usize,
}

impl Observer for Counter {
    fn pause(&mut self, _: &Progress) -> ControlFlow<()> {
        if self.collisions > 100 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn sample(&mut self, run: &Run) -> Result<(), Error> {
        self.samples.push(run.time().to_f64());
        Ok(())
    }

    fn wants_collisions(&self) -> bool {
        true
    }

    fn collisions(&mut self, run: &Run) -> Result<(), Error> {
        self.collisions += run.collisions().len();
        Ok(())
    }
}

#[test]
fn an_observer_sees_each_sample_and_collision_once_and_can_stop_the_run() {
    let (mut run, mut counter, mut plan) =
        (Run::start(&example("cradle")).unwrap(), Counter::default(), Plan::default());
    for until in ["2", "4"] {
        (plan.until, plan.every) = (Some(until.into()), Some("1".into()));
        assert_eq!(plan.drive(&mut run, &mut counter).unwrap(), Stopped::Until);
    }
    assert_eq!((&counter.samples[..], counter.collisions), (&[0.0, 1.0, 2.0, 3.0, 4.0][..], 6));
    (plan.until, plan.every) = (Some("1e12".into()), None);
    assert_eq!(plan.drive(&mut run, &mut counter).unwrap(), Stopped::Interrupt);
    assert_eq!(counter.collisions as u64, run.collision_count());
}
