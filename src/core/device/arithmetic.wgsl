// Float arithmetic that gives the CPU's bits. It mirrors `core/eval/kernel.rs`.
//
// A shader compiler may fuse a product with a sum, or reorder sums, and either changes the rounding.
// So each result's bits are combined with a zero that the compiler cannot see. Division may be
// inexact, so it is corrected in integers. Numbers too small to be normal may be flushed to
// zero, so each caller must show that they cannot matter.

// Every entry point sets this from a buffer.
var<private> hidden_zero: u32;

const ROUNDER = 12582912.0;
const FRACTION_BITS = 23u;
const LEADING_ONE = 1u << FRACTION_BITS;

// An exclusive or would not do: a compiler drops a sum with 0, and two of those in a row then cancel.
fn sealed(value: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(value) | hidden_zero);
}

fn add(left: f32, right: f32) -> f32 {
    return sealed(left + right);
}

fn multiply(left: f32, right: f32) -> f32 {
    return sealed(left * right);
}

// The nearest float to a quotient whose divisor is at least 1, or zero if that is not normal.
fn divide(dividend: f32, divisor: f32) -> f32 {
    let top = bitcast<u32>(dividend);
    let bottom = bitcast<u32>(divisor);
    var exponent = i32((top >> FRACTION_BITS) & 255u) - i32(bottom >> FRACTION_BITS) + 127;
    var numerator = i32((top % LEADING_ONE) | LEADING_ONE);
    let denominator = i32((bottom % LEADING_ONE) | LEADING_ONE);
    if numerator < denominator {
        numerator *= 2;
        exponent -= 1;
    }

    // The estimate is within a few units of the quotient's 24 bits. Its remainder is therefore
    // small, and exact although both of its terms wrap around.
    let inverse = 1.0 / f32(denominator);
    var quotient = i32(f32(numerator) * inverse * f32(LEADING_ONE));
    var remainder = bitcast<i32>((u32(numerator) << FRACTION_BITS) - u32(quotient) * u32(denominator));
    let correction = i32(f32(remainder) * inverse);
    quotient += correction;
    remainder -= correction * denominator;

    // No quotient of two floats lies exactly halfway between two others.
    quotient += i32(2 * remainder > denominator) - i32(2 * remainder < -denominator);
    let magnitude = (u32(exponent - 1) << FRACTION_BITS) + u32(quotient);
    return bitcast<f32>(select(0u, (top & 0x80000000u) | magnitude, exponent > 0));
}

// The nearest integer to a value within ±2²².
fn nearest_integer(value: f32) -> i32 {
    return bitcast<i32>(add(value, ROUNDER)) - bitcast<i32>(f32(ROUNDER));
}

// A power near zero gives exactly 1, flushed or not.
fn power_of_two(unclamped: f32) -> f32 {
    let power = clamp(unclamped, -60.0, 60.0);
    let shifted = add(power, ROUNDER);
    let fraction = add(power, -add(shifted, -ROUNDER));

    var mantissa = add(0.055922, multiply(fraction, 0.009666));
    mantissa = add(0.2402235, multiply(fraction, mantissa));
    mantissa = add(0.693121, multiply(fraction, mantissa));
    mantissa = add(1.0, multiply(fraction, mantissa));
    return bitcast<f32>(bitcast<u32>(mantissa) + (bitcast<u32>(shifted) << FRACTION_BITS));
}

// Callers round the result to an integer, on which a number too small to be normal has no effect.
fn weighted_sigmoid(output: f32, exponent: f32) -> f32 {
    return divide(output, add(1.0, power_of_two(exponent)));
}
