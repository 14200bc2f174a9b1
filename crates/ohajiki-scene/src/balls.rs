//! A scene's balls, in the order of their numbers: a rack, `[[ball]]`, then `[import]`, then `[gas]`.

use std::ops::Range;
use std::sync::Arc;

use ohajiki::{Ball, Gas, Scene, Species, Vector};

use crate::error::Error;
use crate::import;
use crate::keys::{BALL_KEYS, GAS_KEYS, IMPORT_KEYS, SPECIES_KEYS};
use crate::number::Scalar;
use crate::numbers::Numbers;
use crate::overrides::{self, BallEdit};
use crate::parts::{self, too_many};
use crate::places::Places;
use crate::tree::Node;
use crate::values::Table;
use crate::write;

impl Places<'_> {
    /// Adds every ball to `scene`, up to `limit` of them, and notes where each came from.
    pub(crate) fn read_balls<T: Scalar, const D: usize>(
        &mut self,
        numbers: &Numbers<T>,
        preset: Option<ohajiki::Table>,
        scene: &mut Scene<T, D>,
        limit: usize,
    ) -> Result<(), Error> {
        let root = &self.document.root;
        for node in root.all("ball") {
            let node = node.opened()?;
            let table = numbers.table(&node, "[[ball]]", BALL_KEYS)?;
            let ball = read_ball(&table, preset)?;
            for shift in parts::shifts(&table, scene.balls.len(), limit, "balls")? {
                let mut copy = ball.clone();
                copy.position += shift;
                scene.balls.push(copy);
            }
            self.ball_ends.push(scene.balls.len());
        }

        let first = scene.balls.len();
        if let Some((import, node)) = self.import.zip(root.get("import")) {
            let table = numbers.table(node, "[import]", IMPORT_KEYS)?;
            let defaults = import::Defaults {
                radius: table.number("radius")?,
                mass: table.number("mass")?,
                temperature: table.number("temperature")?,
                seed: table.whole("seed")?.unwrap_or(0),
            };
            import.add_to(scene, &defaults, numbers.digits)?;
            parts::read_sides(root, numbers, scene)?;
            if scene.balls.len() > limit {
                return Err(table.fault("file", too_many("balls", limit)));
            }
        }
        self.imported = first..scene.balls.len();

        // Edits come before the gas, which has to fill the room that the edited balls leave.
        let edits = &self.document.edits;
        let mut found = vec![false; edits.len()];
        let mut edit_all = |scene: &mut Scene<T, D>, among: Range<usize>| {
            edits.iter().zip(&mut found).try_for_each(|(edit, found)| {
                edit.apply(numbers, &mut scene.balls, among.clone()).map(|applied| *found |= applied)
            })
        };
        edit_all(scene, 0..self.imported.end)?;
        if let Some(node) = root.get("gas") {
            let table = numbers.table(node, "[gas]", GAS_KEYS)?;
            let gas = read_gas(&table)?;
            if gas.species.iter().fold(scene.balls.len(), |sum, species| sum.saturating_add(species.count))
                > limit
            {
                return Err(table.fault("count", too_many("balls", limit)));
            }
            gas.fill(scene).map_err(|error| self.blame(error))?;
            edit_all(scene, self.imported.end..scene.balls.len())?;
        }
        match edits.iter().zip(found).find(|(_, found)| !found) {
            Some((edit, _)) => Err(edit.missing(&scene.balls)),
            None => Ok(()),
        }
    }
}

fn read_ball<T: Scalar, const D: usize>(
    table: &Table<T>,
    preset: Option<ohajiki::Table>,
) -> Result<Ball<T, D>, Error> {
    let position: Vector<T, D> = table.need("position", Table::vector)?;
    let mut ball = match preset {
        Some(preset) => preset.ball(position),
        None => Ball::at(position),
    };
    table.update(&mut ball.velocity, "velocity", Table::vector)?;
    table.update(&mut ball.radius, "radius", Table::number)?;
    table.update(&mut ball.mass, "mass", Table::number)?;
    table.update(&mut ball.spin, "spin", Table::vector)?;
    table.update(&mut ball.pocketed, "pocketed", Table::flag)?;
    (ball.name, ball.color) = (name(table)?, table.color("color")?);
    Ok(ball)
}

fn name<T: Scalar>(table: &Table<T>) -> Result<Option<Arc<str>>, Error> {
    Ok(table.text("name")?.filter(|name| !name.is_empty()).map(Arc::from))
}

fn read_gas<T: Scalar, const D: usize>(table: &Table<T>) -> Result<Gas<T, D>, Error> {
    let common = read_species(table, Species::new(0))?;
    let mut all = Vec::new();
    for node in table.node.all("species") {
        let table = table.numbers.table(node, "[[gas.species]]", SPECIES_KEYS)?;
        let mut species = read_species(&table, common.clone())?;
        species.count = table.need("count", Table::whole)?;
        all.push(species);
    }
    if all.is_empty() {
        all.push(common);
        all[0].count = table.need("count", Table::whole)?;
    }
    let total = all.iter().fold(0, |sum: usize, species| sum.saturating_add(species.count));
    if table.whole("count")?.is_some_and(|count: usize| count != total) {
        return Err(table.fault("count", format!("the species' counts add up to {total}: remove this count")));
    }
    let mut gas = Gas::new(all);
    table.update(&mut gas.seed, "seed", Table::whole)?;
    gas.packing = table.number("packing")?;
    Ok(gas)
}

/// `species`, with the values that `table` gives.
fn read_species<T: Scalar, const D: usize>(
    table: &Table<T>,
    mut species: Species<T, D>,
) -> Result<Species<T, D>, Error> {
    table.update(&mut species.radius, "radius", Table::number)?;
    table.update(&mut species.spread, "spread", Table::number)?;
    table.update(&mut species.mass, "mass", Table::number)?;
    table.update(&mut species.temperature, "temperature", Table::number)?;
    species.name = name(table)?.or(species.name);
    species.color = table.color("color")?.or(species.color);
    species.min = table.vector("min")?.or(species.min);
    species.max = table.vector("max")?.or(species.max);
    Ok(species)
}

impl BallEdit<'_> {
    /// Changes the balls that it is for, `among` these, and says whether there were any.
    fn apply<T: Scalar, const D: usize>(
        &self,
        numbers: &Numbers<T>,
        balls: &mut [Ball<T, D>],
        among: Range<usize>,
    ) -> Result<bool, Error> {
        let is_named =
            |ball: &Ball<T, D>| ball.name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(self.ball));
        let chosen: Vec<usize> = match self.ball.parse() {
            Ok(k) => Vec::from_iter(among.contains(&k).then_some(k)),
            Err(_) => among.filter(|&k| is_named(&balls[k])).collect(),
        };
        for &k in &chosen {
            let text = write::BallKeys(&balls[k]).to_string();
            let mut node = Node::of_lines(&text, self.value.origin)?;
            overrides::set(&mut node, "a ball", &self.path, &self.value)?;
            balls[k] = read_ball(&numbers.table(&node, "a ball", BALL_KEYS)?, None)?;
        }
        Ok(!chosen.is_empty())
    }

    fn missing<T, const D: usize>(&self, balls: &[Ball<T, D>]) -> Error {
        let names = balls.iter().filter_map(|ball| ball.name.as_deref()).take(1000);
        let remedy = crate::spelling::hint(self.ball, names)
            .unwrap_or_else(|| format!("give a name, or a number below {}", balls.len()));
        self.value.fault(format!("there is no ball `{}`: {remedy}", self.ball))
    }
}
