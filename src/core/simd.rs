//! Chooses the widest instruction set at run time.
//!
//! Kernels are ordinary Rust, compiled once per instruction set. Rust neither fuses nor reorders
//! float operations, so every copy gives the same bits.

use pulp::Arch;
use std::sync::LazyLock;

/// The instruction set, chosen at first use.
static ARCH: LazyLock<Arch> = LazyLock::new(|| {
    if is_turned_off() {
        Arch::Scalar
    } else {
        Arch::new()
    }
});

/// Whether the environment variable `EVOKU_SIMD` asks for scalar code.
fn is_turned_off() -> bool {
    let value = std::env::var("EVOKU_SIMD").unwrap_or_default();
    let value = value.trim().to_ascii_lowercase();
    matches!(value.as_str(), "off" | "0" | "false" | "scalar")
}

/// Runs `kernel` with the chosen instructions. Only code inlined into it gains from them, so mark
/// the closure and whatever it calls `#[inline(always)]`.
#[inline(always)]
pub(crate) fn dispatch<T>(kernel: impl FnOnce() -> T) -> T {
    ARCH.dispatch(kernel)
}

/// Like [`dispatch`], for kernels whose arrays fill the widest vectors.
#[inline(always)]
pub(crate) fn dispatch_wide<T>(kernel: impl FnOnce() -> T) -> T {
    dispatch(kernel)
}

/// The name of the chosen instruction set.
pub(crate) fn name() -> &'static str {
    match *ARCH {
        Arch::Scalar => "off",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Arch::V3(_) => "AVX2",
        _ if cfg!(target_arch = "aarch64") => "NEON",
        _ => "on",
    }
}
