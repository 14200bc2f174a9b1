//! From SVG to pixels.

use std::io;
use std::sync::{Arc, LazyLock};

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg;
use resvg::usvg::fontdb::{Database, FaceInfo, Family, Query, Source, Weight};

use crate::error::Error;
use crate::svg;

static FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    // resvg leaves text out if no family that it names is installed, so the last resort must be one that is.
    let installed = fonts.faces().find_map(|face| Some(face.families.first()?.0.clone()));
    fonts.set_sans_serif_family(installed.unwrap_or_default());
    for weight in [Weight::NORMAL, Weight::BOLD] {
        keep_in_memory(&mut fonts, weight);
    }
    Arc::new(fonts)
});

/// Loads the font that pictures will ask for. Its file would otherwise be opened again for every letter.
fn keep_in_memory(fonts: &mut Database, weight: Weight) -> Option<()> {
    let named = svg::FONTS.split(',').map(|name| Family::Name(name.trim_matches([' ', '\''])));
    let families: Vec<_> = named.chain([Family::SansSerif]).collect();
    let id = fonts.query(&Query { families: &families, weight, ..Query::default() })?;
    let source = Source::Binary(Arc::new(fonts.with_face_data(id, |data, _| data.to_vec())?));
    let face = FaceInfo { source, ..fonts.face(id)?.clone() };
    fonts.remove_face(id);
    fonts.push_face_info(face);
    Some(())
}

/// The pixels of a picture. They are opaque, so premultiplied alpha changes nothing.
pub(crate) fn rasterize(svg: &str, [width, height]: [u32; 2]) -> Result<Pixmap, Error> {
    let options = usvg::Options { fontdb: FONTS.clone(), ..Default::default() };
    let tree = usvg::Tree::from_str(svg, &options).map_err(io::Error::other)?;
    let mut pixmap = Pixmap::new(width, height).expect("the size was checked");
    resvg::render(&tree, Transform::identity(), &mut pixmap.as_mut());
    Ok(pixmap)
}
