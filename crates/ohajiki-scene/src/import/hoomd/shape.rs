//! The shape of a type of particle: <https://gsd.readthedocs.io/en/stable/shapes.html>.

use serde_json::Value;

use crate::error::Error;
use crate::import::message::quoted;

#[derive(Clone)]
pub(super) enum Shape {
    Undefined,
    Sphere {
        diameter: String,
    },
    /// No sphere, but a shape of this kind.
    Other(String),
}

impl Shape {
    pub fn of_radius(radius: &str) -> Result<Self, Error> {
        let fault =
            |_| Error::input(format!("the radius of a type is {}, which is not a number", quoted(radius)));
        radius.parse().map(Self::sphere).map_err(fault)
    }

    fn sphere(radius: f64) -> Self {
        Self::Sphere { diameter: (2.0 * radius).to_string() }
    }

    /// The shape that one row of `particles/type_shapes` defines.
    pub fn of_json(json: &str) -> Result<Self, Error> {
        if json.trim().is_empty() {
            return Ok(Self::Undefined);
        }
        let fault =
            || Error::input(format!("particles/type_shapes has {}, which defines no shape", quoted(json)));
        let shape: Value = serde_json::from_str(json).map_err(|_| fault())?;
        let Some(kind) = shape["type"].as_str() else { return Ok(Self::Undefined) };
        let size = |key: &str| shape[key].as_f64();
        let is_origin =
            |point: &Value| point.as_array().is_some_and(|xyz| xyz.iter().all(|x| x.as_f64() == Some(0.0)));
        let radius = match kind {
            "Sphere" | "Disk" => Some(size("diameter").ok_or_else(fault)? / 2.0),
            "Ellipsoid" => size("a").filter(|&a| size("b") == Some(a) && size("c") == Some(a)),
            // Among rounded polyhedra, a sphere is a rounded point.
            _ => size("rounding_radius").filter(|&radius| {
                radius > 0.0
                    && shape["vertices"].as_array().is_some_and(|vertices| vertices.iter().all(is_origin))
            }),
        };
        Ok(radius.map_or_else(|| Self::Other(kind.into()), Self::sphere))
    }
}
