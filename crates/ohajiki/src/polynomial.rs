//! Real roots of polynomials, in any number type. Coefficients run from the constant term up.

use arrayvec::ArrayVec;

use crate::number::Real;

/// The coefficients, the roots or the turning points of a polynomial of up to the fifth degree.
pub(crate) type Numbers<T> = ArrayVec<T, 6>;

/// The value at `x`, by Horner's rule.
#[inline]
pub(crate) fn evaluate<T: Real>(coefficients: &[T], x: &T) -> T {
    coefficients.iter().rev().cloned().reduce(|value, next| value * x + next).unwrap_or_else(T::zero)
}

/// The derivative's coefficients.
pub(crate) fn derivative<T: Real>(coefficients: &[T]) -> Numbers<T> {
    coefficients.iter().zip(0..).skip(1).map(|(coefficient, power)| T::int(power) * coefficient).collect()
}

/// The points in (0, `end`) at which the sign changes, in order. `end` may be infinite.
///
/// A root of even multiplicity changes no sign and is left out. Above degree 2 the derivative's
/// roots cut the range into monotonic pieces, each of which brackets at most one root.
pub(crate) fn crossings<T: Real>(coefficients: &[T], end: &T) -> Numbers<T> {
    let coefficients = trimmed(coefficients);
    let mut roots = match coefficients {
        [] | [_] => Numbers::new(),
        [c, b] => Numbers::from_iter([-c.clone() / b]),
        [c, b, a] => quadratic(a, &b.half(), c).into_iter().flatten().collect(),
        _ => {
            let stops = monotonic_pieces(coefficients, end);
            let values: Numbers<T> = stops.iter().map(|x| evaluate(coefficients, x)).collect();
            let zero = T::zero();
            let changes = |&k: &usize| {
                let starts_on_a_root = k == 0 && values[0].is_zero();
                (values[k] > zero) != (values[k + 1] > zero) && !starts_on_a_root
            };
            (0..stops.len() - 1)
                .filter(changes)
                .map(|k| refine(coefficients, &stops[k], &stops[k + 1]))
                .collect()
        }
    };
    roots.retain(|root| *root > T::zero() && *root < *end);
    roots
}

/// 0, the turning points, and the lesser of `end` and a bound on all roots.
pub(crate) fn monotonic_pieces<T: Real>(coefficients: &[T], end: &T) -> Numbers<T> {
    let coefficients = trimmed(coefficients);
    let end = if end.is_finite() { end.clone() } else { root_bound(coefficients) };
    let mut stops = Numbers::from_iter([T::zero()]);
    match coefficients {
        // A parabola's vertex is worth a path of its own, since growing balls meet on one.
        [_, b, a] => stops.extend(Some(-b.clone() / (T::int(2) * a)).filter(|x| *x > T::zero() && *x < end)),
        _ => stops.extend(crossings(&derivative(coefficients), &end)),
    }
    stops.push(end);
    stops
}

/// Both roots of a·x² + 2b·x + c, the lesser first, without cancellation; none for a double root.
pub(crate) fn quadratic<T: Real>(a: &T, b: &T, c: &T) -> Option<[T; 2]> {
    let discriminant = b.squared() - a.clone() * c;
    (discriminant > T::zero()).then(|| {
        let q = if *b < T::zero() { discriminant.sqrt() - b } else { -discriminant.sqrt() - b };
        let (first, second) = (c.clone() / &q, q / a);
        if first < second { [first, second] } else { [second, first] }
    })
}

fn trimmed<T: Real>(coefficients: &[T]) -> &[T] {
    &coefficients[..coefficients.iter().rposition(|c| !c.is_zero()).map_or(0, |last| last + 1)]
}

/// A power of two beyond every root: there the leading term outweighs twice all the others.
fn root_bound<T: Real>(coefficients: &[T]) -> T {
    let Some((leading, lower)) = coefficients.split_last() else { return T::int(1) };
    let dominance =
        |x: &T| lower.iter().rev().fold(leading.abs().half(), |value, next| value * x - next.abs());
    let mut bound = T::int(1).with_digits(leading.digits());
    while bound.is_finite() && dominance(&bound) < T::zero() {
        bound = bound * T::int(16);
    }
    bound
}

/// The root between `low` and `high`, where the polynomial is monotonic and changes sign.
///
/// Newton's method, which bisects whenever a step would leave the bracket or gains too little.
pub(crate) fn refine<T: Real>(coefficients: &[T], low: &T, high: &T) -> T {
    // The compiler unrolls the first copy.
    match trimmed(coefficients) {
        parabola @ [_, _, _] => bracketed_newton(parabola, low, high),
        other => bracketed_newton(other, low, high),
    }
}

#[inline(always)]
fn bracketed_newton<T: Real>(coefficients: &[T], low: &T, high: &T) -> T {
    let first = evaluate(coefficients, low);
    let falling = first > evaluate(coefficients, high);
    // Bisection would close in on 0 through every exponent that the number type has.
    if low.is_zero() && (first.is_zero() || (first > T::zero()) != falling) {
        return low.clone();
    }
    let (mut low, mut high) = (low.clone(), high.clone());
    let mut stride = high.clone() - &low;
    let mut x = (low.clone() + &high).half();
    loop {
        let (mut value, mut slope) = (T::zero(), T::zero());
        for coefficient in coefficients.iter().rev() {
            slope = slope * &x + &value;
            value = value * &x + coefficient;
        }
        let step = value.clone() / slope;
        let newton = x.clone() - &step;
        if newton == x || value.is_zero() {
            return x;
        }
        *(if (value > T::zero()) == falling { &mut low } else { &mut high }) = x.clone();
        let inside = |x: &T| low < *x && *x < high;
        let next = if inside(&newton) && step.abs() < stride { newton } else { (low.clone() + &high).half() };
        if !inside(&next) {
            return x;
        }
        stride = (next.clone() - x).abs();
        x = next;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn a_product_of_linear_factors_crosses_at_its_roots() {
        let mut random = Random::new(1, 0);
        for degree in (1..=5).cycle().take(500) {
            let roots: Vec<f64> = (0..degree).map(|k| f64::from(k) - 1.0 + 0.8 * random.uniform()).collect();
            let product = roots.iter().fold(vec![1.0], |p, root| {
                (0..=p.len())
                    .map(|k| k.checked_sub(1).map_or(0.0, |k| p[k]) - root * p.get(k).unwrap_or(&0.0))
                    .collect()
            });
            let found = crossings(&product, &f64::INFINITY);
            assert_eq!(found.len(), roots.len() - 1);
            assert!(found.iter().zip(&roots[1..]).all(|(a, b)| (a - b).abs() < 1e-12), "{found:?} {roots:?}");
        }
    }

    #[test]
    fn a_root_that_has_passed_at_the_start_is_the_start() {
        let [passed, low, high] = [-1, 0, 1].map(|n| crate::Decimal::int(n).with_digits(30));
        assert_eq!(refine(&[passed.clone(), passed], &low, &high), low);
    }

    #[test]
    fn a_tiny_root_beside_a_huge_one_keeps_its_digits() {
        assert_eq!(quadratic(&1.0, &-5e19, &1.0), Some([1e-20, 1e20]));
    }
}
