//! Which code a target holds, and which of it the processor and the operating system support.

/// A set of instructions that a path needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(dead_code, reason = "each target has only some")]
pub(crate) enum Feature {
    Ssse3,
    Sse41,
    Avx,
    Avx2,
    Bmi1,
    Bmi2,
    Adx,
    Movbe,
    Aes,
    Pclmul,
    Sha,
    Vaes,
    Vpclmul,
    Avx512F,
    Avx512Vl,
    Avx512Bw,
    Avx512Dq,
    Avx512Ifma,
    Neon,
}

/// The kinds of processor on which the widest path is not always the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Design {
    Zen1To3,
    Zen4,
    /// And later.
    Zen5,
    Other,
}

macro_rules! keep {
    ($($tokens:tt)*) => { $($tokens)* };
}

macro_rules! discard {
    ($($tokens:tt)*) => {};
}

/// Defines one macro that keeps its items on some targets, and one that keeps them on all others.
macro_rules! targets {
    ($inside:ident, $outside:ident: $condition:meta) => {
        #[cfg($condition)]
        #[allow(unused_imports, reason = "each target uses only some")]
        pub(crate) use {discard as $outside, keep as $inside};
        #[cfg(not($condition))]
        #[allow(unused_imports, reason = "each target uses only some")]
        pub(crate) use {discard as $inside, keep as $outside};
    };
}

// The machine code is in ELF sections and follows System V. A target without SSE2 saves no vector registers.
targets!(x86_64, unless_x86_64: all(
    target_arch = "x86_64",
    target_pointer_width = "64",
    target_feature = "sse2",
    any(
        target_os = "linux",
        target_os = "android",
        target_os = "freebsd",
        target_os = "netbsd",
        target_os = "dragonfly",
        target_os = "illumos",
    ),
    not(miri),
));
targets!(neon, unless_neon: all(
    target_arch = "aarch64",
    target_feature = "neon",
    target_endian = "little",
    not(miri),
));

x86_64! {
    mod cpuid;

    /// Asks the processor, which is slow under a hypervisor: callers remember the answer.
    pub(crate) fn detect() -> (impl Fn(Feature) -> bool, Design) {
        let report = cpuid::Report::read();
        (move |feature| report.has(feature), report.design())
    }
}

unless_x86_64! {
    /// NEON code is compiled only for targets that promise it.
    pub(crate) fn detect() -> (impl Fn(Feature) -> bool, Design) {
        (|feature| feature == Feature::Neon, Design::Other)
    }
}
