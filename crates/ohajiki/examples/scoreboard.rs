//! A game's rules as a fold over collisions.
//!
//! Two players shoot at a nine-ball rack. A ball that drops scores its number, and a player who scores
//! goes on. It is a foul, worth nothing, to miss the lowest ball or to pot the cue ball.

use ohajiki::signal::{Driver, Update, Wire, every, map, scan, simulate};
use ohajiki::{Collision, Command, Error, Other, Rack, Shot, Simulation, Table};

/// Long enough for any shot to come to rest.
const TURN: f64 = 30.0;

enum Event {
    Contact(Collision),
    /// The last shot is over, and the next must hit this ball first.
    NextShot(Option<usize>),
}

#[derive(Clone, Default)]
struct Score {
    points: [usize; 2],
    player: usize,
    target: Option<usize>,
    first_hit: Option<usize>,
    potted: Vec<usize>,
}

fn referee(score: &mut Score, event: Event) {
    match event {
        Event::Contact(Collision { ball, other: Other::Pocket(_), .. }) => score.potted.push(ball),
        Event::Contact(Collision { ball: 0, other: Other::Ball(hit), .. }) => {
            _ = score.first_hit.get_or_insert(hit)
        }
        Event::Contact(_) => {}
        Event::NextShot(target) => {
            let is_fair = score.first_hit == score.target && !score.potted.contains(&0);
            let gain = if is_fair { score.potted.iter().sum() } else { 0 };
            score.points[score.player] += gain;
            let player = if gain == 0 && score.target.is_some() { 1 - score.player } else { score.player };
            *score = Score { points: score.points, player, target, ..Score::default() };
        }
    }
}

fn lowest_ball(table: &Update) -> Option<usize> {
    table.balls().enumerate().skip(1).find(|(_, ball)| !ball.pocketed).map(|(number, _)| number)
}

/// Both players hit hard, straight at the lowest ball.
fn stroke(table: &Update) -> Option<Vec<Command>> {
    let (cue, target) = (table.ball(0)?, table.ball(lowest_ball(table)?)?);
    let position = if cue.pocketed { [0.5, 0.5].into() } else { cue.position };
    let aim = target.position - position;
    let shot = Shot::new(8.0, libm::atan2(aim[1], aim[0]).to_degrees());
    Some(vec![Command::Move { ball: 0, position }, Command::Strike(shot)])
}

fn main() -> Result<(), Error> {
    let mut scene = Table::Pool7Ft.scene();
    scene.balls = Table::Pool7Ft.rack(Rack::NineBall);

    let players = every(TURN).snapshot(|_, table| stroke(table)).map_events(Option::unwrap_or_default);
    let table = map(|((), commands)| commands).then(simulate(Simulation::new(scene)?));
    let game = table.then(Wire::identity().fanout(players)).feedback();

    let contacts = map(|table: Update| table.collisions().iter().cloned().map(Event::Contact).collect());
    let events = contacts.merge(every(TURN).snapshot(|_, table| Event::NextShot(lowest_ball(table))));
    let mut driver = Driver::new(game.then(events).then(scan(Score::default(), referee)));

    for shot in 1..=20 {
        let Score { points: [a, b], player, .. } = driver.advance(f64::from(shot + 1) * TURN)?;
        println!("after shot {shot:2}: A {a:2}, B {b:2}; {} to play", ["A", "B"][player]);
    }
    Ok(())
}
