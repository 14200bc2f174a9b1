//! A document, read in one arithmetic.

use ohajiki::{ImpactRule, Place, Scene};

use super::numbers::Numbers;
use super::tree::{Node, spells};
use super::values::Table;
use super::{Defaults, Document, TABLES, TOP_KEYS, parts, preset};
use crate::error::Error;
use crate::import::Particles;
use crate::number::Scalar;

/// The most that the count of balls or shapes, times the count of digits, may be. It bounds memory.
const MAX_TOTAL_DIGITS: usize = 1_000_000_000;
const MAX_WALLS: usize = 1_000_000;

/// What a scene file says.
pub(crate) struct Reading<'a, T, const D: usize> {
    pub scene: Scene<T, D>,
    pub defaults: Defaults,
    pub dt: T,
    pub places: Places<'a>,
}

/// Which table each part of a scene came from.
pub(crate) struct Places<'a> {
    pub(super) document: &'a Document<'a>,
    pub(super) import: Option<&'a Particles>,
    /// How many balls and pockets `[table]` made. They come first.
    racked: usize,
    table_pockets: usize,
    /// For each `[[ball]]`, the number after its last ball.
    pub(super) ball_ends: Vec<usize>,
    /// The numbers of the imported balls. The gas follows them.
    pub(super) imported: std::ops::Range<usize>,
    /// The table of each of the last walls, out of `wall_count`.
    walls: Vec<&'a Node<'a>>,
    wall_count: usize,
}

impl<'a> Document<'a> {
    pub fn read<T: Scalar, const D: usize>(
        &'a self,
        import: Option<&'a Particles>,
    ) -> Result<Reading<'a, T, D>, Error> {
        let (root, method, arithmetic) = (&self.root, self.method()?, self.arithmetic()?);
        let digits = arithmetic.digits();
        let numbers = Numbers::<T>::new(root.get("parameters"), digits)?;
        let top = numbers.table(root, "a scene", &[TOP_KEYS, TABLES].concat())?;
        let room = MAX_TOTAL_DIGITS / digits as usize;

        let (preset, mut scene) = preset::read::<T, D>(root, &numbers)?;
        let (racked, table_pockets) = (scene.balls.len(), scene.pockets.len());
        // The engine works at the greatest precision that it finds, even if every value is a default.
        scene.restitution = scene.restitution.with_digits(digits);
        scene.title = top.text("title")?.unwrap_or_default().into();
        top.update(&mut scene.restitution, "restitution", Table::number)?;
        top.update(&mut scene.friction, "friction", Table::number)?;
        top.update(&mut scene.gravity, "gravity", Table::vector)?;
        top.update(&mut scene.least_rebound, "least_rebound", Table::number)?;
        let rules = [("simultaneous", ImpactRule::Simultaneous), ("sequential", ImpactRule::Sequential)];
        scene.impact = top.word("impact", &rules)?.unwrap_or_default();
        parts::read_single(root, &numbers, &mut scene)?;
        parts::read_listed(root, &numbers, &mut scene)?;
        let walls = parts::read_walls(root, &numbers, &mut scene.walls, room.min(MAX_WALLS))?;

        let wall_count = scene.walls.len();
        let mut places = Places {
            document: self,
            import,
            racked,
            table_pockets,
            ball_ends: Vec::new(),
            imported: 0..0,
            walls,
            wall_count,
        };
        places.read_balls(&numbers, preset, &mut scene, room.min(self.source.max_balls))?;

        let duration = top.number("duration")?.filter(|duration| *duration != T::infinity());
        if duration.as_ref().is_some_and(|duration| *duration < T::zero()) {
            return Err(top.fault("duration", "duration must be 0 or more"));
        }
        let dt = top.number("dt")?.unwrap_or_else(|| T::from_f64(0.1, digits));
        if dt <= T::zero() || !dt.is_finite() {
            return Err(
                top.fault("dt", format!("dt is {dt}, but a step must be finite and above 0: try 0.1"))
            );
        }
        numbers.check_all_used()?;
        let defaults = Defaults { duration: duration.map(T::into), method, arithmetic, dt: dt.erased() };
        Ok(Reading { scene, defaults, dt, places })
    }
}

impl Places<'_> {
    /// Points an error of the engine at the line, or the option, that caused it.
    pub fn blame(&self, error: ohajiki::Error) -> Error {
        let ohajiki::Error::Invalid { place, key, message, .. } = error else { return error.into() };
        let root = &self.document.root;
        let table = match place {
            Place::Ball(k) => {
                let mut edits = self.document.edits.iter().rev();
                if let Some(edit) = edits.find(|edit| edit.ball.parse() == Ok(k) && spells(edit.path[0], key))
                {
                    return edit.value.fault(message);
                }
                if let Some(import) = self.import.filter(|_| self.imported.contains(&k)) {
                    return import.locate(k - self.imported.start, message);
                }
                let listed = root.all("ball").get(self.ball_ends.partition_point(|&end| end <= k));
                if k < self.racked { root.get("table") } else { listed.or(root.get("gas")) }
            }
            Place::Wall(k) => {
                (k + self.walls.len()).checked_sub(self.wall_count).and_then(|k| self.walls.get(k).copied())
            }
            Place::Species(k) => {
                let gas = root.get("gas");
                gas.and_then(|gas| gas.all("species").get(k))
                    .filter(|species| species.get(key).is_some())
                    .or(gas)
            }
            Place::Guide(k) => root.all("guide").get(k),
            Place::Pocket(k) => k.checked_sub(self.table_pockets).and_then(|k| root.all("pocket").get(k)),
            Place::Shot(k) => root.all("shot").get(k),
            Place::Gas => root.get("gas"),
            Place::Bounds => root.get("box"),
            Place::Cloth => root.get("cloth"),
            Place::Thermostat => root.get("thermostat"),
            _ => None,
        };
        match table.or(root.get("table").filter(|_| place != Place::Scene)).unwrap_or(root).opened() {
            Ok(table) => {
                let node = table.get(key).unwrap_or(&table);
                node.option_within().unwrap_or(node).fault(message)
            }
            Err(error) => error,
        }
    }
}
