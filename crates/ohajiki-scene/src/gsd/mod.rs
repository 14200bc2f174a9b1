//! The GSD file layer: a header, named arrays ("chunks") in frames, and an index of them.
//!
//! The layout is that of <https://gsd.readthedocs.io/en/stable/file-layer.html>, in little-endian order.

mod read;

pub(crate) use read::Chunk;
pub use read::{GsdReader, read_at};

pub const MAGIC: u64 = 0x65df_65df_65df_65df;
pub const HEADER_BYTES: u64 = 256;
pub const ENTRY_BYTES: u64 = 32;
/// The list of names is allocated in units of this size; in version 1, each name takes one.
pub const NAME_BYTES: u64 = 64;

/// Chunks of our own, for what the HOOMD schema lacks: which axes are periodic, and the box's corners.
pub const PERIODIC: &str = "log/ohajiki/periodic";
pub const CORNERS: &str = "log/ohajiki/corners";

/// The type of balls that have no name. Where some are really called that, the list of types has an empty name, which
/// takes its place.
pub const UNNAMED: &str = "ball";
/// The chunk of the three principal moments of inertia.
pub const MOMENT_OF_INERTIA: &str = "particles/moment_inertia";
/// The chunk of the angular momenta, each as the quaternion 2q(0, L): q is the orientation, and L is in the ball's own axes.
pub const ANGULAR_MOMENTUM: &str = "particles/angmom";

/// The type codes of a chunk's values.
pub mod code {
    pub const U8: u8 = 1;
    pub const U32: u8 = 3;
    pub const U64: u8 = 4;
    pub const I8: u8 = 5;
    pub const I32: u8 = 7;
    pub const F32: u8 = 9;
    pub const F64: u8 = 10;
}

/// Where one chunk is. A location of 0 marks the end of the index.
#[derive(Clone, Copy)]
pub struct Entry {
    pub frame: u64,
    pub rows: u64,
    pub location: u64,
    pub columns: u32,
    pub name: u16,
    pub code: u8,
}

impl Entry {
    fn decode(bytes: &[u8; ENTRY_BYTES as usize]) -> Self {
        let at = |start: usize, end: usize| unsigned(&bytes[start..end]);
        let (columns, name) = (at(24, 28) as u32, at(28, 30) as u16);
        Self { frame: at(0, 8), rows: at(8, 16), location: at(16, 24), columns, name, code: bytes[30] }
    }

    pub fn encode(&self) -> Vec<u8> {
        let words = [self.frame, self.rows, self.location].map(u64::to_le_bytes).concat();
        [&words[..], &self.columns.to_le_bytes(), &self.name.to_le_bytes(), &[self.code, 0]].concat()
    }

    /// The size of one value.
    fn width(&self) -> usize {
        match self.code {
            2 | 6 => 2,
            code::U32 | code::I32 | code::F32 => 4,
            code::U64 | 8 | code::F64 => 8,
            _ => 1,
        }
    }

    pub fn bytes(&self) -> u64 {
        self.rows.saturating_mul(u64::from(self.columns) * self.width() as u64)
    }
}

fn unsigned(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}
