//! Arithmetic on short arrays, written so that the compiler turns it into vector instructions.
//! The order of every float sum is fixed here, so each instruction set gives the same bits.

/// The number of partial sums in a dot product. Every width is a multiple of it.
pub(super) const LANES: usize = 8;

/// Adding 1.5 × 2^23 rounds a float to a whole number, which lands in its lowest bits. Unlike a
/// cast, that vectorises.
pub(super) const ROUNDER: f32 = 12_582_912.0;

/// A value that starts on a cache line, so that no vector load from it straddles two.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Aligned<T>(pub T);

/// Passes an array through memory. Without that, the optimiser splits the loops before a sum across
/// lanes into pairs of floats, to suit the sum's last step, and they take several times as long.
#[inline(always)]
pub(super) fn whole<T, const N: usize>(values: [T; N]) -> [T; N] {
    std::hint::black_box(values)
}

#[inline(always)]
pub(super) fn relu(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

/// `sums += values`
#[inline(always)]
pub(super) fn add<const N: usize>(sums: &mut [f32; N], values: &[f32; N]) {
    // Working on a copy tells the compiler that the two arrays do not overlap.
    let mut result = *sums;
    for index in 0..N {
        result[index] += values[index];
    }
    *sums = result;
}

/// `sums += factor * values`
#[inline(always)]
pub(super) fn add_scaled<const N: usize>(sums: &mut [f32; N], factor: f32, values: &[f32; N]) {
    let mut result = *sums;
    for index in 0..N {
        result[index] += factor * values[index];
    }
    *sums = result;
}

#[inline(always)]
pub(super) fn dot<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    sum_lanes(lane_products(left, right))
}

/// A dot product, short of its last step: a partial sum for each lane.
#[inline(always)]
pub(super) fn lane_products<const N: usize>(left: &[f32; N], right: &[f32; N]) -> [f32; LANES] {
    let mut sums = [0.0; LANES];
    for lane in 0..LANES {
        sums[lane] = left[lane] * right[lane];
    }
    for chunk in 1..N / LANES {
        for (lane, sum) in sums.iter_mut().enumerate() {
            *sum += left[chunk * LANES + lane] * right[chunk * LANES + lane];
        }
    }
    sums
}

#[inline(always)]
pub(super) fn sum_lanes(lanes: [f32; LANES]) -> f32 {
    let [a, b, c, d, e, f, g, h] = whole(lanes);
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

/// e^x for x ≤ 0, to about five digits. Unlike `libm`'s it has no branch, so it vectorises.
///
/// With x = (n + f) ln 2 for a whole n, e^x is 2^n times a Taylor series in f ln 2.
#[inline(always)]
pub(super) fn exp_of_negative(x: f32) -> f32 {
    /// Anything lower is as good as zero, and would lead to slow subnormal numbers.
    const LOWEST: f32 = -30.0;
    const MANTISSA_BITS: u32 = 23;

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
