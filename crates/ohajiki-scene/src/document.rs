//! A scene's tree with its overrides applied, and what can be read from it without choosing an arithmetic.

use std::path::PathBuf;
use std::str::FromStr;

use crate::choice::{Arithmetic, Method};
use crate::error::Error;
use crate::import::Particles;
use crate::keys::{FORMAT, GAS_KEYS, IMPORT_KEYS, TABLES, TOP_KEYS};
use crate::numbers::Numbers;
use crate::overrides::BallEdit;
use crate::shapes::SHAPE_TABLES;
use crate::source::Source;
use crate::tree::{Node, Value};
use crate::values;

/// Every key at the top of a scene.
pub(crate) fn scene_keys() -> Vec<&'static str> {
    TOP_KEYS.iter().chain(TABLES).copied().chain(SHAPE_TABLES.iter().map(|table| table.name)).collect()
}

/// A scene's tree with its overrides applied, before an arithmetic is chosen.
pub struct Document<'a> {
    pub(crate) source: &'a Source,
    pub(crate) root: Node<'a>,
    pub(crate) edits: Vec<BallEdit<'a>>,
}

impl<'a> Document<'a> {
    /// Parses the text, and applies the overrides.
    pub fn parse(source: &'a Source) -> Result<Self, Error> {
        let mut root = Node::parse(source)?;
        let mut edits = Vec::new();
        for change in &source.overrides {
            edits.extend(change.apply(&mut root)?);
        }
        // A later format has keys that this release lacks, so its version is the fault to name.
        if let Some(format) = root.get("format")
            && values::text(format, "format").ok().and_then(|text| text.parse().ok())
                != Some(f64::from(FORMAT))
        {
            return Err(format
                .fault(format!("this release reads format {FORMAT}: update ohajiki to read a later one")));
        }
        root.check_keys("a scene", &scene_keys())?;
        Ok(Self { source, root, edits })
    }

    /// The method that it asks for.
    pub fn method(&self) -> Result<Method, Error> {
        self.choice("method")
    }

    /// The arithmetic that it asks for.
    pub fn arithmetic(&self) -> Result<Arithmetic, Error> {
        self.choice("arithmetic")
    }

    fn choice<C: FromStr<Err = Error> + Default>(&self, key: &str) -> Result<C, Error> {
        let Some(node) = self.root.get(key) else { return Ok(C::default()) };
        values::text(node, key)?.parse().map_err(|error| node.origin.blame(error))
    }

    /// Opens the file that `[import]` names.
    pub fn import(&self) -> Result<Option<Particles>, Error> {
        let Some(node) = self.root.get("import") else { return Ok(None) };
        let numbers = Numbers::<f64>::new(self.root.get("parameters"), 0)?;
        let table = numbers.table(node, "[import]", IMPORT_KEYS)?;
        if self.source.folder.is_none() && self.source.given_files.is_empty() {
            return Err(node.fault("this scene may not read other files: open it from a file of its own"));
        }
        let name = table.need("file", values::Table::text)?;
        let frame = table.integer("frame")?.map(|frame| frame.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        let input = self.source.input(name).map_err(|message| table.fault("file", message))?;
        Ok(Some(Particles::open(&input, frame)?))
    }

    /// The name that `[import]` gives its file.
    pub fn imported_name(&self) -> Option<&str> {
        values::text(self.root.get("import")?.get("file")?, "file").ok()
    }

    /// Where on the disk that file is.
    pub fn imported_path(&self) -> Option<PathBuf> {
        Some(self.source.folder.as_ref()?.join(self.imported_name()?))
    }

    /// The files that it reads.
    pub fn files(&self) -> Vec<PathBuf> {
        self.source.path().map(PathBuf::from).into_iter().chain(self.imported_path()).collect()
    }

    /// 2 or 3: what `[gas]` says, or else the length of the first vector.
    pub fn dimensions(&self, import: Option<&Particles>) -> Result<usize, Error> {
        if let Some(gas) = self.root.get("gas").filter(|gas| gas.get("dimensions").is_some()) {
            let numbers = Numbers::<f64>::new(self.root.get("parameters"), 0)?;
            let gas = numbers.table(gas, "[gas]", GAS_KEYS)?;
            return match gas.need("dimensions", values::Table::whole)? {
                dimensions @ 2..=3 => Ok(dimensions),
                _ => Err(gas.fault("dimensions", "dimensions must be 2 or 3")),
            };
        }
        let length = |node: &Node, key| match &node.get(key)?.value {
            Value::List(items) => Some(items.len()).filter(|length| (2..=3).contains(length)),
            _ => None,
        };
        let vectors = [("box", "min"), ("ball", "position")]
            .into_iter()
            .chain(SHAPE_TABLES.iter().map(|table| (table.name, table.keys[0])))
            .chain([("guide", "from"), ("gas", "min")]);
        for (table, key) in vectors {
            if let Some(first) = self.root.all(table).first()
                && let Some(length) = length(&*first.opened()?, key)
            {
                return Ok(length);
            }
        }
        match (length(&self.root, "gravity").or(import.map(Particles::dimensions)), self.root.get("gas")) {
            (None, Some(gas)) if gas.get("packing").is_some() && self.root.get("box").is_none() => {
                gas.check_keys("[gas]", GAS_KEYS)?;
                Err(gas.fault("[gas] needs `dimensions`: add dimensions = 2 for disks, or 3 for spheres"))
            }
            (length, _) => Ok(length.unwrap_or(2)),
        }
    }
}

impl Source {
    /// The files that a run of it reads: its own, and the one that it imports.
    pub fn files(&self) -> Result<Vec<PathBuf>, Error> {
        Ok(Document::parse(self)?.files())
    }

    /// The arithmetic that it asks for.
    pub fn arithmetic(&self) -> Result<Arithmetic, Error> {
        Document::parse(self)?.arithmetic()
    }
}
