//! Growth to a packing, and to jamming.

use ohajiki::{Ball, Bounds, Compression, CompressionTarget, Error, Scene, Simulation, Wall};

use crate::support::random_box;

fn compress<const D: usize>(
    scene: Scene<f64, D>,
    target: CompressionTarget,
) -> Result<Compression<f64, D>, Error> {
    let mut compression = Compression::new(scene, target, 0.02)?;
    while !compression.step()? {}
    assert_eq!(Simulation::new(compression.scene())?.overlap().filter(|overlap| overlap.depth > 1e-12), None);
    Ok(compression)
}

#[test]
fn a_mixture_reaches_its_packing_in_proportion_and_at_its_temperature() {
    let scene = random_box::<3>(1, 60, 7.0).with_bounds(Bounds::periodic([0.0; 3], [7.0; 3]));
    let [before, after] = [scene.clone(), compress(scene, CompressionTarget::Packing(0.5)).unwrap().scene()]
        .map(|scene| Simulation::new(scene).unwrap());
    assert!((after.summary().packing.unwrap() - 0.5).abs() < 1e-13);
    assert!((after.summary().kinetic_energy / before.summary().kinetic_energy - 1.0).abs() < 1e-13);
    let growths: Vec<f64> =
        after.balls().zip(before.balls()).map(|(after, before)| after.radius / before.radius).collect();
    assert!(growths.iter().all(|growth| (growth / growths[0] - 1.0).abs() < 1e-13));
}

fn two_disks(bounds: Bounds) -> Scene {
    Scene::new()
        .with_bounds(bounds)
        .with_ball(Ball::at([0.2, 0.3]).with_radius(0.1))
        .with_ball(Ball::at([0.7, 0.6]).with_radius(0.1))
}

#[test]
fn two_disks_jam_on_the_diagonal_of_a_square() {
    let radius =
        |bounds| compress(two_disks(bounds), CompressionTarget::Jam).unwrap().scene().balls[0].radius;
    assert!((radius(Bounds::solid([0.0; 2], [1.0; 2])) - 1.0 / (2.0 + 2f64.sqrt())).abs() < 1e-6);
    assert!((radius(Bounds::periodic([0.0; 2], [1.0; 2])) - 0.125f64.sqrt()).abs() < 1e-6);
}

#[test]
fn two_disks_jam_across_a_round_container_and_can_still_move() {
    let scene = two_disks(Bounds::solid([-1.0; 2], [2.0; 2])).with_wall(Wall::container([0.5; 2], 0.6));
    let jammed = compress(scene, CompressionTarget::Jam).unwrap().scene();
    assert!((1e-12..1e-6).contains(&(0.3 - jammed.balls[0].radius)), "{jammed:?}");
}

#[test]
fn a_packing_beyond_jamming_is_refused() {
    let outcome = compress(two_disks(Bounds::solid([0.0; 2], [1.0; 2])), CompressionTarget::Packing(0.6));
    assert!(matches!(outcome, Err(Error::Invalid { key: "packing", .. })));
}
