//! The counts and the box at the top of a data file.

use crate::error::Error;
use crate::import::lines::Lines;
use crate::import::message::quoted;
use crate::import::particles::within_limit;
use crate::import::side::{Side, cell, check_tilts, length};

#[derive(Default)]
pub(super) struct Header {
    pub count: Option<usize>,
    pub has_bonds: bool,
    pub has_bond_types: bool,
    sides: [Option<Side>; 3],
    /// xy, xz and yz, with their line.
    tilts: Option<([String; 3], usize)>,
    /// The box in its general form, which need not be tilted.
    edges: [Option<[String; 3]>; 3],
    origin: Option<[String; 3]>,
}

impl Header {
    /// Takes in a line, if it is one that matters.
    pub fn add(&mut self, words: &[&str], line: usize) -> Result<(), Error> {
        let vector = || Some([0, 1, 2].map(|k| words[k].to_owned()));
        match *words {
            [count, "atoms"] => {
                let fault = |_| Error::input(format!("the count of atoms is {}", quoted(count)));
                self.count = Some(within_limit(count.parse().map_err(fault)?)?);
            }
            [count, "bonds"] => self.has_bonds = count != "0",
            [count, "bond", "types"] => self.has_bond_types = count != "0",
            [count, shapes @ ("ellipsoids" | "lines" | "triangles" | "bodies")] if count != "0" => {
                return Err(Error::input(format!(
                    "the file has {shapes}, but only spheres can be simulated"
                )));
            }
            [min, max, low @ ("xlo" | "ylo" | "zlo"), _] => {
                self.sides[usize::from(low.as_bytes()[0] - b'x')] =
                    Some(Side::between(length(min)?, length(max)?));
            }
            [_, _, _, "xy", "xz", "yz"] => self.tilts = vector().map(|tilts| (tilts, line)),
            [.., "xy", "xz", "yz"] => return Err(Error::input("xy xz yz needs three numbers before it")),
            [_, _, _, "abc", "origin"] => self.origin = vector(),
            [_, _, _, edge @ ("avec" | "bvec" | "cvec")] => {
                self.edges[usize::from(edge.as_bytes()[0] - b'a')] = vector();
            }
            _ => {}
        }
        Ok(())
    }

    pub fn count(&self, lines: &Lines) -> Result<usize, Error> {
        self.count
            .ok_or_else(|| lines.fault("the count is missing: put a title first, then a line \"N atoms\""))
    }

    pub fn sides(self) -> Result<Vec<Side>, Error> {
        if self.edges.iter().any(Option::is_some) {
            // A 2D file need not give cvec.
            let axes = if self.edges[2].is_some() { 3 } else { 2 };
            let edges: Vec<_> =
                self.edges.iter().flatten().flat_map(|edge| &edge[..axes]).map(String::as_str).collect();
            let origin =
                self.origin.as_ref().map_or(["0"; 3], |origin| origin.each_ref().map(String::as_str));
            return cell(&edges, &origin, "triclinic, with avec, bvec and cvec");
        }
        let sides: Vec<_> = self.sides.into_iter().map_while(|side| side).collect();
        if let Some((tilts, line)) = self.tilts {
            check_tilts(&tilts, &sides).map_err(|error| error.at_line(line))?;
        }
        Ok(sides)
    }
}
