//! The tables of a scene that hold no balls.

use ohajiki::{Bounds, Cloth, Guide, Pocket, Real, Scene, Shape, Shot, Thermostat, Vector, Wall};

use crate::error::Error;
use crate::numbers::Numbers;
use crate::tree::{Node, Value};
use crate::values::{self, Table};

const BOX_KEYS: &[&str] = &["min", "max", "periodic", "restitution", "friction"];

/// `[box]`, `[thermostat]` and `[cloth]`.
pub(crate) fn read_single<T: Real, const D: usize>(
    root: &Node,
    numbers: &Numbers<T>,
    scene: &mut Scene<T, D>,
) -> Result<(), Error> {
    if let Some(node) = root.get("box") {
        let table = numbers.table(node, "[box]", BOX_KEYS)?;
        // Without corners, the table adjusts the box of an imported file, once that has been read.
        if root.get("import").is_none() || node.get("min").or(node.get("max")).is_some() {
            let corner = |key| table.need::<Vector<T, D>>(key, Table::vector);
            scene.bounds = Some(Bounds::solid(corner("min")?, corner("max")?));
            read_sides(root, numbers, scene)?;
        }
    }
    if let Some(node) = root.get("thermostat") {
        let table = numbers.table(node, "[thermostat]", &["temperature", "rate", "seed"])?;
        let number = |key| Ok::<_, Error>(table.number(key)?.unwrap_or(T::int(1)));
        let seed = table.whole("seed")?.unwrap_or(0);
        scene.thermostat = Some(Thermostat::new(number("temperature")?, number("rate")?, seed));
    }
    if let Some(node) = root.get("cloth") {
        let table = numbers.table(node, "[cloth]", &["sliding", "rolling", "spin_decay", "g"])?;
        let cloth = scene.cloth.get_or_insert_with(Cloth::default);
        table.update(&mut cloth.sliding, "sliding", Table::number)?;
        table.update(&mut cloth.rolling, "rolling", Table::number)?;
        table.update(&mut cloth.spin_decay, "spin_decay", Table::number)?;
        table.update(&mut cloth.g, "g", Table::number)?;
    }
    Ok(())
}

/// What `[box]` says of the sides of the scene's box.
pub(crate) fn read_sides<T: Real, const D: usize>(
    root: &Node,
    numbers: &Numbers<T>,
    scene: &mut Scene<T, D>,
) -> Result<(), Error> {
    let Some(node) = root.get("box") else { return Ok(()) };
    let Some(bounds) = &mut scene.bounds else {
        return Err(node.fault("[box] needs `min` and `max`, since the imported file has no box: add them"));
    };
    let table = numbers.table(node, "[box]", BOX_KEYS)?;
    (bounds.restitution, bounds.friction) = (table.number("restitution")?, table.number("friction")?);
    let Some(periodic) = node.get("periodic") else { return Ok(()) };
    match &periodic.value {
        Value::List(flags) if flags.len() == D => {
            for (axis, flag) in bounds.periodic.iter_mut().zip(flags) {
                *axis = values::flag(flag, "periodic")?;
            }
        }
        Value::List(_) | Value::Table(_) => {
            return Err(
                periodic.fault(format!("periodic must be one flag, or one for each axis: {:?}", [true; D]))
            );
        }
        _ => bounds.periodic = [values::flag(periodic, "periodic")?; D],
    }
    Ok(())
}

/// `[[guide]]`, `[[pocket]]` and `[[shot]]`.
pub(crate) fn read_listed<T: Real, const D: usize>(
    root: &Node,
    numbers: &Numbers<T>,
    scene: &mut Scene<T, D>,
) -> Result<(), Error> {
    for node in root.all("guide") {
        let table = numbers.table(node, "[[guide]]", &["from", "to"])?;
        let end = |key| table.need::<Vector<T, D>>(key, Table::vector);
        scene.guides.push(Guide::new(end("from")?, end("to")?));
    }
    for node in root.all("pocket") {
        let table = numbers.table(node, "[[pocket]]", &["center", "radius"])?;
        let center: Vector<T, D> = table.need("center", Table::vector)?;
        scene.pockets.push(Pocket::new(center, table.need("radius", Table::number)?));
    }
    for node in root.all("shot") {
        let table = numbers.table(node, "[[shot]]", &["speed", "angle", "top", "side", "ball"])?;
        let mut shot = Shot::new(table.need("speed", Table::number)?, T::zero());
        table.update(&mut shot.angle, "angle", Table::number)?;
        table.update(&mut shot.top, "top", Table::number)?;
        table.update(&mut shot.side, "side", Table::number)?;
        table.update(&mut shot.ball, "ball", Table::whole)?;
        scene.shots.push(shot);
    }
    Ok(())
}

/// Adds each `[[wall]]`, `[[segment]]` and `[[circle]]` in the order of the text, and returns their tables.
pub(crate) fn read_walls<'a, T: Real, const D: usize>(
    root: &'a Node<'a>,
    numbers: &Numbers<T>,
    walls: &mut Vec<Wall<T, D>>,
    limit: usize,
) -> Result<Vec<&'a Node<'a>>, Error> {
    let kinds = ["wall", "segment", "circle"];
    let mut nodes: Vec<_> =
        kinds.iter().flat_map(|&kind| root.all(kind).iter().map(move |node| (kind, node))).collect();
    nodes.sort_by_key(|(_, node)| node.origin.order());
    let mut tables = Vec::new();
    for (kind, node) in nodes {
        let (title, keys): (_, &[_]) = match kind {
            "wall" => ("[[wall]]", &["normal", "point", "offset", "restitution", "friction"]),
            "segment" => ("[[segment]]", &["from", "to", "repeat", "restitution", "friction"]),
            _ => ("[[circle]]", &["center", "radius", "inside", "arc", "repeat", "restitution", "friction"]),
        };
        let table = numbers.table(node, title, keys)?;
        let mut wall = match kind {
            "wall" => half_space(&table)?,
            "segment" => Wall::new(Shape::Segment {
                from: table.need("from", Table::vector)?,
                to: table.need("to", Table::vector)?,
            }),
            _ => circle(&table)?,
        };
        (wall.restitution, wall.friction) = (table.number("restitution")?, table.number("friction")?);
        for shift in shifts(&table, walls.len(), limit, "shapes")? {
            walls.push(shifted(wall.clone(), &shift));
            tables.push(node);
        }
    }
    Ok(tables)
}

fn half_space<T: Real, const D: usize>(table: &Table<T>) -> Result<Wall<T, D>, Error> {
    let normal = table.need("normal", Table::vector)?;
    match (table.vector::<D>("point")?, table.number("offset")?) {
        (Some(point), None) => Ok(Wall::half_space(normal, point)),
        (None, Some(offset)) => Ok(Wall::new(Shape::HalfSpace { normal, offset })),
        (None, None) => {
            Err(table.fault("point", "[[wall]] needs `point` or `offset` to say where it is: add one"))
        }
        _ => Err(table.fault("offset", "[[wall]] has both `point` and `offset`: keep one")),
    }
}

fn circle<T: Real, const D: usize>(table: &Table<T>) -> Result<Wall<T, D>, Error> {
    let (center, radius) = (table.need("center", Table::vector)?, table.need("radius", Table::number)?);
    let inside = table.flag("inside")?.unwrap_or(false);
    Ok(Wall::new(match table.vector("arc")? {
        // An arc has two sides, so `inside` makes no difference to it.
        Some(Vector([from, to])) => Shape::Arc { center, radius, from, to },
        None => Shape::Circle { center, radius, inside },
    }))
}

fn shifted<T: Real, const D: usize>(mut wall: Wall<T, D>, shift: &Vector<T, D>) -> Wall<T, D> {
    match &mut wall.shape {
        Shape::Segment { from, to } => (*from, *to) = (&*from + shift, &*to + shift),
        Shape::Circle { center, .. } | Shape::Arc { center, .. } => *center = &*center + shift,
        _ => {}
    }
    wall
}

/// How far each copy that `repeat` asks for lies from the first. The first entry varies fastest.
///
/// With the `present` ones, there may be no more of these `things` than `limit`.
pub(crate) fn shifts<T: Real, const D: usize>(
    table: &Table<T>,
    present: usize,
    limit: usize,
    things: &str,
) -> Result<impl Iterator<Item = Vector<T, D>> + use<T, D>, Error> {
    let mut rows: Vec<(usize, Vector<T, D>)> = Vec::new();
    for node in table.node.all("repeat") {
        let row = table.numbers.table(node, "repeat", &["count", "step"])?;
        rows.push((row.need("count", Table::whole)?, row.need("step", Table::vector)?));
    }
    rows.retain(|row| row.0 != 1);
    let count = rows.iter().fold(1, |product: usize, row| product.saturating_mul(row.0));
    if present.saturating_add(count) > limit {
        return Err(table.fault("repeat", too_many(things, limit)));
    }
    Ok((0..count).map(move |mut rest| {
        rows.iter().fold(Vector::zero(), |shift, (count, step)| {
            let place = rest % count;
            rest /= count;
            shift + step * T::int(place as i64)
        })
    }))
}

pub(crate) fn too_many(things: &str, limit: usize) -> String {
    format!("the count of {things} is past the limit, which here is {limit}: use fewer")
}
