//! Uses this processor.

use std::arch::x86_64::*;

use limbsmith_ir::Image;
use limbsmith_measure::Executable;

use crate::program::{Special, Target};

/// The most parameters that [`call`] passes.
pub const PARAMS: usize = 12;

macro_rules! has {
    ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
}

pub fn runs(target: Target) -> bool {
    match target {
        Target::Portable | Target::Neon => true,
        Target::Sse => has!("sse4.1"),
        Target::Avx2 => has!("avx2", "bmi1", "bmi2"),
        Target::Avx512 => has!("avx512f", "avx512vl", "avx512bw", "bmi1", "bmi2"),
    }
}

pub fn has_extensions() -> bool {
    has!("aes", "pclmulqdq", "sha", "vaes", "vpclmulqdq")
}

/// The parameters after a call. They lie at odd addresses.
pub fn call(image: &Image, params: &[Vec<u8>]) -> Vec<Vec<u8>> {
    type P = *mut u8;
    type Function = unsafe extern "sysv64" fn(P, P, P, P, P, P, P, P, P, P, P, P);
    let mut padded = Vec::from_iter(params.iter().map(|param| [&[0], &param[..]].concat()));
    let mut pointers = [std::ptr::null_mut(); PARAMS];
    padded.iter_mut().enumerate().for_each(|(i, param)| pointers[i] = param[1..].as_mut_ptr());
    let [a, b, c, d, e, f, g, h, i, j, k, l] = pointers;
    let code = Executable::new(&image.bytes).unwrap();
    // SAFETY: the caller has checked for the image's instructions, and the builder that it stays within its buffers.
    unsafe { std::mem::transmute::<*const u8, Function>(code.entry())(a, b, c, d, e, f, g, h, i, j, k, l) };
    padded.into_iter().map(|param| param[1..].to_vec()).collect()
}

pub fn special(special: Special, operands: [[u8; 16]; 3]) -> [u8; 16] {
    assert!(has_extensions());
    // SAFETY: the processor has these instructions, and any 16 bytes are a vector.
    unsafe {
        let [x, y, z] = std::mem::transmute::<[[u8; 16]; 3], [__m128i; 3]>(operands);
        let half = |x, is_high: bool| if is_high { _mm_srli_si128(x, 8) } else { x };
        std::mem::transmute::<__m128i, [u8; 16]>(match special {
            Special::AesRound => _mm_aesenc_si128(x, y),
            Special::AesLastRound => _mm_aesenclast_si128(x, y),
            Special::AesKeyAssist(constant) => {
                _mm_xor_si128(_mm_aeskeygenassist_si128(x, 0), _mm_set1_epi64x(i64::from(constant) << 32))
            }
            Special::CarrylessMul(halves) => {
                _mm_clmulepi64_si128(half(x, halves & 1 != 0), half(y, halves > 1), 0)
            }
            Special::Sha256Rounds => _mm_sha256rnds2_epu32(x, y, z),
            Special::Sha256Message1 => _mm_sha256msg1_epu32(x, y),
            Special::Sha256Message2 => _mm_sha256msg2_epu32(x, y),
        })
    }
}
