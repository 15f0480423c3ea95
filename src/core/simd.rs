//! Chooses the widest instruction set at run time.
//!
//! Kernels are ordinary Rust, compiled once per instruction set. Rust neither fuses nor reorders
//! float operations, so every copy gives the same bits.
//!
//! The environment variable `EVOKU_SIMD` caps the choice: `avx2` rules out AVX-512, and `off` asks
//! for the instructions that every CPU of the architecture has.

// To call code for instructions that were detected at run time is unsafe. `cargo bench` shows what
// those instructions gain, against `EVOKU_SIMD=off`. The crate that would hide the two calls, pulp,
// takes a tenth of the time in which the dependencies build.
#![allow(unsafe_code)]

use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
enum InstructionSet {
    Baseline,
    Avx2,
    Avx512,
}

/// The widest instruction set that the CPU has and that may be used.
static WIDEST: LazyLock<InstructionSet> = LazyLock::new(|| {
    let cap = std::env::var("EVOKU_SIMD").unwrap_or_default();
    let cap = cap.trim().to_ascii_lowercase();
    if matches!(cap.as_str(), "off" | "0" | "false" | "scalar") {
        return InstructionSet::Baseline;
    }
    #[cfg(target_arch = "x86_64")]
    {
        // These are the features that `with_avx2` and `with_avx512` enable or imply.
        use std::arch::is_x86_feature_detected as has;
        let has_bit_counts = has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt");
        let has_avx2 = has_bit_counts && has!("avx2") && has!("fma") && has!("f16c");
        let has_avx512 =
            has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl");
        if has_avx2 && has_avx512 && cap != "avx2" {
            return InstructionSet::Avx512;
        }
        if has_avx2 {
            return InstructionSet::Avx2;
        }
    }
    InstructionSet::Baseline
});

/// On x86 this copy of a kernel seldom runs, so it is kept out of the callers' code.
#[cfg_attr(target_arch = "x86_64", inline(never))]
#[cfg_attr(not(target_arch = "x86_64"), inline(always))]
fn with_baseline<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx2<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx512<T>(kernel: impl FnOnce() -> T) -> T {
    kernel()
}

/// Evaluates an expression with the chosen instructions, up to AVX2. Only code inlined into it gains
/// from them, so mark whatever it calls `#[inline(always)]`.
macro_rules! dispatch {
    ($kernel:expr) => {
        $crate::core::simd::up_to_avx2(
            #[inline(always)]
            || $kernel,
        )
    };
}

/// Like [`dispatch`], but up to AVX-512. It is for kernels whose arrays fill 64-byte vectors, since
/// the others would take longer to compile and gain nothing.
macro_rules! dispatch_wide {
    ($kernel:expr) => {
        $crate::core::simd::up_to_avx512(
            #[inline(always)]
            || $kernel,
        )
    };
}
pub(crate) use {dispatch, dispatch_wide};

#[inline(always)]
pub(crate) fn up_to_avx2<T>(kernel: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if *WIDEST >= InstructionSet::Avx2 {
        // SAFETY: the CPU has every feature that the function enables.
        return unsafe { with_avx2(kernel) };
    }
    with_baseline(kernel)
}

#[inline(always)]
pub(crate) fn up_to_avx512<T>(kernel: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if *WIDEST == InstructionSet::Avx512 {
        // SAFETY: the CPU has every feature that the function enables.
        return unsafe { with_avx512(kernel) };
    }
    up_to_avx2(kernel)
}

/// The name of the widest instruction set that may be used.
pub(crate) fn name() -> &'static str {
    match *WIDEST {
        InstructionSet::Avx512 => "AVX-512",
        InstructionSet::Avx2 => "AVX2",
        InstructionSet::Baseline if cfg!(target_arch = "aarch64") => "NEON",
        InstructionSet::Baseline => "off",
    }
}
