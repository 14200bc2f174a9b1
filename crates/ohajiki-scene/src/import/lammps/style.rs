//! The columns of a data file's Atoms section, which depend on its `atom_style`.

use crate::import::numeral::number;

/// The columns of each style that is known. Three image flags may follow them.
const STYLES: [(&str, &str); 10] = [
    ("sphere", "id type diameter density x y z"),
    ("granular", "id type diameter density x y z"),
    ("bpm/sphere", "id molecule type diameter density x y z"),
    ("atomic", "id type x y z"),
    ("charge", "id type q x y z"),
    ("dipole", "id type q x y z mux muy muz"),
    ("bond", "id molecule type x y z"),
    ("angle", "id molecule type x y z"),
    ("molecular", "id molecule type x y z"),
    ("full", "id molecule type q x y z"),
];

/// More columns than any hybrid style has.
const MOST_COLUMNS: usize = 64;

/// What a hybrid style starts with. The other columns of its sub-styles follow in turn, each once.
pub(super) const COMMON: [&str; 5] = ["id", "type", "x", "y", "z"];

/// The columns of the style that these words name, as in `sphere/kk` or `hybrid bond sphere`.
pub(super) fn columns(style: &[&str]) -> Option<Vec<&'static str>> {
    let of = |name: &str| {
        // An accelerator's suffix changes no column.
        let suffixes = ["/kk", "/kk/device", "/kk/host", "/omp", "/gpu", "/intel", "/opt"];
        let name = suffixes.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
        STYLES.iter().find(|style| style.0 == name).map(|style| style.1.split(' '))
    };
    let ["hybrid", parts @ ..] = style else { return Some(of(style.first()?)?.collect()) };
    let mut columns = COMMON.to_vec();
    // A number is a sub-style's argument, as in `sphere 1`.
    for part in parts.iter().filter(|part| number(part).is_none()) {
        for column in of(part)? {
            if !columns.contains(&column) {
                columns.push(column);
            }
        }
    }
    Some(columns)
}

/// Where the diameters could be in the `rows` of a hybrid style whose sub-styles are not named, as LAMMPS writes it.
/// Each place is a column whose neighbour could hold the densities. Places that would give the same balls count once.
pub(super) fn diameter_columns(rows: &[(usize, String)], has_molecules: bool) -> Vec<usize> {
    let values = |row: &str| -> Vec<f64> {
        let value = |word| number(word).and_then(|plain| plain.parse().ok()).unwrap_or(f64::NAN);
        row.split_whitespace().skip(COMMON.len()).map(value).collect()
    };
    let rows: Vec<_> = rows.iter().map(|(_, row)| values(row)).collect();
    let is_whole = |k: usize| rows.iter().all(|row| row[k].fract() == 0.0);
    let mut width = rows.iter().map(Vec::len).min().unwrap_or(0).min(MOST_COLUMNS);
    // Image flags are no candidates.
    if width >= 5 && (width - 3..width).all(is_whole) {
        width -= 3;
    }
    let mut places: Vec<usize> = Vec::new();
    for k in 0..width.saturating_sub(1) {
        let fits =
            rows.iter().all(|row| row[k] >= 0.0 && row[k + 1] > 0.0) && rows.iter().any(|row| row[k] > 0.0);
        let leaves_molecule = (0..width).any(|other| other != k && other != k + 1 && is_whole(other));
        let is_like = |&other: &usize| rows.iter().all(|row| row[k..k + 2] == row[other..other + 2]);
        if fits && (leaves_molecule || !has_molecules) && !places.iter().any(is_like) {
            places.push(k);
        }
    }
    places.iter().map(|k| COMMON.len() + k).collect()
}
