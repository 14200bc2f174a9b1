//! Checkpoints whose checksums are sound, but whose numbers are not.

use ohajiki_run::Run;
use ohajiki_scene::Source;

/// Whether the cradle's checkpoint opens with this virial, under a checksum that matches.
fn opens_with(virial: &str) -> bool {
    let sound = Run::start(&Source::open("cradle").unwrap()).unwrap().to_checkpoint();
    let (body, _) = str::from_utf8(&sound).unwrap().rsplit_once("crc32 ").unwrap();
    let body = body.replace(r#""virial":"0.0""#, &format!(r#""virial":"{virial}""#));
    let file = format!("{body}crc32 {:08x}\n", crc32fast::hash(body.as_bytes()));
    Run::from_checkpoint(file.as_bytes()).is_ok()
}

#[test]
fn a_sound_checksum_does_not_vouch_for_the_totals() {
    assert_eq!(["7", "1e308", "inf", "nan"].map(opens_with), [true, false, false, false]);
}

#[test]
fn a_number_may_not_claim_more_digits_than_the_limit() {
    assert_eq!(["7@100000", "7@100001"].map(opens_with), [true, false]);
}
