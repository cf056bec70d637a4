//! The extensions that a path needs. No theorem says which they are: they are read from the decoded bytes.

use std::collections::BTreeSet;

use iced_x86::CpuidFeature::{self, *};
use limbsmith_ir::crypto::Code;

use crate::Error;
use crate::gas::extensions;

/// Each extension, and its variant of the library's `Feature`.
const FEATURES: [(CpuidFeature, &str); 19] = [
    // No processor has SSSE3 without SSE3.
    (SSE3, "Ssse3"),
    (SSSE3, "Ssse3"),
    (SSE4_1, "Sse41"),
    (AVX, "Avx"),
    (AVX2, "Avx2"),
    (BMI1, "Bmi1"),
    (BMI2, "Bmi2"),
    (ADX, "Adx"),
    (MOVBE, "Movbe"),
    (AES, "Aes"),
    (PCLMULQDQ, "Pclmul"),
    (SHA, "Sha"),
    (VAES, "Vaes"),
    (VPCLMULQDQ, "Vpclmul"),
    (AVX512F, "Avx512F"),
    (AVX512VL, "Avx512Vl"),
    (AVX512BW, "Avx512Bw"),
    (AVX512DQ, "Avx512Dq"),
    (AVX512_IFMA, "Avx512Ifma"),
];

/// The variants of `Feature` that a processor must have to run all of `codes`.
pub fn needs<'a>(codes: impl Iterator<Item = &'a Code>) -> Result<BTreeSet<&'static str>, Error> {
    let mut needs = BTreeSet::new();
    for code in codes {
        match code {
            Code::Machine(image) => needs.extend(extensions(image, &FEATURES)?),
            Code::Neon(_) => needs.extend(["Neon"]),
            Code::Portable(_) => {}
        }
    }
    Ok(needs)
}
