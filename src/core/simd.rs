//! Chooses the widest instruction set at run time.
//!
//! Kernels are ordinary Rust, compiled once per instruction set. Rust neither fuses nor reorders
//! float operations, so every copy gives the same bits.
//!
//! The environment variable `EVOKU_SIMD` caps the choice: `avx2` rules out AVX-512, and `off` asks
//! for the instructions that every CPU of the architecture has.

#[cfg(target_arch = "x86_64")]
use pulp::x86::{V3, V4};
use std::sync::LazyLock;

/// The instruction sets that the CPU has and that may be used.
#[derive(Default)]
struct Allowed {
    #[cfg(target_arch = "x86_64")]
    avx2: Option<V3>,
    #[cfg(target_arch = "x86_64")]
    avx512: Option<V4>,
    is_on: bool,
}

static ALLOWED: LazyLock<Allowed> = LazyLock::new(|| {
    let cap = std::env::var("EVOKU_SIMD").unwrap_or_default();
    let cap = cap.trim().to_ascii_lowercase();
    if matches!(cap.as_str(), "off" | "0" | "false" | "scalar") {
        return Allowed::default();
    }
    Allowed {
        #[cfg(target_arch = "x86_64")]
        avx2: V3::try_new(),
        #[cfg(target_arch = "x86_64")]
        avx512: V4::try_new().filter(|_| cap != "avx2"),
        is_on: true,
    }
});

/// Runs `kernel` with the chosen instructions, up to AVX2. Only code inlined into it gains from
/// them, so mark the closure and whatever it calls `#[inline(always)]`.
#[inline(always)]
pub(crate) fn dispatch<T>(kernel: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = ALLOWED.avx2 {
        return avx2.vectorize(kernel);
    }
    kernel()
}

/// Like [`dispatch`], but up to AVX-512. It is for kernels whose arrays fill 64-byte vectors, since
/// the others would take longer to compile and gain nothing.
#[inline(always)]
pub(crate) fn dispatch_wide<T>(kernel: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = ALLOWED.avx512 {
        return avx512.vectorize(kernel);
    }
    dispatch(kernel)
}

/// The name of the widest instruction set that may be used.
pub(crate) fn name() -> &'static str {
    match &*ALLOWED {
        #[cfg(target_arch = "x86_64")]
        allowed if allowed.avx512.is_some() => "AVX-512",
        #[cfg(target_arch = "x86_64")]
        allowed if allowed.avx2.is_some() => "AVX2",
        allowed if allowed.is_on && cfg!(target_arch = "aarch64") => "NEON",
        _ => "off",
    }
}
