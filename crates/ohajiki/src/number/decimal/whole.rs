//! The decimal digits of whole numbers that are stored in binary.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::OnceLock;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, DivRem};

/// The powers of ten that fit in a `u128`, for the fast path that short numbers take.
static U128_POWERS: [u128; 39] = {
    let (mut powers, mut k) = ([1; _], 1);
    while k < powers.len() {
        powers[k] = 10 * powers[k - 1];
        k += 1;
    }
    powers
};

/// `value` and 10^`places`, if both fit in a `u128`.
#[inline(always)]
fn as_u128(value: &UBig, places: i64) -> Option<(u128, u128)> {
    Some((u128::try_from(value).ok()?, *U128_POWERS.get(places as usize)?))
}

/// 10^`exponent`. Every rounding needs one, so they are kept: the first few thousand, and beyond
/// them one in every `STRIDE`, from which the rest take one short multiplication.
pub(super) fn power_of_ten(exponent: i64) -> Cow<'static, UBig> {
    const STRIDE: usize = 256;
    static NEAR: [OnceLock<UBig>; 4096] = [const { OnceLock::new() }; _];
    static FAR: [OnceLock<UBig>; 1024] = [const { OnceLock::new() }; _];
    let power = |exponent| UBig::from(10u8).pow(exponent);
    let exponent = exponent as usize;
    if let Some(near) = NEAR.get(exponent) {
        return Cow::Borrowed(near.get_or_init(|| power(exponent)));
    }
    let rest = exponent % STRIDE;
    Cow::Owned(match FAR.get(exponent / STRIDE) {
        Some(far) => far.get_or_init(|| power(exponent - rest)) * power(rest),
        None => power(exponent),
    })
}

/// `value` × 10^`places`.
#[inline]
pub(super) fn shifted(value: &UBig, places: i64) -> UBig {
    let product = as_u128(value, places).and_then(|(value, unit)| value.checked_mul(unit));
    product.map_or_else(|| value * &*power_of_ten(places), UBig::from)
}

/// The count of digits; 0 has none.
#[inline]
pub(super) fn length(value: &UBig) -> i64 {
    let least = (value.bit_len() as f64 * std::f64::consts::LOG10_2) as i64;
    let is_longer =
        as_u128(value, least).map_or_else(|| *value >= *power_of_ten(least), |(value, unit)| value >= unit);
    least + i64::from(is_longer)
}

/// `value` / 10^`places`, rounded half to even.
#[inline]
pub(super) fn drop_digits(value: UBig, places: i64) -> UBig {
    let goes_up = |against_half: Ordering, is_odd: bool| against_half.then(is_odd.cmp(&false)).is_gt();
    if let Some((value, unit)) = as_u128(&value, places) {
        let kept = value / unit;
        return (kept + u128::from(goes_up((2 * (value - kept * unit)).cmp(&unit), kept % 2 == 1))).into();
    }
    let unit = power_of_ten(places);
    let (kept, dropped) = value.div_rem(&*unit);
    if goes_up((dropped << 1).cmp(&unit), kept.bit(0)) { kept + UBig::ONE } else { kept }
}

/// Removes the zeros at the end of `value`, and counts them.
pub(super) fn trim(value: &mut UBig) -> i64 {
    // Each factor of ten holds a factor of two.
    let mut at_most = value.trailing_zeros().unwrap_or(0) as i64;
    let mut zeros = 0;
    while at_most > 0 {
        let step = (at_most + 1) / 2;
        let (rest, dropped) = (&*value).div_rem(&*power_of_ten(step));
        if dropped.is_zero() {
            (*value, zeros, at_most) = (rest, zeros + step, at_most - step);
        } else {
            at_most = step - 1;
        }
    }
    zeros
}
