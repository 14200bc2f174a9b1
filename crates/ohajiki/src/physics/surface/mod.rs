//! One piece of a wall, as the engine sees it.

mod gap;
mod meet;
mod near;
mod simple;

use super::drive::{ActiveWall, Drive};
use super::flight::Motion;
use super::material::Material;
use crate::number::Real;
use crate::record::Other;
use crate::scene::shape::geometry::{Form, Piece, Stretch};
use crate::scene::{Heat, Movement, Scene};
use crate::vector::Vector;

/// One smooth piece of a wall, a side of the box, or the rim of a pocket.
#[derive(Clone, Debug)]
pub(crate) struct Surface<T, const D: usize> {
    pub owner: Other,
    /// Whether its impulses count towards the pressure.
    pub bounds_room: bool,
    pub material: Material<T>,
    pub piece: Piece<T, D>,
    /// Whether it is a whole plane or a whole peg.
    is_simple: bool,
    /// The size of its coordinates, which sets the scale of their rounding.
    magnitude: T,
    /// How it moves in the present leg of the run.
    pub drive: Option<Box<Drive<T, D>>>,
    /// How far it can stray from its piece: a shake's amplitude, or infinity if it is endless and moves steadily.
    sweep: f64,
    pub heat: Option<Box<Heat<T>>>,
}

impl<T: Real, const D: usize> Surface<T, D> {
    /// All the surfaces of a scene: sides, then walls, then pockets. They move as they do just after `epoch`.
    pub fn all(scene: &Scene<T, D>, epoch: &T, rounding: &T) -> Vec<Self> {
        let mut all = Vec::with_capacity(2 * D + 4 * scene.walls.len() + scene.pockets.len());
        if let Some(bounds) = &scene.bounds {
            let own = [&bounds.restitution, &bounds.friction, &bounds.tangential_restitution];
            for side in scene.solid_sides() {
                let (corner, sign) = if side % 2 == 0 { (&bounds.min, 1) } else { (&bounds.max, -1) };
                let on_axis =
                    |value: T| Vector::from_fn(|k| if k == side / 2 { value.clone() } else { T::zero() });
                let piece = Piece::plane(on_axis(T::int(sign)), on_axis(corner[side / 2].clone()));
                let mut surface = Self::new(piece, Other::Side(side), true, Material::of(scene).with(own));
                surface.activate(&bounds.movement, &bounds.heat, epoch, rounding);
                all.push(surface);
            }
        }
        for (k, wall) in scene.walls.iter().enumerate() {
            let own = [&wall.restitution, &wall.friction, &wall.tangential_restitution];
            for piece in wall.shape.geometry().pieces() {
                let material = Material::of(scene).with(own);
                let mut surface = Self::new(piece, Other::Wall(k), wall.shape.bounds_room(), material);
                surface.activate(&wall.movement, &wall.heat, epoch, rounding);
                all.push(surface);
            }
        }
        for (k, pocket) in scene.pockets.iter().enumerate() {
            let rim = Piece::sphere(pocket.center.clone(), pocket.radius.clone(), false);
            all.push(Self::new(rim, Other::Pocket(k), false, Material::of(scene)));
        }
        all
    }

    /// A surface that is still and has no temperature.
    fn new(piece: Piece<T, D>, owner: Other, bounds_room: bool, material: Material<T>) -> Self {
        let length = piece.edges.as_ref().map_or_else(T::zero, |edges| edges[1].start.abs());
        let length = piece.stretch.as_ref().map_or(length, |it| it.flattest_radius(&piece.radius));
        let magnitude = piece.point.size() + &piece.radius + length;
        let is_simple = piece.edges.is_none()
            && piece.stretch.is_none()
            && !matches!((&piece.form, owner), (Form::Inside, _) | (_, Other::Pocket(_)));
        Self {
            owner,
            bounds_room,
            material,
            piece,
            is_simple,
            magnitude,
            drive: None,
            sweep: 0.0,
            heat: None,
        }
    }

    /// Gives it its shape's movement and heat.
    fn activate(&mut self, movement: &Movement<T, D>, heat: &Option<Heat<T>>, epoch: &T, rounding: &T) {
        if let Some(heat) = heat {
            // Heat gives the rebound, so the material only decides whether a ball can come to rest here. It can
            // at a temperature of 0, as on a wall of restitution 0, and at no other.
            (self.material.restitution, self.material.friction) =
                (T::int((!heat.temperature.is_zero()).into()), T::zero());
            self.heat = Some(Box::new(heat.clone()));
        }
        if movement.is_still() {
            return;
        }
        let place = self.piece.point.clone();
        self.drive = Drive::of(movement, &mut self.piece, epoch, rounding).map(Box::new);
        self.magnitude += (place - &self.piece.point).size();
        self.sweep = match (self.drive.as_deref(), self.extent()) {
            (Some(drive), None) if drive.travels => f64::INFINITY,
            (Some(Drive { sine: Some(sine), shakes: true, .. }), _) => {
                1.001 * sine.shake.amplitude.length().to_f64()
            }
            _ => 0.0,
        };
    }

    /// Its drive, if that changes where balls meet it.
    #[inline(always)]
    pub fn displacing_drive(&self) -> Option<&Drive<T, D>> {
        self.drive.as_deref().filter(|drive| drive.travels || drive.shakes)
    }

    /// Its drive, if that takes it steadily away from its [`extent`](Self::extent).
    pub fn steady_drive(&self) -> Option<&Drive<T, D>> {
        self.drive.as_deref().filter(|drive| drive.travels)
    }

    /// Whether it moves or has a temperature.
    #[inline(always)]
    pub fn is_active(&self) -> bool {
        self.drive.is_some() || self.heat.is_some()
    }

    /// Its velocity, shake and heat where `ball` touches it. `is_rough` says that there is friction between them.
    #[inline(never)]
    pub fn activity(&self, ball: &Motion<T, D>, is_rough: bool, gravity: &T) -> ActiveWall<T, D> {
        let heat = self.heat.as_deref().cloned();
        let Some(drive) = &self.drive else { return ActiveWall { heat, ..ActiveWall::still() } };
        let (mut velocity, mut shake) = (drive.velocity.clone(), None);
        if let (Some(sine), Some(swing)) = (&drive.sine, drive.swing(&ball.time)) {
            velocity += swing.velocity;
            shake = (drive.shakes || is_rough)
                .then(|| (swing.acceleration, sine.hop_scale(&ball.radius, gravity)));
        }
        ActiveWall { velocity, is_felt: drive.travels || drive.shakes || is_rough, shake, heat }
    }

    pub fn is_pocket(&self) -> bool {
        matches!(self.owner, Other::Pocket(_))
    }

    /// Whether balls may be behind it.
    pub fn is_thin(&self) -> bool {
        self.piece.edges.is_some()
    }

    /// Its stretch, if it is a cylinder or an ellipse. Planes are ruled out first, so that their code is compiled without it.
    #[inline(always)]
    fn stretch(&self) -> Option<&Stretch<T, D>> {
        if matches!(self.piece.form, Form::Flat(_)) { None } else { self.piece.stretch.as_deref() }
    }

    /// `vector` in the space in which its times of impact are found: see [`Stretch::undo`].
    #[inline]
    pub(super) fn squeezed(&self, vector: &Vector<T, D>) -> Vector<T, D> {
        self.stretch().map_or_else(|| vector.clone(), |stretch| stretch.undo(vector))
    }
}
