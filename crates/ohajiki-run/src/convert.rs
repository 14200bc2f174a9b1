//! Scenes and commands in another number type or dimension. A missing z is zero, and a spare one is dropped.

use ohajiki::{Ball, Bounds, Cloth, Command, Guide, Pocket, Real, Scene, Shot, Thermostat, Vector, Wall};

/// Converts by this function of each number.
pub(crate) struct Convert<F>(pub F);

impl<F> Convert<F> {
    fn vector<T, U: Real, const D: usize, const E: usize>(&self, vector: &Vector<T, D>) -> Vector<U, E>
    where
        F: Fn(&T) -> U,
    {
        Vector::from_fn(|k| vector.0.get(k).map_or_else(U::zero, &self.0))
    }

    pub fn ball<T, U: Real, const D: usize, const E: usize>(&self, ball: Ball<T, D>) -> Ball<U, E>
    where
        F: Fn(&T) -> U,
    {
        let mut new = Ball::at(self.vector(&ball.position));
        (new.velocity, new.spin) = (self.vector(&ball.velocity), self.vector(&ball.spin));
        (new.radius, new.mass) = (self.0(&ball.radius), self.0(&ball.mass));
        (new.pocketed, new.name, new.color) = (ball.pocketed, ball.name, ball.color);
        new
    }

    fn wall<T, U: Real, const D: usize, const E: usize>(&self, wall: &Wall<T, D>) -> Wall<U, E>
    where
        F: Fn(&T) -> U,
    {
        let number = &self.0;
        let mut new = Wall::new(wall.shape.map(number, |vector| self.vector(vector)));
        (new.restitution, new.friction) =
            (wall.restitution.as_ref().map(number), wall.friction.as_ref().map(number));
        new
    }

    fn shot<T, U: Real>(&self, shot: &Shot<T>) -> Shot<U>
    where
        F: Fn(&T) -> U,
    {
        let [speed, angle, top, side] = [&shot.speed, &shot.angle, &shot.top, &shot.side].map(&self.0);
        Shot::new(speed, angle).with_tip(top, side).with_ball(shot.ball)
    }

    /// All of a scene but its balls.
    pub fn setting<T, U: Real, const D: usize, const E: usize>(&self, scene: &Scene<T, D>) -> Scene<U, E>
    where
        F: Fn(&T) -> U,
    {
        let (number, vector) = (&self.0, |vector| self.vector(vector));
        let mut new =
            Scene::new().with_restitution(number(&scene.restitution)).with_gravity(vector(&scene.gravity));
        (new.title, new.impact) = (scene.title.clone(), scene.impact);
        (new.friction, new.least_rebound) = (number(&scene.friction), number(&scene.least_rebound));
        new.bounds = scene.bounds.as_ref().map(|bounds| {
            let mut new = Bounds::solid(vector(&bounds.min), vector(&bounds.max));
            new.periodic = std::array::from_fn(|k| bounds.periodic.get(k) == Some(&true));
            new.restitution = bounds.restitution.as_ref().map(number);
            new.friction = bounds.friction.as_ref().map(number);
            new
        });
        new.thermostat = (scene.thermostat.as_ref())
            .map(|bath| Thermostat::new(number(&bath.temperature), number(&bath.rate), bath.seed));
        new.cloth = scene.cloth.as_ref().map(|cloth| {
            let mut new = Cloth::default();
            [new.sliding, new.rolling, new.spin_decay, new.g] =
                [&cloth.sliding, &cloth.rolling, &cloth.spin_decay, &cloth.g].map(number);
            new
        });
        new.walls = scene.walls.iter().map(|wall| self.wall(wall)).collect();
        new.guides =
            scene.guides.iter().map(|guide| Guide::new(vector(&guide.from), vector(&guide.to))).collect();
        new.pockets = scene
            .pockets
            .iter()
            .map(|hole| Pocket::new(vector(&hole.center), number(&hole.radius)))
            .collect();
        new.shots = scene.shots.iter().map(|shot| self.shot(shot)).collect();
        new
    }

    pub fn command<T, U: Real, const D: usize, const E: usize>(&self, command: Command<T, D>) -> Command<U, E>
    where
        F: Fn(&T) -> U,
    {
        match command {
            Command::Push { ball, impulse } => Command::Push { ball, impulse: self.vector(&impulse) },
            Command::SetVelocity { ball, velocity } => {
                Command::SetVelocity { ball, velocity: self.vector(&velocity) }
            }
            Command::SetSpin { ball, spin } => Command::SetSpin { ball, spin: self.vector(&spin) },
            Command::Move { ball, position } => Command::Move { ball, position: self.vector(&position) },
            Command::AddBall(ball) => Command::AddBall(self.ball(ball)),
            Command::RemoveBall(ball) => Command::RemoveBall(ball),
            Command::AddWall(wall) => Command::AddWall(self.wall(&wall)),
            Command::RemoveWall(wall) => Command::RemoveWall(wall),
            Command::ScaleVelocities(factor) => Command::ScaleVelocities(self.0(&factor)),
            Command::Strike(shot) => Command::Strike(self.shot(&shot)),
            _ => unreachable!("every command is converted"),
        }
    }
}
