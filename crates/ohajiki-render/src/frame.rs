//! One instant of a film.

use ohajiki::{Ball, Bounds, Cloth, Guide, Pocket, Real, Scene, Shape, Simulation, Vector, Wall};

/// A place in space. In two dimensions z is 0.
pub(crate) type Point = [f64; 3];

/// What there is to see at one instant. Balls and walls may come and go between frames.
#[derive(Clone, Debug)]
pub struct Frame {
    pub(crate) time: f64,
    pub(crate) collisions: Option<u64>,
    pub(crate) dimensions: usize,
    pub(crate) balls: Vec<Ball<f64, 3>>,
    /// The scene without its balls.
    pub(crate) setting: Scene<f64, 3>,
}

impl Frame {
    /// `scene` as it is at `time`.
    pub fn new<T: Real, const D: usize>(time: f64, scene: &Scene<T, D>) -> Self {
        let mut setting = Scene::new().with_gravity(lift(&scene.gravity));
        setting.title.clone_from(&scene.title);
        setting.cloth = scene.cloth.as_ref().map(|_| Cloth::default());
        setting.bounds = scene.bounds.as_ref().map(|bounds| {
            let mut lifted = Bounds::solid(lift(&bounds.min), lift(&bounds.max));
            lifted.periodic[..D].copy_from_slice(&bounds.periodic);
            lifted
        });
        setting.walls = scene.walls.iter().map(lift_wall).collect();
        setting.guides =
            scene.guides.iter().map(|guide| Guide::new(lift(&guide.from), lift(&guide.to))).collect();
        setting.pockets =
            scene.pockets.iter().map(|hole| Pocket::new(lift(&hole.center), hole.radius.to_f64())).collect();
        Self {
            time,
            collisions: None,
            dimensions: D,
            balls: scene.balls.iter().map(lift_ball).collect(),
            setting,
        }
    }

    /// `simulation` as it is now.
    pub fn of<T: Real, const D: usize>(simulation: &Simulation<T, D>) -> Self {
        Self::new(simulation.time().to_f64(), &simulation.scene())
            .with_collisions(simulation.collision_count())
    }

    /// Sets the count of collisions so far, which lets the player step from one to the next.
    pub fn with_collisions(self, count: u64) -> Self {
        Self { collisions: Some(count), ..self }
    }

    /// The time on the scene's clock.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Whether the step between two points is a ball that left by a periodic side and came back by the other.
    pub(crate) fn wraps(&self, from: Point, to: Point) -> bool {
        self.setting.bounds.as_ref().is_some_and(|bounds| {
            (0..3).any(|k| bounds.periodic[k] && (to[k] - from[k]).abs() > bounds.widths()[k] / 2.0)
        })
    }
}

fn lift<T: Real, const D: usize>(vector: &Vector<T, D>) -> Vector<f64, 3> {
    Vector::from_fn(|k| vector.0.get(k).map_or(0.0, T::to_f64))
}

fn lift_ball<T: Real, const D: usize>(ball: &Ball<T, D>) -> Ball<f64, 3> {
    let mut lifted =
        Ball::at(lift(&ball.position)).with_velocity(lift(&ball.velocity)).with_spin(lift(&ball.spin));
    (lifted.radius, lifted.mass, lifted.pocketed) = (ball.radius.to_f64(), ball.mass.to_f64(), ball.pocketed);
    (lifted.name, lifted.color) = (ball.name.clone(), ball.color);
    lifted
}

/// A half-space gets a normal of length 1.
fn lift_wall<T: Real, const D: usize>(wall: &Wall<T, D>) -> Wall<f64, 3> {
    Wall::new(match wall.shape.map(T::to_f64, lift) {
        Shape::HalfSpace { normal, offset } => {
            Shape::HalfSpace { normal: normal / normal.length(), offset: offset / normal.length() }
        }
        shape => shape,
    })
}
