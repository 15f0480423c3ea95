//! Arithmetic that the compiler turns into vector instructions, and that gives the same bits on
//! every CPU: no fused multiply-add, no call to the platform's maths library, and a fixed order for
//! every sum of floats.

/// The number of fraction bits in an `f32`. The exponent lies above them.
const MANTISSA_BITS: u32 = 23;

/// 1.5 × 2²³. Floats of this size are exactly 1 apart, so adding it to a small value rounds that
/// value to a whole number, which can then be read from the low bits of the sum.
pub(crate) const ROUNDER: f32 = 12_582_912.0;

/// The nearest integer to a value within ±2²². An `as` cast would saturate, which does not
/// vectorise.
#[inline(always)]
pub(crate) fn round(value: f32) -> i32 {
    ((value + ROUNDER).to_bits() as i32).wrapping_sub(ROUNDER.to_bits() as i32)
}

/// Multiplies each value by `scale`, and rounds it to the nearest `i16`.
#[inline(always)]
pub(crate) fn scaled<const N: usize>(values: &[f32; N], scale: f32) -> [i16; N] {
    let mut rounded = [0; N];
    for index in 0..N {
        rounded[index] = round(clamp_magnitude(values[index] * scale, i16::MAX.into())) as i16;
    }
    rounded
}

/// The first `N` genes as an array.
#[inline(always)]
pub(crate) fn array<const N: usize>(genes: &[f32]) -> [f32; N] {
    genes.first_chunk().copied().unwrap_or([0.0; N])
}

/// The number of squares in a bitboard.
#[inline(always)]
pub(crate) fn count(squares: u64) -> i32 {
    squares.count_ones() as i32
}

/// Clamps a value to ±`limit` by two comparisons that compile to single instructions.
#[inline(always)]
pub(crate) fn clamp_magnitude(value: f32, limit: f32) -> f32 {
    let value = if value < limit { value } else { limit };
    if value > -limit { value } else { -limit }
}

/// 2 to a power within ±60, to a relative error below 1e-5.
///
/// The power is split into a whole number n and a fraction f. A polynomial gives 2^f, and adding n
/// to the exponent bits of that result multiplies it by 2^n.
#[inline(always)]
pub(crate) fn exp2(power: f32) -> f32 {
    let power = clamp_magnitude(power, 60.0);
    let shifted = power + ROUNDER;
    let fraction = power - (shifted - ROUNDER);

    // A least-squares fit of 2^x on [-0.5, 0.5].
    let mantissa = 1.0
        + fraction
            * (0.693_121
                + fraction * (0.240_223_5 + fraction * (0.055_922 + fraction * 0.009_666)));

    let exponent_bits = shifted.to_bits() << MANTISSA_BITS;
    f32::from_bits(mantissa.to_bits().wrapping_add(exponent_bits))
}

/// `output` / (1 + e^-x), which is `output` times the sigmoid of x. The `exponent` is
/// x × [`TO_EXPONENT`], a product that callers fold into their weights.
#[inline(always)]
pub(crate) fn weighted_sigmoid(output: f32, exponent: f32) -> f32 {
    output / (1.0 + exp2(exponent))
}

/// Turns a sigmoid's argument into the exponent that [`weighted_sigmoid`] takes.
pub(crate) const TO_EXPONENT: f32 = -std::f32::consts::LOG2_E;

/// The largest power of two that keeps `magnitude` × it within 2^`bits`. Multiplying by a
/// power of two is exact, so such a scale adds no rounding error.
pub(crate) fn scale_to_fit(magnitude: f32, bits: i32) -> f32 {
    let (_, exponent) = libm::frexpf(magnitude.max(1e-6));
    libm::ldexpf(1.0, bits - exponent)
}

/// The number of partial sums in a dot product. Every width is a multiple of it.
pub(crate) const LANES: usize = 8;

/// A value that starts on a cache line, so that no vector load from it straddles two.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Aligned<T>(pub T);

/// Passes an array through memory. Without that, the optimiser splits the loops before a sum across
/// lanes into pairs of floats, to suit the sum's last step, and they take several times as long.
#[inline(always)]
pub(crate) fn whole<T, const N: usize>(values: [T; N]) -> [T; N] {
    std::hint::black_box(values)
}

#[inline(always)]
pub(crate) fn relu(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

/// `sums += values`
#[inline(always)]
pub(crate) fn add<const N: usize>(sums: &mut [f32; N], values: &[f32; N]) {
    // Working on a copy tells the compiler that the two arrays do not overlap.
    let mut result = *sums;
    for index in 0..N {
        result[index] += values[index];
    }
    *sums = result;
}

/// The same for slices of any length.
pub(crate) fn add_slice(sums: &mut [f32], values: &[f32]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value;
    }
}

/// `sums += factor * values`
#[inline(always)]
pub(crate) fn add_scaled<const N: usize>(sums: &mut [f32; N], factor: f32, values: &[f32; N]) {
    let mut result = *sums;
    for index in 0..N {
        result[index] += factor * values[index];
    }
    *sums = result;
}

/// `inputs × weights + biases`, where each input has a row of weights. Their number must be even.
#[inline(always)]
pub(crate) fn layer<const I: usize, const N: usize>(
    inputs: &[f32; I],
    weights: &[[f32; N]],
    biases: [f32; N],
) -> [f32; N] {
    let weights = &weights[..I];
    // Even and odd inputs are summed apart, so that each addition need not wait for the last.
    let mut sums = biases;
    let mut odd_sums = [0.0; N];
    for even in (0..I).step_by(2) {
        add_scaled(&mut sums, inputs[even], &weights[even]);
        add_scaled(&mut odd_sums, inputs[even + 1], &weights[even + 1]);
    }
    add(&mut sums, &odd_sums);
    sums
}

/// The [`relu`] of each sum.
#[inline(always)]
pub(crate) fn rectified<const N: usize>(mut sums: [f32; N]) -> [f32; N] {
    for sum in &mut sums {
        *sum = relu(*sum);
    }
    whole(sums)
}

/// A dot product, by way of a partial sum for each lane.
#[inline(always)]
pub(crate) fn dot<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    let mut sums = [0.0; LANES];
    for lane in 0..LANES {
        sums[lane] = left[lane] * right[lane];
    }
    for chunk in 1..N / LANES {
        for (lane, sum) in sums.iter_mut().enumerate() {
            *sum += left[chunk * LANES + lane] * right[chunk * LANES + lane];
        }
    }
    sum_lanes(sums)
}

#[inline(always)]
pub(crate) fn sum_lanes(lanes: [f32; LANES]) -> f32 {
    let [a, b, c, d, e, f, g, h] = whole(lanes);
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

/// e^x for x ≤ 0, to about five digits. Unlike `libm`'s it has no branch, so it vectorises.
///
/// With x = (n + f) ln 2 for a whole n, e^x is 2^n times a Taylor series in f ln 2.
#[inline(always)]
pub(crate) fn exp_of_negative(x: f32) -> f32 {
    /// Anything lower is as good as zero, and would lead to slow subnormal numbers.
    const LOWEST: f32 = -30.0;

    let x = if x < LOWEST { LOWEST } else { x };
    let rounded = x * std::f32::consts::LOG2_E + ROUNDER;
    let rest = x - (rounded - ROUNDER) * std::f32::consts::LN_2;
    let power_of_two = (rounded.to_bits() << MANTISSA_BITS).wrapping_add(1f32.to_bits());

    let mut series = 1.0 / 120.0;
    for coefficient in [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series * rest + coefficient;
    }
    series * f32::from_bits(power_of_two)
}

/// The cross-entropy between the `chosen` move and the softmax of the first `count` ranks. It
/// replaces those with `weight` times its derivative: the softmax, less 1 for the chosen move. `N` is a
/// multiple of [`LANES`].
#[inline(always)]
pub(crate) fn softmax_loss<const N: usize>(
    ranks: &mut [f32; N],
    count: usize,
    chosen: usize,
    weight: f32,
) -> f32 {
    let ranks = &mut ranks[..count.next_multiple_of(LANES)];
    let mut highest = f32::MIN;
    for &rank in &ranks[..count] {
        highest = if rank > highest { rank } else { highest };
    }
    let chosen_rank = ranks[chosen];

    // Subtracting the highest rank changes no share, and keeps the powers from overflowing.
    ranks[count..].fill(highest);
    for rank in ranks.iter_mut() {
        *rank = exp_of_negative(*rank - highest);
    }
    ranks[count..].fill(0.0);
    let mut totals = [0.0; LANES];
    for powers in ranks.as_chunks().0 {
        add(&mut totals, powers);
    }
    let total = sum_lanes(totals);

    let factor = weight / total;
    for power in ranks.iter_mut() {
        *power *= factor;
    }
    ranks[chosen] -= weight;
    libm::logf(total) + (highest - chosen_rank)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp2_is_accurate_over_its_range() {
        for step in -60_000..=60_000 {
            let power = step as f32 / 1000.0;
            assert!(
                (f64::from(exp2(power)) / f64::from(power).exp2() - 1.0).abs() < 1e-5,
                "at {power}"
            );
        }
    }

    #[test]
    fn the_vectorised_exponential_is_accurate() {
        for step in 0..300 {
            let x = step as f32 * -0.1;
            assert!((exp_of_negative(x) / x.exp() - 1.0).abs() < 1e-5, "{x}");
        }
    }

    #[test]
    fn round_goes_to_the_nearest_integer() {
        assert_eq!(
            [-2.6, -0.4, 0.0, 1.4, 4_000_000.5].map(round),
            [-3, 0, 0, 1, 4_000_000]
        );
    }
}
